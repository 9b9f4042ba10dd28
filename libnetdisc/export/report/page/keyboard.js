/* SPDX-License-Identifier: BSD-2-Clause */
/* Moves through grids with the arrow keys, and explains the cell that has the focus or the pointer. */
"use strict";

const TIP_LINES = 7;
const TIP_GAP = 8;
const PAGE_ROWS = 10;

const tip = document.getElementById("tip");

function announce(text) {
	document.getElementById("status").textContent = text;
}

function hideTip() {
	tip.hidden = true;
}

/* The tip goes beside the grid if there is room, so that it hides no cell. Otherwise it goes below or above. */
function placeTip(element) {
	const { clientWidth, clientHeight } = document.documentElement;
	const box = element.getBoundingClientRect();
	const grid = element.closest(".grid")?.getBoundingClientRect();
	const [width, height] = [tip.offsetWidth + TIP_GAP, tip.offsetHeight + TIP_GAP];
	let left = Math.max(TIP_GAP, Math.min(box.left, clientWidth - width));
	let top = box.bottom + height < clientHeight ? box.bottom + TIP_GAP : box.top - height;

	if (grid && (grid.right + width < clientWidth || grid.left > width)) {
		left = grid.right + width < clientWidth ? grid.right + TIP_GAP : grid.left - width;
		top = Math.min(box.top, clientHeight - height);
	}
	tip.style.left = `${scrollX + left}px`;
	tip.style.top = `${scrollY + top}px`;
}

function showTip(element, lines) {
	tip.hidden = !lines;
	if (!lines)
		return;

	const shown = lines.slice(0, TIP_LINES);

	if (lines.length > TIP_LINES)
		shown.push(`and ${lines.length - TIP_LINES} more`);
	tip.replaceChildren(...shown.map(line => el("p", line)));
	placeTip(element);
}

/* Gives the parent one stop for the Tab key. neighbour(item, event) is the item to which a key leads. */
function rove(parent, selector, start, neighbour, tipOf) {
	let current = start;

	current.tabIndex = 0;
	parent.addEventListener("focusin", event => {
		const item = event.target.closest(selector);
		const lines = tipOf(item);

		current.tabIndex = -1;
		current = item;
		current.tabIndex = 0;
		showTip(item, lines);
		announce(lines?.slice(1, TIP_LINES).join(". ") ?? "");
	});
	parent.addEventListener("keydown", event => {
		const next = !event.altKey && !event.metaKey && neighbour(current, event);

		if (next) {
			event.preventDefault();
			next.tabIndex = 0;
			next.focus();
		}
	});
	parent.addEventListener("mouseover", event => {
		const item = event.target.closest(selector);

		showTip(item, item && tipOf(item));
	});
	parent.addEventListener("mouseleave", hideTip);
	parent.addEventListener("focusout", hideTip);
}

/* The first marked item after this one, or before it, going round at the ends. */
function nextMarked(items, item, backwards) {
	const at = items.indexOf(item);
	const others = [...items.slice(at + 1), ...items.slice(0, at)];

	return (backwards ? others.reverse() : others).find(other => other.matches(".marked"));
}

function clamp(list, index) {
	return list[Math.max(0, Math.min(index, list.length - 1))];
}

function neighbourInGrid(grid, cell, event) {
	const [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
	const target = {
		ArrowLeft: [row, column - 1],
		ArrowRight: [row, column + 1],
		ArrowUp: [row - 1, column],
		ArrowDown: [row + 1, column],
		PageUp: [row - PAGE_ROWS, column],
		PageDown: [row + PAGE_ROWS, column],
		Home: [event.ctrlKey ? 0 : row, 0],
		End: [event.ctrlKey ? Infinity : row, Infinity],
	}[event.key];

	if (event.key.toLowerCase() === "n" && !event.ctrlKey)
		return nextMarked([...grid.querySelectorAll("th, td")], cell, event.shiftKey);
	return target && clamp(clamp(grid.rows, target[0]).cells, target[1]);
}

/* explain(cell) gives { href, tip }. The Tab key enters the grid at its first marked cell. */
function operateGrid(grid, explain) {
	const start = [".chosen .marked", ".chosen td", ".marked", "td"]
		.reduce((found, selector) => found ?? grid.querySelector(selector), null);

	function follow(event) {
		const cell = event.target.closest("th, td");
		const href = cell && !event.target.closest("a") && explain(cell).href;

		if (href)
			location.hash = href;
	}

	rove(grid, "th, td", start, (cell, event) => neighbourInGrid(grid, cell, event), cell => explain(cell).tip);
	grid.addEventListener("click", follow);
	grid.addEventListener("keydown", event => event.key === "Enter" && follow(event));
}

/* The nearest tile in the line above or below. Tiles wrap with the window, so only their positions can tell. */
function tileBeside(tiles, tile, direction) {
	const from = tile.getBoundingClientRect();
	let [nearest, least] = [tile, Infinity];

	for (const other of tiles) {
		const box = other.getBoundingClientRect();
		const down = (box.top - from.top) * direction;
		const distance = down + 4 * Math.abs(box.left - from.left);

		if (down > from.height / 2 && distance < least)
			[nearest, least] = [other, distance];
	}
	return nearest;
}

function neighbourInTiles(tiles, tile, event) {
	const at = tiles.indexOf(tile);

	if (event.key === "ArrowUp" || event.key === "ArrowDown")
		return tileBeside(tiles, tile, event.key === "ArrowUp" ? -1 : 1);
	if (event.key.toLowerCase() === "n" && !event.ctrlKey)
		return nextMarked(tiles, tile, event.shiftKey);

	const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: Infinity }[event.key];

	return target !== undefined && clamp(tiles, target);
}

/* The tiles are links. tips maps each to a function that gives its lines. */
function operateTiles(parent, tips) {
	const tiles = [...tips.keys()];

	tiles.forEach(tile => tile.setAttribute("tabindex", -1));
	rove(parent, "a", tiles.find(tile => tile.matches(".marked")) ?? tiles[0],
		(tile, event) => neighbourInTiles(tiles, tile, event), tile => tips.get(tile)());
}
