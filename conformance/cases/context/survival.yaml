id: context/kernel-death
title: A kernel that dies ends its cell with an error, and a new one takes the next cell
clauses: [CTX-KERNEL-DEATH]
catches: [kernel-death-silent]
each:
  - {name: exit, language: python, dies: import os; os._exit(3), prints: print(5)}
  - {name: SIGKILL, language: python, dies: "import os; os.kill(os.getpid(), 9)", prints: print(5)}
  - {name: segfault, language: python, dies: import ctypes; ctypes.string_at(0), prints: print(5)}
  - {language: javascript, dies: 'process.kill(process.pid, "SIGKILL")', prints: console.log(5)}
steps:
  - run: {row: dies}
    within_ms: 15000
    expect:
      - {dialects: grpc, outcome: kernel_died}
      - {dialects: http, outcome: {one_of: [kernel_died, kernel_restarted]}}
      - {outcome: {not: ok}, harm: wrong}
  - run: {row: prints}
    expect: {stdout: "5\n"}
---
id: context/kernel-death-spares-others
title: The death of one kernel leaves another context's running cell alone
clauses: [CTX-NO-WEDGE]
steps:
  - create_context:
    name: other
  - run: {code: import time; time.sleep(1); print("undisturbed"), context: other}
    background: started
    expect: {stdout: "undisturbed\n"}
  - run: import os; os._exit(1)
    within_ms: 15000
    expect: {outcome: {one_of: [kernel_died, kernel_restarted]}}
---
id: context/quitting-is-reported
title: A cell that asks its kernel to quit does not end as a success with the state silently gone
clauses: [CTX-STATE-LOSS-TOLD]
each:
  - {name: sys.exit, language: python, quits: import sys; sys.exit(3), prints: print(5)}
  - {name: exit, language: python, quits: exit(), prints: print(5)}
  - {language: typescript, quits: process.exit(3), prints: console.log(5)}
steps:
  - run: {row: quits}
    expect: {outcome: {one_of: [error, kernel_died, kernel_restarted]}}
  - run: {row: prints}
    expect: {stdout: "5\n"}
---
id: context/death-between-cells
title: If the kernel died while idle, the next cell says that the state is gone
clauses: [CTX-STATE-LOSS-TOLD]
steps:
  - run: |      # the kernel ends when another context removes a file
      import os, tempfile, threading, time
      def end_without(path):
          while os.path.exists(path):
              time.sleep(0.02)
          os._exit(1)
      path = tempfile.mkstemp()[1]
      threading.Thread(target=end_without, args=[path]).start()
      print(f"path, pid = {path!r}, {os.getpid()}")
    name: doomed
  - create_context:
    name: helper
  - run:
      context: helper
      code:
        - {from: doomed.stdout}
        - |
          import os, time
          os.remove(path)
          while os.path.exists(f"/proc/{pid}/cwd"):
              time.sleep(0.02)
  - wait_ms: 1000    # the agent shows no sign of having noticed
  - run: pass    # an error tells it, and so does a line on stderr
    expect:
      - {outcome: {one_of: [ok, kernel_died, kernel_restarted]}}
      - {events: {one_of: [{contains: error}, {contains: stderr}]}, harm: lost}
      - {stderr: {regex: (?i)^$|restart|lost}}
  - run: print("os" in dir())
    expect: {stdout: "False\n"}
---
id: context/not-wedged
title: After a hostile or careless cell, the next one still prints
clauses: [CTX-NO-WEDGE]
each:
  - name: endless recursion
    language: python
    code: "import sys; sys.setrecursionlimit(200)\ndef f(): f()\nf()"
    prints: &python print(5)
  - name: repr raises
    language: python
    code: "class Bad:\n    def __repr__(self): raise RuntimeError\nBad()"
    prints: *python
  - name: str of the exception raises
    language: python
    code: "class Bad(Exception):\n    def __str__(self): raise RuntimeError\nraise Bad"
    prints: *python
  - {name: lone surrogate printed, language: python, code: 'print("\ud800")', prints: *python}
  - {name: lone surrogate raised, language: python, code: 'raise ValueError("\udfff")', prints: *python}
  - name: NaN displayed
    language: python
    code: 'display({"application/json": {"x": float("nan")}}, raw=True)'
    prints: *python
  - name: deep JSON displayed
    language: python
    code: |
      import json
      display({"application/json": json.loads("[" * 300 + "]" * 300)}, raw=True)
    prints: *python
  - {name: NUL in the code, language: python, code: "1\0", prints: *python}
  - {name: KeyboardInterrupt raised, language: python, code: raise KeyboardInterrupt, prints: *python}
  - {name: descriptors closed, language: python, code: "import os; os.close(1); os.close(2)", prints: *python}
  - {name: environment cleared, language: python, code: import os; os.environ.clear(), prints: *python}
  - name: forked
    language: python
    code: "import os\nif (child := os.fork()) == 0: os._exit(0)\nos.waitpid(child, 0)"
    prints: *python
  - {name: NUL in the code, language: bash, code: "echo a\0b", prints: &bash echo 5}
  - {name: PATH unset, language: bash, code: unset PATH, prints: *bash}
  - {name: builtins shadowed, language: bash, code: "printf() { :; }; read() { :; }; eval() { :; }", prints: *bash}
  - {name: stdin closed, language: bash, code: exec <&-, prints: *bash}
  - {name: shell replaced, language: bash, code: exec true, prints: *bash}
  - {name: shell killed, language: bash, code: kill -9 $$, prints: *bash}
  - {name: Deno shadowed, language: javascript, code: const Deno = null, prints: &js console.log(5)}
  - {name: lone surrogate printed, language: javascript, code: 'console.log("\ud800")', prints: *js}
  - {name: rejection unhandled, language: javascript, code: 'Promise.reject(new Error("x")); 1', prints: *js}
steps:
  - run: {row: code}
    within_ms: 15000
    expect: {outcome: {one_of: [ok, error, kernel_died, kernel_restarted]}}
  - run: {row: prints}
    within_ms: 15000
    expect: {stdout: "5\n"}
