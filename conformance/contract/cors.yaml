area: Calls from web pages
clauses:
  - id: CORS-ALLOWED
    text: >-
      A target that serves web pages answers a browser's preflight, which has no token, and lets the page read
      every answer, a refusal included.
    source: https://github.com/e2b-dev/code-interpreter/commit/88bd5ec
    levels: {e2b: must, cube: must}
    findings:
      other: A browser would not let a web page call the target, although it declares `cors`.

  - id: CORS-TOKEN
    text: A call from a web page needs the token as any other does.
    source: cellcheck
    levels: {e2b: should, cube: should}
    findings:
      wrong: A call from a web page is served without the token.
      other: A call from a web page without the token is not refused as unauthenticated.
