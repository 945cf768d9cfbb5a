# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/files.sh
source "$PERF_TESTS/shell/lib/files.sh"

# inject: files and pipes become each other with the same samples and features
test_forms() {
	record_app -g
	cp perf.data original
	perf script >expected
	perf inject -i perf.data -o copy.data
	perf inject <copy.data | perf inject | perf inject -o piped.data
	for file in copy.data piped.data; do
		perf script -i "$file" | expect_same expected -
		perf buildid-list -H -i "$file" | expect_same <(perf buildid-list -H -i perf.data) -
		perf report --header-only -i "$file" >header
		expect_line header "hostname : $(uname -n)"
		expect_equal "$(stat -c %a "$file")" 600
	done
	cmp perf.data original
}

# inject: upstream reads what becomes of each public recording, as a file and as a pipe
test_public_recordings() {
	need_upstream
	need_recordings
	while read -r name count _; do
		[[ -f $PERF_RECORDINGS/$name ]] || continue
		perf inject -q -f -i "$PERF_RECORDINGS/$name" -o out.data
		expect_equal "$(upstream report --stats -i out.data | count_samples)" "$count" "$name as a file"
		perf inject -q -i out.data | upstream script --itrace=x -G -F tid,time -i - >piped
		upstream script --itrace=x -G -F tid,time -i out.data | expect_same piped -
	done <"$PERF_RECORDINGS/samples.tsv"
}

decoded() {
	grep -E 'cbr|psb' | tr -s ' ' | sort
}

# inject: upstream decodes the same hardware trace after its offsets have moved
test_aux_data() {
	need_upstream
	need_recordings
	for name in intel_pt-4.14 piped.intel_pt-4.14; do
		upstream script -f --itrace=p -F time,event,synth -i "$PERF_RECORDINGS/$name" | decoded >expected
		expect_line expected cbr
		perf inject -f -B -i "$PERF_RECORDINGS/$name" -o out.data
		upstream script --itrace=p -F time,event,synth -i out.data | decoded | expect_same expected -
	done
}

# inject: upstream's compressed and directory forms become one plain file
test_compressed_directory() {
	need_upstream
	need_sampling
	build_app -Wall
	upstream record -q -e cpu-clock:u -z --threads -o dir ./app
	perf inject -i dir -o out.data
	perf report --stats -i out.data >stats
	expect_no_line stats COMPRESSED
	upstream script -i dir >expected
	expect_line expected spin
	upstream script -i out.data | expect_same expected -
	expect_error 'would overwrite the input' perf inject -i dir -o dir/data.0
}

# inject: an unfinished recording becomes a finished one
test_unfinished() {
	record_app
	perf script >expected
	unfinish perf.data
	perf inject -i perf.data -o out.data 2>err
	expect_line err 'never finished'
	perf script -i out.data 2>&1 | expect_same expected -
	perf script -i out.data --time 0%-100% | expect_same expected -
}

# inject: upstream reads its own unfinished recording of tracepoints, which has no formats
test_unfinished_tracepoints() {
	need_upstream
	need_tracepoints
	upstream record -q -e sched:sched_process_exit sh -c '/bin/true; /bin/true; :'
	upstream script -F tid,time >expected
	unfinish perf.data
	perf inject -i perf.data -o out.data 2>err
	expect_line err 'lacks the formats'
	upstream script -F tid,time -i out.data | expect_same expected -
	upstream script -i out.data >out
}

# inject: what is left of a cut file is written, with a message and a failure
test_cut_short() {
	record_app -g
	read -r offset size < <(od -An -tu8 -j40 -N16 perf.data)
	truncate -s $((offset + size * 3 / 4 + 3)) perf.data
	expect_error 'cut short' perf script
	mv out expected
	expect_line expected spin
	expect_error 'cut short' perf inject -i perf.data -o out.data
	expect_line err 'All that could be read is in out.data'
	perf script -i out.data | expect_same expected -
}

# inject: the input is never the output, under any name
test_spares_input() {
	record_app
	cp perf.data original
	ln perf.data hard
	ln -s perf.data soft
	for name in perf.data ./perf.data hard soft; do
		expect_error 'would overwrite the input' perf inject -i perf.data -o "$name"
	done
	# shellcheck disable=SC2016 # the inner shell expands it
	expect_error 'would overwrite the input' bash -c '"$PERF" inject -i perf.data >>hard'

	mv perf.data x.old
	echo earlier >x
	perf inject -i x.old -o x
	cmp x.old original
}

# inject: a run that fails or is killed leaves no file, and an earlier one as it was
test_no_half_file() {
	record_app --call-graph dwarf
	mkdir to
	echo earlier >to/out.data
	(ulimit -f 64 && expect_error 'File too large' perf inject -i perf.data -o to/out.data)
	expect_error 'no stack dumps' perf inject --convert-callchain -o to/out.data < <(perf inject -i perf.data --convert-callchain)
	expect_equal "$(ls -A to) $(<to/out.data)" 'out.data earlier'

	mkfifo fifo
	"$PERF" inject -i fifo -o to/out.data &
	exec 3>fifo
	perf inject -i perf.data >&3
	kill -KILL $!
	wait $! || true
	expect_equal "$(<to/out.data)" earlier
	[[ $(stat -f -c %T .) != @(ext2/ext3|tmpfs|xfs|btrfs) ]] || expect_equal "$(ls -A to)" out.data
}

# inject: each way of adding build ids lets a report tell that a program was rebuilt
test_build_ids() {
	record_app -N -B --no-buildid-mmap --call-graph dwarf
	id=$(build_id_of app)
	perf script >expected
	perf buildid-list >out
	expect_line out "^ {41}$PWD/app"
	for option in -b --buildid-all -B --mmap2-buildid-all; do
		perf inject "$option" -i perf.data -o "file$option"
		perf inject "$option" -i perf.data >"pipe$option"
	done
	for file in file-* pipe-*; do
		perf buildid-list -i "$file" >out
		expect_line out "^$id $PWD/app"
		perf script -i "$file" 2>&1 | expect_same expected -
	done

	build_app -O0
	perf script -i file-b | expect_same expected -
	rm -r .debug
	for file in file-* pipe-*; do
		perf script -v -i "$file" >out 2>err
		expect_line err 'app is not the file that was recorded'
	done

	perf inject --known-build-ids "0123abcd $PWD/app" -i file-b | perf buildid-list >out
	expect_line out "^0123abcd +$PWD/app"
	expect_error 'not a build id' perf inject --known-build-ids 'xyz /a' -i perf.data -o out.data
}

# inject: upstream shows the same samples after each way of adding build ids
test_build_ids_upstream() {
	need_upstream
	record_app -N -B --no-buildid-mmap -g
	upstream script >expected
	for option in -b --buildid-all -B --mmap2-buildid-all; do
		perf inject "$option" -i perf.data -o out.data
		upstream script -i out.data 2>&1 | expect_same expected -
		upstream buildid-list -i out.data >out
		expect_line out "^$(build_id_of app) $PWD/app"
	done
}

# inject: --convert-callchain keeps the stacks, in a small part of the space
test_convert_callchain() {
	record_app --call-graph dwarf
	perf inject --convert-callchain -i perf.data -o out.data
	perf script -F tid,time,period,ip,sym | sed -E 's/^\t +[0-9a-f]+//' >expected
	expect_line expected 'stir \(inlined\)'
	expect_line expected ' main$'
	perf script -F tid,time,period,ip,sym -i out.data | sed -E 's/^\t +[0-9a-f]+//' | expect_same expected -
	(($(stat -c %s out.data) * 10 < $(stat -c %s perf.data))) || fail "the output is not small"
	perf evlist -v -i out.data >out
	expect_no_line out 'STACK_USER|REGS_USER|exclude_callchain_user'

	rm -r app .debug
	perf inject --convert-callchain -i perf.data -o out.data 2>err
	expect_line err 'stacks end at an object that is not to be had'
}

# inject: --convert-callchain writes a group read once
test_convert_group_read() {
	need_sampling
	build_app -Wall
	perf record -q -e '{cpu-clock,task-clock}:Su' -F 1000 --no-inherit --call-graph dwarf ./app
	perf inject --convert-callchain -i perf.data -o out.data
	perf script -G -F time,event,period >expected
	expect_line expected task-clock
	perf script -G -F time,event,period -i out.data | expect_same expected -
	expect_equal "$(perf report --stats -i out.data | count_samples)" "$(perf report --stats | count_samples)"
}

# inject: an interrupt meant for the recorder of a pipe loses nothing
test_interrupted_pipe() {
	record_app --call-graph dwarf
	perf inject -i perf.data >pipe.data
	mkfifo fifo
	env --default-signal=INT "$PERF" inject -i fifo -o out.data &
	exec 3>fifo
	head -c -100 pipe.data >&3 # more than a pipe holds, so inject is well under way after it
	kill -INT $!
	tail -c 100 pipe.data >&3
	exec 3>&-
	wait $!
	perf script >expected
	perf script -i out.data | expect_same expected -
}

# inject: -s gives a switch's stack the period of the sched_stat sample after it, as upstream does
test_inject_sched_stat() {
	need_tracepoints
	perf record -q -N -g -e sched:sched_switch,sched:sched_stat_runtime,sched:sched_process_exit -- \
		sh -c 'sleep 0.01; sleep 0.01'
	perf inject -s -i perf.data -o merged.data
	perf script -i merged.data -F tid,time,period,event,ip >got
	expect_line got 'sched:sched_switch'
	expect_no_line got 'sched_stat|exit'
	stamps() { perf script -G --ns -F time,period,event "$@" | awk '{ print $1, $2 }' | sort -u; }
	expect_equal "$(comm -23 <(stamps -i merged.data) <(stamps))" "" "the times and periods that no sample had"

	perf record -q -N -e sched:sched_switch -o switches.data true
	expect_error 'needs the events' perf inject -s -i switches.data -o none.data

	need_upstream
	upstream inject -s -i perf.data -o theirs.data
	perf script -i theirs.data -F tid,time,period,event,ip | expect_same got -
}
