area: Language selection and lazy start
indirect: true
clauses:
  - id: LANG-DEFAULT
    text: A cell that names neither a language nor a context runs in the default Python context.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_basic.py
    levels: {all: must}
    findings:
      lost: The default context does not keep its state from cell to cell.
      other: A cell that names no language or context does not run in the default Python context.
    explains: [LANG-SELECT, LANG-SPELLING, LANG-PYTHON-ALIASES, CTX-DEFAULT-PROTECTED, CTX-RESTART-DEFAULT]

  - id: LANG-SELECT
    text: >-
      A cell's language is never ignored: the cell runs in that language's default context, which keeps its
      state.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {all: must, rayito-0.1: none}
    findings:
      wrong: A cell's language is ignored, and the cell runs in another.
      other: A cell that names a language does not reach that language's listed default context.
    explains: [LANG-ALIASES, LANG-ONE-KERNEL, LANG-LAZY, LANG-SEPARATE, CTX-DEFAULT-RETURNS, ENV-SANDBOX]

  - id: LANG-SEPARATE
    text: JavaScript and TypeScript have separate default contexts.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.3: must, e2b: should}
    findings:
      wrong: JavaScript and TypeScript share a default context.

  - id: LANG-ALIASES
    text: The agent takes `js` for JavaScript and `ts` for TypeScript.
    source: e2b-dev/code-interpreter python/tests/sync/test_default_kernels.py
    levels: {e2b: must}
    findings:
      other: "`js` or `ts` does not reach the context of its full name."

  - id: LANG-SPELLING
    text: The agent ignores the letter case of a language name and blanks around it.
    source: >-
      e2b-dev/code-interpreter template/server/contexts.py; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {e2b: should, cube: should}
    findings:
      other: A language's name is refused for its letter case or blanks.

  - id: LANG-PYTHON-ALIASES
    text: The agent takes `py` and `python3` for Python.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {cube: should}
    findings:
      other: "`py` or `python3` does not reach the default context."

  - id: LANG-EXACT-NAMES
    text: >-
      Only the exact lower-case wire names are taken; an alias or another letter case is an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}
    findings:
      other: An alias or another letter case of a language is not refused as an invalid argument.

  - id: LANG-UNKNOWN
    text: >-
      A cell or context in an unknown language is refused as an invalid argument; the language is never
      ignored.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/TencentCloud/CubeSandbox/issues/934
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should, cube: should}
    findings:
      wrong: A cell in a language that the agent does not have runs as Python.
      other: An unknown language is not refused as an invalid argument.
    explains: [LANG-NOT-INSTALLED, LANG-UNKNOWN-NAMED]

  - id: LANG-UNKNOWN-NAMED
    text: The refusal of an unknown language says that the language, or its kernel, is the cause.
    source: https://github.com/e2b-dev/code-interpreter/commit/039f34d
    levels: {all: should, rayito-0.1: none}
    findings:
      other: An unknown language is refused with no word of why.

  - id: LANG-NOT-INSTALLED
    text: >-
      A known language that the image lacks is refused as unimplemented (CubeSandbox: or invalid), and nothing
      is created.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should, cube: should}
    findings:
      wrong: A cell in a language that the image lacks runs as Python.
      other: A language that the image lacks is not refused as unimplemented.

  - id: LANG-NAMES-IMAGE
    text: The refusal of a language that is not installed names `rayito-base-poly`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The refusal of a missing language does not name `rayito-base-poly`.

  - id: LANG-WITH-CONTEXT
    text: A cell that names both a language and a context is refused as an invalid argument.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_kernels.py
    levels: {all: must, rayito-0.1: none}
    findings:
      other: A cell that names both a language and a context is not refused.

  - id: LANG-CHECK-ORDER
    text: A request that is invalid is refused as such before the agent looks for its kernel or context.
    source: alejandro-cedeno-10/rayito crates/rayd/src/code/manager.rs
    levels: {rayito-0.2: should, rayito-0.3: should}
    findings:
      other: An invalid request is refused for a missing kernel or context instead.

  - id: LANG-LAZY
    text: The context `default-LANGUAGE` does not exist until a cell names that language.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A language's default context exists before a cell has named it.

  - id: LANG-ONE-KERNEL
    text: First cells of a language that arrive together share one kernel.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md;
      https://github.com/e2b-dev/code-interpreter/pull/139
    levels: {rayito-0.2: must, rayito-0.3: must, e2b: should}
    findings:
      lost: First cells of a language that arrive together get separate kernels, and some one's state is lost.

  - id: LANG-BOOT-TIMEOUT
    text: The timeout of a language's first cell runs while its kernel boots.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.2: should, rayito-0.3: should}
    findings:
      wrong: A cell that was reported as timed out runs later.
      other: A first cell's timeout does not run while its kernel boots.

  - id: LANG-PRESTARTED
    text: Where JavaScript starts with the sandbox, its default context is listed before any cell, and is used.
    source: >-
      e2b-dev/code-interpreter python/tests/sync/test_contexts.py;
      https://github.com/e2b-dev/code-interpreter/commit/d6f6695
    levels: {e2b: must}
    findings:
      other: JavaScript does not start with the sandbox, although the target declares that it does.
