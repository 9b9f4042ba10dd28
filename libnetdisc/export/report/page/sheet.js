/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A sheet is one grid of cables, small enough for a screen or a page. The map and the hosts are made of sheets.
 * It has rows and columns, each { key, label, href }, and its cells hold places and marks.
 */
"use strict";

const SHEET_ROWS = 48;
const SHEET_COLUMNS = 40;
/* Cells name their cables only if a row's names need no more characters than this. */
const MOST_ROW_CHARACTERS = 100;
const EMPTY_CELL = { places: [], marks: [] };

/* What lies on each row, by the key of its column. */
class Cells {
	rows = new Map();

	at(row, column) {
		if (!this.rows.has(row))
			this.rows.set(row, new Map());

		const cells = this.rows.get(row);

		if (!cells.has(column))
			cells.set(column, { places: [], marks: [] });
		return cells.get(column);
	}

	get(row, column) {
		return this.rows.get(row)?.get(column) ?? EMPTY_CELL;
	}

	columnsOf(rows) {
		const columns = new Set();

		rows.forEach(row => this.rows.get(row)?.forEach((_, column) => columns.add(column)));
		return [...columns];
	}
}

function switchHeading(node) {
	return { key: node, label: nodeName(node), href: nodeAddress(node) };
}

/*
 * Cuts a grid into sheets. columnsFor(keys of rows) gives the columns that those rows need. A sheet without a title
 * is named after its rows. A footer is a further row for each sheet in whose columns it has marks.
 * With nameCable(place), the cells show the names of their cables instead of their number.
 */
function makeSheets({ id, title, rows, footers = [], columnsFor, cells, noun, nameCable }) {
	const parts = chunks(rows, SHEET_ROWS).flatMap(some => chunks(columnsFor(some.map(row => row.key)), SHEET_COLUMNS)
		.map(columns => ({ some, columns, name: title ?? spanOfNames(some.map(row => row.label)) })));
	const namesakes = groupBy(parts, part => part.name);

	return parts.map((part, index) => {
		const { some, columns, name } = part;
		const same = namesakes.get(name);
		const marksOf = row => columns.flatMap(column => cells.get(row.key, column.key).marks);
		const all = [...some, ...footers.filter(footer => marksOf(footer).length)];

		return {
			id: parts.length > 1 ? `${id}.${index + 1}` : id,
			title: same.length > 1 ? `${name} (${same.indexOf(part) + 1} of ${same.length})` : name,
			rows: all,
			columns,
			cells,
			noun,
			nameCable,
			marks: [...new Set(all.flatMap(marksOf))],
		};
	});
}

function describeCell(row, column, cell) {
	const isUnseen = cell.marks.some(mark => mark.mark === "unseen");
	const cables = cell.places.length ? plural(cell.places.length, "cable") : !isUnseen && "no cable";
	const state = [!row.isAside && !column.isAside && cables, meanings(cell.marks)].filter(Boolean).join(", ");

	return `${row.label}, ${column.label}: ${state || "nothing marked"}`;
}

function cellTip(row, column, cell) {
	return [describeCell(row, column, cell), ...new Set(cell.marks.map(markText)), ...cell.places.map(cableText)];
}

/* A cell leads to the port that is marked, or else to its first cable, or else to its row. */
function cellAddress(row, column, cell) {
	const place = cell.places.find(one => marksAt(one).length) ?? cell.places[0] ?? cell.port;

	return place === undefined ? row.href ?? column.href : placeAddress(place);
}

/* Returns a function that gives the names of a cell's cables, or "" if the sheet has none or no room for them. */
function cableNamer({ rows, columns, cells, nameCable }) {
	const names = cell => nameCable ? cell.places.map(nameCable).join(" ") : "";
	const widths = columns.map(column => Math.max(...rows.map(row => names(cells.get(row.key, column.key)).length)));

	return widths.reduce((sum, width) => sum + width + 2, 0) <= MOST_ROW_CHARACTERS ? names : () => "";
}

function drawCell(row, column, cell, namesOf) {
	const [kind, ...others] = kindsOf(cell.marks);
	const count = cell.places.length;
	const names = namesOf(cell) && el("span", namesOf(cell));

	if (!kind)
		return el(count ? "td.cabled" : "td", names || (count > 1 ? String(count) : count && "·"));

	const isPartial = kind === "missing" && count > 0;

	return el(`td.marked.${kind}${isPartial ? ".partial" : ""}${others.length ? ".several" : ""}`,
		{ "aria-label": describeCell(row, column, cell) }, MARK_KINDS[kind].glyph, names);
}

function drawHeading(heading, scope, isMarked, isChosen) {
	const { href, label } = heading;

	return el(`th${isMarked ? ".flagged" : ""}${isChosen ? ".chosen" : ""}`, { scope },
		href ? el("a", { href, tabindex: -1 }, label) : el("span", label));
}

/* `chosen` is the address of a row or column to point out. */
function drawGrid(sheet, chosen) {
	const { rows, columns, cells } = sheet;
	const isMarked = (row, column) => cells.get(row.key, column.key).marks.length > 0;
	const isChosen = heading => chosen && heading.href === chosen;
	const namesOf = cableNamer(sheet);
	const isUpright = columns.every(column => column.label.length <= 2);
	const grid = el(`table.grid${isUpright ? "" : ".turned"}`, { role: "grid", "aria-label": sheet.title },
		el("thead", el("tr", el("th.corner", { scope: "col" }, sheet.noun), columns.map(column =>
			drawHeading(column, "col", rows.some(row => isMarked(row, column)), isChosen(column))))),
		el("tbody", rows.map(row => el(isChosen(row) ? "tr.chosen" : "tr",
			drawHeading(row, "row", columns.some(column => isMarked(row, column))),
			columns.map(column => drawCell(row, column, cells.get(row.key, column.key), namesOf))))));

	grid.style.setProperty("--columns", columns.length);
	operateGrid(grid, element => {
		const row = rows[element.parentElement.rowIndex - 1];
		const column = columns[element.cellIndex - 1];

		if (!row || !column)
			return { href: (row ?? column)?.href };

		const cell = cells.get(row.key, column.key);

		return { href: cellAddress(row, column, cell), tip: cellTip(row, column, cell) };
	});
	return grid;
}
