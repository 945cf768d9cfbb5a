#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# released.sh FOLDER [VARIABLE=VALUE...]: builds the first release from the git history, as FOLDER/perf. The
# tests compare outputs with it, and the benchmarks times, when RELEASED_PERF names it.
set -euo pipefail

release=72fb227
folder=$1

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
	echo "The first release, $release, is not in this tree's history, so nothing is compared with it." >&2
	exit 0
fi
if [[ ! -e $folder/Makefile ]]; then
	mkdir -p "$folder"
	git archive "$release" | tar -x -C "$folder"
fi
env -u MAKEFLAGS -u MAKELEVEL -u O -u WERROR make -s -C "$folder" "${@:2}" >/dev/null
