id: language/lazy-bash
title: A new sandbox has no bash context until a cell asks for bash
clauses: [LANG-LAZY]
catches: [kernels-eager]
needs: [bash]
isolate: sandbox
steps:
  - run: {code: echo up, context: {id: default-bash}}
    expect: {outcome: not_found}
  - list_contexts:
    expect: {contexts: [{id: default}]}
  - run: {code: mark=up, language: bash}
  - list_contexts:
    expect: {contexts: [{id: default}, {id: default-bash, language: bash}]}
  - run: {code: echo $mark, context: {id: default-bash}}
    expect: {stdout: "up\n"}
---
id: language/lazy-deno
title: JavaScript and TypeScript each start with their own first cell, and not with the other's
clauses: [LANG-LAZY]
catches: [kernels-eager]
needs: [javascript, typescript]
isolate: sandbox
steps:
  - run: {code: "0", context: {id: default-typescript}}
    expect: {outcome: not_found}
  - run: {code: "0", language: typescript}
  - run: {code: "0", context: {id: default-javascript}}
    expect: {outcome: not_found}
  - run: {code: "0", language: javascript}
  - list_contexts:
    expect:
      contexts:
        - {id: default, language: python}
        - {id: default-typescript, language: typescript}
        - {id: default-javascript, language: javascript}
---
id: language/racing-first-cells
title: Five first cells sent together all run in one kernel
clauses: [LANG-ONE-KERNEL]
catches: [state-lost]
each:
  - {language: bash, id: default-bash, add: 'racers=$((racers + 1))', show: echo $racers; unset racers}
  - language: javascript
    id: default-javascript
    add: &add globalThis.racers = (globalThis.racers ?? 0) + 1
    show: &show console.log(racers); delete globalThis.racers
  - {language: typescript, id: default-typescript, add: *add, show: *show}
steps:
  - remove_context: {context: {id: {row: id}}}    # an earlier case may have started it
    expect: {outcome: {one_of: [ok, not_found]}}
  - together:
      - run: {code: {row: add}, language: {row: language}}
        repeat: 5
  - run: {code: {row: show}, language: {row: language}}
    expect: {stdout: "5\n", harm: lost}
---
id: language/timeout-during-boot
title: A first cell whose timeout passes while its kernel boots never runs
clauses: [LANG-BOOT-TIMEOUT]
language: javascript
steps:
  - remove_context: {context: {id: default-javascript}}    # an earlier case may have started it
    expect: {outcome: {one_of: [ok, not_found]}}
  - run: {code: globalThis.ranLate = true, language: javascript, timeout_ms: 5}
    expect: {outcome: timed_out, control: true}
  - run: {code: console.log(typeof ranLate), language: javascript}
    expect: {stdout: "undefined\n", harm: wrong}
