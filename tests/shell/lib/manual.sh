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

# page_source NAME: the AsciiDoc of a man page, with its includes, up to its differences from upstream.
page_source() {
	awk -v dir="$manual/Documentation" '
		/^== / { wanted = !/DIFFERENCES/ }
		!wanted { next }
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

# usage_options WORD...: a line for each option that 'perf WORD... -h' lists: "-i --input", "-g" or "--stdio".
usage_options() {
	perf "$@" -h | sed -nE 's/^    (-[^- ])(, (--[-_[:alnum:]]+))?.*/\1 \3/p; s/^        (--[-_[:alnum:]]+).*/\1/p' | sed 's/ $//'
}

# defined_options <SOURCE: the same, for the options that a page has an entry for.
defined_options() {
	sed -nE '/^\*-/s/(::|;;)( .*)?$//p' | grep -oE '\*-[^-*]\*, \*--[-_[:alnum:]]+\*|\*-[-_[:alnum:]]+\*' | tr -d '*,' || true
}
