// SPDX-License-Identifier: GPL-2.0
/*
 * The Intel PT decoder. It reads the trace's settings from the recording, and runs the rings in time order.
 */
#ifdef HAVE_LIBIPT
#include "util/auxtrace/decoder.h"

#include "lib/heap.h"
#include "util/auxtrace/pt/ring.h"

/* In the event's config, which mirrors the register IA32_RTIT_CTL. */
#define CONFIG_CHOOSES_BRANCHES BIT(0)
#define CONFIG_POWER_EVENTS BIT(4)
#define CONFIG_BRANCHES BIT(13)

/* A second in nanoseconds, shifted by more, would not fit 64 bits. */
#define MAX_TIME_SHIFT 32

struct intel_pt {
	struct synth_events *events;
	struct aux_queues *queues;
	struct pt_setup setup;
	struct pt_code code;
	VEC(struct pt_ring *) rings; /* as queues->all */
	u32_vec ready;		     /* a heap of those that have data, by their time */
};

static const struct evsel *evlist__find_type(const struct evlist *evlist, u64 type)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->attr.type == type)
			return evsel;
	}
	return NULL;
}

static struct pt_setup pt_setup__from(const u64 *info, const struct evsel *traced,
				      const struct auxtrace_config *config)
{
	u64 period_mask = info[PT_INFO_MTC_PERIOD_MASK];
	struct pt_setup setup = {
		.rates = {
			.mtc_shift = period_mask ? ((traced->attr.config & period_mask) >> __builtin_ctzll(period_mask)) & 0xf : 0,
			.tsc_per_ctc_numerator = info[PT_INFO_TSC_PER_CTC_NUMERATOR],
			.tsc_per_ctc_denominator = info[PT_INFO_TSC_PER_CTC_DENOMINATOR],
			.nominal_ratio = info[PT_INFO_NOMINAL_RATIO],
		},
		.is_partial = info[PT_INFO_IS_SNAPSHOT] || (evlist__sample_fields(&config->reader->evlist) & PERF_SAMPLE_AUX),
	};

	if (info[PT_INFO_HAS_TIME_ZERO] && info[PT_INFO_TIME_SHIFT] <= MAX_TIME_SHIFT)
		setup.time_conv = (struct time_conv){ info[PT_INFO_TIME_SHIFT], info[PT_INFO_TIME_MULT],
						      info[PT_INFO_TIME_ZERO] };
	setup.is_timed = (traced->attr.config & info[PT_INFO_TSC_MASK]) && setup.time_conv.mult &&
			 evsel__samples(traced, PERF_SAMPLE_TIME) && !config->itrace.ignores_time;
	setup.has_branches = (traced->attr.config & (CONFIG_CHOOSES_BRANCHES | CONFIG_BRANCHES)) !=
			     CONFIG_CHOOSES_BRANCHES;
	setup.counts_time = config->itrace.unit != PERIOD_INSTRUCTIONS;
	return setup;
}

static struct error *intel_pt__create(struct synth_events *events, struct aux_queues *queues,
				      struct cursor words, void **self)
{
	u32 raw_configs = BIT(SYNTH_PTWRITE) | BIT(SYNTH_CBR) | BIT(SYNTH_PSB);
	const struct evsel *traced;
	u64 info[NR_PT_INFO_WORDS];
	struct intel_pt *pt;

	if (!cursor__has_array(&words, PT_INFO_IS_PER_CPU + 1, sizeof(u64)))
		return error__new("its description is cut short");
	array__for_each(word, info)
		*word = cursor__u64(&words);
	traced = evlist__find_type(&events->config.reader->evlist, info[PT_INFO_PMU_TYPE]);
	if (!traced)
		return error__new("no event of the recording has made it");

	*self = pt = xnew(struct intel_pt);
	pt->events = events;
	pt->queues = queues;
	pt->setup = pt_setup__from(info, traced, &events->config);
	if (!pt->setup.is_timed && info[PT_INFO_IS_PER_CPU])
		log__warning(events->config.log,
			     "without times, a CPU's trace cannot follow its context switches");
	synth_events__add(events, traced,
			  traced->attr.config & CONFIG_POWER_EVENTS ? UINT32_MAX : raw_configs);
	return NULL;
}

/* In instructions, or in ticks, of which an instruction is taken to last one between two timing packets. */
static u64 intel_pt__period(const struct intel_pt *pt)
{
	const struct itrace *itrace = &pt->events->config.itrace;
	const struct time_conv *conv = &pt->setup.time_conv;
	double ticks;

	if (!pt->events->instructions)
		return 0;
	if (itrace->unit != PERIOD_NANOSECONDS || !conv->mult)
		return itrace->period;
	ticks = (double)itrace->period * (double)BIT(conv->shift) / (double)conv->mult;
	return (u64)min(max(ticks, 1.0), (double)BIT(56));
}

static void intel_pt__add_rings(struct intel_pt *pt)
{
	const struct time_conv *recorded = pt->events->config.time_conv;

	if (recorded->mult && recorded->shift <= MAX_TIME_SHIFT)
		pt->setup.time_conv = *recorded;
	while (pt->rings.nr < pt->queues->all.nr) {
		struct aux_queue *queue = pt->queues->all.at[pt->rings.nr];
		struct pt_ring *ring = xnew(struct pt_ring);

		ring->setup = &pt->setup;
		ring->packets.queue = queue;
		ring->packets.expects_psb = !pt->setup.is_partial;
		ring->clock.rates = &pt->setup.rates;
		ring->flow.context = (struct synth_context){
			.events = pt->events, .cpu = queue->cpu, .pid = -1, .tid = queue->tid
		};
		ring->flow.code = &pt->code;
		ring->flow.mode = ring->next_mode = ptem_64bit;
		ring->flow.period = ring->flow.next_due = intel_pt__period(pt);
		vec__push(&pt->rings, ring);
	}
}

static u64 intel_pt__time_of(const struct intel_pt *pt, u32 ring)
{
	return pt->rings.at[ring]->flow.context.time;
}

static bool intel_pt__lags(const struct intel_pt *pt, const u32 *a, const u32 *b)
{
	return (COMPARE(intel_pt__time_of(pt, *a), intel_pt__time_of(pt, *b)) ?: COMPARE(*a, *b)) < 0;
}

static void intel_pt__note_ready_rings(struct intel_pt *pt)
{
	vec__for_each(index, &pt->queues->refilled) {
		if (!pt->rings.at[*index]->is_ready)
			heap__push(&pt->ready, *index, intel_pt__lags, pt);
		pt->rings.at[*index]->is_ready = true;
	}
	pt->queues->refilled.nr = 0;
}

/* The ring that lags furthest behind runs until it has passed the next one. */
static struct error *intel_pt__decode(void *self, u64 time)
{
	struct intel_pt *pt = self;

	intel_pt__add_rings(pt);
	if (!pt->setup.is_timed && time != UINT64_MAX)
		return take(pt->events->failure);

	intel_pt__note_ready_rings(pt);
	while (pt->ready.nr && intel_pt__time_of(pt, pt->ready.at[0]) < time) {
		u32 index = pt->ready.at[0];
		struct pt_ring *ring = pt->rings.at[index];
		u64 limit = time - 1;

		heap__pop(&pt->ready, intel_pt__lags, pt);
		if (pt->ready.nr)
			limit = min(limit, intel_pt__time_of(pt, pt->ready.at[0]));
		TRY(pt_ring__run(ring, pt->queues->fd, limit));
		ring->is_ready = pt_ring__has_data(ring);
		if (ring->is_ready)
			heap__push(&pt->ready, index, intel_pt__lags, pt);
	}
	return take(pt->events->failure);
}

/* Without times, a thread's trace is decoded when the thread ends, with the mappings that it has then. */
static struct error *intel_pt__finish_thread(struct intel_pt *pt, s32 tid)
{
	intel_pt__add_rings(pt);
	vec__for_each(ring, &pt->rings) {
		if ((*ring)->packets.queue->tid == tid)
			TRY(pt_ring__run(*ring, pt->queues->fd, UINT64_MAX));
	}
	return NULL;
}

static struct error *intel_pt__side_band(void *self, const struct record *rec, const struct sample *id)
{
	struct intel_pt *pt = self;
	struct synth_context context = {
		.events = pt->events, .cpu = id->cpu, .pid = id->pid, .tid = id->tid, .time = id->time
	};
	struct cursor in = record__body(rec);

	if (rec->type == PERF_RECORD_EXIT && !pt->setup.is_timed)
		return intel_pt__finish_thread(pt, id->tid);
	cursor__skip(&in, 2 * sizeof(u64));
	if (rec->type == PERF_RECORD_AUX && (cursor__u64(&in) & PERF_AUX_FLAG_TRUNCATED))
		synth__error(&context, TRACE_LOST, 0);
	return NULL;
}

static void intel_pt__delete(void *self)
{
	struct intel_pt *pt = self;

	vec__for_each(ring, &pt->rings) {
		pt_packets__exit(&(*ring)->packets);
		free(*ring);
	}
	vec__exit(&pt->rings);
	vec__exit(&pt->ready);
	pt_code__exit(&pt->code);
	free(pt);
}

const struct aux_decoder intel_pt_decoder = {
	.create = intel_pt__create,
	.decode = intel_pt__decode,
	.side_band = intel_pt__side_band,
	.delete = intel_pt__delete,
};
#endif
