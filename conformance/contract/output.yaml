area: Complete output
clauses:
  - id: OUT-COMPLETE
    text: >-
      All that a cell writes, at any volume, reaches that cell's caller in order, and none reaches the next.
    source: https://github.com/nteract/papermill/issues/426; https://github.com/denoland/deno/pull/20337
    levels: {all: should}

  - id: OUT-ANY-ROUTE
    text: >-
      Output that bypasses the language's own print, a child process's included, arrives with its cell on the
      right stream.
    source: cellcheck
    levels: {all: should}

  - id: OUT-EXACT
    text: Output arrives as written, with no character added, dropped or translated.
    source: cellcheck
    levels: {all: should}

  - id: OUT-UNICODE
    text: Any Unicode text arrives intact, and bytes that are not UTF-8 arrive as U+FFFD.
    source: https://github.com/takluyver/bash_kernel/issues/61
    levels: {all: should}

  - id: OUT-BEFORE-ERROR
    text: What a cell wrote before it failed or timed out is delivered.
    source: cellcheck
    levels: {all: should}

  - id: OUT-BACKGROUND
    text: >-
      Background work does not hold its cell open, and what it writes goes to the cell then running, or
      nowhere.
    source: https://github.com/jupyterlab/jupyterlab/issues/14925
    levels: {all: should}

  - id: OUT-SLOW-READER
    text: >-
      A reader that falls far behind is cut off alone, with an error that says so, and does not hold up the
      cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
