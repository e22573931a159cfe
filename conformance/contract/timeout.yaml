area: Timeout and interrupt
indirect: true
clauses:
  - id: TIMEOUT-ENFORCED
    text: A cell that outlasts its timeout ends with a timeout error, and the next cell runs.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: must, e2b: none, cube: should}
    findings:
      hang: A cell's `timeout` is not enforced, so the cell runs for ever.
      other: A cell that outlasts its timeout is not reported as timed out.
    explains: [TIMEOUT-SHAPE, TIMEOUT-QUEUED]

  - id: TIMEOUT-SHAPE
    text: >-
      The error of a timeout is `ExecutionTimeout`, with the value `execution exceeded N ms` and no traceback.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The error of a timeout does not have the documented name and value.

  - id: TIMEOUT-KEEPS-STATE
    text: A Python cell that times out is stopped where it is, and its context keeps its state.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/NVIDIA-NeMo/Skills/pull/803
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A Python cell that has timed out runs on, and changes the context's state.
      lost: A timeout costs a Python context its state.

  - id: TIMEOUT-KEEPS-STATE-ANY
    text: >-
      A bash cell, or a JavaScript or TypeScript cell in a busy loop, is stopped whole by its timeout, and its
      context keeps its state.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      wrong: A bash or JavaScript cell that has timed out runs on, and changes the context's state.
      other: A timeout costs a bash or JavaScript context its state, or the next cell fails.

  - id: TIMEOUT-RESTARTS
    text: If a timed-out cell ignores the interrupt for 5 s, its context is restarted, and the next cell runs.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/ipython/ipykernel/issues/881; https://github.com/denoland/deno/issues/24491
    levels: {all: must, e2b: should, cube: should}
    findings:
      hang: A cell that ignores the interrupt blocks its context for good.
      other: A cell that ignores the interrupt is not ended by a restart after 5 s.
    explains: [CANCEL-ESCALATES, TIMEOUT-PROCESSES]

  - id: TIMEOUT-NEXT-CELL
    text: A cell sent straight after a timeout or hang-up, in any language, runs normally.
    source: https://github.com/e2b-dev/code-interpreter/pull/278
    levels: {all: should}
    findings:
      hang: A cell sent right after a timeout or hang-up never answers.
      other: A cell sent right after a timeout or hang-up fails, or finds its state gone.
    explains: [OUT-BEFORE-END, TIMEOUT-KEEPS-*, TIMEOUT-PROCESSES, ENV-SCOPE-INTERRUPT, CANCEL-QUEUED]

  - id: TIMEOUT-IN-TIME
    text: >-
      A cell that ends within its timeout is not reported as timed out, and that timeout never touches a later
      cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: none, cube: should}
    findings:
      other: A cell is ended before its timeout, or by an earlier cell's.

  - id: TIMEOUT-RANGE
    text: A timeout of 0 means none, and one over 8 hours is clamped, not refused.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A timeout of 0, or a very large one, ends or refuses a cell.

  - id: TIMEOUT-QUEUED
    text: A timeout runs from the moment that the request is accepted, also while the cell is queued.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      wrong: A cell that was reported as timed out runs later.
      other: A timeout does not run while its cell is queued.

  - id: TIMEOUT-PROCESSES
    text: >-
      A timeout leaves none of the cell's foreground processes, and spares the background jobs of earlier
      cells.
    source: cellcheck
    levels: {all: should}
    findings:
      other: A timeout leaves the cell's processes running, or ends an earlier cell's.

  - id: CANCEL-INTERRUPTS
    text: Hanging up on a running cell interrupts it, which frees the context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_interrupt.py
    levels: {all: must, cube: should}
    findings:
      hang: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
      other: After a hang-up the next cell fails, or finds its state gone.
    explains: [TIMEOUT-*, CANCEL-*, ENV-SCOPE-INTERRUPT, "!TIMEOUT-ENFORCED"]

  - id: CANCEL-QUEUED
    text: Hanging up on a queued cell removes it from the queue, and leaves the running cell alone.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: Hanging up on a queued cell interrupts the one that is running.
      other: A queued cell runs although its caller has hung up.

  - id: CANCEL-ESCALATES
    text: If a cell ignores the interrupt that follows a hang-up, its context is restarted.
    source: cellcheck
    levels: {all: should}
    findings:
      hang: A cell that ignores the interrupt after a hang-up blocks its context for good.
      other: After a hang-up that is ignored, the next cell fails.
