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

# symbols: the cache names a rebuilt program, and without it the new file is refused
test_rebuilt() {
	need_sampling
	build_spinner old
	perf record -q -e cpu-clock:u -o perf.data ./app
	build_spinner young
	perf script -F ip,sym >out
	expect_line out 'space::old\(int\)'
	perf script -F ip,sym --no-demangle >out
	expect_line out '_ZN5space3oldEi'

	rm -r .debug
	perf script -F ip,sym >out 2>err
	expect_no_line out 'space::'
	expect_equal "$(grep -c 'app is not the file that was recorded' err)" 1 "the number of warnings"
}

# symbols: upstream finds a deleted program in the cache that we filled
test_shared_cache() {
	need_upstream
	need_sampling
	build_spinner spin
	perf record -q -e cpu-clock:u -o perf.data ./app
	rm app
	upstream script -F ip,sym >out
	expect_line out 'space::spin\(int\)'
}

# symbols: an option that names a missing file is refused
test_bad_options() {
	need_sampling
	perf record -q -e cpu-clock:u -o perf.data true
	echo text >text
	expect_error 'symfs: absent is not a directory' perf script --symfs absent
	expect_error 'kallsyms: cannot open absent' perf script --kallsyms absent
	expect_error 'vmlinux: cannot read text' perf script -k text
}
