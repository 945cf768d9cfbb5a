// SPDX-License-Identifier: GPL-2.0
#include "util/data/writer.h"

#include <errno.h>
#include <fcntl.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/data/record.h"

/*
 * Upstream 6.1 gives up on a pipe at any feature from this one on, and nothing depends on those. Nor is the
 * empty feature that marks their end needed, whose number no two releases agree on.
 */
#define FIRST_UNPIPED_FEATURE FEATURE_CPU_DOMAIN_INFO

/* Enough for the usual features. */
#define ROOM_TO_FINISH (32 * KB)

static struct error *writer__failure(const struct writer *writer, int errnum)
{
	return error__from_errno(errnum, "cannot write %s", writer->path);
}

struct error *writer__open(struct writer *writer, const struct writer_config *config)
{
	const struct output_file_config file = { .path = config->path,
						 .links = FOLLOW_TRUSTED_LINKS,
						 .keeps_old = config->keep_old };

	if (text__equals(config->path, "-")) {
		*writer = (struct writer){ .path = "-",
					   .is_pipe = true,
					   .fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) };
		if (writer->fd < 0)
			return error__from_errno(errno, "cannot create %s", writer->path);
	} else {
		*writer = (struct writer){};
		TRY(output_file__open(&writer->file, &file));
		writer->path = writer->file.target;
		writer->is_pipe = writer->file.is_special;
		writer->fd = writer->file.fd;
	}
	writer->is_open = true;
	return NULL;
}

static struct error *writer__put(struct writer *writer, const void *data, size_t size)
{
	int errnum = file__write_all(writer->fd, data, size);

	return errnum ? writer__failure(writer, errnum) : NULL;
}

static void put_pipe_attr(const struct evsel *evsel, struct outbuf *out)
{
	size_t start = record__begin(out, USER_RECORD_HEADER_ATTR, 0);
	size_t room;

	evsel__put_attr(evsel, evsel__attr_size(evsel), out);

	/* The ids that do not fit are in the id index. */
	room = (RECORD_MAX_SIZE - (out->len - start)) / sizeof(u64);
	outbuf__write(out, evsel->ids.at, min(evsel->ids.nr, room) * sizeof(u64));
	record__end(out, start);
}

static void put_pipe_feature(unsigned int feature, struct cursor body, struct outbuf *out)
{
	size_t size = cursor__left(&body), start;

	if (feature == FEATURE_TRACING_DATA) {
		size_t padded = ALIGN_UP(size, sizeof(u64));

		start = record__begin(out, USER_RECORD_HEADER_TRACING_DATA, 0);
		outbuf__put_u32(out, padded);
		record__end(out, start);
		outbuf__write(out, body.next, size);
		outbuf__repeat(out, 0, padded - size);
	} else if (size <= RECORD_MAX_SIZE - RECORD_HEADER_SIZE - sizeof(u64)) {
		start = record__begin(out, USER_RECORD_HEADER_FEATURE, 0);
		outbuf__put_u64(out, feature);
		outbuf__write(out, body.next, size);
		record__end(out, start);
	}
}

static void put_pipe_opening(const struct evlist *evlist, const struct features *features, struct outbuf *out)
{
	outbuf__put_u64(out, FILE_MAGIC);
	outbuf__put_u64(out, PIPE_HEADER_SIZE);
	evlist__for_each(evsel, evlist)
		put_pipe_attr(evsel, out);

	for (unsigned int feature = FEATURE_HOSTNAME; feature < MAX_FEATURES; feature++) {
		if (features__has(features, feature) &&
		    (feature < FIRST_UNPIPED_FEATURE || feature >= NR_KNOWN_FEATURES))
			put_pipe_feature(feature, features__body(features, feature), out);
	}
	if (features__has(features, FEATURE_TRACING_DATA))
		put_pipe_feature(FEATURE_TRACING_DATA, features__body(features, FEATURE_TRACING_DATA), out);
}

static void put_early_features(const struct features *features, struct outbuf *out)
{
	struct outbuf entries __outbuf = {};

	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++) {
		const struct outbuf *body = features->bodies[feature];

		if (body) {
			outbuf__put_u64(&entries, feature);
			outbuf__put_u64(&entries, body->len);
			outbuf__write(&entries, body->data, body->len);
		}
	}
	outbuf__put_u64(out, EARLY_FEATURES_MAGIC);
	outbuf__put_u64(out, entries.len);
	outbuf__write(out, entries.data, entries.len);
	outbuf__repeat(out, 0, ALIGN_UP(out->len, sizeof(u64)) - out->len);
}

/* The header says that there is no data, which marks the file as unfinished. */
static void put_file_opening(struct file_header *header, const struct evlist *evlist,
			     const struct features *features, struct outbuf *out)
{
	u32 attr_size = evlist__attr_size(evlist);
	struct file_section ids = { .offset = sizeof(*header) };

	*header = (struct file_header){
		.magic = FILE_MAGIC,
		.size = sizeof(*header),
		.attr_entry_size = attr_size + sizeof(ids),
	};
	outbuf__repeat(out, 0, sizeof(*header));
	evlist__for_each(evsel, evlist)
		outbuf__write(out, evsel->ids.at, evsel->ids.nr * sizeof(u64));

	header->attrs = (struct file_section){ out->len, evlist__nr(evlist) * header->attr_entry_size };
	evlist__for_each(evsel, evlist) {
		ids = (struct file_section){ ids.offset + ids.size, evsel->ids.nr * sizeof(u64) };
		evsel__put_attr(evsel, attr_size, out);
		outbuf__write(out, &ids, sizeof(ids));
	}

	put_early_features(features, out);
	header->data.offset = out->len;
	memcpy(out->data, header, sizeof(*header));
}

struct error *writer__begin(struct writer *writer, const struct evlist *evlist, struct features *features)
{
	struct outbuf opening __outbuf = {};

	features__describe_events(features, evlist);
	if (writer->is_pipe)
		put_pipe_opening(evlist, features, &opening);
	else
		put_file_opening(&writer->header, evlist, features, &opening);
	return writer__put(writer, opening.data, opening.len);
}

struct error *writer__commit(struct writer *writer)
{
	return output_file__commit(&writer->file);
}

bool writer__withdraw(struct writer *writer)
{
	return output_file__restore_old(&writer->file);
}

/* After a failed write, as on a full disk: lets the file end with its last whole record. */
static struct error *writer__cut_back(struct writer *writer, struct error *err)
{
	off_t end = (off_t)(writer->header.data.offset + writer->data_size);

	if (err && !writer->is_pipe && !ftruncate(writer->fd, end))
		lseek(writer->fd, end, SEEK_SET);
	return err;
}

/* Of a write that stopped short, keeps the records that still leave room to finish the file. */
static void writer__keep_what_fits(struct writer *writer, const u8 *records)
{
	s64 room = lseek(writer->fd, 0, SEEK_CUR) -
		   (s64)(writer->header.data.offset + writer->data_size + ROOM_TO_FINISH);

	while (room >= (s64)RECORD_HEADER_SIZE) {
		u16 size = record__at(records).size;

		if (!size || size > room)
			break;
		records += size;
		room -= size;
		writer->data_size += size;
	}
}

struct error *writer__write(struct writer *writer, const void *records, size_t size)
{
	struct error *err = writer__put(writer, records, size);

	if (!err)
		writer->data_size += size;
	else if (!writer->is_pipe)
		writer__keep_what_fits(writer, records);
	return writer__cut_back(writer, err);
}

static void put_feature_table(struct file_header *header, const struct features *features, struct outbuf *out)
{
	struct file_section section = { .offset = header->data.offset + header->data.size };

	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++)
		section.offset += features__has(features, feature) * sizeof(section);

	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++) {
		if (features__has(features, feature)) {
			section = (struct file_section){ section.offset + section.size,
							 features->bodies[feature]->len };
			outbuf__write(out, &section, sizeof(section));
			header->features[feature / 64] |= BIT(feature % 64);
		}
	}
	array__for_each(body, features->bodies) {
		if (*body)
			outbuf__write(out, (*body)->data, (*body)->len);
	}
}

struct error *writer__finish(struct writer *writer, const struct features *features)
{
	struct outbuf table __outbuf = {};

	if (writer->is_pipe)
		return NULL;

	writer->header.data.size = writer->data_size;
	put_feature_table(&writer->header, features, &table);
	TRY(writer__cut_back(writer, writer__put(writer, table.data, table.len)));
	if (lseek(writer->fd, 0, SEEK_SET) < 0)
		return writer__failure(writer, errno);
	TRY(writer__put(writer, &writer->header, sizeof(writer->header)));
	return writer__commit(writer);
}

void writer__exit(struct writer *writer)
{
	if (writer->is_open && !writer->file.is_open)
		close(writer->fd);
	output_file__exit(&writer->file);
	*writer = (struct writer){};
}
