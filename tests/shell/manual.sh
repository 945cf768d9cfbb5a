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
# of one called record, a page may refer to that of perf record.
part_for() {
	awk -v own="$1" -v all=" ${2//$'\n'/ } " '/^==/ { hidden = NF == 2 && $2 != own && index(all, " " $2 " ") } !hidden'
	[[ $1 != record ]] || page_source perf-record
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

# manual: each link leads to a file, and the README leads to each page
test_manual_links() {
	local page target

	need_manual
	cd "$manual" || return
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
	local name

	need_manual
	[[ -e $manual/perf.c ]] || skip "needs the source tree"
	cat "$manual"/*.[ch] "$manual"/{lib,tests,util/*,util/*/*}/*.[ch] | grep -oE '\w+\(' | sort -u >functions
	awk -F '`' '/^```/ { is_code = !is_code } !is_code { for (i = 2; i <= NF; i += 2) print $i }' \
		"$manual/Documentation/contributing.md" >names
	while read -r name; do
		case $name in
		*NAME* | *PATH* | *count.* | *csv* | *' '* | '~'*) ;; # examples, and commands
		*'()') expect_line functions "^${name%()}\($" ;;
		*/*) [[ -e $manual/$name || $name == ./perf ]] || fail "there is no $name" ;;
		esac
	done <names
}
