// SPDX-License-Identifier: GPL-2.0
/*
 * --sched-stat: a sched_switch sample has the stack with which a task stopped, and a later sched_stat_*
 * sample how long that lasted. Each such pair becomes the first, with the time and the period of the second.
 */
#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/inject/pass.h"

struct sched_stat_pass {
	struct inject_pass pass;
	struct intmap switches; /* by tid: a copy of the record of its last switch out */
	u64 nr_merged, nr_unmatched;
};

#define to_sched_stat_pass(pass_) container_of(pass_, struct sched_stat_pass, pass)

static bool evsel__is_switch(const struct evsel *evsel)
{
	return text__starts_with(evsel->name, "sched:sched_switch");
}

static bool evsel__is_sched_stat(const struct evsel *evsel)
{
	return text__starts_with(evsel->name, "sched:sched_stat_");
}

static bool evsel__is_exit(const struct evsel *evsel)
{
	return text__starts_with(evsel->name, "sched:sched_process_exit");
}

static bool sched_stat__intercept(struct inject_pass *pass __maybe_unused, const struct record *rec,
				  const struct sample *sample)
{
	return rec->type == PERF_RECORD_SAMPLE && sample &&
	       (evsel__is_switch(sample->evsel) || evsel__is_sched_stat(sample->evsel) ||
		evsel__is_exit(sample->evsel));
}

static void sched_stat__merge(struct sched_stat_pass *self, const struct sample *stat)
{
	struct inject *inject = self->pass.inject;
	const u8 *kept = intmap__find(&self->switches,
				      (u32)sample__field_number(stat, evsel__field(stat->evsel, "pid")));
	struct record rec = kept ? record__at(kept) : (struct record){};
	struct sample merged;

	if (!kept ||
	    error__discard(sample__parse(&merged, &rec, evlist__event_of(inject->session->evlist, &rec)))) {
		self->nr_unmatched++;
		return;
	}
	merged.evsel = evlist__at(&inject->output.evlist, merged.evsel->index);
	merged.time = stat->time;
	merged.period = stat->period;
	sample__put_record(&merged, &inject->output.records);
	self->nr_merged++;
}

static void sched_stat__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	struct sched_stat_pass *self = to_sched_stat_pass(pass);
	const struct sample *sample = resolved->sample;
	const struct record *rec = resolved->record;

	if (evsel__is_sched_stat(sample->evsel))
		sched_stat__merge(self, sample);
	else if (evsel__is_switch(sample->evsel))
		free(intmap__set(&self->switches, (u32)sample->tid, xmemdup(rec->data, rec->size)));
	else if (evsel__is_exit(sample->evsel))
		free(intmap__remove(&self->switches, (u32)sample->tid));
}

static void sched_stat__finish(struct inject_pass *pass)
{
	const struct sched_stat_pass *self = to_sched_stat_pass(pass);
	struct log *log = pass->inject->session->log;

	if (self->nr_unmatched)
		log__warning(log, "left out %" PRIu64 " sched_stat sample%s that no switch came before",
			     self->nr_unmatched, text__plural(self->nr_unmatched));
	else if (!self->nr_merged)
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(
				error__new("there are no sched_stat samples to merge"),
				"Most need the sysctl kernel.sched_schedstats. 'perf record --off-cpu' does not."));
}

static void sched_stat__delete(struct inject_pass *pass)
{
	struct sched_stat_pass *self = to_sched_stat_pass(pass);

	intmap__delete_items(&self->switches, NULL);
	free(self);
}

struct error *inject_pass__new_sched_stat(struct inject *inject, struct inject_pass **pass)
{
	bool has_switches = false, has_stats = false;

	if (!inject->config->merges_sched_stats)
		return NULL;
	if (inject->config->convert_callchain)
		return error__usage("--sched-stat and --convert-callchain need a run each");
	evlist__for_each(evsel, inject->session->evlist) {
		has_switches |= evsel__is_switch(evsel) && evsel__samples(evsel, PERF_SAMPLE_PERIOD);
		has_stats |= evsel__is_sched_stat(evsel);
	}
	if (!has_switches || !has_stats)
		return error__hint(
			error__new(
				"--sched-stat needs the events sched:sched_switch and sched:sched_stat_*, with periods"),
			"Record with -g -e sched:sched_switch,sched:sched_stat_sleep.");

	*pass = &xnew(struct sched_stat_pass)->pass;
	**pass = (struct inject_pass){
		.intercept = sched_stat__intercept,
		.sample = sched_stat__sample,
		.finish = sched_stat__finish,
		.delete = sched_stat__delete,
	};
	return NULL;
}
