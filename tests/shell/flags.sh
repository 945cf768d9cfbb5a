# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Upstream's less usual options, in whichever command.

# shellcheck source=lib/manual.sh
source "$PERF_TESTS/shell/lib/manual.sh"
# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# The commands and subcommands of our first release that upstream has a usage of their own for.
COUNTED_COMMANDS=(annotate buildid-cache buildid-list check config data diff evlist help inject kallsyms list record report
	sched 'sched latency' 'sched map' 'sched replay' 'sched timehist' script stat test top trace version)

# count_taken WHAT TAKEN_FILE <NAMES: prints how many of the names are in the file, how many there are, and the others.
count_taken() {
	awk -v what="$1" 'FILENAME != "-" { taken[$NF]; next } { all++ } $NF in taken { nr++; next } { rest = rest " " $NF }
		END { print nr + 0, all + 0, what ":" rest }' "$2" -
}

# taken_names COMMAND... <NAMES: those that, in place of the @, are neither refused nor unknown.
taken_names() {
	local name

	while read -r name; do
		[[ $("$PERF" "${@/@/$name}" 2>&1 </dev/null) =~ not\ supported|unknown\ (sort|field|key) ]] || echo "$name"
	done
}

# flags: we take at least 660 of upstream's options, sort keys and fields
test_flags_count() {
	local command
	local -a words

	need_upstream
	cp "$PERF_TESTS/fixtures/file.data" perf.data
	for command in "${COUNTED_COMMANDS[@]}"; do
		read -ra words <<<"$command"
		perf "${words[@]}" --list-opts | xargs -n 1 | cat - <(usage_options "${words[@]}") | sed 's/--no-/--/' >taken
		{ upstream "${words[@]}" -h 2>&1 </dev/null || true; } | listed_options | sed 's/--no-/--/' | count_taken "$command" taken
	done >counts
	{ upstream report -h 2>&1 || true; } | sed -n '/sort by key(s):/,/^    -/ { /^    -/d; s/.*://; p }' | xargs -n 1 | sort -u >keys
	taken_names report --stdio -s @ <keys >taken
	count_taken 'sort keys' taken <keys >>counts
	{ upstream script -h 2>&1 || true; } | sed -n 's/.* Fields: //p' | tr , '\n' >fields
	taken_names script -F @ <fields >taken
	count_taken "script fields" taken <fields >>counts

	awk '{ print; taken += $1; all += $2 } END { print taken, "of", all }' counts | tee summary
	(($(awk 'END { print $1 }' summary) >= 660)) || fail "we take too few"
}

# flags: those that can make no difference here are taken, and change nothing
test_flags_without_effect() {
	record_calls -g --mmap-flush 4K --num-thread-synthesize 2 --vmlinux none --off-cpu-thresh 5
	expect_equal "$(perf script -F +srcline --addr2line /no/such | cksum)" "$(perf script -F +srcline | cksum)"
	expect_equal "$(report_calls -s srcline --addr2line /no/such --addr2line-style llvm)" "$(report_calls -s srcline)"
	perf stat --no-affinity -e page-faults:u true 2>counts
	expect_line counts '[0-9] +page-faults:u'
	expect_error 'off-cpu-thresh' perf record --off-cpu-thresh soon true
	perf list --debug sw 2>err >/dev/null
	expect_line err 'found [0-9]+ events'
	perf inject -h >usage
	expect_no_line usage '--(cpu|time) '
}

# flags: -D of annotate and diff, and report --disable-order
test_flags_dumps() {
	record_calls -q
	perf script -D >dump
	perf annotate -D | expect_same - dump
	perf diff perf.data perf.data | cat dump dump - >expected
	perf diff -D perf.data perf.data | expect_same - expected

	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little directory folder.data
	expect_equal "$(perf report -q -i folder.data -D --disable-order | awk '/RECORD_SAMPLE/ { print $2 % 10000 / 1000 }' | xargs)" '1 3 5 0 2 4'
}

# flags: report --show-ref-call-graph gives an event without stacks the callers from another
test_flags_reference_stacks() {
	build_calls
	perf record -q -e page-faults/period=1,call-graph=fp/u,minor-faults/period=1,call-graph=no/u ./calls
	perf report --stdio --no-children -S leaf -g folded,0,count | sed -n '/minor-faults/,$p' >plain
	perf report --stdio --no-children -S leaf -g folded,0,count --show-ref-call-graph >both
	expect_no_line plain ';main'
	expect_line both "minor-faults.*', show reference callgraph$"
	expect_equal "$(grep ';main' both | sort | uniq -c | awk '{ print $1 }' | uniq)" 2 "how often each stack is there"
}

# flags: report --samples lists single samples of an entry, and shows the samples around each
test_flags_samples() {
	need_screen
	record_calls --sample-cpu
	open_screen 120 30 "$PERF" report -q --samples 3
	see '\] leaf'
	press S
	see 'Samples ' 'thread [0-9]+ on CPU'
	expect_equal "$(grep -c 'on CPU' screen)" 3
	perf script -S leaf -F time | tr -d ' ' >leaf.times
	grep -oE '[0-9.]+: thread' screen | cut -d ' ' -f 1 | grep -cFf leaf.times | expect_same - <(echo 3)
	press Enter
	see 'calls +[0-9]+ \[[0-9]+\] .* page-faults:u: '
	press x
	see_no 'page-faults:u: '
	press Escape
	see_no 'on CPU'
	press q
	expect_end 0
}

# flags: record --affinity drains each ring on its CPU, and loses nothing
test_flags_affinity() {
	build_calls
	# shellcheck disable=SC2016
	perf record -q --affinity cpu -e page-faults:u -c 1 sh -c './calls; cat /proc/$PPID/task/*/status || true' >threads
	expect_line threads '^Cpus_allowed_list:\s+[0-9]+$'
	expect_equal "$(perf script -S leaf | wc -l)" 600
	perf record -q --affinity node true
	expect_error "unknown mode 'core'" perf record --affinity core true
}

# flags: top's --overwrite, --pfm-events, --namespaces and -D
test_flags_top() {
	local options=(--overwrite --proc-map-timeout 5000 -D)

	need_sampling
	((EUID != 0)) || options+=(--namespaces)
	"$PERF" test -w noploop 100 &
	"$PERF" top --stdio -d 0.1 -p $! --pfm-events cpu-clock:u "${options[@]}" >out &
	wait_until grep -q '%.*noploop' out
	kill %2
	wait %2
	kill %1
	expect_line out '^dso: [^ ]+ \(/.*, [0-9a-f]*\)$'
	expect_line out '^ [0-9a-f]+-[0-9a-f]+ [lg] .*noploop'
}

# flags: an alias stands for a command with arguments, and cannot hide a command
test_flags_aliases() {
	cp "$PERF_TESTS/fixtures/file.data" 'my file'
	perf config "alias.ev=evlist -i 'my file'" alias.version=help 2>err
	expect_same err /dev/null
	expect_equal "$(perf ev -v)" "$(perf evlist -i 'my file' -v)"
	expect_equal "$(perf version)" "$(perf --version)"
	expect_error "'eve' is not a perf command" perf eve
	# shellcheck disable=SC2016
	expect_error 'no plain command line' perf config 'alias.bad=report $(touch ran)'
	[[ ! -e ran ]] || fail "the alias ran a command"
}

# flags: perf test --junit writes each result, and --failure-snippet-lines shortens a failure's output
test_flags_junit() {
	need_programs python3
	mkdir -p tree/tests/shell
	cp "$PERF" tree/perf
	cp -R "$PERF_TESTS/shell/lib" tree/tests/shell/
	printf '%s\n' '# own "a"' 'test_a() {' true '}' '# own <b>' 'test_b() {' "printf 'first\\n<&\\1\\377\\n'; fail last" '}' \
		'# own (c)' 'test_c() {' 'skip "not & never"' '}' >tree/tests/shell/a.sh
	expect_error . tree/perf test --junit --failure-snippet-lines 2 'own "a"' 'own <b>' 'own (c)'
	expect_no_line out first
	expect_line out '\| FAIL: last'
	python3 -c 'import xml.etree.ElementTree as E
suite = E.parse("test.xml").find("testsuite")
print(*map(suite.get, ["tests", "failures", "skipped"]))
for case in suite: print(case.get("name"), *[(part.tag, part.text or part.get("message")) for part in case])' >results
	expect_same results - <<-'END'
		3 1 1
		own "a"
		own <b> ('failure', 'first\n<&\\x01\\xff\nFAIL: last\n')
		own (c) ('skipped', 'not & never')
	END
}

# flags: perf test --record-ctl has a recorder sample just the workload
test_flags_record_control() {
	need_sampling
	mkfifo ctl ack
	perf record -q -D -1 --control fifo:ctl,ack -e cpu-clock:u -- "$PERF" test --record-ctl fifo:ctl,ack -w noploop 0.05
	perf script -F ip,sym >out
	expect_line out noploop
	expect_error 'cannot send' perf test --record-ctl fifo:ctl -w noploop 0
}

# flags: record -o replaces a folder of upstream's --threads, and takes the longest names
test_flags_output_names() {
	local name

	need_sampling
	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little directory perf.data
	perf record -q true
	[[ -f perf.data && -e perf.data.old/data.2 ]] || fail "the folder was not kept as perf.data.old"
	perf record -q true
	[[ -f perf.data.old ]] || fail "the folder is still there"
	for name in "$(printf %0250d 0)" "$(printf %0255d 1)"; do
		perf record -q -o "$name" true
		perf record -q -o "$name" true
		perf evlist -i "$name" >/dev/null
		perf evlist -i "${name:0:251}.old" >/dev/null
	done
	expect_error 'File name too long' perf record -o "${name}1" true
}

# flags: record names the lack of descriptors, and not kptr_restrict
test_flags_few_descriptors() {
	local limit

	need_root
	for ((limit = 8; limit < 16 + 2 * $(nr_cpus); limit++)); do
		(ulimit -n $limit && "$PERF" record -e cpu-clock true) 2>>err || true
	done
	expect_line err 'Too many open files|ulimit -n'
	[[ $(</proc/sys/kernel/kptr_restrict) == 2 ]] || expect_no_line err kptr_restrict
}

# flags: tracing data within its record, as simpleperf writes it, hides no sample
test_flags_inline_tracing_data() {
	need_tracepoints
	need_programs python3
	perf record -q -e sched:sched_process_exec -o - sh -c '/bin/true; /bin/true' >pipe.data
	python3 - <<-'END'
		import struct
		data, at = open('pipe.data', 'rb').read(), 16
		while (header := struct.unpack_from('IHHI', data, at))[0] != 66:
		    at += header[2]
		blob = data[at + header[2]:][:header[3]]
		record = struct.pack('IHHI', 66, 0, 16 + len(blob), len(blob)) + blob + bytes(4)
		open('inline.data', 'wb').write(data[:at] + record + data[at + header[2] + len(blob):])
	END
	perf script -i pipe.data >expected
	expect_line expected 'filename=/bin/true'
	perf script -i inline.data | expect_same - expected
}
