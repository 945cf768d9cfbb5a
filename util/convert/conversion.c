// SPDX-License-Identifier: GPL-2.0
#include "util/convert/conversion.h"

#include "util/data/marks.h"
#include "util/hist/event-choice.h"
#include "util/session/whole-stack.h"

static u64 conversion__time_sample(struct conversion *conversion, const struct sample *sample)
{
	if (evsel__is_off_cpu(sample->evsel)) {
		running_time__note_wait(&conversion->running, sample);
		return sample->period;
	}
	if (evsel__is_timed_counter(sample->evsel))
		return running_time__of_sample(&conversion->running, sample).unbroken ?: 1;
	return evsel__sampling_interval(sample->evsel);
}

static struct error *conversion__on_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct conversion *conversion = container_of(tool, struct conversion, tool);
	struct frames *frames = &conversion->session->frames;
	struct resolved_sample merged = *resolved;
	u64 weight;
	u32 target;

	if (conversion->companion)
		TRY(conversion->companion->sample(conversion->companion, resolved));

	if (conversion->times_samples)
		conversion->duration = conversion__time_sample(conversion, resolved->sample);
	target = merge__apply(&conversion->merge, frames, &merged, &weight);
	if ((conversion->event && target != conversion->event->index) ||
	    filter__hides_sample(&conversion->config->hist.filter, &conversion->verdicts, &merged))
		return NULL;
	if (merged.stack == EMPTY_STACK || !conversion->keeps_callchains)
		merged.stack = frames__whole_stack(frames, merged.stack, merged.leaf);
	conversion->nr_samples++;
	conversion->consume(conversion->state, &merged, weight);
	return conversion->out->write_errno ? outbuf__flush(conversion->out) : NULL;
}

static struct error *conversion__on_record(struct tool *tool, const struct record *rec,
					   const struct sample *id)
{
	struct conversion *conversion = container_of(tool, struct conversion, tool);
	struct tool *companion = conversion->companion;

	if (conversion->times_samples)
		running_time__note_record(&conversion->running, rec, id);
	return companion && companion->record ? companion->record(companion, rec, id) : NULL;
}

static struct error *conversion__explain_emptiness(const struct conversion *conversion)
{
	struct session *session = conversion->session;
	struct outbuf names __outbuf = {};

	evlist__for_each(evsel, session->evlist) {
		if (session__event_stats(session, evsel)->nr_samples)
			outbuf__printf(&names, "%s%s", names.len ? ", " : "", evsel->name);
	}
	if (!names.len)
		return error__new("%s has no samples", reader__name(session->reader));
	return error__hint(error__new("no sample is left to convert"),
			   "Check the filters, or choose with -e among the events that have samples: %s.",
			   outbuf__str(&names));
}

struct error *conversion__run(struct conversion *conversion,
			      void (*consume)(void *state, const struct resolved_sample *resolved,
					      u64 weight),
			      void *state)
{
	conversion->consume = consume;
	conversion->state = state;
	conversion->tool.detail = naming__detail(conversion->naming);
	conversion->tool.may_lag = !conversion->companion || conversion->companion->may_lag;
	TRY(session__run(conversion->session, &conversion->tool));
	if (!conversion->nr_samples)
		return conversion__explain_emptiness(conversion);
	running_time__warn(conversion->times_samples ? &conversion->running : &conversion->merge.running,
			   conversion->session->log);
	frames__resolve_all(&conversion->session->frames, conversion->tool.detail);
	return NULL;
}

bool conversion__weighs_time(const struct conversion *conversion, const struct evsel *evsel)
{
	return merge__counts_time(&conversion->merge, evsel);
}

const char *conversion__event_name(const struct conversion *conversion)
{
	/* The waits of --wall go without saying. */
	return conversion->merge.wall ? conversion->event->name :
					merge__name(&conversion->merge, conversion->event);
}

static struct error *conversion__choose_event(struct conversion *conversion,
					      const struct export_format *format)
{
	const struct evlist *evlist = conversion->session->evlist;
	size_t nr_candidates = 0;

	if (conversion->config->event)
		return evlist__choose(evlist, &conversion->merge, conversion->config->event,
				      &conversion->event);
	if (format->takes_every_event)
		return NULL;

	evlist__for_each(evsel, evlist) {
		/* The event that makes a hardware trace has no samples: those that are decoded from it do. */
		if (session__decodes(conversion->session) && evsel->attr.type >= PERF_TYPE_MAX)
			continue;
		if (evsel__is_dummy(evsel) || merge__target(&conversion->merge, evsel) != evsel->index)
			continue;
		if (!nr_candidates++ || evsel == conversion->merge.wall)
			conversion->event = evsel;
	}
	conversion->event = conversion->event ?: evlist__at(evlist, 0);
	if (nr_candidates > 1)
		log__warning(conversion->session->log,
			     "converting only '%s', of %zu events; -e chooses another",
			     merge__name(&conversion->merge, conversion->event), nr_candidates);
	return NULL;
}

static void conversion__exit(struct conversion *conversion)
{
	merge__exit(&conversion->merge);
	running_time__exit(&conversion->running);
	vec__exit(&conversion->verdicts.by_frame);
}

static bool session__has_every_switch(const struct session *session)
{
	bool has_any = false;

	evlist__for_each(evsel, session->evlist)
		has_any |= evsel->attr.context_switch || evsel__is_off_cpu(evsel);
	return has_any && !session->config->cpus;
}

struct error *session__convert(struct session *session, const struct export_format *format,
			       const struct convert_config *config, struct outbuf *out, u64 *nr_samples)
{
	struct conversion conversion __cleanup(conversion__exit) = {
		.tool = {
			.sample = conversion__on_sample,
			.record = conversion__on_record,
			.wants_stacks = true,
			.hidden = &config->hist.filter,
			.wants_symbols = true,
		},
		.naming = {
			.inlines = tristate__or(config->hist.inlines, true),
			.outermost_line = true,
			.names_from_debug_info = true,
		},
		.config = config,
		.session = session,
		.out = out,
		.running.knows_switches = session__has_every_switch(session),
	};
	struct hist_config hist = config->hist;

	hist.shows_one_event = !evlist__singles_out(session->evlist, config->event);
	TRY(merge__init(&conversion.merge, &hist, session->evlist, &session->frames, session->machine));
	merge__read_from(&conversion.merge, session);
	TRY(conversion__choose_event(&conversion, format));
	TRY(format->write(&conversion));
	*nr_samples = conversion.nr_samples;
	return outbuf__flush(out);
}
