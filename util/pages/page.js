// SPDX-License-Identifier: GPL-2.0
// What every page shares. A name from a recording only ever becomes a text node, or text on a canvas.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typedElement(id, type) {
	const found = document.getElementById(id);
	if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
	return found;
}

/** @param {string} id */
export const element = (id) => typedElement(id, HTMLElement);

export const searchBox = typedElement("search", HTMLInputElement);

/** @returns {unknown} what perf wrote into the page */
export const readData = () => JSON.parse(element("data").textContent);

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
export function make(tag, ...children) {
	const made = document.createElement(tag);
	made.append(...children);
	return made;
}

/**
 * @param {string} title
 * @param {string} kind of page
 * @param {string} summary
 */
export function showHeading(title, kind, summary) {
	document.title = `${title} – ${kind}`;
	element("title").textContent = element("title").title = title;
	element("summary").textContent = element("summary").title = summary;
}

/** @param {string} colour */
export function swatch(colour) {
	const made = make("span");
	made.className = "swatch";
	made.style.background = colour;
	return made;
}

/** @param {[string, string][]} items colours, and what they mean */
export function showLegend(items) {
	element("legend").replaceChildren(...items.map(([colour, text]) => make("span", swatch(colour), text)));
}

/**
 * A row of a table that works by mouse and by keyboard.
 * @param {HTMLElement[]} cells
 * @param {() => void} choose
 */
export function choosableRow(cells, choose) {
	const row = make("tr", ...cells);
	row.tabIndex = 0;
	row.onclick = choose;
	row.onkeydown = (event) => {
		if (event.key !== "Enter") return;
		event.stopPropagation();
		choose();
	};
	return row;
}

/**
 * The keyboard's focus stays on the same row.
 * @param {HTMLElement} body of a table
 * @param {HTMLElement[]} rows
 */
export function replaceRows(body, rows) {
	const focused = [...body.children].findIndex((row) => row.matches(":focus-visible"));
	body.replaceChildren(...rows);
	rows[focused]?.focus();
}

/** @param {[string, string][]} facts */
export const factList = (facts) => make("dl", ...facts.flatMap(([term, text]) => [make("dt", term), make("dd", text)]));

export const darkMode = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} name of a variable in the style sheet */
export const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Fills are light in either mode, and this is for the text on them. */
export const FILL_INK = "#14181d";

/**
 * @param {number} hue
 * @param {number} saturation
 */
export function shade(hue, saturation, isPale = false) {
	if (darkMode.matches) return `hsl(${hue} ${saturation * (isPale ? 0.55 : 0.8)}% ${isPale ? 75 : 62}%)`;
	return `hsl(${hue} ${saturation}% ${isPale ? 85 : 71}%)`;
}

/**
 * @param {string} name
 * @returns {number} from 0 up to 1, and far apart for names that are nearly equal
 */
export function hashOf(name) {
	let hash = 0;
	for (let i = 0; i < name.length; i++) hash = Math.imul(hash + name.charCodeAt(i), 0x9e3779b1);
	return (hash >>> 0) / 2 ** 32;
}

/**
 * @param {number} value
 * @param {string[]} units each a thousand times the one before
 */
function withUnit(value, units) {
	let unit = 0;
	for (; Math.abs(value) >= 999.5 && unit < units.length - 1; unit++) value /= 1000;
	const decimals = !unit || Math.abs(value) >= 99.95 ? 0 : Math.abs(value) >= 9.995 ? 1 : 2;
	return value.toFixed(decimals) + units[unit];
}

/** @param {number} nanoseconds */
export const formatDuration = (nanoseconds) => withUnit(nanoseconds, [" ns", " µs", " ms", " s"]);

/** @param {number} count */
export const formatLarge = (count) => withUnit(count, ["", " k", " M", " G", " T"]);

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
	const rounded = Math.round(count);
	return `${rounded.toLocaleString("en")} ${noun}${rounded === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export const formatShare = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(2)}%`;

/**
 * Round times within a range, with their labels.
 * @param {number} from in nanoseconds
 * @param {number} to
 * @param {number} width of the axis, in pixels
 * @returns {[number, string][]}
 */
export function timeTicks(from, to, width) {
	const least = Math.max(((to - from) * 110) / Math.max(width, 1), 1);
	const power = 10 ** Math.floor(Math.log10(least));
	const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
	const [unit, digits] = to >= 1e9 ? ["s", 9] : ["ms", 6];
	const decimals = Math.max(digits - Math.floor(Math.log10(step)), 0);
	/** @type {[number, string][]} */
	const ticks = [];
	for (let i = Math.ceil(from / step); i * step < to; i++)
		ticks.push([i * step, `${((i * step) / 10 ** digits).toFixed(decimals)} ${unit}`]);
	return ticks;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** A canvas that is measured in CSS pixels, with text in a fixed-width font. */
export class Surface {
	width = 0;
	height = 0;
	letterWidth = 1;
	font = `11px ${themed("mono")}`;

	/** @param {string} id */
	constructor(id) {
		this.canvas = typedElement(id, HTMLCanvasElement);
		this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
	}

	/** @param {number} height */
	clear(height) {
		const { canvas, context } = this;
		canvas.style.height = `${height}px`;
		this.width = canvas.clientWidth;
		this.height = height;
		canvas.width = Math.round(this.width * devicePixelRatio);
		canvas.height = Math.round(height * devicePixelRatio);
		context.scale(devicePixelRatio, devicePixelRatio);
		context.font = this.font;
		context.textBaseline = "middle";
		this.letterWidth = context.measureText("m").width;
	}

	/**
	 * @param {string} colour
	 * @param {number} x
	 * @param {number} y
	 * @param {number} width
	 * @param {number} height
	 */
	fill(colour, x, y, width, height) {
		this.context.fillStyle = colour;
		this.context.fillRect(x, y, width, height);
	}

	/**
	 * Draws as much of the text as fits, unless that is next to nothing.
	 * @param {string} colour
	 * @param {string} text
	 * @param {number} x
	 * @param {number} y its middle
	 * @param {number} width
	 */
	label(colour, text, x, y, width) {
		const room = Math.floor(width / this.letterWidth);
		if (room < 3) return;
		this.context.fillStyle = colour;
		this.context.fillText(text.length > room ? `${text.slice(0, room - 1)}…` : text, x, y, width);
	}
}

/**
 * @param {MouseEvent} event
 * @param {string} title
 * @param {[string, string][]} facts
 */
export function showTooltip(event, title, facts) {
	const tooltip = element("tooltip");
	tooltip.replaceChildren(make("b", title), factList(facts));
	tooltip.hidden = false;
	tooltip.style.left = "0";
	const { offsetWidth: width, offsetHeight: height } = tooltip;
	const below = event.clientY + 18;
	tooltip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - width - 8)}px`;
	tooltip.style.top = `${below + height < innerHeight ? below : Math.max(event.clientY - height - 12, 0)}px`;
}

export function hideTooltip() {
	element("tooltip").hidden = true;
}

/**
 * Runs the action of each key. A button whose data-key names one does the same.
 * @param {Record<string, () => void>} actions
 */
export function bindKeys(actions) {
	const help = typedElement("help", HTMLDialogElement);
	/** @type {Record<string, (() => void) | undefined>} */
	const all = { "?": () => help.showModal(), "/": () => searchBox.select(), ...actions };

	help.onclick = () => help.close();
	for (const button of document.querySelectorAll("button")) {
		button.onclick = (event) => {
			if (event.detail) button.blur();
			all[button.dataset.key ?? ""]?.();
		};
	}
	document.onkeydown = (event) => {
		if (help.open || event.ctrlKey || event.metaKey || event.altKey) return;
		if (event.target instanceof HTMLButtonElement && event.key === "Enter") return;
		if (event.target === searchBox) {
			if (event.key === "Enter" || event.key === "Escape") searchBox.blur();
			if (event.key !== "Escape") return;
		}
		const action = all[event.key];
		if (!action) return;
		event.preventDefault();
		hideTooltip();
		action();
	};
}

/**
 * Paints at once when the scroller is resized or scrolled, and rebuilds when the colours change.
 * @param {() => void} paint
 * @param {() => void} recolour
 */
export function keepPainted(paint, recolour) {
	new ResizeObserver(paint).observe(element("scroller"));
	element("scroller").onscroll = () => {
		hideTooltip();
		paint();
	};
	darkMode.onchange = recolour;
}

/**
 * Scrolls no more than it takes to show a row.
 * @param {number} top
 * @param {number} height
 */
export function scrollToRow(top, height) {
	const scroller = element("scroller");
	scroller.scrollTop = clamp(scroller.scrollTop, top + 2 * height - scroller.clientHeight, top - height);
}

/**
 * Matches the text as it is, since names are full of brackets and stars. Case matters only if it has a capital.
 * @param {string} text
 * @returns {(name: string) => boolean}
 */
export function textMatcher(text) {
	const folds = text === text.toLowerCase();
	return (name) => (folds ? name.toLowerCase() : name).includes(text);
}

/**
 * The same for a regular expression; null if the text is none.
 * @param {string} text
 * @returns {((name: string) => boolean) | null}
 */
export function patternMatcher(text) {
	try {
		const pattern = new RegExp(text, text === text.toLowerCase() ? "i" : "");
		return (name) => pattern.test(name);
	} catch {
		return null;
	}
}

/**
 * Matches in either way, for names that seldom look like expressions.
 * @param {string} text
 * @returns {(name: string) => boolean}
 */
export function matcher(text) {
	const contains = textMatcher(text);
	const fits = /^\[.*\]$/.test(text) ? null : patternMatcher(text);
	return (name) => contains(name) || !!fits?.(name);
}
