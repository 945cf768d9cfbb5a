# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What perf must not take from another user, and the limits on what it takes from anybody.
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

# trust: no output goes through another user's link, or into their file, in a folder that anybody may write to
test_trust_outputs() {
	local name

	need_root
	perf record -q -o data "$PERF" test -w noploop 0.02
	mkdir -m 1777 shared
	mkdir private
	echo precious >private/file
	ln -s ../private/file shared/link
	ln -s ../private shared/folder
	ln -s shared/link ours
	touch shared/theirs
	chown -h 65534 shared/*
	for name in shared/link shared/folder/file ours; do
		expect_error "another user's link" perf flamegraph --format html -i data -o $name
		expect_error "another user's link" perf data convert -f -i data --to-json $name
		expect_error "another user's link" perf stat -o $name true
	done
	expect_error "another user's link" perf record -o shared/folder/file true
	expect_error "another user's link" perf diff --runs 1 --keep shared/folder true true
	expect_error "another user's file" perf stat -o shared/theirs true
	expect_equal "$(ls private) $(<private/file)" 'file precious'

	chown -h 0 shared/link
	perf stat -o shared/link true
	expect_line private/file task-clock
}

# trust: another user's build-id cache is never filled, and is read only with --force
test_trust_cache() {
	need_root
	build_spinner app in_app -Wl,--build-id
	perf record -q -o data ./app
	chown 65534 .debug
	build_spinner app in_other -Wl,--build-id=uuid
	perf record -o other ./app 2>err
	expect_line err 'belongs to another user'
	expect_equal "$(find .debug -path '*/app/*' -name elf | wc -l)" 1
	[[ $(top_symbol data) == 0x* ]] || fail "the cache was read"
	expect_line err 'belongs to another user'
	expect_equal "$(top_symbol data -f)" in_app
}

# trust: a name that looks like a formula stays text in CSV
test_trust_formulas() {
	build_spinner '=1+1' in_app
	perf record -q -o data './=1+1'
	perf report --stdio -t , -s comm -i data >out
	expect_line out ",'=1\+1"
	cp "$(type -P sleep)" @sleep
	background ./@sleep 100
	wait_until grep -q @ "/proc/$!/comm"
	perf stat --per-thread -x, -e task-clock -p $! true 2>out
	expect_line out "^'@sleep-"
}

# trust: long lists are searched and not scanned, and what passes a limit is refused
test_trust_limits() {
	build_spinner app in_app
	perf record -q -g -o data ./app
	{ seq -f 'z%g' 3000 && echo app in_app | xargs -n 1 && seq -f 'a%g' 3000; } >names
	perf script -i data --comms file://names --dsos file://names --symbols file://names -G -F ip,sym >out
	expect_equal "$(awk '{ print $2 }' out | sort -u)" in_app
	seq 1000001 >names
	expect_error 'more than 1000000 items' perf report -i data --comms file://names
	expect_error 'repetitions multiplied' perf report -i data --parent '((a{900}){900}){900}'
}
