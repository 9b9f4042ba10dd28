/* SPDX-License-Identifier: BSD-2-Clause */
/* The whole fabric in one picture: a line for each tier, a box for each group, and a tile for each switch. */
"use strict";

/* With more switches than this, a tile stands for a whole group. */
const MOST_TILES = 1200;
/* With more switches than this, the tiles are small. */
const LARGE_TILES = 150;
/* With no more switches than this, each tile has room for its name. */
const NAMED_TILES = 48;

function drawTile(members, marksOf, tips) {
	const marks = [...new Set(members.flatMap(marksOf))];
	const [kind] = kindsOf(marks);
	const node = members.find(member => marksOf(member).length) ?? members[0];
	const names = spanOfNames(members.map(nodeName));
	const label = kind ? `${names}: ${meanings(marks)}` : names;
	const href = members.length > 1 && mapAddress(node) || nodeAddress(node);
	const tile = el(`a.tile${kind ? `.marked.${kind}` : ""}`, { href, "aria-label": label },
		switchOf.size <= NAMED_TILES ? [kind && glyph(kind), el("span", names)] : kind && MARK_KINDS[kind].glyph);

	tips.set(tile, () => [label, ...new Set(marks.map(markText))]);
	return tile;
}

function drawTier({ tier, size, groups }, marksOf, tips) {
	const isFolded = switchOf.size > MOST_TILES;
	const boxes = isFolded ? [groups.flatMap(group => chunks(group, SHEET_ROWS))] :
		groups.map(group => group.map(node => [node]));
	const note = [number(size), groups.length > 1 && `in ${number(groups.length)} groups`].filter(Boolean).join(" ");

	return el("div.tier", { role: "group", "aria-label": `${capital(tierName(tier))}: ${note}` },
		el("p", el("strong", capital(tierName(tier))), el("span", note)),
		el("div.boxes", boxes.map(box => el("div.box", box.map(members => drawTile(members, marksOf, tips))))));
}

/* marksOf(node) gives the marks to show, and `cables` says on what they lie. */
function drawOverview(marksOf, cables) {
	if (!switchOf.size)
		return null;

	const tips = new Map();
	const isDense = switchOf.size > LARGE_TILES && switchOf.size <= MOST_TILES;
	const style = switchOf.size <= NAMED_TILES ? ".named" : isDense ? ".dense" : "";
	const picture = el(`div.tiers${style}`, [...tiers].reverse().map(tier => drawTier(tier, marksOf, tips)));

	operateTiles(picture, tips);
	return el("figure.overview", picture, el("figcaption.note", switchOf.size > MOST_TILES ?
		`Each tile is a group of up to ${SHEET_ROWS} switches, and shows the worst mark on them or their ${cables}.` :
		`Each tile is a switch, and shows the worst mark on it or its ${cables}.`));
}
