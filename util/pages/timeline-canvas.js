// SPDX-License-Identifier: GPL-2.0
// What is on view in a timeline, and how its lanes are drawn.
import { FILL_INK, Surface, clamp, element, hashOf, shade, themed, timeTicks } from "./page.js";
import { GUESSED, RUNNABLE, RUNNING, SLEEPING, Task, firstWhere } from "./timeline-lanes.js";

/**
 * @typedef {import("./timeline-lanes.js").Interval} Interval
 * @typedef {import("./timeline-lanes.js").Lane} Lane
 */

export const LANE_HEIGHT = 22;
export const AXIS_HEIGHT = 24;
export const NAME_WIDTH = 220;
const BAR_HEIGHT = 16;
const WAIT_HEIGHT = 8;
const LINE_HEIGHT = 4;
const SHORTEST_VIEW = 200;

/** More arrows than this would hide the lanes. */
const MAX_ARROWS = 150;

/** @param {Interval} interval */
export function stateOf({ phase, detail }) {
	if (phase === SLEEPING) return String.fromCharCode(detail) === "D" ? "blocked" : "sleeping";
	return phase === RUNNING ? "running" : phase === RUNNABLE ? "runnable" : "unknown";
}

export class Timeline {
	surface = new Surface("lanes");
	from = 0;
	showsWakeups = true;

	/** @type {Lane[]} from the top down */
	lanes = [];

	/** @type {Task | undefined} */
	selected;

	/** @type {Interval | undefined} */
	marked;

	/** @type {[number, number] | undefined} the times between which the mouse is being dragged */
	band;

	/** @type {Map<string | Task, string>} by a variable of the style sheet, or a task; for one painting */
	colours = new Map();

	/** @param {number} length */
	constructor(length) {
		this.length = this.to = length;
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

	/** @param {Lane[]} lanes */
	setLanes(lanes) {
		this.lanes = lanes;
		element("extent").style.height = `${AXIS_HEIGHT + (lanes.length + 1) * LANE_HEIGHT}px`;
	}

	get pixelTime() {
		return (this.to - this.from) / Math.max(this.surface.width - NAME_WIDTH, 1);
	}

	/** @param {number} time */
	xOf(time) {
		return NAME_WIDTH + (time - this.from) / this.pixelTime;
	}

	/** @param {number} x */
	timeAt(x) {
		return this.from + (x - NAME_WIDTH) * this.pixelTime;
	}

	/**
	 * @param {number} y
	 * @returns {Lane | undefined}
	 */
	laneAt(y) {
		if (y < AXIS_HEIGHT) return undefined;
		return this.lanes[Math.floor((y + element("scroller").scrollTop - AXIS_HEIGHT) / LANE_HEIGHT)];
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
	runColour(lane, { task }) {
		if (lane === task) return this.colour("running");
		return this.colour(!this.selected || task === this.selected ? task : "rule");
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
			const text = lane === task ? `CPU ${interval.detail}` : task.name;
			const ink = colour === this.colour("rule") ? this.colour("faint") : FILL_INK;
			if (lane !== task || width > 50) surface.label(ink, text, x + 3, middle + 1, width - 6);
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
	 * @param {Interval} first
	 * @param {number} middle
	 */
	paintColumn(lane, x, first, middle) {
		const [running, runnable] = [RUNNING, RUNNABLE].map(
			(phase) => lane.timeIn(phase, this.timeAt(x), this.timeAt(x + 1)) / this.pixelTime,
		);
		const runHeight = running && Math.max(running * BAR_HEIGHT, LINE_HEIGHT);
		const waitHeight = runnable && runHeight + Math.max(runnable * WAIT_HEIGHT, 1);
		/** @type {[string, number][]} */
		const bars = [
			[this.colour("sleeping"), lane instanceof Task ? LINE_HEIGHT : 0],
			[this.colour("runnable"), Math.min(waitHeight, BAR_HEIGHT)],
			[this.runColour(lane, first), runHeight],
		];
		for (const [colour, height] of bars) if (height) this.surface.fill(colour, x, middle - height / 2, 1, height);
	}

	/**
	 * Takes a few steps for each pixel, however many intervals there are.
	 * @param {Lane} lane
	 * @param {number} middle
	 */
	paintLane(lane, middle) {
		const { surface } = this;
		const { intervals } = lane;
		if (lane === this.selected)
			surface.fill(this.colour("wash"), 0, middle - LANE_HEIGHT / 2, surface.width, LANE_HEIGHT);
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

		const busy = `${Math.round((100 * lane.timeIn(RUNNING, this.from, this.to)) / (this.to - this.from))}%`;
		surface.label(this.colour("ink"), lane.name, 12, middle + 1, NAME_WIDTH - 52);
		surface.label(this.colour("faint"), busy.padStart(4), NAME_WIDTH - 36, middle + 1, 32);
	}

	/**
	 * From the waker, as it wakes a task, to where that task starts to run. Of a selected task, only its own.
	 * @returns {[number, number, number, number][] | null} times and rows; null if there are too many
	 */
	arrows() {
		const rows = new Map(this.lanes.map((lane, row) => [lane, row]));
		/** @type {[number, number, number, number][]} */
		const arrows = [];
		for (const [lane, row] of rows) {
			if (!(lane instanceof Task)) continue;
			const { wakeups } = lane;
			for (let i = firstWhere(wakeups, ({ time }) => time >= this.from); wakeups[i]?.time <= this.to; i++) {
				const { time, waker } = wakeups[i];
				if (this.selected && lane !== this.selected && waker !== this.selected) continue;
				const wakerRow = waker && rows.get(waker);
				if (wakerRow === undefined) continue;
				const wait = lane.intervalAt(time);
				if (arrows.push([time, wakerRow, wait?.phase === RUNNABLE ? wait.end : time, row]) > MAX_ARROWS)
					return null;
			}
		}
		return arrows;
	}

	/**
	 * @param {number} x
	 * @param {number} y
	 * @param {number} tipX
	 * @param {number} tipY
	 */
	paintArrow(x, y, tipX, tipY) {
		const { context } = this.surface;
		const angle = Math.atan2(tipY - y, tipX - x);
		context.strokeStyle = context.fillStyle = this.colour("ink");
		context.beginPath();
		context.moveTo(x, y);
		context.lineTo(tipX, tipY);
		context.stroke();
		context.beginPath();
		context.arc(x, y, 2, 0, 2 * Math.PI);
		context.moveTo(tipX, tipY);
		for (const turn of [-0.45, 0.45])
			context.lineTo(tipX - 7 * Math.cos(angle + turn), tipY - 7 * Math.sin(angle + turn));
		context.fill();
	}

	/** @returns {boolean} whether arrows were left out */
	paint() {
		const { surface } = this;
		const { scrollTop, clientHeight } = element("scroller");
		/** @param {number} row */
		const middleOf = (row) => AXIS_HEIGHT + (row + 0.5) * LANE_HEIGHT - scrollTop;
		surface.clear(clientHeight);
		this.colours.clear();

		const ticks = timeTicks(this.from, this.to, surface.width - NAME_WIDTH);
		for (const [time] of ticks) surface.fill(this.colour("panel"), Math.round(this.xOf(time)), 0, 1, clientHeight);
		for (
			let row = Math.floor(scrollTop / LANE_HEIGHT);
			row < this.lanes.length && middleOf(row - 1) < clientHeight;
			row++
		) {
			const [lane, above] = [this.lanes[row], this.lanes[row - 1]];
			if (lane instanceof Task && !(above instanceof Task && above.pid === lane.pid))
				surface.fill(
					this.colour(above instanceof Task ? "panel" : "faint"),
					0,
					middleOf(row - 0.5),
					surface.width,
					1,
				);
			this.paintLane(lane, middleOf(row));
		}
		const arrows = this.showsWakeups ? this.arrows() : [];
		for (const [time, row, tipTime, tipRow] of arrows ?? [])
			this.paintArrow(this.xOf(time), middleOf(row), this.xOf(tipTime), middleOf(tipRow));

		surface.fill(this.colour("panel"), 0, 0, surface.width, AXIS_HEIGHT);
		for (const [time, text] of ticks) {
			surface.fill(this.colour("rule"), Math.round(this.xOf(time)), 0, 1, AXIS_HEIGHT);
			surface.label(this.colour("faint"), text, this.xOf(time) + 4, AXIS_HEIGHT / 2 + 1, 110);
		}
		const [left, right] = (this.band ?? [0, 0]).map((time) => this.xOf(time));
		surface.fill(this.colour("wash"), left, 0, right - left, clientHeight);
		return !arrows;
	}
}
