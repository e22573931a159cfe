id: env/sandbox-variables
title: A sandbox's variables reach a language's default context and every other, and last
clauses: [ENV-SANDBOX, ENV-SANDBOX-OVERRIDE, ENV-SANDBOX-EVERY-CONTEXT, ENV-SANDBOX-KEPT, ENV-PRIVATE]
catches: [sandbox-env-ignored, env-never-restored]
sandbox: {envs: {HUE: teal}}
each:
  - {language: python, show: import os; print(os.getenv("HUE")), quiet: x = 1, per-call: [grpc, http]}
  - {language: bash, show: printenv HUE || echo unset, quiet: x=1, per-call: http}
  - {language: javascript, show: console.log(process.env.HUE), quiet: let x = 1, per-call: http}
steps:
  - run: {code: {row: show}, language: {row: language}}
    expect: {stdout: "teal\n", harm: lost, control: true}
  - dialects: {row: per-call}
    steps:
      - run: {code: {row: show}, language: {row: language}, envs: {HUE: red}}
        expect: {clause: ENV-SANDBOX-OVERRIDE, stdout: "red\n", harm: wrong}
      - run: {code: {row: show}, language: {row: language}}
        expect:
          - {clause: ENV-SANDBOX-OVERRIDE, stdout: {one_of: ["teal\n", "red\n"]}, harm: lost}
          - {clause: ENV-SANDBOX-OVERRIDE, stdout: {not_contains: red}, harm: leak}
  - run: {row: quiet}
    expect: {clause: ENV-PRIVATE, results: {every: {text: {not_contains: teal}}}, harm: leak}
  - run: {row: show}
    name: later
    expect: {clause: ENV-SANDBOX-EVERY-CONTEXT, stdout: "teal\n"}
  - restart_context:
  - run: {row: show}
    expect: {clause: ENV-SANDBOX-KEPT, stdout: {same_as: later}, harm: lost}
  - dialects: {row: per-call}    # a context's first cell, in which an agent may set both kinds
    steps:
      - {create_context: {}, name: fresh}
      - run: {code: {row: show}, context: fresh, envs: {HUE: red}}
        expect: {clause: ENV-SANDBOX-OVERRIDE, stdout: "red\n", harm: wrong}
      - run: {code: {row: show}, context: fresh}
        expect:
          - {clause: ENV-SANDBOX-OVERRIDE, stdout: {same_as: later}}
          - {clause: ENV-SANDBOX-OVERRIDE, stdout: {not_contains: red}, harm: leak}
---
id: env/sandbox-after-mishaps
title: A sandbox's variables survive a bad first cell, a dead kernel and a restart of the default context
clauses: [ENV-SANDBOX-FIRST-CELL, ENV-SANDBOX-KEPT]
catches: [sandbox-env-ignored]
sandbox: {envs: {HUE: teal}}
steps:
  - run: {code: )(, context: none}
    expect: {error: {name: SyntaxError}}
  - run: &show {code: import os; print(os.getenv("HUE")), context: none}
    expect: {stdout: "teal\n", harm: lost}
  - list_contexts:
    name: listed
  - restart_context: {context: {from: listed.contexts.0.id}}
    expect: {clause: ENV-SANDBOX-KEPT, outcome: ok, control: true}
  - run: *show
    within_ms: 15000
    expect: {clause: ENV-SANDBOX-KEPT, outcome: ok, stdout: "teal\n", harm: lost}
  - run: {code: import os; os._exit(1), context: none}
    within_ms: 15000
    expect: {clause: ENV-SANDBOX-KEPT, outcome: {one_of: [kernel_died, kernel_restarted]}, control: true}
  - run: *show
    within_ms: 15000
    expect: {clause: ENV-SANDBOX-KEPT, outcome: ok, stdout: "teal\n", harm: lost}
---
id: env/sandbox-values-are-data
title: An awkward sandbox variable arrives exactly, and leaves the first cell's text alone
clauses: [ENV-EXACT, PY-UNCHANGED, ENV-SANDBOX-EVERY-CONTEXT]
sandbox: {envs: {ODD: "it's \"C:\\new\"\né", HUE: teal}}
steps:
  - run:
      context: none
      code: |
        %%capture first
        import os; print(os.environ["ODD"])
    expect: {clause: PY-UNCHANGED, outcome: ok, control: true}
  - run: {code: 'print(first.stdout, end="")', context: none}
    expect: {stdout: "it's \"C:\\new\"\né\n", harm: wrong}
  - dialects: grpc
    steps:
      - create_context: {envs: {HUE: red}}
        name: red
      - run: {code: 'import os; print(os.getenv("HUE"), "ODD" in os.environ)', context: red}
        expect: {clause: ENV-SANDBOX-EVERY-CONTEXT, stdout: "red True\n"}
