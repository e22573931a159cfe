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
    """A list or dict as JSON holds it. None if it cannot, or if two keys would become one."""

    def native(item: Any) -> Any:
        if not hasattr(item, "isoformat") and getattr(getattr(item, "dtype", None), "kind", None) == "M":
            return item.astype(str).tolist()  # numpy would give nanoseconds as a bare number
        return plain(item) if hasattr(item, "isoformat") else item.tolist()

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("two keys have the same text")
        return found

    def with_plain_keys(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [with_plain_keys(part) for part in item]
        if not isinstance(item, dict):
            return item
        return members([(plain_key(key), with_plain_keys(part)) for key, part in item.items()])

    def plain_key(key: Any) -> Any:
        return key if key is None or isinstance(key, str | int | float) else native(key)

    with suppress(Exception):
        try:
            text = json.dumps(value, default=native)
        except TypeError:  # the slow way, for keys such as dates, which `default` is not asked about
            text = json.dumps(with_plain_keys(value), default=native)
        return json.loads(text, parse_constant=lambda _: None, object_pairs_hook=members)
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
