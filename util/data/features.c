// SPDX-License-Identifier: GPL-2.0
#include "util/data/features.h"

#include "lib/escape.h"
#include "util/data/record.h"

#define STRING_ALIGNMENT 64
#define ANONYMOUS_GROUP "{anon_group}"

struct cursor features__body(const struct features *features, unsigned int feature)
{
	const struct outbuf *body = features->bodies[feature];

	return body ? cursor__over(body->data, body->len) : cursor__over(NULL, 0);
}

struct outbuf *features__set(struct features *features, unsigned int feature)
{
	features__remove(features, feature);
	features->bodies[feature] = xnew(struct outbuf);
	return features->bodies[feature];
}

void features__remove(struct features *features, unsigned int feature)
{
	if (features->bodies[feature])
		outbuf__exit(features->bodies[feature]);
	free(take(features->bodies[feature]));
}

void features__exit(struct features *features)
{
	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++)
		features__remove(features, feature);
}

const char *feature__string(struct cursor *in)
{
	struct cursor bytes = cursor__slice(in, cursor__u32(in));
	const char *text = cursor__left(&bytes) ? cursor__cstr(&bytes) : "";

	if (bytes.overrun)
		cursor__fail(in);
	return text;
}

void feature__put_string(struct outbuf *body, const char *text)
{
	outbuf__put_u32(body, ALIGN_UP(strlen(text) + 1, STRING_ALIGNMENT));
	record__put_string(body, text, STRING_ALIGNMENT);
}

const char *features__string(const struct features *features, unsigned int feature)
{
	struct cursor in = features__body(features, feature);
	const char *text = feature__string(&in);

	return *text ? text : NULL;
}

void evsel__put_attr(const struct evsel *evsel, u32 size, struct outbuf *out)
{
	char *attr = memcpy(outbuf__append(out, size), &evsel->newer, size);

	memcpy(attr + offsetof(struct perf_event_attr, size), &size, sizeof(size));
}

u32 evlist__attr_size(const struct evlist *evlist)
{
	u32 size = ATTR_SIZE_6_1;

	evlist__for_each(evsel, evlist)
		size = max(size, evsel__attr_size(evsel));
	return size;
}

static void features__describe_groups(struct features *features, const struct evlist *evlist)
{
	struct outbuf *body;
	u32 nr_groups = 0;

	evlist__for_each(evsel, evlist)
		nr_groups += evsel->nr_members > 1;
	features__remove(features, FEATURE_GROUP_DESC);
	if (!nr_groups)
		return;

	body = features__set(features, FEATURE_GROUP_DESC);
	outbuf__put_u32(body, nr_groups);
	evlist__for_each(evsel, evlist) {
		if (evsel->nr_members > 1) {
			feature__put_string(body, evsel->group_name ?: ANONYMOUS_GROUP);
			outbuf__put_u32(body, evsel->index);
			outbuf__put_u32(body, evsel->nr_members);
		}
	}
}

void features__describe_events(struct features *features, const struct evlist *evlist)
{
	struct outbuf *body = features__set(features, FEATURE_EVENT_DESC);
	u32 attr_size = evlist__attr_size(evlist);

	outbuf__put_u32(body, evlist__nr(evlist));
	outbuf__put_u32(body, attr_size);
	evlist__for_each(evsel, evlist) {
		evsel__put_attr(evsel, attr_size, body);
		outbuf__put_u32(body, evsel->ids.nr);
		feature__put_string(body, evsel->name);
		outbuf__write(body, evsel->ids.at, evsel->ids.nr * sizeof(u64));
	}
	features__describe_groups(features, evlist);
}

struct error *features__name_events(const struct features *features, struct evlist *evlist)
{
	struct cursor in = features__body(features, FEATURE_EVENT_DESC);
	u32 nr_events = cursor__u32(&in), attr_size = cursor__u32(&in);

	for (u32 i = 0; i < nr_events; i++) {
		const struct event_id *first_id;
		struct evsel *evsel;
		struct cursor ids;
		const char *name;
		u32 nr_ids;

		cursor__skip(&in, attr_size);
		nr_ids = cursor__u32(&in);
		name = feature__string(&in);
		ids = cursor__slice(&in, (u64)nr_ids * sizeof(u64));
		if (in.overrun)
			return error__new("the description of event %u is cut short", i);

		first_id = evlist__find_id(evlist, cursor__u64(&ids));
		evsel = first_id ? first_id->evsel : evlist__at(evlist, i);
		if (evsel && *name)
			evsel__set_name(evsel, name);
	}
	return NULL;
}

struct error *features__group_events(const struct features *features, struct evlist *evlist)
{
	struct cursor in = features__body(features, FEATURE_GROUP_DESC);
	u32 nr_groups = cursor__u32(&in);
	u64 first_free = 0;

	/* A pipe can describe its groups more than once. */
	for (size_t i = 0; i < evlist__nr(evlist); i++)
		evlist__group(evlist, i, 1);

	for (u32 i = 0; i < nr_groups; i++) {
		const char *name = feature__string(&in);
		u64 leader = cursor__u32(&in), nr_members = cursor__u32(&in);

		if (in.overrun || leader < first_free || !nr_members ||
		    leader + nr_members > evlist__nr(evlist))
			return error__new("group %u does not fit the list of events", i);
		evlist__group(evlist, leader, nr_members);
		if (strcmp(name, ANONYMOUS_GROUP))
			replace_string(&evlist__at(evlist, leader)->group_name, escape__dup(name));
		first_free = leader + nr_members;
	}
	return NULL;
}
