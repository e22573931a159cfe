# One context goes through every ending, since a context may take seconds to start. Nothing tells that a cell
# has said all it has to say, so one that is ended from outside is given time for that.
id: output/every-ending
title: However a cell ends, what it wrote and displayed arrives once, whole and in order
clauses: [OUT-BEFORE-END, CTX-IN-FLIGHT, CTX-KERNEL-DEATH, TIMEOUT-SHAPE]
catches: [stderr-dropped]
needs: [wire]
each:
  - language: python
    says: |
      import os, sys, time
      print("out 1", flush=True)
      print("out 2", flush=True)
      print("err 1\nerr 2", file=sys.stderr, flush=True)
      for n in (1, 2): display({"text/plain": f"shown {n}"}, raw=True)
    displays: &both [{is_main: false, text: shown 1}, {is_main: false, text: shown 2}]
    fails: raise ValueError("boom")
    hangs: time.sleep(100000)
    dies: time.sleep(0.3); os._exit(1)
  - language: bash
    says: |
      echo out 1
      echo out 2
      echo err 1 >&2; echo err 2 >&2
    displays: []
    fails: (exit 42)
    hangs: sleep 100000
    dies: exit
    dies_under: rayito-0.1    # which has no bash: a cell has no safe way to find the kernel above its shell
  - language: [javascript, typescript]
    says: |
      console.log("out 1");
      console.log("out 2");
      console.error("err 1\nerr 2");
      for (const n of [1, 2]) await globalThis.Deno?.jupyter.display({ "text/plain": `shown ${n}` }, { raw: true });
      await new Promise((wake) => setTimeout(() => wake(), 200));
    displays: {one_of: [*both, []]}    # only Deno displays; result/shown-once-and-true checks that it does
    fails: throw new RangeError("boom")
    hangs: await new Promise((wake) => setTimeout(wake, 1e8))
    dies: process.kill(process.pid, "SIGKILL")
    and_in_a_loop:    # which is stopped without a restart; the dots outweigh what Deno adds to stderr
      - run: {code: 'console.error("err 1", ".".repeat(1000), "err 2"); while (true) {}', timeout_ms: 1000}
        dialects: grpc
        expect: {outcome: timed_out, output: {contains: [err 1, err 2]}, harm: lost}
steps:
  - run: {row: says}
    name: whole
    expect:
      - &all {output: {contains: [out 1, out 2, err 1, err 2]}, harm: lost}
      - &out {stdout: {contains: [out 1, out 2]}, harm: lost}
      - &once {output: {not: {regex: '(out \d|err \d).*\1|out 2.*out 1|err 2.*err 1'}}, harm: wrong}
      - {results: {row: displays}, harm: lost, control: true}
  - run: {code: [{row: says}, {row: fails}]}
    expect:
      - {outcome: {one_of: [error, ok]}}
      - *all
      - *out
      - *once
      - &shown {results: {same_as: whole}, harm: lost}
  - run: &hanging {code: [{row: says}, {row: hangs}]}
    background: started
    name: restarted
    expect:
      - &failed {clause: CTX-IN-FLIGHT, outcome: {not: ok}, harm: wrong}
      - {clause: CTX-IN-FLIGHT, dialects: grpc, outcome: kernel_restarted}
      - *all
      - *out
      - *once
      - *shown
  - wait_ms: 2000
  - restart_context:
  - await: restarted
  - run: {row: says}    # a new kernel must not spend the timeout on its start
  - {row: and_in_a_loop}
  - run: {code: [{row: says}, {row: hangs}], timeout_ms: 2000}
    expect:
      - {outcome: timed_out}
      - {clause: TIMEOUT-SHAPE, error: {value: execution exceeded 2000 ms}}
      - *all
      - *out
      - *once
      - *shown
  - restart_context:    # other cases see whether a context recovers by itself
  - run: {code: [{row: says}, {row: hangs}], hang_up: started, hang_up_ms: 2000}
    expect:    # a caller who leaves is owed nothing, but what it got must be true
      - {outcome: cancelled}
      - *once
      - {output: {not: {regex: '(out|err) [03-9]'}}, harm: wrong}
      - {results: {one_of: [{same_as: whole}, []]}, harm: wrong}
  - restart_context:
  - run: {code: [{row: says}, {row: dies}]}
    contracts: {row: dies_under}
    within_ms: 15000
    expect:
      - {clause: CTX-KERNEL-DEATH, outcome: {not: ok}, harm: wrong}
      - {clause: CTX-KERNEL-DEATH, dialects: grpc, outcome: kernel_died}
      - *all
      - *out
      - *once
      - *shown
  - run: {row: says}
  - run: *hanging
    background: started
    expect:
      - *failed
      - {clause: CTX-IN-FLIGHT, dialects: grpc, outcome: context_destroyed}
      - *all
      - *out
      - *once
      - *shown
  - wait_ms: 2000
  - remove_context:
