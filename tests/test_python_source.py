"""The Python kernel's short cuts past IPython's tokenizer change no cell."""

import pytest
from rayito_stubs import Stubs

COMPARE = r"""
import itertools
from IPython.core.inputtransformer2 import TransformerManager

def outcome(transformer, cell):
    try:
        return transformer.transform_cell(cell)
    except Exception as error:  # IPython's own transformers fail on some of these
        return type(error)

ours, stock = get_ipython().input_transformer_manager, TransformerManager()
pieces = [*"a \t\f\xa0=\n!%?,/;(#'", "\r\n", "\\\n"]
cells = [
    start + "".join(middle) + end
    for start in ("", "a", "a =", "if a:\n    ")
    for middle in itertools.product(pieces, repeat=3)
    for end in ("", "a")
]
# A bad dedent is left to the compiler.
differ = [cell for cell in cells if outcome(stock, cell) not in (outcome(ours, cell), IndentationError)]
print(type(ours) is not type(stock), differ)
"""


def test_every_short_cell_is_transformed_as_by_stock_ipython(agent):
    events = Stubs(agent).run(COMPARE)
    assert "".join(event.stdout.text + event.error.value for event in events) == "True []\n"


@pytest.mark.parametrize(
    ("code", "texts"),
    [("1;", []), ("1 ; # quiet\n\n", []), ("1; 2", ["2"]), ("0; # a\n1 # b;", ["1"]), ("len(';#')", ["2"])],
)
def test_only_a_last_semicolon_hides_the_value(agent, code, texts):
    assert [event.result.text for event in Stubs(agent).run(code) if event.HasField("result")] == texts


def test_a_bad_dedent_is_still_an_indentation_error(agent):
    events = Stubs(agent).run("if 1:\n    a\n b")
    assert [event.error.name for event in events if event.HasField("error")] == ["IndentationError"]
