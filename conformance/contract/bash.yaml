area: Bash cells and exit codes
indirect: true
clauses:
  - id: BASH-EXIT-CODE
    text: >-
      A non-zero status of a cell's last command is an error with an empty name and the status as its value.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      docs/site/docs/kernels.md
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should}
    findings:
      wrong: A bash cell whose last command fails reads as a success.
      other: A failing bash cell's error does not have an empty name and the status as its value.
    explains: [BASH-LAST-COMMAND, BASH-CARRY-OVER, ENV-SCOPE-ERROR, ENV-PRIVATE, STREAM-AFTER-ERROR, STREAM-COUNT,
               STREAM-ONE-ERROR, OUT-BEFORE-ERROR]

  - id: BASH-LAST-COMMAND
    text: >-
      Only the last command decides: an earlier failure is no error, and does not stop the cell.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      wrong: A failing last command of a pipeline reads as a success.
      other: An earlier failing command stops or fails a bash cell.

  - id: BASH-EXIT
    text: A cell that ends the shell, by `exit` or under `set -e`, reports its status, and the next cell runs.
    source: https://github.com/takluyver/bash_kernel/issues/154
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      wrong: "`exit 3`, or a failure under `set -e`, reads as a success."
      lost: "`set -e` ends the shell where a script would go on, and its state with it."
      other: A bash cell that ends the shell does not report its status as one.

  - id: BASH-STDERR
    text: What a bash cell writes to stderr arrives as stderr.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    indirect: false
    findings:
      other: Bash's stderr arrives as stdout.
    explains: [OUT-ANY-ROUTE, OUT-STREAMS-APART, BASH-CARRY-OVER]

  - id: BASH-STDIN
    text: A bash cell's standard input is empty.
    source: https://github.com/PrimeIntellect-ai/prime-agent/issues/2290
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      hang: A bash command that reads its input waits for ever.
      other: A bash cell's standard input is not empty.

  - id: BASH-SYNTAX
    text: Incomplete input is a syntax error, and the next cell runs.
    source: https://github.com/takluyver/bash_kernel/issues/132
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      wrong: Unfinished bash syntax reads as a success.
      lost: Unfinished bash syntax costs the shell its state.
      hang: Unfinished bash syntax hangs the context.
      other: Unfinished bash syntax is not reported with status 2.

  - id: BASH-VERBATIM
    text: >-
      A bash cell's text runs as a script's would, with tabs kept, no history expansion and no job notices.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    indirect: false
    findings:
      wrong: "Bash alters a cell's text before it runs: it drops tabs, expands `!` or cuts a long line."
      hang: A bash cell that a script would run never ends.
      other: A bash cell runs as if typed at a terminal, with job notices or a terminal for output.

  - id: BASH-CARRY-OVER
    text: Variables, functions, options and the working directory carry over to the next bash cell.
    source: cellcheck
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      lost: A bash cell's variables, functions, options or directory are gone in the next.
      hang: "`set -x` hangs a bash context."
      other: Tracing shows more than the bash cell's own commands.

  - id: BASH-NO-PROMPT
    text: Prompt and terminal settings have no effect on a bash cell or its output.
    source: >-
      https://github.com/takluyver/bash_kernel/issues/71; https://github.com/takluyver/bash_kernel/issues/107
    levels: {rayito-0.2: should, rayito-0.3: should, e2b: should}
    findings:
      hang: Setting the prompt hangs a bash context.
      other: Prompt or terminal settings show in a bash cell's output.
