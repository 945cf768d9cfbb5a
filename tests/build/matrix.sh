#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# matrix.sh BUILD_DIR COMPILER LIBRARY...: the compiler builds without a warning: with all the optional libraries,
# without each of them (unless ALL_OR_NONE is set), and without any. Each binary must work, and know what it lacks.
# It builds everything once, or takes BUILD_DIR's objects if they are its own. After that, only the objects
# whose source or headers mention HAVE_LIBRARY are compiled again.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

build=$1 compiler=$2 out=$scratch/build
shift 2
libraries=("$@") previous=()

build() {
	make -s O="$out" CC="$compiler" WERROR=1 "$@" >/dev/null
}

# forget LIBRARY...: removes the objects that depend on these.
forget() {
	local mentions

	(($#)) || return 0
	mentions=$(grep -rlwF --include='*.[ch]' -f <(printf 'HAVE_%s\n' "$@") -- *.[ch] lib arch util tests)
	grep -rlwF --include='*.d' -- "$mentions" "$out" | sed 's/\.d$/.o/' | xargs -d '\n' rm -f --
}

nr_options_off() {
	"$out/perf" version --build-options | grep -c '\[ OFF'
}

# check LIBRARY...: the build without these.
check() {
	local off=("${@/#/NO_}")

	forget "${previous[@]}" "$@"
	previous=("$@")
	build -o "$out/compile.cmd" "${off[@]/%/=1}"
	expect_equal "$(nr_options_off)" $((always_off + $#)) "the number of build options that are off"
	(cd "$scratch" && HOME=$scratch expect_profiles "$out/perf")
}

step "$compiler with every library"
[[ $(<"$build/compile.cmd") != "$compiler "*-Werror* ]] || copy_objects "$build" "$out" "$out"
build
for library in "${libraries[@]}"; do
	grep -qw -- "-DHAVE_$library" "$out/compile.cmd" || fail "$library is missing: run 'make deps'"
done
always_off=$(nr_options_off)
check

for library in "${libraries[@]}"; do
	[[ -z ${ALL_OR_NONE:-} ]] || break
	step "$compiler without $library"
	check "$library"
done

step "$compiler without any"
check "${libraries[@]}"
readelf --dynamic "$out/perf" >"$scratch/needed"
expect_no_line "$scratch/needed" 'lib(unwind|bpf|slang|pfm|ipt|isal)'
