/* SPDX-License-Identifier: BSD-2-Clause */
/* The first view: whether the fabric is well, where it is not, and what it is. */
"use strict";

function drawVerdict() {
	const { finding, warning, unchecked, change, plan } = data.counts;
	const isPartial = data.marks.some(mark => mark.mark === "unseen");
	const counted = [
		finding && plural(finding, "finding"), warning && plural(warning, "warning"),
		plan && `${plural(plan, "cable")} not as planned`,
	].filter(Boolean);
	const [level, sign] = finding || plan ? ["finding", "✕"] : warning ? ["warning", "!"] :
		isPartial ? ["unchecked", "?"] : ["well", "✓"];
	const asides = [
		isPartial && link("#summary/unchecked", "Part of the fabric was not seen"),
		unchecked && link("#summary/unchecked", `${number(unchecked)} not checked`),
		change !== undefined && link("#changes", `${plural(change, "change")} since ${data.since.title}`),
		plan !== undefined && link("#plan", data.plan.text),
	];

	return el(`div.verdict.${level}`, el("span.sign", { "aria-hidden": "true" }, sign), el("div",
		el("h1", counted.join(", ") || `Nothing wrong ${isPartial ? "in the part that was seen" : "was found"}`),
		el("p.places", asides)));
}

/* What is marked, and in which view. */
function drawWhere() {
	const rows = [["map", "Between switches", mapSections()], ["hosts", "At hosts", hostSections()]]
		.filter(([, , sections]) => sections.length)
		.map(([view, label, sections]) => {
			const marks = [...new Set(sections.flatMap(section => section.sheets.flatMap(sheet => sheet.marks)))];

			return el("a.where", { href: address(view) }, el("strong", label),
				el("span.tally", marks.length ? tally(marks, { inWords: true }) : "Nothing is marked"));
		});

	return el("div.wheres", rows);
}

function drawSummary([chosen], paper) {
	const levels = ["finding", "warning", "unchecked"].filter(section => data.counts[section]);

	return [
		el("div.top", drawVerdict(), drawWhere()),
		drawOverview(),
		el("div.columns",
			el("div", levels.map(section => el(section === chosen ? "section.chosen" : "section",
				el("header.heading", el("h2", SECTIONS[section].title), el("span.note", SECTIONS[section].note)),
				drawLines(section, paper)))),
			el("section.about-fabric", el("header.heading", el("h2", "The fabric")),
				el("div.card", factList([...data.facts, ["Report", `${data.title}, by netdisc ${data.version}`]])))),
	];
}
