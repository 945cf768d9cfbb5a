// SPDX-License-Identifier: GPL-2.0
// The numbers behind a flame graph: the tree of one view of the stacks, and its weights.
import { PairIndex, PrefixTree } from "./prefix-tree.js";
import { CELL_SIZE } from "./flame-profile.js";

/**
 * @typedef {import("./flame-profile.js").Profile} Profile
 * @typedef {[number, number]} Slices the first, and the one after the last
 */

export const ROOT = 0;

/** What a view makes of a cell: it is of the chosen task, or also drawn. */
export const CHOSEN = 1;
export const SHOWN = 2;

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
	 * @param {Uint8Array} verdicts by cell: SHOWN, CHOSEN or 0
	 */
	constructor(tree, index, range, verdicts) {
		const { cells } = tree.profile.data.recordings[index];
		const { parents, size } = tree;
		this.range = range;
		this.cells = cells;
		this.verdicts = verdicts;
		this.tips = tree.tips[index];
		this.self = new Float64Array(size);
		this.samples = new Float64Array(size);

		/** What shares are of: the chosen task's period within the range. */
		this.whole = 0;
		this.tips.forEach((tip, cell) => {
			if (verdicts[cell]) this.whole += this.periodInRange(cell);
			if (verdicts[cell] !== SHOWN) return;
			this.self[tip] += this.periodInRange(cell);
			this.samples[tip] += partWithin(cells, cell * CELL_SIZE, range) * cells[cell * CELL_SIZE + 5];
		});
		this.total = this.self.slice();
		for (let node = size - 1; node > ROOT; node--) {
			this.total[parents[node]] += this.total[node];
			this.samples[parents[node]] += this.samples[node];
		}
	}

	/** @param {number} cell */
	periodInRange(cell) {
		return partWithin(this.cells, cell * CELL_SIZE, this.range) * this.cells[cell * CELL_SIZE + 4];
	}

	/** @param {number} cell */
	periodOf(cell) {
		return this.verdicts[cell] === SHOWN ? this.periodInRange(cell) : 0;
	}
}

/**
 * The stacks, merged by function. Nodes are numbered depth first, so those below a node run up to its
 * `end`, where its next sibling is.
 */
export class Tree {
	/**
	 * @param {Profile} profile
	 * @param {{inverted: boolean, byThread: boolean, folded: boolean}} shape
	 */
	constructor(profile, { inverted, byThread, folded }) {
		this.profile = profile;
		this.inverted = inverted;
		this.byThread = byThread;
		this.folded = folded;

		/** How many rows lie between the root and the functions. */
		this.threadDepth = byThread ? profile.threadPaths[0].length : 0;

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

		for (let cell = 0; cell < tips.length; cell++) {
			const innermost = cells[cell * CELL_SIZE];
			const thread = this.byThread ? cells[cell * CELL_SIZE + 1] : 0;
			const id = seen.id(innermost, thread);
			if (id === tipsSeen.length) {
				const labels = profile.labelsOf(innermost, this.folded);
				let entry = ROOT;
				if (this.byThread)
					for (const label of profile.threadPaths[thread]) entry = prefixes.below(entry, label);
				for (const label of this.inverted ? labels : labels.reverse()) entry = prefixes.below(entry, label);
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
	 * @param {number} node
	 * @returns {number[]} the labels from below the root down to the node
	 */
	pathTo(node) {
		const labels = [];
		for (; node !== ROOT; node = this.parents[node]) labels.push(this.labels[node]);
		return labels.reverse();
	}

	/**
	 * @param {number} node
	 * @param {number[]} labels
	 * @returns {number} the node below it that they lead to, or -1
	 */
	descend(node, labels) {
		for (const label of labels) {
			const end = this.ends[node];
			for (node++; node < end && this.labels[node] !== label;) node = this.ends[node];
			if (node >= end) return -1;
		}
		return node;
	}

	/**
	 * The outermost nodes within `top` that match, so that a stack counts once. A match above it is on all its stacks.
	 * @param {number} top
	 * @param {boolean[]} matches by label
	 */
	outermostMatches(top, matches) {
		if (this.pathTo(top).some((label) => matches[label])) return [top];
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
			let stack = profile.visible(weights.cells[cell * CELL_SIZE], this.folded);
			let steps = this.inverted ? this.depths[node] - this.threadDepth - 1 : this.depths[tip] - this.depths[node];
			while (steps--) stack = profile.visible(profile.callerOf(stack), this.folded);
			const line = profile.lineOf(stack);
			periods.set(line, (periods.get(line) ?? 0) + weights.periodOf(cell));
		});
		return [...periods]
			.map(([line, period]) => ({
				file: profile.data.lines[3 * line + 1],
				number: profile.data.lines[3 * line + 2],
				period,
			}))
			.filter(({ file, period }) => file && period)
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
				self[profile.labelOf(profile.visible(weights.cells[cell * CELL_SIZE], this.folded))] +=
					weights.periodOf(cell);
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
