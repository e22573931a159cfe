"""Forks kernels from a process that has done their imports, before any thread, socket or key exists."""

import ctypes
import json
import multiprocessing
import os
import signal
import socket

from .seeds import reseed

PR_SET_CHILD_SUBREAPER = 36


def serve(keeper: str) -> str:
    """Returns only in a new kernel, with the path of its connection file.

    A request is the path of a JSON file, with three descriptors: the keeper's socket, stdout and stderr.
    """
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            path, descriptors, _, _ = socket.recv_fds(requests, 4096, 3)
            if not path:
                os._exit(0)
            if fork_child():
                break
            for descriptor in descriptors:
                os.close(descriptor)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    keeper_socket, stdout, stderr = descriptors
    for source, target in ((os.open(os.devnull, os.O_RDONLY), 0), (stdout, 1), (stderr, 2)):
        os.dup2(source, target)
        os.close(source)
    leave_keeper_behind(keeper, keeper_socket)
    with open(path, "rb") as file:
        return become_kernel(**json.load(file))


def fork_child() -> bool:
    """True in the child. If there can be none, the agent sees the request's descriptors close."""
    try:
        return os.fork() == 0
    except OSError:
        return False


def leave_keeper_behind(keeper: str, keeper_socket: int) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if kernel := os.fork():
        os.set_inheritable(keeper_socket, True)
        os.execve(keeper, [keeper, "--adopt", str(kernel), str(keeper_socket)], {})
    os.setsid()
    os.close(keeper_socket)


def become_kernel(connection_file: str, cwd: str, env: dict[str, str]) -> str:
    os.chdir(cwd)
    os.environ.update(env)
    multiprocessing.current_process().authkey = os.urandom(32)
    reseed()
    return connection_file
