# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What makes an archive the same whenever, wherever and by whomever it is made.

export LC_ALL=C TZ=UTC
umask 022

is_clone() {
	[[ -e .git ]] && git rev-parse HEAD >/dev/null
}

# The date of the last commit. An unpacked tarball has it on its files.
if [[ -z ${SOURCE_DATE_EPOCH:-} ]]; then
	SOURCE_DATE_EPOCH=$(if is_clone; then git log -1 --no-show-signature --format=%ct; else stat -c %Y COPYING; fi)
fi
export SOURCE_DATE_EPOCH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
