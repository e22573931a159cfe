id: result/main
title: The last expression is the main result, and a statement has none
clauses: [RESULT-MAIN]
catches: [result-never-main, plain-python, result-coloured, deno-restricted]
each:
  - {language: python, first: y = 0, statement: x = 40, expression: x + 1; x + 2}
  # Stock Deno loses a value now and then, which result/never-late is there to find.
  - language: [javascript, typescript]
    first: let y
    statement: let x = 40
    expression: x + 1; x + 2
    until: true
steps:
  - run: {row: first}    # a server may paste its variables in front of a first cell, which is another clause's matter
  - run: {row: statement}
    expect: {text: {absent: true}}
  - run: {row: expression}
    until: {row: until}
    within_ms: 10000
    expect:
      - {results: [{is_main: true, text: "42"}], stdout: ""}
      - {results: {contains: {text: {contains: "42"}}}, harm: lost}
---
id: result/none
title: None, a trailing semicolon and a print give no result
clauses: [RESULT-MAIN]
tidy: true
steps:
  - {run: "42", expect: {text: "42"}}
  - {run: None, expect: {results: []}}
  - {run: 42;, expect: {results: []}}
  - {run: print(42), expect: {results: [], stdout: "42\n"}}
---
id: result/never-late
title: In a long run of quick cells, each gets its own value
clauses: [RESULT-DELIVERED]
tidy: true
each:
  - {language: python, rounds: 25}
  - {language: typescript, rounds: 100}
steps:
  - repeat: {row: rounds}
    steps:
      - {run: 1 + 1, expect: {results: [{text: "2"}], harm: lost}}
      - {run: 2 + 2, expect: {results: [{text: "4"}], harm: lost}}
---
id: result/displays
title: Displays come in order before the main result, and are not main
clauses: [RESULT-DISPLAY]
tidy: true
catches: [result-never-main, display-dropped]
steps:
  - run: display(1); display(2); 3
    expect:
      - results:
          - {is_main: false, text: "1"}
          - {is_main: false, text: "2"}
          - {is_main: true, text: "3"}
      - {results: {length: {min: 3}}, harm: lost}
---
id: result/many-displays
title: 500 displays all arrive
clauses: [RESULT-DELIVERED]
tidy: true
each:
  - {language: python, code: "for n in range(500): display(n)"}
  - language: javascript
    dialects: grpc
    code: 'for (let n = 0; n < 500; n++) await Deno.jupyter.display({ "text/plain": `${n}` }, { raw: true })'
dialects: {row: dialects}
steps:
  - run: {row: code}
    expect: {results: {length: 500, first: {text: "0"}, last: {text: "499"}}, harm: lost}
---
id: result/update-and-clear
title: An update adds a result, and clear_output takes nothing back
clauses: [RESULT-UPDATE]
catches: [display-dropped]
steps:
  - run: |
      from IPython.display import clear_output
      print("kept", flush=True)
      handle = display(1, display_id=True)
      clear_output()
      handle.update(2)
    expect:
      stdout: {starts_with: "kept\n"}
      results: [{is_main: false, text: "1"}, {is_main: false, text: "2"}]
---
id: result/every-mime-type
title: Each well-known MIME type lands in its own field
clauses: [RESULT-MIME]
tidy: true
catches: [html-dropped]
steps:
  - run: |
      display({
          "text/plain": "plain",
          "text/html": "<b>html</b>",
          "text/markdown": "*markdown*",
          "text/latex": r"\LaTeX",
          "application/json": {"a": [1, None]},
          "application/javascript": "alert(1)",
          "image/png": "cG5n",
          "image/jpeg": "anBlZw==",
          "image/svg+xml": "<svg/>",
          "application/pdf": "cGRm",
      }, raw=True)
    expect:
      results:
        - text: plain
          html: <b>html</b>
          markdown: "*markdown*"
          latex: \LaTeX
          json: {a: [1, {absent: true}]}
          javascript: alert(1)
          png: cG5n
          jpeg: anBlZw==
          svg: <svg/>
          pdf: cGRm
      harm: lost
  - run: 'display({"text/latex": "$x$"}, raw=True)'
    expect:
      results:
        - latex: $x$
          text: &none {absent: true}
          html: *none
          markdown: *none
          json: *none
          javascript: *none
          png: *none
          jpeg: *none
          svg: *none
          pdf: *none
          chart: *none
          data: *none
---
id: result/repr-methods
title: An object's own rich representations are its main result
clauses: [RESULT-MIME]
tidy: true
catches: [html-dropped]
steps:
  - run: |
      class Rich:
          def __repr__(self): return "Rich()"
          def _repr_html_(self): return "<i>rich</i>"
          def _repr_png_(self): return b"png"
      Rich()
    expect:
      - {results: [{is_main: true, text: Rich(), html: <i>rich</i>, png: {regex: '^cG5n\n?$'}}]}
      - {results: {contains: {html: <i>rich</i>, png: {absent: false}}}, harm: lost}
---
id: result/other-mime-types
title: An unknown MIME type is kept in extra
clauses: [RESULT-EXTRA]
tidy: true
catches: [extra-dropped]
needs: [wire]
steps:
  - run: 'display({"text/x-note": "as is", "application/x-plot+json": {"n": 1}}, raw=True)'
    expect:
      - {results: [{extra: {text/x-note: as is}}], harm: lost}
      - {results: [{text: {absent: true}}]}
      - {dialects: grpc, results: [{extra: {application/x-plot+json: {regex: '^\{"n": ?1\}$'}}}]}
      - {dialects: http, results: [{extra: {application/x-plot+json: {n: 1}}}]}
---
id: result/string-keeps-quotes
title: The string '1' can be told from the number 1
clauses: [RESULT-STRING-REPR]
catches: [quotes-stripped]
steps:
  - {run: "'1'", expect: {text: "'1'"}}
  - {run: "1", expect: {text: "1"}}
---
id: result/string-loses-quotes
title: A string result is its bare text
clauses: [RESULT-STRING-BARE]
tidy: true
catches: [quotes-doubled]
each: [python, javascript]
steps:
  - run: "'bare'"
    expect: {text: bare}
---
id: result/dict-and-list-as-json
title: A dict or a list also arrives as JSON
clauses: [RESULT-JSON, RESULT-JSON-KEYS, RESULT-JSON-NUMPY]
catches: [json-dropped]
needs: [scientific]
steps:
  - run: '{"a": [1, 2], "b": "text"}'
    expect: {results: [{json: {a: [1, 2], b: text}}]}
  - run: "[1, 2]"
    expect: {results: [{json: [1, 2]}]}
  - run: "{1: 2}"
    expect: {clause: RESULT-JSON-KEYS, results: [{json: {"1": 2}}]}
  - run: "[{2.5: 1, False: 2, None: {7: 3}}]"
    expect: {clause: RESULT-JSON-KEYS, results: [{json: [{"2.5": 1, "false": 2, "null": {"7": 3}}]}]}
  - run: "import datetime; {datetime.date(2020, 1, 2): 3}"
    expect: {clause: RESULT-JSON-KEYS, results: [{json: {2020-01-02: 3}}]}
  - run: import numpy as np; [np.True_]
    expect: {clause: RESULT-JSON-NUMPY, results: [{json: [true]}]}
  - run: 'import numpy as np; {"n": np.int64(1), "x": np.float32(0.5), "rows": np.array([[1, 2], [3, 4]])}'
    expect: {clause: RESULT-JSON-NUMPY, results: [{json: {n: 1, x: 0.5, rows: [[1, 2], [3, 4]]}}]}
  - run: import numpy as np; [np.datetime64("2020-01-02T03:04:05"), np.datetime64("2020-01-02T03:04:05", "ns")]
    expect:
      clause: RESULT-JSON-NUMPY
      results: [{json: {length: 2, every: {regex: '^2020-01-02T03:04:05(\.0+)?$'}}}]
---
id: result/containers-beyond-json
title: A container that JSON cannot hold arrives as text
clauses: [RESULT-CONTAINER]
tidy: true
catches: [json-strict]
steps:
  - {run: "[object]", expect: {text: {contains: object}, stderr: ""}}
  - {run: "{'set': {7}}", expect: {text: "{'set': {7}}"}}
  - {run: "[b'7', 7j]", expect: {text: "[b'7', 7j]"}}
  - {run: "{(1, 2): 3}", expect: {text: "{(1, 2): 3}"}}
  - {run: "[2**70]", expect: {text: "[1180591620717411303424]"}}
  - {run: "[float('nan'), float('inf')]", expect: {text: "[nan, inf]"}}
  - {run: "loop = [7]; loop.append(loop); loop", expect: {text: "[7, [...]]"}}
  - {run: "display([range(7)])", expect: {results: [{is_main: false, text: "[range(0, 7)]"}]}}
---
id: result/objects-beyond-json
title: An array or object that JSON cannot hold arrives as text
clauses: [RESULT-CONTAINER]
language: javascript
steps:
  # Stock Deno loses a value now and then, which result/never-late is there to find.
  - {run: "[Math.max, 7n]", until: true, within_ms: 5000, expect: {text: {contains: [max, 7n]}}}
  - {run: "new Map([[7, new Set([8])]])", until: true, within_ms: 5000, expect: {text: {regex: Map.*7.*Set.*8}}}
  - {run: "new Uint8Array([7, 8])", until: true, within_ms: 5000, expect: {text: {contains: "7, 8"}}}
  - {run: "[new Date(1)]", until: true, within_ms: 5000, expect: {text: {contains: "1970-01-01T00:00:00.001Z"}}}
  - run: var loop = [7]; loop.push(loop); loop
    until: true
    within_ms: 5000
    expect: {text: {contains: Circular}}
---
id: result/long-list
title: A list of 2,000 items is shown in full
clauses: [RESULT-NOT-ELIDED]
tidy: true
catches: [result-elided]
steps:
  - run: list(range(2000))
    expect: {text: {ends_with: "1999]", not_contains: ...}}
---
id: result/after-reset
title: Values are still shown after the namespace has been wiped
clauses: [RESULT-AFTER-RESET]
steps:
  - run: "%reset -f"
    expect: {outcome: ok, control: true}
  - {run: 1 + 1, expect: {text: "2"}}
  - {run: "[1]", expect: {text: "[1]"}}
---
id: result/value-over-8-mib
title: A value of 8 MiB is sent, and a larger one is left out with a note
clauses: [RESULT-SIZE]
catches: [extra-dropped]
steps:
  - run: 'display({"text/html": "h" * 8 * 2**20}, raw=True)'
    expect: {results: [{html: {length: 8388608}, extra: {rayito/omitted: {absent: true}}}]}
  - run: 'display({"text/plain": "small", "text/html": "h" * (8 * 2**20 + 1)}, raw=True)'
    expect: {results: [{text: small, html: {absent: true}, extra: {rayito/omitted: {contains: text/html}}}]}
---
id: result/over-12-mib
title: A result of 13 MiB loses its biggest value and keeps the rest
clauses: [RESULT-SIZE]
catches: [extra-dropped]
steps:
  - run: 'display({"text/html": "h" * 6 * 2**20, "text/markdown": "m" * 7 * 2**20}, raw=True)'
    expect:
      results:
        - html: {length: 6291456}
          markdown: {absent: true}
          extra: {rayito/omitted: {contains: text/markdown}}
