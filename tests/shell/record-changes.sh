# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Files that change under perf, and build ids that several files share.
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

SHARED_ID=-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567

# changes: programs that are copied over one another while they are unwound keep their own names
test_changes_overwritten_program() {
	build_spinner long in_long -Wl,--build-id -Wl,-z,max-page-size=0x100000
	build_spinner short in_short -Wl,--build-id
	# A program is overwritten only once it is in the cache, however late the recorder runs.
	# shellcheck disable=SC2016
	perf record --call-graph auto -o data sh -c 'for name in long short long short; do
		cp $name app; ./app
		until cmp -s $name .debug/$PWD/app/$(readelf -n $name | sed -n "s/.*Build ID: //p")/elf; do sleep 0.02; done
	done'
	perf script -F ip,sym -i data >out
	expect_line out in_long
	expect_line out in_short
}

# changes: of two programs with one build id, each recording shows the one that it ran
test_changes_shared_build_id() {
	local name

	for name in first second; do
		build_spinner $name in_$name $SHARED_ID
		perf record -q -o $name.data ./$name
		perf record -q -o - ./$name >$name.pipe
	done
	expect_equal "$(top_symbol second.pipe)" in_second "the name without a fingerprint"
	rm first second
	expect_equal "$(top_symbol first.data) $(top_symbol second.data)" 'in_first in_second'
	expect_no_line err 'cannot tell'
	expect_upstream_agrees second.data

	rm .debug/"$PWD"/first/*/elf.*
	top_symbol second.data
	expect_line err 'cannot tell which .*/second ran'
}

# changes: other code under a recorded build id gives no names, and a stripped copy does no harm
test_changes_rewritten_code() {
	need_programs strip
	build_spinner app in_first $SHARED_ID
	perf record -q -N -o data ./app
	cp app whole
	strip app
	perf buildid-cache --add whole
	expect_equal "$(top_symbol data)" in_first
	perf buildid-cache --purge-all
	build_spinner app in_second $SHARED_ID -O0
	[[ $(top_symbol data) == 0x* ]] || fail "the samples have names"
	expect_line err /app
}

# changes: two files that ran under one path and id are not told apart by a guess
test_changes_ambiguous() {
	local id

	for id in $SHARED_ID -Wl,--build-id=none; do
		build_spinner first in_first "$id"
		build_spinner second in_second "$id"
		rm -f turns
		mkfifo turns
		# shellcheck disable=SC2016
		recorder -o data sh -c 'for name in first second; do cp $name app; ./app; echo >turns; cat turns; done'
		for _ in 1 2; do
			cat turns
			tell ping
			tell ping
			echo >turns
		done
		wait "$recorder"
		[[ $(top_symbol data) == 0x* ]] || fail "the samples have names"
		expect_line err 'cannot tell which .*/app ran: it changed during the recording'
	done
}

# changes: only what samples need is cached, and a limit removes what was recorded longest ago
test_changes_cache_size() {
	need_root
	build_spinner old in_old -Wl,--build-id=uuid
	build_spinner new in_new -Wl,--build-id=uuid
	cp "$(type -P sleep)" idle
	# shellcheck disable=SC2016
	background sh -c 'while :; do ./idle 0.01; done'
	perf record -q -a -e context-switches:k -c 1 -o data sleep 0.2
	perf buildid-cache --list >out
	expect_no_line out ' /'

	perf record -q -o data ./old
	touch -d '1 hour ago' .debug/"$PWD"/old/*
	perf config buildid.max-size=100K
	perf record -o data ./new 2>err
	perf buildid-cache --list >out
	expect_line out /new
	expect_no_line out /old
	expect_line err 'more than buildid.max-size'
}
