# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/pt.sh
source "$PERF_TESTS/shell/lib/pt.sh"
# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# aux: the decoded branches and instructions are the stepped ones, over two CPUs, switches and an overflow
test_aux_flow() {
	need_pt_programs
	pt_record overflow
	expect_between "$(wc -l <branches)" 1000 100000 "the branches"
	pt_decoded perf be >got 2>err
	expect_same got branches
	expect_line err '1 instruction trace error$'
	pt_decoded perf i1i >got 2>err
	expect_same got instructions

	perf script --itrace=e -q >out
	expect_line out '^ instruction trace error type 1 time 0\.5[0-9]* cpu 1 pid 1000 tid 1000 .* code 7: Overflow packet$'
	perf script --itrace=e-o -q >out
	expect_no_line out error
}

# aux: a program is followed through the dynamic loader and the C library
test_aux_real_program() {
	need_pt_programs
	pt_record plain "$(type -P true)"
	pt_decoded perf be >got 2>err
	expect_same got branches
	expect_no_line err .
}

# aux: upstream decodes the same branches, and prints the same lines
test_aux_upstream() {
	local view tool

	need_upstream
	need_pt_programs
	pt_record overflow
	pt_decoded upstream be >theirs 2>/dev/null
	expect_same theirs branches

	pt_record power,divert
	for view in '--itrace=b -F+flags' --itrace=x '--itrace=i100il3 -F+brstack' --insn-trace '--itrace=p -F-ip'; do
		for tool in perf upstream; do
			# shellcheck disable=SC2086 # a view is several options
			"$tool" script $view 2>/dev/null | sed -E 's/ 0\.5[0-9]*:( +[0-9]+)? +/\1 /; s/offs: .*//' >"$tool.out"
		done
		expect_line perf.out ' two +1001 '
		expect_same perf.out upstream.out
	done
}

# aux: each traced instruction can be disassembled
test_aux_disassembly() {
	need_pt_programs
	is_built_with libcapstone || skip "objdump would be run for each address"
	pt_record plain
	perf script --insn-trace=disasm >out
	expect_line out $'\t\tcallq? [a-z_]+\\+0x0$'
	expect_equal "$(grep -c $'\t\t[a-z]' out)" "$(perf script --insn-trace | grep -c ' insn: ')"
}

# aux: a pipe, deferred targets, pieces cut within packets, overlapping snapshots and samples give the same branches
test_aux_forms() {
	local mode

	need_pt_programs
	for mode in defer torn snapshot sample pipe,torn; do
		pt_record "$mode"
		pt_decoded perf be >got 2>err
		expect_same got branches
		expect_no_line err .
	done
	pt_decoded perf be -i - < <(cat perf.data) >got
	expect_same got branches
}

# aux: a damaged trace gives an error event, and decoding resumes at the next sync point
test_aux_damage() {
	need_pt_programs
	pt_record headless
	perf script --itrace=e -q >out
	expect_equal "$(grep -c 'Bad packet' out)" 2 "the errors where the first sync points are damaged"

	pt_record damage
	perf script --itrace=e -q >out
	expect_equal "$(grep -c 'trace error.* cpu 1 ' out)" 1 "the errors"
	pt_decoded perf be -q >got
	expect_same <(awk '$2 == 0' got) <(awk '$2 == 0' branches)
	expect_same <(awk '$2 == 1' got | tail -n 500) <(awk '$2 == 1' branches | tail -n 500)
}

# aux: a bad index falls back to a scan, and missing code and a kind that we cannot decode are named
test_aux_bad_input() {
	need_pt_programs
	pt_record bad-index
	pt_decoded perf be >got 2>err
	expect_same got branches
	expect_line err 'index of the trace in perf.data is damaged'

	pt_record spe,sample
	perf script >out 2>err
	expect_line err 'there is no decoder for Arm SPE'
	expect_line out 'cpu-clock.*/path\)$'

	pt_record plain
	rm path
	perf script >out 2>err
	expect_line out 'code 5: Failed to get instruction'
	expect_line err '/path cannot be read'

	expect_error "the letter 'k' is unknown" perf script --itrace=bk
	expect_error "the letter 'q' is not supported" perf script --itrace=q
	expect_error 'from 1 to 1024' perf script --itrace=ig2000
}

# aux: report, annotate and --call-trace show a trace with no step before them
test_aux_tools() {
	need_pt_programs
	pt_record plain
	perf report --stdio --itrace=i1i -n -s sym >out
	expect_line out "Event count \(approx.\): $(wc -l <instructions)$"
	expect_line out ' 18 +\[\.\] ask_for_pid'
	perf report --stdio --itrace=i100ig -s sym -g none >out
	expect_line out '^ +100\.00% +0\.00% +\[\.\] start'
	perf data convert --itrace=i100ig --to-folded folded
	expect_line folded ';start;work;collatz [0-9]+$'
	perf report --stdio -b --itrace=i10il -s symbol_from,symbol_to >out
	expect_line out 'work .* collatz'
	perf script --itrace=i1ms >out 2>err
	expect_no_line out .
	expect_no_line err .
	perf report --stats --itrace=b >out
	expect_no_line out SAMPLE
	perf annotate --stdio --itrace=i1i ask_for_pid >out
	expect_line out '33\.33.*syscall'

	perf script --call-trace --tid 1000 | awk -F '\t' 'NF > 1 && ++n <= 3 { sub(/ +$/, "", $2); print $2 }' >out
	expect_same out - <<-'END'
		    work
		        collatz
		        fibonacci
	END
	perf script --itrace=i100ig -F ip,sym >out
	expect_line out ' start$'
	expect_equal "$(grep -c ' start$' out)" $(($(grep -c '^$' out) / 2)) "the call chains that reach start"
	perf script --itrace=i1is10 -F tid,cpu,ip >out
	expect_equal "$(wc -l <out)" $(($(wc -l <instructions) - 10)) "the samples after the skipped ones"
	perf script --no-itrace -q >out
	expect_no_line out .
}

# aux: the AUX records, packets and cbr events of real Intel PT recordings are upstream's
test_aux_real_recordings() {
	local file tool

	need_recordings
	need_pt_decoder "$PERF_RECORDINGS/intel_pt-4.14"
	perf script -f -q --itrace=p -F synth:comm,tid,cpu,time,synth -i "$PERF_RECORDINGS/intel_pt-4.14" | grep cbr: >out
	expect_same <(sed 's/^ *//; s/ *$//' out) - <<-'END'
		perf    3174 [003]   641.256845:  cbr: 29 freq: 2900 MHz (242%)
		echo    3174 [000]   641.257928:  cbr: 29 freq: 2900 MHz (242%)
	END

	need_upstream
	for file in "$PERF_RECORDINGS"/{,piped.}intel_pt-4.14; do
		for tool in perf upstream; do
			{
				"$tool" script -f --itrace=p --ns -F-sym,-symoff -i "$file" | grep ' cbr:' | tr -s ' '
				"$tool" report -f -D -i "$file" | grep -aE 'RECORD_(AUX|ITRACE)|^  [A-Z][a-zA-Z:. -]+ [0-9][0-9a-fx]*$' |
					sed 's/ 0x[0-9a-f]* \[/ [/' | sort
				"$tool" report -f -D -i "$file" | grep -aE '^\.  [0-9a-f]{8}: '
			} >"$tool.out" 2>/dev/null
		done
		expect_same perf.out upstream.out
	done
}

# aux: inject --itrace replaces a trace by its samples, in a file or a pipe, and plain inject keeps it
test_aux_inject() {
	local file

	need_pt_programs
	pt_record overflow
	perf inject -q --itrace=be -i perf.data -o decoded.data
	perf inject -q -b -i perf.data -o kept.data
	perf inject -i perf.data | perf inject -q --itrace=be | cat >piped.data
	for file in decoded kept piped; do
		pt_decoded perf be -q -i $file.data >got
		expect_same got branches
	done
	perf report --stats -i decoded.data >out
	expect_line out 'AUXTRACE_ERROR events: +1 '
	expect_no_line out 'AUXTRACE(_INFO)? events'
	if [[ -x ${UPSTREAM_PERF:-} ]]; then
		upstream script -F ip -i decoded.data 2>/dev/null | awk 'NF == 1 { print $1 }' >got
		expect_same got <(cut -d ' ' -f 3 branches)
	fi

	pt_record sample
	perf inject --itrace=i100ig --strip -i perf.data -o stripped.data
	perf report --stdio -i stripped.data >out 2>err
	expect_no_line err .
	perf script -i stripped.data -F event | tr -d ' ' | sort -u >out
	expect_same out - <<<'instructions:u:'
	expect_error '--strip needs --itrace' perf inject --strip -i perf.data -o stripped.data
}

# aux: record writes a mocked driver's trace, in full or as snapshots, with its description and index
test_aux_record() {
	local options

	use_machine intel-pt
	for options in '' -z -S '-Se4K -m 8,2'; do
		# shellcheck disable=SC2086 # several options, or none
		perf record -q --per-thread $options -e intel_pt//u true
		need_pt_decoder perf.data
		perf script --itrace=pe >out 2>err
		expect_equal "$(grep -c 'cbr: 42 .*(200%)' out)" 1 "the cbr events with '$options'"
		expect_no_line err 'index|error'
	done
	perf report -D >out
	expect_line out 'AUXTRACE size: 0x1000 '
	expect_line out 'Snapshot mode +1'
	expect_line out 'TSC:CTC numerator +100'

	perf record -q -e intel_pt//u true
	perf evlist -v >out
	expect_line out '^intel_pt//u: .*config: 0x300e601,'
	expect_line out '^dummy.*context_switch: 1'
	perf report --stats >out
	expect_line out "AUXTRACE events: +2 "
	if [[ -x ${UPSTREAM_PERF:-} ]]; then
		perf record -q --per-thread -e intel_pt//u true
		upstream script --itrace=p >out 2>/dev/null
		expect_line out 'cbr: 42 '
	fi
	perf record -q --aux-sample=1K -e '{intel_pt//u,cpu-clock:u}' true
	perf evlist -v >out
	expect_line out '^cpu-clock:u: .*sample_type: [A-Z_|]*AUX'

	perf record -q -e intel_pt/tsc=0,cyc,mtc_period=9/u -o - true | perf evlist -v -i - >out
	expect_line out 'config: 0x3026203,'
}

# aux: record refuses terms and options that cannot work
test_aux_record_refusals() {
	use_machine intel-pt
	expect_error 'valid values are 0, 3, 6, 9' perf record -e intel_pt/mtc_period=4/u true
	expect_error "has no 'ptw'" perf record -e intel_pt/ptw/u true
	expect_error 'a group that intel_pt leads' perf record --aux-sample -e intel_pt//u true
	expect_error 'exclude each other' perf record -S --aux-sample -e '{intel_pt//u,cpu-clock:u}' true
	expect_error 'larger than the AUX area' perf record -S1M -m ,2 -e intel_pt//u true
	expect_error 'need a hardware trace' perf record -S -e cpu-clock:u true
}
