/* SPDX-License-Identifier: BSD-2-Clause */
/* Lays out sheets. Those with the worst marks come first, and those for which there is no room become links. */
"use strict";

/* A section with no more sheets and cells than this is drawn whole. */
const FEW_SHEETS = 10;
const FEW_CELLS = 2500;
/* No section draws more cells than this at once. */
const MOST_CELLS = 12000;
/* A section without marks shows up to this many small sheets. */
const FIRST_PLAIN = 5;
const FIRST_LINKS = 24;

function sizeOf(...sheets) {
	return sheets.reduce((sum, sheet) => sum + sheet.rows.length * sheet.columns.length, 0);
}

function drawSheet(view, sheet, chosen) {
	return el("section.sheet",
		el("header", el("h3", link(address(view, sheet.id), sheet.title)), el("span.tally", tally(sheet.marks))),
		el("div.scroll", drawGrid(sheet, chosen)));
}

function sheetLinks(view, label, sheets, first) {
	const list = el("ul.chips");
	const more = drawSome(list, sheets, first, sheet =>
		el("li", link(address(view, sheet.id), sheet.title, tally(sheet.marks))));
	const button = el("button.more", { type: "button" }, "Draw them here");
	const links = el("div", el("p.note", label, " ", sizeOf(...sheets) <= MOST_CELLS && button), list, more);

	button.addEventListener("click", () => {
		const drawn = el("div.sheets", sheets.map(sheet => drawSheet(view, sheet)));

		links.replaceWith(drawn);
		drawn.querySelector("a").focus();
	});
	return sheets.length > 0 && links;
}

function chooseSheets(marked, plain, paper) {
	const all = [...marked, ...plain];
	let room = paper ? Infinity : MOST_CELLS;

	if (all.length <= FEW_SHEETS && sizeOf(...all) <= FEW_CELLS)
		return all;
	if (!marked.length)
		return plain.slice(0, FIRST_PLAIN).filter((_, index) => sizeOf(...plain.slice(0, index)) < FEW_CELLS / 4);
	return marked.filter(sheet => (room -= sizeOf(sheet)) >= 0);
}

function marksOfSheets(sheets) {
	return [...new Set(sheets.flatMap(sheet => sheet.marks))];
}

function drawTallyInWords(marks) {
	const none = isPartlyUnseen ? "Nothing is marked in the part that was seen" : "Nothing is marked";

	return el("span.tally", marks.length ? tally(marks, { inWords: true }) : none);
}

function drawSheetWithEntries(view, sheet, chosen) {
	return el("div.sheets.beside", drawSheet(view, sheet, chosen),
		drawEntryList(sheet.marks.flatMap(entriesOfMark)));
}

/* A section is { title, note, sheets }. */
function drawSection(view, { title, note, sheets }, paper) {
	const rank = sheet => Object.keys(MARK_KINDS).indexOf(kindsOf(sheet.marks)[0]);
	const marked = sheets.filter(sheet => sheet.marks.length).sort((a, b) => rank(a) - rank(b));
	const plain = sheets.filter(sheet => !sheet.marks.length);
	const drawn = new Set(chooseSheets(marked, plain, paper));
	const [moreMarked, morePlain] = [marked, plain].map(some => some.filter(sheet => !drawn.has(sheet)));

	return el("section",
		el("header.heading", el("h2", title), drawTallyInWords(marksOfSheets(marked))),
		el("p.note", note),
		drawn.size === 1 && !paper ? drawSheetWithEntries(view, ...drawn) :
			el("div.sheets", [...drawn].map(sheet => drawSheet(view, sheet))),
		sheetLinks(view, `${number(moreMarked.length)} more with marks:`, moreMarked, LIST_STEP),
		sheetLinks(view, `${number(morePlain.length)} more with nothing marked:`, morePlain,
			paper ? Infinity : FIRST_LINKS));
}

function drawLegend() {
	const key = (style, sign, meaning) => el("li.badge", el(`span.glyph${style}`, sign), meaning);
	const kinds = Object.entries(MARK_KINDS).map(([kind, look]) => key(`.${kind}`, look.glyph, look.meaning));

	return el("ul.legend", { "aria-label": "Legend" },
		key(".cabled", "·", "a cable"), key(".cabled", "2", "two cables"), kinds[0],
		key(".missing.partial", MARK_KINDS.missing.glyph, "some missing"), kinds.slice(1),
		key(".cabled.several", "", "several marks"));
}

function drawKeysHint() {
	return el("p.note.keys", "In a grid, the arrow keys move, ", el("kbd", "N"), " goes to the next mark, and ",
		el("kbd", "Enter"), " opens the port.");
}

/* One sheet alone, with what its marks mean. Returns null if the sections have no such sheet. */
function drawZoomed(view, sections, id, chosen) {
	const section = sections.find(one => one.sheets.some(sheet => sheet.id === id));
	const sheet = section?.sheets.find(one => one.id === id);

	return sheet && [
		el("p.crumbs", link(address(view), capital(view))),
		el("h1", section.title), el("p.note", section.note), drawLegend(),
		drawSheetWithEntries(view, sheet, chosen), drawKeysHint(),
	];
}

/*
 * Returns a function that gives the sheet for the address of a row or column. It takes the sheet that holds the mark,
 * or else the first with that row, or else the first with that column.
 */
function sheetFinder(sections) {
	const index = once(() => {
		const sheets = sections().flatMap(section => section.sheets);
		const found = new Map();

		for (const side of ["rows", "columns"])
			sheets.forEach(sheet => sheet[side].forEach(heading => addTo(found, heading.href, sheet)));
		return found;
	});

	return (href, mark) => index().get(href)?.find(sheet => sheet.marks.includes(mark)) ?? index().get(href)?.[0];
}
