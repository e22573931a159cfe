id: python/indented-and-escaped
title: A cell may be indented as a whole, and may leave a line to the shell
clauses: [PY-INDENTED, PY-SHELL-ESCAPE]
catches: [plain-python]
steps:
  # The first cell of a context is where an agent sets the sandbox's variables.
  - run: "\n    import os\n    for n in 1, 2:\n        print(n)\n    "
    expect: {stdout: "1\n2\n"}
  - run: {code: "\n    import os\n    print(os.getenv('PROBE'))\n    ", envs: {PROBE: seen}}
    expect: {stdout: "seen\n"}
  - run: import os; print(os.getcwd(), end="")
    name: here
  - run: "!pwd -P | tr -d '\\n'"
    expect: {clause: PY-SHELL-ESCAPE, outcome: ok, stdout: {same_as: here}}
