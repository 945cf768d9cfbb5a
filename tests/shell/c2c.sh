# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/planted.sh
source "$PERF_TESTS/shell/lib/planted.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# Prints each line's verdict, and then its fields.
sharing() {
	perf c2c report | sed -n '/Line Fields/,$p' | sed -E '1,2d; s/^  Line .*: (.* sharing)\..*/\1/; s/ int / /' | rows
}

# c2c: the fields of each contended line are named, and false sharing is told from true
test_c2c_sharing() {
	plant_sharing -g
	sharing >out
	expect_same out - <<-END
		false sharing
		0x0 8 30 40 40 queue.produced volatile long 1 produce 0 produce
		0x8 8 26 26 25 queue.consumed volatile long 1 consume 0 consume
		true sharing
		0x0 4 21 21 3 gate.lock volatile 2 enter 0 -
	END

	# The second line is one page of a file, which two processes map at different addresses.
	plant accesses app <<-END
		9 101 0 enter gate 99 hitm,locked
		9 102 1 enter gate+2 99 hitm
		9 103 2 consume gate+4 99 remote-hitm
		5 100 0 produce 0x7e0000000008 99 hitm
		5 200/200 1 consume 0x7e0000100010 99 hitm
		4 100 0 produce 0x7f0000000000 99 hitm
		3 200/200 1 consume 0x7f0000000008 99 hitm
	END
	sharing | grep sharing >out
	expect_same out - <<<$'true and false sharing\nfalse sharing\nunknown sharing\nunknown sharing'
	perf c2c report --stats >out
	expect_line out 'Load Remote HITM +: +9$'
	expect_line out 'Load Remote DRAM +: +0$'
}

# c2c: upstream reads the planted samples, and prints the same tables
test_c2c_upstream() {
	local view tool

	need_upstream
	plant_sharing -g
	for view in -N -NN '-c tid,pid,dso' '-d lcl --no-source' --double-cl; do
		for tool in perf upstream; do
			# shellcheck disable=SC2086 # a view is several options
			"$tool" c2c report --stdio $view 2>/dev/null | sed '/Line Fields/,$d; /^==/d; /^# \.\./d; s/^#//; s/--*/-/g' | rows >"$tool.out"
		done
		expect_same perf.out upstream.out
	done
}

# c2c: the browser lists the lines with their fields, and opens one
test_c2c_browser() {
	plant_sharing -g
	open_screen 160 24 "$PERF" c2c report
	see 'false +queue.produced, queue.consumed'
	press Down Enter
	see 'Line 1 at .*true sharing'
	press q c
	see 'Load Hitm'
	press q
	expect_end 0
}
