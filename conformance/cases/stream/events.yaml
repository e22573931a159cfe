id: stream/event-order
title: A cell that prints and has a value gives a start, its output, its result and an end
clauses: [STREAM-ORDER, STREAM-FRAMING, STREAM-SEQ]
tidy: true
catches: [started-missing, end-twice, stream-cut, stream-reset, garbage-message, seq-gap]
steps:
  - run: |
      print("out", flush=True)
      6 * 7
    expect:
      - events: {last: end, contains: [started, stdout, result]}    # a keepalive may come first
      - {clause: STREAM-FRAMING, stdout: "out\n", text: "42"}
      - {clause: STREAM-SEQ, first_seq: 1, last_seq: {min: 4}}
---
id: stream/error-then-end
title: A cell that fails gives one error, after its output and before its end
clauses: [STREAM-ONE-ERROR]
tidy: true
catches: [error-twice]
each:
  - {language: python, code: 'print("out"); 1 / 0'}
  - {language: bash, code: echo out; false}
  - {language: javascript, code: 'console.log("out"); throw new Error("boom")'}
steps:
  - run: {row: code}
    expect: {outcome: error, error_count: 1, stdout: "out\n", events: {last: end}}
---
id: stream/execution-ids
title: Each execution has a well-formed id of its own
clauses: [STREAM-EXECUTION-ID]
catches: [execution-id-constant]
needs: [wire]
steps:
  - run: pass
    name: first
    expect: {id: {regex: "^exec-[0-9a-f]{16}$"}}
  - run: pass
    expect: {id: {regex: "^exec-[0-9a-f]{16}$", differs_from: first}}
---
id: stream/chunks
title: One large write arrives in chunks that are each valid UTF-8
clauses: [STREAM-CHUNK]
catches: [chunk-splits-character]
steps:
  # The euro sign has three bytes, and 65,536 is no multiple of three.
  - run: print("€" * 100_000, end="")
    expect: {stdout: {equals: {repeat: €, times: 100000}}}
---
id: stream/stdout
title: A context runs its own language, and what its cell prints arrives as stdout
clauses: [STREAM-STDOUT, CTX-LANGUAGE]
catches: [stdout-dropped, context-language-ignored, bash-context-refused, timestamp-dropped]
each:
  - {language: python, code: print("hello")}
  - {language: bash, code: echo hello}
  # Stock Deno loses output now and then, which output/each-cell-its-own is there to find.
  - {language: [javascript, typescript], code: console.log("hello"), until: true}
steps:
  - run: {row: code}
    until: {row: until}
    within_ms: 10000
    expect:
      - {outcome: ok, stdout: "hello\n", stderr: ""}
      - {stdout: {contains: hello}, harm: lost}
      - {clause: CTX-LANGUAGE, outcome: {not: error}, harm: wrong}
---
id: stream/stderr
title: What a cell writes to its error stream arrives as stderr, and is no error
clauses: [STREAM-STDERR]
tidy: true
catches: [stderr-as-stdout, stderr-dropped]
each:
  - {language: python, code: 'import sys; print("careful", file=sys.stderr)'}
  - {language: typescript, code: console.error("careful"), until: true}    # as above
steps:
  - run: {row: code}
    until: {row: until}
    within_ms: 10000
    expect: {stdout: "", stderr: "careful\n"}
---
id: stream/output-is-live
title: Output arrives while the cell is still running
clauses: [STREAM-LIVE]
catches: [output-buffered]
each:
  - {language: python, code: 'import time; print("early", flush=True); time.sleep(100000)'}
  - {language: bash, code: echo early; sleep 100000}
  - language: javascript
    code: console.log("early"); await new Promise((wake) => setTimeout(wake, 1e8))
steps:
  - run: {code: {row: code}, hang_up: output}
    within_ms: 10000
    expect: {outcome: cancelled, stdout: {starts_with: early}, harm: none}
---
id: stream/execution-count
title: The count starts at 1 and rises by one with each cell, also one that fails
clauses: [STREAM-COUNT]
catches: [count-stuck, started-missing]
contracts: {row: contracts}
each:
  - {language: python, passes: pass, fails: 1 / 0}
  - {language: bash, passes: "true", fails: "false"}
  # E2B sets a context up with a silent cell, which not every JavaScript kernel leaves uncounted.
  - {language: typescript, passes: void 0, fails: null.x, contracts: rayito-0.3}
steps:
  - run: {row: passes}
    expect: {count: 1}
  - run: {row: fails}
    expect: {outcome: error, count: 2}
  - run: {row: passes}
    expect: {count: 3}
---
id: stream/keepalive
title: A silent cell is kept alive, and ends normally
clauses: [STREAM-KEEPALIVE]
catches: [no-keepalive]
steps:
  - run: import time; time.sleep(6.5); print("done")
    expect: {keepalives: {min: 1}, stdout: "done\n"}
---
id: stream/ends-with-its-cell
title: A short cell does not wait for its long timeout
clauses: [STREAM-ENDS]
catches: [never-ends]
each:
  - {language: python, code: z = 0}
  - {language: bash, code: z=0}
steps:
  - run: {code: {row: code}, timeout_ms: 28000000}
    within_ms: 10000
    expect: {outcome: ok}
---
id: stream/many-cells-each-end
title: Each of 200 cells, silent or with a value, ends with its own events
clauses: [STREAM-ENDS]
tidy: true
steps:
  - repeat: 100
    steps:
      - run: pass
        expect: {stdout: "", results: []}
      - run: "{'a': 1}"
        expect: {results: {length: 1}}
