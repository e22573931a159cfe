"""Fresh random state, for a kernel that shares its past with another: a fork, or a restored snapshot."""

import random
import sys


def reseed() -> None:
    random.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
