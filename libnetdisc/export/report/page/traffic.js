/* SPDX-License-Identifier: BSD-2-Clause */
/* What the forwarding tables and the counters say: the routing verdict, link loads, hot links and errors. */
"use strict";

const FIRST_ROWS = 15;
const BUSIEST_LINKS = 50;
const ROUTING_KINDS = ["no-route", "forwarding-loop", "credit-loop", "uneven-load"];

const errorsAt = new Map(data.counters?.errors.map(item => [item.at, item]));
const unreadPlaces = new Set(data.counters?.unread);

function loadText(place) {
	return isLinked(place) && data.routing?.load?.[place] >= 0 && number(data.routing.load[place]);
}

function percentText(place) {
	return data.counters?.percent?.[place] >= 0 && `${number(data.counters.percent[place])}%`;
}

function errorsCell(place) {
	const isRead = !unreadPlaces.has(place) && !isAggregationNode(nodeAt[place]);

	if (!errorsAt.has(place))
		return data.counters && isLinked(place) && el("span.note", isRead ? "none" : "not read");

	const { totals = {}, rises = {} } = errorsAt.get(place);

	return Object.keys({ ...totals, ...rises }).map(name =>
		el("div", `${name} ${number(totals[name] ?? 0)}`, rises[name] && el("strong", ` (+${number(rises[name])})`)));
}

function bytesText(bytes) {
	const units = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];
	const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);

	return `${number(bytes / 1000 ** power)} ${units[power]}`;
}

function bar(value, most) {
	const filled = el("span");

	filled.style.width = `${most ? Math.min(100, 100 * value / most) : 0}%`;
	return el("span.bar", { "aria-hidden": "true" }, filled);
}

/* A table of ports, each item having its place as `at`. */
function drawPortList(title, note, items, columns, paper) {
	return el("section", el("header.heading", el("h2", title), el("span.note", note)),
		items.length ? el("div.card", table(title, [
			{ title: "Port", cell: item => placeLink(item.at) },
			{ title: "Peer", cell: item => isLinked(item.at) && placeLink(ports.peer[item.at]) },
			{ title: "Rate", cell: item => formOf(item.at).rate },
			...columns,
			{ title: "Marks", cell: item => marksAt(item.at).length && badges(marksAt(item.at)) },
		], items, { first: paper ? Infinity : FIRST_ROWS })) : el("p", "There are none."));
}

/* The ports between switches whose load is known, the busiest first. */
function loadedPorts() {
	const load = data.routing.load ?? [];

	return [...switchOf.keys()].flatMap(portsOf)
		.filter(place => isLinked(place) && switchOf.has(peerNode(place)) && load[place] >= 0)
		.map(at => ({ at, load: load[at] })).sort((a, b) => b.load - a.load);
}

function drawLoadsByTier(loaded) {
	const nameAt = node => tierName(switchOf.get(node).tier);
	const ways = [...groupBy(loaded, item => `${nameAt(nodeAt[item.at])} to ${nameAt(peerNode(item.at))}`)];
	const load = (title, pick) => ({ title, numeric: true, cell: ([, items]) => number(pick(items).load) });

	return ways.length > 0 && el("section",
		el("header.heading", el("h2", "Link loads"),
			el("span.note", "A port's load is the number of destination LIDs that are routed out of it.")),
		el("div.card", table("Link loads", [
			{ title: "Direction", cell: ([way]) => capital(way) },
			{ title: "Ports", numeric: true, cell: ([, items]) => number(items.length) },
			load("Least", items => items.at(-1)),
			load("Median", items => items[items.length >> 1]),
			load("Most", items => items[0]),
			{ title: "Busiest port", cell: ([, items]) => placeLink(items[0].at) },
		], ways)));
}

function drawRouting(_, paper) {
	const [verdict, ...details] = data.routing.lines;
	const loaded = loadedPorts();

	return [
		el("h1", "Routing"),
		el("div.card", el("p", el("strong", verdict)), details.map(line => el("p", line))),
		drawEntryList([...data.entries.keys()].filter(id => ROUTING_KINDS.includes(data.entries[id].kind))),
		drawLoadsByTier(loaded),
		loaded.length > 0 && drawPortList("Most loaded links", "", loaded.slice(0, BUSIEST_LINKS), [
			{ title: "Load", numeric: true, cell: item => [number(item.load), bar(item.load, loaded[0].load)] },
		], paper),
	];
}

function drawCounters(_, paper) {
	const { seconds, busiest, waiting, errors, unread } = data.counters;
	const each = seconds ? "/s" : "";
	const sent = item => [bytesText(item.bytes) + each, !seconds && bar(item.bytes, busiest[0].bytes)];
	const share = ({ percent }) => percent >= 0 && [percent ? `${percent}%` : "<1%", bar(percent, 100)];

	return [
		el("h1", "Hot links and errors"),
		el("p", seconds ? `The counters were read twice, ${number(seconds)} s apart.` :
			"The counters were read once, so these are totals since each was last cleared."),
		unread.length > 0 && el("p", glyph("unseen"),
			` ${plural(unread.length, "port")} gave no counters, so these lists may be incomplete.`),
		drawPortList("Busiest links", "These ports sent the most.", busiest, [
			{ title: "Sent", numeric: true, cell: sent },
			{ title: "Of the rate", numeric: true, cell: share },
		], paper),
		drawPortList("Longest waits", "These ports had data to send, and had to wait.", waiting, [{
			title: `PortXmitWait, ticks${each}`,
			numeric: true,
			cell: item => [number(item.ticks), bar(item.ticks, waiting[0].ticks)],
		}], paper),
		drawPortList("Ports with errors", seconds ? "A rise between the readings is in brackets." : "", errors,
			[{ title: "Errors", cell: item => errorsCell(item.at) }], paper),
		unread.length > 0 &&
			drawPortList("Not read", "These ports gave no counters.", unread.map(at => ({ at })), [], paper),
	];
}
