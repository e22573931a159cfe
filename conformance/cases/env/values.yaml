id: env/exact-values
title: Quotes, backslashes, newlines and code in a value arrive as data
clauses: [ENV-EXACT]
catches: [env-ignored]
dialects: {row: dialects}
each:
  - {language: python, show: 'import os; print("<" + os.environ["V"] + ">")'}
  - {language: bash, show: 'printf "<%s>\n" "$V"', dialects: http}
  - {language: javascript, show: 'console.log("<" + process.env.V + ">")', dialects: http}
steps:
  - run: {code: {row: show}, envs: {V: plain}}
    expect: {stdout: "<plain>\n", control: true}
  - run: {code: {row: show}, envs: {V: ""}}
    expect:
      - {outcome: ok, stdout: "<>\n", harm: wrong}
      - &read-as-code {outcome: {not: error}, harm: wrong}
  - run: {code: {row: show}, envs: {V: "é 沙箱 🧪"}}
    expect:
      - {outcome: ok, stdout: "<é 沙箱 🧪>\n", harm: wrong}
      - *read-as-code
  - run: {code: {row: show}, envs: {V: '"$HOME" `id` {0} %s'}}
    expect:
      - {outcome: ok, stdout: "<\"$HOME\" `id` {0} %s>\n", harm: wrong}
      - *read-as-code
  - run: {code: {row: show}, envs: {V: it's}}
    expect:
      - {outcome: ok, stdout: "<it's>\n", harm: wrong}
      - *read-as-code
  - run: {code: {row: show}, envs: {V: "two\nlines\n"}}
    expect:
      - {outcome: ok, stdout: "<two\nlines\n>\n", harm: wrong}
      - *read-as-code
  - run: {code: {row: show}, envs: {V: 'ends in \'}}
    expect:
      - {outcome: ok, stdout: "<ends in \\>\n", harm: wrong}
      - *read-as-code
  - run: {code: {row: show}, envs: {V: {repeat: x, times: 100000}}}
    expect:
      - {outcome: ok, stdout: {length: 100003}, harm: wrong}
      - *read-as-code
---
id: env/no-escapes-in-values
title: A Windows path stays a Windows path, and a tab stays a tab
clauses: [ENV-EXACT]
catches: [env-mangled]
dialects: {row: dialects}
each:
  - {language: python, show: 'import os; print(os.environ["V"])'}
  - {language: bash, show: 'printf "%s\n" "$V"', dialects: http}
  - {language: typescript, show: console.log(process.env.V), dialects: http}
steps:
  - {run: {code: {row: show}, envs: {V: 'C:\new\table'}}, expect: {stdout: "C:\\new\\table\n", harm: wrong}}
  - {run: {code: {row: show}, envs: {V: "a\tb"}}, expect: {stdout: "a\tb\n", harm: wrong}}
---
id: env/not-in-a-traceback
title: A failing cell's error does not show the values of its variables
clauses: [ENV-PRIVATE]
catches: [env-in-traceback]
dialects: {row: dialects}
each:
  - {language: python, fails: 1 / 0}
  - {language: bash, fails: no-such-command, dialects: http}
  - {language: javascript, fails: null.x, dialects: http}
steps:
  - run: {code: {row: fails}, envs: {API_KEY: hunter2}}
    expect:
      outcome: {one_of: [error, ok]}
      error: {one_of: [{absent: true}, {value: &clean {not_contains: hunter2}, traceback: *clean}]}
      harm: leak
      stdout: *clean
      stderr: *clean
---
id: env/not-in-a-result
title: A cell that has no value does not get a variable's for one
clauses: [ENV-PRIVATE]
dialects: {row: dialects}
each:
  - {language: python, code: x = 1}
  - {language: [javascript, typescript], code: let x = 1, dialects: http}
steps:
  - run: {code: {row: code}, envs: {API_KEY: hunter2}}
    expect: {results: {every: {text: {not_contains: hunter2}}}, stdout: {not_contains: hunter2}, harm: leak}
---
id: env/apart-from-the-code
title: A cell that starts with a bracket is not joined to whatever sets its variables
clauses: [ENV-APART]
dialects: http
language: javascript
steps:
  - run: console.log("ran")
    expect: {stdout: "ran\n", control: true}
  - run: {code: '["ran"].forEach((word) => console.log(word))', envs: {PROBE: once}}
    expect:
      - {outcome: ok, stdout: "ran\n"}
      - {outcome: {not: error}, harm: wrong}
---
id: env/no-helper-names
title: A cell with variables finds no new name in its namespace, and leaves none
clauses: [ENV-INVISIBLE]
steps:
  - run: |
      def new_names():
          import re
          return [n for n in globals() if n not in known and not re.fullmatch(r"_i?\d+", n)]
      known = {"known", *globals()}
  - run: {code: print(new_names()), envs: {PROBE: once}}
    expect: {stdout: "[]\n"}
  - run: print(new_names())
    expect: {stdout: "[]\n"}
---
id: env/user-names-untouched
title: Names that a helper might use keep the user's values
clauses: [ENV-INVISIBLE]
steps:
  - run: os = key = value = _o = _p = _k = _v = "mine"
  - run: {code: &show "print({os, key, value, _o, _p, _k, _v})", envs: {PROBE: once}}
    expect: {stdout: "{'mine'}\n", harm: lost}
  - run: *show
    expect: {stdout: "{'mine'}\n", harm: lost}
---
id: env/not-in-history
title: The history holds the cell as it was sent, and nothing about its variables
clauses: [ENV-INVISIBLE, ENV-PRIVATE]
steps:
  - run: {code: first = 1, envs: {API_KEY: hunter2}}
  - run: 'print([cell for cell in globals().get("In", [])[1:-1] if cell != "first = 1"])'
    expect:
      - {stdout: "[]\n"}
      - {clause: ENV-PRIVATE, stdout: {not_contains: hunter2}, harm: leak}
---
id: env/bad-variable
title: A variable that no environment can hold is refused, and the good ones beside it are not set
clauses: [ENV-BAD-NAME, ENV-BAD-NAME-CLEAN]
catches: [invalid-as-internal]
needs: [wire]
each:
  - {name: equals sign, envs: {OK: "1", "A=B": "2"}}
  - {name: empty name, envs: {OK: "1", "": "2"}}
  - {name: NUL in the name, envs: {OK: "1", "A\0B": "2"}}
  - {name: NUL in the value, envs: {OK: "1", A: "x\0y"}}
steps:
  - run: {code: print("ran"), envs: {row: envs}}
    expect: {outcome: invalid_argument, stdout: ""}
  - create_context: {envs: {row: envs}}
    dialects: grpc
    expect: {outcome: invalid_argument}
  - run: import os; print(os.getenv("OK"))
    expect:
      - {clause: ENV-BAD-NAME-CLEAN, stdout: "None\n"}
      - {clause: ENV-BAD-NAME-CLEAN, stdout: {not_contains: "1"}, harm: leak}
---
id: env/bad-variable-leaves-nothing
title: However a bad variable is turned down, the good one beside it is not left set
clauses: [ENV-BAD-NAME-CLEAN]
dialects: http
each:
  - {language: python, code: print("ran"), show: 'import os; print(os.getenv("OK", "unset"))'}
  - {language: bash, code: echo ran, show: 'echo ${OK-unset}'}
  - {language: javascript, code: console.log("ran"), show: 'console.log(process.env.OK ?? "unset")'}
steps:
  - run: {code: {row: code}, envs: {OK: "1", "A=B": "2"}}
    expect: {outcome: {not: ok}, stdout: ""}
  - run: {row: show}
    expect:
      - {stdout: "unset\n"}
      - {stdout: {not_contains: "1"}, harm: leak}
