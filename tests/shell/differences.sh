# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Holds the entries under "Different" in perf-differences(1) against both programs. manual.sh checks those under
# shellcheck disable=SC2016 # the page has backquotes
# "Refused" and "New".

# shellcheck source=lib/manual.sh
source "$PERF_TESTS/shell/lib/manual.sh"
# shellcheck source=lib/scripting.sh
source "$PERF_TESTS/shell/lib/scripting.sh"

# outcome PROGRAM ARGS...: what it prints, with "err: " before each line of standard error, and then its status.
outcome() {
	local status=0

	"$@" 2>.errors </dev/null || status=$?
	sed 's/^/err: /' .errors
	echo "status $status"
}

# claim WORDS REGEX ARGS...: the page has the words, and for these arguments only our outcome has a line that matches.
# With a ! before it, only upstream's has.
claim() {
	local words=$1 pattern=${2#!} with=ours without=theirs

	[[ $2 != '!'* ]] || with=theirs without=ours
	tr -s '\n ' ' ' <"$manual/Documentation/perf-differences.adoc" | grep -F -- "$words" >/dev/null || fail "the page does not say: $words"
	outcome "$PERF" "${@:3}" >ours
	outcome upstream_perf "${@:3}" >theirs
	expect_line "$with" "$pattern"
	expect_no_line "$without" "$pattern"
}

upstream_perf() {
	if [[ $1 == script ]]; then upstream_script "${@:2}"; else "$UPSTREAM_PERF" "$@"; fi
}

need_both() {
	need_manual
	need_upstream
	need_sampling
}

# differences: upstream and we differ as the page says, in options, settings and small commands
test_differences_commands() {
	need_both
	claim 'prints to standard output, and exits with 0' '^status 0$' report -h
	claim 'gives status 126 or 127' '^status 127$' stat -e page-faults:u ./missing
	claim 'may be separate arguments' 'zstd: ' check feature zlib zstd
	claim 'also has libdeflate' libipt version --build-options
	claim 'A file that cannot be added makes the exit status 1' '^status 1$' buildid-cache -a missing
	claim 'Removing what is not there gives a warning' 'is not in the cache' buildid-cache -r /bin/sh
	claim 'cannot be combined with *-I*' '^status (1|129)$' stat -r 2 -I 100 -e page-faults:u true
	claim 'CSV fields are quoted' '"a,b"' stat -x, -e "page-faults/name='a,b'/u" true
	claim 'Perl scripts are refused' 'Perl scripts are not' script -s old.pl

	printf '[alias]\nsay = version\n' >.perfconfig
	claim 'Aliases of commands work' '^perf version' say
	printf '[report]\nchildren\n[ui]\nshow-headers = false\n' >.perfconfig
	claim 'A name without a value is no bad line' '^report.children=true$' config -l
	printf '[report]\n= 1\n[ui]\nshow-headers = false\n' >.perfconfig
	claim 'A bad line or value is named and skipped' '^ui.show-headers=false$' config -l
}

# differences: upstream and we differ as the page says, in what they make of one recording
test_differences_readers() {
	local report=(report --stdio)

	need_both
	build_fixed_calls
	upstream record -q -e page-faults:u -c 1 -g ./calls
	claim 'There is no tip at the end' '!Tip: ' "${report[@]}"
	claim 'keeps the Symbol column' '\[\.\] leaf' "${report[@]}" --children -S leaf -g none
	claim 'keeps the innermost frames' '% main;leaf' "${report[@]}" --no-children -S leaf --max-stack 2 -g folded,0,caller
	claim '*-T* fails on a recording without counts' '^status 1$' "${report[@]}" -T
	claim 'marks private mappings `p`' ' r-xp ' report --mmaps
	claim '`symbol_size` has no IPC column' '!IPC' "${report[@]}" -s symbol_size
	claim 'so *--no-merge-callchains* is an error' '^status (1|129)$' script --no-merge-callchains
	claim 'drops *symoff* with it, where upstream fails' '^status 0$' script -F -sym -S leaf
	claim '*--dump-unsorted-raw-trace* prints only the dump' '!page-faults:u: ' script -S leaf --dump-unsorted-raw-trace
	claim 'The summary is one line' '!Converted and wrote' data convert --force --to-json out.json

	upstream record -q -e minor-faults:u -c 1 -o other.data true
	claim 'Recordings that have no event in common are an error' '^status 1$' diff perf.data other.data
	head -c $(($(stat -c %s perf.data) / 2)) perf.data >torn.data
	claim 'is read as far as it goes' 'page-faults:u: ' script -i torn.data
	cp calls $'new\nline'
	upstream record -q -e page-faults:u -c 100 -o names.data ./$'new\nline'
	claim 'are printed as escapes' 'new\\nline' script -i names.data -F comm
}

# differences: upstream and we differ as the page says, in Python
test_differences_python() {
	need_both
	need_libpython
	upstream record -q -e page-faults:u -c 10 --user-regs=sp true
	echo 'def process_event(event): print(repr(event["uregs"])); raise ValueError' >fail.py
	ulimit -c 0
	claim 'ends perf with status 1 and not by an abort' '^status 1$' script -s fail.py
	echo 'def process_event(event): print(repr(event["uregs"]))' >regs.py
	claim '`uregs` is filled without *record -I* too' 'SP:0x' script -s regs.py
	perf script -q -g ours.py
	upstream_script -g theirs.py 2>/dev/null
	expect_line ours.py '^def process_event'
	expect_no_line theirs.py '^def process_event'
}

# differences: upstream and we differ as the page says, in what they record
test_differences_recorders() {
	local tool

	need_both
	for tool in perf upstream; do
		"$tool" record -q -e page-faults:u -c 1 -z -o "$tool.z" true
		"$tool" record -q -e page-faults:u --threads -o "$tool.threads" true
		"$tool" record -q -e page-faults:u --per-thread -o "$tool.per-thread" true
		upstream report --stats -i "$tool.z" >"$tool.stats"
		perf evlist -v -i "$tool.per-thread" >"$tool.attr"
	done
	expect_line perf.stats 'COMPRESSED events'
	expect_line upstream.stats 'COMPRESSED2 events'
	[[ -f perf.threads && -d upstream.threads ]] || fail "--threads should write a file here, and a directory upstream"
	expect_line perf.attr '\|TIME'
	expect_no_line upstream.attr '\|TIME'
}
