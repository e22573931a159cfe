area: Lifecycle hooks, pause and snapshots
indirect: true
clauses:
  - id: HOOK-READY
    text: >-
      `ready` succeeds once the Python kernel is up, changes the phase once, and is illegal after `run`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The `ready` hook does not report the phase as documented.

  - id: HOOK-VALIDATE
    text: >-
      `validate` runs a real cell in the background, and then reports it validated without changing the phase.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The `validate` hook does not report a cell that ran.

  - id: HOOK-RUN
    text: The first `run` installs the token and the sandbox id, and a second one changes nothing.
    source: alejandro-cedeno-10/rayito crates/rayd/src/hooks/mod.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      wrong: A cell is served before `run` has installed a token, or a second `run` takes effect.
      other: The `run` hook does not set the sandbox up exactly once.

  - id: HOOK-RUN-NOT-READY
    text: >-
      From the moment that `run` has answered until the default kernel has been replaced, `kernel_ready` is
      false.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Health calls the kernel ready while `run` is still replacing it.

  - id: HOOK-RUN-BAD
    text: A `run` with a bad payload is used up, and leaves the sandbox with no token.
    source: alejandro-cedeno-10/rayito crates/rayd/src/hooks/mod.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      wrong: A cell is served after a `run` with a bad payload.
      other: A `run` with a bad payload is not reported as such, or can be tried again.

  - id: HOOK-PHASES
    text: >-
      `suspend` and `resume` change the phase and their generation only where that is legal, and may be
      repeated.
    source: alejandro-cedeno-10/rayito openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: >-
        `suspend` or `resume` reports the wrong outcome, phase or generation.

  - id: HOOK-TERMINATE
    text: >-
      `terminate` is taken in any phase.
    source: alejandro-cedeno-10/rayito crates/rayd/src/hooks/mod.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The `terminate` hook is not taken.

  - id: PAUSE-STREAMS
    text: >-
      `suspend` ends open streams and refuses new ones as unavailable, with the message `suspending`.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      hang: A stream stays open through `suspend`.
      other: A pause does not end or refuse streams with the message `suspending`, which SDKs wait for.

  - id: PAUSE-CELL
    text: A cell is not interrupted by a pause, and Reattach delivers the rest of it.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      lost: Output of a cell that ran through a pause is lost.
      hang: A cell does not go on after a pause.
      other: A cell that ran through a pause cannot be followed to its end.

  - id: PAUSE-STATE
    text: Every context keeps its state across a pause.
    source: >-
      alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md; alejandro-cedeno-10/rayito
      openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      lost: A pause costs a context its state.
      other: A context does not go on from where it was after a pause.

  - id: PAUSE-TIMEOUT
    text: A timeout does not count the time of a pause, and runs on after it.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      hang: A cell's timeout never fires after a pause.
      other: A pause uses up a cell's timeout.

  - id: PAUSE-RESEED
    text: >-
      Soon after `resume`, `random` and `numpy.random` are reseeded in every Python context, after its running
      cell if it has one.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: After a resume, Python's random numbers are not drawn afresh.

  - id: PAUSE-STATE-LOST
    text: >-
      If a kernel does not answer at `resume`, `kernel_state_lost` is true until the next one, and that
      context alone is restarted.
    source: alejandro-cedeno-10/rayito openspec/specs/suspend-resume/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      hang: A kernel that was lost in a pause is never replaced.
      lost: A kernel that was lost in a pause costs another context its state.
      other: >-
        `kernel_state_lost` does not tell whether a kernel was lost in the last pause.

  - id: SNAPSHOT-FRESH
    text: Two sandboxes from one snapshot draw different random numbers and have different kernel keys.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      leak: Two sandboxes from one snapshot share a kernel's signing key.
      wrong: Two sandboxes from one snapshot draw the same random numbers.
      other: A sandbox from a snapshot cannot draw a random number.

  - id: SANDBOX-TIMEOUT
    text: >-
      Past the deadline that `run` set, open cell streams end and calls other than Health are refused as a
      failed precondition, with the message `sandbox_timeout`.
    source: alejandro-cedeno-10/rayito openspec/specs/sandbox-timeout/spec.md
    levels: {rayito-0.3: must}
    findings:
      hang: A cell's stream stays open past the sandbox's deadline.
      other: Past the sandbox's deadline, calls are not refused with `sandbox_timeout`.

  - id: SANDBOX-USER
    text: >-
      Cells and commands run as the sandbox's default user, and unless told otherwise start in its home or in
      the directory that `run` named.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: Cells or commands do not run as the default user, or start in another directory.

  - id: SIDECAR-DEATH
    text: >-
      If the process that supervises the kernels dies, every cell ends with `KernelDied`, created contexts are
      forgotten, and `kernel_ready` is false until the default context is back with the sandbox's variables.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      wrong: A cell that the sidecar's death ended reads as a success.
      hang: A cell never ends after the sidecar has died.
      other: The sandbox does not report the sidecar's death, or does not recover from it.

  - id: SIDECAR-NOT-READY
    text: >-
      While that process is being replaced, a cell is refused as unavailable, with a message that starts
      `kernel not ready`.
    source: alejandro-cedeno-10/rayito openspec/specs/code-execution/spec.md
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: A cell sent while the sidecar is down is not refused with `kernel not ready`, which SDKs parse.
