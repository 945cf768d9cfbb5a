/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a trace needs that the kernel's events do not carry. Notes travel as the raw samples of an event
 * that is never opened, so they are in recordings too, and other tools pass over them. Their kinds
 * are in copies.h.
 */
#pragma once

#include "util/data/sample.h"
#include "util/record/capture.h"
#include "util/trace/copies.h"

#define NOTES_EVENT "trace:notes"
#define REPORTS_EVENT "trace:reports" /* the notes that BPF sends */

/* Calls that perf has read from outside (call-reader.h), in the layout of the two tracepoints: */
#define ENTRY_EVENT "trace:entry"
#define EXIT_EVENT "trace:exit"
#define BLOCKED_EVENT "trace:blocked" /* the entry of a call that was under way when the trace began */

struct note {
	enum note_kind kind;
	s32 value;
	const char *text; /* or NULL */
};

/* Adds an event that is never opened to a list that is already open, or empty. */
struct evsel *evlist__add_unopened(struct evlist *evlist, const char *name);

/* Appends a sample of such an event. `sample` has all but the event, its id and the raw data. */
void evsel__put_raw_sample(struct evsel *evsel, struct sample *sample, const void *raw, size_t size,
			   struct outbuf *out);

void note__put(const struct note *note, struct evsel *evsel, pid_t pid, struct outbuf *out);
bool note__parse(struct note *note, const struct sample *sample);

/* The descriptors and working directories that the scope's processes have now. */
struct error *notes__deliver_descriptors(struct evsel *evsel, const struct event_scope *scope,
					 struct record_sink *sink) __must_check;

/* What /proc says that a descriptor refers to, or NULL. The caller frees it. */
char *process__descriptor(pid_t pid, s32 fd) __must_check;
