# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that hold the manual against the program.

# need_manual: sets $manual to the folder with README.md and Documentation/, in the source tree or installed.
need_manual() {
	for manual in "$PERF_TESTS/.." "$PERF_TESTS/../../../share/doc/perf"; do
		[[ ! -r $manual/Documentation/perf.adoc ]] || return 0
	done
	skip "the manual is not installed"
}

# page_source NAME: the AsciiDoc of a man page, with its includes.
page_source() {
	awk -v dir="$manual/Documentation" '
		!/^include::/ { print; next }
		{
			file = dir "/" substr($0, 10, index($0, "[") - 10)
			while ((getline line <file) > 0)
				print line
			close(file)
		}' "$manual/Documentation/$1.adoc"
}

# subcommands COMMAND: the bare words in its usage that have a usage of their own.
subcommands() {
	local word

	for word in $(perf "$1" -h | sed -nE "s/^ *(Usage|or): perf $1 //p" | sed -E 's/<[^>]*>|-[-a-z]*|[^a-z]/ /g'); do
		[[ $(perf "$1" "$word" -h 2>&1) != *"Usage: perf $1 $word "* ]] || echo "$word"
	done
}

# listed_options <USAGE: a line for each option: "-i --input", "-g" or "--stdio".
listed_options() {
	sed -nE 's/^    (-[^- ])(, (--[-_[:alnum:]]+))?.*/\1 \3/p; s/^        (--[-_[:alnum:]]+).*/\1/p' | sed 's/ $//'
}

# usage_options WORD...: the same, for 'perf WORD... -h'.
usage_options() {
	perf "$@" -h | listed_options
}

# defined_options <SOURCE: the same, for the options that a page has an entry for.
defined_options() {
	sed -nE '/^\*-/s/(::|;;)( .*)?$//p' | grep -oE '\*-[^-*]\*, \*--[-_[:alnum:]]+\*|\*-[-_[:alnum:]]+\*' | tr -d '*,' || true
}

# refused LABEL: the first sentence of that entry under REFUSED in perf-differences(1), which is the list of what is refused.
refused() {
	sed -n '/^== REFUSED/,/^== /p' "$manual/Documentation/perf-differences.adoc" | awk -v label="$1:: " '
		!/^  / { is_wanted = index($0, label) == 1 }
		is_wanted { text = text $0 }
		END { text = substr(text, length(label) + 1); sub(/\.( .*)?$/, "", text); print text }'
}

# literals <SOURCE: a line for each `word`.
literals() {
	awk -F '`' '{ for (i = 2; i <= NF; i += 2) print $i }' | tr -d +
}

# commands_and_subcommands: a line for each: "sched", "sched latency".
commands_and_subcommands() {
	local command

	for command in $(perf --list-cmds); do
		echo "$command"
		subcommands "$command" | sed "s/^/$command /"
	done
}
