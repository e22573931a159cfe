area: Commands beside cells
indirect: true
clauses:
  - id: CMD-RUN
    text: A command's stdout, stderr and exit code reach its caller.
    source: alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A failing command reads as a success.
      lost: A command's output is lost.
      other: A command's output or exit code is not as it gave them.
    explains: [CMD-*]

  - id: CMD-TRUE
    text: However a command ends, its output arrives once, whole and in order, and its exit code is its own.
    source: cellcheck
    levels: {all: should}
    findings:
      lost: Something that a command wrote does not arrive as it was.
      wrong: A command's output is repeated or out of order, or its exit code is false.

  - id: CMD-ENV
    text: A command sees the sandbox's variables as a cell does, under its own.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md; TencentCloud/CubeSandbox
      examples/run-code-env-inheritance/README.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A command runs without the variables that it was given.
      leak: A command's variable is still there for the next command.
      other: A command does not see the sandbox's variables.

  - id: CMD-SEPARATE
    text: Commands and cells share files, but neither sees the other's variables.
    source: cellcheck
    levels: {all: should}
    findings:
      leak: A cell sees a command's variables, or a command a cell's.
      other: Commands and cells do not share files.

  - id: CMD-CWD
    text: A command runs in the working directory that it names.
    source: alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A command runs in another directory than the one that it names.

  - id: CMD-TIMEOUT
    text: A command that outlasts its timeout is ended, and reported as timed out.
    source: alejandro-cedeno-10/rayito openspec/specs/process-lifecycle/spec.md
    levels: {all: must, e2b: should, cube: should}
    findings:
      hang: A command runs on past its timeout.
      other: A command's timeout is not reported as one.
