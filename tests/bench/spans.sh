# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The reports of lock, kwork and kmem, and how true the times of lock contention --user are.

if ((EUID != 0)); then
	echo "  skipped: tracepoints need root"
	return
fi

# record_for NAME ARGS...: has upstream make NAME.data.
record_for() {
	with_home "$WORK/home" "$UPSTREAM_PERF" record -q -m 8192 -o "$1.data" "${@:2}" >/dev/null 2>errors ||
		die "upstream could not record $1:"$'\n'"$(<errors)"
}

# report_row NAME ARGS...: the @ among them stands for the recording. The first release lacks these commands.
report_row() {
	local name=$1 words=("${@:2}")

	RELEASED_PERF='' run_both "${words[@]/#@/-i$name.data}"
	timing_row "${words[*]/#@/}" "$name" "$("$PERF" script -i "$name.data" -F tid -G 2>/dev/null | wc -l)" 3 -
}

cc -O2 -pthread -o mappers "$BENCH_DIR/../programs/mappers.c" || die "cannot compile the load."
c++ -O2 -g -pthread -o mutexes "$BENCH_DIR/../programs/mutexes.cc" || die "cannot compile the load."
rounds=$(calculate %d "10000 * $BENCH_SCALE")
record_for locks -g -e lock:contention_begin,lock:contention_end ./mappers "$rounds"
record_for work -a -e 'irq:irq_handler_*,irq:softirq_*,workqueue:workqueue_activate_work,workqueue:workqueue_execute_*' ./mappers "$rounds"
record_for slabs -e kmem:kmalloc,kmem:kfree,kmem:kmem_cache_alloc,kmem:kmem_cache_free ./mappers $((rounds / 2))

timing_heading
report_row locks lock contention @
report_row locks lock report @
report_row work kwork report @
report_row work kwork latency @
report_row work kwork timehist @
report_row slabs kmem @ --caller stat

"$PERF" lock contention --user --output locks.txt ./mutexes >clock.txt || die "lock contention --user failed."
off=$(awk 'NR == FNR { own[$1] = $2; next }
	{ sub(/.heap.$/, "[anon]") }
	NF > 9 && $NF in own { off = 100 * ($2 / own[$NF] - 1); off *= off < 0 ? -1 : 1; worst = off > worst ? off : worst; n++ }
	END { printf "%.2f", n == 4 ? worst : 100 }' clock.txt locks.txt)
echo "  lock contention --user is at most $off% off the program's own clock: $(verdict "$off" '<=' 5 %)"
