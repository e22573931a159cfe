area: Health
indirect: true
clauses:
  - id: HEALTH-READY
    text: A running agent reports itself healthy, and a cell sent on that report runs.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      template/server/main.py
    levels: {all: must}
    findings:
      other: The agent reports itself ready, but does not run a cell.

  - id: HEALTH-RESPONSIVE
    text: Health calls and other contexts are answered while one context is busy.
    source: https://github.com/e2b-dev/E2B/issues/412
    levels: {all: should}
    findings:
      hang: A busy cell blocks health calls or other contexts.
      other: A busy cell slows health calls or other contexts by seconds.

  - id: HEALTH-VERSION
    text: Health gives the agent's version as MAJOR.MINOR.PATCH.
    source: alejandro-cedeno-10/rayito clients/python/src/rayito/cli/_compat.py
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Health does not give the version as MAJOR.MINOR.PATCH.

  - id: HEALTH-LIFECYCLE
    text: Health carries the lifecycle state, without which the E2B shim gives a sandbox up.
    source: alejandro-cedeno-10/rayito proto/rayito/v1/health.proto
    levels: {rayito-0.3: must}
    findings:
      other: Health lacks the lifecycle state.
