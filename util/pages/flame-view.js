// SPDX-License-Identifier: GPL-2.0
// What is on view in a flame graph. All that the user has chosen is one object, which the page's address holds.
import { hashOf, patternMatcher, textMatcher } from "./page.js";
import { CELL_SIZE } from "./flame-profile.js";
import { CHOSEN, ROOT, SHOWN, Tree, Weights } from "./flame-tree.js";

/**
 * A zoom is kept as the labels that lead to it, so it outlasts the tree. Where the tree on view has no node for it, as
 * after turning it upside down, it still chooses the stacks that are drawn.
 * @typedef {ReturnType<typeof defaultChoices>} Choices
 * @typedef {"threadZoom" | "zoom" | "invertedZoom"} ZoomName
 */

/** Starts a zoom that was made with inlined functions folded. No function has this label. */
const FOLDED = 0;

/** @param {import("./flame-profile.js").FlameData} data */
function defaultChoices({ inverted, byThread }) {
	return {
		inverted,
		byThread,
		folded: false,
		baselineWidths: false,
		absolute: false,
		search: "",
		isPattern: false,
		picked: 0, // the label of a function that was picked from the table
		task: "", // as Profile.taskOf() gives it
		range: /** @type {number[]} */ ([]), // the first slice, and the one after the last
		threadZoom: /** @type {number[]} */ ([]),
		zoom: /** @type {number[]} */ ([]),
		invertedZoom: /** @type {number[]} */ ([]),
	};
}

/** The choices that hold labels. */
const LABELLED = ["picked", "threadZoom", "zoom", "invertedZoom"];

/**
 * Choices as the text of an address. A label's number means another function once the file is drawn from a new
 * recording, so the address has a key that is made of its name.
 */
export class Address {
	/** @type {string[]} by label */
	keys = [];

	/** @type {Map<string, number>} */
	labels = new Map();

	/** @param {import("./flame-profile.js").Profile} profile */
	constructor({ data, labels }) {
		this.defaults = defaultChoices(data);
		for (const { name, object, kind, inlined } of labels) {
			let key = (hashOf([name, object, kind, inlined].join()) * 2 ** 32).toString(36);
			while (this.labels.has(key)) key += "_";
			this.labels.set(key, this.keys.push(key) - 1);
		}
	}

	/** @param {Choices} choices */
	of(choices) {
		const usual = new Map(Object.entries(this.defaults));
		const changed = Object.entries(choices).filter(([name, value]) => String(value) !== String(usual.get(name)));
		const texts = changed.map(([name, value]) => {
			const parts = [value].flat().map((part) => (LABELLED.includes(name) ? this.keys[Number(part)] : part));
			return [name, parts.join(".")];
		});
		return `#${new URLSearchParams(texts)}`;
	}

	/**
	 * What makes no sense is left at its default, and a zoom ends before the first function that the page lacks.
	 * @param {string} hash
	 */
	read(hash) {
		const given = new URLSearchParams(hash.slice(1));
		const entries = Object.entries(this.defaults).map(([name, usual]) => {
			const text = given.get(name);
			if (text === null || typeof usual === "string") return [name, text ?? usual];
			if (typeof usual === "boolean") return [name, text === "true"];
			if (!LABELLED.includes(name)) return [name, /^\d+\.\d+$/.test(text) ? text.split(".").map(Number) : usual];
			const found = text.split(".").map((key) => this.labels.get(key) ?? -1);
			const known = found.slice(0, [...found, -1].indexOf(-1));
			return [name, typeof usual === "number" ? (known.at(0) ?? usual) : known];
		});
		return /** @type {Choices} */ (Object.fromEntries(entries));
	}
}

/**
 * @param {number[]} labels
 * @param {number[]} start
 */
const startsWith = (labels, start) => start.every((label, i) => labels[i] === label);

export class View {
	zoomed = ROOT;
	selected = ROOT;

	/** @type {ZoomName[]} the zooms that have no node in this tree */
	filters = [];

	/** @type {boolean[] | null} by label, during a search */
	matches = null;

	hasBadPattern = false;

	/** @type {Weights[]} by recording */
	weights = [];

	/** What the weights depend on. */
	weighed = "";

	/**
	 * @param {import("./flame-profile.js").Profile} profile
	 * @param {Choices} choices
	 */
	constructor(profile, choices) {
		this.profile = profile;
		this.choices = choices;
		this.tree = new Tree(profile, choices);
		this.choose(choices);
	}

	/** The weights that the widths show. */
	get shown() {
		return this.weights[Number(this.choices.baselineWidths)];
	}

	get recording() {
		return this.profile.data.recordings[Number(this.choices.baselineWidths)];
	}

	/** @returns {import("./flame-tree.js").Slices | null} */
	get range() {
		const [first, end] = this.choices.range;
		return first < end ? [first, end] : null;
	}

	/** @returns {ZoomName} */
	get ownZoom() {
		return this.choices.inverted ? "invertedZoom" : "zoom";
	}

	/** @param {Partial<Choices>} changes */
	choose(changes) {
		const { tree, profile, zoomed } = this;
		const choices = (this.choices = { ...this.choices, ...changes });
		choices.baselineWidths &&= profile.isDifferential;

		if (
			tree.inverted !== choices.inverted ||
			tree.byThread !== choices.byThread ||
			tree.folded !== choices.folded
		) {
			this.tree = new Tree(profile, choices);
			this.weighed = "";
		}
		this.findZoom();
		this.weigh();
		this.match();
		if (this.tree !== tree || this.zoomed !== zoomed || !this.shown.total[this.selected])
			this.selected = this.zoomed;
	}

	findZoom() {
		const { tree, choices, ownZoom } = this;
		const top = choices.byThread ? tree.descend(ROOT, choices.threadZoom) : ROOT;
		const path = choices[ownZoom];
		const labels = path.filter((label) => label !== FOLDED && !(tree.folded && this.profile.labels[label].inlined));
		const fits = top >= 0 && tree.depths[top] === tree.threadDepth && (path[0] !== FOLDED || tree.folded);
		const node = fits ? tree.descend(top, labels) : -1;

		this.zoomed = node >= 0 ? node : Math.max(top, ROOT);
		const hasNode = {
			threadZoom: choices.byThread && top >= 0,
			zoom: false,
			invertedZoom: false,
			[ownZoom]: node >= 0,
		};
		this.filters = /** @type {ZoomName[]} */ (Object.keys(hasNode)).filter(
			(name) => choices[name].length && !hasNode[name],
		);
	}

	/**
	 * The changes that zoom to a node.
	 * @param {number} node
	 * @returns {Partial<Choices>}
	 */
	zoomTo(node) {
		const { tree, ownZoom } = this;
		const labels = tree.pathTo(node);
		const path = labels.slice(tree.threadDepth);
		/** @type {Partial<Choices>} */
		const changes = tree.byThread ? { threadZoom: labels.slice(0, tree.threadDepth) } : {};
		if (path.length || node === ROOT || !this.filters.includes(ownZoom))
			changes[ownZoom] = path.length && tree.folded ? [FOLDED, ...path] : path;
		return changes;
	}

	/** @param {number} stack */
	filtersKeep(stack) {
		return this.filters.every((name) => {
			const path = this.choices[name];
			const folded = path[0] === FOLDED;
			if (name === "threadZoom") return true;
			const labels = this.profile.labelsOf(stack, folded);
			return startsWith(name === "zoom" ? labels.reverse() : labels, path.slice(Number(folded)));
		});
	}

	/**
	 * @param {number[]} cells
	 * @returns {Uint8Array} by cell: SHOWN, CHOSEN if only a zoom leaves it out, or 0
	 */
	admit(cells) {
		const { profile, choices } = this;
		const threadZoom = this.filters.includes("threadZoom") ? choices.threadZoom : [];
		const byThread = profile.threadPaths.map((path, thread) => {
			if (choices.task && choices.task !== profile.taskOf(thread, choices.task.split(":")[0])) return 0;
			return startsWith(path, threadZoom) ? SHOWN : CHOSEN;
		});
		const byStack = new Uint8Array(this.filters.length ? profile.data.stacks.length / 2 : 0);
		return new Uint8Array(cells.length / CELL_SIZE).map((_, cell) => {
			const stack = cells[cell * CELL_SIZE];
			const verdict = byThread[cells[cell * CELL_SIZE + 1]];
			if (verdict !== SHOWN || !this.filters.length) return verdict;
			return (byStack[stack] ||= this.filtersKeep(stack) ? SHOWN : CHOSEN);
		});
	}

	/** The range applies to the recording that gives the widths: the other has its own clock. */
	weigh() {
		const { choices, filters, profile } = this;
		const inputs = JSON.stringify([
			choices.range,
			choices.task,
			choices.baselineWidths,
			filters.map((name) => [name, choices[name]]),
		]);
		if (inputs === this.weighed) return;
		this.weighed = inputs;
		this.weights = profile.data.recordings.map(
			(recording, index) =>
				new Weights(
					this.tree,
					index,
					recording === this.recording ? this.range : null,
					this.admit(recording.cells),
				),
		);
	}

	/** A frame is found by any name that the page prints for it, and a thread by its process too. */
	match() {
		const { search, isPattern, picked } = this.choices;
		const { labels } = this.profile;
		const matches = (isPattern ? patternMatcher : textMatcher)(search);

		this.hasBadPattern = !matches && !picked;
		if (picked) this.matches = labels.map((_, label) => label === picked);
		else if (!search || !matches) this.matches = null;
		else
			this.matches = labels.map(
				({ name, caption, kind, object }, label) =>
					label > 0 && (matches(name) || matches(caption) || (kind === "thread" && matches(object))),
			);
	}

	/**
	 * A period of one of the recordings, in the terms in which the two are compared.
	 * @param {number} period
	 * @param {number} index
	 */
	comparable(period, index) {
		return this.choices.absolute ? period : period / (this.weights[index].whole || 1);
	}
}
