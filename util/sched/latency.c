// SPDX-License-Identifier: GPL-2.0
#include "util/sched/latency.h"

#define NAME_WIDTH 23
#define TABLE_WIDTH 138
#define TOTAL_WIDTH 54

enum latency_key { KEY_AVG, KEY_MAX, KEY_SWITCH, KEY_RUNTIME, KEY_PID, NR_KEYS };

const char *const latency_key_names[] = { "avg", "max", "switch", "runtime", "pid", NULL };

/* Of one task, or of all that have one name. */
struct latency_row {
	const struct sched_task *task; /* NULL in an unused row */
	u32 nr_tasks;
	u64 runtime;
	u64 count;
	u64 nr_untimed; /* of the count: waits whose length is not known */
	u64 total_delay, max_delay, max_delay_end;
	bool is_switched_in;
};

struct latency {
	struct sched_consumer consumer;
	struct time_range window;
	struct cpu_map cpus;
	u32_vec keys;
	VEC(struct latency_row) rows; /* by task, until they are merged */
	struct histogram histogram;
};

static struct error *option__histogram_mode(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { [HISTOGRAM_LOG] = "log", [HISTOGRAM_LINEAR] = "linear", NULL };
	struct latency_config *config = container_of(field, struct latency_config, histogram_mode);
	int mode;

	TRY(option__choose(arg, names, "histogram mode", &mode));
	config->histogram_mode = mode;
	config->shows_histogram = true;
	return NULL;
}

#define OPTION_STRUCT struct latency_config
const struct option latency_options[] = {
	OPT_LIST('s', "sort", sort, "keys",
		 "sort by avg, max, switch, runtime or pid (default: the first four)"),
	OPT_BOOL('p', "pids", per_task, "show each task, instead of merging those of one name"),
	OPT_STRING('C', "CPU", cpus, "cpus", "count only what happened on these CPUs"),
	OPT_STRING(0, "time", time, "start,stop", "count only what happened in this time"),
	OPT_BOOL('H', "histogram", shows_histogram, "show the distribution of the delays"),
	OPT_CALLBACK(0, "hist-mode", histogram_mode, "mode", "its buckets: log (the default) or linear",
		     option__histogram_mode),
	OPT_END(),
};

void latency_config__exit(struct latency_config *config)
{
	string_vec__exit(&config->sort);
}

/* The row in which to count something, or NULL if that is left out. */
static inline struct latency_row *latency__row(struct latency *latency, const struct sched_task *task,
					       u64 time)
{
	struct latency_row *row;

	if (sched_task__is_idle(task) || time < latency->window.first || time > latency->window.last ||
	    (cpu_map__nr(&latency->cpus) && !cpu_map__has(&latency->cpus, task->cpu)))
		return NULL;
	row = vec__slot(&latency->rows, task->index);
	row->task = task;
	row->nr_tasks = 1;
	return row;
}

static void latency__on_charge(struct sched_consumer *consumer, const struct sched_task *task, u64 time,
			       u64 nsec)
{
	struct latency_row *row = latency__row(container_of(consumer, struct latency, consumer), task, time);

	if (row)
		row->runtime += nsec;
}

static void latency_row__add_delay(struct latency_row *row, u64 delay, u64 end)
{
	row->total_delay += delay;
	if (delay > row->max_delay) {
		row->max_delay = delay;
		row->max_delay_end = end;
	}
}

/*
 * As upstream counts: a wait must follow the task's switch away. One that first appears by getting a
 * CPU has waited once, for no time.
 */
static bool latency_row__counts_wait(const struct latency_row *row, const struct sched_task *task)
{
	enum sched_cause cause = task->absence.cause;

	return !task->has_interval ||
	       (!row->is_switched_in && (cause == SCHED_CAUSE_WAKEUP || cause == SCHED_CAUSE_PREEMPTION));
}

static void latency__on_switch(struct sched_consumer *consumer, const struct sched_switch *change)
{
	struct latency *latency = container_of(consumer, struct latency, consumer);
	const struct sched_task *task = change->next;
	struct latency_row *row;
	bool counts;

	latency__row(latency, change->at.current, change->at.time);
	vec__slot(&latency->rows, change->at.current->index)->is_switched_in = false;

	row = vec__slot(&latency->rows, task->index);
	counts = latency_row__counts_wait(row, task);
	row->is_switched_in = true;
	if (!latency__row(latency, task, change->at.time) || !counts)
		return;
	row->count++;
	if (task->has_interval && !task->absence.has_delay) {
		row->nr_untimed++;
		return;
	}
	latency_row__add_delay(row, task->absence.delay, change->at.time);
	histogram__add(&latency->histogram, task->absence.delay);
}

static u64 latency_row__average(const struct latency_row *row)
{
	return row->total_delay / max(row->count - row->nr_untimed, 1);
}

static u64 latency_row__key(const struct latency_row *row, enum latency_key key)
{
	const u64 values[NR_KEYS] = {
		[KEY_AVG] = latency_row__average(row),
		[KEY_MAX] = row->max_delay,
		[KEY_SWITCH] = row->count,
		[KEY_RUNTIME] = row->runtime,
		[KEY_PID] = (u32)row->task->tid,
	};

	return values[key];
}

/* The highest first. */
static int compare_rows(const void *left, const void *right, void *keys)
{
	const struct latency_row *a = left, *b = right;

	vec__for_each(key, (const u32_vec *)keys) {
		int order = COMPARE(latency_row__key(b, *key), latency_row__key(a, *key));

		if (order)
			return order;
	}
	return strcmp(b->task->comm, a->task->comm) ?: COMPARE(b->task->index, a->task->index);
}

static void latency_row__merge(struct latency_row *row, const struct latency_row *other)
{
	row->nr_tasks += other->nr_tasks;
	row->runtime += other->runtime;
	row->count += other->count;
	row->nr_untimed += other->nr_untimed;
	row->total_delay += other->total_delay - other->max_delay;
	latency_row__add_delay(row, other->max_delay, other->max_delay_end);
}

/* Drops the unused rows, merges those of one name if asked to, and sorts. */
static void latency__arrange(struct latency *latency, bool merges)
{
	struct intmap by_name __cleanup(intmap__exit) = {};
	size_t nr = 0;

	vec__for_each(row, &latency->rows) {
		struct latency_row *same;

		if (!row->task)
			continue;
		same = merges ? intmap__find(&by_name, (uintptr_t)row->task->comm) : NULL;
		if (same) {
			latency_row__merge(same, row);
			continue;
		}
		latency->rows.at[nr] = *row;
		intmap__set(&by_name, (uintptr_t)row->task->comm, &latency->rows.at[nr++]);
	}
	latency->rows.nr = nr;
	if (nr)
		qsort_r(latency->rows.at, nr, sizeof(struct latency_row), compare_rows, &latency->keys);
}

/* A cell of the table, in the unit that suits it. */
static void put_duration(u64 nsec, int width, struct outbuf *out)
{
	if (nsec < NSEC_PER_USEC)
		outbuf__printf(out, " %*" PRIu64 " ns |", width - 3, nsec);
	else if (nsec < NSEC_PER_MSEC)
		outbuf__printf(out, " %*.3f us |", width - 3, (double)nsec / NSEC_PER_USEC);
	else if (nsec < NSEC_PER_SEC)
		outbuf__printf(out, " %*.3f ms |", width - 3, (double)nsec / NSEC_PER_MSEC);
	else
		outbuf__printf(out, " %*.3f s  |", width - 3, (double)nsec / NSEC_PER_SEC);
}

static void latency_row__print_totals(const struct latency_row *row, const char *name, struct outbuf *out)
{
	outbuf__printf(out, "  %-*s |", NAME_WIDTH, name);
	put_duration(row->runtime, 14, out);
	outbuf__printf(out, " %8" PRIu64 " |", row->count);
}

static void latency_row__print(const struct latency_row *row, struct outbuf *out)
{
	char *name __free = row->nr_tasks > 1 ? xasprintf("%s:(%u)", row->task->comm, row->nr_tasks) :
						xasprintf("%s:%d", row->task->comm, row->task->tid);

	latency_row__print_totals(row, name, out);
	put_duration(latency_row__average(row), 15, out);
	put_duration(row->max_delay, 15, out);
	outbuf__seconds(out, row->max_delay_end - row->max_delay, 13, 6);
	outbuf__puts(out, " s |");
	outbuf__seconds(out, row->max_delay_end, 13, 6);
	outbuf__puts(out, " s |\n");
}

static void put_rule(int width, struct outbuf *out)
{
	outbuf__putc(out, ' ');
	outbuf__repeat(out, '-', width);
	outbuf__putc(out, '\n');
}

static void latency__print(const struct latency *latency, struct outbuf *out)
{
	struct latency_row total = {};

	outbuf__putc(out, '\n');
	put_rule(TABLE_WIDTH, out);
	outbuf__puts(out, "  Task                    |    Runtime     |  Count   |    Avg delay    |"
			  "    Max delay    |      Max delay start  |     Max delay end     |\n");
	put_rule(TABLE_WIDTH, out);
	vec__for_each(row, &latency->rows) {
		latency_row__print(row, out);
		latency_row__merge(&total, row);
	}
	put_rule(TABLE_WIDTH, out);
	latency_row__print_totals(&total, "TOTAL:", out);
	outbuf__putc(out, '\n');
	put_rule(TOTAL_WIDTH, out);
	outbuf__putc(out, '\n');
}

static struct error *latency__choose_keys(struct latency *latency, const string_vec *names)
{
	for (u32 key = KEY_AVG; !names->nr && key <= KEY_RUNTIME; key++)
		vec__push(&latency->keys, key);
	vec__for_each(name, names) {
		int key;

		TRY(option__choose(*name, latency_key_names, "sort key", &key));
		vec__push(&latency->keys, key);
	}
	return NULL;
}

static void latency__exit(struct latency *latency)
{
	cpu_map__exit(&latency->cpus);
	vec__exit(&latency->keys);
	vec__exit(&latency->rows);
}

struct error *latency__run(const struct latency_config *config, struct sched_model *model, struct outbuf *out)
{
	struct latency latency __cleanup(latency__exit) = {
		.consumer = { .context_switch = latency__on_switch, .charge = latency__on_charge },
		.histogram.mode = config->histogram_mode,
	};

	TRY(latency__choose_keys(&latency, &config->sort));
	TRY(sched_model__parse_window(model, config->time, &latency.window));
	if (config->cpus)
		TRY(error__prefix(cpu_map__parse(&latency.cpus, config->cpus), "--CPU"));
	TRY(sched_model__run(model, &latency.consumer));

	latency__arrange(&latency, !config->per_task);
	latency__print(&latency, out);
	if (config->shows_histogram)
		histogram__print(&latency.histogram, out);
	return NULL;
}
