// SPDX-License-Identifier: GPL-2.0
/* The records that the kernel would have written. */
#include <sys/ptrace.h>

#include "lib/file.h"
#include "util/trace/ptrace/tracees.h"
#include "util/trace/source-parts.h"

static struct sample tracees__sample_id(const struct tracees *tracees, struct thread_id thread)
{
	struct evsel *evsel = evlist__at(tracees->ptracer->capture.evlist, 0);

	return (struct sample){ evsel,	   .id = evsel->ids.at[0], .pid = thread.pid, .tid = thread.tid,
				.cpu = -1, .time = tracees->time };
}

void tracees__put_task(struct tracees *tracees, u32 type, struct thread_id thread, pid_t parent)
{
	struct sample id = tracees__sample_id(tracees, thread);
	const struct tracee *known = intmap__find(&tracees->by_tid, (u32)parent);
	const struct task_record task = { thread.pid, known ? known->call.thread.pid : parent, thread.tid,
					  parent, id.time };

	task_record__put(&task, type, &id, &tracees->records);
}

void tracees__put_name(struct tracees *tracees, struct thread_id thread, bool is_exec)
{
	char *name __free = file__read_text("/proc/%d/task/%d/comm", thread.pid, thread.tid);
	struct sample id = tracees__sample_id(tracees, thread);

	comm_record__put(&(struct comm_record){ thread.pid, thread.tid, is_exec, name ?: "" }, &id,
			 &tracees->records);
}

/* Gives the mappings in a description the present time, and drops the rest of it. */
struct mapping_sink {
	struct record_sink sink;
	struct tracees *tracees;
};

static struct error *mapping_sink__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct tracees *tracees = container_of(sink, struct mapping_sink, sink)->tracees;

	for (size_t at = 0; at < size;) {
		struct record rec = record__at((const u8 *)records + at);
		struct mmap_record mmap;
		struct sample id;

		at += rec.size;
		if (rec.type != PERF_RECORD_MMAP2)
			continue;
		TRY(mmap_record__parse(&mmap, &rec));
		id = tracees__sample_id(tracees, (struct thread_id){ mmap.pid, mmap.tid });
		mmap_record__put(&mmap, &id, &tracees->records);
	}
	return NULL;
}

static void tracees__update_mappings(struct tracees *tracees, struct tracee *tracee)
{
	struct thread_id thread = tracee->call.thread;
	struct tracee *first = intmap__find(&tracees->by_tid, (u32)thread.pid) ?: tracee;
	struct mapping_sink mappings = { { mapping_sink__deliver }, tracees };
	struct synth synth __cleanup(synth__exit) = { &mappings.sink, tracees->ptracer->capture.evlist };
	struct thread_map threads __cleanup(thread_map__exit) = {};

	if (first->mappings_version == tracees->mappings_version)
		return;
	first->mappings_version = tracees->mappings_version;
	thread_map__add(&threads, thread.pid, thread.tid);
	log__error(tracees->source->log, LOG_LEVEL_WARNING, synth__tasks(&synth, &threads));
}

void tracees__put_report(struct tracees *tracees, struct tracee *tracee, struct evsel *evsel)
{
	struct registers registers;
	bool has_stack = evsel__has_user_stack(evsel) && (!tracee->syscall || tracee->syscall->is_shown) &&
			 registers__read_stopped(&registers, tracee->call.thread.tid);

	if (has_stack)
		tracees__update_mappings(tracees, tracee);
	call_reader__put(tracees->reader, evsel, tracees->time, has_stack ? &registers : NULL,
			 &tracees->records);
}

void tracees__put_note(struct tracees *tracees, struct tracee *tracee, enum note_kind kind, int status)
{
	struct thread_id thread = tracee->call.thread;
	struct task_note note = { kind, status, thread.pid, thread.tid };
	siginfo_t info = {};

	if (tracee->is_ours || !trace_source__wants_signals(tracees->source))
		return;
	if (kind == NOTE_SIGNAL)
		ptrace(PTRACE_GETSIGINFO, thread.tid, NULL, &info);
	memcpy(note.info, &info, sizeof(note.info));
	call_reader__copy_note(tracees->reader, &note);
	tracees__put_report(tracees, tracee,
			    kind == NOTE_SIGNAL ? tracees->source->reports : tracees->source->notes);
}
