// SPDX-License-Identifier: GPL-2.0
/* Reports the system calls of the traced tasks, with the memory that their arguments point at. */
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "util/trace/copies.h"
#include "util/trace/kernel-types.h"

#define NR_ARGS 6
#define NR_REGS 16 /* the arguments are among the first of struct pt_regs */
#define COPIES_ROOM (24 * 1024)
#define MAX_NAMESPACE_DEPTH 32
#define LOWEST_ADDRESS 4096

/* Makes the compiler test the very register that it goes on to use, which the verifier insists on. */
#define opaque(value) asm volatile("" : "+r"(value))

struct task_state {
	__u8 scope;
	bool in_call, is_compat, is_nested;
	__u8 missed; /* a bit for each argument that could not be read at entry */
	__s64 number;
	__u64 args[NR_ARGS];
	__u32 global_tid; /* for which these two and is_nested were looked up; an exec can change it */
	__u32 pid, tid;
};

struct head {
	struct report_header stamp;

	/* The fields that both tracepoints begin with: */
	__u16 type;
	__u8 flags, preempt_count;
	__s32 pid;
	__s64 number;
};

/* The fields of either tracepoint are put so that they end where the copies begin. */
struct report {
	__u64 regs[NR_REGS];
	struct copy_rule rule;
	__u8 arg;
	bool has_missed;
	__u32 word_size;
	__u32 size;
	__u64 room; /* the bytes that the call has filled, and that are not yet copied */

	union {
		struct {
			struct head head;
			__u64 args[NR_ARGS];
		} enter;
		struct {
			__u64 unused[NR_ARGS - 1];
			struct head head;
			__s64 result;
		} exit;
	};
	struct copies_header header;
	__u8 copies[COPIES_ROOM + sizeof(struct piece_header) + MAX_PIECE_SIZE];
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
	__type(value, struct report);
} reports SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} entries SEC(".maps"), exits SEC(".maps");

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

/* ---- Copying. The functions that are not static are verified once, apart from their callers. ---- */

static __always_inline __u64 lesser(__u64 a, __u64 b)
{
	return a < b ? a : b;
}

/*
 * For a loop's variable bound. The compiler would merge that with the constant bound, and the verifier of
 * Linux 6.1 then finds no end to the loop.
 */
static __always_inline bool is_below(__u64 index, __u64 bound)
{
	opaque(bound);
	return index < bound;
}

/* Returns whether the piece could be read. */
__noinline int add_piece(struct report *report, __u32 kind, __u64 address, __u64 size, bool is_string)
{
	struct piece_header *piece;
	__u64 at;
	long got;

	if (!report)
		return false;
	at = report->size;
	size = lesser(size, MAX_PIECE_SIZE);
	opaque(at);
	opaque(size);
	if (at > COPIES_ROOM || size > MAX_PIECE_SIZE)
		return false;

	piece = (void *)&report->copies[at];
	if (kind == PIECE_UNREAD_ITEM) {
		__builtin_memcpy(piece + 1, &address, sizeof(address));
		got = sizeof(address);
	} else if (is_string) {
		/* The helper ends a string that it cuts with a NUL as well. */
		got = bpf_probe_read_user_str(piece + 1, size, (void *)address);
		got -= got == size;
	} else {
		got = bpf_probe_read_user(piece + 1, size, (void *)address) ?: size;
	}
	if (got < 0) {
		report->has_missed = true;
		return false;
	}
	*piece = (struct piece_header){ report->arg, kind, got };
	report->size = at + sizeof(*piece) + got;
	return true;
}

static __always_inline __u64 read_word(struct report *report, __u64 array, __u32 index)
{
	__u64 word = 0;

	if (report->word_size == 4 ? bpf_probe_read_user(&word, 4, (__u32 *)array + index) :
				     bpf_probe_read_user(&word, 8, (__u64 *)array + index))
		report->has_missed = true;
	return word;
}

static __always_inline void add_item(struct report *report, __u64 address, __u64 size, bool is_string)
{
	if (!add_piece(report, PIECE_ITEM, address, size, is_string))
		add_piece(report, PIECE_UNREAD_ITEM, address, 0, false);
}

/* Returns whether the list goes on. An empty main piece marks its end. */
__noinline int add_list_item(struct report *report, __u64 list, __u32 index)
{
	__u64 string;

	if (!report)
		return false;
	string = read_word(report, list, index);
	if (string)
		add_item(report, string, report->rule.limit, true);
	else if (!report->has_missed)
		add_piece(report, PIECE_MAIN, list, 0, false);
	return string != 0;
}

__noinline int add_iovec(struct report *report, __u64 iovecs, __u32 index)
{
	__u64 size;

	if (!report)
		return 0;
	size = lesser(read_word(report, iovecs, 2 * index + 1), report->room);
	report->room -= size;
	add_item(report, read_word(report, iovecs, 2 * index), lesser(size, report->rule.limit), false);
	return 0;
}

__noinline int add_iovecs(struct report *report, __u64 iovecs, __u64 count)
{
	count = lesser(count, MAX_IOVECS_COPIED);
	if (!report || !add_piece(report, PIECE_IOVECS, iovecs, 2 * count * report->word_size, false))
		return 0;
	for (__u32 i = 0; i < MAX_IOVECS_COPIED && is_below(i, count); i++)
		add_iovec(report, iovecs, i);
	return 0;
}

static __always_inline void add_message(struct report *report, __u64 message)
{
	__u64 name;
	__u32 name_size;

	if (!add_piece(report, PIECE_MAIN, message, MSGHDR_WORDS * report->word_size, false))
		return;
	name = read_word(report, message, MSGHDR_NAME);
	name_size = read_word(report, message, MSGHDR_NAMELEN);
	if (name && name_size)
		add_piece(report, PIECE_ADDRESS, name, lesser(name_size, MAX_SOCKADDR_SIZE), false);
	add_iovecs(report, read_word(report, message, MSGHDR_IOV), read_word(report, message, MSGHDR_IOVLEN));
}

/* Follows report->rule. `next` is the argument after this one. */
__noinline int add_argument(struct report *report, __u64 address, __u64 next)
{
	__u32 measured = 0;

	if (!report || address < LOWEST_ADDRESS)
		return 0;
	switch (report->rule.how) {
	case COPY_STRING:
		return add_piece(report, PIECE_MAIN, address, report->rule.limit, true);
	case COPY_STRINGS:
		for (__u32 i = 0; i < MAX_STRINGS_COPIED && add_list_item(report, address, i); i++)
			;
		return 0;
	case COPY_ONE:
		return add_piece(report, PIECE_MAIN, address, report->rule.unit, false);
	case COPY_IOVECS:
		return add_iovecs(report, address, next);
	case COPY_MESSAGE:
		add_message(report, address);
		return 0;
	case COPY_MEASURED:
		if (bpf_probe_read_user(&measured, sizeof(measured), (void *)next))
			return 0;
		next = measured;
		break;
	case COPY_RETURNED:
		next = lesser(next, report->room);
		break;
	}
	next = lesser(next, MAX_PIECE_SIZE) * report->rule.unit;
	return add_piece(report, PIECE_MAIN, address, lesser(next, report->rule.limit), false);
}

/* ---- Whom to trace ---- */

static __always_inline struct upid *upid_at(struct pid *pid, __u32 level)
{
	return (void *)pid->numbers + level * bpf_core_field_size(pid->numbers[0]);
}

static __always_inline bool is_ours(struct upid *upid)
{
	return BPF_CORE_READ(upid, ns, ns.inum) == settings.pid_namespace;
}

/* 0 for a task that perf's pid namespace does not hold. */
__noinline __u32 visible_tid(__u64 task)
{
	struct pid *pid = BPF_CORE_READ((struct task_struct *)task, thread_pid);
	__u64 depth = BPF_CORE_READ(pid, level);

	for (__u32 level = 0; level <= MAX_NAMESPACE_DEPTH && is_below(level, depth + 1); level++) {
		struct upid *upid = upid_at(pid, level);

		if (is_ours(upid))
			return BPF_CORE_READ(upid, nr);
	}
	return 0;
}

static __always_inline __u32 visible_pid(void)
{
	struct task_struct *task = bpf_get_current_task_btf();

	return visible_tid((__u64)BPF_CORE_READ(task, group_leader));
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
	__u8 named = named_scope(visible_pid());
	struct task_state *first = bpf_task_storage_get(&states, task->group_leader, NULL, 0);

	return named || !first ? named : first->scope;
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

	tid = visible_tid(bpf_get_current_task());
	scope = named_scope(tid);
	if (!scope && settings.traces_processes)
		scope = process_scope(task);
	scope = scope ?: settings.traces_all ? SCOPE_TRACED : SCOPE_IGNORED;
	if (!tid || named_scope(visible_pid()) == SCOPE_IGNORED)
		scope = SCOPE_IGNORED;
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
	__u32 cpu = bpf_get_smp_processor_id(), index = cpu % settings.nr_rings;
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

static __always_inline void send_report(void *context, void *events, struct report *report, struct head *head,
					__u16 type, struct task_state *state)
{
	__u32 global_tid = bpf_get_current_pid_tgid();
	__u64 size = report->size;
	__u8 caller;

	if (state->global_tid != global_tid) {
		state->is_nested = in_nested_namespace();
		state->global_tid = global_tid;
		state->pid = visible_pid();
		state->tid = visible_tid(bpf_get_current_task());
	}
	*head = (struct head){ .stamp = { .pid = state->pid, .tid = state->tid },
			       .type = type,
			       .pid = global_tid,
			       .number = state->number };
	caller = state->is_compat * CALLER_COMPAT | state->is_nested * CALLER_NESTED;
	report->header = (struct copies_header){ COPIES_MAGIC, caller, size };
	opaque(size);
	if (size > sizeof(report->copies))
		return;
	size += report->copies - (__u8 *)head;
	if (settings.nr_rings)
		send_by_ring(&head->stamp, size);
	else
		bpf_perf_event_output(context, events, BPF_F_CURRENT_CPU, &head->type,
				      size - sizeof(head->stamp));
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

static __always_inline struct report *begin_report(__u32 which, bool is_compat)
{
	struct report *report = bpf_map_lookup_elem(&reports, &which);

	if (report) {
		report->size = 0;
		report->word_size = is_compat ? 4 : 8;
	}
	return report;
}

/* Returns whether something could not be read. */
static __always_inline bool copy_argument(struct report *report, const struct task_state *state,
					  const struct call_plan *plan, int arg, __u64 room)
{
	report->rule = plan->args[arg];
	report->arg = arg;
	report->room = room;
	report->has_missed = false;
	add_argument(report, state->args[arg], arg + 1 < NR_ARGS ? state->args[arg + 1] : 0);
	return report->has_missed;
}

SEC("raw_tp/sys_enter")
int report_entry(__u64 *context)
{
	struct task_state *state = traced_state();
	const struct call_plan *plan;
	struct report *report;
	bool is_compat;

	if (!state)
		return 0;
	state->in_call = true;
	state->is_compat = is_compat = in_compat_call();
	state->number = context[1];
	state->missed = 0;
	plan = find_plan(state);
	report = begin_report(0, is_compat);
	if (!plan || !report || !is_wanted(state, plan))
		return 0;

	bpf_probe_read_kernel(report->regs, sizeof(report->regs), (void *)context[0]);
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++) {
		__u64 value = report->regs[(is_compat ? settings.arg_regs[1][i] : settings.arg_regs[0][i]) %
					   NR_REGS];

		report->enter.args[i] = state->args[i] = is_compat ? (__u32)value : value;
	}
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++) {
		if (plan->args[i].when & COPY_AT_ENTRY)
			state->missed |= copy_argument(report, state, plan, i, -1) << i;
	}
	send_report(context, &entries, report, &report->enter.head, settings.enter_type, state);
	return 0;
}

/* The caller's memory is gone, but the new stack has the path above the environment, and argv above argc. */
static __always_inline void point_at_new_stack(struct task_state *state, const struct call_plan *plan,
					       __u32 word_size)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u64 path = BPF_CORE_READ(task, mm, env_end),
	      argv = BPF_CORE_READ(task, mm, start_stack) + word_size;

#pragma unroll
	for (int i = 0; i < NR_ARGS; i++)
		state->args[i] = plan->args[i].how == COPY_STRINGS ? argv : path;
}

SEC("raw_tp/sys_exit")
int report_exit(__u64 *context)
{
	struct task_state *state = traced_state();
	__s64 result = context[1];
	const struct call_plan *plan;
	struct report *report;
	bool has_entry;

	if (!state)
		return 0;
	has_entry = state->in_call;
	state->in_call = false;
	if (!has_entry) {
		state->is_compat = in_compat_call();
		state->number = read_number(context[0]);
		state->missed = 0;
	}
	plan = find_plan(state);
	report = begin_report(1, in_compat_call());
	if (!plan || !report)
		return 0;

	if (plan->is_exec && !result) {
		state->scope = SCOPE_TRACED;
		point_at_new_stack(state, plan, report->word_size);
	}
	if (!is_wanted(state, plan))
		return 0;
#pragma unroll
	for (int i = 0; i < NR_ARGS; i++) {
		if (state->missed & (1 << i))
			copy_argument(report, state, plan, i, -1);
		else if (has_entry && result >= 0 && (plan->args[i].when & COPY_AT_EXIT))
			copy_argument(report, state, plan, i, result);
	}
	report->exit.result = result;
	send_report(context, &exits, report, &report->exit.head, settings.exit_type, state);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
