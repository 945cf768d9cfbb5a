// SPDX-License-Identifier: GPL-2.0
/*
 * Reports the system calls of the traced tasks, with the memory that their arguments point at. The headers
 * named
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
		send_note(context, &chunk->stamp, sizeof(chunk->note) + size);
	}
}

static __always_inline void send_report(void *context, enum report_event event, struct call_report *report,
					struct report_head *head, struct task_state *state)
{
	__u64 size;
	__u8 caller;

	*head = (struct report_head){ .stamp = { .pid = state->ids.pid, .tid = state->ids.tid },
				      .type = event == REPORT_EXIT ? settings.exit_type : settings.enter_type,
				      .pid = state->global_tid,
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

static __always_inline bool in_compat_call(struct task_struct *task)
{
	if (bpf_core_field_exists(task->thread_info.status))
		return task->thread_info.status & X86_TS_COMPAT;
	return task->thread_info.flags & ARM64_TIF_32BIT;
}

/* The last plan of each table stands for the numbers that have none. */
static __always_inline void begin_call(struct task_state *state, struct task_struct *task, __s64 number)
{
	state->is_compat = in_compat_call(task);
	state->number = number;
	state->missed = 0;
	state->plan = state->is_compat * MAX_SYSCALL_NUMBER + lesser(number, MAX_SYSCALL_NUMBER - 1);
}

static __always_inline const struct call_plan *find_plan(const struct task_state *state)
{
	const struct call_plan *plans = (const struct call_plan *)settings.plans;
	__u64 index = state->plan;

	opaque(plans); /* without its volatile, clang takes the settings for the zeros that they are in the
			  object */
	opaque(index);
	return plans + index % (2 * MAX_SYSCALL_NUMBER);
}

static __always_inline bool is_wanted(const struct task_state *state, const struct call_plan *plan)
{
	return plan->is_wanted && (state->scope == SCOPE_TRACED || plan->is_exec);
}

/*
 * `regs` is a struct pt_regs. The verifier knows the settings, and so which field is read, as long as no
 * instruction serves both kinds of call.
 */
static __always_inline void read_args(struct task_state *state, const __u64 *regs)
{
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++)
		state->args[i] = regs[settings.arg_regs[false][i]];
	if (!state->is_compat)
		return;
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++)
		state->args[i] = (__u32)regs[settings.arg_regs[true][i]];
}

/* The state has the call's number and arguments. */
static __always_inline void send_entry(void *context, struct task_state *state, const struct call_plan *plan)
{
	struct call_report *report = bpf_map_lookup_elem(&reports, &(__u32){ REPORT_ENTRY });

	if (!report)
		return;
	__builtin_memcpy(report->enter.args, state->args, sizeof(state->args));
	begin_copies(report, state->args, state->is_compat);
	copy_arguments(report, plan, COPY_AT_ENTRY, -1, 0);
	state->missed = report->missed;
	send_report(context, REPORT_ENTRY, report, &report->enter.head, state);
}

SEC("tp_btf/sys_enter")
int report_entry(__u64 *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = traced_state(task);
	const struct call_plan *plan;

	if (!state)
		return 0;
	state->in_call = true;
	begin_call(state, task, context[1]);
	plan = find_plan(state);
	if (!is_wanted(state, plan))
		return 0;
	read_args(state, (void *)context[0]);
	send_entry(context, state, plan);
	return 0;
}

/*
 * For a call whose entry was not seen. Its registers are as they were, but for the result's, which on arm64
 * is the first argument's: that is saved before the number. The number's size differs between processors.
 */
static __always_inline void recover_call(struct task_state *state, struct task_struct *task,
					 const __u64 *regs)
{
	const __u64 *number_slot = &regs[settings.number_reg];
	__s32 number = 0;

	bpf_probe_read_kernel(&number, sizeof(number), number_slot);
	begin_call(state, task, number);
	read_args(state, regs);
	if (!bpf_core_field_exists(task->thread_info.status))
		bpf_probe_read_kernel(state->args, sizeof(state->args[0]), number_slot - 1);
}

/* The caller's memory is gone. The new stack has argc, argv and envp at its bottom, and the path at its top.
 */
__noinline int point_at_new_stack(struct call_report *report, bool has_directory)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u64 path = task->mm->env_end, bottom = task->mm->start_stack, argv;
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
	struct file **files = BPF_CORE_READ(task->files->fdt, fd), *file = NULL;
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

SEC("tp_btf/sys_exit")
int report_exit(__u64 *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = traced_state(task);
	struct call_report *report = state ? bpf_map_lookup_elem(&reports, &(__u32){ REPORT_EXIT }) : NULL;
	__s64 result = context[1];
	const struct call_plan *plan;
	__s32 socket;

	if (!state || !report)
		return 0;

	if (!state->in_call)
		recover_call(state, task, (void *)context[0]);
	plan = find_plan(state);

	/* A task's first may have begun before the trace did. Any later one was refused by a seccomp filter.
	 */
	if (!state->in_call && state->has_returned && is_wanted(state, plan))
		send_entry(context, state, plan);
	state->in_call = false;
	state->has_returned = true;
	if (plan->is_exec && !result)
		state->scope = SCOPE_TRACED;
	if (!is_wanted(state, plan))
		return 0;

	begin_copies(report, state->args, in_compat_call(task));
	if (plan->is_exec && !result)
		point_at_new_stack(report, plan->args[1].how == COPY_STRING);
	copy_arguments(report, plan, exit_occasion(result), result, state->missed);
	socket = socket_to_describe(plan, state->args[0], result);
	if (socket >= 0)
		describe_socket(report, socket);
	report->exit.result = result;
	send_report(context, REPORT_EXIT, report, &report->exit.head, state);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
