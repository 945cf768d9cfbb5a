// SPDX-License-Identifier: GPL-2.0
#include "util/sched/map.h"

#include "lib/color.h"
#include "lib/text.h"

#define IDLE_LABEL ". "
#define OTHER_LABEL "- "

struct map_task {
	char label[3];		/* empty until it has one */
	const char *shown_comm; /* what the label was last said to stand for */
};

struct map_cpu {
	const struct sched_task *task; /* NULL before its first switch */
	bool is_wanted;		       /* by the name that it had then */
	bool has_column;
};

struct sched_map {
	struct sched_consumer consumer;
	const struct sched_map_config *config;
	VEC(struct map_task) tasks;
	VEC(struct map_cpu) cpus;
	u32_vec columns; /* the CPU of each */
	u32 nr_labels;
	bool has_explained_idle;
};

#define OPTION_STRUCT struct sched_map_config
const struct option sched_map_options[] = {
	OPT_BOOL(0, "compact", compact, "give a column only to the CPUs that switch"),
	OPT_CALLBACK(0, "cpus", cpus, "cpus", "show only the switches on these CPUs", option__id_set),
	OPT_LIST(0, "task-name", task_names, "names", "show only the tasks with these names"),
	OPT_BOOL(0, "fuzzy-name", fuzzy_names, "let --task-name match any part of a name"),
	OPT_CALLBACK(0, "color-cpus", colored_cpus, "cpus", "highlight these CPUs", option__id_set),
	OPT_CALLBACK(0, "color-pids", colored_pids, "pids", "highlight these processes or threads",
		     option__id_set),
	OPT_TRISTATE(0, "color", color, "highlight even if the output is no terminal"),
	OPT_END(),
};

void sched_map_config__exit(struct sched_map_config *config)
{
	vec__exit(&config->cpus);
	vec__exit(&config->colored_cpus);
	vec__exit(&config->colored_pids);
	string_vec__exit(&config->task_names);
}

static bool sched_map__wants(const struct sched_map *map, const struct sched_task *task)
{
	vec__for_each(name, &map->config->task_names) {
		if (map->config->fuzzy_names ? !!strstr(task->comm, *name) : text__equals(task->comm, *name))
			return true;
	}
	return !map->config->task_names.nr;
}

/* A0 to Z0, A1 to Z1, and so on. When they run out they are used again, each with a new legend. */
static void sched_map__give_label(struct sched_map *map, const struct sched_task *task)
{
	static const char seconds[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	char *label = vec__slot(&map->tasks, task->index)->label;

	if (label[0] || sched_task__is_idle(task) || !sched_map__wants(map, task))
		return;
	label[0] = (char)('A' + map->nr_labels % 26);
	label[1] = seconds[map->nr_labels++ / 26 % strlen(seconds)];
}

static const char *sched_map__label(const struct sched_map *map, u32 cpu)
{
	const struct sched_task *task = map->cpus.at[cpu].task;

	if (!task)
		return "  ";
	if (sched_task__is_idle(task))
		return IDLE_LABEL;
	return map->cpus.at[cpu].is_wanted ? map->tasks.at[task->index].label : OTHER_LABEL;
}

static enum color sched_map__color_of(const struct sched_map *map, const struct sched_task *task)
{
	const id_set *pids = &map->config->colored_pids;

	return task && (id_set__has(pids, task->tid) || id_set__has(pids, task->pid)) ? COLOR_BLUE :
											COLOR_NONE;
}

/* The columns and the time. `label` is for the CPU that switched. */
static void sched_map__put_columns(struct sched_map *map, const struct sched_moment *at, const char *label)
{
	struct outbuf *out = map->consumer.out;

	outbuf__puts(out, "  ");
	vec__for_each(cpu, &map->columns) {
		bool has_switched = (s32)*cpu == at->cpu;
		enum color of_cpu = has_switched && id_set__has(&map->config->colored_cpus, *cpu) ?
					    COLOR_ON_RED :
					    COLOR_NONE;
		enum color of_task = sched_map__color_of(map, map->cpus.at[*cpu].task);

		outbuf__begin_color(out, of_cpu);
		outbuf__putc(out, has_switched ? '*' : ' ');
		outbuf__end_color(out, of_cpu);
		outbuf__begin_color(out, of_task);
		outbuf__puts(out, has_switched ? label : sched_map__label(map, *cpu));
		outbuf__putc(out, ' ');
		outbuf__end_color(out, of_task);
	}
	outbuf__puts(out, "  ");
	outbuf__seconds(out, at->time, 5, 6);
	outbuf__puts(out, " secs ");
}

static void sched_map__put_legend(struct sched_map *map, const struct sched_task *task)
{
	struct map_task *entry = &map->tasks.at[task->index];
	enum color color = sched_map__color_of(map, task);

	if (sched_task__is_idle(task) ? map->has_explained_idle :
					entry->shown_comm == task->comm && !map->config->always_names)
		return;
	map->has_explained_idle |= sched_task__is_idle(task);
	entry->shown_comm = task->comm;
	outbuf__begin_color(map->consumer.out, color);
	outbuf__printf(map->consumer.out, "%s => %s:%d", sched_map__label(map, task->cpu), task->comm,
		       task->tid);
	outbuf__end_color(map->consumer.out, color);
}

/* Tells whether the CPU had none. */
static bool sched_map__give_column(struct sched_map *map, u32 cpu)
{
	if (vec__slot(&map->cpus, cpu)->has_column)
		return false;
	for (u32 next = map->config->compact ? cpu : map->columns.nr; next <= cpu; next++) {
		map->cpus.at[next].has_column = true;
		vec__push(&map->columns, next);
	}
	return true;
}

static void sched_map__on_switch(struct sched_consumer *consumer, const struct sched_switch *change)
{
	struct sched_map *map = container_of(consumer, struct sched_map, consumer);
	const struct sched_map_config *config = map->config;
	const struct sched_moment *at = &change->at;
	bool is_new_cpu = sched_map__give_column(map, at->cpu);

	map->cpus.at[at->cpu].task = change->next;
	map->cpus.at[at->cpu].is_wanted = sched_map__wants(map, change->next);
	sched_map__give_label(map, change->next);
	if (!id_set__admits(&config->cpus, at->cpu))
		return;

	if (map->cpus.at[at->cpu].is_wanted) {
		sched_map__put_columns(map, at, sched_map__label(map, at->cpu));
		sched_map__put_legend(map, change->next);
		if (is_new_cpu && config->compact)
			outbuf__printf(map->consumer.out, " (CPU %d)", at->cpu);
		outbuf__putc(map->consumer.out, '\n');
	}
	if (config->task_names.nr && sched_map__wants(map, at->current)) {
		sched_map__put_columns(map, at, sched_task__is_idle(change->next) ? IDLE_LABEL : OTHER_LABEL);
		outbuf__putc(map->consumer.out, '\n');
	}
}

static void sched_map__exit(struct sched_map *map)
{
	vec__exit(&map->tasks);
	vec__exit(&map->cpus);
	vec__exit(&map->columns);
}

struct error *sched_map__run(const struct sched_map_config *config, struct sched_model *model,
			     struct outbuf *out)
{
	struct sched_map map __cleanup(sched_map__exit) = {
		.consumer = { .context_switch = sched_map__on_switch, .out = out },
		.config = config,
	};

	if (config->fuzzy_names && !config->task_names.nr)
		return error__usage("--fuzzy-name needs --task-name");
	return sched_model__run(model, &map.consumer);
}
