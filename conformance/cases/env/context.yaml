id: env/context-variables
title: A context's variables last through its cells and a restart, and stay in it
clauses: [ENV-CONTEXT]
catches: [context-env-ignored]
context: {envs: {MODE: "it's \"on\"\\n é"}}
each:
  - {language: python, show: 'import os; print(os.getenv("MODE", "unset"))'}
  - {language: bash, show: 'printf "%s\n" "${MODE-unset}"'}
  - {language: typescript, show: 'console.log(process.env.MODE ?? "unset")'}
steps:
  - run: {row: show}
    expect: &set {stdout: "it's \"on\"\\n é\n", harm: wrong}
  - restart_context:
  - run: {row: show}
    expect: *set
  - create_context:
    name: other
  - run: {code: {row: show}, context: other}
    expect:
      - {stdout: "unset\n"}
      - {stdout: {not_contains: é}, harm: leak}
---
id: env/call-covers-context
title: A per-call variable covers the context's for one cell
clauses: [ENV-CONTEXT]
catches: [context-env-ignored, env-never-restored]
context: {envs: {HUE: teal}}
steps:
  - run: {code: &show import os; print(os.getenv("HUE")), envs: {HUE: red}}
    expect: {stdout: "red\n", control: true}
  - run: *show
    expect:
      - {stdout: "teal\n"}
      - {stdout: {not_contains: red}, harm: leak}
---
id: env/read-at-start-up
title: Variables that a kernel reads only as it starts take effect too
clauses: [ENV-CONTEXT]
catches: [context-env-ignored]
context: {envs: {TZ: JST-9, PYTHONHASHSEED: "0"}}
steps:
  - run: import sys, time; print(time.strftime("%H %Z", time.localtime(0)), sys.flags.hash_randomization)
    expect: {stdout: "09 JST 0\n", harm: wrong}
---
id: env/kernel-keeps-its-settings
title: The kernel's own settings win over a context's variables
clauses: [ENV-KERNEL-OWN]
needs: {row: needs}
context: {envs: {row: envs}}
each:
  - language: python
    needs: scientific
    envs: {HUE: teal, MPLBACKEND: svg}
    show: import matplotlib, os; print(os.getenv("HUE"), "inline" in matplotlib.get_backend())
    stdout: "teal True\n"
  - language: typescript
    envs: {HUE: teal, NO_COLOR: mine, DENO_NO_UPDATE_CHECK: mine}
    show: console.log(...["HUE", "NO_COLOR", "DENO_NO_UPDATE_CHECK"].map((name) => Deno.env.get(name)))
    stdout: "teal 1 1\n"
steps:
  - run: {row: show}
    expect: {stdout: {row: stdout}}
---
id: env/nothing-of-the-agent
title: A cell has the usual basics in its environment, and no token or key
clauses: [ENV-AGENT-PRIVATE]
steps:
  - run: |
      import os, re
      print({"PATH", "HOME"} - set(os.environ))
      print([name for name in os.environ if re.search("ACCESS_TOKEN|E2B_API_KEY|AWS_SECRET|CELLCHECK", name)])
    expect:
      - {stdout: "set()\n[]\n"}
      - {stdout: {not_contains: "['"}, harm: leak}
