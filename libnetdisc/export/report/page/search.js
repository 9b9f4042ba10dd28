/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds hosts and nodes by name, GUID or LID. A match is { href, name, what, marks, isExact }. */
"use strict";

const FIRST_MATCHES = 50;

const searchTexts = once(() => nodes.name.map((name, node) => `${name}\n${nodes.description[node]}`.toLowerCase()));

function unquote(text) {
	return text.replace(/^(["'])(.+)\1$/, "$2");
}

function placeMatch(place, isExact) {
	const node = nodeAt[place];

	return {
		href: placeAddress(place), name: placeName(place), what: NODE_TYPES[nodes.type[node]],
		guid: nodes.guid[node], marks: marksOfNode(node), isExact,
	};
}

/* Either of the two may have a domain that the other lacks. */
function isNameOfHost(query, host) {
	const name = hosts.name[host].toLowerCase();

	return name === query || name.startsWith(`${query}.`) || query.startsWith(`${name}.`) && !query.includes(" ");
}

function isNameOfNode(query, node) {
	return searchTexts()[node].split("\n").includes(query);
}

function matchesByName(query) {
	const words = query.split(/\s+/);
	const holds = text => words.every(word => text.includes(word));
	const foundHosts = new Set([...hosts.name.keys()]
		.filter(host => holds(hosts.name[host].toLowerCase()) || isNameOfHost(query, host)));
	const found = [...nodes.name.keys()].filter(node => holds(searchTexts()[node]) && !foundHosts.has(nodes.host[node]))
		.sort((a, b) => switchOf.has(b) - switchOf.has(a) || byName(nodes.name[a], nodes.name[b]));
	const nodeMatch = node => placeMatch(firstPlace[node], isNameOfNode(query, node));

	return [
		...found.filter(node => switchOf.has(node)).map(nodeMatch),
		...[...foundHosts].map(host => ({
			href: hostAddress(host), name: hosts.name[host], what: "Host",
			marks: marksOfHost(host), isExact: isNameOfHost(query, host),
		})),
		...found.filter(node => !switchOf.has(node)).map(nodeMatch),
	];
}

/* The hex digits of a GUID as tools write it: 0x2c9..., 0002:c903:..., S-0002c9..., (2c9...) or in a GID. */
function guidDigits(query) {
	const bare = query.replace(/^.*\((\w{8,})\)$/, "$1")
		.replace(/^([a-z _]*guid[\s=:.]*|[shr]-)/, "").replace(/^0x/, "");
	const groups = bare.split(":");
	const isGid = bare.includes("::") || groups.length === 8 && groups.some(group => group.length > 2);
	const digits = isGid ? bare.split("::").at(-1).split(":").slice(-4).map(group => group.padStart(4, "0")).join("") :
		bare.replace(/[\s:.-]/g, "");

	return /^[0-9a-f]{4,16}$/.test(digits) ? digits : null;
}

function matchesByGuid(query) {
	const digits = guidDigits(query);
	const matches = [];

	function consider(guid, place) {
		if (guid.includes(digits))
			matches.push(placeMatch(place, guid === digits.padStart(16, "0")));
	}

	if (digits) {
		nodes.guid.forEach((guid, node) => consider(guid, firstPlace[node]));
		portGuids.forEach(consider);
	}
	return matches;
}

function matchesByLid(query) {
	const lid = Number(/^(?:lid[\s=:]*)?(\d+|0x[0-9a-f]{1,4})$/.exec(query)?.[1]);
	const answers = place => ports.lid[place] > 0 && lid >= ports.lid[place] &&
		lid < ports.lid[place] + 2 ** (formOf(place).lmc ?? 0);

	return lid ? [...ports.lid.keys()].filter(answers)
		.map(place => ({ ...placeMatch(place, true), what: `LID ${lid}` })) : [];
}

/* "leaf07:3" or "leaf07 port 3" as in netdisc's messages, or "S-0002c9..."[3] as in a topology file. */
function matchesByPort(query) {
	const [, quoted, port] = /^(.+?)(?::| port |\[)(\d+)\]?$/.exec(query) ?? [];

	if (!quoted)
		return [];

	const name = unquote(quoted);
	const guid = guidDigits(name)?.padStart(16, "0");
	const isNamed = node => isNameOfNode(name, node) || nodes.guid[node] === guid ||
		nodes.host[node] >= 0 && isNameOfHost(name, nodes.host[node]);

	return [...nodes.name.keys()].filter(node => Number(port) <= nodes.n_ports[node] && isNamed(node))
		.map(node => placeMatch(firstPlace[node] + Number(port), true));
}

/* A node that only the plan or the earlier fabric has leads to the ports where it should be. */
function matchesByAbsence(query) {
	return data.marks.filter(mark => mark.at !== undefined && mark.absent?.toLowerCase().includes(query))
		.map(mark => ({ ...placeMatch(mark.at, false), what: `Should lead to ${mark.absent}`, marks: [mark] }));
}

/* The exact matches come first. */
function search(text) {
	const query = unquote(text.trim().toLowerCase());
	const finders = [matchesByLid, matchesByPort, matchesByName, matchesByGuid, matchesByAbsence];
	const all = query ? finders.flatMap(find => find(query)) : [];

	return [...groupBy(all.sort((a, b) => b.isExact - a.isExact), match => match.href).values()].map(same => same[0]);
}

/* The one match that the text must mean, or undefined. */
function soleMatch(text) {
	const matches = search(text);

	return matches.length === 1 || matches[0]?.isExact && !matches[1].isExact ? matches[0] : undefined;
}

/* A node that is gone may still be named by a change, or by a cable of the work list. */
function drawNoMatch(text) {
	const query = unquote(text.trim().toLowerCase());
	const mentions = query &&
		drawEntryList([...data.entries.keys()].filter(id => data.entries[id].text.toLowerCase().includes(query)));

	return [
		el("p", "Type part of a name or of a GUID, a LID such as 12 or 0xc, or a port such as leaf07:3."),
		query && isPartlyUnseen && el("p", glyph("unseen"), " It may be in the part of the fabric that was not seen."),
		mentions && [el("h2", "Mentioned in the report"), mentions],
	];
}

function drawSearch([text = ""]) {
	const matches = search(text);
	const heading = text.trim() ? `${plural(matches.length, "match", "matches")} for “${text}”` : "Search";

	announce(heading);
	return [el("h1", heading), matches.length ? el("div.card", table("Matches", [
		{ title: "Name", cell: match => link(match.href, match.name) },
		{ title: "What", cell: match => match.what },
		{ title: "Node GUID", cell: match => match.guid && el("code", `0x${match.guid}`) },
		{ title: "Marks", cell: match => match.marks.length && badges(match.marks) },
	], matches, { first: FIRST_MATCHES })) : drawNoMatch(text)];
}
