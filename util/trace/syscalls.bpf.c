// SPDX-License-Identifier: GPL-2.0
/*
 * Reports the system calls of the traced tasks, with the memory that their arguments point at. The headers named
 * *.bpf.h have the other parts of this object, which share its maps.
 */
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

/* A function that is not static is verified once, apart from its callers. */
#define COPIER_FUNCTION __noinline

#include "util/trace/copier.h"
#include "util/trace/scope.bpf.h"
#include "util/trace/send.bpf.h"
#include "util/trace/signals.bpf.h"

const volatile struct bpf_settings settings;

/* One for each of the two programs, since either may preempt the other. */
struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 2);
	__type(key, __u32);
	__type(value, struct call_report);
} reports SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 2);
	__type(key, __u32);
	__type(value, struct chunk_report);
} chunks SEC(".maps");

static __always_inline long read_user(struct call_report *report, void *to, __u32 size, __u64 address)
{
	return bpf_probe_read_user(to, size, (void *)address);
}

static __always_inline long read_user_string(struct call_report *report, void *to, __u32 size, __u64 address)
{
	return bpf_probe_read_user_str(to, size, (void *)address);
}

static __always_inline void send_tails(void *context, __u32 event, struct call_report *report,
				       const struct report_header *stamp)
{
	struct chunk_report *chunk = bpf_map_lookup_elem(&chunks, &(__u32){ event });
	__u32 side = event == REPORT_EXIT ? PIECE_OF_EXIT : 0;

	for (__u32 i = 0; i < MAX_CHUNKS && chunk && fill_chunk(report, chunk, side); i++) {
		__u64 size = chunk->note.size;

		opaque(size);
		if (size > CHUNK_SIZE)
			return;
		chunk->stamp = *stamp;
		send(context, REPORT_NOTE, &chunk->stamp, sizeof(chunk->note) + size);
	}
}

static __always_inline void send_report(void *context, enum report_event event, struct call_report *report,
					struct report_head *head, struct task_state *state)
{
	__u32 global_tid = bpf_get_current_pid_tgid();
	__u64 size;
	__u8 caller;

	if (state->global_tid != global_tid) {
		state->is_nested = in_nested_namespace();
		state->global_tid = global_tid;
		state->pid = visible_pid(bpf_get_current_task_btf());
		state->tid = visible_tid(bpf_get_current_task_btf());
	}
	*head = (struct report_head){ .stamp = { .pid = state->pid, .tid = state->tid },
				      .type = event == REPORT_EXIT ? settings.exit_type : settings.enter_type,
				      .pid = global_tid,
				      .number = state->number };
	if (settings.has_tails)
		send_tails(context, event, report, &head->stamp);
	size = report->size;
	caller = state->is_compat * CALLER_COMPAT | state->is_nested * CALLER_NESTED;
	report->header = (struct copies_header){ COPIES_MAGIC, caller, size };
	opaque(size);
	if (size <= sizeof(report->copies))
		send(context, event, &head->stamp, size + (report->copies - (__u8 *)&head->type));
}

static __always_inline bool in_compat_call(void)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (bpf_core_field_exists(task->thread_info.status))
		return task->thread_info.status & X86_TS_COMPAT;
	return task->thread_info.flags & ARM64_TIF_32BIT;
}

static __always_inline __s32 read_number(__u64 regs)
{
	__s32 number = 0;

	bpf_probe_read_kernel(&number, sizeof(number), (__u64 *)regs + settings.number_reg);
	return number;
}

/* The last plan stands for the numbers that have none. */
static __always_inline const struct call_plan *find_plan(const struct task_state *state)
{
	__u64 number = lesser(state->number, MAX_SYSCALL_NUMBER - 1);

	opaque(number);
	if (number >= MAX_SYSCALL_NUMBER)
		return NULL;
	return (const struct call_plan *)(state->is_compat ? settings.plans[1] : settings.plans[0]) + number;
}

static __always_inline bool is_wanted(const struct task_state *state, const struct call_plan *plan)
{
	return plan->is_wanted && (state->scope == SCOPE_TRACED || plan->is_exec);
}

static __always_inline void read_args(struct call_report *report, struct task_state *state, __u64 regs)
{
	const volatile __u8 *places = state->is_compat ? settings.arg_regs[1] : settings.arg_regs[0];

	bpf_probe_read_kernel(report->regs, sizeof(report->regs), (void *)regs);
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++)
		state->args[i] = report->regs[places[i] % NR_REGS] & (state->is_compat ? 0xffffffff : -1ULL);
}

SEC("raw_tp/sys_enter")
int report_entry(__u64 *context)
{
	struct task_state *state = traced_state();
	const struct call_plan *plan;
	struct call_report *report;

	if (!state)
		return 0;
	state->in_call = true;
	state->is_compat = in_compat_call();
	state->number = context[1];
	state->missed = 0;
	plan = find_plan(state);
	report = bpf_map_lookup_elem(&reports, &(__u32){ REPORT_ENTRY });
	if (!plan || !report || !is_wanted(state, plan))
		return 0;

	read_args(report, state, context[0]);
	__builtin_memcpy(report->enter.args, state->args, sizeof(state->args));
	begin_copies(report, state->args, state->is_compat);
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++) {
		if (plan->args[i].when & COPY_AT_ENTRY)
			state->missed |= copy_argument(report, plan, i, -1) << i;
	}
	send_report(context, REPORT_ENTRY, report, &report->enter.head, state);
	return 0;
}

/* The caller's memory is gone. The new stack has argc, argv and envp at its bottom, and the path at its top.
 */
__noinline int point_at_new_stack(struct call_report *report, bool has_directory)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u64 path = BPF_CORE_READ(task, mm, env_end), bottom = BPF_CORE_READ(task, mm, start_stack), argv;
	__u64 *args;

	if (!report)
		return 0;
	argv = bottom + report->word_size;
	args = has_directory ? report->args + 1 : report->args;
	args[0] = path;
	args[1] = argv;
	args[2] = argv + (read_word(report, bottom, 0) + 1) * report->word_size;
	return 0;
}

__noinline int describe_socket(struct call_report *report, __u32 fd)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct file **files = BPF_CORE_READ(task, files, fdt, fd), *file = NULL;
	struct socket_ends ends = {};
	struct socket *socket;
	struct sock *sock;

	if (!report)
		return 0;
	bpf_probe_read_kernel(&file, sizeof(file), files + fd);
	socket = BPF_CORE_READ(file, private_data);
	sock = BPF_CORE_READ(socket, sk);
	ends.family = BPF_CORE_READ(sock, __sk_common.skc_family);
	ends.protocol = BPF_CORE_READ(sock, sk_protocol);
	ends.local_port = BPF_CORE_READ(sock, __sk_common.skc_num);
	ends.peer_port = __builtin_bswap16(BPF_CORE_READ(sock, __sk_common.skc_dport));
	if (ends.family == FAMILY_INET) {
		bpf_core_read(ends.local, sizeof(__u32), &sock->__sk_common.skc_rcv_saddr);
		bpf_core_read(ends.peer, sizeof(__u32), &sock->__sk_common.skc_daddr);
	} else if (ends.family == FAMILY_INET6 && bpf_core_field_exists(sock->__sk_common.skc_v6_daddr)) {
		bpf_core_read(ends.local, sizeof(ends.local), &sock->__sk_common.skc_v6_rcv_saddr);
		bpf_core_read(ends.peer, sizeof(ends.peer), &sock->__sk_common.skc_v6_daddr);
	} else {
		return 0;
	}
	add_socket_ends(report, &ends);
	return 0;
}

SEC("raw_tp/sys_exit")
int report_exit(__u64 *context)
{
	struct task_state *state = traced_state();
	struct call_report *report = state ? bpf_map_lookup_elem(&reports, &(__u32){ REPORT_EXIT }) : NULL;
	__s64 result = context[1];
	const struct call_plan *plan;
	__u8 occasion = exit_occasion(result);
	__s32 socket;

	if (!state || !report)
		return 0;

	/* The call began before the trace did. Its registers are as they were, but for the result's. */
	if (!state->in_call) {
		state->is_compat = in_compat_call();
		state->number = read_number(context[0]);
		state->missed = 0;
		read_args(report, state, context[0]);
	}
	state->in_call = false;
	plan = find_plan(state);
	if (!plan)
		return 0;
	if (plan->is_exec && !result)
		state->scope = SCOPE_TRACED;
	if (!is_wanted(state, plan))
		return 0;

	begin_copies(report, state->args, in_compat_call());
	if (plan->is_exec && !result)
		point_at_new_stack(report, plan->args[1].how == COPY_STRING);
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++) {
		bool was_missed = state->missed & (1 << i);

		if (was_missed || (plan->args[i].when & occasion))
			copy_argument(report, plan, i, was_missed ? -1 : result);
	}
	socket = socket_to_describe(plan, state->args[0], result);
	if (socket >= 0)
		describe_socket(report, socket);
	report->exit.result = result;
	send_report(context, REPORT_EXIT, report, &report->exit.head, state);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
