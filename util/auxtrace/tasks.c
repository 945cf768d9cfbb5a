// SPDX-License-Identifier: GPL-2.0
/* Which task a CPU runs when, and the calls that each task is in. */
#include "util/auxtrace/synth.h"

/* Past each of these, the older half is forgotten. */
#define MAX_SWITCHES 16384
#define MAX_DEPTH 4096

struct task_switch {
	u64 time;
	s32 pid, tid;
};

/* In a pipe, trace data comes after the context switches that it spans, so the switches are kept here. */
struct cpu_history {
	VEC(struct task_switch) switches;
	size_t next;
};

#define vec__keep_last(vec, count)                                                             \
	do {                                                                                   \
		size_t kept_ = (count);                                                        \
		memmove((vec)->at, (vec)->at + (vec)->nr - kept_, kept_ * sizeof(*(vec)->at)); \
		(vec)->nr = kept_;                                                             \
	} while (0)

static void synth_events__switch(struct synth_events *events, const struct sample *id, s32 pid, s32 tid)
{
	struct cpu_history *cpu = intmap__findnew(&events->cpus, (u32)id->cpu, sizeof(*cpu));

	if (cpu->switches.nr == MAX_SWITCHES) {
		vec__keep_last(&cpu->switches, min(cpu->switches.nr - cpu->next, (size_t)MAX_SWITCHES / 2));
		cpu->next = 0;
	}
	vec__push(&cpu->switches, (struct task_switch){ id->time, pid, tid });
}

static void traced_task__delete(struct traced_task *task)
{
	if (!task)
		return;
	vec__exit(&task->returns);
	vec__exit(&task->branches);
	free(task);
}

void synth_events__follow(struct synth_events *events, const struct record *rec, const struct sample *id)
{
	struct cursor in = record__body(rec);
	s32 pid = (s32)cursor__u32(&in), tid = (s32)cursor__u32(&in);
	bool is_out = rec->misc & PERF_RECORD_MISC_SWITCH_OUT;

	if (rec->type == PERF_RECORD_ITRACE_START || (rec->type == PERF_RECORD_SWITCH_CPU_WIDE && is_out))
		synth_events__switch(events, id, pid, tid);
	else if ((rec->type == PERF_RECORD_SWITCH || rec->type == PERF_RECORD_SWITCH_CPU_WIDE) && !is_out)
		synth_events__switch(events, id, id->pid, id->tid);
	else if (rec->type == PERF_RECORD_EXIT)
		traced_task__delete(intmap__remove(&events->tasks, cursor__u32(&in)));
	else if (rec->type == PERF_RECORD_COMM && (rec->misc & PERF_RECORD_MISC_COMM_EXEC))
		traced_task__delete(intmap__remove(&events->tasks, (u32)tid));
}

void synth_events__forget_tasks(struct synth_events *events)
{
	intmap__for_each(entry, &events->cpus) {
		vec__exit(&((struct cpu_history *)entry->value)->switches);
		free(entry->value);
	}
	intmap__for_each(entry, &events->tasks)
		traced_task__delete(entry->value);
	intmap__exit(&events->cpus);
	intmap__exit(&events->tasks);
}

void synth_context__find_task(struct synth_context *context)
{
	struct synth_events *events = context->events;
	struct cpu_history *cpu = context->cpu < 0 ? NULL : intmap__find(&events->cpus, (u32)context->cpu);
	u64 key;

	for (; cpu && cpu->next < cpu->switches.nr && cpu->switches.at[cpu->next].time <= context->time;
	     cpu->next++) {
		context->pid = cpu->switches.at[cpu->next].pid;
		context->tid = cpu->switches.at[cpu->next].tid;
	}
	context->thread = machine__thread(events->config.machine, context->pid, context->tid);
	context->pid = context->thread->pid;

	/* Each CPU has an idle task of its own, and all have the tid 0. */
	key = context->tid > 0 ? (u64)context->tid : BIT(32) | (u32)context->cpu;
	context->task = intmap__findnew(&events->tasks, key, sizeof(*context->task));
}

/* A return may skip frames, as after longjmp(), or be that of a call from before the trace. */
static void traced_task__return_to(struct traced_task *task, u64 address)
{
	for (size_t depth = task->returns.nr; depth--;) {
		if (task->returns.at[depth] == address) {
			task->returns.nr = depth;
			return;
		}
	}
}

void traced_task__branch(struct traced_task *task, u64 from, u64 to, const struct traced *traced,
			 u32 nr_last_branches)
{
	u64 next = from + traced->insn_len;

	if (traced->flags & BRANCH_TRACE_BEGIN) {
		task->returns.nr -= task->left_by_call && task->returns.nr;
		task->left_by_call = false;
	} else if ((traced->flags & BRANCH_CALL) && to != next) {
		if (task->returns.nr == MAX_DEPTH)
			vec__keep_last(&task->returns, MAX_DEPTH / 2);
		vec__push(&task->returns, next);
		task->left_by_call = traced->flags & BRANCH_TRACE_END;
	} else if (traced->flags & BRANCH_RETURN) {
		traced_task__return_to(task, to);
	}

	if (!nr_last_branches)
		return;
	if (task->branches.nr == 2 * (size_t)nr_last_branches)
		vec__keep_last(&task->branches, nr_last_branches);
	vec__push(&task->branches,
		  (struct perf_branch_entry){ .from = from,
					      .to = to,
					      .in_tx = !!(traced->flags & BRANCH_IN_TX),
					      .abort = !!(traced->flags & BRANCH_TX_ABORT) });
}
