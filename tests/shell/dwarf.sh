# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# From script's samples, prints "ADDRESS FILE:LINE..." for the place where each was taken, innermost first.
sampled_lines() {
	awk -v RS= -F '\n' '{
		split($1, leaf, " ")
		printf "%s", leaf[1]
		for (i = 2; i <= NF; i += 2) {
			split($i, place, " ")
			printf " %s", place[1]
			if ($i !~ /\(inlined\)$/)
				break
		}
		print ""
	}'
}

# The same, from the output of addr2line -a -i -s.
addr2line_lines() {
	awk '/^0x/ { sub(/^0x0*/, ""); printf "%s%s", (NR > 1 ? "\n" : ""), $0; next } { printf " %s", $1 } END { print "" }'
}

# dwarf: script and report print the same on one thread as on several, with compressed sections
test_dwarf_threads() {
	local threads

	need_large_rings
	need_sampling
	need_programs g++
	g++ -std=c++17 -O1 -g -gz -DWITHOUT_REGEX -o templates "$PERF_TESTS/programs/templates.cc"
	perf record -q -e cpu-clock:u -F 2000 --call-graph dwarf -m 1024 -- ./templates 0.3 >/dev/null
	for threads in 1 4; do
		PERF_THREADS=$threads perf script >"$threads.out"
		PERF_THREADS=$threads perf report >>"$threads.out"
	done
	expect_line 1.out '\(inlined\)$'
	expect_same 4.out 1.out
}

# dwarf: script's inlined frames and source lines equal addr2line's, in template-heavy C++
test_dwarf_script_equals_addr2line() {
	need_sampling
	need_programs g++ addr2line

	# Without PIE, sampled addresses are the file's own, and shorter than any library's.
	g++ -std=c++17 -O2 -gdwarf-4 -no-pie -o templates "$PERF_TESTS/programs/templates.cc"
	perf record -q -e cpu-clock:u -F 2000 -g -- ./templates 0.5 >/dev/null
	perf script -F ip,sym,srcline >samples
	expect_line samples ' std::vector<.*>::'

	sampled_lines <samples | grep -E '^[0-9a-f]{6} [^ ]+:[1-9]' | sort -u >ours
	expect_line ours '^[0-9a-f]+( [^ ]+:[0-9]+){5}'
	cut -d ' ' -f 1 ours | addr2line -a -i -s -e templates | addr2line_lines >theirs
	expect_same ours theirs
}
