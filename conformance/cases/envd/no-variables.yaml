id: envd/number-then-nothing
title: A value that is no text is a failure, and an answer with no variables is kept like any other
clauses: [ENVD-FAILURE, ENVD-ONCE]
catches: [envd-failure-as-500]
contracts: cube
sandbox: {envd: true}
steps:
  - envd: number
  - run: &cell {code: print("ran"), context: none}
    expect: {outcome: bad_gateway, stdout: ""}
  - envd: ok
  - run: *cell
  - envd: ok
    expect: {requests: {min: 1}, control: true}
  - run: *cell
  - envd: ok
    expect: {clause: ENVD-ONCE, requests: 0}
