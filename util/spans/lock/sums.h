/* SPDX-License-Identifier: GPL-2.0 */
/* What locks.bpf.c and live.c share. */
#pragma once

#include <linux/types.h>

/* The flags of lock:contention_begin. */
#define LOCK_SPINS 0x01
#define LOCK_READS 0x02
#define LOCK_WRITES 0x04
#define LOCK_REAL_TIME 0x08
#define LOCK_PER_CPU 0x10
#define LOCK_MUTEX 0x20

#define LOCK_STACK_DEPTH 32

/* A field of the key is 0 unless the settings keep it. */
struct lock_key {
	__u64 address, cgroup;
	__u32 flags, tid;
	__s32 stack; /* in the map of stacks; negative if there is none */
	__u32 unused;
};

struct lock_sum {
	__u64 count, total, min, max;
	char comm[16];
};

struct lock_settings {
	__u8 keeps_address, keeps_cgroup, keeps_thread, keeps_stack;
	__u8 blames_owner;
	__u8 only_tasks, only_threads, only_cpus; /* those in the maps of these names */
};
