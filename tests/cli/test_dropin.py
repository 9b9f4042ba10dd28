"""netdisc-ibnetdiscover beside the installed ibnetdiscover, on ibsim."""
import copy
import re
import resource
from dataclasses import dataclass, field

import pytest

import harness
from conftest import BUILD, PLAIN_BUILD

OURS = "netdisc-ibnetdiscover"
KINDS = {"S": ("Switch", "switchguid"), "H": ("Ca", "caguid"), "R": ("Rt", "rtguid")}


@dataclass
class Node:
    kind: str
    guid: int
    ports: int
    description: str
    lid: int
    system: int = 0
    vendor: int = 0x2c9
    device: int = 0xd2f0

    @property
    def id(self):
        return f'"{self.kind}-{self.guid:016x}"'


@dataclass
class Fabric:
    """The first node is where a scan starts."""
    nodes: dict
    cables: list = field(default_factory=list)

    def record(self, name):
        node = self.nodes[name]
        word, key = KINDS[node.kind]
        port0 = f" base port 0 lid {node.lid} lmc 0" * (node.kind == "S")
        lines = [f"vendid={node.vendor:#x}", f"devid={node.device:#x}", f"sysimgguid={node.system or node.guid:#x}",
                 f"{key}={node.guid:#x}", f'{word} {node.ports} {node.id} # "{node.description}"{port0}']
        for near, port, far, far_port in sorted(self.cables + [(*cable[2:], *cable[:2]) for cable in self.cables]):
            if near == name:
                own = f"lid {node.lid + port} lmc 0 " * (node.kind != "S")
                lines.append(f'[{port}] {self.nodes[far].id}[{far_port}] # {own}"x" lid 1 4xEDR')
        return "\n".join(lines) + "\n\n"

    def write(self, path):
        path.write_text("".join(map(self.record, self.nodes)))
        return path


# Two chassis, parallel cables, a loopback, a router, and a local adapter with both its ports on one switch.
MIXED = Fabric(
    {
        "alpha": Node("H", 0xa100, 2, "alpha mlx5_0", 10),
        "leaf0": Node("S", 0x1000, 8, "leaf0", 1),
        "leaf1": Node("S", 0x2000, 8, "leaf1", 2, system=0x1000),
        "line": Node("S", 0x3000, 8, "MF0;big:CS7500/L01/U1", 3),
        "spine": Node("S", 0x4000, 8, "MF0;big:CS7500/S01/U1", 4, system=0x3000),
        "beta": Node("H", 0xb100, 1, "beta mlx5_0", 20, system=0x1000),
        "gamma": Node("H", 0xc100, 2, "gamma mlx5_0", 30),
        "router": Node("R", 0xd100, 1, "gateway", 40),
    },
    [("alpha", 1, "leaf0", 1), ("alpha", 2, "leaf0", 2), ("leaf0", 3, "leaf1", 1), ("leaf0", 4, "leaf1", 2),
     ("leaf0", 5, "line", 1), ("line", 2, "spine", 1), ("spine", 5, "spine", 6), ("beta", 1, "leaf1", 3),
     ("router", 1, "leaf1", 4), ("gamma", 1, "leaf1", 5), ("gamma", 2, "spine", 2)])


def steady(text):
    """Without the date, and the count of MADs, which is each tool's own."""
    return re.sub(r"(generated on \w{3} \w{3}|MADs used: (?=[1-9])).*", r"\1", text)


def blocks(text):
    return sorted(block.strip("\n") for block in steady(text).split("\n\n"))


def both(sim, *flags, **options):
    return [steady(sim.run(tool, *flags, **options).stdout) for tool in (OURS, "ibnetdiscover")]


def assert_same(sim, *flags, **options):
    ours, stock = both(sim, *flags, **options)
    assert ours == stock
    return ours


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """An ibsim that the tests share, and so must not change."""
    topology = MIXED.write(tmp_path_factory.mktemp("mixed") / "mixed.topo")
    with harness.Ibsim(BUILD, topology, plain_build=PLAIN_BUILD) as sim:
        yield sim


@pytest.fixture
def serve(ibsim, tmp_path):
    return lambda fabric: ibsim(fabric.write(tmp_path / "served.topo"))


@pytest.fixture
def dropin(tools):
    return lambda *flags, **options: tools.run(OURS, *flags, **options)


@pytest.fixture
def old_cache(mixed, tmp_path):
    mixed.run("ibnetdiscover", "--cache", tmp_path / "old.cache")
    return tmp_path / "old.cache"


# ---- Line for line ----

@pytest.mark.parametrize("flags", [
    "", "-l", "-H", "-S", "-R", "-p", "-g", "-f", "-s", "-m", "-e", "-v", "-gfms", "-l -S", "-S -H", "-R -l", "-p -l",
    "-S -p", "-g -l", "-s -l -g -H -S -R -p", "-o 1", "-o16", "-o 0", "-o 100000", "-t 200", "-t 0x100", "-y 0",
    "-y 0x12", "-C ibsim0", "-P 1", "-Cibsim0 -P1", "-P 0", "-P x", "--list", "--Hca_list", "--Switch_list",
    "--Router_list", "--Sw", "--s --f",
    "--ports", "--grouping --full --show --max_hops --errors --verbose",
    "--outstanding_smps=4 --timeout 100 --m_key 1 --Ca ibsim0 --Port=1 --config /dev/null", "-z /no/such/file",
    "--node-name-map /no/such/file",
])
def test_flags_print_the_same_lines(mixed, flags):
    assert "gateway" in assert_same(mixed, *flags.split()) or re.search("-H|-S|--Hca|--Sw", flags)


@pytest.mark.parametrize("start", ["S-0000000000001000", "S-0000000000004000", "H-000000000000c100"])
def test_other_starting_points(mixed, start):
    assert f"from node {start[2:]}" in assert_same(mixed, "-s", "-m", "-g", env={"SIM_HOST": start})


@pytest.mark.parametrize("flags", ["", "-l", "-p", "-gfm"])
def test_fat_tree_with_a_subnet_manager(ibsim, fattree, flags):
    assert "leaf03" in assert_same(ibsim(fattree(8, 2), opensm=True), "-s", *flags.split())


@pytest.mark.parametrize("name", ["loginoff", "ufm-lab-small", "manpage-2007", "ibtopotool-3", "ibtopotool-4"])
def test_real_clusters(ibsim, corpus, name):
    sim = ibsim(corpus / f"{name}.topo")
    for flags in "-mf", "-g", "-l", "-p":
        ours, stock = both(sim, flags)
        assert sorted(ours.splitlines()) == sorted(stock.splitlines())


@pytest.mark.parametrize("cables", [[], [("alpha", 1, "beta", 1)]], ids=["lone adapter", "back to back"])
def test_fabrics_without_a_switch(serve, cables):
    sim = serve(Fabric({name: MIXED.nodes[name] for name in ("alpha", "beta")}, cables))
    for flags in "-sm", "-p", "-l":
        assert "alpha" in assert_same(sim, flags)


@pytest.mark.parametrize("flags", ["", "-l", "-p", "-g", "-s"])
def test_name_map(mixed, tmp_path, flags):
    (tmp_path / "names").write_text('# racks\n0x1000 "rack 1"\n0xb100 storage\n0xd100 "way out"\n')
    assert '"rack 1"' in assert_same(mixed, "--node-name-map", tmp_path / "names", *flags.split()).replace("'", '"')


@pytest.mark.parametrize("flags", ["", "-S", "-s"])
def test_output_file(mixed, tmp_path, flags):
    printed = [mixed.run(tool, tmp_path / tool, *flags.split()).stdout for tool in (OURS, "ibnetdiscover")]
    assert printed[0] == printed[1] and bool(printed[0]) == (flags == "-s")
    assert steady((tmp_path / OURS).read_text()) == steady((tmp_path / "ibnetdiscover").read_text())


def test_ports_go_to_standard_output_and_spare_the_file(mixed, tmp_path):
    (tmp_path / "kept").write_text("precious")
    assert mixed.run(OURS, "-p", tmp_path / "kept").stdout == mixed.run("ibnetdiscover", "-p").stdout
    assert (tmp_path / "kept").read_text() == "precious"


def test_every_stock_option_is_in_our_help(tools):
    ours, stock = (set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", tools.run(tool, "-h", status=2).stderr))
                   for tool in (OURS, "ibnetdiscover"))
    assert len(stock) > 40 and ours - stock == {"--sim", "--fault"} and stock <= ours


def test_debugging_leaves_the_result_alone(mixed):
    result = mixed.run(OURS, "-ddd", "-l")
    assert result.stdout == mixed.run("ibnetdiscover", "-l").stdout and "MADs sent" in result.stderr


# ---- The cache ----

@pytest.mark.parametrize("flags", ["", "-gfms", "-l", "-p"])
@pytest.mark.parametrize("writer", [OURS, "ibnetdiscover"])
def test_either_reads_the_cache_of_either(mixed, tools, tmp_path, writer, flags):
    assert "leaf1" in mixed.run(writer, "--cache", tmp_path / "c").stdout
    ours, stock = both(tools, "--load-cache", "c", *flags.split())
    if writer == OURS:  # ibnetdiscover numbers chassis in the order of the cache's records, which is free
        ours, stock = (re.sub(r"Chassis \d+", "Chassis N", text) for text in (ours, stock))
    assert "leaf1" in ours and sorted(ours.splitlines()) == sorted(stock.splitlines())


# ---- --diff ----

def unplug(fabric):
    fabric.cables.remove(("leaf0", 4, "leaf1", 2))


def plug(fabric):
    fabric.cables.append(("leaf0", 8, "spine", 8))


def move(fabric):
    fabric.cables.remove(("beta", 1, "leaf1", 3))
    fabric.cables.append(("beta", 1, "line", 7))


def remove_switch(fabric):
    fabric.cables = [cable for cable in fabric.cables if "spine" not in cable]
    del fabric.nodes["spine"]


def replace_nodes(fabric):
    for name in "beta", "line", "router":
        fabric.nodes[name].guid += 0x50000


def rename(fabric):
    fabric.nodes["beta"].description = fabric.nodes["line"].description = "renamed"


def renumber_host(fabric):
    fabric.nodes["beta"].lid = 99


def widen(fabric):
    fabric.nodes["line"].ports = 12


def changed(change):
    fabric = copy.deepcopy(MIXED)
    change(fabric)
    return fabric


@pytest.mark.parametrize("change", [unplug, plug, move, remove_switch, replace_nodes, rename, renumber_host, widen])
def test_diff(serve, old_cache, change):
    sim = serve(changed(change))
    printed = ""
    for keys in None, "sw", "ca,port", "router", "SW,ca,nodedesc", "sw,ca,lid", "sw,ca,port,lid,nodedesc", "port":
        ours, stock = both(sim, "--diff", old_cache, "-g", "-f", *["--diffcheck", keys] * bool(keys))
        assert blocks(ours) == blocks(stock), keys
        printed += ours
    assert re.search("(?m)^[<>] ", printed)


def test_diff_of_two_caches_needs_no_device(serve, old_cache, tools):
    serve(changed(move)).run("ibnetdiscover", "--cache", tools.cwd / "new.cache")
    ours, stock = both(tools, "--load-cache", "new.cache", "--diff", old_cache)
    assert "> [7]" in ours and blocks(ours) == blocks(stock)


def test_diff_of_equals_is_empty_and_lists_win_over_it(mixed, old_cache):
    assert assert_same(mixed, "--diff", old_cache) == ""
    assert assert_same(mixed, "--diff", old_cache, "-R").startswith("Router")


def test_diff_shows_crossed_cables(serve, old_cache):
    fabric = copy.deepcopy(MIXED)
    fabric.cables[2:4] = [("leaf0", 3, "leaf1", 2), ("leaf0", 4, "leaf1", 1)]
    ours, stock = both(serve(fabric), "--diff", old_cache)
    assert stock == ""
    assert re.findall(r'([<>]) \[(\d)\]\t"S-0+2000"\[(\d)\]', ours) == [
        ("<", "3", "1"), (">", "3", "2"), ("<", "4", "2"), (">", "4", "1")]


def test_diff_shows_the_new_lid_of_a_switch_with_free_ports(serve, old_cache):
    fabric = copy.deepcopy(MIXED)
    fabric.nodes["line"].lid = 77
    text = serve(fabric).run(OURS, "--diff", old_cache, "--diffcheck", "sw,lid").stdout
    assert re.findall(r"([<>]) Switch.* lid (\d+)", text) == [("<", "3"), (">", "77")]


# ---- Existing scripts ----

@pytest.mark.parametrize("script", ["ibhosts", "ibswitches", "ibrouters"])
def test_stock_scripts_through_a_link(mixed, tmp_path, script):
    (tmp_path / "ibnetdiscover").symlink_to(mixed.path(OURS))
    through_link = {"IBPATH": tmp_path, "LD_PRELOAD": mixed.env["LD_PRELOAD"],
                    "ASAN_OPTIONS": mixed.env["ASAN_OPTIONS"] + ":detect_leaks=0"}  # awk leaks
    for flags in [], ["-C", "ibsim0", "-P", 1, "-t", 100, "-y", 5]:
        ours = mixed.run(script, *flags, env=through_link).stdout
        assert ours and ours == mixed.run(script, *flags).stdout
    failed = mixed.run(script, "-C", "absent", env=through_link, status=255)
    assert "iberror: failed: discover failed" in failed.stdout and "ibnetdiscover: " in failed.stderr


def test_a_link_named_ibnetdiscover(mixed, tmp_path):
    (tmp_path / "ibnetdiscover").symlink_to(mixed.path(OURS))
    assert steady(mixed.run(tmp_path / "ibnetdiscover").stdout) == steady(mixed.run("ibnetdiscover").stdout)
    assert "netdisc" in mixed.run(tmp_path / "ibnetdiscover", "-V").stderr.split("BUILD VERSION: ")[1]


# ---- Exit statuses ----

@pytest.mark.parametrize("flags, status", [
    ("-V", 0), ("--version", 0), ("-h", 2), ("--help", 2), ("-K", 2), ("--nonsense", 2), ("-t", 2),
    ("--diffcheck sw,x", 2), ("-C absent", 255), ("-P 9", 255), ("--load-cache absent", 255), ("--diff absent", 255),
    ("/no/such/file", 255), ("--load-cache /dev/null", 255),
])
def test_statuses_and_last_words(mixed, flags, status):
    ours, stock = both(mixed, *flags.split(), status=status)
    assert ours.removeprefix("netdisc-") == stock


@pytest.mark.parametrize("flags", ["-t 0", "-t x", "-t -5", "--cache /no/such/file"])
def test_other_failures(mixed, flags):
    assert all("iberror: failed: " in text for text in both(mixed, *flags.split(), status=255))


def test_a_partial_scan_succeeds_and_names_the_port(mixed, records):
    ours, stock = (mixed.onwire(tool, env={"WIRE_DEAD": "beta"}) for tool in (OURS, "ibnetdiscover"))
    assert steady(ours.stdout) == steady(stock.stdout) and "beta" not in ours.stdout
    assert "leaf1 port 3" in ours.stderr


# ---- Settings ----

def test_timeout_is_for_one_of_four_tries(mixed):
    assert 0.8 <= mixed.onwire(OURS, "-t", 200, env={"WIRE_DEAD": "beta"}).seconds < 1.6


def test_outstanding_smps_is_a_limit(mixed):
    assert mixed.onwire(OURS, "-o", 1).peak == 1 < mixed.onwire(OURS).peak


def test_config_sets_device_and_port_and_later_flags_win(mixed, tmp_path):
    config = tmp_path / "ibdiag.conf"
    for setting, cure in ("CA=absent", ["-C", "ibsim0"]), ("Port=9", ["-P", "1"]):
        config.write_text(f"# ours\n\nsa_key=0x01\n{setting}\n")
        both(mixed, "-z", config, status=255)
        mixed.run(OURS, *cure, "-z", config, status=255)  # ibnetdiscover crashes on -C before a CA=
        assert_same(mixed, "-z", config, *cure)


def test_config_sets_the_timeout(mixed, tmp_path):
    (tmp_path / "ibdiag.conf").write_text("timeout = 100 \r\n")
    assert 0.4 <= mixed.onwire(OURS, "-z", tmp_path / "ibdiag.conf", env={"WIRE_DEAD": "beta"}).seconds < 0.8


def test_m_key_by_flag_config_or_prompt(dropin, tmp_path):
    locked = "--sim", "chain:1", "--fault", "m-key 0x5ec2e7", "-S"
    (tmp_path / "ibdiag.conf").write_text("m_key=0x5ec2e7\n")
    assert "switch00" not in dropin(*locked, status=None).stdout
    assert "switch00" in dropin(*locked, "-y", "0x5ec2e7").stdout
    assert "switch00" in dropin(*locked, "-z", "ibdiag.conf").stdout
    assert "switch00" in dropin(*locked, "-y", "x", input="0x5ec2e7\n", start_new_session=True).stdout
    refused = dropin(*locked, "-y", "5ec2e7", input="5ec2e7\n", start_new_session=True, status=255)
    assert "Bad M_Key" in refused.stdout and "5ec2e7" not in refused.stdout + refused.stderr


@pytest.mark.parametrize("flags, advice", [
    ("--gruoping", "did you mean --grouping?"), ("--list -Kl", "unknown option -K;"), ("--list=1", "takes no value"),
    ("--cache", "--cache takes a value"), ("--diffcheck prot", "did you mean 'port'?"), ("--fault x", "add --sim"),
])
def test_a_mistake_gets_advice(dropin, flags, advice):
    assert advice in dropin(*flags.split(), status=2).stderr


# ---- Faults that are not kept ----

def test_a_failed_scan_leaves_the_file(mixed, tmp_path):
    (tmp_path / "kept").write_text("precious")
    mixed.run(OURS, "-C", "absent", tmp_path / "kept", status=255)
    assert (tmp_path / "kept").read_text() == "precious"


def test_a_failed_write_is_a_failure(dropin, tmp_path):
    with open("/dev/full", "w") as full:
        assert "No space" in dropin("--sim", "chain:1", stdout=full, status=255).stderr
    assert "No space" in dropin("--sim", "chain:1", "/dev/full", status=255).stderr
    assert "No space" in dropin("--sim", "chain:1", "--cache", "/dev/full", status=255).stderr

    (tmp_path / "kept").write_text("precious")
    dropin("--sim", "fattree:8:2", "kept", status=255,
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "precious")]


def test_a_scan_cut_short_anywhere_prints_and_gives_a_cache_that_loads(dropin, tools):
    dropin("--sim", "chain:2", "--cache", "whole.cache")
    partial = 0
    for mads in range(6, 30):
        scan = dropin("--sim", "chain:2", "--fault", f"after {mads} mute switch01", "-sgfm", "--cache", "c")
        partial += bool(scan.stderr)
        for tool in OURS, "ibnetdiscover":
            assert "switch00" in tools.run(tool, "--load-cache", "c").stdout
        dropin("--load-cache", "c", "--diff", "whole.cache", "--diffcheck", "sw,ca,port,lid,nodedesc")
    assert partial > 3


def test_unknown_device_in_a_known_vendors_chassis(serve):
    fabric = copy.deepcopy(MIXED)
    for name, device in ("line", 0x5a09), ("spine", 0x7777), ("leaf0", 0x5a08):
        fabric.nodes[name].vendor, fabric.nodes[name].device = 0x8f1, device
    text = serve(fabric).run(OURS, "-g").stdout
    assert "devid=0x7777\nsysimgguid=0x3000\t\t# Chassis 1" in text
    assert all(f'{node.id}\t\t# "{node.description}"' in text for node in fabric.nodes.values())


def test_grouping_ignores_the_slot_byte_of_some_vendors(serve):
    fabric = copy.deepcopy(MIXED)
    for name, system in ("line", 0x7701003000), ("spine", 0x7702003000):
        fabric.nodes[name].vendor, fabric.nodes[name].system = 0x5ad, system
    assert "Chassis 1 (guid 0x7700003000)" in assert_same(serve(fabric), "-g")


def test_grouping_numbers_more_than_255_chassis(serve):
    fabric = Fabric({"first": Node("H", 0x10, 1, "first", 1), "root": Node("S", 0x20, 4, "root", 2)},
                    [("first", 1, "root", 4)])
    for leaf in range(3):
        fabric.nodes[f"leaf{leaf}"] = Node("S", 0x100 + leaf, 201, "leaf", 3 + leaf)
        fabric.cables.append(("root", leaf + 1, f"leaf{leaf}", 201))
    for host in range(600):
        fabric.nodes[f"host{host}"] = Node("H", 0x1000 + 16 * host, 1, "host", 10 + host, system=0x90000 + host // 2)
        fabric.cables.append((f"host{host}", 1, f"leaf{host // 200}", host % 200 + 1))
    text = serve(fabric).run(OURS, "-g").stdout
    assert re.findall(r"(?m)^Chassis (\d+)", text) == [str(number) for number in range(1, 301)]
    assert text.count("caguid=") == 601


def test_descriptions_cannot_break_lines_or_reach_the_terminal(dropin):
    for flags in "-s", "-l", "-p":
        text = dropin("--sim", "chain:2", "--fault", "describe switch00 a\033[2Jb", flags).stdout
        assert "[2Jb" in text and "\033" not in text


def test_grouping_keeps_a_router_that_is_in_a_chassis(serve):
    fabric = copy.deepcopy(MIXED)
    fabric.nodes["router"].system = 0x1000
    ours, stock = both(serve(fabric), "-g")
    assert "rtguid=0xd100" in ours and "rtguid" not in stock
