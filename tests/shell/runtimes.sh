# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The runtimes are those on this machine, and those in the bin folders of the prefixes that PERF_RUNTIMES lists.

# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

AUTO=(-o perf.data -e cpu-clock:u --call-graph auto)

# need_runtime NAME VERSION_OPTION REGEX: sets `runtimes` to the programs of that name whose version matches.
need_runtime() {
	local program prefixes

	need_sampling
	[[ $(uname -m) == x86_64 ]] || skip "runtimes are read only on x86-64"
	IFS=: read -ra prefixes <<<"${PERF_RUNTIMES:-}"
	runtimes=()
	for program in /usr "${prefixes[@]}"; do
		program=$program/bin/$1
		if [[ -x $program && $("$program" "$2" 2>&1) =~ $3 ]]; then runtimes+=("$program"); fi
	done
	((${#runtimes[@]})) || skip "needs a supported $1, in /usr or PERF_RUNTIMES"
	cp "$PERF_TESTS"/programs/[sS]hares.* .
}

need_python() {
	need_runtime python3 --version '^Python 3\.(9|1[0-4])\.'
	python=${runtimes[0]}
}

# record_runtime ARGS...: records one of the programs shares.*. A runtime's frames can be read only while its process
# lives, and on a busy machine the recorder lags by any time. So each process asks for a snapshot before its work and
# before its end, and waits for the answer, which comes when the recorder has caught up. Set `record_as` to another
# way of running perf.
record_runtime() {
	mkfifo -m 666 to-recorder from-recorder
	"${record_as[@]:-perf}" record -q "${AUTO[@]}" --control fifo:to-recorder,from-recorder "$@"
	rm to-recorder from-recorder
}

# fold [OPTION...]: writes the file "stacks", with the outermost frame first and the number of samples last.
fold() {
	perf script -q --no-inline -F ip,sym "$@" |
		awk -v RS= -F '\n' '{ stack = ""; for (i = 1; i <= NF; i++) { sub(/^\t? *[0-9a-f]+ /, "", $i); stack = ";" $i stack }
				      n[stack ";"]++ }
				    END { for (stack in n) print stack, n[stack] }' >stacks
}

# percent PART WHOLE: of the samples whose stack matches the second regex, the share that matches the first too.
percent() {
	awk -v part="$1" -v whole="$2" '$0 ~ whole { all += $NF; if ($0 ~ part) some += $NF }
					END { print (all > 20 ? 100 * some / all : "too few") }' stacks
}

# expect_shares WHAT [PREFIX]: the program's own shares are in the file "own". 'make bench' holds them to less.
expect_shares() {
	local name share

	expect_equal "$(cut -d ' ' -f 1 own | xargs)" "light medium heavy" "the output of $1"
	while read -r name share; do
		expect_between "$(percent ";${2:-}$name;" ";${2:-}(light|medium|heavy);")" "$((${share%.*} - 8))" \
			"$((${share%.*} + 9))" "the share of $name in $1"
	done <own
}

# expect_usual_line FUNCTION FILE WORD: the function is most often at the line whose comment is that word.
expect_usual_line() {
	expect_equal "$(perf script -q -F ip,sym,srcline | grep -A 1 -E "[0-9a-f] $1\$" | grep -oE "$2:[0-9]+" | sort | uniq -c |
		sort -rn | awk 'NR == 1 { print $2 }')" "$2:$(grep -nE "(#|//) $3\$" "$2" | cut -d : -f 1)" "the line of $1"
}

# runtimes: each Python shows its functions and lines, with their shares, above the C functions that they call
test_runtime_python() {
	need_python
	for python in "${runtimes[@]}"; do
		record_runtime "$python" shares.py shares 0.5 >own
		fold
		expect_shares "$python"
		expect_between "$(percent ';<module>;shares;' ';(light|medium|heavy);')" 80 100 "the whole stacks of $python"
		expect_between "$(percent ';medium;' adler32)" 95 100 "the calls of zlib in $python"
		expect_between "$(percent _PyEval_EvalFrameDefault ';shares;')" 0 0 "the machinery of $python"
		expect_usual_line medium shares.py medium
		expect_usual_line shares shares.py shares
	done
}

# runtimes: Python's threads, forked workers, generators, callbacks from C and waits
test_runtime_python_tasks() {
	local task

	need_python
	for python in "${runtimes[@]}"; do
		record_runtime --off-cpu "$python" shares.py tasks 0.3
		fold
		for task in in_thread in_child; do
			expect_between "$(percent ";$task;(.*;)?consume;(.*;)?numbers;(.*;)?größe;" ";$task;.*;light;")" 30 100 \
				"the stacks of $task in $python"
		done
		expect_line stacks ';nap;'
	done
}

# runtimes: Python's frames do not depend on where a process's first sample falls
test_runtime_python_first_sample() {
	need_python
	for python in "${runtimes[@]}"; do
		record_runtime "$python" shares.py keywords_first 0.05
		fold
		expect_between "$(percent _PyEval_EvalFrameDefault .)" 0 5 "the stacks without Python's frames in $python"
		expect_line stacks ';light;'
	done
}

# runtimes: a Python caller that cannot be known is marked and counted
test_runtime_python_guesses() {
	need_runtime python3 --version '^Python 3\.1[1-4]\.'
	record_runtime "${runtimes[0]}" shares.py alike 1

	# At first, the looks at the thread may have found only one of the callers.
	fold --time 50%-100%
	expect_between "$(percent ';\\[guessed caller\\];light;' ';light;')" 80 100
	perf report --stdio >/dev/null 2>err
	expect_line err '^perf: [0-9]+% of stacks \([0-9]+\) have a function of their runtime that is a guess'
}

# runtimes: Python code that takes the place of other code has its own name
test_runtime_python_reused_code() {
	need_python
	record_runtime -F 999 "$python" shares.py generated 20
	fold
	expect_between "$(grep -oE ';job[0-9]+;' stacks | sort -u | wc -l)" 6 20 "the generated functions"
}

# runtimes: each of many short coroutines is named
test_runtime_python_coroutines() {
	need_python
	record_runtime "$python" shares.py coroutines 0.4
	fold
	expect_between "$(percent ';awaiting;(.*;)?awaited;' ';awaited;(.*;)?light;')" 70 100
}

# start_with_stopped_recorder: sets $load to a Python that is being sampled, and $recorder to its recorder, which was
# stopped before the first sample.
start_with_stopped_recorder() {
	background "$python" shares.py shares 60
	load=$!
	let_run "$load" 10
	recorder "${AUTO[@]}" -D -1 -F 999 -p "$load"
	kill -STOP "$load"
	tell enable
	kill -STOP "$recorder"
	kill -CONT "$load"
}

# runtimes: a sample that is read long after it was taken is marked as a guess
test_runtime_late_samples() {
	local load

	need_python
	start_with_stopped_recorder
	let_run "$load"
	kill -STOP "$load"
	sleep 5.1
	kill -CONT "$recorder"
	stop_recorder
	kill -CONT "$load"
	perf report -v --stdio >/dev/null 2>err
	expect_line err '^perf: ([5-9][0-9]|100)% of stacks .* that is a guess'
}

# runtimes: a process that is gone before it is read keeps its native frames, and report says so
test_runtime_gone_process() {
	local load

	need_python
	start_with_stopped_recorder
	let_run "$load" 10
	kill -KILL "$load"
	wait "$load" 2>/dev/null || true
	kill -CONT "$recorder"
	wait "$recorder"
	fold
	expect_between "$(percent ';_PyEval_EvalFrameDefault;' .)" 90 100
	perf report --stdio >/dev/null 2>err
	expect_line err '^perf: (9[0-9]|100)% of stacks .* lack frames of their runtime'
}

# runtimes: every reader shows the frames, from the recording alone
test_runtime_readers() {
	local format

	need_python
	record_runtime "$python" shares.py shares 0.3 >/dev/null
	perf annotate --stdio -s medium >out
	expect_line out '^ +[0-9]{2,3}\.[0-9]+ .* zlib.adler32\(DATA\)'
	perf report -q --stdio --own-code -g none -s sym >out
	expect_line out '\[\.\] medium'
	rm shares.py
	perf report -q --stdio --no-children -g none -s dso,sym >out
	expect_line out '% +shares.py +\[\.\] heavy'
	expect_no_line out _PyEval_EvalFrameDefault
	perf report -q --stdio --no-children -g none --runtime-internals -s sym | sed -n 1,5p >out
	expect_line out _PyEval_EvalFrameDefault
	for format in folded json pprof firefox; do
		perf data convert -q "--to-$format" "out.$format"
		zgrep -ac heavy "out.$format" >/dev/null || fail "the $format export lacks a Python function"
	done
	perf flamegraph -q -i perf.data
	expect_line flamegraph.html heavy
	fold
	mv stacks before
	perf inject -q -B -i perf.data -o injected.data
	fold -i injected.data
	expect_same stacks before
	expect_upstream_agrees perf.data
}

# runtimes: a pipe, and each of several files, has the names that it needs
test_runtime_outputs() {
	local file load

	need_python
	record_runtime -o - "$python" shares.py alike 0.2 >pipe
	fold -i pipe
	expect_line stacks ';alike;'
	background "$python" shares.py alike 60
	load=$!
	recorder "${AUTO[@]}" --switch-output=signal -p "$load"
	let_run "$load" 20
	tell snapshot
	let_run "$load" 20
	stop_recorder
	for file in perf.data.*; do
		fold -i "$file"
		expect_between "$(percent ';<module>;(.*;)?alike;' .)" 80 100 "the named stacks of $file"
	done
}

# runtimes: top shows them
test_runtime_top() {
	need_python
	background "$python" shares.py alike 60
	background "$PERF" top --stdio -d 1 -e cpu-clock:u --call-graph auto -p $! >tables </dev/null
	wait_until grep -qE 'shares.py +\[\.\] light' tables
}

# runtimes: an ordinary user's Python, in namespaces of its own
test_runtime_container() {
	need_python
	need_root
	need_programs unshare setpriv
	as_nobody unshare -Urpf true || skip "an ordinary user may not make namespaces"
	as_nobody ./perf record -q "${AUTO[@]}" true || skip "an ordinary user may not profile"
	record_as=(as_nobody ./perf)
	record_runtime unshare -Urpmf --mount-proc "$python" shares.py alike 0.3
	fold -f
	expect_between "$(percent ';light;' .)" 60 100
}

# runtimes: a Python that a program embeds
test_runtime_embedded() {
	local flags

	need_python
	need_programs gcc
	read -ra flags < <("$python-config" --includes --ldflags --embed 2>/dev/null | xargs)
	printf '%s\n' '#include <Python.h>' 'int main(int argc, char **argv) { return Py_BytesMain(argc, argv); }' >host.c
	gcc host.c -o host "${flags[@]}" 2>/dev/null || skip "needs Python's headers and library"
	record_runtime ./host shares.py alike 0.3
	fold
	expect_between "$(percent ';main;<module>;(.*;)?alike;' .)" 60 100
}

# runtimes: an unknown version is named, and keeps its native frames
test_runtime_unknown_version() {
	need_sampling
	need_programs gcc
	[[ $(uname -m) == x86_64 ]] || skip "runtimes are read only on x86-64"
	gcc -O1 "$PERF_TESTS/programs/future-python.c" -o future
	perf record "${AUTO[@]}" ./future 0.2 2>err
	expect_line err 'no Python frames for .*/future, only native ones: version 3\.99 is not supported'
	fold
	expect_between "$(percent ';main;_PyEval_EvalFrameDefault;' .)" 80 100
	perf report --stdio >/dev/null 2>err
	expect_line err 'of stacks .* lack frames of their runtime'
}

# runtimes: each JVM shows interpreted, compiled and inlined methods, with their lines
test_runtime_java() {
	local java mode

	need_runtime java -version 'version "(1[1-9]|2[01])[."]'
	"${runtimes[0]}c" --release 11 Shares.java || skip "needs javac"
	for java in "${runtimes[@]}"; do
		for mode in -Xmixed -Xint; do
			record_runtime "$java" $mode Shares shares 0.4 >own
			fold
			expect_shares "$java $mode" Shares.
			expect_between "$(percent ';JavaMain;(.*;)?Shares.main;Shares.round;Shares.heavy;' Shares.heavy)" 95 100
			expect_between "$(percent ';Shares.mix;' Shares.heavy)" 40 100 "the inlined method of $java $mode"
			expect_usual_line Shares.round Shares.java round
			expect_usual_line Shares.mix Shares.java mix
		done
	done
}

# runtimes: each Node shows the functions of every tier, inlined ones too, with their lines
test_runtime_node() {
	local node tier

	need_runtime node --version '^v2[02]\.'
	for node in "${runtimes[@]}"; do
		for tier in --jitless --max-optimized-bytecode-size=0 --opt; do
			record_runtime "$node" $tier shares.js shares 0.4 >own 2>err

			# The slow tiers take so long that the program's own clock counts other programs' turns too.
			[[ $tier == --opt ]] || printf '%s\n' 'light 14' 'medium 28' 'heavy 57' >own
			fold
			expect_shares "$node $tier"
			expect_between "$(percent ';\\(anonymous:1\\);round;heavy;mix;' ';heavy;')" 85 100 "the stacks of $node $tier"
			expect_usual_line round shares.js round
			expect_usual_line mix shares.js mix
		done
	done
}

# guest: where Yama forbids reading a running Python, record says so and keeps the native frames
test_guest_runtime_yama() {
	local load scope

	# shellcheck disable=SC2119
	need_guest
	need_root
	[[ $(uname -m) == x86_64 && -e /proc/sys/kernel/yama/ptrace_scope ]] || skip "needs Yama, on x86-64"
	as_nobody ./perf record -q "${AUTO[@]}" true || skip "an ordinary user may not profile"
	scope=$(</proc/sys/kernel/yama/ptrace_scope)
	echo 1 >/proc/sys/kernel/yama/ptrace_scope
	background setpriv --reuid 65534 --regid 65534 --clear-groups future-python 60
	load=$!
	wait_until grep -q future-python "/proc/$load/comm"
	as_nobody ./perf record "${AUTO[@]}" -F 99 -p "$load" sleep 2 2>err
	echo "$scope" >/proc/sys/kernel/yama/ptrace_scope
	expect_line err 'no Python frames for .*, only native ones: cannot read its memory'
	expect_line err 'Yama forbids it, since kernel.yama.ptrace_scope is 1\. Let perf start the program'
	fold -f
	expect_line stacks ';main;_PyEval_EvalFrameDefault;'
}
