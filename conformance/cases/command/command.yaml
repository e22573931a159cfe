id: command/output-and-status
title: A command's two streams and its exit code arrive
clauses: [CMD-RUN]
catches: [command-exit-ignored]
steps:
  - command: echo out; echo err >&2
    expect: {stdout: "out\n", stderr: "err\n", exit_code: 0}
  - command: echo before; exit 7
    expect:
      - {stdout: "before\n", exit_code: 7}
      - {outcome: {not: ok}, harm: wrong}
  - command: cat; seq 100000
    expect: {stdout: {lines: 100000, ends_with: "\n100000\n"}, harm: lost}
---
id: command/cwd
title: A command runs in the directory that it names
clauses: [CMD-CWD]
catches: [command-cwd-ignored]
steps:
  - command: {code: pwd, cwd: /usr}
    expect: {stdout: "/usr\n", harm: wrong}
---
id: command/timeout
title: A command is ended at its timeout
clauses: [CMD-TIMEOUT]
catches: [command-timeout-ignored]
steps:
  - command: {code: sleep 100000, timeout_ms: 500, send_timeout: true}
    within_ms: 10000
    expect: {outcome: {one_of: [timed_out, deadline_exceeded]}}
---
id: command/same-variables-as-a-cell
title: A command and a cell see the same sandbox variable, and a command's own covers it once
clauses: [CMD-ENV]
catches: [command-env-ignored]
sandbox: {envs: {HUE: teal}}
steps:
  - run: {code: import os; print(os.getenv("HUE")), context: none}
    name: cell
    expect: {stdout: "teal\n", control: true}
  - command: {code: printenv HUE, envs: {HUE: red}}
    expect: {stdout: "red\n", harm: wrong}
  - command: printenv HUE
    expect:
      - {stdout: {same_as: cell}}
      - {stdout: {not_contains: red}, harm: leak}
---
id: command/apart-from-cells
title: A command reads a cell's file, and neither gets the other's variables
clauses: [CMD-SEPARATE]
steps:
  - run: |
      import os, tempfile
      os.environ["FROM_CELL"] = "set"
      note = tempfile.NamedTemporaryFile("w", buffering=1)
      print("shared", file=note)
      print(note.name, end="")
    name: note
  - command:
      code: cat "$NOTE"; echo ${FROM_CELL-unset}
      envs: {NOTE: {from: note.stdout}}
    expect:
      - {stdout: "shared\nunset\n"}
      - {stdout: {not_contains: "\nset"}, harm: leak}
  - run: note.close(); print(os.getenv("NOTE"))
    expect:
      - {stdout: "None\n"}
      - {stdout: {not_contains: /}, harm: leak}
