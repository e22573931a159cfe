id: language/default-is-python
title: With no language and no context a cell runs in Python, and its state is kept
clauses: [LANG-DEFAULT]
catches: [default-language-bash, state-lost]
steps:
  - run: {code: "default_mark = [n * 2 for n in (1, 2)]", context: none}
  - run: {code: print(default_mark); del default_mark, context: none}
    expect:
      - {outcome: ok, stdout: "[2, 4]\n"}
      - {outcome: {not: error}, harm: lost}
---
id: language/empty-name-is-absent
title: An empty language or context id counts as none
clauses: [LANG-DEFAULT]
needs: [wire]
steps:
  - run: {code: print(type(1).__name__), language: ""}
    expect: {stdout: "int\n"}
  - run: {code: print(type(1).__name__), context: {id: ""}}
    expect: {stdout: "int\n"}
---
id: language/python-is-the-default-context
title: Naming Python reaches the same context as naming nothing
clauses: [LANG-SELECT]
catches: [state-lost]
steps:
  - run: {code: named_mark = 5, language: python}
  - run: {code: print(named_mark); del named_mark, context: none}
    expect: {stdout: "5\n"}
---
id: language/selects-the-kernel
title: A cell runs in the language that it names, and that language keeps its state
clauses: [LANG-SELECT]
catches: [language-ignored]
each:
  - {language: bash, set: 'picked=$(( 6 * 7 ))', show: echo $picked}
  - {language: javascript, set: var picked = 6 * 7, show: console.log(picked)}
  - {language: typescript, set: "var picked: number = 6 * 7", show: console.log(picked)}
steps:
  - run: {code: {row: set}, language: {row: language}}
    expect:
      - {outcome: ok, control: true}
      - {outcome: {not: error}, harm: wrong, means: the language was ignored}
  - run: {code: {row: show}, language: {row: language}}
    expect: {stdout: "42\n"}
  - list_contexts:
    expect: {contexts: {contains: {language: {row: language}}}}
---
id: language/javascript-and-typescript-are-apart
title: What a JavaScript cell defines is not there in TypeScript
clauses: [LANG-SEPARATE]
catches: [typescript-shares-javascript]
needs: [javascript, typescript]
steps:
  - run: {code: var onlyInJavascript = 1, language: javascript}
  - run: {code: console.log(typeof onlyInJavascript), language: javascript}
    expect: {stdout: "number\n"}
  - run: {code: console.log(typeof onlyInJavascript), language: typescript}
    expect:
      - {stdout: "undefined\n"}
      - {stdout: {not_contains: number}, harm: wrong}
---
id: language/short-names
title: A short name reaches the same context as the full one
clauses: [LANG-ALIASES]
catches: [aliases-unknown]
each:
  - {language: javascript, short: js}
  - {language: typescript, short: ts}
steps:
  - run: {code: var byFullName = 3, language: {row: language}}
  - run: {code: console.log(byFullName), language: {row: short}}
    expect: {stdout: "3\n"}
---
id: language/case-and-blanks
title: Letter case and blanks around a name do not matter
clauses: [LANG-SPELLING]
needs: [wire]
steps:
  - run: {code: spelled = 4, language: python}
  - run: {code: print(spelled); del spelled, language: " PyThon "}
    expect: {stdout: "4\n"}
  - create_context: {language: PYTHON}
    expect: {reply: {language: python}}
---
id: language/other-names-for-python
title: Python's other names reach the default context
clauses: [LANG-PYTHON-ALIASES]
each:
  - {name: py, alias: py}
  - {name: python3, alias: python3}
steps:
  - run: {code: aliased = 6, context: none}
  - run: {code: print(aliased); del aliased, language: {row: alias}}
    expect: {stdout: "6\n"}
