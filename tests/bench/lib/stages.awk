# SPDX-License-Identifier: GPL-2.0
# Reads 'perf script -F ip,sym' of a profile of perf itself. Prints the shares of its CPU time in the three
# stages, in other work that any core can take, and in the rest; and then how much faster it would be on 2, 4, 8
# and 64 cores than on one.
#
# The sequence and commit stages each stay on one thread, beside each other and beside the work that spreads.
# The rest runs alone, before and after. The prediction is an upper bound: it knows nothing of memory bandwidth.
BEGIN { RS = "" }

# The sequence stage's thread also resolves batches, and so does the commit stage's: the innermost stage counts.
/ worker__resolve_batch/ { resolve++; next }
/ commit_slot/ { commit++; next }
/ session__read/ { sequence++; next }
/ (job__main|loop__run|pipeline__work_on_next)/ { helpers++; next }
{ rest++ }

function speed_up(cores, busiest) {
	busiest = (sequence + resolve + commit + helpers) / cores
	if (sequence > busiest)
		busiest = sequence
	if (commit > busiest)
		busiest = commit
	return sprintf("%.1fx", NR / (rest + busiest))
}

function share(count) {
	return sprintf("%.0f%%", 100 * count / NR)
}

END {
	print share(sequence), share(resolve), share(commit), share(helpers), share(rest),
	      speed_up(2), speed_up(4), speed_up(8), speed_up(64)
}
