/* SPDX-License-Identifier: BSD-2-Clause */
/* The marks that netdisc has put on cables and nodes: where each belongs, and how it looks. */
"use strict";

/* Where there is room for only one glyph, the earliest kind in this table is shown. */
const MARK_KINDS = {
	missing: { glyph: "✕", meaning: "missing" },
	wrong: { glyph: "⇄", meaning: data.plan ? "misplaced or unplanned" : "misplaced" },
	unseen: { glyph: "?", meaning: "unseen" },
	slow: { glyph: "▼", meaning: "slow" },
	fault: { glyph: "!", meaning: "other problem", counted: "with other problems" },
	errors: { glyph: "E", meaning: "errors", counted: "with errors" },
	hot: { glyph: "H", meaning: "hot" },
	changed: { glyph: "Δ", meaning: "changed" },
};

/* A mark on a whole adapter also lies on its cables, because only cables are drawn. */
function markPlaces(mark) {
	if (mark.at === undefined)
		return [];
	if (mark.other !== undefined)
		return [mark.at, mark.other];
	if (isGap(mark))
		return [mark.at];

	const node = nodeAt[mark.at];
	const near = portNumber(mark.at) || switchOf.has(node) ? [mark.at] : [mark.at, ...portsOf(node)];

	return [...near, ...near.filter(isLinked).map(place => ports.peer[place])];
}

function hostsOfMark(mark) {
	return [mark.host, ...markPlaces(mark).map(place => nodes.host[nodeAt[place]])].filter(host => host >= 0);
}

function entriesOfMark(mark) {
	return [mark.entry, ...mark.also ?? []].filter(id => id !== undefined);
}

/* Whether the mark stands for a cable that cannot be drawn, because it is missing or its far end is unknown. */
function isGap(mark) {
	return mark.mark === "missing" || mark.mark === "unseen";
}

function indexMarks(keysOf) {
	const index = new Map();

	for (const mark of data.marks)
		new Set(keysOf(mark)).forEach(key => addTo(index, key, mark));
	return key => index.get(key) ?? [];
}

const marksAt = indexMarks(markPlaces);
const marksOfNode = indexMarks(mark => markPlaces(mark).map(place => nodeAt[place]));
const marksOfHost = indexMarks(hostsOfMark);
const marksOfEntry = indexMarks(entriesOfMark);
const isPartlyUnseen = data.marks.some(mark => mark.mark === "unseen");

function kindsOf(marks) {
	return marks.length ? Object.keys(MARK_KINDS).filter(kind => marks.some(mark => mark.mark === kind)) : [];
}

function markText(mark) {
	return data.entries[mark.entry]?.text ??
		`${mark.at === undefined ? hosts.name[mark.host] : placeName(mark.at)}: ${MARK_KINDS[mark.mark].meaning}`;
}

function meanings(marks) {
	return kindsOf(marks).map(kind => MARK_KINDS[kind].meaning).join(", ");
}

function glyph(kind) {
	return el(`span.glyph.${kind}`, { "aria-hidden": "true" }, MARK_KINDS[kind].glyph);
}

function badges(marks) {
	return kindsOf(marks).map(kind => el("span.badge", glyph(kind), MARK_KINDS[kind].meaning));
}

/* Counts cables and nodes, so several marks on one of them count once. An adapter counts as its first cable. */
function countMarks(marks) {
	const counts = new Map();

	for (const mark of marks) {
		const cable = markPlaces(mark).find(isLinked);
		const subject = cable === undefined ? mark.at : Math.min(cable, ports.peer[cable]);

		counts.set(isGap(mark) ? mark : subject, mark.count ?? 1);
	}
	return [...counts.values()].reduce((sum, count) => sum + count, 0);
}

function tally(marks, { inWords = false } = {}) {
	return kindsOf(marks).map(kind => el("span.badge", glyph(kind),
		number(countMarks(marks.filter(mark => mark.mark === kind))),
		el(inWords ? "span" : "span.spoken", ` ${MARK_KINDS[kind].counted ?? MARK_KINDS[kind].meaning}`)));
}
