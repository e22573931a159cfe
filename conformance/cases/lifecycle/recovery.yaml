id: lifecycle/sidecar-dies
title: When the kernels' supervisor dies, cells end, calls are turned away, and the default context returns
clauses: [SIDECAR-DEATH, SIDECAR-NOT-READY]
catches: [kernel-death-silent, kernel-always-ready, not-ready-misnamed]
needs: [sidecar, wire]
# Python reads PYTHONHASHSEED only as it starts, so no agent has the next kernel at hand.
sandbox: {envs: {HUE: teal, PYTHONHASHSEED: "1"}}
steps:
  - run: import time; time.sleep(100000)
    name: bystander
    background: started
    expect: &died
      - {outcome: kernel_died}
      - {outcome: {not: ok}, harm: wrong}
  - run: {code: "import os, time; os.kill(os.getppid(), 9); time.sleep(100000)", context: none}
    expect: *died
  - health:
    until: true
    within_ms: 5000
    expect: {reply: {agent_ready: true, kernel_ready: false}, control: true}
  - run: {code: "1", context: none}
    expect: {clause: SIDECAR-NOT-READY, outcome: unavailable, message: {starts_with: kernel not ready}}
  - await: bystander
  - health:
    until: true
    within_ms: 90000
    expect: {reply: {ready: true}, control: true}
  - run: "1"
    expect: {outcome: not_found}
  - run: {code: 'print("os" in dir(), __import__("os").getenv("HUE"))', context: none}
    expect: {stdout: "False teal\n"}
---
id: lifecycle/kernel-lost-in-a-pause
title: A resume reports a kernel that no longer answers, and restarts its context alone
clauses: [PAUSE-STATE-LOST]
catches: [state-loss-hidden]
needs: [wire]
steps:
  - run: {code: kept = 1, context: none}
  - run: import os, time; print(os.getpid(), end="")
    name: pid
  - run: time.sleep(100000)
    name: cell
    background: started
    expect: {outcome: unavailable, control: true}
  - command:
      envs: {PID: {from: pid.stdout}}
      code: kill -STOP $PID; until [[ $(</proc/$PID/stat) == *") T "* ]]; do sleep 0.01; done
  - pause:
  - await: cell
  - resume:
    expect: {reply: {outcome: changed, kernel_state_lost: true}}
  - health:
    expect: {reply: {kernel_state_lost: true}}
  - reattach: {execution: cell, from_seq: 1}
    expect: {outcome: kernel_restarted}
  - run: print("os" in dir())
    expect: {stdout: "False\n"}
  - run: {code: print(kept), context: none}
    expect:
      - {stdout: "1\n"}
      - {outcome: {not: error}, harm: lost}
  - pause:
  - resume:
    expect: {reply: {outcome: changed, kernel_state_lost: false}}
  - health:
    expect: {reply: {kernel_state_lost: false}}
