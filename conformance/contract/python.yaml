area: Python cells
indirect: true
clauses:
  - id: PY-CLEAN-NAMESPACE
    text: A new Python context has none of the scientific stack's names defined.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      other: A new Python context has names such as `np` or `pd` defined.

  - id: PY-WARM
    text: numpy, pandas and pyplot are loaded before a Python context takes its first cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: numpy, pandas and pyplot are not loaded before the first cell.

  - id: PY-NO-HISTORY-FILE
    text: A Python kernel keeps no history file.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Python keeps a history file.

  - id: PY-IPYTHON
    text: A Python cell may use IPython's shell escapes, magics and top-level await.
    source: cellcheck
    levels: {all: should}
    findings:
      other: IPython's magics, `display` or top-level await do not work.
    explains: [PY-SHELL-ESCAPE, PY-INDENTED, ENV-SCOPE-RESET, RESULT-AFTER-RESET, PY-UNCHANGED, STREAM-NO-ANSI, STREAM-ABORTED, RESULT-DISPLAY, RESULT-MIME]

  - id: PY-NO-STDIN
    text: A cell that asks for input fails at once instead of waiting.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: should}
    findings:
      hang: A cell that asks for input waits for ever.
      other: A cell that asks for input does not fail with the usual error.

  - id: PY-UNCHANGED
    text: A cell's text runs unchanged, with its own line numbers, whatever variables are in force.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: should}
    findings:
      other: Cell magics, line numbers or the pickling of a cell's functions do not work as in IPython.
      wrong: Lines are added in front of a cell's code.

  - id: PY-SHELL-ESCAPE
    text: A line that starts with `!` runs in a shell, in the context's working directory.
    source: e2b-dev/code-interpreter python/tests/sync/test_bash.py
    levels: {all: should, e2b: must}
    findings:
      other: "`!pwd` in a Python cell does not print the context's directory."

  - id: PY-INDENTED
    text: A cell that is indented as a whole runs, with or without variables.
    source: e2b-dev/code-interpreter python/tests/sync/test_data.py
    levels: {all: should, e2b: must}
    findings:
      other: A Python cell that is indented as a whole does not run.
