#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# deb.sh FOLDER VERSION BINARY MAN_PAGE...: makes FOLDER/perf-fast_VERSION_ARCH.deb, without root.
# Everything lies below a prefix of its own, so the package shares no file with linux-perf. The binary keeps
# its symbols, since 'make demo' and the tests profile it.
set -euo pipefail
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

package=perf-fast
prefix=/usr/lib/$package
folder=$1 version=${2%-fast} binary=$(realpath "$3")
root=$scratch/debian/$package
shift 3

# The packages of the libraries that the binary is linked with, in the versions that its symbols need.
linked_packages() {
	printf 'Source: %s\n\nPackage: %s\nArchitecture: any\n' $package $package >"$scratch/debian/control"
	(cd "$scratch" && dpkg-shlibdeps -O "$root$prefix/bin/perf") | sed -n 's/^shlibs:Depends=//p'
}

# Those of the libraries that it loads when it needs them, each with a comma after it.
loaded_packages() {
	local library

	for library in $(strings -d "$binary" | grep -oE 'lib(capstone|debuginfod|pfm)\.so\.[0-9]+' | sort -u); do
		printf '%s, ' "${library/.so./}"
	done
}

type -P dpkg-shlibdeps >/dev/null || { echo "deb.sh: dpkg-shlibdeps is missing: install dpkg-dev" >&2 && exit 1; }
architecture=$(dpkg --print-architecture)

packaging/install.sh "$root" $prefix "$binary" "$@"
rm "$root$prefix/libexec/perf/manifest"
mkdir -p "$root"/{DEBIAN,usr/bin,usr/share/{doc/$package,man/man1}}
ln -sr "$root$prefix/bin/perf" "$root/usr/bin/$package"
ln -sr "$root$prefix/share/doc/perf" "$root/usr/share/doc/$package/manual"
gzip -9n <"$root$prefix/share/man/man1/perf.1" >"$root/usr/share/man/man1/$package.1.gz"
echo "$package is free software under the GNU General Public License, version 2: see /usr/share/common-licenses/GPL-2." \
	>"$root/usr/share/doc/$package/copyright"

depends=$(linked_packages)
loaded=$(loaded_packages)
cat >"$root/DEBIAN/control" <<END
Package: $package
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-Local build <root@localhost>}
Installed-Size: $(find "$root/usr" -printf '%y %s\n' | awk '{ kb += $1 == "f" ? int(($2 + 1023) / 1024) : 1 } END { print kb }')
Depends: $depends
Recommends: ${loaded}binutils, bzip2, less, man-db
Suggests: bash-completion, libc6-dbg, libpython3-dev
Section: devel
Priority: optional
Description: Linux profiler, a faster stand-in for perf
 It has upstream perf's commands, flags, text output and perf.data, and installs
 beside linux-perf, as $package. To make it your "perf", with its manual and
 its completion, end ~/.bashrc or ~/.zshrc with this line:
 .
  . $prefix/share/perf/env.sh
END
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

find "$root" -exec touch --no-dereference --date="@$SOURCE_DATE_EPOCH" {} +
deb=$folder/${package}_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zxz -z2 --build "$root" "$scratch/deb" >/dev/null
install -D -m 644 "$scratch/deb" "$deb"
printf '  %-8s %s\n' DEB "$deb"
