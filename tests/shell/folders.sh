# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each command must pass the folders that perf's own options choose on to the layers below it.

# folders: --buildid-dir is the cache of every command, and of the programs that perf starts
test_folders_cache() {
	local command cached=(--buildid-dir "$PWD/cache")

	need_sampling
	need_programs cc
	echo 'void spin(void) { for (volatile long i = 0; i < 100000000; i++) ; } int main(void) { spin(); }' >app.c
	cc -Wl,--build-id app.c -o app
	perf "${cached[@]}" record -q -g ./app
	rm app

	for command in 'report --stdio' script 'diff perf.data perf.data' 'flamegraph -i perf.data -o -' \
		'data convert --to-folded -' 'annotate --stdio'; do
		# shellcheck disable=SC2086
		perf "${cached[@]}" $command >out 2>err
		expect_line out '\bspin\b'
	done
	perf "${cached[@]}" archive >out
	tar -tf perf.data.tar.bz2 >out
	expect_line out '/app/.*/elf$'
	[[ ! -e .debug ]] || fail "the usual cache was used"

	perf report --stdio >out 2>err
	expect_no_line out '\bspin\b'

	perf "${cached[@]}" record -q -o env.data printenv PERF_BUILDID_DIR >out
	expect_equal "$(<out)" "$PWD/cache"
}

# folders: --debugfs-dir is where every command looks for tracepoints
test_folders_tracefs() {
	local command event=sched:sched_switch

	for command in "record -e $event" "record --switch-output-event $event" "stat -e $event" "trace -e $event" 'sched record'; do
		# shellcheck disable=SC2086
		expect_error 'absent/tracing' perf --debugfs-dir absent $command true
	done
	perf --debugfs-dir absent trace -o calls true 2>err
	expect_line err 'using ptrace.*absent/tracing'
	expect_error 'absent/tracing' perf --debugfs-dir absent top --stdio -e $event -p $$

	PERF_DEBUGFS_DIR=third expect_error 'third/tracing' perf stat -e $event true
	export PERF_DEBUGFS_DIR=third TRACEFS_PATH=second
	expect_error 'in second:' perf stat -e $event true
	expect_error 'first/tracing' perf --debugfs-dir first stat -e $event true
}
