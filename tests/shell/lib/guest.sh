# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that need a machine of their own. Their descriptions start with "guest:", which is how
# 'make test-guests' finds them. See Documentation/guests.md.

# need_guest [KERNEL...]: the test runs in a guest, and in one with any of these kernels.
# shellcheck disable=SC2120 # the arguments are optional
need_guest() {
	[[ ${PERF_GUEST:-} ]] || skip "needs a guest: run 'make test-guests'"
	(($# == 0)) || [[ " $* " == *" $PERF_GUEST "* ]] || skip "needs a guest with the kernel $*"
}

# need_modules MODULE...: loads them into the guest's kernel.
need_modules() {
	# shellcheck disable=SC2119
	need_guest
	need_root
	modprobe -a "$@"
}

# need_cpus COUNT
need_cpus() {
	(($(nproc) >= $1)) || skip "needs $1 CPUs"
}
