"""ipykernel as the reference agent runs it: complete output, per-call variables, rich results."""
