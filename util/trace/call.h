/* SPDX-License-Identifier: GPL-2.0 */
/* One system call of one thread, as far as it is known, and its text. */
#pragma once

#include "lib/cursor.h"
#include "lib/options.h"
#include "lib/outbuf.h"
#include "util/trace/copies.h"
#include "util/trace/syscall.h"

#define DEFAULT_STRING_LIMIT 32

struct descriptors;

struct call_style {
	u32 string_limit;
	enum tristate names; /* of arguments */
	bool shows_zeros, shows_prefixes;
};

struct call {
	const struct syscall *syscall;
	const struct syscall_abi *abi; /* may be NULL for a call without a name */
	s64 number;
	u64 args[SYSCALL_MAX_ARGS];
	s64 result;
	bool has_result;
	bool has_foreign_pids; /* its caller numbers tasks in another namespace than the trace does */
	bool is_injected;
	struct cursor at_entry, at_exit; /* pieces of user memory */
	struct cursor chunks;		 /* each a struct chunk_note and its bytes */

	const struct descriptors *descriptors; /* or NULL */
	char *closed;			       /* what the descriptor that it closes referred to */
	const struct call_style *style;
};

/* It has no arguments, copies or result yet. */
void call__init(struct call *call, const struct syscall_table *table, s64 number,
		const struct call_style *style);

/* The errno, or 0. */
static inline int call__errno(const struct call *call)
{
	return call->has_result && call->result < 0 && call->result >= -4095 ? (int)-call->result : 0;
}

/* The latest copy of what an argument points at, with `overrun` set if there is none. */
struct cursor call__memory(const struct call *call, unsigned int index);

void call__print_name(const struct call *call, struct outbuf *out);

/* "fd: 3, count: 10". The second prints only the arguments that were copied at exit. */
void call__print_args(const struct call *call, struct outbuf *out);
void call__print_late_args(const struct call *call, struct outbuf *out);

/* "3", or "-1 ENOENT (No such file or directory)". */
void call__print_result(const struct call *call, struct outbuf *out);

void errno__print_name(int errnum, struct outbuf *out);

struct copy_options {
	u32 string_limit;
	bool with_environment;
	bool only_counts; /* no call's arguments will be looked at */
};

/* What is to be copied for a call. */
struct call_plan syscall__plan(const struct syscall *syscall, const struct syscall_abi *abi,
			       const struct copy_options *options);
