id: deno/bare-module-name
title: A built-in module can be imported without `node:`
clauses: [JS-IMPORT-BARE]
catches: [bare-imports-broken]
language: javascript
steps:
  - run: import { readFileSync } from "fs"; console.log(typeof readFileSync)
    expect: {stdout: "function\n"}
