// SPDX-License-Identifier: GPL-2.0
#include "util/ui/table-events.h"

#include "lib/escape.h"
#include "util/hist/groups.h"

void evlist__list_tables(const struct evlist *evlist, enum tristate group, event_span_vec *tables)
{
	for (u32 first = 0; first < evlist__nr(evlist); first += vec__last(tables).nr)
		vec__push(tables,
			  (struct event_span){ first, evlist__nr_side_by_side(evlist, first, group) });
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
		merge__print_names(&hists->profile->merge, evlist, first->index + *member, out);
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
		nr += profile__tally(hists->profile, hists->first_event + i)->nr_with_branches;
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
}
