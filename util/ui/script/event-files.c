// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/event-files.h"

#include "lib/text.h"

static bool event_files__have(const event_files *files, const char *path)
{
	vec__for_each(each, files) {
		if (*each && text__equals((*each)->path, path))
			return true;
	}
	return false;
}

static char *event_files__choose_path(const event_files *files, const char *recording,
				      const struct evsel *evsel)
{
	char *name __free = xstrdup(evsel->name), *path;

	for (char *slash = name; (slash = strchr(slash, '/'));)
		*slash = '_';
	path = xasprintf("%s.%s.dump", recording, name);
	for (u32 number = 2; event_files__have(files, path); number++)
		replace_string(&path, xasprintf("%s.%s.%u.dump", recording, name, number));
	return path;
}

struct error *event_files__add(event_files *files, const struct reader *reader, const struct evsel *evsel)
{
	struct event_file *added;

	if (evsel__is_dummy(evsel)) {
		vec__push(files, NULL);
		return NULL;
	}
	added = xnew(struct event_file);
	added->path = event_files__choose_path(
		files, text__equals(reader->path, "-") ? "perf.data" : reader->path, evsel);
	vec__push(files, added);
	return output_file__open(
		&added->file,
		&(struct output_file_config){ .path = added->path, .links = FOLLOW_UNPLANTED_LINKS });
}

struct error *event_files__commit(event_files *files, struct log *log)
{
	vec__for_each(each, files) {
		struct event_file *file = *each;

		if (!file)
			continue;
		TRY(output_file__commit(&file->file));
		log__warning(log, "wrote %" PRIu64 " sample%s to %s (%.3f MB)", file->nr_samples,
			     text__plural(file->nr_samples), file->path,
			     (double)outbuf__position(file->file.out) / MB);
	}
	return NULL;
}

void event_files__exit(event_files *files)
{
	vec__for_each(each, files) {
		if (!*each)
			continue;
		output_file__exit(&(*each)->file);
		free((*each)->path);
		free(*each);
	}
	vec__exit(files);
}
