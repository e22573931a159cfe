"""Starting the kernel: first all that forks can share, then what each needs for itself."""

import importlib
import logging
import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import zmq
from ipykernel import kernelapp
from traitlets.config import Config

from . import formatters, pictures
from .kernel import Kernel, Publisher, Shell
from .source import Compiler, Transformer

# An image without one of these is merely not warm for it.
PRELOADED = (
    "numpy.random",
    "pandas",
    "matplotlib.pyplot",
    "e2b_charts",
    "psutil",
    "tornado.platform.asyncio",
)


class App(kernelapp.IPKernelApp):
    """Stock initialize(), in two halves and without the files that a cell could leave in the home folder."""

    outstream_class = None  # the kernel opens streams of its own

    def prepare(self) -> None:
        """Makes no thread, socket or key."""
        self.init_profile_dir()
        self.init_pdb()
        self.log.setLevel(logging.CRITICAL)  # or each message makes records that nothing shows
        self.shell = Shell.instance(parent=self, profile_dir=self.profile_dir, compiler_class=Compiler)
        self.shell.input_transformer_manager = Transformer()
        self.init_path()
        formatters.install(self.shell)

    def connect(self, connection_file: str) -> None:
        self.connection_file = connection_file
        self.load_connection_file()
        self.session.check_pid = False  # a cell's forked children may display too
        self.init_sockets()
        self._ports: dict[str, int] = {}
        self.init_io()
        self.init_kernel()
        self.shell.kernel = self.kernel
        self.shell.user_ns["_dh"][:] = [Path.cwd()]
        self.shell.home_dir = os.path.expanduser("~")

    def init_iopub(self, context: Any) -> None:
        context.setsockopt(zmq.SNDHWM, 0)  # or a burst of results would be dropped
        super().init_iopub(context)


def configuration() -> Config:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    config.IPKernelApp.kernel_class = Kernel
    return config


def rehearse(shell: Any) -> None:
    """IPython loads much of what a first result and a first error need only then."""
    shell.transform_cell("0")
    shell.display_formatter.format(0)
    try:
        raise RuntimeError
    except RuntimeError:
        shell.InteractiveTB.structured_traceback(*sys.exc_info(), tb_offset=0)


def warm_up() -> App:
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    for name in PRELOADED:
        with suppress(ImportError, ValueError):
            importlib.import_module(name)
    with suppress(ImportError):
        pictures.install()
    kernelapp.IOPubThread = Publisher
    # IPython's advice to someone at a prompt is no output of the cell.
    warnings.filterwarnings("ignore", "To exit: use|Output cache limit", UserWarning)
    app: App = App.instance(config=configuration())
    app.prepare()
    rehearse(app.shell)
    return app
