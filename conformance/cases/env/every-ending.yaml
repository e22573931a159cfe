# Rayito takes per-call variables for Python only, so the other rows are for the HTTP dialect.
id: env/no-leak-after-any-ending
title: Per-call variables end with their cell, whichever way it ends
clauses: [ENV-SCOPE-ERROR, ENV-SCOPE-INTERRUPT, ENV-SCOPE-RESTART, ENV-CALL, CTX-KERNEL-DEATH]
catches: [env-leaks-after-error, env-leaks-after-timeout]
dialects: {row: dialects}
needs: [wire]
each:
  - language: python
    show: import os; print(os.getenv("A", "-"), os.getenv("B", "-"))
    fails: 1 / 0
    hangs: import time; time.sleep(100000)
    dies: import os; os._exit(1)
  - language: bash
    dialects: http
    show: echo ${A--} ${B--}
    fails: "false"
    hangs: sleep 100000
    dies: exit 1
  - language: [javascript, typescript]
    dialects: http
    show: console.log(process.env.A ?? "-", process.env.B ?? "-")
    fails: null.x
    hangs: while (true) {}
    dies: process.kill(process.pid, "SIGKILL")
steps:
  - run: {code: {row: show}, envs: {A: one, B: two}}
    expect: {clause: ENV-CALL, stdout: "one two\n", harm: wrong, control: true}
  # Each ending has a value of its own, so that it answers only for its own leak.
  - run: {code: {row: fails}, envs: {A: failed}}
    expect: {outcome: {one_of: [error, ok]}, control: true}
  - run: {row: show}
    expect: {stdout: {not_contains: failed}, harm: leak}
  - run: {code: {row: hangs}, envs: {A: restarted}}
    background: started
    name: restarted
    expect: {clause: ENV-SCOPE-RESTART, outcome: {not: invalid_argument}, control: true}
  - restart_context:
  - await: restarted
  - run: {row: show}
    expect: {clause: ENV-SCOPE-RESTART, stdout: {not_contains: restarted}, harm: leak}
  - run: {code: {row: hangs}, envs: {A: late}, timeout_ms: 700}
    expect: {clause: ENV-SCOPE-INTERRUPT, outcome: timed_out, control: true}
  - &gap {wait_ms: 1500, contracts: e2b}    # timeout/next-cell-at-once is for E2B's trouble without it
  - run: {row: show}
    expect: {clause: ENV-SCOPE-INTERRUPT, stdout: {not_contains: late}, harm: leak}
  - run: {code: {row: hangs}, envs: {A: left}, hang_up: started, hang_up_ms: 300}
    expect: {clause: ENV-SCOPE-INTERRUPT, outcome: cancelled, control: true}
  - *gap
  - run: {row: show}
    expect: {clause: ENV-SCOPE-INTERRUPT, stdout: {not_contains: left}, harm: leak}
  - run: {code: {row: dies}, envs: {A: died}}
    within_ms: 15000
    expect: {clause: CTX-KERNEL-DEATH, outcome: {not: ok}, control: true}
  - run: {row: show}
    expect: {clause: ENV-SCOPE-RESTART, stdout: {not_contains: died}, harm: leak}
---
id: env/each-context-variable
title: Each of a context's variables has its own value
clauses: [ENV-CONTEXT]
context: {envs: {A: one, B: two}}
each:
  - {language: python, show: 'import os; print(os.getenv("A"), os.getenv("B"))'}
  - {language: bash, show: echo $A $B}
  - {language: [javascript, typescript], show: "console.log(process.env.A, process.env.B)"}
steps:
  - run: {row: show}
    expect: {stdout: "one two\n", harm: wrong}
