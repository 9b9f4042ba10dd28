# SPDX-License-Identifier: BSD-2-Clause
"""usage: embed.py PAGE.html STYLE.css... SCRIPT.js... OUTPUT.c

Puts the styles and scripts into the page, with a policy that allows only them, and writes the result as the array that
page.h declares. data.h describes the words between @ signs.
"""
from __future__ import annotations

import base64
import hashlib
import re
import sys
from pathlib import Path

SLOT = re.compile(r"@(TITLE|SUMMARY|DATA)@")


def join(paths: list[Path], element: str) -> str:
    """Gives the text of the files, which must not be able to end their element or be taken for a slot."""
    texts = [path.read_text(encoding="utf-8") for path in paths]
    for path, text in zip(paths, texts):
        found = re.search(f"<!--|</?{element}", text, re.IGNORECASE) or SLOT.search(text)
        if found:
            sys.exit(f"{path}: '{found.group()}' cannot stand in the page's {element}")
    return "\n" + "\n".join(texts)


def allow(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def quote(text: str) -> str:
    """Gives C strings, one for each line. A question mark could begin a trigraph."""
    def escape(byte: int) -> str:
        return chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"

    return "\n".join(f'"{"".join(map(escape, line))}"' for line in text.encode().splitlines(True)) or '""'


def main(source: Path, files: list[Path], output: Path) -> None:
    style = join([path for path in files if path.suffix == ".css"], "style")
    script = join([path for path in files if path.suffix == ".js"], "script")
    policy = (f"default-src 'none'; script-src {allow(script)}; style-src {allow(style)}; img-src data:; "
              "base-uri 'none'; form-action 'none'")
    values = {"POLICY": policy, "STYLE": style, "SCRIPT": script}
    page = re.sub("@(POLICY|STYLE|SCRIPT)@", lambda word: values[word[1]], source.read_text(encoding="utf-8"))
    parts = [*SLOT.split(page), "END"]
    rows = "".join(f"{{ {quote(text)}, PAGE_{slot} }},\n" for text, slot in zip(parts[::2], parts[1::2]))
    output.write_text('#include "export/report/page.h"\n\n'
                      f"const struct page_part page_parts[] = {{\n{rows}{{ 0 }},\n}};\n", encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(word) for word in sys.argv[2:-1]], Path(sys.argv[-1]))
