// SPDX-License-Identifier: GPL-2.0
// The panel beside a timeline: what explains the chosen task and interval, and the list of the worst waits.
import { choosableRow, element, formatCount, make } from "./page.js";
import { Task } from "./timeline-lanes.js";
import { describeCauses, describeState, formatLength, formatPart, formatTime, holderName } from "./timeline-text.js";

/**
 * @typedef {import("./timeline-lanes.js").Interval} Interval
 * @typedef {import("./timeline-lanes.js").Recording} Recording
 * @typedef {(task: Task, time?: number) => void} Visit chooses a task, and what it did at that time
 * @typedef {{texts: string[], choose?: () => void}} PanelRow
 */

const FOLDED_ROWS = 6;
const MAX_ROWS = 500;

/** @param {PanelRow} row */
function panelRow({ texts, choose }) {
	const cells = texts.map((text) => make("td", text));
	return choose ? choosableRow(cells, choose) : make("tr", ...cells);
}

/**
 * @param {string} kind its class
 * @param {string} heading
 * @param {PanelRow[]} rows
 * @param {(nr: number) => string[]} describeRest the row that stands for the last ones until it is chosen
 * @returns {HTMLElement[]}
 */
function panelSection(kind, heading, rows, describeRest = (nr) => ["", "", `and ${nr} more`]) {
	const body = make("tbody");
	/** @param {number} nrShown */
	const unfold = (nrShown) => {
		const rest = { texts: describeRest(rows.length - nrShown), choose: () => unfold(nrShown + MAX_ROWS) };
		const shown = rows.length > nrShown + 1 ? [...rows.slice(0, nrShown), rest] : rows;
		const hadFocus = body.contains(document.activeElement);
		body.replaceChildren(...shown.map(panelRow));
		if (hadFocus) /** @type {HTMLElement} */ (body.children[nrShown - MAX_ROWS]).focus();
	};
	const section = make("section", make("h3", heading), make("table", body));
	section.className = kind;
	unfold(FOLDED_ROWS);
	return rows.length ? [section] : [];
}

/**
 * @param {import("./timeline-lanes.js").Queue} queue
 * @param {Visit} visit
 */
function holdersSection({ cpu, length, holders }, visit) {
	const rows = holders.map((holder) => {
		const { who, time, last } = holder;
		const texts = [formatLength(time), formatPart(time, length), holderName(holder)];
		return { texts, choose: who instanceof Task ? () => visit(who, last) : undefined };
	});
	return panelSection("holders", `Queued on CPU ${cpu} for ${formatLength(length)}, behind`, rows, (nr) => {
		const time = holders.slice(-nr).reduce((sum, each) => sum + each.time, 0);
		return [formatLength(time), formatPart(time, length), `${nr} more`];
	});
}

/**
 * @param {string} kind
 * @param {string} heading
 * @param {Map<Task | undefined, number>} counts
 * @param {Visit} visit
 */
function partnersSection(kind, heading, counts, visit) {
	const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
	const rows = [...counts]
		.sort((a, b) => b[1] - a[1])
		.map(([task, count]) => ({
			texts: [String(count), formatPart(count, total), task?.name ?? "(interrupts)"],
			choose: task && (() => visit(task)),
		}));
	return panelSection(kind, `${heading}, ${formatCount(total, "time")}`, rows);
}

/**
 * @param {Recording} recording
 * @param {Task} task
 * @param {Visit} visit
 */
function migrationsSection(recording, task, visit) {
	const rows = task.migrations.map(({ time, from, to, isOfWakeup }) => ({
		texts: [formatTime(recording, time), `${from} → ${to}`, isOfWakeup ? "as it woke" : ""],
		choose: () => visit(task, time),
	}));
	return panelSection("migrations", formatCount(rows.length, "migration"), rows);
}

/**
 * @param {Recording} recording
 * @param {Task | undefined} task
 * @param {Interval | undefined} interval
 * @param {Visit} visit
 */
export function showDetails(recording, task, interval, visit) {
	const details = element("details");
	const hadFocus = details.contains(document.activeElement);
	details.hidden = !task;
	details.replaceChildren();
	if (!task) return;

	details.append(make("h2", task.name));
	if (interval) {
		const facts = [["Was", describeState(interval)], ...describeCauses(recording, interval)];
		details.append(make("dl", ...facts.flatMap(([term, text]) => [make("dt", term), make("dd", text)])));
		details.append(...recording.queuesOf(interval).flatMap((queue) => holdersSection(queue, visit)));
	}
	details.append(
		...partnersSection("wakers", "Was woken", task.wakers, visit),
		...partnersSection("wakees", "Woke others", task.wakees, visit),
		...migrationsSection(recording, task, visit),
	);
	details.scrollTop = 0;
	if (hadFocus) details.focus();
}

/**
 * @param {Recording} recording
 * @param {Interval[]} waits
 * @param {(wait: Interval) => void} choose
 */
export function showLatencies(recording, waits, choose) {
	const rows = waits.map((wait) => ({
		texts: [formatLength(wait.end - wait.start), formatTime(recording, wait.start), wait.task.name],
		choose: () => choose(wait),
	}));
	element("latencies").replaceChildren(...rows.map(panelRow));
}
