// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/wait-times.h"

#include "lib/text.h"
#include "util/hist/wait-times.h"

struct wait_printer {
	struct wait_times times;
	const char *separator;
	column_vec keys;
	u32_vec widths; /* by key */
	struct outbuf text;
};

static void wait_printer__exit(struct wait_printer *printer)
{
	wait_times__exit(&printer->times);
	vec__exit(&printer->keys);
	vec__exit(&printer->widths);
	outbuf__exit(&printer->text);
}

/* The key's header for a group of NULL. */
static const char *key_text(struct wait_printer *printer, const struct wait_group *group,
			    const struct column *key)
{
	struct cell cell;

	if (!group)
		return key->header;
	cell = wait_times__cell(&printer->times, group, key);
	printer->text.len = 0;
	key->print(&cell, &printer->text);
	if (printer->separator)
		outbuf__make_field(&printer->text, printer->separator[0]);
	return outbuf__str(&printer->text);
}

static void print_keys(struct wait_printer *printer, const struct wait_group *group, struct outbuf *out)
{
	for (size_t i = 0; i < printer->keys.nr; i++) {
		outbuf__puts(out, printer->separator ?: "  ");
		outbuf__padded(out, key_text(printer, group, printer->keys.at[i]),
			       i + 1 < printer->keys.nr ? -(int)printer->widths.at[i] : 0);
	}
	outbuf__putc(out, '\n');
}

static void wait_printer__lay_out(struct wait_printer *printer)
{
	vec__for_each(shown, &printer->times.profile.layout.shown) {
		size_t width = strlen((*shown)->header);

		if (column__is_measure(*shown))
			continue;
		vec__for_each(group, &printer->times.groups)
			width = max(width, strlen(key_text(printer, group, *shown)));
		vec__push(&printer->keys, *shown);
		vec__push(&printer->widths, width);
	}
}

static double to_msec(u64 nsec)
{
	return (double)nsec / NSEC_PER_MSEC;
}

struct error *session__print_waits(struct session *session, const struct hist_config *hist,
				   const struct table_config *config, struct outbuf *out)
{
	struct wait_printer printer __cleanup(wait_printer__exit) = { .separator = config->separator };
	const struct wait_times *times = &printer.times;
	const char *gap = config->separator ?: "  ";
	size_t nr_shown = 0;
	u64 total = 0;

	TRY(wait_times__collect(&printer.times, hist, session));
	vec__for_each(group, &times->groups)
		total += group->total;
	while (nr_shown < times->groups.nr &&
	       percent_of(times->groups.at[nr_shown].total, total) >= config->percent_limit)
		nr_shown++;
	printer.times.groups.nr = nr_shown;
	wait_printer__lay_out(&printer);

	if (!config->quiet) {
		outbuf__printf(out, "# %zu wait%s, %.3f ms in all\n#\n", times->waits.nr,
			       text__plural(times->waits.nr), to_msec(total));
		outbuf__printf(out, "# %10s%s%8s%s%10s%s%10s%s%-9s", "Total ms", gap, "Count", gap, "p99 ms",
			       gap, "Max ms", gap, "State");
		print_keys(&printer, NULL, out);
	}
	vec__for_each(group, &times->groups) {
		outbuf__printf(out, "%12.3f%s%8" PRIu64 "%s%10.3f%s%10.3f%s%-9s", to_msec(group->total), gap,
			       group->nr, gap, to_msec(group->p99), gap, to_msec(group->longest), gap,
			       group->was_preempted ? "preempted" : "blocked");
		print_keys(&printer, group, out);
	}
	return NULL;
}
