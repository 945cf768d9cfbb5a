// SPDX-License-Identifier: GPL-2.0
#include "util/session/filter.h"

#include "lib/bisect.h"
#include "lib/text.h"

static struct error *option__task_ids(void *field, const char *arg, bool negated)
{
	string_vec items __cleanup(string_vec__exit) = {};

	TRY(option__list(&items, arg, negated));
	vec__for_each(item, &items) {
		int id;

		TRY(option__int(&id, *item, false));
		vec__push((u64_vec *)field, (u32)id);
	}
	return NULL;
}

#define OPTION_STRUCT struct filter
const struct option filter_options[] = {
	OPT_LIST('c', "comms", comms, "names", "show only the samples of these commands"),
	OPT_LIST(0, "dsos", dsos, "names", "show only the samples in these objects"),
	OPT_LIST('S', "symbols", symbols, "names",
		 "show only the samples in these symbols, or at these addresses"),
	OPT_CALLBACK(0, "pid", pids, "pids", "show only the samples of these processes", option__task_ids),
	OPT_CALLBACK(0, "tid", tids, "tids", "show only the samples of these threads", option__task_ids),
	OPT_END(),
};

void filter__exit(struct filter *filter)
{
	string_vec__exit(&filter->comms);
	string_vec__exit(&filter->dsos);
	string_vec__exit(&filter->symbols);
	vec__exit(&filter->pids);
	vec__exit(&filter->tids);
	vec__exit(&filter->addresses);
}

static void filter__sort(struct filter *filter)
{
	vec__for_each(name, &filter->symbols) {
		u64 address;

		if (text__to_u64(*name, &address))
			vec__push(&filter->addresses, address);
	}
	vec__sort(&filter->comms, string__compare);
	vec__sort(&filter->dsos, string__compare);
	vec__sort(&filter->symbols, string__compare);
	vec__sort(&filter->pids, u64__compare);
	vec__sort(&filter->tids, u64__compare);
	vec__sort(&filter->addresses, u64__compare);
}

/* Sorting changes no answer, so the filter counts as constant. */
static void filter__prepare(const struct filter *filter)
{
	struct filter *sortable = (struct filter *)filter;

	if (once__begin(&sortable->sorted)) {
		filter__sort(sortable);
		once__end(&sortable->sorted);
	}
}

static bool names__have(const string_vec *names, const char *name)
{
	return names->nr && bsearch(&name, names->at, names->nr, sizeof(*names->at), string__compare);
}

/* Whether any lies between the two, both included. */
static bool ids__have(const u64_vec *ids, u64 lowest, u64 highest)
{
	size_t first = bisect(i, ids->nr, ids->at[i] < lowest);

	return first < ids->nr && ids->at[first] <= highest;
}

static bool ids__exclude(const u64_vec *ids, s32 id)
{
	return ids->nr && !ids__have(ids, (u32)id, (u32)id);
}

bool filter__hides_thread(const struct filter *filter, const char *comm, s32 pid, s32 tid)
{
	if (likely(!filter->pids.nr && !filter->tids.nr && !filter->comms.nr))
		return false;
	filter__prepare(filter);
	return ids__exclude(&filter->pids, pid) || ids__exclude(&filter->tids, tid) ||
	       (filter->comms.nr && !names__have(&filter->comms, comm));
}

/* A C++ function may be named without its parameters, whose commas would split the list. */
bool function__is_called(const char *function, const char *name)
{
	const char *rest = text__starts_with(function, name) ? function + strlen(name) : NULL;

	return rest && (!*rest || *rest == '(');
}

static bool symbol__is_called(const struct symbol *symbol, const char *name)
{
	return function__is_called(symbol->name, name) || text__equals(symbol->raw_name, name);
}

bool symbol__is_among(const struct symbol *symbol, const string_vec *names)
{
	vec__for_each(name, names) {
		if (symbol && symbol__is_called(symbol, *name))
			return true;
	}
	return false;
}

/* As symbol__is_among(), for a sorted list. */
static bool filter__names_symbol(const struct filter *filter, const struct symbol *symbol)
{
	for (const char *end = symbol->name; (end = strchr(end, '(')); end++) {
		char *stem __free = xstrndup(symbol->name, end - symbol->name);

		if (names__have(&filter->symbols, stem))
			return true;
	}
	return names__have(&filter->symbols, symbol->name) || names__have(&filter->symbols, symbol->raw_name);
}

/* The address at which a function starts stands for all of it. */
static bool filter__wants_symbol(const struct filter *filter, struct frames *frames,
				 const struct frame *frame)
{
	const struct symbol *symbol = frames__symbol(frames, frame->location);
	u64 reach = min(max(filter->address_range, 1) - 1, frame->address), start;

	filter__prepare(filter);
	if (ids__have(&filter->addresses, frame->address - reach, frame->address))
		return true;
	if (!symbol)
		return false;
	start = frame->address - (map__offset(frame->map, frame->address) - symbol->start);
	return ids__have(&filter->addresses, start, start) || filter__names_symbol(filter, symbol);
}

bool filter__hides_object(const struct filter *filter, const struct frame *frame)
{
	if (!filter->dsos.nr)
		return false;
	filter__prepare(filter);
	if (!frame->map)
		return !names__have(&filter->dsos, "[unknown]");
	return !names__have(&filter->dsos, frame->map->object->short_name) &&
	       !names__have(&filter->dsos, frame->map->object->name);
}

bool filter__hides_frame(const struct filter *filter, struct frames *frames, u32 frame)
{
	const struct frame *leaf = frames__frame(frames, frame);

	return filter__hides_object(filter, leaf) ||
	       (filter->symbols.nr && !filter__wants_symbol(filter, frames, leaf));
}

bool filter__hides_sample(const struct filter *filter, struct filter_verdicts *verdicts,
			  const struct resolved_sample *resolved)
{
	struct frames *frames = resolved->frames;
	u8 *is_hidden;

	if (filter__hides_thread(filter, resolved->task->comm, resolved->sample->pid, resolved->sample->tid))
		return true;
	if (!filter->dsos.nr && !filter->symbols.nr)
		return false;

	if (verdicts->generation != frames->generation)
		verdicts->by_frame.nr = 0;
	verdicts->generation = frames->generation;
	is_hidden = vec__slot(&verdicts->by_frame, resolved->leaf);
	if (*is_hidden == TRISTATE_UNSET)
		*is_hidden = filter__hides_frame(filter, frames, resolved->leaf) ? TRISTATE_ON : TRISTATE_OFF;
	return *is_hidden == TRISTATE_ON;
}
