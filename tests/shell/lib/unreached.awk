# SPDX-License-Identifier: GPL-2.0
# awk -v name=FUNCTION -f unreached.awk REACHED SCRIPT: prints the checks of a test that never ran, and its loops that
# never went round, and fails if there are any. REACHED has the numbers of the lines that ran.
#
# The structure is read from the indentation. Whatever is indented under anything but a loop is passed over: it is
# under a condition, in a here-document or the rest of a long command.

FILENAME == ARGV[1] { reached[$1]; next }

index($0, name "()") == 1 { inside = 1; next }
/^}/ { inside = 0 }

inside && /[^\t]/ {
	match($0, /^\t*/)
	number[++n] = FNR
	depth[n] = RLENGTH
	text[n] = substr($0, RLENGTH + 1)
}

# The last of the lines that are indented under this one.
function last_under(i, j) {
	for (j = i; j < n && depth[j + 1] > depth[i]; j++)
		continue
	return j
}

function any_reached(first, last, line) {
	for (line = number[first]; line <= number[last]; line++)
		if (line in reached)
			return 1
	return 0
}

function complain(i, what) {
	print "line " number[i] ": " what ": " text[i]
	status = 1
}

END {
	for (i = 1; i <= n; i++) {
		last = last_under(i)
		if (text[i] ~ /(^|\| )(for|while) .*; do$/) {
			if (any_reached(i + 1, last))
				continue
			complain(i, "this loop never went round")
		} else if (text[i] ~ /^(expect_[a-z_]+|see|see_no) |^[^#]*(\| expect_|\|\| fail )/ && text[i] !~ /^[a-z_]+\(\)/) {
			if (!any_reached(i, last))
				complain(i, "this check never ran")
		}
		i = last
	}
	exit status
}
