/* SPDX-License-Identifier: BSD-2-Clause */
/* The map. Each group of sibling switches has a matrix of its cables to the switches above. */
"use strict";

/* For marks on a switch that lie on no known cable, as when the far end did not answer. */
const ASIDE = { key: -1, label: "Other ports", isAside: true };

/* Tiers from the leaves up, each with its groups of switches. */
const tiers = [...groupBy(data.switches, item => item.tier)].map(([tier, members]) => ({
	tier,
	size: members.length,
	groups: [...groupBy(members, item => item.group).values()].map(group => group.map(item => item.node)),
}));

/* A cable is drawn in the row of its lower switch, and in both rows if the two are of one tier. */
function hasRowFor(node, peer) {
	return switchOf.has(node) && switchOf.has(peer) && switchOf.get(node).tier <= switchOf.get(peer).tier;
}

function placeMarkOnMap(cells, mark) {
	const [near, far] = markPlaces(mark).map(place => nodeAt[place]);

	if (far === undefined && switchOf.has(near) && mark.host === undefined) {
		const cell = cells.at(near, ASIDE.key);

		cell.marks.push(mark);
		cell.port ??= mark.at;
	}
	if (hasRowFor(near, far))
		cells.at(near, far).marks.push(mark);
	if (near !== far && hasRowFor(far, near))
		cells.at(far, near).marks.push(mark);
}

function collectCables() {
	const cells = new Cells();

	for (const node of switchOf.keys()) {
		for (const place of portsOf(node).filter(isLinked)) {
			if (hasRowFor(node, peerNode(place)) && (peerNode(place) !== node || place <= ports.peer[place]))
				cells.at(node, peerNode(place)).places.push(place);
		}
	}
	data.marks.forEach(mark => placeMarkOnMap(cells, mark));
	return cells;
}

function tierSection(cells, { tier, groups }) {
	const isBelow = tier > 0 && tier < data.n_tiers;
	const order = node => switchOf.get(node)?.order ?? Infinity;
	const columnsFor = rows => cells.columnsOf(rows).sort((a, b) => order(a) - order(b))
		.map(node => node === ASIDE.key ? ASIDE : switchHeading(node));

	return {
		title: capital(isBelow ? `${tierName(tier)} to ${tierName(tier + 1)}` : `among the ${tierName(tier)}`),
		note: isBelow ? "Each row is a switch, and each column is a switch above it." :
			"Each row is a switch, and each column is a switch that it is cabled to.",
		sheets: groups.flatMap((group, index) => makeSheets({
			id: `${tier}-${index + 1}`,
			rows: group.filter(node => isBelow || cells.rows.has(node)).map(switchHeading),
			columnsFor,
			cells,
			noun: "Switch",
		})),
	};
}

const mapSections = once(() => {
	const cells = collectCables();

	return tiers.map(tier => tierSection(cells, tier)).filter(section => section.sheets.length);
});
const mapRows = once(() => indexRows(mapSections()));

/* Where the map shows a switch's cables, or undefined if it has no row. */
function mapAddress(node) {
	const sheet = mapRows().get(nodeAddress(node));

	return sheet && address("map", sheet.id, nodes.guid[node]);
}

function drawMap([id, guid], paper) {
	if (id)
		return drawZoomed("map", mapSections(), id, address("node", guid));
	if (!switchOf.size)
		return [el("h1", "Map"), el("p", "This fabric has no switch. ", link("#hosts", "Hosts"), " shows its cables.")];
	return [
		el("h1", "Map"), drawLegend(), !paper && drawOverview(),
		mapSections().map(section => drawSection("map", section, paper)),
		mapSections().length ? drawKeysHint() : el("p", "No cable joins two switches."),
	];
}
