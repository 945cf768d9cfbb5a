/* SPDX-License-Identifier: GPL-2.0 */
/* The part of syscalls.bpf.c that knows whom to trace, and by which numbers perf knows them. */
#pragma once

#include "util/trace/copier.h"
#include "util/trace/kernel-types.h"

#define MAX_NAMESPACE_DEPTH 32
#define FIRST_PID_NAMESPACE 0xeffffffc

/* As perf's pid namespace numbers a task; zeros if it does not hold the task. */
union task_ids {
	struct {
		__u32 pid, tid;
	};
	__u64 both;
};

struct task_state {
	__u8 scope;
	bool in_call, has_returned, is_compat, is_nested;
	__u8 missed;	  /* a bit for each argument that could not be read at entry */
	__u32 global_tid; /* for which `ids` and is_nested were looked up; an exec can change it */
	union task_ids ids;
	__u32 plan; /* its index in the settings */
	__s64 number;
	__u64 args[NR_ARGS];
};

extern const volatile struct bpf_settings settings;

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

__noinline __u64 find_ids(__u64 address)
{
	struct task_struct *task = (void *)address;
	union task_ids ids = { .pid = visible_number((__u64)BPF_CORE_READ(task, group_leader, thread_pid)),
			       .tid = visible_number((__u64)BPF_CORE_READ(task, thread_pid)) };

	return ids.both;
}

/* A task's typed pointer will not do: the verifier does not let it pass for a number. */
static __always_inline union task_ids ids_at(__u64 address)
{
	return (union task_ids){ .both = find_ids(address) };
}

static __always_inline bool in_nested_namespace(struct task_struct *task)
{
	struct pid *pid = task->thread_pid;

	return !is_ours(upid_at(pid, pid->level));
}

static __always_inline __u8 named_scope(__u32 tid)
{
	__u8 *scope = bpf_map_lookup_elem(&named_tasks, &tid);

	return scope ? *scope : SCOPE_UNDECIDED;
}

/* For a thread born after perf listed them. The first one loses its name only once it has a state. */
static __always_inline __u8 first_thread_scope(struct task_struct *task)
{
	struct task_state *first = bpf_task_storage_get(&states, task->group_leader, NULL, 0);

	return first ? first->scope : SCOPE_UNDECIDED;
}

/* For a task that has no state yet. */
static __always_inline __u8 judge(struct task_struct *task, union task_ids ids)
{
	__u8 scope = named_scope(ids.tid), of_process = named_scope(ids.pid);

	if (!ids.tid || of_process == SCOPE_IGNORED)
		return SCOPE_IGNORED;
	if (!scope && settings.traces_processes)
		scope = of_process ?: first_thread_scope(task);
	return scope ?: settings.traces_all ? SCOPE_TRACED : SCOPE_IGNORED;
}

/* For any task. Only the current one can be tested for its cgroup; another is taken to be where it last was.
 */
static __noinline bool is_traced(struct task_struct *task, __u64 address)
{
	struct task_state *state = bpf_task_storage_get(&states, task, NULL, 0);

	if (settings.in_cgroup &&
	    (address == bpf_get_current_task() ? bpf_current_task_under_cgroup(&cgroup, 0) != 1 : !state))
		return false;
	return (state ? state->scope : judge(task, ids_at(address))) == SCOPE_TRACED;
}

/*
 * Makes the current task's state, or brings its ids up to date. All names are given before a program is
 * attached, so a task is judged once, and a bystander pays little after that. A name serves once, since tids
 * are reused.
 */
__noinline int meet_task(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = bpf_task_storage_get(&states, task, NULL, 0);
	union task_ids ids = ids_at(bpf_get_current_task());

	if (!state) {
		__u8 scope = judge(task, ids);

		state = bpf_task_storage_get(&states, task, NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);
		if (!state)
			return 0;
		state->scope = scope;
		if (scope != SCOPE_IGNORED)
			bpf_map_delete_elem(&named_tasks, &(__u32){ ids.tid });
	}
	state->ids = ids;
	state->is_nested = in_nested_namespace(task);
	state->global_tid = task->pid;
	return 0;
}

/* The state of the current task, which is `task`; or NULL if it is not traced. */
static __always_inline struct task_state *traced_state(struct task_struct *task)
{
	struct task_state *state;

	if (settings.in_cgroup && bpf_current_task_under_cgroup(&cgroup, 0) != 1)
		return NULL;
	state = bpf_task_storage_get(&states, task, NULL, 0);
	if (!state || state->global_tid != task->pid) {
		meet_task();
		state = bpf_task_storage_get(&states, task, NULL, 0);
	}
	return state && state->scope != SCOPE_IGNORED ? state : NULL;
}

SEC("tp_btf/sched_process_fork")
int follow_fork(__u64 *context)
{
	struct task_state *parent, *child;

	if (!settings.inherits || settings.traces_all)
		return 0;
	parent = traced_state(bpf_get_current_task_btf());
	if (!parent)
		return 0;
	child = bpf_task_storage_get(&states, (void *)context[1], NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (child)
		child->scope = parent->scope;
	return 0;
}
