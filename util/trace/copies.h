/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the BPF program and perf agree on. The program writes the raw data of raw_syscalls:sys_enter and
 * sys_exit, so that any reader of tracepoints understands it, and appends copies of user memory:
 *
 *	the tracepoint's fields, struct copies_header, { struct piece_header, bytes }...
 *
 * That goes into a sample of a bpf-output event, or after a struct report_header into a ring: see
 *ring-samples.h.
 */
#pragma once

#include <linux/types.h>

#define COPIES_MAGIC 0xc5
#define MAX_PIECE_SIZE 4096
#define MAX_SYSCALL_NUMBER 1024
#define MAX_STRINGS_COPIED 128
#define MAX_IOVECS_COPIED 16
#define MAX_SOCKADDR_SIZE 128
#define MAX_BPF_RINGS 8

/* What a sample has beside its raw data. */
struct report_header {
	__u64 time; /* CLOCK_MONOTONIC */
	__u32 pid, tid;
	__u32 cpu;
	__u32 nr_lost; /* by the ring so far; it wraps around */
};

enum caller_flag {
	CALLER_COMPAT = 1 << 0, /* a 32-bit process on a 64-bit kernel */
	CALLER_NESTED = 1 << 1, /* in a pid namespace below perf's */
};

/* The kernel's own samples have four zero bytes of padding here. */
struct copies_header {
	__u8 magic;
	__u8 caller; /* enum caller_flag */
	__u16 size;
};

enum piece_kind {
	PIECE_MAIN,    /* what the argument points at */
	PIECE_ADDRESS, /* a message's socket address */
	PIECE_IOVECS,
	PIECE_ITEM,	   /* a string of a list, or the buffer of an iovec */
	PIECE_UNREAD_ITEM, /* only its address */
};

/* The pieces of one argument follow each other. A string has its NUL unless it was cut. */
struct piece_header {
	__u8 arg;
	__u8 kind;
	__u16 size;
};

/* The words of a struct msghdr. */
enum {
	MSGHDR_NAME,
	MSGHDR_NAMELEN,
	MSGHDR_IOV,
	MSGHDR_IOVLEN,
	MSGHDR_CONTROL,
	MSGHDR_CONTROLLEN,
	MSGHDR_FLAGS,
	MSGHDR_WORDS
};

enum copy_how {
	COPY_NOTHING,
	COPY_STRING,
	COPY_STRINGS,  /* a list that ends with NULL */
	COPY_ONE,      /* one unit */
	COPY_COUNTED,  /* as many units as the next argument says */
	COPY_RETURNED, /* the same, but no more than the call returns */
	COPY_MEASURED, /* as many bytes as the int says that the next argument points at */
	COPY_IOVECS,   /* counted by the next argument */
	COPY_MESSAGE,
};

#define COPY_AT_ENTRY 1 /* and again at exit, if its page was not resident */
#define COPY_AT_EXIT 2	/* unless the call failed */

struct copy_rule {
	__u8 how, when;
	__u16 unit;
	__u16 limit; /* bytes, for each piece of varying length */
};

struct call_plan {
	__u8 is_wanted, is_exec;
	struct copy_rule args[6];
};

enum task_scope {
	SCOPE_UNDECIDED,
	SCOPE_IGNORED,
	SCOPE_FROM_EXEC, /* the command, while it still runs our code */
	SCOPE_TRACED,
};

/* The arrays of two are for native calls, and for those of 32-bit processes. */
struct bpf_settings {
	__u32 pid_namespace; /* its inode; tids are as seen from there */
	__u32 nr_rings;	     /* 0 to write to the events */
	__u32 wakeup_size;   /* a power of two: perf is woken whenever a ring holds so much more */
	__u16 enter_type, exit_type;
	__u8 traces_all, in_cgroup, inherits;
	__u8 traces_processes; /* the threads that are not named go with their first one */
	__u8 arg_regs[2][6];
	__u8 number_reg;
	struct call_plan plans[2][MAX_SYSCALL_NUMBER];
};
