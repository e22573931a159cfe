id: envd/failure-then-retry
title: While envd fails, cells are refused; once it is back they get the variables, and then do without it
clauses: [ENVD-FAILURE, ENVD-RETRY, ENVD-ONCE]
catches: [envd-failure-as-500, envd-failure-sticks, state-lost]
sandbox: {envd: true, envs: {HUE: teal}}
each:
  - {name: down, mode: absent}
  - {name: silent, mode: hang}
  - {name: unauthorized, mode: unauthorized}
steps:
  - envd: {row: mode}
  - run: {code: print("ran"), context: none}
    within_ms: 15000
    expect:
      - {outcome: bad_gateway, stdout: ""}
      - {outcome: {not: ok}, harm: wrong}
  - envd: ok
  - run: &show {code: 'import os; print(os.getenv("HUE"), os.getenv("message"))', context: none}
    expect: {clause: ENVD-RETRY, outcome: ok, stdout: "teal None\n", harm: lost}
    name: again
  - envd: {row: mode}
  - run: *show
    expect: {clause: ENVD-ONCE, outcome: ok, stdout: {same_as: again}}
---
id: envd/failure-names-its-cause
title: The refusal says that envd is at fault
clauses: [ENVD-FAILURE]
needs: [wire]    # what an SDK makes of the message is SDK-REFUSAL-MESSAGE's to judge
sandbox: {envd: true, envs: {HUE: teal}}
steps:
  - envd: absent
  - run: {code: print("ran"), context: none}
    within_ms: 15000
    expect: {outcome: bad_gateway, message: {contains: envd}}
---
id: envd/nonsense-then-slow
title: An answer that is no map of variables is a failure, and a slow good one is waited for
clauses: [ENVD-FAILURE, ENVD-RETRY]
catches: [envd-failure-as-500]
sandbox: {envd: true, envs: {HUE: teal}}
steps:
  - envd: garbage
  - &refused
    run: {code: print("ran"), context: none}
    expect:
      - {outcome: bad_gateway, stdout: ""}
      - {outcome: {not: ok}, harm: wrong}
  - envd: "null"
  - *refused
  - envd: array
  - *refused
  - envd: error
  - *refused
  - envd: {mode: ok, delay_ms: 500}
  - together:
      - run: {code: import os; print(os.getenv("HUE")), context: none}
        repeat: 3
        expect: {clause: ENVD-RETRY, outcome: ok, stdout: "teal\n", harm: lost}
