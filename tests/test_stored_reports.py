"""The results that earlier builds stored in reports/ still fit their schemas, and open whole."""

import json

import jsonschema
import pytest
from programs import ROOT, cellcheck

REPORTS = ROOT / "reports"
STORED = sorted([*REPORTS.rglob("result.json"), *REPORTS.rglob("bench.json")])


@pytest.mark.parametrize("path", STORED, ids=lambda path: str(path.relative_to(REPORTS)))
def test_a_stored_result_opens_whole(path, tmp_path):
    stored = json.loads(path.read_bytes())
    jsonschema.validate(stored, json.loads((REPORTS / f"schemas/{path.stem}.schema.json").read_bytes()))
    done = cellcheck("report", path.parent, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / path.name).read_bytes()) == stored
    if path.stem == "result" and stored["format"] == 1:
        assert "Harm not judged" in done.stdout and "No harm" not in (tmp_path / "report.md").read_text()
