/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of syscalls.bpf.c that reports signals, stops and ends. These programs can interrupt those of the
 * calls, so their reports are on the stack.
 */
#pragma once

#include "util/trace/scope.bpf.h"
#include "util/trace/send.bpf.h"

/* `info` is a kernel_siginfo, or one of the two small numbers that stand for one. */
static __always_inline void send_task_note(void *context, enum note_kind kind, struct task_struct *task,
					   __s32 status, __u64 info)
{
	struct {
		struct report_header stamp;
		struct task_note note;
	} report = { .note = { kind, status, visible_pid(task), visible_tid(task), { status } } };

	if (info > SEND_SIG_PRIV) {
		bpf_probe_read_kernel(report.note.info, sizeof(report.note.info), (void *)info);
	} else if (info == SEND_SIG_PRIV) {
		report.note.info[SI_CODE] = SI_KERNEL;
	} else if (kind == NOTE_SIGNAL) {
		report.note.info[SI_PID] = visible_pid(bpf_get_current_task_btf());
		report.note.info[SI_UID] = bpf_get_current_uid_gid();
	}
	report.stamp.pid = report.note.pid;
	report.stamp.tid = report.note.tid;
	send(context, REPORT_NOTE, &report.stamp, sizeof(report.note));
}

/* The threads of a process that is ending all get a SIGKILL without an info, which nobody has sent. */
SEC("raw_tp/signal_deliver")
int report_delivery(__u64 *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__s32 signal = context[0];

	if (context[1] <= SEND_SIG_PRIV || !is_traced(task))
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
	struct task_struct *task = (void *)context[2], *sender = bpf_get_current_task_btf();
	__s32 signal = context[0], outcome = context[4];
	__u32 info[SIGINFO_SIZE / 4] = {};
	__u64 address = 0;
	bool is_ending;

	/* The verifier takes the argument for a typed pointer, which may not be compared with a number. */
	bpf_probe_read_kernel(&address, sizeof(address), &(__u64){ context[1] });
	if (signal == SIGCHLD && !bpf_probe_read_kernel(info, sizeof(info), (void *)address) &&
	    info[SI_CODE] == CLD_STOPPED && info[SI_STATUS] != SIGSTOP && is_traced(sender))
		send_task_note(context, NOTE_STOP, sender, info[SI_STATUS], 0);

	is_ending = BPF_CORE_READ(task, signal, flags) & SIGNAL_GROUP_EXIT;
	if (is_ending ?
		    outcome == SIGNAL_WAS_IGNORED || BPF_CORE_READ(task, signal, group_exit_code) != signal :
		    outcome != SIGNAL_WAS_IGNORED)
		return 0;
	if (is_traced(task))
		send_task_note(context, NOTE_SIGNAL, task, signal, address);
	return 0;
}

/* A first thread that gives way to another's exec has not ended its process. */
SEC("raw_tp/sched_process_exit")
int report_end(__u64 *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct signal_struct *shared = BPF_CORE_READ(task, signal);

	if (bpf_core_field_exists(shared->group_exec_task) && BPF_CORE_READ(shared, group_exec_task) &&
	    (__u64)BPF_CORE_READ(task, group_leader) == bpf_get_current_task())
		return 0;
	if (is_traced(task))
		send_task_note(context, NOTE_END, task, BPF_CORE_READ(task, exit_code), 0);
	return 0;
}
