"""Passes that IPython makes over a cell's text in pure Python, made cheap for ordinary cells."""

import os
import re
import zlib

from ipykernel.compiler import XCachingCompiler, get_tmp_directory
from ipykernel.displayhook import ZMQShellDisplayHook
from IPython.core.inputtransformer2 import TransformerManager

# Wherever IPython's own syntax could be: `%magic` and its kin, `a = !command`, and `name?`.
MAYBE_SPECIAL = re.compile(r"(?:^|=)\s*[!%?,;/\\]|\?[\s\\]*$")
MAYBE_LAST_SEMICOLON = re.compile(r";[\s\\]*(?:#|\Z)")


class Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Tokenizing costs several times what compiling does, and IPython does it twice a cell."""
        if not any(map(MAYBE_SPECIAL.search, lines)):
            return lines
        return list(super().do_token_transforms(lines))


class DisplayHook(ZMQShellDisplayHook):
    @staticmethod
    def semicolon_at_end_of_expression(expression: str) -> bool:
        """Stock tokenizes the cell once more for this."""
        stock = ZMQShellDisplayHook.semicolon_at_end_of_expression
        return bool(MAYBE_LAST_SEMICOLON.search(expression) and stock(expression))


class Compiler(XCachingCompiler):
    def get_code_name(self, raw_code: str, *_: object) -> str:
        """A name of the stock form, by a hash that is written in C."""
        number = zlib.crc32(raw_code.encode(errors="surrogatepass"))
        return os.path.join(get_tmp_directory(), f"{number}.py")
