/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a trace needs that the kernel's events do not carry. Notes travel as the raw samples of an event
 * that is never opened, so they are in recordings too, and other tools pass over them.
 */
#pragma once

#include "util/data/sample.h"
#include "util/record/capture.h"

#define NOTES_EVENT "trace:notes"

enum note_kind {
	NOTE_DESCRIPTOR = 1, /* the sample's process has `value` open on `text` */
	NOTE_DESCRIPTOR_CLOEXEC,
	NOTE_STRING_LIMIT,
	NOTE_HIDDEN_SYSCALL, /* `text` is traced only for its effect */
	NOTE_HELPER_EVENT,   /* the event with the index `value` is not there to be printed */
	NOTE_HAS_GAPS,	     /* some of the target's calls go unseen, so descriptors cannot be followed */
};

struct note {
	enum note_kind kind;
	s32 value;
	const char *text; /* or NULL */
};

/* Adds the event to a list that is already open. */
struct evsel *notes__add_event(struct evlist *evlist);

void note__put(const struct note *note, struct evsel *evsel, pid_t pid, struct outbuf *out);
bool note__parse(struct note *note, const struct sample *sample);

/* The descriptors and working directories that the capture's target has now. */
struct error *notes__deliver_descriptors(struct evsel *evsel, const struct capture *capture) __must_check;
