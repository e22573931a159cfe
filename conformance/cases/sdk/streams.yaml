id: sdk/callbacks
title: The callbacks get what the returned execution holds
clauses: [SDK-CALLBACKS]
sdk: [rayito, rayito-e2b, e2b, cube]
catches: [driver-drops-callbacks]
steps:
  - run:
      context: none
      code: |
        import sys
        print("out"); print("err", file=sys.stderr); display(7)
        raise KeyError(8)
    expect:
      stdout: "out\n"
      stderr: "err\n"
      error: {name: KeyError}
      harm: lost
      callbacks:
        stdout: "out\n"
        stderr: "err\n"
        results: [{text: "7", is_main: false}]
        errors: [{name: KeyError, value: "8"}]
---
id: sdk/callbacks-are-live
title: A callback is called while the cell is still running
clauses: [SDK-CALLBACKS]
sdk: [rayito, rayito-e2b, e2b]
steps:
  - run: {code: import os; os.getpid()}
  - name: waiting
    background: output
    run:
      code: |
        import time
        print("waiting", flush=True); time.sleep(100000)
    expect: {outcome: {not: ok}, means: the callback came only after the cell had ended, harm: none}
  - restart_context:
  - await: waiting
---
id: sdk/unknown-field
title: A field from a newer agent is ignored
clauses: [SDK-UNKNOWN-FIELD]
sdk: [rayito, rayito-e2b, e2b, cube]
agent: {image: base, fault: unknown-field}
steps:
  - run: {code: 'print("a"); 7', context: none}
    expect: {stdout: "a\n", text: "7"}
  - run: {code: 1/0, context: none}
    expect: {error: {name: ZeroDivisionError}}
---
id: sdk/unknown-event
title: An event from a newer agent is skipped
clauses: [SDK-UNKNOWN-EVENT]
sdk: [rayito, rayito-e2b, e2b, cube]
agent: {image: base, fault: unknown-event}
steps:
  - run: {code: 'print("a"); 7', context: none}
    expect: {stdout: "a\n", text: "7"}
---
id: sdk/stream-cut
title: A stream that closes cleanly but early raises
clauses: [SDK-STREAM-CUT]
sdk: [rayito, rayito-e2b, e2b, cube]
agent: {image: base, fault: stream-cut}
catches: [driver-swallows-errors]
steps:
  - run: {code: 'print("a", flush=True); 7', context: none}
    expect:
      - outcome: {not: ok}
        reply: {raised: sdk_error}
        means: part of the output passed for all of it
      - {outcome: {not: ok}, harm: lost}
---
id: sdk/stream-reset
title: A stream that breaks raises an exception of the SDK's own
clauses: [SDK-STREAM-RESET]
sdk: [rayito, rayito-e2b, e2b, cube]
agent: {image: base, fault: stream-reset}
steps:
  - run: {code: 'print("a", flush=True); 7', context: none}
    expect:
      - outcome: {not: ok}
        reply: {raised: {one_of: [sdk_error, timeout]}}
        means: a caller who catches the SDK's exceptions misses this one
      - {outcome: {not: ok}, harm: lost}
---
id: sdk/unescaped-text
title: Output that the agent sends as plain UTF-8 arrives intact
clauses: [SDK-TEXT-INTACT]
sdk: [e2b, cube]
agent: {image: base, emulate: cube}
each:
  - {name: split-characters, cell: 'print("€" * 1000000, end="")', stdout: {repeat: €, times: 1000000}}
  - {name: line-separators, cell: 'print("a\u2028b\x85c")', stdout: "a\u2028b\x85c\n"}
steps:
  - run: {code: {row: cell}, context: none}
    expect: {stdout: {equals: {row: stdout}}, harm: wrong}
