# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a recorder needs to run for long. 'make soak' checks that nothing grows.
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

build_churn() {
	need_sampling
	need_programs cc
	cc -O1 -pthread "$PERF_TESTS/programs/churn.c" -o churn -ldl
	cc -O1 -DPART -Wl,--build-id=none "$PERF_TESTS/programs/churn.c" -o program
	cc -O1 -DPART -shared -fPIC -Wl,--build-id=none "$PERF_TESTS/programs/churn.c" -o library
}

holds_nothing_deleted() {
	! { cat "/proc/$1/maps" && ls -l "/proc/$1/fd"; } 2>/dev/null | grep -E "$PWD/(program|library|jit)-"
}

# long runs: the recorder and top let go of the programs and JIT files of processes that have ended
test_long_lets_go() {
	local target top

	build_churn
	mkfifo go keys
	background sh -c 'cat go; ./churn 8 1 ./program ./library; touch ended; exec sleep 200'
	target=$!
	recorder -o data --call-graph auto -p $target
	background "$PERF" top --stdio -d 0.2 -z -p $target <>keys >top.out
	top=$!
	wait_until test -s top.out
	echo >go
	wait_until test -e ended
	wait_until holds_nothing_deleted "$recorder"
	wait_until holds_nothing_deleted $top
	stop_recorder
	perf script -F ip,sym,dso -i data >out
	expect_line out 'churn_spin \(.*/library-'
}

# long runs: each file describes only the processes that it has samples of
test_long_files_stand_alone() {
	local files

	build_spinner first in_first -Wl,--build-id=uuid
	build_spinner second in_second -Wl,--build-id
	mkfifo turns
	recorder -o data -e cpu-clock:u --switch-output=1h,signal sh -c './first; echo >turns; cat turns; ./second; true'
	cat turns
	tell snapshot
	echo >turns
	wait "$recorder"
	files=(data.*)
	expect_equal "$(top_symbol "${files[0]}") $(top_symbol "${files[1]}")" 'in_first in_second'
	{ perf script --show-mmap-events --show-task-events -i "${files[1]}" && perf buildid-list -i "${files[1]}"; } >out
	expect_no_line out first
	expect_upstream_agrees "${files[1]}"
}

# long runs: a flight recorder writes no tasks or mappings between dumps, and names what has exited
test_long_overwrite_stays_small() {
	local size

	build_churn
	mkfifo turns
	recorder -o data --overwrite -e cpu-clock:u sh -c 'cat turns; ./churn 4 200 ./program ./library; echo >turns; cat turns'
	size=$(stat -c %s data)
	echo >turns
	cat turns
	tell ping
	expect_equal "$(stat -c %s data)" "$size"
	stop_recorder
	perf script -F comm,ip,sym -i data >out
	expect_line out 'thread[0-3] .* churn_spin'
}

# long runs: --keep-last keeps whole stacks and waits, of that span alone
test_long_keep_last() {
	build_spinner early in_early
	build_spinner late in_late
	perf record -o data --off-cpu --keep-last 1s sh -c './early; sleep 1.4; exec ./late'
	perf script -F event,ip,sym -i data >out
	expect_no_line out in_early
	expect_line out in_late
	expect_line out _start
	expect_line out offcpu-time
	perf script -F event,period -i data >out
	expect_between "$(awk '/offcpu/ && $1 > most { most = $1 } END { print most }' out)" 1 1100000000 "the longest wait"

	recorder -o data --overwrite --call-graph auto sh -c './early; touch ended; exec sleep 200'
	wait_until test -e ended
	expect_equal "$(nr_samples data)" 0
	tell snapshot
	perf script -F ip,sym -i data >out
	expect_line out in_early
	stop_recorder
	expect_no_line recorder.err 'holds only'
}

# long runs: a dump that reaches less far back than --keep-last asks says so
test_long_keep_last_is_full() {
	local ticks

	spinner 1
	recorder -o data -N -z -e cpu-clock:u -F 4000 --call-graph dwarf,65528 --keep-last 1h -p "$spinner"

	# It takes 750 samples, and a busy machine loses some.
	for ticks in 30 100 300; do
		let_run "$spinner" $ticks
		tell snapshot
		! grep -q 'holds only' recorder.err || break
	done
	stop_recorder
	expect_line recorder.err 'the dump holds only the last [0-9.]+ s of the 3600 s'
}

# long runs: lost mappings are counted apart from samples, and names are mended from /proc
test_long_lost_mappings() {
	local mode

	need_sampling
	need_programs cc
	printf '%s\n' 6.0 "$(uname -r)" | sort -VC || skip "the kernel does not count each event's losses"
	build_spinner plugin in_plugin -shared -fPIC -Dmain=run
	cc -O1 "$PERF_TESTS/programs/lose-mappings.c" -o app -ldl
	for mode in --no-overwrite --overwrite; do
		rm -f turns
		mkfifo turns
		recorder -o data $mode -F 199 -m 16 -e cpu-clock:u ./app
		kill -STOP "$recorder"
		wait_until grep -q '^State:.T' "/proc/$recorder/status"
		echo >turns
		cat turns
		kill -CONT "$recorder"
		tell ping
		echo >turns
		wait "$recorder"
		expect_line recorder.err 'lost [0-9]{4} records of tasks and mappings'
		expect_no_line recorder.err 'lost [0-9]{3,} samples'
		perf script -F ip,sym -i data >out 2>err
		expect_line out in_plugin
		expect_line err 'lost [0-9]{4} records of tasks and mappings'

		# One sample may have hit the plugin's constructor.
		perf script -F ip,dso -i data 2>err | awk '!/\/(app|plugin|lib[^\/]*|ld-[^\/]*)\)/ && seen++' >out
		expect_equal "$(<out)" '' "the samples in no known file"
	done
}

# long runs: a second recorder is refused the output of one that switches files
test_long_one_recorder() {
	spinner 1
	recorder -o data --switch-output -p "$spinner"
	expect_error 'another perf record is writing' perf record --switch-output -o ./data touch ran
	expect_error 'another perf record is writing' perf record -o data touch ran
	[[ ! -e ran ]] || fail "the command ran"
	perf record --switch-output -o other true
	stop_recorder
	perf record -o data true
}

# long runs: each finished file goes to the command, and a failure of that is told
test_long_handoff() {
	spinner 1
	# shellcheck disable=SC2016
	recorder -o 'the data' --switch-output --switch-output-command 'echo "$1 $((PERF_UNTIL > PERF_FROM))" >>handed' -p "$spinner"
	tell snapshot
	stop_recorder
	printf '%s 1\n' 'the data'.* | expect_same handed -
	expect_error 'exited with status 3' perf record -o data --switch-output --switch-output-command 'exit 3' true
}

# long runs: the guide's script posts a pprof profile as the store's API asks
test_long_guide_upload() {
	local guide=$PERF_TESTS/../Documentation/guides/servers.md

	[[ -e $guide ]] || skip "needs the guides"
	need_programs python3 curl
	build_spinner app in_app
	sed -n '/^#!\/bin\/sh/,/^rm /p' "$guide" >send.sh
	mkdir bin
	ln -s "$PERF" bin/perf
	background python3 "$PERF_TESTS/programs/profile-store.py" >port
	wait_until test -s port
	# shellcheck disable=SC2016
	no_proxy=127.0.0.1 STORE=http://127.0.0.1:$(<port) PATH=$PWD/bin:$PATH perf record -o data --call-graph auto --switch-output=15s \
		--switch-output-command 'sh send.sh "$1"' ./app
	expect_line received.pb in_app
	expect_equal "$(find . -name 'data*')" '' "what is left"
}

# long runs: --descendants watches the workers that exist already, and is named when there are some
test_long_descendants() {
	local server

	need_sampling
	printf '%s\n' 'setpriv --pdeathsig KILL "$@"' true >parent
	background sh parent sh parent "$PERF" test -w crowd 1 >ready
	server=$!
	wait_until test -s ready
	perf record -o data -p $server true 2>err
	expect_line err 'has 2 child processes that are not watched'
	expect_line err --descendants
	recorder -o data -p $server --descendants
	wait_until has_samples data 5
	stop_recorder
	expect_no_line recorder.err 'not watched'
	expect_equal "$(top_symbol data)" workload_crowd

	perf stat -x, --per-thread -e task-clock -p $server --descendants sleep 0.05 2>out
	expect_line out '^perf-'
	expect_error 'needs -p' perf record --descendants true
}

# long runs: a command that leaves a daemon behind is told so
test_long_daemon_left() {
	need_sampling
	# shellcheck disable=SC2016
	perf record -o data sh -c 'sleep 100 & echo $! >pid' >out 2>err
	kill "$(<pid)"
	expect_line err "attach with -p $(<pid) --descendants"
	perf record -o data sh -c 'true | true' 2>err
	expect_no_line err daemon
}

# long runs: the recorder drains ahead of a command, which keeps its own priority
test_long_priority() {
	need_sampling
	[[ $(nice) == 0 && $(nice -n -20 nice 2>/dev/null) == -20 ]] || skip "needs the right to raise a priority"
	# shellcheck disable=SC2016 # for the command to expand
	perf record -q -o data sh -c 'nice; cut -d " " -f 19 /proc/$PPID/stat' >got
	expect_equal "$(xargs <got)" '0 -20'
}
