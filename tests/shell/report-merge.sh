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
