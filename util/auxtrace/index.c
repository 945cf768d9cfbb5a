// SPDX-License-Identifier: GPL-2.0
/*
 * Finds all of a file's trace data in advance. It is written long after the processor produced it, so unlike
 * the other records it cannot be put in time order one round at a time.
 */
#include <fcntl.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/auxtrace/queue.h"
#include "util/data/stream.h"

#define MAX_OPENING_RECORDS 4096

int reader__reopen(const struct reader *reader)
{
	char *inner __free = xasprintf("%s/data", reader->path);
	int fd = -1;

	if (!reader->size)
		return -1;
	if (text__equals(reader->path, "-"))
		return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	if (error__discard(file__open_regular(reader->path, &fd, NULL)) &&
	    error__discard(file__open_regular(inner, &fd, NULL)))
		return -1;
	return fd;
}

static u64 reader__end_of_data(const struct reader *reader, int fd)
{
	struct stat st;

	return fstat(fd, &st) ? 0 : min((u64)st.st_size, reader->header.data.offset + reader->size);
}

static void stream__init_scan(struct stream *stream, const struct reader *reader, int fd)
{
	*stream = (struct stream){ .swap = reader->is_swapped };
	source__init_file(&stream->outer, fd, reader->is_pipe ? PIPE_HEADER_SIZE : reader->header.data.offset,
			  reader__end_of_data(reader, fd));
}

u8 *reader__copy_opening_record(const struct reader *reader, int fd, u32 type)
{
	struct stream stream __cleanup(stream__exit);
	struct record rec;

	stream__init_scan(&stream, reader, fd);
	for (int i = 0; !reader->is_swapped && i < MAX_OPENING_RECORDS && stream__next(&stream, &rec); i++) {
		if (rec.type == type)
			return xmemdup(rec.data, rec.size);
		if (rec.type == PERF_RECORD_SAMPLE || rec.type == USER_RECORD_FINISHED_ROUND)
			break;
	}
	return NULL;
}

/* False unless a whole AUXTRACE record lies at the offset. */
static bool aux_piece__read(struct aux_piece *piece, const struct reader *reader, int fd, u64 offset, u64 end)
{
	u8 bytes[RECORD_HEADER_SIZE + sizeof(struct aux_header)] = {};
	struct cursor in = cursor__over(bytes, sizeof(bytes));
	u16 size;

	in.swap = reader->is_swapped;
	if (offset >= end || file__read_at(fd, bytes, sizeof(bytes), offset) != sizeof(bytes) ||
	    cursor__u32(&in) != USER_RECORD_AUXTRACE)
		return false;
	cursor__skip(&in, sizeof(u16));
	size = cursor__u16(&in);
	*piece = (struct aux_piece){ .header = aux_header__parse(&in), .offset = offset + size };
	return size >= sizeof(bytes) && piece->offset <= end && piece->header.size <= end - piece->offset;
}

static bool aux_queues__read_index(struct aux_queues *queues, const struct reader *reader, u64 end)
{
	struct cursor in = features__body(&reader->features, FEATURE_AUXTRACE);
	u64 nr = cursor__u64(&in), free_from = reader->header.data.offset;

	if (!cursor__has_array(&in, nr, sizeof(struct file_section)) ||
	    cursor__left(&in) / sizeof(struct file_section) != nr)
		return false;
	while (nr--) {
		u64 offset = cursor__u64(&in);
		struct aux_piece piece;

		cursor__skip(&in, sizeof(u64));
		if (offset < free_from || !aux_piece__read(&piece, reader, queues->fd, offset, end))
			return false;
		free_from = piece.offset + piece.header.size;
		vec__push(&queues->announced, offset);
	}
	return true;
}

static void aux_queues__scan(struct aux_queues *queues, const struct reader *reader)
{
	struct stream stream __cleanup(stream__exit);
	struct record rec;

	queues->announced.nr = 0;
	stream__init_scan(&stream, reader, queues->fd);
	while (stream__next(&stream, &rec)) {
		if (rec.type == USER_RECORD_AUXTRACE)
			vec__push(&queues->announced, rec.offset);
	}
}

void aux_queues__load_index(struct aux_queues *queues, const struct reader *reader, struct log *log)
{
	u64 end = reader__end_of_data(reader, queues->fd);
	struct aux_piece piece;

	if (queues->fd < 0 || reader->is_pipe || !features__has(&reader->features, FEATURE_AUXTRACE))
		return;
	if (!aux_queues__read_index(queues, reader, end)) {
		log__warning(log, "the index of the trace in %s is damaged: scanning the file instead",
			     reader__name(reader));
		aux_queues__scan(queues, reader);
	}
	vec__for_each(offset, &queues->announced) {
		if (aux_piece__read(&piece, reader, queues->fd, *offset, end))
			aux_queues__add(queues, &piece);
	}
}

bool aux_queues__have(const struct aux_queues *queues, u64 offset)
{
	return queues->announced.nr &&
	       bsearch(&offset, queues->announced.at, queues->announced.nr, sizeof(offset), u64__compare);
}
