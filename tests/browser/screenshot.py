#!/usr/bin/python3
"""usage: tests/browser/screenshot.py NETDISC PICTURE.png

Makes the README's picture, docs/report.png, from the report of a simulated fabric with a few faults.
It needs python3-pil beside what ./dev test-browser installs.
"""
import io
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from browser import Browser

SHAPE = "rails:4:8:4"
FAULTS = ["unplug unit00-leaf01:9", "rate unit01-leaf02:10 1xHDR", "unplug unit02-leaf00:3",
          "unplug unit01-leaf00:2", "unplug unit01-leaf01:2",
          'plug unit01-leaf00:2 "gpu0009 mlx5_1":1', 'plug unit01-leaf01:2 "gpu0009 mlx5_0":1']
WIDTH = 1200
MARGIN = 20


def main(netdisc, picture):
    with tempfile.TemporaryDirectory() as folder, Browser() as browser:
        report = Path(folder, "report.html")
        subprocess.run([netdisc, "report", "--sim", SHAPE, "--fault", ";".join(FAULTS), "-o", report])
        browser.command("Emulation.setScrollbarsHidden", hidden=True)
        browser.open(report, width=WIDTH)
        content = browser.find("main > div").rect
        browser.resize(WIDTH, round(content["y"] + content["height"]) + MARGIN)
        image = Image.open(io.BytesIO(browser.driver.get_screenshot_as_png()))
    few_colours = image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    few_colours.save(picture, optimize=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
