# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of inject, archive and the build-id commands.

# build_app [FLAGS...]: ./app, which spins in the inlined stir(), called by spin(), called by main().
build_app() {
	need_programs cc
	cat >app.c <<-END
		#include <time.h>
		volatile unsigned long sink;
		static inline __attribute__((always_inline)) void stir(int i) { sink = sink * 31 + i; }
		__attribute__((noinline)) void spin(int n) { for (int i = 0; i < n; i++) stir(i); }
		int main(void) { while (clock() < CLOCKS_PER_SEC / 10) spin(100000); return 0; }
	END
	cc -O1 -g -fomit-frame-pointer -Wl,--build-id "$@" -o app app.c
}

# record_app [OPTIONS...]: builds ./app unless it is there, and records it.
record_app() {
	need_sampling
	[[ -e app ]] || build_app -Wall
	perf record -q -e cpu-clock:u -F 1000 "$@" ./app
}

# build_id_of FILE
build_id_of() {
	need_programs readelf
	readelf -n "$1" | awk '/Build ID:/ { print $3 }'
}

# count_samples < STATS: the number of SAMPLE records in the output of 'report --stats'.
count_samples() {
	awk '/SAMPLE events/ && !seen++ { print $3 }'
}

# unfinish FILE: makes it what a killed upstream recorder leaves, with no data size and no features.
unfinish() {
	local offset size

	read -r offset size < <(od -An -tu8 -j40 -N16 "$1")
	truncate -s $((offset + size)) "$1"
	dd if=/dev/zero of="$1" bs=8 seek=6 count=1 conv=notrunc status=none
}
