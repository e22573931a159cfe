area: Contexts
indirect: true
clauses:
  - id: CTX-STATE
    text: What one cell defines is there for the next cell of the same context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_statefulness.py
    levels: {all: must}
    findings:
      lost: What one cell defines is gone in the next.
    explains: ["*", "!CTX-CREATE", "!CTX-LANGUAGE", "!STREAM-STDOUT"]

  - id: CTX-CREATE
    text: A context can be created in each language that the sandbox has.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must}
    anomalies: [no_context]
    findings:
      other: A context cannot be created in a language that the target declares.
    explains: ["*"]

  - id: CTX-LANGUAGE
    text: A context runs its cells in the language that it was created for.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must}
    findings:
      wrong: A context runs its cells in another language than the one that it was created for.
    explains: ["*", "!CTX-CREATE", "!LANG-*"]

  - id: CTX-ISOLATED
    text: A context sees nothing that was defined in another, live or removed.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_kernels.py
    levels: {all: must}
    findings:
      leak: A context sees what was defined in another.
    explains: [CTX-*, ENV-CONTEXT, STREAM-COUNT, ENV-COUNT, "!CTX-CREATE", "!CTX-LANGUAGE", "!CTX-STATE"]

  - id: CTX-ORDER
    text: The cells of a context run one at a time, in the order of their arrival.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: Cells that wait for one context run out of order, or get each other's output.

  - id: CTX-ID
    text: A created context has an id made of `ctx-` and 12 hex digits.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A context's id is not `ctx-` and 12 hex digits.

  - id: CTX-DESCRIBED
    text: The answer to a context's creation gives its real language and working directory.
    source: cellcheck
    levels: {e2b: should, cube: should}
    findings:
      wrong: A new context is described with a language or a directory that it does not have.

  - id: CTX-LIST
    text: The list has each live context with its language and working directory, in order of creation.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}
    findings:
      other: The list of contexts is out of order, or has a wrong language or directory.

  - id: CTX-LIST-DEFAULT
    text: The list starts with the Python context `default`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The list of contexts does not start with `default`.

  - id: CTX-CWD
    text: A context's cells run in the working directory that it was created with.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must, cube: none}
    findings:
      wrong: A context runs in another directory than the one that it was given.
      other: A context is refused or listed without the directory that it was given.
    explains: [CTX-CWD-*]

  - id: CTX-CWD-LITERAL
    text: A working directory is used exactly, whatever characters its name holds.
    source: https://github.com/e2b-dev/E2B/issues/1318
    levels: {all: should}
    findings:
      wrong: A directory with quotes or braces in its name is accepted, and the context runs elsewhere.
      other: A directory with quotes or braces in its name is refused.

  - id: CTX-CWD-MISSING
    text: >-
      A working directory that does not exist is refused as an invalid argument, never swapped for another.
    source: cellcheck
    levels: {all: should, cube: none}
    findings:
      wrong: A directory that does not exist is accepted, and the context runs elsewhere.
      other: A directory that does not exist is not refused as an invalid argument.

  - id: CTX-CWD-RELATIVE
    text: A working directory that is not an absolute path is refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A relative directory is not refused as an invalid argument.

  - id: CTX-CWD-KEPT
    text: A context is in its own working directory again after a restart or the death of its kernel.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: none}
    findings:
      wrong: After a restart or the death of its kernel, a context runs in another directory than its own.

  - id: CTX-NOT-FOUND
    text: A cell, restart or removal for an unknown context is refused as not found.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      template/server/main.py
    levels: {all: must}
    findings:
      wrong: A cell for an unknown context runs in another one.
      other: An unknown context is not refused as not found.
    explains: [CTX-REMOVE]

  - id: CTX-BAD-ID
    text: A malformed context id is refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A malformed context id is not refused as an invalid argument.

  - id: CTX-LIMIT
    text: >-
      A sandbox holds 8 contexts, defaults included, and a ninth, explicit or lazy, is refused as resource
      exhausted.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The limit of 8 contexts is not kept, or not reported as resource exhausted.

  - id: CTX-CONCURRENT
    text: Contexts that are created at the same time all start, and none gets another's output.
    source: https://github.com/jupyter/jupyter_client/issues/487
    levels: {all: should}
    findings:
      wrong: Contexts that are created together get each other's output.
      other: Contexts that are created together do not all start afresh.

  - id: CTX-RESTART
    text: A restart keeps a context's id and language, and loses its state and execution count.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}
    findings:
      leak: A context's state outlives a restart.
      other: A restart changes a context's id or language, or does not reset its count.
    explains: [CTX-RESTART-*, CTX-RACE, CTX-IN-FLIGHT, CTX-CWD-KEPT]

  - id: CTX-RESTART-KEY
    text: A restarted kernel has a new signing key.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A restarted kernel keeps its signing key.

  - id: CTX-RESTART-DEFAULT
    text: After a restart the default context is still one context, however a cell addresses it.
    source: cellcheck
    levels: {all: should}
    findings:
      hang: After a restart by its id, the default context hangs a cell that is queued behind a failing one.
      other: After a restart by its id, the default context is no longer one empty context.

  - id: CTX-REMOVE
    text: A removed context leaves the list and takes no more cells.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}
    findings:
      wrong: A removal reads as a success, and the context still runs cells.
      other: A removed context is still listed, or is not refused as not found.
    explains: [CTX-IN-FLIGHT, CTX-DEFAULT-RETURNS, CTX-RACE, CTX-LIMIT]

  - id: CTX-IN-FLIGHT
    text: A restart or removal ends the context's running and queued cells with an error that names the cause.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A cell that a restart or removal ends reads as a success.
      hang: A restart or removal during a cell leaves a call that never answers.
      other: The error of a cell that a restart or removal ends does not name that cause.

  - id: CTX-DEFAULT-PROTECTED
    text: The default context cannot be removed, and goes on serving after an attempt.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {all: must, e2b: should, cube: should}
    findings:
      hang: Once the default context is removed, a cell that names no context never answers.
      other: The default context can be removed.

  - id: CTX-DEFAULT-RETURNS
    text: A language's default context can be removed, and returns empty with that language's next cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should}
    findings:
      other: A language's default context does not return after it is removed.

  - id: CTX-RACE
    text: >-
      Of two restarts or removals that race, each succeeds or is refused as aborted, and the context is left
      whole or gone.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: should}
    findings:
      hang: Restarts or removals that race leave a call that never answers.
      other: Restarts or removals that race fail, or leave the context half there.

  - id: CTX-FIRST-CELL
    text: A cell sent straight after a context is created or restarted loses no output.
    source: https://github.com/jupyter/jupyter_client/issues/593
    levels: {all: should}
    indirect: false
    findings:
      lost: The first output of a new or restarted kernel is lost.

  - id: CTX-KERNEL-DEATH
    text: A kernel that dies ends its cell with an error that says so, and the next cell runs on a new one.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/microsoft/vscode-python/issues/6668
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A cell whose kernel dies reads as a success.
      hang: A cell whose kernel dies never ends.
      other: A kernel's death is not reported as that, or the next cell does not run.
    explains: [CTX-NO-WEDGE, CTX-STATE-LOSS-TOLD, OUT-BEFORE-ERROR, OUT-BEFORE-CRASH, ENV-SANDBOX-KEPT]

  - id: CTX-STATE-LOSS-TOLD
    text: If a context loses its state, its caller is told, by an error or by a line on stderr.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: A context loses its state, and its caller is not told.
      other: A context that has lost its state does not simply go on with a new one.

  - id: CTX-NO-WEDGE
    text: Nothing that a cell does, prints or displays wedges its context.
    source: cellcheck
    levels: {all: should}
    findings:
      hang: An odd or careless cell hangs its context.
      other: After an odd cell, that cell's stream breaks or the next cell does not print.

  - id: CTX-NO-LEFTOVERS
    text: A restart or removal leaves no process of the context.
    source: cellcheck
    levels: {all: should}
    findings:
      other: A restart or removal leaves processes of the context running.

  - id: CTX-FRESH-RANDOM
    text: Two contexts share no random state.
    source: cellcheck
    levels: {all: should}
    findings:
      wrong: Two contexts draw the same random numbers.

  - id: CTX-CWD-DEFAULT
    text: The default contexts of all languages run in one directory, which is the one that is listed.
    source: e2b-dev/code-interpreter python/tests/sync/test_cwd.py
    levels: {all: should, e2b: must}
    findings:
      wrong: Python's default context does not run in the directory that is listed.
      other: The default contexts do not all run in the directory that is listed.

  - id: CTX-OVERSIZED-CELL
    text: A cell too large for the agent or its kernel costs the context neither its state nor its next cell.
    source: https://github.com/e2b-dev/code-interpreter/commit/be28fb7
    levels: {all: should, e2b: must}
    findings:
      hang: After an oversized cell, the context answers no further cell.
      other: An oversized cell breaks its stream, or the next cell fails or has lost the state.
