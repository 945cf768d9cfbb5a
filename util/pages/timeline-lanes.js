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
 * @property {number[]} migrations rows of: time, the old CPU, the new one, whether a wakeup made it
 *
 * @typedef {object} TimelineData
 * @property {string} title
 * @property {number} startSeconds
 * @property {number} startNanoseconds
 * @property {number} length
 * @property {number[][]} gaps for each CPU, rows of: time, length
 * @property {TaskData[]} tasks
 *
 * @typedef {{task: Task, start: number, end: number, phase: number, flags: number, detail: number}} Interval
 * @typedef {{time: number, waker: Task | undefined, cpu: number}} Wakeup
 * @typedef {{time: number, from: number, to: number, isOfWakeup: boolean}} Migration
 * @typedef {{who: Task | string, time: number, last: number}} Holder had a CPU for that time, last at that moment
 * @typedef {{cpu: number, length: number, spans: [number, number][], holders: Holder[]}} Queue a wait's time on one CPU
 */

// As in enum sched_phase, and in timeline-lanes.h.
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

/**
 * @param {number[]} numbers
 * @param {number} width of a row
 * @param {(time: number, at: number) => void} visit gets each row's time, and the index of its second number
 */
function forEachRow(numbers, width, visit) {
	for (let at = 0, time = 0; at < numbers.length; at += width) visit((time += numbers[at]), at + 1);
}

/**
 * @template T
 * @param {Map<T, number>} counts
 * @param {T} key
 */
const addTo = (counts, key, amount = 1) => counts.set(key, (counts.get(key) ?? 0) + amount);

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

	/** @type {Migration[]} */
	migrations = [];

	/** @type {Map<Task | undefined, number>} how often each has woken this one; undefined is an interrupt */
	wakers = new Map();

	/** @type {Map<Task | undefined, number>} */
	wakees = new Map();

	/** @param {Omit<TaskData, "id" | "wakeups">} data */
	constructor({ name, pid, tid, intervals, migrations }) {
		super(`${name}:${tid}`);
		this.comm = name;
		this.pid = pid < 0 ? tid : pid;
		this.tid = tid;
		forEachRow(intervals, 5, (start, at) => {
			const [phase, flags, detail] = [intervals[at + 1], intervals[at + 2], intervals[at + 3]];
			this.add({ task: this, start, end: start + intervals[at], phase, flags, detail });
		});
		forEachRow(migrations, 4, (time, at) =>
			this.migrations.push({
				time,
				from: migrations[at],
				to: migrations[at + 1],
				isOfWakeup: !!migrations[at + 2],
			}),
		);
	}

	/** @returns {(Task | undefined)[]} */
	get partners() {
		return [...this.wakers.keys(), ...this.wakees.keys()];
	}

	/**
	 * @param {number} time
	 * @returns {Wakeup | undefined} the last one up to then
	 */
	wakeupBy(time) {
		return this.wakeups[firstWhere(this.wakeups, (each) => each.time > time) - 1];
	}

	/**
	 * @param {Interval} interval
	 * @returns {Wakeup | undefined} the one that ends a sleep, or that began a wait
	 */
	wakeupOf({ start, end, phase }) {
		const time = phase === SLEEPING ? end : start;
		const wakeup = this.wakeupBy(time);
		return wakeup?.time === time ? wakeup : undefined;
	}

	/**
	 * @param {number} from
	 * @param {number} to
	 */
	migrationsIn(from, to) {
		const { migrations } = this;
		return migrations.slice(
			firstWhere(migrations, ({ time }) => time >= from),
			firstWhere(migrations, ({ time }) => time > to),
		);
	}
}

/** Its intervals are the runs of all tasks on it. */
export class Cpu extends Lane {
	/**
	 * @param {number} number
	 * @param {number[]} gaps
	 */
	constructor(number, gaps) {
		super(`CPU ${number}`);
		this.number = number;
		/** @type {number[]} */
		const intervals = [];
		forEachRow(gaps, 2, (_, at) => intervals.push(gaps[at - 1], gaps[at], RUNNING, 0, number));

		/** The times for which events are missing, as the runs of a task that stands for them. */
		this.gaps = new Task({ name: "", pid: 0, tid: 0, intervals, migrations: [] });
	}
}

export class Recording {
	/** @param {TimelineData} data */
	constructor(data) {
		const byId = new Map(data.tasks.map((task) => [task.id, new Task(task)]));
		/** @type {Map<number, number>} */
		const processTimes = new Map();
		for (const { id, wakeups } of data.tasks) {
			const task = /** @type {Task} */ (byId.get(id));
			forEachRow(wakeups, 3, (time, at) => {
				const waker = byId.get(wakeups[at]);
				task.wakeups.push({ time, waker, cpu: wakeups[at + 1] });
				if (!task.intervals.length) return;
				addTo(task.wakers, waker);
				if (waker) addTo(waker.wakees, task);
			});
			addTo(processTimes, task.pid, task.timeIn(RUNNING, 0, data.length));
		}
		/** @param {Task} task */
		const processTime = (task) => processTimes.get(task.pid) ?? 0;

		this.startSeconds = data.startSeconds;
		this.startNanoseconds = data.startNanoseconds;
		this.length = data.length;

		/** The threads of a process stay together, and the busiest process comes first. */
		this.tasks = [...byId.values()]
			.filter(({ intervals }) => intervals.length)
			.sort((a, b) => processTime(b) - processTime(a) || a.pid - b.pid || a.tid - b.tid);
		this.cpus = data.gaps.map((gaps, number) => new Cpu(number, gaps));
		const runs = this.tasks.flatMap(({ intervals }) => intervals.filter(({ phase }) => phase === RUNNING));
		for (const run of runs.sort((a, b) => a.start - b.start)) this.cpus[run.detail]?.add(run);
	}

	/**
	 * @param {number} number of a CPU
	 * @param {[number, number][]} spans
	 * @returns {Holder[]} who had it in those times, the longest first
	 */
	holdersOf(number, spans) {
		/** @type {Map<Task | string, Holder>} */
		const holders = new Map();
		/** @type {(who: Task | string, time: number, last: number) => void} */
		const add = (who, time, last) => {
			if (time > 0) holders.set(who, { who, time: time + (holders.get(who)?.time ?? 0), last });
		};
		const cpu = this.cpus.at(number) ?? new Cpu(number, [0, this.length]);
		for (const [start, end] of spans) {
			const [from, to] = [start, end].map((time) => Math.min(Math.max(time, 0), this.length));
			const missing = cpu.gaps.timeIn(RUNNING, from, to);
			for (let i = cpu.indexAt(from); cpu.intervals[i]?.start < to; i++) {
				const run = cpu.intervals[i];
				add(run.task, Math.min(run.end, to) - Math.max(run.start, from), Math.max(run.start, from));
			}
			add("events are missing", missing, to);
			add("idle", to - from - missing - cpu.timeIn(RUNNING, from, to), to);
			add("outside --time", end - start - (to - from), to);
		}
		return [...holders.values()].sort((a, b) => b.time - a.time);
	}

	/**
	 * @param {Interval} interval
	 * @returns {Queue[]} for a wait, the CPUs that it queued on, in order
	 */
	queuesOf({ task, start, end, phase, detail }) {
		if (phase !== RUNNABLE) return [];
		const moves = task.migrationsIn(start, end).filter(({ isOfWakeup }) => !isOfWakeup);
		/** @type {Map<number, [number, number][]>} */
		const spansByCpu = new Map();
		for (let i = 0; i <= moves.length; i++) {
			const [cpu, from, to] = [moves[i]?.from ?? detail, moves[i - 1]?.time ?? start, moves[i]?.time ?? end];
			if (from < to) spansByCpu.set(cpu, [...(spansByCpu.get(cpu) ?? []), [from, to]]);
		}
		return [...spansByCpu].map(([cpu, spans]) => {
			const length = spans.reduce((sum, [from, to]) => sum + to - from, 0);
			return { cpu, length, spans, holders: this.holdersOf(cpu, spans) };
		});
	}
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
