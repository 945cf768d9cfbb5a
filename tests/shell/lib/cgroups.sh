# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Cgroups of a test's own.

# make_cgroup: sets $cgroup to the name of a new cgroup, which is removed when the test ends.
# "./in-cgroup COMMAND..." runs a command in it.
make_cgroup() {
	local root

	need_root
	root=$(awk '$3 == "cgroup" && $4 ~ /perf_event/ || $3 == "cgroup2" && !root { root = $2 } END { print root }' /proc/self/mounts)
	cgroup=perf-test-$BASHPID
	cgroup_directory=$root/$cgroup
	[[ $root ]] || skip "no cgroup file system is mounted"
	mkdir "$cgroup_directory" || skip "cannot make a cgroup"
	trap 'wait_until rmdir "$cgroup_directory"; finish' EXIT
	# shellcheck disable=SC2016 # for the script to expand
	printf '#!/bin/sh\necho $$ >%s/cgroup.procs && exec "$@"\n' "$cgroup_directory" >in-cgroup
	chmod +x in-cgroup
}
