// SPDX-License-Identifier: GPL-2.0
/* The parts of the file form that surround the records. */
#include <errno.h>

#include "lib/file.h"
#include "util/data/reader-parts.h"
#include "util/data/swap.h"
#include "util/data/swapper.h"

#define HEADER_SIZE_WITHOUT_FEATURES offsetof(struct file_header, features)

struct header_loader {
	struct reader *reader;
	int fd;
	u64 file_size;
	u64 budget; /* sections do not overlap, so all of them together fit in the file */
};

static bool loader__has(const struct header_loader *loader, struct file_section section)
{
	return section.offset <= loader->file_size && section.size <= loader->file_size - section.offset;
}

static struct error *loader__read(struct header_loader *loader, struct file_section section, const char *what,
				  struct outbuf *bytes)
{
	if (!loader__has(loader, section))
		return error__new("the file ends at %#" PRIx64 ", before the end of %s", loader->file_size,
				  what);
	if (section.size > loader->budget || section.size > SIZE_MAX / 2)
		return error__new("the size of %s, %" PRIu64 ", cannot be true", what, section.size);

	loader->budget -= section.size;
	if (file__read_at(loader->fd, outbuf__append(bytes, section.size), section.size, section.offset) !=
	    (ssize_t)section.size)
		return error__from_errno(errno ?: EIO, "cannot read %s", what);
	return NULL;
}

static struct cursor loader__cursor(const struct header_loader *loader, const void *data, size_t size)
{
	struct cursor in = cursor__over(data, size);

	in.swap = loader->reader->is_swapped;
	return in;
}

static struct file_section cursor__section(struct cursor *in)
{
	u64 offset = cursor__u64(in);

	return (struct file_section){ offset, cursor__u64(in) };
}

/* Two words of the file; zeros if it does not have them. */
static struct file_section loader__peek(const struct header_loader *loader, u64 offset)
{
	u8 bytes[sizeof(struct file_section)];
	struct cursor in = loader__cursor(loader, bytes,
					  max(file__read_at(loader->fd, bytes, sizeof(bytes), offset), 0));

	return cursor__section(&in);
}

static struct error *loader__read_fixed_part(struct header_loader *loader)
{
	struct file_header *header = &loader->reader->header;
	ssize_t got = file__read_at(loader->fd, header, sizeof(*header), 0);

	if (got < 0)
		return error__from_errno(errno, "cannot read the header");
	if (loader->reader->is_swapped)
		file_header__swap(header);
	if (header->size == HEADER_SIZE_WITHOUT_FEATURES)
		memset(header->features, 0, sizeof(header->features));
	else if (header->size < sizeof(*header))
		return error__new("the header claims a size of %" PRIu64, header->size);
	if ((u64)got < min(header->size, sizeof(*header)))
		return error__new("the file ends at %#zx, within its header", got);
	return NULL;
}

static bool header__has_feature(const struct file_header *header, unsigned int feature)
{
	return header->features[feature / 64] & BIT(feature % 64);
}

static struct error *loader__read_events(struct header_loader *loader)
{
	const struct file_header *header = &loader->reader->header;
	const struct perf_event_attr dummy = { .type = PERF_TYPE_SOFTWARE,
					       .size = sizeof(dummy),
					       .config = PERF_COUNT_SW_DUMMY };
	u64 entry_size = header->attr_entry_size;
	struct outbuf entries __outbuf = {};
	struct cursor in;

	/* Upstream's recordings of the scheduler's counters have no event. */
	if (!header->attrs.size && header__has_feature(header, FEATURE_CPU_DOMAIN_INFO))
		return reader__add_event(loader->reader, cursor__over(&dummy, sizeof(dummy)),
					 (struct cursor){});
	if (entry_size < PERF_ATTR_SIZE_VER0 + sizeof(struct file_section) || header->attrs.size < entry_size)
		return error__new("the header describes no event");
	TRY(loader__read(loader, header->attrs, "the list of events", &entries));

	for (in = loader__cursor(loader, entries.data, entries.len); cursor__left(&in) >= entry_size;) {
		struct cursor attr = cursor__slice(&in, entry_size - sizeof(struct file_section));
		struct outbuf ids __outbuf = {};

		TRY(loader__read(loader, cursor__section(&in), "an event's ids", &ids));
		if (in.swap)
			swapper__attr(swapper__over((u8 *)attr.next, cursor__left(&attr)));
		attr.swap = false;
		TRY(reader__add_event(loader->reader, attr, loader__cursor(loader, ids.data, ids.len)));
	}
	return NULL;
}

/* Only our own files have these. */
static void loader__read_early_features(struct header_loader *loader)
{
	const struct file_header *header = &loader->reader->header;
	u64 start = header->attrs.offset + header->attrs.size;
	struct file_section early = loader__peek(loader, start);
	struct outbuf entries __outbuf = {};
	struct cursor in;

	if (early.offset != EARLY_FEATURES_MAGIC)
		return;
	early.offset = start + sizeof(early);
	if (error__discard(loader__read(loader, early, "the early features", &entries)))
		return;

	for (in = loader__cursor(loader, entries.data, entries.len); cursor__left(&in);) {
		u64 feature = cursor__u64(&in);
		struct cursor body = cursor__slice(&in, cursor__u64(&in));

		if (!in.overrun && feature < MAX_FEATURES &&
		    !features__has(&loader->reader->features, feature))
			outbuf__write(features__set(&loader->reader->features, feature), body.next,
				      cursor__left(&body));
	}
}

/* Loads every feature that is whole, and reports the first that is not. */
static struct error *loader__read_features(struct header_loader *loader)
{
	const struct file_header *header = &loader->reader->header;
	struct file_section table = { .offset = header->data.offset + header->data.size };
	struct features *features = &loader->reader->features;
	struct outbuf sections __outbuf = {};
	struct error *first = NULL;
	struct cursor in;

	array__for_each(word, header->features)
		table.size += __builtin_popcountll(*word) * sizeof(struct file_section);
	TRY(loader__read(loader, table, "its table of features", &sections));

	in = loader__cursor(loader, sections.data, sections.len);
	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++) {
		struct error *err;

		if (!header__has_feature(header, feature))
			continue;
		err = loader__read(loader, cursor__section(&in), "its features",
				   features__set(features, feature));
		if (err)
			features__remove(features, feature);
		first = error__first(first, err);
	}
	return first;
}

/* A recorder fills in the size of the data last. A finished file without records has features there. */
static bool loader__is_unfinished(const struct header_loader *loader)
{
	const struct file_header *header = &loader->reader->header;
	struct file_section first = loader__peek(loader, header->data.offset);

	return !header->data.size && (first.offset <= header->data.offset || !loader__has(loader, first));
}

static void reader__swap_features(struct reader *reader)
{
	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++) {
		if (features__has(&reader->features, feature) &&
		    !features__swap(&reader->features, feature)) {
			features__remove(&reader->features, feature);
			reader->nr_unconverted++;
		}
	}
}

struct error *reader__load_header(struct reader *reader, int fd, u64 file_size, struct error **damage)
{
	struct header_loader loader = {
		.reader = reader, .fd = fd, .file_size = file_size, .budget = file_size
	};
	const struct file_section *data = &reader->header.data;

	TRY(loader__read_fixed_part(&loader));
	TRY(loader__read_events(&loader));
	if (data->offset > file_size)
		return error__new("the file ends at %#" PRIx64 ", before its first record", file_size);

	reader->is_unfinished = loader__is_unfinished(&loader);
	reader->size =
		reader->is_unfinished || !loader__has(&loader, *data) ? file_size - data->offset : data->size;

	if (!loader__has(&loader, *data))
		*damage = error__new("the file is cut short: it ends at %#" PRIx64 ", after %" PRIu64
				     " of %" PRIu64 " bytes of records",
				     file_size, reader->size, data->size);
	else if (!reader->is_unfinished)
		*damage = loader__read_features(&loader);
	if (*damage || reader->is_unfinished)
		loader__read_early_features(&loader);
	if (reader->is_swapped)
		reader__swap_features(reader);

	/* Backwards, so that the events have their names before tracing data names those without. */
	for (unsigned int feature = NR_KNOWN_FEATURES; feature--;) {
		if (features__has(&reader->features, feature))
			*damage = error__first(*damage, reader__apply_feature(reader, feature));
	}
	return NULL;
}
