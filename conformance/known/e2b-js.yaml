# @e2b/code-interpreter 2.9.1, against the reference agent.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: SDK-STREAM-CUT
  dialect: http
  reason: The SDK passes a stream that closed early for the cell's whole output.
  at:
    sdk/stream-cut: ['1:outcome']
- finding: SDK-STREAM-CUT/lost
  dialect: http
  reason: The SDK passes a stream that closed early for the cell's whole output.
  at:
    sdk/stream-cut: ['1:outcome']
- finding: SDK-STREAM-RESET
  dialect: http
  reason: A broken stream raises an exception that is not the SDK's own.
  at:
    sdk/stream-reset: ['1:reply.raised']
