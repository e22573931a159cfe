id: reattach/beside-a-stalled-reader
title: A reader gets the whole cell while the cell's caller reads nothing
clauses: [REATTACH-BESIDE-STALLED]
catches: [second-reader-cut-off]
steps:
  - run: {code: ['import os, time; go = "/tmp/', {from: own.id}, '"']}
  # More than a socket holds, in fewer events than the 256 by which a reader on a slow link may lag.
  - run:
      code: |
        while not os.path.exists(go): time.sleep(0.01)
        os.remove(go)
        for _ in range(12): print("x" * 999_999, flush=True)
      stall: started
    name: stalled
    background: started
    within_ms: 90000
    expect: {outcome: {one_of: [ok, output_truncated]}}
  - reattach: {execution: stalled, from_seq: 1}
    name: healthy
    background: started
    within_ms: 60000
    expect:
      - {stdout: {length: 12000000}, count: 2}
      - {stdout: {length: {min: 12000000}}, harm: lost}
  - command: {code: [touch /tmp/, {from: own.id}]}
  - await: healthy
  - await: stalled
clean_up:
  - command: {code: [rm -f /tmp/, {from: own.id}]}
---
id: reattach/after-a-truncation
title: A reader that was cut off is told what is gone, and can follow the cell again
clauses: [REATTACH-AFTER-CUT, OUT-SLOW-READER]
catches: [out-of-range-as-not-found]
steps:
  - run: {code: ['import time; flooded = "/tmp/', {from: own.id}, '"']}
  - run:
      code: |
        for _ in range(100): print("x" * 1_000_000, flush=True)
        open(flooded, "w").close()
        while True:
            time.sleep(0.02)
            print("y", flush=True)
      stall: started
    name: cut
    background: started
    within_ms: 90000
    expect: {clause: OUT-SLOW-READER, outcome: output_truncated, control: true}
  - command: {code: [until rm /tmp/, {from: own.id}, " 2>/dev/null; do sleep 0.05; done"]}
    within_ms: 60000
  # The kernel has written the flood. Only once the agent has read all of it may the stalled reader go on.
  - &follow
    reattach: {execution: cut, from_seq: 0, hang_up: output}
    until: true
    within_ms: 60000
    expect: {outcome: cancelled, stdout: {starts_with: y}}
  - await: cut
  - reattach: {execution: cut, from_seq: next}    # tens of megabytes back, where 4 MiB are kept
    expect: {outcome: out_of_range}
  - *follow
  - restart_context:
clean_up:
  - command: {code: [rm -f /tmp/, {from: own.id}]}
