/* SPDX-License-Identifier: BSD-2-Clause */
/* The URL fragment of each view. A node goes by its GUID, so that a link also works in a later report. */
"use strict";

function address(...parts) {
	return `#${parts.map(encodeURIComponent).join("/")}`;
}

function parseAddress(fragment) {
	return fragment.slice(1).split("/").map(part => {
		try {
			return decodeURIComponent(part);
		} catch {
			return part;
		}
	});
}

function placeAddress(place) {
	const guid = nodes.guid[nodeAt[place]];

	return portNumber(place) ? address("node", guid, portNumber(place)) : address("node", guid);
}

function nodeAddress(node) {
	return placeAddress(firstPlace[node]);
}

function hostAddress(host) {
	return address("host", hosts.name[host]);
}

function placeLink(place) {
	return link(placeAddress(place), placeName(place));
}
