// SPDX-License-Identifier: GPL-2.0
// The flame graph page: turns the mouse, the keys and the address into changes of the view.
import { bindKeys, clamp, element, keepPainted, make, readData, scrollToRow, typedElement } from "./page.js";
import { formatCount, formatDuration, formatShare, hideTooltip, showLegend, showTooltip } from "./page.js";
import { searchBox, showHeading } from "./page.js";
import { Profile } from "./flame-profile.js";
import { ROOT } from "./flame-tree.js";
import { Address, View } from "./flame-view.js";
import { Graph, NO_NODE, ROW_HEIGHT, legendItems, shorten } from "./flame-canvas.js";
import { FunctionTable, Strip, TITLE_LETTERS, formatPeriod, formatTotal, tooltipFacts } from "./flame-panels.js";
import { copyName, showDetails } from "./flame-details.js";
import { TaskList } from "./flame-tasks.js";

/** @typedef {import("./flame-view.js").Choices} Choices */

const NO_SEARCH = { search: "", picked: 0 };
const NO_ZOOM = { threadZoom: [], zoom: [], invertedZoom: [] };

/** Browsers refuse to change the address more than a few times a second. */
const ADDRESS_DELAY_MS = 300;

const profile = new Profile(/** @type {import("./flame-profile.js").FlameData} */ (readData()));
const hasInlined = profile.labels.some(({ inlined }) => inlined);
const address = new Address(profile);
const view = new View(profile, address.read(location.hash));
const graph = new Graph(view);
const strip = new Strip(view);
const table = new FunctionTable(view, pickFunction);
const tasks = new TaskList(view, (task) => change({ task }));

/** These depend on the reader's screen, so the address does not hold them. */
const panels = { showsTable: innerWidth > 900, showsTasks: false, showsDetails: true };

/** @type {number[]} the outermost matches within the zoom, the widest first */
let matchedNodes = [];

let addressTimer = 0;

function introduce() {
	const { title, recordings } = profile.data;
	const summaries = recordings.map(({ samples, event, period, hiddenPeriod, runs }) => {
		const hidden = hiddenPeriod ? ` · filters hide ${formatShare(hiddenPeriod, period + hiddenPeriod)}` : "";
		const mean = runs > 1 ? ` a run, of ${runs}` : "";
		return `${formatCount(samples, "sample")} of ${event} · ${formatPeriod(view, period)}${mean}${hidden}`;
	});
	showHeading(title, "flame graph", summaries.join(" — baseline: "));
	element("baselineWidths").hidden = element("absolute").hidden = !profile.isDifferential;
	element("folded").hidden = !hasInlined;
	document.body.classList.toggle("differential", profile.isDifferential);
}

/** What narrows the graph and cannot be seen in it gets a button that undoes it. */
function showLimits() {
	const { choices, filters } = view;
	const verbs = { threadZoom: "only", zoom: "stacks through", invertedZoom: "stacks called from" };
	/** @type {[string, Partial<Choices>][]} */
	const limits = choices.task ? [[choices.task.replace(":", " "), { task: "" }]] : [];
	for (const name of filters) {
		const labels = choices[name].filter(Boolean).map((label) => profile.labels[label]);
		const verb = name === "invertedZoom" && labels.length === 1 ? "stacks that end in" : verbs[name];
		limits.push([`${verb} ${shorten(labels.at(-1) ?? profile.labels[ROOT], TITLE_LETTERS / 2)}`, { [name]: [] }]);
	}
	element("limits").replaceChildren(
		...limits.map(([text, undoing]) =>
			Object.assign(make("button", `${text} ×`), { onclick: () => change(undoing) }),
		),
	);
}

function showMatches() {
	const { shown, zoomed } = view;
	const matched = matchedNodes.reduce((sum, node) => sum + shown.total[node], 0);
	const isZoomed = zoomed !== ROOT || view.filters.length;
	const share = `${formatShare(matched, shown.total[zoomed])}${isZoomed ? " of the zoom" : ""}`;
	const text = !view.matches ? "" : matched ? `${share} matched` : "no match";
	element("matched").textContent = view.hasBadPattern ? "not a regular expression" : text;
}

function showState() {
	const { inverted, byThread, folded, baselineWidths, absolute, isPattern, search, task } = view.choices;
	const { showsTable, showsTasks } = panels;
	const switches = { inverted, byThread, folded, baselineWidths, absolute, isPattern, showsTable, showsTasks };
	for (const [id, isOn] of Object.entries(switches)) element(id).ariaPressed = String(isOn);
	element("table").hidden = !showsTable;
	element("tasks").hidden = !showsTasks;
	element("inlineNote").hidden = folded || !hasInlined;
	if (searchBox.value !== search) searchBox.value = search;
	typedElement("reset", HTMLButtonElement).disabled =
		view.zoomed === ROOT && !view.filters.length && !view.range && !search && !task;

	const { sliceLength, start, runs } = view.recording;
	const times = (view.range ?? []).map((slice) => slice * sliceLength);
	const seconds = times.map((time) => ((start + time) / 1e9).toFixed(6));
	element("range").textContent = times.map(formatDuration).join(" – ");
	element("times").textContent = view.range && runs === 1 ? `--time ${seconds.join(",")}` : "";
}

/** @param {number} node */
function select(node) {
	const total = view.shown.total[node] ? formatTotal(view, node, view.shown) : "no samples in this range or task";
	view.selected = node;
	element("status").textContent = `${shorten(view.tree.label(node), TITLE_LETTERS)}: ${total}`;
	element("details").hidden = !panels.showsDetails || node === ROOT;
	if (!element("details").hidden) showDetails(view);
	graph.paint();
}

function refresh() {
	const { total } = view.shown;
	matchedNodes = view.matches ? view.tree.outermostMatches(view.zoomed, view.matches) : [];
	matchedNodes = matchedNodes.filter((node) => total[node]).sort((a, b) => total[b] - total[a]);
	showState();
	showMatches();
	showLimits();
	strip.measure(view.matches ? matchedNodes : [view.zoomed]);
	strip.paint();
	if (panels.showsTable) table.fill();
	if (panels.showsTasks) tasks.fill();
	graph.layOut();
	select(view.selected);
}

function saveAddress() {
	const hash = address.of(view.choices);
	clearTimeout(addressTimer);
	if (hash !== (location.hash || "#")) history.pushState(null, "", hash);
}

/**
 * @param {Partial<Choices>} changes
 * @param {boolean} goesOn as while typing or dragging, of which Back should not visit every step
 */
function change(changes, goesOn = false) {
	view.choose(changes);
	refresh();
	clearTimeout(addressTimer);
	if (goesOn) addressTimer = setTimeout(saveAddress, ADDRESS_DELAY_MS);
	else saveAddress();
}

/** The keys now belong to the graph, whichever button had the focus. */
const focusGraph = () => element("scroller").focus({ preventScroll: true });

/** @param {number | undefined} node */
function moveTo(node) {
	if (node === undefined) return;
	select(node);
	scrollToRow(graph.topOf(view.tree.depths[node]), ROW_HEIGHT);
	focusGraph();
}

/** @param {number} node */
function zoomTo(node) {
	change(view.zoomTo(node));
	moveTo(view.zoomed);
}

/** @param {number} step */
function moveAlongRow(step) {
	const row = (graph.rows[view.tree.depths[view.selected]] ?? []).filter(({ node }) => node !== NO_NODE);
	moveTo(row[row.findIndex(({ node }) => node === view.selected) + step]?.node);
}

function moveToWidestChild() {
	const row = graph.rows[view.tree.depths[view.selected] + 1] ?? [];
	moveTo(row.find(({ node }) => view.tree.parents[node] === view.selected)?.node);
}

/** @param {number} step */
function moveToMatch(step) {
	const at = matchedNodes.indexOf(view.selected);
	moveTo(matchedNodes.at((at < 0 ? Math.min(step, 0) : at + step) % matchedNodes.length));
}

/** @param {number} picked */
function pickFunction(picked) {
	change(picked === view.choices.picked ? NO_SEARCH : { picked, search: profile.labels[picked].name });
}

/** @param {"inverted" | "byThread" | "folded" | "absolute"} name */
function toggle(name) {
	change({ [name]: !view.choices[name] });
	scrollToRow(graph.topOf(view.tree.depths[view.selected]), ROW_HEIGHT);
}

/** @param {keyof typeof panels} name */
function togglePanel(name) {
	panels[name] = !panels[name];
	refresh();
}

/**
 * @param {number} factor for the range's length
 * @param {number} shift in halves of its length
 */
function adjustRange(factor, shift) {
	const { sliceCount } = view.recording;
	const [from, to] = view.range ?? [0, sliceCount];
	const length = clamp(Math.round((to - from) * factor), 1, sliceCount);
	const first = clamp(Math.floor((from + to - length) / 2) + shift * Math.ceil(length / 2), 0, sliceCount - length);
	change({ range: length < sliceCount ? [first, first + length] : [] }, true);
}

function undo() {
	if (view.choices.search) change(NO_SEARCH);
	else if (view.zoomed !== ROOT) zoomTo(ROOT);
	else if (view.filters.length) change(NO_ZOOM);
	else change(view.range ? { range: [] } : { task: "" });
}

function reset() {
	view.selected = ROOT;
	change({ ...NO_SEARCH, ...NO_ZOOM, range: [], task: "" });
}

function followMouseInGraph() {
	const { canvas } = graph.surface;
	/** @type {[string, string][]} */
	let facts = [];

	canvas.onmousemove = canvas.onmouseleave = (event) => {
		const node = event.type === "mouseleave" ? NO_NODE : graph.nodeAt(event);
		if (node !== graph.hovered || element("tooltip").hidden)
			facts = node === NO_NODE ? [] : tooltipFacts(view, node);
		if (node !== graph.hovered) {
			graph.hovered = node;
			canvas.style.cursor = node === NO_NODE ? "" : "pointer";
			graph.paint();
		}
		if (node === NO_NODE) hideTooltip();
		else showTooltip(event, shorten(view.tree.label(node), TITLE_LETTERS), facts);
	};
	canvas.onclick = (event) => {
		const node = graph.nodeAt(event);
		hideTooltip();
		if (node !== NO_NODE) zoomTo(node);
	};
}

function followMouseInStrip() {
	const { canvas } = strip.surface;
	canvas.onpointerdown = (down) => {
		const anchor = strip.sliceAt(down);
		let reached = -1;
		canvas.setPointerCapture(down.pointerId);
		canvas.onpointermove = (event) => {
			if (strip.sliceAt(event) === (reached < 0 ? anchor : reached)) return;
			reached = strip.sliceAt(event);
			view.choose({ range: [Math.min(anchor, reached), Math.max(anchor, reached) + 1] });
			refresh();
		};
		canvas.onpointerup = canvas.onpointercancel = () => {
			canvas.onpointermove = null;
			change(reached < 0 ? { range: [] } : {});
		};
	};
}

function recolour() {
	graph.colours = [];
	showLegend(legendItems(profile));
	refresh();
}

function repaint() {
	graph.layOut();
	graph.paint();
	strip.paint();
}

searchBox.oninput = () => change({ search: searchBox.value, picked: 0 }, true);
searchBox.onblur = saveAddress;
onpopstate = () => {
	clearTimeout(addressTimer);
	view.choose(address.read(location.hash));
	refresh();
	moveTo(view.zoomed);
};
onclick = ({ detail, target }) => {
	if (detail && target instanceof Element && !target.closest("input, select, #details, dialog, footer, hgroup"))
		focusGraph();
};
bindKeys({
	ArrowLeft: () => moveAlongRow(-1),
	ArrowRight: () => moveAlongRow(1),
	ArrowUp: () => moveTo(view.tree.parents[view.selected]),
	ArrowDown: moveToWidestChild,
	Enter: () => zoomTo(view.selected),
	Backspace: () => zoomTo(view.tree.parents[view.zoomed]),
	Escape: undo,
	0: reset,
	n: () => moveToMatch(1),
	N: () => moveToMatch(-1),
	r: () => change({ isPattern: !view.choices.isPattern, picked: 0 }),
	i: () => toggle("inverted"),
	t: () => toggle("byThread"),
	l: () => hasInlined && toggle("folded"),
	f: () => togglePanel("showsTable"),
	p: () => togglePanel("showsTasks"),
	d: () => togglePanel("showsDetails"),
	c: () => element("details").hidden || copyName(),
	"+": () => adjustRange(0.5, 0),
	"-": () => adjustRange(2, 0),
	"[": () => adjustRange(1, -1),
	"]": () => adjustRange(1, 1),
	b: () => profile.isDifferential && change({ baselineWidths: !view.choices.baselineWidths, range: [] }),
	a: () => profile.isDifferential && toggle("absolute"),
});
followMouseInGraph();
followMouseInStrip();
introduce();
recolour();
moveTo(view.zoomed);
keepPainted(repaint, recolour);
