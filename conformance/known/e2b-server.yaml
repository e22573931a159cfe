# e2b-dev/code-interpreter at commit 7df1757bfd5b, with its own kernels but R and Java.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: BASH-CARRY-OVER
  dialect: http
  reason: Bash's stderr arrives as stdout.
  at:
    bash/tracing: ['2:stdout', '2:stderr']
- finding: BASH-EXIT/wrong
  dialect: http
  reason: '`exit 3`, or a failure under `set -e`, reads as a success.'
  at:
    bash/exit[exit]: ['2:outcome']
    bash/exit[errexit]: ['2:outcome']
    bash/exit[exit in a function]: ['2:outcome']
    bash/errexit-as-in-a-script: ['3:outcome']
- finding: BASH-NO-PROMPT/hang
  dialect: http
  reason: Setting the prompt hangs a bash context.
  at:
    bash/prompt-settings: ['1:outcome']
- finding: BASH-STDERR
  dialect: http
  reason: Bash's stderr arrives as stdout.
  at:
    bash/stderr: ['1:stdout', '1:stderr', '2:stdout', '2:stderr']
- finding: BASH-STDIN/hang
  dialect: http
  reason: A bash command that reads its input waits for ever.
  at:
    bash/stdin-is-empty: ['1:outcome']
- finding: BASH-SYNTAX
  dialect: http
  reason: Unfinished bash syntax reads as a success.
  at:
    bash/incomplete-input[open if]: ['2:outcome']
    bash/incomplete-input[open quote]: ['2:outcome']
    bash/incomplete-input[open pipe]: ['2:outcome']
- finding: BASH-SYNTAX/wrong
  dialect: http
  reason: Unfinished bash syntax reads as a success.
  at:
    bash/incomplete-input[open if]: ['2:outcome']
    bash/incomplete-input[open quote]: ['2:outcome']
    bash/incomplete-input[open pipe]: ['2:outcome']
- finding: BASH-VERBATIM
  dialect: http
  reason: A bash cell runs as if typed at a terminal, with job notices or a terminal for output.
  at:
    bash/verbatim[background job]: ['1:stdout']
    bash/verbatim[no terminal]: ['1:stdout']
- finding: BASH-VERBATIM/wrong
  dialect: http
  reason: 'Bash alters a cell''s text before it runs: it drops tabs, expands `!` or cuts a long line.'
  at:
    bash/verbatim[tab in a heredoc]: ['1:stdout']
    bash/verbatim[exclamation mark]: ['1:stdout']
- finding: CANCEL-ESCALATES/hang
  dialect: http
  reason: A cell that ignores the interrupt blocks its context for good.
  at:
    timeout/hang-up-ignored: ['2:outcome']
- finding: CTX-CWD-KEPT/wrong
  dialect: http
  reason: After a restart or the death of its kernel, a context runs in another directory than its own.
  at:
    context/cwd-after-restart[python]: ['3:stdout']
    context/cwd-after-restart[bash]: ['3:stdout']
    context/cwd-after-restart[javascript]: ['3:stdout']
    context/cwd-after-kernel-death: ['2:stdout']
- finding: CTX-CWD-LITERAL/wrong
  dialect: http
  reason: A directory with quotes or braces in its name is accepted, and the context runs elsewhere.
  at:
    context/cwd-with-odd-characters[python]: ['4:stdout']
    context/cwd-with-odd-characters[bash]: ['4:stdout']
    context/cwd-with-odd-characters[typescript]: ['4:stdout']
- finding: CTX-CWD-MISSING
  dialect: http
  reason: A directory that does not exist is accepted, and the context runs elsewhere.
  at:
    context/cwd-missing[python]: ['1:outcome', '2:outcome']
    context/cwd-missing[bash]: ['1:outcome', '2:outcome']
    context/cwd-missing[javascript]: ['1:outcome', '2:outcome']
    context/cwd-missing[typescript]: ['1:outcome', '2:outcome']
- finding: CTX-CWD-MISSING/wrong
  dialect: http
  reason: A directory that does not exist is accepted, and the context runs elsewhere.
  at:
    context/cwd-missing[python]: ['1:outcome', '2:outcome']
    context/cwd-missing[bash]: ['1:outcome', '2:outcome']
    context/cwd-missing[javascript]: ['1:outcome', '2:outcome']
    context/cwd-missing[typescript]: ['1:outcome', '2:outcome']
- finding: CTX-DEFAULT-PROTECTED
  dialect: http
  reason: The default context can be removed.
  at:
    context/default-cannot-be-removed: ['3:outcome', '4:outcome']
- finding: CTX-DEFAULT-RETURNS
  dialect: http
  reason: A language's default context does not return after it is removed.
  at:
    context/listed-language-default-returns: ['4:outcome']
- finding: CTX-IN-FLIGHT
  dialect: http
  reason: The error of a cell that a restart or removal ends does not name that cause.
  intermittent: [bash, python]
  at:
    context/restart-during-a-cell[python]: ['2:outcome']
    context/restart-during-a-cell[bash]: ['2:outcome']
    context/restart-during-a-cell[javascript]: ['2:outcome']
    context/remove-during-a-cell[python]: ['1:outcome', '2:outcome']
    context/remove-during-a-cell[bash]: ['1:outcome', '2:outcome']
    context/remove-during-a-cell[typescript]: ['1:outcome', '2:outcome']
- finding: CTX-IN-FLIGHT/hang
  dialect: http
  reason: A restart or removal during a cell leaves a call that never answers.
  intermittent: [bash, python]
  at:
    context/restart-during-a-cell[python]: ['2:outcome']
    context/restart-during-a-cell[bash]: ['2:outcome']
- finding: CTX-KERNEL-DEATH
  dialect: http
  reason: A step that only prepares the case "Per-call variables end with their cell, whichever way it ends" goes wrong.
  at:
    env/no-leak-after-any-ending[bash]: ['14:outcome']
- finding: CTX-KERNEL-DEATH/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    context/kernel-death[javascript]: ['1:outcome']
    env/no-leak-after-any-ending[javascript]: ['14:outcome']
    env/no-leak-after-any-ending[typescript]: ['14:outcome']
    output/every-ending[javascript]: ['13:outcome']
    output/every-ending[typescript]: ['13:outcome']
- finding: CTX-NO-LEFTOVERS
  dialect: http
  reason: A restart or removal leaves processes of the context running.
  at:
    context/no-process-is-left[restart,python]: ['5:stdout']
    context/no-process-is-left[remove,python]: ['5:stdout']
    context/no-process-is-left[restart,bash]: ['5:stdout']
    context/no-process-is-left[remove,bash]: ['5:stdout']
    context/no-process-is-left[remove,javascript]: ['5:stdout']
- finding: CTX-NO-WEDGE
  dialect: http
  reason: A step that only prepares the case "Per-call variables end with their cell, whichever way it ends" goes wrong.
  at:
    context/not-wedged[stdin closed,bash]: ['2:stdout']
- finding: CTX-RACE
  dialect: http
  reason: Restarts or removals that race fail, or leave the context half there.
  intermittent: [python]
  at:
    context/racing-restarts: ['2.1:outcome', '3:outcome']
    context/removal-races-a-restart: ['2.2:outcome', '2.1:outcome']
- finding: CTX-RESTART-DEFAULT
  dialect: http
  reason: After a restart by its id, the default context hangs a cell that is queued behind a failing one.
  intermittent: [python]
  at:
    context/restart-the-default: ['4.1:outcome', '4.2:outcome']
- finding: CTX-RESTART-DEFAULT/hang
  dialect: http
  reason: After a restart by its id, the default context hangs a cell that is queued behind a failing one.
  intermittent: [python]
  at:
    context/restart-the-default: ['4.2:outcome']
- finding: CTX-STATE-LOSS-TOLD
  dialect: http
  reason: A context that has lost its state does not simply go on with a new one.
  at:
    context/quitting-is-reported[exit,python]: ['1:outcome']
- finding: CTX-STATE-LOSS-TOLD/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    context/quitting-is-reported[typescript]: ['1:outcome']
    context/death-between-cells: ['6:outcome']
- finding: ENV-APART
  dialect: http
  reason: Variables are pasted in front of a JavaScript cell, which changes one that starts with a bracket.
  at:
    env/apart-from-the-code: ['2:outcome']
- finding: ENV-APART/wrong
  dialect: http
  reason: Variables are pasted in front of a JavaScript cell, which changes one that starts with a bracket.
  at:
    env/apart-from-the-code: ['2:outcome']
- finding: ENV-BAD-NAME
  dialect: http
  reason: A variable that no environment can hold is not refused as an invalid argument.
  at:
    env/bad-variable[equals sign]: ['1:outcome']
    env/bad-variable[empty name]: ['1:outcome']
    env/bad-variable[NUL in the name]: ['1:outcome']
    env/bad-variable[NUL in the value]: ['1:outcome']
- finding: ENV-BAD-NAME-CLEAN
  dialect: http
  reason: A request with a bad variable runs its cell, or leaves the context unusable.
  at:
    env/bad-variable-leaves-nothing[bash]: ['1:outcome']
    env/bad-variable-leaves-nothing[javascript]: ['1:outcome']
- finding: ENV-COUNT
  dialect: http
  reason: Per-call variables change the execution count.
  at:
    env/count-unchanged[javascript]: ['1:count', '2:count', '3:count']
- finding: ENV-EXACT
  dialect: http
  reason: 'A variable''s value is read as code: quotes, backslashes or tabs alter it, or fail the cell.'
  at:
    env/exact-values[python]: ['5:outcome', '6:outcome', '7:outcome']
    env/exact-values[javascript]: ['5:outcome', '6:outcome', '7:outcome']
- finding: ENV-EXACT/wrong
  dialect: http
  reason: 'A variable''s value is read as code: quotes, backslashes or tabs alter it, or fail the cell.'
  at:
    env/exact-values[python]: ['5:outcome', '6:outcome', '7:outcome']
    env/exact-values[bash]: ['5:stdout']
    env/exact-values[javascript]: ['5:outcome', '6:outcome', '7:outcome']
    env/no-escapes-in-values[python]: ['1:stdout']
    env/no-escapes-in-values[bash]: ['2:stdout']
    env/no-escapes-in-values[typescript]: ['1:stdout']
- finding: ENV-INVISIBLE
  dialect: http
  reason: The value of a variable shows in a traceback, a result or the history.
  at:
    env/not-in-history: ['2:stdout']
- finding: ENV-INVISIBLE/lost
  dialect: http
  reason: Setting variables overwrites a name of the user's, such as `os`.
  at:
    env/user-names-untouched: ['2:stdout', '3:stdout']
- finding: ENV-PRIVATE/leak
  dialect: http
  reason: The value of a variable shows in a traceback, a result or the history.
  at:
    env/sandbox-variables[javascript]: ['3:results.0.text']
    env/not-in-a-traceback[python]: ['1:error']
    env/not-in-a-result[javascript]: ['1:results.0.text']
    env/not-in-a-result[typescript]: ['1:results.0.text']
    env/not-in-history: ['2:stdout']
- finding: ENV-RESTORE/lost
  dialect: http
  reason: A per-call variable destroys the value that it covered, such as `PATH`'s.
  at:
    env/earlier-value-returns[python]: ['3:stdout']
    env/earlier-value-returns[bash]: ['3:stdout']
    env/earlier-value-returns[typescript]: ['3:stdout']
    env/path-returns[python]: ['3:stdout']
    env/path-returns[bash]: ['3:stdout']
- finding: ENV-SANDBOX-FIRST-CELL/lost
  dialect: http
  reason: A syntax error in the first cell loses the sandbox's variables.
  at:
    env/sandbox-after-mishaps: ['2:stdout']
- finding: ENV-SANDBOX-KEPT
  dialect: http
  reason: A call gives an unexpected answer in the case "A sandbox's variables survive a bad first cell, a dead kernel and a restart of the default context".
  intermittent: [python]
  at:
    env/sandbox-after-mishaps: ['5:outcome', '6:outcome']
- finding: ENV-SANDBOX-KEPT/lost
  dialect: http
  reason: A restart or the death of a kernel loses the sandbox's variables.
  intermittent: [python]
  at:
    env/sandbox-after-mishaps: ['5:stdout', '7:stdout']
- finding: ENV-SCOPE-INTERRUPT
  dialect: http
  reason: A per-call variable outlives a timeout or a hang-up.
  at:
    env/no-leak-after-a-hang-up[python]: ['3:stdout']
    env/no-leak-after-a-hang-up[bash]: ['3:stdout']
    env/no-leak-after-a-timeout: ['4:stdout']
- finding: ENV-SCOPE-INTERRUPT/leak
  dialect: http
  reason: A per-call variable outlives a timeout or a hang-up.
  at:
    env/no-leak-after-any-ending[python]: ['10:stdout', '13:stdout']
    env/no-leak-after-any-ending[bash]: ['10:stdout', '13:stdout']
    env/no-leak-after-a-hang-up[python]: ['3:stdout']
    env/no-leak-after-a-hang-up[bash]: ['3:stdout']
    env/no-leak-after-a-timeout: ['4:stdout']
- finding: ENV-SCOPE-RESET
  dialect: http
  reason: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.
  at:
    env/no-leak-whatever-the-cell-does[os.environ replaced,python]: ['2:stdout']
    env/no-leak-whatever-the-cell-does[unset shadowed,bash]: ['2:stdout']
- finding: ENV-SCOPE-RESET/hang
  dialect: http
  reason: A call never answers in the case "A per-call variable ends with a cell that gets in the way of its removal".
  at:
    env/no-leak-whatever-the-cell-does[globals shadowed,javascript]: ['1:outcome']
- finding: ENV-SCOPE-RESET/leak
  dialect: http
  reason: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.
  at:
    env/no-leak-whatever-the-cell-does[os.environ replaced,python]: ['2:stdout']
    env/no-leak-whatever-the-cell-does[unset shadowed,bash]: ['2:stdout']
- finding: ENVD-FAILURE
  dialect: http
  reason: A failure of envd is not reported as a bad gateway that names it.
  at:
    envd/failure-names-its-cause: ['2:outcome']
    envd/failure-then-retry[down]: ['2:outcome']
    envd/failure-then-retry[silent]: ['2:outcome']
    envd/failure-then-retry[unauthorized]: ['2:outcome']
    envd/nonsense-then-slow: ['2:outcome', '4:outcome', '6:outcome', '8:outcome']
- finding: ENVD-FAILURE/wrong
  dialect: http
  reason: When envd refuses or answers nonsense, the cell runs without the sandbox's variables.
  at:
    envd/failure-then-retry[unauthorized]: ['2:outcome']
    envd/nonsense-then-slow: ['8:outcome']
- finding: ENVD-RETRY/lost
  dialect: http
  reason: After one failure of envd, the sandbox's variables never arrive.
  at:
    envd/failure-then-retry[unauthorized]: ['4:stdout']
    envd/nonsense-then-slow: ['10.1:stdout']
- finding: JS-IMPORTS
  dialect: http
  reason: A cell cannot import Node's built-in modules, or the import does not last.
  at:
    deno/node-modules: ['2:outcome']
- finding: LANG-UNKNOWN
  dialect: http
  reason: An unknown language is not refused as an invalid argument.
  at:
    language/unknown: ['1:outcome', '2:outcome']
- finding: OUT-ANY-ROUTE
  dialect: http
  reason: Bash's stderr arrives as stdout.
  intermittent: [python]
  at:
    output/child-process[bash]: ['1:stdout', '1:stderr']
    output/child-process[typescript]: ['1:stdout', '1:stderr']
    output/around-print[original streams,python]: ['1:stdout', '1:stderr']
    output/around-print[device files,bash]: ['1:stdout', '1:stderr']
    output/around-print[descriptor,javascript]: ['1:stdout', '1:stderr']
    output/order-across-routes[typescript]: ['1:stdout']
    output/order-across-routes[python]: ['1:stdout']
- finding: OUT-ANY-ROUTE/lost
  dialect: http
  reason: Output of a child process or a raw write is lost.
  intermittent: [python]
  at:
    output/child-process[typescript]: ['1:stdout']
    output/around-print[original streams,python]: ['1:stdout']
    output/around-print[descriptor,javascript]: ['1:stdout']
    output/order-across-routes[typescript]: ['1:stdout']
- finding: OUT-BACKGROUND
  dialect: http
  reason: What background work prints does not go to the cell then running, or nowhere.
  at:
    output/background-work[python]: ['2:stdout']
    output/background-work[bash]: ['1:stdout', '2:stdout']
    output/between-cells[bash]: ['3:stdout']
- finding: OUT-BEFORE-CRASH
  dialect: http
  reason: What a cell printed just before its kernel died does not arrive.
  intermittent: [python]
  at:
    output/before-a-crash[python]: ['1:stdout']
- finding: OUT-BEFORE-CRASH/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    output/before-a-crash[typescript]: ['1:outcome']
- finding: OUT-COMPLETE
  dialect: http
  reason: Part of a large output is lost.
  at:
    output/many-flushes: ['1:stderr']
- finding: OUT-COMPLETE/hang
  dialect: http
  reason: A cell with a large output stops answering.
  intermittent: [typescript]
  at:
    output/many-lines[bash]: ['1:outcome']
    output/many-lines[javascript]: ['1:outcome']
    output/many-lines[typescript]: ['1:outcome']
    output/one-large-write[bash]: ['1:outcome']
- finding: OUT-COMPLETE/lost
  dialect: http
  reason: Part of a large output is lost.
  intermittent: [python, typescript]
  at:
    output/many-flushes: ['1:stdout.length']
    output/many-lines[typescript]: ['1:stdout.lines']
- finding: OUT-EXACT
  dialect: http
  reason: Output gains or changes a line ending.
  at:
    output/exact[bash]: ['1:stdout']
- finding: OUT-STREAMS-APART
  dialect: http
  reason: Bash's stderr arrives as stdout.
  at:
    output/both-streams-at-once[bash]: ['1:stdout', '1:stderr']
- finding: OUT-UNICODE/wrong
  dialect: http
  reason: Unicode text is altered between a cell and its caller.
  at:
    output/character-in-two-writes[python]: ['1:stdout']
- finding: PY-UNCHANGED
  dialect: http
  reason: Lines are added in front of a cell's code.
  at:
    env/sandbox-values-are-data: ['1:outcome']
    python/unchanged-by-variables: ['1:outcome']
- finding: PY-UNCHANGED/wrong
  dialect: http
  reason: Lines are added in front of a cell's code.
  at:
    python/unchanged-by-variables: ['2:stdout']
- finding: REQUEST-EMPTY-CODE
  dialect: http
  reason: Empty code is refused, or gives output.
  at:
    request/empty-code[javascript]: ['1:results']
- finding: RESULT-AFTER-RESET
  dialect: http
  reason: No value can be shown after `%reset -f`.
  at:
    result/after-reset: ['2:outcome', '3:outcome']
- finding: RESULT-CHART-TRUE/wrong
  dialect: http
  reason: A chart holds other data than was plotted.
  at:
    result/chart-is-true-or-absent[equal bars]: ['1:results.0.chart']
    result/chart-is-true-or-absent[box plot]: ['1:results.0.chart']
- finding: RESULT-DATA-ANY
  dialect: http
  reason: Some DataFrames or Series fail their cell, or come without the expected `data`.
  at:
    result/awkward-frames[duration]: ['1:outcome']
    result/awkward-frames[tuples as column names]: ['1:stderr']
    result/awkward-frames[series]: ['1:results.0.data']
- finding: RESULT-DATES-ANY
  dialect: http
  reason: A Python `datetime` that has no zone is given one.
  at:
    result/dates: ['6:results.0.data.at.0']
- finding: RESULT-DATES-ANY/wrong
  dialect: http
  reason: A Python `datetime` that has no zone is given one.
  at:
    result/dates: ['6:results']
- finding: STREAM-ABORTED
  dialect: http
  reason: A cell that the kernel aborts reads as a success.
  at:
    stream/aborted-by-the-kernel: ['2:outcome']
- finding: STREAM-ABORTED/wrong
  dialect: http
  reason: A cell that the kernel aborts reads as a success.
  at:
    stream/aborted-by-the-kernel: ['2:outcome']
- finding: STREAM-NO-ANSI
  dialect: http
  reason: Tracebacks hold terminal escapes.
  at:
    stream/traceback-is-plain[colours on,python]: ['1:error.traceback']
- finding: STREAM-ONE-ERROR
  dialect: http
  reason: A stream has a second error, or output after its error.
- finding: STREAM-ORDER
  dialect: http
  reason: A stream does not open with one start event, or does not close with one end event.
- finding: STREAM-TRACEBACK-LINES
  dialect: http
  reason: The parts of a traceback are run together on one line.
  at:
    stream/traceback-lines: ['1:error.traceback']
- finding: TIMEOUT-KEEPS-STATE-ANY/hang
  dialect: http
  reason: A cell sent right after a timeout or hang-up never answers.
  at:
    timeout/keeps-state-in-other-languages[javascript]: ['3:outcome']
- finding: TIMEOUT-KEEPS-STATE/hang
  dialect: http
  reason: A cell sent right after a timeout or hang-up never answers.
  at:
    timeout/stops-and-keeps-state: ['3:outcome']
- finding: TIMEOUT-NEXT-CELL/hang
  dialect: http
  reason: A cell sent right after a timeout or hang-up never answers.
  intermittent: [python]
  at:
    timeout/hang-up-as-it-starts[python]: ['2.2:outcome']
    timeout/hang-up-as-it-starts[javascript]: ['2.2:outcome']
    timeout/next-cell-at-once[python]: ['1.2:outcome']
    timeout/next-cell-at-once[typescript]: ['1.2:outcome']
    timeout/queued-behind-a-timeout[python]: ['2.2:outcome']
    timeout/queued-behind-a-timeout[javascript]: ['2.2:outcome']
- finding: TIMEOUT-PROCESSES/hang
  dialect: http
  reason: A cell sent right after a timeout or hang-up never answers.
  at:
    timeout/processes[python]: ['3:outcome']
    timeout/processes[bash]: ['3:outcome']
- finding: TIMEOUT-RESTARTS/hang
  dialect: http
  reason: A cell that ignores the interrupt blocks its context for good.
  at:
    timeout/interrupt-ignored: ['3:outcome']
    timeout/pending-await[python]: ['2:outcome']
    timeout/pending-await[bash]: ['2:outcome']
    timeout/pending-await[typescript]: ['2:outcome']
