/* SPDX-License-Identifier: GPL-2.0 */
/* What each of a session's events is for in a trace. */
#pragma once

#include "util/trace/selection.h"

/* A call's number, and its arguments or result; a thread, and its time on a CPU; or a signal, and its code.
 */
struct raw_fields {
	const struct tep_format_field *number, *values;
	bool is_swapped; /* of a call: its raw data is in the opposite byte order */
};

enum role {
	ROLE_UNKNOWN, /* until the event's first sample */
	ROLE_NONE,
	ROLE_NOTES,
	ROLE_ENTER,
	ROLE_EXIT,
	ROLE_BLOCKED,
	ROLE_SIGNAL,  /* where BPF does not report them */
	ROLE_STRINGS, /* of a call, where BPF does not copy them */
	ROLE_RUNTIME,
	ROLE_FAULT,
	ROLE_PRINTED,
};

struct event_role {
	enum role role;
	bool is_helper; /* a note has said that it serves the tracer */
	u64 lines_left;
	struct raw_fields fields;
};

/* Whether it has this name, apart from terms and modifiers. `name` may be NULL. */
bool evsel__is_named(const struct evsel *evsel, const char *name);

/* For a recording, `named` has the events that -e names. Live, it is NULL, and they are the session's first.
 */
void event_role__choose(struct event_role *role, const struct evsel *evsel, const struct selection *selection,
			const struct evlist *named);
