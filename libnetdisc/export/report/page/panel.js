/* SPDX-License-Identifier: BSD-2-Clause */
/* The panel of a node or a host, with each port's peer, rate and errors. */
"use strict";

function lidText(place) {
	const [lid, lmc] = [ports.lid[place], formOf(place).lmc];

	return lid > 0 && (lmc ? `${lid} to ${lid + 2 ** lmc - 1}` : String(lid));
}

function stateText(place) {
	const { state, physical } = formOf(place);

	if (ports.peer[place] === PEER_UNKNOWN)
		return state ? `${state}, far end unknown` : "unknown";
	return isLinked(place) ? state ?? "up" : ["down", physical].filter(Boolean).join(", ");
}

function peerCell(place) {
	if (isLinked(place))
		return placeLink(ports.peer[place]);

	const mark = marksAt(place).find(one => isGap(one) && (one.absent || one.other !== undefined));
	const far = mark && markPlaces(mark).find(end => end !== place);

	return mark && el("em", "expected: ", far === undefined ? mark.absent : placeLink(far));
}

function portColumns() {
	return [
		{ title: "Panel", cell: place => formOf(place).label },
		{ title: "State", cell: stateText },
		{ title: "Rate", cell: place => ports.peer[place] !== PEER_NONE && formOf(place).rate },
		{ title: "Peer", cell: peerCell },
		{ title: "Marks", cell: place => marksAt(place).length && badges(marksAt(place)) },
		{ title: "LID", cell: lidText },
		{ title: "Port GUID", cell: place => portGuids.has(place) && el("code", `0x${portGuids.get(place)}`) },
		{ title: "Routes out", numeric: true, cell: place => loadText(place) },
		{ title: "Sent", numeric: true, cell: place => percentText(place) },
		{ title: "Errors", cell: place => errorsCell(place) },
	];
}

function drawPorts(firstColumns, places, chosen) {
	const decorate = (row, place) => {
		row.classList.toggle("chosen", place === chosen);
		row.classList.toggle("idle", ports.peer[place] === PEER_NONE && !marksAt(place).length);
	};

	return el("section",
		el("header.heading", el("h2", "Ports"), !data.counters && el("span.note", "Error counters were not read.")),
		el("div.card", table("Ports", [...firstColumns, ...portColumns()], places, { decorate })));
}

/* A tile for each port, so that a switch's free and marked ports show at once. */
function drawFront(node) {
	const tips = new Map();
	const front = el("div.front", { role: "group", "aria-label": "Ports at a glance" }, portsOf(node).map(place => {
		const [kind] = kindsOf(marksAt(place));
		const label = `Port ${portNumber(place)}: ${meanings(marksAt(place)) || stateText(place)}`;
		const tile = el(`a.tile${kind ? `.marked.${kind}` : ports.peer[place] === PEER_NONE ? ".free" : ""}`,
			{ href: placeAddress(place), "aria-label": label },
			String(portNumber(place)), kind && MARK_KINDS[kind].glyph);

		tips.set(tile, () => [label, ...isLinked(place) ? [cableText(place)] : []]);
		return tile;
	}));

	if (tips.size)
		operateTiles(front, tips);
	return front;
}

function nodeFacts(node) {
	const { tier, pod, unit, rail } = switchOf.get(node) ?? {};
	const host = nodes.host[node];
	const onMap = switchOf.has(node) && mapAddress(node);

	return factList([
		["GUID", el("code", `0x${nodes.guid[node]}`)],
		["LID", lidText(firstPlace[node])],
		["Description", nodes.description[node]],
		["Model", data.models[nodes.model[node]]],
		["Host", host >= 0 && link(hostAddress(host), hosts.name[host])],
		["Position", [tier && `tier ${tier}`, pod && `pod ${pod}`, unit && `unit ${unit}`, rail && `rail ${rail}`]
			.filter(Boolean).join(", ")],
		["Links", `${portsOf(node).filter(isLinked).length} of ${plural(nodes.n_ports[node], "port")}`],
		["Cables", onMap && link(onMap, "Show on the map")],
	]);
}

function entriesAbout(members, marks) {
	const list = drawEntryList([...members.flatMap(node => entriesByNode().get(node) ?? []),
		...marks.flatMap(entriesOfMark)]);

	return list && el("section", el("h2", "Reported here"), list);
}

function drawNode([guid, port]) {
	const node = nodes.guid.indexOf(guid?.toLowerCase().replace(/^0x/, "").padStart(16, "0"));

	return node >= 0 && [
		el("p.crumbs", NODE_TYPES[nodes.type[node]]),
		el("header.heading", el("h1", nodeName(node)), el("span.tally", tally(marksOfNode(node), { inWords: true }))),
		el("div.card.wide", nodeFacts(node), switchOf.has(node) && drawFront(node)),
		entriesAbout([node], marksOfNode(node)),
		drawPorts([{ title: "Port", numeric: true, cell: place => String(portNumber(place)) }], portsOf(node),
			firstPlace[node] + Number(port)),
	];
}

function drawHost([name]) {
	const host = hosts.name.indexOf(name);

	if (host < 0)
		return null;

	const adapters = adaptersOf(host);
	const unseen = countUnseenLinks(host);
	const railAt = place => isLinked(place) && switchOf.get(peerNode(place))?.rail;

	return [
		el("p.crumbs", "Host"),
		el("header.heading", el("h1", name), el("span.tally", tally(marksOfHost(host), { inWords: true }))),
		el("div.card.wide", factList([
			["Adapters", number(adapters.length)],
			["Links", number(hosts.links[host].length)],
			["Unseen", unseen && `${plural(unseen, "link")} that most hosts of its kind have`],
			["Unit", hosts.unit[host] && String(hosts.unit[host])],
			["Cables", gridAddress(host) && link(gridAddress(host), "Show in the grid")],
		])),
		entriesAbout(adapters, marksOfHost(host)),
		drawPorts([
			{ title: "Adapter", cell: placeLink },
			{ title: "Rail", numeric: true, cell: place => railAt(place) && String(railAt(place)) },
		], adapters.flatMap(portsOf)),
	];
}
