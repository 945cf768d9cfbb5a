// SPDX-License-Identifier: GPL-2.0
/* The hooks by which a capture comes to trace. */
#include <linux/magic.h>
#include <sys/statfs.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/cgroup.h"
#include "util/event/filter.h"
#include "util/event/parse.h"
#include "util/event/tracefs.h"
#include "util/trace/call-reader.h"
#include "util/trace/notes.h"
#include "util/trace/source-parts.h"

static struct error *add_event(struct evlist *evlist, const char *text, struct evsel **evsel)
{
	TRY(evlist__parse(evlist, text));
	*evsel = vec__last(&evlist->evsels);
	return NULL;
}

struct error *trace_source__add_helper(struct trace_source *source, struct evlist *evlist, const char *text)
{
	struct evsel *evsel;

	TRY(add_event(evlist, text, &evsel));
	evsel->request.call_graph.mode = CALL_GRAPH_NONE;
	vec__push(&source->helpers, evsel->index);
	return NULL;
}

struct error *trace_source__add_tracepoints(struct trace_source *source, struct evlist *evlist)
{
	TRY(add_event(evlist, "raw_syscalls:sys_enter", &source->enter));
	source->enter->request.call_graph.mode = CALL_GRAPH_NONE;
	return add_event(evlist, "raw_syscalls:sys_exit", &source->exit);
}

/* BPF can test for a group of the unified hierarchy. In an older one, the events confine the output alone. */
static struct error *open_unified_cgroup(const struct target *target, int *fd)
{
	struct statfs fs;

	if (!target->cgroups.nr)
		return NULL;
	TRY(cgroup__open(target->cgroups.at[0], fd));
	if (fstatfs(*fd, &fs) || fs.f_type != CGROUP2_SUPER_MAGIC)
		close(take_fd(fd));
	return NULL;
}

static struct error *trace_source__add_syscalls(struct trace_source *source, struct capture_config *config)
{
	struct error *no_bpf __cleanup(error__deletep) = NULL;
	const char *tracefs;

	TRY(tracefs__find(config->evlist.tracefs, &tracefs));

	/* The first event tracks tasks, and for running ones starts early: entries would then lack their
	 * exits. */
	if (target__has_tasks(&config->target) && !evlist__nr(&config->evlist))
		TRY(trace_source__add_helper(source, &config->evlist, "dummy:u"));
	TRY(open_unified_cgroup(&config->target, &source->cgroup_fd));
	no_bpf = trace_source__load_bpf(source, config, tracefs);
	return no_bpf ? trace_source__configure_plain(source, &config->evlist, tracefs, no_bpf) :
			trace_source__configure_bpf(source, config);
}

static void trace_source__filter_pids(const struct trace_source *source, struct capture_config *config)
{
	struct outbuf filter __outbuf = {};

	if (target__is_command(&config->target) && !source->selection->ignored_pids.nr)
		return;
	outbuf__printf(&filter, "common_pid != %d", getpid());
	vec__for_each(pid, &source->selection->ignored_pids)
		outbuf__printf(&filter, " && common_pid != %u", *pid);
	evlist__for_each(evsel, &config->evlist) {
		if (evsel__is_tracepoint(evsel))
			evsel__add_filter(evsel, outbuf__str(&filter));
	}
}

static struct error *trace_source__configure(struct capture_extension *extension,
					     struct capture_config *config)
{
	struct trace_source *source = container_of(extension, struct trace_source, extension);
	const struct selection *selection = source->selection;

	if (config->target.cgroups.nr > 1)
		return error__hint(error__usage("only one cgroup can be traced"),
				   "Name one that holds the others.");
	if (source->config->no_inherit)
		config->sampling.inherit = TRISTATE_OFF;
	if (selection__has_syscalls(selection))
		TRY(trace_source__add_syscalls(source, config));
	if (selection->faults & FAULTS_MAJOR)
		TRY(evlist__parse(&config->evlist, "major-faults/period=1/"));
	if (selection->faults & FAULTS_MINOR)
		TRY(evlist__parse(&config->evlist, "minor-faults/period=1/"));
	if (selection->runtime)
		TRY(trace_source__add_helper(source, &config->evlist, "sched:sched_stat_runtime"));
	if (!evlist__nr(&config->evlist))
		return error__hint(error__usage("there is nothing to trace"),
				   "Name events with -e, or faults with -F.");

	evlist__for_each(evsel, &config->evlist) {
		if (evsel__faults(evsel))
			evsel->attr.sample_type |= PERF_SAMPLE_ADDR;
		if (evsel->request.call_graph.max_stack && !config->sampling.call_graph.mode)
			evsel->request.call_graph.mode = evsel->request.call_graph.mode ?: CALL_GRAPH_FP;
	}

	/* Other events need their kernel frames. With those, the frames of calls are dropped as they are
	 * printed. */
	if (source->exit && !source->config->kernel_stacks && !selection->faults &&
	    evlist__nr(&config->evlist) == 2 + source->helpers.nr + (source->reports != NULL))
		config->sampling.user_callchains = true;
	config->sampling.with_identifier = config->sampling.with_cpu = true;
	config->sampling.time = TRISTATE_ON;
	if (!config->sampling.clock.is_set)
		config->sampling.clock = (struct sampling_clock){ true, CLOCK_MONOTONIC };
	config->omits_kernel = source->config->is_live && !selection->has_events && !selection->faults &&
			       !config->sampling.call_graph.mode;
	trace_source__filter_pids(source, config);
	return NULL;
}

static struct error *trace_source__opened(struct capture_extension *extension, struct capture *capture)
{
	struct trace_source *source = container_of(extension, struct trace_source, extension);

	trace_source__catch_late_threads(source, capture);
	source->notes = evlist__add_unopened(capture->evlist, NOTES_EVENT);
	if (target__has_tasks(&capture->config->target) && selection__has_syscalls(source->selection) &&
	    !source->config->only_summary) {
		source->blocked = evlist__add_unopened(capture->evlist, BLOCKED_EVENT);
		call_reader__allow_stacks(source->blocked, &capture->config->sampling.call_graph);
	}
	return source->bpf ? trace_source__connect_bpf(source, capture) : NULL;
}

bool trace_source__wants_signals(const struct trace_source *source)
{
	return tristate__or(source->selection->signals, true) && !source->config->only_summary;
}

bool trace_source__follows_descriptors(const struct trace_source *source)
{
	syscalls__for_each(call, &source->syscalls) {
		if (call->is_followed)
			return true;
	}
	return false;
}

struct error *trace_source__deliver_settings(struct trace_source *source, clockid_t clock,
					     struct record_sink *sink)
{
	char *offset __free = xasprintf("%" PRIu64, clock__nsec(CLOCK_REALTIME) - clock__nsec(clock));
	struct evsel *notes = source->notes;
	struct outbuf out __outbuf = {};

	note__put(&(struct note){ NOTE_STRING_LIMIT, (s32)source->config->copies.string_limit }, notes, 0,
		  &out);
	note__put(&(struct note){ NOTE_WALL_CLOCK, 0, offset }, notes, 0, &out);
	if (source->has_gaps)
		note__put(&(struct note){ NOTE_HAS_GAPS }, notes, 0, &out);
	if (source->has_duplicates)
		note__put(&(struct note){ NOTE_HAS_DUPLICATES }, notes, 0, &out);
	vec__for_each(index, &source->helpers)
		note__put(&(struct note){ NOTE_HELPER_EVENT, (s32)*index }, notes, 0, &out);
	syscalls__for_each(call, &source->syscalls) {
		if (call->is_followed && !call->is_shown)
			note__put(&(struct note){ NOTE_HIDDEN_SYSCALL, 0, call->name }, notes, 0, &out);
	}
	return sink->deliver(sink, out.data, out.len);
}

static struct error *trace_source__describe(struct capture_extension *extension, struct capture *capture)
{
	struct trace_source *source = container_of(extension, struct trace_source, extension);
	const struct capture_config *config = capture->config;

	source->has_gaps = config->target.cpus || config->schedule.flips.nr > 1;
	if (source->bpf)
		TRY(trace_source__report_calls(source));
	TRY(trace_source__deliver_settings(source, config->sampling.clock.id, capture->sink));

	/* By the time that a delayed trace starts, the present descriptors and calls may be others. */
	if (source->has_gaps || config->schedule.starts_disabled)
		return NULL;

	/* Calls are seen from before /proc is read, so that nothing can change unseen after it. */
	if (!target__is_command(&config->target) && selection__has_syscalls(source->selection)) {
		if (source->exit)
			evsel__set_enabled(source->exit, true);
		evlist__set_enabled(capture->evlist, true);
	}
	if (trace_source__follows_descriptors(source))
		TRY(notes__deliver_descriptors(source->notes, &capture->scope, capture->sink));
	return source->blocked ? trace_source__deliver_blocked(source, capture) : NULL;
}

static struct ring_samples *ring_samples_of(struct capture_extension *extension)
{
	return &container_of(extension, struct trace_source, extension)->ring_samples;
}

static struct pollfd trace_source__pollfd(struct capture_extension *extension)
{
	return bpf_rings__pollfd(&ring_samples_of(extension)->rings);
}

static struct error *trace_source__drain(struct capture_extension *extension, struct capture *capture)
{
	TRY(ring_samples__drain(ring_samples_of(extension), capture->sink));
	capture->round_is_unfinished |= ring_samples_of(extension)->is_held_up;
	return NULL;
}

/* The calls end before the other events do, so that none comes from a task whose birth went unseen. */
static struct error *trace_source__stop(struct capture_extension *extension, struct capture *capture)
{
	return ring_samples__finish(ring_samples_of(extension), capture->sink);
}

void trace_source__init(struct trace_source *source, const struct source_config *config,
			const struct selection *selection, struct log *log)
{
	*source = (struct trace_source){
		.extension = { trace_source__configure, trace_source__opened, trace_source__describe,
			       trace_source__pollfd, trace_source__drain, trace_source__stop },
		.config = config,
		.selection = selection,
		.log = log,
		.cgroup_fd = -1,
	};
	syscalls__init(&source->syscalls, arch__of_host());
	selection__apply(selection, &source->syscalls);
	syscalls__for_each(call, &source->syscalls)
		call->is_followed &= !config->copies.only_counts;
}

void trace_source__exit(struct trace_source *source)
{
	u64 nr_skipped = source->bpf ? loaded_bpf__nr_skipped(source->bpf) : 0;

	if (nr_skipped)
		log__warning(source->log,
			     "the kernel skipped the BPF program %" PRIu64
			     " time%s, for any task: calls may be missing",
			     nr_skipped, text__plural(nr_skipped));
	ring_samples__exit(&source->ring_samples);
	loaded_bpf__delete(source->bpf);
	if (source->config)
		closep(&source->cgroup_fd);
	syscalls__exit(&source->syscalls);
	vec__exit(&source->helpers);
}
