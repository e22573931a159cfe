id: stream/error-fields
title: An exception arrives with its name, value and traceback
clauses: [STREAM-ERROR]
tidy: true
catches: [error-dropped, traceback-dropped]
each:
  - {language: python, code: raise ValueError("boom"), class: ValueError}
  - {language: [javascript, typescript], code: throw new RangeError("boom"), class: RangeError}
steps:
  - run: {row: code}
    expect:
      - outcome: error
        error: {name: {row: class}, value: boom, traceback: {contains: boom}}
      - {outcome: {not: ok}, harm: wrong}
---
id: stream/syntax-error
title: A Python cell that does not compile reports a SyntaxError, and none of it runs
clauses: [STREAM-ERROR]
tidy: true
catches: [error-dropped]
steps:
  - run: |
      print("ran")
      )(
    expect:
      - {outcome: error, error: {name: SyntaxError}, stdout: ""}
      - {outcome: {not: ok}, harm: wrong}
---
id: stream/traceback-is-plain
title: A traceback has no colour codes
clauses: [STREAM-NO-ANSI]
catches: [traceback-coloured]
each:
  - {language: python, code: 1 / 0, mentions: ZeroDivisionError}
  - {name: colours on, language: python, code: "%colors linux\n1 / 0", mentions: ZeroDivisionError}
  - {language: typescript, code: null.x, mentions: TypeError}
steps:
  - run: {row: code}
    expect: {error: {traceback: {contains: {row: mentions}, not_contains: "\e"}}}
---
id: stream/traceback-lines
title: The parts of a traceback are not run together
clauses: [STREAM-TRACEBACK-LINES]
tidy: true
steps:
  - run: |
      def inner():
          raise KeyError("deep")
      inner()
    expect:
      error: {traceback: {regex: '\(most recent call last\)\n.*\nKeyError'}}
---
id: stream/aborted-by-the-kernel
title: A cell that the kernel answers as aborted ends with an error, and the next one runs
clauses: [STREAM-ABORTED]
catches: [abort-silent]
steps:
  - run: |
      def abort_one_cell(kernel):
          execute = kernel.do_execute

          async def abort(code, silent, *arguments, **options):
              if "never" not in code:
                  return await execute(code, silent, *arguments, **options)
              kernel.do_execute = execute
              return {"status": "aborted"}

          kernel.do_execute = abort

      abort_one_cell(get_ipython().kernel)
  - run: print("never")
    within_ms: 10000
    expect:
      - {outcome: execution_aborted, stdout: ""}
      - {outcome: {not: ok}, harm: wrong}
  - run: print("next")
    expect: {stdout: "next\n"}
---
id: stream/straight-after-an-error
title: A cell sent the moment that another has failed runs
clauses: [STREAM-AFTER-ERROR]
tidy: true
each:
  - {language: python, fails: "[][0]", prints: print(6 * 9)}
  - {language: bash, fails: "false", prints: echo $((6 * 9))}
  - {language: javascript, fails: null.x, prints: console.log(6 * 9)}
steps:
  - repeat: 10
    steps:
      - run: {row: fails}
        expect: {outcome: error}
      - run: {row: prints}
        within_ms: 10000
        expect: {stdout: "54\n"}
---
id: stream/queued-behind-an-error
title: A cell that waits behind a failing one runs
clauses: [STREAM-AFTER-ERROR]
tidy: true
each:
  - {language: python, fails: "import time; time.sleep(0.3); [][0]", prints: print(6 * 9)}
  - {language: bash, fails: sleep 0.3; false, prints: echo $((6 * 9))}
  - language: typescript
    fails: await new Promise((wake) => setTimeout(wake, 300)); null.x
    prints: console.log(6 * 9)
steps:
  - together:
      - run: {row: fails}
        expect: {outcome: error}
      - run: {row: prints}
        after: started
        within_ms: 10000
        expect: {stdout: "54\n"}
