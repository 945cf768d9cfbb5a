# SPDX-License-Identifier: GPL-2.0
# Reads two reports with the tab-separated columns period, dso and symbol, and prints the largest
# difference between a function's two shares, in points of a percent.
BEGIN { FS = " *\t *" }

NF >= 3 {
	report = FILENAME == ARGV[1]
	sub(/ +$/, "", $3)
	seen[$2, $3]
	period[report, $2, $3] += $1
	total[report] += $1
}

END {
	if (!total[0] || !total[1]) {
		print "bench: a report has no entries." >"/dev/stderr"
		exit 1
	}
	for (entry in seen) {
		gap = period[0, entry] / total[0] - period[1, entry] / total[1]
		if (gap * gap > largest * largest)
			largest = gap < 0 ? -gap : gap
	}
	printf "%.2f\n", 100 * largest
}
