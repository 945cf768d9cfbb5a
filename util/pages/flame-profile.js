// SPDX-License-Identifier: GPL-2.0
// The tables that perf writes into a flame graph's page.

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
 * @property {Record<number, Record<number, string> | undefined>} [sources] by a file's string, and by line
 * @property {number} sourceContext how many lines those have around each sampled one
 * @property {Recording[]} recordings the baseline is the second
 *
 * @typedef {"user" | "kernel" | "JIT" | "waiting" | "thread"} Kind
 * @typedef {{name: string, caption: string, object: string, kind: Kind, inlined: boolean}} Label a function, or a thread
 */

export const CELL_SIZE = 6;

/** @type {Kind[]} */
const KINDS = ["user", "kernel", "JIT", "waiting"];

export class Profile {
	/** @type {Label[]} */
	labels = [{ name: "all", caption: "all", object: "", kind: "thread", inlined: false }];

	/** @type {number[][]} by thread: its label, after that of its command if some command has several threads */
	threadPaths = [];

	/** @param {FlameData} data */
	constructor(data) {
		const { strings, functions } = data;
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

		this.labelThreads();
	}

	labelThreads() {
		const threads = Array.from({ length: this.data.threads.length / 3 }, (_, row) => this.thread(row));
		const hasGroups = new Set(threads.map(({ name }) => name)).size < threads.length;
		/** @type {Map<string, number>} */
		const known = new Map();
		/** @type {(name: string, object: string) => number} */
		const labelFor = (name, object) => {
			const label =
				known.get(name + object) ??
				this.labels.push({ name, caption: name, object, kind: "thread", inlined: false }) - 1;
			known.set(name + object, label);
			return label;
		};

		// Two runs have no tid in common.
		this.threadPaths = threads.map(({ name, pid, tid }) => [
			...(hasGroups || this.isDifferential ? [labelFor(name, "")] : []),
			...(this.isDifferential ? [] : [labelFor(`${name} ${tid}`, `process ${pid}`)]),
		]);
	}

	/** @param {number} row */
	thread(row) {
		const [name, pid, tid] = this.data.threads.slice(3 * row, 3 * row + 3);
		return { name: this.data.strings[name], pid, tid };
	}

	/**
	 * @param {number} row of a thread
	 * @param {string} level "command", "process" or "thread"
	 */
	taskOf(row, level) {
		const { name, pid, tid } = this.thread(row);
		return `${level}:${level === "command" ? name : level === "process" ? pid : tid}`;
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
	 * The stack itself; or if inlined functions are folded, its part up to the function that holds the code.
	 * @param {number} stack
	 * @param {boolean} folded
	 */
	visible(stack, folded) {
		while (folded && this.labels[this.labelOf(stack)].inlined && this.callerOf(stack)) stack = this.callerOf(stack);
		return stack;
	}

	/**
	 * @param {number} innermost a stack
	 * @param {boolean} folded
	 * @returns {number[]} from the inside out
	 */
	labelsOf(innermost, folded) {
		const labels = [];
		for (let stack = innermost; (stack = this.visible(stack, folded)); stack = this.callerOf(stack))
			labels.push(this.labelOf(stack));
		return labels;
	}
}
