// SPDX-License-Identifier: GPL-2.0
#include "util/record/aux.h"

#include <unistd.h>

#include "lib/text.h"

#define DEFAULT_AREA_SIZE (4 * MB)
#define SMALL_AREA_SIZE (128 * KB)
#define DEFAULT_SAMPLE_SIZE (4 * KB)
#define MAX_SAMPLE_SIZE (60 * KB)
#define MAX_SNAPSHOT_SIZE (1024 * MB)
#define HEADER_SIZE (RECORD_HEADER_SIZE + sizeof(struct aux_header))

enum { SWITCHES_OF_TASKS = 2, SWITCHES_OF_CPUS };

static struct error *option__snapshot(void *field, const char *arg, bool negated)
{
	struct aux_config *config = container_of(field, struct aux_config, takes_snapshots);

	config->takes_snapshots = !negated;
	config->snapshots_at_end = arg && *arg == 'e';
	arg = arg ? arg + config->snapshots_at_end : "";
	if (*arg &&
	    (!text__to_size(arg, &config->snapshot_size) || config->snapshot_size > MAX_SNAPSHOT_SIZE))
		return error__new("'%s' is not a size of up to 1G", arg);
	return NULL;
}

static struct error *option__aux_sample(void *field, const char *arg, bool negated)
{
	u64 *size = field;

	*size = negated ? 0 : DEFAULT_SAMPLE_SIZE;
	if (arg && (!text__to_size(arg, size) || !*size || *size > MAX_SAMPLE_SIZE))
		return error__new("'%s' is not a size of up to 60K", arg);
	return NULL;
}

#define OPTION_STRUCT struct aux_config
const struct option aux_options[] = {
	OPT_CALLBACK_ATTACHED('S', "snapshot", takes_snapshots, "[e]size",
			      "write only the latest hardware trace, at SIGUSR2; with e, at the end too",
			      option__snapshot),
	OPT_CALLBACK_ATTACHED(0, "aux-sample", sample_size, "size",
			      "put the latest hardware trace in each sample of its group",
			      option__aux_sample),
	OPT_END(),
};

static bool aux_config__overwrites(const struct aux_config *config)
{
	return config->takes_snapshots || config->sample_size;
}

static struct error *aux_recorder__sample_group(struct aux_recorder *aux, struct evlist *evlist)
{
	if (aux->config->takes_snapshots)
		return error__usage("--snapshot and --aux-sample exclude each other");
	if (!evsel__is_leader(aux->evsel) || aux->evsel->nr_members < 2)
		return error__hint(error__usage("--aux-sample needs a group that intel_pt leads"),
				   "Write it as in -e '{intel_pt//u,branch-misses:u}'.");
	evlist__for_each(evsel, evlist) {
		if (evsel->leader != aux->evsel || evsel == aux->evsel)
			continue;
		evsel->attr.sample_type |= PERF_SAMPLE_AUX;
		evsel->attr.aux_sample_size = aux->config->sample_size;
	}
	return NULL;
}

/* The kernel turns the event off when its area is full, so mappings and switches need an event of their own.
 */
static struct error *aux_recorder__configure(struct capture_extension *self, struct capture_config *capture)
{
	struct aux_recorder *aux = container_of(self, struct aux_recorder, extension);
	struct sampling *sampling = &capture->sampling;

	if (sampling->overwrite || sampling->clock.is_set || sampling->time == TRISTATE_OFF)
		return error__hint(
			error__usage("a hardware trace excludes --overwrite, -k and --no-timestamp"),
			"-S keeps only the latest trace.");
	TRY(intel_pt__configure(aux->evsel, aux->config->sample_size, aux->info));
	if (aux->config->sample_size)
		TRY(aux_recorder__sample_group(aux, &capture->evlist));

	aux->area_size = aux->config->area_size ?: geteuid() ? SMALL_AREA_SIZE : DEFAULT_AREA_SIZE;
	while (!aux->config->area_size && aux->area_size < aux->config->snapshot_size)
		aux->area_size *= 2;
	if (aux->config->snapshot_size > aux->area_size)
		return error__usage("a snapshot cannot be larger than the AUX area that -m asks for");
	if (geteuid() && !capture->ring_size)
		capture->ring_size = 2 * SMALL_AREA_SIZE; /* both count against what a user may lock */

	aux->evsel->request.period = 1;
	aux->evsel->request.call_graph.mode = CALL_GRAPH_NONE;
	aux->evsel->attr.aux_watermark = aux->area_size / 4;
	sampling->may_pause = sampling->with_cpu = sampling->switch_events = true;
	aux->info[PT_INFO_IS_SNAPSHOT] = aux->config->takes_snapshots;
	aux->info[PT_INFO_SWITCHES] =
		capture->target.all_cpus || capture->target.cpus ? SWITCHES_OF_CPUS : SWITCHES_OF_TASKS;
	return NULL;
}

/* The kernel changes these under a sequence lock. */
static void aux_recorder__read_clock(struct aux_recorder *aux,
				     const volatile struct perf_event_mmap_page *page)
{
	u32 sequence;

	do {
		sequence = __atomic_load_n(&page->lock, __ATOMIC_ACQUIRE);
		aux->info[PT_INFO_TIME_SHIFT] = page->time_shift;
		aux->info[PT_INFO_TIME_MULT] = page->time_mult;
		aux->info[PT_INFO_TIME_ZERO] = page->time_zero;
		aux->info[PT_INFO_HAS_TIME_ZERO] = page->cap_user_time_zero;
	} while (page->lock != sequence || sequence % 2);
}

static struct error *aux_recorder__opened(struct capture_extension *self, struct capture *capture)
{
	struct aux_recorder *aux = container_of(self, struct aux_recorder, extension);

	vec__for_each(descriptor, &aux->evsel->fds) {
		s32 ring = evlist__find_id(capture->evlist, descriptor->id)->ring;
		struct aux_area *area = vec__slot(&aux->areas, ring);
		bool is_per_cpu = descriptor->cpu != CPU_ANY;
		int errnum;

		if (area->ring.data)
			continue;
		area->header =
			(struct aux_header){ .ring = ring, .cpu = descriptor->cpu, .tid = descriptor->tid };
		errnum = aux_ring__map(&area->ring, &capture->rings.all.at[ring].ring, descriptor->fd,
				       aux->area_size, aux_config__overwrites(aux->config));
		if (errnum)
			return error__hint(error__from_errno(errnum, "cannot map an AUX area of %zu KB",
							     aux->area_size / KB),
					   "'-m ,SIZE' sets its size, which counts against 'ulimit -l'.");
		aux->info[PT_INFO_IS_PER_CPU] = is_per_cpu;
		aux_recorder__read_clock(aux, area->ring.control);
	}
	if (aux->info[PT_INFO_IS_PER_CPU] && !aux->info[PT_INFO_HAS_TIME_ZERO])
		log__error(
			capture->log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"this kernel cannot turn the trace's times into its own, so the trace cannot be told apart by task"),
				"Record with --per-thread."));
	return NULL;
}

static struct error *aux_recorder__describe(struct capture_extension *self, struct capture *capture)
{
	struct aux_recorder *aux = container_of(self, struct aux_recorder, extension);
	struct outbuf out __outbuf = {};
	size_t start;

	if (aux->info[PT_INFO_HAS_TIME_ZERO]) {
		start = record__begin(&out, USER_RECORD_TIME_CONV, 0);
		outbuf__write(&out, &aux->info[PT_INFO_TIME_SHIFT], sizeof(struct time_conv));
		record__end(&out, start);
	}
	start = record__begin(&out, USER_RECORD_AUXTRACE_INFO, 0);
	outbuf__put_u32(&out, AUX_INTEL_PT);
	outbuf__put_u32(&out, 0);
	outbuf__write(&out, aux->info, sizeof(aux->info));
	record__end(&out, start);
	return capture->sink->deliver(capture->sink, out.data, out.len);
}

struct error *aux_recorder__init(struct aux_recorder *aux, const struct aux_config *config,
				 struct capture_config *capture)
{
	*aux = (struct aux_recorder){
		.extension = { aux_recorder__configure, aux_recorder__opened, aux_recorder__describe },
		.config = config,
	};
	evlist__for_each(evsel, &capture->evlist) {
		if (!evsel->request.pmu || !text__equals(evsel->request.pmu, "intel_pt"))
			continue;
		if (aux->evsel || capture->extensions.nr)
			return error__usage("only 'perf record' takes an intel_pt event, and only one");
		aux->evsel = evsel;
	}
	if (aux->evsel)
		vec__push(&capture->extensions, &aux->extension);
	else if (aux_config__overwrites(config) || config->area_size)
		return error__hint(
			error__usage("-S, --aux-sample and the second size of -m need a hardware trace"),
			"Add -e intel_pt//u. For samples, --overwrite keeps the latest.");
	return NULL;
}

void aux_recorder__exit(struct aux_recorder *aux)
{
	vec__for_each(area, &aux->areas)
		aux_ring__unmap(&area->ring);
	vec__exit(&aux->areas);
	vec__exit(&aux->index);
	outbuf__exit(&aux->record);
}

/* aux->record has room for a header, and then the trace. */
static struct error *aux_recorder__put(struct aux_recorder *aux, struct aux_header header,
				       struct output *output)
{
	const struct perf_event_header start = { .type = USER_RECORD_AUXTRACE, .size = HEADER_SIZE };
	u64 offset = output->writer.header.data.offset + output->writer.data_size,
	    limit = output->config->max_size;
	struct outbuf *record = &aux->record;

	if (record->len == HEADER_SIZE)
		return NULL;
	outbuf__repeat(record, 0, (s64)(ALIGN_UP(record->len, sizeof(u64)) - record->len));
	header.size = record->len - HEADER_SIZE;
	header.reference = intel_pt__reference();
	memcpy(record->data, &start, sizeof(start));
	memcpy(record->data + sizeof(start), &header, sizeof(header));

	if (limit && record->len > limit - output->totals.nr_bytes)
		output->is_full = true;
	if (output->is_full)
		return NULL;
	TRY(writer__write(&output->writer, record->data, record->len));
	vec__push(&aux->index, (struct file_section){ offset, HEADER_SIZE });
	output->totals.nr_bytes += record->len;
	output->totals.nr_bytes_unpacked += record->len;
	output->file_size = output->writer.data_size;
	return NULL;
}

static struct error *aux_recorder__write_areas(struct aux_recorder *aux, bool is_enabled,
					       struct output *output)
{
	vec__for_each(area, &aux->areas) {
		if (!area->ring.data)
			continue;
		aux->record.len = 0;
		outbuf__repeat(&aux->record, 0, HEADER_SIZE);
		if (aux->config->takes_snapshots) {
			/* Far enough apart that no snapshot seems to go on from the one before. */
			area->header.position = 2 * aux->nr_snapshots * aux->area_size;
			aux_ring__snapshot(&area->ring, aux->config->snapshot_size ?: aux->area_size,
					   &aux->record);
		} else {
			area->header.position = aux_ring__drain(&area->ring, &aux->record);
		}
		TRY(aux_recorder__put(aux, area->header, output));

		/* An area that was this full may have made the kernel turn the event off. */
		if (is_enabled && aux->record.len > aux->area_size / 2)
			evsel__set_enabled(aux->evsel, true);
	}
	return NULL;
}

struct error *aux_recorder__write(struct aux_recorder *aux, enum aux_occasion occasion, bool is_enabled,
				  struct output *output)
{
	struct error *err;

	if (!aux->evsel || aux->config->sample_size)
		return NULL;
	if (!aux->config->takes_snapshots)
		return aux_recorder__write_areas(aux, is_enabled && occasion != AUX_END, output);
	if (occasion == AUX_ROUND ||
	    (occasion == AUX_END && aux->nr_snapshots && !aux->config->snapshots_at_end))
		return NULL;

	evsel__set_enabled(aux->evsel, false);
	err = aux_recorder__write_areas(aux, false, output);
	aux->nr_snapshots++;
	evsel__set_enabled(aux->evsel, is_enabled && occasion != AUX_END);
	return err;
}

void aux_recorder__put_index(struct aux_recorder *aux, struct features *features)
{
	struct outbuf *body;

	if (!aux->evsel)
		return;
	body = features__set(features, FEATURE_AUXTRACE);
	outbuf__put_u64(body, aux->index.nr);
	outbuf__write(body, aux->index.at, aux->index.nr * sizeof(*aux->index.at));
	aux->index.nr = 0;
}
