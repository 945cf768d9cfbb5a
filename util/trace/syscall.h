/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of each system call: its row, and its number in a recording. */
#pragma once

#include "arch/syscalls.h"
#include "lib/vec.h"

struct arg_type;
struct effect;

/* What -e calls %file, %desc and so on. */
enum syscall_class {
	CLASS_FILE = 1 << 0,
	CLASS_DESC = 1 << 1,
	CLASS_NETWORK = 1 << 2,
	CLASS_PROCESS = 1 << 3,
	CLASS_SIGNAL = 1 << 4,
	CLASS_IPC = 1 << 5,
	CLASS_MEMORY = 1 << 6,
	CLASS_CREDS = 1 << 7,
	CLASS_CLOCK = 1 << 8,
	CLASS_PURE = 1 << 9,
};

enum result_kind {
	RET_INT,
	RET_ADDRESS,
	RET_MODE,
	RET_PID,
	RET_FD,
	RET_FCNTL, /* depends on the command */
	RET_EXEC,  /* returns in another program */
	RET_NEVER, /* ends the thread */
};

struct syscall_arg {
	const char *name; /* the kernel's; NULL past the last */
	const struct arg_type *type;
};

struct syscall_row {
	const char *name; /* NAME@ARCH where one architecture differs */
	u16 classes;
	enum result_kind result;
	struct syscall_arg args[SYSCALL_MAX_ARGS];
};

/* A call that has no row gets one with six raw arguments. `name` may be NULL. */
const struct syscall_row *syscall_row__find(const char *name, const struct arch *arch);

struct syscall {
	const char *name; /* NULL for a number that we do not know */
	const struct syscall_row *row;
	const struct effect *effect; /* on descriptors, or NULL */
	bool is_shown;
	bool is_followed; /* traced for its effect, even if it is not shown */
};

struct syscall_table {
	const struct syscall_abi *abi; /* or NULL */
	VEC(struct syscall) calls;     /* by number; the last stands for all higher ones */
};

/* The calls of one machine. */
struct syscalls {
	struct syscall_table tables[2]; /* by whether the process is a 32-bit one on a 64-bit kernel */
};

/* None of the calls is shown yet. */
void syscalls__init(struct syscalls *syscalls, const struct arch *arch);
void syscalls__exit(struct syscalls *syscalls);

#define syscalls__for_each(call, syscalls)                \
	array__for_each(call##_table, (syscalls)->tables) \
		vec__for_each(call, &call##_table->calls)

static inline const struct syscall *syscall_table__at(const struct syscall_table *table, s64 number)
{
	return &table->calls.at[min((u64)number, (u64)table->calls.nr - 1)];
}

static inline bool syscall__is_traced(const struct syscall *call)
{
	return call->is_shown || call->is_followed;
}
