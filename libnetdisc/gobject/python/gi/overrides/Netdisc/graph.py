# SPDX-License-Identifier: BSD-2-Clause
"""A fabric and its parts."""
# mypy: allow-subclassing-any, allow-untyped-decorators, no-warn-return-any
from __future__ import annotations

import datetime
import re
from typing import Any, Iterable, Iterator, Optional, Union

from gi.repository import GLib  # type: ignore[import]

from .analysis import Finding, Trace
from .base import FileName, Keyed, Shown, file_name, known, optional, override, raw, unique, whole

Place = Union[str, int, "Host", "Node", "Port"]


def each(places: Any) -> Iterator[Place]:
    """One place, or each of several."""
    for place in places if isinstance(places, Iterable) and not isinstance(places, (str, bytes)) else [places]:
        if not isinstance(place, (str, int, Host, Node, Port)):
            raise TypeError(f"{place!r} is no name, number, host, node or port")
        yield place


def _nodes(place: Place, fabric: Fabric) -> list[Node]:
    """The nodes of the fabric that a place means."""
    if isinstance(place, Host):
        return fabric.host(place).adapters
    host = fabric.find_host(whole(place)) if isinstance(place, str) else None
    return host.adapters if host else [fabric.node(place)]


def end_ports(place: Union[Host, Node, Port]) -> list[Port]:
    """The ports at which traffic for a place ends."""
    if isinstance(place, Port):
        return [place]
    if isinstance(place, Host):
        return [port for adapter in place.adapters for port in end_ports(adapter)]
    if place.type == "switch":
        return [place.port(0)]
    return [port for port in place.ports if port.peer] or place.ports[:1]


def trace_ends(place: Place, fabric: Fabric) -> list[Port]:
    return [place] if isinstance(place, Port) else [port for node in _nodes(place, fabric) for port in end_ports(node)]


@override
class Fabric(Shown, raw.Fabric):
    """What one look at a subnet found. It is immutable, and a collection of its nodes."""
    nodes = property(raw.Fabric.get_nodes)
    hosts = property(raw.Fabric.get_hosts)
    switches = property(lambda self: [node for node in self if node.type == "switch"])
    adapters = property(lambda self: [node for node in self if node.type == "ca"])
    origin = property(raw.Fabric.get_origin)
    complete = property(raw.Fabric.is_complete)
    problems = property(raw.Fabric.get_problems)

    @property
    def links(self) -> list[tuple[Port, Port]]:
        """Each cable once."""
        return [(port, peer) for node in self for port in node.ports if (peer := port.peer) and port < peer]

    @property
    def time(self) -> Optional[datetime.datetime]:
        time_us = self.get_time_us()
        return datetime.datetime.fromtimestamp(time_us / 1e6, datetime.timezone.utc) if time_us >= 0 else None

    @staticmethod
    def load(path: FileName) -> Fabric:
        return raw.Fabric.load(file_name(path))

    @staticmethod
    def parse(data: Union[str, bytes]) -> Fabric:
        encoded = data.encode(errors="surrogateescape") if isinstance(data, str) else bytes(memoryview(data))
        return raw.Fabric.parse(GLib.Bytes(encoded))

    def save(self, path: FileName, format: Optional[str] = None) -> None:
        super().save(file_name(path), whole(format))

    def to_bytes(self, format: str = "text") -> bytes:
        return super().to_bytes(whole(format)).get_data()

    def with_names(self, path: FileName) -> Fabric:
        return super().with_names(file_name(path))

    def with_tables(self, path: FileName) -> Fabric:
        return super().with_tables(file_name(path))

    def find(self, key: Place) -> list[Node]:
        """The nodes with this name, description, host name or GUID, or those of this host, node or port."""
        if isinstance(key, str):
            is_guid = re.fullmatch(r"(?i)0x[0-9a-f]+", key)
            return self.find_name(whole(key)) or (self.find(int(key, 16)) if is_guid else [])
        if isinstance(key, Host):
            return sorted(host.adapters) if (host := self.find_host(key.name)) else []
        if isinstance(key, Port):
            return [node for node in self.find(key.node) if node.get_port(key.number)]
        if not isinstance(key, (int, Node)):
            raise TypeError(f"{key!r} is no name, GUID, host, node or port")
        guid = key.guid if isinstance(key, Node) else key
        return unique([self.find_node(guid)]) if 0 <= guid < 2**64 else []

    def node(self, key: Place) -> Node:
        """The one node that find() gives."""
        nodes = self.find(key)
        if len(nodes) == 1:
            return nodes[0]
        shown = f"{key:#018x}" if isinstance(key, int) else key
        raise KeyError(f"{shown} means {len(nodes)} nodes; find() gives them all" if nodes
                       else f"{shown} is no node of this fabric")

    def host(self, name: Union[str, Host]) -> Host:
        if not (host := self.find_host(name.name if isinstance(name, Host) else whole(name))):
            raise KeyError(f"{name} is no host of this fabric")
        return host

    def bfs(self, start: Optional[Place] = None) -> Search:
        """Searches from a node, by default the one that the fabric was seen from."""
        return super().bfs(None if start is None else self.node(start))

    def cut(self, around: Union[Place, Iterable[Place]], hops: int = 0) -> Fabric:
        """The part within some hops of these nodes."""
        return super().cut([node.guid for place in each(around) for node in _nodes(place, self)], hops)

    def check(self, earlier: Optional[Fabric] = None, *, routing: bool = False) -> list[Finding]:
        """What is wrong, as far as this fabric shows without an engine."""
        return super().check(earlier, routing)

    def save_report(self, path: FileName, earlier: Optional[Fabric] = None, *, routing: bool = False,
                    title: Optional[str] = None) -> None:
        """Writes what check() finds, and the changes since the earlier fabric, as an HTML report."""
        super().save_report(file_name(path), earlier, routing, whole(title))

    def trace(self, source: Place, destination: Place) -> list[Trace]:
        """The ways that packets take, by the forwarding tables that this fabric holds."""
        return super().trace(trace_ends(source, self), trace_ends(destination, self))

    __getitem__ = node

    def __contains__(self, key: Place) -> bool:
        return bool(self.find(key))

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __reversed__(self) -> Iterator[Node]:
        return reversed(self.nodes)

    def __len__(self) -> int:
        return self.count_nodes()

    def __eq__(self, other: object) -> bool:
        return self.equal(other) if isinstance(other, Fabric) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return len(self)

    def __str__(self) -> str:
        return f"{len(self)} node{'s' * (len(self) != 1)}{'' if self.complete else ', incomplete'}"


@override
class Node(Keyed, raw.Node):
    """A switch, adapter or router."""
    fabric = property(raw.Node.get_fabric)
    guid = _key = property(raw.Node.get_guid)
    type = property(raw.Node.get_type_name)
    name = property(raw.Node.get_name)
    description = property(raw.Node.get_description)
    raw_description = property(lambda self: None if (raw := self.get_raw_description()) is None else raw.get_data())
    vendor_id = known(raw.Node.get_vendor_id)
    device_id = known(raw.Node.get_device_id)
    system_guid = optional(raw.Node.get_system_guid)
    firmware_version = property(raw.Node.get_firmware_version)
    psid = property(raw.Node.get_psid)
    uptime = known(raw.Node.get_uptime_s)
    tier = property(lambda self: self.get_tier() or None)
    host = property(raw.Node.get_host)
    ports = property(raw.Node.get_ports)
    neighbours = property(lambda self: unique(peer.node for port in self.ports if (peer := port.peer)))
    hosts = property(lambda self: unique(node.host for node in self.neighbours))

    def port(self, key: Union[int, str]) -> Port:
        """The port with this number, or with this label on the front panel."""
        if isinstance(key, str):
            port = self.find_label(whole(key))
        else:
            port = self.get_port(key) if key in range(256) else None
        if not port:
            raise KeyError(f"{self} has no port {key!r}")
        return port

    def __str__(self) -> str:
        return self.describe()


@override
class Port(Keyed, raw.Port):
    """A port of a node."""
    node = property(raw.Port.get_node)
    number = property(raw.Port.get_number)
    label = property(raw.Port.get_label)
    link_status = property(raw.Port.get_link_status)
    peer = property(raw.Port.get_peer)
    guid = optional(raw.Port.get_guid)
    lid = known(raw.Port.get_lid)
    lmc = known(raw.Port.get_lmc)
    state = property(raw.Port.get_state)
    physical_state = property(raw.Port.get_physical_state)
    width = known(raw.Port.get_width)
    speed = property(raw.Port.get_speed)
    counters = property(lambda self: None if (counters := self.get_counters()) is None else counters.unpack())
    _key = property(lambda self: (self.node.guid, self.number))

    def __str__(self) -> str:
        return self.describe()


@override
class Host(Keyed, raw.Host):
    """The adapters whose descriptions begin with one host name."""
    name = _key = property(raw.Host.get_name)
    adapters = property(raw.Host.get_adapters)

    def __str__(self) -> str:
        return self.name


@override
class Search(Shown, raw.Search):
    """A breadth-first search. It is a collection of the nodes that it reached, nearest first."""
    nodes = property(raw.Search.get_nodes)

    def _node(self, key: Place) -> Node:
        return key if isinstance(key, Node) else self.get_start().fabric.node(key)

    def hops(self, node: Place) -> Optional[int]:
        return hops if (hops := self.get_hops(self._node(node))) >= 0 else None

    def route(self, node: Place) -> str:
        return self.get_route(self._node(node))

    def path(self, node: Place) -> list[Port]:
        return self.get_path(self._node(node))

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __contains__(self, key: Place) -> bool:
        return any(self.get_hops(node) >= 0 for node in self.get_start().fabric.find(key))

    def __len__(self) -> int:
        return len(self.nodes)

    def __str__(self) -> str:
        return f"from {self.get_start()}"
