id: timeout/hang-up-interrupts
title: Hanging up stops the cell, so the next one need not wait for it
clauses: [CANCEL-INTERRUPTS]
catches: [hang-up-ignored, timeout-zero-is-short, timeout-wedges]
dialects: {row: dialects}
each:
  - {language: python, hangs: import time; time.sleep(100000), prints: print(5)}
  - {language: bash, hangs: sleep 100000, prints: echo 5}
  # E2B promises this for a kernel that takes SIGINT; timeout/next-cell-at-once covers the others.
  - {language: typescript, hangs: "while (true) {}", prints: console.log(5), dialects: grpc}
steps:
  - run: {code: {row: hangs}, hang_up: started, hang_up_ms: 500}
    expect: {outcome: cancelled}
  - wait_ms: 1500    # E2B's own test leaves a gap here
    contracts: e2b
  - run: {row: prints}
    within_ms: 15000
    expect: {stdout: "5\n"}
---
id: timeout/dropped-connection
title: A connection that simply closes interrupts the cell too, and the state is kept
clauses: [CANCEL-INTERRUPTS]
catches: [hang-up-ignored]
needs: [wire]
steps:
  - run:
      code: import time; keep = 7; print("running", flush=True); time.sleep(100000)
      hang_up: output
      hang_up_ms: 100
      drop_connection: true
    expect: {outcome: cancelled}
  - wait_ms: 1500    # E2B's own test leaves a gap here
    contracts: e2b
  - run: print(keep)
    within_ms: 15000
    expect: {stdout: "7\n"}
---
id: timeout/hang-up-while-queued
title: A queued cell whose caller has left never runs, and the running cell is not disturbed
clauses: [CANCEL-QUEUED]
catches: [hang-up-ignored]
steps:
  - run: import time; time.sleep(2); print("undisturbed")
    name: running
    background: started
    expect:
      - {outcome: ok, stdout: "undisturbed\n"}
      - {outcome: {not: error}, harm: wrong}
  - run: {code: ran = True, hang_up: sent, hang_up_ms: 200}
    expect: {outcome: cancelled, control: true}
  - await: running
  - run: print("ran" in dir())
    expect: {stdout: "False\n"}
---
id: timeout/hang-up-as-it-starts
title: Hanging up the instant a cell starts stops it, and harms no later cell
clauses: [TIMEOUT-NEXT-CELL]
each:
  - {language: python, set: import time; k = 7, hangs: time.sleep(100000), show: print(k)}
  - {language: bash, set: k=7, hangs: sleep 100000, show: echo $k}
  - {language: javascript, set: var k = 7, hangs: "while (true) {}", show: console.log(k)}
steps:
  - run: {row: set}
  - repeat: 10
    steps:
      - run: {code: {row: hangs}, hang_up: started}
        expect: {outcome: cancelled}
      - run: {row: show}
        within_ms: 15000
        expect: {stdout: "7\n"}
---
id: timeout/hang-up-ignored
title: A cell that ignores the interrupt after a hang-up does not block its context for good
clauses: [CANCEL-ESCALATES]
steps:
  - run:
      hang_up: output
      code: |
        import signal, time
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("deaf", flush=True)
        time.sleep(100000)
    expect: {outcome: cancelled}
  - run: print(5)
    until: true    # a cell that was queued when the restart came may be ended by it
    within_ms: 20000
    expect: {stdout: "5\n"}
