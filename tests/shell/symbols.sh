# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# build_spinner NAME: a C++ program, ./app, that spends its time in space::NAME(int) and in libc.
build_spinner() {
	need_programs g++
	g++ -O1 -fno-builtin -Wl,--build-id -xc++ - -o app <<-END
		#include <string.h>
		#include <time.h>
		namespace space {
		__attribute__((noinline)) void $1(int n) { for (volatile int i = 0; i < n; i += strlen("x")); }
		}
		int main() { while (clock() < CLOCKS_PER_SEC / 5) space::$1(100000); }
	END
}

# symbols: names and offsets are upstream's on a file that upstream recorded
test_like_upstream() {
	need_upstream
	need_sampling
	build_spinner spin
	upstream record -q -e cpu-clock -o perf.data ./app
	upstream script -F ip,sym,symoff,dso >expected
	perf script -F ip,sym,symoff,dso >out
	expect_line out 'space::spin\(int\)\+0x'
	expect_same out expected
}
