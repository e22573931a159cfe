id: sdk/deadline-sent
title: The timeout travels to the agent, and the call's own deadline is 15 s later
clauses: [SDK-DEADLINE]
sdk: [rayito, rayito-e2b]
catches: [driver-no-grace]
steps:
  - run: {code: "1", context: none, timeout_ms: 20000}
  - journal:
    expect:
      # gRPC rounds a deadline up, and counts it down until the request leaves.
      requests: [{op: run, timeout_ms: 20000, deadline_ms: {min: 30000, max: 36000}}]
  - run: {code: import time; time.sleep(100000), timeout_ms: 1000}
    expect:
      outcome: timed_out
      error: {name: ExecutionTimeout}
      means: the SDK hung up before the agent could report the timeout
---
id: sdk/deadline-kept
title: If the agent never ends a cell, the SDK gives up 15 s after the timeout
clauses: [SDK-DEADLINE]
sdk: [rayito, rayito-e2b]
agent: {image: base, fault: never-ends}
steps:
  - run: {code: "1", context: none, timeout_ms: 500}
    expect: {outcome: {not: ok}, reply: {raised: timeout}, elapsed_ms: {min: 15000, max: 25000}}
---
id: sdk/client-timeout
title: The SDK raises its timeout error when a cell's time is up
clauses: [SDK-CLIENT-TIMEOUT]
sdk: [e2b, cube]
agent: {image: base}
each:
  - {name: silent, cell: import time; time.sleep(100000)}
  - name: chatty
    cell: |
      import time
      while True: print(".", flush=True); time.sleep(0.2)
catches: [driver-drops-timeout]
steps:
  - run: {code: {row: cell}, context: none, timeout_ms: 1500}
    within_ms: 12000
    expect: {outcome: timed_out, reply: {raised: timeout}, elapsed_ms: {min: 1400, max: 10000}}
