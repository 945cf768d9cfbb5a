# SPDX-License-Identifier: GPL-2.0
# Compares upstream's script output with ours, which the variable `other` names, sample by sample. Prints the
# number of samples, and the percentages of those whose first line is the same, whose stack is equal too,
# and whose stack goes on in ours where upstream's ends. Frames are compared in full: address, symbol, object.
BEGIN { RS = "" }

# A stack that upstream could not finish ends with a frame that stands for none.
function tidy(sample) {
	sub(/\n\tf+ \[unknown\] \(\[unknown\]\)$/, "", sample)
	return sample "\n"
}

function first_line(sample) {
	return substr(sample, 1, index(sample, "\n"))
}

{
	samples++
	if ((getline ours <other) <= 0)
		next
	ours = tidy(ours)
	theirs = tidy($0)
	same += first_line(ours) == first_line(theirs)
	equal += ours == theirs
	longer += ours != theirs && substr(ours, 1, length(theirs)) == theirs
}

END {
	while ((getline ours <other) > 0)
		samples++
	if (!samples) {
		print "bench: there are no samples to compare." >"/dev/stderr"
		exit 1
	}
	printf "%d %f %f %f\n", samples, 100 * same / samples, 100 * equal / samples, 100 * longer / samples
}
