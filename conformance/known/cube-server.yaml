# CubeSandbox's examples/run-code-env-inheritance at commit 9bd11503b810.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: CANCEL-ESCALATES/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/hang-up-ignored: ['2:outcome']
- finding: CANCEL-INTERRUPTS/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/hang-up-interrupts[python]: ['3:outcome']
    timeout/dropped-connection: ['3:outcome']
- finding: CTX-CWD-LITERAL
  dialect: http
  reason: A step that only prepares the case "Quotes, blanks, braces and accents in a directory's name are taken as they are" goes wrong.
  at:
    context/cwd-with-odd-characters[python]: ['3:outcome']
- finding: CTX-IN-FLIGHT
  dialect: http
  reason: The error of a cell that a restart or removal ends does not name that cause.
  at:
    context/restart-during-a-cell[python]: ['2:outcome']
    context/remove-during-a-cell[python]: ['1:outcome', '2:outcome']
- finding: CTX-KERNEL-DEATH/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    context/kernel-death[exit,python]: ['1:outcome']
    context/kernel-death[SIGKILL,python]: ['1:outcome']
    context/kernel-death[segfault,python]: ['1:outcome']
    output/every-ending[python]: ['12:outcome']
- finding: CTX-NO-LEFTOVERS
  dialect: http
  reason: A restart or removal leaves processes of the context running.
  at:
    context/no-process-is-left[restart,python]: ['5:stdout']
    context/no-process-is-left[remove,python]: ['5:stdout']
- finding: CTX-NO-WEDGE/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    context/kernel-death-spares-others: ['3:outcome']
- finding: CTX-OVERSIZED-CELL
  dialect: http
  reason: After an oversized cell, the context answers no further cell.
  at:
    context/after-an-oversized-cell[python]: ['2:outcome', '3:outcome']
- finding: CTX-OVERSIZED-CELL/hang
  dialect: http
  reason: After an oversized cell, the context answers no further cell.
  at:
    context/after-an-oversized-cell[python]: ['3:outcome']
- finding: CTX-RACE
  dialect: http
  reason: Restarts or removals that race fail, or leave the context half there.
  intermittent: [python]
  at:
    context/racing-restarts: ['2.1:outcome']
    context/removal-races-a-restart: ['2.2:outcome']
- finding: CTX-STATE-LOSS-TOLD
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    context/quitting-is-reported[exit,python]: ['1:outcome']
- finding: CTX-STATE-LOSS-TOLD/lost
  dialect: http
  reason: A context loses its state, and its caller is not told.
  at:
    context/death-between-cells: ['5:events']
- finding: ENV-BAD-NAME
  dialect: http
  reason: A variable that no environment can hold is not refused as an invalid argument.
  at:
    env/bad-variable[equals sign]: ['1:outcome']
    env/bad-variable[empty name]: ['1:outcome']
    env/bad-variable[NUL in the name]: ['1:outcome']
    env/bad-variable[NUL in the value]: ['1:outcome']
- finding: ENV-EXACT
  dialect: http
  reason: A variable with a quote, backslash or newline in its value fails the cell.
  at:
    env/exact-values[python]: ['3:outcome']
- finding: ENV-INVISIBLE
  dialect: http
  reason: Setting variables leaves helper names in the namespace, or lines in the history.
  at:
    env/no-helper-names: ['2:stdout', '3:stdout']
- finding: ENV-INVISIBLE/lost
  dialect: http
  reason: Setting variables overwrites a name of the user's, such as `os`.
  at:
    env/user-names-untouched: ['2:stdout', '3:stdout']
- finding: ENV-SANDBOX-KEPT/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    env/sandbox-after-mishaps: ['6:outcome']
- finding: ENV-SCOPE-INTERRUPT/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    env/no-leak-after-any-ending[python]: ['10:outcome']
- finding: ENV-SCOPE-RESET
  dialect: http
  reason: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.
  at:
    env/no-leak-after-reset: ['2:stdout']
    env/no-leak-whatever-the-cell-does[os.environ replaced,python]: ['2:stdout']
    env/no-leak-whatever-the-cell-does[builtins shadowed,python]: ['2:stdout']
- finding: ENV-SCOPE-RESET/leak
  dialect: http
  reason: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.
  at:
    env/no-leak-after-reset: ['2:stdout']
    env/no-leak-whatever-the-cell-does[os.environ replaced,python]: ['2:stdout']
    env/no-leak-whatever-the-cell-does[builtins shadowed,python]: ['2:stdout']
- finding: OUT-ANY-ROUTE
  dialect: http
  reason: Output of a child process or a raw write arrives on the wrong stream, or out of order.
  intermittent: [python]
  at:
    output/order-across-routes[python]: ['1:stdout']
- finding: OUT-BACKGROUND
  dialect: http
  reason: What background work prints does not go to the cell then running, or nowhere.
  at:
    output/background-work[python]: ['2:stdout']
- finding: OUT-BEFORE-CRASH/hang
  dialect: http
  reason: A cell whose kernel dies never ends.
  at:
    output/before-a-crash[python]: ['1:outcome']
- finding: OUT-COMPLETE
  dialect: http
  reason: Part of a large output is lost.
  at:
    output/many-flushes: ['1:stderr']
- finding: OUT-COMPLETE/lost
  dialect: http
  reason: Part of a large output is lost.
  at:
    output/many-flushes: ['1:stdout.length']
    output/one-large-write[python]: ['1:stdout']
    output/short-stall: ['1:stdout.length']
- finding: OUT-UNICODE/wrong
  dialect: http
  reason: Unicode text is altered between a cell and its caller.
  at:
    output/character-in-two-writes[python]: ['1:stdout']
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
- finding: STREAM-LINE-SEPARATORS
  dialect: http
  reason: U+2028 and its like are sent raw, which splits a line in E2B's Python SDK.
- finding: STREAM-NO-ANSI
  dialect: http
  reason: Tracebacks hold terminal escapes.
  at:
    stream/traceback-is-plain[python]: ['1:error.traceback']
    stream/traceback-is-plain[colours on,python]: ['1:error.traceback']
- finding: STREAM-ONE-ERROR
  dialect: http
  reason: A stream has a second error, or output after its error.
- finding: STREAM-TRACEBACK-LINES
  dialect: http
  reason: The parts of a traceback are run together on one line.
  at:
    stream/traceback-lines: ['1:error.traceback']
- finding: TIMEOUT-ENFORCED/hang
  dialect: http
  reason: A cell's `timeout` is not enforced, so the cell runs for ever.
  at:
    timeout/enforced-behind-another-cell: ['1.2:outcome']
    timeout/enforced[sleep,python]: ['1:outcome']
    timeout/enforced[loop,python]: ['1:outcome']
    timeout/swallowed-interrupt: ['1:outcome']
- finding: TIMEOUT-KEEPS-STATE
  dialect: http
  reason: A Python cell that has timed out runs on, and changes the context's state.
  at:
    timeout/stops-and-keeps-state: ['3:stdout']
- finding: TIMEOUT-KEEPS-STATE/wrong
  dialect: http
  reason: A Python cell that has timed out runs on, and changes the context's state.
  at:
    timeout/stops-and-keeps-state: ['3:stdout']
- finding: TIMEOUT-NEXT-CELL/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/hang-up-as-it-starts[python]: ['2.2:outcome']
    timeout/next-cell-at-once[python]: ['1.2:outcome']
    timeout/queued-behind-a-timeout[python]: ['2.2:outcome']
- finding: TIMEOUT-PROCESSES/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/processes[python]: ['3:outcome']
- finding: TIMEOUT-RESTARTS/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/interrupt-ignored: ['3:outcome']
    timeout/pending-await[python]: ['2:outcome']
