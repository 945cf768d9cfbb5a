// SPDX-License-Identifier: GPL-2.0
/* Opens a recording, tells its form, and merges its streams of records. */
#include "util/data/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/data/reader-parts.h"
#include "util/data/sample.h"
#include "util/data/swap.h"
#include "util/data/tracing-data.h"

#define VERSION_1_MAGIC "PERFFILE"
#define DATA_FILE_PREFIX "data."

/* How far to read ahead for the records that describe the events, which come before the first sample. */
#define MAX_READ_AHEAD 4096

/* In the directory form, how many records to take from one file before choosing again. */
#define RECORDS_PER_TURN 64

static struct input *reader__add_input(struct reader *reader, int fd)
{
	struct input *input = vec__add(&reader->state->inputs);

	input->fd = fd;
	return input;
}

static void reader__note_damage(struct reader *reader, struct error *err)
{
	reader->state->damage = error__first(reader->state->damage, err);
}

static void reader__note_end(struct reader *reader, struct stream *stream)
{
	if (stream->failure)
		reader__note_damage(
			reader, error__hint(take(stream->failure), "The records after it cannot be read."));
	else if (stream->is_torn && !reader->is_unfinished)
		reader__note_damage(reader,
				    error__new("the data is cut short within the record at offset %#" PRIx64,
					       stream->outer.offset));
}

/* The input that lags furthest behind, so that records come roughly in time order. */
static struct input *reader_state__choose_input(struct reader_state *state)
{
	struct input *chosen = NULL;

	vec__for_each(input, &state->inputs) {
		if (!input->stream.has_ended && (!chosen || input->time < chosen->time))
			chosen = input;
	}
	state->turn_left = RECORDS_PER_TURN;
	return chosen;
}

static void reader__end_turn(struct reader *reader, const struct record *last)
{
	struct reader_state *state = reader->state;
	const struct evsel *evsel =
		record__is_from_kernel(last) ? evlist__event_of(&reader->evlist, last) : NULL;

	if (evsel)
		state->input->time = max(state->input->time, record__time(last, evsel));
	state->input = reader_state__choose_input(state);
}

static void reader__convert(struct reader *reader, struct record *rec)
{
	chunk__put(reader->state->converted);
	rec->chunk = reader->state->converted = record__swapped(rec, &reader->evlist, &reader->features);
	rec->data = rec->chunk->data;

	/* Only a feature that cannot be converted changes its size: it loses its body. */
	reader->nr_unconverted += record__at(rec->data).size != rec->size;
	rec->size = record__at(rec->data).size;
}

static bool reader__read(struct reader *reader, struct record *rec)
{
	struct reader_state *state = reader->state;

	while (state->input && !stream__next(&state->input->stream, rec)) {
		reader__note_end(reader, &state->input->stream);
		state->input = reader_state__choose_input(state);
	}
	if (!state->input)
		return false;

	if (unlikely(reader->is_swapped))
		reader__convert(reader, rec);
	if (unlikely(!record__is_from_kernel(rec)))
		reader__note_damage(reader, reader__absorb(reader, rec));
	if (unlikely(!--state->turn_left))
		reader__end_turn(reader, rec);
	return true;
}

static void reader__read_ahead(struct reader *reader)
{
	struct reader_state *state = reader->state;
	struct record rec;

	state->input = reader_state__choose_input(state);
	while ((state->ahead.nr < MAX_READ_AHEAD + evlist__nr(&reader->evlist)) &&
	       reader__read(reader, &rec)) {
		chunk__get(rec.chunk);
		vec__push(&state->ahead, rec);
		if (rec.type == PERF_RECORD_SAMPLE || rec.type == USER_RECORD_FINISHED_INIT ||
		    rec.type == USER_RECORD_FINISHED_ROUND || rec.type == USER_RECORD_AUXTRACE ||
		    rec.type == USER_RECORD_STAT)
			break;
	}
}

static void reader_state__drop_ahead(struct reader_state *state)
{
	vec__for_each(rec, &state->ahead)
		chunk__put(rec->chunk);
	vec__exit(&state->ahead);
}

const struct record *reader__next(struct reader *reader)
{
	struct reader_state *state = reader->state;

	if (unlikely(state->ahead.nr)) {
		if (state->nr_ahead_taken < state->ahead.nr)
			return &state->ahead.at[state->nr_ahead_taken++];
		reader_state__drop_ahead(state);
	}
	return reader__read(reader, &state->current) ? &state->current : NULL;
}

/* Checks the magic, and steps over the header if this is the pipe form. */
static struct error *reader__identify(struct reader *reader, struct source *source)
{
	const u8 *start = source__peek(source, PIPE_HEADER_SIZE);
	struct cursor in;

	TRY(take(source->failure));
	reader->is_empty = !source__available(source);
	if (reader->is_empty)
		return error__new("it is empty");
	if (start && !memcmp(start, VERSION_1_MAGIC, sizeof(u64)))
		return error__new("this is the format of before Linux 3.4, which is not supported");

	in = cursor__over(start, start ? PIPE_HEADER_SIZE : 0);
	in.swap = reader->is_swapped = start && load_u64(start, 0) != FILE_MAGIC;
	if (cursor__u64(&in) != FILE_MAGIC)
		return error__hint(error__new("it is not a perf recording"), "'perf record' makes one.");
	reader->is_pipe = cursor__u64(&in) == PIPE_HEADER_SIZE;
	source__advance(source, PIPE_HEADER_SIZE);
	return NULL;
}

static struct error *reader__open_descriptor(struct reader *reader, int fd)
{
	struct source *source = &reader__add_input(reader, fd)->stream.outer;
	struct stat st;

	if (fstat(fd, &st))
		return error__from_errno(errno, "cannot read");
	reader->modified = st.st_mtime;
	reader->owner = st.st_uid;

	if (S_ISREG(st.st_mode))
		source__init_file(source, fd, 0, st.st_size);
	else
		source__init_stream(source, fd);
	TRY(reader__identify(reader, source));

	if (reader->is_pipe) {
		reader->size = S_ISREG(st.st_mode) ? st.st_size : 0;
		return NULL;
	}
	if (!S_ISREG(st.st_mode))
		return error__hint(error__new("a recording in the file form cannot be read from a pipe"),
				   "Name the file with -i, or record with '-o -'.");

	TRY(reader__load_header(reader, fd, st.st_size, &reader->state->damage));
	source__exit(source);
	source__init_file(source, fd, reader->header.data.offset, reader->header.data.offset + reader->size);
	return NULL;
}

static int is_data_file(const struct dirent *entry)
{
	u64 number;

	return text__starts_with(entry->d_name, DATA_FILE_PREFIX) &&
	       text__to_u64(entry->d_name + strlen(DATA_FILE_PREFIX), &number);
}

static struct error *reader__open_data_file(struct reader *reader, const char *folder, const char *name)
{
	char *path __free = xasprintf("%s/%s", folder, name);
	char *expected __free = xasprintf(DATA_FILE_PREFIX "%zu", reader->state->inputs.nr - 1);
	struct stat st;
	int fd;

	if (!text__equals(name, expected))
		reader__note_damage(reader, error__new("its file %s is missing", expected));
	TRY(file__open_regular(path, &fd, &st));
	source__init_file(&reader__add_input(reader, fd)->stream.outer, fd, 0, st.st_size);
	reader->size += st.st_size;
	return NULL;
}

/* The files data.0, data.1... of the directory form hold bare records. */
static struct error *reader__open_data_files(struct reader *reader, const char *first_path)
{
	char *folder __free = path__dirname(first_path);
	struct dirent **entries __free = NULL;
	int nr = scandir(folder, &entries, is_data_file, versionsort);
	struct error *err =
		nr > 0 ? NULL :
			 error__new("its records are in %s/" DATA_FILE_PREFIX "0, which is missing", folder);

	for (int i = 0; i < nr; i++) {
		err = err ?: reader__open_data_file(reader, folder, entries[i]->d_name);
		free(entries[i]);
	}
	return err;
}

static struct error *reader__open_inputs(struct reader *reader, const char *path, int fd)
{
	TRY(reader__open_descriptor(reader, fd));
	if (!reader->is_pipe && features__has(&reader->features, FEATURE_DIR_FORMAT))
		TRY(reader__open_data_files(reader, path));

	vec__for_each(input, &reader->state->inputs)
		input->stream.swap = reader->is_swapped;
	reader__read_ahead(reader);
	if (!evlist__nr(&reader->evlist))
		return take(reader->state->damage) ?: error__new("it describes no event");
	return NULL;
}

const char *reader__name(const struct reader *reader)
{
	return text__equals(reader->path, "-") ? "standard input" : reader->path;
}

struct error *reader__open(struct reader *reader, const char *path, struct log *log)
{
	struct stat st;
	bool is_directory = !stat(path, &st) && S_ISDIR(st.st_mode);
	char *file __free = is_directory ? xasprintf("%s/data", path) : xstrdup(path);
	int fd;

	*reader = (struct reader){ .path = path, .state = xnew(struct reader_state) };

	if (text__equals(path, "-"))
		fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	else if (is_directory)
		TRY(file__open_regular(file, &fd, NULL));
	else
		fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0)
		return error__from_errno(errno, "cannot open %s", reader__name(reader));

	TRY(error__prefix(reader__open_inputs(reader, file, fd), "%s", reader__name(reader)));
	if (reader->is_unfinished)
		log__warning(log, "%s was never finished: reading what its recorder had written", path);
	if (reader->nr_unconverted)
		log__warning(log, "skipped %u header feature%s whose byte order cannot be converted",
			     reader->nr_unconverted, text__plural(reader->nr_unconverted));
	return NULL;
}

struct error *reader__verdict(struct reader *reader)
{
	return error__prefix(take(reader->state->damage), "%s", reader__name(reader));
}

u64 reader__progress(const struct reader *reader)
{
	u64 done = 0;

	vec__for_each(input, &reader->state->inputs)
		done += input->stream.outer.offset;
	return done - reader->header.data.offset;
}

void reader__exit(struct reader *reader)
{
	struct reader_state *state = reader->state;

	if (!state)
		return;
	vec__for_each(input, &state->inputs) {
		stream__exit(&input->stream);
		close(input->fd);
	}
	vec__exit(&state->inputs);
	reader_state__drop_ahead(state);
	chunk__put(state->converted);
	error__delete(state->damage);
	free(state);

	evlist__exit(&reader->evlist);
	features__exit(&reader->features);
	tracepoints__delete(reader->tracepoints);
	*reader = (struct reader){};
}
