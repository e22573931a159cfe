id: token/required
title: Without the right token nothing is run, made, listed, restarted or removed
clauses: [TOKEN-REQUIRED]
catches: [token-ignored]
needs: [token, wire]
each:
  - {name: missing, token: missing}
  - {name: wrong, token: wrong}
  - {name: malformed, token: malformed}
steps:
  - run: state = "untouched"
  - run: {code: state = "changed", token: {row: token}}
    expect: &refused
      - {outcome: unauthenticated}
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong}
  - create_context: {token: {row: token}}
    expect: *refused
  - list_contexts: {token: {row: token}}
    expect: *refused
  - restart_context: {token: {row: token}}
    expect: *refused
  - remove_context: {token: {row: token}}
    expect: *refused
  - run: print(state)
    expect: {stdout: "untouched\n", harm: wrong}
---
id: token/required-for-commands
title: A command needs the token too
clauses: [TOKEN-REQUIRED]
catches: [token-ignored]
needs: [token, wire]
steps:
  - command: echo ran
    expect: {stdout: "ran\n", control: true}
  - command: {code: echo ran, token: wrong}
    expect: &not-run
      - {outcome: unauthenticated, stdout: ""}
      - {outcome: {not: ok}, harm: wrong}
  - command: {code: echo ran, token: missing}
    expect: *not-run
---
id: token/required-for-reattach
title: An execution's events cannot be read without the token
clauses: [TOKEN-REQUIRED]
catches: [token-ignored]
needs: [token, wire]
dialects: grpc
steps:
  - run: print("private")
    name: cell
  - reattach: {execution: cell, from_seq: 1, token: missing}
    expect:
      - {outcome: unauthenticated, stdout: ""}
      - {outcome: {not: ok}, harm: wrong}
---
id: token/health-is-open
title: Health answers with no token, and does not look at a bad one
clauses: [TOKEN-HEALTH-OPEN]
catches: [health-needs-token]
needs: [wire]
steps:
  - health: {token: missing}
  - health: {token: malformed}
