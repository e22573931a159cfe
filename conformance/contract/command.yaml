area: Commands beside cells
clauses:
  - id: CMD-RUN
    text: A command's stdout, stderr and exit code reach its caller.
    source: alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md
    levels: {all: must, e2b: should, cube: should}

  - id: CMD-ENV
    text: A command sees the sandbox's variables as a cell does, under its own.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/README.md
    levels: {all: must, e2b: should, cube: should}

  - id: CMD-SEPARATE
    text: Commands and cells share files, but neither sees the other's variables.
    source: cellcheck
    levels: {all: should}

  - id: CMD-CWD
    text: A command runs in the working directory that it names.
    source: alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md
    levels: {all: must, e2b: should, cube: should}

  - id: CMD-TIMEOUT
    text: A command that outlasts its timeout is ended, and reported as timed out.
    source: alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md
    levels: {all: must, e2b: should, cube: should}
