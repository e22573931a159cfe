id: context/described-truly
title: The answer to a context's creation gives the language and the directory that it has
clauses: [CTX-DESCRIBED]
needs: [wire]
steps:
  - create_context:
    name: made
    expect: {reply: {language: python}, harm: wrong}
  - run: {code: 'import os; print(os.getcwd(), end="")', context: made}
    expect: {stdout: {one_of: [{same_as: made.reply.cwd}, ""]}, harm: wrong}
