/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes elements and words. Strings become text nodes and never markup, so the fabric's text stays text. */
"use strict";

const LIST_STEP = 500;

/* el("td.number", { title: "Port" }, child...). The attributes may be left out. Empty children are passed over. */
function el(selector, ...children) {
	const [tag, ...classes] = selector.split(".");
	const element = document.createElement(tag);

	if (classes.length)
		element.className = classes.join(" ");
	if (children[0]?.constructor === Object) {
		for (const [key, value] of Object.entries(children.shift()))
			element.setAttribute(key, value);
	}
	for (const child of children.flat(Infinity)) {
		if (child)
			element.append(child);
	}
	return element;
}

function link(href, ...children) {
	return el("a", { href }, children);
}

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const byName = new Intl.Collator("en", { numeric: true }).compare;

function number(value) {
	return numberFormat.format(value);
}

function plural(count, one, many = `${one}s`) {
	return `${number(count)} ${count === 1 ? one : many}`;
}

function capital(text) {
	return text[0].toUpperCase() + text.slice(1);
}

function addTo(map, key, value) {
	if (map.has(key))
		map.get(key).push(value);
	else
		map.set(key, [value]);
}

function groupBy(items, keyOf) {
	const groups = new Map();

	for (const item of items)
		addTo(groups, keyOf(item), item);
	return groups;
}

/* The number that occurs most often, or the largest of several such. It is undefined if there is none. */
function commonest(numbers) {
	return [...groupBy(numbers, value => value).values()].sort((a, b) => b.length - a.length || b[0] - a[0])[0]?.[0];
}

function range(first, count) {
	return Array.from({ length: count }, (_, index) => first + index);
}

function chunks(items, most) {
	const count = Math.ceil(items.length / most);
	const size = Math.ceil(items.length / count);

	return range(0, count).map(index => items.slice(index * size, (index + 1) * size));
}

function once(compute) {
	let value;

	return () => value ??= compute();
}

/* Like once(), for each value of the argument. */
function oncePerKey(compute) {
	const values = new Map();

	return key => (values.has(key) ? values : values.set(key, compute(key))).get(key);
}

/* Draws the first items into the parent, and returns a button that draws more, or null if none is left. */
function drawSome(parent, items, first, draw) {
	const button = el("button.more", { type: "button" });
	let shown = 0;

	function extend(count) {
		const added = items.slice(shown, shown + count).map(draw);
		const left = items.length - (shown += added.length);

		added.forEach(element => parent.append(element));
		button.textContent = left > LIST_STEP ? `Show ${LIST_STEP} more of ${number(left)}` : `Show ${left} more`;
		button.hidden = !left;
		return added;
	}

	extend(items.length <= first + 1 ? items.length : first);
	button.addEventListener("click", () => {
		const [next] = extend(LIST_STEP);

		next.tabIndex = -1;
		next.focus();
	});
	return button.hidden ? null : button;
}

/* A column is { title, cell(item), numeric }. One that is empty for each item is left out. */
function table(name, columns, items, { first = Infinity, decorate } = {}) {
	const used = columns.filter(column => items.some(item => column.cell(item)));
	const style = column => column.numeric ? ".number" : "";
	const body = el("tbody");
	const more = drawSome(body, items, first, item => {
		const row = el("tr", used.map(column => el(`td${style(column)}`, column.cell(item))));

		decorate?.(row, item);
		return row;
	});
	const head = el("thead", el("tr", used.map(column => el(`th${style(column)}`, { scope: "col" }, column.title))));

	return [el("div.scroll", el("table.list", { "aria-label": name }, head, body)), more];
}

function factList(facts) {
	return el("dl.facts", facts.filter(([, value]) => value)
		.map(([label, value]) => el("div", el("dt", label), el("dd", value))));
}
