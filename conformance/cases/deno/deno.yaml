id: deno/top-level-await
title: An awaited value is the cell's result
clauses: [JS-AWAIT]
tidy: true
catches: [await-ignored]
each: [javascript, typescript]
steps:
  - run: await new Promise((resolve) => setTimeout(() => resolve(12), 50))
    expect: {text: "12"}
---
id: deno/types
title: TypeScript's own syntax runs
clauses: [JS-TYPES]
catches: [types-not-stripped]
language: typescript
steps:
  - run: |
      interface Point { x: number }
      const point: Point = { x: 42 };
      console.log(point.x as number);
    expect: {stdout: "42\n"}
---
id: deno/results-are-plain
title: A result has no colour codes, even one that brings its own
clauses: [JS-NO-COLOUR]
catches: [result-coloured]
language: javascript
steps:
  - run: ";[1, true, null]"
    expect: {text: {regex: '^\[ ?1, true, null ?\]$'}}
  - run: 'await Deno.jupyter.display({ "text/plain": "\x1b[33m42\x1b[39m" }, { raw: true })'
    dialects: grpc
    expect: {results: [{text: "42"}]}
---
id: deno/html
title: Deno.jupyter.html gives an HTML result
clauses: [JS-HTML]
catches: [html-dropped]
language: typescript
steps:
  - run: Deno.jupyter.html`<b>hi</b>`
    expect: {results: [{html: <b>hi</b>}]}
---
id: deno/settings
title: Deno may do anything, and has its documented settings
clauses: [JS-PERMISSIONS]
catches: [deno-restricted]
language: javascript
steps:
  - run: |
      const names = ["read", "write", "net", "env", "run", "sys", "ffi"];
      console.log(names.every((name) => Deno.permissions.querySync({ name }).state === "granted"));
      console.log(Deno.env.get("NO_COLOR"), Deno.env.get("DENO_NO_UPDATE_CHECK"));
      console.log(Deno.env.get("DENO_DIR").startsWith(Deno.env.get("HOME")));
    expect: {stdout: "true\n1 1\ntrue\n"}
---
id: deno/node-modules
title: A built-in module can be imported, and stays imported
clauses: [JS-IMPORTS]
catches: [node-imports-broken]
language: typescript
steps:
  - run: import { basename } from "node:path"; console.log(typeof basename)
    expect: {stdout: "function\n"}
  - run: console.log(basename("/a/b"))
    expect: {stdout: "b\n"}
---
id: deno/npm-import
title: A package can be imported from npm
clauses: [JS-REMOTE-IMPORTS]
needs: [network]
each: [javascript, typescript]
steps:
  - run: import ms from "npm:ms@2.1.3"; console.log(ms("2s"))
    within_ms: 120000
    expect: {stdout: "2000\n"}
---
id: deno/every-failure-is-reported
title: Whatever is thrown, the cell ends with an error and the next one runs
clauses: [JS-ANY-ERROR]
tidy: true
language: typescript
steps:
  - run: null.x
    expect: [{error: {name: TypeError}}, &reported {outcome: {not: ok}, harm: wrong}]
  - run: throw 17
    expect: [{outcome: error, error: {value: {contains: "17"}}}, *reported]
  - run: throw undefined
    expect: [{outcome: error}, *reported]
  - run: await Promise.reject(new RangeError("rejected"))
    expect: [{error: {name: RangeError, value: rejected}}, *reported]
  - run: )(
    expect: [{outcome: error}, *reported]
  - run: console.log(5)
    expect: {stdout: "5\n"}
---
id: deno/prompt-does-not-wait
title: A first cell that prompts ends, and the next one runs
clauses: [JS-NO-PROMPT]
language: typescript
steps:
  - run: prompt("n?")
    within_ms: 10000
    expect: {outcome: {one_of: [ok, error]}}
  - run: console.log(5)
    expect: {stdout: "5\n"}
