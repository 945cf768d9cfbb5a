# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# make_set_uid_spinner: builds ./spinner, which uses 0.2 s of CPU time as an ordinary user.
make_set_uid_spinner() {
	need_root
	need_programs cc
	cc -x c -o spinner - <<-'END'
		#include <time.h>
		#include <unistd.h>
		int main(int argc, char **argv) { if (argc > 1) return !geteuid(); while (clock() < CLOCKS_PER_SEC / 5) for (volatile int i = 0; i < 1000000; i++); }
	END
	chown 65534 spinner
	chmod 4700 spinner
	./spinner check || skip "set-uid programs have no effect here"
}
