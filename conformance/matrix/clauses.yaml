area: The compatibility table
sdk: true
clauses:
  - id: MATRIX-WORKS
    text: The call does what it says. `cellcheck matrix` sorts a failure by whether the SDK raised.
    source: cellcheck docs/sdks.md
    levels: {rayito: should, rayito-e2b: should, e2b: should, cube: should}
