/* SPDX-License-Identifier: BSD-2-Clause */
/* The hosts: by rail where the fabric has rails, by adapter where a host has several, and otherwise by switch port. */
"use strict";

/* For a host's missing or unseen link that belongs in none of the other columns. */
const UNPLACED = { key: "unplaced", label: "Other links", isAside: true };

function hostHeading(host) {
	return { key: host, label: hosts.name[host], href: hostAddress(host) };
}

const usualLinks = once(() => new Map([...groupBy(hosts.kind.keys(), host => hosts.kind[host])]
	.map(([kind, members]) => [kind, commonest(members.map(host => hosts.links[host].length))])));

/*
 * netdisc calls no adapter missing that may be behind a silent port. Such a host must not look complete either, so
 * this counts the links that it has fewer than most of its kind, and that no mark explains.
 */
function countUnseenLinks(host) {
	const explained = hosts.links[host].length + countMarks(marksOfHost(host).filter(isGap));

	return isPartlyUnseen ? Math.max(0, usualLinks().get(hosts.kind[host]) - explained) : 0;
}

function gapsOf(host) {
	const unseen = Array.from({ length: countUnseenLinks(host) }, () => ({ mark: "unseen", host }));

	return [...marksOfHost(host).filter(isGap), ...unseen];
}

function addCable(cell, place) {
	cell.places.push(place);
	cell.marks.push(...marksAt(place).filter(mark => !isGap(mark)));
}

/* The switch at which a missing link of a host should end, or undefined. */
function switchOfMark(mark) {
	return markPlaces(mark).map(place => nodeAt[place]).find(node => switchOf.has(node));
}

/* "mlx5_2" for the adapter "gpu041 mlx5_2". A port other than the first adds its number. */
function deviceAt(place) {
	const [name, host] = [nodes.name[nodeAt[place]], hosts.name[nodes.host[nodeAt[place]]]];
	const device = name.startsWith(host) && name.slice(host.length).trim() || "adapter";

	return portNumber(place) > 1 ? `${device} port ${portNumber(place)}` : device;
}

/* The marks of a leaf's ports behind which an adapter may have been silent. */
const silentPortsOf = oncePerKey(leaf =>
	marksOfNode(leaf).filter(mark => mark.mark === "unseen" && isLostByPort(mark)));

/* An unseen link of unknown place goes to a leaf that has silent ports, and no other link of this host. */
function addGap(cells, host, mark, leaves) {
	const silent = mark.mark === "unseen" && mark.at === undefined ?
		leaves.find(leaf => cells.get(host, leaf) === EMPTY_CELL && silentPortsOf(leaf).length) : undefined;

	if (silent === undefined)
		cells.at(host, switchOfMark(mark) ?? UNPLACED.key).marks.push(mark);
	else
		cells.at(host, silent).marks.push(...silentPortsOf(silent));
}

function unitSheets(unit, members) {
	const cells = new Cells();
	const leaves = data.switches.filter(item => item.unit === unit).map(item => item.node);
	const railOf = node => switchOf.get(node)?.unit === unit ? switchOf.get(node).rail : Infinity;
	const heading = node => ({
		...switchHeading(node),
		label: railOf(node) === Infinity ? nodeName(node) : `rail ${railOf(node)} · ${nodeName(node)}`,
	});

	for (const host of members) {
		hosts.links[host].forEach(place => addCable(cells.at(host, peerNode(place)), place));
		gapsOf(host).forEach(mark => addGap(cells, host, mark, leaves));
	}
	return makeSheets({
		id: `unit-${unit}`,
		title: `Unit ${unit}`,
		rows: members.map(hostHeading),
		columnsFor: rows => cells.columnsOf(rows)
			.sort((a, b) => (a === UNPLACED.key) - (b === UNPLACED.key) || railOf(a) - railOf(b))
			.map(node => node === UNPLACED.key ? UNPLACED : heading(node)),
		cells,
		noun: "Host",
		nameCable: deviceAt,
	});
}

function kindSheets(kind, members) {
	const cells = new Cells();

	for (const host of members)
		hosts.links[host].forEach(place => addCable(cells.at(host, deviceAt(place)), place));

	const usual = cells.columnsOf(members).filter(device =>
		members.filter(host => cells.get(host, device).places.length).length > members.length / 2);

	for (const host of members) {
		const marks = gapsOf(host);
		const empty = usual.filter(device => !cells.get(host, device).places.length);

		marks.forEach((mark, index) =>
			cells.at(host, empty.length === marks.length ? empty[index] : UNPLACED.key).marks.push(mark));
	}
	return makeSheets({
		id: `kind-${kind + 1}`,
		rows: members.map(hostHeading),
		columnsFor: rows => cells.columnsOf(rows)
			.sort((a, b) => (a === UNPLACED.key) - (b === UNPLACED.key) || byName(a, b))
			.map(key => key === UNPLACED.key ? UNPLACED : { key, label: key }),
		cells,
		noun: "Host",
	});
}

function hasOwnRow(host) {
	return host >= 0 && (hosts.unit[host] > 0 || hosts.links[host].length > 1 || gapsOf(host).length > 0);
}

/* Whether the cable at this port is for the sheets by port. An aggregation node is shown only if it is marked. */
function isShownByPort(place) {
	const peer = peerNode(place);

	return isLinked(place) && !switchOf.has(peer) && !hasOwnRow(nodes.host[peer]) &&
		(!isAggregationNode(peer) || marksAt(place).length > 0);
}

function isLostByPort(mark) {
	return isGap(mark) && !isOnMap(mark) && !hostsOfMark(mark).some(hasOwnRow);
}

/* A row for each of these nodes, and a column for each port number. */
function portSheets(id, members, noun) {
	const cells = new Cells();

	for (const node of members) {
		for (const place of [firstPlace[node], ...portsOf(node)]) {
			const lost = marksAt(place).filter(isLostByPort);

			if (isShownByPort(place))
				addCable(cells.at(node, portNumber(place)), ports.peer[place]);
			if (lost.length)
				Object.assign(cells.at(node, portNumber(place)), { port: place }).marks.push(...lost);
		}
	}
	return makeSheets({
		id,
		rows: members.filter(node => cells.rows.has(node)).map(switchHeading),
		columnsFor: rows => cells.columnsOf(rows).sort((a, b) => a - b)
			.map(key => key ? { key, label: String(key) } : { ...UNPLACED, key }),
		cells,
		noun,
	});
}

function sheetsBy(members, keyOf, make) {
	return [...groupBy(members, keyOf)].sort(([a], [b]) => a - b).flatMap(([key, some]) => make(key, some));
}

const hostSections = once(() => {
	const rowed = [...hosts.name.keys()].filter(hasOwnRow);
	const groups = switchOf.size ? tiers.flatMap(tier => tier.groups) : [[...nodes.name.keys()]];

	return [{
		title: "Hosts by rail",
		note: "A unit is the leaves that serve the same hosts. Each row is a host, each column is a rail's leaf, " +
			"and each cell names the adapter that is cabled to it.",
		sheets: sheetsBy(rowed.filter(host => hosts.unit[host]), host => hosts.unit[host], unitSheets),
	}, {
		title: "Hosts by adapter",
		note: "These hosts are on no rails that netdisc could tell. Each row is a host, and each column is an adapter.",
		sheets: sheetsBy(rowed.filter(host => !hosts.unit[host]), host => hosts.kind[host], kindSheets),
	}, {
		title: rowed.length ? "Other adapters by port" : "Adapters by port",
		note: "These are hosts with one link, adapters of no known host, and routers. Each column is a port number.",
		sheets: groups.flatMap((group, index) =>
			portSheets(`ports-${index + 1}`, group, switchOf.size ? "Switch" : "Node")),
	}].filter(section => section.sheets.length);
});
const findHostSheet = sheetFinder(hostSections);

/* Where the grid shows a host, or else the hosts of a switch. It is undefined if it shows neither. */
function gridAddress(host, node, mark) {
	const href = [host >= 0 && hostAddress(host), node >= 0 && nodeAddress(node)].find(one => findHostSheet(one));

	return href && address("hosts", findHostSheet(href, mark).id, ...parseAddress(href));
}

function drawHosts([id, ...chosen], paper) {
	if (id)
		return drawZoomed("hosts", hostSections(), id, address(...chosen));
	if (!hostSections().length)
		return [el("h1", "Hosts"), el("p", "No adapter with a link was found.")];
	return [
		el("h1", "Hosts"), drawLegend(),
		isPartlyUnseen && el("p", glyph("unseen"), " Part of the fabric was not seen, so adapters may be absent here."),
		hostSections().map(section => drawSection("hosts", section, paper)), drawKeysHint(),
	];
}
