// SPDX-License-Identifier: GPL-2.0
// The timeline page: turns the mouse, the keys and the address into changes of the view.
import { bindKeys, element, formatCount, hideTooltip, keepPainted, readData, searchBox } from "./page.js";
import { showHeading, showLegend, showTooltip, themed } from "./page.js";
import { Cpu, RUNNING, Recording, SLEEPING, Task, firstWhere, worstLatencies } from "./timeline-lanes.js";
import { describeCauses, describeQueues, describeState, describeTask } from "./timeline-text.js";
import { formatLength, formatTime, parseTime, taskMatcher } from "./timeline-text.js";
import { showDetails, showLatencies } from "./timeline-panel.js";
import { AXIS_HEIGHT, Timeline } from "./timeline-canvas.js";

/** @typedef {import("./timeline-lanes.js").Interval} Interval */

const LATENCY_ROWS = 100;
const ZOOM_STEP = 2;
const DRAG_PIXELS = 4;

/** Browsers refuse a page that changes its address many times a second. */
const ADDRESS_MILLISECONDS = 200;

const data = /** @type {import("./timeline-lanes.js").TimelineData} */ (readData());
const recording = new Recording(data);
const { tasks, cpus } = recording;
const timeline = new Timeline(recording);
let showsTable = true;
let pinsCpus = true;
let addressTimer = 0;

/** @type {Task[]} those that pass the filter */
let matching = tasks;

/** @type {Interval[]} */
let latencies = [];

function describeSelection() {
	const { selected, marked, from, to } = timeline;
	if (!selected) return "";
	const facts = marked
		? [...describeCauses(recording, marked).slice(1), ...describeQueues(recording, marked)]
		: describeTask(selected, from, to);
	const parts = facts.map(([term, text]) => `${term[0].toLowerCase()}${term.slice(1)} ${text}`);
	return `${selected.name}: ${[...(marked ? [describeState(marked)] : []), ...parts].join(" · ")}`;
}

function writeAddress() {
	const { selected, marked, from, to } = timeline;
	/** @param {number} time */
	const exact = (time) => formatTime(recording, time, 9);
	const parts = {
		time: to - from < recording.length && `${exact(from)},${exact(to)}`,
		task: selected && String(selected.tid),
		at: marked && exact(marked.start),
		filter: encodeURIComponent(searchBox.value),
		off: [timeline.showsWakeups ? "" : "w", showsTable ? "" : "l", pinsCpus ? "" : "c"].join(""),
	};
	const hash = Object.entries(parts).flatMap(([key, value]) => (value ? [`${key}=${value}`] : []));
	if (hash.join("&") !== location.hash.slice(1)) history.replaceState(null, "", `#${hash.join("&")}`);
}

/** @param {string} url */
function readAddress(url) {
	const parts = new URLSearchParams(new URL(url).hash.slice(1));
	const [from, to] = `${parts.get("time") ?? ""},`.split(",").map((text) => parseTime(recording, text));
	const at = parseTime(recording, parts.get("at") ?? "");
	const namesakes = tasks.filter(({ tid }) => String(tid) === parts.get("task"));
	const task = namesakes.find((each) => each.intervalAt(at)) ?? namesakes.at(0);
	[timeline.showsWakeups, showsTable, pinsCpus] = [..."wlc"].map((key) => !parts.get("off")?.includes(key));
	timeline.setRange(from < to ? from : 0, from < to ? to : recording.length);
	filterTasks(parts.get("filter") ?? "");
	select(task, task?.intervalAt(at));
}

function refresh() {
	const { showsWakeups } = timeline;
	for (const [id, isOn] of Object.entries({ showsWakeups, showsTable, pinsCpus }))
		element(id).setAttribute("aria-pressed", String(isOn));
	element("panel").hidden = !showsTable;
	const lacksArrows = timeline.paint();
	const hint = lacksArrows ? "Zoom in, or select a task, to see wakeups." : "";
	const status = describeSelection() || (matching.length ? hint : "No task matches the filter.");
	if (element("status").textContent !== status) element("status").textContent = status;
	element("range").textContent = `${formatLength(timeline.to - timeline.from)} on view`;
	[...element("latencies").children].forEach((row, i) =>
		row.setAttribute("aria-selected", String(latencies[i] === timeline.marked)),
	);
	clearTimeout(addressTimer);
	addressTimer = setTimeout(writeAddress, ADDRESS_MILLISECONDS);
}

/** A filter leaves the tasks that match it, and after them those that these or the selected one wake or are woken by. */
function arrangeLanes() {
	const { selected } = timeline;
	const partners = new Set([selected, ...[...matching, selected].flatMap((task) => task?.partners ?? [])]);
	for (const task of matching) partners.delete(task);
	const bystanders = tasks.filter((task) => partners.has(task));
	timeline.bystanders = new Set(bystanders);
	timeline.pinned = pinsCpus ? cpus : [];
	timeline.lanes = [...(pinsCpus ? [] : cpus), ...matching, ...bystanders];
}

/**
 * @param {Task | undefined} task
 * @param {Interval} [interval]
 * @param {boolean} keepsLanes in their places, as they must stay between the two clicks of a double one
 */
function select(task, interval, keepsLanes = false) {
	timeline.select(task, interval);
	const { pinned } = timeline;
	arrangeLanes();
	if (keepsLanes && timeline.queues.length && timeline.queues.every(({ cpu }) => pinned.includes(cpus[cpu])))
		timeline.pinned = pinned;
	if (!keepsLanes) timeline.pinQueues();
	showDetails(recording, task, interval, visit);

	// The status line may change its height, so the view is laid out before it is scrolled.
	refresh();
	if (task) timeline.scrollTo(task);
}

/** @param {Interval | undefined} interval */
function goTo(interval) {
	if (!interval) return;
	const margin = (interval.end - interval.start) / 2;
	timeline.setRange(interval.start - margin, interval.end + margin);
	select(interval.task, interval);
}

/**
 * Selects a task and what it did at a time, and moves the view only if that time is outside it.
 * @param {Task} task
 * @param {number} [time]
 */
function visit(task, time) {
	const half = (timeline.to - timeline.from) / 2;
	if (time !== undefined && (time < timeline.from || time > timeline.to)) timeline.setRange(time - half, time + half);
	select(task, time === undefined ? undefined : task.intervalAt(time));
}

/** To the task that ended the marked sleep, or else to the last one that woke the selected task. */
function visitWaker() {
	const { selected, marked, to } = timeline;
	const wakeup = selected?.wakeupBy(!marked ? to : marked.phase === SLEEPING ? marked.end : marked.start);
	if (wakeup?.waker) visit(wakeup.waker, wakeup.time - 1);
	else if (selected) element("status").textContent = `${selected.name}: no task woke it then`;
}

/** @param {number} step */
function moveToLatency(step) {
	const at = latencies.findIndex((wait) => wait === timeline.marked);
	goTo(latencies.at((at < 0 ? Math.min(step, 0) : at + step) % latencies.length));
}

/** @param {number} step */
function moveToTask(step) {
	const shown = timeline.lanes.filter((lane) => lane instanceof Task);
	const task = shown[timeline.selected ? shown.indexOf(timeline.selected) + step : 0];
	if (task) select(task);
}

/** @param {number} step */
function moveToInterval(step) {
	const { selected, marked, from } = timeline;
	const interval = selected?.intervals[marked ? selected.indexAt(marked.start) + step : selected.indexAt(from)];
	if (interval) visit(interval.task, Math.max(interval.start, Math.min(interval.end - 1, from)));
}

/** @param {number} step */
function moveToMigration(step) {
	const { selected, marked, from } = timeline;
	if (!selected) return;
	const since = !marked ? from : step > 0 ? marked.end : marked.start;
	const migration =
		selected.migrations[firstWhere(selected.migrations, ({ time }) => time >= since) + Math.min(step, 0)];
	if (migration) visit(selected, migration.time);
}

/** @param {string} text */
function filterTasks(text) {
	searchBox.value = text;
	matching = tasks.filter(taskMatcher(text));
	latencies = worstLatencies(matching, LATENCY_ROWS);
	showLatencies(recording, latencies, goTo);
	element("scroller").scrollTop = 0;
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
	const time = offsetX < timeline.nameWidth ? undefined : timeline.timeAt(offsetX);
	const gap = lane instanceof Cpu && time !== undefined ? lane.gaps.intervalAt(time) : undefined;
	return { lane, gap, interval: time === undefined ? undefined : lane?.intervalAt(time) };
}

/** @param {MouseEvent} event */
function hover(event) {
	const { lane, gap, interval } = pointedAt(event);
	const { from, to } = timeline;
	timeline.surface.canvas.style.cursor = event.offsetY < AXIS_HEIGHT ? "col-resize" : "";
	if (interval) {
		const facts = [...describeCauses(recording, interval), ...describeQueues(recording, interval)];
		showTooltip(event, interval.task.name, [["Was", describeState(interval)], ...facts]);
	} else if (lane && gap) {
		showTooltip(event, lane.name, [["Unknown", `no events for ${formatLength(gap.end - gap.start)}`]]);
	} else if (lane instanceof Task && event.offsetX < timeline.nameWidth) {
		showTooltip(event, lane.name, describeTask(lane, from, to));
	} else if (lane instanceof Cpu) {
		showTooltip(event, lane.name, [["Busy", formatLength(lane.timeIn(RUNNING, from, to))]]);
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
		if (selectsRange) timeline.band = [anchor, timeline.timeAt(Math.max(offsetX, timeline.nameWidth))];
		pan(selectsRange ? 0 : timeline.xOf(anchor) - offsetX);
	};
	canvas.onpointerup = canvas.onpointercancel = () => {
		const { lane, interval } = pointedAt(down);
		canvas.onpointermove = hover;
		if (timeline.band) timeline.setRange(Math.min(...timeline.band), Math.max(...timeline.band));
		timeline.band = undefined;
		if (hasMoved) refresh();
		else select(interval?.task ?? (lane instanceof Task ? lane : undefined), interval, true);
	};
}

/** @param {WheelEvent} event */
function turnWheel(event) {
	const zooms = event.ctrlKey || event.metaKey || event.offsetY < AXIS_HEIGHT;
	if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
	event.preventDefault();
	hideTooltip();
	if (zooms) zoom(Math.exp(event.deltaY / 200), timeline.timeAt(Math.max(event.offsetX, timeline.nameWidth)));
	else pan(event.deltaX);
}

function recolour() {
	const states = ["running", "runnable", "sleeping", "blocked", "unknown", "migration"];
	showLegend(states.map((state) => [themed(state), state]));
	refresh();
}

const { canvas } = timeline.surface;
canvas.onpointermove = hover;
canvas.onpointerleave = hideTooltip;
canvas.onpointerdown = drag;
canvas.ondblclick = () => goTo(timeline.marked);
// By the time of the event, writeAddress() may have put the old view back into `location`.
onhashchange = ({ newURL }) => readAddress(newURL);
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
	u: visitWaker,
	"]": () => moveToInterval(1),
	"[": () => moveToInterval(-1),
	z: () => goTo(timeline.marked),
	m: () => moveToMigration(1),
	M: () => moveToMigration(-1),
	c: () => {
		pinsCpus = !pinsCpus;
		arrangeLanes();
		element("scroller").scrollTop = 0;
		refresh();
	},
	w: () => {
		timeline.showsWakeups = !timeline.showsWakeups;
		refresh();
	},
	l: () => {
		showsTable = !showsTable;
		refresh();
	},
});
const migrationCount = tasks.reduce((sum, task) => sum + task.migrationsIn(0, recording.length).length, 0);
showHeading(
	data.title,
	"timeline",
	`${formatCount(tasks.length, "task")} on ${formatCount(cpus.length, "CPU")} · ${formatLength(data.length)} · ` +
		formatCount(migrationCount, "migration"),
);
readAddress(location.href);
recolour();
keepPainted(refresh, recolour);
