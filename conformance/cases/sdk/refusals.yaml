id: sdk/unimplemented-is-not-invalid
title: A missing kernel and a bad argument raise different errors
clauses: [SDK-UNIMPLEMENTED]
sdk: [rayito, rayito-e2b]
agent: {image: base}
catches: [driver-unimplemented-as-invalid]
steps:
  - run: {code: echo hi, language: bash}
    expect:
      outcome: unimplemented
      reply: {raised: unimplemented}
      means: a caller cannot tell that another image would do
  - create_context: {language: typescript}
    expect: {outcome: unimplemented, reply: {raised: unimplemented}}
  - run: {code: "1", context: none, envs: {A=B: x}}
    expect: {outcome: invalid_argument, reply: {raised: invalid_argument}}
---
id: sdk/code-too-large
title: Code of more than 1 MiB is refused before it is sent
clauses: [SDK-CODE-SIZE]
sdk: [rayito, rayito-e2b]
catches: [driver-unchecked-size]
steps:
  - run: {code: ["#", {repeat: x, times: 1048575}], context: none}
  - journal:
    expect: {requests: [{op: run, code_bytes: 1048576}]}
  - run:    # fewer characters than the limit, but more bytes
      code: ["#", {repeat: é, times: 524288}]
      context: none
    expect: {outcome: invalid_argument, reply: {raised: invalid_argument}}
  - journal:
    expect: {requests: []}
---
id: sdk/status-rayito
title: Each gRPC status raises its own exception
clauses: [SDK-STATUS]
sdk: [rayito, rayito-e2b]
agent: {image: base, fault: refuse-on-demand}
each: {from: vectors/statuses.json, key: rayito}
steps:
  - run: {code: {row: cell}, context: none}
    expect:
      - {outcome: {not: ok}, reply: {raised: {row: raises}}}
      - {outcome: {not: ok}, harm: wrong}
---
id: sdk/status-e2b
title: Each HTTP status raises the exception that E2B's SDKs have for it
clauses: [SDK-STATUS]
sdk: [e2b]
agent: {image: base, fault: refuse-on-demand}
each: {from: vectors/statuses.json, key: e2b}
steps:
  - run: {code: {row: cell}, context: none}
    expect:
      - {outcome: {not: ok}, reply: {raised: {row: raises}}}
      - {outcome: {not: ok}, harm: wrong}
---
id: sdk/status-cube
title: Each HTTP status raises the exception that CubeSandbox's SDK has for it
clauses: [SDK-STATUS]
sdk: [cube]
agent: {image: base, fault: refuse-on-demand}
each: {from: vectors/statuses.json, key: cube}
steps:
  - run: {code: {row: cell}, context: none}
    expect:
      - {outcome: {not: ok}, reply: {raised: {row: raises}}}
      - {outcome: {not: ok}, harm: wrong}
---
id: sdk/unknown-context
title: A context that has been removed raises the not-found error
clauses: [SDK-STATUS]
sdk: [rayito, rayito-e2b, e2b]
catches: [driver-one-exception]
steps:
  - {name: made, create_context: }
  - remove_context: made
  - run: {code: "1", context: made}
    expect: {outcome: not_found, reply: {raised: not_found}}
---
id: sdk/refusal-message
title: The exception says what the agent said
clauses: [SDK-REFUSAL-MESSAGE]
each:
  - {name: grpc, cell: refuse 3 the moon is full, families: [rayito, rayito-e2b]}
  - {name: http, cell: refuse 400 the moon is full, families: [e2b, cube]}
sdk: {row: families}
agent: {image: base, fault: refuse-on-demand}
steps:
  - run: {code: {row: cell}, context: none}
    expect: {outcome: invalid_argument, message: {contains: the moon is full}}
