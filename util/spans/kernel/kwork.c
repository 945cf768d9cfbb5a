// SPDX-License-Identifier: GPL-2.0
#include "util/spans/kernel/kwork.h"

#include "util/spans/stacks.h"

enum { FIELD_ID, FIELD_NAME };

const char *work_class__events(enum work_class kind)
{
	static const char *const events[NR_WORK_CLASSES] = {
		"irq:irq_handler_entry,irq:irq_handler_exit",
		"irq:softirq_raise,irq:softirq_entry,irq:softirq_exit",
		"workqueue:workqueue_activate_work,workqueue:workqueue_execute_start,workqueue:workqueue_execute_end",
		"sched:sched_switch",
	};

	return events[kind];
}

static enum work_class span_sample__class(const struct span_sample *sample)
{
	return sample->binding->handler->kind;
}

static char *kwork__name(struct kwork *kwork, enum work_class kind, const struct span_sample *sample)
{
	static const char *const softirqs[] = { "HI",	    "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
						"IRQ_POLL", "TASKLET", "SCHED",	 "HRTIMER", "RCU" };
	struct frames *frames = &kwork->session->frames;
	u64 id = span_sample__number(sample, FIELD_ID);

	if (kind == WORK_SOFTIRQ)
		return xstrdup(id < ARRAY_SIZE(softirqs) ? softirqs[id] : "UNKNOWN");
	if (kind != WORK_QUEUE)
		return span_sample__text(sample, FIELD_NAME);
	return frames__describe(frames,
				frames__intern(frames, kwork->session->machine->kernel_maps,
					       span_sample__number(sample, FIELD_NAME),
					       PERF_RECORD_MISC_KERNEL, FRAME_EXACT),
				NULL);
}

/* NULL for a class that is not wanted. */
static struct kwork_cpu *kwork__cpu(struct kwork *kwork, const struct span_sample *sample)
{
	struct kwork_cpu *cpu;

	if (!(kwork->config->classes & BIT(span_sample__class(sample))) ||
	    (u32)sample->sample->cpu > UINT16_MAX)
		return NULL;
	cpu = vec__slot(&kwork->cpus, sample->sample->cpu);
	kwork->last_time = sample->sample->time;
	kwork->first_time = kwork->first_time ?: kwork->last_time;
	return cpu;
}

static u64 work_key(enum work_class kind, u64 id, s32 cpu)
{
	return hash__pair(id, (u64)cpu << 8 | kind);
}

/* An item may be raised on one CPU and run on another. */
static u64 span_sample__raise_key(const struct span_sample *sample)
{
	enum work_class kind = span_sample__class(sample);

	return work_key(kind, span_sample__number(sample, FIELD_ID),
			kind == WORK_QUEUE ? 0 : sample->sample->cpu);
}

/* The memory of an item is used again for others, so its function is a part of the key. */
static struct work *kwork__work(struct kwork *kwork, const struct span_sample *sample)
{
	enum work_class kind = span_sample__class(sample);
	u64 id = span_sample__number(sample, FIELD_ID);
	u64 key = work_key(kind, id, kind == WORK_SCHED && id ? 0 : sample->sample->cpu);
	struct work *work = intmap__findnew(
		&kwork->works,
		kind == WORK_QUEUE ? hash__pair(key, span_sample__number(sample, FIELD_NAME)) : key,
		sizeof(*work));

	if (!work->name)
		*work = (struct work){ kind, sample->sample->cpu, id, kwork__name(kwork, kind, sample) };
	return work;
}

static void work__add(struct work *work, u64 start, u64 end)
{
	end = max(start, end);
	if (end - start >= work->sum.max)
		work->max_start = start;
	span_sum__add(&work->sum, end - start);
}

/* Work that is raised again while it is pending has waited since the first time. */
static void take_raise(struct span_tool *tool, const struct span_sample *sample)
{
	struct kwork *kwork = container_of(tool, struct kwork, tool);
	struct work_state *state;

	if (!kwork__cpu(kwork, sample))
		return;
	state = intmap__findnew(&kwork->states, span_sample__raise_key(sample), sizeof(*state));
	if (!state->raised || span_sample__class(sample) == WORK_QUEUE)
		state->raised = sample->sample->time;
}

/* What runs is found again by its thread if it is an item, and otherwise by its CPU. */
static struct work_state *kwork__runner(struct kwork *kwork, const struct span_sample *sample)
{
	enum work_class kind = span_sample__class(sample);

	return intmap__findnew(
		&kwork->states,
		~work_key(kind, 0, kind == WORK_QUEUE ? sample->sample->tid : sample->sample->cpu),
		sizeof(struct work_state));
}

static void take_entry(struct span_tool *tool, const struct span_sample *sample)
{
	struct kwork *kwork = container_of(tool, struct kwork, tool);
	struct work_state *pending, *runner;

	if (!kwork__cpu(kwork, sample))
		return;
	pending = intmap__find(&kwork->states, span_sample__raise_key(sample));
	runner = kwork__runner(kwork, sample);
	kwork->nr_lone_entries += !!runner->work;
	*runner = (struct work_state){ kwork__work(kwork, sample), pending ? pending->raised : 0,
				       sample->sample->time };
	if (runner->raised)
		pending->raised = 0;
	if (runner->raised && kwork->config->view == KWORK_LATENCY)
		work__add(runner->work, runner->raised, runner->entered);
}

static void take_exit(struct span_tool *tool, const struct span_sample *sample)
{
	struct kwork *kwork = container_of(tool, struct kwork, tool);
	struct kwork_cpu *cpu = kwork__cpu(kwork, sample);
	struct work_state *runner = cpu ? kwork__runner(kwork, sample) : NULL;
	u64 time = sample->sample->time;
	struct work *work;

	if (!cpu)
		return;
	work = take(runner->work);
	if (!work || work->id != span_sample__number(sample, FIELD_ID) || time < runner->entered) {
		kwork->nr_lone_exits++;
		return;
	}
	cpu->by_class[work->kind] += time - runner->entered;
	cpu->interrupted += work->kind == WORK_QUEUE ? 0 : time - runner->entered;
	if (kwork->config->view == KWORK_REPORT)
		work__add(work, runner->entered, time);
	if (kwork->config->view == KWORK_TIMEHIST && kwork_config__wants(kwork->config, work))
		kwork__print_run(kwork, work, runner, sample->resolved);
}

/* The time of interrupts is not their task's. */
static void take_switch(struct span_tool *tool, const struct span_sample *sample)
{
	struct kwork *kwork = container_of(tool, struct kwork, tool);
	struct kwork_cpu *cpu = kwork->config->view == KWORK_TOP ? kwork__cpu(kwork, sample) : NULL;
	u64 time = sample->sample->time, start;
	struct work *task;

	if (!cpu)
		return;
	task = kwork__work(kwork, sample);
	replace_string(&task->name, span_sample__text(sample, FIELD_NAME));
	start = min((cpu->switch_time ?: kwork->first_time) + cpu->interrupted, time);
	work__add(task, start, time);
	*(task->id ? &cpu->by_class[WORK_SCHED] : &cpu->idle) += time - start;
	cpu->switch_time = time;
	cpu->interrupted = 0;
}

/* After a loss, an end could be that of a later run whose start is missing. */
static struct error *kwork__take_record(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct kwork *kwork = container_of(tool, struct kwork, tool.tool);
	struct kwork_cpu *cpu = id && (u32)id->cpu < kwork->cpus.nr ? &kwork->cpus.at[id->cpu] : NULL;

	if (rec->type != PERF_RECORD_LOST)
		return NULL;
	intmap__for_each(entry, &kwork->states) {
		struct work_state *state = entry->value;

		kwork->nr_lone_entries += !!state->work;
		*state = (struct work_state){};
	}
	if (cpu && cpu->switch_time && id->time > cpu->switch_time) {
		cpu->unknown += id->time - cpu->switch_time;
		cpu->switch_time = id->time;
		cpu->interrupted = 0;
	}
	return NULL;
}

static const struct span_handler handlers[] = {
	{ "irq:softirq_entry", take_entry, { "vec" }, WORK_SOFTIRQ },
	{ "irq:softirq_raise", take_raise, { "vec" }, WORK_SOFTIRQ },
	{ "irq:softirq_exit", take_exit, { "vec" }, WORK_SOFTIRQ },
	{ "irq:irq_handler_entry", take_entry, { "irq", "name" }, WORK_IRQ },
	{ "irq:irq_handler_exit", take_exit, { "irq" }, WORK_IRQ },
	{ "workqueue:workqueue_activate_work", take_raise, { "work" }, WORK_QUEUE },
	{ "workqueue:workqueue_execute_start", take_entry, { "work", "function" }, WORK_QUEUE },
	{ "workqueue:workqueue_execute_end", take_exit, { "work" }, WORK_QUEUE },
	{ "sched:sched_switch", take_switch, { "prev_pid", "prev_comm" }, WORK_SCHED },
	{},
};

void kwork__init(struct kwork *kwork, const struct kwork_config *config, struct outbuf *out)
{
	*kwork = (struct kwork){ .config = config, .out = out };
	span_tool__init(&kwork->tool, handlers);
	kwork->tool.tool.record = kwork__take_record;
	kwork->tool.tool.may_lag = true;
	kwork->tool.tool.wants_stacks = config->with_stacks;
	kwork->tool.tool.ignores_leaf = kwork->tool.tool.ignores_tasks = !config->with_stacks;
}

static void work__exit(void *work)
{
	free(((struct work *)work)->name);
}

void kwork__exit(struct kwork *kwork)
{
	intmap__delete_items(&kwork->works, work__exit);
	intmap__delete_items(&kwork->states, NULL);
	vec__exit(&kwork->cpus);
	span_tool__exit(&kwork->tool);
}
