"""An IPython extension that adds to a stock kernel what Rayito adds: two result types and a warm-up."""

import io
import os
from contextlib import suppress
from typing import Any

from .formatters import ChartFormatter, data_formatter


class UncorrectedChartFormatter(ChartFormatter):
    @staticmethod
    def describe(figure: Any) -> Any:
        from e2b_charts import chart_figure_to_dict

        return chart_figure_to_dict(figure)


def warm_up() -> None:
    import pandas  # noqa: F401
    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    axes.plot([0, 1])
    figure.savefig(io.BytesIO(), format="png")
    UncorrectedChartFormatter.describe(figure)
    pyplot.close(figure)


def ignore_desktop() -> None:
    """A sandbox has no image viewer, so `Image.show()` reaches IPython. This machine may have one."""
    from PIL import ImageShow

    ImageShow.register(ImageShow.IPythonViewer, 0)


def restore(before: dict[bytes, bytes | None]) -> None:
    """Undoes a cell's per-call variables."""
    for name, value in before.items():
        if value is None:
            os.environb.pop(name, None)
        else:
            os.environb[name] = value


def load_ipython_extension(shell: Any) -> None:
    with suppress(ImportError):
        warm_up()
        ignore_desktop()
    display = shell.display_formatter
    for formatter in (data_formatter(display), UncorrectedChartFormatter(parent=display)):
        display.formatters[formatter.format_type] = formatter
