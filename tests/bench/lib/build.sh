#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# build.sh PROCESSES: a parallel build of small C files, which starts about that many processes.
set -euo pipefail

folder=$(mktemp -d "$HOME/build.XXXXXX")
trap 'rm -rf "$folder"' EXIT
cd "$folder"

objects=()
for ((unit = 0; unit * 3 < ${1%.*}; unit++)); do
	echo "int f$unit(int *p, int n) { int sum = $unit; while (n--) sum += p[n] * sum; return sum; }" >"$unit.c"
	objects+=("$unit.o")
done
make -s -j "$(nproc)" CFLAGS=-O2 "${objects[@]}"
