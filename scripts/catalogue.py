"""Keep the Korean catalogue in step with the source, and compile it.

Run it after changing any message. It lists what is still to translate in ko.po.
"""

import ast
import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).resolve().parent.parent / "src" / "fourcell"
KOREAN = PACKAGE / "messages" / "ko.po"


def source_messages() -> Catalog:
    found = Catalog()
    # Babel's own extractor cannot see into f-strings on Python 3.11.
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "later"), [ast.Constant(str(text))]):
                    found.add(text)
                case ast.Call(ast.Name("trn"), [ast.Constant(one), ast.Constant(many), _]):
                    found.add((one, many))
    return found


def korean_messages() -> Catalog:
    with KOREAN.open("rb") as file:
        return read_po(file)


def main() -> int:
    korean = korean_messages()
    korean.update(source_messages(), no_fuzzy_matching=True, update_creation_date=False)
    for message in korean:
        message.flags.clear()
    with KOREAN.open("wb") as text, KOREAN.with_suffix(".mo").open("wb") as compiled:
        write_po(text, korean, width=0, no_location=True, ignore_obsolete=True, sort_output=True)
        write_mo(compiled, korean)
    untranslated = [m.id for m in korean if not (m.string[0] if m.pluralizable else m.string)]
    print(*map(repr, untranslated), f"{len(untranslated)} to translate", sep="\n")
    return bool(untranslated)


if __name__ == "__main__":
    sys.exit(main())
