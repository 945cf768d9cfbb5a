// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer.h"

#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/session/compact.h"
#include "util/trace/calls.h"
#include "util/trace/events.h"
#include "util/trace/tracer-notes.h"

static struct event_role *tracer__role(struct tracer *tracer, const struct evsel *evsel)
{
	struct event_role *role = vec__slot(&tracer->roles, evsel->index);

	if (unlikely(!role->role)) {
		event_role__choose(role, evsel, tracer->selection, tracer->config->named_events);
		tracer->has_calls |=
			role->role == ROLE_ENTER || role->role == ROLE_EXIT || role->role == ROLE_BLOCKED;
	}
	return role;
}

/* ---- Samples ---- */

static struct thread_totals *tracer__totals(struct tracer *tracer, struct trace_task *task)
{
	if (!tracer->config->only_summary && !tracer->config->with_summary)
		return NULL;
	if (!task->totals)
		task->totals = summary__new_totals(&tracer->summary, task->tid);
	task->totals->comm = task->comm;
	return task->totals;
}

struct thread_totals *tracer__count(struct tracer *tracer, struct trace_task *task)
{
	struct thread_totals *totals = tracer__totals(tracer, task);

	if (totals)
		totals->nr_events++;
	return totals;
}

/* A task that wakes another can be the one to account for a third's time. */
static void tracer__add_runtime(struct tracer *tracer, struct trace_task *task, const struct sample *sample,
				const struct raw_fields *fields)
{
	u64 tid = sample__field_number(sample, fields->number);
	struct thread_totals *totals;

	if (tid != sample__field_number(sample, evsel__field(sample->evsel, "common_pid")))
		task = tasks__find(&tracer->tasks, (s32)tid);
	totals = task && task->comm ? tracer__totals(tracer, task) : NULL;
	if (totals)
		totals->runtime += sample__field_number(sample, fields->values);
}

bool tracer__prints_stack(const struct tracer *tracer, u32 stack)
{
	const struct frames *frames = &tracer->session->frames;
	u32 depth = 0;

	for (; depth < tracer->config->min_stack && stack != EMPTY_STACK;
	     stack = frames__callers(frames, stack))
		depth++;
	return depth == tracer->config->min_stack;
}

static void tracer__report_event(struct tracer *tracer, struct trace_task *task,
				 const struct resolved_sample *resolved, struct event_role *role)
{
	struct thread_totals *totals = tracer__count(tracer, task);
	u32 faults = role->role == ROLE_FAULT ? evsel__faults(resolved->sample->evsel) : 0;

	if (totals) {
		totals->nr_major_faults += faults == FAULTS_MAJOR;
		totals->nr_minor_faults += faults == FAULTS_MINOR;
	}
	if (tracer->config->only_summary || !role->lines_left ||
	    !tracer__prints_stack(tracer, resolved->stack))
		return;
	tracer__announce(tracer);
	if (lines__are_full(&tracer->lines))
		return;
	role->lines_left--;
	if (faults)
		lines__print_fault(&tracer->lines, task, resolved);
	else
		lines__print_event(&tracer->lines, task, resolved, &tracer->syscalls.tables[false],
				   &tracer->call_style);
	lines__end(&tracer->lines);
	lines__print_stack(&tracer->lines, resolved->stack, false);
}

static void tracer__dispatch(struct tracer *tracer, struct trace_task *task,
			     const struct resolved_sample *resolved, struct event_role *role)
{
	switch (role->role) {
	case ROLE_ENTER:
		tracer__enter_call(tracer, task, resolved->sample, &role->fields);
		break;
	case ROLE_EXIT:
		tracer__exit_call(tracer, task, resolved, &role->fields);
		break;
	case ROLE_BLOCKED:
		tracer__find_blocked(tracer, task, resolved, &role->fields);
		break;
	case ROLE_SIGNAL:
		tracer__take_plain_signal(tracer, resolved->sample, &role->fields);
		break;
	case ROLE_STRINGS:
		tracer__add_strings(tracer, task, resolved->sample);
		break;
	case ROLE_RUNTIME:
		tracer__add_runtime(tracer, task, resolved->sample, &role->fields);
		break;
	default:
		if (!toggle__drops(&tracer->toggle, resolved->sample->evsel) && role->role != ROLE_NONE)
			tracer__report_event(tracer, task, resolved, role);
	}
}

static bool ids__have(const u32_vec *ids, s32 id)
{
	vec__for_each(each, ids) {
		if ((s32)*each == id)
			return true;
	}
	return false;
}

bool tracer__ignores(const struct tracer *tracer, s32 pid, s32 tid)
{
	const struct tracer_config *config = tracer->config;
	const u32_vec *ignored = &tracer->selection->ignored_pids;

	if ((config->only_pids.nr || config->only_tids.nr) && !ids__have(&config->only_pids, pid) &&
	    !ids__have(&config->only_tids, tid))
		return true;
	return ids__have(ignored, pid) || ids__have(ignored, tid) ||
	       (config->own_pid && pid == config->own_pid);
}

static void tracer__end_task(struct tracer *tracer, s32 tid)
{
	struct trace_task *task = tasks__find(&tracer->tasks, tid);

	if (task)
		tracer__abandon_call(tracer, task, true);
	tasks__remove(&tracer->tasks, tid);
}

static bool trace_task__has_quit(const struct trace_task *task)
{
	return task->call.syscall && task->call.syscall->row->result == RET_NEVER;
}

/* A thread takes its creator's name. If that one ended while /proc was being read, the process's has to do.
 */
const char *tracer__name(const struct tracer *tracer, s32 pid, const char *comm)
{
	const struct thread *first;

	if (likely(*comm != ':') || !tracer->has_notes)
		return comm;
	first = machine__find_thread(tracer->session->machine, pid);
	return first && first->has_comm ? first->comm : comm;
}

/* Where a thread has an event twice on a CPU, the one that it is first seen with counts. */
static bool trace_task__has_seen(struct trace_task *task, const struct sample *sample)
{
	u64 key = (u64)sample->evsel->index << 32 | (u32)sample->cpu;
	void *id = (void *)(uintptr_t)(sample->id << 1 | 1), *first = intmap__find(&task->event_ids, key);

	if (!first)
		intmap__set(&task->event_ids, key, id);
	return first && first != id;
}

static struct error *tracer__sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct tracer *tracer = container_of(tool, struct tracer, tool);
	const struct sample *sample = resolved->sample;
	struct event_role *role = tracer__role(tracer, sample->evsel);
	struct trace_task *task;

	if (unlikely(role->role == ROLE_NOTES)) {
		tracer__take_note(tracer, resolved);
		return NULL;
	}
	if (tracer__ignores(tracer, sample->pid, sample->tid))
		return NULL;
	tracer->lines.start_time = tracer->lines.start_time ?: sample->time;

	/* The scheduler still speaks of a task after its EXIT record. */
	task = tasks__findnew(&tracer->tasks, resolved->task->has_exited ? sample->tid : sample->pid,
			      sample->tid);
	task->comm = tracer__name(tracer, sample->pid, resolved->task->comm);
	if (unlikely(tracer->has_duplicates) && trace_task__has_seen(task, sample))
		return NULL;
	tracer__dispatch(tracer, task, resolved, role);
	if (unlikely(task->outlives_exit_record ? task->is_detached && trace_task__has_quit(task) :
						  resolved->task->has_exited))
		tracer__end_task(tracer, sample->tid);
	return lines__are_full(&tracer->lines) || tracer->lines.out->write_errno ? &error__finished : NULL;
}

/* ---- Other records ---- */

/* Any task may have lost an exit, an open or a close, so what was known of them is no longer trusted. */
static void tracer__report_loss(struct tracer *tracer, u64 nr)
{
	intmap__for_each(entry, &tracer->tasks.by_tid) {
		struct trace_task *task = entry->value;

		tracer__abandon_call(tracer, task, false);
		task->chunks.len = 0;
		descriptors__forget_all(task->descriptors);
		task->is_loading &= task->is_detached;
	}
	if (!tracer->config->only_summary)
		outbuf__printf(tracer->lines.out, "LOST %" PRIu64 " events!\n", nr);
	tracer->nr_lost_shown += nr;
}

/* The session has already skipped those that are damaged. */
static struct error *tracer__record(struct tool *tool, const struct record *rec,
				    const struct sample *id __maybe_unused)
{
	struct tracer *tracer = container_of(tool, struct tracer, tool);
	struct task_record task;
	struct comm_record comm;
	struct mmap_record mmap;
	struct lost_record lost;

	switch (rec->type) {
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		TRY(task_record__parse(&task, rec));
		if (rec->type == PERF_RECORD_FORK && task.already_running)
			break;
		if (rec->type == PERF_RECORD_EXIT && tracer->has_mappings &&
		    tasks__survive_exit(&tracer->tasks, task.tid))
			break;
		tracer__end_task(tracer, task.tid);
		if (rec->type == PERF_RECORD_FORK)
			tasks__fork(&tracer->tasks, &task);
		break;
	case PERF_RECORD_COMM:
		TRY(comm_record__parse(&comm, rec));
		/* All tasks outside perf's pid namespace have the tid 0, so it does not tell whose exec this
		 * is. */
		if (comm.exec && comm.tid)
			tasks__exec(&tracer->tasks, comm.tid);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		TRY(mmap_record__parse(&mmap, rec));
		tasks__note_mapping(&tracer->tasks, &mmap);
		break;
	case PERF_RECORD_LOST:
		if (!error__discard(lost_record__parse(&lost, rec)))
			tracer__report_loss(tracer, lost.nr);
		break;
	}
	return NULL;
}

/* ---- The whole ---- */

/* The user need not repeat an event's terms. */
static const char *whole_name(const struct evlist *evlist, const char *name)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__is_named(evsel, name))
			return evsel->name;
	}
	return name;
}

static struct error *tracer__init_toggle(struct tracer *tracer)
{
	const struct evlist *evlist = tracer->session->evlist;
	struct toggle_config config = tracer->config->toggle;

	config.on = whole_name(evlist, config.on);
	config.off = whole_name(evlist, config.off);
	return toggle__init(&tracer->toggle, &config, evlist);
}

struct error *tracer__init(struct tracer *tracer, const struct tracer_config *config,
			   const struct selection *selection, struct session *session, struct outbuf *out)
{
	*tracer = (struct tracer){
		.tool = { .record = tracer__record, .sample = tracer__sample, .keeps_exited_names = true },
		.config = config,
		.selection = selection,
		.session = session,
		.summary.config = &config->summary,
		.lines = { &config->style, session, out,
			   tristate__or(config->style.durations, true) &&
				   (selection__has_syscalls(selection) || selection->faults) },
		.call_style = config->call_style,
	};
	evlist__for_each(evsel, session->evlist) {
		tracer->tool.wants_stacks |= evsel__has_callers(evsel) && !config->only_summary;
		tracer->has_mappings |= evsel->attr.mmap || evsel->attr.mmap2;
	}
	tracer->call_style.string_limit = config->call_style.string_limit ?: DEFAULT_STRING_LIMIT;
	tracer->tool.ignores_leaf = !tracer->tool.wants_stacks;
	syscalls__init(&tracer->syscalls, session->arch);
	selection__apply(selection, &tracer->syscalls);
	return tracer__init_toggle(tracer);
}

static void tracer__warn_of_detached(const struct tracer *tracer)
{
	u64 nr = tracer->tasks.nr_detached;

	if (!nr || tracer->has_gaps)
		return;
	log__error(tracer->session->log, LOG_LEVEL_WARNING,
		   error__hint(error__new("the kernel took its events from %" PRIu64
					  " task%s that ran a set-uid or set-gid program: only calls that BPF"
					  " copied are shown from there on, and children have no names",
					  nr, text__plural(nr)),
			       "-a and -G do not lose sight of such a task."));
}

void tracer__forget_unused(struct tracer *tracer)
{
	bool has_summary = tracer->config->only_summary || tracer->config->with_summary;
	struct machine *machine = tracer->session->machine;
	struct strpool old_names __cleanup(strpool__exit) = {};

	if (!machine__is_due_to_forget(machine))
		return;
	session__forget_unused(tracer->session, NULL, has_summary ? NULL : &old_names);
	intmap__for_each(entry, &tracer->tasks.by_tid) {
		struct trace_task *task = entry->value;

		task->comm = machine__keep_name(machine, task->comm);
	}
	tracer->lines.label_comm = NULL;
}

void tracer__finish(struct tracer *tracer)
{
	u64 nr_lost = session__nr_lost(tracer->session) + tracer->session->stats.nr_lost_side_band;

	tracer__announce(tracer);

	/* A ring tells of a loss only before its next record, which may never come. */
	if (nr_lost > tracer->nr_lost_shown)
		tracer__report_loss(tracer, nr_lost - tracer->nr_lost_shown);
	if (tracer->config->only_summary || tracer->config->with_summary)
		summary__print(&tracer->summary, tracer->lines.out);
	if (nr_lost)
		outbuf__printf(tracer->lines.out, "In total, %" PRIu64 " event%s lost.\n", nr_lost,
			       nr_lost == 1 ? " was" : "s were");
	outbuf__drain(tracer->lines.out);
	tracer__warn_of_detached(tracer);
	if (tracer->config->style.wall_clock && !tracer->lines.wall_clock_offset)
		log__warning(tracer->session->log,
			     "the recording has no wall clock, so times count from its start");
}

void tracer__exit(struct tracer *tracer)
{
	lines__exit(&tracer->lines);
	syscalls__exit(&tracer->syscalls);
	vec__exit(&tracer->roles);
	tasks__exit(&tracer->tasks);
	summary__exit(&tracer->summary);
}

void tracer__warn_of_lacks(const struct tracer *tracer, struct log *log)
{
	struct error *lack = NULL;

	if (tracer->has_notes)
		return;
	if (!tracer->has_calls && !tracer->lines.nr)
		lack = error__hint(error__new("the recording has no system calls"),
				   "'perf trace record' makes one that has.");
	else if (tracer->has_calls && !tracer->config->only_summary)
		lack = error__hint(
			error__new(
				"paths, buffers and structures show as addresses: the recording has no copies of them"),
			"This perf's 'perf trace record' makes them.");
	log__error(log, LOG_LEVEL_WARNING, lack);
}
