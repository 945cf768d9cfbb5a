# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

# configure NAME...: a flight recorder of the spinner for each.
configure() {
	local name

	{
		printf '[daemon]\nbase = %s\n' "$PWD/base"
		for name; do
			printf '[session-%s]\nrun = -e cpu-clock:u -F 99 --overwrite --switch-output -p %d\n' "$name" "$spinner"
		done
	} >draft
	mv draft .perfconfig
}

sessions_are() {
	[[ $(perf daemon -x 2>/dev/null | cut -d , -f 2 | xargs) == "daemon $*" ]]
}

has_recording() {
	compgen -G "base/session-$1/perf.data.2*"
}

# daemon: it runs the sessions, answers for them, follows its configuration, and stops
test_daemon_sessions() {
	local daemon kept

	need_sampling
	spinner 1
	mkdir -m 755 base
	configure one Two
	background "$PERF" daemon start -f
	daemon=$!
	wait_until sessions_are one two
	expect_error 'another perf daemon' perf daemon start
	wait_until perf daemon ping >out
	expect_line out '^OK   two$'

	perf daemon -v >out
	expect_line out "^\[$daemon:daemon\] base: $PWD/base$"
	expect_line out '^\[[0-9]+:one\] perf record -e cpu-clock:u '
	expect_line out "^  ack:     $PWD/base/session-one/ack$"
	kept=$(perf daemon -x: | grep :one: | cut -d : -f 1)

	let_run "$spinner"
	expect_equal "$(perf daemon signal --session one)" "signal $(kill -l USR2) sent to session 'one [$kept]'"
	wait_until has_recording one
	expect_equal "$(top_symbol "$(has_recording one)")" workload_crowd
	! has_recording two || fail "the other session had the signal too"
	expect_error "no session 'three'" perf daemon ping --session three

	configure one three
	wait_until sessions_are one three
	has_recording two
	perf daemon >out
	expect_line out "^\[$kept:one\]"
	perf daemon stop
	[[ ! -e /proc/$kept ]] || fail "a session runs on"
	wait $daemon
	expect_error 'no perf daemon runs' perf daemon
}

has_ended() {
	! perf daemon ping --config settings >out
}

# daemon: it goes to the background, tells of a session that fails, and refuses what others may write to
test_daemon_background() {
	mkdir -m 755 base
	printf '[daemon]\nbase = base\n[session-bad]\nrun = -q\f--no-such-option\n' >settings # \f is white space too
	perf daemon start --config settings
	trap 'perf daemon stop --base base' EXIT
	wait_until grep -q "session 'bad': exited with status 129" base/output
	has_ended
	expect_line out '^FAIL bad$'
	expect_line base/session-bad/output no-such-option
	mkdir -m 777 open
	expect_error 'another user may write' perf daemon start --base open
	chmod 775 open
	expect_error 'another user may write to .*/open$' perf daemon --base open
	chmod g+w settings
	expect_error 'another user may write to settings$' perf daemon --config settings
}
