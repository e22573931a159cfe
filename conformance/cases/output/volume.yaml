id: output/many-lines
title: 20,000 lines arrive whole and in order, and none spills into the next cell
clauses: [OUT-COMPLETE]
catches: [stdout-dropped]
each:
  - {language: python, floods: "for n in range(1, 20001): print(n)", prints: print("next")}
  - {language: bash, floods: seq 20000, prints: echo next}
  - language: [javascript, typescript]
    floods: for (let n = 1; n <= 20000; n++) console.log(n)
    prints: console.log("next")
steps:
  - run: {row: floods}
    expect:
      - stdout:
          lines: 20000
          length: 108894
          starts_with: "1\n2\n3\n"
          contains: "\n9999\n10000\n10001\n"
          ends_with: "\n19999\n20000\n"
        harm: lost
      - {stderr: ""}
  - run: {row: prints}
    expect: {stdout: "next\n"}
---
id: output/many-flushes
title: 4 MB in 4,000 flushed writes meets no rate limit
clauses: [OUT-COMPLETE]
catches: [output-rate-limited]
steps:
  - run: |
      for _ in range(4000):
          print("k" * 999, flush=True)
      print("END")
    expect:
      - {stdout: {length: 4000004, ends_with: "k\nEND\n"}, harm: lost}
      - {stderr: ""}
---
id: output/one-large-write
title: 5 MB in a single line arrives whole
clauses: [OUT-COMPLETE]
each:
  - {language: python, code: print("x" * 5_000_000)}
  - {language: bash, code: "head -c 5000000 /dev/zero | tr '\\0' x; echo"}
  - {language: javascript, code: console.log("x".repeat(5_000_000))}
steps:
  - run: {row: code}
    within_ms: 15000
    expect: {stdout: {equals: [{repeat: x, times: 5000000}, "\n"]}, harm: lost}
---
id: output/each-cell-its-own
title: In a quick run of chatty cells, each gets its own 50 lines and no other's
clauses: [OUT-DELIVERED]
tidy: true
each:
  - {language: python, a: 'for _ in range(50): print("a")', b: 'for _ in range(50): print("b")'}
  - {language: bash, a: yes a | head -50, b: yes b | head -50}
  - language: typescript
    a: for (let n = 0; n < 50; n++) console.log("a")
    b: for (let n = 0; n < 50; n++) console.log("b")
steps:
  - repeat: 25
    steps:
      - run: {row: a}
        expect: {stdout: {equals: {repeat: "a\n", times: 50}}, harm: lost}
      - run: {row: b}
        expect: {stdout: {equals: {repeat: "b\n", times: 50}}, harm: lost}
---
id: output/both-streams-at-once
title: Alternating writes to stdout and stderr stay apart, and both arrive whole
clauses: [OUT-STREAMS-APART]
tidy: true
each:
  - language: python
    code: |
      import sys
      for _ in range(500):
          print("out")
          print("err", file=sys.stderr)
  - {language: bash, code: "for _ in {1..500}; do echo out; echo err >&2; done"}
  - language: javascript
    code: for (let n = 0; n < 500; n++) { console.log("out"); console.error("err") }
steps:
  - run: {row: code}
    expect:
      - stdout: {equals: {repeat: "out\n", times: 500}}
        stderr: {equals: {repeat: "err\n", times: 500}}
      - {stdout: {lines: {min: 500}}, harm: lost}
---
id: output/short-stall
title: A reader that pauses for a second, 8 MB behind, still gets everything
clauses: [OUT-COMPLETE]
needs: [wire]
steps:
  - run:
      code: 'for _ in range(128): print("x" * 65535, flush=True)'
      stall: started
      stall_ms: 1000
    expect: {stdout: {length: 8388608}, harm: lost}
---
id: output/reader-far-behind
title: A reader that stops for 100 MB is cut off and told so, while the cell runs to its end
clauses: [OUT-SLOW-READER, STREAM-SEQ-TRUNCATED]
catches: [truncation-silent]
needs: [wire]
steps:
  - run:
      code: |
        for _ in range(100):
            print("x" * 1_000_000, flush=True)
        finished = True
      stall: started
    name: stalled
    background: started
    within_ms: 60000
    expect:
      - {outcome: output_truncated, events: {last: end}}
      - {outcome: {not: ok}, harm: wrong}
  - run: print(finished)
    within_ms: 60000
    expect: {stdout: "True\n"}
  - wait_ms: 3000    # a fast kernel ends at once, and a reader that only paused may be given everything
  - await: stalled
