"""A team's own clauses, cases and targets, for the tests of `cellcheck run`."""

import json
import os
import textwrap

from programs import cellcheck

CLAUSES = """\
area: Our own
clauses:
  - {id: OWN-MUST, text: It must., source: here, levels: {all: must}}
  - {id: OWN-SHOULD, text: It should., source: here, levels: {all: should}}
  - {id: OWN-CUBE, text: Only there., source: here, levels: {cube: must}}
"""
GOOD = 'steps: {run: print(1), expect: {stdout: "1\\n"}}'
BAD = 'steps:\n- run: print(1)\n  expect: {stdout: "2\\n", means: it cannot count}'


def counting(folder, name):
    """A cell whose value is how often it has run before."""
    return json.dumps(f"f = open({str(folder / name)!r}, 'ab', 0); f.write(b'.'); f.tell() - 1")


class Suite:
    """Files in a folder whose name has a space and an accent."""

    def __init__(self, parent):
        self.folder = parent / "our café"
        self.cases, self.out = self.folder / "cases", self.folder / "out"
        self.cases.mkdir(parents=True)
        (self.cases / "clauses.yaml").write_text(CLAUSES)

    def add(self, name, body, clauses="OWN-MUST"):
        head = f"id: own/{name}\ntitle: The case {name}\nclauses: [{clauses}]\n"
        (self.cases / f"{name}.yaml").write_text(head + textwrap.dedent(body).lstrip("\n"))

    def target(self, **keys):
        path = self.folder / "target.yaml"
        path.write_text(json.dumps({"contract": "rayito-0.3", "features": ["python"], **keys}, indent=1))
        return path

    def attach(self, agent, **keys):
        (self.folder / "token").write_text(agent.token + "\n")
        return self.target(**{"url": f"grpc://{agent.grpc}", "token": {"file": "token"}, **keys})

    def arguments(self, *flags):
        return [
            "run",
            *map(str, flags),
            "--cases",
            str(self.cases),
            "--filter",
            "own",
            "--out",
            str(self.out),
        ]

    def run(self, *flags, **variables):
        return cellcheck(*self.arguments(*flags), env={**os.environ, **variables})

    def result(self):
        return json.loads((self.out / "result.json").read_text())

    def findings(self):
        return [finding["id"] for finding in self.result()["findings"]]

    def verdicts(self):
        return {case["id"].removeprefix("own/"): case["verdict"] for case in self.result()["cases"]}
