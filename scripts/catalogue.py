"""Keep the Korean catalogues in step with the source.

Run it after changing any message. It lists what is still to translate in each ko.po. Arguments
narrow it to some of them: `python`, or folders of web/.
"""

import ast
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "src" / "fourcell"
CATALOGUES = {"python": PACKAGE / "messages" / "ko.po"} | {
    path.parent.name: path for path in ROOT.glob("web/*/ko.po")
}


def python_messages() -> Iterator[str | tuple[str, str]]:
    # Babel's own extractor cannot see into f-strings on Python 3.11.
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "later"), [ast.Constant(str(text))]):
                    yield text
                case ast.Call(
                    ast.Name("trn"), [ast.Constant(str(one)), ast.Constant(str(many)), _]
                ):
                    yield one, many


def web_messages(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*.ts")):
        for literal in re.findall(
            r'\btr\(\s*("(?:[^"\\]|\\.)*")', path.read_text(encoding="utf-8")
        ):
            yield json.loads(literal)


def source_messages(name: str) -> Catalog:
    found = Catalog()
    for text in python_messages() if name == "python" else web_messages(CATALOGUES[name].parent):
        found.add(text)
    return found


def korean_messages(name: str) -> Catalog:
    with CATALOGUES[name].open("rb") as file:
        return read_po(file)


def update(name: str) -> list[object]:
    """Returns what has no Korean yet."""
    korean, path = korean_messages(name), CATALOGUES[name]
    korean.update(source_messages(name), no_fuzzy_matching=True, update_creation_date=False)
    for message in korean:
        message.flags.clear()
    with path.open("wb") as text:
        write_po(text, korean, width=0, no_location=True, ignore_obsolete=True, sort_output=True)
    if name == "python":
        with path.with_suffix(".mo").open("wb") as compiled:
            write_mo(compiled, korean)
    return [m.id for m in korean if not (m.string[0] if m.pluralizable else m.string)]


if __name__ == "__main__":
    missing = [f"{name}: {text!r}" for name in sys.argv[1:] or CATALOGUES for text in update(name)]
    print(*missing, f"{len(missing)} to translate", sep="\n")
    sys.exit(bool(missing))
