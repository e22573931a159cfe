"""result.json and bench.json: their schemas, and small ones made to order."""

import json
import statistics

import jsonschema
from programs import ROOT


def check_schema(kind, document):
    jsonschema.validate(document, json.loads((ROOT / f"reports/schemas/{kind}.schema.json").read_text()))
    return document


def load(folder, kind):
    return check_schema(kind, json.loads((folder / f"{kind}.json").read_text()))


def save(folder, **documents):
    folder.mkdir(exist_ok=True)
    for kind, document in documents.items():
        (folder / f"{kind}.json").write_text(json.dumps(check_schema(kind, document)))
    return folder


HEAD = {
    "format": 1,
    "tool": "0.1.0",
    "started": "2027-01-01T00:00:00+00:00",
    "elapsed_ms": 1,
    "exit_status": 0,
}
MACHINE = {"os": "Linux", "arch": "x86_64", "cpus": 2}


def failure(clause="OWN", level="must", **more):
    texts = dict.fromkeys(["file", "expected", "observed", "message", "sentence"], "")
    return {**texts, "clause": clause, "level": level, "step": "1", "field": "stdout", "line": 1, **more}


def entry(name, outcome):
    """`outcome` is a verdict, or a list of failures."""
    case = {"id": name, "title": "", "file": "a.yaml", "line": 1, "language": "python", "dialect": "grpc"}
    case |= {"clauses": [], "level": "must", "elapsed_ms": 1, "rerun": ""}
    usual = {"failed": [failure()], "warned": [failure(level="should")], "known": [failure(known=True)]}
    if isinstance(outcome, str):
        return case | {"verdict": outcome} | ({"failures": usual[outcome]} if outcome in usual else {})
    grave = any(each["level"] == "must" or "harm" in each for each in outcome)
    return case | {"verdict": "failed" if grave else "warned", "failures": outcome}


def result(verdicts, probed=False, **more):
    """A run with these cases, as for entry(). Its summary and status claim that all is well."""
    target = {
        "name": "mine",
        "contracts": {"grpc": "rayito-0.3"},
        "features": {},
        "faults": [],
        "guest": False,
        "emulated": False,
    }
    names = ["passed", "failed", "warned", "known", "not_applicable", "not_measured"]
    return {
        **HEAD,
        "format": 2,
        "answers": {"compatible": "yes", "harm": "none"},
        "findings": [],
        "sandboxes": 1,
        "strict": False,
        "compatibility_only": False,
        "time_scale": 1,
        "repeat": 1,
        "target": {**target, "probed": probed},
        "machine": MACHINE,
        "plan": {"count": len(verdicts), "hash": "0"},
        "partial": None,
        "problems": [],
        "summary": dict.fromkeys(names, 0),
        "clauses": {},
        "cases": [entry(name, outcome) for name, outcome in verdicts.items()],
        **more,
    }


def bench(times, vs=None, name="steady_cell", cpus=2, contention=1, emulated=False, memory=(), **more):
    """A benchmark of one metric. `times` has each round's sample or list of them; None is a wrong one.

    `vs` has those of a second target, and `memory` each target's megabytes.
    """
    sides = {"mine": times} | ({"theirs": vs} if vs else {})
    targets = [{"name": "mine", "role": "target", "vs": list(sides)[1:], "emulated": emulated}]
    targets += [{"name": "theirs", "role": "vs", "vs": [], "emulated": False}] if vs else []

    def metric(side, taken):
        rounds = [each if isinstance(each, list) else [each] for each in taken]
        right = [(number, ms) for number, each in enumerate(rounds, 1) for ms in each if ms is not None]
        samples = [ms for _, ms in right]
        return {
            **{"target": side, "name": name, "title": name, "language": "python", "gated": True},
            **dict.fromkeys(["low_ms", "high_ms", "p95_ms"]),
            "clauses": ["OUT-COMPLETE"],
            "failures": sum(each.count(None) for each in rounds),
            "failed_rounds": sum(None in each for each in rounds),
            "median_ms": statistics.median(samples) if samples else None,
            "max_ms": max(samples, default=None),
            "samples_ms": samples,
            "rounds": [number for number, _ in right],
        }

    def resource(side, mb):
        return {
            **{"target": side, "name": "tree_heap", "title": "", "language": None, "unit": "MB"},
            **{"median": mb, "max": mb, "samples": [mb] * len(times), "rounds": [*range(1, len(times) + 1)]},
        }

    return {
        **HEAD,
        "format": 1,
        "rounds": len(times),
        "interrupted": False,
        "machine": {**MACHINE, "cpus": cpus, "processor": "any", "load": 0, "contention": contention},
        "targets": [{**target, "dialect": "grpc", "launched": True, "versions": {}} for target in targets],
        "metrics": [metric(*side) for side in sides.items()],
        "resources": [resource(*side) for side in zip(sides, memory, strict=False)],
        "ratios": [],
        "skipped": [],
        **more,
    }
