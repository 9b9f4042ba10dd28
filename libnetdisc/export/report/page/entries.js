/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists of findings, warnings, unchecked parts, changes and work, in which each entry leads to its place. */
"use strict";

const FIRST_LINES = 4;
const FIRST_ENTRIES = 20;
const FIRST_NEARBY = 8;
const LINKS_PER_LINE = 3;

function countEntries(section, exceptKind) {
	return data.lines.filter(line => line.section === section && line.kind !== exceptKind)
		.reduce((sum, line) => sum + line.count, 0);
}

/* Both lists also tell what could not be compared, which is neither a change nor work. */
const changeCount = countEntries("change", "unseen");
const workCount = countEntries("plan", "unchecked");

function entryPlaces(entry) {
	return [entry.at, entry.other, ...entry.places ?? []].filter(place => place !== undefined);
}

const entriesByNode = once(() => {
	const index = new Map();

	data.entries.forEach((entry, id) => entryPlaces(entry).forEach(place => addTo(index, nodeAt[place], id)));
	return index;
});

const sectionOfEntry = once(() => data.lines.reduce((sections, line) =>
	sections.fill(line.section, line.first, line.first + line.count), new Array(data.entries.length)));

/* A link to the grid that shows the marks of these entries, if there is one. */
function gridLink(ids) {
	const mark = marksOfEntry(ids.find(id => marksOfEntry(id).length) ?? ids[0])[0];

	if (!mark)
		return null;

	const ends = markPlaces(mark).map(place => nodeAt[place]);
	const [host] = hostsOfMark(mark);
	const [lower] = ends.filter(node => switchOf.has(node)).sort((a, b) => switchOf.get(a).tier - switchOf.get(b).tier);
	const href = isOnMap(mark) ? lower >= 0 && mapAddress(lower, mark) : gridAddress(host, lower, mark);

	return href && link(href, isOnMap(mark) ? "Show on the map" : "Show in the grid");
}

/* An adapter of no known host is best found by its switch port, and a missing adapter by its host. */
function linksOfEntry(id) {
	const host = marksOfEntry(id).find(mark => mark.mark === "missing")?.host;
	const isNameless = place => !switchOf.has(nodeAt[place]) && nodes.host[nodeAt[place]] < 0 && isLinked(place);
	const places = entryPlaces(data.entries[id]).map(place => isNameless(place) ? ports.peer[place] : place);

	if (host === undefined)
		return places.map(placeLink);
	return [link(hostAddress(host), hosts.name[host]),
		...places.filter(place => switchOf.has(nodeAt[place])).map(placeLink)];
}

function entryLinks(ids, most) {
	const links = ids.slice(0, most).flatMap(id => linksOfEntry(id).slice(0, ids.length > 1 ? 1 : most));
	const distinct = new Map(links.map(one => [one.href, one]));

	return el("span.places", [...distinct.values()].slice(0, most), gridLink(ids));
}

function drawEntry(id) {
	return el("li", el("span", data.entries[id].text), " ", entryLinks([id], FIRST_ENTRIES));
}

/* The entries behind a line are drawn only when it is opened, as there may be many thousands. */
function drawFold(ids, isOpen) {
	const list = el("ul.entries");
	const fold = el("details", el("summary", `Each of the ${number(ids.length)}`), list);
	const fill = once(() => {
		fold.append(drawSome(list, ids, isOpen ? Infinity : FIRST_ENTRIES, drawEntry) ?? "");
		return true;
	});

	fold.addEventListener("toggle", fill);
	if (isOpen)
		fold.open = fill();
	return fold;
}

function drawLine(line, isOpen) {
	const ids = range(line.first, line.count);

	return el("li", el("span", line.text ?? data.entries[line.first].text), " ", entryLinks(ids, LINKS_PER_LINE),
		line.count > 1 && drawFold(ids, isOpen));
}

function drawKind(kind, lines, first, isOpen) {
	const list = el("ul.lines");
	const more = drawSome(list, lines, first, line => drawLine(line, isOpen));
	const [mark] = kindsOf(lines.flatMap(line => marksOfEntry(line.first)));

	if (lines[0].section === kind)
		return el("div", list, more);
	return el("div.kind",
		el("h3", mark ? glyph(mark) : el("span.glyph"), kind,
			el("span.count", number(lines.reduce((sum, line) => sum + line.count, 0)))),
		el("div", list, more));
}

/* On paper nothing can be opened, so all lines are shown, and so is each cable of the work list. */
function drawLines(section, paper, first = FIRST_LINES) {
	const kinds = groupBy(data.lines.filter(line => line.section === section), line => line.kind);

	return kinds.size > 0 && el(`div.card.level.${section}`, [...kinds].map(([kind, lines]) =>
		drawKind(kind, lines, paper ? Infinity : first, paper && section === "plan")));
}

function drawTag(id) {
	const section = sectionOfEntry()[id];

	return el(`span.tag.${section}`, [...new Set([section, data.entries[id].kind])].join(": "));
}

function drawEntryList(ids) {
	const known = [...new Set(ids)].sort((a, b) => a - b);
	const list = el("ul.lines");
	const more = drawSome(list, known, FIRST_NEARBY, id =>
		el("li", drawTag(id), " ", el("span", data.entries[id].text), " ", entryLinks([id], LINKS_PER_LINE)));

	return known.length > 0 && el("div.card", list, more);
}

function drawChanges(_, paper) {
	return [el("h1", `Changes since ${data.since.title}`), el("p", data.since.text),
		drawLines("change", paper, FIRST_ENTRIES)];
}

function drawPlan(_, paper) {
	return [el("h1", "Work list"), el("p", data.plan.text), drawLines("plan", paper, FIRST_ENTRIES)];
}
