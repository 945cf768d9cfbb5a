# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2016 # the page has backquotes
# shellcheck disable=SC2119 # the arguments of the planting functions are optional
# shellcheck disable=SC2317 # claim calls the functions that it is given
# Holds each item under DIFFERENT in perf-differences(1) against both programs. manual.sh checks those under REFUSED.

# shellcheck source=lib/manual.sh
source "$PERF_TESTS/shell/lib/manual.sh"
# shellcheck source=lib/planted.sh
source "$PERF_TESTS/shell/lib/planted.sh"
# shellcheck source=lib/pt.sh
source "$PERF_TESTS/shell/lib/pt.sh"
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"
# shellcheck source=lib/scripting.sh
source "$PERF_TESTS/shell/lib/scripting.sh"

REPORT=(report --stdio -q)

# The items that upstream cannot be asked about here, each with what that would take.
UNASKED=(
	"The vendors' events come from | a processor's counters"
	'the default event is `cycles` | the same'
	'A weak group keeps | the same'
	'Top-down metrics are not among | the same'
	'is not scaled up for time | several kinds of core'
	'The events of lockdep | a kernel with lockdep'
	'*-u* misses the processes | an upstream that was built with BPF'
	'has a sample for each wait | the same'
	"are the only named scripts | upstream's own scripts"
)

# either ARGS...: runs the program whose turn it is.
either() {
	if [[ $turn == ours ]]; then
		"$PERF" "$@"
	elif [[ $1 == script ]]; then
		upstream_script "${@:2}"
	else
		upstream "$@"
	fi
}

# outcome COMMAND...: what it prints, then "status N", and then its standard error.
outcome() {
	local status=0

	"$@" 2>.errors </dev/null || status=$?
	printf 'status %d\n%s\n' $status "$(<.errors)"
}

# claim WORDS OURS THEIRS COMMAND...: WORDS are those of an item. The command, which calls 'either', has a turn for each
# program. Each outcome must have a line that matches its pattern, and one of them no line that matches the other's.
# Without a command, the outcomes are those of the claim before.
claim() {
	local turn

	for turn in ours theirs; do
		(($# == 3)) || outcome "${@:4}" >$turn
	done
	if ! grep -aqE -- "$2" ours || ! grep -aqE -- "$3" theirs || { grep -aqE -- "$3" ours && grep -aqE -- "$2" theirs; }; then
		fail "'$1' does not hold:"$'\n'"$(head -n 30 ours theirs)"
	fi
}

need_both() {
	need_upstream
	need_sampling
	ulimit -c 0
}

# nr_lines REGEX COMMAND...
nr_lines() {
	"${@:2}" 2>&1 | grep -acE -- "$1"
}

# recorded VIEW OPTION...: what our command VIEW shows of the recording that these options make.
recorded() {
	local -a view

	read -ra view <<<"$1"
	either record -q -N -B -o "$turn.data" "${@:2}" && "$PERF" "${view[@]}" -i "$turn.data"
}

# differences: each item of the page has its claim, or a reason why not, and each claim its item
test_differences_complete() {
	need_manual
	{ sed -nE "s/^\s*claim ('([^']*)'|\"([^\"]*)\") .*/\2\3/p" "${BASH_SOURCE[0]}" && printf '%s\n' "${UNASKED[@]% | *}"; } >words
	sed -n '/^== DIFFERENT/,$p' "$manual/Documentation/perf-differences.adoc" |
		awk '/^\* / { printf "\n%s", $0 } /^  / { printf "%s", substr($0, 2) }' | grep . >items
	grep -vFf words items | sed 's/^/unchecked: /' >faults || true
	grep -oFf words items | grep -vxFf - words | sed 's/^/not on the page: /' >>faults || true
	expect_line items 'There is no tip'
	expect_same faults /dev/null
}

# differences: options, settings and small commands
test_differences_commands() {
	need_both
	claim 'prints to standard output, and exits with 0' '^status 0' '^status 129' either report -h
	claim 'A failure gives status 1' '^status 1$' '^status 255' either script -i missing
	claim '126 or 127' '^status 127' '^status 1$' either stat -e page-faults:u ./missing
	claim 'cannot be added makes the exit status 1' '^status 1$' '^status 0' either buildid-cache -a missing
	claim 'A count of 0 is refused' 'must be 1 or more' 'Executed 0' either bench sched pipe -l 0
	claim 'numbers and names differ' '^profile' '^brstack' either test --list-workloads
	claim 'Metrics are listed only when asked for' page-faults '^Metric Groups' either list

	printf '[report]\n= 1\n[ui]\nshow-headers = false\n' >.perfconfig
	claim 'A bad line of the configuration is skipped' '^ui.show-headers=false$' 'bad config' either config -l
}

# differences: what both make of the recordings of one program
test_differences_readers() {
	local flat=("${REPORT[@]}" --no-inline)

	need_both
	build_fixed_calls
	upstream record -q -N -e page-faults:u -c 20 -g ./calls
	claim 'brings back its default' ' main\+' '^status 0' either script --no-inline -S leaf --max-stack 1 --no-max-stack
	claim 'looked up within the call' 'calls.c:59$' 'calls.c:60$' either script --no-inline -S leaf -F ip,srcline
	claim 'print only the dump' RECORD_SAMPLE 'page-faults:u: ' either script --no-inline -D
	claim 'print only the dump' RECORD_SAMPLE 'page-faults:u: ' either script --no-inline --dump-unsorted-raw-trace
	claim '*--no-merge-callchains* is an error' 'always merged' '^status 0' either script -G --no-merge-callchains

	claim 'An inlined function is one entry' '^1$' '^[23]$' nr_lines 'touch \(inlined' either "${REPORT[@]}" -g none
	claim 'keeps the Symbol column' '\[\.\] main' '^# symbol: leaf' either "${flat[@]}" --children -S leaf -g none
	claim 'has no Children column' '^# +Overhead ' '^# +Children ' either report --stdio --no-inline -H -g none
	claim 'The IPC column comes only' '[0-9]$' '- +-' either "${flat[@]}" -s symbol_size -g none
	claim 'keeps the innermost frames' '% main;leaf' '% [^;]*;main$' either "${flat[@]}" --no-children --max-stack 2 -g folded,0,caller
	claim 'cuts the callees in' ';main;recursive$' '% recursive;host' \
		either "${flat[@]}" --no-children --ignore-callees recursive -g folded,0,caller
	claim 'keeps its outermost caller' '---(__libc|0x)' '---main' either "${flat[@]}" --no-children -s sym -S host -g caller
	claim 'marks private mappings' ' r-xp ' ' r-xs ' either report --mmaps
	claim 'fails on a recording without counts' '^status 1$' '^status 0' either "${flat[@]}" -T -g none
	claim 'There is no tip at the end' '^status 0' 'Tip: |tips.txt' either report --stdio --no-inline -g none
	claim 'its number in the file' ': 18 .*the line that faults' ': [0-9] .*the line that faults' either annotate --stdio -s leaf
	claim 'Capstone spells' 'pushq +%rbp' 'push +%rbp'

	head -c $(($(stat -c %s perf.data) / 3)) perf.data >torn.data
	claim 'is read as far as it goes' 'page-faults:u: ' '^status [^0]' either script -G -i torn.data
	strip -o $'=a\nb' calls
	perf record -q -N -e page-faults:u -c 20 -g ./$'=a\nb'
	claim 'are printed as escapes' '=a\\nb' '^b' either script -F comm
	claim 'gets an apostrophe' ",'=a" ',=a' either "${flat[@]}" -t , -s comm -g none
	claim 'An address without a symbol' '0x0+1[0-9a-f]{3} *$' '0x0+401[0-9a-f]{3} *$' either "${flat[@]}" -g none
}

# nr_baselines OLD NEW: how many different shares diff gives to one function, with and without -b.
nr_baselines() {
	{ either diff -q "$@" && either diff -q -b "$@"; } | awk '$NF == "main" { print $1 }' | uniq | wc -l
}

# differences: stacks, and comparing two builds
test_differences_builds() {
	need_both
	need_programs gcc python3
	python3 "$PERF_TESTS/programs/write-stacks.py" >deep.data <<<"app 10 0 1 $(seq -f f%g -s ';' 200);_ZN1a1bEv"
	claim 'not cut at 127 frames' '^201$' '^127$' nr_lines $'^\t' either script -i deep.data
	claim 'demangled by default' 'a::b' _ZN1a1bEv either script -G -i deep.data

	cat >app.c <<-'END'
		static volatile char pages[300][8192];
		#define TOUCH(first) for (int i = 0; i < 100; i++) pages[first + i][0] = 1
		void work(void) __asm__(NAME);
		void work(void) { TOUCH(0); }
		void ONLY(void) { TOUCH(100); }
		int main(void) { work(); ONLY(); TOUCH(200); return 0; }
	END
	gcc -gdwarf-4 -no-pie -DNAME='"work"' -DONLY=gone app.c -o app
	perf record -q -e page-faults:u -c 60 --per-thread -o old.data ./app
	gcc -gdwarf-4 -no-pie -DNAME='"work.part.0"' -DONLY=fresh app.c -o app
	perf record -q -e page-faults:u -c 60 --per-thread -o new.data ./app
	claim 'marks each result within sampling noise' '%~' '% ' either diff -q old.data new.data
	claim 'has vanished counts as zero' '% +-[0-9.]+%.* gone$' '% +app .* gone$'
	claim 'copies of a function match each other' '%.*%.* work$' ' work.part.0$'
	claim "does not change the baseline's percentages" '^1$' '^2$' nr_baselines old.data new.data
	perf record -q -N -e minor-faults:u -c 1 -o other.data true
	claim 'no event in common are an error' '^status 1$' '^status 0' either diff old.data other.data
}

# differences: loads, stores and branches
test_differences_planted() {
	need_both
	plant_sharing
	claim 'A variable is named with its field' 'queue\.consumed' '\] (0x|queue\+)' either "${REPORT[@]}" --mem-mode -s symbol_daddr
	claim 'chooses among the samples of a report' '^3$' '^7$' nr_lines '\[\.\]' either mem -t store "${REPORT[@]}" -s sym
	plant accesses app <<<'4 101 0 produce queue 200 remote-hit'
	claim 'A hit in a remote cache' 'Load Remote DRAM +: +0$' 'Load Remote DRAM +: +4$' either c2c report --stdio --stats

	plant_loop
	claim 'shows its samples, and not its branches' '---main' '\] main +\[\.\] step' either "${REPORT[@]}" -g caller
	claim 'turns *--children* off' '^ +75.00%  branches' '^ +150.00% +75.00%' either "${REPORT[@]}" --branch-history
	claim 'the figures of all its records' 'S:12 \(predicted:57.1% cycles:10\)' 'S:12 \(cycles:20\)'
	claim 'leaves out the oldest record' '55.88% +152' '52.05% +152' either "${REPORT[@]}" --total-cycles
}

# differences: other machines' recordings
test_differences_foreign() {
	local hybrid=${PERF_RECORDINGS:-}/hybrid_topology

	need_both
	need_recordings
	need_root
	claim 'several kinds of core is one profile' "Event 'cpu_core.* \+ cpu_atom" "Event 'cpu_atom" either diff -f "$hybrid" "$hybrid"
	claim "Another kernel's addresses" 'ffff.* \[unknown\]' 'ffff\w+ \w' either script -f -i "$hybrid" -F ip,sym
}

# differences: the times of a hardware trace
test_differences_trace_times() {
	need_both
	need_pt_programs
	pt_record ''
	claim 'the time of the last timing packet' '^0$' '^[1-9]' nr_lines '500006179:' either script --itrace=b -F time --ns
}

# differences: Python scripts
test_differences_python() {
	need_both
	need_libpython
	perf record -q -N -e page-faults:u -c 10 -g true
	echo 'def process_event(event): raise ValueError' >fail.py
	claim 'ends perf with status 1, and not by an abort' '^status 1$' '^status 134' either script -G -s fail.py
}

kind_of_output() {
	either record -q -N -B -o "$turn.output" "$@" && stat -c %F "$turn.output"
}

# signalled_recorder PID
signalled_recorder() {
	[[ $turn == ours ]] || local PERF=$UPSTREAM_PERF
	recorder -q -N -B -e page-faults:u -p "$1"
	kill -TERM "$recorder"
	wait "$recorder"
}

# faults_of_thread: counts those of a shell, while it runs ./calls.
faults_of_thread() {
	mkfifo "$turn.go" "$turn.done"
	background sh -c "read word <$turn.go; ./calls; echo >$turn.done; exec sleep $WAIT_SECONDS"
	either stat -x, -e page-faults:u -t $! sh -c "echo >$turn.go; read word <$turn.done"
	kill $!
}

# Its last interval has few of the faults.
record_intervals() {
	perf stat record -I 10 -e page-faults:u -o - sh -c './calls; sleep 0.03' >intervals.data
	perf script -i intervals.data | awk 'END { exit $3 >= 500 }'
}

last_interval() {
	either stat report -i - <intervals.data 2>&1 | grep page-faults | tail -n 1 | tr -d ,
}

# differences: what both record and count
test_differences_recorders() {
	need_both
	claim 'writes the older type of compressed record' 'COMPRESSED events' 'COMPRESSED2 events' \
		recorded 'report --stats' -e page-faults:u -c 1 -z true
	claim "keeps the samples' times" 'TID\|TIME' 'TID[,|]' recorded 'evlist -v' -e page-faults:u --per-thread true
	claim 'writes one ordinary file' '^regular file' '^directory' kind_of_output -e page-faults:u --threads true
	background sleep "$WAIT_SECONDS"
	claim 'A signal that ends a recording' '^status 0' '^status 143' signalled_recorder $!

	claim 'Metrics appear for the events' 'task-clock.*CPUs_utilized' 'task-clock[^#]*$' either stat -e task-clock true
	claim 'CSV fields are quoted' ',"a,b"' ',a,b' either stat -x, -e "page-faults/name='a,b'/u" true
	claim 'cannot be combined with *-I*' '^status 129' '^status 0' either stat -r 2 -I 100 -e page-faults:u true
	build_fixed_calls
	claim 'leaves out the threads that start later' '^[0-9]{1,3},' '^[0-9]{4},' faults_of_thread
	wait_until record_intervals
	claim "each interval's own counts" ' ([0-9]{1,3}|<not counted>) +page' ' [0-9]{4} +page' last_interval
	# Upstream refuses to count at all on some processors whose counters are hidden.
	if [[ $(perf stat -e instructions:u true 2>&1) == *'<not supported>'* ]] && upstream stat true 2>/dev/null; then
		claim 'Each default event that the machine lacks' 'supported> +instructions' page-faults either stat true
	fi
}

# differences: probes
test_differences_probes() {
	need_both
	need_root
	build_fixed_calls
	claim 'lists only functions' '^leaf$' '^next_page$' either probe -x calls -F
	claim 'An offset within an instruction is refused' 'within an instruction' '^p:' either probe -x calls -D leaf+2
	claim 'is called after the line' '/touch_L18 ' '/touch ' either probe -x calls -D report-calls.c:18
	claim 'one probe for each pass' '^3$' '^6$' nr_lines '^p:' either probe -x calls -D report-calls.c:18
}

# load_unit: what kwork's load average is, going by its totals.
load_unit() {
	either kwork -k softirq report -S | tr '(%' '  ' |
		awk '/Total runtime/ { run = $5; load = $6 } /Total time span/ { print (load > 10 * run / $6 ? "percent" : "fraction") }'
}

sched_events() {
	either sched record -q -N -B -o "$turn.data" "$@" && "$PERF" evlist -i "$turn.data"
}

picture() {
	either timechart -o "$turn.svg" && cat "$turn.svg"
}

# differences: tracepoints, and system calls
test_differences_tracepoints() {
	need_both
	need_tracepoints
	perf record -q -g -e sched:sched_process_exec true
	claim 'with *+* or *-* keeps its stack' $'^\tffff' 'filename=' either script --no-inline -F -cpu
	claim 'gets the prefix `field_`' '"field_pid": "' '"pid": "' either data convert -f --to-json /dev/stdout
	build_fixed_calls
	perf record -q -e page-faults -c 1 -g ./calls
	claim 'marked `[k]` as a caller too' '\[k\] do_syscall_64' '\[\.\] do_syscall_64' either "${REPORT[@]}" --no-inline -g none

	claim 'Paths, buffers, structures' 'buf: "word' 'write\(fd: 1, ' either trace -e write sh -c 'echo word >/dev/null; exit 3'
	claim 'Signals, stops and ends have lines' '^\+\+\+ .* exited with 3' 'write\('
	claim "exit status is passed on" '^status 3' '^status 0'

	perf kmem --page record -q --no-all-cpus ./calls
	expect_equal "$(perf script -G -F pid | sort -u | wc -l)" 1 "the number of processes whose stacks were taken"
	claim 'The migrate types 1 and 2' 'MOVABLE \| HUM' 'RECLAIM \| HUM' either kmem --page --caller stat
	claim 'beyond the allocator' '\| (do_|handle_|wp_)' '\| (ffff|_*alloc_|vma_alloc)'
	perf kwork -k softirq record -q sleep 0.02
	claim 'is a percentage' percent fraction load_unit
}

# differences: the scheduler
test_differences_sched() {
	need_both
	need_tracepoints
	need_programs taskset
	{ taskset -c 0 true && taskset -c 1 true; } || skip "needs CPUs 0 and 1"
	ln -s "$(type -P sleep)" "nap-$$"
	claim 'adds `net:netif_rx`' netif_rx sched_switch sched_events taskset -c 0 taskset -c 1 "./nap-$$" 0.001
	mv theirs.data perf.data
	claim 'its totals when it exits' "nap-$$\[[0-9]+\] +[1-9]" "nap-$$\[[0-9]+\] +-1 " either sched timehist -s
	claim 'counts migrations without *-M*' "nap-$$\[.* [1-9][0-9]*$" "nap-$$\[.* 0$"
	claim 'For tracepoints the default key' 'prev_comm=' '\[k\] ' either "${REPORT[@]}"
	claim 'The picture is laid out anew' '<title>' 'rect.process' picture
}
