#!/usr/bin/env python3
"""Writes the figures of docs/performance.md, and docs/performance.svg, from reports/bench.

An argument names another folder to treat as the checkout.
"""

import json
import math
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
BENCHES = {
    path.parent.name: json.loads(path.read_bytes())
    for path in sorted(ROOT.glob("reports/bench/*/bench.json"))
}
GRPC, HTTP, COLD = "reference grpc", "reference http", "reference poly-cold grpc"
BASE, BASELINE = "reference base grpc", "jupyter-client"
OURS, E2B = "reference", "E2B"
LANGUAGES = {"python": "Python", "bash": "bash", "javascript": "Deno"}
ABSENT = "not measured"

Entry = dict[str, Any]


class Row(NamedTuple):
    part: str
    name: str
    language: str | None
    label: str
    limit: float | None = None  # the greatest ratio of times that meets the goal


AGAINST_BASELINE = [
    Row("contexts", "new_context_science", "python", "Python: new context with the imports", 1 / 10),
    Row("contexts", "new_context_science_context_variables", "python", "… with context variables", 1 / 10),
    Row("contexts", "new_context_science_sandbox_variables", "python", "… with sandbox variables", 1 / 10),
    Row("contexts", "restart_science", "python", "Python: restart with the imports", 1 / 10),
    Row("cells", "first_cell", "python", "Python: first cell, pre-started"),
    Row("cells", "second_cell", "python", "Python: second cell"),
    Row("cells", "steady_cell", "python", "Python: steady cell", 1 / 1.25),
    Row("cells", "cell_with_variables", "python", "Python: cell with variables"),
    Row("cells", "script", "python", "Python: a script of 24 lines"),
    Row("bash", "first_cell", "bash", "bash: first cell, lazy", 1 / 100),
    Row("bash", "second_cell", "bash", "bash: second cell"),
    Row("bash", "steady_cell", "bash", "bash: steady cell", 1 / 100),
    Row("seq", "seq_100000", "bash", "bash: seq 100000, every byte checked"),
    Row("seq", "seq_100000_to_end", "bash", "… only its last number checked", 1 / 100),
    Row("cells", "first_cell", "javascript", "Deno: first cell, lazy", 1.1),
    Row("cells", "second_cell", "javascript", "Deno: second cell"),
    Row("cells", "steady_cell", "javascript", "Deno: steady cell", 1.25),
]
# Ten times the size may take this many times as long and still count as linear.
LINEAR = 12
SERIES = {
    "output of 1, 10, 100 MB in lines": ["output_1mb", "output_10mb", "output_100mb"],
    "output of 1, 10, 100 MB in one write": ["one_write_1mb", "one_write_10mb", "one_write_100mb"],
    "code of 10 kB, 100 kB, 1 MB": ["code_10kb", "code_100kb", "code_1mb"],
    "50, 500, 5,000 results": ["results_50", "results_500", "results_5000"],
}


def find(kind: str, row: Row, target: str, **more: str) -> Entry:
    wanted = {"name": row.name, "language": row.language, "target": target, **more}
    entries: list[Entry] = BENCHES.get(row.part, {}).get(kind, [])
    return next((entry for entry in entries if wanted.items() <= entry.items()), {})


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def skipped(row: Row, target: str) -> str:
    return str(find("skipped", row, target).get("reason", ABSENT))


def median(row: Row, target: str) -> str:
    metric = find("metrics", row, target)
    if not metric.get("median_ms"):
        return f"all {metric['failures']} wrong" if metric.get("failures") else skipped(row, target)
    text = f"{figure(metric['median_ms'])} ms"
    return text + (f", {metric['failures']} failed" if metric.get("failures") else "")


def judged(low: float, high: float, limit: float | None) -> str:
    if limit is None:
        return ""
    return " met" if high <= limit else " **missed**" if low > limit else " *undecided*"


def ratio(row: Row, target: str, vs: str) -> str:
    entry = find("ratios", row, target, vs=vs)
    if not entry.get("low"):
        return ABSENT
    value, low, high = entry["ratio"], entry["low"], entry["high"]
    verdict = judged(low, high, row.limit)
    if value < 1 and vs in (BASELINE, E2B):
        return f"{figure(1 / value)}x faster ({figure(1 / high)} to {figure(1 / low)}){verdict}"
    return f"{figure(value)}x as long ({figure(low)} to {figure(high)}){verdict}"


def timed(row: Row, target: str, vs: str) -> str:
    if not all(find("metrics", row, side).get("median_ms") for side in (target, vs)):
        return median(row, target)
    return f"{median(row, target)}<br>{ratio(row, target, vs)}"


def goal(limit: float | None) -> str:
    if limit is None:
        return ""
    return f"{figure(1 / limit)}x faster" if limit < 1 else f"within {limit - 1:.0%}"


def table(title: str, heading: list[str], rows: list[list[str]]) -> list[str]:
    lines = [f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows]]
    return [f"### {title}", "", *lines, ""]


def baseline_table() -> list[str]:
    rows = [
        [row.label, goal(row.limit), median(row, BASELINE), timed(row, GRPC, BASELINE)]
        + [timed(row, HTTP, BASELINE), timed(row._replace(limit=None), COLD, BASELINE)]
        for row in AGAINST_BASELINE
    ]
    heading = ["Measure", "Goal", "Baseline", "`poly`, gRPC", "`poly`, HTTP", "`poly-cold`, gRPC"]
    return table("Against the baseline", heading, rows)


def flood(language: str, target: str) -> str:
    busy = find("metrics", Row("scaling", "health_in_flood", language, ""), target)
    calm = find("metrics", Row("scaling", "health", None, ""), target)
    if not busy.get("median_ms") or not calm.get("median_ms"):
        return ABSENT
    usual, worst = (busy[key] - calm["median_ms"] for key in ("median_ms", "max_ms"))
    return f"{figure(usual)} ms; at worst {figure(worst)} ms{judged(worst, worst, 20)}"


def growth(names: list[str], language: str, target: str) -> str:
    rows = [Row("scaling", name, language, "", LINEAR) for name in names]
    steps = [ratio(row, target, target) for row in rows[1:]]
    return "<br>".join([", ".join(median(row, target) for row in rows), *steps])


def own_table() -> list[str]:
    variables = Row(
        "cells", "cell_with_variables", "python", "Python: a cell with variables and without", 1.25
    )
    health = Row("cells", "health", None, "Health call, which bounds what the harness adds")
    both = (GRPC, HTTP)
    rows = [
        [variables.label, goal(variables.limit), *(ratio(variables, target, target) for target in both)],
        [health.label, "at most 0.2 ms", *(median(health, target) for target in both)],
    ]
    for language in ("python", "bash"):
        label = f"Added to it while {LANGUAGES[language]} writes 100 MB"
        rows.append([label, "at most 20 ms", *(flood(language, target) for target in both)])
    for label, names in SERIES.items():
        for language, spoken in LANGUAGES.items():
            if find("metrics", Row("scaling", names[0], language, ""), GRPC):
                cells = [growth(names, language, target) for target in both]
                rows.append([f"{spoken}: {label}", f"at most {LINEAR}x a step", *cells])
    return table("Variables, floods and scaling", ["Measure", "Goal", "`poly`, gRPC", "`poly`, HTTP"], rows)


def resource(row: Row, target: str) -> str:
    entry = find("resources", row, target)
    if not entry:
        return ABSENT
    return f"{figure(entry['median'])} {entry['unit']}{judged(entry['median'], entry['max'], row.limit)}"


def launch_table() -> list[str]:
    launch = Row("launch", "launch_to_ready", None, "Launch to ready", 1.1)
    rows = [[launch.label, goal(launch.limit), timed(launch, GRPC, BASE), median(launch, BASE)]]
    for row, wish in [
        (Row("launch", "agent_memory", None, "Idle agent, resident memory", 16), "at most 16 MB"),
        (Row("launch", "agent_cpu", None, "Idle agent, CPU", 0), "none"),
        (Row("launch", "tree_memory", None, "With its kernels, proportional memory"), ""),
        (Row("launch", "tree_cpu", None, "With its kernels, CPU"), ""),
    ]:
        rows.append([row.label, wish, resource(row, GRPC), resource(row, BASE)])
    return table("Launch and rest", ["Measure", "Goal", "`poly`", "`base`"], rows)


def recovery_table() -> list[str]:
    labels = {
        "new_context": "New context and its first cell",
        "restart": "Restart and a cell",
        "recovery": "From a timeout to the end of the next cell",
    }
    rows = [
        [label, *(median(Row("recovery", name, language, ""), GRPC) for language in LANGUAGES)]
        for name, label in labels.items()
    ]
    evicted = Row("recovery", "first_cell_evicted", "javascript", "First cell, out of the page cache")
    rows.append([evicted.label, "", "", median(evicted, GRPC)])
    return table("Starting again", ["`poly`, gRPC", *LANGUAGES.values()], rows)


def e2b_table() -> list[str]:
    rows = []
    for metric in BENCHES["e2b"]["metrics"]:
        if metric["target"] != OURS:
            continue
        name, language = metric["name"], metric["language"]
        starts_deno = language == "javascript" and name in ("new_context", "restart")
        label = metric["title"] + (f" ({LANGUAGES[language]})" if language else "")
        row = Row("e2b", name, language, label, None if starts_deno else 1 / 2)
        rows.append([label, goal(row.limit), median(row, E2B), timed(row, OURS, E2B)])
    return table("Against E2B's server", ["Measure", "Goal", "E2B", "`poly`, HTTP"], rows)


def setting() -> list[str]:
    benches = BENCHES.values()
    machines = {"{cpus} cores of {processor}, {os} {arch}".format(**bench["machine"]) for bench in benches}
    versions = {
        version for b in benches for target in b["targets"] for version in target["versions"].values()
    }
    days = {bench["started"][:10] for bench in benches}
    rounds = ", ".join(f"`{part}` {bench['rounds']}" for part, bench in BENCHES.items())
    return [
        f"Measured on {', '.join(sorted(days))}, on {'; '.join(sorted(machines))}.",
        f"Kernels: {'; '.join(sorted(versions))}. Rounds: {rounds}.",
        "The samples are in [reports/bench](../reports/bench).",
        "",
        "![Median times of the reference agent and the baseline](performance.svg)",
        "",
    ]


def chart() -> str:
    left, right, top, step = 290, 730, 64, 26
    bottom = top + step * len(AGAINST_BASELINE)
    series = {BASELINE: ("baseline", "#8a94a1"), COLD: ("poly-cold", "#d98a1c"), GRPC: ("poly", "#1f74e0")}

    def at(ms: float) -> str:
        return f"{left + (right - left) * (math.log10(ms) + 1) / 5:.1f}"

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 {bottom + 12}" width="860" font-size="13"'
        ' font-family="system-ui, sans-serif">',
        "<style>rect{fill:#fff} text{fill:#1b2028} line{stroke:#dfe3e8} @media (prefers-color-scheme: dark)"
        "{rect{fill:#171b22} text{fill:#e4e8ee} line{stroke:#39424f}}</style>",
        '<rect width="100%" height="100%" rx="8"/>',
        '<text x="16" y="27" font-weight="600">Median time over gRPC; left is faster</text>',
    ]
    for index, (name, colour) in enumerate(series.values()):
        x = left + 60 + 110 * index
        parts.append(
            f'<circle cx="{x}" cy="23" r="5" fill="{colour}"/><text x="{x + 10}" y="27">{name}</text>'
        )
    for power, label in enumerate(["0.1 ms", "1 ms", "10 ms", "100 ms", "1 s", "10 s"], -1):
        place = at(10.0**power)
        parts.append(f'<line x1="{place}" x2="{place}" y1="{top - 4}" y2="{bottom}"/>')
        parts.append(f'<text x="{place}" y="{top - 10}" text-anchor="middle" font-size="11">{label}</text>')
    for index, row in enumerate(AGAINST_BASELINE):
        y = top + step * index + step // 2
        times = {target: ms for target in series if (ms := find("metrics", row, target).get("median_ms"))}
        parts.append(f'<text x="16" y="{y + 4}">{row.label}</text>')
        if times:
            ends = f'x1="{at(min(times.values()))}" x2="{at(max(times.values()))}"'
            parts.append(f'<line {ends} y1="{y}" y2="{y}" stroke-width="4"/>')
        for size, (target, ms) in enumerate(times.items()):
            parts.append(f'<circle cx="{at(ms)}" cy="{y}" r="{7 - size}" fill="{series[target][1]}"/>')
        gain = ratio(row, GRPC, BASELINE).partition(" (")[0].replace(ABSENT, "")
        parts.append(f'<text x="844" y="{y + 4}" text-anchor="end">{gain}</text>')
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    page = ROOT / "docs/performance.md"
    parts = setting, baseline_table, own_table, launch_table, recovery_table, e2b_table
    figures = "\n".join(line for part in parts for line in part())
    between_marks = r"(?s)(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)"
    text = re.sub(between_marks, lambda _: f"\n{figures}\n", page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
    page.with_suffix(".svg").write_text(chart(), encoding="utf-8")


main()
