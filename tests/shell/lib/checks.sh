# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every shell test can call.

# How long a test waits for something that should come at once. Only a failing test waits this long.
WAIT_SECONDS=100

perf() {
	"$PERF" "$@"
}

# Newer kernels refuse an ordinary user's callchains unless they leave out the kernel, which upstream does not try.
upstream() {
	[[ $1 != record || $EUID == 0 ]] || set -- record --user-callchains "${@:2}"
	"$UPSTREAM_PERF" "$@"
}

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

skip() {
	echo "$*"
	exit 77
}

need_upstream() {
	[[ -x ${UPSTREAM_PERF:-} ]] || skip "UPSTREAM_PERF does not name an upstream perf"
}

need_large_rings() {
	((EUID == 0)) || [[ $(ulimit -l) == unlimited ]] || skip "large rings need root, or 'ulimit -l unlimited'"
}

need_recordings() {
	[[ -d ${PERF_RECORDINGS:-} ]] || skip "PERF_RECORDINGS does not name the public recordings"
}

need_x86() {
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
}

need_root() {
	((EUID == 0)) || skip "needs root"
}

need_programs() {
	local program

	for program; do
		type -P "$program" >/dev/null || skip "needs $program"
	done
}

# is_built_with NAME: whether 'perf version --build-options' shows NAME as on.
is_built_with() {
	[[ $(perf version --build-options) == *" $1: [ on"* ]]
}

# need_sampling: this user may profile their own processes.
need_sampling() {
	[[ -e /proc/sys/kernel/perf_event_paranoid ]] || skip "the kernel has no perf events"
	((EUID == 0 || $(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "perf_event_paranoid is above 2"
}

# default_frequency: the usual samples a second, or fewer where the kernel has lowered its limit.
default_frequency() {
	local limit

	limit=$(</proc/sys/kernel/perf_event_max_sample_rate)
	echo $((limit < 4000 ? limit : 4000))
}

nr_cpus() {
	getconf _NPROCESSORS_ONLN
}

need_tracepoints() {
	need_root
	grep -qw tracefs /proc/filesystems || skip "the kernel has no tracefs"
}

# expect_equal GOT EXPECTED [WHAT]
expect_equal() {
	[[ $1 == "$2" ]] || fail "${3:-the result} is '$1', not '$2'"
}

# expect_between VALUE LOW HIGH [WHAT]: for numbers, with or without decimals.
expect_between() {
	awk -v v="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(v ~ /^-?[0-9.]+$/ && low != "" && v + 0 >= low + 0 && v + 0 <= high + 0) }' ||
		fail "${4:-the value} is '$1', not between $2 and $3"
}

# expect_line FILE REGEX
expect_line() {
	grep -aqE -- "$2" "$1" || fail "no line of $1 matches '$2':"$'\n'"$(head -n 40 "$1")"
}

# expect_no_line FILE REGEX
expect_no_line() {
	[[ -r $1 ]] || fail "there is no $1"
	! grep -aE -m 5 -- "$2" "$1" >&2 || fail "a line of $1 matches '$2'"
}

# expect_same FILE EXPECTED_FILE: the second may be - for standard input. Two commands that both print nothing
# prove nothing, so only /dev/null may stand for an empty file.
expect_same() {
	cat -- "$2" >.expected
	diff -au --label "$2" --label "$1" -- .expected "$1" >.difference ||
		fail "$1 is not as expected:"$'\n'"$(head -n 40 .difference)"
	[[ -s .expected || ${2/#-//dev/stdin} -ef /dev/null ]] || fail "$1 and $2 are both empty"
}

# expect_error REGEX COMMAND...: the command fails, without a crash or a leak, and says REGEX on
# standard error. Its output stays in the files out and err.
expect_error() {
	local message=$1 status=0

	shift
	"$@" >out 2>err || status=$?
	((status != 0)) || fail "'$*' succeeded"
	((status != 23 && status <= 129)) || fail "'$*' ended with status $status:"$'\n'"$(head -n 40 err)"
	expect_line err "$message"
}

# wait_until COMMAND...: polls until the command succeeds.
wait_until() {
	local deadline=$((SECONDS + WAIT_SECONDS))

	until "$@"; do
		((SECONDS < deadline)) || fail "gave up waiting for: $*"
		sleep 0.02
	done
}

# timed COMMAND...: sets $elapsed to the seconds that it took. However busy the machine is, no time that the command
# measures can be longer, so this is the upper bound for one.
timed() {
	local start=${EPOCHREALTIME/./}

	"$@"
	# shellcheck disable=SC2034 # for the caller
	elapsed=$((${EPOCHREALTIME/./} - start))e-6
}

# as_nobody COMMAND...: runs as an ordinary user, in the test's directory, where ./perf is the binary.
as_nobody() {
	[[ -e perf ]] || cp "$PERF" perf
	chmod 777 "$HOME"
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}
