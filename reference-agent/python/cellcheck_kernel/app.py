"""Starting the kernel: first what forks can share, then what each needs for itself."""

import importlib
import logging
import os
import sys
import warnings
from contextlib import suppress
from typing import Any

import zmq
from ipykernel import kernelapp
from traitlets.config import Config

from . import formatters, pictures
from .kernel import Kernel, Publisher, Shell

# An image without one of these is merely not warm for it.
STACK = ("numpy.random", "pandas", "matplotlib.pyplot", "PIL.Image", "e2b_charts")
KERNEL_IMPORTS = ("IPython.core.completerlib", "psutil")


class App(kernelapp.IPKernelApp):
    def init_iopub(self, context: Any) -> None:
        context.setsockopt(zmq.SNDHWM, 0)  # or a burst of results would be dropped
        super().init_iopub(context)

    def load_config_file(self, *_args: object, **_kwargs: object) -> None:
        """Files that a cell leaves in the home folder must not change later kernels."""

    def init_code(self) -> None:
        """Nor must start-up scripts."""

    def init_extensions(self) -> None:
        """The one default, %store, needs a database in the home folder."""

    def log_connection_info(self) -> None:
        self._ports: dict[str, int] = {}


def configuration() -> Config:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    config.IPKernelApp.kernel_class = Kernel
    config.IPKernelApp.outstream_class = None
    config.IPKernelApp.log_level = logging.CRITICAL
    return config


def import_without_debugger() -> None:
    """No dialect can reach ipykernel's debugger, and loading it is slow and writes to stderr."""
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    importlib.import_module("ipykernel.debugger")
    del sys.modules["debugpy"]


def warm_up() -> None:
    import_without_debugger()
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    for name in STACK + KERNEL_IMPORTS:
        with suppress(ImportError, ValueError):
            importlib.import_module(name)
    with suppress(ImportError):
        pictures.install()
    kernelapp.IOPubThread = Publisher
    warnings.filterwarnings("ignore", "To exit: use", UserWarning)


def run(connection_file: str) -> None:
    sys.argv[1:] = ["-f", connection_file]
    app = App.instance(config=configuration())
    app.initialize()
    formatters.install(Shell.instance())
    app.start()
