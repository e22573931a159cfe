area: SDKs
sdk: true
clauses:
  - id: SDK-LANG-SPELLING
    text: Every documented spelling of a language runs the cell in that language.
    source: &kernels >-
      alejandro-cedeno-10/rayito docs/site/docs/kernels.md; e2b-code-interpreter on PyPI, Sandbox.run_code
    levels: {rayito: must, rayito-e2b: must, e2b: must, cube: should}
    findings:
      wrong: The SDK has a cell run in another language than the one that it names.
      other: The SDK refuses a documented spelling of a language.

  - id: SDK-LANG-WIRE
    text: Only the names python, bash, javascript and typescript travel to the agent.
    source: &rayito-kernels alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito: must, rayito-e2b: must}
    findings:
      other: The SDK sends a language's name as it was typed.

  - id: SDK-LANG-REFUSED
    text: Any other language raises the argument error, and nothing is sent.
    source: *rayito-kernels
    levels: {rayito: must}
    findings:
      other: The SDK does not refuse an unknown language before it sends.

  - id: SDK-LANG-WITH-CONTEXT
    text: A language together with a context raises the argument error, and nothing is sent.
    source: *kernels
    levels: {rayito: must, rayito-e2b: must, e2b: must}
    findings:
      other: The SDK does not refuse a language together with a context before it sends.

  - id: SDK-SHIM-LANG-REFUSED
    text: In the E2B shim any other language raises UnimplementedError, and nothing is sent.
    source: *rayito-kernels
    levels: {rayito-e2b: must}
    findings:
      wrong: The shim has a cell in an unknown language run as Python.
      other: The shim does not raise UnimplementedError for another language.

  - id: SDK-SHIM-PYTHON-CONTEXT
    text: The E2B shim takes `python` to mean no language, so it may be given together with a context.
    source: rayito on PyPI, rayito/e2b/_compat.py
    levels: {rayito-e2b: should}
    findings:
      other: The shim refuses `python` together with a context.

  - id: SDK-CODE-SIZE
    text: Code of more than 1 MiB raises the argument error, and nothing is sent.
    source: &rayito-code rayito on PyPI, rayito/_code_base.py
    levels: {rayito: must, rayito-e2b: must}
    findings:
      other: The SDK does not refuse more than 1 MiB of code before it sends.

  - id: SDK-UNIMPLEMENTED
    text: A language that the image lacks and a bad argument raise different errors.
    source: *rayito-kernels
    levels: {rayito: must, rayito-e2b: must}
    findings:
      other: The SDK raises the same error for a missing language and a bad argument.

  - id: SDK-STATUS
    text: Each refusal raises the exception that the SDK's family has for its status.
    source: >-
      rayito on PyPI, rayito/_transport.py; e2b-code-interpreter on PyPI, e2b_code_interpreter/models.py;
      cubesandbox on PyPI, cubesandbox/sandbox.py
    levels: {rayito: must, rayito-e2b: must, e2b: must, cube: must}
    findings:
      wrong: The SDK returns a refusal as a success.
      other: A refusal raises another exception than the SDK's family has for it.

  - id: SDK-REFUSAL-MESSAGE
    text: The exception for a refusal carries the agent's explanation.
    source: &ours cellcheck docs/sdks.md
    levels: &everyone-should {rayito: should, rayito-e2b: should, e2b: should, cube: should}
    findings:
      other: The SDK's exception lacks the agent's explanation.

  - id: SDK-DEADLINE
    text: The SDK sends the timeout to the agent, and gives up by itself only 15 s after it.
    source: *rayito-code
    levels: {rayito: must, rayito-e2b: must}
    findings:
      hang: The SDK waits for ever for an agent that never ends a cell.
      other: The SDK does not send the timeout, or does not give up 15 s after it.

  - id: SDK-CLIENT-TIMEOUT
    text: Where the client keeps a cell's timeout, the SDK raises its timeout error then, even amid output.
    source: e2b-code-interpreter on PyPI, Sandbox.run_code
    levels: {e2b: must, cube: should}
    findings:
      hang: The SDK does not keep a cell's timeout, and waits for ever.
      other: The SDK does not raise its timeout error when a cell's time is up.

  - id: SDK-CALLBACKS
    text: The callbacks get each output, result and error, while the cell is still running.
    source: &run-code the docstring of Sandbox.run_code in rayito, e2b-code-interpreter and cubesandbox on PyPI
    levels: &everyone-must {rayito: must, rayito-e2b: must, e2b: must, cube: must}
    findings:
      lost: The SDK's callbacks miss output, results or errors.
      other: The SDK's callbacks are not called while the cell runs.

  - id: SDK-ENVS
    text: Per-call variables reach the cell.
    source: *run-code
    levels: *everyone-must
    findings:
      wrong: The SDK drops per-call variables, and the cell runs without them.

  - id: SDK-ENVS-TOO-OLD
    text: An SDK that is too old to take per-call variables raises, and does not run the cell without them.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: *everyone-should
    findings:
      wrong: An SDK that has no per-call variables runs the cell without them.

  - id: SDK-UNKNOWN-FIELD
    text: A field that the SDK does not know is ignored, so that a newer agent can add one.
    source: *ours
    levels: *everyone-should
    findings:
      other: A field from a newer agent breaks the SDK.

  - id: SDK-UNKNOWN-EVENT
    text: An event that the SDK does not know is skipped, so that a newer agent can add one.
    source: *ours
    levels: *everyone-should
    findings:
      other: An event from a newer agent breaks the SDK.

  - id: SDK-STREAM-CUT
    text: A stream that closes before its last event raises, and never passes for the whole output.
    source: *rayito-code
    levels: {rayito: must, rayito-e2b: must, e2b: should, cube: should}
    findings:
      lost: The SDK passes a stream that closed early for the cell's whole output.
      other: A stream that closes early raises none of the SDK's own exceptions.

  - id: SDK-STREAM-RESET
    text: A stream that breaks raises one of the SDK's own exceptions, unless the SDK recovers all of it.
    source: *ours
    levels: *everyone-should
    findings:
      lost: The SDK passes a broken stream for the cell's whole output.
      other: A broken stream raises an exception that is not the SDK's own.

  - id: SDK-TEXT-INTACT
    text: Output is intact when the agent sends UTF-8 unescaped, as CubeSandbox's does.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {e2b: should, cube: should}
    findings:
      wrong: The SDK alters output that the agent sends as plain UTF-8.
      other: The SDK raises on output that the agent sends as plain UTF-8.

  - id: SDK-OLD-AGENT
    text: What an old agent can do works with a newer SDK, and its refusals are passed on as they are.
    source: alejandro-cedeno-10/rayito docs/site/docs/limits.md and kernels.md
    levels: {rayito: must, rayito-e2b: must}
    findings:
      other: The SDK does not work with an older agent, or hides its refusals.

  - id: SDK-OLD-AGENT-LANGUAGE
    text: A cell in another language is never given to an agent that would run it as Python.
    source: *ours
    levels: {rayito: should, rayito-e2b: should}
    findings:
      wrong: The SDK lets an 0.1 agent run a bash cell as Python, and does not say so.
