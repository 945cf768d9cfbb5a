// SPDX-License-Identifier: GPL-2.0
#include "util/trace/roles.h"

#include <traceevent/event-parse.h>

#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/trace/notes.h"

/* The events of perf's own making have no formats. */
static const struct tep_format_field own_number = { .offset = 8, .size = sizeof(u64) },
				     own_args = { .offset = 16, .size = SYSCALL_MAX_ARGS * sizeof(u64) },
				     own_result = { .offset = 16, .size = sizeof(u64) };

bool evsel__is_named(const struct evsel *evsel, const char *name)
{
	size_t len = strlen(name ?: "");

	return len && !strncmp(evsel->name, name, len) && strchr("/:", evsel->name[len]);
}

static bool evsel__is_syscall_edge(const struct evsel *evsel, const char *name, const char *values,
				   struct raw_fields *fields)
{
	if (!evsel->format || !text__equals(evsel->format->name, name))
		return false;
	*fields = (struct raw_fields){ evsel__field(evsel, "id"), evsel__field(evsel, values) };
	fields->is_swapped =
		tep_is_file_bigendian(evsel->format->tep) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	return fields->number && fields->values;
}

/* The index of the event of -e that stands for this one, or -1. */
static int selected_as(const struct evsel *evsel, const struct selection *selection,
		       const struct evlist *named)
{
	if (!named)
		return evsel->index < selection->event_limits.nr ? (int)evsel->index : -1;
	evlist__for_each(each, named) {
		if (evsel__is_named(evsel, each->name))
			return (int)each->index;
	}
	return -1;
}

static enum role choose_role(struct event_role *role, const struct evsel *evsel,
			     const struct selection *selection, bool is_selected)
{
	bool shows_all = !selection->has_events && !selection->included.nr;

	if (text__equals(evsel->name, NOTES_EVENT) || text__equals(evsel->name, REPORTS_EVENT))
		return ROLE_NOTES;
	if (text__equals(evsel->name, ENTRY_EVENT) || text__equals(evsel->name, BLOCKED_EVENT)) {
		role->fields = (struct raw_fields){ &own_number, &own_args };
		return text__equals(evsel->name, ENTRY_EVENT) ? ROLE_ENTER : ROLE_BLOCKED;
	}
	if (text__equals(evsel->name, EXIT_EVENT)) {
		role->fields = (struct raw_fields){ &own_number, &own_result };
		return ROLE_EXIT;
	}
	if (evsel__faults(evsel) && evsel__samples(evsel, PERF_SAMPLE_ADDR))
		return is_selected || (selection->faults ? selection->faults & evsel__faults(evsel) :
							   shows_all) ?
			       ROLE_FAULT :
			       ROLE_NONE;
	if (is_selected && !role->is_helper)
		return ROLE_PRINTED;
	if (evsel__is_syscall_edge(evsel, "sys_enter", "args", &role->fields))
		return ROLE_ENTER;
	if (evsel__is_syscall_edge(evsel, "sys_exit", "ret", &role->fields))
		return ROLE_EXIT;
	if (evsel__is_named(evsel, "sched:sched_stat_runtime") && (role->is_helper || selection->runtime)) {
		role->fields =
			(struct raw_fields){ evsel__field(evsel, "pid"), evsel__field(evsel, "runtime") };
		return ROLE_RUNTIME;
	}
	if (role->is_helper && evsel__is_named(evsel, "signal:signal_deliver")) {
		role->fields = (struct raw_fields){ evsel__field(evsel, "sig"), evsel__field(evsel, "code") };
		return ROLE_SIGNAL;
	}
	if (role->is_helper)
		return evsel->format ? ROLE_STRINGS : ROLE_NONE;
	return shows_all ? ROLE_PRINTED : ROLE_NONE;
}

void event_role__choose(struct event_role *role, const struct evsel *evsel, const struct selection *selection,
			const struct evlist *named)
{
	int selected = selected_as(evsel, selection, named);

	role->lines_left = (selected >= 0 ? selection->event_limits.at[selected] : 0) ?: UINT64_MAX;
	role->role = choose_role(role, evsel, selection, selected >= 0);
}
