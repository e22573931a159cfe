area: Python cells
clauses:
  - id: PY-CLEAN-NAMESPACE
    text: A new Python context has none of the scientific stack's names defined.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}

  - id: PY-WARM
    text: numpy, pandas and pyplot are loaded before a Python context takes its first cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PY-NO-HISTORY-FILE
    text: A Python kernel keeps no history file.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PY-IPYTHON
    text: A Python cell may use IPython's shell escapes, magics and top-level await.
    source: cellcheck
    levels: {all: should}

  - id: PY-NO-STDIN
    text: A cell that asks for input fails at once instead of waiting.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: should}

  - id: PY-UNCHANGED
    text: A cell's text runs unchanged, with its own line numbers, whatever variables are in force.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: should}
