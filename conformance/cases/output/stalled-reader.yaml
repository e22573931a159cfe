id: output/stalled-reader-is-told
title: A reader that stops during a flood gets the rest of the cell or an error, and never a silent end
clauses: [OUT-COMPLETE]
catches: [truncation-silent]
dialects: http    # over gRPC, output/reader-far-behind asks for more
needs: [wire]
steps:
  - run:
      code: |
        for _ in range(100):
            print("x" * 1_000_000, flush=True)
        42
      stall: output
      stall_ms: 8000    # a server that waits for its reader gives no sign of it
    within_ms: 120000
    expect:
      outcome: {one_of: [ok, error, output_truncated]}
      events: {one_of: [{contains: result}, {contains: error}]}
      harm: lost
