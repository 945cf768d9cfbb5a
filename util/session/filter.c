// SPDX-License-Identifier: GPL-2.0
#include "util/session/filter.h"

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
}

static bool ids__exclude(const u64_vec *ids, s32 id)
{
	vec__for_each(wanted, ids) {
		if (*wanted == (u32)id)
			return false;
	}
	return ids->nr;
}

bool filter__hides_thread(const struct filter *filter, const char *comm, s32 pid, s32 tid)
{
	return ids__exclude(&filter->pids, pid) || ids__exclude(&filter->tids, tid) ||
	       (filter->comms.nr && !string_vec__has(&filter->comms, comm));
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

/* The address at which a function starts stands for all of it. */
static bool frame__is_at(const struct frame *frame, const struct symbol *symbol, u64 address, u64 range)
{
	return frame->address - address < max(range, 1) ||
	       (symbol &&
		frame->address - address == map__offset(frame->map, frame->address) - symbol->start);
}

static bool filter__wants_symbol(const struct filter *filter, struct frames *frames,
				 const struct frame *frame)
{
	const struct symbol *symbol = frames__symbol(frames, frame->location);

	vec__for_each(name, &filter->symbols) {
		u64 address;

		if (text__to_u64(*name, &address) &&
		    frame__is_at(frame, symbol, address, filter->address_range))
			return true;
	}
	return symbol__is_among(symbol, &filter->symbols);
}

bool filter__hides_object(const struct filter *filter, const struct frame *frame)
{
	if (!filter->dsos.nr)
		return false;
	if (!frame->map)
		return !string_vec__has(&filter->dsos, "[unknown]");
	return !string_vec__has(&filter->dsos, frame->map->object->short_name) &&
	       !string_vec__has(&filter->dsos, frame->map->object->name);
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
