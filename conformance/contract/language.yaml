area: Language selection and lazy start
clauses:
  - id: LANG-DEFAULT
    text: A cell that names neither a language nor a context runs in the default Python context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_basic.py
    levels: {all: must}

  - id: LANG-SELECT
    text: >-
      A cell's language is never ignored: the cell runs in that language's default context, which keeps its
      state.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {all: must, rayito-0.1: none}

  - id: LANG-SEPARATE
    text: JavaScript and TypeScript have separate default contexts.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.3: must, e2b: should}

  - id: LANG-ALIASES
    text: The agent takes `js` for JavaScript and `ts` for TypeScript.
    source: e2b-dev/code-interpreter python/tests/sync/test_default_kernels.py
    levels: {e2b: must}

  - id: LANG-SPELLING
    text: The agent ignores the letter case of a language name and blanks around it.
    source: >-
      e2b-dev/code-interpreter template/server/contexts.py; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {e2b: should, cube: should}

  - id: LANG-PYTHON-ALIASES
    text: The agent takes `py` and `python3` for Python.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {cube: should}

  - id: LANG-EXACT-NAMES
    text: >-
      Only the exact lower-case wire names are taken; an alias or another letter case is an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}

  - id: LANG-UNKNOWN
    text: >-
      A cell or context in an unknown language is refused as an invalid argument; the language is never
      ignored.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/TencentCloud/CubeSandbox/issues/934
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should, cube: should}

  - id: LANG-NOT-INSTALLED
    text: >-
      A known language that the image lacks is refused as unimplemented (CubeSandbox: or invalid), and nothing
      is created.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should, cube: should}

  - id: LANG-NAMES-IMAGE
    text: The refusal of a language that is not installed names `rayito-base-poly`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}

  - id: LANG-WITH-CONTEXT
    text: A cell that names both a language and a context is refused as an invalid argument.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_kernels.py
    levels: {all: must, rayito-0.1: none}

  - id: LANG-CHECK-ORDER
    text: A request that is invalid is refused as such before the agent looks for its kernel or context.
    source: alejandro-cedeno-10/rayito crates/rayd/src/code/manager.rs
    levels: {rayito-0.2: should, rayito-0.3: should}

  - id: LANG-LAZY
    text: The context `default-LANGUAGE` does not exist until a cell names that language.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}

  - id: LANG-ONE-KERNEL
    text: First cells of a language that arrive together share one kernel.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/e2b-dev/code-interpreter/pull/139
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should}

  - id: LANG-BOOT-TIMEOUT
    text: The timeout of a language's first cell runs while its kernel boots.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: should, rayito-0.3: should}
