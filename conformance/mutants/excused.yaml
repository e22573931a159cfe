# The mutants that `cellcheck mutate` does not have to kill; docs/selftest.md explains their names.
# A mutant may be called harmless only if it does none of the four harms: leak, hang, lost and wrong.
harmless:
  - reason: >-
      E2B's SDKs need neither the count nor end_of_execution, and take them in any place. All that the cell
      gave still arrives.
    mutants:
      - http/run/*/*/@(started|end)
      - http/run/*/*/count
  - reason: The count only labels a cell, and nothing that the cell does or gives depends on it.
    mutants: [grpc/run/*/*/count]
  - reason: A keepalive carries nothing, and E2B's SDKs do not wait for one.
    mutants: [http/run/any/ok/keepalive/drop]
  - reason: All the text arrives, on the other stream, as it does from a terminal.
    mutants:
      - "*/@(run|command)/*/*/stderr/move"
  - reason: The edit falls on the last words of stderr, which are Deno's or the agent's remark on the interrupt.
    mutants: [grpc/run/@(javascript|typescript)/timed_out/stderr/alter]
  - reason: The SDKs keep the last error wherever it comes, so the cell still reads as failed, with all its output.
    mutants: ["*/run/*/*/error/@(repeat|swap)"]
  - reason: The agent's own error still tells that the cell failed. Only its wording differs.
    mutants: ["*/run/*/@(kernel_died|kernel_restarted|context_destroyed)/error.@(name|value)"]
  - reason: The error's name and value are true, and the traceback is only prose about them.
    mutants: ["*/run/*/error/error.traceback"]
  - reason: A caller who has hung up is owed no more of its cell, and cannot tell what was still to come.
    mutants: ["*/run/*/cancelled/@(stdout|stderr|display)/@(drop|cut|move)"]
  - reason: A command's caller is told of a failure, or gets all of its output and its exit code.
    mutants:
      - http/command/any/*/@(started|end)
      - http/command/any/@(ok|any)/@(status|cwd|timeout)/@(cut|alter)
  - reason: The command still reads as timed out, and has no exit code of its own.
    mutants: [grpc/command/any/timed_out/@(end|exit_code)]
  - reason: The call is refused all the same, with another status.
    mutants: [http/*/any/@(unauthenticated|invalid_argument)/status/alter]
  - reason: Each entry of the list is true, and none is missing.
    mutants: ["*/list_contexts/any/ok/contexts/repeat"]
  - reason: Python is what an absent language means.
    mutants: ["*/create_context/python/any/language/drop"]

impossible:
  - reason: Only a cell that ends well has a value, and it has no error.
    mutants:
      - "*/run/*/!(ok)/result"
      - "*/run/*/ok/error?(.*)"
  - reason: A bash cell has no result, and its error has neither a name nor a traceback.
    mutants:
      - "*/run/bash/*/@(result|display)"
      - "*/run/bash/error/error.@(name|traceback)"
  - reason: The agent's own errors have no traceback.
    mutants: ["*/run/*/!(error)/error.traceback"]
  - reason: The caller hangs up before any error or end. Over HTTP, that is also how it keeps a timeout.
    mutants:
      - "*/run/*/cancelled/@(error?(.*)|end)"
      - http/run/*/timed_out/@(error?(.*)|end)
      - http/run/*/any/timeout
  - reason: A bash cell has no safe way to find the kernel above its shell on a stranger's server, so no case kills it.
    mutants: ["*/run/bash/kernel_died"]
  - reason: A removed context has no later cell for a variable to reach.
    mutants: ["*/run/*/context_destroyed/envs/linger"]
  - reason: Rayito refuses per-call variables outside Python, and the HTTP dialect has none for a context.
    mutants:
      - grpc/run/!(python)/*/envs?(.value)
      - http/create_context/*/any/envs?(.value)
  - reason: Over gRPC a new context is described by its id alone.
    mutants: [grpc/create_context/any/ok/@(language|cwd)]
  - reason: A command that ends well has the exit code 0, and over HTTP one that times out has no end event.
    mutants:
      - "*/command/any/ok/exit_code/drop"
      - http/command/any/timed_out/@(end|exit_code)
