id: command/every-ending
title: However a command ends, its output arrives once, whole and in order, and its exit code is its own
clauses: [CMD-TRUE, CMD-ENV, CMD-TIMEOUT]
needs: [wire]
steps:
  - command:
      code: &says |
        echo out 1
        echo out 2
        echo err 1 >&2; echo err 2 >&2
    expect:
      - {outcome: {not: error}, harm: wrong}
      - &all {stdout: {contains: [out 1, out 2]}, output: {contains: [err 1, err 2]}, harm: lost}
      - &once {output: {not: {regex: '(out \d|err \d).*\1|out 2.*out 1|err 2.*err 1'}}, harm: wrong}
  - command: {code: [*says, exit 42]}
    expect:
      - {exit_code: 42, harm: wrong}
      - *all
      - *once
  - command: {code: [*says, sleep 100000], timeout_ms: 2000, send_timeout: true}
    expect:
      - {clause: CMD-TIMEOUT, outcome: {one_of: [timed_out, deadline_exceeded]}, elapsed_ms: {min: 1500}}
      - *all
      - *once
  - command: {code: echo $A $B, envs: {A: one, B: two}}
    expect: {clause: CMD-ENV, stdout: "one two\n", harm: wrong}
