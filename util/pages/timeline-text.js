// SPDX-License-Identifier: GPL-2.0
// A timeline in words. Times, lengths and names are written as perf sched latency prints them.
import { formatCount, matcher } from "./page.js";
import { CUT, GUESSED, PREEMPTED, RUNNABLE, RUNNING, SLEEPING, Task } from "./timeline-lanes.js";

/**
 * @typedef {import("./timeline-lanes.js").Interval} Interval
 * @typedef {import("./timeline-lanes.js").Recording} Recording
 */

const NAMED_HOLDERS = 2;

/** @param {Interval} interval */
export function stateOf({ phase, detail }) {
	if (phase === SLEEPING) return String.fromCharCode(detail) === "D" ? "blocked" : "sleeping";
	return phase === RUNNING ? "running" : phase === RUNNABLE ? "runnable" : "unknown";
}

/** @param {number} nanoseconds */
export function formatLength(nanoseconds) {
	if (nanoseconds < 1e3) return `${Math.round(nanoseconds)} ns`;
	const [size, unit] = nanoseconds < 1e6 ? [1e3, "us"] : nanoseconds < 1e9 ? [1e6, "ms"] : [1e9, "s"];
	return `${(nanoseconds / size).toFixed(3)} ${unit}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export const formatPart = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

/**
 * @param {Recording} recording
 * @param {number} time
 * @returns {string} in the recording's own seconds
 */
export function formatTime({ startSeconds, startNanoseconds }, time, decimals = 6) {
	const since = startNanoseconds + Math.round(time);
	const seconds = Math.floor(since / 1e9);
	const fraction = String(since - seconds * 1e9).padStart(9, "0");
	return `${startSeconds + seconds}.${fraction.slice(0, decimals)}`;
}

/**
 * @param {Recording} recording
 * @param {string} text as formatTime() gives it
 * @returns {number} NaN if it is no time
 */
export function parseTime({ startSeconds, startNanoseconds }, text) {
	const [, seconds, fraction] = /^(\d+)\.?(\d{0,9})$/.exec(text) ?? ["", "NaN", ""];
	return (Number(seconds) - startSeconds) * 1e9 + Number(fraction.padEnd(9, "0")) - startNanoseconds;
}

/** @param {Interval} interval */
export function describeState(interval) {
	const { start, end, phase, flags, detail } = interval;
	const length = `${flags & CUT ? "at least " : ""}${formatLength(end - start)}`;
	const where =
		phase === SLEEPING ? ` (${String.fromCharCode(detail)})` : phase === RUNNING ? ` on CPU ${detail}` : "";
	return `${stateOf(interval)}${where} for ${length}`;
}

/** @param {import("./timeline-lanes.js").Holder} holder */
export const holderName = ({ who }) => (who instanceof Task ? who.name : `(${who})`);

/**
 * @param {import("./timeline-lanes.js").Queue} queue
 * @returns {string} those who held its CPU longest
 */
function describeHolders({ length, holders }) {
	const named = holders.slice(0, NAMED_HOLDERS).map((each) => `${holderName(each)} ${formatPart(each.time, length)}`);
	const nrOthers = holders.length - named.length;
	return `behind ${named.join(", ")}${nrOthers ? ` and ${formatCount(nrOthers, "other")}` : ""}`;
}

/**
 * @param {Recording} recording
 * @param {Interval} interval
 * @returns {[string, string][]} when it began and ended, and why
 */
export function describeCauses(recording, interval) {
	const { task, start, end, phase, flags } = interval;
	const wakeup = task.wakeupOf(interval);
	/** @type {[string, string][]} */
	const facts = [["Time", `${formatTime(recording, start)},${formatTime(recording, end)}`]];
	if (phase === RUNNABLE && flags & PREEMPTED) facts.push(["After", "a preemption"]);
	else if (wakeup) facts.push(["Woken by", wakeup.waker?.name ?? `an interrupt on CPU ${wakeup.cpu}`]);
	if (flags & GUESSED) facts.push(["Guessed", "events are missing"]);
	return facts;
}

/**
 * @param {Recording} recording
 * @param {Interval} interval
 * @returns {[string, string][]} for each CPU that it queued on
 */
export const describeQueues = (recording, interval) =>
	recording
		.queuesOf(interval)
		.map((queue) => [`On CPU ${queue.cpu}`, `${formatLength(queue.length)} ${describeHolders(queue)}`]);

/**
 * @param {Task} task
 * @param {number} from
 * @param {number} to
 * @returns {[string, string][]}
 */
export const describeTask = (task, from, to) => [
	["Process", String(task.pid)],
	["Running", formatLength(task.timeIn(RUNNING, from, to))],
	["Runnable", formatLength(task.timeIn(RUNNABLE, from, to))],
	["Migrations", String(task.migrationsIn(from, to).length)],
];

/**
 * Besides a part of a name or a regular expression, this takes a pid or a tid, and a task as perf prints it:
 * gzip:(4), gzip:12, gzip[12], gzip[12/10], gzip 12 or gzip 10/12.
 * @param {string} typed
 * @returns {(task: Task) => boolean}
 */
export function taskMatcher(typed) {
	const text = typed.trim();
	const group = /^(.+):\(\d+\)$/.exec(text);
	const bracketed = /\[(\d+)(?:\/-?\d+)?\]$/.exec(text);
	const named = /^(.+?)(?::| +(?:\d+\/)?)(\d+)$/.exec(text);
	const matches = matcher(text);

	if (/^\d+$/.test(text)) return ({ pid, tid }) => pid === Number(text) || tid === Number(text);
	if (group) return ({ comm }) => comm === group[1];
	if (bracketed) return ({ tid }) => tid === Number(bracketed[1]);
	if (named) return ({ comm, tid }) => (tid === Number(named[2]) && comm.startsWith(named[1])) || matches(comm);
	return ({ comm, name }) => matches(comm) || matches(name);
}
