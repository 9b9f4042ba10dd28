"""Reads a report back, as libnetdisc/export/report/data.h describes it."""
import json
from collections import defaultdict
from html.parser import HTMLParser

DOWN, UNKNOWN = -1, -2


class Report(HTMLParser):
    """`tags` has each element with its attributes, and `texts` the texts inside each kind of element."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.inside = [], defaultdict(list), None
        self.feed(html)
        self.data = json.loads("".join(self.texts["data"]))
        self.nodes, self.ports = self.data["nodes"], self.data["ports"]
        self.places = [(node, port) for node, count in enumerate(self.nodes["n_ports"]) for port in range(count + 1)]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag != "b":
            self.inside = "data" if dict(attrs).get("id") == "data" else tag
            self.texts[self.inside].append("")

    def handle_endtag(self, tag):
        if tag != "b":
            self.inside = None

    def handle_data(self, data):
        if self.inside:
            self.texts[self.inside][-1] += data

    def name(self, place):
        """"leaf01:5", or "leaf01" for the node as a whole."""
        if place is None:
            return None
        node, port = self.places[place]
        return self.nodes["name"][node] + (f":{port}" if port else "")

    def place(self, name):
        return next(place for place in range(len(self.places)) if self.name(place) == name)

    def address(self, place):
        """The GUID and port, as the commands' JSON has them."""
        if place is None:
            return None
        node, port = self.places[place]
        return "0x" + self.nodes["guid"][node], port

    def lines(self, *sections):
        """As the commands print them."""
        return [f"{line['kind']}: {line.get('text') or self.data['entries'][line['first']]['text']}"
                for line in self.data["lines"] if line["section"] in sections]

    def entries(self, section):
        return [entry for line in self.data["lines"] if line["section"] == section
                for entry in self.data["entries"][line["first"]:line["first"] + line["count"]]]

    def marks(self, kind):
        """Such as "leaf01 spine00 x2", "leaf01:3 host gpu7" or "gpu7 mlx5_0:1 leaf01:3", sorted."""
        def describe(mark):
            words = [self.name(mark.get("at")), self.name(mark.get("other"))]
            words += [f"({mark['absent']})"] if "absent" in mark else []
            words += [f"x{mark['count']}"] if "count" in mark else []
            words += ["host", self.data["hosts"]["name"][mark["host"]]] if "host" in mark else []
            return " ".join(filter(None, words))

        return sorted(describe(mark) for mark in self.data["marks"] if mark["mark"] == kind)

    def assert_sound(self):
        """Each index leads somewhere, and each cable has two ends."""
        data, peers, entries = self.data, self.ports["peer"], self.data["entries"]
        assert {len(column) for column in self.nodes.values()} == {len(self.nodes["guid"])}
        assert {len(column) for column in self.ports.values()} == {len(self.places)}
        assert all(peer in (DOWN, UNKNOWN) or peers[peer] == place for place, peer in enumerate(peers))
        assert set(self.ports["form"]) <= set(range(len(data["forms"])))
        assert sorted(row["node"] for row in data["switches"]) == [
            node for node, kind in enumerate(self.nodes["type"]) if kind == 1]
        assert [index for line in data["lines"] for index in range(line["first"], line["first"] + line["count"])] == [
            *range(len(entries))]
        assert all(len(self.entries(section)) == count for section, count in data["counts"].items())
        for item in entries + data["marks"]:
            places = [item[key] for key in ("at", "other") if key in item] + item.get("places", [])
            assert all(0 <= place < len(self.places) for place in places)
        for mark in data["marks"]:
            assert "at" in mark or "host" in mark
            assert mark["entry"] < len(entries) if "entry" in mark else mark["mark"] == "unseen"
            assert mark["mark"] != "unseen" or peers[mark["at"]] == UNKNOWN
