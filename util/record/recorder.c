// SPDX-License-Identifier: GPL-2.0
#include "util/record/recorder.h"

#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/record/control.h"
#include "util/record/handoff.h"
#include "util/record/history.h"
#include "util/record/priority.h"
#include "util/record/proc-sampler.h"
#include "util/record/processes.h"
#include "util/record/rewriter.h"
#include "util/record/throttling.h"
#include "util/record/triggers.h"
#include "util/symbol/cache.h"

/* The most that a killed recorder loses. */
#define DRAIN_INTERVAL_MS 250

/* Past this, the rings are left to overflow, which is counted and reported. */
#define MAX_BACKLOG (256 * MB)
#define BACKLOG_PER_AIO_BLOCK (64 * MB)

/* What a history holds at most: to put it in order, for a window of time, and beside rings that are
 * overwritten. */
#define MAX_HISTORY (256 * MB)
#define MAX_WINDOW_HISTORY (48 * MB)
#define MIN_SIDE_BAND_HISTORY (8 * MB)

/* How long the files of a process that has ended are kept in mind, for samples in rings that are overwritten.
 */
#define OVERWRITTEN_SAMPLE_DELAY (30 * NSEC_PER_SEC)

struct recorder {
	struct record_sink sink;
	struct recorder_config *config;
	struct log *log;
	struct capture capture;
	struct control control;
	struct recorded_processes processes;
	struct file_handoff handoff;
	struct rotation rotation;
	struct proc_sampler proc_sampler;
	struct aux_recorder aux;
	struct backlog backlog;
	size_t max_backlog;	   /* 0 if records go straight to the output */
	struct rewriter *rewriter; /* or NULL */
	struct history history;
	struct output output;
	struct record_sink *store; /* the history, or else the output */
	u64 nr_throttles;
	bool was_enabled; /* as the listener last heard */
};

static void recorder__note(struct recorder *recorder, const struct record *rec)
{
	recorded_processes__note(&recorder->processes, rec);
	if (rec->type == PERF_RECORD_SAMPLE)
		return;
	recorder->nr_throttles += rec->type == PERF_RECORD_THROTTLE;
	proc_sampler__note(&recorder->proc_sampler, recorder->capture.evlist, rec);
}

/* Returns the sink that they go on to. */
static struct record_sink *recorder__note_all(struct recorder *recorder, const u8 *records, size_t size)
{
	struct record rec;

	for (size_t at = 0; at < size; at += rec.size) {
		rec = record__at(records + at);
		recorder__note(recorder, &rec);
	}
	return recorder->max_backlog ? &recorder->backlog.sink : recorder->store;
}

static struct error *recorder__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct record_sink *next =
		recorder__note_all(container_of(sink, struct recorder, sink), records, size);

	return next->deliver(next, records, size);
}

static struct error *recorder__deliver_span(struct record_sink *sink, const struct record_span *span)
{
	struct record_sink *next =
		recorder__note_all(container_of(sink, struct recorder, sink), span->chunk->data + span->begin,
				   span->end - span->begin);

	return record_sink__deliver_span(next, *span);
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

static struct error *recorder__add_rewriter(struct recorder *recorder)
{
	struct evlist *evlist = recorder->capture.evlist;
	struct evsel *off_cpu = evlist__off_cpu_event(evlist);
	const struct rewriter_config config = {
		.evlist = evlist,
		.backlog = &recorder->backlog,
		.next = recorder->store,
		.log = recorder->log,
		.cache = recorder->config->cache,
		.keeps_user_regs = recorder->config->capture.sampling.user_regs,
	};

	if (off_cpu)
		TRY(proc_sampler__init(&recorder->proc_sampler, off_cpu, recorder->log));
	if (rewriter__is_needed(evlist))
		TRY(rewriter__new(&config, &recorder->rewriter));
	recorder->output.evlist = recorder->rewriter ? rewriter__evlist(recorder->rewriter) : evlist;
	return NULL;
}

/* Whether every event that takes samples keeps them in a ring that is overwritten. */
static bool evlist__is_all_overwritten(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!evsel->attr.write_backward && !evsel__is_dummy(evsel))
			return false;
	}
	return true;
}

static bool recorder__needs_history(const struct recorder *recorder)
{
	return recorder->config->rotation.is_wanted || recorder->config->window ||
	       (recorder->capture.rings.any_overwritten &&
		evlist__is_all_overwritten(recorder->capture.evlist));
}

/* A hardware trace is written past the history, and any process may be in it. */
static struct error *recorder__add_history(struct recorder *recorder)
{
	const struct rings *rings = &recorder->capture.rings;
	struct history_config config = {
		.mode = HISTORY_STREAMS,
		.evlist = recorder->output.evlist,
		.next = &recorder->output.sink,
		.log = recorder->log,
		.max_size = MAX_HISTORY,
		.window = recorder->config->window,
	};

	if (config.window) {
		config.mode = HISTORY_HOLDS;
		config.max_size = MAX_WINDOW_HISTORY;
	} else if (rings->any_overwritten || recorder->aux.evsel) {
		config.mode = evlist__is_all_overwritten(recorder->capture.evlist) ? HISTORY_HOLDS :
										     HISTORY_WATCHES;
		config.max_size = max(MIN_SIDE_BAND_HISTORY, rings->size * rings->all.nr);
	}
	return recorder__needs_history(recorder) ? history__init(&recorder->history, &config) : NULL;
}

static void recorder__follow_processes(struct recorder *recorder)
{
	const struct recorder_config *config = recorder->config;
	struct recorded_processes *processes = &recorder->processes;
	bool needs_all = config->all_build_ids || recorder->aux.evsel;
	u64 delay = recorder->capture.rings.any_overwritten ? OVERWRITTEN_SAMPLE_DELAY : 0;
	bool is_system_wide = target__is_system_wide(&config->capture.target);

	processes->objects.log = recorder->log;
	processes->objects.cache =
		config->no_cache || !config->cache || config->cache->is_off ? NULL : config->cache;
	processes->objects.cache_limit = config->cache_limit;
	processes->config = (struct recorded_processes_config){
		.evlist = recorder->capture.evlist,
		.keeps_files = !config->no_build_ids,
		.has_kernel = evlist__watches_kernel(recorder->capture.evlist),
		.reaches_all = !is_system_wide,
		.follows_samples = !needs_all && (is_system_wide || recorder__needs_history(recorder)),
		.sample_delay = delay,
		.window = config->window					       ?:
				  evlist__is_all_overwritten(recorder->capture.evlist) ? delay :
											 0,
	};
}

static struct error *recorder__add_backlog(struct recorder *recorder)
{
	struct backlog_config config = capture__backlog_config(&recorder->capture);
	struct rewriter *rewriter = recorder->rewriter;

	recorder->max_backlog =
		rewriter ? MAX_BACKLOG :
			   min((u64)recorder->config->nr_aio_blocks * BACKLOG_PER_AIO_BLOCK, MAX_BACKLOG);
	if (!recorder->max_backlog)
		return NULL;
	backlog__init(&recorder->backlog, &config);
	return backlog__start(&recorder->backlog, rewriter ? rewriter__sink(rewriter) : recorder->store);
}

static struct error *recorder__wait_for_backlog(struct recorder *recorder, size_t size)
{
	return recorder->max_backlog ? backlog__shrink_to(&recorder->backlog, size) : NULL;
}

/* Afterwards the output has had everything, and is ours to touch until more is delivered. */
static struct error *recorder__catch_up(struct recorder *recorder)
{
	TRY(recorder__wait_for_backlog(recorder, 0));
	return recorder->rewriter ? rewriter__flush(recorder->rewriter) : NULL;
}

static struct error *recorder__write_trace(struct recorder *recorder, enum aux_occasion occasion)
{
	if (!recorder->aux.evsel)
		return NULL;
	TRY(recorder__catch_up(recorder));
	return aux_recorder__write(&recorder->aux, occasion, recorder->capture.is_enabled, &recorder->output);
}

/* This catches up too. */
static struct error *recorder__cut_waits(struct recorder *recorder, bool go_on)
{
	TRY(recorder__wait_for_backlog(recorder, 0));
	return recorder->rewriter ? rewriter__cut_waits(recorder->rewriter, go_on) : NULL;
}

/* Gets all that is held anywhere to the output. The waits that are open end now, and perhaps `go_on`. */
static struct error *recorder__write_all(struct recorder *recorder, struct error *(*dump)(struct capture *),
					 bool go_on)
{
	TRY(recorder__wait_for_backlog(recorder, 0));
	recorder->history.is_dumping = true;
	TRY(dump(&recorder->capture));
	TRY(recorder__cut_waits(recorder, go_on));
	return history__flush(&recorder->history);
}

/* The threads that are waiting when the event comes on will show no start, and when it goes off no end. */
static struct error *recorder__toggle_waits(struct recorder *recorder, bool enabled)
{
	struct capture *capture = &recorder->capture;

	if (!recorder->proc_sampler.evsel)
		return NULL;
	if (enabled)
		return proc_sampler__sample_all(&recorder->proc_sampler, &capture->scope.threads,
						&recorder->sink);
	TRY(capture__dump(capture));
	return recorder__cut_waits(recorder, false);
}

/* Until this has succeeded, an earlier recording stays as it was. */
static struct error *recorder__start(struct recorder *recorder)
{
	struct recorder_config *config = recorder->config;

	if (config->control)
		TRY(error__prefix(control__open(&recorder->control, config->control), "--control"));
	config->capture.sampling.may_pause = config->control;
	config->capture.stdout_is_taken = text__equals(config->output.path, "-");
	TRY(output__claim(&recorder->output));
	TRY(aux_recorder__init(&recorder->aux, &config->aux, &config->capture));
	TRY(capture__open(&recorder->capture, &config->capture, recorder->log));
	if (config->window && recorder->aux.evsel)
		return error__usage("a hardware trace cannot be kept for a span of time: use --snapshot");
	TRY(triggers__arm(&config->triggers, &recorder->capture));
	recorder->store =
		recorder__needs_history(recorder) ? &recorder->history.sink : &recorder->output.sink;
	TRY(recorder__add_rewriter(recorder));
	TRY(recorder__add_history(recorder));
	TRY(recorder__add_backlog(recorder));
	recorder__follow_processes(recorder);
	TRY(recorder__describe_run(recorder));
	TRY(output__open(&recorder->output));
	TRY(priority__raise(config->capture.realtime_priority));
	TRY(capture__start(&recorder->capture, &recorder->sink));
	if (recorder->capture.is_enabled && !target__is_command(&config->capture.target))
		TRY(recorder__toggle_waits(recorder, true));
	TRY(recorder__catch_up(recorder));
	rotation__restart(&recorder->rotation, recorder->output.file_size);
	return output__commit(&recorder->output);
}

static struct error *recorder__finish_file(struct recorder *recorder)
{
	struct run_listener *listener = recorder->config->listener;
	struct output *output = &recorder->output;

	if (!output->writer.is_open)
		return NULL;
	if (!recorder->config->no_build_ids)
		recorded_processes__finish_file(&recorder->processes, &output->features);
	aux_recorder__put_index(&recorder->aux, &output->features);
	TRY(output__finish(output));
	if (!output->config->timestamped)
		return NULL;
	listener->named_file(listener, vec__last(&output->finished));
	file_handoff__add(&recorder->handoff, vec__last(&output->finished), output->opening_time);
	return NULL;
}

static struct error *recorder__switch_file(struct recorder *recorder)
{
	struct output *output = &recorder->output;

	TRY(recorder__write_all(recorder, capture__dump, true));
	if (output->is_full)
		return NULL;
	TRY(recorder__finish_file(recorder));

	TRY(output__open(output));
	TRY(capture__describe_again(&recorder->capture));
	TRY(recorder__catch_up(recorder));
	TRY(history__begin_file(&recorder->history));
	rotation__restart(&recorder->rotation, output->file_size);
	return output__commit(output);
}

/* Gets all that the rings hold onto the disk, and if files are switched, into a finished one. */
static struct error *recorder__snapshot(struct recorder *recorder)
{
	TRY(recorder__write_trace(recorder, AUX_SNAPSHOT));
	if (recorder->config->rotation.is_wanted)
		return recorder__switch_file(recorder);
	if (!recorder__needs_history(recorder)) {
		TRY(capture__dump(&recorder->capture));
		return recorder__catch_up(recorder);
	}
	TRY(recorder__write_all(recorder, capture__dump, true));
	recorded_processes__note_dump(&recorder->processes);
	return NULL;
}

/* Follows up on the events having been turned on or off, by whomever. */
static struct error *recorder__notice_toggle(struct recorder *recorder)
{
	struct run_listener *listener = recorder->config->listener;

	if (recorder->was_enabled == recorder->capture.is_enabled)
		return NULL;
	recorder->was_enabled = recorder->capture.is_enabled;
	listener->toggled(listener, recorder->was_enabled);
	return recorder__toggle_waits(recorder, recorder->was_enabled);
}

static struct error *recorder__toggle(struct recorder *recorder, const struct control_command *command)
{
	const struct evsel *off_cpu = recorder->proc_sampler.evsel;
	bool enabled = command->verb == CONTROL_ENABLE;

	if (!*command->operand) {
		capture__set_enabled(&recorder->capture, enabled);
		return recorder__notice_toggle(recorder);
	}
	control_command__toggle_event(command, recorder->capture.evlist, recorder->log);
	return off_cpu && text__equals(off_cpu->name, command->operand) ?
		       recorder__toggle_waits(recorder, enabled) :
		       NULL;
}

static struct error *recorder__run_commands(struct recorder *recorder)
{
	struct run_listener *listener = recorder->config->listener;
	struct control_command command;

	control__receive(&recorder->control);
	while (control__next(&recorder->control, &command, recorder->log)) {
		if (command.verb == CONTROL_ENABLE || command.verb == CONTROL_DISABLE)
			TRY(recorder__toggle(recorder, &command));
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

static int recorder__timeout_ms(const struct recorder *recorder)
{
	int limit_ms = recorded_processes__timeout_ms(&recorder->processes, DRAIN_INTERVAL_MS);

	limit_ms = rewriter__timeout_ms(recorder->rewriter, limit_ms);
	return rotation__ms_to_next(&recorder->rotation,
				    proc_sampler__timeout_ms(&recorder->proc_sampler, limit_ms));
}

static struct error *recorder__step(struct recorder *recorder)
{
	struct pollfd control = control__pollfd(&recorder->control);
	struct capture *capture = &recorder->capture;
	bool is_due;

	recorded_processes__work(&recorder->processes);
	file_handoff__work(&recorder->handoff);
	TRY(recorder__notice_toggle(recorder));
	TRY(capture__step(capture, &control, 1, recorder__timeout_ms(recorder)));
	TRY(recorder__wait_for_backlog(recorder, recorder->max_backlog));
	TRY(recorder__write_trace(recorder, AUX_ROUND));
	TRY(proc_sampler__sample_blocked(&recorder->proc_sampler, &recorder->sink));
	if (control.revents)
		TRY(recorder__run_commands(recorder));

	is_due = capture->signals.is_prompted ||
		 rotation__is_due(&recorder->rotation, recorder->output.file_size);
	capture->signals.is_prompted = false;
	return is_due && !capture->has_ended ? recorder__snapshot(recorder) : NULL;
}

static struct error *recorder__follow(struct recorder *recorder)
{
	while (!recorder->capture.has_ended && !recorder->output.is_full)
		TRY(recorder__step(recorder));
	TRY(recorder__write_all(recorder, capture__stop, false));
	recorded_processes__work(&recorder->processes);
	return recorder__write_trace(recorder, AUX_END);
}

static void recorder__sum_up(struct recorder *recorder, struct recorder_result *result)
{
	const struct capture *capture = &recorder->capture;
	const struct target *target = &recorder->config->capture.target;
	const struct losses *losses = &capture->losses;
	u64 nr_lost = recorder->output.totals.nr_lost, nr_outdated = recorder->history.nr_outdated;

	result->hit_max_size = recorder->output.is_full;
	result->totals = recorder->output.totals;
	result->totals.nr_lost = max(nr_lost - min(nr_lost, losses->nr_side_band), losses->nr_samples);
	result->nr_lost_side_band = losses->nr_side_band;
	result->nr_wakeups = capture->nr_wakeups;
	result->rings_overflowed = !capture->rings.any_overwritten && (losses->has_overflowed || nr_lost);
	result->rings_were_limited = capture->rings.is_limited;
	result->ring_size = capture->rings.size;

	throttling__report(recorder->nr_throttles, result->totals.nr_samples, recorder->log);
	if (nr_outdated)
		log__error(
			recorder->log, LOG_LEVEL_WARNING,
			error__hint(error__new("left out %" PRIu64
					       " old sample%s, whose tasks and mappings had been overwritten",
					       nr_outdated, text__plural(nr_outdated)),
				    "Larger rings (-m) reach further back."));

	/* A mapping that was lost would look the same. */
	if (!nr_lost && !losses->nr_samples && !losses->nr_side_band && !target__is_system_wide(target))
		recorded_processes__report_detached(&recorder->processes);
	if (target__is_command(target) && capture->workload.state == WORKLOAD_ENDED &&
	    !capture->workload.was_signalled)
		result->nr_survivors = recorded_processes__report_survivors(&recorder->processes);
}

struct error *recorder__run(struct recorder_config *config, struct log *log, struct recorder_result *result)
{
	struct recorder recorder = {
		.sink = { recorder__deliver, recorder__deliver_span },
		.config = config,
		.log = log,
		.rotation.config = &config->rotation,
		.output.config = &config->output,
		.handoff = { config->handoff, &recorder.capture.signals, log },
		.was_enabled = true,
	};
	struct error *err = recorder__start(&recorder);

	*result = (struct recorder_result){ .has_recording = !err };
	if (!err)
		err = recorder__follow(&recorder);
	triggers__disarm(&config->triggers);
	backlog__stop(&recorder.backlog);
	if (err && result->has_recording)
		error__discard(history__flush(&recorder.history));

	/* Otherwise a second try on a full disk would push out the last good recording. */
	if (err && !recorder.output.totals.nr_samples && writer__withdraw(&recorder.output.writer))
		result->has_recording = false;
	if (result->has_recording)
		err = error__first(err, recorder__finish_file(&recorder));
	recorder__sum_up(&recorder, result);
	err = error__first(err, file_handoff__finish(&recorder.handoff));

	recorded_processes__exit(&recorder.processes);
	history__exit(&recorder.history);
	output__exit(&recorder.output);
	rewriter__delete(recorder.rewriter);
	backlog__exit(&recorder.backlog);
	proc_sampler__exit(&recorder.proc_sampler);
	control__exit(&recorder.control);
	aux_recorder__exit(&recorder.aux);
	capture__exit(&recorder.capture);
	result->stop_signal = recorder.capture.signals.last_received;
	result->exit_status = recorder.capture.workload.exit_status;
	result->fatal_signal = recorder.capture.workload.fatal_signal;
	return err;
}
