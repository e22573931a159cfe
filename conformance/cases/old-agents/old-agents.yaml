id: old-agents/language-field-unknown
title: Before 0.2, text sent as bash reaches Python with no warning
clauses: [OLD-LANGUAGE-UNKNOWN]
catches: [language-field-refused]
steps:
  - run: {code: print(type(1).__name__), language: bash}
    expect: {stdout: "int\n"}
  - run: {code: echo hi, language: bash}
    expect: {outcome: error, error: {name: SyntaxError}}
---
id: old-agents/typescript-unknown
title: At 0.2, TypeScript is no language at all
clauses: [OLD-NO-TYPESCRIPT]
catches: [invalid-as-internal]
steps:
  - run: {code: "1", language: typescript}
    expect: {outcome: invalid_argument}
  - create_context: {language: typescript}
    expect: {outcome: invalid_argument}
---
id: old-agents/javascript-reserved
title: At 0.2, JavaScript is a known language that no image has
clauses: [OLD-NO-JAVASCRIPT]
catches: [unimplemented-as-invalid]
steps:
  - run: {code: "1", language: javascript}
    expect: {outcome: unimplemented}
  - create_context: {language: javascript}
    expect: {outcome: unimplemented}
