id: request/from-a-web-page
title: A browser's preflight is granted, and the page may read each answer
clauses: [CORS-ALLOWED]
catches: [cors-ignored]
needs: [cors, wire]
dialects: http
steps:
  - raw:
      method: OPTIONS
      path: /execute
      headers:
        Origin: &page https://cellcheck.invalid
        Access-Control-Request-Method: POST
        Access-Control-Request-Headers: content-type,x-access-token
    expect:
      headers:
        access-control-allow-origin: &allowed {one_of: ["*", *page]}
        access-control-allow-headers:
          one_of: ["*", {all_of: [{regex: (?i)content-type}, {regex: (?i)x-access-token}]}]
  - raw:
      method: OPTIONS
      path: /contexts/any
      headers: {Origin: *page, Access-Control-Request-Method: DELETE}
    expect:
      headers: {access-control-allow-origin: *allowed, access-control-allow-methods: {regex: 'DELETE|\*'}}
  - raw: {path: /execute, body: '{"code": "6 * 7"}', headers: {Origin: *page}}
    expect: {stdout: {contains: '"42"'}, headers: {access-control-allow-origin: *allowed}}
  - raw: {method: GET, path: /contexts, headers: {Origin: *page}}
    expect: {headers: {access-control-allow-origin: *allowed}}
  - raw: {path: /execute, body: "{}", headers: {Origin: *page}}
    expect: {outcome: invalid_argument, headers: {access-control-allow-origin: *allowed}}
---
id: request/web-page-needs-the-token
title: A preflight needs no token, and the call after it does
clauses: [CORS-TOKEN, CORS-ALLOWED]
catches: [token-ignored]
needs: [cors, token, wire]
dialects: http
steps:
  - raw:
      method: OPTIONS
      path: /execute
      token: missing
      headers: {Origin: https://cellcheck.invalid, Access-Control-Request-Method: POST}
    expect: {clause: CORS-ALLOWED, outcome: ok}
  - run: {code: "1", token: missing, headers: {Origin: https://cellcheck.invalid}}
    expect:
      - {outcome: unauthenticated}
      - {outcome: {not: {one_of: [ok, error]}}, harm: wrong}
