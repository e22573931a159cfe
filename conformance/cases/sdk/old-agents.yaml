id: sdk/agent-0.1
title: Python cells and contexts work on an 0.1 agent
clauses: [SDK-OLD-AGENT]
sdk: [rayito, rayito-e2b]
agent: {image: base, emulate: "0.1"}
catches: [driver-refuses-old-agents]
steps:
  - run: {code: 6 * 7, context: none}
    expect: {text: "42"}
  - run: 6 * 7
    expect: {text: "42"}
---
id: sdk/agent-0.1-language
title: A bash cell for an 0.1 agent raises instead of running as Python
clauses: [SDK-OLD-AGENT-LANGUAGE]
sdk: [rayito, rayito-e2b]
agent: {image: base, emulate: "0.1"}
steps:
  - run: {code: x=1, language: bash}
    expect:
      - outcome: {one_of: [unimplemented, invalid_argument]}
        means: the language was ignored, and the caller was not told
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong}
---
id: sdk/agent-0.2
title: On an 0.2 agent bash works, JavaScript is unimplemented and TypeScript is a bad argument
clauses: [SDK-OLD-AGENT]
sdk: [rayito, rayito-e2b]
agent: {image: poly, emulate: "0.2"}
catches: [driver-refuses-old-agents, driver-unimplemented-as-invalid]
steps:
  - run: {code: echo $((6 * 7)), language: bash}
    expect: {stdout: "42\n"}
  - run: {code: "1", language: js}
    expect: {outcome: unimplemented, reply: {raised: unimplemented}}
  - run: {code: "1", language: ts}
    expect: {outcome: invalid_argument, reply: {raised: invalid_argument}}
