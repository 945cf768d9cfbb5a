/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of syscalls.bpf.c that reports signals, stops and ends. These programs can interrupt those of the
 * calls, so their reports are on the stack.
 */
#pragma once

#include "util/trace/scope.bpf.h"
#include "util/trace/send.bpf.h"

/* `task` is its address. `info` is a kernel_siginfo, or one of the two small numbers that stand for one. */
static __noinline void send_task_note(void *context, enum note_kind kind, __u64 task, __s32 status,
				      __u64 info)
{
	union task_ids ids = ids_at(task);
	struct {
		struct report_header stamp;
		struct task_note note;
	} report = { { .pid = ids.pid, .tid = ids.tid }, { kind, status, ids.pid, ids.tid, { status } } };

	if (info > SEND_SIG_PRIV) {
		bpf_probe_read_kernel(report.note.info, sizeof(report.note.info), (void *)info);
	} else if (info == SEND_SIG_PRIV) {
		report.note.info[SI_CODE] = SI_KERNEL;
	} else if (kind == NOTE_SIGNAL) {
		report.note.info[SI_PID] = ids_at(bpf_get_current_task()).pid;
		report.note.info[SI_UID] = bpf_get_current_uid_gid();
	}
	send(context, REPORT_NOTE, &report.stamp, sizeof(report.note));
}

/* The threads of a process that is ending all get a SIGKILL without an info, which nobody has sent. */
SEC("raw_tp/signal_deliver")
int report_delivery(__u64 *context)
{
	__u64 task = bpf_get_current_task();
	__s32 signal = context[0];

	if (context[1] <= SEND_SIG_PRIV || !is_traced(bpf_get_current_task_btf(), task))
		return 0;
	send_task_note(context, NOTE_SIGNAL, task, signal, context[1]);
	if (signal == SIGSTOP)
		send_task_note(context, NOTE_STOP, task, signal, 0);
	return 0;
}

/*
 * Two kinds of signal are never delivered: one that is ignored, and one that ends its process on the spot.
 * The terminal's stop signals do not stop an orphan, so only the SIGCHLD to the parent shows that they have.
 */
SEC("tp_btf/signal_generate")
int report_sending(__u64 *context)
{
	struct task_struct *task = (void *)context[2];
	__s32 signal = context[0], outcome = context[4];
	__u64 sender = bpf_get_current_task();
	__u32 info[SIGINFO_SIZE / 4] = {};
	struct {
		__u64 info, task;
	} addresses = {};

	/* The verifier takes the arguments for typed pointers, which may not be used as numbers. */
	bpf_probe_read_kernel(&addresses, sizeof(addresses), (__u64[]){ context[1], context[2] });
	if (signal == SIGCHLD && !bpf_probe_read_kernel(info, sizeof(info), (void *)addresses.info) &&
	    info[SI_CODE] == CLD_STOPPED && info[SI_STATUS] != SIGSTOP &&
	    is_traced(bpf_get_current_task_btf(), sender))
		send_task_note(context, NOTE_STOP, sender, info[SI_STATUS], 0);

	if (task->signal->flags & SIGNAL_GROUP_EXIT ?
		    outcome == SIGNAL_WAS_IGNORED || task->signal->group_exit_code != signal :
		    outcome != SIGNAL_WAS_IGNORED)
		return 0;
	if (is_traced(task, addresses.task))
		send_task_note(context, NOTE_SIGNAL, addresses.task, signal, addresses.info);
	return 0;
}

/* A first thread that gives way to another's exec has not ended its process. */
SEC("raw_tp/sched_process_exit")
int report_end(__u64 *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct signal_struct *shared = task->signal;
	__u64 address = bpf_get_current_task();

	if (bpf_core_field_exists(shared->group_exec_task) && shared->group_exec_task &&
	    (__u64)BPF_CORE_READ(task, group_leader) == address)
		return 0;
	if (is_traced(task, address))
		send_task_note(context, NOTE_END, address, task->exit_code, 0);
	return 0;
}
