// SPDX-License-Identifier: GPL-2.0
#include "util/sched/timehist-summary.h"

#include <math.h>

#include "util/sched/timehist-text.h"

#define TABLE_WIDTH 117

struct summary_task {
	const struct sched_task *task; /* NULL if it has no run */
	u64 count, total, shortest, longest;
	double mean, squares; /* for Welford's variance */
	u64 sleep, iowait, preempt, delay;
	u64 nr_migrations;
};

struct idle_stack {
	const char *text;
	u64 count, total;
};

struct summary_cpu {
	bool has_run;
	u64 idle;
	struct intmap stacks; /* struct idle_stack, by the address of its text */
};

void timehist_summary__exit(struct timehist_summary *summary)
{
	vec__for_each(cpu, &summary->cpus)
		intmap__delete_items(&cpu->stacks, NULL);
	vec__exit(&summary->cpus);
	vec__exit(&summary->tasks);
}

void timehist_summary__add_run(struct timehist_summary *summary, const struct sched_task *task, u64 nsec,
			       const struct sched_absence *before)
{
	struct summary_task *row = vec__slot(&summary->tasks, task->index);
	double deviation = (double)nsec - row->mean;

	row->task = task;
	row->shortest = row->count++ ? min(row->shortest, nsec) : nsec;
	row->longest = max(row->longest, nsec);
	row->total += nsec;
	row->mean += deviation / (double)row->count;
	row->squares += deviation * ((double)nsec - row->mean);

	row->delay += before->delay;
	if (before->state == 'R')
		row->preempt += before->length;
	else if (before->state == 'D')
		row->iowait += before->length;
	else
		row->sleep += before->length;
}

void timehist_summary__add_migration(struct timehist_summary *summary, const struct sched_task *task)
{
	vec__slot(&summary->tasks, task->index)->nr_migrations++;
}

void timehist_summary__add_cpu_use(struct timehist_summary *summary, const struct sched_interval *run)
{
	struct summary_cpu *cpu = vec__slot(&summary->cpus, run->cpu);
	u64 start = max(run->start, summary->span.first), end = min(run->end, summary->span.last);

	cpu->has_run = true;
	if (sched_task__is_idle(run->task) && start < end)
		cpu->idle += end - start;
}

void timehist_summary__add_idle_stack(struct timehist_summary *summary, s32 cpu, const char *stack, u64 nsec)
{
	struct intmap *stacks = &vec__slot(&summary->cpus, cpu)->stacks;
	struct idle_stack *entry = intmap__findnew(stacks, (uintptr_t)stack, sizeof(*entry));

	entry->text = stack;
	entry->count++;
	entry->total += nsec;
}

/* The standard error of the mean, as a percentage of the mean. */
static double summary_task__spread(const struct summary_task *row)
{
	double count = (double)row->count;

	return count > 1 && row->mean > 0 ? 100 * sqrt(row->squares / (count - 1) / count) / row->mean : 0;
}

static void summary_task__print(const struct summary_task *row, bool by_state, struct outbuf *out)
{
	struct outbuf name __outbuf = {};

	sched_task__put_name(row->task, &name);
	outbuf__printf(out, "%30s   %5d  %9" PRIu64 " ", outbuf__str(&name), row->task->ppid, row->count);
	outbuf__msec(out, row->total, 8);
	if (by_state) {
		outbuf__msec(out, row->sleep, 6);
		outbuf__msec(out, row->iowait, 7);
		outbuf__msec(out, row->preempt, 7);
		outbuf__msec(out, row->delay, 7);
	} else {
		outbuf__msec(out, row->shortest, 6);
		outbuf__msec(out, row->total / row->count, 7);
		outbuf__msec(out, row->longest, 7);
		outbuf__printf(out, "  %5.2f   %5" PRIu64, summary_task__spread(row), row->nr_migrations);
	}
	outbuf__putc(out, '\n');
}

static void put_heading(bool of_idle, bool by_state, struct outbuf *out)
{
	const char *title = "Runtime";
	const char *columns =
		"   sched-in     run-time    min-run     avg-run     max-run  stddev  migrations";

	if (of_idle) {
		title = "Idle-time";
		columns = "  sched-out    idle-time   min-idle    avg-idle    max-idle  stddev  migrations";
	} else if (by_state) {
		title = "Wait-time";
		columns = "   sched-in     run-time      sleep      iowait     preempt       delay";
	}
	outbuf__printf(out, "\n%s summary\n%30s  parent%s\n", title, "comm", columns);
	outbuf__printf(out, "%49s       (msec)     (msec)      (msec)      (msec)       %s\n", "(count)",
		       by_state ? "(msec)" : "%");
	outbuf__repeat(out, '-', TABLE_WIDTH);
	outbuf__putc(out, '\n');
}

/* The longest total first, and the unused rows last. */
static int compare_tasks(const void *left, const void *right)
{
	const struct summary_task *a = left, *b = right;

	if (!a->task || !b->task)
		return COMPARE(!a->task, !b->task);
	return COMPARE(b->total, a->total) ?: COMPARE(a->task->index, b->task->index);
}

static int compare_stacks(const void *left, const void *right)
{
	const struct idle_stack *a = left, *b = right;

	return COMPARE(b->total, a->total) ?: strcmp(a->text, b->text);
}

static void timehist_summary__print_idle(struct timehist_summary *summary, u32 nr_cpus, struct outbuf *out)
{
	u64 span = summary->span.last - summary->span.first;

	outbuf__puts(out, "\nIdle stats:\n");
	for (u32 i = 0; i < nr_cpus; i++) {
		const struct summary_cpu *cpu = vec__slot(&summary->cpus, i);

		if (!id_set__admits(&summary->config->cpus, i))
			continue;
		if (!cpu->has_run) {
			outbuf__printf(out, "    CPU %2u idle entire time window\n", i);
			continue;
		}
		outbuf__printf(out, "    CPU %2u idle for ", i);
		outbuf__msec(out, cpu->idle, 6);
		outbuf__printf(out, " msec  (%6.2f%%)\n", span ? 100.0 * cpu->idle / span : 0);
	}
}

static void timehist_summary__print_idle_stacks(const struct timehist_summary *summary, struct outbuf *out)
{
	const char *title = "\nIdle stats by callchain:\n";

	vec__for_each(cpu, &summary->cpus) {
		VEC(struct idle_stack) stacks __cleanup(vec__exit) = {};

		intmap__for_each(entry, &cpu->stacks)
			vec__push(&stacks, *(struct idle_stack *)entry->value);
		if (!stacks.nr)
			continue;
		vec__sort(&stacks, compare_stacks);
		outbuf__printf(out, "%s  CPU %2td: ", take(title) ?: "", cpu - summary->cpus.at);
		outbuf__msec(out, cpu->idle, 6);
		outbuf__puts(
			out,
			" msec\n  Idle time (msec)     Count  Callchains\n  ----------------  --------  ");
		outbuf__repeat(out, '-', 50);
		outbuf__putc(out, '\n');
		vec__for_each(stack, &stacks) {
			outbuf__msec(out, stack->total, 14);
			outbuf__printf(out, " %8" PRIu64 "  %s\n", stack->count, stack->text);
		}
		outbuf__putc(out, '\n');
	}
}

void timehist_summary__print(struct timehist_summary *summary, u32 nr_cpus, struct outbuf *out)
{
	bool of_idle = summary->config->only_idle, by_state = summary->config->shows_state && !of_idle;
	u64 nr_tasks = 0, total = 0;

	put_heading(of_idle, by_state, out);
	vec__sort(&summary->tasks, compare_tasks);
	vec__for_each(row, &summary->tasks) {
		if (!row->task)
			break;
		summary_task__print(row, by_state, out);
		nr_tasks++;
		total += row->total;
	}
	if (!nr_tasks)
		outbuf__puts(out, "<no still running tasks>\n");
	timehist_summary__print_idle(summary, nr_cpus, out);
	timehist_summary__print_idle_stacks(summary, out);

	outbuf__printf(out, "\n    Total number of unique tasks: %" PRIu64 "\n", nr_tasks);
	outbuf__printf(out, "Total number of context switches: %" PRIu64 "\n", summary->nr_switches);
	outbuf__puts(out, "           Total run time (msec): ");
	outbuf__msec(out, total, 2);
	outbuf__puts(out, "\n    Total scheduling time (msec): ");
	outbuf__msec(out, summary->span.last - summary->span.first, 2);
	outbuf__printf(out, " (x %u)\n", nr_cpus);
}
