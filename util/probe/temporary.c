// SPDX-License-Identifier: GPL-2.0
#include "util/probe/temporary.h"

#include <errno.h>
#include <signal.h>

#include "lib/text.h"
#include "util/event/tracefs.h"
#include "util/probe/installed.h"
#include "util/probe/markers.h"

struct error *probe_config__translate(const struct probe_config *config, const char *object, const char *text,
				      struct log *log, struct probe_target **target, probe_vec *probes)
{
	struct probe_definition definition __cleanup(probe_definition__exit) = {};
	string_vec names __cleanup(string_vec__exit) = {}, paths __cleanup(string_vec__exit) = {};

	TRY(probe_definition__parse(&definition, text));
	if (object || definition.point.kind != POINT_MARKER) {
		if (!*target)
			TRY(probe_target__open(config, object, log, target));
		return probe_target__translate(*target, &definition, probes);
	}
	cached_markers__find(config->symbols.cache, definition.point.name, &names, &paths);
	for (size_t i = 0; i < paths.nr; i++) {
		struct probe_target *cached __probe_target = NULL;

		if (i && text__equals(paths.at[i], paths.at[i - 1]))
			continue;
		TRY(probe_target__open(config, paths.at[i], log, &cached));
		TRY(probe_target__translate(cached, &definition, probes));
	}
	return paths.nr ? NULL :
			  error__hint(error__new("no object in the build-id cache has the marker %s",
						 definition.point.name),
				      "Name the object, or add it with perf buildid-cache --add.");
}

/* "perf_NAMESPACE_", which the pid follows. */
static char *group_prefix(void)
{
	struct stat namespace = {};

	stat("/proc/self/ns/pid", &namespace);
	return xasprintf("perf_%jx_", (uintmax_t) namespace.st_ino);
}

/* If a run and its janitor were killed together, as with their cgroup, the next run cleans up. */
static void remove_orphans(const char *root, const probe_vec *installed, const char *prefix)
{
	vec__for_each(probe, installed) {
		u64 pid;

		if (text__starts_with(probe->group, prefix) &&
		    text__to_u64(probe->group + strlen(prefix), &pid) && kill((pid_t)pid, 0) &&
		    errno == ESRCH)
			error__discard(probe__remove(root, probe));
	}
}

struct error *temporary_probes__install(struct temporary_probes *self, probe_vec *probes)
{
	probe_vec installed __probe_vec = {};
	char *prefix __free = group_prefix();
	const char *root;

	TRY(tracefs__find(self->tracefs, &root));
	TRY(installed_probes__read(root, &installed));
	remove_orphans(root, &installed, prefix);
	vec__for_each(probe, probes)
		replace_string(&probe->group, xasprintf("%s%d", prefix, getpid()));
	TRY(probes__avoid_taken_names(probes, &installed, true));
	vec__for_each(probe, probes) {
		char *path __free = probe__list_path(root, probe), *removal __free = probe__removal(probe);

		if (probe_vec__is_first_of_event(probes, probe))
			TRY(janitor__plan(&self->janitor, UNDO_APPEND, path, removal));
	}
	return probes__install(root, probes);
}

/* An event is called what perf probe would have called it. */
static struct error *temporary_probes__make(struct probe_maker *maker, const char *text,
					    string_vec *tracepoints, string_vec *names)
{
	struct temporary_probes *self = container_of(maker, struct temporary_probes, maker);
	struct probe_target *target __probe_target = NULL;
	probe_vec probes __probe_vec = {};
	char *object __free = NULL;

	if (text__starts_with(text, "uprobe:")) {
		text += strlen("uprobe:");
		object = xstrndup(text, strcspn(text, ":"));
		if (!*object || !text[strlen(object)])
			return error__hint(error__new("'uprobe:%s' lacks its object or its function", text),
					   "Write it as in uprobe:./server:handle.");
		text += strlen(object) + 1;
	} else if (text__starts_with(text, "kprobe:")) {
		text += strlen("kprobe:");
	}
	TRY(probe_config__translate(&self->config, object, text, self->log, &target, &probes));
	vec__for_each(probe, &probes) {
		if (probe_vec__is_first_of_event(&probes, probe))
			vec__push(names, xasprintf("%s:%s", probe->group, probe->event));
	}
	TRY(temporary_probes__install(self, &probes));
	vec__for_each(probe, &probes) {
		if (probe_vec__is_first_of_event(&probes, probe))
			vec__push(tracepoints, xasprintf("%s/%s", probe->group, probe->event));
	}
	return NULL;
}

void temporary_probes__init(struct temporary_probes *self, const char *tracefs,
			    const struct build_id_cache *cache, struct log *log)
{
	*self = (struct temporary_probes){ .maker.make = temporary_probes__make,
					   .tracefs = tracefs,
					   .config.symbols.cache = cache,
					   .log = log };
}

void temporary_probes__exit(struct temporary_probes *self)
{
	janitor__exit(&self->janitor);
}
