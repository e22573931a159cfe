id: bash/stderr
title: Bash's stderr is not mixed into its stdout
clauses: [BASH-STDERR]
tidy: true
language: bash
steps:
  - run: echo out; echo err >&2
    expect: {stdout: "out\n", stderr: "err\n"}
  - run: no-such-command
    expect: {outcome: {one_of: [ok, error]}, stdout: "", stderr: {contains: no-such-command}}
---
id: bash/stdin-is-empty
title: Commands that read get end of file at once, and do not eat the rest of the cell
clauses: [BASH-STDIN]
language: bash
steps:
  - run: |
      cat
      read -r line || echo "no line"
      echo rest
    within_ms: 5000
    expect: {stdout: "no line\nrest\n"}
  - run: echo next
    expect: {stdout: "next\n"}
---
id: bash/incomplete-input
title: Unfinished syntax is an error, and does not swallow the next cell
clauses: [BASH-SYNTAX]
tidy: true
catches: [bash-errexit]
language: bash
each:
  - {name: open if, code: if true; then}
  - {name: open quote, code: echo "unfinished}
  - {name: open pipe, code: echo a |}
  - {name: stray keyword, code: fi}
steps:
  - run: v=kept
  - run: {row: code}
    within_ms: 5000
    expect:
      - {outcome: error, error: {value: "2"}}
      - {outcome: {not: ok}, harm: wrong}
  - run: echo $v
    within_ms: 5000
    expect: {stdout: "kept\n", harm: lost}
---
id: bash/trailing-backslash
title: A backslash at the very end does not join a cell to the next
clauses: [BASH-SYNTAX]
tidy: true
language: bash
steps:
  - run: printf x \
    within_ms: 5000
    expect: {outcome: {one_of: [ok, error]}}
  - run: echo next
    within_ms: 5000
    expect: {stdout: "next\n"}
---
id: bash/verbatim
title: Text that an interactive shell would alter runs as in a script
clauses: [BASH-VERBATIM]
tidy: true
language: bash
each:
  - {name: tab in a heredoc, code: "cat <<END\na\tb\nEND", stdout: "a\tb\n", harm: wrong}
  - {name: indented heredoc, code: "cat <<-END\n\tindented\n\tEND", stdout: "indented\n", harm: wrong}
  - {name: exclamation mark, code: echo "hi!there", stdout: "hi!there\n", harm: wrong}
  - {name: background job, code: sleep 0 & wait; echo done, stdout: "done\n"}
  - name: long line
    code: ["line=", {repeat: x, times: 100000}, "; echo ${#line}"]
    stdout: "100000\n"
    harm: wrong
  - {name: comment last, code: "echo a # no newline follows", stdout: "a\n", harm: wrong}
  - {name: no terminal, code: "[ -t 1 ] || echo piped", stdout: "piped\n"}
steps:
  - run: {code: {row: code}}
    within_ms: 10000
    expect:
      - {stdout: {row: stdout}, harm: {row: harm}}
      - {stderr: ""}
---
id: bash/carry-over
title: Variables, arrays, functions, options and the directory last from cell to cell
clauses: [BASH-CARRY-OVER]
language: bash
steps:
  - run: |
      export EXPORTED=1
      declare -A table=([key]=value)
      greet() { echo "hello $1"; }
      set -o pipefail
      shopt -s nullglob
      cd /usr
  - run: sh -c 'echo $EXPORTED'; echo "${table[key]}"; greet you; echo no-such-*; pwd
    expect: {stdout: "1\nvalue\nhello you\n\n/usr\n", harm: lost}
  - run: false | true
    expect: {error: {value: "1"}}
---
id: bash/tracing
title: Tracing carries over, and shows the cell's commands only
clauses: [BASH-CARRY-OVER]
language: bash
steps:
  - run: set -x
  - run: echo traced
    within_ms: 10000
    expect: {stdout: "traced\n", stderr: {regex: '^\++ echo traced\n$'}}
---
id: bash/prompt-settings
title: Changing the prompt neither hangs a cell nor shows in its output
clauses: [BASH-NO-PROMPT]
language: bash
steps:
  - run: PS1='> '; PS2='>> '; PROMPT_COMMAND='echo prompt'
    within_ms: 5000
    expect: {stdout: ""}
  - run: echo up
    within_ms: 5000
    expect: {stdout: "up\n", stderr: ""}
---
id: bash/terminal-type
title: A context whose TERM is xterm gives plain output
clauses: [BASH-NO-PROMPT]
language: bash
dialects: grpc
context: {envs: {TERM: xterm}}
steps:
  - run: echo $TERM 31
    expect: {stdout: "xterm 31\n", stderr: ""}
---
id: bash/prompt-in-bashrc
title: A prompt set in ~/.bashrc does not keep bash from starting
clauses: [BASH-NO-PROMPT]
needs: [bash]
dialects: grpc
steps:
  - run: |
      import pathlib, tempfile
      home = tempfile.TemporaryDirectory()
      pathlib.Path(home.name, ".bashrc").write_text("PS1='> '\n")
      print(home.name, end="")
    name: home
  - create_context: {language: bash, envs: {HOME: {from: home.stdout}}}
    name: shell
  - run: {code: echo up, context: shell}
    within_ms: 10000
    expect: {stdout: "up\n"}
clean_up:
  - run: home.cleanup()
