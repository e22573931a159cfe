id: request/long-code-runs-whole
title: A cell of 100 kB runs to its last line, or is refused
clauses: [REQUEST-CODE-WHOLE]
tidy: true
catches: [code-truncated]
steps:
  - run:
      code: ["#", {repeat: x, times: 100000}, "\n1 / 0"]
    expect: {outcome: {not: ok}, harm: wrong}
---
id: request/refusal-keeps-values-private
title: The refusal of an unknown context does not repeat a variable's value
clauses: [REQUEST-PRIVATE]
catches: [refusal-echoes-request]
needs: [wire]
steps:
  - run: {code: "1", context: {id: ctx-000000000000}, envs: {API_KEY: hunter2}}
    expect:
      outcome: {not: broken}
      message: {one_of: [{absent: true}, {not_contains: hunter2}]}
      harm: leak
