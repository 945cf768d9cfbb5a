#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# headers.sh SYSROOT JOBS SOURCE... -- COMPILER FLAG...: the sources compile against an old system's C library and
# kernel headers. The other libraries' headers are this system's, with <demangle.h> where Red Hat has it.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

sysroot=$1 jobs=$2 sources=()
shift 2
while [[ $1 != -- ]]; do
	sources+=("$1")
	shift
done
shift

[[ -f $sysroot/usr/include/linux/version.h ]] ||
	fail "SYSROOT must name a folder with the usr/include of an old system: see Documentation/install.md"

# Not all of /usr/include, or a header that only newer systems have would be found there.
for header in /usr/include/libiberty/{demangle,libiberty,ansidecl}.h /usr/include/{,"$("$1" -print-multiarch)"/}*; do
	name=${header##*/}
	[[ $name == libiberty || -e $sysroot/usr/include/$name || -e $scratch/$name ]] || ln -s "$header" "$scratch/"
done

step "with the headers of $(printf '#include <features.h>\n#include <linux/version.h>\n%s\n' \
	'glibc __GLIBC__ __GLIBC_MINOR__ LINUX_VERSION_CODE' | "$1" --sysroot="$sysroot" -E -P - |
	awk '/^glibc/ { printf "glibc %d.%d and Linux %d.%d", $2, $3, $4 / 65536, $4 / 256 % 256 }')"
printf '%s\n' "${sources[@]}" | xargs -P "$jobs" -n 16 "$@" --sysroot="$sysroot" -idirafter "$scratch" -Werror -fsyntax-only
