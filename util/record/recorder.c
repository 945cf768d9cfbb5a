// SPDX-License-Identifier: GPL-2.0
#include "util/record/recorder.h"

#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/data/writer.h"
#include "util/record/objects.h"

/* The most that a killed recorder loses. */
#define DRAIN_INTERVAL_MS 250

struct recorder {
	struct record_sink sink;
	struct recorder_config *config;
	struct capture capture;
	struct writer writer;
	struct features features;
	struct recorded_objects objects;
	u64 nr_samples, nr_lost;
	u64 first_time, last_time;
};

static void recorder__note_sample(struct recorder *recorder, const struct record *rec)
{
	struct evsel *evsel = evlist__event_of(recorder->capture.evlist, rec);
	struct sample sample;

	recorder->nr_samples++;
	if (!evsel || error__discard(sample__parse(&sample, rec, evsel)))
		return;
	recorded_objects__note_sample(&recorder->objects, sample.pid);
	if (sample.time) {
		recorder->first_time = min(recorder->first_time ?: sample.time, sample.time);
		recorder->last_time = max(recorder->last_time, sample.time);
	}
}

/* Learns what the header needs as the records pass, so that the file is never read back. */
static void recorder__note(struct recorder *recorder, const struct record *rec)
{
	struct mmap_record mmap;
	struct task_record task;
	struct lost_record lost;

	if (rec->type == PERF_RECORD_SAMPLE)
		recorder__note_sample(recorder, rec);
	else if (rec->type == PERF_RECORD_MMAP2 && !error__discard(mmap_record__parse(&mmap, rec)))
		recorded_objects__note_mmap(&recorder->objects, &mmap);
	else if (rec->type == PERF_RECORD_FORK && !error__discard(task_record__parse(&task, rec)))
		recorded_objects__note_fork(&recorder->objects, &task);
	else if (rec->type == PERF_RECORD_LOST && !error__discard(lost_record__parse(&lost, rec)))
		recorder->nr_lost += lost.nr;
}

static struct error *recorder__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct recorder *recorder = container_of(sink, struct recorder, sink);
	u64 size_before = recorder->writer.data_size;
	struct error *err = writer__write(&recorder->writer, records, size);
	struct record rec;

	for (size_t at = 0; at < recorder->writer.data_size - size_before; at += rec.size) {
		rec = record__at((const u8 *)records + at);
		recorder__note(recorder, &rec);
	}
	return err;
}

static struct error *recorder__begin_file(struct recorder *recorder)
{
	const struct recorder_config *config = recorder->config;
	const struct sampling_clock *clock = &config->capture.sampling.clock;

	features__describe_host(&recorder->features, config->command_line);
	if (clock->is_set)
		features__describe_clock(&recorder->features, clock->id);
	TRY(features__describe_tracepoints(&recorder->features, recorder->capture.evlist));
	return writer__begin(&recorder->writer, recorder->capture.evlist, &recorder->features);
}

/* Until this has succeeded, an earlier recording stays as it was. */
static struct error *recorder__start(struct recorder *recorder, struct log *log)
{
	struct recorder_config *config = recorder->config;
	struct writer_config output = { .path = config->output, .keep_old = true };

	config->capture.stdout_is_taken = text__equals(config->output, "-");
	TRY(capture__open(&recorder->capture, &config->capture, log));
	TRY(writer__open(&recorder->writer, &output));
	recorder->objects.log = log;
	recorder->objects.config = (struct recorded_objects_config){
		.fill_cache = !config->no_cache,
		.only_sampled = !config->all_build_ids && target__is_system_wide(&config->capture.target),
		.has_kernel = evlist__watches_kernel(recorder->capture.evlist),
	};
	TRY(recorder__begin_file(recorder));
	TRY(capture__start(&recorder->capture, &recorder->sink));
	return writer__commit(&recorder->writer);
}

static struct error *recorder__follow(struct recorder *recorder)
{
	while (!recorder->capture.has_ended) {
		if (!recorder->config->no_build_ids)
			recorded_objects__work(&recorder->objects);
		TRY(capture__step(&recorder->capture, NULL, 0, DRAIN_INTERVAL_MS));
	}
	return capture__stop(&recorder->capture);
}

static struct error *recorder__finish_file(struct recorder *recorder)
{
	struct outbuf *times = features__set(&recorder->features, FEATURE_SAMPLE_TIME);

	outbuf__put_u64(times, recorder->first_time);
	outbuf__put_u64(times, recorder->last_time);
	if (!recorder->config->no_build_ids)
		recorded_objects__finish(&recorder->objects, &recorder->features);
	return writer__finish(&recorder->writer, &recorder->features);
}

struct error *recorder__run(struct recorder_config *config, struct log *log, struct recorder_result *result)
{
	struct recorder recorder = { .sink.deliver = recorder__deliver, .config = config };
	struct error *err = recorder__start(&recorder, log);

	*result = (struct recorder_result){ .has_recording = !err };
	if (!err) {
		err = recorder__follow(&recorder);
		err = error__first(err, recorder__finish_file(&recorder));
	}
	result->nr_bytes = recorder.writer.data_size;
	result->nr_samples = recorder.nr_samples;
	result->nr_wakeups = recorder.capture.nr_wakeups;
	result->nr_lost = max(recorder.nr_lost, recorder.capture.nr_lost);
	result->ring_size = recorder.capture.rings.size;

	recorded_objects__exit(&recorder.objects);
	features__exit(&recorder.features);
	writer__exit(&recorder.writer);
	capture__exit(&recorder.capture);
	result->exit_status = recorder.capture.workload.exit_status;
	result->fatal_signal = recorder.capture.workload.fatal_signal;
	return err;
}
