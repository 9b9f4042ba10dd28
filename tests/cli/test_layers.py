"""The code depends only in the directions that docs/architecture.md draws."""
import re

from harness import ROOT

SCAN = ROOT / "libnetdisc" / "scan"


def test_each_file_of_the_scan_includes_only_lower_layers():
    page = (ROOT / "docs" / "architecture.md").read_text()
    rows = re.search(r"```text\n(scan\.c .*?)```", page, re.S)[1].splitlines()
    depth = {name: index for index, row in enumerate(rows) for name in re.findall(r"(\w+)\.c\b", row)}
    assert set(depth) == {path.stem for path in SCAN.glob("*.c")}

    upwards = [(path.name, included)
               for path in SCAN.glob("*.[ch]") if path.stem in depth
               for included in re.findall(r'#include "(\w+)\.h"', path.read_text())
               if included in depth and included != path.stem and depth[included] <= depth[path.stem]]
    assert upwards == []
