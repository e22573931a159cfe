id: language/unknown
title: A language that the agent does not know is an invalid argument, and the cell does not run
clauses: [LANG-UNKNOWN]
catches: [language-ignored, unknown-language-as-python, invalid-as-internal]
needs: [wire]
steps:
  - run: {code: print("ran as Python"), language: cobol}
    expect:
      - {outcome: invalid_argument}
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong, means: the language was ignored}
  - create_context: {language: cobol}
    expect: {outcome: invalid_argument}
---
id: language/unknown-is-named
title: Whatever its status, the refusal of an unknown language says what was wrong
clauses: [LANG-UNKNOWN-NAMED]
needs: [wire]
steps:
  - run: {code: "1", language: cobol}
    expect: &told {outcome: {not: {one_of: [ok, error]}}, message: {regex: (?i)cobol|language|kernel}}
  - create_context: {language: cobol}
    expect: *told
---
id: language/only-wire-names
title: The agent leaves aliases and letter case to the SDK, and refuses them
clauses: [LANG-EXACT-NAMES]
catches: [language-normalised]
needs: [wire]
each:
  - {name: js, spelling: js}
  - {name: JS, spelling: JS}
  - {name: ts, spelling: ts}
  - {name: Python, spelling: Python}
  - {name: BASH, spelling: BASH}
  - {name: leading blank, spelling: " bash"}
  - {name: python3, spelling: python3}
  - {name: tsx, spelling: tsx}
steps:
  - run: {code: "1", language: {row: spelling}}
    expect: {outcome: invalid_argument}
  - create_context: {language: {row: spelling}}
    expect: {outcome: invalid_argument}
---
id: language/not-installed
title: A language that the image lacks is unimplemented, not invalid, and leaves nothing behind
clauses: [LANG-NOT-INSTALLED, LANG-NAMES-IMAGE]
lacks: {row: missing}
contracts: {row: contracts}
each:
  - {name: bash, missing: bash}
  - {name: javascript, missing: javascript}
  - {name: typescript, missing: typescript, contracts: [rayito-0.3, e2b, cube]}
steps:
  - run: {code: print("ran as Python"), language: {row: missing}}
    expect:
      - contracts: [rayito-0.2, rayito-0.3, e2b]
        outcome: unimplemented
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong, means: the language was ignored}
      - {contracts: cube, outcome: {one_of: [unimplemented, invalid_argument]}}
      - {clause: LANG-NAMES-IMAGE, message: {contains: rayito-base-poly}}
  - create_context: {language: {row: missing}}
    expect:
      - {contracts: [rayito-0.2, rayito-0.3, e2b], outcome: unimplemented}
      - {contracts: cube, outcome: {one_of: [unimplemented, invalid_argument]}}
      - {clause: LANG-NAMES-IMAGE, message: {contains: rayito-base-poly}}
  - list_contexts:
    expect: {contexts: {every: {language: {not: {row: missing}}}}}
---
id: language/not-installed-against-unknown
title: On the Python-only image, a missing language and an unknown one are told apart
clauses: [LANG-NOT-INSTALLED, LANG-NAMES-IMAGE]
catches: [unimplemented-as-invalid, language-ignored, refusal-blank]
contracts: [rayito-0.3, e2b]
needs: [wire]
agent: {image: base}
steps:
  - run: {code: print("ran as Python"), language: bash}
    expect:
      - {outcome: unimplemented}
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong, means: the language was ignored}
      - {clause: LANG-NAMES-IMAGE, message: {contains: rayito-base-poly}}
  - create_context: {language: typescript}
    expect: {outcome: unimplemented}
  - run: {code: print("ran as Python"), language: cobol}
    expect: {outcome: invalid_argument}
  - list_contexts:
    expect: {contexts: [{language: python}]}
---
id: language/with-a-context
title: A language and a context together are refused, even if they agree
clauses: [LANG-WITH-CONTEXT]
catches: [language-with-context-accepted, invalid-as-internal]
needs: [wire]
steps:
  - run: {code: print("ran"), context: own, language: python}
    expect: {outcome: invalid_argument, stdout: "", means: the language was ignored}
  - run: {code: print("ran"), context: own, language: bash}
    expect: {outcome: invalid_argument, stdout: ""}
  - run: print("ran")
    expect: {stdout: "ran\n"}
---
id: language/invalid-before-missing
title: A request with two faults is refused for the one that the caller can mend
clauses: [LANG-CHECK-ORDER]
needs: [wire]
steps:
  - run: {code: "1", language: bash, context: {id: ctx-000000000000}}
    expect: {outcome: invalid_argument}
  - run: {code: "1", context: {id: ctx-000000000000}, envs: {"A=B": "1"}}
    expect: {outcome: invalid_argument}
  # The answer is the same whether or not the image has these kernels.
  - run: {code: "1", language: bash, envs: {A: "1"}}
    expect: {outcome: invalid_argument}
  - create_context: {language: javascript, cwd: relative}
    expect: {outcome: invalid_argument}
