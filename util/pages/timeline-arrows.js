// SPDX-License-Identifier: GPL-2.0
// The wakeups of a timeline, as arrows between its lanes.
import { RUNNABLE, Task, firstWhere } from "./timeline-lanes.js";

/** More arrows than this would hide the lanes. */
const MAX_ARROWS = 150;

/**
 * From the waker, as it wakes a task, to where that task starts to run. Of a selected task, only its own.
 * @param {import("./timeline-canvas.js").Timeline} timeline
 * @returns {[number, number, number, number][] | null} times and rows; null if there are too many
 */
export function findArrows({ lanes, selected, from, to }) {
	const rows = new Map(lanes.map((lane, row) => [lane, row]));
	/** @type {[number, number, number, number][]} */
	const arrows = [];
	for (const [lane, row] of rows) {
		if (!(lane instanceof Task)) continue;
		const { wakeups } = lane;
		for (let i = firstWhere(wakeups, ({ time }) => time >= from); wakeups[i]?.time <= to; i++) {
			const { time, waker } = wakeups[i];
			if (selected && lane !== selected && waker !== selected) continue;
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
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} tipX
 * @param {number} tipY
 */
export function paintArrow(context, x, y, tipX, tipY) {
	const angle = Math.atan2(tipY - y, tipX - x);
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
