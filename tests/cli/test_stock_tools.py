"""The pairs of commands in docs/guide/stock-tools.md say the same, on ibsim with OpenSM."""
import re

import pytest

import harness
from conftest import BUILD

PAGE = (harness.ROOT / "docs" / "guide" / "stock-tools.md").read_text()
PAIRS = re.findall(r"(?m)^\| `(.*?)` \| `(netdisc .*?)` \|", PAGE.partition("## Other tools")[0])
WORDS = {"LID": "2", "PORT": "1", "FROM": "1", "TO": "12"}

GUID = r"0x0002c9\w{10}"
ENTRY = r"(?m)^0x\w{4} \d{3} : .*"
LINE = r"(?m)^[^#\n].*"
# For each stock command, the patterns that pick the same facts from its output and from ours.
FACTS = {
    "ibnetdiscover": (LINE, LINE),
    "ibnetdiscover -p": (LINE, LINE),
    "ibnodes": (GUID, GUID),
    "ibswitches": (GUID, GUID),
    "ibhosts": (GUID, GUID),
    "iblinkinfo": (r'(\d+)\[  \] ==\(.*Active.*?(\d+)\[  \] "(.*)"', r"(\d+)  active .*HDR +(.*?) +(\d+)\n"),
    "iblinkinfo --down": (r"(\d+)\[  \] ==\( +Down", r"(\d+)  down"),
    "ibqueryerrors": (r"port (\d+): \[(SymbolErrorCounter) == (\d+)", r"(?m)^\w+ +(\d+) .*(SymbolErrorCounter) (\d+)"),
    "perfquery LID PORT": (r"(\w+Error\w*):\.+(\d+)", r"(\w+Error\w*) +(\d+)"),
    "perfquery -x LID PORT": (r"(PortMulticast\w+):\.+(\d+)", r"(PortMulticast\w+) +(\d+)"),
    "ibtracert FROM TO": (r'\[(\d+)\] -> .*\[(\d+)\] .*"(.*)"', r"port (\d+) +-> (.*) port (\d+)"),
    "ibroute LID": (ENTRY, ENTRY),
    "dump_fts": (ENTRY, ENTRY),
    "ibaddr LID": (r"GID (\S+) LID start 0x(\d)", r"(?m)^fe80\S+ +\d+ +(\S+) +(\d+)"),
    "sminfo": (r"lid (\d+) sm guid 0x(\w+)", r"LID +(\d+)\s+GUID +0x0*(\w+)"),
    "smpquery nodeinfo LID": (GUID, GUID),
    "smpquery portinfo LID PORT": (r"(?m)^(?:LinkState|HoqLife):\.+(\w+)", r"(?:PortState|HOQLife) +(\w+)"),
    "smpdump LID 0x15 PORT": (r"(?m) (\w\w)(\w\w) *$", r"(?m) (\w\w) (\w\w)$"),
    "saquery NR LID": (GUID, GUID),
    "saquery -g": (r"ff12:\S+", r"ff12:\S+"),
    "saquery --src-to-dst FROM:TO": (r"fe80:\S+", r"fe80:\S+"),
}


@pytest.fixture(scope="module")
def sim(fattree):
    with harness.Ibsim(BUILD, fattree(4, 2)) as plain:
        plain.console('Unlink "S-0002c90200100000"[4]')
        topology = fattree(4, 2).with_name("one-cable-less.topo")
        topology.write_text(plain.run("ibnetdiscover").stdout)
    with harness.Ibsim(BUILD, topology, opensm=True) as running:
        running.console('PerformanceSet "S-0002c90200100000"[1] PortCounters.SymbolErrorCounter=77')
        yield running


def facts(sim, command, pattern):
    """Gives the matches in any order, and the groups of each in any order too."""
    words = re.sub("|".join(rf"\b{word}\b" for word in WORDS), lambda word: WORDS[word[0]], command).split()
    output = sim.run(*words, status=int(command == "ibqueryerrors")).stdout.partition("\nback from")[0]
    return sorted(sorted(match.groups() or [match[0]]) for match in re.finditer(pattern, output))


def test_every_pair_is_compared():
    assert [stock for stock, _ in PAIRS] == list(FACTS)


@pytest.mark.parametrize("stock, ours", PAIRS, ids=[stock for stock, _ in PAIRS])
def test_both_say_the_same(sim, stock, ours):
    expected = facts(sim, stock, FACTS[stock][0])
    assert expected and facts(sim, ours, FACTS[stock][1]) == expected


def test_the_page_names_every_program_of_the_stock_packages(tools):
    files = tools.run("dpkg-query", "--listfiles", "infiniband-diags", "ibutils", "opensm").stdout
    programs = set(re.findall(r"(?m)^/usr/s?bin/(\w+)", files))
    assert "ibnetdiscover" in programs and programs <= set(re.findall(r"`(\w+)", PAGE))
