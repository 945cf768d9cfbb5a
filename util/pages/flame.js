// SPDX-License-Identifier: GPL-2.0
// The flame graph page: turns the mouse and the keys into changes of the view.
import { bindKeys, clamp, element, keepPainted, matcher, readData, scrollToRow, typedElement } from "./page.js";
import { formatCount, formatDuration, formatShare, hideTooltip, showLegend, showTooltip } from "./page.js";
import { searchBox, showHeading } from "./page.js";
import { Profile, ROOT, Tree } from "./flame-tree.js";
import { Graph, NO_NODE, ROW_HEIGHT, View, changeColour, labelColour, shorten } from "./flame-canvas.js";
import { FunctionTable, Strip, TITLE_LETTERS, describeFrame, formatPeriod, formatTotal } from "./flame-panels.js";

const profile = new Profile(/** @type {import("./flame-tree.js").FlameData} */ (readData()));
const view = new View(profile);
const graph = new Graph(view);
const strip = new Strip(view);
const table = new FunctionTable(view, pickFunction);

/** @type {number[]} the outermost matches within the zoom, the widest first */
let matchedNodes = [];

function introduce() {
	const { title, recordings } = profile.data;
	const summaries = recordings.map(({ samples, event, period, hiddenPeriod, runs }) => {
		const hidden = hiddenPeriod ? ` · filters hide ${formatShare(hiddenPeriod, period + hiddenPeriod)}` : "";
		const mean = runs > 1 ? ` a run, of ${runs}` : "";
		return `${formatCount(samples, "sample")} of ${event} · ${formatPeriod(view, period)}${mean}${hidden}`;
	});
	showHeading(title, "flame graph", summaries.join(" — baseline: "));
	element("baselineWidths").hidden = element("absolute").hidden = !profile.isDifferential;
}

/** @returns {[string, string][]} */
function legendItems() {
	if (profile.isDifferential)
		return [
			[changeColour(1, 3), "shrank"],
			[changeColour(1, 1), "same"],
			[changeColour(3, 1), "grew"],
		];
	/** @type {Map<string, string>} */
	const colours = new Map();
	for (const label of profile.labels) {
		const meaning = label.inlined ? "inlined" : label.kind;
		if (meaning !== "thread" && !colours.has(meaning)) colours.set(meaning, labelColour({ ...label, name: "" }));
	}
	return [...colours].map(([meaning, colour]) => [colour, meaning]);
}

function showState() {
	const { tree, shown, range, baselineWidths, absolute, showsTable } = view;
	const { inverted, byThread } = tree;
	for (const [id, isOn] of Object.entries({ inverted, byThread, baselineWidths, absolute, showsTable }))
		element(id).ariaPressed = String(isOn);
	element("table").hidden = !showsTable;
	typedElement("reset", HTMLButtonElement).disabled = view.zoomed === ROOT && !range && !view.matches;

	const matched = matchedNodes.reduce((sum, node) => sum + shown.total[node], 0);
	const share = `${formatShare(matched, shown.total[view.zoomed])}${view.zoomed === ROOT ? "" : " of the zoom"}`;
	element("matched").textContent = !view.matches ? "" : matched ? `${share} matched` : "no match";

	const { sliceLength, start } = view.recording;
	const times = (range ?? []).map((slice) => slice * sliceLength);
	element("range").textContent = times.map(formatDuration).join(" – ");
	element("range").title = `--time ${times.map((time) => ((start + time) / 1e9).toFixed(6)).join(",")}`;
}

/** @param {number} node */
function select(node) {
	view.selected = node;
	element("status").textContent =
		`${shorten(view.tree.label(node), TITLE_LETTERS)}: ${formatTotal(view, node, view.shown)}`;
	graph.paint();
}

function refresh() {
	const { total } = view.shown;
	matchedNodes = view.matches ? view.tree.outermostMatches(view.zoomed, view.matches) : [];
	matchedNodes = matchedNodes.filter((node) => total[node]).sort((a, b) => total[b] - total[a]);
	showState();
	strip.measure(view.matches ? matchedNodes : [view.zoomed]);
	strip.paint();
	if (view.showsTable) table.fill();
	graph.layOut();
	select(view.selected);
}

/** @param {number | undefined} node */
function moveTo(node) {
	if (node === undefined) return;
	scrollToRow(graph.topOf(view.tree.depths[node]), ROW_HEIGHT);
	select(node);
}

/** @param {number} node */
function zoomTo(node) {
	view.zoomed = view.selected = node;
	refresh();
	moveTo(node);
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

/** @param {string} text */
function search(text) {
	const matches = matcher(text);
	searchBox.value = text;
	view.isPicked = false;
	view.matches = text ? profile.labels.map(({ name }, label) => label > 0 && matches(name)) : null;
	refresh();
}

/** @param {number} picked */
function pickFunction(picked) {
	if (view.isPicked && view.matches?.[picked]) return search("");
	searchBox.value = profile.labels[picked].name;
	view.isPicked = true;
	view.matches = profile.labels.map((_, label) => label === picked);
	refresh();
}

/**
 * @param {boolean} inverted
 * @param {boolean} byThread
 */
function regrow(inverted, byThread) {
	view.tree = new Tree(profile, inverted, byThread);
	view.zoomed = view.selected = ROOT;
	view.weigh();
	zoomTo(ROOT);
}

/** @param {import("./flame-tree.js").Slices | null} range */
function setRange(range) {
	view.range = range;
	view.weigh();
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
	setRange(length < sliceCount ? [first, first + length] : null);
}

/** @param {"absolute" | "showsTable"} setting */
function toggle(setting) {
	view[setting] = !view[setting];
	refresh();
}

function swapWidths() {
	view.baselineWidths = !view.baselineWidths;
	setRange(null);
}

function undo() {
	if (view.matches) search("");
	else if (view.zoomed !== ROOT) zoomTo(ROOT);
	else setRange(null);
}

function reset() {
	view.zoomed = view.selected = ROOT;
	view.range = null;
	view.weigh();
	search("");
}

function followMouseInGraph() {
	const { canvas } = graph.surface;
	/** @type {[string, string][]} */
	let facts = [];

	canvas.onmousemove = canvas.onmouseleave = (event) => {
		const node = event.type === "mouseleave" ? NO_NODE : graph.nodeAt(event);
		if (node !== graph.hovered || element("tooltip").hidden)
			facts = node === NO_NODE ? [] : describeFrame(view, node);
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
			setRange([Math.min(anchor, reached), Math.max(anchor, reached) + 1]);
		};
		canvas.onpointerup = canvas.onpointercancel = () => {
			canvas.onpointermove = null;
			if (reached < 0) setRange(null);
		};
	};
}

function recolour() {
	graph.colours = [];
	showLegend(legendItems());
	refresh();
}

function repaint() {
	graph.layOut();
	graph.paint();
	strip.paint();
}

searchBox.oninput = () => search(searchBox.value);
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
	i: () => regrow(!view.tree.inverted, view.tree.byThread),
	t: () => regrow(view.tree.inverted, !view.tree.byThread),
	f: () => toggle("showsTable"),
	"+": () => adjustRange(0.5, 0),
	"-": () => adjustRange(2, 0),
	"[": () => adjustRange(1, -1),
	"]": () => adjustRange(1, 1),
	...(profile.isDifferential ? { b: swapWidths, a: () => toggle("absolute") } : {}),
});
followMouseInGraph();
followMouseInStrip();
introduce();
recolour();
keepPainted(repaint, recolour);
