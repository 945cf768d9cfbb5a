// SPDX-License-Identifier: GPL-2.0
#include "util/event/filter.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/event/tracefs.h"

void evsel__add_filter(struct evsel *evsel, const char *filter)
{
	char **all = &evsel->request.filter;

	if (!*all)
		*all = xstrdup(filter);
	else if (evsel__is_tracepoint(evsel))
		replace_string(all, xasprintf("(%s) && (%s)", *all, filter));
	else
		replace_string(all, xasprintf("%s,%s", *all, filter));
}

/* The kernel says no more than EINVAL, so show what a condition can be made of. */
static struct error *explain_filter(const struct evsel *evsel, int errnum)
{
	struct outbuf fields __outbuf = {};

	if (errnum != EINVAL || !evsel->request.tracepoint)
		return error__from_errno(errnum, "cannot filter %s by '%s'", evsel->name,
					 evsel->request.filter);
	tracefs__print_fields(evsel->request.tracefs, evsel->request.tracepoint, &fields);
	return error__hint(
		error__new("the kernel rejects the filter '%s' for %s", evsel->request.filter, evsel->name),
		"Compare fields with == != < <= > >= & or ~, and join with && or ||.\nIts fields are: %s.",
		outbuf__str(&fields));
}

struct error *evsel__install_filter(const struct evsel *evsel)
{
	vec__for_each(each, &evsel->fds) {
		if (evsel->request.filter &&
		    ioctl(each->fd, PERF_EVENT_IOC_SET_FILTER, evsel->request.filter))
			return explain_filter(evsel, errno);
	}
	return NULL;
}

static struct error *evlist__filter_latest(struct evlist *evlist, const char *filter, bool needs_tracepoints)
{
	if (!evlist__nr(evlist))
		return error__new("it must follow the -e that it applies to");
	for (size_t i = evlist->first_of_latest; i < evlist__nr(evlist); i++) {
		struct evsel *evsel = evlist__at(evlist, i);

		if (!evsel__is_tracepoint(evsel) && (needs_tracepoints || evsel->attr.type < PERF_TYPE_MAX))
			return error__hint(error__new("%s is not a tracepoint", evsel->name),
					   "A filter applies to every event of the -e before it.");
		evsel__add_filter(evsel, filter);
	}
	return NULL;
}

struct error *option__filter(void *field, const char *arg, bool negated __maybe_unused)
{
	return evlist__filter_latest(field, arg, false);
}

struct error *option__exclude_perf(void *field, const char *arg __maybe_unused, bool negated)
{
	char *filter __free = xasprintf("common_pid != %d", getpid());

	return negated ? NULL : evlist__filter_latest(field, filter, true);
}
