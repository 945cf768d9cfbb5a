# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of probe, latency and lock.

TRACEFS=/sys/kernel/tracing

need_uprobes() {
	need_tracepoints
	perf probe -l >/dev/null
	[[ -e $TRACEFS/uprobe_events ]] || skip "the kernel has no uprobes"
}

# build_probed NAME COMPILER FLAG...
build_probed() {
	need_programs "$2"
	"${@:2}" -D_GNU_SOURCE -g -pthread -o "$1" "$PERF_TESTS/programs/probed.c"
}

# Other tests have probes at the same time, but none in this folder.
has_no_probes() {
	! grep -qF "$PWD/" $TRACEFS/uprobe_events
}

# build_rust NAME [LEVEL] <SOURCE. A test has a home of its own, in which rustup finds no compiler.
build_rust() {
	need_programs rustc
	RUSTUP_HOME=${RUSTUP_HOME:-$(getent passwd $EUID | cut -d : -f 6)/.rustup}
	export RUSTUP_HOME
	rustc --version >/dev/null 2>&1 || skip "needs a rustc that works"
	cat >"$1.rs"
	rustc -g -C "opt-level=${2:-0}" "$1.rs"
}

# json_of FILE EXPRESSION: in Python, with the functions by their names in `f`.
json_of() {
	python3 -c 'import json, sys
all = json.load(open(sys.argv[1]))
f = {each["name"]: each for each in all["functions"]}
print(*eval("[" + sys.argv[2] + "]"))' "$1" "$2"
}
