/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cache lines that cores contend for: the engine of perf c2c. This is the folder's main header.
 *
 * A load that finds its line modified in another core's cache is a *HITM*. On Arm, the like is a hit in a
 * *peer's* cache. Either means that the line travels between cores. While the samples come they are only
 * added up, by their address, code, thread, CPU and data source. c2c__finish() then picks the lines with
 * contention, and works out the rest for those alone: the *groups* of their accesses, by offset and code, and
 * the fields that lie in them, with whether the threads share the data or only the line (sharing.c).
 *
 *	TRY(c2c__init(&c2c, &config, session));
 *	TRY(session__run(session, &c2c.tool));
 *	c2c__finish(&c2c);
 *	vec__for_each(line, &c2c.shared) ...
 */
#pragma once

#include "util/c2c/access-counts.h"
#include "util/c2c/nodes.h"
#include "util/hist/tuples.h"
#include "util/session/data-places.h"
#include "util/session/session.h"

enum contention {
	CONTENTION_BY_MACHINE,
	CONTENTION_TOTAL,
	CONTENTION_LOCAL,
	CONTENTION_REMOTE,
	CONTENTION_PEER
};

/* What tells the groups of one offset apart. */
enum { GROUP_BY_TID = 1, GROUP_BY_PID = 2, GROUP_BY_CODE = 4, GROUP_BY_OBJECT = 8 };

/* All zero is the default. */
struct c2c_config {
	enum contention contention;
	int group_by;
	bool doubles_lines, shows_all;
};

struct c2c_thread {
	s32 pid, tid;
	const char *comm;
};

/* The samples that agree in all of this but the last three. */
struct c2c_access {
	u32 line, leaf, thread;
	u16 cpu;
	u8 offset;
	u64 classes;
	u64 nr, weight, physical_address;
};

/* Some of the accesses of a line, and their sums. */
struct access_group {
	VEC(const struct c2c_access *) accesses; /* there is at least one */
	struct access_counts counts;
};

enum sharing { SHARING_UNKNOWN, SHARING_TRUE, SHARING_FALSE, SHARING_BOTH };

/* A field; or, where no type is known, an address. */
struct line_field {
	u32 offset, size;  /* of its part in the line; the size is 0 if it is not known */
	char *name, *type; /* empty if unknown */
	struct access_counts counts;
	u32_vec readers, writers;	    /* threads; one that writes is no reader */
	u32_vec reading_code, writing_code; /* a leaf of each function */
};

struct shared_line {
	u64 address; /* in the first process that used it */
	struct access_group all;
	VEC(struct access_group) groups; /* by offset; only those with contention or stores */
	VEC(struct line_field) fields;	 /* by offset */
	enum sharing sharing;
};

struct seen_line {
	u64 address, offset;
	struct object *object; /* or NULL */
	u64 nr_contended;
};

struct c2c {
	struct tool tool;
	struct c2c_config config; /* with its defaults chosen */
	struct session *session;
	u64 contended;	   /* the classes that count as contention */
	u64 remote, local; /* the two classes of that kind, whichever of them count */
	u32 line_size;

	struct access_counts totals;
	VEC(struct shared_line) shared; /* the most contended first */
	VEC(struct c2c_thread) threads;
	struct numa_nodes nodes;

	struct data_places places;
	struct tuples line_keys, thread_keys;
	VEC(struct seen_line) lines;
	VEC(struct c2c_access) accesses;
	struct hashidx access_index;
};

/* Call c2c__exit() whether or not this fails. */
struct error *c2c__init(struct c2c *c2c, const struct c2c_config *config, struct session *session)
	__must_check;
void c2c__finish(struct c2c *c2c);
void c2c__exit(struct c2c *c2c);

/* The mean latency of those that are of one of the classes, and of none of `except`; 0 if there are none. */
u64 access_group__mean_weight(const struct access_group *group, u64 classes, u64 except);

/* sharing.c */
void shared_line__find_fields(struct shared_line *line, struct c2c *c2c);
void line_field__exit(struct line_field *field);
