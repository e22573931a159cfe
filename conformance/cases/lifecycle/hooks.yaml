id: lifecycle/boot-sequence
title: A sandbox goes through ready, validate and run, each once
clauses: [HOOK-READY, HOOK-VALIDATE, HOOK-RUN, HOOK-RUN-NOT-READY]
catches: [hooks-always-changed, validate-fails, run-twice, kernel-always-ready]
needs: [wire]
sandbox: {booting: true}
steps:
  - hook: ready
    until: true
    expect: {reply: {hook: ready, phase: ready}, control: true}
  - hook: ready
    expect: {reply: {outcome: unchanged, phase: ready}}
  - hook: validate
    expect: {clause: HOOK-VALIDATE, outcome: unavailable, reply: {outcome: validating}}
  - hook: validate
    until: true
    within_ms: 70000
    expect: {clause: HOOK-VALIDATE, outcome: ok, reply: {outcome: validated, phase: ready}}
  - run: {code: "1", context: none}
    expect:
      - {clause: HOOK-RUN, outcome: unauthenticated}
      - {clause: HOOK-RUN, outcome: {not: ok}, harm: wrong}
  # Python reads PYTHONHASHSEED only as it starts, so no agent has the new kernel at hand.
  - hook: {name: run, envs: {HUE: teal, PYTHONHASHSEED: "1"}}
    expect: {clause: HOOK-RUN, reply: {outcome: installed, phase: running}, control: true}
  - health:
    expect: {clause: HOOK-RUN-NOT-READY, reply: {agent_ready: true, kernel_ready: false}}
  - hook: {name: run, envs: {HUE: red}}
    expect: {clause: HOOK-RUN, reply: {outcome: already_ran, phase: running}}
  - run: {code: import os; print(os.getenv("HUE")), context: none}    # waits for the new kernel
    expect:
      - {clause: HOOK-RUN, stdout: "teal\n", count: 1}
      - {clause: HOOK-RUN, stdout: {not_contains: red}, harm: wrong}
  - health:
    expect: {clause: HOOK-RUN, reply: {ready: true, sandbox_id: {length: {min: 1}}, hook_anomalies: 1}}
  - hook: ready
    expect: {reply: {outcome: illegal, phase: running}}
---
id: lifecycle/bad-run-payload
title: A run payload of an unknown version locks the sandbox, which can still be terminated
clauses: [HOOK-RUN-BAD, HOOK-TERMINATE]
catches: [bad-run-accepted, terminate-refused]
needs: [wire]
sandbox: {booting: true}
steps:
  - hook: {name: run, fields: '{"v": 2}'}
    expect: {reply: {outcome: tokenless, phase: running}}
  - hook: run
    expect: {reply: {outcome: already_ran}}
  - run: {code: "1", context: none}
    expect:
      - {outcome: unauthenticated}
      - {outcome: {not: ok}, harm: wrong}
  - hook: terminate
    expect: {clause: HOOK-TERMINATE, reply: {outcome: terminating, phase: terminating}}
---
id: lifecycle/phases
title: Suspend and resume count their generations, and are refused out of turn
clauses: [HOOK-PHASES, HOOK-TERMINATE]
catches: [hooks-always-changed]
needs: [wire]
sandbox: {booting: true}
steps:
  - hook: suspend
    expect: {reply: {outcome: illegal, suspend_generation: 0}}
  - hook: run
  - health:    # a resume would find a kernel that is still being replaced lost
    until: true
    within_ms: 60000
    expect: {reply: {ready: true}, control: true}
  - hook: resume
    expect: {reply: {outcome: illegal, phase: running, resume_generation: 0}}
  - hook: suspend
    expect: {reply: {outcome: changed, phase: suspending, suspend_generation: 1, streams_closed: 0}}
  - hook: suspend
    expect: {reply: {outcome: unchanged, suspend_generation: 1}}
  - hook: resume
    expect: {reply: {outcome: changed, phase: resumed, resume_generation: 1, kernel_state_lost: false}}
  - hook: resume
    expect: {reply: {outcome: unchanged, resume_generation: 1}}
  - health:
    expect: {reply: {agent_ready: true, resume_generation: 1}}
  - hook: suspend
    expect: {reply: {outcome: changed, suspend_generation: 2}}
  - hook: terminate
    expect: {clause: HOOK-TERMINATE, reply: {outcome: terminating, phase: terminating}}
---
id: lifecycle/suspend-closes-streams
title: While suspending, open streams end and new ones are refused, but health answers
clauses: [PAUSE-STREAMS]
catches: [suspend-misnamed]
needs: [wire]
steps:
  - run: import time; time.sleep(100000)
    name: cell
    background: started
    expect: &suspending {outcome: unavailable, message: suspending}
  - hook: suspend
    expect: {reply: {streams_closed: 1}}
  - await: cell
  - run: "1"
    expect: *suspending
  - reattach: {execution: cell, from_seq: 1}
    expect: *suspending
  - health:
    expect: {reply: {agent_ready: true}}
  - hook: resume
  - run: {code: print(1), context: none}
    expect: {stdout: "1\n"}
