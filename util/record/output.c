// SPDX-License-Identifier: GPL-2.0
#include "util/record/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/data/sideband.h"

#define NSEC_PER_STAMP (10 * NSEC_PER_MSEC)
#define PLAIN_PIECE_SIZE (1 * MB)

/* Learns what the header needs as the records pass, so that the file is never read back. */
static void output__count(struct output *output, const struct record *rec)
{
	struct lost_record lost;

	output->totals.nr_bytes_unpacked += rec->size;
	if (rec->type == PERF_RECORD_SAMPLE) {
		const struct evsel *evsel = evlist__event_of(output->evlist, rec);
		u64 time = evsel ? record__time(rec, evsel) : 0;

		output->totals.nr_samples++;
		if (time) {
			output->first_time = min(output->first_time ?: time, time);
			output->last_time = max(output->last_time, time);
		}
	} else if (rec->type == PERF_RECORD_LOST && !error__discard(lost_record__parse(&lost, rec))) {
		output->totals.nr_lost += lost.nr;
	}
}

/* The size of the next records that can be written in one go. Those of perf's own are never compressed. */
static size_t output__next_piece(const struct output *output, const u8 *records, size_t size)
{
	const struct output_config *config = output->config;
	size_t limit = config->compression_level ? COMPRESSOR_PIECE_SIZE : PLAIN_PIECE_SIZE;
	struct record first = record__at(records);
	size_t piece = first.size;

	if (config->max_size)
		limit = min(limit, config->max_size - output->totals.nr_bytes);
	while (piece < size) {
		struct record next = record__at(records + piece);

		if (piece + next.size > limit ||
		    record__is_from_kernel(&next) != record__is_from_kernel(&first))
			break;
		piece += next.size;
	}
	return piece;
}

static struct error *output__write_piece(struct output *output, const u8 *piece, size_t size)
{
	struct record rec = record__at(piece);
	bool is_packed = output->config->compression_level && record__is_from_kernel(&rec);
	u64 size_before = output->writer.data_size, written;
	size_t stored = size;
	struct error *err;

	if (is_packed) {
		output->packed.len = 0;
		TRY(compressor__pack(&output->compressor, piece, size, &output->packed));
		stored = output->packed.len;
	}
	if (output->config->max_size && stored > output->config->max_size - output->totals.nr_bytes) {
		output->is_full = true;
		return NULL;
	}
	err = writer__write(&output->writer, is_packed ? (u8 *)output->packed.data : piece, stored);
	written = output->writer.data_size - size_before;
	output->totals.nr_bytes += written;
	output->file_size = output->writer.data_size;

	if (is_packed)
		written = written == stored ? size : 0;
	for (size_t at = 0; at < written; at += rec.size) {
		rec = record__at(piece + at);
		output__count(output, &rec);
	}
	return err;
}

static struct error *output__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct output *output = container_of(sink, struct output, sink);

	for (size_t at = 0, piece; at < size && !output->is_full; at += piece) {
		piece = output__next_piece(output, (const u8 *)records + at, size - at);
		TRY(output__write_piece(output, (const u8 *)records + at, piece));
	}
	return NULL;
}

/*
 * A file that is renamed again and again cannot carry a lock. So its folder does, on a byte that stands for
 * the name. A folder takes only shared locks, but we can ask whether anybody else has one.
 */
struct error *output__claim(struct output *output)
{
	char *target __free = path__follow_links(output->config->path, FOLLOW_TRUSTED_LINKS);
	char *parent __free = path__dirname(target);
	const char *name = path__basename(target);
	struct flock ours = { .l_type = F_RDLCK,
			      .l_start = (off_t)(hash__bytes(name, strlen(name)) >> 34),
			      .l_len = 1 };
	struct flock theirs = { .l_type = F_WRLCK, .l_start = ours.l_start, .l_len = 1 };
	int folder __close = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (output->config->timestamped)
		fcntl(folder, F_OFD_SETLK, &ours);
	if (!fcntl(folder, F_OFD_GETLK, &theirs) && theirs.l_type != F_UNLCK)
		return error__hint(error__new("another perf record is writing %s", target),
				   "Stop that one, or name another file with -o.");
	if (output->config->timestamped && folder >= 0)
		output->claim = take_fd(&folder);
	return NULL;
}

/* PATH.YYYYMMDDhhmmss and two more digits. A name that is taken moves the time on. */
static char *timestamped_name(const char *path)
{
	for (u64 nsec = clock__nsec(CLOCK_REALTIME);; nsec += NSEC_PER_STAMP) {
		time_t seconds = (time_t)(nsec / NSEC_PER_SEC);
		char stamp[32] = "", *name;
		struct tm local;

		if (localtime_r(&seconds, &local))
			strftime(stamp, sizeof(stamp), "%Y%m%d%H%M%S", &local);
		name = xasprintf("%s.%s%02" PRIu64, path, stamp, nsec % NSEC_PER_SEC / NSEC_PER_STAMP);
		if (access(name, F_OK))
			return name;
		free(name);
	}
}

static bool has_room_for_timestamp(const char *path)
{
	char *name __free = timestamped_name(path);

	return !access(name, F_OK) || errno != ENAMETOOLONG;
}

struct error *output__open(struct output *output)
{
	const struct output_config *config = output->config;

	output->sink.deliver = output__deliver;
	output->first_time = output->last_time = 0;
	output->file_size = 0;
	output->opening_time = time(NULL);
	features__remove(&output->features, FEATURE_SAMPLE_TIME);

	TRY(writer__open(&output->writer, &(struct writer_config){ .path = config->path, .keep_old = true }));
	if (config->timestamped && output->writer.is_pipe)
		return error__hint(
			error__usage(
				"--switch-output and --timestamp-filename cannot rename a pipe or a device"),
			"Name a file with -o.");
	if (config->timestamped && !has_room_for_timestamp(output->writer.path))
		return error__usage("the name %s is too long for a time stamp to be added",
				    output->writer.path);
	if (config->compression_level) {
		TRY(compressor__init(&output->compressor, config->compression_level));
		compressor__describe(&output->compressor, &output->features);
	}
	return writer__begin(&output->writer, output->evlist, &output->features);
}

struct error *output__commit(struct output *output)
{
	return writer__commit(&output->writer);
}

static struct error *output__put_away(struct output *output)
{
	char *name __free = timestamped_name(output->writer.path);
	string_vec *finished = &output->finished;

	if (rename(output->writer.path, name))
		return error__from_errno(errno, "cannot rename %s to %s", output->writer.path, name);
	vec__push(finished, take(name));

	if (finished->nr > max(output->config->max_files, 1)) {
		if (output->config->max_files)
			unlink(finished->at[0]);
		free(finished->at[0]);
		memmove(finished->at, finished->at + 1, --finished->nr * sizeof(*finished->at));
	}
	return NULL;
}

struct error *output__finish(struct output *output)
{
	struct outbuf *times;
	struct error *err;

	if (!output->writer.is_open)
		return NULL;
	times = features__set(&output->features, FEATURE_SAMPLE_TIME);
	outbuf__put_u64(times, output->first_time);
	outbuf__put_u64(times, output->last_time);
	if (output->config->compression_level)
		compressor__describe(&output->compressor, &output->features);

	err = writer__finish(&output->writer, &output->features);
	if (!err && output->config->timestamped)
		err = output__put_away(output);
	writer__exit(&output->writer);
	compressor__exit(&output->compressor);
	return err;
}

void output__exit(struct output *output)
{
	writer__exit(&output->writer);
	compressor__exit(&output->compressor);
	outbuf__exit(&output->packed);
	features__exit(&output->features);
	string_vec__exit(&output->finished);
	if (output->claim)
		close(output->claim);
}

struct error *output_config__choose_path(struct output_config *config)
{
	struct stat st;

	/* As upstream does, write to a pipe when that is what standard output is. */
	if (!config->path)
		config->path = !config->timestamped && !fstat(STDOUT_FILENO, &st) && S_ISFIFO(st.st_mode) ?
				       "-" :
				       DEFAULT_DATA_FILE;
	if (text__equals(config->path, "-") && isatty(STDOUT_FILENO))
		return error__hint(error__usage("a recording cannot go to a terminal"),
				   "Pipe it into another command, or name a file with -o.");
	return NULL;
}
