# The calls that `cellcheck matrix` tries. None declares what it needs: what happens without it is the point.
id: matrix/python
title: A Python cell
clauses: [MATRIX-WORKS]
steps:
  - run: {code: print(6 * 7), language: python}
    expect: {stdout: "42\n"}
---
id: matrix/bash
title: A bash cell
clauses: [MATRIX-WORKS]
steps:
  - run: {code: echo $((6 * 7)), language: bash}
    expect: {stdout: "42\n"}
---
id: matrix/javascript
title: A JavaScript cell
clauses: [MATRIX-WORKS]
steps:
  - run: {code: console.log(6 * 7), language: js}
    expect: {stdout: "42\n"}
---
id: matrix/typescript
title: A TypeScript cell
clauses: [MATRIX-WORKS]
steps:
  - run: {code: console.log(6 * 7 as number), language: ts}
    expect: {stdout: "42\n"}
---
id: matrix/bash-context
title: A bash context
clauses: [MATRIX-WORKS]
steps:
  - {name: shell, create_context: {language: bash}}
  - run: {code: echo $((6 * 7)), context: shell}
    expect: {stdout: "42\n"}
---
id: matrix/python-envs
title: Per-call variables in Python
clauses: [MATRIX-WORKS]
steps:
  - run: {code: 'import os; print(os.getenv("ANSWER"))', context: none, envs: {ANSWER: 42}}
    expect: {stdout: "42\n"}
---
id: matrix/bash-envs
title: Per-call variables in bash
clauses: [MATRIX-WORKS]
steps:
  - run: {code: echo $ANSWER, language: bash, envs: {ANSWER: 42}}
    expect: {stdout: "42\n"}
