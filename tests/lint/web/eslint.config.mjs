// SPDX-License-Identifier: GPL-2.0
import js from "@eslint/js";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "write"];

export default [
	js.configs.recommended,
	{
		rules: {
			"no-undef": "off", // tsc knows the browser's names
			eqeqeq: "error",
			"max-lines": ["error", 400],
			"max-lines-per-function": ["error", 60],
			"no-eval": "error",
			"no-new-func": "error",
			"no-shadow": "error",
			"no-var": "error",
			"prefer-const": "error",
			"no-restricted-properties": [
				"error",
				...MARKUP_SINKS.map((property) => ({ property, message: "Names from a recording stay text." })),
			],
		},
	},
];
