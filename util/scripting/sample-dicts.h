/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sample as Python's dictionaries and lists, with upstream's keys in upstream's order.
 *
 * Whatever depends only on a frame or an event is made once, as a template. A script gets copies of
 * the templates, so it may keep and change what it is given.
 */
#pragma once

#include "util/scripting/libpython.h"
#include "util/scripting/scripting.h"

struct sample_dicts {
	const struct script_host *host;
	PyObject **keys;
	struct intmap names;		   /* strings, by the address of their text */
	struct intmap build_ids;	   /* strings, by the object's id */
	VEC(struct event_template) events; /* by index */
	VEC(struct frame_span) frames;	   /* by the session's id */
	VEC(struct level_template) levels; /* of all those frames */
};

void sample_dicts__init(struct sample_dicts *dicts, const struct script_host *host);
void sample_dicts__exit(struct sample_dicts *dicts);

/* These return new references. */

/* A name whose text lasts as long as the session: that of a task, an object or a symbol. */
PyObject *sample_dicts__name(struct sample_dicts *dicts, const char *name);

PyObject *sample_dicts__callchain(struct sample_dicts *dicts, const struct resolved_sample *resolved);

/* What process_event is given. It takes over the reference to the callchain. */
PyObject *sample_dicts__describe(struct sample_dicts *dicts, const struct resolved_sample *resolved,
				 PyObject *callchain);
