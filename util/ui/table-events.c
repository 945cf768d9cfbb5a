// SPDX-License-Identifier: GPL-2.0
#include "util/ui/table-events.h"

#include "lib/escape.h"
#include "util/hist/groups.h"

static bool is_merged_away(const struct profile *profile, struct event_span events)
{
	for (u32 event = events.first; event < events.first + events.nr; event++) {
		if (merge__target(&profile->merge, evlist__at(profile->evlist, event)) == event)
			return false;
	}
	return true;
}

void profile__list_tables(const struct profile *profile, enum tristate group, event_span_vec *tables)
{
	for (struct event_span events = {}; events.first < evlist__nr(profile->evlist);
	     events.first += events.nr) {
		events.nr = evlist__nr_side_by_side(profile->evlist, events.first, group);
		if (!is_merged_away(profile, events))
			vec__push(tables, events);
	}
}

struct counts table__sum(const struct table *table)
{
	struct counts sum = {};

	for (u32 i = 0; i < table->hists->nr_events; i++)
		counts__add(&sum, table->hists->totals[i]);
	return sum;
}

static void print_rounded(u64 number, struct outbuf *out)
{
	const char *unit = " KMG";

	for (; number > 1000 && unit[1]; unit++)
		number /= 1000;
	outbuf__printf(out, "%" PRIu64 "%c", number, *unit);
}

static void print_event_names(const struct table *table, struct outbuf *out)
{
	const struct hists *hists = table->hists;
	const struct evlist *evlist = hists->profile->evlist;
	const struct evsel *first = evlist__at(evlist, hists->first_event);
	bool has_braces = hists->nr_events > 1 && first->nr_members > 1;

	if (has_braces) {
		outbuf__escaped(out, first->group_name ?: "anon group");
		outbuf__puts(out, " { ");
	}
	vec__for_each(member, &table->members) {
		outbuf__puts(out, member == table->members.at ? "" : ", ");
		outbuf__puts(out,
			     merge__name(&hists->profile->merge, evlist__at(evlist, first->index + *member)));
	}
	outbuf__puts(out, has_braces ? " }" : "");
}

/* Where branches are counted, so are the totals. */
static u64 nr_samples(const struct table *table)
{
	const struct hists *hists = table->hists;
	u64 nr = 0;

	if (!hists->profile->counts_branches)
		return table__sum(table).nr_samples;
	for (u32 i = 0; i < hists->nr_events; i++)
		nr += profile__rows(hists->profile, hists->first_event + i)->nr_with_branches;
	return nr;
}

void table__print_samples(const struct table *table, struct outbuf *out)
{
	const struct hists *hists = table->hists;
	const struct evsel *first = evlist__at(hists->profile->evlist, hists->first_event);

	outbuf__puts(out, "Samples: ");
	print_rounded(nr_samples(table), out);
	outbuf__printf(out, " of event%s '", hists->nr_events > 1 || first->nr_members > 1 ? "s" : "");
	print_event_names(table, out);
	outbuf__putc(out, '\'');
	if (hists->profile->config->borrows_stacks && !evsel__has_callers(first))
		outbuf__puts(out, ", show reference callgraph");
}
