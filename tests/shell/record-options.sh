# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2154 # lib/record.sh sets $spinner

# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"
# shellcheck source=lib/set-uid.sh
source "$PERF_TESTS/shell/lib/set-uid.sh"

# record: a process that the kernel stops following is named, and a cgroup's recording has it
test_record_detached() {
	local cgroup

	make_set_uid_spinner
	perf record -e cpu-clock -o data sh -c './spinner check; /bin/true; ./spinner check; :' 2>err
	expect_line err "nothing was recorded of 'spinner' and its children, nor of 1 more"
	perf record -e cpu-clock -o data sh -c '/bin/true; (exec /bin/true); (:)' 2>err
	expect_no_line err 'nothing was recorded'

	make_cgroup
	perf record -e cpu-clock -o data -G "$cgroup" ./in-cgroup ./spinner 2>err
	expect_no_line err 'nothing was recorded'
	perf script -i data -F comm,ip,sym >out
	expect_line out '^ *spinner .* (main|clock|.*clock_gettime)$'
}

# record: with -s, no thread's count of one event is another event's
test_record_thread_counts() {
	local cpu

	need_sampling
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	taskset -c "$cpu" "$PERF" record -q -s -e cpu-clock:u,page-faults:u -o data \
		sh -c 'for i in 1 2 3 4 5 6 7 8; do (:); done'
	perf report -i data -T | grep -E '^( +[0-9]+){4}$' >counts
	expect_equal "$(wc -l <counts)" 8

	# A subshell takes some microseconds at the least, and a few dozen faults.
	expect_equal "$(awk '$3 < 5000 || $4 > 5000' counts)" ''
}

# record: --switch-output-event starts a new file, and is not recorded
test_record_switch_event() {
	local files

	need_tracepoints
	perf record -q -o data -e cpu-clock --switch-output-event syscalls:sys_enter_umask \
		sh -c 'umask 22; until ls data.2* 2>/dev/null; do sleep 0.02; done'
	files=(data.2*)
	((${#files[@]} >= 2)) || fail "the files are: ${files[*]}"
	expect_equal "$(perf evlist -i "${files[0]}")" cpu-clock
}

# record: the settings say what -g means, and how build ids are kept
test_record_settings() {
	need_sampling
	printf '[call-graph]\nrecord-mode = dwarf\ndump-size = 4096\n[record]\nbuild-id = skip\n' >settings
	export PERF_CONFIG=settings
	perf record -q -o data -g true
	expect_attr data 'sample_stack_user: 4096'
	[[ ! -e $HOME/.debug ]] || fail "objects were cached"
	if ((EUID == 0)); then
		perf record -q -o data -g --off-cpu true
		perf evlist -v -i data >out
		expect_line out '^offcpu-time.* sample_stack_user: 4096'
	fi
	perf record -q -o data --call-graph fp -g true
	expect_attr data CALLCHAIN
	expect_no_line attrs STACK_USER
	perf record -q -o data true
	expect_attr data 'sample_type'
	expect_no_line attrs CALLCHAIN
}

# record: --latency, --no-data-mmap and fp,defer reach the kernel
test_record_further_options() {
	need_sampling
	perf record -q -o data --latency -d --no-data-mmap --tail-synthesize true
	expect_attr data 'context_switch: 1'
	expect_no_line attrs mmap_data
	expect_error 'setup-filter.* not supported' perf record --setup-filter pin true
	expect_error 'not whole CPUs' perf record --latency -a true
	perf record -q -o data -e cpu-clock --call-graph fp,defer "$PERF" test -w noploop 0.05
	perf script -i data -F ip,sym >out
	expect_line out noploop
}

# record: --synth chooses what is described of a running process
test_record_synth() {
	need_sampling
	spinner 1
	described() {
		perf record -q -o data -p "$spinner" --synth "$1" true
		perf script -i data --show-task-events --show-mmap-events |
			sed -nE "s/.*PERF_RECORD_(COMM|MMAP2).*[ :]$spinner\/.*/\1/p" | sort -u | xargs
	}
	expect_equal "$(described no)" ''
	expect_equal "$(described task,cgroup)" COMM
	expect_equal "$(described mmap)" 'COMM MMAP2'
}

# record: an ordinary user is told what cannot work for them
test_record_ordinary_surprises() {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "perf_event_paranoid is not 2"
	as_nobody ./perf record -N -o data -e cs true 2>err
	expect_line err 'cs:u will have no samples'
	as_nobody ./perf record -N -o data --off-cpu true 2>err
	expect_no_line err 'will have no samples'

	export TRACEFS_PATH=$PWD/absent
	perf sched record -h >out
	expect_line out ' --call-graph'
	expect_error '^perf: cannot read the tracepoints' perf sched record true
}

# record: with -s, threads that take turns on a CPU keep their own counts of each event
test_record_counts_of_turns() {
	need_sampling
	need_programs cc
	cc -x c -D_GNU_SOURCE -pthread -o turns - <<-'END'
		#include <pthread.h>
		#include <sched.h>
		static pthread_barrier_t all;
		static void *take_turns(void *arg) { for (int i = 0; i < 50; i++) pthread_barrier_wait(&all); return arg; }
		int main(void)
		{
			pthread_t threads[3];
			cpu_set_t here = {};
			CPU_SET(sched_getcpu(), &here);
			sched_setaffinity(0, sizeof(here), &here);
			pthread_barrier_init(&all, NULL, 4);
			for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, take_turns, NULL);
			take_turns(NULL);
			for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
		}
	END
	perf record -q -o data -s -e cpu-clock,page-faults ./turns
	perf report -i data --stdio -T | sed '1,/PID  *TID/d' >counts
	expect_equal "$(awk '$1 != $2 && $3 > 1000 && $4 < 1000' counts | wc -l)" 3 "the sane rows of $(<counts)"
}

# record: --proc-map-timeout cuts the mappings of a process short, and says so
test_record_maps_timeout() {
	local pid

	need_sampling
	need_programs cc
	cc -x c -o mapper - <<-'END'
		#include <stdio.h>
		#include <sys/mman.h>
		#include <unistd.h>
		int main(void)
		{
			for (int i = 0; i < 40000; i++) mmap(NULL, 1, i % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			dprintf(1, "ready\n");
			pause();
		}
	END
	background ./mapper >ready
	pid=$!
	wait_until test -s ready
	perf record -o data -d -e cpu-clock -p "$pid" true 2>err
	expect_no_line err 'only the first'
	expect_between "$(nr_records MMAP2 data)" 39000 41000
	perf record -o data -d -e cpu-clock -p "$pid" --proc-map-timeout 1 true 2>err
	expect_line err "only the first [0-9]+ mappings? of process $pid could be read in 1 ms"
	expect_between "$(nr_records MMAP2 data)" 1 39000
}
