// SPDX-License-Identifier: GPL-2.0
/* report --stats: how many records there are of each type, and how many samples of each event. */
#include "util/ui/dump/stats.h"

#include "util/ui/dump/dump.h"

/* Counts what is delivered, since one record of a group read is a sample of each member. */
struct sample_counter {
	struct tool tool;
	u64_vec nr_samples;
};

/* Prints nothing for a count of 0, and no share for a total of 0. */
static void print_count(const char *name, u64 count, u64 total, struct outbuf *out)
{
	if (!count)
		return;
	outbuf__printf(out, "%20s events: %10" PRIu64, name, count);
	if (total)
		outbuf__printf(out, "  (%4.1f%%)", 100.0 * (double)count / (double)total);
	outbuf__putc(out, '\n');
}

void session__print_counts(struct session *session, u64_vec *nr_samples, struct outbuf *out)
{
	const struct session_stats *stats = &session->stats;

	outbuf__puts(out, "\nAggregated stats:");
	if (features__has(&session->reader->features, FEATURE_AUXTRACE))
		outbuf__puts(out,
			     " (excludes AUX area (e.g. instruction trace) decoded / synthesized events)");
	outbuf__printf(out, "\n%20s events: %10" PRIu64 "\n", "TOTAL", stats->nr_records);
	for (u32 type = 0; type < NR_RECORD_TYPES; type++)
		print_count(record_type__name(type), stats->nr_by_type[type], stats->nr_records, out);
	print_count("UNKNOWN", stats->nr_unknown_types, stats->nr_records, out);

	evlist__for_each(evsel, session->evlist) {
		u64 nr_kept = *vec__slot(nr_samples, evsel->index);
		u64 nr_lost = session__event_stats(session, evsel)->nr_lost;

		if (nr_kept || nr_lost)
			outbuf__printf(out, "%s stats:\n", evsel->name);
		print_count("SAMPLE", nr_kept, 0, out);
		print_count("LOST_SAMPLES", nr_lost, 0, out);
	}
}

static struct error *sample_counter__count(struct tool *tool, const struct resolved_sample *resolved)
{
	struct sample_counter *counter = container_of(tool, struct sample_counter, tool);

	++*vec__slot(&counter->nr_samples, resolved->sample->evsel->index);
	return NULL;
}

struct error *session__print_stats(struct session *session, struct outbuf *out)
{
	struct sample_counter counter = { .tool = { .sample = sample_counter__count,
						    .ignores_traces = true } };
	struct error *err = session__run(session, &counter.tool);

	if (!err)
		session__print_counts(session, &counter.nr_samples, out);
	vec__exit(&counter.nr_samples);
	return err;
}
