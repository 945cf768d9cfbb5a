# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# abi_printer HEADER: a program that prints each constant, and the bytes that each field takes, as HEADER has them.
# It leaves out what the system's header is too old to have, and the limits, which grow from one kernel to the next.
abi_printer() {
	local name type field

	printf '#include <stdio.h>\n#include <string.h>\n#include %s\n' "$1"
	echo '#define FIELD(type, field) do { type it; memset(&it, 0, sizeof(it)); it.field--; printf(#type " " #field); \
		for (size_t i = 0; i < sizeof(it); i++) if (((char *)&it)[i]) printf(" %zu:%hhx", i, ((char *)&it)[i]); \
		puts(""); } while (0)'
	echo 'int main(void) {'
	grep -owE 'PERF_[A-Z0-9_]+|[A-Z]+_NS_INDEX' ours | grep -v '_MAX$' | sort -u | grep -xFf system | while read -r name; do
		printf 'printf("%s %%llx\\n", (unsigned long long)%s);\n' "$name" "$name"
	done
	for type in 'struct perf_event_'{attr,mmap_page,header} 'struct perf_branch_entry' 'union perf_'{mem_data_src,sample_weight}; do
		grep -qxF "${type#* }" system || continue
		sed -n "/^$type {/,/^};/p" ours | sed '1d; s|/\*.*||; /^#/d' | grep -owE '[a-z][a-z0-9_]+' | sort -u |
			grep -vxE 'struct|union|reserved' | grep -xFf system | while read -r field; do
			echo "FIELD($type, $field);"
		done
	done
	echo '}'
}

# abi: our constants and structures are those of the system's <linux/perf_event.h>
test_abi() {
	local tree=$PERF_TESTS/..

	need_programs cc
	[[ -f $tree/util/event/abi.h ]] || skip "needs the source tree"
	cp "$tree/util/event/abi.h" ours
	echo '#include <linux/perf_event.h>' | cc -E -dD -P - | grep -owE '\w+' | sort -u >system

	abi_printer '<linux/perf_event.h>' | cc -x c - -o by-system
	abi_printer '"util/event/abi.h"' | cc -I"$tree" -x c - -o by-us
	./by-system >expected
	expect_line expected '^PERF_SAMPLE_CALLCHAIN 20$'
	expect_line expected '^struct perf_event_mmap_page data_head 1024:ff '
	./by-us | expect_same expected -
}
