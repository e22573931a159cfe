area: The stream of a cell
clauses:
  - id: STREAM-FRAMING
    text: >-
      A response is well formed for its dialect: every message or line decodes, and has the fields that the
      SDKs read.
    source: >-
      alejandro-cedeno-10/rayito proto/rayito/v1/code.proto; e2b-dev/code-interpreter template/server/main.py
    levels: {all: must}
    anomalies: [malformed]
    indirect: true
    findings:
      other: A response does not decode, is cut short, or lacks a field that the SDKs read.

  - id: STREAM-TIMESTAMP
    text: Each chunk of output has a timestamp, which E2B's Python SDK reads whenever a callback is set.
    source: e2b-dev/code-interpreter python/e2b_code_interpreter/models.py
    levels: {all: must}
    anomalies: [no_timestamp]
    findings:
      other: Output has no timestamp, which the SDKs' callbacks need.

  - id: STREAM-ORDER
    text: >-
      A stream opens with one start event and closes with one end event, and a refusal comes with no event
      before it.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    anomalies: [no_start, second_start, no_end, after_end, late_refusal]
    findings:
      other: A stream does not open with one start event, or does not close with one end event.
    explains: [STREAM-ENDS, STREAM-ONE-ERROR]

  - id: STREAM-SEQ
    text: Events are numbered from 1 with no gap or repeat, and a keepalive has the number 0.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    anomalies: [bad_seq]
    findings:
      other: Events are numbered with a gap or a repeat.

  - id: STREAM-SEQ-TRUNCATED
    text: >-
      The error and the end that cut off a slow reader have the number 0, so that a Reattach from the last
      number plus 1 skips no event.
    source: alejandro-cedeno-10/rayito crates/rayd/src/code/execute.rs
    levels: {rayito-0.1: should, rayito-0.2: should, rayito-0.3: should}
    anomalies: [numbered_cut]
    findings:
      other: The events that cut off a slow reader do not have the number 0.

  - id: STREAM-CHUNK
    text: An output chunk holds at most 64 KiB and does not split a UTF-8 character.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    anomalies: [big_chunk, bad_utf8]
    findings:
      other: A chunk of output exceeds 64 KiB, or splits a character.

  - id: STREAM-LINE-SEPARATORS
    text: >-
      U+0085, U+2028 and U+2029 are escaped in an event's line, since the Python SDK's reader splits lines at
      them.
    source: cellcheck
    levels: {e2b: should, cube: should}
    anomalies: [line_separator]
    findings:
      other: U+2028 and its like are sent raw, which splits a line in E2B's Python SDK.

  - id: STREAM-ONE-ERROR
    text: A stream has at most one error, and no output or result comes after it.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: should}
    anomalies: [second_error, after_error]
    indirect: true
    findings:
      other: A stream has a second error, or output after its error.

  - id: STREAM-EXECUTION-ID
    text: Each execution has an id of its own, made of `exec-` and 16 hex digits.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    anomalies: [bad_id]
    findings:
      other: An execution's id is not its own, or not `exec-` and 16 hex digits.

  - id: STREAM-STDOUT
    text: What a cell prints reaches its caller as stdout.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_callbacks.py
    levels: {all: must}
    findings:
      lost: What a cell prints does not arrive.
      other: A cell's stdout is not just what it printed.
    explains: ["*", "!CTX-CREATE", "!CTX-LANGUAGE"]

  - id: STREAM-STDERR
    text: >-
      What a Python, JavaScript or TypeScript cell writes to its error stream reaches its caller as stderr.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_callbacks.py
    levels: {all: must}
    findings:
      lost: What a cell writes to stderr is lost.
      other: What a cell writes to stderr does not arrive as stderr.
    explains: [OUT-BEFORE-END, OUT-STREAMS-APART]

  - id: STREAM-LIVE
    text: Output is delivered while the cell is still running.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_streaming.py
    levels: {all: must, cube: should}
    findings:
      other: Output is held back until the cell ends.

  - id: STREAM-COUNT
    text: The execution count of a context starts at 1 and rises by one with each cell, a failed one included.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_execution_count.py
    levels: {all: must}
    findings:
      other: The execution count is missing, or does not rise by one with each cell.
    explains: [ENV-COUNT, CTX-RESTART, CTX-CONCURRENT]

  - id: STREAM-ERROR
    text: An uncaught exception is reported as an error with its name, value and traceback.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}
    findings:
      wrong: A cell that raises reads as a success.
      other: An error lacks its name, value or traceback.
    explains: [STREAM-NO-ANSI, STREAM-TRACEBACK-LINES, STREAM-ONE-ERROR, STREAM-AFTER-ERROR, STREAM-COUNT, JS-ANY-ERROR,
      OUT-BEFORE-ERROR, REQUEST-CODE-WHOLE]

  - id: STREAM-NO-ANSI
    text: A traceback holds no ANSI escape sequence.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    anomalies: [ansi_traceback]
    findings:
      other: Tracebacks hold terminal escapes.

  - id: STREAM-TRACEBACK-LINES
    text: The frames of a traceback are on separate lines.
    source: cellcheck
    levels: {all: should}
    findings:
      other: The parts of a traceback are run together on one line.

  - id: STREAM-ABORTED
    text: A cell that the kernel aborts ends with an error that says so.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/ipython/ipykernel/issues/609
    levels: {all: must, e2b: should, cube: should}
    indirect: true
    findings:
      wrong: A cell that the kernel aborts reads as a success.
      hang: A cell that the kernel aborts never ends.
      other: A cell that the kernel aborts does not end with an error that says so.

  - id: STREAM-KEEPALIVE
    text: A keepalive is sent after 5 s of silence.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      template/server/messaging.py
    levels: {all: must, e2b: should, cube: none}
    indirect: true
    findings:
      other: No keepalive is sent while a cell is silent.

  - id: STREAM-ENDS
    text: Every call ends as soon as its cell does, whatever the cell's timeout.
    source: https://github.com/opensandbox-group/OpenSandbox/issues/1206
    levels: {all: should}
    findings:
      hang: A call stays open after its cell has ended.
      other: A short cell's stream has other events than its own.

  - id: STREAM-AFTER-ERROR
    text: A cell sent straight after one that failed, or queued behind it, runs normally.
    source: https://github.com/ipython/ipykernel/issues/609
    levels: {all: should}
    indirect: true
    findings:
      hang: A cell that follows a failing one never answers.
      other: A cell that follows a failing one does not run normally.

  - id: STREAM-ERROR-ONCE
    text: An exception in a cell is reported once.
    source: >-
      e2b-dev/code-interpreter python/tests/sync/test_callbacks.py;
      https://github.com/e2b-dev/code-interpreter/commit/0a43cf8
    levels: {e2b: must}
    findings:
      other: An exception in a cell is not reported exactly once.
