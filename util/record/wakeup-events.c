// SPDX-License-Identifier: GPL-2.0
#include "util/record/wakeup-events.h"

#include <sys/stat.h>

#include "lib/text.h"
#include "util/event/filter.h"
#include "util/event/parse.h"
#include "util/event/tracefs.h"

/* The stack of the task that a timer or a device happens to interrupt tells nothing. */
#define NO_HARD_INTERRUPT "!(common_flags & 8)"

#define FIRST_PID_NAMESPACE_INODE 0xeffffffc

struct error *evlist__add_packets(struct evlist *evlist)
{
	const char *root;
	u64 id;

	TRY(tracefs__find(evlist->tracefs, &root));
	if (error__discard(tracefs__id(root, "net/netif_rx", &id)))
		return NULL;
	return evlist__parse(evlist, "net:netif_rx/period=1,call-graph=no/");
}

struct error *evlist__add_wakeups(struct evlist *evlist, bool follows_tasks)
{
	struct stat namespace;

	TRY(error__prefix(evlist__parse(evlist, "sched:sched_waking/period=1/"), "--critical-path"));
	TRY(option__filter(evlist, NO_HARD_INTERRUPT, false));

	/* A task that exits has lost its events by the time that it wakes its parent or its joiner. */
	if (follows_tasks) {
		TRY(evlist__parse(evlist,
				  "sched:sched_waking/period=1,call-graph=no,no-inherit,name=any-waking/"));
		TRY(option__filter(evlist, NO_HARD_INTERRUPT, false));
		vec__last(&evlist->evsels)->request.sees_all_tasks = true;
	}

	/* A wakeup names its task as the first namespace does. A switch shows which of our tasks that is. */
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != FIRST_PID_NAMESPACE_INODE)
		TRY(evlist__parse(evlist, "sched:sched_switch/period=1,call-graph=no/"));
	return evlist__add_packets(evlist);
}

bool evlist__has_wakeups(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->request.tracepoint &&
		    text__equals(evsel->request.tracepoint, "sched/sched_waking"))
			return true;
	}
	return false;
}
