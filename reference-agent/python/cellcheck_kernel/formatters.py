"""The results that E2B's and Rayito's SDKs expect beyond IPython's own."""

import json
import math
import sys
from contextlib import suppress
from typing import Any

from IPython.core.formatters import BaseFormatter, JSONFormatter
from traitlets import ObjectName, Unicode

from . import charts


def plain(value: Any) -> Any:
    """One table cell or chart value, as JSON can hold it."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NaT or value is pandas.NA):
        return None
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "tolist") and type(native := value.tolist()) is not type(value):
        return plain(native)
    return str(value)


def table(frame: Any) -> dict[str, Any] | None:
    """Column to values. None if two columns share a name, since one of them would be lost."""
    columns = {str(name): plain(column.tolist()) for name, column in frame.items()}
    return columns if len(columns) == frame.shape[1] else None


def jsonable(value: Any) -> Any:
    def from_numpy(item: Any) -> Any:
        return item.tolist()

    with suppress(Exception):
        return json.loads(json.dumps(value, default=from_numpy), parse_constant=lambda _: None)
    return None


class DataFormatter(BaseFormatter):
    format_type = Unicode("e2b/data")
    print_method = ObjectName("_repr_e2b_data_")
    _return_type = (dict, str)


class ChartFormatter(BaseFormatter):
    format_type = Unicode("e2b/chart")
    print_method = ObjectName("_repr_e2b_chart_")
    _return_type = (dict, str)
    describe = staticmethod(charts.describe)

    def chart(self, figure: Any) -> Any:
        """None if the figure cannot be read; its picture is still delivered."""
        with suppress(Exception):
            return plain(self.describe(figure))
        return None

    def __call__(self, obj: Any) -> Any:
        # Not by for_type: switching the backend or the figure format clears that for every formatter.
        figures = sys.modules.get("matplotlib.figure")
        return self.chart(obj) if figures and isinstance(obj, figures.Figure) else super().__call__(obj)


class ContainerFormatter(JSONFormatter):
    def __call__(self, obj: Any) -> Any:
        own = super().__call__(obj)
        return jsonable(obj) if own is None and isinstance(obj, dict | list) else own


def data_formatter(display: Any) -> DataFormatter:
    data = DataFormatter(parent=display)
    if pandas := sys.modules.get("pandas"):
        data.for_type(pandas.DataFrame, table)
        data.for_type(pandas.Series, lambda series: table(series.to_frame()))
    return data


def install(shell: Any) -> None:
    display = shell.display_formatter
    ours = data_formatter(display), ChartFormatter(parent=display), ContainerFormatter(parent=display)
    for formatter in ours:
        display.formatters[formatter.format_type] = formatter
    display.active_types = display.format_types
    display.formatters["text/plain"].max_seq_length = 0
