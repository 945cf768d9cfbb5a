# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A machine with two kinds of core, made of software events.

# make_hybrid: points SYSFS_PATH at a tree where cpu_core has CPU 0, and cpu_atom has CPU 1. Both have
# the events 'tick' and 'cycles', which are task-clock.
make_hybrid() {
	local names=(cpu_core cpu_atom) cpu pmu

	need_sampling
	need_programs taskset
	{ taskset -c 0 true && taskset -c 1 true; } || skip "needs CPUs 0 and 1"
	mkdir -p sys/devices
	ln -s /sys/devices/system sys/devices/system
	for cpu in 0 1; do
		pmu=sys/bus/event_source/devices/${names[cpu]}
		mkdir -p "$pmu"/{events,format}
		echo 1 >"$pmu/type"
		echo "$cpu" >"$pmu/cpus"
		echo config:0-63 >"$pmu/format/event"
		echo event=1 | tee "$pmu/events/cpu-cycles" >"$pmu/events/tick"
	done
	export SYSFS_PATH=$PWD/sys
	# Uses 0.1 s on CPU 0, and then 0.2 s on CPU 1.
	printf '#!/bin/sh\ntaskset -c 0 "%s" test -w noploop 0.1\ntaskset -c 1 "%s" test -w noploop 0.2\n' "$PERF" "$PERF" >on-both
	chmod +x on-both
}
