// SPDX-License-Identifier: GPL-2.0
// The numbers behind a flame graph: perf's tables, and the tree of one view of them.
import { PairIndex, PrefixTree } from "./prefix-tree.js";

/**
 * @typedef {object} Recording
 * @property {string} subject
 * @property {string} event
 * @property {boolean} countsTime
 * @property {number} runs that the periods are the sums of, until a Profile makes them those of one run
 * @property {number} period
 * @property {number} samples
 * @property {number} hiddenPeriod
 * @property {number} start
 * @property {number} sliceLength
 * @property {number} sliceCount
 * @property {number[]} cells rows of: stack, thread, first slice, number of slices, period, samples
 *
 * @typedef {object} FlameData the tables of flame-graph.h, each row after row
 * @property {string} title
 * @property {boolean} inverted
 * @property {boolean} byThread
 * @property {string[]} strings
 * @property {number[]} captions by function: the string to put in its frames
 * @property {number[]} functions name, object, kind, is inlined
 * @property {number[]} lines function, file, line
 * @property {number[]} stacks how many rows back the caller is, line
 * @property {number[]} threads name, pid, tid
 * @property {Recording[]} recordings the baseline is the second
 *
 * @typedef {"user" | "kernel" | "JIT" | "waiting" | "thread"} Kind
 * @typedef {{name: string, caption: string, object: string, kind: Kind, inlined: boolean}} Label a function, or a thread
 * @typedef {[number, number]} Slices the first, and the one after the last
 */

export const CELL_SIZE = 6;
export const ROOT = 0;

/** @type {Kind[]} */
const KINDS = ["user", "kernel", "JIT", "waiting"];

export class Profile {
	/** @type {Label[]} */
	labels = [{ name: "all", caption: "all", object: "", kind: "thread", inlined: false }];

	/** @type {number[]} */
	threadLabels = [];

	/** @param {FlameData} data */
	constructor(data) {
		const { strings, functions, threads } = data;
		this.data = data;
		this.isDifferential = data.recordings.length > 1;
		for (const recording of data.recordings.filter(({ runs }) => runs > 1)) {
			recording.period /= recording.runs;
			recording.hiddenPeriod /= recording.runs;
			for (let at = 4; at < recording.cells.length; at += CELL_SIZE) recording.cells[at] /= recording.runs;
		}
		for (let i = 4; i < functions.length; i += 4) {
			const [name, object, kind, inlined] = functions.slice(i, i + 4);
			this.labels.push({
				name: strings[name],
				caption: strings[data.captions[i / 4]],
				object: strings[object],
				kind: KINDS[kind],
				inlined: !!inlined,
			});
		}

		/** @type {Map<string, number>} */
		const known = new Map();
		for (let i = 0; i < threads.length; i += 3) {
			// Two runs have no tid in common.
			const name = strings[threads[i]] + (this.isDifferential ? "" : ` ${threads[i + 2]}`);
			const object = this.isDifferential ? "" : `process ${threads[i + 1]}`;
			const label =
				known.get(name) ??
				this.labels.push({ name, caption: name, object, kind: "thread", inlined: false }) - 1;
			known.set(name, label);
			this.threadLabels.push(label);
		}
	}

	/** @param {number} stack */
	callerOf(stack) {
		return stack - this.data.stacks[2 * stack];
	}

	/** @param {number} stack */
	lineOf(stack) {
		return this.data.stacks[2 * stack + 1];
	}

	/** @param {number} stack */
	labelOf(stack) {
		return this.data.lines[3 * this.lineOf(stack)];
	}

	/**
	 * @param {number} line a row of `lines`
	 * @returns {string} "file:line", or "" if that is not known
	 */
	sourceOf(line) {
		const { lines, strings } = this.data;
		return lines[3 * line + 1] ? `${strings[lines[3 * line + 1]]}:${lines[3 * line + 2]}` : "";
	}
}

/**
 * The part of a cell that lies within the range. Only a wait can have a part outside.
 * @param {number[]} cells
 * @param {number} at where the cell's row starts
 * @param {Slices | null} range
 */
function partWithin(cells, at, range) {
	if (!range) return 1;
	const first = cells[at + 2];
	const count = cells[at + 3];
	return Math.max(Math.min(first + count, range[1]) - Math.max(first, range[0]), 0) / count;
}

/** What the samples of one recording add up to, by node. */
export class Weights {
	/**
	 * @param {Tree} tree
	 * @param {number} index of the recording
	 * @param {Slices | null} range
	 */
	constructor(tree, index, range) {
		const { cells } = tree.profile.data.recordings[index];
		const { parents, size } = tree;
		this.index = index;
		this.range = range;
		this.cells = cells;
		this.tips = tree.tips[index];
		this.self = new Float64Array(size);
		this.samples = new Float64Array(size);
		this.tips.forEach((tip, cell) => {
			const part = partWithin(cells, cell * CELL_SIZE, range);
			this.self[tip] += part * cells[cell * CELL_SIZE + 4];
			this.samples[tip] += part * cells[cell * CELL_SIZE + 5];
		});
		this.total = this.self.slice();
		for (let node = size - 1; node > ROOT; node--) {
			this.total[parents[node]] += this.total[node];
			this.samples[parents[node]] += this.samples[node];
		}
	}

	/** @param {number} cell */
	periodOf(cell) {
		return partWithin(this.cells, cell * CELL_SIZE, this.range) * this.cells[cell * CELL_SIZE + 4];
	}
}

/**
 * The stacks, merged by function. Nodes are numbered depth first, so those below a node run up to its
 * `end`, where its next sibling is.
 */
export class Tree {
	/**
	 * @param {Profile} profile
	 * @param {boolean} inverted
	 * @param {boolean} byThread
	 */
	constructor(profile, inverted, byThread) {
		this.profile = profile;
		this.inverted = inverted;
		this.byThread = byThread;

		const prefixes = new PrefixTree();
		const tips = profile.data.recordings.map(({ cells }) => this.grow(prefixes, cells));
		this.size = prefixes.size;
		this.parents = new Int32Array(this.size);
		this.labels = new Int32Array(this.size);
		this.depths = new Int32Array(this.size);
		this.ends = new Int32Array(this.size);
		const nodes = this.arrange(prefixes);

		/** By recording and cell: the node where its stack ends. */
		this.tips = tips.map((each) => each.map((entry) => nodes[entry]));
	}

	/**
	 * @param {PrefixTree} prefixes
	 * @param {number[]} cells
	 */
	grow(prefixes, cells) {
		const { profile } = this;
		const tips = new Int32Array(cells.length / CELL_SIZE);
		const seen = new PairIndex();
		/** @type {number[]} */
		const tipsSeen = [];
		/** @type {number[]} */
		const path = [];

		for (let cell = 0; cell < tips.length; cell++) {
			const innermost = cells[cell * CELL_SIZE];
			const thread = this.byThread ? profile.threadLabels[cells[cell * CELL_SIZE + 1]] : 0;
			const id = seen.id(innermost, thread);
			if (id === tipsSeen.length) {
				let entry = thread ? prefixes.below(ROOT, thread) : ROOT;
				let depth = 0;
				for (let stack = innermost; stack; stack = profile.callerOf(stack))
					path[depth++] = profile.labelOf(stack);
				for (let i = 0; i < depth; i++) entry = prefixes.below(entry, path[this.inverted ? i : depth - 1 - i]);
				tipsSeen.push(entry);
			}
			tips[cell] = tipsSeen[id];
		}
		return tips;
	}

	/**
	 * Numbers the nodes in preorder, and fills the arrays in. An entry of the prefix tree comes after its parent.
	 * @param {PrefixTree} prefixes
	 * @returns {Int32Array} the node of each entry
	 */
	arrange({ parents, labels }) {
		const { size } = this;
		const spans = new Int32Array(size).fill(1);
		for (let entry = size - 1; entry > ROOT; entry--) spans[parents[entry]] += spans[entry];

		const nodes = new Int32Array(size);
		const taken = new Int32Array(size);
		this.ends[ROOT] = size;
		for (let entry = 1; entry < size; entry++) {
			const parent = nodes[parents[entry]];
			const node = (nodes[entry] = parent + 1 + taken[parent]);
			taken[parent] += spans[entry];
			this.parents[node] = parent;
			this.labels[node] = labels[entry];
			this.depths[node] = this.depths[parent] + 1;
			this.ends[node] = node + spans[entry];
		}
		return nodes;
	}

	/** @param {number} node */
	label(node) {
		return this.profile.labels[this.labels[node]];
	}

	/**
	 * @param {number} node
	 * @param {number} above
	 */
	isWithin(node, above) {
		return node >= above && node < this.ends[above];
	}

	/**
	 * The outermost nodes within `top` that match, so that a stack counts once.
	 * @param {number} top
	 * @param {boolean[]} matches by label
	 */
	outermostMatches(top, matches) {
		const found = [];
		for (let node = top; node < this.ends[top];) {
			if (matches[this.labels[node]]) found.push(node);
			node = matches[this.labels[node]] ? this.ends[node] : node + 1;
		}
		return found;
	}

	/**
	 * The source lines that a node's period falls on, the heaviest first.
	 * @param {Weights} weights
	 * @param {number} node
	 */
	hottestLines(weights, node) {
		const { profile } = this;
		/** @type {Map<number, number>} */
		const periods = new Map();
		if (this.label(node).kind === "thread") return [];
		weights.tips.forEach((tip, cell) => {
			if (!this.isWithin(tip, node)) return;
			let stack = weights.cells[cell * CELL_SIZE];
			let steps = this.inverted
				? this.depths[node] - (this.byThread ? 2 : 1)
				: this.depths[tip] - this.depths[node];
			while (steps--) stack = profile.callerOf(stack);
			const line = profile.lineOf(stack);
			periods.set(line, (periods.get(line) ?? 0) + weights.periodOf(cell));
		});
		return [...periods]
			.map(([line, period]) => ({ source: profile.sourceOf(line), period }))
			.filter(({ source, period }) => source && period)
			.sort((a, b) => b.period - a.period);
	}

	/**
	 * The self and total period of each label, in the stacks that pass through `top`. A recursive function
	 * counts once in each.
	 * @param {Weights} weights
	 * @param {number} top
	 */
	sumByLabel(weights, top) {
		const { profile, labels, ends } = this;
		const self = new Float64Array(profile.labels.length);
		const total = new Float64Array(profile.labels.length);
		const countedUpTo = new Int32Array(profile.labels.length);

		weights.tips.forEach((tip, cell) => {
			if (this.isWithin(tip, top))
				self[profile.labelOf(weights.cells[cell * CELL_SIZE])] += weights.periodOf(cell);
		});
		for (let node = top; node !== ROOT; node = this.parents[node]) {
			total[labels[node]] = weights.total[top];
			countedUpTo[labels[node]] = this.size;
		}
		for (let node = top + 1; node < ends[top]; node++) {
			if (node < countedUpTo[labels[node]]) continue;
			total[labels[node]] += weights.total[node];
			countedUpTo[labels[node]] = ends[node];
		}
		return { self, total };
	}
}
