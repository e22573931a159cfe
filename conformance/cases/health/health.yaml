id: health/ready-means-ready
title: The agent says that it is ready, and a cell sent at once runs
clauses: [HEALTH-READY]
catches: [ready-too-early]
steps:
  - health:
    expect: {reply: {ready: true}}
  - run: {code: print(0), context: none}
    expect: {stdout: "0\n"}
---
id: health/version
title: Health names the agent's version
clauses: [HEALTH-VERSION]
catches: [health-bad-version]
needs: [wire]
steps:
  - health:
    expect: {reply: {agent_version: {regex: '^v?\d+\.\d+\.\d+([-+].*)?$'}}}
---
id: health/lifecycle
title: Health has the lifecycle field
clauses: [HEALTH-LIFECYCLE]
catches: [health-no-lifecycle]
needs: [wire]
steps:
  - health:
    expect: {reply: {lifecycle: {absent: false}}}
---
id: health/while-a-cell-spins
title: A cell in a busy loop holds up neither health nor another context
clauses: [HEALTH-RESPONSIVE]
steps:
  - create_context:
    name: other
  - run: "while True: pass"
    name: spin
    background: started
    expect: {outcome: cancelled}
  - health:
    expect: {reply: {ready: true}, elapsed_ms: {max: 5000}}
  - run: {code: print(8), context: other}
    expect: {stdout: "8\n", elapsed_ms: {max: 10000}}
  - cancel: spin
