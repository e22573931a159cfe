id: timeout/restart-ends-the-queue
title: When a timeout has to restart the context, the cell queued behind it is told so and does not run
clauses: [TIMEOUT-RESTART-QUEUE]
catches: [restart-silent]
needs: [wire]
steps:
  - run: import signal, time
  - run: {code: "signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(100000)", timeout_ms: 1000}
    background: started
    expect: {outcome: timed_out}
  - run: print("ran")
    expect: {outcome: kernel_restarted, stdout: "", count: 0}
