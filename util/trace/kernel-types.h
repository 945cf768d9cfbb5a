/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's private structures, for the BPF programs alone. */
#pragma once

#include <linux/types.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#define X86_TS_COMPAT 0x2
#define X86_NR_SAVED_REGS 21
#define ARM64_TIF_32BIT (1 << 22)

#define SEND_SIG_PRIV 1
#define SIGNAL_GROUP_EXIT 0x4
#define SIGNAL_WAS_IGNORED 1 /* TRACE_SIGNAL_IGNORED */

enum { SIGCHLD = 17, SIGSTOP = 19, CLD_STOPPED = 5, SI_KERNEL = 0x80 };
enum { SI_CODE = 2, SI_PID = 4, SI_UID, SI_STATUS }; /* the 32-bit words of a siginfo_t */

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

struct signal_struct {
	unsigned int flags;
	int group_exit_code;
	struct task_struct *group_exec_task; /* since Linux 5.17 */
};

struct in6_addr {
	__u8 bytes[16];
};

struct sock_common {
	__u32 skc_daddr, skc_rcv_saddr;
	__u16 skc_dport, skc_num;
	unsigned short skc_family;
	struct in6_addr skc_v6_daddr, skc_v6_rcv_saddr;
};

struct sock {
	struct sock_common __sk_common;
	__u16 sk_protocol;
};

struct socket {
	struct sock *sk;
};

struct file {
	void *private_data;
};

struct fdtable {
	struct file **fd;
};

struct files_struct {
	struct fdtable *fdt;
};

struct task_struct {
	struct thread_info thread_info;
	struct mm_struct *mm;
	struct task_struct *group_leader;
	struct pid *thread_pid;
	struct signal_struct *signal;
	struct files_struct *files;
	int pid, exit_code;
};

struct bpf_iter_meta {
	struct seq_file *seq;
};

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
};
#pragma clang attribute pop

static __always_inline struct upid *upid_at(struct pid *pid, __u32 level)
{
	return (void *)pid->numbers + level * bpf_core_field_size(pid->numbers[0]);
}
