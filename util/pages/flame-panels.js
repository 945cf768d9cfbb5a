// SPDX-License-Identifier: GPL-2.0
// What surrounds a flame graph: the time strip, the table of functions, and the words for a frame.
import { Surface, choosableRow, clamp, element, make, replaceRows, swatch, themed, timeTicks } from "./page.js";
import { formatCount, formatDuration, formatLarge, formatShare } from "./page.js";
import { CELL_SIZE } from "./flame-profile.js";
import { ROOT, SHOWN } from "./flame-tree.js";
import { changeColour, labelColour, matchColour, shorten } from "./flame-canvas.js";

/** @typedef {import("./flame-view.js").View} View */

const STRIP_HEIGHT = 54;
const STRIP_AXIS = 16;
const TABLE_ROWS = 100;
const TABLE_LETTERS = 28;
const TOOLTIP_LINES = 4;
const TOOLTIP_LETTERS = 500;
export const TITLE_LETTERS = 80;

/**
 * @param {View} view
 * @param {number} period
 */
export function formatPeriod(view, period) {
	return view.recording.countsTime ? formatDuration(period) : formatLarge(period);
}

/**
 * @param {View} view
 * @param {number} change between two comparable periods
 */
function formatChange(view, change) {
	const size = Math.abs(change);
	return (change < 0 ? "−" : "+") + (view.choices.absolute ? formatPeriod(view, size) : formatShare(size, 1));
}

/**
 * @param {View} view
 * @param {number} node
 * @param {import("./flame-tree.js").Weights} weights
 */
export function formatTotal(view, node, { total, samples, whole }) {
	const share = formatShare(total[node], whole);
	return `${share} · ${formatPeriod(view, total[node])} · ${formatCount(samples[node], "sample")}`;
}

/**
 * @param {View} view
 * @param {number} node
 * @returns {[string, string][]}
 */
export function describeFrame(view, node) {
	const { tree, shown, weights } = view;
	const { object, kind, inlined } = tree.label(node);
	/** @type {[string, string][]} */
	const facts = [["Total", formatTotal(view, node, weights[0])]];

	if (view.profile.isDifferential) {
		const [now, before] = weights.map(({ total }, index) => view.comparable(total[node], index));
		facts.push(["Baseline", formatTotal(view, node, weights[1])], ["Change", formatChange(view, now - before)]);
	} else if (!tree.inverted && kind !== "thread") {
		facts.push(["Self", `${formatShare(shown.self[node], shown.whole)} · ${formatPeriod(view, shown.self[node])}`]);
	}
	if (node > view.zoomed && view.zoomed !== ROOT)
		facts.push(["Of the zoom", formatShare(shown.total[node], shown.total[view.zoomed])]);
	if (node !== ROOT) facts.push(["Kind", [kind, inlined ? "inlined" : "", object].filter(Boolean).join(" · ")]);
	return facts;
}

/**
 * @param {import("./flame-profile.js").Profile} profile
 * @param {{file: number, number: number}} line
 */
export const shortSource = (profile, { file, number }) =>
	`${profile.data.strings[file].split("/").slice(-2).join("/")}:${number}`;

/**
 * A tooltip has to fit the window. The details have the rest.
 * @param {View} view
 * @param {number} node
 */
export function tooltipFacts(view, node) {
	const { tree, shown } = view;
	const { name } = tree.label(node);
	const facts = describeFrame(view, node);
	for (const line of tree.hottestLines(shown, node).slice(0, TOOLTIP_LINES))
		facts.push([`${Math.round((100 * line.period) / shown.total[node])}% at`, shortSource(view.profile, line)]);
	if (name.length > TITLE_LETTERS)
		facts.push([
			"Name",
			name.length > TOOLTIP_LETTERS ? `${name.slice(0, TOOLTIP_LETTERS)}… (click for all)` : name,
		]);
	return facts;
}

/** The period in each slice of time: of everything, and of what is zoomed to or matched. */
export class Strip {
	surface = new Surface("strip");
	all = new Float64Array();
	marked = new Float64Array();

	/** @param {View} view */
	constructor(view) {
		this.view = view;
	}

	/** @param {number[]} nodes whose stacks to mark */
	measure(nodes) {
		const { tree, shown, recording } = this.view;
		const { cells } = recording;
		const isMarked = new Uint8Array(tree.size);
		for (const node of nodes) isMarked.fill(1, node, tree.ends[node]);
		this.all = new Float64Array(recording.sliceCount);
		this.marked = new Float64Array(recording.sliceCount);
		shown.tips.forEach((tip, cell) => {
			const first = cells[cell * CELL_SIZE + 2];
			const count = cells[cell * CELL_SIZE + 3];
			const period = cells[cell * CELL_SIZE + 4] / count;
			for (let slice = first; slice < first + count; slice++) {
				this.all[slice] += period;
				if (shown.verdicts[cell] === SHOWN) this.marked[slice] += period * isMarked[tip];
			}
		});
	}

	/** @param {MouseEvent} event */
	sliceAt(event) {
		const { sliceCount } = this.view.recording;
		return clamp(Math.floor((event.offsetX / this.surface.width) * sliceCount), 0, sliceCount - 1);
	}

	paint() {
		const { surface, view } = this;
		const { sliceCount, sliceLength } = view.recording;
		surface.clear(STRIP_HEIGHT);
		/** @param {number} slice */
		const xOf = (slice) => Math.round((slice * surface.width) / sliceCount);
		const scale = (STRIP_HEIGHT - STRIP_AXIS - 2) / Math.max(...this.all);
		const [rule, faint, accent] = ["rule", "faint", "accent"].map(themed);

		for (const [time, text] of timeTicks(0, sliceCount * sliceLength, surface.width)) {
			surface.fill(rule, xOf(time / sliceLength), 0, 1, STRIP_HEIGHT);
			surface.label(faint, text, xOf(time / sliceLength) + 4, 9, 100);
		}
		for (let slice = 0; slice < sliceCount; slice++) {
			const [x, width] = [xOf(slice), xOf(slice + 1) - xOf(slice)];
			surface.context.globalAlpha = !view.range || (slice >= view.range[0] && slice < view.range[1]) ? 0.8 : 0.3;
			surface.fill(rule, x, STRIP_HEIGHT, width, -this.all[slice] * scale);
			surface.fill(view.matches ? matchColour() : accent, x, STRIP_HEIGHT, width, -this.marked[slice] * scale);
		}
		surface.context.globalAlpha = 1;
		if (!view.range) return;
		const [left, right] = view.range.map(xOf);
		surface.fill(themed("wash"), left, 0, right - left, STRIP_HEIGHT);
		for (const x of [left, right - 2]) surface.fill(accent, x, 0, 2, STRIP_HEIGHT);
	}
}

/** The hottest functions of the stacks on view; in a comparison, those that changed most. */
export class FunctionTable {
	/** @type {"self" | "total"} */
	order = "self";

	/**
	 * @param {View} view
	 * @param {(label: number) => void} choose
	 */
	constructor(view, choose) {
		this.view = view;
		this.choose = choose;
		for (const order of /** @type {const} */ (["self", "total"])) {
			const heading = element(`by-${order}`);
			if (view.profile.isDifferential) heading.prepend("Δ ");
			heading.onclick = () => {
				this.order = order;
				this.fill();
			};
			heading.onkeydown = (event) => {
				if (event.key !== "Enter") return;
				event.stopPropagation();
				heading.click();
			};
		}
	}

	fill() {
		const { view } = this;
		const { labels, isDifferential } = view.profile;
		const sums = view.weights.map((weights) => view.tree.sumByLabel(weights, view.zoomed));
		/**
		 * @param {"self" | "total"} column
		 * @param {number} label
		 */
		const comparables = (column, label) => sums.map((sum, index) => view.comparable(sum[column][label], index));
		/** @type {(column: "self" | "total", label: number) => number} */
		const valueOf = (column, label) => comparables(column, label).reduce((now, before) => now - before);

		const ranked = [...labels.keys()]
			.filter((label) => labels[label].kind !== "thread" && sums.some(({ total }) => total[label]))
			.filter((label) => !view.matches || view.choices.picked || view.matches[label])
			.map((label) => ({ label, size: Math.abs(valueOf(this.order, label)) }))
			.sort((a, b) => b.size - a.size)
			.slice(0, TABLE_ROWS);
		const rows = ranked.map(({ label }) => {
			const values = [valueOf("self", label), valueOf("total", label)];
			const texts = values.map((value) => (isDifferential ? formatChange(view, value) : formatShare(value, 1)));
			const [now, before] = comparables(this.order, label);
			const colour = isDifferential ? changeColour(now, before) : labelColour(labels[label]);
			const name = make("td", swatch(colour), shorten(labels[label], TABLE_LETTERS));
			name.title = `${labels[label].name}\n${labels[label].object}`;
			name.classList.toggle("inlined", labels[label].inlined);
			const row = choosableRow([...texts.map((text) => make("td", text)), name], () => this.choose(label));
			row.ariaSelected = String(view.choices.picked === label);
			return row;
		});

		replaceRows(element("functions"), rows);
		for (const order of ["self", "total"])
			element(`by-${order}`).ariaSort = order === this.order ? "descending" : null;
	}
}
