area: Reattach
indirect: true
clauses:
  - id: REATTACH-REPLAY
    text: Reattach replays an execution's events from the given number on, also after it has ended.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Reattach does not replay an execution from the number asked for.

  - id: REATTACH-LIVE
    text: >-
      Reattach follows a running execution to its end with no gap or repeat; from the number 0 it gives only
      new events.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      lost: A reader that joins a running cell misses part of its output.
      other: A reader that joins a running cell gets other events than it asked for.

  - id: REATTACH-NO-INTERRUPT
    text: Hanging up on a reattached stream does not interrupt the cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Hanging up on a reattached stream interrupts the cell.

  - id: REATTACH-UNKNOWN
    text: >-
      A malformed execution id is an invalid argument, and an unknown one or another context's is not found.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A malformed, unknown or foreign execution id does not get the documented refusal.

  - id: REATTACH-RANGE
    text: An event number that lies in the future, or is older than the last 4 MiB, is out of range.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Reattach does not keep 4 MiB of events, or refuses a number in other terms than out of range.

  - id: REATTACH-LIMITS
    text: An execution takes 8 subscribers, and a sandbox keeps at most 32 ended executions.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The limit on readers, or on ended executions, is not the documented one.

  - id: REATTACH-EXPIRY
    text: >-
      An ended execution can be reattached for 30 s, and is then not found.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: An ended execution is not kept for 30 s, or is kept for longer.

  - id: REATTACH-KEEPALIVE
    text: >-
      A reattached stream gets a keepalive after 5 s of silence.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A silent reattached stream gets no keepalive, so a proxy may cut it.

  - id: REATTACH-BESIDE-STALLED
    text: >-
      A reader that keeps up gets every event and the real end, even while another reads nothing.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      hang: A reader that has stalled holds up another.
      lost: A reader beside a stalled one misses output, and is not told.
      other: A reader that keeps up is cut off because another has stalled.

  - id: REATTACH-AFTER-CUT
    text: >-
      A cell runs on when its reader is cut off, and can be reattached; events that are no longer kept are out
      of range, and never skipped.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A cell whose reader was cut off cannot be followed again, or what is gone is not reported.
