id: envd/failure-then-retry
title: While envd fails, cells are refused; once it is back they get the variables, and then do without it
clauses: [ENVD-FAILURE, ENVD-RETRY, ENVD-ONCE]
catches: [envd-failure-as-500, envd-failure-sticks, state-lost]
sandbox: {envd: true, envs: {HUE: teal}}
each:
  - {name: down, mode: absent}
  - {name: silent, mode: hang}
  - {name: not JSON, mode: garbage}
  - {name: "null", mode: "null"}
  - {name: array, mode: array}
  - {name: unauthorized, mode: unauthorized}
  - {name: server error, mode: error}
steps:
  - envd: {row: mode}
  - run: {code: print("ran"), context: none}
    within_ms: 15000
    expect: {outcome: bad_gateway, stdout: "", message: {contains: envd}}
  - envd: ok
  - run: &show {code: 'import os; print(os.getenv("HUE"), os.getenv("message"))', context: none}
    expect: {clause: ENVD-RETRY, outcome: ok, stdout: "teal None\n"}
  - envd: {row: mode}
  - run: *show
    expect: {clause: ENVD-ONCE, outcome: ok, stdout: "teal None\n"}
---
id: envd/slow-but-in-time
title: An envd that takes half a second is waited for, and health is answered meanwhile
clauses: [ENVD-RETRY]
catches: [sandbox-env-ignored]
sandbox: {envd: true, envs: {HUE: teal}}
steps:
  - envd: {mode: ok, delay_ms: 500}
  - together:
      - run: {code: import os; print(os.getenv("HUE")), context: none}
        repeat: 3
        expect: {stdout: "teal\n"}
      - health:
