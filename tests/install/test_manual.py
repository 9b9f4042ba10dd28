"""The manual as the packages install it, and its recipes with nothing but what they installed."""
import os
import re
import shutil

import pytest

from harness import ROOT, Tools
from test_docs import script

GUIDE = sorted(page.name for page in ROOT.glob("docs/guide/*.md") if "```sh\n" in page.read_text())


@pytest.fixture(params=["from_packages", "from_rpms"])
def installed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def manual(installed):
    """The folder with README.md. Debian's rpmbuild adds the version to its name."""
    readme, = installed.prefix.glob("share/doc/*/README.md")
    return readme.parent


def test_every_page_and_picture_is_there_under_its_own_name(manual):
    def names(folder):
        return {file.relative_to(folder) for file in folder.glob("docs/**/*")}
    assert names(manual) == names(ROOT)


def test_the_pages_for_operators_link_to_nothing_outside_it(manual):
    """The README and the programmer's guide also link to source files, which the package does not have."""
    pages = [page for page in manual.glob("docs/**/*.md") if page.parent.name != "programming"]
    prose = {page: re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text()) for page in pages}
    assert [(page.name, link) for page, text in prose.items() for link in re.findall(r"\]\((?!\w+:)([^)#]+)", text)
            if not (page.parent / link).exists()] == []


def test_the_installed_files_that_the_guide_names_exist(installed, manual):
    text = "".join(page.read_text() for page in manual.glob("docs/guide/*.md"))
    paths = set(re.findall(r"/usr/((?:bin|share)/netdisc[\w./-]*\w)", text))
    assert paths and [path for path in paths if not (installed.prefix / path).exists()] == []


@pytest.mark.parametrize("page", GUIDE)
def test_a_recipe_runs(installed, manual, page, tmp_path):
    tools = Tools(installed.prefix, tmp_path)
    tools.env = {"PATH": f"{installed.prefix}/bin:{os.defpath}:/usr/sbin", "HOME": str(tmp_path),
                 "LD_LIBRARY_PATH": str(installed.libdir)}
    assert shutil.which("netdisc", path=tools.env["PATH"]) == str(installed.prefix / "bin/netdisc")
    tools.run("bash", "-c", script(page, (manual / "docs/guide" / page).read_text()))
