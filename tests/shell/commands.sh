# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# commands: each is listed by help and answers -h
test_commands_help() {
	local command

	perf help >list
	for command in $(perf --list-cmds); do
		expect_line list "^   $command +[A-Z]"
		perf "$command" -h >usage
		expect_line usage "^ Usage: perf $command "
	done
}

# commands: a mistyped one gets a suggestion, and one that we lack says so
test_commands_unknown() {
	expect_error "Did you mean 'version'" perf verison
	expect_error "'frobnicate' is not a perf command" perf frobnicate
	expect_error "'perf iostat' is not supported" perf iostat
	expect_error "unknown option '--frobnicate'" perf --frobnicate
}

# commands: version lists the build options in upstream's layout
test_commands_version() {
	perf version --build-options >out
	expect_line out '^perf version [0-9]+\.[0-9]+'
	expect_line out '^         libtraceevent: \[ on  \]  # HAVE_LIBTRACEEVENT$'
	perf -vv | expect_same out -
}

# printing_commands: one a line, for the recording perf.data.
printing_commands() {
	printf '%s\n' version help 'report -h' 'check feature zlib' 'list sw' evlist buildid-list script 'report -q' \
		'report -D' 'diff -q perf.data perf.data' 'data convert -q --to-folded -' 'flamegraph -q -o -' \
		'inject -i perf.data -o -' 'record -q -o - true' 'stat --log-fd 1 -e cs true'
}

# commands: a failed write to standard output is an error
test_commands_full_output() {
	local words status

	need_sampling
	perf record -q -N -- "$PERF" test -w noploop 0.02
	while read -ra words -u 3; do
		status=0
		perf "${words[@]}" >/dev/full 2>err || status=$?
		expect_equal $status 1 "the status of ${words[*]}"
		expect_line err 'No space left on device'
	done 3< <(printing_commands)
}

# commands: a closed pipe ends them quietly, even where SIGPIPE is ignored
test_commands_closed_pipe() {
	local words handling status

	need_sampling
	perf record -q -N -- "$PERF" test -w noploop 0.02
	mkfifo pipe
	# shellcheck disable=SC2094
	exec 4<>pipe 5>pipe 4<&-
	for handling in --default-signal --ignore-signal; do
		while read -ra words -u 3; do
			status=0
			env $handling=PIPE "$PERF" "${words[@]}" >&5 2>err || status=$?
			expect_equal $status 141 "the status of ${words[*]}"
			expect_no_line err 'pipe|cannot write'
		done 3< <(printing_commands)
	done
}

# commands: help and --help open the page that is installed beside the binary
test_commands_man_page() {
	local page

	mkdir -p prefix/{bin,share/man/man1} fake
	cp "$PERF" prefix/bin/perf
	ln -s ../prefix/bin/perf fake/perf
	printf '#!/bin/sh\necho "man $*"\n' >fake/man
	chmod +x fake/man
	touch prefix/share/man/man1/{perf.1,perf-record.1,perf-stat.1.gz}
	page="man -l $(pwd -P)/prefix/bin/../share/man/man1"

	expect_equal "$(PATH=$PWD/fake fake/perf help record)" "$page/perf-record.1"
	expect_equal "$(PATH=$PWD/fake fake/perf stat --help)" "$page/perf-stat.1.gz"
	expect_equal "$(PATH=$PWD/fake fake/perf --help perf)" "$page/perf.1"
	PATH=$PWD/fake fake/perf help report >out
	expect_line out '^ Usage: perf report '
	PATH=/nowhere fake/perf record --help >out
	expect_line out '^ Usage: perf record '
	expect_error "'perf kvm' is not supported" perf help kvm
}

# commands: the global options choose folders and where -v's messages go
test_commands_global_options() {
	mkdir -p debug/tracing/events/made/up
	echo 1 >debug/tracing/events/made/up/id
	perf --debugfs-dir debug list --raw-dump tracepoint >out
	expect_line out '^made:up *$'

	echo 'ffffffff81000000 T first' >symbols
	perf --debug verbose kallsyms --kallsyms symbols first >out 2>err
	expect_line err 'has 1 symbols'
	perf --debug verbose=1 --debug-file log kallsyms --kallsyms symbols first >out 2>err
	expect_same err /dev/null
	expect_line log 'has 1 symbols'
	expect_error "'kmaps' is not supported" perf --debug kmaps version
	[[ -d $(perf --exec-path) ]] || fail "--exec-path names no folder"
}

# check: answers for features by name or macro
test_check_feature() {
	perf check feature ZLIB,have_libelf_support >out
	expect_same out - <<-'EOF'
		                  zlib: [ on  ]  # HAVE_ZLIB_SUPPORT
		                libelf: [ on  ]  # HAVE_LIBELF_SUPPORT
	EOF
	expect_error "Did you mean 'zstd'" perf check feature zlib,zsdt
	expect_equal "$(perf check feature -q zlib,libperl,nonesuch 2>&1 || echo $?)" 1
	expect_equal "$(perf check feature libperl >out || echo $?)" 1
	expect_line out 'libperl: \[ OFF \]'
	expect_error 'needs the word feature' perf check
}

# kallsyms: finds symbols of the kernel and its modules
test_kallsyms() {
	printf '%s\n' 'ffffffff81000000 T first' 'ffffffff81000040 t twice' 'ffffffff81000100 T last' \
		$'ffffffffc0000000 t twice\t[ext4]' $'ffffffffc0000020 t other\t[ext4]' >symbols
	perf kallsyms --kallsyms symbols first,nonesuch twice >out
	expect_same out - <<-'EOF'
		first: [kernel] [kernel.kallsyms] 0xffffffff81000000-0xffffffff81000040 (0xffffffff81000000-0xffffffff81000040)
		nonesuch: not found
		twice: [kernel] [kernel.kallsyms] 0xffffffff81000040-0xffffffff81000100 (0xffffffff81000040-0xffffffff81000100)
		twice: [ext4] [ext4] 0xffffffffc0000000-0xffffffffc0000020 (0xffffffffc0000000-0xffffffffc0000020)
	EOF
	sed -i 's/^[0-9a-f]*/0000000000000000/' symbols
	expect_error 'hides the addresses' perf kallsyms --kallsyms symbols first
}

# perf test: selects, skips and sums up
test_runner_summary() {
	perf test list cursor >out
	expect_line out '^ *[0-9]+: cursor: '
	perf test cursor_overrun cursor_swap -s cursor_swap >out
	expect_line out ': Ok$'
	expect_line out ': Skip \(user override\)$'
	expect_equal "$(tail -n 1 out)" '1 passed, 0 failed, 1 skipped'
	expect_error "no test matches 'no such thing'" perf test 'no such thing'
	expect_error "Did you mean 'noploop'" perf test -w nooploop
}

# perf test: a failing test fails the run, and shows its output
test_runner_failure() {
	local status=0

	mkdir -p tree/tests/shell
	cp "$PERF" tree/perf
	cp -R "$PERF_TESTS/shell/lib" tree/tests/shell/
	printf '%s\n' '# doomed' 'test_doomed() {' 'echo last words' 'false' 'echo not reached' '}' >tree/tests/shell/a.sh

	tree/perf test doomed >out || status=$?
	expect_equal $status 1
	expect_line out 'doomed : FAILED!$'
	expect_line out 'last words'
	expect_no_line out 'not reached'
	expect_equal "$(tail -n 1 out)" '0 passed, 1 failed, 0 skipped'
}

# refcnt: the debugger lists a leaked object with its gets and puts
test_refcnt_debugger() {
	local status=0

	is_built_with refcnt-debug || skip "needs a build with REFCNT_DEBUG=1"
	perf test -w leak 2>err || status=$?
	expect_equal $status 23
	expect_line err '^refcnt: unreclaimed decoy at 0x[0-9a-f]+, count 1$'
	expect_equal "$(grep -A 2 -x '  get x3' err | awk '{ printf "%s ", $1 }')" 'get leak_get workload_leak '
	expect_equal "$(grep -A 2 -x '  put x3' err | awk '{ printf "%s ", $1 }')" 'put leak_put workload_leak '
	expect_line err '^      workload_leak \(leak\.c:[0-9]+\)$'
	expect_line err '^refcnt: 1 unreclaimed in all$'
}

# commands: closed standard descriptors are not mistaken for files that perf opens
test_commands_closed_descriptors() {
	need_sampling
	"$PERF" record -N -o perf.data -- "$PERF" test -w noploop 0.02 <&- >&- 2>&-
	perf script -F ip,sym >out
	expect_line out workload_noploop
	# shellcheck disable=SC2016
	expect_error 'cannot write the output' bash -c '"$PERF" script >&-'
}
