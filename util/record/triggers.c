// SPDX-License-Identifier: GPL-2.0
#include "util/record/triggers.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static struct error *evsel__signal_hits(const struct evsel *evsel)
{
	vec__for_each(each, &evsel->fds) {
		if (fcntl(each->fd, F_SETOWN, getpid()) || fcntl(each->fd, F_SETSIG, SIGUSR2) ||
		    fcntl(each->fd, F_SETFL, O_ASYNC))
			return error__from_errno(errno, "cannot watch the event %s", evsel->name);
	}
	return NULL;
}

struct error *triggers__arm(struct evlist *triggers, const struct capture *capture)
{
	const struct target *target = &capture->config->target;

	if (!evlist__nr(triggers))
		return NULL;
	if (target->cgroups.nr > 1)
		return error__usage("--switch-output-event cannot tell which of several cgroups to watch");
	evlist__for_each(evsel, triggers) {
		struct perf_event_attr *attr = &evsel->attr;

		attr->sample_period = evsel->request.period ?: 1;
		attr->inherit = evlist__at(capture->evlist, 0)->attr.inherit;
		attr->disabled = evsel__is_leader(evsel);
		attr->enable_on_exec = attr->disabled && target__is_command(target);
	}
	TRY(evlist__open(triggers, &capture->scope, capture->log));
	evlist__for_each(evsel, triggers)
		TRY(evsel__signal_hits(evsel));
	if (!target__is_command(target))
		evlist__set_enabled(triggers, true);
	return NULL;
}

void triggers__disarm(struct evlist *triggers)
{
	evlist__for_each(evsel, triggers)
		evsel__close(evsel);
}
