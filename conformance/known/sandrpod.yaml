# SandrPod at commit 67d9ad0, declaring Python alone.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: CANCEL-ESCALATES/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/hang-up-ignored: ['1:outcome']
- finding: CANCEL-INTERRUPTS/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/hang-up-interrupts[python]: ['3:outcome']
    timeout/dropped-connection: ['1:outcome']
- finding: CANCEL-QUEUED
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/hang-up-while-queued: ['4:stdout']
- finding: CTX-CONCURRENT
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    context/created-together: ['2.1:count', '2.4:count', '2.2:count', '2.3:count']
- finding: CTX-CWD-KEPT
  dialect: http
  reason: A context runs in another directory than the one that it was given.
  at:
    context/cwd-after-kernel-death: ['1:outcome']
- finding: CTX-CWD-KEPT/wrong
  dialect: http
  reason: A context runs in another directory than the one that it was given.
  at:
    context/cwd-after-restart[python]: ['3:stdout']
- finding: CTX-CWD-LITERAL/wrong
  dialect: http
  reason: A context runs in another directory than the one that it was given.
  at:
    context/cwd-with-odd-characters[python]: ['4:stdout']
- finding: CTX-CWD-MISSING
  dialect: http
  reason: A context runs in another directory than the one that it was given.
  at:
    context/cwd-missing[python]: ['1:outcome', '2:outcome']
- finding: CTX-CWD-MISSING/wrong
  dialect: http
  reason: A context runs in another directory than the one that it was given.
  at:
    context/cwd-missing[python]: ['1:outcome', '2:outcome']
- finding: CTX-CWD/wrong
  dialect: http
  reason: A context runs in another directory than the one that it was given.
  at:
    context/cwd[python]: ['1:stdout']
- finding: CTX-DESCRIBED/wrong
  dialect: http
  reason: A new context is described with a language or a directory that it does not have.
  at:
    context/described-truly: ['2:stdout']
- finding: CTX-IN-FLIGHT
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    context/restart-during-a-cell[python]: ['2:outcome', '1:outcome']
    context/remove-during-a-cell[python]: ['1:outcome', '2:outcome']
- finding: CTX-KERNEL-DEATH
  dialect: http
  reason: A kernel's death is not reported as that, or the next cell does not run.
  at:
    context/kernel-death[exit,python]: ['1:outcome', '2:outcome']
    context/kernel-death[SIGKILL,python]: ['1:outcome', '2:outcome']
    context/kernel-death[segfault,python]: ['1:outcome', '2:outcome']
- finding: CTX-LIST
  dialect: http
  reason: The list of contexts is out of order, or has a wrong language or directory.
  at:
    context/listed-with-its-language[python]: ['2:contexts']
    context/listed-in-order: ['6:contexts.1.id']
- finding: CTX-NO-LEFTOVERS
  dialect: http
  reason: A restart or removal leaves processes of the context running.
  at:
    context/no-process-is-left[restart,python]: ['5:stdout']
    context/no-process-is-left[remove,python]: ['5:stdout']
- finding: CTX-NO-WEDGE
  dialect: http
  reason: A kernel's death is not reported as that, or the next cell does not run.
  at:
    context/kernel-death-spares-others: ['3:outcome']
    context/not-wedged[KeyboardInterrupt raised,python]: ['1:outcome', '2:outcome']
    context/not-wedged[descriptors closed,python]: ['1:outcome', '2:outcome']
- finding: CTX-NOT-FOUND
  dialect: http
  reason: A cell for an unknown context runs in another one.
  at:
    context/unknown-id: ['1:outcome', '2:outcome', '3:outcome']
- finding: CTX-NOT-FOUND/wrong
  dialect: http
  reason: A cell for an unknown context runs in another one.
  at:
    context/unknown-id: ['1:outcome']
- finding: CTX-REMOVE
  dialect: http
  reason: A cell for an unknown context runs in another one.
  at:
    context/remove[python]: ['4:outcome', '5:outcome']
- finding: CTX-REMOVE/wrong
  dialect: http
  reason: A cell for an unknown context runs in another one.
  at:
    context/remove[python]: ['4:outcome']
- finding: CTX-RESTART
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    context/new-beside-the-default: ['7:error.name']
    context/restart[python]: ['4:count']
- finding: CTX-STATE-LOSS-TOLD
  dialect: http
  reason: A kernel's death is not reported as that, or the next cell does not run.
  at:
    context/quitting-is-reported[sys.exit,python]: ['1:outcome', '2:outcome']
    context/quitting-is-reported[exit,python]: ['1:outcome', '2:outcome']
    context/death-between-cells: ['5:outcome', '6:outcome']
- finding: ENV-BAD-NAME
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/bad-variable[equals sign]: ['1:outcome']
    env/bad-variable[empty name]: ['1:outcome']
    env/bad-variable[NUL in the name]: ['1:outcome']
    env/bad-variable[NUL in the value]: ['1:outcome']
- finding: ENV-BAD-NAME-CLEAN
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/bad-variable-leaves-nothing[python]: ['1:outcome']
- finding: ENV-CALL/wrong
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/no-leak-after-any-ending[python]: ['1:stdout']
    env/one-cell-only[python]: ['1:stdout']
    env/child-processes[python]: ['1:stdout']
- finding: ENV-COUNT
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/count-unchanged[python]: ['1:count', '2:count', '3:count']
- finding: ENV-EXACT
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/exact-values[python]: ['1:outcome']
    env/no-escapes-in-values[python]: ['1:outcome', '2:outcome']
- finding: ENV-RESTORE
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/earlier-value-returns[python]: ['2:stdout']
    env/path-returns[python]: ['2:stdout']
    env/own-changes-last: ['1:outcome']
- finding: ENV-SCOPE-CONCURRENT
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/concurrent-cells[python]: ['1.1:stdout', '1.2:stdout']
- finding: ENV-SCOPE-ERROR
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/no-leak-after-an-error[python]: ['1:stdout']
- finding: ENV-SCOPE-INTERRUPT
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/no-leak-after-a-hang-up[python]: ['1:outcome']
    env/no-leak-after-a-timeout: ['4:stdout']
- finding: ENV-SCOPE-RESET
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    env/no-leak-after-reset: ['1:outcome']
    env/no-leak-whatever-the-cell-does[private names overwritten,python]: ['1:stdout']
    env/no-leak-whatever-the-cell-does[variable reassigned,python]: ['1:stdout']
    env/no-leak-whatever-the-cell-does[variable deleted,python]: ['1:outcome']
    env/no-leak-whatever-the-cell-does[os.environ replaced,python]: ['1:stdout']
    env/no-leak-whatever-the-cell-does[builtins shadowed,python]: ['1:stdout']
- finding: LANG-NOT-INSTALLED
  dialect: http
  reason: A cell in a language that the agent does not have runs as Python.
  at:
    language/not-installed[bash]: ['1:outcome', '2:outcome', '3:contexts.0.language']
    language/not-installed[javascript]: ['1:outcome', '2:outcome', '3:contexts.0.language']
    language/not-installed[typescript]: ['1:outcome', '2:outcome', '3:contexts.0.language']
- finding: LANG-NOT-INSTALLED/wrong
  dialect: http
  reason: A cell in a language that the agent does not have runs as Python.
  at:
    language/not-installed[bash]: ['1:outcome']
    language/not-installed[javascript]: ['1:outcome']
    language/not-installed[typescript]: ['1:outcome']
- finding: LANG-SPELLING
  dialect: http
  reason: A language's name is refused for its letter case or blanks.
  at:
    language/case-and-blanks: ['3:reply.language']
- finding: LANG-UNKNOWN
  dialect: http
  reason: A cell in a language that the agent does not have runs as Python.
  at:
    language/unknown: ['1:outcome', '2:outcome']
- finding: LANG-UNKNOWN/wrong
  dialect: http
  reason: A cell in a language that the agent does not have runs as Python.
  at:
    language/unknown: ['1:outcome']
- finding: LANG-WITH-CONTEXT
  dialect: http
  reason: A cell that names both a language and a context is not refused.
  at:
    language/with-a-context: ['1:outcome', '2:outcome']
- finding: OUT-ANY-ROUTE
  dialect: http
  reason: Output of a child process or a raw write arrives on the wrong stream, or out of order.
  intermittent: [python]
  at:
    output/child-process[python]: ['1:outcome', '1:stdout', '1:stderr']
    output/around-print[descriptor,python]: ['1:outcome']
    output/around-print[original streams,python]: ['1:outcome']
    output/around-print[C library,python]: ['1:outcome']
    output/around-print[multiprocessing,python]: ['1:stdout', '1:stderr']
    output/order-across-routes[python]: ['1:outcome', '1:stdout']
    output/child-floods: ['1:outcome', '2:outcome']
- finding: OUT-ANY-ROUTE/lost
  dialect: http
  reason: Output of a child process or a raw write is lost.
  intermittent: [python]
  at:
    output/child-process[python]: ['1:stdout']
    output/around-print[multiprocessing,python]: ['1:stdout']
    output/order-across-routes[python]: ['1:stdout']
- finding: OUT-BACKGROUND
  dialect: http
  reason: What background work prints does not go to the cell then running, or nowhere.
  at:
    output/between-cells[python]: ['3:outcome']
- finding: OUT-BEFORE-CRASH
  dialect: http
  reason: A kernel's death is not reported as that, or the next cell does not run.
  at:
    output/before-a-crash[python]: ['1:outcome']
- finding: OUT-BEFORE-END
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    output/every-ending[python]: ['1:outcome', '7:outcome']
- finding: OUT-BEFORE-ERROR/lost
  dialect: http
  reason: What a cell printed before it failed or timed out is lost.
  at:
    output/before-a-timeout[python]: ['2:stdout']
- finding: OUT-UNICODE
  dialect: http
  reason: A byte that is not UTF-8 does not arrive as U+FFFD.
  at:
    output/not-utf8[python]: ['1:outcome', '2:stdout']
    output/character-in-two-writes[python]: ['1:outcome']
- finding: OUT-UNICODE/lost
  dialect: http
  reason: Output or a result is missing in the case "A byte that is not UTF-8 becomes U+FFFD, and the rest arrives".
  at:
    output/not-utf8[python]: ['2:stdout']
- finding: PY-INDENTED
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    python/indented-and-escaped: ['1:outcome', '2:outcome']
- finding: PY-IPYTHON
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    python/ipython-syntax: ['1:outcome', '2:outcome', '3:outcome']
- finding: PY-NO-STDIN/hang
  dialect: http
  reason: A cell that asks for input waits for ever.
  at:
    python/input-fails: ['1:outcome']
- finding: PY-SHELL-ESCAPE
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    python/indented-and-escaped: ['4:outcome']
- finding: PY-UNCHANGED
  dialect: http
  reason: A cell runs without its per-call variables.
  at:
    python/unchanged-by-variables: ['1:outcome']
    python/pickles-its-own-functions: ['1:outcome']
- finding: REQUEST-MALFORMED
  dialect: http
  reason: A malformed request or an unknown route is not refused as the caller's mistake.
  at:
    request/malformed-json[no code]: ['1:outcome']
    request/malformed-json[variables are a list]: ['1:outcome']
    request/malformed-json[variable is an object]: ['1:outcome']
- finding: RESULT-AFTER-RESET
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    result/after-reset: ['1:outcome']
- finding: RESULT-CONTAINER
  dialect: http
  reason: A container that JSON cannot hold fails its cell, or does not arrive as text.
  at:
    result/containers-beyond-json: ['8:outcome']
- finding: RESULT-DELIVERED
  dialect: http
  reason: A cell with no value gives a result, or its value is not marked as the main one.
  at:
    result/many-displays[python]: ['1:outcome']
- finding: RESULT-DISPLAY
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    result/displays: ['1:outcome']
- finding: RESULT-EXTRA
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    result/other-mime-types: ['1:outcome']
- finding: RESULT-MAIN
  dialect: http
  reason: A cell with no value gives a result, or its value is not marked as the main one.
  at:
    result/none: ['3:results']
- finding: RESULT-MIME
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    result/every-mime-type: ['1:outcome', '2:outcome']
- finding: RESULT-STRING-BARE
  dialect: http
  reason: A cell with no value gives a result, or its value is not marked as the main one.
  at:
    result/string-loses-quotes[python]: ['1:text']
- finding: RESULT-TRUE
  dialect: http
  reason: A cell's value, display or error is repeated, or is not what the cell gave.
  at:
    result/shown-once-and-true[python]: ['2:outcome']
- finding: RESULT-TRUE/wrong
  dialect: http
  reason: A cell's value, display or error is repeated, or is not what the cell gave.
  at:
    result/shown-once-and-true[python]: ['3:error']
- finding: STREAM-ABORTED
  dialect: http
  reason: IPython's magics, `display` or top-level await do not work.
  at:
    stream/aborted-by-the-kernel: ['1:outcome']
- finding: STREAM-COUNT
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    stream/execution-count[python]: ['1:count', '2:count', '3:count']
- finding: STREAM-ERROR
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    context/new-beside-the-default: ['4:error.name']
    stream/error-fields[python]: ['1:error.name']
    stream/syntax-error: ['1:error.name']
- finding: STREAM-ERROR-ONCE
  dialect: http
  reason: An exception in a cell is not reported exactly once.
  at:
    stream/error-once: ['1:error.name']
- finding: STREAM-KEEPALIVE
  dialect: http
  reason: No keepalive is sent while a cell is silent.
  at:
    stream/keepalive: ['1:keepalives']
- finding: STREAM-LINE-SEPARATORS
  dialect: http
  reason: U+2028 and its like are sent raw, which splits a line in E2B's Python SDK.
- finding: STREAM-LIVE
  dialect: http
  reason: Output is held back until the cell ends.
  at:
    stream/output-is-live[python]: ['1:outcome']
- finding: STREAM-NO-ANSI
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    stream/traceback-is-plain[colours on,python]: ['1:error.traceback']
- finding: STREAM-ORDER
  dialect: http
  reason: A stream does not open with one start event, or does not close with one end event.
  at:
    stream/event-order: ['1:events']
- finding: STREAM-TIMESTAMP
  dialect: http
  reason: Output has no timestamp, which the SDKs' callbacks need.
- finding: STREAM-TRACEBACK-LINES
  dialect: http
  reason: An error lacks its name, value or traceback.
  at:
    stream/traceback-lines: ['1:error.traceback']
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
- finding: TIMEOUT-RESTARTS
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/pending-await[python]: ['1:outcome']
- finding: TIMEOUT-RESTARTS/hang
  dialect: http
  reason: A timeout or hang-up does not interrupt the cell, which blocks its context until it ends.
  at:
    timeout/interrupt-ignored: ['3:outcome']
