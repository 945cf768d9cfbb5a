// SPDX-License-Identifier: GPL-2.0
// The panel below a flame graph: all about the selected frame, with its source.
import { element, factList, formatShare, make } from "./page.js";
import { describeFrame, shortSource } from "./flame-panels.js";

/** @typedef {import("./flame-view.js").View} View */

const LISTED_LINES = 12;

/**
 * @param {string} share
 * @param {string} place
 * @param {string} text
 */
function sourceRow(share, place, text) {
	const row = make("tr", make("td", share), make("td", place), make("td", text));
	row.classList.toggle("sampled", !!share);
	return row;
}

/**
 * The lines of one file that have samples, and those around them that the page holds.
 * @param {Record<number, string | undefined>} texts by line
 * @param {Map<number, string>} shares by line
 * @param {number} context
 */
function listing(texts, shares, context) {
	const near = [...shares.keys()].flatMap((line) =>
		Array.from({ length: 2 * context + 1 }, (_, i) => line - context + i),
	);
	const numbers = [...new Set(near)].filter((line) => shares.has(line) || line in texts).sort((a, b) => a - b);
	return numbers.flatMap((line, i) => [
		...(i && numbers[i - 1] < line - 1 ? [sourceRow("", "⋮", "")] : []),
		sourceRow(shares.get(line) ?? "", String(line), texts[line] ?? ""),
	]);
}

/** @param {View} view */
function sourceRows({ tree, shown, selected, profile }) {
	const { sources, sourceContext, strings } = profile.data;
	const lines = tree
		.hottestLines(shown, selected)
		.map((line) => ({ ...line, share: formatShare(line.period, shown.total[selected]) }));

	return [...new Set(lines.map(({ file }) => file))].flatMap((file) => {
		const own = lines.filter((line) => line.file === file);
		const texts = sources?.[file];
		if (!texts)
			return own.slice(0, LISTED_LINES).map((line) => sourceRow(line.share, "", shortSource(profile, line)));
		const shares = new Map(own.map(({ number, share }) => [number, share]));
		return [sourceRow("", "", strings[file]), ...listing(texts, shares, sourceContext)];
	});
}

/** @param {View} view */
export function showDetails(view) {
	const rows = sourceRows(view);
	element("name").textContent = view.tree.label(view.selected).name;
	element("facts").replaceChildren(factList(describeFrame(view, view.selected)));
	element("source").replaceChildren(...rows);
	element("sourceHint").hidden = !rows.length || !!view.profile.data.sources;
	element("copy").textContent = "Copy";
}

/** The name is selected too, for where the browser keeps the clipboard from the page. */
export function copyName() {
	getSelection()?.selectAllChildren(element("name"));
	navigator.clipboard?.writeText(element("name").textContent).then(
		() => (element("copy").textContent = "Copied"),
		() => (element("copy").textContent = "Press Ctrl-C"),
	);
}
