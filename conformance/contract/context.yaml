area: Contexts
clauses:
  - id: CTX-STATE
    text: What one cell defines is there for the next cell of the same context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_statefulness.py
    levels: {all: must}

  - id: CTX-ISOLATED
    text: A context sees nothing that was defined in another, live or removed.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_kernels.py
    levels: {all: must}

  - id: CTX-ORDER
    text: The cells of a context run one at a time, in the order of their arrival.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}

  - id: CTX-ID
    text: A created context has an id made of `ctx-` and 12 hex digits.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: CTX-LIST
    text: The list has each live context with its language and working directory, in order of creation.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}

  - id: CTX-LIST-DEFAULT
    text: The list starts with the Python context `default`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: CTX-CWD
    text: A context's cells run in the working directory that it was created with.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must, cube: none}

  - id: CTX-CWD-LITERAL
    text: A working directory is used exactly, whatever characters its name holds.
    source: https://github.com/e2b-dev/E2B/issues/1318
    levels: {all: should}

  - id: CTX-CWD-MISSING
    text: >-
      A working directory that does not exist is refused as an invalid argument, never swapped for another.
    source: cellcheck
    levels: {all: should, cube: none}

  - id: CTX-CWD-RELATIVE
    text: A working directory that is not an absolute path is refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: CTX-CWD-KEPT
    text: A context is in its own working directory again after a restart or the death of its kernel.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: none}

  - id: CTX-NOT-FOUND
    text: A cell, restart or removal for an unknown context is refused as not found.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      template/server/main.py
    levels: {all: must}

  - id: CTX-BAD-ID
    text: A malformed context id is refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: CTX-LIMIT
    text: >-
      A sandbox holds 8 contexts, defaults included, and a ninth, explicit or lazy, is refused as resource
      exhausted.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: CTX-CONCURRENT
    text: Contexts that are created at the same time all start, and none gets another's output.
    source: https://github.com/jupyter/jupyter_client/issues/487
    levels: {all: should}

  - id: CTX-RESTART
    text: A restart keeps a context's id and language, and loses its state and execution count.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}

  - id: CTX-RESTART-KEY
    text: A restarted kernel has a new signing key.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: CTX-RESTART-DEFAULT
    text: After a restart the default context is still one context, however a cell addresses it.
    source: cellcheck
    levels: {all: should}

  - id: CTX-REMOVE
    text: A removed context leaves the list and takes no more cells.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_contexts.py
    levels: {all: must}

  - id: CTX-IN-FLIGHT
    text: A restart or removal ends the context's running and queued cells with an error that names the cause.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}

  - id: CTX-DEFAULT-PROTECTED
    text: The default context cannot be removed, and goes on serving after an attempt.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {all: must, e2b: should, cube: should}

  - id: CTX-DEFAULT-RETURNS
    text: A language's default context can be removed, and returns empty with that language's next cell.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should}

  - id: CTX-RACE
    text: >-
      Of two restarts or removals that race, each succeeds or is refused as aborted, and the context is left
      whole or gone.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: should}

  - id: CTX-FIRST-CELL
    text: A cell sent straight after a context is created or restarted loses no output.
    source: https://github.com/jupyter/jupyter_client/issues/593
    levels: {all: should}

  - id: CTX-KERNEL-DEATH
    text: A kernel that dies ends its cell with an error that says so, and the next cell runs on a new one.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/microsoft/vscode-python/issues/6668
    levels: {all: must, e2b: should, cube: should}

  - id: CTX-STATE-LOSS-TOLD
    text: If a context loses its state, its caller is told, by an error or by a line on stderr.
    source: cellcheck
    levels: {all: should}

  - id: CTX-NO-WEDGE
    text: Nothing that a cell does, prints or displays wedges its context.
    source: cellcheck
    levels: {all: should}

  - id: CTX-NO-LEFTOVERS
    text: A restart or removal leaves no process of the context.
    source: cellcheck
    levels: {all: should}

  - id: CTX-FRESH-RANDOM
    text: Two contexts share no random state.
    source: cellcheck
    levels: {all: should}
