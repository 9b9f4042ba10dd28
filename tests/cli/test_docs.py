"""The manual is true: its commands run, and its C compiles.

A page's ```sh blocks run in order in one shell, in an empty folder. A command that is meant to exit non-zero ends in
`# exits N`. Commands that build or install are not run here, but must be ones that CI runs.
"""
import os
import re
import shlex
import subprocess
import textwrap

import pytest

import harness

ROOT = harness.ROOT
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BUILDS_OR_INSTALLS = re.compile(r"(^|[;&|] *)(\w+=\S* +)*(\./dev|\.ci/run|meson|apt|apt-get|sudo)\b")
CHECK = """statuses=("${{PIPESTATUS[@]}}")
printf -v statuses ' %s' "${{statuses[@]}}"
[[ $statuses =~ ^({earlier})*\\ {status}$ ]] || {{ echo {place}: "exit$statuses" >&2; exit 1; }}
"""


def blocks(text, language):
    """Yields the line number and text of each fenced block."""
    for match in re.finditer(rf"(?ms)^ *```{language}\n(.*?)^ *```$", text):
        yield text.count("\n", 0, match.start(1)) + 1, textwrap.dedent(match[1])


def commands(text):
    """Yields the line number and text of each whole command, which the shell may read from several lines."""
    for first, block in blocks(text, "sh"):
        command = ""
        for number, line in enumerate(block.splitlines(), first):
            if not command and re.match(r"\s*(#|$)", line):
                continue
            command += line + "\n"
            if not line.endswith("\\") and not subprocess.run(["bash", "-n"], input=command.encode(),
                                                              capture_output=True).stderr:
                yield number, command
                command = ""
        assert not command, f"line {first}: the block ends in the middle of a command"


def script(name, text):
    parts = []
    for number, command in commands(text):
        if not BUILDS_OR_INSTALLS.search(command):
            expected = re.search(r"# exits (\d+)$", command, re.M)
            # Inside a pipeline, findings and partial results pass unremarked, as does a pipe that head has closed.
            earlier = r"\ [0-9]+" if re.search(r"\|\s*head\b", command) else r"\ [013]"
            place = shlex.quote(f"{name}:{number}: {command.strip()}")
            parts.append(command + CHECK.format(earlier=earlier, status=expected[1] if expected else 0, place=place))
    return "".join(parts)


def title(page):
    return str(page.relative_to(ROOT))


def each_page(language):
    pages = [page for page in PAGES if any(blocks(page.read_text(), language))]
    return pytest.mark.parametrize("page", pages, ids=title)


@pytest.fixture
def developer(tools):
    """An environment in which pkg-config finds the build's libraries, and so do the programs built with it."""
    libraries = {str(library.parent) for library in tools.build.glob("lib*/**/lib*.so")}
    return {"PKG_CONFIG_PATH": tools.build / "meson-uninstalled", "LD_LIBRARY_PATH": os.pathsep.join(libraries)}


@each_page("sh")
def test_the_commands_run(page, tools, developer):
    tools.run("bash", "-c", script(page.name, page.read_text()), env=developer)


@pytest.mark.parametrize("command, status", [
    ("false", 1), ("false  # exits 1", 0), ("true  # exits 1", 1), ("(exit 2) | cat", 1), ("(exit 1) | cat", 0),
    ("test a = \\\n  b", 1), ("cat >f <<END\nx\nEND\ngrep x f", 0), ("v=1\ntest $v = 1", 0)])
def test_a_wrong_exit_status_is_noticed(command, status, tools):
    tools.run("bash", "-c", script("page", f"```sh\n{command}\n```\n"), status=status)


@each_page("sh")
def test_ci_runs_the_commands_that_build_or_install(page):
    by_ci = (ROOT / ".ci" / "run").read_text() + "".join(test.read_text() for test in ROOT.glob("tests/install/*.py"))
    by_ci = by_ci.replace('", "', " ").replace("apt-get", "apt")
    packages = set(re.findall(r"[\w+.-]+", (ROOT / "dev").read_text()))
    options = {*re.findall(r"option\('(\w+)'", (ROOT / "meson_options.txt").read_text()), "buildtype", "werror"}
    for number, command in commands(page.read_text()):
        for part in filter(BUILDS_OR_INSTALLS.search, re.split(r"&&|;", command.replace("\\\n", ""))):
            words = [word for word in shlex.split(part, comments=True) if not re.match(r"sudo$|\w+=", word)]
            words[0] = words[0].replace("apt-get", "apt")
            place = f"{page.name}:{number}: {part.strip()}"
            assert words == [".ci/run"] or re.search(re.escape(" ".join(words[:2])) + r"(?![\w-])", by_ci), place
            assert set(re.findall(r" -D(\w+)=", part)) <= options, place
            names = [word for word in words[2:] if re.fullmatch(r"[a-z][\w+.-]*", word)]
            if words[0] == "apt":
                assert set(names) <= packages, place
            if words[:2] == ["./dev", "bench"]:
                assert all((harness.HERE / f"{name}.py").exists() for name in names), place


def squeezed(code):
    return "".join(line.strip() + "\n" for line in code.strip().splitlines())


@each_page("c")
def test_the_c_is_a_whole_program_or_taken_from_one_that_is_built(page, tools, developer):
    sources = [*ROOT.glob("tools/examples/*.c"), *ROOT.glob("lib*/**/*.[ch]"), *tools.build.glob("lib*/**/wire.h")]
    built = [squeezed(source.read_text()) for source in sources]
    flags = tools.run("pkg-config", "--cflags", "--libs", "netdisc-sim", "netdisc-glib", "madfsm-rdma", env=developer)
    for number, code in blocks(page.read_text(), "c"):
        if any(squeezed(code) in source for source in built):
            continue
        assert re.search(r"^int main\(", code, re.M), f"{page.name}:{number}: not an excerpt, and has no main()"
        tools.run("cc", "-Wall", "-Wextra", "-Werror", "-x", "c", "-", *flags.stdout.split(), input=code, env=developer)


def anchors(page):
    """The names that a forge gives to the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=title)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"
