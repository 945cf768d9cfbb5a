// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/report.h"

#include "lib/escape.h"
#include "util/hist/memory-keys.h"
#include "util/ui/blocks.h"
#include "util/ui/stdio/hists.h"
#include "util/ui/table-events.h"

static void print_preamble(const struct profile *profile, u64 nr_lost, struct outbuf *out)
{
	vec__for_each(column, &profile->layout.shown) {
		if ((*column)->only_value) {
			outbuf__printf(out, "# %s: ", (*column)->name);
			outbuf__escaped(out, (*column)->only_value);
			outbuf__putc(out, '\n');
		}
	}
	merge__print_chain(&profile->merge, out);
	outbuf__printf(out, "#\n# Total Lost Samples: %" PRIu64 "\n#\n", nr_lost);
}

static void print_totals(const struct table *table, const char *time_slices, struct outbuf *out)
{
	const struct hist_config *config = table->hists->profile->config;

	outbuf__puts(out, "# ");
	table__print_samples(table, out);
	if (time_slices)
		outbuf__printf(out, " (time slices: %s)", time_slices);
	outbuf__printf(out, "\n# %s: %" PRIu64 "\n",
		       config->of_memory ? "Total weight " : "Event count (approx.)",
		       table__sum(table).period);
	if (config->of_memory && (config->sort || !config->fields))
		outbuf__printf(out, "# Sort order   : %s\n",
			       config->sort ?: memory_keys__default(config, table->hists->profile->evlist));
	if (config->has_socket)
		outbuf__printf(out, "# Processor Socket: %u\n", config->socket);
	outbuf__puts(out, "#\n");
}

static void print_table(struct hists *hists, const struct report_config *config, struct outbuf *out)
{
	struct table table __cleanup(table__exit);

	table__init(&table, hists, &config->table);
	if (!config->table.quiet)
		print_totals(&table, config->time_slices, out);
	if (config->shows_blocks)
		blocks__print(&table, out);
	else
		hists__print(hists, &table, out);
	outbuf__puts(out, "\n\n");
}

bool profile__print(struct profile *profile, const struct report_config *config, u64 nr_lost,
		    struct outbuf *out)
{
	event_span_vec tables __cleanup(vec__exit) = {};
	bool has_entries = false;

	if (!config->table.quiet)
		print_preamble(profile, nr_lost, out);

	profile__list_tables(profile, config->group, &tables);
	vec__for_each(events, &tables) {
		struct hists hists __cleanup(hists__exit) = {};

		if (config->table.skip_empty == TRISTATE_OFF ||
		    profile__has_samples(profile, events->first, events->nr)) {
			hists__build(&hists, profile, events->first, events->nr);
			print_table(&hists, config, out);
			has_entries |= hists.entries.nr > 0;
		}
	}
	return has_entries;
}
