// SPDX-License-Identifier: GPL-2.0
#include "util/record/capture.h"

#include <errno.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "util/event/filter.h"
#include "util/event/parse.h"
#include "util/machine/bpf-programs.h"
#include "util/record/go-target.h"
#include "util/record/multiplexing.h"

#define USUAL_WAKEUP_SIZE (256 * KB)
#define WAKEUPS_PER_FILL 8

/* Waits this brief come in long runs, as for a runtime's frames. Only some of their ends look for changes. */
#define BRIEF_WAIT_MS 5
#define BRIEF_WAITS_PER_LOOK 16

#define OPTION_STRUCT struct capture_config
const struct option capture_options[] = {
	OPT_CALLBACK('e', "event", evlist, "events", "the events to sample (default: cycles)",
		     option__events),
	OPT_CALLBACK(0, "filter", evlist, "condition", "let the kernel filter the tracepoints of the last -e",
		     option__filter),
	OPT_CALLBACK_FLAG(0, "exclude-perf", evlist,
			  "leave perf's own hits out of the tracepoints of the last -e",
			  option__exclude_perf),
	OPT_INCLUDE(target, struct target, target_options),
	OPT_CALLBACK('m', "mmap-pages", ring_size, "pages|size", "the size of each CPU's ring",
		     option__ring_size),
	OPT_CALLBACK('D', "delay", schedule, "ms",
		     "start this late, or run only in spans such as 10-20,30-40", option__schedule),
	OPT_END(),
};

void capture_config__exit(struct capture_config *config)
{
	evlist__exit(&config->evlist);
	target__exit(&config->target);
	schedule__exit(&config->schedule);
	drainer_layout__exit(&config->drainers);
	vec__exit(&config->extensions);
}

/* Returns from the calling function if a hook fails. */
#define TRY_EXTENSIONS(config, hook, arg)               \
	vec__for_each(extension, &(config)->extensions) \
	TRY((*extension)->hook ? (*extension)->hook(*extension, arg) : NULL)

/* Half of an ordinary user's ring holds only milliseconds of the largest dumps. */
static void capture__wake_early(struct capture *capture, size_t ring_size)
{
	bool has_large_dumps = false;

	evlist__for_each(evsel, capture->evlist)
		has_large_dumps |= evsel->request.call_graph.mode == CALL_GRAPH_AUTO;
	if (!has_large_dumps || capture->config->sampling.no_buffering)
		return;
	capture->wakeup_size = max(ring_size / WAKEUPS_PER_FILL, min(ring_size / 4, USUAL_WAKEUP_SIZE));
	evlist__for_each(evsel, capture->evlist) {
		evsel->attr.watermark = 1;
		evsel->attr.wakeup_watermark = capture->wakeup_size;
	}
}

/* The kernel itself keeps a thread's event to the CPUs of its PMU. */
static void capture__follow_threads(struct capture *capture)
{
	evlist__for_each(evsel, capture->evlist) {
		cpu_map__exit(&evsel->cpus);
		evsel->request.has_cpus = false;
	}
	cpu_map__exit(&capture->scope.cpus);
	cpu_map__add(&capture->scope.cpus, CPU_ANY);
}

/*
 * When a parent and a child with the same events take turns on a CPU, the kernel trades their events, and
 * trades the counts back pair by pair. It lists a child's events in another order, so one event gets
 * another's count. An event that is not inherited makes the parent differ.
 */
static void capture__keep_counts_apart(struct capture *capture)
{
	const struct evsel marker = { .attr = { .type = PERF_TYPE_SOFTWARE,
						.config = PERF_COUNT_SW_DUMMY,
						.exclude_kernel = 1,
						.exclude_hv = 1 } };

	thread_map__for_each(thread, &capture->scope.threads) {
		int fd;

		if (thread->tid == THREAD_ANY)
			continue;
		fd = evsel__open_at(&marker, thread->tid, CPU_ANY, -1);
		if (fd >= 0) {
			vec__push(&capture->marker_fds, fd);
		} else if (errno != ESRCH) {
			log__error(
				capture->log, LOG_LEVEL_WARNING,
				error__from_errno(
					errno,
					"the counts of -s may be mixed up: cannot open an event for thread %d",
					thread->tid));
			return;
		}
	}
}

struct error *capture__open(struct capture *capture, struct capture_config *config, struct log *log)
{
	bool has_command = config->command && config->command[0];

	*capture = (struct capture){ .config = config, .evlist = &config->evlist, .log = log };
	target__apply_defaults(&config->target, has_command, log);
	TRY_EXTENSIONS(config, configure, config);
	if (config->sampling.per_thread && (config->target.all_cpus || config->target.cpus)) {
		log__warning(log, "--per-thread has no effect when CPUs are watched");
		config->sampling.per_thread = false;
	}
	if (config->sampling.per_thread && config->drainers.all.nr)
		return error__usage(
			"--threads divides the rings by CPU, and those of --per-thread have none");
	config->sampling.call_graph.has_go = config->sampling.call_graph.mode == CALL_GRAPH_DWARF &&
					     target__runs_go(&config->target, config->command);
	config->sampling.starts_disabled = config->schedule.starts_disabled;
	TRY(sampling__configure(&config->sampling, &config->target, capture->evlist, log));

	TRY(signals__init(&capture->signals));
	if (has_command)
		TRY(workload__fork(&capture->workload, config->command, &capture->signals,
				   config->stdout_is_taken));
	TRY(target__resolve(&config->target, capture->workload.pid, &capture->scope));
	target__mention_descendants(&config->target, &capture->scope, log);
	if (config->sampling.per_thread)
		capture__follow_threads(capture);
	capture__wake_early(capture, config->ring_size ?:
					     sampling__fit_to_rings(&config->sampling, capture->evlist,
								    &capture->scope, log));
	TRY(evlist__open(capture->evlist, &capture->scope, log));
	if (config->sampling.thread_counts)
		capture__keep_counts_apart(capture);
	TRY(rings__map(&capture->rings, capture->evlist, config->ring_size, log));
	TRY_EXTENSIONS(config, opened, capture);
	return NULL;
}

struct synth capture__synth(const struct capture *capture)
{
	const struct sampling *sampling = &capture->config->sampling;

	return (struct synth){ .sink = capture->sink,
			       .evlist = capture->evlist,
			       .log = capture->log,
			       .maps_timeout_ms = sampling->maps_timeout_ms,
			       .omits_maps = sampling->omits.maps,
			       .data_maps = evlist__tracker(capture->evlist)->attr.mmap_data,
			       .build_ids = tristate__or(sampling->mmap_build_ids, true),
			       .namespaces = sampling->namespaces };
}

static bool capture__modules_have_changed(struct capture *capture)
{
	return !capture->config->omits_kernel && module_watch__has_changed(&capture->modules);
}

static struct error *capture__describe_new_modules(struct capture *capture)
{
	struct synth synth __cleanup(synth__exit) = capture__synth(capture);

	return capture__modules_have_changed(capture) ? synth__modules(&synth) : NULL;
}

/* With `processes` NULL, the only one is the command, which is still held. */
static struct error *capture__describe(struct capture *capture, const struct thread_map *processes)
{
	struct synth synth __cleanup(synth__exit) = capture__synth(capture);

	TRY(synth__id_index(&synth));
	if (!capture->config->omits_kernel)
		TRY(synth__kernel(&synth));
	if (!capture->config->omits_kernel && !capture->config->sampling.no_bpf_events)
		TRY(synth__bpf_programs(&synth));
	TRY(synth__event_updates(&synth));
	TRY(synth__thread_map(&synth, &capture->scope.threads));
	TRY(synth__cpu_map(&synth, &capture->scope.cpus));
	if (capture->config->sampling.cgroups && !capture->config->sampling.omits.cgroups)
		TRY(synth__cgroups(&synth));
	if (!processes)
		TRY(synth__comm(&synth, capture->workload.pid, capture->workload.pid, WORKLOAD_COMM));
	else if (!capture->config->sampling.omits.tasks)
		TRY(synth__tasks(&synth, processes));
	TRY_EXTENSIONS(capture->config, describe, capture);
	return synth__finished_init(&synth);
}

struct error *capture__describe_again(struct capture *capture)
{
	capture->is_split = true;
	return capture__describe(capture, &(struct thread_map){});
}

struct backlog_config capture__backlog_config(const struct capture *capture)
{
	return (struct backlog_config){ .evlist = capture->evlist,
					.trims_all_dumps = capture->config->is_shown_live };
}

/* Unasked, drainers serve only dumps that are trimmed. What is stored whole has to wait for one writer
 * anyway. */
static struct error *capture__start_drainers(struct capture *capture)
{
	struct capture_config *config = capture->config;
	const struct drainers_config drainers = { .layout = &config->drainers,
						  .backlog = capture__backlog_config(capture),
						  .realtime_priority = config->realtime_priority };

	if (!config->drainers.all.nr && backlog_config__trims_any(&drainers.backlog))
		drainer_layout__for_dumps(&config->drainers, &capture->scope.cpus);
	return drainers__start(&capture->drainers, &drainers, &capture->rings, capture->log);
}

struct error *capture__start(struct capture *capture, struct record_sink *sink)
{
	bool by_exec = target__is_command(&capture->config->target);

	capture->sink = sink;
	capture->is_enabled = capture->is_scheduled = !capture->config->schedule.starts_disabled;
	TRY(capture__start_drainers(capture));

	/* Tracking comes first, so that nothing can change unseen after /proc has been read. */
	if (!by_exec)
		evsel__set_enabled(evlist__tracker(capture->evlist), true);
	capture__modules_have_changed(capture);
	TRY(capture__describe(capture, by_exec ? NULL : &capture->scope.threads));
	if (!by_exec && capture->is_enabled)
		evlist__set_enabled(capture->evlist, true);

	TRY(workload__start(&capture->workload));
	capture->start_time = clock__now();
	return NULL;
}

void capture__set_enabled(struct capture *capture, bool enabled)
{
	capture->is_enabled = enabled;
	evlist__set_enabled(capture->evlist, enabled);
}

static u64 capture__elapsed_ms(const struct capture *capture)
{
	return (clock__now() - capture->start_time) / NSEC_PER_MSEC;
}

/* Between the schedule's own flips, the events stay as someone else may have set them. */
static void capture__follow_schedule(struct capture *capture)
{
	if (schedule__is_on(&capture->config->schedule, capture__elapsed_ms(capture)) !=
	    capture->is_scheduled) {
		capture->is_scheduled = !capture->is_scheduled;
		capture__set_enabled(capture, capture->is_scheduled);
	}
}

static bool capture__is_over(struct capture *capture, bool asks_target)
{
	const struct target *target = &capture->config->target;
	struct received_signal received;

	if (signals__next(&capture->signals, &received)) {
		bool goes_on = capture->config->outlasts_ctrl_c &&
			       workload__is_first_ctrl_c(&capture->workload, &received);

		workload__forward(&capture->workload, &received);
		if (!goes_on)
			return true;
	}
	return workload__has_ended(&capture->workload) ||
	       (asks_target && target__has_exited(target, &capture->scope)) ||
	       (target__has_tasks(target) && rings__have_ended(&capture->rings));
}

struct error *capture__end_round(struct capture *capture)
{
	const struct perf_event_header marker = { .type = RECORD_FINISHED_ROUND, .size = sizeof(marker) };

	return capture->sink->deliver(capture->sink, &marker, sizeof(marker));
}

/*
 * A reader holds records back until the round after theirs has ended, so an empty round gets its end too if
 * the one before was not empty. Rings that are overwritten have older records to come, until they are dumped.
 */
static struct error *capture__drain(struct capture *capture)
{
	bool needs_end = capture->last_round_had_records;
	u64 drained = 0;

	capture->round_is_unfinished = false;
	TRY(rings__drain(&capture->rings, RINGS_FIRST_READER, capture->sink, &drained));
	TRY(drainers__collect(&capture->drainers, capture->sink, &drained));
	TRY_EXTENSIONS(capture->config, drain, capture);
	TRY(capture__recover(capture));

	capture->last_round_had_records = drained;
	needs_end =
		capture->config->is_shown_live || ((needs_end || drained) && !capture->rings.any_overwritten);
	return needs_end && !capture->round_is_unfinished ? capture__end_round(capture) : NULL;
}

struct error *capture__step(struct capture *capture, struct pollfd *others, size_t nr_others, int timeout_ms)
{
	VEC(struct pollfd) fds __cleanup(vec__exit) = {};
	bool looks = timeout_ms > BRIEF_WAIT_MS || timeout_ms < 0 ||
		     capture->nr_wakeups % BRIEF_WAITS_PER_LOOK == 0;

	for (size_t i = 0; i < nr_others; i++)
		vec__push(&fds, others[i]);
	vec__push(&fds, (struct pollfd){ .fd = capture->signals.fd, .events = POLLIN });
	vec__push(&fds, drainers__pollfd(&capture->drainers));
	vec__for_each(extension, &capture->config->extensions) {
		if ((*extension)->pollfd)
			vec__push(&fds, (*extension)->pollfd(*extension));
	}

	capture__follow_schedule(capture);
	timeout_ms =
		schedule__ms_to_next(&capture->config->schedule, capture__elapsed_ms(capture), timeout_ms);
	if (capture->wakeup_size > capture->rings.size / 2)
		timeout_ms = min(timeout_ms, 1); /* the rings turned out too small to wake us in time */
	TRY(rings__wait(&capture->rings, RINGS_FIRST_READER, fds.at, fds.nr, timeout_ms));
	capture__follow_schedule(capture);
	for (size_t i = 0; i < nr_others; i++)
		others[i] = fds.at[i];

	capture->nr_wakeups++;
	capture->has_ended |= capture__is_over(capture, looks);

	/* Readers hold a round's samples until the next has ended, so their module still comes in time. */
	if (looks || capture->last_round_had_records)
		TRY(capture__describe_new_modules(capture));
	return capture__drain(capture);
}

struct error *capture__dump(struct capture *capture)
{
	TRY(capture__describe_new_modules(capture));
	TRY(rings__dump(&capture->rings, capture->sink));
	TRY(capture__drain(capture));
	return capture->rings.any_overwritten ? capture__end_round(capture) : NULL;
}

struct error *capture__stop(struct capture *capture)
{
	TRY_EXTENSIONS(capture->config, stop, capture);
	evlist__set_enabled(capture->evlist, false);
	evsel__set_enabled(evlist__tracker(capture->evlist), false);
	TRY(capture__dump(capture));

	if (!capture->config->target.cpus)
		event_scope__check_new_cpus(&capture->scope, capture->log);
	multiplexing__report(capture->evlist, capture->log);
	return capture__count_losses(capture);
}

void capture__exit(struct capture *capture)
{
	drainers__exit(&capture->drainers);
	rings__exit(&capture->rings);
	vec__for_each(fd, &capture->marker_fds)
		closep(fd);
	vec__exit(&capture->marker_fds);
	workload__finish(&capture->workload, &capture->signals);
	workload__exit(&capture->workload);
	event_scope__exit(&capture->scope);
	signals__exit(&capture->signals);
}
