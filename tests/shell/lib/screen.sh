# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Drives a full-screen command through a tmux server of the test's own. What it shows is in the file "screen".

terminal() {
	LC_ALL=C.UTF-8 SHELL=$BASH tmux -u -f /dev/null -S .tmux "$@"
}

need_screen() {
	need_programs tmux
	is_built_with libslang || skip "this perf was built without slang"
}

# open_screen COLUMNS ROWS COMMAND...: the command's pid goes to "pid", and in the end its status to "status".
# The terminal's modes before and after go to "modes.before" and "modes.after".
open_screen() {
	local columns=$1 rows=$2

	shift 2
	need_screen
	rm -f pid status
	cat >.screen.sh <<-EOF
		export LC_ALL=C.UTF-8 TERM=screen-256color
		trap : INT
		stty -g >modes.before
		bash -c 'echo \$\$ >pid && exec "\$@"' - ${*@Q}
		echo \$? >.status
		stty -g >modes.after
		mv .status status
		read -rt $WAIT_SECONDS
	EOF
	if [[ -S .tmux ]]; then
		terminal respawn-pane -k 'exec bash .screen.sh'
		terminal resize-window -x "$columns" -y "$rows"
		return
	fi
	trap 'terminal kill-server 2>/dev/null; finish' EXIT
	terminal new-session -d -x "$columns" -y "$rows" 'exec bash .screen.sh' \; set -s escape-time 0 \; set status off \; \
		resize-window -x "$columns" -y "$rows"
}

# press KEY...: by tmux's names. A word that is no key's name is typed.
press() {
	terminal send-keys -- "$@"
}

screen_has() {
	terminal capture-pane -p >screen
	grep -aqE -- "$1" screen
}

screen_lacks() {
	! screen_has "$1"
}

wait_for_screen() {
	(wait_until "$@") || fail "the screen is:"$'\n'"$(<screen)"
}

# see REGEX...: waits for each in turn to match a line.
see() {
	local pattern

	for pattern; do
		wait_for_screen screen_has "$pattern"
	done
}

see_no() {
	wait_for_screen screen_lacks "$1"
}

has_ended() {
	screen_has '' && [[ -e status ]]
}

is_usual_screen() {
	[[ $(terminal display-message -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}') == '0 1 0' ]]
}

# expect_end STATUS: the command ends so, and leaves the terminal as it found it.
expect_end() {
	wait_for_screen has_ended
	expect_equal "$(<status)" "$1" "the exit status, after $(<screen),"
	expect_same modes.after modes.before
	wait_for_screen is_usual_screen
}
