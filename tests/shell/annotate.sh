# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/annotate.sh
source "$PERF_TESTS/shell/lib/annotate.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

record_split() {
	build_faults "$@"
	record_faults 400 100 0
}

# hot_lines FILE: each value of --stdio that is not zero, with the end of the source line above it.
hot_lines() {
	awk '$1 == ":" { source = $0; sub(/.*\/\* /, "", source) } $2 == ":" && $1 > 0 { print $1, source }' "$1"
}

# addresses FILE: the value and the address of each instruction of --stdio.
addresses() {
	awk '$2 == ":" && $3 ~ /^[0-9a-f]+:$/ { print $1, $3 }' "$1"
}

# annotate: samples lie on their instructions, under their source lines and inlined callers
test_annotate_stdio() {
	record_split
	perf annotate --stdio split >out 2>err
	expect_same err /dev/null
	expect_line out '^ Percent \|	Source code & Disassembly of faults for page-faults:u \(400 samples, percent: local period\)$'
	expect_equal "$(hot_lines out)" $'25.00 one quarter */\n75.00 three quarters */'
	expect_line out "^ +: $(grep -n 'one quarter' src/faults.c | cut -d: -f1) +\*next_page = 2;"
	expect_line out "\[touch inlined in split at faults.c:$(grep -n 'touch(nr_pages - ' src/faults.c | cut -d: -f1)\]"
	expect_line out ' [0-9a-f]+ <advance>$'
	expect_line out ' [0-9a-f]+ <split\+0x[0-9a-f]+>$'

	perf annotate --no-source -s split >bare
	expect_no_line bare 'quarter|inlined'
	expect_equal "$(addresses bare)" "$(addresses out)"
}

# annotate: values can be counts, periods, shares of the profile, or sums by line
test_annotate_values() {
	local whole

	stay_on_one_cpu
	build_faults
	record_faults 400 100 0 -c 4
	perf annotate -n split >out
	expect_equal "$(hot_lines out)" $'25 one quarter */\n75 three quarters */'
	perf annotate --show-total-period split >out
	expect_equal "$(hot_lines out)" $'100 one quarter */\n300 three quarters */'

	perf annotate --percent-type global-period split >out
	whole=$(perf report -q -S split -F overhead | tr -d ' %')
	expect_between "$whole" 50 80 "the symbol's share"
	expect_between "$(hot_lines out | awk -v whole="$whole" '{ sum += $1 } END { printf "%.2f", sum - whole }')" \
		-0.02 0.02 "the instructions' shares, less the symbol's,"

	perf annotate -l split >out
	expect_line out "^   75.00 faults.c:$(grep -n 'three quarters' src/faults.c | cut -d: -f1)$"
	perf annotate --stdio-color always split >out
	expect_line out $'^\e\\[31m   75.00\e\\[m'
}

# annotate: --stdio2 labels jump targets, and names callees and variables
test_annotate_stdio2() {
	local target

	need_x86
	record_split
	perf annotate --stdio2 split >out
	expect_line out "^Samples: 400  of event 'page-faults:u', Event count \(approx.\): 400, \[percent: local period\]$"
	expect_line out "^split\(\) $PWD/faults$"
	expect_line out '→ callq? +advance$'
	expect_line out '← ret'
	expect_line out 'movq? +next_page, ?%rax$'
	target=$(awk '$1 == "↑" { print $NF; exit }' out)
	expect_line out "^ +$target: "

	perf annotate --stdio2 -M intel --asm-raw split >out
	expect_line out '^  75.00 +c6 00 01 +mov +(byte ptr|BYTE PTR) \[rax\], ?(0x)?1$'
}

# annotate: functions come hottest first, and the events of a group side by side
test_annotate_choice() {
	record_split
	perf annotate --stdio2 -d faults --percent-limit 10 | grep -o '^[a-z]*()' >out
	expect_same out - <<<$'split()\nplain()'
	perf annotate --stdio2 --percent-limit 50 | grep -o '^[a-z]*()' >out
	expect_same out - <<<'split()'

	perf record -q -e '{page-faults:u,minor-faults:u}' -c 1 ./faults 400 0 0
	perf annotate split >out
	expect_line out '^   75.00   75.00 : '
	perf annotate --no-group split >out
	expect_equal "$(grep -c '^   75.00 : ' out)" 2
}

# annotate: an objdump finds the same instructions, and is run without a shell
test_annotate_objdump() {
	need_programs objdump
	record_split
	perf annotate split >own
	ln -s "$(type -P objdump)" 'an objdump; touch ran'
	perf annotate --objdump './an objdump; touch ran' split >out
	[[ ! -e ran ]] || fail "a shell saw the program's name"
	expect_equal "$(addresses out)" "$(addresses own)"
	expect_line out ' [0-9a-f]+ <advance>$'

	expect_error 'cannot run no-such-objdump' perf annotate --objdump no-such-objdump split
	expect_error 'false could not disassemble it' perf annotate --objdump false split
}

# annotate: calls through the GOT have names
test_annotate_calls_without_plt() {
	need_x86
	mkdir src
	sed 's/^\ttouch(nr_pages);/&rand();/' "$PERF_TESTS/programs/annotate-faults.c" >src/faults.c
	record_split -fno-plt
	perf annotate --stdio2 plain >out
	expect_line out '→ callq? +\*rand$'
}

# annotate: C++ names are demangled unless asked, and short in a chain of inlined callers
test_annotate_cplusplus() {
	need_programs g++
	need_sampling
	g++ -O0 -g "$PERF_TESTS/programs/annotate-names.cc" -o names
	perf record -q -e page-faults:u -c 1 ./names
	perf annotate --stdio2 space::fill >out
	expect_line out '^space::fill\(int\) '
	expect_line out '\[space::Pages::operator<< inlined in space::fill at annotate-names.cc:[0-9]+\]'
	perf annotate --stdio2 --no-demangle -d names >out
	expect_line out '^_ZN5space4fillEi\(\) '
}

# annotate: sources that are missing, moved or newer are reported, and their text is escaped
test_annotate_sources() {
	mkdir src
	sed 's/one quarter/one \x1b[2J quarter/' "$PERF_TESTS/programs/annotate-faults.c" >src/faults.c
	record_split
	perf annotate split >out
	expect_line out 'one \\x1b\[2J quarter'

	touch -d tomorrow src/faults.c
	perf annotate split >out 2>err
	expect_line err 'faults.c is newer than faults'

	mv src moved
	perf annotate split >out 2>err
	expect_line err 'the source file .*/src/faults.c was not found'
	expect_line err 'Pass --prefix'
	expect_line out ': [0-9]+ +faults.c:[0-9]+$'
	perf annotate --prefix moved --prefix-strip 99 split >out 2>err
	expect_same err /dev/null
	expect_line out 'three quarters'

	record_split -g0
	perf annotate split >out 2>err
	expect_line err 'Compile it with -g'
	expect_line out '^   75.00 : '
}

# annotate: a rebuilt binary is annotated from the cache, or not at all
test_annotate_rebuilt() {
	record_split
	perf annotate -q split >before
	build_faults -DREBUILT
	perf annotate -q split >out
	expect_same out before

	rm -r .debug
	expect_error 'has no samples in split' perf annotate split
	expect_line err 'the recorded build of .*/faults is gone'
}

# annotate: a JIT's code comes from its dump, and a map has none
test_annotate_jit() {
	local file

	need_programs gcc
	need_sampling
	gcc -O0 -g "$PERF_TESTS/programs/jit.c" -o jit
	file=$(perf record -q -o perf.data -e page-faults:u -c 1 ./jit dump)
	rm "$file"
	perf annotate -n second >out
	expect_equal "$(addresses out | awk '$1 { print $1 }')" 75 "the samples of the function that moved"

	file=$(perf record -q -o perf.data -e page-faults:u -c 1 ./jit map)
	rm "$file"
	expect_error 'no jitdump has it' perf annotate second
}

# annotate: bad requests get a reason
test_annotate_errors() {
	record_split
	expect_error "Did you mean 'split'" perf annotate splot
	expect_error 'no samples in any of the chosen functions' perf annotate -d nothing
	expect_error "unexpected argument 'plain'" perf annotate split plain
	expect_error 'needs --prefix' perf annotate --prefix-strip 1
	expect_error 'between 0 and 100' perf annotate --percent-limit 101
	expect_error 'data-type' perf annotate --data-type
}

# annotate: kernel code without an image says what to install
test_annotate_kernel_without_image() {
	need_root
	build_faults
	perf record -q -e cpu-clock:k -F 10000 ./faults 4000 0 0
	expect_error 'or pass --vmlinux' perf annotate --ignore-vmlinux --kallsyms /proc/kallsyms
	perf annotate --ignore-vmlinux --kallsyms /proc/kallsyms --skip-missing 2>err
	expect_no_line err vmlinux
}

line_of() {
	echo "faults.c:$(grep -n "$1" src/faults.c | cut -d: -f1)"
}

# annotate: the browser opens on the hottest instruction, and follows jumps and calls
test_annotate_browser() {
	need_x86
	need_screen
	record_split
	open_screen 110 50 "$PERF" annotate -d faults --percent-limit 10
	see '^split  .*/faults \[Percent: local period\]' '^  75.00 │' "Symbol 1 of 2 .* $(line_of 'three quarters') *$"
	press Tab
	see " $(line_of 'one quarter') *$"

	press / jl Enter
	see '┌→' '└─↑ jl'
	press Enter
	see_no '┌→'
	press BSpace
	see '└─↑ jl'

	press '?' call Enter Enter
	see '^advance  ' 'next_page \+= PAGE_STRIDE'
	press / ret Enter Enter
	see '^split  '

	press '>'
	see '^plain  ' '^ 100.00 │'
	press q
	expect_end 0
}

# annotate: the browser's keys change the view, and save it
test_annotate_browser_keys() {
	need_screen
	record_split
	open_screen 110 50 "$PERF" annotate split
	see 'three quarters'
	press k
	see '[0-9]+ +\*next_page = 1'
	press s
	see_no 'three quarters'
	press t t
	see '^Samples │' '^    300 │'
	press t p b
	see 'Percent: global hits'
	press p o
	see '<advance>'
	press h
	see 'Go to the hottest instruction'
	press Enter P
	see 'Saved to split.annotation'
	expect_line split.annotation '^  75.00 '

	terminal resize-window -x 20 -y 6
	press H
	see '^  75.00 │'
	press C-c
	expect_end 0
}

# annotate: --tui is obeyed or refused, as in report and top
test_annotate_tui() {
	record_split
	expect_error 'cannot open the browser' perf annotate --tui
	expect_error 'cannot be used together' perf annotate --tui --stdio2
}

# annotate: kernel code comes from a vmlinux, wherever the kernel was loaded
test_annotate_vmlinux() {
	local id text name start count ip

	need_root
	need_x86
	need_programs gcc
	need_sampling
	perf record -q -N -e cpu-clock:k dd if=/dev/zero of=/dev/null bs=1M count=1000 status=none
	id=$(perf buildid-list | awk '/kernel.kallsyms/ { print $1 }')
	name=$(perf report -q --stdio -d '[kernel.kallsyms]' -F overhead,sym | awk 'NR == 1 { print $3 }')
	text=$(awk '$3 == "_text" { print $1 }' /proc/kallsyms)
	start=$(awk -v name="$name" '$3 == name { print $1 }' /proc/kallsyms)
	[[ $id && $text =~ ^f && $start =~ ^f[0-9a-f]+$ ]] || skip "the kernel's symbols cannot be told apart"

	# A stand-in with that one function, made of one-byte instructions and linked 16 MiB lower.
	gcc -xassembler - -nostdlib -static -o vmlinux "-Wl,--build-id=0x$id,-e,0" \
		"-Wl,-Ttext=$(printf '%#x' $((0x$start - 0x1000000)))" <<-EOF
			.globl _text, "$name"
			_text = $(printf '%#x' $((0x$text - 0x1000000)))
			.type "$name", @function
			"$name": .fill 16384, 1, 0x90
			.size "$name", 16384
		EOF
	perf annotate -k vmlinux --stdio -n "$name" >out
	perf script -F ip -S "$name" | sort | uniq -c | sort -rn | awk 'NR == 1' >hottest
	read -r count ip <hottest
	expect_line out "^ +$count : +$(printf '%x' $((0x$ip - 0x1000000))): +nop"

	# One in the working folder is found by its build id, unless images are to be ignored.
	perf annotate --stdio "$name" >out
	expect_line out ': +nop'
	expect_error 'or pass --vmlinux' perf annotate --stdio --ignore-vmlinux "$name"
	perf annotate --stdio --ignore-vmlinux -k vmlinux "$name" >out
	expect_line out ': +nop'
}
