// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/report.h"

#include "lib/escape.h"
#include "util/hist/groups.h"
#include "util/ui/stdio/hists.h"

static void print_preamble(const struct profile *profile, u64 nr_lost, struct outbuf *out)
{
	vec__for_each(column, &profile->layout.shown) {
		if ((*column)->only_value) {
			outbuf__printf(out, "# %s: ", (*column)->name);
			outbuf__escaped(out, (*column)->only_value);
			outbuf__putc(out, '\n');
		}
	}
	outbuf__printf(out, "#\n# Total Lost Samples: %" PRIu64 "\n#\n", nr_lost);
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

static void print_totals(const struct table *table, const char *time_slices, struct outbuf *out)
{
	const struct hists *hists = table->hists;
	const struct evsel *first = evlist__at(hists->profile->evlist, hists->first_event);
	struct counts sum = {};
	u64 nr_with_branches = 0;

	for (u32 i = 0; i < hists->nr_events; i++) {
		counts__add(&sum, hists->totals[i]);
		nr_with_branches += profile__tally(hists->profile, hists->first_event + i)->nr_with_branches;
	}

	outbuf__puts(out, "# Samples: ");
	print_rounded(hists->profile->counts_branches ? nr_with_branches : sum.nr_samples, out);
	outbuf__printf(out, " of event%s '", hists->nr_events > 1 || first->nr_members > 1 ? "s" : "");
	print_event_names(table, out);
	outbuf__putc(out, '\'');
	if (time_slices)
		outbuf__printf(out, " (time slices: %s)", time_slices);
	outbuf__printf(out, "\n# Event count (approx.): %" PRIu64 "\n#\n", sum.period);
}

static void print_table(struct hists *hists, const struct report_config *config, struct outbuf *out)
{
	struct table table __cleanup(table__exit);

	table__init(&table, hists, &config->table);
	if (!config->table.quiet)
		print_totals(&table, config->time_slices, out);
	hists__print(hists, &table, out);
	outbuf__puts(out, "\n\n");
}

void profile__print(struct profile *profile, const struct report_config *config, u64 nr_lost,
		    struct outbuf *out)
{
	const struct evlist *evlist = profile->evlist;

	if (!config->table.quiet)
		print_preamble(profile, nr_lost, out);

	for (u32 first = 0, nr; first < evlist__nr(evlist); first += nr) {
		struct hists hists __cleanup(hists__exit) = {};

		nr = evlist__nr_side_by_side(evlist, first, config->group);
		if (config->table.skip_empty == TRISTATE_OFF || profile__has_samples(profile, first, nr)) {
			hists__build(&hists, profile, first, nr);
			print_table(&hists, config, out);
		}
	}
}
