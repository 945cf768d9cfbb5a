# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/stacks.sh
source "$PERF_TESTS/shell/lib/stacks.sh"

FAULTS=(-q -o perf.data -e page-faults:u -c 1)

build_jit() {
	need_programs gcc
	need_sampling
	gcc -O0 -g "$PERF_TESTS/programs/jit.c" -o jit
}

# jit_counts [PERF] [SCRIPT_OPTION...]: how many samples the two compiled functions have, on one line.
jit_counts() {
	"${1:-perf}" script -F ip,sym -G "${@:2}" | awk '{ n[$2]++ } END { print n["first"] + 0, n["second"] + 0 }'
}

# jit: a map is kept in the recording, and outlives its file and its pid
test_jit_map() {
	local map

	build_jit
	map=$(perf record "${FAULTS[@]}" ./jit map)
	sed -i 's/second/usurper/' "$map"
	expect_equal "$(jit_counts)" "0 175"
	rm "$map"
	expect_equal "$(jit_counts)" "0 175"
	if [[ -x ${UPSTREAM_PERF:-} ]]; then
		upstream script -F ip,dso >out 2>err
		expect_line out '/jit\)$'
		expect_no_line err .
	fi
}

# jit: a dump resolves reused and moved addresses by time, whatever the recording's clock
test_jit_dump() {
	local clock dump

	build_jit
	for clock in '' -kmonotonic -krealtime; do
		dump=$(perf record "${FAULTS[@]}" $clock ./jit dump)
		rm "$dump"
		expect_equal "$(jit_counts perf 2>err)" "100 75" "the counts with '$clock'"
		expect_no_line err .
	done
	perf script -F ip,sym,srcline | grep -A 1 -E ' (first|second)$' | grep toy | uniq -c | xargs >out
	expect_same out - <<<"100 toy.js:10 75 toy.js:20"
}

# jit: without readings of the clocks, the guess is announced
test_jit_guessed_clock() {
	build_jit
	perf record "${FAULTS[@]}" -o - ./jit dump >pipe 2>/dev/null
	jit_counts perf -i pipe >out 2>err
	expect_equal "$(awk '{ print $1 + $2 }' out)" 175 "the number of named samples"
	expect_line err 'does not share a clock with the recording'

	perf record "${FAULTS[@]}" -k monotonic -o - ./jit dump >pipe 2>/dev/null
	expect_equal "$(jit_counts perf -i pipe 2>err)" "100 75"
	expect_no_line err clock
}

# jit: stacks pass through compiled code, among 50,000 functions
test_jit_stacks() {
	[[ $(uname -m) == x86_64 ]] || skip "leaf functions keep no frame here"
	need_large_rings
	build_jit
	perf record "${FAULTS[@]}" -m 16M --call-graph dwarf,512 ./jit dump 50000 >/dev/null
	user_stacks perf.data | grep -E '^(first|second)' | cut -d ' ' -f 1-3 | uniq -c | xargs >out
	expect_same out - <<<"100 first run main 75 second run main"
}

# jit: inject --jit makes ELF files that give every reader the same names and lines
test_jit_inject() {
	local dump files

	need_programs addr2line
	build_jit
	dump=$(perf record "${FAULTS[@]}" -g ./jit dump 5)
	rm "$dump"
	perf inject --jit -i perf.data -o jitted.data
	files=(jitted-*.so)
	expect_equal "${files[*]##*-}" "5.so 6.so" "the files"
	expect_equal "$(addr2line -fe "${files[1]}" 0x84 | xargs)" "second toy.js:20"
	expect_equal "$(jit_counts perf -i jitted.data)" "100 75"
	perf script -i jitted.data -G -F ip,sym,dso >out
	expect_equal "$(grep -c "/${files[1]})" out)" 75 "the samples in the second file"
	if [[ -x ${UPSTREAM_PERF:-} ]]; then
		expect_equal "$(jit_counts upstream -i jitted.data)" "100 75" "upstream's counts"
	fi

	rm "${files[0]}"
	mkdir "${files[0]}"
	expect_error "cannot create .*${files[0]}" perf inject --jit -i perf.data -o other.data
	perf record "${FAULTS[@]}" true
	perf inject --jit -i perf.data -o other.data 2>err
	expect_line err 'no sample lies in the code of a jitdump'
}

holds_both() {
	find "/proc/$1/fd" -lname '*.dump' | grep -q . && find "/proc/$1/fd" -lname '*/tmp' | grep -q .
}

# jit: the files of JITs in other mount and pid namespaces outlive those
test_jit_namespaces() {
	local recorder

	need_root
	need_programs unshare
	build_jit
	unshare -mpf true || skip "cannot make namespaces"
	# Descriptor 3 leads back here, since the new /tmp may hide this folder.
	"$PERF" record "${FAULTS[@]}" -- unshare -mpf sh -c 'mount -t tmpfs none /tmp && cp jit /tmp && cd /tmp &&
		{ ./jit map 0 /dev/fd/3/done & ./jit dump 0 /dev/fd/3/done; wait; }' 3<. >/dev/null &
	recorder=$!
	wait_until holds_both "$recorder"
	touch 'done'
	wait "$recorder"
	rm jit
	expect_equal "$(jit_counts)" "100 250"
}

# jit: Node's functions have names and lines, and native callers
test_jit_node() {
	local option

	need_programs node
	need_sampling
	cat >fib.js <<-END
		function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
		for (const start = process.cpuUsage(); process.cpuUsage(start).user < 200000;) fib(20);
		console.log(process.pid);
	END
	for option in --perf-basic-prof --perf-prof; do
		rm -f "/tmp/perf-$(perf record -q -o perf.data -e cpu-clock:u -F 300 --call-graph dwarf node $option fib.js).map"
		user_stacks perf.data >out
		expect_line out '^JS:.fib .* node::Start'
	done
	perf script -q -G -F ip,sym,srcline | grep -A 1 'JS:.fib' >out
	expect_line out '^ *fib.js:1$'
}
