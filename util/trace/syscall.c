// SPDX-License-Identifier: GPL-2.0
#include "util/trace/syscall.h"

#include "util/trace/effects.h"
#include "util/trace/syscall-rows.h"

static const struct syscall_row raw_row = {
	.name = "",
	.args = { { "arg0", &arg_raw },
		  { "arg1", &arg_raw },
		  { "arg2", &arg_raw },
		  { "arg3", &arg_raw },
		  { "arg4", &arg_raw },
		  { "arg5", &arg_raw } },
};

static int compare_with_row(const void *name, const void *row)
{
	return strcmp(name, ((const struct syscall_row *)row)->name);
}

static const struct syscall_row *syscall_rows__find(const struct syscall_rows *rows, const char *name)
{
	return bsearch(name, rows->at, rows->nr, sizeof(*rows->at), compare_with_row);
}

static const struct syscall_row *row_named(const char *name)
{
	return syscall_rows__find(&common_syscall_rows, name) ?: syscall_rows__find(&i386_syscall_rows, name);
}

const struct syscall_row *syscall_row__find(const char *name, const struct arch *arch)
{
	char *variant __free = name ? xasprintf("%s@%s", name, arch->name) : NULL;

	return name ? row_named(variant) ?: row_named(name) ?: &raw_row : &raw_row;
}

static void syscall_table__init(struct syscall_table *table, const struct syscall_abi *abi)
{
	table->abi = abi;
	for (u32 number = 0; abi && number < abi->nr_names; number++) {
		const char *name = abi->names[number];

		vec__push(&table->calls, (struct syscall){ name, syscall_row__find(name, abi->arch),
							   name ? effect__find(name) : NULL });
	}
	vec__push(&table->calls, (struct syscall){ .row = &raw_row });
}

void syscalls__init(struct syscalls *syscalls, const struct arch *arch)
{
	const struct syscall_abi *abi = arch__syscall_abi(arch);

	*syscalls = (struct syscalls){};
	syscall_table__init(&syscalls->tables[false], abi);
	syscall_table__init(&syscalls->tables[true], abi ? abi->compat : NULL);
}

void syscalls__exit(struct syscalls *syscalls)
{
	array__for_each(table, syscalls->tables)
		vec__exit(&table->calls);
}
