area: JavaScript and TypeScript cells
clauses:
  - id: JS-AWAIT
    text: A cell may await at its top level, and the awaited value is its result.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: must, e2b: must}

  - id: JS-TYPES
    text: A TypeScript cell may carry type annotations.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: must, e2b: must}

  - id: JS-NO-COLOUR
    text: The text of a result holds no ANSI escape sequence.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.3: must, e2b: should}

  - id: JS-HTML
    text: >-
      `Deno.jupyter.html` gives an HTML result.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.3: must}

  - id: JS-PERMISSIONS
    text: >-
      Deno runs with all permissions, with colour and update checks off, and with its cache under the home
      directory.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.3: must}

  - id: JS-IMPORTS
    text: A cell may import Node's built-in modules.
    source: >-
      alejandro-cedeno-10/rayito docs/site/docs/kernels.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: must, e2b: should}

  - id: JS-REMOTE-IMPORTS
    text: Where the sandbox has a network, a cell may import from `npm:`.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.3: should}

  - id: JS-ANY-ERROR
    text: A syntax error, a rejection or a thrown value that is no Error is reported as the cell's error.
    source: https://github.com/denoland/deno/issues/35290
    levels: {rayito-0.3: should, e2b: should}

  - id: JS-NO-PROMPT
    text: A cell that prompts for input ends instead of waiting.
    source: https://github.com/denoland/deno/pull/35585
    levels: {rayito-0.3: should, e2b: should}
