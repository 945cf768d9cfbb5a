# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# start_phases [GCC OPTION...]: runs ./phases, whose pid is then $load.
start_phases() {
	need_programs gcc
	need_sampling
	gcc -O0 -g "$@" "$PERF_TESTS/programs/top-phases.c" -o phases
	./phases >ready &
	load=$!
	wait_until test -s ready
}

# start_top OPTION...: prints tables into the file "tables". Its pid is $top.
start_top() {
	: >tables
	"$PERF" top -d 0.1 "$@" >tables 2>messages &
	top=$!
}

stop_top() {
	kill "$top"
	wait "$top" || fail "top ended with status $?: $(<messages)"
}

# Whether the last whole table, which goes to the file "table", has a line that matches.
table_has() {
	awk '/PerfTop:/ { last = table; table = "" } { table = table $0 "\n" } END { printf "%s", last }' tables >table
	grep -qE -- "$1" table
}

table_lacks() {
	! table_has "$1"
}

await() {
	(wait_until "$@") || fail "the table is:"$'\n'"$(cat table messages)"
}

# top: old samples fade, and it ends with its target
test_top_fades() {
	start_phases
	start_top -p "$load" -K -n
	await table_has '^ +100.00% +[0-9]{3,} +phases +\[\.\] early$'
	expect_line table "PerfTop: +[0-9]+ irqs/sec +kernel: ?[0-9.]+% +lost: [0-9]+ +drop: 0 \[$(default_frequency) Hz .*\(target_pid: $load\)"
	kill -USR1 "$load"
	await table_has '^ +100.00% .* late$'
	kill "$load"
	wait "$top"
	expect_no_line tables $'\\[k\\]|\e'
}

# top: -z forgets at once, and a quiet target's table empties
test_top_zero() {
	start_phases
	start_top -t "$load" -z -F 500 -e cpu-clock:u
	await table_has early
	kill -USR1 "$load"
	await table_has '100.00% .* late'
	kill -USR2 "$load"
	await table_lacks late
	stop_top
	kill "$load"
	expect_line tables "\[500 Hz cpu-clock:u\],  \(target_tid: $load\)"
	expect_between "$(awk '/ late$/ { seen = 1 } seen && / early$/ { n++ } END { print n + 0 }' tables)" 0 1 \
		"the tables with early after late"
}

# top: stacks by frame pointer and by DWARF
test_top_stacks() {
	local mode

	start_phases -fno-omit-frame-pointer
	for mode in fp dwarf,4096 auto; do
		start_top -p "$load" -e cpu-clock:u --call-graph "$mode,folded,callee" -s sym
		await table_has '^100.00% early;main;'
		expect_line table '^ +100.00% +0.00% +\[\.\] main$'
		stop_top
	done
	kill "$load"
}

# top: --off-cpu shows a wait while it lasts, with its stack
test_top_off_cpu() {
	need_sampling
	sleep 1000 &
	load=$!
	wait_until grep -q '(sleep) S' "/proc/$load/stat"
	start_top -p "$load" --off-cpu --no-children -s sym
	await table_has '^ +100.00% +\[k\] \[blocked\]$'
	((EUID != 0)) || expect_line table nanosleep
	stop_top
	kill "$load"
}

# top: sort keys, filters, the hierarchy and several events
test_top_options() {
	local other

	start_phases
	"$PERF" test -w noploop 60 &
	other=$!

	start_top -p "$load,$other" -e cpu-clock:u -s +comm -E 2
	await table_has ' early +phases'
	await table_has 'noploop +perf'
	expect_equal "$(grep -c '^ *[0-9.]*%' table)" 2 "the number of entries"
	stop_top

	start_top -p "$load,$other" -e cpu-clock:u --comms phases --percentage relative
	await table_has '100.00% .* early'
	stop_top
	expect_no_line tables noploop

	start_top -p "$load,$other" -e cpu-clock:u --dsos phases --symbols early,noploop
	await table_has '^ +[0-9]{2}\.[0-9]+% .* early'
	stop_top
	expect_no_line tables noploop

	start_top -p "$load" -e cpu-clock:u,task-clock:u -c 1000000 -H
	await table_has '^ {6}100.00% +\[\.\] early'
	await grep -q 'every 1000000 task-clock:u' tables
	stop_top
	kill "$load" "$other"
}

# top: -U shows only the kernel, system-wide, where the idle task has a name
test_top_system_wide() {
	need_root
	start_top -U -s comm,sym -E 1000 -e cpu-clock
	await table_has '\[k\] '
	stop_top
	expect_line tables '\(all, [0-9]+ CPUs?\)'
	expect_no_line tables '\[\.\] | :0 '

	start_top -C 0 -s cpu -e cpu-clock
	await table_has '100.00% +000'
	stop_top
}

# top: -u watches a user's processes, and that user may watch their own
test_top_user() {
	local user=$((2000000 + $$))

	need_root
	need_programs setpriv
	cp "$PERF" mine
	chmod 755 .
	setpriv --reuid "$user" --regid "$user" --clear-groups ./mine test -w noploop 60 &
	load=$!
	wait_until grep -qx mine "/proc/$load/comm"
	start_top -u "$user" -s comm -e cpu-clock:u
	await table_has '100.00% +mine'
	stop_top
	expect_line tables "\(uid: $user\)"

	if (($(</proc/sys/kernel/perf_event_paranoid) <= 2)); then
		setpriv --reuid "$user" --regid "$user" --clear-groups ./mine top -d 0.1 -p "$load" >tables 2>messages &
		top=$!
		await table_has '\[\.\] .*noploop'
		stop_top
	fi
	kill "$load"
}

# top: -G watches only a cgroup
test_top_cgroup() {
	local cgroup inside

	make_cgroup
	start_phases
	ln -s "$PERF" inside
	./in-cgroup ./inside test -w noploop 60 &
	inside=$!
	start_top -e cpu-clock -G "$cgroup" -s comm
	await table_has '[0-9]{2}\.[0-9]+% +inside'
	stop_top
	kill "$load" "$inside"
	wait "$inside" || true
	expect_no_line tables phases
}

# top: samples that the rings lose are counted
test_top_lost() {
	start_phases
	start_top -p "$load" -e cpu-clock:u -m 1
	await table_has early
	kill -STOP "$top"
	let_run "$load" 20
	kill -CONT "$top"
	await table_has 'lost: [1-9]'
	stop_top
	kill "$load"
	expect_line messages 'samples were lost'
}

# top: the rings are drained while nobody reads the output
test_top_blocked_output() {
	start_phases
	mkfifo pipe
	exec 3<>pipe
	dd if=/dev/zero of=pipe oflag=nonblock bs=4096 2>/dev/null || true
	"$PERF" top -d 0.1 -p "$load" -e cpu-clock:u -m 32K -F 1000 >pipe 2>messages 3>&- &
	top=$!

	# That is three times what a ring holds.
	let_run "$load" 200
	kill "$load"
	exec 4<pipe 3>&-
	tr -d '\0' <&4 >tables
	wait "$top"
	expect_line tables early
	expect_no_line messages 'lost|dropped'
}

# top: mistakes are refused, with nothing left unreclaimed
test_top_errors() {
	start_phases
	expect_error 'unknown sort key' perf top -p "$load" -s nonsense
	expect_error 'cannot open the browser' perf top -p "$load" --tui
	expect_error 'not a directory' perf top -p "$load" --symfs missing
	expect_error 'No space left' bash -c '"$@" >/dev/full' - "$PERF" top -p "$load" -d 0.1
	kill "$load"
	expect_error '4194305' perf top -p 4194305
	expect_error 'between 0.1 and' perf top -d 0
	expect_error 'nothing to show' perf top -K -U
	expect_error 'stack size' perf top --call-graph dwarf,99999
}

# top: the browser keeps what is open, annotates live, and outlasts its target
test_top_browser() {
	need_screen
	start_phases
	open_screen 100 24 "$PERF" top -p "$load" -d 0.1 -e cpu-clock:u --call-graph dwarf --no-children
	see "'cpu-clock:u', $(default_frequency) Hz, [0-9]+/s, lost: [0-9]+" '^\+ +100.00% +phases +\[\.\] early'
	press e
	see '^ +main'
	press f
	see frozen
	kill -USR1 "$load"
	press a
	see 'while \(!last_signal\)'
	press q f
	see '^\+ .* late' '^- .* early'
	press g
	see '^▏late *$'
	press q Home a
	see 'last_signal == SIGUSR1' '[0-9]{2}\.[0-9]{2} .*(cmp|j|b\.)'
	kill -USR2 "$load"
	see '^Samples: 0 '
	press q z
	kill "$load"
	see 'exited.*\[z\]'
	press C-c
	expect_end 0
}

# top: as text on a terminal, it takes keys, and gives the terminal back
test_top_text_keys() {
	need_screen
	start_phases
	open_screen 120 24 "$PERF" top --stdio -p "$load" -d 0.1 -e cpu-clock:u
	see '^ +100.00% +phases +\[\.\] early'
	press f '?'
	see '^Frozen' '^q quit'
	press f z U
	see_no early
	press q
	expect_end 0

	open_screen 120 24 "$PERF" top --stdio -p "$load" -d 0.1 -e cpu-clock:u
	see PerfTop
	press C-c
	expect_end 0
	kill "$load"
}

# top: --ignore-callees, --all-cgroups and -f shape the table
test_top_more_options() {
	start_phases -fno-omit-frame-pointer
	start_top -p "$load" -K -g --no-children --ignore-callees '^main$' --all-cgroups -s cgroup,symbol --force
	await table_has '^ +[0-9.]+% +/[^ ]* +\[\.\] main$'
	expect_no_line table early
	stop_top

	start_top -p "$load" -f 1000000
	await table_has 'PerfTop: +[1-9]'
	expect_no_line table early
	stop_top
	expect_error 'real-time priority 100' perf top -p "$load" -r 100
	kill "$load"
}

# top: the configuration says what -g means
test_top_configured_stacks() {
	local mode

	start_phases -fomit-frame-pointer
	for mode in '[top]\ncall-graph = dwarf' '[call-graph]\nrecord-mode = auto'; do
		printf '%b\n' "$mode" >settings
		PERF_CONFIG=$PWD/settings start_top -p "$load" -K -g
		await table_has '^ +100.00% .* main$'
		stop_top
	done
	kill "$load"
}

# top: --sym-annotate follows the instructions of one function
test_top_sym_annotate() {
	is_built_with libcapstone || need_programs objdump
	start_phases
	start_top -p "$load" -z --sym-annotate late
	await table_has '^No samples in late\.$'
	kill -USR1 "$load"
	await table_has '^ +[0-9]+\.[0-9]{2} : +[0-9a-f]+: +[a-z]'
	expect_line table '<late>:$'
	expect_no_line table ' 0\.00 :'
	stop_top
	kill "$load"
}
