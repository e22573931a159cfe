area: JavaScript and TypeScript cells
indirect: true
clauses:
  - id: JS-AWAIT
    text: A cell may await at its top level, and the awaited value is its result.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: must, e2b: must}
    findings:
      other: Top-level `await` does not give the awaited value.

  - id: JS-TYPES
    text: A TypeScript cell may carry type annotations.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: must, e2b: must}
    findings:
      other: TypeScript's own syntax does not run.

  - id: JS-NO-COLOUR
    text: The text of a result holds no ANSI escape sequence.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.3: must, e2b: should}
    findings:
      other: A JavaScript result's text has colour codes, or another form than expected.

  - id: JS-HTML
    text: >-
      `Deno.jupyter.html` gives an HTML result.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.3: must}
    findings:
      other: "`Deno.jupyter.html` gives no HTML result."

  - id: JS-PERMISSIONS
    text: >-
      Deno runs with all permissions, with colour and update checks off, and with its cache under the home
      directory.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.3: must}
    findings:
      other: Deno lacks a permission or one of its documented settings.

  - id: JS-IMPORTS
    text: A cell may import Node's built-in modules.
    source: >-
      alejandro-cedeno-10/rayito docs/site/docs/kernels.md; e2b-dev/code-interpreter
      python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: must, e2b: should}
    findings:
      other: A cell cannot import Node's built-in modules, or the import does not last.

  - id: JS-REMOTE-IMPORTS
    text: Where the sandbox has a network, a cell may import from `npm:`.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.3: should}
    findings:
      other: A cell cannot import from `npm:`.

  - id: JS-ANY-ERROR
    text: A syntax error, a rejection or a thrown value that is no Error is reported as the cell's error.
    source: https://github.com/denoland/deno/issues/35290
    levels: {rayito-0.3: should, e2b: should}
    findings:
      wrong: A JavaScript cell that throws, rejects or does not parse reads as a success.
      hang: A JavaScript cell that throws, rejects or does not parse never ends.
      other: A rejection, a syntax error or a thrown value is reported without its name or value.

  - id: JS-NO-PROMPT
    text: A cell that prompts for input ends instead of waiting.
    source: https://github.com/denoland/deno/pull/35585
    levels: {rayito-0.3: should, e2b: should}
    findings:
      hang: A JavaScript cell that prompts for input waits for ever.

  - id: JS-IMPORT-BARE
    text: A cell may import one of Node's built-in modules by its bare name, as in `from "fs"`.
    source: e2b-dev/code-interpreter python/tests/sync/test_default_kernels.py
    levels: {rayito-0.3: should, e2b: must}
    findings:
      other: A cell cannot import `fs` by that name.
