// SPDX-License-Identifier: GPL-2.0
#include "util/event/lookup.h"

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/event/names.h"
#include "util/event/tracefs.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define LIST_HINT "'perf list' shows the events that this machine has."

static bool find_generic(const char *name, struct perf_event_attr *attr)
{
	for (const struct generic_event *event = generic_events; event->name; event++) {
		if (!strcasecmp(name, event->name) || (event->alias && !strcasecmp(name, event->alias))) {
			*attr = (struct perf_event_attr){ .type = event->type, .config = event->config };
			return true;
		}
	}
	return false;
}

static bool find_cache(const char *name, struct perf_event_attr *attr)
{
	struct cache_event event;

	for (unsigned int i = 0; i < NR_CACHE_EVENTS; i++) {
		if (cache_event__at(i, &event) && !strcasecmp(name, event.name)) {
			*attr = (struct perf_event_attr){ .type = PERF_TYPE_HW_CACHE,
							  .config = event.config };
			return true;
		}
	}
	return false;
}

static bool find_raw(const char *name, struct perf_event_attr *attr)
{
	const char *digits = name + (text__starts_with(name, "r0x") ? 3 : 1);

	if (name[0] != 'r' || !*digits || digits[strspn(digits, HEX_DIGITS)] || strlen(digits) > 16)
		return false;
	*attr = (struct perf_event_attr){ .type = PERF_TYPE_RAW, .config = strtoull(digits, NULL, 16) };
	return true;
}

static bool find_attr(const char *name, struct perf_event_attr *attr)
{
	return find_generic(name, attr) || find_cache(name, attr) || find_raw(name, attr);
}

bool event_name__is_known(const char *name)
{
	struct perf_event_attr attr;

	return find_attr(name, &attr);
}

static struct error *unknown_event(const char *name)
{
	struct suggestion suggestion = { .typed = name };
	struct cache_event caches[NR_CACHE_EVENTS];

	for (const struct generic_event *event = generic_events; event->name; event++) {
		suggestion__consider(&suggestion, event->name);
		if (event->alias)
			suggestion__consider(&suggestion, event->alias);
	}
	for (unsigned int i = 0; i < NR_CACHE_EVENTS; i++) {
		if (cache_event__at(i, &caches[i]))
			suggestion__consider(&suggestion, caches[i].name);
	}
	return suggestion__hint(&suggestion, "",
				error__hint(error__new("unknown event '%s'", name), LIST_HINT));
}

static struct evsel *add_event(struct evlist *evlist, const struct perf_event_attr *attr, const char *name)
{
	struct evsel *evsel = evsel__new(attr, sizeof(*attr));

	evsel__set_name(evsel, name);
	evlist__add(evlist, evsel);
	return evsel;
}

struct error *evlist__add_named(struct evlist *evlist, const char *name)
{
	struct perf_event_attr attr;

	if (!find_attr(name, &attr))
		return unknown_event(name);
	add_event(evlist, &attr, name);
	return NULL;
}

/* Turns "system/name" into "system:name", in place. */
static const char *tracepoint__name(char *tracepoint)
{
	*strchrnul(tracepoint, '/') = ':';
	return tracepoint;
}

static struct error *unknown_tracepoint(const char *root, const char *system, const char *name)
{
	string_vec known __cleanup(string_vec__exit) = {};
	char *typed __free = xasprintf("%s:%s", system, name);
	struct suggestion suggestion = { .typed = typed };

	tracefs__match(root, system, "*", &known);
	if (!known.nr)
		tracefs__match(root, "*", "*", &known);
	vec__for_each(tracepoint, &known)
		suggestion__consider(&suggestion, tracepoint__name(*tracepoint));
	return suggestion__hint(&suggestion, "",
				error__hint(error__new("unknown tracepoint '%s'", typed), LIST_HINT));
}

struct error *evlist__add_tracepoints(struct evlist *evlist, const char *system_glob, const char *name_glob)
{
	string_vec tracepoints __cleanup(string_vec__exit) = {};
	const char *root;

	TRY(tracefs__find(&root));
	tracefs__match(root, system_glob, name_glob, &tracepoints);
	if (!tracepoints.nr)
		return unknown_tracepoint(root, system_glob, name_glob);

	vec__for_each(tracepoint, &tracepoints) {
		struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT };
		char *name __free = xstrdup(*tracepoint);
		u64 id = 0;

		TRY(tracefs__id(root, *tracepoint, &id));
		attr.config = id;
		add_event(evlist, &attr, tracepoint__name(name))->request.tracepoint = take(*tracepoint);
	}
	return NULL;
}
