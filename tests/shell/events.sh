# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"

# events: -G samples a cgroup's tasks and no others
test_events_cgroup() {
	local cgroup

	make_cgroup
	ln -s "$PERF" inside
	ln -s "$PERF" outside
	perf record -o data -e cpu-clock -G "$cgroup" -- \
		sh -c './outside test -w noploop 0.1; ./in-cgroup ./inside test -w noploop 0.1'
	perf script -i data -F comm >out
	expect_line out inside
	expect_no_line out outside
	expect_error "there is no cgroup 'perf-test-absent'" perf record -o data -G perf-test-absent true
	expect_error 'cannot be combined' perf record -o data -G "$cgroup" -p $$ true
}
