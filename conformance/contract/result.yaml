area: Results
clauses:
  - id: RESULT-MAIN
    text: The value of a cell's last expression is its main result, and a cell with no value has none.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_basic.py
    levels: {all: must}
    findings:
      lost: A cell's value does not arrive.
      other: A cell with no value gives a result, or its value is not marked as the main one.
    explains: [RESULT-TRUE, RESULT-DELIVERED, RESULT-STRING-*, RESULT-NOT-ELIDED]

  - id: RESULT-DELIVERED
    text: Every result is delivered with its own cell, however quickly cells follow one another.
    source: https://github.com/e2b-dev/code-interpreter/issues/44
    levels: {all: should}
    anomalies: [lost_result]
    findings:
      lost: A cell can end before its value or displays have arrived.
    explains: [RESULT-TRUE, OUT-BEFORE-END]

  - id: RESULT-TRUE
    text: A cell's value, its displays and the name and value of its error are the cell's own, and each comes once.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: A cell's value or one of its displays does not arrive.
      wrong: A cell's value, display or error is repeated, or is not what the cell gave.

  - id: RESULT-DISPLAY
    text: What a cell displays is a result that is not the main one, in the order of display.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_streaming.py
    levels: {all: must}
    findings:
      lost: What a cell displays is lost.
      other: "`display` fails, or its results are marked as main."
    explains: [RESULT-TRUE, OUT-BEFORE-END, RESULT-UPDATE, RESULT-MIME, RESULT-EXTRA, RESULT-DELIVERED, RESULT-SIZE, STREAM-ENDS]

  - id: RESULT-UPDATE
    text: The update of a display is one more result, and clearing the output removes nothing.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The update of a display, or clearing the output, is not as documented.

  - id: RESULT-MIME
    text: Each well-known MIME type fills the result field of the same name.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_custom_repr_object.py
    levels: {all: must}
    findings:
      lost: HTML, an image or another rich form of a result is lost.
      other: A cell that gives rich output fails.

  - id: RESULT-EXTRA
    text: Any other MIME type goes to `extra`, and a value that is not a string travels as JSON.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      lost: A MIME type that has no field of its own is lost.
      other: A MIME type that has no field of its own is not in `extra` as documented.

  - id: RESULT-STRING-REPR
    text: The text of a result is the kernel's own, so a Python string keeps its quotes.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    indirect: true
    findings:
      other: A string result does not keep its quotes.

  - id: RESULT-STRING-BARE
    text: The text of a string result comes without its enclosing quotes.
    source: e2b-dev/code-interpreter python/tests/sync/env_vars/test_python.py
    levels: {e2b: must, cube: should}
    indirect: true
    findings:
      other: A string result does not come as its bare text.

  - id: RESULT-JSON
    text: A Python dict or list also fills the `json` field.
    source: e2b-dev/code-interpreter template/startup_scripts/0002_data.py
    levels: {e2b: must}
    findings:
      other: A dict or list does not fill `json`.
    explains: [RESULT-JSON-*]

  - id: RESULT-JSON-KEYS
    text: In `json`, a key that is a number, a truth value, `None` or a date becomes text.
    source: https://github.com/e2b-dev/code-interpreter/commit/6059827
    levels: {e2b: must}
    findings:
      other: A dict whose keys are not text does not fill `json`.

  - id: RESULT-JSON-NUMPY
    text: In `json`, numpy's scalars and arrays become plain values, and its dates become ISO 8601 text.
    source: https://github.com/e2b-dev/code-interpreter/commit/b22a75f
    levels: {e2b: must}
    findings:
      other: A list or dict with numpy values fails its cell, or does not fill `json` with them.

  - id: RESULT-CONTAINER
    text: A container that JSON cannot hold arrives as text, and does not fail its cell.
    source: https://github.com/e2b-dev/code-interpreter/commit/4645bd0
    levels: {all: should, e2b: must}
    findings:
      other: A container that JSON cannot hold fails its cell, or does not arrive as text.

  - id: RESULT-SIZE
    text: >-
      A value over 8 MiB is left out, then the biggest values until the result fits in 12 MiB, and
      `rayito/omitted` records the cut.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      lost: A value that is too large is left out with no note.
      other: A result that is too large is not cut as documented.

  - id: RESULT-CHART
    text: A matplotlib figure gives a PNG and a chart with its type, title and data.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/charts
    levels: {all: must, cube: none}
    findings:
      lost: A figure's PNG is lost.
      other: A figure has no chart, or not the one that was plotted.
    explains: [RESULT-CHART-*]

  - id: RESULT-CHART-DETAIL
    text: >-
      A chart gives each axis its label, unit, scale and ticks, and each line, bar, slice, box or subplot its
      own label and figures.
    source: e2b-dev/code-interpreter python/tests/charts
    levels: {all: should, e2b: must, cube: none}
    findings:
      wrong: A chart calls a logarithmic scale linear.
      other: A chart's labels, units, scales, ticks or figures are not those of the plot.

  - id: RESULT-CHART-TRUE
    text: A chart holds the data that was plotted or is left out, and the PNG comes either way.
    source: cellcheck
    levels: {all: should, cube: none}
    findings:
      wrong: A chart holds other data than was plotted.
      lost: A plot that is hard to read back loses its PNG.
      other: A plot that is hard to read back fails its cell.

  - id: RESULT-CHART-BLANK
    text: A figure on which nothing is drawn gives its PNG, and no chart of any known type.
    source: https://github.com/e2b-dev/code-interpreter/commit/89b5523
    levels: {all: should, cube: none}
    findings:
      other: A blank figure comes with a chart, or without its PNG.

  - id: RESULT-DATA
    text: A DataFrame gives `data` that maps each column to its values.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_data.py
    levels: {all: must, cube: none}
    findings:
      other: A DataFrame does not come with HTML and with its columns as `data`.
    explains: [RESULT-DATA-ANY, RESULT-DATES*]

  - id: RESULT-DATA-ANY
    text: >-
      A Series, or a DataFrame of any column types, gives valid JSON as `data` or none, and never fails the
      cell.
    source: cellcheck
    levels: {all: should, cube: none}
    findings:
      other: Some DataFrames or Series fail their cell, or come without the expected `data`.

  - id: RESULT-DATES
    text: A DataFrame's timestamps are ISO 8601 text in `data`, with the fraction and the zone that they have.
    source: >-
      https://github.com/e2b-dev/code-interpreter/commit/022d7b6;
      https://github.com/e2b-dev/code-interpreter/commit/6642231
    levels: {all: should, e2b: must, cube: none}
    findings:
      wrong: A DataFrame's timestamp that has no zone is given one.
      other: A DataFrame with timestamps fails its cell, or does not give them exactly.

  - id: RESULT-DATES-ANY
    text: Python's own dates and times are exact too, in a DataFrame's `data` and in `json`.
    source: cellcheck
    levels: {all: should, cube: none}
    findings:
      wrong: A Python `datetime` that has no zone is given one.
      other: A Python date or time in a DataFrame or a list fails its cell, or is not given exactly.

  - id: RESULT-IMAGE
    text: A PIL image gives a PNG.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/images
    levels: {all: must, cube: none}
    findings:
      lost: A PIL image does not arrive as a PNG.
    explains: [RESULT-IMAGE-*]

  - id: RESULT-IMAGE-SHOWN
    text: Showing a PIL image or a figure gives one result, which has its PNG and comes before the cell's value.
    source: >-
      e2b-dev/code-interpreter python/tests/images, python/tests/sync/test_streaming.py;
      https://github.com/e2b-dev/code-interpreter/commit/55efe54
    levels: {all: should, e2b: must, cube: none}
    findings:
      lost: An image or a figure that a cell shows does not arrive.
      other: Showing an image or a figure does not give exactly one result.

  - id: RESULT-IMAGE-SAVED
    text: Saving a PIL image to a path writes the file, and gives its PNG as a result.
    source: e2b-dev/code-interpreter python/tests/images
    levels: {e2b: must}
    findings:
      other: Saving a PIL image gives no result, or writes no file.

  - id: RESULT-NOT-ELIDED
    text: The text of a long Python sequence is not shortened.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: none}
    findings:
      other: The text of a long sequence is shortened.

  - id: RESULT-AFTER-RESET
    text: Results still work after a cell has wiped the Python namespace.
    source: cellcheck
    levels: {all: should}
    findings:
      other: No value can be shown after `%reset -f`.
