# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

record_profile() {
	need_sampling
	perf record -q -N -e cpu-clock:u -c 500000 --call-graph dwarf -o perf.data "$PERF" test -w profile 0.2
}

# self_period SYMBOL: as report has it. Without a symbol, the total.
self_period() {
	perf report -q --stdio --no-children -g none -F period,sym | awk -v name="${1:-}" 'name == "" || $3 == name { sum += $1 } END { print sum }'
}

read_back() {
	need_programs python3
	python3 "$PERF_TESTS/programs/check-export.py" "$@"
}

# data: folded stacks add up to report's event count, function by function
test_data_folded() {
	record_profile
	perf data convert -q --to-folded out
	expect_equal "$(awk '{ sum += $NF } END { print sum }' out)" "$(self_period)" "the total"
	expect_equal "$(awk '/^perf;_start;.*;main;.*;profile_parent_40;profile_30 / { print $NF }' out)" "$(self_period profile_30)"
	expect_equal "$(sed 's/ [0-9]*$//' out | sort | uniq -d)" '' "the stacks that stand twice"
	expect_equal "$(perf data convert -q --to-folded - -S profile_10 | awk '{ print $NF }')" "$(self_period profile_10)"
}

# data: go tool pprof reads our profile, with its lines, inlined functions and build ids
test_data_pprof() {
	need_programs go readelf
	record_profile
	touch -d '2021-06-15 12:00' perf.data
	perf data convert -q --to-pprof out.pb.gz
	go tool pprof -symbolize=none -unit=ns -top out.pb.gz >top
	expect_line top '^Time: (Jun 15, 2021|2021-06-15)'
	go tool pprof -symbolize=none -unit=ns -noinlines -top out.pb.gz >symbols
	expect_line symbols "^ *$(self_period profile_60)ns .* profile_60$"
	expect_line top "of $(self_period)ns total"
	expect_line top ' dispatch \(inline\)$'
	expect_line top "^Build ID: $(readelf -n "$PERF" | awk '/Build ID/ { print $3 }')"
	go tool pprof -symbolize=none -lines -top out.pb.gz >lines
	expect_line lines ' profile_30 .*tests/workloads/cpu\.c:[0-9]+$'
}

# data: a Firefox profile and trace events hold the same stacks
test_data_firefox_and_trace() {
	record_profile
	perf data convert -q --to-firefox firefox.json
	read_back firefox firefox.json >got
	perf data convert -q --to-folded - | awk '{ weight = $NF; sub(/ [0-9]+$/, ""); print weight / 500000, $0 }' | sort >expected
	sort got | expect_same expected -

	perf data convert -q --to-trace trace.json
	read_back trace trace.json >got
	expect_between "$(awk -v period="$(self_period profile_60)" '/;profile_60$/ { print $1 * 1000 / period }' got)" 0.6 1.5 \
		"the time in profile_60, relative to its period"
}

# data: trace events show system calls and scheduling
test_data_trace_kernel_events() {
	need_tracepoints
	perf record -q -N -e raw_syscalls:sys_enter,raw_syscalls:sys_exit -o perf.data dd if=/dev/zero of=/dev/null bs=1 count=7 status=none
	perf data convert -q --to-trace calls.json
	read_back trace calls.json >got
	expect_line got '^7 dd [0-9]+;write$'
	expect_line got '^1 dd [0-9]+;exit_group$'

	cp "$(type -P sleep)" napper
	perf sched record -q -o perf.data ./napper 0.02
	perf data convert -q --to-trace sched.json
	read_back trace sched.json >got
	expect_line got '^[0-9]+ napper [0-9]+ \(state\);sleeping$'
	expect_line got '^[0-9]+ CPU [0-9]+;napper$'
}

# data: JSON is upstream's
test_data_json_like_upstream() {
	need_upstream
	need_tracepoints
	upstream record -q -e sched:sched_switch -o perf.data sleep 0.01
	upstream data convert --to-json theirs.json 2>/dev/null
	perf data convert -q --to-json - | expect_same theirs.json -
}

# data: a hostile name stays text in every format
test_data_hostile_names() {
	local name=$'a;b"\n\\<\xff'

	need_sampling
	need_programs python3
	cp "$PERF" "$name"
	perf record -q -N -e cpu-clock:u -o perf.data "./$name" test -w noploop 0.02
	perf data convert -q --to-folded out
	expect_equal "$(cut -d ';' -f 1 out | sort -u)" 'a:b"\n\<\xff'
	perf data convert -q --to-firefox firefox.json
	perf data convert -q --to-trace trace.json
	perf data convert -q --to-json plain.json
	read_back firefox firefox.json | grep -cF 'a;b"\n\<\xff;workload_noploop'
	read_back trace trace.json | grep -cF ';workload_noploop'
	python3 -m json.tool plain.json | grep -cF '"comm": "a;b\"\\n\\<\\xff"'
}

# data: a file is replaced only with --force, and a failed run leaves none
test_data_output_files() {
	need_sampling
	perf record -q -N -e cpu-clock:u,page-faults:u -o perf.data "$PERF" test -w noploop 0.02
	echo precious >kept
	expect_error "kept exists" perf data convert --to-folded kept
	expect_error "no sample is left" perf data convert --force --comms nobody --to-json kept
	expect_equal "$(<kept)" precious
	expect_error "is the recording itself" perf data convert --force --to-json perf.data
	expect_error "names no event" perf data convert -e cycles --to-pprof new
	expect_error "No space left on device" perf data convert --to-json /dev/full
	expect_error "no format is given" perf data convert
	expect_error "--to-ctf is not supported" perf data convert --to-ctf new
	expect_equal "$(echo kept* new*)" kept

	perf data convert --force --to-folded kept 2>err
	expect_line err "converting only 'cpu-clock:u', of 2 events"
	expect_line kept '^perf;workload_noploop [0-9]+$'
}

# data: links and pipes are written through, and stay what they are
test_data_output_links() {
	need_sampling
	perf record -q -N -e cpu-clock:u -o perf.data "$PERF" test -w noploop 0.02
	perf data convert --to-folded - >expected
	touch target
	ln -s target link
	perf data convert -q --force --to-folded link
	expect_equal "$(readlink link)" target
	expect_same target expected

	ln -s /proc/self/fd/1 stdout
	perf data convert --to-folded stdout >>target
	cat expected expected | expect_same target -
	perf data convert -q --to-folded >(cat >piped)
	wait_until cmp -s piped expected
}

# data: -e takes an event's name or whole words of it, and never guesses
test_data_event_names() {
	need_sampling
	perf record -q -N -e cpu-clock:u,page-faults:u,minor-faults:u -o perf.data "$PERF" test -w noploop 0.02
	perf data convert -e page-faults:u --to-folded expected
	perf data convert -e page-faults --to-folded - | expect_same expected -
	perf data convert -e page --to-folded - | expect_same expected -
	expect_error "'faults' names more than one event" perf data convert -e faults --to-folded -
	expect_error "'lock' names no event" perf data convert -e lock --to-folded -
}

# data: a sample in the kernel is charged there, even if its callchain leaves the kernel out
test_data_leaf_outside_callchain() {
	local period name

	need_root
	need_sampling
	perf record -q -N -e cpu-clock -g --user-callchains dd if=/dev/zero of=/dev/null bs=1M count=1000 status=none
	read -r period _ name < <(perf report -q --stdio --no-children -g none -F period,sym | grep -F '[k]')
	perf data convert -q --to-folded out
	expect_equal "$(awk -v end=";$name " 'index($0, end) { sum += $NF } END { print sum }' out)" "$period"
}
