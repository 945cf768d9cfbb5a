// SPDX-License-Identifier: GPL-2.0
/* -b and --buildid-all: adds objects to the recording's list of build ids. */
#include "lib/text.h"
#include "util/inject/pass.h"
#include "util/session/build-ids.h"
#include "util/symbol/cache-manage.h"

struct list_ids {
	struct inject_pass pass;
	struct object_set set;
	size_t nr_listed;
	size_t nr_unknown;
	const char *first_unknown;
};

#define to_list_ids(pass_) container_of(pass_, struct list_ids, pass)

static void list_ids__list(struct list_ids *self, struct object *object)
{
	struct inject *inject = self->pass.inject;
	struct build_id_entry entry = {
		.pid = -1,
		.cpumode = object__is_in_kernel(object) ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
		.id = inject__build_id(inject, object),
		.path = object__listed_path(object),
	};

	if (entry.id.size) {
		inject_output__add_build_id(&inject->output, &entry);
		log__debug(inject->session->log, "%s %s", build_id__text(&entry.id).hex, entry.path);
	} else if (object->kind != OBJECT_FILE ||
		   (object->path[0] == '/' && object__trouble(object) != OBJECT_DAMAGED)) {
		/* A mapped file that is not ELF, such as ld.so.cache, is only data. */
		self->first_unknown = self->first_unknown ?: object->name;
		self->nr_unknown++;
	}
}

static void list_ids__catch_up(struct list_ids *self)
{
	struct inject *inject = self->pass.inject;

	if (inject->config->list_ids == INJECT_ALL || session__has_trace(inject->session))
		object_set__add_all(&self->set, inject->session);
	while (self->nr_listed < self->set.objects.nr)
		list_ids__list(self, self->set.objects.at[self->nr_listed++]);
}

/*
 * The reader of a pipe needs each id before the first sample. In a file, the ids can wait until the end, by
 * when the input may have supplied more of them.
 */
static void list_ids__record(struct inject_pass *pass, const struct record *rec __maybe_unused)
{
	if (pass->inject->output.writer.is_pipe)
		list_ids__catch_up(to_list_ids(pass));
}

static void list_ids__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	object_set__add_hits(&to_list_ids(pass)->set, resolved);
	list_ids__record(pass, resolved->record);
}

static void list_ids__finish(struct inject_pass *pass)
{
	struct list_ids *self = to_list_ids(pass);
	struct log *log = pass->inject->session->log;

	list_ids__catch_up(self);
	if (self->nr_unknown)
		log__warning(log, "found no build id for %zu object%s, such as %s", self->nr_unknown,
			     text__plural(self->nr_unknown), self->first_unknown);

	/* A file may be read when the objects have been rebuilt, so they are put into the build-id cache. */
	vec__for_each(object, &self->set.objects) {
		if (!pass->inject->output.writer.is_pipe)
			log__error(log, LOG_LEVEL_DEBUG, object__cache(*object));
	}
}

static void list_ids__delete(struct inject_pass *pass)
{
	object_set__exit(&to_list_ids(pass)->set);
	free(to_list_ids(pass));
}

struct error *inject_pass__new_list_ids(struct inject *inject, struct inject_pass **pass)
{
	enum inject_scope scope = inject->config->list_ids;

	if (scope == INJECT_NONE)
		return NULL;
	*pass = &xnew(struct list_ids)->pass;
	**pass = (struct inject_pass){
		.wants_stacks = scope == INJECT_HIT,
		.record = list_ids__record,
		.sample = scope == INJECT_HIT ? list_ids__sample : NULL,
		.finish = list_ids__finish,
		.delete = list_ids__delete,
	};
	return NULL;
}
