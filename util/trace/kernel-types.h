/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's private structures, for the BPF program alone. */
#pragma once

#include <linux/types.h>

#define X86_TS_COMPAT 0x2
#define ARM64_TIF_32BIT (1 << 22)

/* Only the fields that are read: libbpf finds their places in the running kernel. */
#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct ns_common {
	unsigned int inum;
};

struct pid_namespace {
	struct ns_common ns;
};

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
};

struct mm_struct {
	unsigned long start_stack, env_end;
};

struct thread_info {
	unsigned long flags;
	__u32 status;
};

struct task_struct {
	struct thread_info thread_info;
	struct mm_struct *mm;
	struct task_struct *group_leader;
	struct pid *thread_pid;
};
#pragma clang attribute pop
