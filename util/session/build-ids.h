/* SPDX-License-Identifier: GPL-2.0 */
/* Which objects a recording needs, and their build ids. */
#pragma once

#include "util/session/session.h"

/* Replaces `ids` by every frame of a sample: its address, its callers, its branches and its data. */
void resolved_sample__list_frames(const struct resolved_sample *resolved, u32_vec *ids);

/* Gathers objects, each once. It borrows them from the session. A zeroed set is empty. */
struct object_set {
	VEC(struct object *) objects; /* in the order in which they came */
	VEC(bool) has;		      /* by object id */
	u32 nr_swept;
	u32_vec frames;
};

/* Adds those that the sample's frames lie in. */
void object_set__add_hits(struct object_set *set, const struct resolved_sample *resolved);

/* Adds those that have been mapped so far. */
void object_set__add_all(struct object_set *set, const struct session *session);
void object_set__exit(struct object_set *set);

/* What a hardware trace touches is not known without decoding it, so everything counts as hit. */
static inline bool session__has_trace(const struct session *session)
{
	return session->stats.nr_by_type[USER_RECORD_AUXTRACE_INFO];
}

/* The name under which lists of build ids have it; not escaped. */
const char *object__listed_path(const struct object *object);

struct listed_object {
	struct build_id id; /* empty if the recording gives none */
	const char *path;
	struct object *object; /* NULL unless the samples were read */
};

typedef VEC(struct listed_object) listed_objects;

/*
 * The recording's own list of build ids; or, with `only_hit` or without such a list, the objects that its
 * samples hit. The result is sorted by path, and borrows from the session.
 */
struct error *session__list_objects(struct session *session, bool only_hit, listed_objects *list)
	__must_check;

/*
 * Caches the objects that a recording's samples hit, with what the servers of option__debuginfod() have for
 * them.
 */
struct error *recording__cache_downloads(const char *path, const char *urls,
					 const struct build_id_cache *cache, struct log *log) __must_check;

/* A line with the build id and the path. */
void listed_object__print(const struct listed_object *listed, struct outbuf *out);
