id: context/restart
title: A restarted context keeps its id and language, and starts again from nothing
clauses: [CTX-RESTART]
catches: [restart-ignored]
each:
  - {language: python, set: g = 1, show: 'print(globals().get("g", "gone"))'}
  - {language: bash, set: g=1, show: 'echo ${g-gone}'}
  - {language: javascript, set: var g = 1, show: 'console.log(globalThis.g ?? "gone")'}
steps:
  - run: {row: set}
  - run: {row: show}
    expect: {stdout: "1\n", control: true}
  - restart_context:
  - run: {row: show}
    expect:
      - {stdout: "gone\n", count: 1}
      - {stdout: {not_contains: "1"}, harm: leak}
  - list_contexts:
    expect: {contexts: {contains: {id: {same_as: own.id}, language: {row: language}}}}
---
id: context/restart-changes-the-key
title: A restarted kernel signs its messages with a new key
clauses: [CTX-RESTART-KEY]
catches: [restart-ignored]
steps:
  - run: &key-digest import hashlib; print(hashlib.sha256(get_ipython().kernel.session.key).hexdigest())
    name: before
  - restart_context:
  - run: *key-digest
    expect: {stdout: {differs_from: before}}
---
id: context/restart-the-default
title: After a restart by its listed id, the default context is empty and still one context
clauses: [CTX-RESTART-DEFAULT]
steps:
  - run: {code: old = 1, context: none}
  - list_contexts:
    name: listed
  - restart_context: {context: {from: listed.contexts.0.id}}
  - together:
      - run: {code: "import time; new = 2; time.sleep(0.3); 1 / 0", context: none}
        expect: {outcome: error}
      - run: {code: 'print("old" in dir(), new)', language: python}
        after: started
        within_ms: 10000
        expect: {stdout: "False 2\n"}
---
id: context/remove
title: A removed context is neither listed nor usable
clauses: [CTX-REMOVE]
catches: [remove-ignored]
each: [python, bash, typescript]
steps:
  - create_context:
    name: made
  - remove_context: made
  - list_contexts:
    expect: {contexts: {not_contains: {id: {same_as: made.id}}}}
  - run: {code: "1", context: made}
    expect:
      - {outcome: not_found}
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong}
  - remove_context: made
    expect: {outcome: not_found}
---
id: context/restart-during-a-cell
title: A restart ends the running cell and the one queued behind it, and the next cell runs
clauses: [CTX-IN-FLIGHT]
catches: [restart-silent]
each:
  - {language: python, waits: import time; time.sleep(100000), prints: print(1)}
  - {language: bash, waits: sleep 100000, prints: echo 1}
  - {language: javascript, waits: "while (true) {}", prints: console.log(1)}
steps:
  - run: {row: waits}
    background: started
    within_ms: 15000
    expect:
      - {outcome: kernel_restarted}
      - {outcome: {not: ok}, harm: wrong}
  - run: {row: waits}
    background: sent
    within_ms: 15000
    expect: {outcome: kernel_restarted}
  - wait_ms: 300    # a queued cell shows no sign of having arrived
  - restart_context:
  - run: {row: prints}
    expect: {stdout: "1\n"}
---
id: context/remove-during-a-cell
title: A removal ends the running cell and the one queued behind it
clauses: [CTX-IN-FLIGHT]
catches: [remove-ignored]
each:
  - {language: python, waits: import time; time.sleep(100000)}
  - {language: bash, waits: sleep 100000}
  - {language: typescript, waits: "while (true) {}"}
steps:
  - run: {row: waits}
    background: started
    within_ms: 15000
    expect:
      - {outcome: context_destroyed}
      - {outcome: {not: ok}, harm: wrong}
  - run: {row: waits}
    background: sent
    within_ms: 15000
    expect: {outcome: context_destroyed}
  - wait_ms: 300    # a queued cell shows no sign of having arrived
  - remove_context:
---
id: context/default-cannot-be-removed
title: Removing the default context is refused, and it keeps its state
clauses: [CTX-DEFAULT-PROTECTED]
catches: [precondition-as-ok]
steps:
  - run: {code: protected = 3, context: none}
  - list_contexts:
    name: listed
  - remove_context: {context: {from: listed.contexts.0.id}}
    expect:
      - {dialects: grpc, outcome: failed_precondition}
      - {dialects: http, outcome: {one_of: [failed_precondition, invalid_argument, aborted]}}
  - run: {code: print(protected), context: none}
    within_ms: 10000
    expect: {stdout: "3\n"}
---
id: context/language-default-returns
title: A language's default context can be removed, and its next cell gets a new one
clauses: [CTX-DEFAULT-RETURNS]
catches: [remove-ignored]
dialects: grpc
each:
  - {language: bash, id: default-bash, set: old=1, show: 'echo ${old-gone}'}
  - {language: javascript, id: default-javascript, set: var old = 1, show: 'console.log(globalThis.old ?? "gone")'}
  - {language: typescript, id: default-typescript, set: var old = 1, show: 'console.log(globalThis.old ?? "gone")'}
steps:
  - run: {code: {row: set}, language: {row: language}}
  - remove_context: {context: {id: {row: id}}}
  - run: {code: {row: show}, context: {id: {row: id}}}
    expect: {outcome: not_found}
  - run: {code: {row: show}, language: {row: language}}
    expect: {stdout: "gone\n"}
---
id: context/listed-language-default-returns
title: Bash's default context, removed by its listed id, returns with the next bash cell
clauses: [CTX-DEFAULT-RETURNS]
dialects: http
needs: [bash]
isolate: sandbox
steps:
  - run: {code: old=1, language: bash}
  - list_contexts:
    name: listed
    expect: {contexts: {last: {language: bash}}}
  - remove_context: {context: {from: listed.contexts.last.id}}
  - run: {code: 'echo ${old-gone}', language: bash}
    expect: {stdout: "gone\n"}
---
id: context/racing-restarts
title: Restarts that race leave a working context
clauses: [CTX-RACE]
steps:
  - run: old = 1
  - together:
      - restart_context:
        repeat: 3
        expect: {outcome: {one_of: [ok, aborted]}}
  - run: print("old" in dir())
    expect: {stdout: "False\n"}
---
id: context/removal-races-a-restart
title: A context can be removed even if a restart got there first
clauses: [CTX-RACE]
steps:
  - create_context:
    name: made
  - together:
      - restart_context: made
        expect: {outcome: {one_of: [ok, aborted, not_found]}}
      - remove_context: made
        expect: {outcome: {one_of: [ok, aborted]}}
  - remove_context: made
    expect: {outcome: {one_of: [ok, not_found]}}
  - list_contexts:
    expect: {contexts: {not_contains: {id: {same_as: made.id}}}}
---
id: context/no-process-is-left
title: A restart or removal ends what the context started, even in a session of its own
clauses: [CTX-NO-LEFTOVERS]
each:
  - name: restart
    language: python
    start: &python |
      import subprocess
      for detached in (False, True):
          print(subprocess.Popen(["sleep", "100000"], start_new_session=detached).pid, end=" ")
    end: &restart [{restart_context: own}]
  - {name: remove, language: python, start: *python, end: &remove [{remove_context: own}]}
  - name: restart
    language: bash
    start: &bash |
      { sleep 100000 & first=$!; setsid -f sh -c 'echo $$; exec sleep 100000 >/dev/null' | cat; } 2>/dev/null
      echo $first
    end: *restart
  - {name: remove, language: bash, start: *bash, end: *remove}
  - name: remove
    language: javascript
    start: |
      const { spawn } = await import("node:child_process");
      console.log(...[false, true].map((detached) => spawn("sleep", ["100000"], { detached, stdio: "ignore" }).pid));
    end: *remove
steps:
  - run: {row: start}
    name: started
  - create_context: {language: python}
    name: watcher
  - run: &count-living
      context: watcher
      code:
        - pids = """
        - {from: started.stdout}
        - |
          """.split()
          import os
          print(sum(os.path.exists(f"/proc/{pid}/cwd") for pid in pids))
    expect: {stdout: "2\n"}
  - steps: {row: end}
  - run: *count-living
    until: true
    within_ms: 5000
    expect: {stdout: "0\n"}
