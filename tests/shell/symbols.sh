# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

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
	expect_line err 'the recorded build of .*/app is gone'
	expect_no_line err 'is not the file'
	perf script -v -F ip,sym >out 2>err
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
	expect_error "symfs: the layout 'flat' is not supported" perf script --symfs .,flat
	expect_error 'kallsyms: cannot open absent' perf script --kallsyms absent
	expect_error 'vmlinux: cannot read text' perf script -k text
}

# build_waiter NAME [FLAG...]: ./app faults once in NAME(), and then lives until the file 'done' exists.
build_waiter() {
	need_programs gcc
	need_sampling
	gcc -g -Wl,--build-id "${@:2}" -xc - -o app <<-END
		#include <unistd.h>
		char pages[1 << 20];
		void $1(void) { pages[1 << 19] = 1; }
		int main(void) { $1(); while (access("done", F_OK)) usleep(10000); }
	END
}

FAULTS=(-q -e page-faults:u -c 1)

build_id() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

is_cached() {
	[[ -e .debug/.build-id/${1:0:2}/${1:2}/${2:-elf} ]]
}

# expect_name_and_line NAME [SCRIPT_OPTION...]: the waiter's fault has its name and its line.
expect_name_and_line() {
	perf script -F ip,sym,srcline "${@:2}" >out
	grep -A 1 " $1\$" out >found || fail "no sample is in $1"
	expect_line found '<stdin>:3$'
}

split_app() {
	objcopy --only-keep-debug app app.debug
	objcopy -S --add-gnu-debuglink=app.debug app
}

# symbols: a program in another mount namespace keeps its names, and its debug file, after it exits
test_symbols_namespace() {
	local id

	need_root
	need_programs unshare readelf objcopy
	unshare -mpf true || skip "cannot make namespaces"
	mkdir place
	build_waiter outside
	mv app place
	build_waiter inside
	split_app
	id=$(build_id app)
	for option in --buildid-mmap --no-buildid-mmap; do
		rm -rf .debug 'done'
		"$PERF" record "${FAULTS[@]}" $option -o perf.data -- \
			unshare -mpf sh -c 'mount -t tmpfs none place && cp app app.debug place && exec place/app' &
		wait_until is_cached "$id" debug
		touch 'done'
		wait $!
		expect_name_and_line inside
	done
}

# symbols: a program that is deleted before it runs keeps its names, for an ordinary user too
test_symbols_deleted() {
	local id as=()

	need_programs readelf
	build_waiter vanished
	id=$(build_id app)
	if ((EUID == 0)); then as=(as_nobody); else cp "$PERF" perf; fi
	"${as[@]}" ./perf record "${FAULTS[@]}" -- sh -c 'exec 3<app && rm -f app && exec /dev/fd/3' &
	wait_until is_cached "$id"
	touch 'done'
	wait $!
	expect_name_and_line vanished -f
}

# symbols: a program without a build id that is replaced during the recording keeps its names
test_symbols_replaced_without_id() {
	build_waiter former -Wl,--build-id=none
	"$PERF" record "${FAULTS[@]}" -o perf.data ./app &
	wait_until grep -qsa "$PWD/app" perf.data
	rm app
	build_waiter latter -Wl,--build-id=none
	touch 'done'
	wait $!
	expect_name_and_line former
}

# symbols: a program without a build id that is rebuilt after the recording is not used in silence
test_symbols_rebuilt_without_id() {
	local warning='app has changed since the recording'

	touch 'done'
	build_waiter former -Wl,--build-id=none
	perf record "${FAULTS[@]}" -o perf.data ./app
	perf script -F ip,sym >out 2>err
	expect_no_line err "$warning"
	build_waiter latter -Wl,--build-id=none
	touch -d '1 minute' app
	perf script -F ip,sym >out 2>err
	expect_line err "$warning"
}

# symbols: a debug file alone names a program that is missing, from each linker
test_symbols_debug_file_alone() {
	local flag

	need_programs objcopy ld.lld mold
	touch 'done'
	for flag in -pie -no-pie -static -fuse-ld=lld -fuse-ld=mold -Wl,-z,noseparate-code -Wl,-z,max-page-size=0x200000; do
		build_waiter lonely "$flag"
		split_app
		perf record "${FAULTS[@]}" -N ./app
		rm app
		expect_name_and_line lonely
	done
}

# symbols: an ordinary user is told that the kernel hides its addresses
test_symbols_hidden_kernel() {
	need_root
	need_sampling
	[[ $(as_nobody head -n 1 /proc/kallsyms) == 0000000000000000* ]] || skip "the kernel hides nothing"
	perf record -q -N -e cpu-clock:k -- dd if=/dev/urandom of=/dev/null bs=1M count=30 status=none
	chmod a+r perf.data
	as_nobody ./perf script -F ip,sym >out 2>err
	expect_line err '100% of samples have no name: the kernel hides its addresses'
	expect_equal "$(grep -c hides err)" 1 "the number of warnings"
}

# symbols: a BPF program that was loaded before the recording has the kernel's name for it
test_symbols_bpf() {
	local spinner name

	need_root
	need_programs gcc
	gcc "$PERF_TESTS/programs/bpf-spin.c" -o spin
	background ./spin >state
	spinner=$!
	wait_until test -s state
	name=$(grep -om 1 'bpf_prog_[0-9a-f]*_divide' /proc/kallsyms) || skip "the kernel does not compile BPF programs"
	[[ $(<state) == running ]] || skip "cannot load a BPF program"
	recorder -N -e cpu-clock -p "$spinner"
	let_run "$spinner" 10
	stop_recorder
	perf script -F ip,sym >out
	expect_line out " $name\$"
}

# symbols: Rust is demangled in both schemes, inlined frames and packed split DWARF included
test_symbols_rust() {
	local flag

	need_programs rustc
	need_sampling
	# rustup keeps its toolchains in the real home, which tests do not have as theirs.
	RUSTUP_HOME=${RUSTUP_HOME:-$(getent passwd "$EUID" | cut -d: -f6)/.rustup}
	export RUSTUP_HOME
	rustc --version >/dev/null 2>&1 || skip "rustc has no toolchain"
	cat >app.rs <<-END
		static mut PAGES: [u8; 1 << 20] = [0; 1 << 20];
		#[inline(always)] fn inner() { unsafe { (&raw mut PAGES[1 << 19]).write_volatile(1) } }
		#[inline(never)] fn outer() { inner() }
		fn main() { outer() }
	END
	for flag in -Csymbol-mangling-version=v0 -Csplit-debuginfo=packed; do
		rustc -O -g $flag app.rs
		perf record "${FAULTS[@]}" -g ./app
		perf script -F ip,sym >out
		expect_line out ' app::inner \(inlined\)$'
		expect_line out ' app::outer$'
		expect_no_line out ' (_ZN|_R[A-Z])|::h[0-9a-f]{16}'
	done
}

# symbols: a stripped Go program has the names of one that is not
test_symbols_go() {
	need_programs go
	need_sampling
	cat >app.go <<-END
		package main
		type Pages [1 << 20]byte
		var pages Pages
		//go:noinline
		func (p *Pages) touch() { p[1<<19] = 1 }
		func main() { pages.touch() }
	END
	CGO_ENABLED=0 GOTOOLCHAIN=local go build -ldflags='-s -w' app.go
	perf record "${FAULTS[@]}" ./app
	perf script -F ip,sym >out
	expect_line out ' main\.\(\*Pages\)\.touch$'
}

# serve [stall]: records a stripped program, and starts a server that has it and its debug file.
serve() {
	local folder

	is_built_with debuginfod || skip "built without debuginfod"
	need_programs python3 readelf objcopy
	build_waiter remote
	split_app
	folder=buildid/$(build_id app)
	mkdir -p "$folder"
	mv app.debug "$folder/debuginfo"
	cp app "$folder/executable"
	touch 'done'
	perf record "${FAULTS[@]}" -N ./app

	background python3 "$PERF_TESTS/programs/debuginfod.py" "$@" 2>/dev/null
	server=$!
	wait_until test -e port
	DEBUGINFOD_URLS=http://127.0.0.1:$(<port)
	export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/downloads no_proxy=127.0.0.1
}

# symbols: debuginfod supplies debug files and programs, and only when it is named
test_debuginfod() {
	serve
	DEBUGINFOD_URLS='' perf script -F ip,sym >out
	expect_no_line out remote
	[[ ! -e asked ]] || fail "the server was asked"
	expect_name_and_line remote
	rm -r app downloads
	expect_name_and_line remote
	expect_line asked /executable
	kill "$server"
}

# symbols: --debuginfod of record and of buildid-cache puts the servers' debug files in the cache
test_debuginfod_caching() {
	local url

	serve
	url=$DEBUGINFOD_URLS
	unset DEBUGINFOD_URLS
	perf buildid-cache --debuginfod="$url" --add app
	rm -r downloads
	expect_name_and_line remote
	rm -r .debug
	perf record "${FAULTS[@]}" --debuginfod="$url" ./app
	rm -r downloads
	expect_name_and_line remote
	expect_error 'names no server' perf buildid-cache --debuginfod --add app
	kill "$server"
}

# symbols: a debuginfod that does not answer ends by a timeout, or by Ctrl-C, and the output is whole
test_debuginfod_stalls() {
	serve stall
	DEBUGINFOD_URLS='' perf script -F ip,sym >expected
	DEBUGINFOD_TIMEOUT=1 perf script -F ip,sym >out 2>err
	expect_line err 'debuginfod timed out'
	expect_same out expected

	rm -r err downloads
	DEBUGINFOD_TIMEOUT=0 "$PERF" script -F ip,sym >out 2>err &
	wait_until grep -q 'asking debuginfod' err
	kill -INT $!
	wait $!
	expect_line err 'interrupted: going on without debuginfod'
	expect_same out expected
	kill "$server"
}
