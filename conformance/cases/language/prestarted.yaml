id: language/prestarted-javascript
title: A fresh sandbox lists JavaScript beside Python, and the first JavaScript cell adds no context
clauses: [LANG-PRESTARTED]
catches: [prestart-missing]
needs: [javascript, prestarted-javascript]
isolate: sandbox
steps:
  - list_contexts:
    name: before
    expect: {contexts: {contains: [{language: python}, {language: javascript}]}}
  - run: {code: console.log(5), language: javascript}
  - list_contexts:
    expect: {contexts: {same_as: before}}
