// SPDX-License-Identifier: GPL-2.0
/* Chooses the decoder for a recording, and feeds it the trace data and the side-band records. */
#include "lib/file.h"
#include "lib/text.h"
#include "util/auxtrace/decoder.h"

struct auxtrace {
	struct synth_events events;
	struct aux_queues queues;
	const struct aux_decoder *decoder;
	void *self;
	bool has_missed_index;
};

static const struct {
	const char *name;
	const struct aux_decoder *decoder;
} kinds[NR_AUX_KINDS] = {
#ifdef HAVE_LIBIPT
	[AUX_INTEL_PT] = { "Intel PT", &intel_pt_decoder },
#else
	[AUX_INTEL_PT] = { "Intel PT (this perf was built without libipt)" },
#endif
	[AUX_INTEL_BTS] = { "Intel BTS" },
	[AUX_CORESIGHT] = { "Arm CoreSight" },
	[AUX_ARM_SPE] = { "Arm SPE" },
	[AUX_S390_CPUMSF] = { "s390 CPUMSF" },
	[AUX_HISI_PTT] = { "HiSilicon PTT" },
};

static struct error *auxtrace__start(struct auxtrace *aux, const struct record *info)
{
	const struct auxtrace_config *config = &aux->events.config;
	struct cursor in = record__body(info);
	u32 kind = cursor__u32(&in);

	cursor__skip(&in, sizeof(u32));
	TRY(record__check(info, &in));
	if (kind >= NR_AUX_KINDS || !kinds[kind].name)
		return error__new("its kind, %u, is unknown", kind);
	if (!kinds[kind].decoder)
		return error__new("there is no decoder for %s", kinds[kind].name);

	TRY(kinds[kind].decoder->create(&aux->events, &aux->queues, in, &aux->self));
	aux->decoder = kinds[kind].decoder;
	aux->queues.fd = reader__reopen(config->reader);
	aux_queues__load_index(&aux->queues, config->reader, config->log);
	return NULL;
}

struct auxtrace *auxtrace__new(const struct auxtrace_config *config, const struct record *info)
{
	struct auxtrace *aux = xnew(struct auxtrace);
	struct error *err;

	aux->queues.fd = -1;
	aux->events.config = *config;
	itrace__apply_defaults(&aux->events.config.itrace);
	err = auxtrace__start(aux, info);
	if (!err)
		return aux;

	err = error__prefix(err, "skipping the hardware trace in %s", reader__name(config->reader));
	log__error(config->log, LOG_LEVEL_WARNING,
		   error__hint(err, "The rest of the recording is read as usual."));
	auxtrace__delete(aux);
	return NULL;
}

void auxtrace__delete(struct auxtrace *aux)
{
	if (!aux)
		return;
	if (aux->decoder)
		aux->decoder->delete (aux->self);
	aux_queues__exit(&aux->queues);
	synth_events__exit(&aux->events);
	free(aux);
}

bool evlist__may_trace(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->attr.type >= PERF_TYPE_MAX)
			return true;
	}
	return false;
}

u8 *auxtrace__peek_info(const struct reader *reader)
{
	int fd __close = evlist__may_trace(&reader->evlist) ? reader__reopen(reader) : -1;

	return fd < 0 ? NULL : reader__copy_opening_record(reader, fd, USER_RECORD_AUXTRACE_INFO);
}

static void auxtrace__queue_bytes(struct auxtrace *aux, struct aux_piece *piece, const struct record *rec,
				  const u8 *bytes)
{
	piece->chunk = rec->chunk;
	piece->offset = bytes - rec->chunk->data;
	aux_queues__add(&aux->queues, piece);
}

static void auxtrace__queue_record(struct auxtrace *aux, const struct record *rec)
{
	struct cursor in = record__body(rec);
	struct aux_piece piece = { .header = aux_header__parse(&in), .offset = rec->offset + rec->size };

	if (in.overrun || aux_queues__have(&aux->queues, rec->offset))
		return;
	aux->has_missed_index |= aux->queues.announced.nr;
	piece.header.size = rec->payload_size;
	if (aux->queues.fd >= 0 && !features__has(&aux->events.config.reader->features, FEATURE_DIR_FORMAT))
		aux_queues__add(&aux->queues, &piece);
	else
		auxtrace__queue_bytes(aux, &piece, rec, record__payload(rec).next);
}

/* The id index tells which ring the sample's trace was copied from. */
static void auxtrace__queue_sample(struct auxtrace *aux, const struct record *rec)
{
	const struct evlist *evlist = &aux->events.config.reader->evlist;
	struct evsel *evsel = evlist__event_of(evlist, rec);
	struct aux_piece piece = { .stands_alone = true };
	const struct event_id *id;
	struct sample sample;

	if (!evsel || !evsel__samples(evsel, PERF_SAMPLE_AUX) ||
	    error__discard(sample__parse(&sample, rec, evsel)) || !sample.aux.size)
		return;
	id = evlist__find_id(evlist, sample.id);
	if (!id || id->ring < 0) {
		aux->events.nr_without_ring++;
		return;
	}
	piece.header = (struct aux_header){
		.size = sample.aux.size, .ring = id->ring, .tid = id->tid, .cpu = id->cpu
	};
	auxtrace__queue_bytes(aux, &piece, rec, sample.aux.data);
}

void auxtrace__queue(struct auxtrace *aux, const struct record *rec)
{
	if (rec->type == USER_RECORD_AUXTRACE)
		auxtrace__queue_record(aux, rec);
	else if (rec->type == PERF_RECORD_SAMPLE)
		auxtrace__queue_sample(aux, rec);
}

struct error *auxtrace__advance(struct auxtrace *aux, const struct record *rec, const struct sample *id)
{
	if (id->time && id->time != UINT64_MAX)
		TRY(aux->decoder->decode(aux->self, id->time));
	TRY(aux->decoder->side_band(aux->self, rec, id));
	synth_events__follow(&aux->events, rec, id);
	return take(aux->events.failure);
}

struct error *auxtrace__flush(struct auxtrace *aux)
{
	return aux->decoder->decode(aux->self, UINT64_MAX);
}

void auxtrace__conclude(const struct auxtrace *aux)
{
	const struct synth_events *events = &aux->events;
	struct log *log = events->config.log;
	struct error *err;

	if (aux->has_missed_index)
		log__warning(log, "the index leaves out parts of the trace, which were decoded out of turn");
	if (events->nr_without_ring)
		log__warning(log, "skipped the trace in %" PRIu64 " sample%s whose id is not in the id index",
			     events->nr_without_ring, text__plural(events->nr_without_ring));
	if (!events->nr_errors)
		return;
	err = error__new("%" PRIu64 " instruction trace error%s", events->nr_errors,
			 text__plural(events->nr_errors));
	if (events->first_missing)
		err = error__hint(
			err,
			"A trace is followed through the code that ran, and that of %s cannot be read. 'perf script --itrace=e' lists the errors.",
			events->first_missing);
	else
		err = error__hint(err, "'perf script --itrace=e' lists them.");
	log__error(log, LOG_LEVEL_WARNING, err);
}
