area: Variable scope and leakage
indirect: true
clauses:
  - id: ENV-CALL
    text: A per-call variable is visible to its cell and to the processes that the cell starts.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}
    findings:
      wrong: A cell runs without its per-call variables.
      other: A cell with per-call variables fails.
    explains: [ENV-*, PY-UNCHANGED, "!ENV-SANDBOX", "!ENV-SANDBOX-EVERY-CONTEXT", "!ENV-SANDBOX-KEPT"]

  - id: ENV-SCOPE
    text: A per-call variable is gone in the next cell.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}
    findings:
      leak: A per-call variable is still there in the next cell.
    explains: [ENV-SCOPE-*, ENV-RESTORE, ENV-SANDBOX-OVERRIDE, ENV-CONTEXT, ENV-FIELD-ALIAS, ENV-BAD-NAME-CLEAN]

  - id: ENV-SCOPE-ERROR
    text: A per-call variable is gone after a cell that failed.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/README.md
    levels: {all: must, e2b: should}
    findings:
      leak: A per-call variable outlives a cell that fails.

  - id: ENV-SCOPE-RESET
    text: A per-call variable is gone whatever its cell did to the namespace or to the variable.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}
    findings:
      leak: A per-call variable outlives a cell that wipes or shadows names, as `%reset -f` does.

  - id: ENV-SCOPE-INTERRUPT
    text: A per-call variable is gone after a timeout or a hang-up.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}
    findings:
      leak: A per-call variable outlives a timeout or a hang-up.

  - id: ENV-SCOPE-RESTART
    text: A per-call variable is gone after a restart or the death of the kernel has ended its cell.
    source: cellcheck
    levels: {all: should}
    findings:
      leak: A per-call variable is still set after its cell's kernel has been replaced.

  - id: ENV-SCOPE-CONCURRENT
    text: Cells that are sent together each see only their own variables.
    source: cellcheck
    levels: {all: should}
    findings:
      leak: Cells that are sent together see each other's variables.

  - id: ENV-RESTORE
    text: The value that a per-call variable covered is back in the next cell.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/README.md
    levels: {all: must, e2b: should}
    findings:
      lost: A per-call variable destroys the value that it covered, such as `PATH`'s.
      leak: A per-call value stays in place of the one that it covered.

  - id: ENV-COUNT
    text: Per-call variables do not change the execution count.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/e2b-dev/code-interpreter/pull/141
    levels: {all: must, e2b: should}
    findings:
      other: Per-call variables change the execution count.

  - id: ENV-INVISIBLE
    text: Setting variables adds no name to the user's namespace or history, and changes none.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}
    findings:
      lost: Setting variables overwrites a name of the user's, such as `os`.
      other: Setting variables leaves helper names in the namespace, or lines in the history.

  - id: ENV-EXACT
    text: >-
      The value of a variable is data: any text without NUL arrives exactly.
    source: cellcheck
    levels: {all: should}
    findings:
      wrong: "A variable's value is read as code: quotes, backslashes or tabs alter it, or fail the cell."
      other: A variable with a quote, backslash or newline in its value fails the cell.

  - id: ENV-APART
    text: A JavaScript cell means the same with variables as without.
    source: cellcheck
    levels: {e2b: should}
    findings:
      wrong: Variables are pasted in front of a JavaScript cell, which changes one that starts with a bracket.

  - id: ENV-PRIVATE
    text: The value of a variable never shows in a traceback, a result or the history.
    source: cellcheck
    levels: {all: should}
    findings:
      leak: The value of a variable shows in a traceback, a result or the history.

  - id: ENV-BAD-NAME
    text: A variable with an empty name, `=` in its name or NUL anywhere is refused as an invalid argument.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: must, e2b: should, cube: should}
    findings:
      other: A variable that no environment can hold is not refused as an invalid argument.

  - id: ENV-BAD-NAME-CLEAN
    text: A request with a bad variable applies none of its variables, and leaves the context usable.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}
    findings:
      leak: A request with a bad variable leaves the good ones beside it set.
      other: A request with a bad variable runs its cell, or leaves the context unusable.

  - id: ENV-PYTHON-ONLY
    text: Per-call variables for a language other than Python are refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Per-call variables outside Python are not refused as an invalid argument.

  - id: ENV-FIELD-ALIAS
    text: The request field `env` also gives per-call variables, and `env_vars` wins over it.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {cube: must}
    findings:
      wrong: A cell runs without the variables of its `env` field.
      leak: A variable of the `env` field is still there in the next cell.

  - id: ENV-CONTEXT
    text: >-
      A context's variables are its kernel's environment, in any language and after a restart, and reach no
      other context.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      wrong: A context runs without the variables that it was created with.
      leak: A context's or a call's variable reaches a cell that it was not meant for.

  - id: ENV-KERNEL-OWN
    text: A context's variables change neither `MPLBACKEND` nor the settings that Deno's kernel starts with.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: should, rayito-0.2: should, rayito-0.3: should}
    findings:
      other: A context's variables change the kernel's own settings.

  - id: ENV-CONTEXT-ANY
    text: >-
      A context's variables may set anything. No contract holds this, since Rayito's specification says the
      opposite; a stored case that names it still loads.
    source: cellcheck
    levels: {all: none}
    findings:
      other: A context's variables do not all take effect.

  - id: ENV-SANDBOX
    text: A sandbox's variables are visible in each language's default context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}
    findings:
      lost: The sandbox's variables do not reach a language's default context.
    explains: [ENV-SANDBOX-*, ENV-EXACT, CMD-ENV, ENVD-*]

  - id: ENV-SANDBOX-OVERRIDE
    text: A per-call variable covers the sandbox's for one cell only.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}
    findings:
      wrong: A per-call variable does not cover the sandbox's.
      leak: A per-call value stays in place of the sandbox's.
      lost: A per-call variable destroys the sandbox's of that name.

  - id: ENV-SANDBOX-EVERY-CONTEXT
    text: A sandbox's variables reach every context, under the context's own.
    source: https://github.com/e2b-dev/E2B/issues/665
    levels: {all: should}
    findings:
      other: The sandbox's variables do not reach a context that is created later.
    explains: [ENV-SANDBOX-KEPT]

  - id: ENV-SANDBOX-FIRST-CELL
    text: A first cell that does not compile does not cost the context its sandbox variables.
    source: >-
      TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md;
      https://github.com/TencentCloud/CubeSandbox/issues/565
    levels: {all: should, cube: must}
    findings:
      lost: A syntax error in the first cell loses the sandbox's variables.

  - id: ENV-SANDBOX-KEPT
    text: A sandbox's variables survive a restart and the death of a kernel.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: A restart or the death of a kernel loses the sandbox's variables.

  - id: ENV-AGENT-PRIVATE
    text: A cell's environment holds no setting or secret of the agent's own.
    source: cellcheck
    levels: {all: should}
    findings:
      leak: A cell's environment holds a token or key of the agent's.
      other: A cell has no `PATH` or no `HOME`.

  - id: ENV-SANDBOX-ONCE
    text: A sandbox's variables are set once, so a cell's own change to one lasts.
    source: >-
      TencentCloud/CubeSandbox examples/run-code-env-inheritance/lightweight-code-interpreter/tests/test_server.py
    levels: {cube: must}
    findings:
      other: A cell's change to a sandbox variable is undone before the next cell.

  - id: ENV-ROLLBACK
    text: If a call's variables cannot all be set, the next cell has the environment from before that call.
    source: >-
      TencentCloud/CubeSandbox examples/run-code-env-inheritance/lightweight-code-interpreter/tests/test_server.py
    levels: {cube: must}
    findings:
      leak: A call whose variables could not all be set leaves some of them behind.
      other: A call whose variables could not all be set costs the context the variables that it had.

  - id: ENV-SET-APART
    text: Variables are set apart from the cell, whose text runs unchanged and is all that its history gains.
    source: >-
      TencentCloud/CubeSandbox examples/run-code-env-inheritance/lightweight-code-interpreter/tests/test_server.py
    levels: {cube: must}
    findings:
      other: Setting variables changes a cell's text, or adds to the history.
