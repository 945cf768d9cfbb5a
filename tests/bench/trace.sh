# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# trace, on a command that does nothing but make system calls, and on a server under load.

command=(dd if=/dev/zero of=/dev/null bs=1 count=100000 status=none)

# time_once NAME COMMAND...: appends its microseconds to NAME.runs.
time_once() {
	local start=${EPOCHREALTIME/./}

	"${@:2}" || die "${*:2} failed."
	echo $((${EPOCHREALTIME/./} - start)) >>"$1.runs"
}

bench_events() {
	local run calls share

	timing_heading
	run_both trace -o calls.txt "${command[@]}"

	# Ours ran last.
	calls=$(grep -cE ' (read\(fd: 0|write\(fd: 1)' calls.txt)
	((calls == 200000)) || die "our trace shows $calls of the 200000 calls."
	for ((run = 0; run < BENCH_RUNS; run++)); do
		time_once alone "${command[@]}"
	done
	[[ ! $RELEASED_PERF ]] ||
		share=$(calculate %.0f "100 * ($(median ours 1) - $(median alone 1)) / ($(median released 1) - $(median alone 1))")
	timing_row 'trace -o FILE dd' - "$calls" 5 -
	echo "  dd alone: $(median_time alone)"
	[[ ! $RELEASED_PERF ]] || echo "  the time above that is $share% of the first release's; $(verdict "$share" '<=' 67 %)"
}

# A fifth of the calls, since each takes two stops.
bench_ptrace() {
	local run fewer=("${command[@]/count=*/count=20000}")

	for ((run = 0; run < 3; run++)); do
		time_once strace strace -f -o calls.txt "${fewer[@]}"
		time_once ptrace "$PERF" trace --ptrace -o calls.txt "${fewer[@]}"
	done
	echo "  40,000 calls under --ptrace: $(median_time ptrace), and under strace -f: $(median_time strace);" \
		"$(verdict "$(calculate %.2f "$(median strace 1) / $(median ptrace 1)")" '>=' 1 x)"
}

# serve_once NAME [TRACER...]: appends the requests a second to NAME.runs. The tracer's command is followed by a pid.
serve_once() {
	local tracer

	if (($# > 1)); then
		"${@:2}" "$server" 2>/dev/null &
		tracer=$!
		sleep 0.5
	fi
	redis-benchmark -s redis.socket -t get -n 50000 --csv | awk -F '"' 'END { print int($4) }' >>"$1.runs"
	[[ -z ${tracer-} ]] || { kill -TERM $tracer && wait $tracer; } || true
}

bench_redis() {
	local run name server

	# This is the server too, under that name. Debian packs it apart from the service.
	(exec -a redis-server redis-check-rdb --port 0 --unixsocket redis.socket --save '' >/dev/null) &
	server=$!
	sleep 0.5
	for ((run = 0; run < 3; run++)); do
		serve_once redis-alone
		serve_once redis-trace "$PERF" trace -s -o table.txt -p
		grep -q epoll table.txt || die "our summary lacks the server's calls."
		serve_once redis-ptrace "$PERF" trace --ptrace -s -o table.txt -p
		serve_once redis-strace strace -f -c -o table.txt -p
	done
	kill $server
	wait $server
	for name in alone trace ptrace strace; do
		echo "  Redis, $name: $(median "redis-$name" 1) requests a second," \
			"$(calculate %.0f "100 - 100 * $(median "redis-$name" 1) / $(median redis-alone 1)")% lost"
	done
}

if ((EUID != 0)); then
	echo "  trace needs root."
	return
fi

bench_events
if type -P strace >/dev/null; then
	bench_ptrace
	if type -P redis-check-rdb redis-benchmark >/dev/null; then
		bench_redis
	fi
fi
rm -f {calls,table}.txt{,.old} {alone,strace,ptrace,redis-*}.runs
