/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pass is one kind of edit to a recording. Each has a file of its own, and a row in inject.c.
 *
 * Records are copied in the order in which the file has them, unless a pass intercepts them. But each record
 * is given to the session before it is copied, and the session calls the passes' other hooks in time order.
 * It does so when a FINISHED_ROUND record shows that no earlier record can follow. So whatever those hooks
 * write comes before that FINISHED_ROUND in the output, and a reader can still sort it by its time.
 */
#pragma once

#include "util/inject/inject.h"
#include "util/inject/output.h"

struct inject;

/* Embed this in a pass's own state. Any hook but `delete` may be NULL. */
struct inject_pass {
	struct inject *inject;
	bool wants_stacks;

	/* Changes how the output describes an event. */
	void (*edit_event)(struct inject_pass *pass, struct evsel *evsel);

	/*
	 * Called in file order. Returns true if the record must not be copied. `sample` is NULL for a record
	 * that perf wrote, and not the kernel.
	 */
	bool (*intercept)(struct inject_pass *pass, const struct record *rec, const struct sample *sample);

	/* In time order, as for a tool. */
	void (*record)(struct inject_pass *pass, const struct record *rec);
	void (*sample)(struct inject_pass *pass, const struct resolved_sample *resolved);

	void (*finish)(struct inject_pass *pass);
	void (*delete)(struct inject_pass *pass);
};

struct inject {
	struct tool tool;
	const struct inject_config *config;
	struct session *session;
	struct inject_output output;
	VEC(struct inject_pass *) passes;
	struct error *failure; /* set by a sample hook, to end the run */

	struct strpool known_paths;
	VEC(struct build_id) known_ids; /* by the id of the path */
};

/* Each leaves *pass NULL if the configuration does not ask for it. */
typedef struct error *inject_pass_maker(struct inject *inject, struct inject_pass **pass);
inject_pass_maker inject_pass__new_list_ids, inject_pass__new_mmap_ids, inject_pass__new_jit,
	inject_pass__new_callchain, inject_pass__new_itrace, inject_pass__new_sched_stat;

/* Gives the output the events that it does not have yet, as the passes edit them. */
void inject__copy_new_events(struct inject *inject);

/* The id that --known-build-ids gives a path; NULL if none. */
const struct build_id *inject__known_id(struct inject *inject, const char *path);

/* The build id to write for an object; empty if none is to be had. */
struct build_id inject__build_id(struct inject *inject, struct object *object);
