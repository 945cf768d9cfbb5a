// SPDX-License-Identifier: GPL-2.0
#include "util/trace/calls.h"

#include <traceevent/event-parse.h>

#include "lib/text.h"
#include "util/record/workload.h"
#include "util/trace/effects.h"
#include "util/trace/events.h"

/* The raw data from a field on, in the recording's byte order. */
static inline struct cursor raw_from(const struct sample *sample, const struct raw_fields *fields,
				     const struct tep_format_field *field)
{
	struct cursor in = cursor__over(sample->raw.data, sample->raw.size);

	in.swap = fields->is_swapped;
	cursor__skip(&in, (u32)field->offset);
	return in;
}

/* The number and the result are the kernel's longs. */
static inline s64 read_long(const struct sample *sample, const struct raw_fields *fields,
			    const struct tep_format_field *field)
{
	struct cursor in = raw_from(sample, fields, field);

	return field->size == sizeof(u64) ? (s64)cursor__u64(&in) : (s32)cursor__u32(&in);
}

/* Finds the copies after the tracepoint's own fields. Returns the caller's enum caller_flag bits. */
static __always_inline u8 tracer__read_appendix(const struct tracer *tracer, const struct trace_task *task,
						const struct sample *sample, const struct raw_fields *fields,
						struct cursor *copies)
{
	struct cursor in = raw_from(sample, fields, fields->values);
	const struct arch *arch = tracer->session->arch;
	struct copies_header header;

	cursor__skip(&in, (u32)fields->values->size);
	cursor__copy(&in, &header, sizeof(header));
	if (header.magic != COPIES_MAGIC) {
		*copies = cursor__over(NULL, 0);
		return task->is_compat && arch && arch->word_size == sizeof(u64) ? CALLER_COMPAT : 0;
	}
	*copies = cursor__over(in.next, header.size <= cursor__left(&in) ? header.size : 0);
	return header.caller;
}

static bool tracer__shows(const struct tracer *tracer, const struct trace_task *task)
{
	return task->call.syscall->is_shown && !tracer->toggle.is_closed && !task->is_off_paths;
}

static bool tracer__is_off_paths(const struct tracer *tracer, const struct trace_task *task)
{
	const struct path_filter *paths = &tracer->selection->paths;

	return paths->names.nr && !path_filter__match(paths, &task->call, task->descriptors);
}

/* Where the exit decides whether a call is printed, there can be no line before it. */
static bool tracer__prints_entries(const struct tracer *tracer)
{
	const struct tracer_config *config = tracer->config;

	return !config->only_summary && !config->only_failures && !config->only_successes &&
	       !config->min_duration && !config->min_stack;
}

/* Gives the call what its task has gathered for printing it. */
static void tracer__prepare_call(const struct tracer *tracer, struct trace_task *task)
{
	task->call.chunks = cursor__over(task->chunks.data, task->chunks.len);
	task->call.descriptors = tracer->has_gaps ? NULL : task->descriptors;
}

void tracer__announce(struct tracer *tracer)
{
	struct trace_task *task = take(tracer->unprinted);

	if (!task)
		return;
	tracer__prepare_call(tracer, task);
	lines__print_begun(&tracer->lines, task);
	task->is_announced = true;
}

static void tracer__print_call(struct tracer *tracer, struct trace_task *task, const struct sample *exit)
{
	if (tracer->unprinted == task)
		tracer->unprinted = NULL;
	tracer__announce(tracer);
	tracer__prepare_call(tracer, task);
	lines__print_call(&tracer->lines, task, exit);
}

void tracer__abandon_call(struct tracer *tracer, struct trace_task *task, bool has_died)
{
	if (!task->in_call)
		return;
	if (has_died && (tracer->unprinted == task || task->is_announced))
		tracer__print_call(tracer, task, NULL);
	else if (tracer->unprinted == task)
		tracer__announce(tracer);
	trace_task__leave_call(task);
}

static void read_args(struct call *call, const struct sample *sample, const struct raw_fields *fields)
{
	struct cursor in = raw_from(sample, fields, fields->values);
	bool is_wide = fields->values->size == sizeof(call->args);
	bool is_narrow = call->abi && call->abi->arch->word_size == sizeof(u32);

	array__for_each(arg, call->args) {
		*arg = is_wide ? cursor__u64(&in) : cursor__u32(&in);
		*arg = is_narrow ? (u32)*arg : *arg;
	}
}

void tracer__enter_call(struct tracer *tracer, struct trace_task *task, const struct sample *sample,
			const struct raw_fields *fields)
{
	struct cursor copies;
	bool is_compat = tracer__read_appendix(tracer, task, sample, fields, &copies) & CALLER_COMPAT;
	struct call *call = &task->call;

	tracer__abandon_call(tracer, task, false);
	call__init(call, &tracer->syscalls.tables[is_compat], read_long(sample, fields, fields->number),
		   &tracer->call_style);
	read_args(call, sample, fields);
	if (task->early_copies.len && task->early_number == call->number)
		copies = cursor__over(task->early_copies.data, task->early_copies.len);
	trace_task__keep_copies(task, copies);
	task->in_call = true;
	task->entry_time = sample->time;
	task->entry_cpu = sample->cpu;
	task->is_off_paths = tracer__is_off_paths(tracer, task);

	if (tracer__shows(tracer, task)) {
		tracer__count(tracer, task);
		tracer__announce(tracer);
		tracer->unprinted = tracer__prints_entries(tracer) ? task : NULL;
	}
	call__begin_effect(call, task->descriptors);
	if (call->syscall->row->result == RET_NEVER)
		tracer__abandon_call(tracer, task, true);
}

/* The thread may have been seen to enter the call after all, between the start and the look at it. */
void tracer__find_blocked(struct tracer *tracer, struct trace_task *task,
			  const struct resolved_sample *resolved, const struct raw_fields *fields)
{
	u64 nr_lines;

	if (!task->in_call) {
		tracer__enter_call(tracer, task, resolved->sample, fields);
		task->was_blocked = task->in_call;
	}
	if (tracer->unprinted != task)
		return;
	nr_lines = tracer->lines.nr;
	tracer__announce(tracer);
	if (tracer->lines.nr > nr_lines)
		lines__print_stack(&tracer->lines, resolved->stack, true);
}

/* The kernel fires a call's own tracepoint before or after the common one, whichever was opened first. */
void tracer__add_strings(struct tracer *tracer, struct trace_task *task, const struct sample *sample)
{
	struct outbuf *pieces = &task->early_copies;

	pieces->len = 0;
	task->early_number = sample__syscall_strings(sample, &tracer->syscalls.tables[false], pieces);
	if (task->in_call && task->call.number == task->early_number)
		trace_task__keep_copies(task, cursor__over(pieces->data, pieces->len));
}

/* A return from a signal handler loses its number, and an exec can change the numbering. */
static bool trace_task__is_leaving(const struct trace_task *task, s64 number)
{
	return task->in_call &&
	       (task->call.number == number || number < 0 || task->call.syscall->row->result == RET_EXEC);
}

static bool tracer__prints_exit(const struct tracer *tracer, const struct call *call, u64 duration, u32 stack)
{
	const struct tracer_config *config = tracer->config;

	return !config->only_summary && (!config->only_failures || call__errno(call)) &&
	       (!config->only_successes || !call__errno(call)) &&
	       (!config->min_duration || (double)duration > config->min_duration * NSEC_PER_MSEC) &&
	       tracer__prints_stack(tracer, stack);
}

/* A new task starts by returning from its parent's call. */
static bool trace_task__is_starting(const struct trace_task *task)
{
	const struct syscall_row *row = task->call.syscall->row;

	return !task->in_call && !task->call.result && row->result == RET_PID &&
	       (row->classes & CLASS_PROCESS);
}

static void tracer__report_exit(struct tracer *tracer, struct trace_task *task,
				const struct resolved_sample *resolved)
{
	u64 time = resolved->sample->time, duration = task->in_call ? time - min(time, task->entry_time) : 0;
	struct thread_totals *totals = tracer__count(tracer, task);
	u64 nr_lines;

	if (totals && !trace_task__is_starting(task))
		thread_totals__add_call(totals, &task->call, trace_task__saw_entry(task) ? &duration : NULL);
	if (!tracer__prints_exit(tracer, &task->call, duration, resolved->stack))
		return;
	if (tracer->unprinted != task)
		tracer__announce(tracer);
	nr_lines = tracer->lines.nr;
	tracer__print_call(tracer, task, resolved->sample);
	if (tracer->lines.nr > nr_lines)
		lines__print_stack(&tracer->lines, resolved->stack, true);
}

/* While it looks for the command along PATH, the task is still ours. */
static void tracer__drop_own_attempt(struct tracer *tracer, struct trace_task *task)
{
	if (task->totals && task->call.syscall->is_shown)
		task->totals->nr_events--;
	if (tracer->unprinted == task)
		tracer->unprinted = NULL;
	if (!tracer->lines.nr)
		tracer->lines.start_time = 0;
}

void tracer__exit_call(struct tracer *tracer, struct trace_task *task, const struct resolved_sample *resolved,
		       const struct raw_fields *fields)
{
	const struct sample *sample = resolved->sample;
	struct cursor copies;
	u8 caller = tracer__read_appendix(tracer, task, sample, fields, &copies);
	bool is_compat = caller & CALLER_COMPAT;
	s64 number = read_long(sample, fields, fields->number);
	struct call *call = &task->call;

	if (!trace_task__is_leaving(task, number)) {
		tracer__abandon_call(tracer, task, false);
		call__init(call, &tracer->syscalls.tables[is_compat], number, &tracer->call_style);
	}
	call->result = read_long(sample, fields, fields->values);
	call->has_result = true;
	call->has_foreign_pids = caller & CALLER_NESTED;
	call->is_injected = caller & CALLER_INJECTED;
	if (task->in_call)
		call->at_exit = copies;

	/* A path in a page that was not resident comes only now. */
	if (task->is_off_paths || !task->in_call)
		task->is_off_paths = tracer__is_off_paths(tracer, task);

	if (call->syscall->row->result == RET_EXEC && call->result && text__equals(task->comm, WORKLOAD_COMM))
		tracer__drop_own_attempt(tracer, task);
	else if (tracer__shows(tracer, task))
		tracer__report_exit(tracer, task, resolved);
	else if (tracer->unprinted == task)
		tracer__announce(tracer);

	if (task->in_call && !call->is_injected)
		call__apply_effect(call, &task->descriptors);
	if (task->is_detached && call->syscall->row->result == RET_EXEC && !call->result)
		tasks__exec(&tracer->tasks, task->tid); /* no record tells of it */
	trace_task__leave_call(task);
}
