area: Variable scope and leakage
clauses:
  - id: ENV-CALL
    text: A per-call variable is visible to its cell and to the processes that the cell starts.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}

  - id: ENV-SCOPE
    text: A per-call variable is gone in the next cell.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}

  - id: ENV-SCOPE-ERROR
    text: A per-call variable is gone after a cell that failed.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/README.md
    levels: {all: must, e2b: should}

  - id: ENV-SCOPE-RESET
    text: A per-call variable is gone whatever its cell did to the namespace or to the variable.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}

  - id: ENV-SCOPE-INTERRUPT
    text: A per-call variable is gone after a timeout or a hang-up.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}

  - id: ENV-SCOPE-CONCURRENT
    text: Cells that are sent together each see only their own variables.
    source: cellcheck
    levels: {all: should}

  - id: ENV-RESTORE
    text: The value that a per-call variable covered is back in the next cell.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/README.md
    levels: {all: must, e2b: should}

  - id: ENV-COUNT
    text: Per-call variables do not change the execution count.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/e2b-dev/code-interpreter/pull/141
    levels: {all: must, e2b: should, cube: should}

  - id: ENV-INVISIBLE
    text: Setting variables adds no name to the user's namespace or history, and changes none.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}

  - id: ENV-EXACT
    text: >-
      The value of a variable is data: any text without NUL arrives exactly.
    source: cellcheck
    levels: {all: should}

  - id: ENV-PRIVATE
    text: The value of a variable never shows in a traceback.
    source: cellcheck
    levels: {all: should}

  - id: ENV-BAD-NAME
    text: A variable with an empty name, `=` in its name or NUL anywhere is refused as an invalid argument.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: must, e2b: should, cube: should}

  - id: ENV-BAD-NAME-CLEAN
    text: A request with a bad variable applies none of its variables, and leaves the context usable.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {all: should}

  - id: ENV-PYTHON-ONLY
    text: Per-call variables for a language other than Python are refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}

  - id: ENV-FIELD-ALIAS
    text: The request field `env` also gives per-call variables, and `env_vars` wins over it.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {cube: must}

  - id: ENV-CONTEXT
    text: >-
      A context's variables are its kernel's environment, in any language and after a restart, and reach no
      other context.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: ENV-KERNEL-OWN
    text: A context's variables change neither `MPLBACKEND` nor the settings that Deno's kernel starts with.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: should, rayito-0.2: should, rayito-0.3: should}

  - id: ENV-SANDBOX
    text: A sandbox's variables are visible in each language's default context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}

  - id: ENV-SANDBOX-OVERRIDE
    text: A per-call variable covers the sandbox's for one cell only.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/env_vars; TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {all: must}

  - id: ENV-SANDBOX-EVERY-CONTEXT
    text: A sandbox's variables reach every context, under the context's own.
    source: https://github.com/e2b-dev/E2B/issues/665
    levels: {all: should}

  - id: ENV-SANDBOX-FIRST-CELL
    text: A first cell that does not compile does not cost the context its sandbox variables.
    source: >-
      TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md;
      https://github.com/TencentCloud/CubeSandbox/issues/565
    levels: {all: should, cube: must}

  - id: ENV-SANDBOX-KEPT
    text: A sandbox's variables survive a restart and the death of a kernel.
    source: cellcheck
    levels: {all: should}

  - id: ENV-AGENT-PRIVATE
    text: A cell's environment holds no setting or secret of the agent's own.
    source: cellcheck
    levels: {all: should}
