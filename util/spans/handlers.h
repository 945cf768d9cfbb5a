/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tool that gives the samples of each tracepoint to a function of its own.
 *
 *	static const struct span_handler handlers[] = {
 *		{ "irq:softirq_entry", take_entry, { "vec" } },
 *		{},
 *	};
 *
 * take_entry() then reads the field with span_sample__number(sample, 0).
 */
#pragma once

#include "util/data/tracepoint.h"
#include "util/session/session.h"

#define MAX_SPAN_FIELDS 6

struct span_sample;
struct span_tool;

struct span_handler {
	const char *event; /* a glob for a tracepoint's own name, or for what another event is called */
	void (*handle)(struct span_tool *tool, const struct span_sample *sample);
	const char *fields[MAX_SPAN_FIELDS]; /* one that an event lacks reads as 0 */
	int kind;			     /* for a function that takes several events */
};

struct span_binding {
	bool is_known;
	const struct span_handler *handler; /* or NULL */
	const struct tep_format_field *fields[MAX_SPAN_FIELDS];
};

struct span_sample {
	const struct resolved_sample *resolved;
	const struct sample *sample;
	const struct span_binding *binding;
};

/* Embed it, and set any other hooks and flags of `tool` after span_tool__init(). */
struct span_tool {
	struct tool tool;
	const struct span_handler *handlers;
	VEC(struct span_binding) bindings; /* by event */
	u64 nr_samples;
};

void span_tool__init(struct span_tool *tool, const struct span_handler *handlers);
void span_tool__exit(struct span_tool *tool);

/*
 * Runs over a recording. It fails unless that has one of the events, and names the command that records them.
 */
struct error *span_tool__read(struct span_tool *tool, struct session *session, const char *recorder)
	__must_check;

static inline u64 span_sample__number(const struct span_sample *sample, u32 field)
{
	return sample__field_number(sample->sample, sample->binding->fields[field]);
}

/* The caller frees it. It is escaped. */
char *span_sample__text(const struct span_sample *sample, u32 field) __must_check;
