// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/counts.h"

void symbol_counts__add_event(struct symbol_counts *counts, const struct evsel *evsel, const char *name,
			      struct counts in_profile)
{
	vec__push(&counts->events,
		  (struct counted_event){ .evsel = evsel, .name = name, .in_profile = in_profile });
}

void symbol_counts__add(struct symbol_counts *counts, u64 offset, u32 member, struct counts added)
{
	vec__push(&counts->at, (struct offset_count){ offset, member, added });
	counts__add(&counts->events.at[member].in_symbol, added);
}

void symbol_counts__exit(struct symbol_counts *counts)
{
	vec__exit(&counts->events);
	vec__exit(&counts->at);
}

static void add_events(struct symbol_counts *counts, struct profile *profile, u32 first_event, u32 nr_events)
{
	bool has_samples = profile__has_samples(profile, first_event, nr_events);

	counts->branches = &profile->state.branch_stats;
	for (u32 event = first_event; event < first_event + nr_events; event++) {
		const struct evsel *evsel = evlist__at(profile->evlist, event);
		const struct event_rows *samples = profile__rows(profile, event);
		struct counts total = samples->hidden;

		vec__for_each(row, &samples->rows)
			counts__add(&total, row->counts);
		if (total.nr_samples || !has_samples)
			symbol_counts__add_event(counts, evsel, merge__name(&profile->merge, evsel), total);
	}
}

static const struct event_rows *rows_of(struct profile *profile, const struct symbol_counts *counts,
					u32 member)
{
	return profile__rows(profile, counts->events.at[member].evsel->index);
}

static u32 location_of(const struct profile *profile, const struct profile_row *row)
{
	return frames__frame(profile->frames, row->leaf)->location;
}

void symbol_counts__gather(struct symbol_counts *counts, struct profile *profile, u32 first_event,
			   u32 nr_events, const struct object *object, const struct symbol *symbol)
{
	add_events(counts, profile, first_event, nr_events);
	for (u32 member = 0; member < counts->events.nr; member++) {
		const struct event_rows *samples = rows_of(profile, counts, member);

		vec__for_each(row, &samples->rows) {
			u32 id = location_of(profile, row);
			const struct location *location = frames__location(profile->frames, id);

			if (location->object == object && frames__symbol(profile->frames, id) == symbol)
				symbol_counts__add(counts, location->offset, member, row->counts);
		}
	}
}

struct gatherer {
	struct profile *profile;
	struct symbol_counts blank; /* has only the events */
	hot_symbol_vec *symbols;
	struct hashidx index;
};

static struct hot_symbol *gatherer__findnew(struct gatherer *gatherer, struct object *object,
					    const struct symbol *symbol)
{
	u32 hash = hash__u64((uintptr_t)symbol);
	struct hot_symbol *hot;

	hashidx__for_each_match(id, &gatherer->index, hash) {
		if (gatherer->symbols->at[id].symbol == symbol)
			return &gatherer->symbols->at[id];
	}
	hashidx__add(&gatherer->index, hash, gatherer->symbols->nr);
	hot = vec__add(gatherer->symbols);
	hot->object = object;
	hot->symbol = symbol;
	hot->counts.branches = gatherer->blank.branches;
	vec__for_each(event, &gatherer->blank.events)
		vec__push(&hot->counts.events, *event);
	return hot;
}

/* The profile's own verdict, which knows of inlined functions, costs more. */
static bool is_hidden(struct profile *profile, u32 leaf)
{
	return filter__hides_frame(&profile->config->filter, profile->frames, leaf) &&
	       hist_frames__expand(&profile->state.hist_frames, leaf).is_hidden;
}

static void gatherer__add(struct gatherer *gatherer, const struct profile_row *row, u32 member)
{
	struct profile *profile = gatherer->profile;
	u32 id = location_of(profile, row);
	const struct location *location = frames__location(profile->frames, id);
	const struct symbol *symbol = frames__symbol(profile->frames, id);
	const struct counted_event *event;
	struct hot_symbol *hot;

	if (!symbol || is_hidden(profile, row->leaf))
		return;

	hot = gatherer__findnew(gatherer, location->object, symbol);
	symbol_counts__add(&hot->counts, location->offset, member, row->counts);
	event = &hot->counts.events.at[member];
	hot->percent = max(hot->percent, percent_of(event->in_symbol.period, event->in_profile.period));
}

static int compare_heat(const void *first, const void *second)
{
	const struct hot_symbol *a = first, *b = second;

	if (a->percent != b->percent)
		return COMPARE(b->percent, a->percent);
	return COMPARE(a->object->id, b->object->id) ?: COMPARE(a->symbol->start, b->symbol->start);
}

void hot_symbols__gather(hot_symbol_vec *symbols, struct profile *profile, u32 first_event, u32 nr_events)
{
	struct gatherer gatherer = { .profile = profile, .symbols = symbols };
	size_t nr_before = symbols->nr;

	frames__resolve_all(profile->frames, DETAIL_SYMBOL);
	add_events(&gatherer.blank, profile, first_event, nr_events);
	for (u32 member = 0; member < gatherer.blank.events.nr; member++) {
		const struct event_rows *samples = rows_of(profile, &gatherer.blank, member);

		vec__for_each(row, &samples->rows)
			gatherer__add(&gatherer, row, member);
	}
	symbol_counts__exit(&gatherer.blank);
	hashidx__exit(&gatherer.index);

	if (symbols->nr > nr_before)
		qsort(symbols->at + nr_before, symbols->nr - nr_before, sizeof(*symbols->at), compare_heat);
}

void hot_symbols__exit(hot_symbol_vec *symbols)
{
	vec__for_each(hot, symbols)
		symbol_counts__exit(&hot->counts);
	vec__exit(symbols);
}
