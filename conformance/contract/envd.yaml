area: Sandbox variables from envd
clauses:
  - id: ENVD-FAILURE
    text: >-
      If envd is down, slow or answers nonsense, the cell is promptly refused with a bad gateway, and does not
      run.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {e2b: should, cube: must}

  - id: ENVD-RETRY
    text: After a failure of envd the next request asks again, and gets the variables.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {e2b: should, cube: must}

  - id: ENVD-ONCE
    text: A kernel that has its variables does not depend on envd again.
    source: TencentCloud/CubeSandbox examples/run-code-env-inheritance/README.md
    levels: {e2b: should, cube: must}
