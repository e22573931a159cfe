"""What the scripts that write pages of the manual share."""

import re
import sys
from pathlib import Path


def prose(text: str) -> str:
    """Keeps `code` as it is, and everything else from being read as markup."""
    parts = " ".join(text.split()).split("`")
    parts[::2] = [re.sub(r"([<*])", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts).replace("|", "\\|")


def table(heading: list[str], rows: list[list[str]]) -> list[str]:
    return ["", *(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])]


def keep_current(page: Path, text: str) -> None:
    """Writes the page, or with --check exits with an error if it differs."""
    if sys.argv[1:] != ["--check"]:
        page.write_text(text, encoding="utf-8")
    elif page.read_text(encoding="utf-8") != text:
        sys.exit(f"docs/{page.name} is out of date: run .cellcheck/tools/bin/python {sys.argv[0]}")
