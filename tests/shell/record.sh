# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"

# record: upstream finds the known profile and its callers, in a file and in a pipe
test_record_upstream_reads() {
	need_sampling
	need_upstream
	perf record -o data -e cpu-clock:u -F 500 --call-graph dwarf,16000 -g "$PERF" test -w profile 0.3
	upstream report -i data --stdio --no-inline -g none -s sym >out
	expect_between "$(share_of profile_60)" 45 75
	expect_between "$(share_of profile_parent_40)" 25 55
	perf record -o - -e cpu-clock:u "$PERF" test -w profile 0.1 | upstream script -i - >out
	expect_line out profile_30
}

# record: an ordinary user needs no extra flag
test_record_ordinary_user() {
	local mode

	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "perf_event_paranoid is above 2"
	for mode in no fp dwarf; do
		as_nobody ./perf record -o data --call-graph "$mode" ./perf test -w noploop 0.05 2>err
		expect_line err 'Captured and wrote .* \([1-9][0-9]+ samples\)'
	done
	(($(</proc/sys/kernel/perf_event_paranoid) < 1)) ||
		expect_error 'perf_event_paranoid is [12]' as_nobody ./perf record -o data -a true
}

# record: the command's status is passed on, and a failed start spares the earlier file
test_record_status() {
	local status=0

	need_sampling
	perf record -o data sh -c 'exit 7' || status=$?
	expect_equal "$status" 7
	cp data earlier
	expect_error "cannot run './missing'" perf record -o data ./missing
	expect_error 'there is no process 4194305' perf record -o data -p 4194305
	expect_error "Did you mean 'faults'" perf record -o data -e cs,fautls true
	for _ in 1 2; do
		expect_error 'File too large' prlimit --fsize=60000 "$PERF" record -N -o data --call-graph dwarf,65528 \
			"$PERF" test -w noploop 60
	done
	cmp data earlier
	expect_equal "$(echo data*)" data
}

# record: a signal finishes the file and reaches the command, and -p ends with its process
test_record_endings() {
	local signal status

	need_sampling
	for signal in INT TERM HUP; do
		status=0
		env --default-signal "$PERF" record -o "$signal" sleep 60 2>err &
		wait_until test -e "$signal"
		kill -s "$signal" $!
		wait $! || status=$?
		expect_equal "$status" $((128 + $(kill -l "$signal")))
		expect_line err 'Captured and wrote'
		perf report --stats -i "$signal" >out 2>err
		expect_no_line err 'never finished'
	done
	sleep 60 &
	status=$!
	"$PERF" record -o attached -p "$status" &
	wait_until test -e attached
	kill "$status"
	wait $!
}

# record: lost samples are reported with their share, and a size limit is an error
test_record_loss() {
	need_sampling
	# shellcheck disable=SC2016
	perf record -o data -m 1 sh -c 'kill -STOP $PPID; "$0" test -w noploop 0.2; kill -CONT $PPID' "$PERF" 2>err
	expect_line err 'lost [0-9]+ samples \([0-9.]+%\)'
	expect_line err '\(-m 1M\)'
	perf report --stdio -i data >out 2>err
	expect_line err '[0-9.]+% of the samples were lost'
	expect_line err '\(-m\)'
	perf record -o data -F max true 2>err
	expect_no_line err overflowed
	expect_error 'File too large' prlimit --fsize=150000 "$PERF" record -N -o data -F 200 --call-graph dwarf,1024 \
		"$PERF" test -w noploop 60
	expect_line err '\([1-9][0-9]+ samples\)'
	perf script -i data >out
	expect_line out workload_noploop
}

# record: tracefs is mounted where it is absent
test_record_mounts_tracefs() {
	need_tracepoints
	unshare -m true || skip "no mount namespaces"
	# shellcheck disable=SC2016
	unshare -m sh -c 'while umount /sys/kernel/tracing; do :; done; "$0" record -o data -e sched:sched_process_ex\* true' \
		"$PERF" 2>err
	expect_line err '\([1-9] samples\)'
}
