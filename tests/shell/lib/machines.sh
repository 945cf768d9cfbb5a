# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Simulated machines. tests/programs/sim.h tells how they work, and sim-machines.c lists them.

# use_machine NAME: from here on, 'perf' and 'simulated' run on that machine. Its sysfs tree is $machine_sysfs.
# ./on-both uses 0.1 s on CPU 0 and then 0.2 s on CPU 1, which on the hybrid machines are of different kinds.
use_machine() {
	need_sampling
	need_programs cc taskset
	{ taskset -c 0 true && taskset -c 1 true; } || skip "needs CPUs 0 and 1"
	[[ -e simulator.so ]] || cc -D_GNU_SOURCE -shared -fPIC "$PERF_TESTS"/programs/sim-*.c -o simulator.so -ldl
	machine_sysfs=$PWD/sys-$1
	machine_prefix=(taskset -c '0,1' env "SIMULATED_MACHINE=$1" "SYSFS_PATH=$machine_sysfs" "LD_PRELOAD=$PWD/simulator.so"
		"ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0")
	simulated true
	[[ -d $machine_sysfs ]] || fail "there is no simulated machine '$1'"
	printf '#!/bin/sh\ntaskset -c 0 "%s" test -w noploop 0.1\ntaskset -c 1 "%s" test -w noploop 0.2\n' "$PERF" "$PERF" >on-both
	chmod +x on-both

	# shellcheck disable=SC2317
	perf() {
		simulated "$PERF" "$@"
	}
}

# simulated COMMAND...
simulated() {
	"${machine_prefix[@]}" "$@"
}

# user_perf ARGS...: runs perf on the machine as an ordinary user, who may lock the usual 8 MB.
user_perf() {
	[[ -e perf ]] || cp "$PERF" perf
	(
		ulimit -l 8192 || exit
		if ((EUID == 0)); then
			as_nobody "${machine_prefix[@]}" ./perf "$@"
		else
			simulated ./perf "$@"
		fi
	)
}

# expect_loops_under_main FILE: the stacks of ./on-both's loops are whole. The other samples are left out, since a
# sanitizer's start and exit can take as long as the loops do.
expect_loops_under_main() {
	perf data convert -f -i "$1" --to-folded stacks 2>err
	expect_between "$(awk '/;workload_noploop/ { all += $NF; if (/;main;/) whole += $NF } END { print 100 * whole / all }' stacks)" \
		95 100 "the share of the loops under main"
}

# set_sysctl NAME VALUE: changes kernel.NAME of the simulated machine.
set_sysctl() {
	echo "$2" >"$machine_sysfs/sysctl/$1"
}

# opened_events: the events that were accepted since the last call, without the dummy ones. Each line has the
# number of CPUs, the PMU, TYPE:CONFIG[:MODIFIERS] as they were asked for, the rate, and some more words.
opened_events() {
	awk '$1 == "opened" && $4 !~ /^1:0x9(:|$)/ { $1 = $2 = ""; if (!n[$0]++) order[nr++] = $0 }
		END { for (i = 0; i < nr; i++) print n[order[i]], substr(order[i], 3) }' "$machine_sysfs/opens"
	: >"$machine_sysfs/opens"
}

# expect_opened: standard input has the lines that opened_events must print.
expect_opened() {
	opened_events >opened
	expect_same opened -
}
