area: The access token
indirect: true
clauses:
  - id: TOKEN-REQUIRED
    text: A call with no token or a wrong one is refused as unauthenticated, and does nothing.
    source: alejandro-cedeno-10/rayito crates/rayd/src/grpc/access_token.rs
    levels: {all: must, e2b: should, cube: should}
    findings:
      wrong: A call without the right token is served.
      other: A call without the right token is not refused as unauthenticated.

  - id: TOKEN-HEALTH-OPEN
    text: The health call needs no token.
    source: alejandro-cedeno-10/rayito crates/rayd/src/grpc/access_token.rs
    levels: {rayito-0.1: must, rayito-0.2: must, rayito-0.3: must}
    findings:
      other: The health call needs a token.
