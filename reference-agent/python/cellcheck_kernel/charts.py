"""A matplotlib figure as data, by e2b-charts, corrected where that package guesses wrong."""

import warnings
from typing import Any


def describe(figure: Any) -> dict[str, Any]:
    from e2b_charts import chart_figure_to_dict

    with warnings.catch_warnings(action="ignore"):  # they would reach the cell's stderr
        chart: dict[str, Any] = chart_figure_to_dict(figure)
    parts = chart["elements"] if len(figure.axes) > 1 else [chart]
    for part, axes in zip(parts, figure.axes, strict=True):
        if part["type"] == "bar":
            correct_bars(part, axes)
        elif part["type"] == "line" and is_box_plot(axes):
            part.update(type="unknown", elements=[])
    return chart


def is_box_plot(axes: Any) -> bool:
    """An unfilled one is drawn with lines, which are not its data: two whiskers, two caps and a median."""
    return sum(line.get_label() == "_nolegend_" and len(line.get_xdata()) == 2 for line in axes.lines) >= 5


def correct_bars(chart: dict[str, Any], axes: Any) -> None:
    """It takes equal bars for horizontal ones, and pairs bars with tick labels by their order alone."""
    elements = []
    for number, bars in enumerate(axes.containers):
        flat = bars.orientation == "horizontal"
        group = f"Group {number}" if bars.get_label().startswith("_container") else bars.get_label()
        places = [bar.get_center()[1 if flat else 0] for bar in bars]
        for label, value in zip(
            labels_at(axes.yaxis if flat else axes.xaxis, places), bars.datavalues, strict=True
        ):
            elements.append({"label": label, "group": group, "value": float(value)})
        # x is always the axis of the labels.
        if chart["x_label"] != ((axes.get_ylabel() if flat else axes.get_xlabel()) or None):
            for key in ("label", "unit"):
                chart[f"x_{key}"], chart[f"y_{key}"] = chart[f"y_{key}"], chart[f"x_{key}"]
    chart["elements"] = elements


def labels_at(axis: Any, places: list[float]) -> list[str]:
    """On an axis of names, the nearest name; on one of numbers or dates, the place itself."""
    from matplotlib.category import StrCategoryLocator
    from matplotlib.ticker import FixedLocator

    ticks = list(zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True))
    if ticks and isinstance(axis.get_major_locator(), StrCategoryLocator | FixedLocator):
        return [min(ticks, key=lambda tick: abs(tick[0] - place))[1].get_text() for place in places]
    if axis.have_units():
        return [axis.get_major_formatter().format_data_short(place) for place in places]
    return [f"{place:.12g}" for place in places]
