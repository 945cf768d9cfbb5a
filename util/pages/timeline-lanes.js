// SPDX-License-Identifier: GPL-2.0
// The numbers behind a timeline. Times are nanoseconds since its start.

/**
 * @typedef {object} TaskData Each row starts with the time since the start of the row before it.
 * @property {number} id
 * @property {string} name
 * @property {number} pid
 * @property {number} tid
 * @property {number[]} intervals rows of: time, length, phase, flags, and the CPU or a sleep's state
 * @property {number[]} wakeups rows of: time, the waker's id or -1, CPU
 *
 * @typedef {{title: string, start: number, length: number, cpuCount: number, tasks: TaskData[]}} TimelineData
 * @typedef {{task: Task, start: number, end: number, phase: number, flags: number, detail: number}} Interval
 * @typedef {{time: number, waker: Task | undefined, cpu: number}} Wakeup
 */

// As in enum sched_phase, and in timeline.c.
export const [UNKNOWN, RUNNING, RUNNABLE, SLEEPING] = [0, 1, 2, 3];
export const [GUESSED, CUT, PREEMPTED] = [1, 2, 4];

/**
 * The index of the first item that passes a test which all later ones pass too.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function firstWhere(items, passes) {
	let [low, high] = [0, items.length];
	while (low < high) {
		const middle = (low + high) >>> 1;
		if (passes(items[middle])) high = middle;
		else low = middle + 1;
	}
	return low;
}

/** Intervals in the order of time, with running totals so that any stretch is summed up at once. */
export class Lane {
	/** @type {Interval[]} */
	intervals = [];

	runningBefore = [0];
	runnableBefore = [0];

	/** @param {string} name */
	constructor(name) {
		this.name = name;
	}

	/** @param {Interval} interval */
	add(interval) {
		const index = this.intervals.push(interval) - 1;
		const length = interval.end - interval.start;
		this.runningBefore.push(this.runningBefore[index] + (interval.phase === RUNNING ? length : 0));
		this.runnableBefore.push(this.runnableBefore[index] + (interval.phase === RUNNABLE ? length : 0));
	}

	/**
	 * @param {number} time
	 * @returns {number} the index of the first interval that ends after it
	 */
	indexAt(time) {
		return firstWhere(this.intervals, ({ end }) => end > time);
	}

	/** @param {number} time */
	intervalAt(time) {
		const interval = this.intervals.at(this.indexAt(time));
		return interval && interval.start <= time ? interval : undefined;
	}

	/**
	 * @param {number} phase RUNNING or RUNNABLE
	 * @param {number} from
	 * @param {number} to
	 */
	timeIn(phase, from, to) {
		/** @param {number} time */
		const before = (time) => {
			const index = this.indexAt(time);
			const open = this.intervals.at(index);
			const sums = phase === RUNNING ? this.runningBefore : this.runnableBefore;
			return sums[index] + (open?.phase === phase ? Math.max(time - open.start, 0) : 0);
		};
		return before(to) - before(from);
	}
}

export class Task extends Lane {
	/** @type {Wakeup[]} */
	wakeups = [];

	/** @param {TaskData} data */
	constructor({ name, pid, tid, intervals }) {
		super(`${name} ${tid}`);
		this.pid = pid < 0 ? tid : pid;
		this.tid = tid;
		for (let at = 0, start = 0; at < intervals.length; at += 5) {
			start += intervals[at];
			const end = start + intervals[at + 1];
			this.add({
				task: this,
				start,
				end,
				phase: intervals[at + 2],
				flags: intervals[at + 3],
				detail: intervals[at + 4],
			});
		}
	}

	/** @param {number} time */
	wakeupAt(time) {
		const wakeup = this.wakeups.at(firstWhere(this.wakeups, (each) => each.time >= time));
		return wakeup?.time === time ? wakeup : undefined;
	}
}

/**
 * The threads of a process stay together, and the busiest process comes first.
 * @param {TimelineData} data
 */
export function readTasks(data) {
	const byId = new Map(data.tasks.map((task) => [task.id, new Task(task)]));
	/** @type {Map<number, number>} */
	const processTimes = new Map();
	for (const { id, wakeups } of data.tasks) {
		const task = /** @type {Task} */ (byId.get(id));
		for (let at = 0, time = 0; at < wakeups.length; at += 3) {
			time += wakeups[at];
			task.wakeups.push({ time, waker: byId.get(wakeups[at + 1]), cpu: wakeups[at + 2] });
		}
		processTimes.set(task.pid, (processTimes.get(task.pid) ?? 0) + task.timeIn(RUNNING, 0, data.length));
	}
	/** @param {Task} task */
	const processTime = (task) => processTimes.get(task.pid) ?? 0;
	return [...byId.values()].sort((a, b) => processTime(b) - processTime(a) || a.pid - b.pid || a.tid - b.tid);
}

/**
 * @param {Task[]} tasks
 * @param {number} cpuCount
 */
export function cpuLanes(tasks, cpuCount) {
	const lanes = Array.from({ length: cpuCount }, (_, cpu) => new Lane(`CPU ${cpu}`));
	const runs = tasks.flatMap(({ intervals }) => intervals.filter(({ phase }) => phase === RUNNING));
	for (const run of runs.sort((a, b) => a.start - b.start)) lanes[run.detail]?.add(run);
	return lanes;
}

/**
 * The longest waits for a CPU, of those whose length is known.
 * @param {Task[]} tasks
 * @param {number} count
 */
export function worstLatencies(tasks, count) {
	/** @type {Interval[]} */
	const worst = [];
	/** @param {Interval} interval */
	const lengthOf = ({ start, end }) => end - start;
	for (const task of tasks) {
		for (const wait of task.intervals) {
			if (wait.phase !== RUNNABLE || wait.flags & (GUESSED | CUT)) continue;
			if (worst.length === count && lengthOf(wait) <= lengthOf(worst[count - 1])) continue;
			worst.splice(
				firstWhere(worst, (each) => lengthOf(each) < lengthOf(wait)),
				0,
				wait,
			);
			worst.splice(count);
		}
	}
	return worst;
}
