# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# trace, on a command that does nothing but make system calls.

command=(dd if=/dev/zero of=/dev/null bs=1 count=100000 status=none)

# seconds COMMAND...: its median time.
seconds() {
	local run start

	rm -f other.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		start=${EPOCHREALTIME/./}
		"$@" || die "$* failed."
		echo $((${EPOCHREALTIME/./} - start)) >>other.runs
		(($(tail -n 1 other.runs) < SLOW_MICROSECONDS)) || break
	done
	calculate '%.3f s' "$(median other 1) / 1e6"
}

if ((EUID != 0)); then
	echo "  trace needs root."
	return
fi

timing_heading
run_both trace -o calls.txt "${command[@]}"

# Ours ran last.
calls=$(grep -cE ' (read\(fd: 0|write\(fd: 1)' calls.txt)
((calls == 200000)) || die "our trace shows $calls of the 200000 calls."
timing_row 'trace -o FILE dd' - "$calls" 5 -
alone=$(seconds "${command[@]}")
echo "  dd alone: $alone, so a tracer that cost nothing would be" \
	"$(calculate %.1fx "$(median upstream 1) / 1e6 / ${alone% s}") faster than upstream"
if type -P strace >/dev/null; then
	echo "  under strace -o FILE: $(seconds strace -o calls.txt "${command[@]}")"
fi
rm -f calls.txt calls.txt.old
