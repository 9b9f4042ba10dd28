/* SPDX-License-Identifier: BSD-2-Clause */
/* The map. Each group of sibling switches has a matrix of its cables to the switches above. */
"use strict";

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

/*
 * Cables down and cables up lie on runs of ports. So for a port whose far end is not known, the peer of the nearest
 * linked port shows in which grid it is best drawn.
 */
function nearestPeer(place) {
	const [nearest] = portsOf(nodeAt[place]).filter(one => isLinked(one) && !isAggregationNode(peerNode(one)))
		.sort((a, b) => Math.abs(a - place) - Math.abs(b - place));

	return peerNode(nearest);
}

function isOnMap(mark) {
	const ends = markPlaces(mark);

	if (mark.host !== undefined || mark.is_absent_adapter || !ends.every(place => switchOf.has(nodeAt[place])))
		return false;
	return !isGap(mark) || ends.length !== 1 || "absent" in mark || !portNumber(mark.at) ||
		switchOf.has(nearestPeer(mark.at));
}

function marksOnMap(node) {
	return marksOfNode(node).filter(isOnMap);
}

function facesDown(place) {
	const { tier } = switchOf.get(nodeAt[place]);

	return (portNumber(place) > 0 || tier === data.n_tiers) && switchOf.get(nearestPeer(place))?.tier < tier;
}

/* A mark with one end gets a row or column of its own. Its key is a name, where those of switches are numbers. */
function placeMarkOnMap(cells, mark) {
	const [near, far] = markPlaces(mark).map(place => nodeAt[place]);

	if (far === undefined && near !== undefined) {
		const name = mark.absent ?? "Other ports";
		const cell = facesDown(mark.at) ? cells.at(name, near) : cells.at(near, name);

		cell.marks.push(mark);
		cell.port ??= mark.at;
	}
	if (hasRowFor(near, far))
		cells.at(near, far).marks.push(mark);
	if (near !== far && hasRowFor(far, near))
		cells.at(far, near).marks.push(mark);
}

function mapHeading(key) {
	return switchOf.has(key) ? switchHeading(key) : { key, label: key, isAside: true };
}

function collectCables() {
	const cells = new Cells();

	for (const node of switchOf.keys()) {
		for (const place of portsOf(node).filter(isLinked)) {
			if (hasRowFor(node, peerNode(place)) && (peerNode(place) !== node || place <= ports.peer[place]))
				cells.at(node, peerNode(place)).places.push(place);
		}
	}
	data.marks.filter(isOnMap).forEach(mark => placeMarkOnMap(cells, mark));
	return cells;
}

function tierSection(cells, { tier, groups }) {
	const isBelow = tier > 0 && tier < data.n_tiers;
	const order = node => switchOf.get(node)?.order ?? switchOf.size;
	const columnsFor = rows => cells.columnsOf(rows).sort((a, b) => order(a) - order(b)).map(mapHeading);
	const footers = [...cells.rows.keys()].filter(key => isBelow && !switchOf.has(key)).sort(byName).map(mapHeading);

	return {
		title: capital(isBelow ? `${tierName(tier)} to ${tierName(tier + 1)}` : `among the ${tierName(tier)}`),
		note: isBelow ? "Each row is a switch, and each column is a switch above it." :
			"Each row is a switch, and each column is a switch that it is cabled to.",
		sheets: groups.flatMap((group, index) => makeSheets({
			id: `${tier}-${index + 1}`,
			rows: group.filter(node => isBelow || cells.rows.has(node)).map(switchHeading),
			footers,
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
const findMapSheet = sheetFinder(mapSections);

/* Where the map shows a switch's cables, or undefined if it does not. */
function mapAddress(node, mark = marksOnMap(node)[0]) {
	const sheet = findMapSheet(nodeAddress(node), mark);

	return sheet && address("map", sheet.id, nodes.guid[node]);
}

function drawMap([id, guid], paper) {
	if (id)
		return drawZoomed("map", mapSections(), id, address("node", guid));
	if (!switchOf.size)
		return [el("h1", "Map"), el("p", "This fabric has no switch. ", link("#hosts", "Hosts"), " shows its cables.")];
	return [
		el("h1", "Map"), drawLegend(),
		!paper && mapSections().flatMap(section => section.sheets).length !== 1 &&
			drawOverview(marksOnMap, "cables to other switches"),
		mapSections().map(section => drawSection("map", section, paper)),
		mapSections().length ? drawKeysHint() : el("p", "No cable joins two switches."),
	];
}
