# The reference agent's base image in an aarch64 virtual machine. `ci/aarch64 build image` prepares it.
name: aarch64 VM
contract: rayito-0.3
image: base
features: [python, commands, hooks, pause, snapshot, sandbox-envs, token, scientific, warm-stack]
create: [./machine.py, create, base]
pause: [./machine.py, pause]
resume: [./machine.py, resume]
max_sandboxes: 1
command_timeout_ms: 600000
time_scale: 10
