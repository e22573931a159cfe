"""schemas/ says what the loaders accept. Given a name close to none of its own, a loader lists them."""

import json
import re
import subprocess

import pytest
import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from programs import BIN, ROOT
from referencing import Registry, Resource

SCHEMAS = {
    path.name.split(".")[0]: json.loads(path.read_text()) for path in ROOT.glob("schemas/*.schema.json")
}
REGISTRY = Registry().with_resource("image.schema.json", Resource.from_contents(SCHEMAS["image"]))
STRANGER = "qqqqqq"
SHIPPED = {
    "case": ["conformance/cases/**/*.yaml", "conformance/matrix/calls.yaml"],
    "clauses": ["conformance/contract/*.yaml", "conformance/matrix/clauses.yaml"],
    "image": ["fixtures/images/*.yaml", "fixtures/kernels/*/image.yaml"],
    "kernel": ["fixtures/kernels/*.yaml"],
    "known": ["conformance/known/*.yaml"],
    "policy": [],
    "target": ["fixtures/targets/**/*.yaml", "ci/vm/*.yaml"],
    "workloads": ["conformance/workloads/*.yaml"],
}
LOADERS = {
    "case": "cellcheck list --cases",
    "clauses": "cellcheck list --cases",
    "image": "cellcheck-agent --http 127.0.0.1:0 --image",
    "known": "cellcheck run --known",
    "policy": "cellcheck gate . --policy",
    "target": "cellcheck run",
    "workloads": "cellcheck bench --list --workloads",
}


def mistake(kind, document):
    return best_match(Draft202012Validator(SCHEMAS[kind], registry=REGISTRY).iter_errors(document))


@pytest.mark.parametrize("kind", SCHEMAS)
def test_every_shipped_file_is_valid(kind):
    Draft202012Validator.check_schema(SCHEMAS[kind])
    paths = [
        path for pattern in SHIPPED[kind] for path in ROOT.glob(pattern) if path.name != "contracts.yaml"
    ]
    texts = {path: path.read_text() for path in paths}
    if kind == "policy":
        manual = (ROOT / "docs/release-gating.md").read_text()
        texts["the manual"] = re.search(r"## A policy.*?```yaml\n(.*?)```", manual, re.DOTALL)[1]
    assert texts
    for place, text in texts.items():
        for document in filter(None, yaml.load_all(text, yaml.CSafeLoader)):
            error = mistake(kind, document)
            assert not error, f"{place}: {error.json_path}: {error.message}"


@pytest.mark.parametrize(
    "step",
    [
        "{rnu: a}",
        "{run: {code: a, timeout_ms: soon}}",
        "{run: a, expect: {outcome: timedout}}",
        "{run: a, expect: [{results: {first: {pgn: a}}}]}",
        "{together: [{hook: reboot}]}",
    ],
)
def test_a_mistake_deep_in_a_case_is_caught(step):
    head = {"id": "a/b", "title": "T", "clauses": "STREAM-ORDER"}
    assert not mistake("case", head | {"steps": [{"run": "a"}]})
    assert mistake("case", head | {"steps": [yaml.safe_load(step)]})


class Prober:
    """Makes a document for each list of keys or choices in a schema, with a stranger in that place."""

    # A case's loader never meets `row`, and the keys of `levels` depend on the file.
    UNSEEN = ("#/$defs/row", "#/$defs/levels")

    def __init__(self, root):
        self.root, self.seen, self.probes = root, set(self.UNSEEN), []
        self.visit(root, lambda value: value)

    def visit(self, schema, place, siblings=()):
        if (reference := schema.get("$ref")) and reference not in self.seen:
            self.seen.add(reference)
            target = self.root
            for key in reference.split("/")[1:]:
                target = target[key]
            self.visit(target, place)
        for branch in schema.get("anyOf", ()):
            self.visit(branch, place, schema["anyOf"])
        if "items" in schema:
            self.visit(schema["items"], lambda value: place([value]))
        if "enum" in schema:
            self.probes.append((place(STRANGER), set(schema["enum"]), set()))
        if schema.get("additionalProperties"):
            self.visit(schema["additionalProperties"], lambda value: place({"python": value}))
        if schema.get("additionalProperties") is False:
            self.visit_map(schema, place, siblings)

    def visit_map(self, schema, place, siblings):
        base = schema.get("examples", [dict.fromkeys(schema.get("required", ()), "x")])[0]
        # Where a map has several forms, a loader may offer the keys of the others too.
        others = {key for sibling in siblings for key in sibling.get("properties", ())}
        self.probes.append((place(base | {STRANGER: "x"}), set(schema["properties"]), others))
        for key, member in schema["properties"].items():
            self.visit(member, lambda value, key=key: place(base | {key: value}))


def complaints(kind, paths):
    program, *arguments = LOADERS[kind].split()
    for path in [paths[0].parent] if "--cases" in arguments else paths:
        done = subprocess.run([BIN / program, *arguments, path], capture_output=True, text=True, timeout=60)
        assert done.returncode == 2, done.stderr
        yield done.stderr


@pytest.mark.parametrize("kind", LOADERS)
def test_the_keys_and_choices_are_the_loaders(kind, tmp_path):
    probes = {tmp_path / f"{n}.yaml": probe for n, probe in enumerate(Prober(SCHEMAS[kind]).probes)}
    for path, (document, _, _) in probes.items():
        path.write_text(json.dumps(document))
    told = "".join(complaints(kind, list(probes)))
    for path, (document, names, others) in probes.items():
        found = re.search(
            rf"/{path.name}:1: unknown .* '{STRANGER}'(?: \(one of: (.*)\)|; there is none)", told
        )
        assert found, f"the loader lists no names for {document}"
        accepted = set(found[1].split(", ") if found[1] else ())
        assert names == accepted - (others - names), document


def test_levels_are_by_contract_or_sdk_family():
    case = SCHEMAS["case"]["$defs"]
    names = {"all", *case["contract"]["anyOf"][0]["enum"], *case["family"]["anyOf"][0]["enum"]}
    assert set(SCHEMAS["clauses"]["$defs"]["levels"]["properties"]) == names
