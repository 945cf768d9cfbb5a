#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# install.sh DESTDIR PREFIX BINARY MAN_PAGE...: installs, in place of what an earlier run installed.
# install.sh DESTDIR PREFIX: only removes that.
# Each file is noted in a manifest, so that no other is ever removed.
set -euo pipefail
shopt -s nullglob
umask 022

# make passes a ~ on as it is, where the shell has not expanded it.
prefix=$(realpath -ms -- "${2/#\~\//$HOME/}/")
root=${1/#\~\//$HOME/}$prefix
manifest=$root/libexec/perf/manifest
shift 2

# put MODE SOURCE TARGET
put() {
	echo "$3" >>"$manifest"
	install -D -m "$1" -- "$2" "$root/$3"
}

# put_trees TARGET_FOLDER PATH...
put_trees() {
	local folder=$1 mode file

	shift
	while read -r mode file; do
		put "$mode" "$file" "$folder/$file"
	done < <(find "$@" -name __pycache__ -prune -o -type f \( -perm -u+x -printf '755 %p\n' -o -printf '644 %p\n' \) | sort)
}

remove() {
	local folder

	(cd "$root" && xargs -r -d '\n' rm -f --) <"$manifest"
	rm "$manifest"
	rm -rf -- "$root/libexec/perf/scripts/python/Perf-Trace-Util/lib/Perf/Trace/__pycache__"
	for folder in "$root"/{include,libexec,share,share/doc}/perf; do
		[[ ! -d $folder ]] || find "$folder" -type d -empty -delete
	done
}

add() {
	local binary=$1 page env

	shift
	mkdir -p "${manifest%/*}"
	put 755 "$binary" bin/perf
	for page; do
		put 644 "$page" "share/man/man1/${page##*/}"
	done
	put 644 completion/perf.bash share/bash-completion/completions/perf
	put 644 completion/_perf share/zsh/site-functions/_perf

	env=$(<packaging/env.sh)
	put 644 /dev/stdin share/perf/env.sh <<<"${env/@PREFIX@/"'${prefix//\'/\'\\\'\'}'"}"

	# Both keep the layout of the source tree, which links and tests rely on.
	put_trees share/doc/perf README.md COPYING Documentation
	put 644 util/scripting/perf_dlfilter.h include/perf/perf_dlfilter.h
	put_trees libexec/perf scripts tests/{shell,programs,fixtures,bench}
}

if [[ -e $manifest ]]; then
	remove
elif ((!$#)); then
	echo "Nothing is installed in $root: there is no $manifest." >&2
	exit 1
fi
((!$#)) || add "$@"
