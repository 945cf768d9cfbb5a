// SPDX-License-Identifier: GPL-2.0
/* Leads each record through the session and the passes to the output. */
#include "lib/text.h"
#include "util/inject/pass.h"
#include "util/session/build-ids.h"
#include "util/symbol/cache-manage.h"

/* In the order in which they see a record. */
static inject_pass_maker *const pass_makers[] = {
	inject_pass__new_list_ids,  inject_pass__new_mmap_ids, inject_pass__new_jit,
	inject_pass__new_callchain, inject_pass__new_itrace,   inject_pass__new_sched_stat,
};

#define inject__for_each_hook(pass, inject, hook) \
	vec__for_each(pass, &(inject)->passes)    \
		if ((*pass)->hook)

static struct error *inject__learn_id(struct inject *inject, const char *pair)
{
	char *copy __free = xstrdup(pair), *path = copy;
	const char *text = strsep(&path, " \t");
	struct build_id id;

	/* As buildid-list prints an object that has none. */
	if (pair[0] == '/' || pair[0] == '[')
		return NULL;
	if (!path || !build_id__parse(&id, text))
		return error__usage("--known-build-ids: '%s' is not a build id, a space and a path", pair);
	path = text__trim(path);
	*vec__slot(&inject->known_ids, strpool__id(&inject->known_paths, path, strlen(path))) = id;
	return NULL;
}

const struct build_id *inject__known_id(struct inject *inject, const char *path)
{
	u32 index = strpool__id(&inject->known_paths, path, strlen(path));

	return index < inject->known_ids.nr ? &inject->known_ids.at[index] : NULL;
}

struct build_id inject__build_id(struct inject *inject, struct object *object)
{
	const struct build_id *known = inject__known_id(inject, object__listed_path(object));

	return known ? *known : object__identify(object);
}

/* The session reports an entry that is damaged. */
static void inject__carry_build_ids(struct inject *inject, struct cursor entries)
{
	struct build_id_entry entry;

	while (cursor__left(&entries) && build_id_entry__parse(&entry, &entries)) {
		entry.id = *(inject__known_id(inject, entry.path) ?: &entry.id);
		inject_output__add_build_id(&inject->output, &entry);
	}
}

void inject__copy_new_events(struct inject *inject)
{
	for (struct evsel *evsel; (evsel = inject_output__next_event(&inject->output));) {
		inject__for_each_hook(pass, inject, edit_event)
			(*pass)->edit_event(*pass, evsel);
	}
}

static struct error *inject__deliver_record(struct tool *tool, const struct record *rec,
					    const struct sample *id __maybe_unused)
{
	struct inject *inject = container_of(tool, struct inject, tool);

	inject__for_each_hook(pass, inject, record)
		(*pass)->record(*pass, rec);
	return NULL;
}

static struct error *inject__deliver_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct inject *inject = container_of(tool, struct inject, tool);

	inject__for_each_hook(pass, inject, sample)
		(*pass)->sample(*pass, resolved);
	TRY(take(inject->failure));
	return inject_output__drain(&inject->output, false);
}

/* Of the records that the session skips and reports, these are the ones that would stop another reader. */
static bool record__is_damaged(const struct record *rec, struct evsel *evsel, struct sample *sample)
{
	struct mmap_record mmap;
	struct comm_record comm;
	struct task_record task;

	if (error__discard(sample__parse(sample, rec, evsel)))
		return true;
	if (rec->type == PERF_RECORD_MMAP || rec->type == PERF_RECORD_MMAP2)
		return error__discard(mmap_record__parse(&mmap, rec));
	if (rec->type == PERF_RECORD_FORK || rec->type == PERF_RECORD_EXIT)
		return error__discard(task_record__parse(&task, rec));
	return rec->type == PERF_RECORD_COMM && error__discard(comm_record__parse(&comm, rec));
}

static void inject__copy(struct inject *inject, const struct record *rec)
{
	struct evsel *evsel =
		record__is_from_kernel(rec) ? evlist__event_of(inject->session->evlist, rec) : NULL;
	struct inject_output *output = &inject->output;
	struct sample sample;

	if (evsel && record__is_damaged(rec, evsel, &sample))
		return;
	if (evsel && rec->type == PERF_RECORD_SAMPLE)
		inject_output__note_time(output, sample.time);

	inject__for_each_hook(pass, inject, intercept) {
		if ((*pass)->intercept(*pass, rec, evsel ? &sample : NULL))
			return;
	}
	if (rec->type == USER_RECORD_HEADER_BUILD_ID)
		inject__carry_build_ids(inject, cursor__over(rec->data, rec->size));
	else
		inject_output__copy(output, rec);
}

static struct error *inject__see_record(struct tool *tool, const struct record *rec)
{
	if (unlikely(rec->type == USER_RECORD_HEADER_ATTR))
		inject__copy_new_events(container_of(tool, struct inject, tool));
	return NULL;
}

/* What the passes write about a record, or about the samples that it releases, comes before the record. */
static struct error *inject__pass_on_record(struct tool *tool, const struct record *rec)
{
	struct inject *inject = container_of(tool, struct inject, tool);

	/* A type that we do not know may mean something to the next reader. */
	if (likely(record_type__name(rec->type)))
		inject__copy(inject, rec);
	else
		inject_output__copy(&inject->output, rec);
	return inject_output__drain(&inject->output, rec->type == USER_RECORD_FINISHED_ROUND);
}

static struct error *inject__add_passes(struct inject *inject)
{
	array__for_each(maker, pass_makers) {
		struct inject_pass *pass = NULL;

		TRY((*maker)(inject, &pass));
		if (!pass)
			continue;
		pass->inject = inject;
		vec__push(&inject->passes, pass);
		inject->tool.wants_stacks |= pass->wants_stacks;
		if (pass->sample)
			inject->tool.sample = inject__deliver_sample;
	}
	return NULL;
}

static void inject__exit(struct inject *inject)
{
	vec__for_each(pass, &inject->passes)
		(*pass)->delete (*pass);
	vec__exit(&inject->passes);
	inject_output__exit(&inject->output);
	strpool__exit(&inject->known_paths);
	vec__exit(&inject->known_ids);
}

struct error *inject__run(const struct inject_config *config, struct session *session)
{
	struct inject inject __cleanup(inject__exit) = {
		.tool = { .never_folds = true,
			  .raw = inject__see_record,
			  .after_raw = inject__pass_on_record,
			  .record = inject__deliver_record,
			  .keeps_unknown = true },
		.config = config,
		.session = session,
	};

	vec__for_each(pair, &config->known_ids)
		TRY(inject__learn_id(&inject, *pair));
	TRY(inject__add_passes(&inject));
	TRY(inject_output__open(&inject.output, config->output, session->reader, session->log));

	inject__copy_new_events(&inject);
	TRY(inject_output__begin(&inject.output));
	inject__carry_build_ids(&inject, features__body(&session->reader->features, FEATURE_BUILD_ID));
	TRY(session__run(session, &inject.tool));

	inject__for_each_hook(pass, &inject, finish)
		(*pass)->finish(*pass);
	return inject_output__finish(&inject.output);
}
