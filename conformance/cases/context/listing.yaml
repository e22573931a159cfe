id: context/id-form
title: A new context's id has the documented form
clauses: [CTX-ID]
catches: [context-id-odd]
steps:
  - create_context:
    expect: {id: {regex: "^ctx-[0-9a-f]{12}$"}}
---
id: context/listed-with-its-language
title: A new context is listed with its real language
clauses: [CTX-LIST]
each: [python, bash, javascript, typescript]
steps:
  - create_context:
    name: made
  - list_contexts:
    expect:
      contexts: {contains: {id: {same_as: made.id}, language: {row: language}, cwd: {starts_with: /}}}
---
id: context/python-unless-told
title: A context created with no language is Python
clauses: [CTX-LIST]
steps:
  - create_context: {language: {absent: true}}
    name: made
  - list_contexts:
    expect: {contexts: {contains: {id: {same_as: made.id}, language: python}}}
---
id: context/listed-in-order
title: The newest context is listed last, also when it takes a removed one's place
clauses: [CTX-LIST]
catches: [list-reversed]
isolate: exclusive
steps:
  - {create_context: {}, name: first}
  - {create_context: {}, name: second}
  - list_contexts:
    expect: {contexts: {last: {id: {same_as: second.id}}}}
  - remove_context: first
  - {create_context: {}, name: third}
  - list_contexts:
    expect: {contexts: {last: {id: {same_as: third.id}}}}
---
id: context/default-listed-first
title: The default context heads the list
clauses: [CTX-LIST-DEFAULT]
catches: [list-hides-default]
steps:
  - create_context:
  - list_contexts:
    expect: {contexts: {first: {id: default, language: python}}}
---
id: context/unknown-id
title: An id that was never issued is not found, and the cell runs nowhere else
clauses: [CTX-NOT-FOUND]
catches: [unknown-context-as-default, not-found-as-invalid]
steps:
  - run: {code: print("ran"), context: {id: ctx-000000000000}}
    expect:
      - {outcome: not_found, stdout: ""}
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong}
  - restart_context: {context: {id: ctx-000000000000}}
    expect: {outcome: not_found}
  - remove_context: {context: {id: ctx-000000000000}}
    expect: {outcome: not_found}
---
id: context/malformed-id
title: An id that no context could have is an invalid argument
clauses: [CTX-BAD-ID]
catches: [invalid-as-internal]
each:
  - {name: path, id: ../default}
  - {name: blank inside, id: ctx 1}
  - {name: not ASCII, id: ctx-é}
  - {name: 65 characters, id: ccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc}
steps:
  - run: {code: "1", context: {id: {row: id}}}
    expect: {outcome: invalid_argument}
  - restart_context: {context: {id: {row: id}}}
    expect: {outcome: invalid_argument}
  - remove_context: {context: {id: {row: id}}}
    expect: {outcome: invalid_argument}
---
id: context/limit
title: Eight contexts fit, a ninth does not, and removing one makes room
clauses: [CTX-LIMIT]
catches: [exhausted-as-unavailable]
isolate: sandbox
steps:
  - {create_context: {}, name: spare}
  - together:
      - {create_context: {}, repeat: 6}
  - list_contexts:
    expect: {contexts: {length: 8}}
  - create_context:
    expect: {outcome: resource_exhausted}
  - run: {code: "true", language: bash}    # a lazy default counts too, where the image has one
    contracts: [rayito-0.2, rayito-0.3]
    expect: {outcome: {one_of: [resource_exhausted, unimplemented]}}
  - remove_context: spare
  - {create_context: {}, name: last}
  - run: {code: print(8), context: last}
    expect: {stdout: "8\n"}
