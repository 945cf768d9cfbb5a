# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/probes.sh
source "$PERF_TESTS/shell/lib/probes.sh"
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

set_up() {
	need_uprobes
	need_programs python3
	build_probed p "${@:-gcc}" -O2
}

# latency: a sleep in one call of a hundred is found and explained
test_latency_sleep() {
	local elapsed

	set_up gcc
	perf latency -f serve -n 20 ./p serve 1000 >out
	expect_line out '^ +1000 .* [0-9.]+ m?s +serve$'
	expect_line out ' m?s  blocked in .*nanosleep.* < nap < serve$'
	expect_line out 'woken by an interrupt'
	expect_line out '^ +main \(probed.c:[0-9]+\)$'
	expect_line out '^The probes cost about [0-9.]+ [nu]s a call'
	timed perf latency -f serve --json -o times ./p serve 1000
	expect_equal "$(json_of times 'f["serve"]["calls"], f["serve"]["p50_ns"] <= f["serve"]["p99_ns"] <= f["serve"]["max_ns"]')" '1000 True'
	expect_between "$(json_of times 'f["serve"]["p50_ns"]')" 1 1000000
	expect_between "$(json_of times 'f["serve"]["max_ns"] / 1e9')" 0.003 "$elapsed"
	has_no_probes || fail "probes are left"
}

# latency: the time of a call is put down to its waker, its callees and its tail calls
test_latency_explanations() {
	set_up gcc
	perf latency -f 'receive,ends_*' ./p explain >out
	expect_line out 'woken by sender/[0-9]+$'
	expect_line out '%  burn( |$)'
	expect_line out '^ +1 .* m?s +ends_with_burn$'
	expect_line out '^ +1 .* m?s +ends_in_library$'
	expect_no_line out 'Not timed|Timed only'
}

# latency: recursion nests, and exceptions, longjmp and exits are counted
test_latency_departures() {
	set_up g++ -x c++
	perf latency -f leave -f recurse --json -o times ./p leave
	expect_equal "$(json_of times '*(f["leave"][key] for key in ("calls", "unwound", "thread_exited"))')" '6 15 1'
	expect_equal "$(json_of times 'f["recurse"]["calls"]')" 100
}

# latency: every call is either timed or told of as lost
test_latency_losses() {
	set_up gcc
	perf latency -f serve -m 4 --json -o times ./p serve 30000 fast 2>err
	expect_equal "$(json_of times 'f["serve"]["calls"] <= 30000 <= f["serve"]["calls"] + f["serve"]["lost"] + all["lost_events"]')" True
	expect_line err 'samples were lost'
}

# latency: bad names, and a lack of rights, are explained
test_latency_errors() {
	set_up gcc
	expect_error "Did you mean 'serve'" perf latency -f sevre ./p
	expect_error 'always inlined' perf latency -f twice ./p
	expect_error 'name a function' perf latency ./p
	expect_error 'needs root|Run as root' as_nobody ./perf latency -f serve ./p
}

# latency: a process that runs another program than the first one does is warned of, and -x has it timed too
test_latency_several_programs() {
	local program pids=()

	need_uprobes
	need_programs gcc
	gcc -x c -o one - <<<'int usleep(unsigned); void tick(void) { usleep(10000); } int main(void) { for (;;) tick(); }'
	cp one other
	for program in one one other; do
		background "./$program"
		pids+=($!)
		wait_until test "/proc/$!/exe" -ef "$program"
	done
	perf latency -f tick -n 0 -p "${pids[0]},${pids[1]},${pids[2]}" -- true >out 2>err
	expect_line err "task ${pids[2]} does not run $PWD/one, so its calls are not timed"
	expect_no_line err "task ${pids[1]} "
	perf latency -f tick -n 0 -x ./one,./other -p "${pids[0]},${pids[2]}" --json -- true >out 2>err
	expect_no_line err 'not timed'
	expect_line out "$PWD/other"
}

# latency: a KEYS among Redis's other commands is explained
test_latency_redis() {
	need_uprobes
	need_programs redis-server redis-cli
	cp "$(type -P redis-server)" redis-server
	./redis-server --port 0 --unixsocket socket --save '' --enable-debug-command yes >log &
	trap 'kill $! 2>/dev/null || true; finish' EXIT
	wait_until test -S socket
	redis-cli -s socket debug populate 300000 >/dev/null
	perf latency -f call -n 1 -p $! -- sh -c 'redis-cli -s socket -r 200 get key:1 && redis-cli -s socket keys "*x*"' >out
	expect_line out '^ +20[1-9] .* call$'
	expect_line out '%  .*keysCommand < call$'
}
