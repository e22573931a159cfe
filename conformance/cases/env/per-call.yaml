# Rayito takes per-call variables for Python only, so the other rows are for the HTTP dialect.
id: env/one-cell-only
title: A per-call variable is there in its cell, and gone in the next
clauses: [ENV-CALL, ENV-SCOPE]
catches: [env-ignored, env-never-restored, env-leaks-in-bash, env-leaks-in-javascript]
dialects: {row: dialects}
each:
  - {language: python, show: 'import os; print(os.getenv("PROBE", "unset"))'}
  - {language: bash, show: 'echo ${PROBE-unset}', dialects: http}
  - {language: [javascript, typescript], show: 'console.log(process.env.PROBE ?? "unset")', dialects: http}
steps:
  - run: {code: {row: show}, envs: {PROBE: once}}
    expect: {stdout: "once\n", harm: wrong, control: true}
  - run: {row: show}
    expect:
      - {clause: ENV-SCOPE, stdout: "unset\n"}
      - {clause: ENV-SCOPE, stdout: {not_contains: once}, harm: leak}
---
id: env/child-processes
title: A cell's child processes inherit its variables, and the next cell's do not
clauses: [ENV-CALL, ENV-SCOPE]
catches: [env-ignored, env-never-restored, node-imports-broken]
dialects: {row: dialects}
each:
  - {language: python, show: 'import subprocess; print(subprocess.getoutput("echo ${PROBE-unset}"))'}
  - {language: bash, show: "sh -c 'echo ${PROBE-unset}'", dialects: http}
  - language: javascript
    dialects: http
    show: console.log(`${(await import("node:child_process")).execSync("echo ${PROBE-unset}")}`.trim())
steps:
  - run: {code: {row: show}, envs: {PROBE: once}}
    expect: {stdout: "once\n", harm: wrong, control: true}
  - run: {row: show}
    expect:
      - {clause: ENV-SCOPE, stdout: "unset\n"}
      - {clause: ENV-SCOPE, stdout: {not_contains: once}, harm: leak}
---
id: env/no-leak-after-an-error
title: A per-call variable ends with a cell that fails
clauses: [ENV-SCOPE-ERROR]
catches: [env-never-restored, env-ignored, env-leaks-after-error]
dialects: {row: dialects}
each:
  - language: python
    fails: import os; print(os.getenv("PROBE")); 1 / 0
    show: print(os.getenv("PROBE", "unset"))
  - {language: bash, fails: echo $PROBE; false, show: 'echo ${PROBE-unset}', dialects: http}
  - language: javascript
    dialects: http
    fails: console.log(process.env.PROBE); null.x
    show: console.log(process.env.PROBE ?? "unset")
steps:
  - run: {code: {row: fails}, envs: {PROBE: once}}
    expect: {outcome: {one_of: [error, ok]}, stdout: "once\n", control: true}
  - run: {row: show}
    expect:
      - {stdout: "unset\n"}
      - {stdout: {not_contains: once}, harm: leak}
---
id: env/no-leak-after-reset
title: A per-call variable ends with its cell, even if the cell wipes the namespace
clauses: [ENV-SCOPE-RESET]
catches: [env-never-restored, env-ignored, env-leaks-after-reset]
steps:
  - run:
      envs: {PROBE: once}
      code: |
        %reset -f
        import os; print(os.getenv("PROBE"))
    expect: {stdout: "once\n", control: true}
  - run: import os; print(os.getenv("PROBE"))
    expect:
      - {stdout: "None\n"}
      - {stdout: {not_contains: once}, harm: leak}
---
id: env/no-leak-whatever-the-cell-does
title: A per-call variable ends with a cell that gets in the way of its removal
clauses: [ENV-SCOPE-RESET]
catches: [env-never-restored]
dialects: {row: dialects}
each:
  - name: private names overwritten
    language: python
    code: |
      import os; print(os.getenv("PROBE"))
      for name in [n for n in dir() if n.startswith("_") and not n.startswith("__") and "h" not in n]:
          globals()[name] = 1
    show: &python import subprocess; print(subprocess.getoutput("echo ${PROBE-unset}"))
  - name: variable reassigned
    language: python
    code: import os; print(os.getenv("PROBE")); os.environ["PROBE"] = "changed"
    show: *python
  - name: variable deleted
    language: python
    code: import os; print(os.environ.pop("PROBE"))
    show: *python
  - name: os.environ replaced
    language: python
    code: import os; print(os.getenv("PROBE")); os.environ = {}
    show: *python
  - name: builtins shadowed
    language: python
    code: import os; print(os.getenv("PROBE")); os = globals = dict = list = __import__ = None
    show: *python
  - name: unset shadowed
    language: bash
    dialects: http
    code: echo $PROBE; unset() { :; }; export() { :; }
    show: echo ${PROBE-unset}
  - name: globals shadowed
    language: javascript
    dialects: http
    code: |   # Deno cannot load `process` in a cell that shadows `Deno`, with or without variables
      var read = globalThis.Deno?.env.get ?? ((name) => globalThis.process.env[name])
      console.log(read("PROBE")); const process = null, Deno = null
    show: console.log(read("PROBE") ?? "unset")
steps:
  - run: {code: {row: code}, envs: {PROBE: once}}
    expect: {stdout: "once\n", control: true}
  - run: {row: show}
    expect:
      - {stdout: "unset\n"}
      - {stdout: {not_contains: [once, changed]}, harm: leak}
---
id: env/no-leak-after-a-hang-up
title: A per-call variable ends with a cell whose caller hangs up
clauses: [ENV-SCOPE-INTERRUPT]
catches: [env-never-restored]
dialects: {row: dialects}
each:
  - language: python
    hangs: import os, time; print(os.getenv("PROBE"), flush=True); time.sleep(3)
    show: print(os.getenv("PROBE", "unset"))
  - {language: bash, hangs: echo $PROBE; sleep 3, show: 'echo ${PROBE-unset}', dialects: http}
  - language: typescript
    dialects: http
    hangs: console.log(process.env.PROBE); await new Promise((wake) => setTimeout(wake, 500))
    show: console.log(process.env.PROBE ?? "unset")
steps:
  - run: {code: {row: hangs}, envs: {PROBE: once}, hang_up: output}
    expect: {outcome: cancelled, stdout: {starts_with: once}, control: true}
  - wait_ms: 1000    # so that E2B is judged on the variable, and not on its trouble with a prompt next cell
    contracts: e2b
  - run: {row: show}
    within_ms: 15000
    expect:
      - {stdout: "unset\n"}
      - {stdout: {not_contains: once}, harm: leak}
---
id: env/no-leak-after-a-timeout
title: A per-call variable ends with a cell that times out
clauses: [ENV-SCOPE-INTERRUPT]
catches: [env-never-restored, env-leaks-after-timeout]
steps:
  - run: import os, time
  - run: {code: 'seen = os.getenv("PROBE"); time.sleep(5)', envs: {PROBE: once}, timeout_ms: 1500}
    expect: {outcome: timed_out, control: true}
  - wait_ms: 1000    # as above
    contracts: e2b
  - run: print(seen, os.getenv("PROBE"))
    within_ms: 15000
    expect:
      - {stdout: "once None\n"}
      - {stdout: {not_contains: "once once"}, harm: leak}
---
id: env/concurrent-cells
title: Cells sent together to one context each see their own variables and no other's
clauses: [ENV-SCOPE-CONCURRENT]
catches: [env-never-restored]
dialects: {row: dialects}
each:
  - {language: python, show: 'import os; print(os.getenv("A", "-"), os.getenv("B", "-"))'}
  - {language: bash, show: 'echo ${A--} ${B--}', dialects: http}
  - language: javascript
    dialects: http
    show: console.log(process.env.A ?? "-", process.env.B ?? "-")
steps:
  - repeat: 2
    together:
      - run: {code: {row: show}, envs: {A: a}}
        repeat: 2
        expect: [{stdout: "a -\n"}, {stdout: {not_contains: " b\n"}, harm: leak}]
      - run: {code: {row: show}, envs: {B: b}}
        repeat: 2
        expect: [{stdout: "- b\n"}, {stdout: {not: {starts_with: "a "}}, harm: leak}]
      - run: {row: show}
        repeat: 2
        expect: [{stdout: "- -\n"}, {stdout: {not: {regex: "^a | b\n"}}, harm: leak}]
---
id: env/earlier-value-returns
title: A value that a cell had set is covered for one call, and then back
clauses: [ENV-RESTORE]
catches: [env-never-restored, env-ignored, env-deleted-afterwards]
dialects: {row: dialects}
each:
  - {language: python, set: 'import os; os.environ["HUE"] = "teal"', show: print(os.getenv("HUE"))}
  - {language: bash, set: export HUE=teal, show: printenv HUE || echo unset, dialects: http}
  - language: typescript
    dialects: http
    set: process.env.HUE = "teal"
    show: console.log(process.env.HUE)
steps:
  - run: {row: set}
  - run: {code: {row: show}, envs: {HUE: red}}
    expect: {stdout: "red\n", control: true}
  - run: {row: show}
    expect:
      - {stdout: {one_of: ["teal\n", "red\n"]}, harm: lost}
      - {stdout: {not_contains: red}, harm: leak}
---
id: env/path-returns
title: PATH is as it was after a call that replaced it
clauses: [ENV-RESTORE]
catches: [env-never-restored]
dialects: {row: dialects}
each:
  - {language: python, show: import os; print(os.getenv("PATH"))}
  - {language: bash, show: echo $PATH, dialects: http}
steps:
  - run: {row: show}
    name: before
    expect: {stdout: {contains: /bin}, control: true}
  - run: {code: {row: show}, envs: {PATH: /nowhere}}
    expect: {stdout: "/nowhere\n", control: true}
  - run: {row: show}
    expect:
      - {stdout: {one_of: [{same_as: before}, "/nowhere\n"]}, harm: lost}
      - {stdout: {not_contains: /nowhere}, harm: leak}
---
id: env/own-changes-last
title: Other variables that a cell sets outlast a call with variables
clauses: [ENV-RESTORE]
steps:
  - run: {code: 'import os; os.environ["MINE"] = os.environ["PROBE"]', envs: {PROBE: once}}
  - run: print(os.getenv("MINE"))
    expect: {stdout: "once\n", harm: lost}
---
id: env/count-unchanged
title: A call with variables uses one execution count
clauses: [ENV-COUNT]
catches: [env-counted]
dialects: {row: dialects}
each:
  - {language: python, code: pass}
  - {language: bash, code: "true", dialects: http}
  - {language: javascript, code: void 0, dialects: http}
steps:
  - {run: {code: {row: code}, envs: {A: "1"}}, expect: {count: 1}}
  - {run: {code: {row: code}, envs: {A: "2"}}, expect: {count: 2}}
  - {run: {row: code}, expect: {count: 3}}
---
id: env/python-only
title: Rayito refuses per-call variables outside Python, and does not run the cell
clauses: [ENV-PYTHON-ONLY]
catches: [env-dropped-outside-python]
each:
  - {language: bash, code: echo ran}
  - {language: [javascript, typescript], code: console.log("ran")}
steps:
  - run: {code: {row: code}, envs: {A: "1"}}
    expect: {outcome: invalid_argument}
  - run: {code: {row: code}, envs: {A: "1"}, language: {row: language}}
    expect: {outcome: invalid_argument}
  - run: {row: code}
    expect: {stdout: "ran\n", count: 1}
---
id: env/env-field
title: CubeSandbox's `env` field gives variables too, under those of `env_vars`
clauses: [ENV-FIELD-ALIAS]
catches: [env-alias-ignored]
needs: [wire]
steps:
  - run:
      code: &show import os; print(os.getenv("A"), os.getenv("B"))
      envs: {B: from env_vars}
      fields: '{"env": {"A": "from env", "B": "from env"}}'
    expect: {stdout: "from env from env_vars\n", harm: wrong}
  - run: *show
    expect:
      - {stdout: "None None\n"}
      - {stdout: {not_contains: from}, harm: leak}
