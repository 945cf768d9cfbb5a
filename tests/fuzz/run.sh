#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh FOLDER SECONDS [TARGET...]: seeds and runs the fuzz targets. FOLDER holds the binary 'fuzz', and
# keeps each target's corpus and findings. $PERF makes the seeds.
set -euo pipefail
tests=$(realpath "$(dirname "$0")/..")
cd "$1"
seconds=$2
shift 2
export HOME=$PWD PERF_THREADS=1

record() {
	local name=$1

	shift
	env -i HOME="$HOME" "$PERF" record -q -N -F 200 -o - "$@" "$PERF" test -w recurse 0.02 3 >"corpus/recording/$name.pipe"
	env -i HOME="$HOME" "$PERF" record -q -N -F 200 -o "corpus/recording/$name" "$@" "$PERF" test -w recurse 0.02 3
}

seed_recording() {
	local order form

	for order in little big; do
		for form in file pipe; do
			python3 "$tests/programs/write-recording.py" $order $form "corpus/recording/$order.$form"
		done
	done
	record stacks --call-graph dwarf,512
	record compressed -z -g -d --switch-events
	env -i "$PERF" stat record --quiet -o corpus/recording/counts -I 5 -e faults:u,task-clock:u,duration_time /bin/sleep 0.02
	env -i "$PERF" stat record --quiet -o - --per-thread -p $$ -e faults:u /bin/true >corpus/recording/counts.pipe
	((EUID != 0)) || record tracepoints -e sched:sched_process_exec,sched:sched_process_exit
	[[ -z ${PERF_RECORDINGS:-} ]] || find "$PERF_RECORDINGS" -type f -size -32k -exec cp -f {} corpus/recording \;
}

seed_elf() {
	gcc -O2 -g -pthread -o corpus/elf/gcc "$tests/programs/stacks.c"
	clang -O2 -gdwarf-4 -gz -pthread -o corpus/elf/clang "$tests/programs/stacks.c"
}

seed_kallsyms() {
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000040 t helper' $'ffffffffc0000000 t in_module\t[ext4]' \
		>corpus/kallsyms/small
}

seed_schedstat() {
	printf '%s\n' 'version 17' 'timestamp 100' "cpu0 $(echo {1..9})" "domain0 MC 03 $(echo {1..45})" >corpus/schedstat/small
}

seed_jit-map() {
	printf '%s\r\n' '1000 20 first' '0x1020 0x8 second name' >corpus/jit-map/small
}

seed_jit-dump() {
	printf 'DTiJ\1\0\0\0\50\0\0\0%028d' 0 >corpus/jit-dump/header
}

seed_print-format() {
	local name

	for name in sched/sched_switch sched/sched_process_exec sock/inet_sock_set_state timer/hrtimer_start; do
		[[ -r /sys/kernel/tracing/events/$name/format ]] || continue
		{
			sed 's/^ID: .*/ID: 1/' "/sys/kernel/tracing/events/$name/format"
			printf '\0\1\0' && head -c 126 /dev/zero
		} >"corpus/print-format/${name#*/}"
	done
}

seed_event-file() {
	echo '[{"EventName":"A","EventCode":"0x1"},{"MetricName":"m","MetricExpr":"min(A,2)/B if #x else -1"}]' >corpus/event-file/1
}

seed_runtimes() {
	head -c 8192 /dev/zero >corpus/runtimes/zeros
}

seed_daemon-answer() {
	printf '%012d%s\0%s\0' 1 daemon '' 2 one '-e cycles' >corpus/daemon-answer/small
}

seed_btf() {
	echo 'struct s { int a : 3; char *b[2]; }; int f(struct s *s) { return s->a; }' | clang -target bpf -g -c -x c -o btf.o -
	objcopy -I elf64-little --dump-section .BTF=corpus/btf/small btf.o
}

seed_probes() {
	echo 'struct s { int a; } s; int main(int n) { for (int i = 0; i < n; i++) s.a += i; }' | gcc -w -O1 -g -x c -o corpus/probes/small -
}

seed_arguments() {
	local number=0 text

	for text in '{cycles:u,cs/period=5,name=x/k}:S,r1a8,L1-dcache-loads,mem:0x10/8:rw' 0,2-5 '1.5,2 3,' 10%/2,5%-9% \
		'g:e=f@a.c:3 p->x[1]:u8' '!a* & (b|c)' sw:+ip,-sym graph,0.5,2,caller,srcline,count python:a.py '# args: <comm>'; do
		number=$((number + 1))
		echo "$text" >"corpus/arguments/$number"
	done
}

seed_trace-texts() {
	printf %s 'write,%net:error=EIO:signal=TERM:when=2..10+2' >corpus/trace-texts/injection
	printf %s 'trace=cs/nr=2/,!open*' >corpus/trace-texts/selection
	printf %s '!SEGV,sigint,34' >corpus/trace-texts/signals
	printf '%s\n' heading '0: 0100007F:1F90 00000000:0000 0A 0:0 0:0 0 0 0 77' >corpus/trace-texts/tcp
	printf '%s\n' heading '0: 2 0 10000 0001 01 78 /run/a b' >corpus/trace-texts/unix
}

(($#)) || set -- recording elf kallsyms schedstat jit-map jit-dump print-format runtimes arguments trace-texts event-file \
	daemon-answer btf probes
for target; do
	mkdir -p "corpus/$target"
	"seed_$target"
	echo "  FUZZ     $target"
	FUZZ_TARGET=$target ./fuzz -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=512 -max_len=65536 \
		-artifact_prefix="$PWD/$target-" "corpus/$target" 2>"$target.log" || { tail -n 60 "$target.log" && exit 1; }
	tail -n 1 "$target.log"
done
