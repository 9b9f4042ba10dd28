/* SPDX-License-Identifier: BSD-2-Clause */
/* Looks up nodes, ports and hosts in the report's data. data.h describes it, and says what a place is. */
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const { nodes, ports, hosts } = data;

const NODE_TYPES = ["Adapter", "Switch", "Router", "Aggregation node"];
const PEER_NONE = -1;
const PEER_UNKNOWN = -2;

const switchOf = new Map(data.switches.map((item, order) => [item.node, { ...item, order }]));
const portGuids = new Map(data.port_guids);
const firstPlace = new Int32Array(nodes.name.length);
const nodeAt = new Int32Array(ports.peer.length);

nodes.n_ports.reduce((place, count, node) => {
	firstPlace[node] = place;
	nodeAt.fill(node, place, place + count + 1);
	return place + count + 1;
}, 0);

function isAggregationNode(node) {
	return nodes.type[node] === 3;
}

function portNumber(place) {
	return place - firstPlace[nodeAt[place]];
}

function portsOf(node) {
	return range(firstPlace[node] + 1, nodes.n_ports[node]);
}

function isLinked(place) {
	return ports.peer[place] >= 0;
}

function peerNode(place) {
	return nodeAt[ports.peer[place]];
}

function formOf(place) {
	return data.forms[ports.form[place]] ?? {};
}

const nodesByName = groupBy(nodes.name.keys(), node => nodes.name[node]);

/* The GUID tells namesakes apart, such as switches that still have their factory's description. */
function nodeName(node) {
	const name = nodes.name[node];

	return name && nodesByName.get(name).length === 1 ? name : `${name} (0x${nodes.guid[node]})`.trim();
}

function placeName(place) {
	const name = nodeName(nodeAt[place]);

	return portNumber(place) ? `${name} port ${portNumber(place)}` : name;
}

function cableText(place) {
	const rate = formOf(place).rate;

	return `${placeName(place)} to ${placeName(ports.peer[place])}${rate ? `, ${rate}` : ""}`;
}

const nodesByHost = once(() => groupBy(nodes.host.keys(), node => nodes.host[node]));

function adaptersOf(host) {
	return (nodesByHost().get(host) ?? []).sort((a, b) => byName(nodes.name[a], nodes.name[b]));
}

function tierName(tier) {
	if (!tier)
		return data.n_tiers ? "other switches" : "switches";
	if (data.n_tiers === 1)
		return "switches";
	if (tier <= 2)
		return tier === 1 ? "leaves" : "spines";
	return tier === data.n_tiers ? "cores" : `tier ${tier}`;
}

function spanOfNames(names) {
	return names.length === 1 ? names[0] : `${names[0]} … ${names.at(-1)}`;
}
