area: SDKs
sdk: true
clauses:
  - id: SDK-LANG-SPELLING
    text: Every documented spelling of a language runs the cell in that language.
    source: &kernels >-
      alejandro-cedeno-10/rayito docs/site/docs/kernels.md; e2b-code-interpreter on PyPI, Sandbox.run_code
    levels: {rayito: must, rayito-e2b: must, e2b: must, cube: should}

  - id: SDK-LANG-WIRE
    text: Only the names python, bash, javascript and typescript travel to the agent.
    source: &rayito-kernels alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito: must, rayito-e2b: must}

  - id: SDK-LANG-REFUSED
    text: Any other language raises the argument error, and nothing is sent.
    source: *rayito-kernels
    levels: {rayito: must}

  - id: SDK-LANG-WITH-CONTEXT
    text: A language together with a context raises the argument error, and nothing is sent.
    source: *kernels
    levels: {rayito: must, rayito-e2b: must, e2b: must}

  - id: SDK-SHIM-LANG-REFUSED
    text: In the E2B shim any other language raises UnimplementedError, and nothing is sent.
    source: *rayito-kernels
    levels: {rayito-e2b: must}

  - id: SDK-SHIM-PYTHON-CONTEXT
    text: The E2B shim takes `python` to mean no language, so it may be given together with a context.
    source: rayito on PyPI, rayito/e2b/_compat.py
    levels: {rayito-e2b: should}

  - id: SDK-CODE-SIZE
    text: Code of more than 1 MiB raises the argument error, and nothing is sent.
    source: &rayito-code rayito on PyPI, rayito/_code_base.py
    levels: {rayito: must, rayito-e2b: must}

  - id: SDK-UNIMPLEMENTED
    text: A language that the image lacks and a bad argument raise different errors.
    source: *rayito-kernels
    levels: {rayito: must, rayito-e2b: must}

  - id: SDK-STATUS
    text: Each refusal raises the exception that the SDK's family has for its status.
    source: >-
      rayito on PyPI, rayito/_transport.py; e2b-code-interpreter on PyPI, e2b_code_interpreter/models.py;
      cubesandbox on PyPI, cubesandbox/sandbox.py
    levels: {rayito: must, rayito-e2b: must, e2b: must, cube: must}

  - id: SDK-REFUSAL-MESSAGE
    text: The exception for a refusal carries the agent's explanation.
    source: &ours cellcheck docs/sdks.md
    levels: &everyone-should {rayito: should, rayito-e2b: should, e2b: should, cube: should}

  - id: SDK-DEADLINE
    text: The SDK sends the timeout to the agent, and gives up by itself only 15 s after it.
    source: *rayito-code
    levels: {rayito: must, rayito-e2b: must}

  - id: SDK-CLIENT-TIMEOUT
    text: Where the client keeps a cell's timeout, the SDK raises its timeout error then, even amid output.
    source: e2b-code-interpreter on PyPI, Sandbox.run_code
    levels: {e2b: must, cube: should}

  - id: SDK-CALLBACKS
    text: The callbacks get each output, result and error, while the cell is still running.
    source: &run-code the docstring of Sandbox.run_code in rayito, e2b-code-interpreter and cubesandbox on PyPI
    levels: &everyone-must {rayito: must, rayito-e2b: must, e2b: must, cube: must}

  - id: SDK-ENVS
    text: Per-call variables reach the cell.
    source: *run-code
    levels: *everyone-must

  - id: SDK-ENVS-TOO-OLD
    text: An SDK that is too old to take per-call variables raises, and does not run the cell without them.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: *everyone-should

  - id: SDK-UNKNOWN-FIELD
    text: A field that the SDK does not know is ignored, so that a newer agent can add one.
    source: *ours
    levels: *everyone-should

  - id: SDK-UNKNOWN-EVENT
    text: An event that the SDK does not know is skipped, so that a newer agent can add one.
    source: *ours
    levels: *everyone-should

  - id: SDK-STREAM-CUT
    text: A stream that closes before its last event raises, and never passes for the whole output.
    source: *rayito-code
    levels: {rayito: must, rayito-e2b: must, e2b: should, cube: should}

  - id: SDK-STREAM-RESET
    text: A stream that breaks raises one of the SDK's own exceptions, unless the SDK recovers all of it.
    source: *ours
    levels: *everyone-should

  - id: SDK-TEXT-INTACT
    text: Output is intact when the agent sends UTF-8 unescaped, as CubeSandbox's does.
    source: https://github.com/TencentCloud/CubeSandbox/pull/1323
    levels: {e2b: should, cube: should}

  - id: SDK-OLD-AGENT
    text: What an old agent can do works with a newer SDK, and its refusals are passed on as they are.
    source: alejandro-cedeno-10/rayito docs/site/docs/limits.md and kernels.md
    levels: {rayito: must, rayito-e2b: must}

  - id: SDK-OLD-AGENT-LANGUAGE
    text: A cell in another language is never given to an agent that would run it as Python.
    source: *ours
    levels: {rayito: should, rayito-e2b: should}
