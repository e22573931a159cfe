id: language/r
title: An R cell prints, and has the sandbox's variables under its call's
clauses: [ENV-SANDBOX, STREAM-STDOUT, ENV-CALL, ENV-SCOPE, ENV-SANDBOX-OVERRIDE]
language: r
dialects: http
sandbox: {envs: {HUE: teal}}
steps:
  - run: {code: print("hello"), language: r}
    expect: {clause: STREAM-STDOUT, stdout: "[1] \"hello\"\n"}
  - run: {code: &hue 'cat(Sys.getenv("HUE"))', language: r}
    expect: {stdout: teal, harm: lost}
  - run: {code: &probe 'cat(Sys.getenv("PROBE", "unset"))', language: r, envs: {PROBE: once}}
    expect: {clause: ENV-CALL, stdout: once, harm: wrong}
  - run: {code: *probe, language: r}
    expect: {clause: ENV-SCOPE, stdout: {not_contains: once}, harm: leak}
  - run: {code: *hue, language: r, envs: {HUE: red}}
    expect: {clause: ENV-SANDBOX-OVERRIDE, stdout: red, harm: wrong}
  - run: {code: *hue, language: r}
    expect:
      - {clause: ENV-SANDBOX-OVERRIDE, stdout: {one_of: [teal, red]}, harm: lost}
      - {clause: ENV-SANDBOX-OVERRIDE, stdout: {not_contains: red}, harm: leak}
