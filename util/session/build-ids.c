// SPDX-License-Identifier: GPL-2.0
#include "util/session/build-ids.h"

#include "lib/escape.h"
#include "util/symbol/cache-manage.h"
#include "util/symbol/cache.h"
#include "util/symbol/debuginfod.h"

void resolved_sample__list_frames(const struct resolved_sample *resolved, u32_vec *ids)
{
	const struct sample *sample = resolved->sample;

	ids->nr = 0;
	vec__push(ids, resolved->leaf);
	for (u32 i = 0; i < resolved->chain_length; i++)
		vec__push(ids, resolved->chain[i]);
	for (u32 i = 0; i < sample->branches.nr; i++) {
		struct perf_branch_entry branch = sample_branches__entry(&sample->branches, i);

		vec__push(ids, resolved_sample__frame_at(resolved, branch.from));
		vec__push(ids, resolved_sample__frame_at(resolved, branch.to));
	}
	if (sample->addr)
		vec__push(ids, resolved_sample__frame_at(resolved, sample->addr));
}

static void object_set__add(struct object_set *set, struct object *object)
{
	bool *has = vec__slot(&set->has, object->id);

	/* These two kinds have no file. */
	if (!*has && object->kind != OBJECT_ANON && object->kind != OBJECT_RUNTIME &&
	    object->kind != OBJECT_KSYMBOL)
		vec__push(&set->objects, object);
	*has = true;
}

void object_set__add_hits(struct object_set *set, const struct resolved_sample *resolved)
{
	resolved_sample__list_frames(resolved, &set->frames);
	vec__for_each(id, &set->frames) {
		const struct map *map = frames__frame(resolved->frames, *id)->map;

		if (map)
			object_set__add(set, map->object);
	}
}

void object_set__add_all(struct object_set *set, const struct session *session)
{
	for (struct object *object; (object = objects__at(session->machine->objects, set->nr_swept));
	     set->nr_swept++)
		object_set__add(set, object);
}

void object_set__exit(struct object_set *set)
{
	vec__exit(&set->objects);
	vec__exit(&set->has);
	vec__exit(&set->frames);
}

const char *object__listed_path(const struct object *object)
{
	return object->kind == OBJECT_KERNEL ? KERNEL_NAME : object->path;
}

struct hit_finder {
	struct tool tool;
	struct object_set hits;
};

static struct error *hit_finder__sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct hit_finder *finder = container_of(tool, struct hit_finder, tool);

	object_set__add_hits(&finder->hits, resolved);
	return NULL;
}

static struct error *session__list_hits(struct session *session, listed_objects *list)
{
	struct hit_finder finder = {
		.tool = { .sample = hit_finder__sample,
			  .may_lag = true,
			  .never_folds = true,
			  .wants_stacks = true },
	};
	struct error *err = session__run(session, &finder.tool);

	if (session__has_trace(session))
		object_set__add_all(&finder.hits, session);
	vec__for_each(object, &finder.hits.objects)
		vec__push(list, (struct listed_object){ (*object)->build_id, object__listed_path(*object),
							*object });
	object_set__exit(&finder.hits);
	return err;
}

static int listed_object__compare(const void *left, const void *right)
{
	const struct listed_object *a = left, *b = right;

	return strcmp(a->path, b->path) ?: memcmp(a->id.bytes, b->id.bytes, sizeof(a->id.bytes));
}

struct error *session__list_objects(struct session *session, bool only_hit, listed_objects *list)
{
	struct cursor entries = features__body(&session->reader->features, FEATURE_BUILD_ID);
	struct build_id_entry entry;
	size_t nr_kept = 0;

	if (only_hit || !cursor__left(&entries))
		TRY(session__list_hits(session, list));
	while (!only_hit && cursor__left(&entries) && build_id_entry__parse(&entry, &entries))
		vec__push(list, (struct listed_object){ entry.id, entry.path, NULL });

	vec__sort(list, listed_object__compare);
	vec__for_each(listed, list) {
		if (!nr_kept || listed_object__compare(listed, &list->at[nr_kept - 1]))
			list->at[nr_kept++] = *listed;
	}
	list->nr = nr_kept;
	return NULL;
}

void listed_object__print(const struct listed_object *listed, struct outbuf *out)
{
	outbuf__padded(out, build_id__text(&listed->id).hex, -2 * BUILD_ID_MAX_SIZE);
	outbuf__putc(out, ' ');
	outbuf__escaped(out, listed->path);
	outbuf__putc(out, '\n');
}

struct error *recording__cache_downloads(const char *path, const char *urls,
					 const struct build_id_cache *cache, struct log *log)
{
	const struct session_config config = { .input = path, .symbols.cache = cache };
	struct session *session __cleanup(session__putp) = NULL;
	listed_objects list __cleanup(vec__exit) = {};

	TRY(debuginfod__use_servers(urls));
	TRY(session__open(&config, log, &session));
	TRY(session__list_objects(session, true, &list));
	vec__for_each(listed, &list) {
		if (listed->object && listed->object->kind == OBJECT_FILE)
			log__error(log, LOG_LEVEL_DEBUG, object__cache(listed->object));
	}
	return NULL;
}
