# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"

# like_options SETTINGS COMMAND OPTION...: the settings do what the options do, which is not nothing.
like_options() {
	printf '%b\n' "$1" >settings
	PERF_CONFIG=$PWD/settings perf "$2" >got
	perf "${@:2}" >expected
	expect_same got expected
	perf "$2" >plain
	! cmp -s got plain || fail "'$1' changes nothing"
}

# report, annotate, diff: settings stand for options, and the command line wins
test_report_settings() {
	record_calls
	record_calls -g
	like_options '[report]\nchildren = false\nsort_order = sym' report --no-children -s sym
	like_options '[report]\npercent-limit = 10' report --percent-limit 10
	like_options '[call-graph]\nprint-type = fractal\norder = callee\nthreshold = 20' report -g fractal,20,callee
	like_options '[call-graph]\nsort-key = srcline\nprint-limit = 1' report -g 0.5,1,srcline
	like_options '[diff]\ncompute = ratio' diff -c ratio
	like_options '[annotate]\nhide_src_code = true\nshow_nr_samples = true' annotate --no-source -n

	printf '[report]\nchildren = false\n[call-graph]\norder = callee\n' >settings
	PERF_CONFIG=$PWD/settings perf report --children -g caller >got
	perf report | expect_same got -
	PERF_CONFIG=$PWD/settings perf report -i perf.data.old >out
	expect_line out leaf

	printf '[call-graph]\norder = flat\n' >settings
	PERF_CONFIG=$PWD/settings perf report >got 2>err
	expect_line err 'settings:2.*flat.*ignored'
	perf report | expect_same got -
}

# report, diff: colours mark the large shares, and leave the text as it is
test_report_colors() {
	record_calls
	record_calls -g
	perf report --stdio-color >colored
	expect_line colored $'^  \e\\[31m +5[0-9.]+%\e\\[m .* leaf$'
	expect_line colored $'--\e\\[32m[0-4]\\.[0-9]+%\e\\[m--leaf$'
	expect_line colored '^     0\.[0-4][0-9]% '
	sed $'s/\e\\[[0-9]*m//g' colored >stripped
	perf report | expect_same stripped -

	printf '[color]\nui = always\n' >settings
	PERF_CONFIG=$PWD/settings perf diff >colored
	expect_line colored $'^  \e\\[31m +5[0-9.]+%\e\\[m .* leaf$'
	sed $'s/\e\\[[0-9]*m//g' colored >stripped
	perf diff | expect_same stripped -
}

# report: --no-demangle-kernel keeps the kernel's names raw, and only those
test_report_demangle_kernel() {
	need_root
	need_sampling
	need_programs gcc
	gcc -xc - -o app <<-'EOF'
		#include <fcntl.h>
		#include <unistd.h>
		char pages[2][1 << 20];
		void _ZN4user5touchEv(void) { pages[0][1 << 19] = 1; }
		int main(void) { _ZN4user5touchEv(); return read(open("/dev/zero", O_RDONLY), pages[1], 1 << 19) < 0; }
	EOF
	perf record -q -N -e page-faults -c 1 ./app
	awk '$2 ~ /^[tT]$/ && $3 !~ /^_s?e?text$/ { $3 = "_ZN6kernel4workEv" } { print }' /proc/kallsyms >kallsyms
	grep -q '^f.* _text$' kallsyms || skip "the kernel hides its addresses"
	perf report -s sym --kallsyms kallsyms >out
	expect_line out '\[k\] kernel::work'
	perf report -s sym --kallsyms kallsyms --no-demangle-kernel >out
	expect_line out '\[k\] _ZN6kernel4workEv'
	expect_line out '\[\.\] user::touch'
}

# report: a tracepoint's field is not taken for a percentage whose name it contains
test_report_field_named_latency() {
	need_tracepoints
	perf record -q -N -e sched:sched_switch -o recorded sleep 0.01
	LC_ALL=C sed 's/prev_state/my_latency/g' recorded >perf.data
	perf report -s my_latency >out
	expect_line out '^# Overhead +my_latency'
}
