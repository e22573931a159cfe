id: stream/error-once
title: A name that is not defined gives one error
clauses: [STREAM-ERROR-ONCE]
catches: [error-twice]
steps:
  - run: {code: never_defined, context: none}
    expect: {error: {name: NameError}, error_count: 1}
