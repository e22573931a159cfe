id: lifecycle/cell-outlives-a-pause
title: A cell runs on through a pause, and all its output can be had afterwards
clauses: [PAUSE-CELL]
catches: [suspend-restarts]
needs: [wire]
each:
  - {language: python, code: 'import time; print("before", flush=True); time.sleep(1.5); print("after")'}
  - {language: bash, code: echo before; sleep 1.5; echo after}
  - language: typescript
    code: console.log("before"); await new Promise((wake) => setTimeout(wake, 1500)); console.log("after")
steps:
  - run: {row: code}
    name: cell
    background: output
    expect: {outcome: unavailable}
  - pause:
  - await: cell
  - resume:
  - reattach: {execution: cell, from_seq: 1}
    expect: {stdout: "before\nafter\n"}
---
id: lifecycle/state-outlives-a-pause
title: What a context defined before a pause is there after it
clauses: [PAUSE-STATE]
catches: [suspend-restarts]
each:
  - {language: python, set: kept = 42, show: print(kept)}
  - {language: bash, set: kept=42, show: echo $kept}
  - {language: javascript, set: let kept = 42, show: console.log(kept)}
steps:
  - run: {row: set}
  - pause:
  - resume:
  - run: {row: show}
    expect: {stdout: "42\n", count: 2}
---
id: lifecycle/timeout-outlives-a-pause
title: A pause longer than a cell's timeout does not use it up, and does not cancel it
clauses: [PAUSE-TIMEOUT]
catches: [timeout-counts-pause]
needs: [wire]
steps:
  - run: {code: import time; time.sleep(3600), timeout_ms: 2500}
    name: cell
    background: started
    expect: {outcome: unavailable}
  - pause:
  - wait_ms: 2500
  - resume:
  - reattach: {execution: cell, from_seq: 1}
    within_ms: 15000
    expect: {outcome: timed_out, elapsed_ms: {min: 500}}
---
id: lifecycle/reseeded-on-resume
title: After a resume, Python's generators do not continue from where they stood
clauses: [PAUSE-RESEED]
catches: [resume-no-reseed]
needs: {row: needs}
each:
  - {name: random, seed: import random; random.seed(1), draw: print(random.random())}
  - {name: numpy, needs: scientific, seed: import numpy; numpy.random.seed(1), draw: print(numpy.random.random())}
steps:
  - run: {row: seed}
  - run: {row: draw}
    name: seeded
  - run: {row: seed}
  - run: {row: draw}    # the control: without a pause, the seed decides
    expect: {stdout: {same_as: seeded}}
  - run: {row: seed}
  - pause:
  - resume:
  - run: {row: draw}
    expect: {stdout: {differs_from: seeded}}
---
id: lifecycle/reseeded-after-the-running-cell
title: A context that is busy at a resume is reseeded when its cell has ended
clauses: [PAUSE-RESEED]
catches: [resume-no-reseed]
needs: [wire]
steps:
  - run: import random, time; random.seed(1); print(random.random())
    name: seeded
  - run: time.sleep(1.5); random.seed(1)
    name: cell
    background: started
    expect: {outcome: unavailable}
  - pause:
  - resume:
  - reattach: {execution: cell, from_seq: 1}
  - run: print(random.random())
    expect: {stdout: {differs_from: seeded}}
---
id: lifecycle/two-restores-differ
title: Two sandboxes from one image share neither random numbers nor a kernel key
clauses: [SNAPSHOT-FRESH]
catches: [fixed-seed]
needs: [hooks, scientific]
isolate: sandbox
steps:
  - run: &random {code: import random; print(random.random()), context: none}
    name: random
  - run: &numpy {code: import numpy; print(numpy.random.random()), context: none}
    name: numpy
  - run: &key
      context: none
      code: import hashlib; print(hashlib.sha256(get_ipython().kernel.session.key).hexdigest())
    name: key
  - new_sandbox:
  - {run: *random, expect: {stdout: {differs_from: random}}}
  - {run: *numpy, expect: {stdout: {differs_from: numpy}}}
  - {run: *key, expect: {stdout: {differs_from: key}}}
