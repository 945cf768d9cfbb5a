/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the BPF program and perf agree on. The program writes the raw data of raw_syscalls:sys_enter and
 * sys_exit, so that any reader of tracepoints understands it, and appends copies of user memory:
 *
 *	the tracepoint's fields, struct copies_header, { struct piece_header, bytes }...
 *
 * That goes into a sample of a bpf-output event, or after a struct report_header into a ring: see
 * ring-samples.h. Signals, stops, ends and the rest of long buffers go the same way, as notes (notes.h).
 */
#pragma once

#include <linux/types.h>

#define COPIES_MAGIC 0xc5
#define MAX_PIECE_SIZE 4096
#define MAX_SYSCALL_NUMBER 1024
#define MAX_STRINGS_COPIED 128
#define MAX_IOVECS_COPIED 16
#define MAX_MESSAGES_COPIED 16
#define MAX_CONTROL_SIZE 2048
#define MAX_SOCKADDR_SIZE 128
#define MAX_BPF_RINGS 8

/* A buffer's first piece comes with its call, and the rest, its tail, comes before that in chunks. */
#define CHUNK_SIZE (16 * 1024)
#define MAX_CHUNKS 64
#define MAX_BUFFER_SIZE (MAX_CHUNKS * CHUNK_SIZE)

enum report_event { REPORT_ENTRY, REPORT_EXIT, REPORT_NOTE, NR_REPORT_EVENTS };

/* What a sample has beside its raw data. */
struct report_header {
	__u64 time; /* CLOCK_MONOTONIC */
	__u32 pid, tid;
	__u16 cpu;
	__u16 event;   /* enum report_event */
	__u32 nr_lost; /* by the ring so far; it wraps around */
};

enum caller_flag {
	CALLER_COMPAT = 1 << 0,	  /* a 32-bit process on a 64-bit kernel */
	CALLER_NESTED = 1 << 1,	  /* in a pid namespace below perf's */
	CALLER_INJECTED = 1 << 2, /* the result is not the kernel's */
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
	PIECE_CONTROL,	   /* a message's control messages */
	PIECE_SOCKET_ENDS, /* of the argument NO_ARGUMENT */
};

#define NO_ARGUMENT 6

enum { FAMILY_LOCAL = 1, FAMILY_INET = 2, FAMILY_INET6 = 10, FAMILY_NETLINK = 16 };

/* Of an Internet socket that has just been connected, accepted or made to listen. */
struct socket_ends {
	__u16 family, protocol;
	__u16 local_port, peer_port; /* in the machine's byte order */
	__u8 local[16], peer[16];
};

/* The first word of a note. */
enum note_kind {
	NOTE_DESCRIPTOR = 1, /* the sample's process has `value` open on `text` */
	NOTE_DESCRIPTOR_CLOEXEC,
	NOTE_STRING_LIMIT,
	NOTE_HIDDEN_SYSCALL, /* `text` is traced only for its effect */
	NOTE_HELPER_EVENT,   /* the event with the index `value` is not there to be printed */
	NOTE_HAS_GAPS,	     /* some of the target's calls go unseen, so descriptors cannot be followed */
	NOTE_WALL_CLOCK, /* `text` has the nanoseconds from the events' times to those of the Unix epoch */
	NOTE_HAS_DUPLICATES, /* a thread may have an event twice, and so two samples of one hit */
	NOTE_CHUNK,	     /* a struct chunk_note */
	NOTE_SIGNAL,	     /* this and the next two are a struct task_note */
	NOTE_STOP,
	NOTE_END,
};

#define SIGINFO_SIZE 32

/* The sample that carries it may be another task's, such as that of a signal's sender. */
struct task_note {
	__u32 kind;
	__s32 status; /* a signal's number; for an end, what wait(2) would give */
	__u32 pid, tid;
	__u32 info[SIGINFO_SIZE / 4]; /* the start of a siginfo_t */
};

#define PIECE_OF_EXIT 0x10000

struct chunk_note {
	__u32 kind;
	__u32 piece; /* where the piece's bytes lie in the call's copies, plus PIECE_OF_EXIT if in its exit's
		      */
	__u32 offset, size; /* of the bytes that follow, in the whole buffer */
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
	COPY_MESSAGES,	/* struct mmsghdr, counted by the next argument */
	COPY_FOR_IOCTL, /* as much as the request before it takes */
};

#define COPY_AT_ENTRY 1	      /* and again at exit, if its page was not resident */
#define COPY_AT_EXIT 2	      /* unless the call failed */
#define COPY_IF_INTERRUPTED 4 /* at the exit of a sleep that a signal has cut short */

struct copy_rule {
	__u8 how, when;
	__u16 unit;
	__u32 limit; /* bytes, for each piece of varying length */
};

enum socket_source { NO_SOCKET, SOCKET_IN_RESULT, SOCKET_IN_FIRST_ARG };

struct call_plan {
	__u8 is_wanted, is_exec;
	__u8 socket; /* enum socket_source: whose ends to add to the exit */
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
	__u32 wakeup_size;   /* perf is woken whenever a CPU has sent so many more bytes */
	__u16 enter_type, exit_type;
	__u8 traces_all, in_cgroup, inherits;
	__u8 traces_processes; /* the threads that are not named go with their first one */
	__u8 has_tails;
	__u8 arg_regs[2][6];
	__u8 number_reg;
	struct call_plan plans[2][MAX_SYSCALL_NUMBER];
};
