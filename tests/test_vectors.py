"""vectors/ against its schemas, Google's protobuf runtime with Rayito's stubs, and the real SDKs."""

import json

import grpc
import jsonschema
import pytest
import rayito
from e2b_code_interpreter import models as e2b
from google.protobuf.json_format import ParseDict
from programs import ROOT
from rayito import _code_base, _transport
from rayito.v1 import code_pb2

VECTORS = ROOT / "vectors"


def rows(file, table):
    return [pytest.param(row, id=row["name"]) for row in json.loads((VECTORS / file).read_text())[table]]


def encoded(fields, message_class):
    return ParseDict(fields, message_class()).SerializeToString(deterministic=True).hex()


@pytest.mark.parametrize("path", sorted(VECTORS.glob("*.json")), ids=lambda path: path.name)
def test_each_file_fits_its_schema_and_names_its_rows_apart(path):
    vectors = json.loads(path.read_text())
    jsonschema.validate(vectors, json.loads((VECTORS / vectors["$schema"]).read_text()))
    for table in (value for value in vectors.values() if isinstance(value, list)):
        assert len({row["name"] for row in table}) == len(table)


@pytest.mark.parametrize("row", rows("requests.json", "execute"))
def test_execute_request(row):
    assert encoded(row["request"], code_pb2.ExecuteRequest) == row["grpc"]


@pytest.mark.parametrize("row", rows("requests.json", "create_context"))
def test_create_context_request(row):
    assert encoded(row["request"], code_pb2.CreateContextRequest) == row["grpc"]


def summary(execution):
    formats = [
        "html",
        "markdown",
        "latex",
        "json",
        "javascript",
        "png",
        "jpeg",
        "svg",
        "pdf",
        "data",
        "extra",
    ]
    results = [
        [getattr(result, name) for name in [*formats, "is_main_result"]] for result in execution.results
    ]
    error = execution.error and vars(execution.error)
    return execution.logs.stdout, execution.logs.stderr, results, error, execution.execution_count


@pytest.mark.parametrize("stream", rows("streams.json", "streams"))
def test_both_sdks_read_the_same_from_a_stream(stream):
    over_grpc, over_http = _code_base.ExecutionBuilder(), e2b.Execution()
    for row in stream["events"]:
        assert encoded(row["event"], code_pb2.ExecuteEvent) == row["grpc"]
        over_grpc.feed(code_pb2.ExecuteEvent.FromString(bytes.fromhex(row["grpc"])))
        e2b.parse_output(over_http, row["ndjson"])
    assert summary(over_grpc.finish()) == summary(over_http)


@pytest.mark.parametrize("row", rows("languages.json", "spellings"))
def test_rayito_normalises_a_spelling(row):
    assert _code_base.normalize_language(row["spelling"]) == row["wire"]


@pytest.mark.parametrize("row", rows("languages.json", "refused"))
def test_rayito_refuses_another_name(row):
    with pytest.raises(rayito.InvalidArgumentException):
        _code_base.normalize_language(row["spelling"])


@pytest.mark.parametrize("row", rows("statuses.json", "rayito"))
def test_rayito_raises_the_class_for_a_status(row):
    code = next(code for code in grpc.StatusCode if code.value[0] == row["status"])
    error = grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(), row["message"])
    assert type(_transport.translate_rpc_error(error)).__name__ == row["exception"]


@pytest.mark.parametrize("row", rows("statuses.json", "e2b"))
def test_e2b_raises_the_class_for_a_status(row):
    response = e2b.Response(row["status"], text=row["message"])
    assert type(e2b.extract_exception(response)).__name__ == row["exception"]
