# SPDX-License-Identifier: GPL-2.0
# awk -f guides.awk SHOWN PRINTED: prints each line of SHOWN that no line of PRINTED is like. Numbers, units of time,
# spacing, bars, the branches of a call tree and the :u on an ordinary user's events do not count. "..." stands for any text,
# and /home/you for any folder.

function shape(line) {
	gsub(/\/home\/you/, "...", line)
	gsub(/:u /, " ", line)
	gsub(/0x[0-9a-f]+/, "0", line)
	gsub(/[0-9]+(\.[0-9]+)?/, "0", line)
	sub(/^[ |]*--(-|0%--)/, "", line)
	sub(/^[ |]+/, "", line)
	gsub(/[-+]0%~?/, "0%", line)
	gsub(/0 [mun]?s/, "0", line)
	sub(/ +#*$/, "", line)
	gsub(/[ \t]+/, "", line)
	return line
}

function is_like(line, pattern, pieces, n, i, at) {
	n = split(pattern, pieces, /\.\.\./)
	if (n == 1)
		return line == pattern
	for (i = 1; i < n; i++) {
		at = pieces[i] == "" ? 1 : index(line, pieces[i])
		if (!at || (i == 1 && at != 1))
			return 0
		line = substr(line, at + length(pieces[i]))
	}
	return pieces[n] == "" || substr(line, length(line) - length(pieces[n]) + 1) == pieces[n]
}

FILENAME == ARGV[1] {
	if (shape($0) != "")
		missing[shape($0)] = $0
	next
}

{
	printed = shape($0)
	for (pattern in missing)
		if (is_like(printed, pattern))
			found[pattern]
}

END {
	for (pattern in missing)
		if (!(pattern in found))
			print missing[pattern]
}
