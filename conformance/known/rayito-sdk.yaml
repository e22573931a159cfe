# The rayito SDK 0.17.1, against the reference agent.
# Written by `cellcheck run --write-known`.
format: 2
known:
- finding: SDK-OLD-AGENT-LANGUAGE
  dialect: grpc
  reason: The SDK lets an 0.1 agent run a bash cell as Python, and does not say so.
  at:
    sdk/agent-0.1-language: ['1:outcome']
- finding: SDK-OLD-AGENT-LANGUAGE/wrong
  dialect: grpc
  reason: The SDK lets an 0.1 agent run a bash cell as Python, and does not say so.
  at:
    sdk/agent-0.1-language: ['1:outcome']
- finding: SDK-UNKNOWN-EVENT
  dialect: grpc
  reason: An event from a newer agent breaks the SDK.
  at:
    sdk/unknown-event: ['1:outcome']
