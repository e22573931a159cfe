id: sdk/envs-sent
title: Per-call variables travel with their cell
clauses: [SDK-ENVS]
sdk: [rayito, rayito-e2b, e2b, cube]
catches: [driver-drops-envs]
steps:
  - run: {code: 'import os; print(os.getenv("SDK_PROBE"))', context: none, envs: {SDK_PROBE: teal}}
    expect: {stdout: "teal\n", harm: wrong}
  - journal:
    expect: {requests: [{op: run, env_names: [SDK_PROBE]}]}
---
id: sdk/envs-too-old
title: An SDK that has no `envs` argument does not run the cell without them
clauses: [SDK-ENVS-TOO-OLD]
sdk: [rayito, rayito-e2b, e2b, cube]
lacks: [sdk-envs]
steps:
  - run: {code: 'import os; print(os.getenv("SDK_PROBE"))', context: none, envs: {SDK_PROBE: teal}}
    expect:
      - {outcome: {not: ok}, exception: {absent: false}}
      - {outcome: {not: ok}, harm: wrong}
  - journal:
    expect: {requests: []}
