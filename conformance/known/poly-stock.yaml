# The reference agent's image poly-stock over gRPC: stock ipykernel, bash_kernel and Deno.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: BASH-CARRY-OVER
  dialect: grpc
  reason: Bash's stderr arrives as stdout.
  at:
    bash/tracing: ['2:stdout', '2:stderr']
- finding: BASH-EXIT/wrong
  dialect: grpc
  reason: '`exit 3`, or a failure under `set -e`, reads as a success.'
  at:
    bash/exit[exit]: ['2:outcome']
    bash/exit[errexit]: ['2:outcome']
    bash/exit[exit in a function]: ['2:outcome']
    bash/errexit-as-in-a-script: ['3:outcome']
- finding: BASH-NO-PROMPT/hang
  dialect: grpc
  reason: Setting the prompt hangs a bash context.
  at:
    bash/prompt-settings: ['1:outcome']
- finding: BASH-STDERR
  dialect: grpc
  reason: Bash's stderr arrives as stdout.
  at:
    bash/stderr: ['1:stdout', '1:stderr', '2:stdout', '2:stderr']
- finding: BASH-STDIN/hang
  dialect: grpc
  reason: A bash command that reads its input waits for ever.
  at:
    bash/stdin-is-empty: ['1:outcome']
- finding: BASH-SYNTAX/hang
  dialect: grpc
  reason: Unfinished bash syntax hangs the context.
  at:
    bash/incomplete-input[open if]: ['2:outcome']
    bash/incomplete-input[open quote]: ['2:outcome']
    bash/incomplete-input[open pipe]: ['2:outcome']
- finding: BASH-VERBATIM
  dialect: grpc
  reason: A bash cell runs as if typed at a terminal, with job notices or a terminal for output.
  at:
    bash/verbatim[background job]: ['1:stdout']
    bash/verbatim[no terminal]: ['1:stdout']
- finding: BASH-VERBATIM/hang
  dialect: grpc
  reason: A bash cell that a script would run never ends.
  at:
    bash/verbatim[indented heredoc]: ['1:outcome']
- finding: BASH-VERBATIM/wrong
  dialect: grpc
  reason: 'Bash alters a cell''s text before it runs: it drops tabs, expands `!` or cuts a long line.'
  at:
    bash/verbatim[tab in a heredoc]: ['1:stdout']
    bash/verbatim[exclamation mark]: ['1:stdout']
- finding: CTX-FIRST-CELL/lost
  dialect: grpc
  reason: A cell can end before its output has arrived, which is then lost or given to the next cell.
  intermittent: [typescript]
  at:
    context/first-cell-loses-nothing[typescript]: ['1.4:stdout']
- finding: CTX-NO-WEDGE
  dialect: grpc
  reason: After an odd cell, that cell's stream breaks or the next cell does not print.
  at:
    context/not-wedged[stdin closed,bash]: ['2:stdout']
- finding: CTX-STATE-LOSS-TOLD
  dialect: grpc
  reason: A context that has lost its state does not simply go on with a new one.
  at:
    context/quitting-is-reported[exit,python]: ['1:outcome']
- finding: ENV-INVISIBLE
  dialect: grpc
  reason: Setting variables leaves helper names in the namespace, or lines in the history.
  at:
    env/no-helper-names: ['2:stdout']
- finding: ENV-SCOPE-RESET
  dialect: grpc
  reason: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.
  at:
    env/no-leak-after-reset: ['2:stdout']
    env/no-leak-whatever-the-cell-does[private names overwritten,python]: ['2:stdout']
- finding: ENV-SCOPE-RESET/leak
  dialect: grpc
  reason: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.
  at:
    env/no-leak-after-reset: ['2:stdout']
    env/no-leak-whatever-the-cell-does[private names overwritten,python]: ['2:stdout']
- finding: JS-ANY-ERROR
  dialect: grpc
  reason: A JavaScript cell that throws, rejects or does not parse reads as a success.
  at:
    deno/every-failure-is-reported: ['5:outcome']
- finding: JS-ANY-ERROR/wrong
  dialect: grpc
  reason: A JavaScript cell that throws, rejects or does not parse reads as a success.
  at:
    deno/every-failure-is-reported: ['5:outcome']
- finding: OUT-ANY-ROUTE
  dialect: grpc
  reason: Bash's stderr arrives as stdout.
  intermittent: [python]
  at:
    output/child-process[bash]: ['1:stdout', '1:stderr']
    output/child-process[typescript]: ['1:stdout', '1:stderr']
    output/around-print[device files,bash]: ['1:stdout', '1:stderr']
    output/around-print[process streams,javascript]: ['1:stdout', '1:stderr']
    output/around-print[descriptor,javascript]: ['1:stdout', '1:stderr']
    output/order-across-routes[python]: ['1:stdout']
    output/order-across-routes[typescript]: ['1:stdout']
- finding: OUT-ANY-ROUTE/lost
  dialect: grpc
  reason: Output of a child process or a raw write is lost.
  at:
    output/child-process[typescript]: ['1:stdout']
    output/around-print[process streams,javascript]: ['1:stdout']
    output/around-print[descriptor,javascript]: ['1:stdout']
    output/order-across-routes[typescript]: ['1:stdout']
- finding: OUT-BACKGROUND
  dialect: grpc
  reason: What background work prints does not go to the cell then running, or nowhere.
  at:
    output/background-work[python]: ['2:stdout']
    output/background-work[bash]: ['1:stdout', '2:stdout']
    output/between-cells[bash]: ['3:stdout']
- finding: OUT-BEFORE-ERROR/lost
  dialect: grpc
  reason: A cell can end before its output has arrived, which is then lost or given to the next cell.
  intermittent: [typescript]
  at:
    output/before-an-error[typescript]: ['1:stdout']
- finding: OUT-COMPLETE
  dialect: grpc
  reason: Part of a large output is lost.
  at:
    output/many-lines[javascript]: ['2:stdout']
    output/many-lines[typescript]: ['2:stdout']
- finding: OUT-COMPLETE/hang
  dialect: grpc
  reason: A cell with a large output stops answering.
  at:
    output/one-large-write[bash]: ['1:outcome']
- finding: OUT-COMPLETE/lost
  dialect: grpc
  reason: Part of a large output is lost.
  at:
    output/many-lines[bash]: ['1:stdout.length']
    output/many-lines[javascript]: ['1:stdout.lines']
    output/many-lines[typescript]: ['1:stdout.lines']
    output/one-large-write[javascript]: ['1:stdout']
- finding: OUT-DELIVERED/lost
  dialect: grpc
  reason: A cell can end before its output has arrived, which is then lost or given to the next cell.
  intermittent: [javascript, typescript, python]
  at:
    context/after-an-oversized-cell[javascript]: ['3:stdout']
    context/restart[javascript]: ['2:stdout']
    context/language-default-returns[typescript]: ['4:stdout']
    context/state-persists[javascript]: ['2:stdout']
    context/new-one-is-not-recycled[javascript]: ['1.2:stdout']
    deno/types: ['1:stdout']
    env/kernel-keeps-its-settings[typescript]: ['1:stdout']
    language/selects-the-kernel[javascript]: ['2:stdout']
    language/javascript-and-typescript-are-apart: ['2:stdout']
    output/exact[javascript]: ['1:stdout']
    output/not-utf8[javascript]: ['1:stdout', '2:stdout']
    output/each-cell-its-own[typescript]: ['1.2:stdout', '1.1:stdout']
    stream/straight-after-an-error[javascript]: ['1.2:stdout']
    stream/error-then-end[javascript]: ['1:stdout']
    timeout/pending-await[typescript]: ['2:stdout']
    timeout/next-cell-at-once[typescript]: ['1.2:stdout']
    context/language-default-returns[javascript]: ['4:stdout']
    context/kernel-death[javascript]: ['2:stdout']
    context/not-wedged[lone surrogate printed,javascript]: ['2:stdout']
    env/python-only[javascript]: ['3:stdout']
- finding: OUT-EXACT
  dialect: grpc
  reason: Output gains or changes a line ending.
  at:
    output/exact[bash]: ['1:stdout']
- finding: OUT-STREAMS-APART
  dialect: grpc
  reason: Bash's stderr arrives as stdout.
  intermittent: [javascript]
  at:
    output/both-streams-at-once[bash]: ['1:stdout', '1:stderr']
    output/both-streams-at-once[javascript]: ['1:stdout', '1:stderr']
- finding: OUT-STREAMS-APART/lost
  dialect: grpc
  reason: A cell can end before its output has arrived, which is then lost or given to the next cell.
  intermittent: [javascript]
  at:
    output/both-streams-at-once[javascript]: ['1:stdout.lines']
- finding: OUT-UNICODE/wrong
  dialect: grpc
  reason: Unicode text is altered between a cell and its caller.
  at:
    output/character-in-two-writes[python]: ['1:stdout']
- finding: RESULT-CHART-TRUE/wrong
  dialect: grpc
  reason: A chart holds other data than was plotted.
  at:
    result/chart-is-true-or-absent[equal bars]: ['1:results.0.chart']
    result/chart-is-true-or-absent[box plot]: ['1:results.0.chart']
- finding: RESULT-DELIVERED/lost
  dialect: grpc
  reason: A cell can end before its value or displays have arrived.
  intermittent: [javascript, typescript]
  at:
    deno/top-level-await[javascript]: ['1:text']
    deno/html: ['1:results']
    result/never-late[typescript]: ['1.1:results', '1.2:results']
    result/many-displays[javascript]: ['1:results.length']
    deno/top-level-await[typescript]: ['1:text']
- finding: RESULT-TRUE/lost
  dialect: grpc
  reason: A cell can end before its value or displays have arrived.
  intermittent: [javascript, typescript]
  at:
    result/shown-once-and-true[javascript]: ['2:results']
    result/shown-once-and-true[typescript]: ['1:results.length', '2:results']
- finding: TIMEOUT-NEXT-CELL
  dialect: grpc
  reason: A cell sent right after a timeout or hang-up fails, or finds its state gone.
  intermittent: [python, bash]
  at:
    timeout/hang-up-as-it-starts[python]: ['2.2:outcome']
    timeout/very-short[python]: ['2.2:outcome']
    timeout/very-short[bash]: ['2.2:stdout']
    timeout/hang-up-as-it-starts[bash]: ['2.2:stdout']
- finding: TIMEOUT-PROCESSES
  dialect: grpc
  reason: A timeout leaves the cell's processes running, or ends an earlier cell's.
  at:
    timeout/processes[python]: ['3:stdout']
    timeout/processes[bash]: ['3:stdout']
