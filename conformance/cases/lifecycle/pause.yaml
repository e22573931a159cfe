# A platform's pause takes as long as it likes, so a cell that must outlast one waits for a file. The file is
# named after the case's context, and a command makes it.
id: lifecycle/cell-outlives-a-pause
title: A cell runs on through a pause, and all its output can be had afterwards
clauses: [PAUSE-CELL]
catches: [suspend-restarts]
needs: [wire]
each:
  - language: python
    code:
      - |-
        import os, time
        print("before", flush=True)
        go = "/tmp/
      - {from: own.id}
      - |
        "
        while not os.path.exists(go): time.sleep(0.01)
        os.remove(go)
        print("after")
  - language: bash
    code: [echo before; until rm /tmp/, {from: own.id}, " 2>/dev/null; do sleep 0.02; done; echo after"]
  - language: typescript
    code:
      - |-
        const fs = await import("node:fs");
        console.log("before");
        const go = "/tmp/
      - {from: own.id}
      - |
        ";
        while (!fs.existsSync(go)) await new Promise((wake) => setTimeout(wake, 10));
        fs.rmSync(go);
        console.log("after");
steps:
  - run: {code: {row: code}}
    name: cell
    background: output
    expect: {outcome: unavailable, control: true}
  - pause:
  - await: cell
  - resume:
  - command: {code: [touch /tmp/, {from: own.id}]}
  - reattach: {execution: cell, from_seq: next}    # as an SDK does
    expect: {stdout: {regex: '^\n?after\n$'}}
  - reattach: {execution: cell, from_seq: 1}
    expect:
      - {stdout: "before\nafter\n"}
      - {stdout: {contains: [before, after]}, harm: lost}
clean_up:
  - command: {code: [rm -f /tmp/, {from: own.id}]}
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
    expect:
      - {stdout: "42\n", count: 2}
      - {outcome: {not: error}, harm: lost}
      - {stdout: {not: "\n"}, harm: lost}    # bash takes an unset name for an empty one
---
id: lifecycle/timeout-outlives-a-pause
title: A pause longer than a cell's timeout does not use it up, and does not cancel it
clauses: [PAUSE-TIMEOUT]
catches: [timeout-counts-pause]
needs: [wire]
steps:
  # The clock runs until the pause takes hold and from the moment that it ends, which leaves 3.5 s for both.
  - run: {code: import time; time.sleep(100000), timeout_ms: 4000}
    name: cell
    background: started
    expect: {outcome: unavailable, control: true}
  - pause:
  - wait_ms: 4000
  - resume:
  - reattach: {execution: cell, from_seq: 1}
    within_ms: 15000
    expect: {outcome: timed_out, elapsed_ms: {min: 500}}
---
id: lifecycle/reseeded-on-resume
title: After each resume, Python's generators leave their sequence for a new one
clauses: [PAUSE-RESEED]
catches: [resume-no-reseed]
needs: {row: needs}
# The agent's own work in the kernel may draw numbers, so `draw` looks for its bytes anywhere in the sequence.
each:
  - name: random
    seed: import random; old = random.Random(1).randbytes(400_000); random.seed(1)
    draw: new = random.randbytes(16); print("old" if new in old else new.hex())
  - name: numpy
    needs: scientific
    seed: from numpy import random; old = random.RandomState(1).bytes(400_000); random.seed(1)
    draw: new = random.bytes(16); print("old" if new in old else new.hex())
steps:
  - run: {row: seed}
  - run: {row: draw}    # without a pause, the seed decides
    expect: {stdout: "old\n", control: true}
  - pause:
  - resume:
  - run: {row: draw}
    name: first
    until: true    # the reseed may come after the hook has answered
    within_ms: 10000
    expect: {stdout: {not: "old\n"}, control: true}
  - run: {row: seed}
  - pause:
  - resume:
  - run: {row: draw}
    until: true
    within_ms: 10000
    expect: {stdout: {not: "old\n"}, control: true}
  - run: print(new.hex())
    expect: {stdout: {differs_from: first}}
---
id: lifecycle/reseeded-after-the-running-cell
title: A context that is busy at a resume is reseeded when its cell has ended
clauses: [PAUSE-RESEED]
catches: [resume-no-reseed]
needs: [wire]
steps:
  - run: {code: ['import os, random, time; go = "/tmp/', {from: own.id}, '"']}
  - run: old = random.Random(1).randbytes(400_000); random.seed(1); print(random.randbytes(16) in old)
    expect: {stdout: "True\n", control: true}
  - run: |
      while not os.path.exists(go): time.sleep(0.01)
      os.remove(go)
      random.seed(1)
    name: cell
    background: started
    expect: {outcome: unavailable, control: true}
  - pause:
  - resume:
  - command: {code: [touch /tmp/, {from: own.id}]}
  - reattach: {execution: cell, from_seq: 1}
  - run: print(random.randbytes(16) in old)
    until: true
    within_ms: 10000
    expect: {stdout: "False\n"}
clean_up:
  - command: {code: [rm -f /tmp/, {from: own.id}]}
---
id: lifecycle/two-restores-differ
title: Two sandboxes from one image share neither random numbers nor a kernel key
clauses: [SNAPSHOT-FRESH]
catches: [fixed-seed]
needs: [snapshot, scientific]
isolate: sandbox
steps:
  - run: &random {code: import random; print(random.random()), context: none}
    name: random
    expect: &printed {stdout: {length: {min: 2}}, control: true}
  - run: &numpy {code: import numpy; print(numpy.random.random()), context: none}
    name: numpy
    expect: *printed
  - run: &key
      context: none
      code: import hashlib; print(hashlib.sha256(get_ipython().kernel.session.key).hexdigest())
    name: key
    expect: *printed
  - new_sandbox:
  - {run: *random, expect: {stdout: {differs_from: random}, harm: wrong}}
  - {run: *numpy, expect: {stdout: {differs_from: numpy}, harm: wrong}}
  - {run: *key, expect: {stdout: {differs_from: key}, harm: leak}}
