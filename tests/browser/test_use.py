"""The search, links, the keyboard, dark and narrow screens, and paper."""
import base64
import html
import re

import pytest
from selenium.webdriver.common.keys import Keys

TABS = ["#summary", "#map", "#hosts", "#changes", "#plan", "#routing", "#counters"]
GUID = "0002c90300ab0c10"


@pytest.fixture(scope="module")
def named(report):
    return report("--sim", "fattree:8:2", "--fault", f"guid leaf03 0x{GUID}; lid leaf03 700; lid node00005 800 2")


def test_search_takes_each_usual_spelling(page, named):
    page.open(named)
    for text in ("leaf03", " LEAF03 ", f"0x{GUID}", GUID.upper(), "0x2c90300ab0c10", f"S-{GUID}", "ab0c10",
                 "0002:c903:00ab:0c10", "00:02:c9:03:00:ab:0c:10", "fe80::2:c903:ab:c10",
                 "fe80:0000:0000:0000:0002:c903:00ab:0c10", "700", "lid 700", "0x2bc", "leaf03:2", "leaf03 port 2",
                 '"leaf03"', f'"S-{GUID}"[2]', f"0x{GUID}:2", f"Quantum (0x{GUID})", f"Node GUID: 0x{GUID}"):
        page.search(text)
        assert page.heading == "leaf03", text
        page.back()
    for text in ("lid 803", "0x0320", "node00005:1", "Node00005 MLX5_0"):
        page.search(text)
        assert page.heading == "node00005 mlx5_0", text
    page.search("lid 804")
    assert page.heading.startswith("0 matches")


def test_search_takes_a_description_and_a_host_with_or_without_its_domain(page, report):
    faults = ('describe leaf01 "MF0;edge-1:MQM8700/U1"; describe node00002 "Login1.example.org HCA-1";'
              'describe node00003 "login10 HCA-1"')
    page.open(report("--sim", "fattree:8:2", "--fault", faults))
    for text, name in (("MF0;edge-1:MQM8700/U1", "edge-1"), ("edge-1", "edge-1"), ("LOGIN1", "Login1"),
                       ("login1.example.org", "Login1"), ("login10.example.org", "login10")):
        page.search(text)
        assert page.heading.split(".")[0] == name, text


def test_search_lists_matches_while_typing(page, named):
    page.open(named).press("/", "spine")
    page.wait_for(lambda: page.heading == "4 matches for “spine”")
    page.press(Keys.ENTER)
    assert page.focused.text == "spine00"
    page.press(Keys.ENTER)
    assert page.heading == "spine00"
    page.back()
    assert (page.heading, page.find("#query").get_property("value")) == ("4 matches for “spine”", "spine")
    page.search("no such thing")
    assert page.heading.startswith("0 matches")


def test_each_view_has_a_link_and_back_returns(page, full):
    page.open(full, "#summary")
    seen = [(page.fragment, page.text)]
    for step in ("Show on the map", "unit00-leaf01", "gpu0000 mlx5_1", "gpu0000", "Show in the grid", "Routing"):
        page.follow(step)
        seen.append((page.fragment, page.text))
    for view in reversed(seen[:-1]):
        page.back()
        assert (page.fragment, page.text) == view
    for fragment, text in seen:
        assert page.open(full, fragment).text == text


def test_back_returns_to_where_the_reader_was(page, faulty):
    page.open(faulty, height=300).follow("Show on the map")
    page.back()
    assert page.evaluate("scrollY") > 0


def test_a_link_to_nothing_says_so(page, faulty):
    for fragment in ("#node/ffff", "#node", "#host/%zz", "#map/9-9", "#plan", "#constructor"):
        assert page.open(faulty, fragment).heading == "Not in this report"


def test_links_and_search_work_in_a_sandboxed_frame(page, tools, named):
    frame = f'<iframe width=1100 height=800 sandbox=allow-scripts srcdoc="{html.escape(named.read_text())}"></iframe>'
    (tools.cwd / "mail.html").write_text(f"<meta charset=utf-8>{frame}")
    page.open(tools.cwd / "mail.html").driver.switch_to.frame(0)
    try:
        page.find("#query").send_keys("leaf0")
        page.wait_for(lambda: page.heading == "8 matches for “leaf0”")
        page.find("#query").send_keys("3", Keys.ENTER)
        page.wait_for(lambda: page.heading == "leaf03")
        page.follow("Map")
        page.wait_for(lambda: page.heading == "Map")
    finally:
        page.driver.switch_to.default_content()


def tab_to(page, selector):
    for _ in range(30):
        page.press(Keys.TAB)
        if page.evaluate("document.activeElement.matches(arguments[0])", selector):
            return
    pytest.fail(f"the Tab key does not reach {selector}")


def test_the_keyboard_works_a_grid(page, faulty):
    def position():
        return page.evaluate("[document.activeElement.parentElement.rowIndex, document.activeElement.cellIndex]")

    tab_to(page.open(faulty), "nav [href='#map']")
    page.press(Keys.ENTER)
    tab_to(page, "td")
    assert page.focused.aria_role == "gridcell"
    assert page.focused.accessible_name.startswith("unit00-leaf01, spine00")
    assert page.focused.value_of_css_property("outline-style") == "solid"
    assert "uplinks" in page.find("#tip").text
    grid = page.find(".grid").rect
    assert page.find("#tip").rect["x"] >= grid["x"] + grid["width"]
    page.press(Keys.ARROW_DOWN, Keys.ARROW_RIGHT)
    assert position() == [3, 2]
    page.press(Keys.HOME, Keys.ARROW_LEFT, Keys.ARROW_UP)
    assert position() == [2, 0]
    page.press("n", "n")
    assert page.focused.accessible_name.endswith("slow")
    page.press(Keys.ENTER)
    assert page.heading == "unit01-leaf02"
    assert "1xHDR" in page.focused.text


def test_a_grid_is_one_stop_for_the_tab_key(page, faulty):
    tab_to(page.open(faulty, "#hosts"), "td")
    page.press(Keys.ARROW_DOWN, Keys.TAB)
    assert page.focused.text == "Unit 2"


def test_the_keyboard_works_the_overview(page, report):
    tab_to(page.open(report("--sim", "fattree:8:2")), ".tile")
    page.press(Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.ENTER)
    assert page.heading == "leaf01"


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


# The colour of each element that holds text, and the colour behind it.
COLOURS = """[...document.body.querySelectorAll('*')]
    .filter(one => one.checkVisibility() && [...one.childNodes].some(child => child.data?.trim()))
    .map(one => {
        let back = one;
        while (getComputedStyle(back).backgroundColor === 'rgba(0, 0, 0, 0)')
            back = back.parentElement;
        return [getComputedStyle(one).color, getComputedStyle(back).backgroundColor];
    })"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks(page, full, scheme):
    for fragment in TABS + ["#host/gpu0009"]:
        page.open(full, fragment, scheme=scheme)
        assert (luminance(page.find("body").value_of_css_property("background-color")) < 0.1) == (scheme == "dark")
        for pair in set(map(tuple, page.evaluate(COLOURS))):
            darker, lighter = sorted(map(luminance, pair))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (fragment, pair)


def test_a_narrow_window_does_not_scroll_sideways(page, full):
    for fragment in TABS + ["#host/gpu0009", "#search/leaf"]:
        page.open(full, fragment, width=360)
        assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0


def print_text(page, tools):
    (tools.cwd / "report.pdf").write_bytes(base64.b64decode(page.command("Page.printToPDF")["data"]))
    return tools.run("pdftotext", "-layout", "report.pdf", "-").stdout


def test_paper_has_every_view_and_the_open_panel(page, tools, full):
    text = print_text(page.open(full, "#host/gpu0009", scheme="dark"), tools)
    tops = [sheet.strip().split("\n")[0] for sheet in text.split("\f")]
    headings = ["Map", "Hosts", "Changes since monday.snap", "Work list", "Routing", "Hot links and errors"]
    assert [top for top in tops if top in headings] == headings
    assert text.index("gpu0009") < text.index("Findings") < text.index("Warnings")
    assert page.heading == "gpu0009"


def test_the_widest_sheet_fits_the_paper(page, report):
    long_name = "a-leaf-with-a-name-as-long-as-any-description-can-be-0123456789"
    page.open(report("--sim", "fattree:80:2", "--fault", f"unplug leaf01:80; describe leaf01 {long_name}"), width=700)
    page.command("Emulation.setEmulatedMedia", media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.querySelector('#paper .grid').rows[0].cells.length") == 41
    assert page.evaluate("Math.max(...[...document.querySelectorAll('#paper *')]"
                         ".map(one => one.getBoundingClientRect().right))") <= 700
