area: Timeout and interrupt
clauses:
  - id: TIMEOUT-ENFORCED
    text: A cell that outlasts its timeout ends with a timeout error, and the next cell runs.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: must, e2b: none, cube: should}

  - id: TIMEOUT-SHAPE
    text: >-
      The error of a timeout is `ExecutionTimeout`, with the value `execution exceeded N ms` and no traceback.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: TIMEOUT-KEEPS-STATE
    text: A Python cell that times out is stopped where it is, and its context keeps its state.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/NVIDIA-NeMo/Skills/pull/803
    levels: {all: must, e2b: should, cube: should}

  - id: TIMEOUT-KEEPS-STATE-ANY
    text: >-
      A bash cell, or a JavaScript or TypeScript cell in a busy loop, is stopped whole by its timeout, and its
      context keeps its state.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: TIMEOUT-RESTARTS
    text: If a timed-out cell ignores the interrupt for 5 s, its context is restarted, and the next cell runs.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/ipython/ipykernel/issues/881; https://github.com/denoland/deno/issues/24491
    levels: {all: must, e2b: should, cube: should}

  - id: TIMEOUT-NEXT-CELL
    text: A cell sent straight after a timeout or hang-up, in any language, runs normally.
    source: https://github.com/e2b-dev/code-interpreter/pull/278
    levels: {all: should}

  - id: TIMEOUT-IN-TIME
    text: >-
      A cell that ends within its timeout is not reported as timed out, and that timeout never touches a later
      cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: none, cube: should}

  - id: TIMEOUT-RANGE
    text: A timeout of 0 means none, and one over 8 hours is clamped, not refused.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: TIMEOUT-QUEUED
    text: A timeout runs from the moment that the request is accepted, also while the cell is queued.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: TIMEOUT-PROCESSES
    text: >-
      A timeout leaves none of the cell's foreground processes, and spares the background jobs of earlier
      cells.
    source: cellcheck
    levels: {all: should}

  - id: CANCEL-INTERRUPTS
    text: Hanging up on a running cell interrupts it, which frees the context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_interrupt.py
    levels: {all: must, cube: should}

  - id: CANCEL-QUEUED
    text: Hanging up on a queued cell removes it from the queue, and leaves the running cell alone.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}

  - id: CANCEL-ESCALATES
    text: If a cell ignores the interrupt that follows a hang-up, its context is restarted.
    source: cellcheck
    levels: {all: should}
