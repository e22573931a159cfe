# What `cellcheck bench` measures. docs/performance.md describes the keys.
format: 1
deadline_s: 30

# A language's `cell` serves every metric that has no `cells` of its own.
languages:
  python:
    cell: {code: 6 * 7, text: "42"}
    hang: import time; time.sleep(10)
    version: |
      import platform, ipykernel
      print(f"Python {platform.python_version()}, ipykernel {ipykernel.__version__}")
  bash:
    cell: {code: echo 42, stdout: "42\n"}
    hang: sleep 10
    version: echo "bash $BASH_VERSION"
  javascript: &deno
    cell: {code: 6 * 7, text: "42"}
    hang: for (const end = Date.now() + 10000; Date.now() < end;) {}
    version: 'globalThis.Deno ? `Deno ${Deno.version.deno}` : `Node ${process.version}`'
  typescript: *deno

# Python that describes the machine as a cell sees it. Timings are compared only where this agrees.
machine: |
  import os, platform, re
  model = re.search(r"^(?:model name|CPU part)\s*: (.*)", open("/proc/cpuinfo").read(), re.M)
  print(f"{platform.machine()}, {len(os.sched_getaffinity(0))} cores, {model[1] if model else 'unnamed'}")

metrics:
  - {name: launch_to_ready, title: Launch to ready, measure: launch}
  - name: first_cell
    title: First cell
    measure: first_cell
    clauses: &first_answer [CTX-FIRST-CELL, RESULT-DELIVERED, STREAM-STDOUT]
  - {name: second_cell, title: Second cell, measure: second_cell, clauses: &answer [RESULT-DELIVERED, STREAM-STDOUT]}
  - {name: steady_cell, title: Steady cell, measure: cell, samples: 50, clauses: *answer}

  - name: variable_read
    title: Cell that reads a variable, with none sent
    measure: cell
    clauses: *answer
    samples: 50
    cells:
      python: {code: 'int(__import__("os").getenv("BENCH", "10"))', text: "10"}
  - name: cell_with_variables
    title: Cell with variables
    measure: cell
    samples: 50
    relative_to: variable_read
    clauses: &variable_answer [ENV-CALL, RESULT-DELIVERED]
    envs: &variables {BENCH: "42", BENCH_REGION: somewhere, BENCH_KEY: 0123456789abcdef}
    cells: &read_variable
      python: {code: 'int(__import__("os").getenv("BENCH", "10"))', text: "42"}
  - name: rested_cell_with_variables
    title: Cell with variables, after a pause
    measure: rested_cell
    samples: 5
    clauses: *variable_answer
    envs: *variables
    cells: *read_variable

  - {name: health, title: Health call, measure: health, samples: 50}
  - {name: agent_memory, title: "Idle agent, resident memory", measure: agent_memory}
  - name: tree_memory
    title: Idle agent and kernels, proportional memory
    measure: tree_memory
    gated: false # it falls whenever another process maps the same libraries
  - {name: tree_heap, title: "Idle agent and kernels, memory without files", measure: tree_heap}
  - name: kernel_memory
    title: Idle kernel, resident memory
    measure: kernel_memory
    cells:
      python: {code: 'int(open("/proc/self/statm").read().split()[1]) * __import__("os").sysconf("SC_PAGE_SIZE")'}
  - {name: agent_cpu, title: "Idle agent, CPU", measure: agent_cpu}
  - {name: tree_cpu, title: "Idle agent and kernels, CPU", measure: tree_cpu}

  # Other stock kernels take up to seconds for these, and the launch or a first cell times their start too.
  - name: new_context
    title: New context and its first cell
    measure: new_context
    samples: 3
    optional_in: [bash, javascript, typescript]
    clauses: *first_answer
  - name: restart
    title: Restart and a cell
    measure: restart
    samples: 3
    optional_in: [bash, javascript, typescript]
    clauses: [CTX-RESTART, CTX-FIRST-CELL, RESULT-DELIVERED, STREAM-STDOUT]
  - name: recovery
    title: From a timeout to the end of the next cell
    measure: recovery
    samples: 2
    optional: true # a server that does not interrupt the cell makes each sample wait for its end
    clauses: [TIMEOUT-ENFORCED, TIMEOUT-NEXT-CELL, CANCEL-INTERRUPTS]

  - name: new_context_science
    title: New context that imports numpy, pandas and pyplot
    measure: new_context
    clauses: *first_answer
    samples: 3
    optional: true
    cells: &science
      python:
        code: |
          import numpy, pandas, matplotlib.pyplot
          6 * 7
        text: "42"
  - name: restart_science
    title: Restart, then import numpy, pandas and pyplot
    measure: restart
    clauses: *first_answer
    samples: 3
    optional: true
    cells: *science
  - name: new_context_science_context_variables
    title: New context with its own variables and those imports
    measure: new_context
    clauses: *first_answer
    samples: 3
    optional: true
    context_envs: *variables
    cells: &science_with_variables
      python:
        code: |
          import numpy, pandas, matplotlib.pyplot, os
          int(os.environ["BENCH"])
        text: "42"
  - name: new_context_science_sandbox_variables
    title: New context with sandbox variables and those imports
    measure: new_context
    clauses: *first_answer
    samples: 3
    optional: true
    sandbox_envs: *variables
    cells: *science_with_variables

  - name: first_cell_evicted
    title: First cell with the kernel's files out of the page cache
    measure: evicted_cell
    gated: false # it times the disk
    optional: true
    clauses: *first_answer
    cells:
      javascript: {code: 6 * 7, text: "42"}

  - name: seq_100000
    title: seq 100000
    measure: cell
    optional: true # bash_kernel takes a quarter of a minute, and gets it wrong
    deadline_s: 120
    clauses: &whole_output [OUT-COMPLETE]
    samples: 5
    cells:
      bash:
        code: seq 100000
        stdout_sha256: b2bc7d3f8b652d2ec96865b68ad8f80e22cca174abe1aed7889e242a747d590f
  - name: seq_100000_to_end    # bash_kernel spoils some lines, so only this one gives it a time
    title: seq 100000, checked only for its last number
    measure: cell
    clauses: *whole_output
    deadline_s: 120
    samples: 5
    optional: true
    cells:
      bash: {code: seq 100000, stdout_contains: "100000"}

  # Each size is ten times the one before, so a ratio of about 10 or less is linear.
  - name: output_1mb
    title: 1 MB of output in lines of 1 kB
    measure: cell
    clauses: *whole_output
    samples: 3
    cells:
      python:
        code: 'for _ in range(1000): print("x" * 999)'
        stdout_sha256: &lines_1mb 0b31075f77b6a45020203bf911d2825c93dadd73b0497e6f3eb1bb4b282f8de0
      bash:
        code: yes "$(printf 'x%.0s' {1..999})" | head -n 1000
        stdout_sha256: *lines_1mb
      javascript:
        code: for (let i = 0; i < 1000; i++) console.log("x".repeat(999))
        stdout_sha256: *lines_1mb
  - name: output_10mb
    title: 10 MB of output in lines of 1 kB
    measure: cell
    clauses: *whole_output
    deadline_s: 120
    optional: true
    relative_to: output_1mb
    cells:
      python:
        code: 'for _ in range(10000): print("x" * 999)'
        stdout_sha256: &lines_10mb 907dd898a020a522e2cb344e87a42864d261f14818b94fb3a23fe47862dc4b2b
      bash:
        code: yes "$(printf 'x%.0s' {1..999})" | head -n 10000
        stdout_sha256: *lines_10mb
      javascript:
        code: for (let i = 0; i < 10000; i++) console.log("x".repeat(999))
        stdout_sha256: *lines_10mb
  - name: output_100mb
    title: 100 MB of output in lines of 1 kB
    measure: cell
    clauses: *whole_output
    deadline_s: 120
    optional: true
    relative_to: output_10mb
    cells:
      python:
        code: 'for _ in range(100000): print("x" * 999)'
        stdout_sha256: &lines_100mb 27b1bb1c2db356f93746dcd9f5a958d4070ed964d6bd556519301fc447860fc0
      bash:
        code: yes "$(printf 'x%.0s' {1..999})" | head -n 100000
        stdout_sha256: *lines_100mb
      javascript:
        code: for (let i = 0; i < 100000; i++) console.log("x".repeat(999))
        stdout_sha256: *lines_100mb

  - name: one_write_1mb
    title: 1 MB of output in one write
    measure: cell
    clauses: *whole_output
    optional: true
    cells:
      python:
        code: print("x" * 999_999)
        stdout_sha256: 645f04106a6a36cd2d701ded5d09e700141770b149be984c0d1e98d89a35a639
  - name: one_write_10mb
    title: 10 MB of output in one write
    measure: cell
    clauses: *whole_output
    deadline_s: 120
    optional: true
    relative_to: one_write_1mb
    cells:
      python:
        code: print("x" * 9_999_999)
        stdout_sha256: 60f5ff4fcf5dec2aa416370d09c86f6f3823b892978f1304f29caf76bf8ae575
  - name: one_write_100mb
    title: 100 MB of output in one write
    measure: cell
    clauses: *whole_output
    deadline_s: 120
    optional: true
    relative_to: one_write_10mb
    cells:
      python:
        code: print("x" * 99_999_999)
        stdout_sha256: e34bab8ee456fb1ccca30d5890ab08316dec9d6f133be18019b494320180efc9

  - name: code_10kb
    title: 10 kB of code
    measure: cell
    clauses: *answer
    samples: 3
    optional: true
    cells:
      python: {code: "6 * 7 # ", pad_to: 10000, text: "42"}
      bash: {code: "echo 42 # ", pad_to: 10000, stdout: "42\n"}
  - name: code_100kb
    title: 100 kB of code
    measure: cell
    clauses: *answer
    samples: 3
    optional: true
    relative_to: code_10kb
    cells:
      python: {code: "6 * 7 # ", pad_to: 100000, text: "42"}
      bash: {code: "echo 42 # ", pad_to: 100000, stdout: "42\n"}
  - name: code_1mb
    title: 1 MB of code
    measure: cell
    clauses: *answer
    deadline_s: 120
    samples: 3
    optional: true
    relative_to: code_100kb
    cells:
      python: {code: "6 * 7 # ", pad_to: 1000000, text: "42"}
      bash: {code: "echo 42 # ", pad_to: 1000000, stdout: "42\n"}

  - name: script
    title: A script of 24 lines
    measure: cell
    clauses: *answer
    samples: 20
    optional: true
    cells:
      python:
        text: "42"
        code: |
          import collections
          import json

          def parse(line):
              """One order a line: customer, item and amount."""
              customer, item, amount = line.split(",")
              return {"customer": customer.strip(), "item": item.strip(), "amount": int(amount)}

          def totals(orders, key):
              sums = collections.Counter()
              for order in orders:
                  if order["amount"] <= 0:
                      raise ValueError(f"bad amount in {order!r}")
                  sums[order[key]] += order["amount"]
              return dict(sorted(sums.items()))

          lines = ["a, tea, 12", "b, tea, 7", "a, rice, 20", "c, salt, 3"]
          orders = [parse(line) for line in lines if line]
          report = {key: totals(orders, key) for key in ("customer", "item")}

          # Both views must agree.
          restored = json.loads(json.dumps(report, indent=2))
          assert sum(restored["customer"].values()) == sum(restored["item"].values())
          sum(restored["item"].values())

  - name: results_50
    title: 50 results
    measure: cell
    clauses: [RESULT-DISPLAY, RESULT-DELIVERED]
    optional: true
    cells:
      python: {code: "for _ in range(50): display(42)", results: 50}
  - name: results_500
    title: 500 results
    measure: cell
    clauses: [RESULT-DISPLAY, RESULT-DELIVERED]
    optional: true
    relative_to: results_50
    cells:
      python: {code: "for _ in range(500): display(42)", results: 500}
  - name: results_5000
    title: 5000 results
    measure: cell
    clauses: [RESULT-DISPLAY, RESULT-DELIVERED]
    optional: true
    relative_to: results_500
    cells:
      python: {code: "for _ in range(5000): display(42)", results: 5000}

  - name: health_in_flood
    title: Health call while a cell writes 100 MB
    measure: health_in_flood
    clauses: *whole_output
    deadline_s: 120
    optional: true
    relative_to: health
    cells:
      python:
        code: 'for _ in range(100000): print("x" * 999)'
        stdout_sha256: *lines_100mb
      bash:
        code: yes "$(printf 'x%.0s' {1..999})" | head -n 100000
        stdout_sha256: *lines_100mb
