// SPDX-License-Identifier: GPL-2.0
// The list beside a flame graph from which a command, a process or a thread is chosen.
import {
	choosableRow,
	element,
	formatCount,
	formatShare,
	make,
	replaceRows,
	textMatcher,
	typedElement,
} from "./page.js";
import { CELL_SIZE } from "./flame-profile.js";

const TASK_ROWS = 200;

export class TaskList {
	level = typedElement("taskLevel", HTMLSelectElement);
	filter = typedElement("taskFilter", HTMLInputElement);

	/**
	 * @param {import("./flame-view.js").View} view
	 * @param {(task: string) => void} choose
	 */
	constructor(view, choose) {
		this.view = view;
		this.choose = choose;
		this.level.value = view.choices.task.split(":")[0];
		this.level.value ||= "command";

		// Two runs have only their commands in common.
		this.level.disabled = view.profile.isDifferential;
		for (const control of [this.level, this.filter]) {
			control.oninput = () => this.fill();
			control.onkeydown = (event) => {
				event.stopPropagation();
				if (event.key === "Escape") control.blur();
				if (event.key === "Enter") element("taskRows").querySelector("tr")?.focus();
			};
		}
	}

	/** The tasks of the chosen level that have samples in the range, whatever else is chosen; the heaviest first. */
	addUp() {
		const { profile, shown } = this.view;
		const periods = new Float64Array(profile.threadPaths.length);
		shown.tips.forEach((_, cell) => (periods[shown.cells[cell * CELL_SIZE + 1]] += shown.periodInRange(cell)));

		/** @type {Map<string, {task: string, period: number, threads: number[]}>} */
		const tasks = new Map();
		for (const thread of [...periods.keys()]
			.filter((each) => periods[each])
			.sort((a, b) => periods[b] - periods[a])) {
			const task = profile.taskOf(thread, this.level.value);
			const sum = tasks.get(task) ?? { task, period: 0, threads: [] };
			sum.period += periods[thread];
			sum.threads.push(thread);
			tasks.set(task, sum);
		}
		return [...tasks.values()].sort((a, b) => b.period - a.period);
	}

	/**
	 * A process goes by the name of its main thread, or else of its busiest.
	 * @param {number[]} rows of the table of threads, the heaviest first
	 */
	describe(rows) {
		const threads = rows.map((row) => this.view.profile.thread(row));
		const { name, pid, tid } = threads.find((each) => each.pid === each.tid) ?? threads[0];
		const count = new Set(threads.map((each) => each.tid)).size;
		const more = count > 1 && !this.view.profile.isDifferential ? ` · ${formatCount(count, "thread")}` : "";
		if (this.level.value === "thread") return `${name} ${tid}${pid === tid ? "" : ` · of ${pid}`}`;
		return `${name}${this.level.value === "process" ? ` ${pid}` : ""}${more}`;
	}

	fill() {
		const tasks = this.addUp();
		const whole = tasks.reduce((sum, { period }) => sum + period, 0);
		const matches = textMatcher(this.filter.value);
		const found = tasks
			.map((each) => ({ ...each, text: this.describe(each.threads) }))
			.filter(({ text }) => matches(text));
		const rows = found.slice(0, TASK_ROWS).map(({ task, period, text }) => {
			const isChosen = task === this.view.choices.task;
			const row = choosableRow([make("td", formatShare(period, whole)), make("td", text)], () =>
				this.choose(isChosen ? "" : task),
			);
			row.ariaSelected = String(isChosen);
			return row;
		});
		replaceRows(element("taskRows"), rows);
		element("moreTasks").textContent =
			found.length > TASK_ROWS ? `${found.length - TASK_ROWS} more: type to find one.` : "";
	}
}
