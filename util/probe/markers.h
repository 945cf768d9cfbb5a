/* SPDX-License-Identifier: GPL-2.0 */
/* SDT markers: places that a program's authors have prepared for probes, and described in its notes. */
#pragma once

#include "util/event/catalog.h"
#include "util/probe/target.h"

struct marker {
	char *name;	 /* "sdt_PROVIDER:MARKER" */
	char *arguments; /* in the assembler's syntax: "-4@%edi 8@-24(%rbp)" */
	u64 address;
	u64 semaphore; /* the program skips the marker while the counter at this address is 0; or 0 */
};

typedef VEC(struct marker) marker_vec;

void elf_file__list_markers(const struct elf_file *file, marker_vec *markers);
void marker_vec__exit(marker_vec *markers);

/* Appends a space and a fetch for each argument. One that cannot be fetched is left out, with a warning. */
void marker__fetch_arguments(const struct marker *marker, const struct probe_target *target,
			     struct outbuf *out);

/*
 * Appends the name of each marker that matches, and the path of its object, for the objects in the build-id
 * cache that are still in their places. `cache` may be NULL.
 */
void cached_markers__find(const struct build_id_cache *cache, const char *glob, string_vec *names,
			  string_vec *paths);

/* Appends all of those. */
void event_catalog__add_markers(struct event_catalog *catalog, const struct build_id_cache *cache);
