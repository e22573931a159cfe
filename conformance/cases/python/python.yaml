id: python/clean-namespace
title: The warm-up leaves no names in a new context
clauses: [PY-CLEAN-NAMESPACE]
catches: [namespace-polluted]
steps:
  - run: |
      print(set(dir()) & {"np", "pd", "plt", "numpy", "pandas", "matplotlib", "scipy", "sklearn", "PIL"})
    expect: {stdout: "set()\n"}
---
id: python/stack-is-warm
title: The scientific stack is already loaded
clauses: [PY-WARM]
catches: [stack-cold]
needs: [warm-stack]
steps:
  - run: import sys; print({"numpy", "pandas", "matplotlib.pyplot"} - set(sys.modules))
    expect: {stdout: "set()\n"}
---
id: python/no-history-file
title: Cells are not written to a history database
clauses: [PY-NO-HISTORY-FILE]
catches: [history-file]
steps:
  - run: print(get_ipython().history_manager.enabled)
    expect: {stdout: "False\n"}
---
id: python/ipython-syntax
title: IPython's additions to Python work
clauses: [PY-IPYTHON]
catches: [plain-python]
steps:
  - run: "!echo escaped"
    expect: {stdout: {regex: '^escaped\r?\n$'}}
  - run: |
      %%bash
      echo magic
    expect: {stdout: "magic\n"}
  - run: import asyncio; await asyncio.sleep(0, 42)
    expect: {text: "42"}
---
id: python/input-fails
title: input() fails at once, and the next cell runs
clauses: [PY-NO-STDIN]
steps:
  - run: input("name? ")
    within_ms: 10000
    expect: {outcome: error, error: {name: {one_of: [StdinNotImplementedError, EOFError]}}}
  - run: import subprocess; print(subprocess.run("cat").returncode)
    within_ms: 10000
    expect: {stdout: "0\n"}
---
id: python/unchanged-by-variables
title: With per-call variables, a cell still begins at its own first line
clauses: [PY-UNCHANGED]
catches: [env-ignored, env-pasted, namespace-polluted, stack-cold, history-file, json-strict, saved-image-hidden, json-dropped]
steps:
  - run:
      envs: {PROBE: seen}
      code: |
        %%bash
        echo $PROBE
    expect: {stdout: "seen\n"}
  - run: {code: import sys; print(sys._getframe().f_lineno), envs: {PROBE: seen}}
    expect: {stdout: "1\n", harm: wrong}
  - run: {code: "from __future__ import annotations\nprint('ran')", envs: {PROBE: seen}}
    expect: {stdout: "ran\n"}
---
id: python/pickles-its-own-functions
title: Cells live in __main__, so a process pool can run their functions
clauses: [PY-UNCHANGED]
steps:
  - run: |
      import multiprocessing
      def square(n): return n * n
      with multiprocessing.get_context("fork").Pool(1) as pool:
          print(__name__, pool.map(square, [2, 3]))
    expect: {stdout: "__main__ [4, 9]\n"}
