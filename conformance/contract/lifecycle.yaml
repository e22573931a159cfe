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
      `resume` reseeds `random` and `numpy.random` in every Python context, after its running cell if it has
      one.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}

  - id: SNAPSHOT-FRESH
    text: Two sandboxes from one snapshot draw different random numbers and have different kernel keys.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
