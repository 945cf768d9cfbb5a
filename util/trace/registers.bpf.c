// SPDX-License-Identifier: GPL-2.0
/* Lists the user registers that the kernel has saved for some threads: for each, its tid and then its words.
 */
#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "util/trace/kernel-types.h"

#define MAX_REGISTERS 34

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, 1 << 16);
	__type(key, __u32);
	__type(value, __u8);
} wanted SEC(".maps");

/* The iterator runs as perf, and visits only the tasks of perf's pid namespace. */
SEC("iter/task")
int list_registers(struct bpf_iter__task *context)
{
	__u32 level = BPF_CORE_READ((struct task_struct *)bpf_get_current_task(), thread_pid, level), tid;
	struct task_struct *task = context->task;
	__u64 row[1 + MAX_REGISTERS] = {}, regs;
	struct upid *upid;

	if (!task)
		return 0;
	upid = upid_at(BPF_CORE_READ(task, thread_pid), level);
	row[0] = tid = BPF_CORE_READ(upid, nr);
	if (!bpf_map_lookup_elem(&wanted, &tid))
		return 0;

	/* They lie at the very end of the kernel's stack, so no more than the structure can be read. */
	regs = bpf_task_pt_regs(task);
	if (bpf_core_field_exists(task->thread_info.status))
		bpf_probe_read_kernel(row + 1, X86_NR_SAVED_REGS * sizeof(__u64), (void *)regs);
	else
		bpf_probe_read_kernel(row + 1, MAX_REGISTERS * sizeof(__u64), (void *)regs);
	bpf_seq_write(context->meta->seq, row, sizeof(row));
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
