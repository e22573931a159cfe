"""What the agent's Python kernel adds to a result, beyond what the contract asks."""

import pytest
from e2b_http import Client
from programs import Agent


@pytest.fixture(scope="module")
def client():
    agent = Agent("--image", "base")
    yield Client(agent)
    assert agent.stop() == 0


@pytest.mark.parametrize("code", ["{1: 'a', '1': 'b'}", "[{None: 1, 'null': 2}]"])
def test_keys_that_would_become_one_give_no_json(client, code):
    (result,) = client.execute(code).of("result")
    assert result["text"] == code
    assert result.get("json") is None


@pytest.mark.parametrize(
    ("save", "variables", "results"),
    [
        ("image.save('a.png')", {}, 1),
        ("image.save('a.png')", {"CELLCHECK_SHOW_SAVED_IMAGES": "0"}, 0),
        ("image.save(io.BytesIO(), 'png')", {}, 0),
        ("Figure(figsize=(1, 1)).savefig('a.png')", {}, 0),
    ],
)
def test_only_a_cells_own_saving_to_a_path_is_shown(client, save, variables, results):
    client.execute("import io; from matplotlib.figure import Figure")
    client.execute("from PIL import Image; image = Image.new('L', (1, 1))")
    answer = client.execute(save, env_vars=variables)
    assert (answer.of("error"), len(answer.of("result"))) == ([], results)
