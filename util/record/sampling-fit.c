// SPDX-License-Identifier: GPL-2.0
/*
 * Fits stack dumps to the rings that can be had. A dump takes its whole size in the ring, however shallow the
 * stack, so an ordinary user's rings hold only a few of the largest, and overflow whenever the recorder is a
 * little late.
 */
#include "util/record/sampling.h"

#include "util/event/hybrid.h"
#include "util/event/ring-size.h"

/* A ring should hold this many samples, which decides the size of a dump, and this long, which decides the
 * rate. */
#define MIN_SAMPLES_HELD 15
#define MIN_USEC_HELD 7500

#define MIN_DUMP_SIZE (8 * KB)
#define MIN_FREQUENCY 250

/* The rings of a flight recorder are meant to overflow. */
static bool evsel__fills_rings(const struct evsel *evsel)
{
	return evsel__has_user_stack(evsel) && evsel->attr.sample_period && !evsel->attr.write_backward;
}

/* Returns the new size of the dumps, or 0 if none has changed. */
static u32 evlist__fit_dumps(struct evlist *evlist, size_t ring_size)
{
	u32 chosen = 0;

	evlist__for_each(evsel, evlist) {
		if (!evsel__fills_rings(evsel) || evsel->request.call_graph.stack_size)
			continue;
		while (evsel->attr.sample_stack_user > MIN_DUMP_SIZE &&
		       ring_size / evsel__likely_sample_size(evsel) < MIN_SAMPLES_HELD)
			chosen = evsel->attr.sample_stack_user =
				ALIGN_UP(evsel->attr.sample_stack_user / 2, KB);
	}
	return chosen;
}

/* Of the events that one name stands for on several kinds of core, a CPU has only one. */
static u64 evlist__dump_bytes_per_sec(const struct evlist *evlist)
{
	u64 bytes = 0;

	evlist__for_each(evsel, evlist) {
		if (evsel__fills_rings(evsel) && evsel->attr.freq &&
		    evlist__first_sibling(evlist, evsel) == evsel)
			bytes += evsel__likely_sample_size(evsel) * evsel->attr.sample_freq;
	}
	return bytes;
}

/* Returns the new frequency, or 0 if none can be lowered. */
static u64 evlist__halve_frequencies(struct evlist *evlist)
{
	u64 chosen = 0;

	evlist__for_each(evsel, evlist) {
		if (evsel__fills_rings(evsel) && evsel->attr.freq && !evsel->request.frequency &&
		    evsel->attr.sample_freq / 2 >= MIN_FREQUENCY)
			chosen = evsel->attr.sample_freq /= 2;
	}
	return chosen;
}

static u64 evlist__fit_frequencies(struct evlist *evlist, size_t ring_size)
{
	u64 chosen = 0, lower;

	while (evlist__dump_bytes_per_sec(evlist) * MIN_USEC_HELD / (NSEC_PER_SEC / NSEC_PER_USEC) >
		       ring_size &&
	       (lower = evlist__halve_frequencies(evlist)))
		chosen = lower;
	return chosen;
}

static void tell_choice(u64 frequency, u32 dump_size, size_t ring_size, bool is_limited, struct log *log)
{
	struct outbuf choice __outbuf = {};

	if (frequency)
		outbuf__printf(&choice, " at %" PRIu64 " Hz", frequency);
	if (dump_size)
		outbuf__printf(&choice, " with stack dumps of %u KB", dump_size / (u32)KB);
	if (choice.len)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("sampling%s, to fit rings of %zu KB", outbuf__str(&choice),
						  ring_size / KB),
				       "%s -F and --call-graph auto,BYTES override the choice.",
				       is_limited ? "A higher 'ulimit -l' allows larger rings." :
						    "-m asks for larger rings."));
}

size_t sampling__fit_to_rings(const struct sampling *sampling, struct evlist *evlist,
			      const struct event_scope *scope, struct log *log)
{
	size_t ring_size, wanted = ring_size__wanted(evlist, cpu_map__nr(&scope->cpus));
	bool has_dumps = false;
	u32 dump_size;

	evlist__for_each(evsel, evlist)
		has_dumps |= evsel__fills_rings(evsel);
	if (!has_dumps)
		return ring_size__default(evlist, cpu_map__nr(&scope->cpus));
	ring_size = ring_size__available(evlist, scope);
	dump_size = evlist__fit_dumps(evlist, ring_size);
	tell_choice(sampling->frequency ? 0 : evlist__fit_frequencies(evlist, ring_size), dump_size,
		    ring_size, ring_size < wanted, log);
	return ring_size;
}
