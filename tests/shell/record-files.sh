# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

# record: -z packs files and pipes so that every reader finds all the samples
test_record_compression() {
	local form

	need_sampling
	perf record -z -o file --call-graph dwarf,65528 -F 500 "$PERF" test -w recurse 0.1 2>file.err
	perf record --compression-level=9 -o - -g "$PERF" test -w recurse 0.1 >pipe 2>pipe.err
	for form in file pipe; do
		expect_line $form.err 'compressed \(original [0-9.]+ MB, ratio is ([2-9]|[0-9][0-9]+)\.'
		expect_equal "$(nr_samples $form)" "$(told_samples $form.err)"
		perf report --stats -i $form >out
		expect_line out '^ *COMPRESSED events: +[1-9]'
		perf script -i $form >out
		expect_line out recurse_leaf
		expect_upstream_agrees $form
	done
	expect_error 'not between 0 and 22' perf record -z23 true
}

# record: --max-size stops at the limit, with a finished file
test_record_max_size() {
	local packing

	need_sampling
	for packing in -z0 -z1; do
		perf record -o data $packing --max-size 20K --call-graph dwarf,512 "$PERF" test -w noploop 60 2>err
		expect_line err 'size limit reached \(20 KB\)'
		perf report --header-only -i data >out
		expect_between "$(awk '/^# data size/ { print $NF }' out)" 1000 20480
		expect_equal "$(nr_samples data)" "$(told_samples err)"
	done
}

has_files() {
	local files=(data.2*)

	((${#files[@]} >= $1))
}

# record: each file of --switch-output stands alone, and together they have every sample
test_record_switch_output() {
	local file total=0

	need_sampling
	recorder -z -o data --switch-output sh -c "'$PERF' test -w crowd 1 >ready & echo \$! >pid; wait"
	wait_until test -s ready -a -s pid
	let_run "$(<pid)"
	kill -USR2 "$recorder"
	wait_until has_files 1
	let_run "$(<pid)"
	tell snapshot
	let_run "$(<pid)"
	kill "$(<pid)"
	wait "$recorder"

	expect_equal "$(grep -cE '^\[ perf record: Dump data\.[0-9]{16} \]$' recorder.err)" 3
	for file in data*; do
		perf script -F comm,ip,sym -i "$file" >out
		expect_line out '^ *perf .* workload_crowd'
		expect_upstream_agrees "$file"
		total=$((total + $(nr_samples "$file")))
	done
	expect_equal "$total" "$(told_samples recorder.err)"
}

has_dumps() {
	(($(grep -c Dump recorder.err) >= $1))
}

# record: files are switched by size and by time, and only the latest are kept
test_record_switch_limits() {
	local limit files

	need_sampling
	spinner 1
	for limit in 1K 0.05s; do
		recorder -o data --switch-output=$limit --switch-max-files 2 -p "$spinner"
		wait_until has_dumps 3
		stop_recorder
		files=(data*)
		expect_equal "${files[*]}" "$(awk '/Dump/ { print $5 }' recorder.err | tail -n 2 | xargs)"
		rm data*
	done
	perf record -o data --timestamp-filename true
	[[ $(echo data*) =~ ^data\.[0-9]{16}$ ]] || fail "the files are:" data*
	expect_error "not 'signal', a size" perf record --switch-output=10 true
	expect_error 'cannot rename a pipe' perf record --switch-output -o - true
	expect_error 'too long for a time stamp' perf record --switch-output -o "$(printf %0250d 0)" touch ran
	[[ ! -e ran ]] || fail "the command ran, though its files could not be named"
}

# record: --overwrite writes only the latest samples, when it is asked and at the end
test_record_overwrite() {
	local dumped capacity=$(($(getconf PAGESIZE) * $(nr_cpus) / 10)) # four pages of 40-byte samples for each CPU

	need_sampling
	recorder -o data --overwrite -m 4 -e cpu-clock/period=250000/u sh -c "echo \$\$ >pid; exec '$PERF' test -w crowd 1 >ready"
	wait_until test -s ready
	let_run "$(<pid)" 30
	expect_equal "$(nr_samples data)" 0
	kill -USR2 "$recorder"
	wait_until has_samples data
	tell ping
	dumped=$(nr_samples data)
	expect_between "$dumped" 200 "$capacity"
	let_run "$(<pid)"
	stop_recorder

	perf script --ns -F tid,time,ip,sym -i data >out 2>err
	expect_no_line err 'too late'
	expect_between "$(grep -c workload_crowd out)" $((dumped + 1)) $((dumped + capacity))
	expect_equal "$(uniq -d out)" '' 'what was dumped twice'
	expect_upstream_agrees data
}

# record: a killed recorder leaves its samples, with names, formats and symbols, and nothing else
test_record_killed() {
	local packing events=cpu-clock/name=ticks/u

	need_sampling
	if (need_tracepoints); then
		events+=,sched:sched_process_exec
	fi
	for packing in -z0 -z1; do
		rm -rf here ready
		mkdir here
		recorder -o here/data $packing -e $events setpriv --pdeathsig KILL "$PERF" test -w crowd 1 >ready
		wait_until test -s ready
		wait_until has_samples here/data 400
		wait_until has_function here/data workload_crowd
		kill -KILL "$recorder"
		wait "$recorder" || true

		perf script -i here/data >out 2>err
		expect_line err 'never finished'
		expect_line out ' ticks: .* workload_crowd'
		[[ $events != *sched* ]] || expect_line out 'sched_process_exec: filename=.*perf pid='
		expect_equal "$(ls -A here) $(stat -c %a here/data)" 'data 600'
		perf inject -i here/data -o whole
		expect_upstream_agrees whole
	done
}

# record: our own link leads to the file, and another user's is replaced
test_record_links() {
	need_root
	mkdir private
	echo precious >private/file
	ln -s private/file theirs
	chown -h 65534 theirs
	ln -s theirs indirect
	perf record -o indirect true
	[[ -L indirect && ! -L theirs ]] || fail "the wrong link was replaced"
	expect_equal "$(ls private) $(<private/file)" 'file precious'

	ln -s private/file ours
	perf record -o ours true
	expect_equal "$(readlink ours) $(<private/file.old)" 'private/file precious'
	perf evlist -i ours
	perf record -o /dev/stdout true | perf evlist -i -
}

# record: a full disk leaves a usable file, a message, a failure, and no other file
test_record_full_disk() {
	local packing

	need_root
	unshare -m true || skip "no mount namespaces"
	mkdir disk
	spinner 1
	for packing in -z0 -z1; do
		# shellcheck disable=SC2016
		expect_error 'cannot write disk/data: No space left' unshare -m sh -c '
			mount -t tmpfs -o size=64k none disk
			"$0" record -o disk/data $1 -F 10000 --call-graph dwarf,256 -p $2
			status=$?
			ls -A disk >files
			cp disk/data data
			exit $status' "$PERF" $packing "$spinner"
		expect_equal "$(<files)" data
		expect_equal "$(nr_samples data)" "$(told_samples err)"
		perf script -i data >out
		expect_line out workload_crowd
	done
}

# record: a finished file that is cut short gives its whole records, says where it ends, and fails
test_record_cut_short() {
	local packing

	need_sampling
	for packing in -z0 -z1; do
		perf record -o data $packing -e cpu-clock/name=ticks/u --call-graph dwarf,4096 "$PERF" test -w noploop 0.1
		perf report --header-only -i data >out
		truncate -s "$(awk '/^# data offset/ { start = $NF } /^# data size/ { print start + int($NF * 0.8) }' out)" data
		expect_error 'cut short: it ends at 0x' perf script -i data
		expect_line out ' ticks: '
		expect_line out workload_noploop
	done
}

# record: the recordings of earlier releases still read, in each form
test_record_fixtures() {
	local expected name

	for expected in "$PERF_TESTS"/fixtures/*.script; do
		name=${expected%.script}
		perf script --no-inline --ns -F comm,tid,time,period,event,ip,dso -i "$name.data" -f >out
		expect_same out "$expected"
	done
	[[ -s out ]] || fail "there are no fixtures"
}
