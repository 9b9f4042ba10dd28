/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists of findings, warnings, unchecked parts, changes and work, in which each entry leads to its place. */
"use strict";

const FIRST_LINES = 4;
const FIRST_ENTRIES = 20;
const LINKS_PER_LINE = 3;

const SECTIONS = {
	finding: { title: "Findings", note: "These are certainly wrong." },
	warning: { title: "Warnings", note: "These depart from the fabric's own pattern, or from a threshold." },
	unchecked: { title: "Not checked", note: "These could not be judged." },
	change: { title: "Changes" },
	plan: { title: "Work list" },
};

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
	const mark = ids.map(id => marksOfEntry(id)[0]).find(Boolean);
	const ends = mark ? markPlaces(mark).map(place => nodeAt[place]) : [];
	const host = mark?.host ?? ends.map(node => nodes.host[node]).find(one => one >= 0);

	if (host !== undefined)
		return gridAddress(host) && link(gridAddress(host), "Show in the grid");

	const lower = ends.every(node => switchOf.has(node)) &&
		ends.sort((a, b) => switchOf.get(a).tier - switchOf.get(b).tier).map(mapAddress).find(Boolean);

	return lower && link(lower, "Show on the map");
}

function entryLinks(ids, most = Infinity) {
	const entries = ids.map(id => data.entries[id]);
	const places = [...new Set(entries.flatMap(entry => entryPlaces(entry).slice(0, ids.length > 1 ? 1 : Infinity)))];

	return el("span.places", places.slice(0, most).map(placeLink), gridLink(ids));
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

function drawEntriesAbout(ids) {
	const known = [...new Set(ids)].filter(id => id !== undefined).sort((a, b) => a - b);
	const list = el("ul.lines");
	const more = drawSome(list, known, 8, id => el("li",
		el(`span.tag.${sectionOfEntry()[id]}`, `${sectionOfEntry()[id]}: ${data.entries[id].kind}`), " ",
		el("span", data.entries[id].text), " ", entryLinks([id], LINKS_PER_LINE)));

	return known.length > 0 && el("section", el("h2", "Reported here"), el("div.card.about", list, more));
}

function drawChanges(_, paper) {
	return [el("h1", `Changes since ${data.since.title}`), el("p", data.since.text),
		drawLines("change", paper, FIRST_ENTRIES)];
}

function drawPlan(_, paper) {
	return [el("h1", SECTIONS.plan.title), el("p", data.plan.text), drawLines("plan", paper, FIRST_ENTRIES)];
}
