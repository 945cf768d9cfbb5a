// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer-notes.h"

#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/trace/calls.h"
#include "util/trace/decode/decode.h"
#include "util/trace/notes.h"

#define SIGNAL_KILL 9
#define SIGINFO_HEAD_SIZE 12 /* up to its code */

static void tracer__take_setting(struct tracer *tracer, const struct sample *sample)
{
	struct outbuf name __outbuf = {};
	struct note note;

	if (!note__parse(&note, sample))
		return;
	tracer->has_notes = true;
	switch (note.kind) {
	case NOTE_DESCRIPTOR:
	case NOTE_DESCRIPTOR_CLOEXEC:
		print_bare(note.text, strlen(note.text), &name);
		descriptors__set(tasks__findnew(&tracer->tasks, sample->pid, sample->pid)->descriptors,
				 note.value, outbuf__str(&name), note.kind == NOTE_DESCRIPTOR_CLOEXEC);
		break;
	case NOTE_STRING_LIMIT:
		tracer->call_style.string_limit = tracer->config->call_style.string_limit ?: (u32)note.value;
		break;
	case NOTE_HIDDEN_SYSCALL:
		syscalls__for_each(call, &tracer->syscalls) {
			if (call->name && !tracer->selection->included.nr &&
			    text__equals(call->name, note.text))
				call->is_shown = false;
		}
		break;
	case NOTE_HELPER_EVENT:
		if (evlist__at(tracer->session->evlist, (u32)note.value))
			vec__slot(&tracer->roles, (u32)note.value)->is_helper = true;
		break;
	case NOTE_HAS_GAPS:
		tracer->has_gaps = true;
		break;
	case NOTE_HAS_DUPLICATES:
		tracer->has_duplicates = true;
		break;
	case NOTE_WALL_CLOCK:
		text__to_u64(note.text, &tracer->lines.wall_clock_offset);
		break;
	default:
		break;
	}
}

static void tracer__take_chunk(struct tracer *tracer, const struct sample *sample, struct cursor in)
{
	struct chunk_note chunk;
	struct trace_task *task;

	cursor__copy(&in, &chunk, sizeof(chunk));
	if (!cursor__has_array(&in, chunk.size, 1) || tracer__ignores(tracer, sample->pid, sample->tid))
		return;
	task = tasks__findnew(&tracer->tasks, sample->pid, sample->tid);
	outbuf__write(&task->chunks, sample->raw.data, sizeof(chunk) + chunk.size);
}

static bool tracer__shows_note(const struct tracer *tracer, const struct task_note *note)
{
	const struct selection *selection = tracer->selection;

	return tristate__or(selection->signals, true) && !tracer->config->only_summary &&
	       !tracer->toggle.is_closed && !tracer__ignores(tracer, (s32)note->pid, (s32)note->tid) &&
	       (note->kind == NOTE_END || !(selection->hidden_signals & BIT((note->status - 1U) % 64)));
}

/* Returns whether it got a line. */
static bool tracer__report_task(struct tracer *tracer, const struct sample *sample,
				const struct task_note *note, size_t info_size)
{
	const struct thread *thread =
		machine__thread(tracer->session->machine, (s32)note->pid, (s32)note->tid);
	struct trace_task *task = tasks__find(&tracer->tasks, (s32)note->tid);

	if (!tracer__shows_note(tracer, note))
		return false;
	if (task && note->kind == NOTE_END)
		tracer__abandon_call(tracer, task, true);
	tracer__announce(tracer);
	if (lines__are_full(&tracer->lines))
		return false;
	tracer->lines.start_time = tracer->lines.start_time ?: sample->time;
	lines__print_task_note(&tracer->lines, tracer__name(tracer, (s32)note->pid, thread->comm), sample,
			       note, info_size);
	return true;
}

void tracer__take_note(struct tracer *tracer, const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct cursor in = cursor__over(sample->raw.data, sample->raw.size), first = in;
	u32 kind = cursor__u32(&first);
	struct task_note note;

	if (kind == NOTE_CHUNK) {
		tracer__take_chunk(tracer, sample, in);
	} else if (kind == NOTE_SIGNAL || kind == NOTE_STOP || kind == NOTE_END) {
		cursor__copy(&in, &note, sizeof(note));
		if (!in.overrun && tracer__report_task(tracer, sample, &note, sizeof(note.info)) &&
		    kind == NOTE_SIGNAL && sample->tid == (s32)note.tid)
			lines__print_stack(&tracer->lines, resolved->stack, true);
	} else {
		tracer__take_setting(tracer, sample);
	}
}

/* Each thread of a process that is ending gets a SIGKILL, whatever the cause was. */
void tracer__take_plain_signal(struct tracer *tracer, const struct sample *sample,
			       const struct raw_fields *fields)
{
	u32 signal = sample__field_number(sample, fields->number);
	const struct task_note note = { NOTE_SIGNAL,
					(s32)signal,
					sample->pid,
					sample->tid,
					{ signal, 0, sample__field_number(sample, fields->values) } };

	if (signal != SIGNAL_KILL)
		tracer__report_task(tracer, sample, &note, SIGINFO_HEAD_SIZE);
}
