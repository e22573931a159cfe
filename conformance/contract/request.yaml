area: Requests and refusals
indirect: true
clauses:
  - id: REQUEST-CODE-LIMIT
    text: Code of up to 1 MiB is run, and longer code is refused as an invalid argument.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    indirect: false
    findings:
      wrong: Only part of a long cell runs.
      other: The limit of 1 MiB of code is not kept.

  - id: REQUEST-CODE-WHOLE
    text: Long code is run to its end or refused, and never cut short.
    source: cellcheck
    levels: {all: should}
    findings:
      wrong: A long cell whose last line fails reads as a success.

  - id: REQUEST-PRIVATE
    text: The message of a refusal holds none of the request's code, variables or working directory.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      leak: A refusal repeats the request's code, variables or directory.
      other: A bad request is not refused as an invalid argument.

  - id: REQUEST-IDLE-CONNECTION
    text: >-
      A connection stays open between calls for longer than 5 s, a web server's usual limit, at which a pooling
      client or proxy sends into one that is closing.
    source: https://github.com/e2b-dev/code-interpreter/commit/cbe4a51
    levels: {e2b: should}
    findings:
      other: A connection that is idle for a few seconds is closed.

  - id: REQUEST-EMPTY-CODE
    text: >-
      Empty code ends at once with no output and no error; CubeSandbox may refuse it as an invalid argument
      instead.
    source: >-
      e2b-dev/code-interpreter template/server/main.py; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/lightweight-code-interpreter/server.py
    levels: {all: should}
    findings:
      hang: A cell with no code never ends.
      other: Empty code is refused, or gives output.

  - id: REQUEST-NULL-FIELDS
    text: An optional request field that is null counts as absent.
    source: e2b-dev/code-interpreter python/e2b_code_interpreter/code_interpreter_sync.py
    levels: {e2b: must, cube: must}
    findings:
      other: A request field that is null is not taken as absent.

  - id: REQUEST-UNKNOWN-FIELD
    text: A request field that the agent does not know is ignored.
    source: https://github.com/TencentCloud/CubeSandbox/issues/934
    levels: {all: should}
    findings:
      other: A request field that the agent does not know is refused.

  - id: REQUEST-MALFORMED
    text: >-
      A malformed request or an unknown route is promptly refused as the caller's mistake, and the agent goes
      on serving.
    source: https://github.com/TencentCloud/CubeSandbox/issues/934
    levels: {all: should}
    findings:
      hang: A malformed request gets no answer, or blocks the next.
      other: A malformed request or an unknown route is not refused as the caller's mistake.
