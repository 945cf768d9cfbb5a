#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# large.sh FOLDER: builds perf for i386 there, and reads a recording that is larger than its address space.
set -euo pipefail
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
out=$1
cross_build i386 i686-linux-gnu- "$out" NO_LIBBPF=1

perf32() {
	"$sysroot/lib/ld-linux.so.2" --library-path "$sysroot/lib/i386-linux-gnu:$sysroot/usr/lib/i386-linux-gnu" \
		"$out/perf" "$@"
}

export HOME=$out
trap 'rm -f "$out/large.data"' EXIT

# A slow disk loses samples, so the size ends the recording, and not the time.
# shellcheck disable=SC2016 # for the command to expand
"$PERF" record -e cpu-clock:u -F 10000 --call-graph dwarf,65528 --max-size 4500M -o "$out/large.data" \
	bash -c 'while "$0" test -w profile 1; do :; done' "$PERF" || true
size=$(stat -c %s "$out/large.data")
((size > 1 << 32)) || { echo "the recording has only $size bytes" >&2 && exit 1; }

"$PERF" report --stdio -n -i "$out/large.data" >"$out/large.64"
perf32 report --stdio -n -i "$out/large.data" >"$out/large.32"
diff "$out/large.64" "$out/large.32"
grep -m 1 'profile_60' "$out/large.32"
echo "The i386 build reads $size bytes, and reports what the 64-bit build does."
