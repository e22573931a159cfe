# The cubesandbox SDK 0.7.3, against the reference agent.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: CMD-TIMEOUT
  dialect: http
  reason: A command's timeout is not reported as one.
  at:
    command/timeout: ['1:outcome']
- finding: SDK-CLIENT-TIMEOUT/hang
  dialect: http
  reason: The SDK does not keep a cell's timeout, and waits for ever.
  at:
    sdk/client-timeout[chatty]: ['1:outcome']
- finding: SDK-REFUSAL-MESSAGE
  dialect: http
  reason: The SDK's exception lacks the agent's explanation.
  at:
    sdk/refusal-message[http]: ['1:message']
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
- finding: SDK-TEXT-INTACT/wrong
  dialect: http
  reason: The SDK alters output that the agent sends as plain UTF-8.
  at:
    sdk/unescaped-text[line-separators]: ['1:stdout']
