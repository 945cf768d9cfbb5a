// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stat/replay.h"

#include "lib/text.h"
#include "util/data/stat-records.h"
#include "util/event/thread-map.h"

static char *title_of_recording(const struct reader *reader)
{
	struct cursor in = features__body(&reader->features, FEATURE_CMDLINE);
	string_vec words __cleanup(string_vec__exit) = {};

	for (u32 nr = cursor__u32(&in); nr && !in.overrun; nr--)
		vec__push(&words, xstrdup(feature__string(&in)));
	return words.nr && !reader->is_pipe ? stat_title__of_words("", words.at, words.nr, " ") :
					      xstrdup("'pipe'");
}

static struct error *set_up_report(const struct stat_reader *source, struct stat_view *view)
{
	struct stat_settings settings = source->settings;
	const struct thread_list *threads = &source->counts.thread_list;
	bool has_threads = threads->threads.nr && threads->threads.at[0].tid != THREAD_ANY, has_cpus = false;

	vec__for_each(event, &source->counts.events)
		has_cpus |= event->slots.nr && event->slots.at[0].cpu != CPU_ANY;
	TRY(stat_view_config__check(view->config, &settings.aggregation));
	if (settings.aggregation == AGGREGATE_CLUSTER)
		return error__usage("a recording does not tell which CPUs make a cluster");
	if (settings.aggregation == AGGREGATE_THREAD ? !has_threads :
						       settings.aggregation != AGGREGATE_ALL && !has_cpus)
		return error__new("%s has no counts by %s", reader__name(source->reader),
				  settings.aggregation == AGGREGATE_THREAD ? "thread" : "CPU");
	view->title = title_of_recording(source->reader);
	return stat_view__aggregate(view, &settings, &source->reader->features);
}

static struct error *print_rounds(struct stat_reader *source, struct stat_view *view)
{
	for (bool found;;) {
		TRY(stat_reader__next_round(source, &found));
		if (!found)
			return NULL;
		if (source->nr_rounds == 1)
			TRY(set_up_report(source, view));
		if (source->settings.interval_ms)
			TRY(stat_view__add_interval(view, &source->counts));

		/* Counts that follow the last whole round belong to none. */
		stat_view__forget_runs(view);
		if (!source->settings.interval_ms || view->config->has_summary)
			stat_view__add_run(view, &source->counts);
	}
}

struct error *stat__replay(const struct stat_view_config *config, struct reader *reader, bool *has_counts)
{
	struct stat_reader source __cleanup(stat_reader__exit) = { .reader = reader };
	struct stat_view view __cleanup(stat_view__exit) = {};
	struct error *err;

	TRY(stat_view__init(&view, config));
	err = print_rounds(&source, &view);
	*has_counts = source.nr_rounds;
	return error__first(err, stat_view__print_runs(&view, &source.counts));
}
