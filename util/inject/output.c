// SPDX-License-Identifier: GPL-2.0
#include "util/inject/output.h"

#include <errno.h>
#include <limits.h>

#include "lib/file.h"
#include "lib/text.h"

#define WRITE_SIZE (256 * KB)

/* `path` may be "-", for `standard_fd`. */
static bool identify(const char *path, int standard_fd, struct stat *st)
{
	return !(text__equals(path, "-") ? fstat(standard_fd, st) : stat(path, st));
}

static bool is_same_file(const char *path, const struct stat *other)
{
	struct stat st;

	return identify(path, STDIN_FILENO, &st) && st.st_dev == other->st_dev && st.st_ino == other->st_ino;
}

/* Whether `path` is the recording, or one of its files, under whatever name. */
static bool reader__reads(const struct reader *reader, const char *path)
{
	struct stat st, input;
	char *first __free = NULL;

	if (!identify(path, STDOUT_FILENO, &st) || S_ISCHR(st.st_mode) || S_ISSOCK(st.st_mode) ||
	    !identify(reader->path, STDIN_FILENO, &input))
		return false;

	first = xasprintf("%s%s", reader->path, S_ISDIR(input.st_mode) ? "/data" : "");
	if (is_same_file(reader->path, &st) || is_same_file(first, &st))
		return true;
	for (unsigned int i = 0; features__has(&reader->features, FEATURE_DIR_FORMAT); i++) {
		char *part __free = xasprintf("%s.%u", first, i);

		if (access(part, F_OK))
			return false;
		if (is_same_file(part, &st))
			return true;
	}
	return false;
}

static struct error *inject_output__open_writer(struct inject_output *output, const char *path)
{
	struct writer *writer = &output->writer;
	char *old_path __free = NULL;

	TRY(writer__open(writer, &(struct writer_config){ .path = path }));
	old_path = xasprintf("%s.old", writer->path);
	writer->file.keeps_old = !reader__reads(output->reader, old_path);
	return NULL;
}

struct error *inject_output__open(struct inject_output *output, const char *path, const struct reader *reader,
				  struct log *log)
{
	*output = (struct inject_output){ .reader = reader, .log = log };
	if (reader__reads(reader, path))
		return error__hint(
			error__new("the output would overwrite the input, %s", reader__name(reader)),
			"Name another file with -o.");
	TRY(inject_output__open_writer(output, path));
	if (isatty(output->writer.fd))
		return error__hint(error__new("a recording is not written to a terminal"),
				   "Name a file with -o, or pipe the output to another perf command.");
	return NULL;
}

void inject_output__exit(struct inject_output *output)
{
	writer__exit(&output->writer);
	outbuf__exit(&output->records);
	outbuf__exit(&output->build_ids);
	evlist__exit(&output->evlist);
	features__exit(&output->features);
	strpool__exit(&output->build_id_keys);
	vec__exit(&output->aux_index);
}

struct evsel *inject_output__next_event(struct inject_output *output)
{
	const struct evsel *given = evlist__at(&output->reader->evlist, evlist__nr(&output->evlist));
	struct evsel *evsel;

	if (!given)
		return NULL;
	evsel = evsel__new(&given->newer, sizeof(given->newer));
	evlist__add(&output->evlist, evsel);
	vec__for_each(id, &given->ids)
		evlist__add_id(&output->evlist, evsel, *id);
	return evsel;
}

/*
 * A reader infers which parts an old CPU_TOPOLOGY feature has from its length alone. The padding that the
 * writer adds to a pipe's features would be read as another part, so this one is written without padding.
 */
static void inject_output__put_exact_topology(struct inject_output *output)
{
	struct cursor body = features__body(&output->features, FEATURE_CPU_TOPOLOGY);
	struct perf_event_header header = { .type = USER_RECORD_HEADER_FEATURE,
					    .size = RECORD_HEADER_SIZE + sizeof(u64) + cursor__left(&body) };

	if (header.size % sizeof(u64) == 0)
		return;
	outbuf__write(&output->records, &header, sizeof(header));
	outbuf__put_u64(&output->records, FEATURE_CPU_TOPOLOGY);
	outbuf__write(&output->records, body.next, cursor__left(&body));
	features__remove(&output->features, FEATURE_CPU_TOPOLOGY);
}

struct error *inject_output__begin(struct inject_output *output)
{
	inject_output__update_features(output);
	array__for_each(body, output->features.bodies)
		output->has_written_feature[body - output->features.bodies] = *body;
	if (output->writer.is_pipe)
		inject_output__put_exact_topology(output);
	output->nr_events_written = evlist__nr(&output->evlist);
	return writer__begin(&output->writer, &output->evlist, &output->features);
}

void inject_output__add_build_id(struct inject_output *output, const struct build_id_entry *entry)
{
	struct build_id padded = build_id__from(entry->id.bytes, BUILD_ID_MAX_SIZE);
	char *key __free = xasprintf("%d %s %s", entry->pid, build_id__text(&padded).hex, entry->path);
	size_t nr_known = output->build_id_keys.strings.nr;

	if (strlen(entry->path) >= PATH_MAX ||
	    strpool__id(&output->build_id_keys, key, strlen(key)) < nr_known)
		return;
	if (output->writer.is_pipe)
		build_id_entry__put(entry, USER_RECORD_HEADER_BUILD_ID, &output->records);
	else
		build_id_entry__put(entry, 0, &output->build_ids);
}

/* Old recorders did not round the size of their own records up, and upstream now insists on it. */
static void inject_output__put(struct inject_output *output, const struct record *rec)
{
	size_t start = output->records.len;

	outbuf__write(&output->records, rec->data, rec->size);
	if (unlikely(rec->size % sizeof(u64)) && !record__is_from_kernel(rec) && rec->size < RECORD_MAX_SIZE)
		record__end(&output->records, start);
	outbuf__write(&output->records, rec->data + rec->size, rec->payload_size);
}

void inject_output__put_late_events(struct inject_output *output)
{
	for (const struct evsel *evsel; (evsel = evlist__at(&output->evlist, output->nr_events_written));
	     output->nr_events_written++) {
		size_t start = record__begin(&output->records, USER_RECORD_HEADER_ATTR, 0);

		evsel__put_attr(evsel, evsel__attr_size(evsel), &output->records);
		outbuf__write(&output->records, evsel->ids.at,
			      min(evsel->ids.nr * sizeof(u64),
				  RECORD_MAX_SIZE - RECORD_HEADER_SIZE - ATTR_SIZE_7_3));
		record__end(&output->records, start);
	}
}

static void inject_output__put_late_feature(struct inject_output *output, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 feature = rec->type == USER_RECORD_HEADER_FEATURE ? cursor__u64(&in) : FEATURE_TRACING_DATA;

	if (feature >= MAX_FEATURES || output->has_written_feature[feature] ||
	    !features__has(&output->reader->features, feature) || !feature__is_kept(feature, in))
		return;
	output->has_written_feature[feature] = true;
	outbuf__write(&output->records, rec->data, rec->size + rec->payload_size);
}

void inject_output__copy(struct inject_output *output, const struct record *rec)
{
	switch (rec->type) {
	case USER_RECORD_COMPRESSED:
	case USER_RECORD_COMPRESSED2:
		return; /* what they hold comes next */
	case USER_RECORD_HEADER_ATTR:
		if (output->writer.is_pipe)
			inject_output__put_late_events(output);
		return;
	case USER_RECORD_HEADER_FEATURE:
	case USER_RECORD_HEADER_TRACING_DATA:
		if (output->writer.is_pipe)
			inject_output__put_late_feature(output, rec);
		return;
	case USER_RECORD_FINISHED_ROUND:
		/* A round of one file says nothing about the others. */
		if (features__has(&output->reader->features, FEATURE_DIR_FORMAT))
			return;
		break;
	case USER_RECORD_AUXTRACE:
		vec__push(&output->aux_index,
			  (struct file_section){ output->writer.data_size + output->records.len,
						 ALIGN_UP((u64)rec->size, sizeof(u64)) });
		break;
	default:
		break;
	}
	inject_output__put(output, rec);
}

static struct error *inject_output__flush(struct inject_output *output)
{
	size_t size = output->records.len;

	output->records.len = 0;
	return writer__write(&output->writer, output->records.data, size);
}

struct error *inject_output__drain(struct inject_output *output, bool round_is_over)
{
	if (output->records.len < WRITE_SIZE && !(round_is_over && output->writer.is_pipe))
		return NULL;
	return inject_output__flush(output);
}

/* A file lists its events before its records, so one that came late means writing the file again. */
static struct error *inject_output__start_over(struct inject_output *output)
{
	struct writer first __cleanup(writer__exit) = output->writer;

	output->writer = (struct writer){};
	TRY(inject_output__open_writer(output, first.path));
	TRY(inject_output__begin(output));
	for (u64 done = 0; done < first.data_size; done += WRITE_SIZE) {
		size_t size = min(first.data_size - done, WRITE_SIZE);

		if (file__read_at(first.fd, outbuf__append(&output->records, size), size,
				  first.header.data.offset + done) != (ssize_t)size)
			return error__from_errno(errno ?: EIO, "cannot read back %s", first.path);
		TRY(inject_output__flush(output));
	}
	return NULL;
}

/* The features that only a pass over all the records can give. */
static void inject_output__sum_up(struct inject_output *output)
{
	struct outbuf *body;

	if (output->build_ids.len)
		outbuf__write(features__set(&output->features, FEATURE_BUILD_ID), output->build_ids.data,
			      output->build_ids.len);
	if (output->last_time && !features__has(&output->features, FEATURE_SAMPLE_TIME)) {
		body = features__set(&output->features, FEATURE_SAMPLE_TIME);
		outbuf__put_u64(body, output->first_time);
		outbuf__put_u64(body, output->last_time);
	}
	if (output->aux_index.nr ||
	    (features__has(&output->reader->features, FEATURE_AUXTRACE) && !output->has_no_trace)) {
		body = features__set(&output->features, FEATURE_AUXTRACE);
		outbuf__put_u64(body, output->aux_index.nr);
		vec__for_each(entry, &output->aux_index) {
			outbuf__put_u64(body, output->writer.header.data.offset + entry->offset);
			outbuf__put_u64(body, entry->size);
		}
	}
}

struct error *inject_output__finish(struct inject_output *output)
{
	struct writer *writer = &output->writer;

	TRY(inject_output__flush(output));
	if (writer->is_pipe)
		return NULL;

	if (output->nr_events_written < evlist__nr(&output->evlist))
		TRY(inject_output__start_over(output));
	inject_output__update_features(output);
	inject_output__sum_up(output);
	return writer__finish(writer, &output->features);
}
