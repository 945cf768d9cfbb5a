// SPDX-License-Identifier: GPL-2.0
// The timeline page: turns the mouse and the keys into changes of the view, and puts intervals into words.
import { bindKeys, choosableRow, element, keepPainted, make, matcher, readData, scrollToRow } from "./page.js";
import { formatCount, formatDuration, hideTooltip, searchBox, showHeading, showLegend } from "./page.js";
import { showTooltip, themed } from "./page.js";
import { CUT, GUESSED, PREEMPTED, RUNNABLE, RUNNING, SLEEPING, Task } from "./timeline-lanes.js";
import { cpuLanes, readTasks, worstLatencies } from "./timeline-lanes.js";
import { AXIS_HEIGHT, LANE_HEIGHT, NAME_WIDTH, Timeline, stateOf } from "./timeline-canvas.js";

/** @typedef {import("./timeline-lanes.js").Interval} Interval */

const LATENCY_ROWS = 100;
const ZOOM_STEP = 2;
const DRAG_PIXELS = 4;

const data = /** @type {import("./timeline-lanes.js").TimelineData} */ (readData());
const tasks = readTasks(data);
const cpus = cpuLanes(tasks, data.cpuCount);
const timeline = new Timeline(data.length);
let showsTable = innerWidth > 900;

/** @type {Interval[]} */
let latencies = [];

/** @param {Interval} interval */
function describeState(interval) {
	const { start, end, phase, flags, detail } = interval;
	const length = `${flags & CUT ? "at least " : ""}${formatDuration(end - start)}`;
	const where =
		phase === SLEEPING ? ` (${String.fromCharCode(detail)})` : phase === RUNNING ? ` on CPU ${detail}` : "";
	return `${stateOf(interval)}${where} for ${length}`;
}

/**
 * @param {Interval} interval
 * @returns {[string, string][]} why it was runnable, and who had the CPU as it came to run
 */
function describeCauses({ task, start, end, phase, flags, detail }) {
	const wakeup = task.wakeupAt(phase === SLEEPING ? end : start);
	const ahead = phase === RUNNABLE ? cpus[detail]?.intervalAt(end - 1) : undefined;
	/** @type {[string, string][]} */
	const facts = [];
	if (phase === RUNNABLE && flags & PREEMPTED) facts.push(["After", "a preemption"]);
	else if (wakeup) facts.push(["Woken by", wakeup.waker?.name ?? `an interrupt on CPU ${wakeup.cpu}`]);
	if (ahead) facts.push(["Behind", `${ahead.task.name} on CPU ${detail}`]);
	if (flags & GUESSED) facts.push(["Guessed", "events are missing"]);
	return facts;
}

/**
 * @param {import("./timeline-lanes.js").Lane} lane
 * @returns {[string, string][]}
 */
function describeLane(lane) {
	/** @param {number} phase */
	const timeOnView = (phase) => formatDuration(lane.timeIn(phase, timeline.from, timeline.to));
	if (!(lane instanceof Task)) return [["Busy", timeOnView(RUNNING)]];
	return [
		["Process", String(lane.pid)],
		["Running", timeOnView(RUNNING)],
		["Runnable", timeOnView(RUNNABLE)],
	];
}

function describeSelection() {
	const { selected, marked } = timeline;
	if (!selected) return "";
	const facts = (marked ? describeCauses(marked) : describeLane(selected)).map(
		([term, text]) => `${term.toLowerCase()} ${text}`,
	);
	return `${selected.name}: ${[...(marked ? [describeState(marked)] : []), ...facts].join(" · ")}`;
}

function refresh() {
	const { showsWakeups } = timeline;
	for (const [id, isOn] of Object.entries({ showsWakeups, showsTable })) element(id).ariaPressed = String(isOn);
	element("table").hidden = !showsTable;
	const lacksArrows = timeline.paint();
	element("status").textContent =
		describeSelection() || (lacksArrows ? "Zoom in, or select a task, to see wakeups." : "");
	element("range").textContent = `${formatDuration(timeline.to - timeline.from)} on view`;
	[...element("latencies").children].forEach(
		(row, i) => (row.ariaSelected = String(latencies[i] === timeline.marked)),
	);
}

/**
 * @param {Task | undefined} task
 * @param {Interval} [interval]
 */
function select(task, interval) {
	timeline.selected = task;
	timeline.marked = interval;
	refresh();
}

/** @param {Task} task */
function scrollToTask(task) {
	scrollToRow(timeline.lanes.indexOf(task) * LANE_HEIGHT, 2 * LANE_HEIGHT);
}

/** @param {Interval | undefined} interval */
function goTo(interval) {
	if (!interval) return;
	const margin = (interval.end - interval.start) / 2;
	timeline.setRange(interval.start - margin, interval.end + margin);
	if (timeline.lanes.includes(interval.task)) scrollToTask(interval.task);
	select(interval.task, interval);
}

/** @param {number} step */
function moveToLatency(step) {
	const at = latencies.findIndex((wait) => wait === timeline.marked);
	goTo(latencies.at((at < 0 ? Math.min(step, 0) : at + step) % latencies.length));
}

/** @param {number} step */
function moveToTask(step) {
	const lane = timeline.lanes[timeline.selected ? timeline.lanes.indexOf(timeline.selected) + step : cpus.length];
	if (!(lane instanceof Task)) return;
	scrollToTask(lane);
	select(lane);
}

/** @param {string} text */
function filterTasks(text) {
	const matches = matcher(text);
	const shown = tasks.filter(({ name }) => matches(name));
	searchBox.value = text;
	timeline.setLanes([...cpus, ...shown]);
	latencies = worstLatencies(shown, LATENCY_ROWS);
	const rows = latencies.map((wait) => {
		const texts = [formatDuration(wait.end - wait.start), formatDuration(wait.start), wait.task.name];
		return choosableRow(
			texts.map((each) => make("td", each)),
			() => goTo(wait),
		);
	});
	element("latencies").replaceChildren(...rows);
	select(undefined);
}

/**
 * @param {number} factor for the length of time on view
 * @param {number} [pivot] the time that stays where it is
 */
function zoom(factor, pivot = (timeline.from + timeline.to) / 2) {
	timeline.setRange(pivot + (timeline.from - pivot) * factor, pivot + (timeline.to - pivot) * factor);
	refresh();
}

/** @param {number} pixels */
function pan(pixels) {
	const shift = pixels * timeline.pixelTime;
	timeline.setRange(timeline.from + shift, timeline.to + shift);
	refresh();
}

function reset() {
	timeline.setRange(0, data.length);
	filterTasks("");
}

function undo() {
	if (timeline.selected) select(undefined);
	else if (searchBox.value) filterTasks("");
	else reset();
}

/** @param {MouseEvent} event */
function pointedAt({ offsetX, offsetY }) {
	const lane = timeline.laneAt(offsetY);
	return { lane, interval: offsetX < NAME_WIDTH ? undefined : lane?.intervalAt(timeline.timeAt(offsetX)) };
}

/** @param {MouseEvent} event */
function hover(event) {
	const { lane, interval } = pointedAt(event);
	timeline.surface.canvas.style.cursor = event.offsetY < AXIS_HEIGHT ? "col-resize" : "";
	if (interval) {
		const since = `${((data.start + interval.start) / 1e9).toFixed(6)} s`;
		showTooltip(event, interval.task.name, [
			["Was", describeState(interval)],
			["Since", since],
			...describeCauses(interval),
		]);
	} else if (lane && event.offsetX < NAME_WIDTH) {
		showTooltip(event, lane.name, describeLane(lane));
	} else {
		hideTooltip();
	}
}

/** @param {PointerEvent} down */
function drag(down) {
	const { canvas } = timeline.surface;
	const selectsRange = down.shiftKey || down.offsetY < AXIS_HEIGHT;
	const anchor = timeline.timeAt(down.offsetX);
	let hasMoved = false;

	hideTooltip();
	canvas.setPointerCapture(down.pointerId);
	canvas.onpointermove = ({ offsetX }) => {
		hasMoved ||= Math.abs(offsetX - down.offsetX) >= DRAG_PIXELS;
		if (!hasMoved) return;
		if (selectsRange) timeline.band = [anchor, timeline.timeAt(Math.max(offsetX, NAME_WIDTH))];
		pan(selectsRange ? 0 : timeline.xOf(anchor) - offsetX);
	};
	canvas.onpointerup = canvas.onpointercancel = () => {
		const { lane, interval } = pointedAt(down);
		canvas.onpointermove = hover;
		if (timeline.band) timeline.setRange(Math.min(...timeline.band), Math.max(...timeline.band));
		timeline.band = undefined;
		if (hasMoved) refresh();
		else select(interval?.task ?? (lane instanceof Task ? lane : undefined), interval);
	};
}

/** @param {WheelEvent} event */
function turnWheel(event) {
	const zooms = event.ctrlKey || event.metaKey || event.offsetY < AXIS_HEIGHT;
	if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
	event.preventDefault();
	hideTooltip();
	if (zooms) zoom(Math.exp(event.deltaY / 200), timeline.timeAt(Math.max(event.offsetX, NAME_WIDTH)));
	else pan(event.deltaX);
}

function recolour() {
	const states = ["running", "runnable", "sleeping", "blocked", "unknown"];
	showLegend(states.map((state) => [themed(state), state]));
	refresh();
}

const { canvas } = timeline.surface;
canvas.onpointermove = hover;
canvas.onpointerleave = hideTooltip;
canvas.onpointerdown = drag;
canvas.ondblclick = (event) => goTo(pointedAt(event).interval);
canvas.addEventListener("wheel", turnWheel, { passive: false });
searchBox.oninput = () => filterTasks(searchBox.value);
bindKeys({
	ArrowLeft: () => pan(-canvas.clientWidth / 5),
	ArrowRight: () => pan(canvas.clientWidth / 5),
	ArrowUp: () => moveToTask(-1),
	ArrowDown: () => moveToTask(1),
	"+": () => zoom(1 / ZOOM_STEP),
	"-": () => zoom(ZOOM_STEP),
	Escape: undo,
	0: reset,
	n: () => moveToLatency(1),
	N: () => moveToLatency(-1),
	w: () => {
		timeline.showsWakeups = !timeline.showsWakeups;
		refresh();
	},
	l: () => {
		showsTable = !showsTable;
		refresh();
	},
});
showHeading(
	data.title,
	"timeline",
	`${formatCount(tasks.length, "task")} on ${formatCount(cpus.length, "CPU")} · ${formatDuration(data.length)}`,
);
reset();
recolour();
keepPainted(refresh, recolour);
