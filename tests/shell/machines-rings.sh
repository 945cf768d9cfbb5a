# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The rings that an ordinary user can have on a machine with many CPUs.

# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# machines: the size and rate of a user's stack dumps fit the rings, unless the user chooses them
test_machines_dumps_fit_rings() {
	use_machine ice-lake
	user_perf record -N -o data --call-graph auto ./on-both 2>err
	expect_line err 'sampling at 2000 Hz with stack dumps of 16 KB, to fit rings of 256 KB'
	expect_line err "higher 'ulimit -l'"
	expect_opened <<<'240 cpu 0:0:u freq=2000 dump=16384'
	expect_loops_under_main data

	user_perf record -N -o data --call-graph auto,32768 true 2>err
	expect_line err 'sampling at 1000 Hz, to fit'
	expect_opened <<<'240 cpu 0:0:u freq=1000 dump=32768'
	user_perf record -N -o data --call-graph auto -F 5000 true 2>err
	expect_line err 'sampling with stack dumps of 16 KB, to fit'
	expect_opened <<<'240 cpu 0:0:u freq=5000 dump=16384'
	user_perf record -N -o data --call-graph auto -m 512K true 2>err
	expect_no_line err 'to fit'
	expect_opened <<<'240 cpu 0:0:u freq=4000 dump=65528'
	user_perf record -N -o data -g true 2>err
	expect_no_line err 'to fit'

	use_machine zen4
	user_perf record -N -o data --call-graph auto true 2>err
	expect_line err 'sampling at 2000 Hz with stack dumps of 32 KB, to fit rings of 512 KB'

	# A CPU has only one of the two events.
	use_machine alder-lake
	user_perf record -N -o data --call-graph auto true 2>err
	expect_no_line err 'to fit'
}

# machines: a user's recorder leaves enough lockable memory for a second one, which fits itself to that
test_machines_two_recorders() {
	use_machine ice-lake
	user_perf record -N -o first.data --call-graph auto -- \
		sh -c './perf record -N -o second.data --call-graph auto ./on-both 2>second.err' 2>first.err
	expect_line first.err 'to fit rings of 256 KB'
	expect_line second.err 'to fit rings of 256 KB'
	expect_line second.err 'Captured and wrote'

	use_machine zen4
	user_perf record -N -o first.data --call-graph auto -- \
		sh -c './perf record -N -o second.data --call-graph auto true 2>second.err' 2>first.err
	expect_line first.err 'to fit rings of 512 KB'
	expect_line second.err 'sampling at 2000 Hz with stack dumps of 8 KB, to fit rings of 128 KB'
}

# machines: top fits its stack dumps to a user's rings too
test_machines_top_fits_rings() {
	use_machine ice-lake
	cp "$PERF" perf
	# shellcheck disable=SC2016 # for the inner shell
	user_perf stat -n -- sh -c 'sleep 0.5 & exec ./perf top --stdio -d 0.1 --call-graph auto -p $!' >out 2>err </dev/null
	expect_line err 'sampling at 2000 Hz with stack dumps of 16 KB'
	expect_line out '2000 Hz cycles:u'
}
