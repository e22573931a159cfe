id: context/after-an-oversized-cell
title: Whether a very large cell runs or is turned down, its context goes on with its state
clauses: [CTX-OVERSIZED-CELL]
catches: [large-cell-wedges]
needs: [wire]
each:
  # Jupyter Server closes a kernel's WebSocket on a message of over 10 MiB. 3 MiB is under that, and over
  # what some agents take.
  - {language: python, set: x = 7, show: print(x), comment: "#", bytes: 11534336}
  - {language: python, name: 3 MiB, set: x = 7, show: print(x), comment: "#", bytes: 3145728}
  - {language: bash, set: x=7, show: echo $x, comment: "#", bytes: 11534336}
  - {language: javascript, set: var x = 7, show: console.log(x), comment: //, bytes: 11534336}
steps:
  - run: {row: set}
  - run:
      code: [{row: comment}, {repeat: x, times: {row: bytes}}]
    within_ms: 15000
    # How the failure is worded is left open, and so is how many errors say it.
    expect: {outcome: {not: broken}, anomalies: {not_contains: malformed}}
  - run: {row: show}
    within_ms: 15000
    expect:
      - {outcome: ok, stdout: "7\n"}
      - {outcome: {not: broken}, harm: hang}
