id: lifecycle/deadline-passes
title: Past the sandbox's deadline a running cell's stream ends and calls are refused, but health answers
clauses: [SANDBOX-TIMEOUT]
catches: [expiry-as-unavailable]
needs: [wire]
sandbox: {booting: true}
steps:
  - hook: ready
    until: true
    within_ms: 90000
  - hook:
      name: run
      fields: '{"lifecycle": {"timeout_s": 3, "cap_s": 120, "on_timeout": "pause", "auto_resume": false}}'
    expect: {reply: {outcome: installed}, control: true}
  - health:
    until: true
    within_ms: 60000
    expect: {reply: {kernel_ready: true}, control: true}
  # Where the kernel took longer than the deadline, this is refused in the same words.
  - run: {code: import time; time.sleep(100000), context: none}
    expect: &expired {outcome: failed_precondition, message: sandbox_timeout}
  - run: {code: "1", context: none}
    expect: *expired
  - list_contexts:
    expect: *expired
  - health:
    expect: {reply: {agent_ready: true}}
