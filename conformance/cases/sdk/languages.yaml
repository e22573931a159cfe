id: sdk/language-spelling
title: Each spelling of a language reaches that language's kernel
clauses: [SDK-LANG-SPELLING, SDK-LANG-WIRE]
sdk: [rayito, rayito-e2b, e2b, cube]
each: {from: vectors/languages.json, key: spellings}
needs: {row: wire}
steps:
  - run: {code: {row: cell}, language: {row: spelling}}
    expect:
      - {outcome: ok, stdout: {row: stdout}, harm: wrong}
      - {outcome: {not: error}, harm: wrong}
  - journal:
    expect:
      clause: SDK-LANG-WIRE
      # No name at all means Python, and the cell above has shown which language ran.
      requests: [{op: run, language: {one_of: [{row: wire}, {absent: true}]}}]
---
id: sdk/language-normalised
title: "`JS` travels as `javascript`, for a cell and for a context"
clauses: [SDK-LANG-WIRE]
sdk: [rayito, rayito-e2b]
needs: [javascript]
catches: [driver-raw-language]
steps:
  - run: {code: console.log(typeof Deno), language: JS}
    expect: {stdout: "object\n", means: the name was sent as it was typed}
  - create_context: {language: JS}
  - journal:
    expect:
      requests:
        first: {op: run, language: javascript}
        contains: {op: create_context, language: javascript}
---
id: sdk/language-sent
title: A cell's language is not dropped on the way
clauses: [SDK-LANG-SPELLING]
sdk: [rayito, rayito-e2b, e2b, cube]
needs: [bash]
catches: [driver-drops-language, driver-url-raises]
steps:
  - run: {code: echo $((6 * 7)), language: bash}
    expect:
      - {outcome: ok, stdout: "42\n"}
      - {outcome: {not: error}, harm: wrong}
---
id: sdk/language-empty
title: An empty language means none
clauses: [SDK-LANG-SPELLING]
sdk: [rayito, rayito-e2b, e2b]
steps:
  - run: {code: print(6 * 7), language: ""}
    expect: {stdout: "42\n"}
---
id: sdk/language-refused
title: A name that is no language of Rayito's is refused before it is sent
clauses: [SDK-LANG-REFUSED]
sdk: [rayito]
each: {from: vectors/languages.json, key: refused}
catches: [driver-raw-language]
steps:
  - run: {code: "1", language: {row: spelling}}
    expect: {outcome: invalid_argument, reply: {raised: invalid_argument}}
  - create_context: {language: {row: spelling}}
    expect: {outcome: invalid_argument, reply: {raised: invalid_argument}}
  - journal:
    expect: {requests: []}
---
id: sdk/shim-language-refused
title: The shim calls such a name unimplemented, since E2B has more kernels
clauses: [SDK-SHIM-LANG-REFUSED]
sdk: [rayito-e2b]
each: {from: vectors/languages.json, key: refused}
catches: [driver-falls-back-to-python]
steps:
  - run: {code: "1", language: {row: spelling}}
    expect:
      - {outcome: unimplemented, reply: {raised: unimplemented}}
      - {outcome: {not: ok}, harm: wrong}
  - create_context: {language: {row: spelling}}
    expect: {outcome: unimplemented, reply: {raised: unimplemented}}
  - journal:
    expect: {requests: []}
---
id: sdk/language-with-context
title: A language together with a context is refused before it is sent
clauses: [SDK-LANG-WITH-CONTEXT]
each:
  - {name: bash, spelling: bash, families: [rayito, rayito-e2b, e2b]}
  - {name: python, spelling: python, families: [rayito, e2b]}
sdk: {row: families}
catches: [driver-context-wins]
steps:
  - run: "1"
  - journal:
  - run: {code: "1", language: {row: spelling}, context: own}
    expect: {outcome: invalid_argument, reply: {raised: invalid_argument}}
  - journal:
    expect: {requests: []}
---
id: sdk/shim-python-with-context
title: The shim takes `python` together with a context
clauses: [SDK-SHIM-PYTHON-CONTEXT]
sdk: [rayito-e2b]
steps:
  - run: x = 7
  - run: {code: print(x), language: python, context: own}
    expect: {stdout: "7\n"}
