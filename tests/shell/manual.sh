# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/manual.sh
source "$PERF_TESTS/shell/lib/manual.sh"

# undocumented OPTIONS_FILE <SOURCE: the options that the source does not name. --x and --no-x stand for each other.
undocumented() {
	{ grep -oE '\*-[-_[:alnum:]]+' || true; } | tr -d '*' | awk '
		{ gsub(/--no-/, "--") }
		FILENAME == "-" { named[$1]; next }
		{ for (i = 1; i <= NF; i++) if (!($i in named)) print $i }' - "$1"
}

# unknown OPTIONS_FILE <SOURCE: the entries for an option, or a pair of a letter and a name, that is not in the file.
unknown() {
	defined_options | awk '
		{ entry = $0; gsub(/--no-/, "--") }
		FILENAME != "-" { known[$0]; known[$1]; known[$2]; next }
		!($0 in known) { print entry }' "$1" -
}

# part_for SUBCOMMAND SUBCOMMANDS <SOURCE: leaves out the sections "=== NAME" of the other subcommands. For the options
# of one called record, a page may refer to that of perf record, and mem's to that of perf report.
part_for() {
	awk -v own="$1" -v all=" ${2//$'\n'/ } " '/^==/ { hidden = NF == 2 && $2 != own && index(all, " " $2 " ") } !hidden'
	[[ $1 != record ]] || page_source perf-record
	[[ $1 != report || ${page:-} != perf-mem ]] || page_source perf-report
}

# check_page [COMMAND]: prints what the page and the command disagree on.
check_page() {
	local page=perf${1:+-$1} subcommand subcommands=

	[[ -e $manual/Documentation/$page.adoc ]] || { echo "there is no $page.adoc" && return; }
	page_source "$page" >source.adoc
	if (($#)); then
		usage_options "$1" >all
		subcommands=$(subcommands "$1")
	else
		perf --list-opts | tr -s ' ' '\n' >all
	fi
	undocumented all <source.adoc | sed "s/^/$page.adoc lacks /"
	for subcommand in $subcommands; do
		usage_options "$1" "$subcommand" | tee -a all >own
		part_for "$subcommand" "$subcommands" <source.adoc | undocumented own | sed "s/^/$page.adoc lacks $subcommand's /"
	done
	(($#)) || sed -i -E 's/^\*-[^-*]\*, //' source.adoc
	unknown all <source.adoc | sed "s/^/$page.adoc has an entry for an unknown /"
}

# manual: each option of each command is in its man page, which has no others
test_manual_options() {
	local command

	need_manual
	check_page >faults
	for command in $(perf --list-cmds); do
		check_page "$command" >>faults
	done
	[[ ! -s faults ]] || fail $'\n'"$(<faults)"
}

# manual: the check of the options notices a missing one, a surplus one and a wrong letter
test_manual_options_check() {
	need_manual
	cp -R "$manual/Documentation" .
	manual=$PWD
	sed -i 's/\*--repeat\*/*--again*/; s/^\*-V\*, /*-w*, /' Documentation/perf-sched.adoc
	check_page sched >faults
	expect_line faults "lacks replay's --repeat$"
	expect_line faults "lacks timehist's -V$"
	expect_line faults 'unknown -r --again$'
	expect_line faults 'unknown -w --cpu-visual$'
}

# owner_of WORD...: the command whose options these words take: "sched record" has those of "record".
owner_of() {
	case ${2:-} in
	record | script) [[ $1 == stat || $1 == timechart ]] || shift ;;
	esac
	echo "${1:-perf}"
}

# said_refused COMMAND: the options that the page of differences says it refuses.
said_refused() {
	echo "$(refused "$1")::" | defined_options
}

# check_refused WORD...: prints what the page of differences and the command disagree on.
check_refused() {
	local owner subcommand

	owner=$(owner_of "$@")
	perf "$@" --list-lacking | sort >lacking
	said_refused "$owner" | sort >said
	[[ $* != 'mem report' ]] || said_refused report | sort -o said - said
	comm -13 said lacking | sed "s/^/$owner refuses the unlisted /"
	(($# <= 1)) || return 0
	for subcommand in ${1:+$(subcommands "$1")}; do
		perf "$1" "$subcommand" --list-lacking
	done | sort - lacking | comm -23 said - | sed "s/^/$owner does not refuse /"
}

# manual: the differences list the refused commands and options, and no others
test_manual_refused_options() {
	local -a words

	need_manual
	expect_equal "$(refused Commands | tr -d '*,' | xargs -n 1 | sort)" \
		"$(perf --list-lacking-cmds | xargs -n 1 | sort)" "the missing commands"
	while read -ra words; do
		check_refused "${words[@]}"
	done < <(echo && commands_and_subcommands) >faults
	[[ ! -s faults ]] || fail $'\n'"$(<faults)"

	cp -R "$manual/Documentation" .
	manual=$PWD
	sed -i 's/\*--gtk\*/*--stdio*/' Documentation/perf-differences.adoc
	expect_equal "$(check_refused report)" $'report refuses the unlisted --gtk\nreport does not refuse --stdio'
}

# expect_refusal REGEX WORDS <NAMES: with each name in place of the @ among the words, perf says this.
expect_refusal() {
	local name count=0
	local -a words

	while read -r name; do
		read -ra words <<<"${2/@/"$name"}"
		perf "${words[@]}" </dev/null >out 2>&1 || true
		expect_line out "$1"
		count=$((count + 1))
	done
	((count)) || fail "the page lists nothing for 'perf $2'"
}

# manual: the sort keys, fields, terms, values and settings in the differences are refused
test_manual_refused_names() {
	need_manual
	need_sampling
	perf record -q true
	refused 'Sort keys' | literals | expect_refusal 'not supported' 'report --stdio -s @'
	refused 'Script fields' | literals | expect_refusal 'not supported' 'script -F @'
	refused 'Letters of --itrace' | literals | expect_refusal 'not supported' 'script --itrace=@'
	refused 'Event modifiers' | literals | expect_refusal 'not supported' 'stat -e cs:@ true'
	refused 'Event terms' | literals | expect_refusal 'not supported' 'stat -e cs/@=1/ true'
	refused Events | literals | expect_refusal 'unknown event' 'stat -e @ true'
	refused Values | literals | expect_refusal 'not supported' @
	refused Benchmarks | literals | expect_refusal 'not supported' 'bench @'
	sed -n '/^=== Settings/,/^== /p' "$manual/Documentation/perf-differences.adoc" | literals | tr '*' x |
		PERF_CONFIG=settings expect_refusal 'not supported' 'config @=1'
}

# unmatched OPTIONS_FILE <OPTIONS: those that the file lacks, or has with another letter. --x and --no-x are one.
unmatched() {
	awk '
		{ entry = $0; sub(/--no-/, "--") }
		FILENAME != "-" { known[$0]; known[$NF]; next }
		!($0 in known) { print entry }' "$1" -
}

# check_against_upstream WORD...: prints upstream's options that we do not know.
check_against_upstream() {
	[[ $1 != ftrace || $EUID == 0 ]] || return 0 # upstream shows that usage only to root
	{ upstream "$@" -h 2>&1 </dev/null || true; } | listed_options >theirs
	[[ -s theirs ]] || echo "upstream's $* lists no options"
	usage_options "$@" >ours
	[[ $1 != stat ]] || echo --no-merge >>ours # which our usage hides
	[[ $* != 'kwork timehist' ]] || echo '-k --vmlinux' >>ours # upstream gives that letter to two options
	perf "$@" --list-lacking | cat - ours >known
	unmatched known <theirs | sed "s/^/$* neither has nor refuses /"
}

# manual: each of upstream's options is implemented or refused
test_manual_upstream_options() {
	local -a words

	need_manual
	need_upstream
	expect_equal "$({ perf --list-cmds && perf --list-lacking-cmds; } | xargs -n 1 | grep -vxE 'flamegraph|latency' | sort)" \
		"$(upstream --list-cmds | xargs -n 1 | sort)" "the commands"
	# Upstream's archive has no usage, and those that end in record, and mem report, pass their options on.
	while read -ra words; do
		check_against_upstream "${words[@]}"
	done < <(commands_and_subcommands | grep -vxE 'archive|flamegraph|latency|(lock|kwork|kmem|mem|c2c) record|mem report|kmem stat|lock script|sched timeline|(sched|trace) record') >faults
	[[ ! -s faults ]] || fail $'\n'"$(<faults)"
}

# manual: each of upstream's sort keys and script fields is described, or listed as refused
test_manual_upstream_names() {
	local name

	need_manual
	need_upstream
	{ upstream report -h 2>&1 || true; } | sed -n '/sort by key(s):/,/^    -/ { /^    -/d; s/.*://; p }' >keys
	expect_line keys 'symbol_size'
	{ refused 'Sort keys' && page_source perf-report | sed -n '/^== SORT KEYS/,/^== /p'; } | literals >ours
	for name in $(<keys); do
		expect_line ours "^${name/%_to/_from}$"
	done

	{ upstream script -h 2>&1 || true; } | sed -n 's/.* Fields: //p' | tr , ' ' >fields
	expect_line fields 'symoff'
	{ refused 'Script fields' | literals && page_source perf-script | sed -n '/^== FIELDS/,/^== /p'; } >ours
	for name in $(<fields); do
		expect_line ours "^$name$|\*$name\*"
	done
}

# manual: the man pages leave no markup unrendered
test_manual_markup() {
	need_manual
	need_programs asciidoctor
	asciidoctor --embedded --destination-dir . "$manual"/Documentation/perf*.adoc
	sed -E '/<pre.*<\/pre>/d; /<pre/,/<\/pre>/d; s/<code>[^<`]*<\/code>//g' perf*.html >text
	expect_line text 'the Linux profiler'
	expect_no_line text '[*`]|__|::'
}

# manual: each link leads to a file, and the README leads to each page
test_manual_links() {
	local page target

	need_manual
	cd "$manual" || exit
	for page in README.md Documentation/*.md Documentation/guides/*.md; do
		while read -r target; do
			[[ -e $(dirname "$page")/$target ]] || fail "$page links to $target, which is missing"
		done < <(sed 's/](/\n&/g' "$page" | sed -nE 's/^\]\(([^):#]+)[)#].*/\1/p')
	done
	for page in Documentation/*.{md,adoc} Documentation/guides/*.md; do
		expect_line README.md "\]\($page\)"
	done
}

# manual: the functions and files that the contributors' page names exist
test_manual_contributing() {
	local name functions files

	need_manual
	[[ -e $manual/perf.c ]] || skip "needs the source tree"
	cat "$manual"/*.[ch] "$manual"/{lib,tests,util/*,util/*/*}/*.[ch] | grep -oE '\w+\(' | sort -u >functions
	awk -F '`' '/^```/ { is_code = !is_code } !is_code { for (i = 2; i <= NF; i += 2) print $i }' \
		"$manual/Documentation/contributing.md" >names
	while read -r name; do
		case $name in
		*NAME* | *PATH* | *count.* | *csv* | *' '* | '~'* | /*) ;; # examples, commands, and the system's folders
		*'()') expect_line functions "^${name%()}\($" ;;
		*/*) [[ -e $manual/$name || $name == ./perf ]] || fail "there is no $name" ;;
		esac
	done <names

	# A row of the tables that follow a sample names functions, and then the files that define them.
	tr -d '`,' <"$manual/Documentation/contributing.md" | grep -F '() | util/' >rows
	while IFS='|' read -r _ _ functions files; do
		read -ra files <<<"${files%|}"
		cat "${files[@]/#/$manual/}" >definitions
		for name in $functions; do
			expect_line definitions "^[a-z].*[ *]${name%()}\("
		done
	done <rows
}
