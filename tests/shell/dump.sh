# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# report's views of a recording's structure, and evlist.

# The public recordings that upstream reads in full, but for the pipes.
public_files() {
	awk -v dir="$PERF_RECORDINGS" '$2 ~ /^[0-9]+$/ && $1 !~ /pipe|armv7.perf/ { print dir "/" $1 }' \
		"$PERF_RECORDINGS/samples.tsv"
}

# agree FILTER ARGS...: both tools print the same, once FILTER has taken out where they are meant to differ.
agree() {
	local filter=$1

	shift
	echo "comparing: $*"
	upstream "$@" 2>upstream.err | "$filter" >theirs
	perf "$@" 2>ours.err | "$filter" >ours
	[[ -s theirs ]] || fail "upstream printed nothing"
	expect_same ours theirs
}

# Upstream looks these names up on the machine that reads the file.
without_local_names() {
	sed -E 's/(type( =|:) ([46-9]|[0-9]{2,})) \([^)]*\)/\1/; s/(TRACEPOINT\), size[^,]*, config[^(,]*) \([^)]*\)/\1/
		s,\([a-z_]+/(PERF_COUNT_HW[^/]*)/\),(\1),'
}

# Upstream remarks on records that its report has no use for, names a temporary copy of the vdso, and
# leaves lost samples out of the counts. It prints the fields of THROTTLE and of a group's READ wrongly or not at all.
comparable_dump() {
	sed -E '/^#/d; s/: unhandled!$//; /^$/d; s,dso: /tmp/perf-vdso.*,dso: [vdso],; /^ +LOST_SAMPLES events: +[0-9]+$/d
		s/THROTTLE.*/THROTTLE/'
}

# Upstream calls private mappings shared.
without_sharing() {
	sed -E 's/^( +[0-9a-f]+-[0-9a-f]+ ...)./\1/'
}

# dump: --header and -I are upstream's on the public recordings
test_public_headers() {
	local file

	need_upstream
	need_recordings
	for file in $(public_files) "$PERF_RECORDINGS"/piped.{header_features_aligned-6.12,no_attr_ids-4.14}; do
		agree without_local_names report -f --header-only -i "$file"
		# Upstream finds no core ids in this file, which has them.
		[[ $file == */weight_struct ]] || agree without_local_names report -f --header-only -I -i "$file"
	done
}

# dump: --stats, --tasks and --mmaps are upstream's on the public recordings
test_public_summaries() {
	local file

	need_upstream
	need_recordings
	for file in $(public_files); do
		agree cat report -f --stats -i "$file"
		agree cat report -f --tasks -i "$file"
	done
	for file in armv7-3.4 ctx_switch_namespaces-4.14 hybrid_topology; do
		agree without_sharing report -f --mmaps -i "$PERF_RECORDINGS/$file"
	done
}

# dump: -D is upstream's on the public recordings
test_public_dumps() {
	local file

	need_upstream
	need_recordings
	for file in branch-4.14 callgraph-3.8 ctx_switch_namespaces-4.14 group_desc-4.14 hybrid_topology i686-3.4 \
		lost_samples-4.4 raw_callgraph_branch-3.4 sleep.compressed2.data user_events.data weight_struct; do
		agree comparable_dump report -f -D -i "$PERF_RECORDINGS/$file"
	done
}

# dump: -D shows every sample of every public recording, and no header is called damaged
test_public_counts() {
	local name samples

	need_recordings
	while read -r name samples _; do
		[[ $samples =~ ^[0-9]+$ ]] || continue
		perf report -f --header -I -D -i "$PERF_RECORDINGS/$name" >out 2>err
		expect_equal "$(grep -c '\]: PERF_RECORD_SAMPLE(' out)" "$samples" "the number of samples in $name"
		expect_no_line out 'damaged$|unknown feature'
	done <"$PERF_RECORDINGS/samples.tsv"
}

# dump: every view is upstream's on a fresh recording with most sample fields
test_fresh() {
	need_upstream
	need_sampling
	upstream record -q -k mono -z -e '{cpu-clock:u,page-faults:u}:S' -e page-faults/period=20/u -d -W -I --sample-cpu \
		--switch-events --data-page-size --code-page-size --call-graph dwarf,512 -- "$PERF" --version >/dev/null

	agree without_local_names report --header-only -I
	agree comparable_dump report -D
	agree cat report --stats
	agree cat report --tasks
	agree cat evlist
	agree cat evlist -g
	agree cat evlist -v
	agree cat evlist -F --trace-fields
}

# dump: the views of our own recording agree with each other, and escape what the workload chose
test_own() {
	need_sampling
	cp "$(type -P true)" $'a\nb'
	perf record -q -e page-faults:u -c 1 -- bash -c $'./"a\nb"; :'

	perf report --header-only >header
	expect_line header '^# cmdline : .* record -q .*a\\nb"; : $'
	expect_line header '^# event : name = page-faults:u, , id = \{ [0-9, ]+ \}, type = 1 '
	expect_no_line header '^[^#]|damaged'

	perf report --mmaps >tasks
	expect_line tasks '^ +[0-9]+ +[0-9]+ +[0-9]+ \| {2,}a\\nb$'
	expect_line tasks '^ +[0-9a-f]+-[0-9a-f]+ r-xp [0-9a-f]{8} [0-9a-f]+ /.*/a\\nb$'

	perf report --stats >stats
	perf report -D >dump
	expect_line dump 'PERF_RECORD_COMM exec: a\\nb:'
	expect_line stats "^ +TOTAL events: +$(grep -c '\]: PERF_RECORD_' dump)$"
	expect_line stats "^ +SAMPLE events: +$(grep -c '\]: PERF_RECORD_SAMPLE' dump)$"
	tail -n "$(wc -l <stats)" dump | expect_same stats -
}

# evlist: names, groups and attributes are upstream's on the public recordings
test_evlist_public() {
	local file

	need_upstream
	need_recordings
	for file in $(public_files); do
		agree without_local_names evlist -f -v --trace-fields -i "$file"
	done
	agree cat evlist -f -g -i "$PERF_RECORDINGS/group_desc-4.14"
	agree cat evlist -f -F -i "$PERF_RECORDINGS/intel_pt-4.14"
}

# evlist: lists the events of our own recording, from a file or a pipe
test_evlist_own() {
	need_sampling
	perf record -q -F 123 -e cpu-clock:u -e page-faults/period=7/u true
	perf evlist -F | grep -v ^dummy >out
	expect_same out - <<-'END'
		cpu-clock:u: sample_freq=123
		page-faults/period=7/u: sample_period=7
	END

	perf record -q -o - -e '{cpu-clock:u,page-faults:u}' sleep 0.1 | perf evlist -g >out
	expect_line out '^\{cpu-clock:u,page-faults:u\}$'
}

# evlist: bad input gets one message
test_evlist_errors() {
	echo 'not a recording, but long enough' >text
	expect_error 'cannot open perf.data' perf evlist
	expect_error 'not a perf recording' perf evlist -i text
	expect_error 'cannot be combined' perf evlist -g -v
	expect_error 'extra' perf evlist extra
}
