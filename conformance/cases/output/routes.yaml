id: output/child-process
title: What a child process writes arrives with its cell, on the right stream, every time
clauses: [OUT-ANY-ROUTE]
each:
  - {language: python, code: 'import os; os.system("echo out; echo err >&2");'}
  - {language: bash, code: sh -c "echo out; echo err >&2"}
  - language: typescript
    code: |
      void (await import("node:child_process")).execSync("echo out; echo err >&2", { stdio: "inherit" });
steps:
  - run: {row: code}
    repeat: 20
    expect:
      - {stdout: "out\n", stderr: "err\n"}
      - {stdout: {contains: "out\n"}, harm: lost}
---
id: output/around-print
title: Writes that go around the language's print arrive too
clauses: [OUT-ANY-ROUTE]
each:
  - {name: descriptor, language: python, code: 'import os; os.write(1, b"out\n"); os.write(2, b"err\n")'}
  - name: original streams
    language: python
    code: |
      import sys
      print("out", file=sys.__stdout__, flush=True)
      print("err", file=sys.__stderr__, flush=True)
  - name: C library
    language: python
    code: |
      import ctypes
      libc = ctypes.CDLL(None)
      libc.puts(b"out"); libc.fflush(None); libc.dprintf(2, b"err\n")
  - name: thread
    language: python
    code: |
      import sys, threading
      thread = threading.Thread(target=lambda: (print("out"), print("err", file=sys.stderr)))
      thread.start(); thread.join()
  - name: multiprocessing
    language: python
    code: |
      import multiprocessing, sys
      child = multiprocessing.get_context("fork").Process(
          target=lambda: (print("out"), print("err", file=sys.stderr)))
      child.start(); child.join()
  - {name: device files, language: bash, code: echo out >/dev/stdout; echo err >/dev/stderr}
  - name: process streams
    language: javascript
    code: process.stdout.write("out\n"); process.stderr.write("err\n")
  - name: descriptor
    language: javascript
    code: |
      const { writeSync } = await import("node:fs");
      writeSync(1, "out\n"); writeSync(2, "err\n");
steps:
  - run: {row: code}
    expect:
      - {stdout: "out\n", stderr: "err\n"}
      - {stdout: {contains: "out\n"}, harm: lost}
---
id: output/order-across-routes
title: A cell's own prints and its child's stay in the order in which they were written
clauses: [OUT-ANY-ROUTE]
each:
  - {language: python, code: 'import os; print("1", flush=True); os.system("echo 2"); print("3")'}
  - {language: bash, code: echo 1; sh -c "echo 2"; echo 3}
  - language: typescript
    code: |
      console.log("1");
      (await import("node:child_process")).execSync("echo 2", { stdio: "inherit" });
      console.log("3");
steps:
  - run: {row: code}
    repeat: 10
    expect:
      - {stdout: "1\n2\n3\n"}
      - {stdout: {contains: ["1\n", "2\n", "3\n"]}, harm: lost}
---
id: output/child-floods
title: A child's 100,000 lines have all arrived when its cell ends
clauses: [OUT-ANY-ROUTE]
steps:
  - run: import subprocess; subprocess.run(["seq", "100000"]);
    expect:
      - {stdout: {lines: 100000, ends_with: "\n100000\n"}}
      - {stdout: {lines: {min: 100000}}, harm: lost}
  - run: print("next")
    expect: {stdout: "next\n"}
---
id: output/exact
title: Tabs, carriage returns, escapes and a missing last newline arrive as written
clauses: [OUT-EXACT]
tidy: true
each:
  - {language: python, code: 'print("a\tb\r\nc\rd\x1b[1m\0  \n\ne", end="")'}
  - {language: bash, code: 'printf "a\tb\r\nc\rd\033[1m\0  \n\ne"'}
  - {language: javascript, code: 'process.stdout.write("a\tb\r\nc\rd\x1b[1m\0  \n\ne")'}
steps:
  - run: {row: code}
    expect:
      - {stdout: "a\tb\r\nc\rd\e[1m\0  \n\ne"}
      - {stdout: {regex: 'a\tb\r*\nc\rd\e\[1m\x00  \r*\n\r*\ne'}, harm: wrong}
---
id: output/unicode
title: Text from any script survives in code and in output, Unicode's line separators included
clauses: [OUT-UNICODE, STREAM-LINE-SEPARATORS]
tidy: true
each:
  - {language: python, code: "print('é 沙箱 🧪 a\\u0085b\\u2028c\\u2029d')"}
  - {language: bash, code: "printf 'é 沙箱 🧪 a\\xc2\\x85b\\xe2\\x80\\xa8c\\xe2\\x80\\xa9d\\n'"}
  - {language: typescript, code: "console.log('é 沙箱 🧪 a\\u0085b\\u2028c\\u2029d')"}
steps:
  - run: {row: code}
    expect: {stdout: "é 沙箱 🧪 a\u0085b\u2028c\u2029d\n", harm: wrong}
---
id: output/not-utf8
title: A byte that is not UTF-8 becomes U+FFFD, and the rest arrives
clauses: [OUT-UNICODE]
each:
  - {language: python, code: 'import os; os.write(1, b"a\xffz\n");', prints: print("next")}
  - {language: bash, code: 'printf "a\377z\n"', prints: echo next}
  - language: javascript
    code: process.stdout.write(new Uint8Array([97, 255, 122, 10]))
    prints: console.log("next")
steps:
  - run: {row: code}
    expect: {stdout: "a\uFFFDz\n"}
  - run: {row: prints}
    expect: {stdout: "next\n"}
---
id: output/character-in-two-writes
title: A character whose bytes are written apart arrives whole
clauses: [OUT-UNICODE]
each:
  - language: python
    code: import os, time; os.write(1, b"\xe2\x82"); time.sleep(0.1); os.write(1, b"\xac\n");
  - {language: bash, code: 'printf "\342\202"; sleep 0.1; printf "\254\n"'}
steps:
  - run: {row: code}
    expect: {stdout: "€\n", harm: wrong}
---
id: output/before-an-error
title: 1,000 lines printed just before a failure all arrive
clauses: [OUT-BEFORE-ERROR]
tidy: true
each:
  - {language: python, code: "for _ in range(1000): print('line')\n1 / 0"}
  - {language: bash, code: yes line | head -1000; false}
  - {language: typescript, code: 'for (let n = 0; n < 1000; n++) console.log("line"); null.x'}
steps:
  - run: {row: code}
    expect: {outcome: error, stdout: {equals: {repeat: "line\n", times: 1000}}, harm: lost}
---
id: output/before-a-timeout
title: What a cell printed before it hung arrives
clauses: [OUT-BEFORE-ERROR]
each:
  - {language: python, code: import time; print("so far"); time.sleep(100000)}
  - {language: bash, code: echo so far; sleep 100000}
  - {language: javascript, code: 'console.log("so far"); while (true) {}'}
steps:
  - run: " "    # a slow machine must not spend the timeout on a first cell
  - run: {code: {row: code}, timeout_ms: 2000}
    expect: {outcome: timed_out, stdout: {starts_with: "so far\n"}, harm: lost}
---
id: output/before-a-crash
title: What a cell flushed before its kernel died arrives
clauses: [OUT-BEFORE-CRASH]
each:
  - {language: python, code: 'import os; print("last words", flush=True); os._exit(1)'}
  - {language: typescript, code: 'console.log("last words"); process.kill(process.pid, "SIGKILL")'}
steps:
  - run: {row: code}
    within_ms: 15000
    expect: {outcome: {one_of: [kernel_died, kernel_restarted]}, stdout: "last words\n"}
---
id: output/background-work
title: Background work lets its cell end, and later prints into the cell that is then running
clauses: [OUT-BACKGROUND]
each:
  - language: python
    starts: |
      import threading
      go = threading.Event()
      thread = threading.Thread(target=lambda: go.wait() and print("late"))
      thread.start()
    releases: go.set(); thread.join(); print("mine")
  - language: bash
    starts: |
      gate=$(mktemp)
      while [ -e "$gate" ]; do sleep 0.02; done && echo late &
    releases: rm "$gate"; wait; echo mine
  - language: javascript
    starts: |
      var go;
      var work = new Promise((wake) => (go = wake)).then(() => console.log("late"));
    releases: go(); await work; console.log("mine")
steps:
  - run: {row: starts}
    within_ms: 10000
    expect: {stdout: ""}
  - run: {row: releases}
    expect: {stdout: "late\nmine\n"}
---
id: output/between-cells
title: What is printed while no cell runs is not given to the next one
clauses: [OUT-BACKGROUND]
each:
  - language: python
    starts: import threading; threading.Timer(0.2, print, ["unheard"]).start()
    prints: print("mine")
  - {language: bash, starts: "(sleep 0.2; echo unheard) &", prints: echo mine}
  - {language: typescript, starts: 'setTimeout(console.log, 200, "unheard")', prints: console.log("mine")}
steps:
  - run: {row: starts}
  - wait_ms: 1500
  - run: {row: prints}
    expect: {stdout: "mine\n"}
