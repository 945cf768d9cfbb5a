# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/pt.sh
source "$PERF_TESTS/shell/lib/pt.sh"
# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"

# like_upstream [OPTION...]: both print the same for perf.data. Symbols are left to other tests.
like_upstream() {
	upstream script "$@" >expected
	perf script -q "$@" >got
	[[ -s expected ]] || fail "upstream printed nothing for: $*"
	expect_same got expected
}

# script: flat samples and their fields are upstream's, byte for byte
test_script_flat_like_upstream() {
	need_upstream
	need_sampling
	upstream record -q -e cpu-clock:u,page-faults/period=10/u -d --sample-cpu --switch-events -k mono -- \
		sh -c "sleep 0.01; '$PERF' test -w thloop 0.02"
	like_upstream -F -sym,-symoff
	like_upstream -F comm,tid,time,ip,sym,symoff,dso --symbols thloop_thread
	like_upstream -F pid,tid,misc,tod,addr,ip,dsoff --ns --dsos perf
	like_upstream -F pid,time,period --reltime
	like_upstream -F tid,time,event --deltatime --time 10%/1,10%/7
	like_upstream -F comm,cpu --comms sleep
	like_upstream -F comm,tid,cpu,misc,time --show-task-events --show-mmap-events --show-switch-events
}

# script: stacks and tracepoints are upstream's, byte for byte
test_script_stacks_like_upstream() {
	need_upstream
	need_tracepoints
	upstream record -q -g -e sched:sched_switch,sched:sched_process_exec,syscalls:sys_enter_clock_nanosleep -- sleep 0.01
	like_upstream --no-inline --max-stack 1
	like_upstream -F comm,tid,cpu,time,event,trace,ip,dso --no-inline --max-stack 3
	like_upstream -G
	like_upstream -G -L
	like_upstream -F tid,ip,sym --no-inline --stop-bt do_syscall_64,schedule
	like_upstream -G -F trace:comm,period,trace,ip,sym

	upstream record -q -e cpu-clock:u --call-graph dwarf -- "$PERF" test -w recurse 0.02 3
	like_upstream --no-inline --symbols recurse_leaf --max-stack 5
	like_upstream --no-inline --symbols recurse_leaf --max-stack 1 -F +dsoff,-symoff
}

# script: a known program has its functions, lines and filters
test_script_known_program() {
	local tid

	need_sampling
	perf record -q -N -e cpu-clock:u -g -- "$PERF" test -w thloop 0.05 2
	perf script -F +srcline --symbols thloop_thread >out
	expect_line out '^perf +[0-9]+ +[0-9]+\.[0-9]{6}: +[0-9]+ cpu-clock:u: $'
	expect_line out $'^\t +[0-9a-f]+ thloop_thread\\+0x[0-9a-f]+ \\(.*/perf\\)$'
	expect_line out '^  cpu\.c:[0-9]+$'

	tid=$(perf script -F tid | sort -un | tail -n 1 | tr -d ' ')
	expect_equal "$(perf script -F tid --tid "$tid" | sort -u | tr -d ' ')" "$tid"
	expect_equal "$(perf script -G -F ip,dso --dsos perf | grep -o '(.*' | sort -u)" "($PERF)"
	expect_equal "$(perf script --comms nobody | wc -l)" 0
	expect_equal $(($(perf script -F tid --time 0%-50% | wc -l) + $(perf script -F tid --time 50%/2 | wc -l))) \
		"$(perf script -F tid | wc -l)" "the samples in both halves"
}

# script: bad fields and options get a clear error
test_script_bad_input() {
	need_sampling
	perf record -q -N -e cpu-clock:u -- "$PERF" test -w noploop 0.01
	expect_error "Did you mean 'srcline'" perf script -F +srclin
	expect_error "the field 'brcntr' is not supported" perf script -F brcntr
	expect_error "both replaces the fields and changes them" perf script -F comm,+pid
	expect_error "Record with --sample-cpu" perf script -F +cpu
	expect_error "Record with --sample-cpu" perf script -C 0
	expect_error "'symoff' needs the field 'sym'" perf script -F ip,symoff
	expect_error "stops before it starts" perf script --time 2,1
	expect_error "needs a hardware trace" perf script --graph-function main
	expect_error "Did you mean 'libunwind'" perf script --unwind-style libunwnd
}

# script: srccode prints a thread's source line when it changes, and metric follows a group's counts
test_script_extra_lines() {
	record_calls -q
	perf script -F ip,sym,srccode -S leaf >out
	expect_equal "$(grep -c '^|' out)" 1 "the number of source lines"
	expect_equal "$(sed -n 's/^|\([0-9]*\) .*/\1p/p' out | xargs -I @ sed -n @ "$PERF_TESTS/programs/report-calls.c")" "$(grep '^|' out | cut -c 11-)"
	expect_error "Record with a group" perf script -F +metric

	perf record -q -e '{page-faults/period=100/,task-clock}:Su' ./calls
	perf script -F period,event,metric >out
	awk '/page-faults/ { faults = $1 } /task-clock/ { rate = 1e9 * faults / $1 }
	     /metric:/ { print ($2 - rate) ^ 2 < 0.01, $4 }' out | uniq >agreed
	expect_same agreed - <<<'1 page_faults_per_second'
}

# script: bpf-output is upstream's, byte for byte
test_script_bpf_output_like_upstream() {
	need_upstream
	need_programs python3
	sed 's/attr(1), 12/attr(10), 12/; s/pack("I4s", 4, b"data")/pack("I12s", 12, b"some\\1"[: 4 + number % 4] + b" text")/' \
		"$PERF_TESTS/programs/write-recording.py" | python3 - little file perf.data
	like_upstream --no-inline
	expect_line got 'BPF output: 0000: 73 6f 6d 65'
	perf script -q -F event,bpf-output | grep -cE "BPF (output|string)" | expect_same - <(grep -cE "BPF (output|string)" got)
}

# script: --debug-mode counts late samples, and --dump-unsorted-raw-trace keeps the order of the file
test_script_order() {
	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little directory perf.data
	perf script -d >out 2>err
	expect_same out /dev/null
	expect_line err 'Misordered timestamps: 0$'
	sed 's/^SAMPLES = .*/SAMPLES = [sample(3), record(68, 0, b""), record(68, 0, b""), sample(2), sample(1)]/' \
		"$PERF_TESTS/programs/write-recording.py" | python3 - little file late.data
	perf script -d -i late.data 2>err
	expect_line err 'Samples misordered, previous: 1000003000 this: 1000001000$'
	expect_equal "$(perf script -q -i late.data -D | awk '/RECORD_SAMPLE/ { print $2 % 10000 }' | xargs)" '3000 1000 2000'
	expect_equal "$(perf script -q -i late.data --dump-unsorted-raw-trace | awk '/RECORD_SAMPLE/ { print $2 % 10000 }' | xargs)" '3000 2000 1000'
}

# script: --switch-on and --switch-off open and close a window, in report too
test_script_switches() {
	local switches=(--switch-on syscalls:sys_enter_getppid --switch-off syscalls:sys_enter_chdir)

	need_tracepoints
	perf record -q -N -e 'syscalls:sys_enter_getppid,syscalls:sys_enter_chdir,syscalls:sys_enter_kill' -- \
		sh -c "kill -0 \$\$; cd .; kill -0 \$\$; sh -c 'kill -0 \$\$; kill -0 \$\$'; cd .; kill -0 \$\$"
	calls() { perf script -F event "$@" | sed 's/.*enter_//; s/: *$//' | xargs; }
	expect_equal "$(calls)" "getppid kill chdir kill getppid kill kill chdir kill"
	expect_equal "$(calls "${switches[@]}")" "kill kill kill"
	expect_equal "$(calls "${switches[@]}" --show-on-off-events)" "getppid kill chdir getppid kill kill chdir"
	expect_equal "$(calls "${switches[@]:2}")" "getppid kill"
	expect_equal "$(perf report -q -F sample "${switches[@]}" | xargs)" 3
	expect_error "there is no event 'kill'" perf script --switch-on kill
}

# script: -S takes addresses, the starts of functions, and ranges
test_script_addresses() {
	need_programs python3
	printf 'app 7 %s 1 %s\n' 1 first 2 second 3 third | python3 "$PERF_TESTS/programs/write-stacks.py" >perf.data
	names() { perf script -G -F ip,sym "$@" | awk '{ print $2 }' | xargs; }
	expect_equal "$(names -S 0xffffffffc0000048)" second
	expect_equal "$(names -S 0xffffffffc0000040)" second
	expect_equal "$(names -S 0xffffffffc0000041)" ""
	expect_equal "$(names -S 0xffffffffc0000041 --addr-range 71)" second
	expect_equal "$(names -S 0xffffffffc0000041 --addr-range 72)" "second third"
}

# script: --per-event-dump splits the output, and --stop-bt ends stacks
test_script_dumps() {
	build_calls
	perf record -q -g -e page-faults/period=1/u,page-faults/period=7/u,page-faults/period=7/u ./calls
	perf script --per-event-dump >out
	expect_no_line out .
	expect_equal "$(echo ./*.dump | wc -w)" 3 "the number of files"
	expect_no_line perf.data.page-faults_period=1_u.dump 'period=7'
	perf script | sort >expected
	sort ./*.dump | expect_same expected -

	stack_ends() { perf script -F ip,sym -S host "$@" | awk '!NF && last { print last } { last = $2 }' | sort -u; }
	expect_equal "$(stack_ends --stop-bt main,recursive)" recursive
	expect_equal "$(stack_ends --stop-bt touch)" touch
}

# script: --graph-function keeps the calls of a function in a trace, with those below them
test_script_graph_function() {
	need_pt_programs
	pt_record plain
	perf script --call-ret-trace --tid 1000 -F -dso >all
	perf script --call-ret-trace --tid 1000 -F -dso --graph-function fibonacci | grep -vE ' (tr end|hw int|iret|psb|cbr)' >out
	grep fibonacci all | grep -vE ' (hw int|iret)' | expect_same out -
	perf script --call-trace --tid 1000 --graph-function work >out
	expect_equal "$(grep -c fibonacci out)" "$(grep -c ' call .*fibonacci' all)" "the calls below"
	expect_no_line out ' start *$'
}

# script: shows the instruction at a sample's address, with or without a trace
test_script_instructions() {
	need_x86
	need_sampling
	need_programs gcc
	is_built_with libcapstone || need_programs objdump
	# The first instruction faults on the page of code, and the second on that of data.
	gcc -xassembler - -nostdlib -static -o app <<-'EOF'
		.globl _start
		.type _start, @function
		_start: lea page(%rip), %rdi
			movb $1, (%rdi)
			mov $60, %eax
			xor %edi, %edi
			syscall
		.size _start, . - _start
		.lcomm room, 8192
		.lcomm page, 4096
	EOF
	perf record -q -e page-faults:u -c 1 ./app
	perf script -F ip,sym,insn,insnlen,disasm >out 2>err
	expect_line out $' _start ilen: 7 insn: 48 8d 3d( [0-9a-f]{2}){4}\t\tlea.*%rdi$'
	expect_line out $' _start ilen: 3 insn: c6 07 01\t\tmovb \\$(0x)?1, ?\\(%rdi\\)$'
	expect_same err /dev/null

	rm -r app .debug
	perf script -F ip,insn,insnlen >out 2>err
	expect_line out ' ilen: 0$'
	expect_line err 'instructions are not shown: the code of .*/app was not found'
}
