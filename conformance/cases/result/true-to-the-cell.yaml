id: result/shown-once-and-true
title: A cell's value, displays and error are its own, and each comes once
clauses: [RESULT-TRUE]
tidy: true
catches: [quotes-stripped, quotes-doubled, display-twice]
each:
  - language: python
    value: "['a', 1234 + 2]"
    text: "['a', 1236]"
    displays: |
      for n in (1, 2): display({"text/plain": f"shown {n}"}, raw=True)
      2
    fails: raise ValueError("boom")
    error: {name: ValueError, value: boom}
  - language: [javascript, typescript]
    value: 1234 + 2
    text: "1236"
    displays: |    # its value is how many it could display
      for (const n of [1, 2]) await globalThis.Deno?.jupyter.display({ "text/plain": `shown ${n}` }, { raw: true });
      globalThis.Deno ? 2 : 0
    fails: throw new RangeError("boom")
    error: {name: RangeError, value: boom}
steps:
  - run: {row: value}
    expect:
      - {results: {length: {min: 1}}, harm: lost}
      - {results: {one_of: [[], [{is_main: true, text: {row: text}}]]}, harm: wrong}
  - run: {row: displays}
    expect:
      - {results: {one_of: [[{text: "0"}], {length: {min: 3}}]}, harm: lost}
      - harm: wrong
        results:
          one_of:
            - {length: {max: 2}}
            - [{is_main: false, text: shown 1}, {is_main: false, text: shown 2}, {is_main: true, text: "2"}]
  - run: {row: fails}
    expect:
      outcome: {one_of: [error, ok]}
      error: {one_of: [{absent: true}, {row: error}]}
      harm: wrong
---
id: result/true-exit-status
title: The status that a bash cell's error gives is the cell's own
clauses: [RESULT-TRUE]
tidy: true
language: bash
steps:
  - run: (exit 42)
    expect:
      outcome: {one_of: [error, ok]}
      error: {one_of: [{absent: true}, {value: {contains: "42"}}]}
      harm: wrong
