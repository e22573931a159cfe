id: timeout/enforced-behind-another-cell
title: A cell that had to wait for another still has its timeout
clauses: [TIMEOUT-ENFORCED]
catches: [timeout-skips-queue]
contracts: cube    # timeout/while-queued asks more of Rayito
steps:
  - together:
      - run: import time; time.sleep(0.5)
      - run: {code: import time; time.sleep(100000), timeout_ms: 1000, send_timeout: true}
        after: started
        within_ms: 10000
        expect: {outcome: timed_out}
