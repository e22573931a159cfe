id: bash/exit-code
title: A failing last command is an error with no name and the status as its value
clauses: [BASH-EXIT-CODE]
tidy: true
catches: [bash-exit-ignored]
language: bash
steps:
  - run: echo a; (exit 7)
    expect:
      - {stdout: "a\n", error: {name: "", value: "7"}}
      - {outcome: {not: ok}, harm: wrong}
  - run: "false"
    expect:
      - {error: {name: "", value: "1"}}
      - {outcome: {not: ok}, harm: wrong}
  - run: no-such-command
    expect:
      - {error: {name: "", value: "127"}}
      - {outcome: {not: ok}, harm: wrong}
  - run: (exit 255)
    expect:
      - {error: {name: "", value: "255"}}
      - {outcome: {not: ok}, harm: wrong}
  - run: sh -c 'kill -TERM $$'
    expect:
      - {error: {name: "", value: "143"}}
      - {outcome: {not: ok}, harm: wrong}
  - run: "true"    # a status does not stick
---
id: bash/last-command-decides
title: An earlier failure neither stops the cell nor fails it
clauses: [BASH-LAST-COMMAND]
tidy: true
catches: [bash-errexit]
language: bash
steps:
  - run: |
      false
      echo after
    expect: {stdout: "after\n"}
  - run: false | true
  - run: true | false
    expect:
      - {error: {value: "1"}}
      - {outcome: {not: ok}, harm: wrong}
---
id: bash/exit
title: A cell that ends the shell reports its status, and the next cell gets a new shell
clauses: [BASH-EXIT, CTX-STATE-LOSS-TOLD]
language: bash
each:
  - {name: exit, code: echo before; exit 3; echo after, status: "3"}
  - {name: errexit, code: "set -e\necho before\nfalse\necho after", status: "1"}
  - {name: exit in a function, code: "quit() { exit 4; }; echo before; quit", status: "4"}
steps:
  - run: v=4
  - run: {row: code}
    expect:
      - {stdout: "before\n", error: {name: "", value: {row: status}}}
      - {outcome: {not: ok}, harm: wrong}
      - {clause: CTX-STATE-LOSS-TOLD, stderr: {regex: (?i)restart|lost}}
  - run: echo "[$v]"
    expect: {stdout: "[]\n"}
---
id: bash/errexit-as-in-a-script
title: Under set -e, a failure that a script would survive does not end the shell
clauses: [BASH-EXIT]
language: bash
steps:
  - run: set -e; v=kept; if false; then :; fi; false || true
  - run: echo $v
    expect: {stdout: "kept\n", harm: lost}
  - run: false; echo not reached
    expect:
      - {stdout: "", error: {value: "1"}}
      - {outcome: {not: ok}, harm: wrong}
