# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"
# shellcheck source=lib/planted.sh
source "$PERF_TESTS/shell/lib/planted.sh"
# shellcheck source=lib/pt.sh
source "$PERF_TESTS/shell/lib/pt.sh"

# branches: the cycles of each block are added up, and compared between recordings
test_branches_cycles() {
	plant_loop
	perf report --total-cycles | rows >out
	expect_same out - <<-END
		55.88% 152 42.82% 10 [branches.S:11 -> branches.S:12] app
		25.00% 68 33.52% 8 [branches.S:18 -> branches.S:23] app
		10.29% 28 7.89% 2 [branches.S:9 -> branches.S:10] app
		6.62% 18 11.83% 3 [branches.S:18 -> branches.S:19] app
		2.21% 6 3.94% 1 [branches.S:22 -> branches.S:23] app
	END
	plant_loop slower.data 11
	perf diff -c cycles perf.data slower.data | rows >out
	expect_line out '^25.00% \[branches.S:11 -> branches.S:12\] 4 app \[\.\] main$'
	expect_line out '^75.00% \[branches.S:18 -> branches.S:23\] 0 app \[\.\] step$'

	plant branches app <<<'1 100 0 at_even at_skip>at_even at_call>step'
	expect_error 'no cycles of blocks' perf report --total-cycles
}

# branches: annotate and report tell how often a branch is taken, and how fast its block runs
test_branches_annotate() {
	plant_loop
	perf annotate --stdio2 step >out
	expect_line out 'je .*# taken 42.9%, predicted 100.0%, 3.0 cycles, IPC 0.67$'
	perf annotate --stdio main >out
	expect_line out 'jne .*# taken 100.0%, predicted 57.1%, 10.9 cycles, IPC 0.18$'
	perf report -s sym,ipc_lbr >out
	expect_line out 'step +0.78 +\[100.0%\]'
}

# branches: the history of a sample lies between its leaf and its callers, with each loop once
test_branches_history() {
	local turn='at_again>at_loop/4/M at_return>at_back/9 at_call>step/2'

	build_branches
	plant branches app <<<"1 100 0 at_loop $turn $turn $turn"
	perf report --branch-history | rows >out
	expect_same out - <<-END
		100.00% branches.S:9 [.] main app - 0 -
		|
		---main branches.S:9
		main branches.S:12 (predicted:0.0% cycles:4)
		main branches.S:11
		step branches.S:23 (cycles:9)
		step branches.S:18
		main branches.S:10 (cycles:2)
	END
	plant calls app <<<'1 100 0 step 0 at_call>step'
	expect_error 'needs branch records' perf report --branch-history
}

# branches: the sort keys give upstream's counts on the public recordings
test_branches_public_keys() {
	local file keys tool

	need_upstream
	need_recordings
	: >no-symbols
	for file in branch-4.14 branch_stack_hw_index; do
		for keys in mispredict,abort,in_tx cycles addr_from,addr_to srcline_from,srcline_to symbol_from,symbol_to; do
			# Upstream has 16 signed bits for cycles, an empty IPC column, and various marks for an empty record.
			for tool in perf upstream; do
				"$tool" report --stdio -f -b -n --kallsyms no-symbols -s "$keys" -i "$PERF_RECORDINGS/$file" 2>/dev/null |
					rows | awk '$3 ~ /^-[0-9]+$/ { $3 += 65536 } 1' |
					sed -E 's/( -)+$//; s/\[.\] 0{16}/0/g' | sort >"$tool.out"
			done
			expect_line perf.out '%'
			expect_same perf.out upstream.out
		done
	done
}

# branches: a public recording has upstream's history, with figures where there are no symbols, and its blocks' cycles
test_branches_public_history() {
	local input

	need_upstream
	need_recordings
	input=(-f -i "$PERF_RECORDINGS/branch-4.14")
	: >no-symbols
	perf report "${input[@]}" --branch-history 2>/dev/null | rows >out
	expect_line out '^0x78e429403695 \(cycles:10\)$'
	expect_line out '^0x78e428cb064b \(predicted:0.0% cycles:2\)$'
	upstream report "${input[@]}" --stdio --branch-history -g graph,0.5,callee 2>/dev/null | rows >expected
	expect_equal "$(sed -n 4,27p out | grep -o '0x[0-9a-f]*')" "$(sed -n 3,26p expected | grep -o '0x[0-9a-f]*')"

	# A block runs from the target of one record to the source of the next. Totals from 1000 up are abbreviated.
	upstream script "${input[@]}" -F brstack 2>/dev/null | awk '
		{
			for (i = 1; i < NF; i++) {
				split($i, newer, "/")
				split($(i + 1), older, "/")
				cycles["[" substr(older[2], 3) " -> " substr(newer[1], 3) "]"] += newer[6]
			}
		}
		END { for (block in cycles) print cycles[block], block }' | sort >expected
	perf report "${input[@]}" --kallsyms no-symbols --total-cycles 2>/dev/null | rows >out
	expect_line out '^90.99% 46.3K .* 9.2K \[ffffffffb420a550 -> ffffffffb420a56b\]'
	awk '/kallsyms/ && $2 !~ /K/ { print $2, $5, $6, $7 }' out | sort >blocks
	expect_between "$(wc -l <blocks)" 150 200 'the number of blocks in the kernel'
	expect_equal "$(comm -23 blocks expected)" '' 'the blocks that the records do not add up to'
}

# branches: a call stack that outgrew the LBR is lengthened from the sample before, if that had the same calls
test_branches_stitching() {
	build_branches
	plant calls app <<-END
		1 100 0 step 3 0xd>0 0xc>0 0xb>0 0xa>0
		1 100 0 step 1 0xf>0 0xe>0 0xd>0 0xc>0
		1 101 0 step 1 0xf>0 0xe>0 0xd>0 0xc>0
		1 100 0 step 1 0xf>0 0xe>0 0xd>0 0x9>0
	END
	perf script --stitch-lbr -F ip 2>/dev/null | awk -v RS= '{ $1 = ""; print }' >out
	expect_same out - <<<$' d c b a\n f e d c b a\n f e d c\n f e d 9'
	plant_loop
	expect_error 'needs the call stacks of the LBR' perf report --stitch-lbr
}

# branches: script prints the instructions on the way to each sample, as upstream does
test_branches_instructions() {
	local view tool

	plant_loop
	perf script -F brstackdisasm --max-blocks 1 | rows | sed -n '1,5p' | sed -E 's/^[0-9a-f]{16} ([a-z]{2,4}).*#/\1 #/' >out
	expect_line out '^call # PRED 2 cycles \[2\]$'
	expect_line out '^je # PRED 3 cycles \[5\] 0.67 IPC$'

	need_upstream
	for view in brstackinsn ip,sym,brstackinsn,brstackinsnlen ip,brstackinsn,srcline 'brstackinsn --max-blocks 2'; do
		for tool in perf upstream; do
			# shellcheck disable=SC2086 # a view is several options
			"$tool" script -G -F $view 2>/dev/null >"$tool.out"
		done
		expect_same perf.out upstream.out
	done
}

# branches: the IPC of a trace accounts for its instructions and its cycles
test_branches_ipc() {
	need_pt_programs
	pt_record cycles
	perf script --itrace=b -F ip,ipc | sed -n 's/.*IPC: .*(\(.*\)\/\(.*\)).*/\1 \2/p' >out
	expect_between "$(awk '{ n += $1 } END { print n }' out)" $(($(wc -l <instructions) * 9 / 10)) "$(wc -l <instructions)"
	expect_equal "$(awk '$2 % 7' out)" '' 'cycles that no packets add up to'
}

# branches: top -b takes the keys of branches, and a machine without their records says so
test_branches_top() {
	use_machine cloud
	expect_error 'has no branch records' perf top -b --stdio -p $$
	use_machine zen4
	"$PERF" test -w noploop 0.3 &
	perf top -b -s symbol_to --stdio -d 0.1 -p $! >out </dev/null
	wait
	expect_line out PerfTop
	expect_error 'a key of branches' perf top -s symbol_to --stdio -p $$
}
