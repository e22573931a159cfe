id: context/default-cwd
title: A language's default context runs where Python's does, which is where the list says
clauses: [CTX-CWD-DEFAULT]
catches: [default-context-elsewhere]
each:
  - {language: python, show: import os; print(os.getcwd())}
  - {language: bash, show: pwd -P}
  - {language: [javascript, typescript], show: console.log(process.cwd())}
  - {language: r, show: 'cat(getwd(), "\n", sep = "")'}
steps:
  - list_contexts:
    name: listed
  - run:
      context: none
      code: ['import os; print(os.path.realpath(r"""', {from: listed.contexts.0.cwd}, '"""))']
    name: home
  - run: {code: {row: show}, language: {row: language}}
    contracts: [rayito-0.2, rayito-0.3, e2b, cube]
    expect: {stdout: {same_as: home}}
  - run: {code: import os; print(os.getcwd()), context: none}
    expect: {stdout: {same_as: home}, harm: wrong}
---
id: context/new-beside-the-default
title: A new context is listed as it was announced, and has none of the default context's names
clauses: [CTX-ISOLATED, CTX-LIST, CTX-RESTART, STREAM-ERROR]
catches: [contexts-shared]
needs: [wire]
steps:
  - run: {code: only_in_default = 1; print(only_in_default), context: none}
    expect: {stdout: "1\n", control: true}
  - create_context:
    name: made
  - list_contexts:
    dialects: http
    expect:
      clause: CTX-LIST
      contexts:
        last: {id: {same_as: made.id}, language: {same_as: made.reply.language}, cwd: {same_as: made.reply.cwd}}
  - run: {code: only_in_default, context: made}
    expect:
      - {clause: STREAM-ERROR, error: {name: NameError, value: name 'only_in_default' is not defined}}
      - {results: [], harm: leak}
  - run: {code: x = 1, context: made}
  - restart_context: made
  - run: {code: x, context: made}
    expect: {clause: CTX-RESTART, error: {name: NameError, value: name 'x' is not defined}}
clean_up:
  - run: {code: del only_in_default, context: none}
