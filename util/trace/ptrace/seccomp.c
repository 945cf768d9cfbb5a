// SPDX-License-Identifier: GPL-2.0
/* The seccomp filter, with which a task stops only at the calls that matter to the trace. */
#include <linux/audit.h>
#include <linux/seccomp.h>

#include "util/trace/ptrace/tracees.h"

#define LOAD(field) \
	((struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field)))
#define SKIP_UNLESS(value) ((struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1))
#define SKIP_IF(value) ((struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0))
#define STOP_IF(stops) \
	((struct sock_filter)BPF_STMT(BPF_RET | BPF_K, (stops) ? SECCOMP_RET_TRACE : SECCOMP_RET_ALLOW))

/* It lists the numbers that are not treated like the unknown ones. A 32-bit process stops at every call. */
void ptracer__build_filter(struct ptracer *ptracer)
{
	const struct syscall_table *table = &ptracer->source->syscalls.tables[false];
	bool stops_others = ptracer__needs_call(ptracer, syscall_table__at(table, -1));
	filter_program *filter = &ptracer->filter;

	vec__push(filter, LOAD(arch));
	vec__push(filter, SKIP_IF(table->abi->arch->elf_machine | __AUDIT_ARCH_64BIT | __AUDIT_ARCH_LE));
	vec__push(filter, STOP_IF(true));
	vec__push(filter, LOAD(nr));
	for (u32 number = 0; number < table->abi->nr_names; number++) {
		if (ptracer__needs_call(ptracer, syscall_table__at(table, number)) != stops_others) {
			vec__push(filter, SKIP_UNLESS(number));
			vec__push(filter, STOP_IF(!stops_others));
		}
	}
	vec__push(filter, STOP_IF(stops_others));
}
