id: request/code-limit
title: Code of exactly 1 MiB runs, and one byte more is refused
clauses: [REQUEST-CODE-LIMIT]
catches: [code-truncated]
steps:
  - run:
      code: ["#", {repeat: x, times: 1048566}, "\nprint(1)"]
    expect: {stdout: "1\n", harm: wrong}
  - run:
      code: ["print(1)\n#", {repeat: x, times: 1048567}]
    expect: {outcome: invalid_argument}
  - run:    # the limit is in bytes: this has half as many characters
      code: ["#", {repeat: é, times: 524288}]
    expect: {outcome: invalid_argument}
---
id: request/refusals-repeat-nothing
title: A refusal does not repeat the code, a variable or the working directory
clauses: [REQUEST-PRIVATE]
catches: [refusal-echoes-request]
dialects: grpc
needs: [wire]
steps:
  - run:
      code: print("secret-code")
      envs: {"secret=name": secret-value}
    expect: {outcome: invalid_argument, message: {not_contains: secret}, harm: leak}
  - create_context: {cwd: secret/directory}
    expect: {outcome: invalid_argument, message: {not_contains: secret}, harm: leak}
---
id: request/after-a-pause
title: A connection that has been idle for 7 s still takes a call
clauses: [REQUEST-IDLE-CONNECTION]
dialects: http
steps:
  - health:
  - wait_ms: 7000
  - health: {same_connection: true}
    expect: {outcome: ok}
---
id: request/empty-code
title: Empty code does nothing, and the context goes on
clauses: [REQUEST-EMPTY-CODE]
each: [python, bash, javascript]
steps:
  - run: ""
    within_ms: 10000
    expect:
      - {contracts: [rayito-0.1, rayito-0.2, rayito-0.3, e2b], outcome: ok, stdout: "", results: []}
      - {contracts: cube, outcome: {one_of: [ok, invalid_argument]}}
  - run: " \n\n"
    within_ms: 10000
    expect: {stdout: "", stderr: "", results: []}
---
id: request/null-fields
title: Null optional fields, as the Python SDK sends them, count as absent
clauses: [REQUEST-NULL-FIELDS]
catches: [null-refused]
needs: [wire]
steps:
  - run: {code: print(1), fields: '{"language": null, "env_vars": null}'}
    expect: {stdout: "1\n"}
  - run: {code: print(2), context: none, fields: '{"context_id": null}'}
    expect: {stdout: "2\n"}
---
id: request/unknown-field
title: A field from a later SDK is ignored
clauses: [REQUEST-UNKNOWN-FIELD]
needs: [wire]
steps:
  - create_context: {unknown_field: true}
    name: made
  - run: {code: print(1), context: made, unknown_field: true}
    expect: {stdout: "1\n"}
---
id: request/malformed-json
title: A body that is not a valid request is refused, and the next request is served
clauses: [REQUEST-MALFORMED]
dialects: http
each:
  - {name: cut short, body: '{"code": "1'}
  - {name: no object, body: '["1"]'}
  - {name: no code, body: "{}"}
  - {name: code is a number, body: '{"code": 1}'}
  - {name: variables are a list, body: '{"code": "1", "env_vars": ["A"]}'}
  - {name: variable is an object, body: '{"code": "1", "env_vars": {"A": {}}}'}
steps:
  - raw: {path: /execute, body: {row: body}}
    expect: {outcome: invalid_argument}
  - run: print(1)
    expect: {stdout: "1\n"}
---
id: request/unknown-http-route
title: An unknown path and a wrong method are refused
clauses: [REQUEST-MALFORMED]
dialects: http
steps:
  - raw: {path: /no-such-route, body: "{}"}
    expect: {outcome: not_found}
  - raw: {method: GET, path: /execute}
    expect: {status: 405, outcome: invalid_argument}
  - run: print(1)
    expect: {stdout: "1\n"}
---
id: request/malformed-grpc
title: An unknown method and a message that does not decode are refused
clauses: [REQUEST-MALFORMED]
dialects: grpc
steps:
  - raw: {path: /rayito.v1.CodeService/NoSuchMethod, body: ""}
    expect: {outcome: unimplemented}
  # Field 2 announces 100 bytes and has one. gRPC libraries answer this with INTERNAL.
  - raw: {path: /rayito.v1.CodeService/Execute, body: {hex: "126431"}}
    expect: {outcome: {one_of: [invalid_argument, internal]}}
  - run: print(1)
    expect: {stdout: "1\n"}
