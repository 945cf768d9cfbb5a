# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Inlined functions, the view of the user's own code, and the source alone.
# shellcheck source=lib/pages.sh
source "$PERF_TESTS/shell/lib/pages.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# The source is copied, since the tests may be installed among the system's files. The ring holds every dump.
record_own() {
	need_programs g++
	need_sampling
	cp "$PERF_TESTS/programs/own-code.cc" own.cc
	g++ -O1 -g -U_FORTIFY_SOURCE -Wl,-z,now own.cc -o own
	perf record -q -e page-faults:u -c 1 --call-graph dwarf,128 -m 128 ./own
}

line_of() {
	grep -n "// $1\$" own.cc | cut -d : -f 1
}

# table OPTION...: leaves the rows in the file out, with single blanks.
table() {
	perf report -q --stdio -g none "$@" | sed 's/\[\.\]//; s/  */ /g; s/^ //; s/ $//; /^$/d' >out
}

# own code: an inlined function is one row, which -S and annotate find, and two lambdas are two
test_inlined() {
	record_own
	table -s symbol
	expect_equal "$(grep -c 'touch (inlined)' out)" 1
	perf data convert --to-folded folded 2>/dev/null
	expect_line folded "operator\(\)@own.cc:$(line_of 'the first lambda'):[0-9]+[^;]* 100$"
	expect_line folded "operator\(\)<.*>@own.cc:$(line_of 'the second lambda'):[0-9]+[^;]* 200$"
	table --no-children -F period,symbol -S touch,absent
	expect_same out - <<<'300 touch (inlined)'
	table --no-children --no-inline -F period,symbol -S touch,absent
	expect_same out /dev/null

	perf annotate --source-only -n touch >out
	expect_line out "^ +300 +300 +$(line_of 'in three callers')  {9}\*\(volatile"
	perf annotate --source-only -n 'lambdas' >out
	expect_line out "^ +200 +$(line_of 'the second lambda') "
	expect_error 'no sample is on a known source line of absent' perf annotate --source-only absent

	is_built_with libcapstone || need_programs objdump
	perf annotate --stdio touch >out 2>err
	expect_line err 'touch was inlined, so its samples are shown in 3 callers'
	expect_line out '\(101 samples'
}

# own code: static functions of one name stay apart where they are inlined
test_namesakes() {
	local name

	need_programs gcc
	need_sampling
	echo >b.c
	for name in a b; do
		echo "static inline __attribute__((always_inline)) void step(char *p) { *p = 1; }
			void $name(char *p) { step(p); }" >>$name.c
	done
	echo 'void a(char *), b(char *); char pages[1 << 18]; int main(void) { a(pages + (1 << 16)); b(pages + (1 << 17)); }' >main.c
	gcc -g -fno-omit-frame-pointer a.c b.c main.c
	perf record -q -e page-faults:u -c 1 -g ./a.out
	table -s symbol
	expect_equal "$(grep -c 'step (inlined)' out)" 2
}

# own code: the time of libraries and of inlined standard code goes to the nearest line of the user's
test_own_code() {
	record_own
	table --own-code --no-children -F period,srcline
	expect_line out "^250 own.cc:$(line_of 'a library')$"
	expect_line out "^150 own.cc:$(line_of 'inlined standard code')$"
	table --own-code -s symbol
	expect_no_line out 'fill|^[0-9]{2}.*memset'
	table --own-code=stl_algobase.h --no-children -F period,srcfile
	expect_line out '^150 stl_algobase.h$'

	perf annotate --own-code -n libraries >out
	expect_line out "^ +250 +250 +$(line_of 'a library') "
	perf flamegraph -q --own-code --inverted -o out.svg -p '^libraries'
	boxes out.svg >out
	expect_line out '^user. libraries.*: 100.00%, period 400,'
	expect_no_line out 'fill|memset|touch'
}

# own code: the browser switches to it, shows a function's source, and searches whole stacks
test_own_code_browser() {
	need_screen
	record_own
	open_screen 120 30 "$PERF" report -q -n --no-children -s symbol
	see ' 250 .*memset'
	press u
	see ' 400 .* libraries' 'own code'
	press A
	see '250 +250 .* // a library'
	press Escape u p lambdas Enter
	see '^stacks with: lambdas' ' 300 .* lambdas'
	see_no ' 250 '
	press Escape
	see ' 250 .*memset'
	press w
	see 'Record with --off-cpu'
	press Escape q
	expect_end 0
}
