id: timeout/enforced
title: The agent ends a cell at its timeout, and the next cell runs
clauses: [TIMEOUT-ENFORCED, TIMEOUT-SHAPE]
catches: [timeout-ignored, timeout-misnamed, timeout-reworded]
each:
  - {name: sleep, language: python, hangs: import time; time.sleep(100000), prints: print(5)}
  - {name: loop, language: python, hangs: "while True: pass", prints: print(5)}
  - {language: bash, hangs: sleep 100000, prints: echo 5}
  - {language: [javascript, typescript], hangs: "while (true) {}", prints: console.log(5)}
steps:
  - run: {code: {row: hangs}, timeout_ms: 700, send_timeout: true}
    within_ms: 15000
    expect:
      - {outcome: timed_out, elapsed_ms: {min: 650}}
      - clause: TIMEOUT-SHAPE
        error: {name: ExecutionTimeout, value: execution exceeded 700 ms, traceback: ""}
        error_count: 1
  - run: {row: prints}
    expect: {stdout: "5\n"}
---
id: timeout/swallowed-interrupt
title: A cell that catches the interrupt and ends quietly is still reported as timed out
clauses: [TIMEOUT-ENFORCED]
catches: [timeout-ignored]
steps:
  - run:
      timeout_ms: 700
      send_timeout: true
      code: |
        import time
        try:
            time.sleep(100000)
        except KeyboardInterrupt:
            pass
    within_ms: 15000
    expect: {outcome: timed_out}
---
id: timeout/stops-and-keeps-state
title: A Python cell that times out goes no further, and what was defined before is kept
clauses: [TIMEOUT-KEEPS-STATE]
catches: [timeout-restarts]
steps:
  - run: import time; m = "before"
  - run: {code: time.sleep(4); m = "after", timeout_ms: 700}
    expect: {outcome: timed_out, control: true}
  - run: print(m)    # if the cell ran on, this one waits behind it and sees what it did
    within_ms: 15000
    expect:
      - {outcome: ok, stdout: "before\n"}
      - {stdout: {not_contains: after}, harm: wrong}
      - {outcome: {not: error}, harm: lost}
---
id: timeout/keeps-state-in-other-languages
title: A timeout stops the whole of a bash or Deno cell, and keeps the context's state
clauses: [TIMEOUT-KEEPS-STATE-ANY]
each:
  - {name: list, language: bash, set: m=before, hangs: sleep 100000; m=after, show: echo $m}
  - {name: loop, language: bash, set: m=before, hangs: "while :; do sleep 1; done; m=after", show: echo $m}
  - {name: builtins only, language: bash, set: m=before, hangs: "while :; do :; done", show: echo $m}
  - {name: function, language: bash, set: m=before, hangs: "f() { sleep 100000 | cat; m=after; }; f", show: echo $m}
  - {language: javascript, set: let m = "before", hangs: "while (true) {}", show: console.log(m)}
steps:
  - run: {row: set}
  - run: {code: {row: hangs}, timeout_ms: 700}
    expect: {outcome: timed_out, control: true}
  - run: {row: show}
    within_ms: 15000
    expect:
      - {stdout: "before\n"}
      - {stdout: {not_contains: after}, harm: wrong}
---
id: timeout/interrupt-ignored
title: A cell that ignores the interrupt costs its context a restart, after a grace of 5 s
clauses: [TIMEOUT-RESTARTS, CTX-STATE-LOSS-TOLD]
catches: [timeout-wedges]
steps:
  - run: import signal, time; w = 1
  - run:
      code: signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(100000)
      timeout_ms: 1000
    within_ms: 20000
    expect:
      - {outcome: timed_out}
      - {dialects: grpc, elapsed_ms: {min: 5500}}
      - {dialects: grpc, clause: CTX-STATE-LOSS-TOLD, stderr: &told {regex: (?i)restart|lost}}
  - run: print("w" in dir())
    within_ms: 20000
    expect:
      - {stdout: "False\n"}
      # Over HTTP the caller had hung up by then, so it is this cell that must bring the news.
      - {dialects: http, clause: CTX-STATE-LOSS-TOLD, stderr: *told}
---
id: timeout/pending-await
title: A cell that is stuck where no interrupt reaches it still ends, and the next cell runs
clauses: [TIMEOUT-RESTARTS]
each:
  - {language: python, hangs: import asyncio; await asyncio.Event().wait(), prints: print(5)}
  - {language: bash, hangs: "trap '' INT; while :; do sleep 1; done", prints: echo 5}
  - {language: typescript, hangs: "await new Promise((wake) => setTimeout(wake, 1e8))", prints: console.log(5)}
steps:
  - run: {code: {row: hangs}, timeout_ms: 700}
    within_ms: 20000
    expect: {outcome: timed_out}
  - run: {row: prints}
    within_ms: 20000
    expect: {stdout: "5\n"}
---
id: timeout/next-cell-at-once
title: A cell sent the moment that another has timed out runs, time after time
clauses: [TIMEOUT-NEXT-CELL]
catches: [timeout-hangs-next]
each:
  - {language: python, hangs: import time; time.sleep(100000), prints: print(5)}
  - {language: bash, hangs: sleep 100000, prints: echo 5}
  - {language: typescript, hangs: "while (true) {}", prints: console.log(5)}
steps:
  - repeat: 3
    steps:
      - run: {code: {row: hangs}, timeout_ms: 200}
        expect: {outcome: timed_out}
      - run: {row: prints}
        within_ms: 15000
        expect: {stdout: "5\n"}
---
id: timeout/queued-behind-a-timeout
title: A cell that waits behind one that times out runs
clauses: [TIMEOUT-NEXT-CELL]
each:
  - {language: python, hangs: import time; time.sleep(100000), prints: print("next")}
  - {language: bash, hangs: sleep 100000, prints: echo next}
  - {language: javascript, hangs: "while (true) {}", prints: console.log("next")}
steps:
  - run: {row: prints}
  - together:
      - run: {code: {row: hangs}, timeout_ms: 1000}
        expect: {outcome: timed_out}
      - run: {row: prints}
        after: started
        within_ms: 15000
        expect: {stdout: "next\n"}
---
id: timeout/very-short
title: A timeout that falls while the cell is only starting leaves the context working
clauses: [TIMEOUT-NEXT-CELL]
dialects: grpc
each:
  - {language: python, set: import time; k = 7, hangs: time.sleep(100000), show: print(k)}
  - {language: bash, set: k=7, hangs: sleep 100000, show: echo $k}
  - {language: javascript, set: var k = 7, hangs: "while (true) {}", show: console.log(k)}
steps:
  - run: {row: set}
  - repeat: 10
    steps:
      - run: {code: {row: hangs}, timeout_ms: 1}
        expect: {outcome: timed_out}
      - run: {row: show}
        expect: {stdout: "7\n"}
---
id: timeout/in-time
title: The timeout of a cell that has ended does not fall on the next one
clauses: [TIMEOUT-IN-TIME]
catches: [timeout-early]
steps:
  - run: import time
  - run: {code: time.sleep(0.3); print("quick"), timeout_ms: 2000, send_timeout: true}
    expect: {stdout: "quick\n"}
  - run: time.sleep(2.2); print("slow")
    expect: {stdout: "slow\n"}
---
id: timeout/none-and-huge
title: No timeout, and one too large to count, both let a cell finish
clauses: [TIMEOUT-RANGE]
catches: [timeout-zero-is-short]
needs: [wire]
steps:
  - run: {code: import time; time.sleep(0.2); print("none"), timeout_ms: 0}
    expect: {stdout: "none\n"}
  - run: {code: time.sleep(0.2); print("huge"), timeout_ms: 9007199254740991}
    within_ms: 30000
    expect: {stdout: "huge\n"}
---
id: timeout/while-queued
title: A cell whose timeout passes in the queue never runs, and the running cell is not disturbed
clauses: [TIMEOUT-QUEUED]
catches: [timeout-skips-queue]
steps:
  - run: import time; time.sleep(2); print("undisturbed")
    background: started
    expect: {stdout: "undisturbed\n"}
  - run: {code: ran = True, timeout_ms: 200}
    expect: {outcome: timed_out, control: true}
  - run: print("ran" in dir())
    expect: {stdout: "False\n", harm: wrong}
---
id: timeout/processes
title: A timeout ends the cell's own processes, and not an earlier cell's background job
clauses: [TIMEOUT-PROCESSES]
each:
  - language: python
    background: |
      import os, subprocess
      job = subprocess.Popen(["sleep", "100000"])
    hangs: |
      child = subprocess.Popen(["sh", "-c", "trap '' INT; exec sleep 100000"])
      child.wait()
    living: print(*(os.path.exists(f"/proc/{process.pid}/cwd") for process in (job, child)))
  - language: bash
    background: sleep 100000 & job=$!; pidfile=$(mktemp)
    hangs: sh -c 'trap "" INT; echo $$ >$0; exec sleep 100000' "$pidfile"
    living: |
      alive() { [ -e "/proc/$1/cwd" ] && echo True || echo False; }
      : "${child:=$(cat "$pidfile"; rm "$pidfile")}"
      echo "$(alive "$job") $(alive "$child")"
steps:
  - run: {row: background}
  - run: {code: {row: hangs}, timeout_ms: 1500}
    expect: {outcome: timed_out}
  - run: {row: living}
    until: true
    within_ms: 10000
    expect: {stdout: "True False\n"}
