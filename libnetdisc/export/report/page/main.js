/* SPDX-License-Identifier: BSD-2-Clause */
/* Shows the view that the URL's fragment names, and all of them for printing. */
"use strict";

const SEARCH_DELAY_MS = 120;

/* draw(arguments, paper) gives a view's content, or nothing if the arguments name nothing in this fabric. */
const VIEWS = new Map([
	["summary", { tab: "Summary", draw: drawSummary }],
	["map", { tab: "Map", draw: drawMap }],
	["hosts", { tab: "Hosts", draw: drawHosts }],
	data.since && ["changes", { tab: "Changes", count: changeCount, draw: drawChanges }],
	data.plan && ["plan", { tab: "Work list", count: workCount, draw: drawPlan }],
	data.routing && ["routing", { tab: "Routing", draw: drawRouting }],
	data.counters && ["counters", { tab: "Hot links", draw: drawCounters }],
	["node", { draw: drawNode }],
	["host", { draw: drawHost }],
	["search", { draw: drawSearch }],
].filter(Boolean));
const TABS = [...VIEWS].filter(([, view]) => view.tab);

const [stage, tabBar, queryField, printout] = ["view", "views", "query", "paper"]
	.map(id => document.getElementById(id));
const reportTitle = document.title;
let searchTimer;

function currentView() {
	const [name, ...parts] = parseAddress(location.hash);

	return [name || "summary", parts];
}

function drawView(name, parts, paper) {
	return el("div", VIEWS.get(name)?.draw(parts, paper) || [
		el("h1", "Not in this report"),
		el("p", "The link names something that this report does not hold. ", link("#summary", "Go to the summary.")),
	]);
}

function showView() {
	const [name, parts] = currentView();

	hideTip();
	stage.replaceChildren(drawView(name, parts, false));
	document.title = name === "summary" ? reportTitle : `${stage.querySelector("h1").textContent} – ${reportTitle}`;
	for (const tab of tabBar.children)
		tab.setAttribute("aria-current", tab.hash === address(name) ? "page" : "false");
	if (document.activeElement !== queryField)
		queryField.value = name === "search" ? parts[0] ?? "" : "";
}

/* Puts the focus on what the link was about, so that the keyboard and a screen reader go on from there. */
function followAddress() {
	clearTimeout(searchTimer);
	queryField.blur();
	showView();

	const chosen = stage.querySelector(".chosen");
	const target = chosen?.closest(".grid")?.querySelector("td[tabindex]") ?? chosen ?? stage.querySelector("h1");

	if (!target.hasAttribute("tabindex"))
		target.tabIndex = -1;
	scrollTo(0, history.state?.scrolled ?? 0);
	if (chosen && !history.state?.scrolled)
		target.scrollIntoView({ block: "nearest", inline: "nearest" });
	target.focus({ preventScroll: true });
}

/* Each view is drawn anew, so the browser cannot return to where the reader was without this note. */
function rememberScroll() {
	history.replaceState({ scrolled: scrollY }, "");
}

function go(href) {
	if (href === location.hash)
		followAddress();
	else
		location.hash = href;
}

/* A search adds one step to the history, however many keys are typed. */
function showSearch() {
	const target = address("search", queryField.value.toWellFormed?.() ?? queryField.value);

	clearTimeout(searchTimer);
	history[currentView()[0] === "search" ? "replaceState" : "pushState"](null, "", new URL(target, location.href));
	showView();
	scrollTo(0, 0);
}

function submitSearch(event) {
	const match = soleMatch(queryField.value);

	event.preventDefault();
	clearTimeout(searchTimer);
	if (match) {
		go(match.href);
	} else {
		showSearch();
		stage.querySelector("td a")?.focus();
	}
}

/* In a frame whose document has no URL of its own, the browser would follow a link into the page around it. */
function onClick(event) {
	const href = event.target.closest("a")?.getAttribute("href");

	rememberScroll();
	if (href && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
		event.preventDefault();
		go(href);
	}
}

function onKey(event) {
	if (event.key === "Escape") {
		hideTip();
	} else if (event.key === "/" && event.target !== queryField && !event.ctrlKey && !event.metaKey) {
		event.preventDefault();
		queryField.focus();
		queryField.select();
	} else if (event.key === "Enter") {
		rememberScroll();
	}
}

/* A panel or a sheet that is open is printed first. */
function preparePrintout() {
	const [name, parts] = currentView();
	const isDetail = !VIEWS.get(name)?.tab || name !== "summary" && parts.length > 0;

	printout.replaceChildren(el("p.masthead", reportTitle), isDetail ? drawView(name, parts, true) : "",
		...TABS.map(([tab]) => drawView(tab, [], true)));
}

tabBar.append(...TABS.map(([name, view]) =>
	link(address(name), view.tab, view.count && el("span.count", number(view.count)))));
document.getElementById("title").textContent = data.title;
document.getElementById("bar").hidden = false;
/* Enter clicks the button too. A sandboxed frame has that click, but no submit event. */
document.querySelector("#search button").addEventListener("click", submitSearch);
queryField.addEventListener("input", () => {
	clearTimeout(searchTimer);
	searchTimer = setTimeout(showSearch, SEARCH_DELAY_MS);
});
history.scrollRestoration = "manual";
addEventListener("click", onClick, true);
addEventListener("keydown", onKey, true);
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", preparePrintout);
addEventListener("afterprint", () => printout.replaceChildren());
if (location.hash)
	followAddress();
else
	showView();
