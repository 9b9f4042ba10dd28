"""The examples of docs/programming/python.md."""
import re

from harness import ROOT

MANUAL = (ROOT / "docs" / "programming" / "python.md").read_text()
PROGRAM = "".join(re.findall(r"(?ms)^```python\n(.*?)^```$", MANUAL))
OUTPUT = "".join(re.findall(r"(?ms)^```text\n(.*?)^```$", MANUAL))
