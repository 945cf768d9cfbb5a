#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# web.sh BUILD_DIR [--write]: checks the format, the style and the types of the pages' scripts.
# --write mends the format. The checkers are installed below BUILD_DIR on first use, with npm.
set -euo pipefail

tools=$(realpath -m "$1")/web
cd "$(dirname "$0")/../.."
config=tests/lint/web
scripts=(util/pages/*.js)

if ! cmp -s "$config/package.json" "$tools/installed.json"; then
	type -P npm >/dev/null || { echo "web.sh: checking the pages needs Node.js 20.19 or later, and npm" >&2 && exit 1; }
	mkdir -p "$tools"
	cp "$config/package.json" "$tools/"
	npm install --prefix "$tools" --silent --no-audit --no-fund --ignore-scripts
	cp "$config/package.json" "$tools/installed.json"
fi
PATH=$tools/node_modules/.bin:$PATH

# Its imports are looked for beside it.
cp "$config/eslint.config.mjs" "$tools/"

prettier --log-level warn --no-config --use-tabs --tab-width 4 --print-width 120 "${2:---check}" "${scripts[@]}"
eslint --config "$tools/eslint.config.mjs" "${scripts[@]}"
tsc --project "$config"
