# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The pager, colours and the progress line.
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# Its script is longer than any buffer between perf and a pager. The length comes from deep stacks: a high rate would
# lose samples on some machines, and so draw a warning.
record_long() {
	need_sampling
	perf record -q -N -g -e cpu-clock:u -c 1000000 -- "$PERF" test -w recurse 0.4 110
}

record_noploop() {
	need_sampling
	perf record -q -N -g -e cpu-clock:u -- "$PERF" test -w noploop 0.2
}

# pager: shows the text, and leaving it early is a quiet success
test_pager_quit() {
	need_programs less
	record_long
	open_screen 100 20 "$PERF" script
	see cpu-clock '^:$'
	press q
	expect_end 0
	expect_no_line screen 'perf: '
}

# The pager may drop a key that comes with the interrupt.
reaches_end() {
	press G
	screen_has END
}

# pager: Ctrl-C stops perf, which still waits for the pager
test_pager_interrupt() {
	need_programs less
	record_long
	open_screen 100 20 "$PERF" script
	see '^:$'
	press C-c
	wait_for_screen reaches_end
	[[ ! -e status ]] || fail "perf did not wait for the pager"
	press q
	expect_end 130
	expect_no_line screen 'perf: '
}

# pager: warnings come after it, even if it is left early
test_pager_warnings() {
	record_long
	perf config report.queue-size=1 2>err
	open_screen 150 20 env PERF_PAGER='head -n 1 >paged; echo left' "$PERF" report --stdio -s time --time-quantum 1us
	expect_end 0
	see queue-size
	expect_line paged '^# '
	expect_equal "$(grep -oE '^left|^perf: .*queue-size' screen | cut -c 1-4 | xargs)" 'left perf'
}

# run_paged EXPECTED COMMAND...: a line that COMMAND list shows.
run_paged() {
	local expected=$1

	shift
	open_screen 100 20 env "$@" list --raw-dump cpu-clock
	expect_end 0
	see "^$expected( |\$)"
}

# pager: is chosen by the environment, the configuration and the options
test_pager_choice() {
	export PAGER='sed s/^/env:/'
	# shellcheck disable=SC2016
	run_paged FRSX PAGER='echo $LESS' "$PERF"
	run_paged env:cpu-clock "$PERF"
	run_paged cpu-clock "$PERF" --no-pager
	run_paged cpu-clock TERM=dumb "$PERF"
	run_paged cpu-clock PERF_PAGER= "$PERF"
	perf config 'core.pager=sed s/^/core:/'
	run_paged core:cpu-clock "$PERF"
	run_paged own:cpu-clock PERF_PAGER='sed s/^/own:/' "$PERF"
	perf config pager.list=false
	run_paged cpu-clock "$PERF"
	run_paged core:cpu-clock "$PERF" -p
	perf config 'pager.list=sed s/^/list:/'
	run_paged list:cpu-clock "$PERF"
	expect_equal "$(perf -p list --raw-dump cpu-clock | xargs)" cpu-clock 'the output to a pipe'
}

# pager: a missing one leaves plain output, and a failing one is an error
test_pager_missing() {
	# The shell has other words for it if the PATH has a folder that this user may not search.
	open_screen 100 20 env PATH=/usr/bin:/bin PERF_PAGER=no-such-pager "$PERF" list --raw-dump cpu-clock
	expect_end 0
	see 'no-such-pager.*not found' '^cpu-clock'
	open_screen 100 20 env PERF_PAGER=false "$PERF" list --raw-dump cpu-clock
	expect_end 1
	see "the pager 'false' failed"
}

# pager: takes a command's options, but not evlist's long lines, which it would cut
test_pager_commands() {
	need_sampling
	perf record -q -N -e cpu-clock true
	export PERF_PAGER='sed -n 2s/^/paged:/p'
	open_screen 100 20 "$PERF" record -h
	expect_end 0
	see '^paged: *Usage: perf record'
	open_screen 100 20 "$PERF" evlist -v
	expect_end 0
	see '^cpu-clock(:u)?: .*type: 1'
}

screen_colors() {
	terminal capture-pane -pe | { grep -ac $'\033\\[3[12]m' || true; }
}

# colours: only on a terminal, unless NO_COLOR or color.ui says otherwise
test_colors() {
	record_noploop
	open_screen 100 20 "$PERF" --no-pager report --stdio -g none --percent-limit 50
	expect_end 0
	see workload_noploop
	expect_between "$(screen_colors)" 1 20 'the number of lines in colour'
	open_screen 100 20 env NO_COLOR=1 "$PERF" --no-pager report --stdio -g none --percent-limit 50
	expect_end 0
	see workload_noploop
	expect_equal "$(screen_colors)" 0

	perf report >out
	expect_no_line out $'\033'
	perf config color.ui=always
	perf report >out
	expect_line out $'\033\\[31m'
	perf report --stdio-color never >out
	expect_no_line out $'\033'
}

# colours: the browser takes them from the configuration
test_colors_browser() {
	record_noploop
	perf config colors.root=yellow,magenta
	open_screen 100 20 "$PERF" report
	see workload_noploop
	terminal capture-pane -pe | head -n 1 >title
	expect_line title $'\033\\[45m'
	press q
	expect_end 0
}

# progress: shows while a read is held up, and is erased
test_progress() {
	record_long
	mkfifo gate
	# The output blocks in a FIFO that is opened by name, so the command cannot end before the line is seen.
	open_screen 100 20 env PERF_THREADS=2 "$PERF" data convert -f --to-json gate
	{
		see '^perf: .*\([0-9.]+ s\)$'
		cat >/dev/null
	} <gate
	expect_end 0
	see wrote
	expect_no_line screen ' s\)'
}

# progress: the readers show it, even on one thread, and Ctrl-C erases it
test_progress_interrupt() {
	local command

	need_sampling
	need_programs gcc
	perf record -q -N -e faults:u -c 1 true
	# Each look at the clock takes a second, and the program halts as soon as it has drawn the line.
	gcc -shared -fPIC -xc - -o slow.so <<-'EOF'
		#define _GNU_SOURCE
		#include <string.h>
		#include <sys/syscall.h>
		#include <time.h>
		#include <unistd.h>
		int clock_gettime(clockid_t id, struct timespec *now)
		{
			static time_t seconds;
			*now = (struct timespec){ ++seconds };
			return 0;
		}
		ssize_t write(int fd, const void *text, size_t len)
		{
			ssize_t done = syscall(SYS_write, fd, text, len);
			if (memmem(text, len, "reading", 7))
				pause();
			return done;
		}
	EOF
	for command in 'report --stdio' 'annotate --stdio' script 'diff perf.data perf.data' flamegraph; do
		# shellcheck disable=SC2086
		open_screen 100 20 env PERF_THREADS=1 LD_PRELOAD="$PWD/slow.so" \
			ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" "$PERF" $command
		see '^perf: reading [0-9]+% \([0-9.]+ s\)$'
		press C-c
		expect_end 130
		expect_no_line screen reading
	done
}
