area: Cells queued behind a timeout
indirect: true
clauses:
  - id: TIMEOUT-RESTART-QUEUE
    text: >-
      When a timeout restarts a context, the cells queued in it end with `KernelRestarted` and the count 0.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      hang: A cell queued behind a timeout that restarts the context never ends.
      other: A cell queued behind a timeout that restarts the context does not end with `KernelRestarted`.
