"""The configuration file of an unmodified ipykernel, with the settings that Rayito gives its own."""

import os
import sys

sys.path.append(os.path.dirname(__file__))

config = get_config()  # type: ignore[name-defined]  # noqa: F821 (traitlets supplies it)
config.HistoryManager.enabled = False
config.InteractiveShell.colors = "nocolor"
config.PlainTextFormatter.max_seq_length = 0
config.IPKernelApp.capture_fd_output = True
config.InteractiveShellApp.extra_extensions = ["cellcheck_kernel.stock"]
