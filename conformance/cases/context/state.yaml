id: context/state-persists
title: A cell sees what the one before it defined
clauses: [CTX-STATE]
catches: [state-lost]
each:
  - {language: python, set: x = 7, show: print(x)}
  - {language: bash, set: x=7, show: echo $x}
  - {language: [javascript, typescript], set: let x = 7, show: console.log(x)}
steps:
  - run: {row: set}
  - run: {row: show}
    expect:
      - {outcome: ok, stdout: "7\n", harm: lost}
      - {outcome: {not: error}, harm: lost}
---
id: context/state-never-crosses
title: Two contexts of one language keep different values under one name
clauses: [CTX-ISOLATED]
catches: [contexts-shared]
each:
  - {language: python, mine: x = "mine", theirs: x = "theirs", show: print(x)}
  - {language: bash, mine: x=mine, theirs: x=theirs, show: echo $x}
  - {language: javascript, mine: var x = "mine", theirs: var x = "theirs", show: console.log(x)}
steps:
  - run: {row: mine}
  - create_context:
    name: other
  - run: {code: {row: theirs}, context: other}
  - run: {row: show}
    expect:
      - {stdout: "mine\n"}
      - {stdout: {not_contains: theirs}, harm: leak}
  - run: {code: {row: show}, context: other}
    expect:
      - {stdout: "theirs\n"}
      - {stdout: {not_contains: mine}, harm: leak}
---
id: context/new-one-is-not-recycled
title: A new context has nothing of one that was just removed
clauses: [CTX-ISOLATED]
catches: [contexts-shared]
each:
  - {language: python, rounds: 5, show: print("mark" in dir()), set: mark = 1, unset: "False\n", left: "True"}
  - {language: bash, rounds: 2, show: 'echo ${mark-none}', set: mark=1, unset: "none\n", left: "1"}
  - language: javascript
    rounds: 2
    show: console.log(typeof mark)
    set: var mark = 1
    unset: "undefined\n"
    left: number
steps:
  - repeat: {row: rounds}
    steps:
      - create_context:
        name: made
      - run: {code: {row: show}, context: made}
        expect:
          - {stdout: {row: unset}}
          - {stdout: {not_contains: {row: left}}, harm: leak}
      - run: {code: {row: set}, context: made}
      - remove_context: made
---
id: context/cells-run-in-order
title: Cells that wait for a busy context run in the order of their arrival
clauses: [CTX-ORDER]
catches: [queue-overtaken]
steps:
  - run: import time; log = []; time.sleep(1); log.append("first")
    background: started
  - run: log.append("second")
    background: sent
  - wait_ms: 300    # a queued cell shows no sign of having arrived
  - run: log.append("third"); print(*log)
    expect: {stdout: "first second third\n", harm: wrong}
---
id: context/concurrent-cells-keep-their-output
title: Cells sent five at a time to one context each get their own output, and all run
clauses: [CTX-ORDER]
tidy: true
catches: [state-lost]
each:
  - {language: python, start: n = 0, add: 'n += 1; print("one")', show: print(n)}
  - {language: bash, start: n=0, add: 'n=$((n + 1)); echo one', show: echo $n}
steps:
  - run: {row: start}
  - repeat: 2
    together:
      - run: {row: add}
        repeat: 5
        expect: {stdout: "one\n", harm: wrong}
  - run: {row: show}
    expect: {stdout: "10\n", harm: wrong}
---
id: context/created-together
title: Contexts created at once all start, and each is its own
clauses: [CTX-CONCURRENT]
steps:
  - together:
      - {create_context: {}, name: a}
      - {create_context: {}, name: b}
      - {create_context: {}, name: c}
      - {create_context: {}, name: d}
  - together:
      - {run: {code: who = "a"; print(who), context: a}, expect: {stdout: "a\n", count: 1}}
      - {run: {code: who = "b"; print(who), context: b}, expect: {stdout: "b\n", count: 1}}
      - {run: {code: who = "c"; print(who), context: c}, expect: {stdout: "c\n", count: 1}}
      - {run: {code: who = "d"; print(who), context: d}, expect: {stdout: "d\n", count: 1}}
---
id: context/first-cell-loses-nothing
title: The very first output of a new or restarted kernel arrives
clauses: [CTX-FIRST-CELL]
each:
  - {language: python, rounds: 4, code: print("first")}
  - {language: bash, rounds: 1, code: echo first}
  - {language: typescript, rounds: 1, code: console.log("first")}
steps:
  - repeat: {row: rounds}
    steps:
      - create_context:
        name: made
      - run: {code: {row: code}, context: made}
        expect: {stdout: "first\n", harm: lost}
      - restart_context: made
      - run: {code: {row: code}, context: made}
        expect: {stdout: "first\n", harm: lost}
      - remove_context: made
---
id: context/random-numbers-differ
title: Two contexts draw different random numbers
clauses: [CTX-FRESH-RANDOM]
catches: [fixed-seed]
needs: {row: needs}
each:
  - {language: python, code: import random; print(random.random())}
  - {name: numpy, language: python, needs: scientific, code: import numpy; print(numpy.random.random())}
  - {name: tempfile, language: python, code: import tempfile; print(tempfile.mktemp())}
  - {language: bash, code: echo $RANDOM $RANDOM $RANDOM}
steps:
  - run: {row: code}
    name: first
    expect: {stdout: {lines: 1}, control: true}
  - create_context:
    name: other
  - run: {code: {row: code}, context: other}
    expect: {stdout: {lines: 1, differs_from: first}, harm: wrong}
