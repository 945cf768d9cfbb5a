// SPDX-License-Identifier: GPL-2.0
#include "util/sched/timehist.h"

#include "lib/escape.h"
#include "util/sched/timehist-summary.h"
#include "util/sched/timehist-text.h"

#define NAME_WIDTH 30
#define PRIO_WIDTH 8
#define TIMES_WIDTH 34 /* of the three columns that wakeups and migrations leave empty */

/* The task that was last switched out on a CPU. --idle-hist credits it with the idle time that follows. */
struct switched_out {
	const struct sched_task *task;
	u32 stack;
};

/* A task's column, formatted once for each name that it has. */
struct name_cell {
	const char *comm;
	s32 pid;
	struct outbuf text;
};

struct timehist {
	struct sched_consumer consumer;
	const struct timehist_config *config;
	struct time_range window;
	u32 nr_cpu_marks;
	struct stack_texts stacks;
	VEC(struct name_cell) names;	   /* by task */
	VEC(struct switched_out) last_out; /* by CPU */
	struct timehist_summary summary;
};

#define OPTION_STRUCT struct timehist_config
const struct option timehist_options[] = {
	OPT_BOOL('s', "summary", only_summary, "show only the totals of each task and CPU"),
	OPT_BOOL('S', "with-summary", with_summary, "show the totals after the lines"),
	OPT_BOOL('w', "wakeups", shows_wakeups, "show wakeups"),
	OPT_BOOL('M', "migrations", shows_migrations, "show migrations"),
	OPT_BOOL('n', "next", shows_next, "show the task that ran next"),
	OPT_BOOL(0, "state", shows_state, "show the state in which each task left"),
	OPT_BOOL(0, "show-prio", shows_prio, "show priorities"),
	OPT_BOOL('P', "pre-migrations", shows_pre_migration,
		 "show the part of each delay before a migration"),
	OPT_BOOL('V', "cpu-visual", shows_cpus, "mark each line's CPU in a column of its own"),
	OPT_BOOL('I', "idle-hist", only_idle, "show only idle time, and who ran before it"),
	OPT_TRISTATE('g', "call-graph", call_graph, "show stacks, if there are any (the default)"),
	OPT_U32(0, "max-stack", max_stack, "n", "show this many frames of each (default: 5)"),
	OPT_CALLBACK('p', "pid", pids, "pids", "show only these processes", option__id_set),
	OPT_CALLBACK('t', "tid", tids, "tids", "show only these threads", option__id_set),
	OPT_CALLBACK('C', "cpu", cpus, "cpus", "show only these CPUs", option__id_set),
	OPT_CALLBACK(0, "prio", prios, "prios", "show only these priorities, as in 0,120-129",
		     option__id_set),
	OPT_STRING(0, "time", time, "start,stop", "show only this time"),
	OPT_END(),
};

void timehist_config__exit(struct timehist_config *config)
{
	vec__exit(&config->pids);
	vec__exit(&config->tids);
	vec__exit(&config->cpus);
	vec__exit(&config->prios);
}

static void timehist__print_heading(const struct timehist *timehist)
{
	const struct timehist_config *config = timehist->config;
	int marks_width = config->shows_cpus ? (int)timehist->nr_cpu_marks + 2 : 0;
	struct outbuf *out = timehist->consumer.out;

	outbuf__printf(out, "%15s %6s %s", "time", "cpu", marks_width ? " " : "");
	for (int i = 0; i < marks_width - 2; i++)
		outbuf__hex(out, i % 16, 0);
	outbuf__printf(out, "%s %-*s%s  wait time  sch delay   run time%s%s\n", marks_width ? " " : "",
		       NAME_WIDTH, "task name", config->shows_prio ? "  prio    " : "",
		       config->shows_pre_migration ? "  pre-mig time" : "",
		       config->shows_state ? "  state" : "");

	outbuf__printf(out, "%*s%-*s     (msec)     (msec)     (msec)%s\n", 24 + marks_width, "",
		       NAME_WIDTH + (config->shows_prio ? PRIO_WIDTH + 2 : 0), "[tid/pid]",
		       config->shows_pre_migration ? "     (msec)" : "");

	outbuf__puts(out, "--------------- ------  ");
	outbuf__repeat(out, '-', marks_width - 2);
	outbuf__puts(out, marks_width ? "  " : "");
	outbuf__repeat(out, '-', NAME_WIDTH);
	outbuf__printf(
		out, "%s  ---------  ---------  ---------%s%s\n", config->shows_prio ? "  --------" : "",
		config->shows_pre_migration ? "  ---------" : "", config->shows_state ? "  -----" : "");
}

static void pad_from(struct outbuf *out, u64 start, int width)
{
	outbuf__repeat(out, ' ', width - (s64)(outbuf__position(out) - start));
}

static void timehist__put_name(struct timehist *timehist, const struct sched_task *task)
{
	struct name_cell *cell = vec__slot(&timehist->names, task->index);

	if (unlikely(cell->comm != task->comm || cell->pid != task->pid)) {
		cell->comm = task->comm;
		cell->pid = task->pid;
		cell->text.len = 0;
		sched_task__put_name(task, &cell->text);
		pad_from(&cell->text, 0, NAME_WIDTH);
		outbuf__putc(&cell->text, ' ');
	}
	outbuf__write(timehist->consumer.out, cell->text.data, cell->text.len);
}

/* The time, the CPU, its mark, and the task that was on it. */
static void timehist__begin_line(struct timehist *timehist, const struct sched_moment *at, char mark)
{
	u64 usec = min(at->time, timehist->window.last) / NSEC_PER_USEC;
	struct outbuf *out = timehist->consumer.out;

	outbuf__fixed(out, usec / 1000000, 8, usec % 1000000, 6);
	outbuf__putc(out, '[');
	if (unlikely(at->cpu > 9999))
		outbuf__unsigned(out, at->cpu / 10000, 0);
	put_digits(outbuf__append(out, 4), at->cpu % 10000, 4, '0');
	outbuf__puts(out, "]  ");
	if (timehist->config->shows_cpus) {
		int margin = mark == 'm';

		outbuf__repeat(out, ' ', at->cpu + margin);
		outbuf__putc(out, mark);
		outbuf__repeat(out, ' ', max((s64)timehist->nr_cpu_marks - at->cpu, 1) + 1 + margin);
	}

	if (mark == 'i')
		outbuf__padded(out, "<idle>", -(NAME_WIDTH + 1));
	else
		timehist__put_name(timehist, at->current);
}

static void timehist__put_next(struct timehist *timehist, const struct sched_switch *change)
{
	const char *comm = change->next_comm.size ? (const char *)change->next_comm.data : "";
	struct outbuf *out = timehist->consumer.out;
	u64 start = outbuf__position(out);

	outbuf__puts(out, " next: ");
	outbuf__escaped_bytes(out, comm, strnlen(comm, change->next_comm.size));
	outbuf__putc(out, '[');
	outbuf__signed(out, change->next->tid, 0);
	outbuf__putc(out, ']');
	pad_from(out, start, NAME_WIDTH + 1);
}

static void timehist__print_run(struct timehist *timehist, const struct sched_switch *change, u64 nsec,
				u32 stack)
{
	const struct timehist_config *config = timehist->config;
	bool is_idle = sched_task__is_idle(change->at.current);
	struct outbuf *out = timehist->consumer.out;

	timehist__begin_line(timehist, &change->at, is_idle ? 'i' : 's');
	if (config->shows_prio) {
		outbuf__putc(out, ' ');
		outbuf__signed(out, change->prio, -(PRIO_WIDTH + 1));
	}
	outbuf__msec(out, change->absence.length, 6);
	outbuf__msec(out, change->absence.delay, 6);
	outbuf__msec(out, nsec, 6);
	if (config->shows_pre_migration)
		outbuf__msec(out, change->absence.pre_migration, 6);
	if (config->shows_state) {
		outbuf__repeat(out, ' ', 5);
		outbuf__putc(out, is_idle ? 'I' : change->state);
		outbuf__putc(out, ' ');
	}
	if (config->shows_next)
		timehist__put_next(timehist, change);
	else if (config->shows_wakeups)
		outbuf__repeat(out, ' ', NAME_WIDTH + 2);
	if (stack != EMPTY_STACK) {
		outbuf__puts(out, "   ");
		outbuf__puts(out, stack_texts__get(&timehist->stacks, stack));
	}
	outbuf__putc(out, '\n');
}

static bool timehist__wants_task(const struct timehist *timehist, const struct sched_task *task)
{
	return id_set__admits(&timehist->config->pids, task->pid < 0 ? task->tid : task->pid) &&
	       id_set__admits(&timehist->config->tids, task->tid);
}

static bool timehist__sums_up(const struct timehist *timehist)
{
	return timehist->config->only_summary || timehist->config->with_summary;
}

static void timehist__extend_span(struct timehist *timehist, u64 time)
{
	struct time_range *span = &timehist->summary.span;

	span->last = min(max(time, timehist->window.first), timehist->window.last);
	span->first = span->first ?: span->last;
}

static void timehist__on_switch(struct sched_consumer *consumer, const struct sched_switch *change)
{
	struct timehist *timehist = container_of(consumer, struct timehist, consumer);
	const struct timehist_config *config = timehist->config;
	const struct sched_moment *at = &change->at;
	struct switched_out *last = vec__slot(&timehist->last_out, at->cpu);
	struct switched_out outgoing = { at->current, at->stack },
			    credited = config->only_idle ? *last : outgoing;
	u64 start = max(change->run_start, timehist->window.first),
	    end = min(at->time, timehist->window.last);
	bool is_idle = sched_task__is_idle(at->current);

	*last = outgoing;
	if (start > end || (config->only_idle && !is_idle) || !id_set__admits(&config->cpus, at->cpu) ||
	    !id_set__admits(&config->prios, change->prio) ||
	    !timehist__wants_task(timehist, credited.task ?: at->current))
		return;
	if (is_idle && !config->only_idle)
		credited.stack = EMPTY_STACK;

	timehist->summary.nr_switches++;
	if (timehist__sums_up(timehist) && credited.task && !sched_task__is_idle(credited.task))
		timehist_summary__add_run(&timehist->summary, credited.task, end - start, &change->absence);
	if (is_idle && credited.stack != EMPTY_STACK)
		timehist_summary__add_idle_stack(&timehist->summary, at->cpu,
						 stack_texts__get(&timehist->stacks, credited.stack),
						 end - start);
	if (!config->only_summary)
		timehist__print_run(timehist, change, end - start, credited.stack);
}

static void timehist__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	struct timehist *timehist = container_of(consumer, struct timehist, consumer);

	if (interval->phase != SCHED_RUNNING)
		return;
	if (!interval->is_cut && interval->end > timehist->summary.span.last)
		timehist__extend_span(timehist, interval->end);
	timehist_summary__add_cpu_use(&timehist->summary, interval);
}

/* For a wakeup or a migration, either of whose tasks may be the chosen one. */
static bool timehist__wants_event(const struct timehist *timehist, const struct sched_moment *at,
				  const struct sched_task *task)
{
	return at->time >= timehist->window.first && at->time <= timehist->window.last &&
	       id_set__admits(&timehist->config->cpus, at->cpu) &&
	       (timehist__wants_task(timehist, at->current) || timehist__wants_task(timehist, task));
}

static void timehist__put_event(struct timehist *timehist, const struct sched_moment *at, char mark,
				const char *verb, const struct sched_task *task)
{
	timehist__begin_line(timehist, at, mark);
	outbuf__repeat(timehist->consumer.out, ' ', TIMES_WIDTH);
	outbuf__puts(timehist->consumer.out, verb);
	sched_task__put_name(task, timehist->consumer.out);
}

static bool timehist__prints_events(const struct timehist *timehist)
{
	return !timehist->config->only_summary && !timehist->config->only_idle;
}

static void timehist__on_wakeup(struct sched_consumer *consumer, const struct sched_wakeup *wakeup)
{
	struct timehist *timehist = container_of(consumer, struct timehist, consumer);

	if (!timehist__prints_events(timehist) || !timehist__wants_event(timehist, &wakeup->at, wakeup->task))
		return;
	timehist__put_event(timehist, &wakeup->at, ' ', "awakened: ", wakeup->task);
	outbuf__putc(timehist->consumer.out, '\n');
}

static void timehist__on_migration(struct sched_consumer *consumer, const struct sched_migration *migration)
{
	struct timehist *timehist = container_of(consumer, struct timehist, consumer);

	if (!timehist__wants_event(timehist, &migration->at, migration->task))
		return;
	timehist_summary__add_migration(&timehist->summary, migration->task);
	if (!timehist__prints_events(timehist) || !timehist->config->shows_migrations)
		return;
	timehist__put_event(timehist, &migration->at, 'm', "migrated: ", migration->task);
	outbuf__printf(timehist->consumer.out, " cpu %d => %d\n", migration->from_cpu, migration->to_cpu);
}

static bool evlist__has_callers(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->format && evsel__has_callers(evsel))
			return true;
	}
	return false;
}

static void timehist__exit(struct timehist *timehist)
{
	stack_texts__exit(&timehist->stacks);
	timehist_summary__exit(&timehist->summary);
	vec__exit(&timehist->last_out);
	vec__for_each(cell, &timehist->names)
		outbuf__exit(&cell->text);
	vec__exit(&timehist->names);
}

struct error *timehist__run(const struct timehist_config *config, struct sched_model *model,
			    struct outbuf *out)
{
	struct session *session = model->session;
	bool has_stacks = evlist__has_callers(session->evlist);
	struct timehist timehist __cleanup(timehist__exit) = {
		.consumer = {
			.context_switch = timehist__on_switch,
			.wakeup = config->shows_wakeups ? timehist__on_wakeup : NULL,
			.migration = timehist__on_migration,
			.wants_stacks = has_stacks && config->max_stack && tristate__or(config->call_graph, true) &&
					(!config->only_summary || config->only_idle),
			.out = out,
		},
		.config = config,
		.nr_cpu_marks = sched_model__nr_cpus(model) + 1,
		.stacks = { .frames = &session->frames, .max_depth = config->max_stack },
		.summary.config = config,
	};

	TRY(sched_model__parse_window(model, config->time, &timehist.window));
	if (config->call_graph == TRISTATE_ON && !has_stacks)
		log__error(session->log, LOG_LEVEL_WARNING,
			   error__hint(error__new("the recording has no stacks"), "Record with -g."));
	if (timehist__sums_up(&timehist))
		timehist.consumer.interval = timehist__on_interval;
	if (!config->only_summary) {
		outbuf__write_behind(out);
		timehist__print_heading(&timehist);
	}
	TRY(sched_model__run(model, &timehist.consumer));
	if (timehist__sums_up(&timehist))
		timehist_summary__print(&timehist.summary, sched_model__nr_cpus(model), out);
	return NULL;
}
