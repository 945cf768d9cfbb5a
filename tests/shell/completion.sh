# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# expect_offers EXPECTED WORD...: the request and the offers, on one line.
expect_offers() {
	local expected=$1

	shift
	expect_equal "$(perf --complete "$@" | cut -f 1 | paste -sd ' ')" "$expected" "the answer for '$*'"
}

# completion: knows commands, options, their values and where a workload starts
test_completion_offers() {
	expect_offers 'nothing record report' --buildid-dir x re
	expect_offers 'nothing timehist timeline' sched -i record tim
	expect_offers 'nothing --histogram' sched lat --histo
	expect_offers 'nothing --no-children' report --no-chi
	expect_offers 'nothing --sort=comm,srcfile' report --sort=comm,srcf
	expect_offers 'nothing dwarf' record --call-g d
	expect_offers 'nothing flat fractal folded function' report -g f
	expect_offers 'nothing fp flat fractal folded function' top --call-graph f
	expect_offers 'nothing graph,srcline' report -g graph,s
	expect_offers 'nothing max,runtime' sched latency -s max,r
	expect_offers 'nothing delta-abs delta' diff -c d
	expect_offers 'nothing {cpu-clock,task-clock' stat -ae '{cpu-clock,task-c'
	expect_offers 'nothing +symoff' script -F +symo
	expect_offers 'nothing read,openat2' trace -e read,openat2
	expect_offers 'nothing relative' report --percentage r
	expect_offers 'nothing report.children' config report.chi
	expect_offers 'nothing zlib,zstd' check feature zlib,zs
	expect_offers 'nothing differences diff' help dif
	expect_offers 'files 0' report -i ''
	expect_offers 'directories 8' report --symfs=/
	expect_offers 'command 1 record report' stat re
	expect_offers 'command 4' record -g -F 99 ls --col
	expect_offers 'command 3' stat record -- ''
	expect_offers nothing no-such-command ''
}

# script_path IN_SOURCE INSTALLED
script_path() {
	local path

	for path in "$PERF_TESTS/../completion/$1" "${PERF%/*}/../share/$2"; do
		[[ ! -e $path ]] || { echo "$path" && return; }
	done
	fail "there is no $1"
}

# expect_completed TYPED COMPLETED: after a Tab in the shell on the screen.
expect_completed() {
	press C-e C-u C-l
	terminal send-keys -l -- "$1"
	press Tab '^'
	see '\^$'
	expect_equal "$(grep -m 1 '\^$' screen)" "> $2^"
	press C-u
	see_no '\^$'
}

try_completions() {
	mkdir bin 'old runs'
	ln -s "$PERF" bin/perf
	touch recorded.data
	open_screen 120 20 env PATH="$PWD/bin:$PATH" "$@"
	see '^>'
	expect_completed 'perf kalls' 'perf kallsyms '
	expect_completed 'perf sched timeh' 'perf sched timehist '
	expect_completed 'perf record --call-gr' 'perf record --call-graph '
	expect_completed 'perf record --call-graph=dw' 'perf record --call-graph=dwarf '
	expect_completed 'perf stat -e cpu-clock:u,task-cl' 'perf stat -e cpu-clock:u,task-clock '
	expect_completed "perf stat -e 'task-cl" "perf stat -e 'task-clock' "
	expect_completed 'perf report -i recor' 'perf report -i recorded.data '
	expect_completed 'perf report --input=recor' 'perf report --input=recorded.data '
	expect_completed 'perf report --symfs ol' 'perf report --symfs old\ runs/'
	expect_completed 'perf config color.u' 'perf config color.ui '
	expect_completed 'perf record -e cpu-clock:u --freq=9 sha512s' 'perf record -e cpu-clock:u --freq=9 sha512sum '
	expect_completed 'perf record -e cpu-clock:u -- perf kalls' 'perf record -e cpu-clock:u -- perf kallsyms '
	expect_completed 'bin/perf repo' 'bin/perf report '
	if [[ $(perf list --raw-dump) == *sched:sched_switch* ]]; then
		expect_completed 'perf stat -e cs,sched:sched_swi' 'perf stat -e cs,sched:sched_switch '
	fi
}

# completion: in bash
test_completion_bash() {
	local library=/usr/share/bash-completion/bash_completion script

	[[ -e $library ]] || skip "needs bash-completion"
	script=$(script_path perf.bash bash-completion/completions/perf)
	echo "source $library; source ${script@Q}; PS1='> '" >.bashrc
	try_completions bash --rcfile .bashrc -i
}

# completion: in zsh
test_completion_zsh() {
	local script

	need_programs zsh
	script=$(script_path _perf zsh/site-functions/_perf)
	mkdir functions
	cp "$script" functions/
	echo "fpath=(~/functions \$fpath); autoload compinit; compinit -u -D; bindkey -e; PS1='> '" >.zshrc
	try_completions ZDOTDIR="$PWD" zsh -d -i
}
