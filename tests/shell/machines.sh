# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The commands with their defaults, on each simulated machine.

# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# expect_profile RUNNER: a recording with dumped stacks shows the time of both CPUs, in report and in flamegraph.
expect_profile() {
	"$1" flamegraph -o picture.svg ./on-both 2>err
	expect_no_line err 'cannot|end early|drawing only'
	expect_line picture.svg 'noploop'
	expect_loops_under_main perf.data
	perf report --stdio -g none -s sym >out
	expect_line out '[0-9]% .* main$'

	# The clocks behind the simulated cycles count nanoseconds.
	expect_between "$(awk '/^# Event count/ { sum += $NF } END { print sum / 1e9 }' out)" 0.15 3 "the seconds"
}

# expect_top: top shows a program that spins, and leaves what it opened to expect_opened.
expect_top() {
	local spinner

	setpriv --pdeathsig KILL taskset -c 0 "$PERF" test -w noploop 100 &
	spinner=$!
	wait_until grep -qa noploop "/proc/$spinner/cmdline"
	setpriv --pdeathsig KILL "${machine_prefix[@]}" "$PERF" top --stdio -d 0.1 -p "$spinner" >top.out </dev/null &
	wait_until grep -qs '%.*_noploop' top.out
	kill "$spinner"
	wait $!
}

# hardware_counts: the rows of the default stat that are not software events, as NAME or NAME=<why not>.
hardware_counts() {
	"$1" stat -x, -o counts ./on-both
	awk -F, 'NF > 2 && $3 !~ /switches|migrations|faults|clock/ { print $3 ($1 > 0 && $1 !~ /</ ? "" : "=" $1) }' counts | xargs
	opened_events | grep -v software >opened
}

# machines: Zen 4 samples with IBS as root, and with a counter for a user or for stack dumps
test_machines_zen4() {
	use_machine zen4
	user_perf record -N -o user.data true
	expect_opened <<<'32 cpu 0:0:u freq=4000'
	expect_equal "$(hardware_counts user_perf)" 'branch-misses:u branches:u cpu-cycles:u instructions:u'
	need_root
	perf record -o data true
	expect_opened <<<'32 ibs_op 0:0:pp freq=4000'
	expect_top
	expect_opened <<<'32 ibs_op 0:0:pp freq=4000'
	expect_profile perf
	expect_opened <<<'32 cpu 0:0 freq=4000 dump=65528'
}

# machines: Alder Lake has an event on each kind of core
test_machines_alder_lake() {
	use_machine alder-lake
	user_perf record -N -o user.data true
	expect_opened <<<$'4 cpu_atom 10:0x3c:uppp freq=4000\n1 cpu_core 4:0x3c:uppp freq=4000'
	expect_equal "$(hardware_counts user_perf)" \
		"$(echo cpu_{atom,core}/branch-misses/u cpu_{atom,core}/branches/u cpu_{atom,core}/cpu-cycles/u cpu_{atom,core}/instructions/u)"
	need_root
	expect_top
	expect_opened <<<$'4 cpu_atom 10:0x3c:ppp freq=4000\n1 cpu_core 4:0x3c:ppp freq=4000'
	expect_profile perf
	expect_opened <<<$'4 cpu_atom 10:0x3c freq=4000 dump=65528\n1 cpu_core 4:0x3c freq=4000 dump=65528'
}

# machines: an Ice Lake server has events on its 240 online CPUs, and on no other
test_machines_ice_lake() {
	use_machine ice-lake
	user_perf record -N -o user.data true
	expect_opened <<<'240 cpu 0:0:uppp freq=4000'
	perf report -f --header-only -i user.data >out
	expect_line out 'nrcpus online : 240'
	expect_line out 'nrcpus avail : 256'
	expect_equal "$(hardware_counts user_perf)" 'branch-misses:u branches:u cpu-cycles:u instructions:u'
	need_root
	expect_top
	expect_opened <<<'240 cpu 0:0:ppp freq=4000'
	expect_profile perf
	expect_opened <<<'240 cpu 0:0 freq=2000 dump=65528'
	perf stat -x, -o out -a --per-socket -e cycles,imc/cas_count_read/ true
	expect_equal "$(awk -F, 'NF > 2 { print $1, $2, $5 }' out | xargs)" \
		'S0 112 cycles S0 2 imc/cas_count_read/ S1 128 cycles S1 2 imc/cas_count_read/'
}

# machines: big.LITTLE on 6.1 has cycles and the other generic events on both kinds of core
test_machines_big_little() {
	local a53=armv8_cortex_a53 a72=armv8_cortex_a72

	use_machine big-little
	user_perf record -N -o user.data true 2>err
	expect_no_line err 'cannot'
	expect_opened <<<"4 $a53 8:0x11:uppp freq=4000"$'\n'"2 $a72 9:0x11:uppp freq=4000"
	expect_equal "$(perf evlist -f -i user.data | xargs)" "$a53/cycles/Pu $a72/cycles/Pu dummy:u"
	user_perf record -N -o user.data --per-thread true
	expect_opened <<<"1 $a53 8:0x11:uppp freq=4000"$'\n'"1 $a72 9:0x11:uppp freq=4000"
	expect_equal "$(hardware_counts user_perf)" \
		"$(echo {$a53,$a72}/branch-misses/u {$a53,$a72}/branches/u {$a53,$a72}/cpu-cycles/u {$a53,$a72}/instructions/u)"
	perf list --unit $a72 hw cache >out
	expect_line out '^  branch-misses'
	expect_line out '^  dTLB-loads'
	expect_no_line out 'LLC-loads|ref-cycles'
	opened_events >opened
	need_root
	expect_top
	expect_opened <<<"4 $a53 8:0x11:ppp freq=4000"$'\n'"2 $a72 9:0x11:ppp freq=4000"
	expect_profile perf
}

# machines: a guest with half a PMU samples cycles without precision, and says what it cannot count
test_machines_cloud() {
	use_machine cloud
	user_perf record -N -o user.data true
	expect_opened <<<'2 cpu 0:0:u freq=4000'
	expect_equal "$(hardware_counts user_perf)" 'branch-misses=<not supported> branches=<not supported> cpu-cycles:u instructions:u'
	need_root
	expect_top
	expect_opened <<<'2 cpu 0:0 freq=4000'
	expect_profile perf
}

# machines: a guest whose counters cannot interrupt counts with them, and samples a clock
test_machines_cloud_counting() {
	use_machine cloud-counting
	user_perf record -N -o user.data true 2>err
	expect_line err 'cannot sample CPU cycles: using task-clock instead'
	expect_opened <<<'2 software 1:0x1:uppp freq=4000'
	expect_equal "$(hardware_counts user_perf)" 'branch-misses=<not supported> branches=<not supported> cpu-cycles:u instructions:u'
	expect_error 'cannot sample the event instructions' perf record -o data -e instructions:u true
	expect_line err 'It can only count it'
}
