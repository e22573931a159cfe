area: Sandbox variables from envd
indirect: true
clauses:
  - id: ENVD-FAILURE
    text: >-
      If envd is down, slow or answers nonsense, the cell is promptly refused with a bad gateway, and does not
      run.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {e2b: should, cube: must}
    findings:
      wrong: When envd refuses or answers nonsense, the cell runs without the sandbox's variables.
      hang: When envd is silent, a cell never answers.
      other: A failure of envd is not reported as a bad gateway that names it.

  - id: ENVD-RETRY
    text: After a failure of envd the next request asks again, and gets the variables.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {e2b: should, cube: must}
    findings:
      lost: After one failure of envd, the sandbox's variables never arrive.
      other: After a failure of envd, the next cell fails too.

  - id: ENVD-ONCE
    text: A kernel that has its variables does not depend on envd again.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {e2b: should, cube: must}
    findings:
      other: A kernel that has its variables fails when envd does.
