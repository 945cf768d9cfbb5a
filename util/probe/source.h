/* SPDX-License-Identifier: GPL-2.0 */
/* What a target's DWARF says of its functions, lines and variables. */
#pragma once

#include "util/symbol/dwarf/globals.h"
#include "util/symbol/dwarf/lines.h"

struct source_unit {
	const struct unit *unit; /* the one with the entries */
	struct line_header files;
	bool has_files, has_statements;
	statement_vec statements;
};

struct probe_source {
	VEC(struct source_unit *) units;
	struct span_map unit_map; /* to indices */
	struct globals *globals;
	struct types types;
};

/* NULL if the object has no DWARF. */
struct probe_source *probe_source__new(struct object *object) __must_check;
void probe_source__delete(struct probe_source *source);

const statement_vec *source_unit__statements(struct source_unit *unit);

/* A file's whole path by its number; "" if there is none. */
const char *source_unit__path(struct source_unit *unit, u64 file);

/* One copy of a function's code: the function itself, or a call of it that was inlined. */
struct instance {
	struct source_unit *unit;
	struct entry entry;
	u64 address; /* at which it is entered */
};

typedef VEC(struct instance) instance_vec;

/* Appends the inlined calls of the functions that `wants` takes, by either of their names. */
void probe_source__find_inlined(struct probe_source *source,
				bool (*wants)(const void *context, const char *name), const void *context,
				instance_vec *instances);

/* Where the function is defined. */
const char *instance__file(const struct instance *instance);
u32 instance__line(const struct instance *instance);

/* Adds its addresses to a map, and finishes that. */
void entry__map_code(const struct entry *entry, struct span_map *map);

/*
 * The function at an address, then the blocks and inlined calls that hold the address, from the outside in.
 */
struct scope_chain {
	struct source_unit *unit;
	VEC(struct entry) entries;
};

/* Fills a zeroed chain, which stays empty if no function is described there. */
void probe_source__find_scopes(struct probe_source *source, u64 address, struct scope_chain *chain);

static inline void scope_chain__exit(struct scope_chain *chain)
{
	vec__exit(&chain->entries);
}

/* Whether `wanted` is the end of the path, from a slash on. */
bool source_path__matches(const char *path, const char *wanted);

/* Reads a source file from where it was compiled or, with ever less of its path, from below `folder`. */
struct error *source_file__read(const char *path, const char *folder, string_vec *lines) __must_check;
