// SPDX-License-Identifier: GPL-2.0
/* Builds the list of events from what a recording says about them, in its header or among its records. */
#include <traceevent/event-parse.h>

#include "lib/escape.h"
#include "util/data/reader-parts.h"
#include "util/data/tracepoint.h"

#define ID_INDEX_ENTRY_SIZE (4 * sizeof(u64))

/* An attr record with this many ids may have had no room for more, whatever the size of its attr. */
#define NR_IDS_NEAR_FULL 8000

/* An attr is as long as its own size field says, where 0 stands for the first size ever. */
static u32 attr__stated_size(struct cursor attr)
{
	cursor__skip(&attr, offsetof(struct perf_event_attr, size));
	return cursor__u32(&attr) ?: PERF_ATTR_SIZE_VER0;
}

struct error *reader__add_event(struct reader *reader, struct cursor attr, struct cursor ids)
{
	struct evsel *evsel;

	if (evlist__nr(&reader->evlist) == MAX_EVENTS)
		return error__new("there are more than %d events", MAX_EVENTS);

	evsel = evsel__new(attr.next, min(cursor__left(&attr), attr__stated_size(attr)));
	evlist__add(&reader->evlist, evsel);
	while (cursor__left(&ids) >= sizeof(u64))
		evlist__add_id(&reader->evlist, evsel, cursor__u64(&ids));
	if (reader->tracepoints)
		evsel__attach_format(evsel, reader->tracepoints);
	return NULL;
}

static struct error *reader__load_tracepoints(struct reader *reader)
{
	struct error *err = tracing_data__parse(features__body(&reader->features, FEATURE_TRACING_DATA),
						&reader->tracepoints);

	if (reader->tracepoints)
		evlist__attach_formats(&reader->evlist, reader->tracepoints);
	return err;
}

struct error *reader__apply_feature(struct reader *reader, unsigned int feature)
{
	switch (feature) {
	case FEATURE_TRACING_DATA:
		return reader__load_tracepoints(reader);
	case FEATURE_EVENT_DESC:
		return features__name_events(&reader->features, &reader->evlist);
	case FEATURE_GROUP_DESC:
		return features__group_events(&reader->features, &reader->evlist);
	default:
		return NULL;
	}
}

static struct error *reader__absorb_attr(struct reader *reader, const struct record *rec)
{
	struct cursor in = record__body(rec);
	struct cursor attr = cursor__slice(&in, max(attr__stated_size(in), PERF_ATTR_SIZE_VER0));

	TRY(record__check(rec, &in));
	return reader__add_event(reader, attr, in);
}

/* The first body stays, since others may already point into it. */
static struct error *reader__absorb_feature(struct reader *reader, u64 feature, struct cursor body)
{
	if (feature >= MAX_FEATURES || features__has(&reader->features, feature))
		return NULL;

	/* The record that ends a pipe's features has no body, and the number of a feature yet to come. */
	if (!cursor__left(&body) && feature > FEATURE_PMU_CAPS)
		return NULL;

	outbuf__write(features__set(&reader->features, feature), body.next, cursor__left(&body));
	return reader__apply_feature(reader, feature);
}

static struct error *reader__absorb_update(struct reader *reader, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 kind = cursor__u64(&in);
	const struct event_id *id = evlist__find_id(&reader->evlist, cursor__u64(&in));

	if (id && kind == EVENT_UPDATE_UNIT) {
		replace_string(&id->evsel->unit, escape__dup(cursor__cstr(&in)));
	} else if (id && kind == EVENT_UPDATE_SCALE) {
		cursor__copy(&in, &id->evsel->scale, sizeof(id->evsel->scale));
	} else if (id && kind == EVENT_UPDATE_NAME) {
		const char *name = cursor__cstr(&in);

		if (*name)
			evsel__set_name(id->evsel, name);
	}
	return record__check(rec, &in);
}

/*
 * In a pipe, an event has only the ids that fit in its record. The index lists all the ids, event by
 * event, so those that were left out belong to the event of the entry before. NULL for any other stranger.
 */
static struct event_id *reader__follow_index(struct reader *reader, u64 number)
{
	struct event_id *id = evlist__find_id(&reader->evlist, number);
	struct evsel *last = reader->state->last_indexed;

	if (!id && reader->is_pipe && last && last->ids.nr >= NR_IDS_NEAR_FULL)
		id = evlist__add_id(&reader->evlist, last, number);
	reader->state->last_indexed = id ? id->evsel : NULL;
	return id;
}

static struct error *reader__absorb_id_index(struct reader *reader, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 nr = cursor__u64(&in);

	if (!cursor__has_array(&in, nr, ID_INDEX_ENTRY_SIZE))
		return record__error(rec, "it claims %" PRIu64 " ids, more than it holds", nr);

	while (nr--) {
		struct event_id unknown, *id = reader__follow_index(reader, cursor__u64(&in)) ?: &unknown;

		id->ring = (s32)cursor__u64(&in);
		id->cpu = (s32)cursor__u64(&in);
		id->tid = (s32)cursor__u64(&in);
	}
	return NULL;
}

struct error *reader__absorb(struct reader *reader, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 feature;

	if (reader->before_change && !record__only_frames_others(rec))
		reader->before_change(reader->context);

	switch (rec->type) {
	case USER_RECORD_HEADER_ATTR:
		return reader->is_pipe ? reader__absorb_attr(reader, rec) : NULL;
	case USER_RECORD_HEADER_FEATURE:
		feature = cursor__u64(&in);
		TRY(record__check(rec, &in));
		return reader__absorb_feature(reader, feature, in);
	case USER_RECORD_HEADER_TRACING_DATA:
		cursor__skip(&in, sizeof(u32));
		return reader__absorb_feature(reader, FEATURE_TRACING_DATA,
					      rec->payload_size ? record__payload(rec) : in);
	case USER_RECORD_EVENT_UPDATE:
		return reader__absorb_update(reader, rec);
	case USER_RECORD_ID_INDEX:
		return reader__absorb_id_index(reader, rec);
	default:
		return NULL;
	}
}
