# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# report: --merge-hybrid shows an event of two kinds of core as one profile
test_report_merge_hybrid() {
	need_recordings
	perf report -f --stdio --merge-hybrid -i "$PERF_RECORDINGS/hybrid_topology" >out
	expect_equal "$(grep '^# Samples' out)" "# Samples: 7  of event 'cpu_core/cycles:ppp/ + cpu_atom/cycles:ppp/'"
	expect_error "no event was recorded on several PMUs" perf report -f --merge-hybrid -i "$PERF_RECORDINGS/i686-3.4"
	expect_error "Record with --off-cpu" perf report -f --wall -i "$PERF_RECORDINGS/i686-3.4"
}

# report: --wall adds waiting to running, under the callers that waited
test_report_wall() {
	local elapsed

	need_sampling
	need_root
	timed perf record -q -N -e cpu-clock --call-graph dwarf --off-cpu sleep 0.2
	perf report --stdio -g none >apart
	perf report --stdio -g none --wall >merged
	expect_line merged "of event 'cpu-clock \+ offcpu-time'"
	expect_line merged "^# Event count .*: $(awk '/^# Event count/ { sum += $NF } END { printf "%.0f", sum }' apart)$"
	expect_line merged '^ +[0-9.]+% +[0-9.]+% +sleep .*nanosleep'
	perf report -q --stdio -g none --wall --no-children -F period,srcline >lines
	expect_between "$(awk '$2 == "[blocked]" { print $1 / 1e9 }' lines)" 0.1 "$elapsed"
	expect_error 'cannot sort by event 9' perf report --group-sort-idx 9
}
