// SPDX-License-Identifier: GPL-2.0
#include "util/record/recorder.h"

#include <errno.h>
#include <sched.h>

#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/record/control.h"
#include "util/record/objects.h"

/* The most that a killed recorder loses. */
#define DRAIN_INTERVAL_MS 250

struct recorder {
	struct record_sink sink;
	struct recorder_config *config;
	struct log *log;
	struct capture capture;
	struct control control;
	struct recorded_objects objects;
	struct rotation rotation;
	struct output output;
	bool was_enabled; /* as the listener last heard */
};

static void recorder__note(struct recorder *recorder, const struct record *rec)
{
	struct mmap_record mmap;
	struct task_record task;
	struct sample sample;

	if (rec->type == PERF_RECORD_SAMPLE) {
		struct evsel *evsel = evlist__event_of(recorder->capture.evlist, rec);

		if (evsel && !error__discard(sample__parse(&sample, rec, evsel)))
			recorded_objects__note_sample(&recorder->objects, sample.pid);
		return;
	}
	if (rec->type == PERF_RECORD_MMAP2 && !error__discard(mmap_record__parse(&mmap, rec)))
		recorded_objects__note_mmap(&recorder->objects, &mmap);
	else if (rec->type == PERF_RECORD_FORK && !error__discard(task_record__parse(&task, rec)))
		recorded_objects__note_fork(&recorder->objects, &task);
	rotation__note(&recorder->rotation, rec);
}

static struct error *recorder__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct recorder *recorder = container_of(sink, struct recorder, sink);
	struct record_sink *next = &recorder->output.sink;
	struct record rec;

	for (size_t at = 0; at < size; at += rec.size) {
		rec = record__at((const u8 *)records + at);
		recorder__note(recorder, &rec);
	}
	return next->deliver(next, records, size);
}

static struct error *recorder__describe_run(struct recorder *recorder)
{
	const struct sampling *sampling = &recorder->config->capture.sampling;
	struct features *features = &recorder->output.features;

	features__describe_host(features, recorder->config->command_line);
	if (sampling->clock.is_set)
		features__describe_clock(features, sampling->clock.id);
	evlist__for_each(evsel, recorder->capture.evlist) {
		if (evsel__samples(evsel, PERF_SAMPLE_BRANCH_STACK) && !evsel__has_lbr_stack(evsel))
			features__set(features, FEATURE_BRANCH_STACK);
	}
	return features__describe_tracepoints(features, recorder->capture.evlist);
}

/* Only for this thread: neither the command, which is forked already, nor the background gets it. */
static struct error *take_realtime_priority(int priority)
{
	struct sched_param param = { .sched_priority = priority };
	struct error *err;

	if (!priority || !sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &param))
		return NULL;
	err = error__from_errno(errno, "cannot take the real-time priority %d", priority);
	return error__hint(err, "Priorities run from 1 to 99; 'ulimit -r' limits those of an ordinary user.");
}

/* Until this has succeeded, an earlier recording stays as it was. */
static struct error *recorder__start(struct recorder *recorder)
{
	struct recorder_config *config = recorder->config;

	if (config->control)
		TRY(error__prefix(control__open(&recorder->control, config->control), "--control"));
	config->capture.sampling.may_pause = config->control;
	config->capture.stdout_is_taken = text__equals(config->output.path, "-");
	TRY(capture__open(&recorder->capture, &config->capture, recorder->log));
	TRY(take_realtime_priority(config->realtime_priority));

	recorder->objects.log = recorder->log;
	recorder->objects.config = (struct recorded_objects_config){
		.fill_cache = !config->no_cache,
		.only_sampled = !config->all_build_ids && target__is_system_wide(&config->capture.target),
		.evsel = evlist__at(recorder->capture.evlist, 0),
		.has_kernel = evlist__watches_kernel(recorder->capture.evlist),
	};
	recorder->output.evlist = recorder->capture.evlist;
	TRY(recorder__describe_run(recorder));
	TRY(output__open(&recorder->output));
	TRY(capture__start(&recorder->capture, &recorder->sink));
	rotation__restart(&recorder->rotation, recorder->output.file_size);
	return output__commit(&recorder->output);
}

static struct error *recorder__finish_file(struct recorder *recorder)
{
	struct recorder_listener *listener = recorder->config->listener;
	struct output *output = &recorder->output;

	if (!output->writer.is_open)
		return NULL;
	if (!recorder->config->no_build_ids)
		recorded_objects__finish(&recorder->objects, &output->features);
	TRY(output__finish(output));
	if (output->config->timestamped)
		listener->named_file(listener, vec__last(&output->finished));
	return NULL;
}

static struct error *recorder__switch_file(struct recorder *recorder)
{
	const struct outbuf *opening = &recorder->rotation.opening;
	struct output *output = &recorder->output;

	TRY(rotation__prepare(&recorder->rotation, &recorder->capture));
	TRY(capture__dump(&recorder->capture));
	if (output->is_full)
		return NULL;
	TRY(recorder__finish_file(recorder));

	TRY(output__open(output));
	TRY(output->sink.deliver(&output->sink, opening->data, opening->len));
	rotation__restart(&recorder->rotation, output->file_size);
	return output__commit(output);
}

/* Gets all that the rings hold onto the disk, and if files are switched, into a finished one. */
static struct error *recorder__snapshot(struct recorder *recorder)
{
	if (recorder->config->rotation.is_wanted)
		return recorder__switch_file(recorder);
	return capture__dump(&recorder->capture);
}

static void recorder__announce(struct recorder *recorder)
{
	struct recorder_listener *listener = recorder->config->listener;

	if (recorder->was_enabled != recorder->capture.is_enabled)
		listener->toggled(listener, recorder->capture.is_enabled);
	recorder->was_enabled = recorder->capture.is_enabled;
}

static void recorder__set_enabled(struct recorder *recorder, const char *name, bool enabled)
{
	bool is_known = false;

	if (!*name) {
		capture__set_enabled(&recorder->capture, enabled);
		recorder__announce(recorder);
		return;
	}
	evlist__for_each(evsel, recorder->capture.evlist) {
		if (text__equals(evsel->name, name)) {
			evsel__set_enabled(evsel, enabled);
			is_known = true;
		}
	}
	if (!is_known)
		log__warning(recorder->log, "cannot %s '%s': no event has that name",
			     enabled ? "enable" : "disable", name);
}

static struct error *recorder__obey(struct recorder *recorder)
{
	struct recorder_listener *listener = recorder->config->listener;
	struct control_command command;

	control__receive(&recorder->control);
	while (control__next(&recorder->control, &command, recorder->log)) {
		if (command.verb == CONTROL_ENABLE || command.verb == CONTROL_DISABLE)
			recorder__set_enabled(recorder, command.operand, command.verb == CONTROL_ENABLE);
		else if (command.verb == CONTROL_SNAPSHOT)
			TRY(recorder__snapshot(recorder));
		else if (command.verb == CONTROL_EVLIST)
			listener->list_events(listener, recorder->capture.evlist, command.operand);
		else if (command.verb == CONTROL_STOP)
			recorder->capture.has_ended = true;
		control__acknowledge(&recorder->control);
	}
	return NULL;
}

static struct error *recorder__step(struct recorder *recorder)
{
	struct pollfd control = control__pollfd(&recorder->control);
	struct capture *capture = &recorder->capture;
	int timeout_ms = recorded_objects__patience_ms(&recorder->objects, DRAIN_INTERVAL_MS);

	if (!recorder->config->no_build_ids)
		recorded_objects__work(&recorder->objects);
	recorder__announce(recorder);
	TRY(capture__step(capture, &control, 1, rotation__ms_to_next(&recorder->rotation, timeout_ms)));
	if (control.revents)
		TRY(recorder__obey(recorder));

	if (capture->has_ended || !(capture->signals.is_prompted ||
				    rotation__is_due(&recorder->rotation, recorder->output.file_size)))
		return NULL;
	capture->signals.is_prompted = false;
	return recorder__snapshot(recorder);
}

static struct error *recorder__follow(struct recorder *recorder)
{
	while (!recorder->capture.has_ended && !recorder->output.is_full)
		TRY(recorder__step(recorder));
	return capture__stop(&recorder->capture);
}

struct error *recorder__run(struct recorder_config *config, struct log *log, struct recorder_result *result)
{
	struct recorder recorder = {
		.sink.deliver = recorder__deliver,
		.config = config,
		.log = log,
		.rotation.config = &config->rotation,
		.output.config = &config->output,
		.was_enabled = true,
	};
	struct error *err = recorder__start(&recorder);

	*result = (struct recorder_result){ .has_recording = !err };
	if (!err) {
		err = recorder__follow(&recorder);
		err = error__first(err, recorder__finish_file(&recorder));
	}
	result->hit_max_size = recorder.output.is_full;
	result->totals = recorder.output.totals;
	result->totals.nr_lost = max(result->totals.nr_lost, recorder.capture.nr_lost);
	result->nr_wakeups = recorder.capture.nr_wakeups;
	result->ring_size = recorder.capture.rings.size;

	recorded_objects__exit(&recorder.objects);
	rotation__exit(&recorder.rotation);
	output__exit(&recorder.output);
	control__exit(&recorder.control);
	capture__exit(&recorder.capture);
	result->exit_status = recorder.capture.workload.exit_status;
	result->fatal_signal = recorder.capture.workload.fatal_signal;
	return err;
}
