area: Lifecycle hooks, pause and snapshots
clauses:
  - id: HOOK-READY
    text: >-
      `ready` succeeds once the Python kernel is up, changes the phase once, and is illegal after `run`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: HOOK-VALIDATE
    text: >-
      `validate` runs a real cell in the background, and then reports it validated without changing the phase.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: HOOK-RUN
    text: The first `run` installs the token and the sandbox id, and a second one changes nothing.
    source: alejandro-cedeno-10/rayito crates/rayd/src/hooks/mod.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: HOOK-RUN-NOT-READY
    text: >-
      From the moment that `run` has answered until the default kernel has been replaced, `kernel_ready` is
      false.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: HOOK-RUN-BAD
    text: A `run` with a bad payload is used up, and leaves the sandbox with no token.
    source: alejandro-cedeno-10/rayito crates/rayd/src/hooks/mod.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: HOOK-PHASES
    text: >-
      `suspend` and `resume` change the phase and their generation only where that is legal, and may be
      repeated.
    source: alejandro-cedeno-10/rayito openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: HOOK-TERMINATE
    text: >-
      `terminate` is taken in any phase.
    source: alejandro-cedeno-10/rayito crates/rayd/src/hooks/mod.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PAUSE-STREAMS
    text: >-
      `suspend` ends open streams and refuses new ones as unavailable, with the message `suspending`.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PAUSE-CELL
    text: A cell is not interrupted by a pause, and Reattach delivers the rest of it.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PAUSE-STATE
    text: Every context keeps its state across a pause.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PAUSE-TIMEOUT
    text: A timeout does not count the time of a pause, and runs on after it.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PAUSE-RESEED
    text: >-
      Soon after `resume`, `random` and `numpy.random` are reseeded in every Python context, after its running
      cell if it has one.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: PAUSE-STATE-LOST
    text: >-
      If a kernel does not answer at `resume`, `kernel_state_lost` is true until the next one, and that
      context alone is restarted.
    source: alejandro-cedeno-10/rayito openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: SNAPSHOT-FRESH
    text: Two sandboxes from one snapshot draw different random numbers and have different kernel keys.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: SANDBOX-TIMEOUT
    text: >-
      Past the deadline that `run` set, open cell streams end and calls other than Health are refused as a
      failed precondition, with the message `sandbox_timeout`.
    source: alejandro-cedeno-10/rayito openspec/specs/sandbox-timeout/spec.md
    levels: {rayito-0.3: must}

  - id: SANDBOX-USER
    text: >-
      Cells and commands run as the sandbox's default user, and unless told otherwise start in its home or in
      the directory that `run` named.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: SIDECAR-DEATH
    text: >-
      If the process that supervises the kernels dies, every cell ends with `KernelDied`, created contexts are
      forgotten, and `kernel_ready` is false until the default context is back with the sandbox's variables.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: SIDECAR-NOT-READY
    text: >-
      While that process is being replaced, a cell is refused as unavailable, with a message that starts
      `kernel not ready`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
