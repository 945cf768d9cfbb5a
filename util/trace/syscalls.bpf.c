// SPDX-License-Identifier: GPL-2.0
/* Reports the system calls of the traced tasks, with the memory that their arguments point at, and their
 * signals and ends. */
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

/* A function that is not static is verified once, apart from its callers. */
#define COPIER_FUNCTION __noinline

#include "util/trace/copier.h"
#include "util/trace/kernel-types.h"

#define MAX_NAMESPACE_DEPTH 32
#define FIRST_PID_NAMESPACE 0xeffffffc

struct task_state {
	__u8 scope;
	bool in_call, is_compat, is_nested;
	__u8 missed; /* a bit for each argument that could not be read at entry */
	__s64 number;
	__u64 args[NR_ARGS];
	__u32 global_tid; /* for which these two and is_nested were looked up; an exec can change it */
	__u32 pid, tid;
};

const volatile struct bpf_settings settings;

struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, struct task_state);
} states SEC(".maps");

/* An enum task_scope for each tid that perf names. To ignore a first thread is to ignore its process. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, 1 << 16);
	__type(key, __u32);
	__type(value, __u8);
} named_tasks SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_CGROUP_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} cgroup SEC(".maps");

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

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} entries SEC(".maps"), exits SEC(".maps"), notes SEC(".maps");

/* perf sets their sizes. They are not in a map of maps, where each would take a grace period to store. */
struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
} ring0 SEC(".maps"), ring1 SEC(".maps"), ring2 SEC(".maps"), ring3 SEC(".maps"), ring4 SEC(".maps"),
	ring5 SEC(".maps"), ring6 SEC(".maps"), ring7 SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, MAX_BPF_RINGS);
	__type(key, __u32);
	__type(value, __u32);
} ring_losses SEC(".maps");

static __always_inline long read_user(struct call_report *report, void *to, __u32 size, __u64 address)
{
	return bpf_probe_read_user(to, size, (void *)address);
}

static __always_inline long read_user_string(struct call_report *report, void *to, __u32 size, __u64 address)
{
	return bpf_probe_read_user_str(to, size, (void *)address);
}

/* ---- Whom to trace ---- */

static __always_inline bool is_ours(struct upid *upid)
{
	return BPF_CORE_READ(upid, ns, ns.inum) == settings.pid_namespace;
}

/* 0 for a task that perf's pid namespace does not hold. */
__noinline __u32 visible_number(__u64 address)
{
	struct pid *pid = (void *)address;
	__u64 depth = BPF_CORE_READ(pid, level);

	/* The verifier knows the settings, and so need not walk the loop. */
	if (settings.pid_namespace == FIRST_PID_NAMESPACE)
		return BPF_CORE_READ(upid_at(pid, 0), nr);
	for (__u32 level = 0; level <= MAX_NAMESPACE_DEPTH && is_below(level, depth + 1); level++) {
		struct upid *upid = upid_at(pid, level);

		if (is_ours(upid))
			return BPF_CORE_READ(upid, nr);
	}
	return 0;
}

static __always_inline __u32 visible_tid(struct task_struct *task)
{
	return visible_number((__u64)BPF_CORE_READ(task, thread_pid));
}

static __always_inline __u32 visible_pid(struct task_struct *task)
{
	return visible_number((__u64)BPF_CORE_READ(task, group_leader, thread_pid));
}

static __always_inline bool in_nested_namespace(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pid *pid = BPF_CORE_READ(task, thread_pid);

	return !is_ours(upid_at(pid, BPF_CORE_READ(pid, level)));
}

static __always_inline __u8 named_scope(__u32 tid)
{
	__u8 *scope = bpf_map_lookup_elem(&named_tasks, &tid);

	return scope ? *scope : SCOPE_UNDECIDED;
}

/* For a thread born after perf listed them. The first one loses its name only once it has a state. */
static __always_inline __u8 process_scope(struct task_struct *task)
{
	__u8 named = named_scope(visible_pid(task));
	struct task_state *first = bpf_task_storage_get(&states, task->group_leader, NULL, 0);

	return named || !first ? named : first->scope;
}

/* For a task that has no state yet. */
static __always_inline __u8 judge(struct task_struct *task, __u32 tid)
{
	__u8 scope = named_scope(tid);

	if (!tid || named_scope(visible_pid(task)) == SCOPE_IGNORED)
		return SCOPE_IGNORED;
	if (!scope && settings.traces_processes)
		scope = process_scope(task);
	return scope ?: settings.traces_all ? SCOPE_TRACED : SCOPE_IGNORED;
}

/* For any task. Only the current one can be tested for its cgroup; another is taken to be where it last was.
 */
static __always_inline bool is_traced(struct task_struct *task)
{
	struct task_state *state = bpf_task_storage_get(&states, task, NULL, 0);

	if (settings.in_cgroup &&
	    ((__u64)task == bpf_get_current_task() ? bpf_current_task_under_cgroup(&cgroup, 0) != 1 : !state))
		return false;
	return (state ? state->scope : judge(task, visible_tid(task))) == SCOPE_TRACED;
}

/*
 * The current task's state, or NULL if it is not traced. All names are given before a program is attached, so
 * a task is judged once, and a bystander pays little after that. A name serves once, since tids are reused.
 */
static __always_inline struct task_state *traced_state(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state;
	__u32 tid;
	__u8 scope;

	if (settings.in_cgroup && bpf_current_task_under_cgroup(&cgroup, 0) != 1)
		return NULL;
	state = bpf_task_storage_get(&states, task, NULL, 0);
	if (state)
		return state->scope == SCOPE_IGNORED ? NULL : state;

	tid = visible_tid(task);
	scope = judge(task, tid);
	state = bpf_task_storage_get(&states, task, NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (!state)
		return NULL;
	state->scope = scope;
	if (scope == SCOPE_IGNORED)
		return NULL;
	bpf_map_delete_elem(&named_tasks, &tid);
	return state;
}

SEC("tp_btf/sched_process_fork")
int follow_fork(__u64 *context)
{
	struct task_state *child;

	if (!settings.inherits || settings.traces_all || !traced_state())
		return 0;
	child = bpf_task_storage_get(&states, (void *)context[1], NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (child)
		child->scope = SCOPE_TRACED;
	return 0;
}

/* ---- Sending ---- */

static __always_inline void *ring_at(__u32 index)
{
	switch (index) {
	/* clang-format off */
	case 1: return &ring1;
	case 2: return &ring2;
	case 3: return &ring3;
	case 4: return &ring4;
	case 5: return &ring5;
	case 6: return &ring6;
	case 7: return &ring7;
		/* clang-format on */
	}
	return &ring0;
}

static __always_inline void send_by_ring(struct report_header *stamp, __u64 size)
{
	__u32 cpu = bpf_get_smp_processor_id(), index = settings.nr_rings == 1 ? 0 : cpu % settings.nr_rings;
	__u32 *nr_lost = bpf_map_lookup_elem(&ring_losses, &(__u32){ index });
	void *ring = ring_at(index);
	__u64 held = bpf_ringbuf_query(ring, BPF_RB_AVAIL_DATA);
	bool wakes = (held ^ (held + size + 2 * BPF_RINGBUF_HDR_SZ)) >= settings.wakeup_size;

	if (!nr_lost)
		return;
	stamp->cpu = cpu;
	stamp->nr_lost = *nr_lost;
	stamp->time = bpf_ktime_get_ns();
	if (bpf_ringbuf_output(ring, stamp, size, wakes ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP))
		__sync_fetch_and_add(nr_lost, 1);
}

/* `size` bytes of raw data follow the stamp. */
static __always_inline void send(void *context, enum report_event event, struct report_header *stamp,
				 __u64 size)
{
	void *events = event == REPORT_ENTRY ? (void *)&entries : event == REPORT_EXIT ? &exits : &notes;

	stamp->event = event;
	if (settings.nr_rings)
		send_by_ring(stamp, sizeof(*stamp) + size);
	else
		bpf_perf_event_output(context, events, BPF_F_CURRENT_CPU, stamp + 1, size);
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

/* ---- The calls ---- */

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

/* ---- Signals and ends. These can interrupt the programs above, so their reports are on the stack. ---- */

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

char LICENSE[] SEC("license") = "GPL";
