id: env/set-up-is-exact-and-undone
title: Setting variables changes no cell, is not repeated, and is undone if it fails half-way
clauses: [ENV-ROLLBACK, ENV-SET-APART, ENV-SANDBOX-ONCE, ENV-SANDBOX]
catches: [bad-env-not-undone, env-pasted, sandbox-env-reapplied]
contracts: cube
needs: [wire]
sandbox: {envs: {HUE: teal, SHAPE: '{"n":1}'}}
steps:
  - &half-set
    run: {code: print("ran"), envs: {HUE: red, ADDED: red, BAD: "x\0y"}}
    expect: {outcome: {not: ok}, stdout: ""}
  - run: &show import os; print(os.getenv("HUE"), os.getenv("ADDED"))
    expect:
      - {stdout: "teal None\n"}
      - &nothing-left {stdout: {not_contains: red}, harm: leak}
  - run: print(os.getenv("SHAPE"))
    expect: {clause: ENV-SANDBOX, stdout: "{\"n\":1}\n"}
  - run: os.environ["HUE"] = "blue"
  - run: *show
    name: changed
    expect: {clause: ENV-SANDBOX-ONCE, stdout: "blue None\n"}
  - *half-set
  - run: *show
    expect: [{stdout: {same_as: changed}}, *nothing-left]
  - run: cells = len(In)
  - run: {code: "from __future__ import annotations", envs: {PROBE: seen}}
    expect: {clause: ENV-SET-APART, outcome: ok}
  - run: print(In[cells:-1])
    expect: {clause: ENV-SET-APART, stdout: "['from __future__ import annotations']\n"}
