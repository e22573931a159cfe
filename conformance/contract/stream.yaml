area: The stream of a cell
clauses:
  - id: STREAM-FRAMING
    text: >-
      A response is well formed for its dialect: every message or line decodes, and has the fields that the
      SDKs read.
    source: >-
      alejandro-cedeno-10/rayito proto/rayito/v1/code.proto; e2b-dev/code-interpreter template/server/main.py
    levels: {all: must}
    anomalies: [malformed, no_timestamp]

  - id: STREAM-ORDER
    text: >-
      A stream opens with one start event and closes with one end event, and a refusal comes with no event
      before it.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    anomalies: [no_start, second_start, no_end, after_end, late_refusal]

  - id: STREAM-SEQ
    text: Events are numbered from 1 with no gap or repeat, and a keepalive has the number 0.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    anomalies: [bad_seq]

  - id: STREAM-SEQ-TRUNCATED
    text: >-
      The error and the end that cut off a slow reader have the number 0, so that a Reattach from the last
      number plus 1 skips no event.
    source: alejandro-cedeno-10/rayito crates/rayd/src/code/execute.rs
    levels: {rayito-0.1: should, rayito-0.2: should, rayito-0.3: should}
    anomalies: [numbered_cut]

  - id: STREAM-CHUNK
    text: An output chunk holds at most 64 KiB and does not split a UTF-8 character.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    anomalies: [big_chunk, bad_utf8]

  - id: STREAM-LINE-SEPARATORS
    text: >-
      U+0085, U+2028 and U+2029 are escaped in an event's line, since the Python SDK's reader splits lines at
      them.
    source: cellcheck
    levels: {e2b: should, cube: should}
    anomalies: [line_separator]

  - id: STREAM-ONE-ERROR
    text: A stream has at most one error, and no output or result comes after it.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: should}
    anomalies: [second_error, after_error]

  - id: STREAM-EXECUTION-ID
    text: Each execution has an id of its own, made of `exec-` and 16 hex digits.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    anomalies: [bad_id]

  - id: STREAM-STDOUT
    text: What a cell prints reaches its caller as stdout.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_callbacks.py
    levels: {all: must}

  - id: STREAM-STDERR
    text: >-
      What a Python, JavaScript or TypeScript cell writes to its error stream reaches its caller as stderr.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_callbacks.py
    levels: {all: must}

  - id: STREAM-LIVE
    text: Output is delivered while the cell is still running.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_streaming.py
    levels: {all: must, cube: should}

  - id: STREAM-COUNT
    text: The execution count of a context starts at 1 and rises by one with each cell, a failed one included.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_execution_count.py
    levels: {all: must}

  - id: STREAM-ERROR
    text: An uncaught exception is reported as an error with its name, value and traceback.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}

  - id: STREAM-NO-ANSI
    text: A traceback holds no ANSI escape sequence.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    anomalies: [ansi_traceback]

  - id: STREAM-TRACEBACK-LINES
    text: The frames of a traceback are on separate lines.
    source: cellcheck
    levels: {all: should}

  - id: STREAM-ABORTED
    text: A cell that the kernel aborts ends with an error that says so.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/ipython/ipykernel/issues/609
    levels: {all: must, e2b: should, cube: should}

  - id: STREAM-KEEPALIVE
    text: A keepalive is sent after 5 s of silence.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      template/server/messaging.py
    levels: {all: must, e2b: should, cube: none}

  - id: STREAM-ENDS
    text: Every call ends as soon as its cell does, whatever the cell's timeout.
    source: https://github.com/opensandbox-group/OpenSandbox/issues/1206
    levels: {all: should}

  - id: STREAM-AFTER-ERROR
    text: A cell sent straight after one that failed, or queued behind it, runs normally.
    source: https://github.com/ipython/ipykernel/issues/609
    levels: {all: should}
