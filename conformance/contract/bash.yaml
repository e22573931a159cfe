area: Bash cells and exit codes
clauses:
  - id: BASH-EXIT-CODE
    text: >-
      A non-zero status of a cell's last command is an error with an empty name and the status as its value.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      docs/site/docs/kernels.md
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should}

  - id: BASH-LAST-COMMAND
    text: >-
      Only the last command decides: an earlier failure is no error, and does not stop the cell.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-EXIT
    text: A cell that ends the shell, by `exit` or under `set -e`, reports its status, and the next cell runs.
    source: https://github.com/takluyver/bash_kernel/issues/154
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-STDERR
    text: What a bash cell writes to stderr arrives as stderr.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-STDIN
    text: A bash cell's standard input is empty.
    source: https://github.com/PrimeIntellect-ai/prime-agent/issues/2290
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-SYNTAX
    text: Incomplete input is a syntax error, and the next cell runs.
    source: https://github.com/takluyver/bash_kernel/issues/132
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-VERBATIM
    text: >-
      A bash cell's text runs as a script's would, with tabs kept, no history expansion and no job notices.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-CARRY-OVER
    text: Variables, functions, options and the working directory carry over to the next bash cell.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}

  - id: BASH-NO-PROMPT
    text: Prompt and terminal settings have no effect on a bash cell or its output.
    source: >-
      https://github.com/takluyver/bash_kernel/issues/71; https://github.com/takluyver/bash_kernel/issues/107
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
