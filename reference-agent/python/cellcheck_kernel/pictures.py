"""PIL images in a sandbox, which has no screen."""

import functools
import os
import sys
from typing import Any

from IPython.display import display


def install() -> None:
    from PIL import Image, ImageShow

    ImageShow.register(ImageShow.IPythonViewer, 0)
    save = Image.Image.save

    @functools.wraps(save)
    def save_and_show(image: Any, fp: Any, *args: Any, **kwargs: Any) -> None:
        # E2B's SDKs expect a saved image as a result. A library's saving, as in `savefig`, is not shown.
        from_cell = sys._getframe(1).f_globals.get("__name__") == "__main__"
        if from_cell and isinstance(fp, str) and os.environ.get("CELLCHECK_SHOW_SAVED_IMAGES") != "0":
            display(image)
        save(image, fp, *args, **kwargs)

    Image.Image.save = save_and_show  # type: ignore[method-assign, assignment, unused-ignore]
