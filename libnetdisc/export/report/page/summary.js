/* SPDX-License-Identifier: BSD-2-Clause */
/* The first view: whether the fabric is well, where it is not, and what it is. */
"use strict";

const LEVELS = {
	finding: { title: "Findings", note: "These are certainly wrong." },
	warning: { title: "Warnings", note: "These depart from the fabric's own pattern, or from a threshold." },
	unchecked: { title: "Not checked", note: "These could not be judged." },
};

/* The level, sign and headline of the worst news that the report has. It is green only if all could be checked. */
function worstNews() {
	const { finding, warning, unchecked, change = 0, plan = 0 } = data.counts;
	const counted = [finding && plural(finding, "finding"), warning && plural(warning, "warning")]
		.filter(Boolean).join(", ");

	if (finding)
		return ["finding", "✕", counted];
	if (workCount)
		return ["finding", "✕", "Cables differ from the plan" + (warning ? `; ${counted}` : "")];
	if (warning)
		return ["warning", "!", counted];
	if (changeCount)
		return ["change", "Δ", "No findings, but the fabric has changed"];
	if (!ports.peer.some(peer => peer >= 0))
		return ["unchecked", "?", "There is no link to check"];
	if (isPartlyUnseen || unchecked || change || plan)
		return ["unchecked", "?", "Nothing wrong in what could be checked"];
	return ["well", "✓", "Nothing wrong was found"];
}

function drawVerdict() {
	const { unchecked } = data.counts;
	const [level, sign, headline] = worstNews();
	const asides = [
		isPartlyUnseen && link("#map", "Part of the fabric was not seen"),
		unchecked && link("#summary/unchecked", `${number(unchecked)} not checked`),
		data.since && link("#changes", `${plural(changeCount, "change")} since ${data.since.title}`),
		data.routing && link("#routing", data.routing.lines[0]),
		data.plan && link("#plan", data.plan.text.replace(/\.$/, "")),
	];

	return el(`div.verdict.${level}`, el("span.sign", { "aria-hidden": "true" }, sign),
		el("div", el("h1", headline), el("p.places", asides)));
}

/* What is marked, and in which view. */
function drawWhere() {
	const [onMap, atHosts] = [mapSections(), hostSections()].map(all => all.flatMap(section => section.sheets));
	const own = marksOfSheets(onMap).filter(isOfSwitchItself);
	const card = (view, label, marks) =>
		el("a.where", { href: address(view) }, el("strong", label), drawTallyInWords(marks));

	return [
		own.length > 0 && card("map", "Switches", own),
		onMap.length > 0 &&
			card("map", "Cables between switches", marksOfSheets(onMap).filter(mark => !isOfSwitchItself(mark))),
		atHosts.length > 0 && card("hosts", "Cables to hosts", marksOfSheets(atHosts)),
	];
}

function drawSummary([chosen], paper) {
	const levels = Object.keys(LEVELS).filter(section => data.counts[section]);

	return [
		el("div.top", drawVerdict(), drawWhere()),
		drawOverview(marksOfNode, "cables"),
		el("div.columns",
			el("div", levels.map(section => el(section === chosen ? "section.chosen" : "section",
				el("header.heading", el("h2", LEVELS[section].title), el("span.note", LEVELS[section].note)),
				drawLines(section, paper)))),
			el("section", el("header.heading", el("h2", "The fabric")),
				el("div.card", factList([...data.facts, ["Report", `${data.title}, by netdisc ${data.version}`]])))),
	];
}
