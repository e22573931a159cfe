id: reattach/replay
title: An ended execution can be read again, from its start or from any later event
clauses: [REATTACH-REPLAY]
catches: [reattach-repeats]
isolate: exclusive    # other cases' cells would push an ended execution out
each:
  - {language: python, code: 'print("out", flush=True); 1 / 0'}
  - {language: bash, code: echo out; false}
  - {language: typescript, code: 'console.log("out"); null.x'}
steps:
  - run: {row: code}
    name: cell
    expect: {outcome: error, control: true}
  - reattach: {execution: cell, from_seq: 1}
    expect:
      outcome: error
      id: {same_as: cell}
      stdout: {same_as: cell}
      events: {same_as: cell}
      last_seq: {same_as: cell}
  - reattach: {execution: cell, from_seq: 2}
    expect: {outcome: error, first_seq: 2, stdout: {same_as: cell}, last_seq: {same_as: cell}}
---
id: reattach/follows-a-running-cell
title: A reader that joins in the middle gets every line once
clauses: [REATTACH-LIVE]
catches: [reattach-skips]
steps:
  - run: |
      import time
      for n in range(200):
          print(n, flush=True)
          time.sleep(0.003)
    name: cell
    background: output
  - reattach: {execution: cell, from_seq: 1}
    expect:
      - {first_seq: 1, stdout: {lines: 200, length: 690, starts_with: "0\n1\n", ends_with: "198\n199\n"}}
      - {stdout: {length: {min: 690}}, harm: lost}
---
id: reattach/only-new-events
title: From the number 0, a reader gets nothing that came before it
clauses: [REATTACH-LIVE]
catches: [reattach-repeats]
steps:
  - run: {code: ['import os, time; go = "/tmp/', {from: own.id}, '"']}
  - run: |
      print("old", end="", flush=True)
      while not os.path.exists(go):
          time.sleep(0.02)
          print("new", end="", flush=True)
      os.remove(go)
    name: cell
    background: output
  - reattach: {execution: cell, from_seq: 0}
    background: output
    expect: {stdout: {regex: ^(new)+$}, events: {last: end}}
  - command: {code: [touch /tmp/, {from: own.id}]}
clean_up:
  - command: {code: [rm -f /tmp/, {from: own.id}]}
---
id: reattach/hang-up-is-harmless
title: A second reader can leave without stopping the cell
clauses: [REATTACH-NO-INTERRUPT]
catches: [reattach-hang-up-interrupts]
steps:
  - run: {code: ['import os, time; go = "/tmp/', {from: own.id}, '"']}
  - run: |
      while not os.path.exists(go): time.sleep(0.01)
      os.remove(go)
      print("finished")
    name: cell
    background: started
    expect: {stdout: "finished\n"}
  - reattach: {execution: cell, from_seq: 1, hang_up: started}
    expect: {outcome: cancelled}
  - wait_ms: 500
  - command: {code: [touch /tmp/, {from: own.id}]}
clean_up:
  - command: {code: [rm -f /tmp/, {from: own.id}]}
---
id: reattach/unknown-execution
title: An execution is found only by a well-formed id, in its own context
clauses: [REATTACH-UNKNOWN]
isolate: exclusive
catches: [not-found-as-invalid]
steps:
  - run: pass
    name: cell
  - reattach: {execution: cell, from_seq: 1}
  - reattach: {execution: {id: exec-xyz}, context: own, from_seq: 1}
    expect: {outcome: invalid_argument}
  - reattach: {execution: {id: exec-0123456789abcdef}, context: own, from_seq: 1}
    expect: {outcome: not_found}
  - create_context:
    name: other
  - reattach: {execution: cell, context: other, from_seq: 1}
    expect: {outcome: not_found}
---
id: reattach/out-of-range
title: Events that are yet to come, or more than 4 MiB back, cannot be asked for
clauses: [REATTACH-RANGE]
isolate: exclusive
catches: [out-of-range-as-not-found]
steps:
  - run: print("x" * 3_000_000)
    name: small
  - reattach: {execution: small, from_seq: 1}
    expect: {stdout: {length: 3000001}}
  - reattach: {execution: small, from_seq: 100000}
    expect: {outcome: out_of_range}
  - run: print("x" * 5_000_000)
    name: large
  - reattach: {execution: large, from_seq: 1}
    expect: {outcome: out_of_range}
---
id: reattach/ninth-subscriber
title: An execution has room for its caller and seven more readers
clauses: [REATTACH-LIMITS]
catches: [exhausted-as-unavailable]
lacks: [few-connections]
steps:
  - run: import time; time.sleep(100000)
    name: cell
    background: started
    expect: &ended {outcome: context_destroyed}
  - {reattach: &join {execution: cell, from_seq: 1}, background: started, expect: *ended}
  - {reattach: *join, background: started, expect: *ended}
  - {reattach: *join, background: started, expect: *ended}
  - {reattach: *join, background: started, expect: *ended}
  - {reattach: *join, background: started, expect: *ended}
  - {reattach: *join, background: started, expect: *ended}
  - {reattach: *join, background: started, expect: *ended}
  - reattach: *join
    within_ms: 10000
    expect: {outcome: resource_exhausted}
  - remove_context:
---
id: reattach/only-32-are-kept
title: An ended execution is forgotten once 32 later ones have ended
clauses: [REATTACH-LIMITS]
isolate: exclusive
steps:
  - run: pass
    name: oldest
  - {run: pass, repeat: 31}
  - reattach: {execution: oldest, from_seq: 1}
  - run: pass
  - reattach: {execution: oldest, from_seq: 1}
    expect: {outcome: not_found}
---
id: reattach/keepalives-and-expiry
title: A silent reattached stream is kept alive, and an ended execution is kept for 30 s and no longer
clauses: [REATTACH-EXPIRY, REATTACH-KEEPALIVE]
catches: [executions-expire-early, reattach-no-keepalive]
isolate: exclusive
steps:
  - run: pass
    name: ended
  - run: import time; time.sleep(100000)
    name: silent
    background: started
    expect: {outcome: cancelled}
  - reattach: {execution: silent, from_seq: 1, hang_up: started, hang_up_ms: 9000}
    expect: {clause: REATTACH-KEEPALIVE, outcome: cancelled, keepalives: {min: 1}}
  - cancel: silent
  - wait_ms: 11000
  - reattach: {execution: ended, from_seq: 1}
    expect: {outcome: ok, control: true}
  - wait_ms: 9000
  - reattach: {execution: ended, from_seq: 1}
    until: true
    within_ms: 15000
    expect: {outcome: not_found}
