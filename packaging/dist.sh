#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# dist.sh FOLDER/NAME.tar.gz: packs the files that git tracks, as they are now, below NAME/.
# The tarball lists them in MANIFEST, so that it can be made again from itself.
set -euo pipefail
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

tarball=$1
name=$(basename "$tarball" .tar.gz)

if is_clone; then
	git diff --quiet HEAD || echo "dist.sh: the tarball has changes that are not committed" >&2
	git -c core.quotePath=false ls-files >"$scratch/MANIFEST"
else
	cp MANIFEST "$scratch/"
fi

tar --create --format=ustar --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX,a-s --mtime="@$SOURCE_DATE_EPOCH" \
	--transform="s,^,$name/,S" --files-from="$scratch/MANIFEST" --directory="$scratch" MANIFEST | gzip -9n >"$scratch/tarball"
install -D -m 644 "$scratch/tarball" "$tarball"
