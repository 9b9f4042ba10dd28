"""The programs of the programmer's guide build as it says, and print what it shows.

A ```c block that begins with `/* NAME.c:` is saved under that name, beside a copy of tools/examples. The `$` commands
of the page's ```console blocks then run there in order. The lines below a command are its whole output, and a command
that is meant to fail ends in `# exits N`.
"""
import re
import shutil
import subprocess

import pytest

import harness
from test_docs import blocks, developer  # noqa: F401

PAGES = sorted(harness.ROOT.glob("docs/programming/*.md"))


def programs(text):
    """Gives the source of each program by its name."""
    whole = [code for _, code in blocks(text, "c") if "\nint main(" in code]
    names = [re.match(r"/\* ([\w-]+)\.c: ", code) for code in whole]
    assert all(names), "each program must begin with a comment that gives its name"
    return {name[1]: code for name, code in zip(names, whole)}


def commands(text):
    """Yields each command with its exit status and its output."""
    for _, block in blocks(text, "console"):
        for command, output in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block):
            status = re.search(r"# exits (\d+)$", command)
            yield command, int(status[1]) if status else 0, output


@pytest.mark.parametrize("page", [page for page in PAGES if programs(page.read_text())], ids=lambda page: page.name)
def test_the_programs_print_what_the_page_shows(page, tools, developer):  # noqa: F811
    text = page.read_text()
    shutil.copytree(harness.ROOT / "tools" / "examples", tools.cwd, dirs_exist_ok=True)
    for name, code in programs(text).items():
        assert any(re.search(rf"\./{name}( |$)", command) for command, _, _ in commands(text)), f"{name} is never run"
        (tools.cwd / f"{name}.c").write_text(code)

    sanitizers = "-fsanitize=address,undefined" if harness.sanitizer_runtime(tools.build) else ""
    strict = f'cc() {{ command cc -Wall -Wextra -Werror {sanitizers} "$@"; }}\n'
    for command, status, output in commands(text):
        result = tools.run("bash", "-c", strict + command, env=developer, status=None, stderr=subprocess.STDOUT)
        assert (result.returncode, result.stdout) == (status, output), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_names_in_the_text_are_public(page, tools):
    headers = [*harness.ROOT.glob("lib*/**/include/*/*.h"), *tools.build.glob("lib*/**/wire.h")]
    public = set(re.findall(r"\w+", "".join(header.read_text() for header in headers)))
    # These are an attribute that the page invents, a pattern of names, and the tests' environment variables.
    others = re.compile(r"(?i)_led_info|_X_|^NETDISC_(TEST_ROUNDS|SEEDS|TRACE)$")
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    names = re.findall(r"(?i)\b(?:madfsm|netdisc)_\w*[a-z0-9]\b", prose)
    assert [name for name in names if name not in public and not others.search(name)] == []
