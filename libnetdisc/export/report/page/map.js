/* SPDX-License-Identifier: BSD-2-Clause */
/* The map. Each group of sibling switches has a matrix of its cables to the switches above. */
"use strict";

const NO_SWITCH = -1;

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

/* The tier of the switch at the far end of a linked port, or NO_SWITCH. */
function farTier(place) {
	return switchOf.get(peerNode(place))?.tier ?? NO_SWITCH;
}

/* For a tier: by port number, the tier to which that port leads on most of its switches. */
const usualFarTiers = oncePerKey(tier => {
	const linked = data.switches.filter(item => item.tier === tier)
		.flatMap(item => portsOf(item.node)).filter(isLinked);

	return new Map([...groupBy(linked, portNumber)].map(([port, places]) => [port, commonest(places.map(farTier))]));
});

/*
 * Where a switch's port without a known far end probably leads, which decides the grid in which it is drawn. The
 * switches of a tier mostly use their ports alike. Failing that, cables down and cables up lie on runs of ports.
 */
function likelyFarTier(place) {
	const usual = usualFarTiers(switchOf.get(nodeAt[place]).tier).get(portNumber(place));
	const nearest = () => portsOf(nodeAt[place]).filter(one => isLinked(one) && !isAggregationNode(peerNode(one)))
		.sort((a, b) => Math.abs(a - place) - Math.abs(b - place))[0];

	return usual ?? farTier(nearest());
}

/* Whether this entry blames one node for the silence on several switches. Such a node is a switch itself. */
const isSilentSwitch = oncePerKey(id => data.entries[id]?.kind === "no-answer" &&
	new Set(data.entries[id].places?.map(place => nodeAt[place])).size > 1);

function isOnMap(mark) {
	const ends = markPlaces(mark);

	if (mark.host !== undefined || mark.is_absent_adapter || !ends.every(place => switchOf.has(nodeAt[place])))
		return false;
	return !isGap(mark) || ends.length !== 1 || "absent" in mark || !portNumber(mark.at) ||
		isSilentSwitch(mark.entry) || likelyFarTier(mark.at) !== NO_SWITCH;
}

/* Whether a mark of the map is about a switch, as for an invalid LID, and not about a cable. */
function isOfSwitchItself(mark) {
	return !isGap(mark) && !portNumber(mark.at);
}

function marksOnMap(node) {
	return marksOfNode(node).filter(isOnMap);
}

function facesDown(place) {
	const { tier } = switchOf.get(nodeAt[place]);
	const far = likelyFarTier(place);

	return (portNumber(place) > 0 || tier === data.n_tiers) && far !== NO_SWITCH && far < tier;
}

/* A mark with one end gets a row or column of its own. Its key is a name, where those of switches are numbers. */
function placeMarkOnMap(cells, mark) {
	const [near, far] = markPlaces(mark).map(place => nodeAt[place]);

	if (far === undefined && near !== undefined) {
		const name = mark.absent ?? (isOfSwitchItself(mark) ? "Switch itself" : "Other ports");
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
		!paper && drawOverview(marksOnMap, "cables to other switches"),
		mapSections().map(section => drawSection("map", section, paper)),
		mapSections().length ? drawKeysHint() : el("p", "No cable joins two switches."),
	];
}
