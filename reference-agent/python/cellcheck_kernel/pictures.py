"""PIL images in a sandbox, which has no screen."""

import functools
import os
from typing import Any

from IPython.display import display


def install() -> None:
    from PIL import Image, ImageShow

    ImageShow.register(ImageShow.IPythonViewer, 0)
    save = Image.Image.save

    @functools.wraps(save)
    def save_and_show(image: Any, fp: Any, *args: Any, **kwargs: Any) -> None:
        # E2B's template does this; Rayito's does not.
        if isinstance(fp, str) and os.environ.get("CELLCHECK_SHOW_SAVED_IMAGES"):
            display(image)
        save(image, fp, *args, **kwargs)

    Image.Image.save = save_and_show  # type: ignore[method-assign, assignment, unused-ignore]
