area: Complete output
clauses:
  - id: OUT-COMPLETE
    text: >-
      All that a cell writes, at any volume, reaches that cell's caller in order, and none reaches the next.
    source: https://github.com/nteract/papermill/issues/426; https://github.com/denoland/deno/pull/20337
    levels: {all: should}
    findings:
      lost: Part of a large output is lost.
      hang: A cell with a large output stops answering.
      other: A large output comes with a notice or other text that the cell did not write.

  - id: OUT-DELIVERED
    text: A few lines of output arrive with their own cell, every time.
    source: https://github.com/denoland/deno/pull/20337
    levels: {all: should}
    anomalies: [lost_output]
    findings:
      lost: A cell can end before its output has arrived, which is then lost or given to the next cell.
    explains: [CTX-FIRST-CELL, OUT-BEFORE-*, OUT-EXACT, OUT-UNICODE, OUT-BACKGROUND, OUT-STREAMS-APART, STREAM-STDERR]

  - id: OUT-STREAMS-APART
    text: Writes that alternate between stdout and stderr each arrive on their own stream.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: Writes that alternate between stdout and stderr are lost.
      other: Writes to stdout and stderr do not stay apart.

  - id: OUT-ANY-ROUTE
    text: >-
      Output that bypasses the language's own print, a child process's included, arrives with its cell on the
      right stream.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: Output of a child process or a raw write is lost.
      hang: Output of a child process or a raw write hangs the cell.
      other: Output of a child process or a raw write arrives on the wrong stream, or out of order.

  - id: OUT-EXACT
    text: Output arrives as written, with no character added, dropped or translated.
    source: cellcheck
    levels: {all: should}
    indirect: true
    findings:
      wrong: Characters of a cell's output are dropped or altered.
      other: Output gains or changes a line ending.

  - id: OUT-UNICODE
    text: Any Unicode text arrives intact, and bytes that are not UTF-8 arrive as U+FFFD.
    source: https://github.com/takluyver/bash_kernel/issues/61
    levels: {all: should}
    indirect: true
    findings:
      wrong: Unicode text is altered between a cell and its caller.
      hang: A byte that is not UTF-8 hangs the cell.
      other: A byte that is not UTF-8 does not arrive as U+FFFD.

  - id: OUT-BEFORE-ERROR
    text: What a cell wrote before it failed or timed out is delivered.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: What a cell printed before it failed or timed out is lost.

  - id: OUT-BEFORE-CRASH
    text: What a cell flushed before its kernel died is delivered.
    source: cellcheck
    levels: {all: should}
    findings:
      other: What a cell printed just before its kernel died does not arrive.

  - id: OUT-BEFORE-END
    text: However a cell ends, what it wrote and displayed a moment earlier arrives once, whole and in order.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: Something that a cell wrote or displayed before its end does not arrive as it was.
      wrong: What a cell wrote or displayed is repeated, out of order or altered.

  - id: OUT-BACKGROUND
    text: >-
      Background work does not hold its cell open, and what it writes goes to the cell then running, or
      nowhere.
    source: https://github.com/jupyterlab/jupyterlab/issues/14925
    levels: {all: should}
    findings:
      hang: Background work holds its cell open.
      other: What background work prints does not go to the cell then running, or nowhere.

  - id: OUT-SLOW-READER
    text: >-
      A reader that falls far behind is cut off alone, with an error that says so, and does not hold up the
      cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      wrong: A stream that was cut off reads as complete.
      hang: A reader that stops holds up the cell.
      other: A reader that falls far behind is not cut off as documented.
