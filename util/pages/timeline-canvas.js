// SPDX-License-Identifier: GPL-2.0
// What is on view in a timeline, and how its lanes are drawn.
import { FILL_INK, Surface, clamp, element, hashOf, shade, themed, timeTicks } from "./page.js";
import { Cpu, GUESSED, Lane, RUNNABLE, RUNNING, Task, firstWhere } from "./timeline-lanes.js";
import { findArrows, paintArrow } from "./timeline-arrows.js";
import { formatTime, stateOf } from "./timeline-text.js";

/** @typedef {import("./timeline-lanes.js").Interval} Interval */

export const LANE_HEIGHT = 22;
export const AXIS_HEIGHT = 24;
const MAX_NAME_WIDTH = 220;
const BAR_HEIGHT = 16;
const WAIT_HEIGHT = 8;
const LINE_HEIGHT = 4;
const TEXT_HEIGHT = 12;
const SHORTEST_VIEW = 200;

/** The CPUs' lanes stay in view, and get thinner where they would take more than this part of it. */
const MAX_PINNED_SHARE = 0.45;

export class Timeline {
	surface = new Surface("lanes");
	from = 0;
	showsWakeups = true;
	showsText = true; // in the lane that is being painted

	/** @type {Cpu[]} the lanes that do not scroll */
	pinned = [];

	/** @type {Lane[]} those that do, from the top down */
	lanes = [];

	/** @type {Set<Lane>} the tasks that are shown only for their partners' sake */
	bystanders = new Set();

	/** @type {Task | undefined} */
	selected;

	/** @type {Lane[]} the selected task's runs, by CPU */
	selectedRuns = [];

	/** @type {import("./timeline-lanes.js").Queue[]} of the marked interval */
	queues = [];

	/** @type {Interval | undefined} */
	marked;

	/** @type {[number, number] | undefined} the times between which the mouse is being dragged */
	band;

	/** @type {Map<string | Task, string>} by a variable of the style sheet, or a task; for one painting */
	colours = new Map();

	/** @param {import("./timeline-lanes.js").Recording} recording */
	constructor(recording) {
		this.recording = recording;
		this.length = this.to = recording.length;
	}

	/**
	 * @param {Task | undefined} task
	 * @param {Interval | undefined} interval
	 */
	select(task, interval) {
		this.selected = task;
		this.marked = interval;
		this.queues = interval ? this.recording.queuesOf(interval) : [];
		this.selectedRuns = this.recording.cpus.map(({ name }) => new Lane(name));
		for (const run of task?.intervals ?? []) if (run.phase === RUNNING) this.selectedRuns[run.detail]?.add(run);
	}

	/**
	 * @param {number} from
	 * @param {number} to
	 */
	setRange(from, to) {
		const length = Math.min(Math.max(to - from, SHORTEST_VIEW), this.length);
		this.from = clamp((from + to - length) / 2, 0, this.length - length);
		this.to = this.from + length;
	}

	get nameWidth() {
		return Math.min(MAX_NAME_WIDTH, Math.round(0.3 * this.surface.width));
	}

	get pinnedRoom() {
		return MAX_PINNED_SHARE * element("scroller").clientHeight;
	}

	/** Where not all CPUs have room, this leaves only those that the marked wait queued on. */
	pinQueues() {
		const queued = this.pinned.filter(({ number }) => this.queues.some(({ cpu }) => cpu === number));
		if (queued.length && this.pinned.length * LANE_HEIGHT > this.pinnedRoom) this.pinned = queued;
	}

	get pinnedLaneHeight() {
		return Math.min(LANE_HEIGHT, this.pinnedRoom / this.pinned.length);
	}

	/** Where the lanes that scroll begin. */
	get top() {
		return AXIS_HEIGHT + Math.ceil(this.pinned.length * this.pinnedLaneHeight);
	}

	get pixelTime() {
		return (this.to - this.from) / Math.max(this.surface.width - this.nameWidth, 1);
	}

	/** @param {number} time */
	xOf(time) {
		return this.nameWidth + (time - this.from) / this.pixelTime;
	}

	/** @param {number} x */
	timeAt(x) {
		return this.from + (x - this.nameWidth) * this.pixelTime;
	}

	/**
	 * @param {number} y
	 * @returns {Lane | undefined}
	 */
	laneAt(y) {
		if (y < this.top) return this.pinned[Math.floor((y - AXIS_HEIGHT) / this.pinnedLaneHeight)];
		return this.lanes[Math.floor((y + element("scroller").scrollTop - this.top) / LANE_HEIGHT)];
	}

	fitExtent() {
		element("extent").style.height = `${this.top + (this.lanes.length + 1) * LANE_HEIGHT}px`;
	}

	/**
	 * Scrolls no more than it takes to show the lane, and its neighbours if there is room.
	 * @param {Lane} lane
	 */
	scrollTo(lane) {
		const scroller = element("scroller");
		const [row, room] = [this.lanes.indexOf(lane), scroller.clientHeight - this.top];
		if (row < 0) return;
		this.fitExtent();
		scroller.scrollTop = clamp(scroller.scrollTop, (row + 2) * LANE_HEIGHT - room, (row - 1) * LANE_HEIGHT);
	}

	/** @param {string | Task} what */
	colour(what) {
		const colour =
			this.colours.get(what) ?? (what instanceof Task ? shade(360 * hashOf(what.name), 60) : themed(what));
		this.colours.set(what, colour);
		return colour;
	}

	/**
	 * @param {Lane} lane
	 * @param {Interval} interval
	 */
	runColour(lane, { task, start, end, detail }) {
		if (lane === task) return this.colour(task.tid ? "running" : "unknown");
		if (!this.selected) return this.colour(task);
		if (task === this.selected && !(lane instanceof Cpu)) return this.colour("running");
		const spans = this.queues.find(({ cpu }) => cpu === detail)?.spans;
		return this.colour(spans?.some(([from, to]) => start < to && from < end) ? task : "rule");
	}

	/**
	 * @param {Lane} lane
	 * @param {Interval} interval
	 * @param {number} middle
	 */
	paintInterval(lane, interval, middle) {
		const { surface } = this;
		const { task, phase } = interval;
		const x = this.xOf(Math.max(interval.start, this.from));
		const width = this.xOf(Math.min(interval.end, this.to)) - x;
		const height = phase === RUNNING ? BAR_HEIGHT : phase === RUNNABLE ? WAIT_HEIGHT : LINE_HEIGHT;
		const colour = phase === RUNNING ? this.runColour(lane, interval) : this.colour(stateOf(interval));

		surface.context.globalAlpha = interval.flags & GUESSED ? 0.55 : 1;
		surface.fill(colour, x, middle - height / 2, width, height);
		surface.context.globalAlpha = 1;
		if (phase === RUNNING) {
			const text = !task.tid ? "no events" : lane === task ? `CPU ${interval.detail}` : task.name;
			const ink = colour === this.colour("rule") ? this.colour("faint") : FILL_INK;
			if (this.showsText && (lane !== task || width > 50))
				surface.label(task.tid ? ink : this.colour("ink"), text, x + 3, middle + 1, width - 6);
		}
		if (interval === this.marked) {
			surface.context.strokeStyle = this.colour("ink");
			surface.context.strokeRect(x, middle - BAR_HEIGHT / 2 - 1, width, BAR_HEIGHT + 2);
		}
	}

	/**
	 * One pixel that has several intervals, as a bar of how much of it was running and runnable.
	 * @param {Lane} lane
	 * @param {number} x
	 * @param {Interval} first the one whose colour it gets, unless another covers its middle
	 * @param {number} middle
	 */
	paintColumn(lane, x, first, middle) {
		const [running, runnable] = [RUNNING, RUNNABLE].map(
			(phase) => lane.timeIn(phase, this.timeAt(x), this.timeAt(x + 1)) / this.pixelTime,
		);
		const runHeight =
			running &&
			Math.max(running * BAR_HEIGHT, lane instanceof Task || lane instanceof Cpu ? LINE_HEIGHT : BAR_HEIGHT);
		const waitHeight = runnable && runHeight + Math.max(runnable * WAIT_HEIGHT, 1);
		/** @type {[string, number][]} */
		const bars = [
			[this.colour("sleeping"), lane instanceof Task && lane.tid ? LINE_HEIGHT : 0],
			[this.colour("runnable"), Math.min(waitHeight, BAR_HEIGHT)],
			[this.runColour(lane, lane.intervalAt(this.timeAt(x + 0.5)) ?? first), runHeight],
		];
		for (const [colour, height] of bars) if (height) this.surface.fill(colour, x, middle - height / 2, 1, height);
	}

	/**
	 * Takes a few steps for each pixel, however many intervals there are.
	 * @param {Lane} lane
	 * @param {number} middle
	 */
	paintIntervals(lane, middle) {
		const { intervals } = lane;
		for (let index = lane.indexAt(this.from); index < intervals.length && intervals[index].start < this.to;) {
			const interval = intervals[index++];
			if (interval.end - interval.start >= this.pixelTime) {
				this.paintInterval(lane, interval, middle);
			} else {
				const x = Math.floor(this.xOf(Math.max(interval.start, this.from)));
				this.paintColumn(lane, x, interval, middle);
				index = Math.max(index, lane.indexAt(this.timeAt(x + 1)));
			}
		}
	}

	/**
	 * A wedge for each pixel in which the task moved to another CPU.
	 * @param {Task} task
	 * @param {number} middle
	 */
	paintMigrations({ migrations }, middle) {
		const { context } = this.surface;
		/** @param {number} since */
		const next = (since) => migrations.at(firstWhere(migrations, ({ time }) => time >= since))?.time ?? Infinity;
		context.fillStyle = this.colour("migration");
		context.beginPath();
		for (let time = next(this.from); time <= this.to; time = next(time + this.pixelTime)) {
			const [x, y] = [this.xOf(time), middle - LANE_HEIGHT / 2];
			context.moveTo(x - 3, y);
			context.lineTo(x + 3, y);
			context.lineTo(x, y + 5);
		}
		context.fill();
	}

	/**
	 * Over all runs go those of the selected task, and the time that the marked wait queued here.
	 * @param {Cpu} cpu
	 * @param {number} middle
	 */
	paintCpu(cpu, middle) {
		this.paintIntervals(cpu.gaps, middle);
		this.paintIntervals(cpu, middle);
		if (this.selected) this.paintIntervals(this.selectedRuns[cpu.number], middle);
		for (const span of this.queues.find((queue) => queue.cpu === cpu.number)?.spans ?? []) {
			const [left, right] = span.map((time) => this.xOf(clamp(time, this.from, this.to)));
			const height = this.showsText ? LINE_HEIGHT : WAIT_HEIGHT;
			this.surface.fill(this.colour("runnable"), left, middle + LANE_HEIGHT / 2 - height, right - left, height);
		}
	}

	/**
	 * @param {Lane} lane
	 * @param {number} middle
	 */
	paintName(lane, middle) {
		const { surface, nameWidth } = this;
		const busy = `${Math.round((100 * lane.timeIn(RUNNING, this.from, this.to)) / (this.to - this.from))}%`;
		const hasRoom = nameWidth === MAX_NAME_WIDTH;
		const ink = this.colour(this.bystanders.has(lane) ? "faint" : "ink");
		surface.label(ink, lane.name, hasRoom ? 12 : 4, middle + 1, nameWidth - (hasRoom ? 52 : 6));
		if (hasRoom) surface.label(this.colour("faint"), busy.padStart(4), nameWidth - 36, middle + 1, 32);
	}

	/**
	 * @param {Lane} lane
	 * @param {number} middle
	 */
	paintLane(lane, middle) {
		const { surface } = this;
		if (lane === this.selected)
			surface.fill(this.colour("wash"), 0, middle - LANE_HEIGHT / 2, surface.width, LANE_HEIGHT);
		if (lane instanceof Cpu) this.paintCpu(lane, middle);
		else this.paintIntervals(lane, middle);
		if (lane instanceof Task) this.paintMigrations(lane, middle);
		this.paintName(lane, middle);
	}

	/** Thin lanes are painted as any other, but squeezed, and only some of them are named. */
	paintPinned() {
		const { surface, pinnedLaneHeight: height } = this;
		const namedEvery = 2 ** Math.max(Math.ceil(Math.log2(TEXT_HEIGHT / height)), 0);
		this.showsText = height > 0.8 * LANE_HEIGHT;
		for (const [row, cpu] of this.pinned.entries()) {
			const middle = AXIS_HEIGHT + (row + 0.5) * height;
			surface.context.save();
			surface.context.transform(1, 0, 0, height / LANE_HEIGHT, 0, middle);
			this.paintCpu(cpu, 0);
			surface.context.restore();
			if (row % namedEvery === 0) this.paintName(cpu, Math.max(middle, AXIS_HEIGHT + TEXT_HEIGHT / 2));
		}
		this.showsText = true;
		if (this.pinned.length) surface.fill(this.colour("faint"), 0, this.top - 1, surface.width, 1);
	}

	/** @returns {[number, string][]} round times of the recording's own clock */
	ticks() {
		const offset = this.recording.startNanoseconds;
		const width = this.surface.width - this.nameWidth;
		const decimals = this.pixelTime < 10 ? 9 : 6;
		return timeTicks(this.from + offset, this.to + offset, decimals > 6 ? 0.8 * width : width).map(([time]) => [
			time - offset,
			formatTime(this.recording, time - offset, decimals),
		]);
	}

	/** @returns {boolean} whether arrows were left out */
	paint() {
		const { surface, top } = this;
		this.fitExtent();
		const { scrollTop, clientHeight } = element("scroller");
		/** @param {number} row */
		const middleOf = (row) => top + (row + 0.5) * LANE_HEIGHT - scrollTop;
		surface.clear(clientHeight);
		this.colours.clear();

		const ticks = this.ticks();
		for (const [time] of ticks) surface.fill(this.colour("panel"), Math.round(this.xOf(time)), 0, 1, clientHeight);
		for (
			let row = Math.floor(scrollTop / LANE_HEIGHT);
			row < this.lanes.length && middleOf(row - 1) < clientHeight;
			row++
		) {
			const [lane, above] = [this.lanes[row], this.lanes[row - 1]];
			if (row && lane instanceof Task && !(above instanceof Task && above.pid === lane.pid))
				surface.fill(this.colour("panel"), 0, middleOf(row - 0.5), surface.width, 1);
			this.paintLane(lane, middleOf(row));
		}
		const arrows = this.showsWakeups ? findArrows(this) : [];
		surface.context.strokeStyle = surface.context.fillStyle = this.colour("ink");
		for (const [time, row, tipTime, tipRow] of arrows ?? [])
			paintArrow(surface.context, this.xOf(time), middleOf(row), this.xOf(tipTime), middleOf(tipRow));

		surface.fill(this.colour("paper"), 0, 0, surface.width, top);
		this.paintPinned();
		surface.fill(this.colour("panel"), 0, 0, surface.width, AXIS_HEIGHT);
		for (const [time, text] of ticks) {
			surface.fill(this.colour("rule"), Math.round(this.xOf(time)), 0, 1, AXIS_HEIGHT);
			surface.label(this.colour("faint"), text, this.xOf(time) + 4, AXIS_HEIGHT / 2 + 1, 130);
		}
		const [left, right] = (this.band ?? [0, 0]).map((time) => this.xOf(time));
		surface.fill(this.colour("wash"), left, 0, right - left, clientHeight);
		return !arrows;
	}
}
