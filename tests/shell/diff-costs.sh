# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/annotate.sh
source "$PERF_TESTS/shell/lib/annotate.sh"
# shellcheck source=lib/files.sh
source "$PERF_TESTS/shell/lib/files.sh"
# shellcheck source=lib/pages.sh
source "$PERF_TESTS/shell/lib/pages.sh"
# shellcheck source=lib/set-uid.sh
source "$PERF_TESTS/shell/lib/set-uid.sh"

# write_runs FOLDER MILLISECONDS...: in each run, parse takes that long, and emit 600 ms.
write_runs() {
	local folder=$1 parse run=1

	mkdir "$folder"
	for parse in "${@:2}"; do
		awk -v parse="$parse" 'BEGIN {
			for (i = 0; i < 600 + parse; i++)
				print "app 1", i, 1000000, i < 600 ? "main;emit" : "main;parse.part.0;parse"
		}' | write_stacks "$folder/$run.data"
		run=$((run + 1))
	done
}

# gate STATUS OPTION...: leaves the output in the file out, with single blanks.
gate() {
	local status=0

	perf diff "${@:2}" >raw 2>err || status=$?
	expect_equal "$status" "$1" "the status of diff ${*:2}, which said: $(<err)"
	sed 's/  */ /g; s/^ //; /^$/d' raw >out
}

# diff costs: the gate goes by the interval of the total, and the function that changed comes first
test_gate() {
	write_runs before 190 200 210
	write_runs after 390 400 410
	gate 1 -q --gate 10 before after
	expect_same out - <<-EOF
		800.00 ms 1000.00 ms +200.00 ms +25.0% +22.5% to +27.5% [total]
		200.00 ms 400.00 ms +200.00 ms +100.0% +85.5% to +116.3% [k] parse
		600.00 ms 600.00 ms +0.00 ms +0.0%~ -0.1% to +0.1% [k] emit
		Failed: cpu-clock is worse by more than 10% (+22.5% to +27.5%).
	EOF
	gate 0 --gate 24% before after
	expect_line out '^Too few runs to tell whether cpu-clock is worse by more than 24%'
	gate 0 --gate 30 before after
	expect_line out '^Passed'
	gate 0 --gate 0 after before
	gate 1 --gate 50 -S parse before after
	gate 0 --gate 10 before/1.data after
	expect_line out '^Too few runs .* two a side'
	gate 0 before after
	expect_no_line out 'Passed|Failed|Too few'

	gate 1 --gate 10 --children --percent-limit 5 --json before after
	expect_equal "$(python3 -c 'import json; answer = json.load(open("raw")); print(answer["verdict"], *(
		(row["keys"]["symbol"], round(row["percent"]["value"])) for row in answer["events"][0]["entries"]))')" \
		"failed ('[k] parse', 100) ('[k] main', 25)"

	perf flamegraph -q -b before -i after
	expect_equal "$(page_data flamegraph.html '[r["period"] // r["runs"] // 10**6 for r in data["recordings"]]')" '[1000, 800]'

	gate 0 before/2.data after/2.data
	expect_line err 'after/2.data has 25% more cpu-clock than the baseline'
	gate 0 --percent-limit 50 before/1.data before/2.data
	expect_same err /dev/null
	expect_no_line out parse
}

# diff costs: under a gate, every error has the status 2
test_gate_errors() {
	write_runs before 1 2
	mkdir after
	gate 2 --gate 10 before after
	expect_line err 'after holds no recordings'
	cp before/* after
	cp before/1.data after/1.data.old
	echo notes >after/README
	gate 0 --gate 10 before after
	expect_line err '1.data.old is left out'
	expect_line out 'from 2 runs before and 2 after'
	gate 2 --bogus --gate 10 before after
	gate 2 --gate -1 before after
	gate 2 --gate 10 -c ratio before after
	gate 2 --gate 10 before after after
	gate 2 --gate 10 --wall before after
	gate 2 --gate 10 -S absent before after
	truncate -s -8 after/2.data
	gate 2 --gate 10 before after
}

# diff costs: two commands are recorded in turn
test_gate_commands() {
	build_faults -O0
	mkdir tmp
	export TMPDIR=$PWD/tmp
	gate 1 --gate 10 --runs 2 -e page-faults/period=1/u --json --keep runs \
		'echo old; cat; ./faults 600 400 0' 'echo new; ./faults 600 1400 0' <<<input
	expect_equal "$(xargs <err) $(echo runs/*/*)" 'old new old new runs/after/1.data runs/after/2.data runs/before/1.data runs/before/2.data'
	expect_line raw '^\{.*"entries":\[\{"keys":\{"symbol":"\[\.\] plain"\},"before":400,"after":1400,'
	gate 2 --gate 10 --runs 2 --keep runs true true
	expect_line err 'runs/before exists already'
	gate 2 --gate 10 --runs 2 true 'exit 3'
	expect_line err "'exit 3' ended with status 3"
	expect_equal "$(ls tmp)" ''
	gate 0 --runs 2 --wall 'sleep 0.01' 'sleep 0.02'
	expect_line out ' ms .*\[blocked\]$'
}

# diff costs: two commands that run together share one CPU, and are compared pair by pair
test_gate_together() {
	local cpus='grep Cpus_allowed_list /proc/self/status'

	build_faults -O0
	mkdir tmp
	export TMPDIR=$PWD/tmp
	# Each waits for the other. The first says how large this pair's work is, which differs widely.
	mkfifo size
	printf '%s\n' 800 2000 1400 >sizes
	gate 1 --gate 10 --runs 3 --together -S plain -e page-faults/period=1/u \
		"$cpus; n=\$(head -n 1 sizes); sed -i 1d sizes; echo \$n >size; ./faults 0 \$n 0" \
		"$cpus; read n <size; ./faults 0 \$((n * 3 / 2)) 0"
	expect_line out '^1400 2100 \+700 \+50.0%~? \+50.0% to \+50.0% \[total\]$'
	expect_equal "$(head -n 2 err | uniq | grep -cE ':\s+[0-9]+$')" 1 'the CPUs of the first pair'

	gate 2 --gate 10 --runs 2 --together 'exit 3' "exec sleep $WAIT_SECONDS"
	expect_line err "'exit 3' ended with status 3"
	expect_equal "$(ls tmp)" ''
	gate 2 --gate 10 --runs 2 --together --wall true true
	expect_line err 'cannot be used with --together'
}

# diff costs: a run that lacks samples is an error, and not a cheap run
test_gate_missing_samples() {
	write_runs before 1 2
	cp -R before after
	python3 -c 'import struct, sys; sys.stdout.buffer.write(struct.pack("IHHQQ", 2, 0, 24, 1, 602))' >>after/2.data
	gate 2 --gate 10 before after
	expect_line err 'after/2.data lacks 50% of its samples'

	build_faults -O0
	record_faults 600 400 0
	cp perf.data killed.data
	unfinish killed.data
	gate 2 --gate 10 perf.data killed.data
	expect_line err 'killed.data is unfinished'
}

# diff costs: an event that never happened in a run costs 0 there
test_gate_zeros() {
	local run

	build_faults -O0
	mkdir before after
	for run in 1 2; do
		perf record -q --per-thread -e page-faults:u,minor-faults:u,emulation-faults:u -c 500 -o before/$run.data ./faults 0 0 0
		perf record -q --per-thread -e page-faults:u,minor-faults:u,emulation-faults:u -c 500 -o after/$run.data ./faults 0 4000 0
	done
	gate 1 --gate 10 before after
	expect_line out '^0 4000 \+4000 new .*\[total\]$'
	expect_no_line out emulation
	gate 0 --gate 10 after before
	expect_line out '^Passed: minor-faults'
}

# diff costs: what the recorder warns of is told, once for each command
test_gate_recorder_warnings() {
	need_sampling
	make_set_uid_spinner
	gate 0 --runs 2 -e page-faults/period=1/u './spinner check; :' ':'
	expect_equal "$(grep -c "nothing was recorded of 'spinner'" err)" 1
	expect_no_line err 'perf record:'
}

# diff costs: a signal that comes just as one of two runs ends stops the other
test_gate_signal_between_ends() {
	local status=0

	need_sampling
	# shellcheck disable=SC2016 # for the command to expand
	"$PERF" diff --gate 10 --runs 2 --together -e page-faults/period=1/u 'echo $PPID >recorder; until [ -e go ]; do sleep 0.05; done' \
		': >started; for _ in $(seq 300); do sleep 0.1; done; : >finished' >out 2>err &
	wait_until test -s recorder -a -e started
	kill -STOP $!
	touch go
	wait_until grep -q '^State:.Z' "/proc/$(<recorder)/status"
	kill $!
	kill -CONT $!
	wait $! || status=$?
	expect_equal $status 2
	[[ ! -e finished ]] || fail "the other run went on to its end"
}

# diff costs: a run that was cut short, work that is left running, and a filter that misses, do not pass
test_gate_false_savings() {
	local options=(--gate 10 --runs 2 -e page-faults/period=1/u) together status

	need_sampling
	for together in --together --no-together; do
		rm -f started
		"$PERF" diff "${options[@]}" $together : 'trap "exit 0" TERM; : >started; while :; do sleep 0.05; done' >out 2>err &
		wait_until test -e started
		kill $!
		status=0
		wait $! || status=$?
		expect_equal $status 2 "the status with $together"
	done

	gate 2 "${options[@]}" : "sleep $WAIT_SECONDS & echo \$! >pid"
	kill "$(<pid)"
	expect_line err 'left some of its work running'

	gate 2 "${options[@]}" -C true 'exec true' 'exec cat'
	expect_line err 'the filters leave no page-faults.* of the runs after'
	gate 0 --gate 10 --runs 2 -e emulation-faults/period=1/u : :
	expect_line out '^Passed'
}
