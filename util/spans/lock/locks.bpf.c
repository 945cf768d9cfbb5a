// SPDX-License-Identifier: GPL-2.0
/* Pairs the starts and ends of waits for the kernel's locks, and adds them up. */
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "util/spans/lock/sums.h"

/* A task belongs to the target if it descends from one of its processes, in at most this many steps. */
#define MAX_GENERATIONS 8

/* The low bits of a lock's owner are flags. */
#define OWNER_FLAGS 7UL

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct task_struct___locks {
	int pid, tgid;
	struct task_struct___locks *real_parent;
	char comm[16];
};

typedef struct {
	__s64 counter;
} atomic64_t;

struct mutex {
	atomic64_t owner;
};

struct rw_semaphore {
	atomic64_t owner;
};
#pragma clang attribute pop

/* An interrupt may wait within a thread's wait, and a sleeping lock has a spinlock within it. */
struct lock_waiter {
	__u64 task, address;
};

struct wait {
	struct lock_key key;
	__u64 start;
	char comm[16];
};

#define HASH_MAP(name, key_type, value_type, size) \
	struct {                                   \
		__uint(type, BPF_MAP_TYPE_HASH);   \
		__type(key, key_type);             \
		__type(value, value_type);         \
		__uint(max_entries, size);         \
	} name SEC(".maps")

HASH_MAP(waits, struct lock_waiter, struct wait, 1);
HASH_MAP(sums, struct lock_key, struct lock_sum, 1);
HASH_MAP(tasks, __u32, __u8, 1);
HASH_MAP(cpus, __u32, __u8, 8192);

struct {
	__uint(type, BPF_MAP_TYPE_STACK_TRACE);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, LOCK_STACK_DEPTH * sizeof(__u64));
	__uint(max_entries, 1);
} stacks SEC(".maps");

/* The waits that found a map full. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__type(key, __u32);
	__type(value, __u64);
	__uint(max_entries, 1);
} losses SEC(".maps");

const volatile struct lock_settings settings;

static void count_loss(void)
{
	__u32 first = 0;
	__u64 *count = bpf_map_lookup_elem(&losses, &first);

	if (count)
		__sync_fetch_and_add(count, 1);
}

static bool is_watched(struct task_struct___locks *task)
{
	__u32 id = bpf_get_smp_processor_id();

	if (settings.only_cpus && !bpf_map_lookup_elem(&cpus, &id))
		return false;
	if (!settings.only_tasks)
		return true;
	id = bpf_get_current_pid_tgid();
	if (settings.only_threads)
		return bpf_map_lookup_elem(&tasks, &id);
	for (int i = 0; i < MAX_GENERATIONS; i++, task = BPF_CORE_READ(task, real_parent)) {
		id = BPF_CORE_READ(task, tgid);
		if (bpf_map_lookup_elem(&tasks, &id))
			return true;
	}
	return false;
}

/* Every CPU's idle task has the id 0, but an address of its own. */
static struct lock_waiter waiter_at(__u64 address)
{
	return (struct lock_waiter){ bpf_get_current_task(), address };
}

/* NULL for the kinds of lock that do not keep their owner. */
static struct task_struct___locks *owner_of(void *lock, __u32 flags)
{
	__u64 owner = 0;

	if ((flags & LOCK_MUTEX) && bpf_core_field_exists(((struct mutex *)lock)->owner))
		bpf_core_read(&owner, sizeof(owner), &((struct mutex *)lock)->owner);
	else if ((flags == LOCK_READS || flags == LOCK_WRITES) &&
		 bpf_core_field_exists(((struct rw_semaphore *)lock)->owner))
		bpf_core_read(&owner, sizeof(owner), &((struct rw_semaphore *)lock)->owner);
	return (struct task_struct___locks *)(owner & ~OWNER_FLAGS);
}

SEC("raw_tp/contention_begin")
int on_begin(struct bpf_raw_tracepoint_args *context)
{
	struct task_struct___locks *task = (struct task_struct___locks *)bpf_get_current_task();
	struct wait wait = { .key = { .flags = context->args[1], .stack = -1 } };
	struct lock_waiter waiter = waiter_at(context->args[0]);

	/* A mutex starts again when it goes from spinning to sleeping. */
	if (!is_watched(task) || bpf_map_lookup_elem(&waits, &waiter))
		return 0;
	if (settings.blames_owner)
		task = owner_of((void *)waiter.address, wait.key.flags);
	if (settings.keeps_thread) {
		wait.key.tid = task ? BPF_CORE_READ(task, pid) : -1;
		BPF_CORE_READ_STR_INTO(&wait.comm, task, comm);
	}
	if (settings.keeps_address)
		wait.key.address = waiter.address;
	if (settings.keeps_cgroup)
		wait.key.cgroup = bpf_get_current_cgroup_id();
	if (settings.keeps_stack)
		wait.key.stack = bpf_get_stackid(context, &stacks, 0);
	wait.start = bpf_ktime_get_ns();
	if (bpf_map_update_elem(&waits, &waiter, &wait, BPF_NOEXIST))
		count_loss();
	return 0;
}

SEC("raw_tp/contention_end")
int on_end(struct bpf_raw_tracepoint_args *context)
{
	struct lock_waiter waiter = waiter_at(context->args[0]);
	struct wait *wait = bpf_map_lookup_elem(&waits, &waiter);
	struct lock_sum *sum;
	__u64 nsec;

	if (!wait)
		return 0;
	nsec = bpf_ktime_get_ns() - wait->start;
	sum = bpf_map_lookup_elem(&sums, &wait->key);
	if (!sum) {
		struct lock_sum first = { .min = nsec };

		__builtin_memcpy(first.comm, wait->comm, sizeof(first.comm));
		bpf_map_update_elem(&sums, &wait->key, &first, BPF_NOEXIST);
		sum = bpf_map_lookup_elem(&sums, &wait->key);
	}
	if (sum) {
		__sync_fetch_and_add(&sum->count, 1);
		__sync_fetch_and_add(&sum->total, nsec);
		if (nsec > sum->max)
			sum->max = nsec;
		if (nsec < sum->min)
			sum->min = nsec;
	} else {
		count_loss();
	}
	bpf_map_delete_elem(&waits, &waiter);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
