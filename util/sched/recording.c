// SPDX-License-Identifier: GPL-2.0
#include "util/sched/recording.h"

#include "util/event/filter.h"
#include "util/event/parse.h"
#include "util/event/tracefs.h"
#include "util/record/wakeup-events.h"
#include "util/sched/calls.h"

struct error *sched_recording__configure(struct capture_extension *self, struct capture_config *config)
{
	enum tristate calls = container_of(self, struct sched_recording, extension)->calls;
	bool is_wide = target__is_system_wide(&config->target);
	bool follows_command = is_wide && calls != TRISTATE_ON;
	char *filter __free = calls__filter(arch__of_host());
	struct evlist *evlist = &config->evlist;
	const char *root;
	u64 id;

	TRY(tracefs__find(evlist->tracefs, &root));
	TRY(evlist__add_packets(evlist));

	if (calls == TRISTATE_OFF || !filter ||
	    error__discard(tracefs__id(root, "raw_syscalls/sys_enter", &id)) ||
	    (follows_command && (!config->command[0] || config->target.cgroups.nr)))
		return NULL;
	TRY(evlist__parse(evlist,
			  "raw_syscalls:sys_enter/call-graph=no/,raw_syscalls:sys_exit/call-graph=no/"));
	for (size_t i = evlist->first_of_latest; i < evlist__nr(evlist); i++)
		evlist__at(evlist, i)->request.follows_command = follows_command;
	TRY(option__filter(evlist, filter, false));
	return is_wide && !follows_command ? option__exclude_perf(evlist, NULL, false) : NULL;
}
