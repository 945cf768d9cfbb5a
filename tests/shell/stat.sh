# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"
# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"
# shellcheck source=lib/set-uid.sh
source "$PERF_TESTS/shell/lib/set-uid.sh"

WRITE=syscalls:sys_enter_write

# count_of FILE EVENT: the count in CSV rows that have no prefix.
count_of() {
	awk -F, -v event="$2" '$3 == event { print $1 }' "$1"
}

# Keeps the layout, and drops what differs from run to run, such as a cgroup's share of the time or whether a thread ran.
shape() {
	sed -E 's/<not counted>/0/; s/  \([0-9.]+%\)$//; s/ +[0-9][0-9.]*( |$)/ N\1/g; s/[0-9][0-9.]*/N/g'
}

# start_crowd THREADS: sets $crowd to the pid of a process that ends with the test.
start_crowd() {
	"$PERF" test -w crowd "$1" >ready &
	crowd=$!
	trap 'kill -KILL $crowd; finish' EXIT
	wait_until grep -q ready ready
}

# stat: counts are exact, with children unless -i, and through a filter
test_stat_exact() {
	local script='echo; echo; (echo; echo >&2); :'

	need_tracepoints
	perf stat -x, -o out -e $WRITE sh -c "$script"
	expect_equal "$(count_of out $WRITE)" 4
	perf stat -x, -o out -i -e $WRITE sh -c "$script"
	expect_equal "$(count_of out $WRITE)" 2
	perf stat -x, -o out -e $WRITE --filter 'count == 4' -r 3 --pre 'echo abc >>hooks' --post 'echo >>hooks' sh -c 'echo; echo abc'
	expect_line out "^1,,$WRITE,0.00%,"
	expect_equal "$(wc -l <hooks)" 6
	perf stat -x, -o out -D 60000 -e $WRITE sh -c echo
	expect_equal "$(count_of out $WRITE)" '<not counted>'
}

# stat: a breakpoint counts the writes to a variable
test_stat_breakpoint() {
	need_sampling
	need_programs cc nm
	echo 'volatile int n; int main(void) { for (int i = 0; i < 25; i++) n = i; }' | cc -no-pie -x c -o writes -
	perf stat -x, -o out -e "mem:0x$(nm writes | awk '$3 == "n" { print $1 }')/4:w/name=n/u" ./writes
	[[ $(count_of out n) != '<not supported>' ]] || skip "the machine has no debug registers"
	expect_equal "$(count_of out n)" 25
}

# stat: the layouts are upstream's
test_stat_layouts() {
	local format options

	need_root
	need_upstream
	for format in '' '-x,' -j; do
		for options in '' '-a -A' '-a --per-core' '-C 0 --per-socket' '-a --per-die -I 5 --interval-count 1 --summary' \
			'-a --per-cache' '-a --per-cache=l1 -I 5 --interval-count 1' '-a --per-cluster' '-a --for-each-cgroup /' \
			'-a -G /' "-p $$ --per-thread" "-p $$ --per-thread -I 5 --interval-count 1"; do
			# shellcheck disable=SC2206 # the options are several words
			local words=(stat -e cs $format $options)

			[[ $options == *-I* ]] || words+=(true)
			upstream "${words[@]}" 2>&1 | shape >expected
			perf "${words[@]}" 2>&1 | shape >out
			[[ $format ]] || sed -i '/^perf: the target has N child/,+1d' out
			expect_same out expected
		done
	done
}

# stat: the default events have figures, those that are lacking say so, and the status is the command's
test_stat_default() {
	local status=0

	need_sampling
	perf stat -d "$PERF" test -w noploop 0.05 2>out
	expect_line out ' msec task-clock(:u)? +# +[01]\.[0-9]+ CPUs  CPUs_utilized'
	expect_line out '(<not supported>|<not counted>|[0-9]) +(cpu_[a-z]+/)?L1-dcache-loads'
	expect_between "$(awk '/seconds (user|sys)/ { sum += $1 } END { print sum }' out)" 0.04 0.5
	perf stat -x, -e '{r7fffffffffffffff/config1=0/,faults,task-clock}:u,duration_time' sh -c 'exit 7' 2>out || status=$?
	expect_equal $status 7
	expect_line out '^[1-9][0-9]+,,faults,'
	expect_line out '^[1-9][0-9]+,ns,duration_time,'
	expect_error "cannot run './absent'" perf stat ./absent
	expect_error 'need -a or -C' perf stat -A true
	expect_error '2 cgroups for 1 event' perf stat -e cs -G a,b true
}

# stat: an ordinary user counts without any flag
test_stat_ordinary_user() {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "perf_event_paranoid is not 2"
	as_nobody ./perf stat -r 2 -x, true 2>out
	expect_line out '^[1-9][0-9]+,,page-faults:u,'
	expect_error 'perf_event_paranoid is 2' as_nobody ./perf stat -a true
}

# stat: intervals add up to the summary, and a run ends with its timeout or its process
test_stat_intervals() {
	local sleeper

	need_sampling
	perf stat -x, -o out -e faults:u -I 5 --summary "$PERF" test -w noploop 0.03
	expect_line out '^summary,[1-9]'
	expect_equal "$(awk -F, '/^[0-9]/ { sum += $2 } END { print sum }' out)" "$(awk -F, '/^summary/ { print $2 }' out)"
	perf stat -x, -o out --append -e faults:u -I 5 --interval-count 3 --summary --no-csv-summary sleep 600
	expect_equal "$(grep -c '^# started on' out)" 2
	expect_equal "$(tail -n 4 out | awk -F, '{ printf "%d", NF }')" 8887
	perf stat -e faults:u --timeout 10 sleep 600
	sleep 600 &
	sleeper=$!
	"$PERF" stat -e faults:u -I 5 -p "$sleeper" 2>attached &
	wait_until grep -q faults:u attached
	kill "$sleeper"
	wait $!
}

# stat: CSV and JSON stay valid whatever a thread is called
test_stat_odd_names() {
	need_sampling
	need_programs python3
	ln -s "$PERF" $'a,"b\\\n\xff'
	PERF=./$'a,"b\\\n\xff' start_crowd 1
	perf stat -x, --log-fd 3 --per-thread -p "$crowd" -e 'cs/time,inherit/u' true 3>csv
	perf stat -j -o json --per-thread -p "$crowd" -e 'cs/time,inherit/u' true
	python3 - "$crowd" <<-'END'
		import csv, json, sys
		name = 'a,"b\\\\n\\xff-' + sys.argv[1]
		rows = {row[0]: row for row in csv.reader(open('csv'))}
		assert len(rows[name]) == 8 and rows[name][3] == 'cs/time,inherit/u', rows
		assert name in [json.loads(line)['thread'] for line in open('json')]
	END
}

# stat: -G counts each event in its own cgroup
test_stat_cgroups() {
	local cgroup

	need_tracepoints
	make_cgroup
	ln -s /bin/sh "sh-$$"
	perf stat -x, -o out -e $WRITE,$WRITE --filter "count == 31 && comm == \"sh-$$\"" -G "$cgroup," -- \
		"./sh-$$" -c "printf %31s; ./in-cgroup ./sh-$$ -c 'printf %31s; printf %31s'"
	expect_line out "^2,,$WRITE,$cgroup,"
	expect_equal "$(awk -F, '$3 && !$4 { print $1 }' out)" 3
}

# stat: --for-each-cgroup counts every event in each cgroup that is named or matched
test_stat_each_cgroup() {
	local cgroup

	need_tracepoints
	make_cgroup
	perf stat -x, -o out -e "{$WRITE,syscalls:sys_enter_writev}" -e $WRITE --filter 'count == 31' \
		--for-each-cgroup "$cgroup\$,/,$cgroup" -- sh -c 'printf %31s; ./in-cgroup sh -c "printf %31s; printf %31s"'
	expect_equal "$(grep sys_enter out | cut -d, -f4 | xargs)" "$cgroup $cgroup $cgroup / / /"
	expect_line out "^2,,$WRITE,$cgroup,"
	perf stat record -o data -e cs --for-each-cgroup "/,$cgroup" true 2>err
	expect_line err 'no place for cgroups'
	expect_error 'no cgroup .* matches' perf stat --for-each-cgroup "$cgroup-x+" true
	expect_error 'not a regular expression' perf stat --for-each-cgroup '(' true
}

# stat: --control counts only between enable and disable, and stop ends the command
test_stat_control() {
	need_tracepoints
	mkfifo commands acks
	cat >phases <<-'END'
		tell() { echo "$1" >commands; read -r _ <acks; }
		work() { printf %31s >/dev/null; }
		work; tell enable; work; work; tell disable; work
		tell 'enable writes'; work; tell stop
		exec sleep 600
	END
	perf stat -x, -o out -D -1 --control fifo:commands,acks -e $WRITE/name=writes/,$WRITE --filter 'count == 31' bash phases 2>err
	expect_equal "$(count_of out writes) $(count_of out $WRITE)" '3 2'
	expect_equal "$(xargs <err)" 'Events disabled Events enabled Events disabled'

	sed -i 's/^work; tell enable; work; work; tell disable/work; tell disable; work; tell enable/' phases
	perf stat -x, -o out --control fifo:commands,acks -e $WRITE --filter 'count == 31' bash phases 2>err
	expect_equal "$(count_of out $WRITE)" 3
	expect_line err "cannot enable 'writes'"
}

# stat: -M counts what its metrics need, and --metric-only puts them side by side
test_stat_metrics() {
	need_root
	perf stat -x, -M page_faults_per_second,cs_per_second true 2>out
	expect_equal "$(cut -d, -f3,7 out | xargs)" \
		'context-switches,cs/sec cs_per_second task-clock, page-faults,faults/sec page_faults_per_second'
	perf stat -x, -M cpus_utilized,cs_per_second --metric-only -C 0 -A -I 5 --interval-count 2 2>out
	expect_equal "$(head -n 1 out)" 'time,cpu,CPUs  CPUs_utilized,cs/sec  cs_per_second'
	expect_equal "$(grep -cE '^[0-9.]+,CPU0,[0-9.]+,[0-9.]+$' out) $(wc -l <out)" '2 3'
	perf stat -x, -e cs -M cs_per_second true 2>out
	expect_equal "$(cut -d, -f3 out | xargs)" 'cs task-clock'
	perf stat -j -M CPUs_utilized --metric-only true 2>out
	expect_line out '^\{"CPUs  CPUs_utilized" : "[0-9.]+"\}$'
	perf stat -e cs -C 0 -I 5 --interval-count 2 --interval-clear 2>out
	expect_equal "$(grep -cF $'\e[H\e[2J#  ' out)" 2
	expect_error "Did you mean 'insn_per_cycle'" perf stat -M insn_per_cycles true
}

# stat: the settings choose defaults, which options override
test_stat_settings() {
	need_sampling
	printf '[stat]\nno-csv-summary = true\nbig-num = true\n' >settings
	PERF_CONFIG=settings perf stat -x, -e faults:u -I 60000 --summary true 2>out
	expect_equal "$(awk -F, '{ printf "%d", NF }' out)" 87
}

# stat: a command that the kernel stops counting is reported
test_stat_detached() {
	make_set_uid_spinner
	perf stat -e cs ./spinner 2>err
	expect_line err "counts cover only [0-9.]+ of the command's [0-9.]+ ms"
	chmod u-s spinner
	perf stat -e cs ./spinner 2>err
	expect_no_line err 'cover only'
}

# stat: what a command does as it exits, or once it is told to end, is not blamed on set-uid programs
test_stat_not_detached() {
	need_sampling
	need_programs cc
	cc -x c -o slow-exit - <<-'END'
		#include <signal.h>
		#include <time.h>
		#include <unistd.h>
		int main(void)
		{
			sigset_t ends;
			int number;
			sigemptyset(&ends);
			sigaddset(&ends, SIGTERM);
			sigprocmask(SIG_BLOCK, &ends, NULL);
			kill(getppid(), SIGTERM);
			sigwait(&ends, &number);
			while (clock() < CLOCKS_PER_SEC / 5) for (volatile int i = 0; i < 1000000; i++);
		}
	END
	perf stat -e cs ./slow-exit 2>err
	expect_line err 'seconds user'
	expect_no_line err 'cover only'

	# The command has the last reference to the file, so its exit frees the pages.
	head -c 256M /dev/zero >big
	perf stat -e cs sh -c 'exec 3<big; rm big' 2>err
	expect_no_line err 'cover only'
}

# stat: with -D -1, the elapsed time has all of the command's
test_stat_disabled_elapsed() {
	local elapsed

	need_sampling
	timed perf stat -D -1 -e cs sleep 0.05 2>err
	expect_between "$(awk '/elapsed/ { print $1 }' err)" 0.05 "$elapsed"
}

# stat: each PMU of a hybrid machine counts on its own CPU only, and is not scaled for the other's time
test_stat_hybrid_counting() {
	local core atom

	use_machine alder-lake
	perf stat record -o data -x, -e instructions:u,task-clock:u ./on-both 2>out
	expect_line out ',cpu_core/instructions/u,[0-9]+,100.00,'
	core=$(count_of out cpu_core/instructions/u) atom=$(count_of out cpu_atom/instructions/u)
	((core >= 90000000 && atom >= 190000000)) || fail "too little: $(<out)"
	expect_between "$(count_of out task-clock:u)" $(((core + atom) / 1020000)) $(((core + atom) / 980000))
	perf stat report -i data -x, 2>again
	expect_same again out
	perf stat report -i data -x, --hybrid-merge 2>out
	expect_equal "$(count_of out instructions:u)" $((core + atom))
	simulated taskset -c 1 "$PERF" stat -x, -e instructions:u true 2>out
	expect_equal "$(count_of out cpu_core/instructions/u)" '<not counted>'

	perf stat -x, -e '{instructions,faults}:u,cs:u' --cputype atom true 2>out
	expect_equal "$(cut -d, -f3 out | xargs)" 'cpu_atom/instructions/ faults cs:u'
	expect_error "no PMU or kind of core 'big'" perf stat --cputype big true

	need_root
	perf stat -x, -C 0,1 -A -e instructions true 2>&1 | cut -d, -f1,4 >out
	expect_same out - <<<$'CPU1,cpu_atom/instructions/\nCPU0,cpu_core/instructions/'
	perf stat -x, -C 1 -A -e instructions true 2>&1 | cut -d, -f1,4 >out
	expect_same out - <<<'CPU1,cpu_atom/instructions/'
}

# stat: like uncore PMUs count for whole CPUs and add up, with their scale and unit; offline CPUs are left out
test_stat_uncore() {
	local pmu elapsed

	need_root
	mkdir -p sys/devices/system/cpu
	echo 0 >sys/devices/system/cpu/online
	for pmu in sys/bus/event_source/devices/uncore_box_{0,1}; do
		mkdir -p "$pmu/events"
		echo 1 >"$pmu/type"
		echo 0,9000 >"$pmu/cpumask"
		echo config=0 >"$pmu/events/age"
		echo 1e-6 >"$pmu/events/age.scale"
		echo millis >"$pmu/events/age.unit"
	done
	export SYSFS_PATH=$PWD/sys
	timed perf stat -x, -e box/age/ sleep 0.05 2>out
	expect_line out '^[0-9]+\.[0-9]{2},millis,box/age/,'
	expect_between "$(count_of out box/age/ | awk '{ print $1 / 2 / 1000 }')" 0.05 "$elapsed" "the seconds of each box"
	perf stat -x, -a -A -e age true 2>&1 | cut -d, -f1,4 >out
	expect_same out - <<<$'CPU0,uncore_box_0/age/\nCPU0,uncore_box_1/age/'
	expect_equal "$(perf stat -x, -a -A -e age --pmu-filter box_1 true 2>&1 | cut -d, -f4)" uncore_box_1/age/
	expect_error 'CPU 1 is not online' perf stat -C 1 true
}

# stat: a .per-pkg event counts once for each die, and a .snapshot event shows its level
test_stat_alias_properties() {
	local pmu=sys/bus/event_source/devices/box topology=sys/devices/system/cpu

	need_root
	[[ $(</sys/devices/system/cpu/online) == 0-* ]] || skip "needs CPUs 0 and 1"
	mkdir -p $pmu/events $topology/cpu{0,1}/topology
	echo 0-1 | tee $topology/online >$pmu/cpumask
	echo 0 | tee $topology/cpu{0,1}/topology/{physical_package,die}_id >/dev/null
	echo config=0 | tee $pmu/events/{plain,shared,level} >/dev/null
	echo 1 | tee $pmu/type $pmu/events/{shared.per-pkg,level.snapshot} >/dev/null
	export SYSFS_PATH=$PWD/sys
	cpus_of() { perf stat -x, -A "$@" true 2>&1 | cut -d, -f1 | xargs; }
	expect_equal "$(cpus_of -a -e plain)" 'CPU0 CPU1'
	expect_equal "$(cpus_of -a -e shared)" CPU0
	expect_equal "$(cpus_of -C 1 -e shared)" CPU1
	echo 1 >$topology/cpu1/topology/die_id
	expect_equal "$(cpus_of -a -e shared)" 'CPU0 CPU1'

	perf stat record -o data -x, -C 0 -I 5 --interval-count 3 --summary -e level 2>expected
	expect_equal "$(tail -n 2 expected | cut -d, -f2 | uniq | wc -l)" 1
	perf stat report -i data -x, --summary 2>out
	expect_same out expected
}

# stat: an event that the machine lacks says so for every CPU, in the words that scripts look for
test_stat_lacking_rows() {
	local lacking=software/config=9999/

	need_root
	perf stat -j -a -A -e duration_time,$lacking,cs true 2>out
	expect_equal "$(grep -cF '"counter-value" : "<not supported>"' out)" "$(nr_cpus)"
	expect_equal "$(grep -c '"cs"' out)" "$(nr_cpus)"
}

# stat: report shows what record showed, from a file and from a pipe
test_stat_record_report() {
	need_sampling
	perf stat record -o data -j -e faults:u,task-clock:u,r7fffffffffffffff:u -I 5 "$PERF" test -w noploop 0.02 2>expected
	perf stat report -i data -j 2>out
	expect_same out expected
	perf stat rec -e faults:u echo noise | perf stat rep 2>out
	expect_line out ' [1-9][0-9]+ +faults:u'
	expect_error 'has no counts by CPU' perf stat report -i data -A
	expect_error "cannot run" perf stat record -o data ./absent
	perf stat report -i data -j 2>out
	expect_same out expected
	perf record -o data -e cpu-clock:u true
	expect_error 'holds no counts' perf stat report -i data
}

# stat: upstream reads our counts, and we read upstream's
test_stat_upstream_records() {
	local target

	need_root
	need_upstream
	for target in '' '-a -A' '-a --per-core' '-a --per-cache=L1' "--per-thread -p $$"; do
		# shellcheck disable=SC2086 # the target is several words
		perf stat record -o data $target -e cs,faults true 2>expected
		upstream stat report -i data 2>out
		expect_same <(grep -E ' (cs|faults) ' out) <(grep -E ' (cs|faults) ' expected)
		# shellcheck disable=SC2086
		upstream stat record -o data $target -e cs,faults true 2>expected
		perf stat report -i data 2>out
		expect_same <(grep -E ' (cs|faults) ' out) <(grep -E ' (cs|faults) ' expected)
	done
	perf stat record -e faults true | upstream stat report 2>out
	expect_line out ' [1-9][0-9]+ +faults'
	upstream stat record -e page-faults true | perf stat report 2>out
	expect_line out ' [1-9][0-9]+ +page-faults'
}

# stat: record -p follows a process with 3,000 threads
test_stat_many_threads() {
	local tasks

	need_sampling
	(($(ulimit -Hn) > 7000)) || skip "needs 7,000 descriptors"
	start_crowd 3000
	tasks=("/proc/$crowd/task"/*)
	ulimit -Sn 256
	perf stat record -o data -p "$crowd" --per-thread -x, -e task-clock:u,faults:u --timeout 20 2>expected
	expect_equal "$(grep -c task-clock expected)" ${#tasks[@]}
	perf stat report -i data -x, 2>out
	expect_same out expected
	perf stat record -p "$crowd" -e faults:u true | perf stat report --per-thread -x, 2>out
	expect_equal "$(cut -d, -f1 out | sort -u | wc -l)" ${#tasks[@]}
}
