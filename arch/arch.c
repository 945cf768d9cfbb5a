// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include <fnmatch.h>
#include <sys/utsname.h>

static const struct {
	const char *pattern;
	const struct arch *arch;
} known[] = {
	{ "x86_64", &arch_x86_64 },
	{ "i?86", &arch_i386 },
	{ "aarch64", &arch_arm64 },
	{ "arm64", &arch_arm64 },
};

const struct arch *arch__by_name(const char *uname_machine)
{
	array__for_each(row, known) {
		if (!fnmatch(row->pattern, uname_machine, 0))
			return row->arch;
	}
	return NULL;
}

const struct arch *arch__by_elf_machine(u16 elf_machine)
{
	array__for_each(row, known) {
		if (row->arch->elf_machine == elf_machine)
			return row->arch;
	}
	return NULL;
}

const struct arch *arch__of_host(void)
{
	struct utsname host;

	return uname(&host) ? NULL : arch__by_name(host.machine);
}
