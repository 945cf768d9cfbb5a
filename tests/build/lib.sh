# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the checks of the build itself. They run from the top of the source tree, with the helpers of the shell tests.

set -Eeuo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR

# shellcheck source=../shell/lib/checks.sh
source tests/shell/lib/checks.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
	printf '  %-8s %s\n' CHECK "$*"
}

can_sample() {
	(need_sampling) >/dev/null
}

# expect_profiles COMMAND...: this perf records its own workload, and names the hot function in a report and a page.
expect_profiles() {
	can_sample || { echo "Not recording: $(need_sampling)" && return; }
	"$@" record -q -o perf.data --call-graph auto -- "${*: -1}" test -w noploop 0.1
	"$@" report -i perf.data --stdio --no-children -g none >report.txt
	expect_line report.txt '^ +[0-9.]+% .* workload_noploop'
	"$@" flamegraph -q -i perf.data
	expect_line flamegraph.html workload_noploop
	rm -f perf.data flamegraph.html
}

# copy_objects FROM TO NAME: lets a build in TO, which make will know as NAME, start from the finished one in FROM.
copy_objects() {
	mkdir -p "$2"
	(cd "$1" && tr ' ' '\n' <link.cmd | sed -n "s|^$1/||p" | sed -E 'p; s/\.bpf\.o\.embed\.o$/.bpf.o/' |
		sed -E 'p; /\.embed\.o$/!s/\.o$/.d/' | sort -u | xargs cp --parents -t "$2" compile.cmd libraries.mk)
	find "$2" -name '*.d' -exec sed -i "1s|^$1/|$3/|" {} +
	touch "$2/compile.cmd"
	find "$2" -type f -exec touch -r "$2/compile.cmd" {} +
}
