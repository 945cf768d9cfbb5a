// SPDX-License-Identifier: GPL-2.0
// How the frames of a flame graph are drawn.
import { FILL_INK, Surface, darkMode, element, hashOf, shade, themed } from "./page.js";

/**
 * @typedef {import("./flame-profile.js").Label} Label
 * @typedef {import("./flame-view.js").View} View
 * @typedef {{node: number, x: number, width: number}} Box
 */

export const NO_NODE = -1;
export const ROW_HEIGHT = 19;
const TOP_MARGIN = 6;
const TEXT_INSET = 4;
const MIN_BOX_WIDTH = 0.5;

/** The middle hue, the range of hues and the saturation of each kind. */
const PALETTE = {
	user: [28, 32, 92],
	kernel: [210, 24, 75],
	JIT: [122, 45, 50],
	waiting: [272, 22, 45],
	thread: [215, 0, 12],
};

/**
 * The name picks the hue, so a function looks the same wherever it is. Without one, the hue is the kind's own.
 * @param {Label} label
 */
export function labelColour({ name, kind, inlined }) {
	const [hue, spread, saturation] = PALETTE[kind];
	return shade(name ? hue + spread * (hashOf(name) - 0.5) : hue, saturation, inlined || kind === "thread");
}

/**
 * @param {number} now
 * @param {number} before
 */
export function changeColour(now, before) {
	const change = now === before ? 0 : Math.abs(now - before) / Math.max(now, before);
	const strength = Math.sqrt(Math.max(change - 0.05, 0));
	const hue = now > before ? 4 : 212;
	if (darkMode.matches) return `hsl(${hue} ${80 * strength}% ${70 - 10 * strength}%)`;
	return `hsl(${hue} ${92 * strength}% ${88 - 22 * strength}%)`;
}

/**
 * @param {import("./flame-profile.js").Profile} profile
 * @returns {[string, string][]}
 */
export function legendItems(profile) {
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

export const matchColour = () => (darkMode.matches ? "#f06ee1" : "#f08ce4");

/**
 * The whole name if it fits, or else its caption with as many of its scopes as fit.
 * @param {Label} label
 * @param {number} room in letters
 */
export function shorten({ name, caption }, room) {
	if (name.length <= room) return name;
	const scopes = caption.split("::");
	while (scopes.length > 1 && scopes.join("::").length > room) scopes.shift();
	return scopes.join("::");
}

export class Graph {
	surface = new Surface("graph");
	hovered = NO_NODE;

	/** @type {Box[][]} by depth, from left to right */
	rows = [];

	restColour = "";

	/** @type {string[]} by label */
	colours = [];

	/** @param {View} view */
	constructor(view) {
		this.view = view;
	}

	/**
	 * The widest come first. Those too thin to see are one box at the end, so that they do not pass for
	 * the parent's own time.
	 * @param {Box} parent
	 * @param {number} scale
	 */
	childrenOf(parent, scale) {
		const { tree, shown } = this.view;
		/** @type {Box[]} */
		const boxes = [];
		const rest = { node: NO_NODE, x: 0, width: 0 };
		if (parent.node === NO_NODE) return boxes;

		for (let node = parent.node + 1; node < tree.ends[parent.node]; node = tree.ends[node]) {
			const width = shown.total[node] * scale;
			if (width >= MIN_BOX_WIDTH) boxes.push({ node, x: 0, width });
			else rest.width += width;
		}
		boxes.sort((a, b) => b.width - a.width);
		if (rest.width >= MIN_BOX_WIDTH) boxes.push(rest);
		let { x } = parent;
		for (const box of boxes) {
			box.x = x;
			x += box.width;
		}
		return boxes;
	}

	/** Visits only the frames that are wide enough to see, and their children. */
	layOut() {
		const { tree, zoomed, shown } = this.view;
		const width = this.surface.canvas.clientWidth;
		const scale = width / (shown.total[zoomed] || 1);
		this.rows = [];
		for (let node = zoomed, depth = tree.depths[zoomed]; depth >= 0; node = tree.parents[node], depth--)
			this.rows[depth] = [{ node, x: 0, width }];

		for (let row = this.rows[tree.depths[zoomed]]; row.length;) {
			row = row.flatMap((box) => this.childrenOf(box, scale));
			this.rows.push(row);
		}
		element("extent").style.height = `${this.topOf(this.rows.length)}px`;
	}

	/** @param {number} depth */
	topOf(depth) {
		return TOP_MARGIN + depth * ROW_HEIGHT;
	}

	/**
	 * @param {MouseEvent} event
	 * @returns {number} NO_NODE if there is no frame
	 */
	nodeAt({ offsetX, offsetY }) {
		const row = this.rows[Math.floor((offsetY + element("scroller").scrollTop - TOP_MARGIN) / ROW_HEIGHT)];
		return row?.find(({ x, width }) => offsetX >= x && offsetX < x + Math.max(width, 1))?.node ?? NO_NODE;
	}

	/** @param {number} node */
	colourOf(node) {
		const { view } = this;
		const label = view.tree.labels[node];
		if (view.matches?.[label]) return matchColour();
		if (!view.profile.isDifferential) return (this.colours[label] ??= labelColour(view.tree.label(node)));
		const [now, before] = view.weights.map(({ total }, index) => view.comparable(total[node], index));
		return changeColour(now, before);
	}

	/**
	 * @param {Box} box
	 * @param {number} y
	 * @param {string} ink
	 */
	paintBox({ node, x, width }, y, ink) {
		const { surface, view } = this;
		const { context } = surface;
		if (node === NO_NODE) {
			context.globalAlpha = 1;
			surface.fill(this.restColour, x, y, width, ROW_HEIGHT - 1);
			return;
		}

		const label = view.tree.label(node);
		const isFaded = node < view.zoomed || (view.matches && !view.matches[view.tree.labels[node]]);
		const room = width - 2 * TEXT_INSET;

		context.globalAlpha = isFaded ? 0.4 : 1;
		surface.fill(this.colourOf(node), x, y, width - Math.min(width / 4, 1), ROW_HEIGHT - 1);
		context.globalAlpha = isFaded ? 0.8 : 1;
		if (room > 2 * surface.letterWidth) {
			context.font = (label.inlined ? "italic " : "") + surface.font;
			const text = shorten(label, room / surface.letterWidth);
			surface.label(isFaded ? ink : FILL_INK, text, x + TEXT_INSET, y + ROW_HEIGHT / 2, room);
		}
		if (node === this.hovered || (node === view.selected && node !== view.zoomed)) {
			context.globalAlpha = 1;
			context.strokeStyle = ink;
			context.lineWidth = node === view.selected ? 2 : 1;
			context.strokeRect(x + 0.5, y + 0.5, Math.max(width - 2, 1), ROW_HEIGHT - 2);
		}
	}

	paint() {
		const { scrollTop, clientHeight } = element("scroller");
		const ink = themed("ink");
		this.restColour = themed("rule");
		this.surface.clear(clientHeight);
		this.rows.forEach((row, depth) => {
			const y = this.topOf(depth) - scrollTop;
			if (y > -ROW_HEIGHT && y < clientHeight) for (const box of row) this.paintBox(box, y, ink);
		});
	}
}
