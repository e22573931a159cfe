id: context/cwd
title: A context runs in, and is listed with, the directory that it was given
clauses: [CTX-CWD]
catches: [cwd-ignored]
context: {cwd: /usr}
each:
  - {language: python, show: import os; print(os.getcwd())}
  - {language: bash, show: pwd}
  - {language: [javascript, typescript], show: console.log(process.cwd())}
steps:
  - run: {row: show}
    expect: {stdout: "/usr\n", harm: wrong}
  - list_contexts:
    expect: {contexts: {contains: {id: {same_as: own.id}, cwd: /usr}}}
---
id: context/cwd-after-restart
title: A restart returns to the context's directory, wherever a cell had moved
clauses: [CTX-CWD-KEPT]
catches: [cwd-lost-on-restart]
context: {cwd: /usr}
each:
  - {language: python, move: import os; os.chdir("/"), show: import os; print(os.getcwd())}
  - {language: bash, move: cd /, show: pwd}
  - {language: javascript, move: process.chdir("/"), show: console.log(process.cwd())}
steps:
  - run: {row: move}
  - restart_context:
  - run: {row: show}
    expect: {stdout: "/usr\n", harm: wrong}
---
id: context/cwd-after-kernel-death
title: The kernel that replaces a dead one starts in the context's directory
clauses: [CTX-CWD-KEPT]
catches: [cwd-ignored]
context: {cwd: /usr}
steps:
  - run: import os; os._exit(1)
    within_ms: 15000
    expect: {outcome: {one_of: [kernel_died, kernel_restarted]}, control: true}
  - run: import os; print(os.getcwd())
    expect: {stdout: "/usr\n", harm: wrong}
---
id: context/cwd-with-odd-characters
title: Quotes, blanks, braces and accents in a directory's name are taken as they are
clauses: [CTX-CWD-LITERAL, CTX-CWD-KEPT]
each:
  - {language: python, show: import os; print(os.path.basename(os.getcwd()))}
  - {language: bash, show: basename "$PWD"}
  - {language: typescript, show: console.log(process.cwd().split("/").pop())}
steps:
  - create_context: {language: python}
    name: helper
  - run:
      context: helper
      code: |
        import os, tempfile
        top = tempfile.TemporaryDirectory(dir=os.getcwd())
        path = top.name + "/it's \"here\" {1+1} $HOME é"
        os.mkdir(path)
        print(path, end="")
    name: directory
  - create_context: {cwd: {from: directory.stdout}}
    name: made
  - run: {code: {row: show}, context: made}
    expect: {stdout: "it's \"here\" {1+1} $HOME é\n", harm: wrong, control: true}
  - restart_context: made
  - run: {code: {row: show}, context: made}
    expect: {clause: CTX-CWD-KEPT, stdout: "it's \"here\" {1+1} $HOME é\n", harm: wrong}
clean_up:
  - run: {code: top.cleanup(), context: helper}
---
id: context/cwd-missing
title: A directory that is not there is refused
clauses: [CTX-CWD-MISSING]
each: [python, bash, javascript, typescript]
steps:
  - create_context: {cwd: /no/such/directory}
    expect:
      - {outcome: invalid_argument}
      - {outcome: {not: ok}, harm: wrong}
  - create_context: {cwd: /etc/passwd}
    expect:
      - {outcome: invalid_argument}
      - {outcome: {not: ok}, harm: wrong}
---
id: context/cwd-relative
title: A relative directory is refused, even one that exists
clauses: [CTX-CWD-RELATIVE]
catches: [cwd-ignored]
needs: [wire]
steps:
  - create_context: {cwd: .}
    expect: {outcome: invalid_argument}
