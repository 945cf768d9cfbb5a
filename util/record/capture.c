// SPDX-License-Identifier: GPL-2.0
#include "util/record/capture.h"

#include "lib/clock.h"
#include "util/event/parse.h"
#include "util/machine/synth.h"

#define OPTION_STRUCT struct capture_config
const struct option capture_options[] = {
	OPT_CALLBACK('e', "event", evlist, "events", "the events to sample (default: cycles)",
		     option__events),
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
}

#define CALL_EXTENSION(config, hook, arg)                              \
	((config)->extension && (config)->extension->hook ?            \
		 (config)->extension->hook((config)->extension, arg) : \
		 NULL)

struct error *capture__open(struct capture *capture, struct capture_config *config, struct log *log)
{
	bool has_command = config->command && config->command[0];

	*capture = (struct capture){ .config = config, .evlist = &config->evlist, .log = log };
	target__settle(&config->target, has_command, log);
	TRY(CALL_EXTENSION(config, configure, config));
	config->sampling.starts_disabled = config->schedule.starts_disabled;
	TRY(sampling__configure(&config->sampling, &config->target, capture->evlist, log));

	TRY(signals__init(&capture->signals));
	if (has_command)
		TRY(workload__fork(&capture->workload, config->command, &capture->signals,
				   config->stdout_is_taken));
	TRY(target__resolve(&config->target, capture->workload.pid, &capture->scope));
	TRY(evlist__open(capture->evlist, &capture->scope, log));
	TRY(rings__map(&capture->rings, capture->evlist, config->ring_size, log));
	return CALL_EXTENSION(config, opened, capture);
}

static struct synth capture__synth(const struct capture *capture)
{
	return (struct synth){ .sink = capture->sink, .evlist = capture->evlist, .log = capture->log };
}

static struct error *capture__describe_present(struct capture *capture)
{
	struct synth synth __cleanup(synth__exit) = capture__synth(capture);

	synth.data_maps = evlist__tracker(capture->evlist)->attr.mmap_data;
	synth.build_ids = tristate__or(capture->config->sampling.mmap_build_ids, true);

	TRY(synth__id_index(&synth));
	TRY(synth__kernel(&synth));
	TRY(synth__event_updates(&synth));
	TRY(synth__thread_map(&synth, &capture->scope.threads));
	TRY(synth__cpu_map(&synth, &capture->scope.cpus));
	if (target__is_command(&capture->config->target))
		TRY(synth__comm(&synth, capture->workload.pid, capture->workload.pid, WORKLOAD_COMM));
	else
		TRY(synth__tasks(&synth, &capture->scope.threads));
	TRY(CALL_EXTENSION(capture->config, describe, capture));
	return synth__finished_init(&synth);
}

struct error *capture__start(struct capture *capture, struct record_sink *sink)
{
	bool by_exec = target__is_command(&capture->config->target);

	capture->sink = sink;
	capture->is_enabled = !capture->config->schedule.starts_disabled;

	/* Tracking comes first, so that nothing can change unseen after /proc has been read. */
	if (!by_exec)
		evsel__set_enabled(evlist__tracker(capture->evlist), true);
	TRY(capture__describe_present(capture));
	if (!by_exec && capture->is_enabled)
		evlist__set_enabled(capture->evlist, true);

	TRY(workload__start(&capture->workload));
	capture->start_time = clock__now();
	return NULL;
}

/* Turns the events on or off as is due, and returns how long that holds. */
static int capture__follow_schedule(struct capture *capture, int limit_ms)
{
	const struct schedule *schedule = &capture->config->schedule;
	u64 elapsed_ms = (clock__now() - capture->start_time) / NSEC_PER_MSEC;

	if (schedule__is_on(schedule, elapsed_ms) != capture->is_enabled) {
		capture->is_enabled = !capture->is_enabled;
		evlist__set_enabled(capture->evlist, capture->is_enabled);
		log__debug(capture->log, "events %s", capture->is_enabled ? "enabled" : "disabled");
	}
	return schedule__ms_to_next(schedule, elapsed_ms, limit_ms);
}

static bool capture__is_over(struct capture *capture)
{
	const struct target *target = &capture->config->target;
	struct received_signal received;

	if (signals__next(&capture->signals, &received)) {
		workload__forward(&capture->workload, &received);
		return true;
	}
	return workload__has_ended(&capture->workload) || target__has_exited(target, &capture->scope) ||
	       (target__has_tasks(target) && rings__have_ended(&capture->rings));
}

struct error *capture__step(struct capture *capture, struct pollfd *others, size_t nr_others, int timeout_ms)
{
	struct pollfd *fds __free = xcalloc(nr_others + 1, sizeof(*fds));

	for (size_t i = 0; i < nr_others; i++)
		fds[i] = others[i];
	fds[nr_others] = (struct pollfd){ .fd = capture->signals.fd, .events = POLLIN };
	TRY(rings__wait(&capture->rings, fds, nr_others + 1, capture__follow_schedule(capture, timeout_ms)));
	for (size_t i = 0; i < nr_others; i++)
		others[i] = fds[i];

	capture->nr_wakeups++;
	capture->has_ended |= capture__is_over(capture);
	return rings__drain(&capture->rings, capture->sink);
}

struct error *capture__stop(struct capture *capture)
{
	struct synth synth __cleanup(synth__exit) = capture__synth(capture);

	evlist__set_enabled(capture->evlist, false);
	evsel__set_enabled(evlist__tracker(capture->evlist), false);
	TRY(rings__drain(&capture->rings, capture->sink));
	return synth__lost_samples(&synth, &capture->nr_lost);
}

void capture__exit(struct capture *capture)
{
	rings__exit(&capture->rings);
	workload__finish(&capture->workload, &capture->signals);
	workload__exit(&capture->workload);
	event_scope__exit(&capture->scope);
	signals__exit(&capture->signals);
}
