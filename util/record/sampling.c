// SPDX-License-Identifier: GPL-2.0
#include "util/record/sampling.h"

#include "lib/text.h"
#include "util/data/marks.h"
#include "util/event/leaders.h"
#include "util/event/parse.h"
#include "util/event/system.h"
#include "util/record/multiplexing.h"
#include "util/record/wakeup-events.h"

#define TRACKING_EVENT "dummy:u"
#define SWITCH_EVENT "context-switches/period=1,time,name=" OFF_CPU_EVENT "/"
#define DEFAULT_FREQUENCY 4000

struct setup {
	const struct sampling *sampling;
	const struct target *target;
	struct evlist *evlist;
	struct log *log;
	u64 max_frequency;
	bool has_slowed_down;
	bool may_multiplex;
};

/* Under --strict-freq the kernel gets the wish as it is, and its refusal is explained. */
static u64 setup__allowed_frequency(struct setup *setup, u64 wanted)
{
	if (wanted <= setup->max_frequency || setup->sampling->strict_frequency)
		return wanted;
	if (!setup->has_slowed_down)
		log__warning(setup->log,
			     "sampling at %" PRIu64 " Hz, not %" PRIu64
			     ": kernel.perf_event_max_sample_rate allows no more",
			     setup->max_frequency, wanted);
	setup->has_slowed_down = true;
	return setup->max_frequency;
}

/* In a group whose samples carry all its counts, one event takes them: the first that can. NULL if none can.
 */
static const struct evsel *evlist__group_sampler(const struct evlist *evlist, const struct evsel *leader)
{
	for (size_t i = 0; i < leader->nr_members; i++) {
		if (!evlist__at(evlist, leader->index + i)->request.only_counts)
			return evlist__at(evlist, leader->index + i);
	}
	return NULL;
}

/* An event's own terms come first, then the options. Every hit of a tracepoint counts by default. */
static void setup__rate(struct setup *setup, struct evsel *evsel)
{
	u64 period = evsel->request.period, frequency = evsel->request.frequency;

	if (!period && !frequency) {
		period = setup->sampling->period;
		frequency = setup->sampling->frequency;
	}
	if (evsel__is_dummy(evsel) || (evsel__is_tracepoint(evsel) && !period && !frequency))
		period = 1;
	if (setup->sampling->no_samples && !evsel__is_dummy(evsel))
		return;
	if (evsel->request.only_counts || (evsel->leader->request.reads_group &&
					   evsel != evlist__group_sampler(setup->evlist, evsel->leader)))
		return;

	evsel->attr.freq = !period;
	evsel->attr.sample_period = period ?: setup__allowed_frequency(setup, frequency ?: DEFAULT_FREQUENCY);
}

static u64 setup__sample_fields(const struct setup *setup, const struct evsel *evsel)
{
	const struct sampling *sampling = setup->sampling;
	bool is_tracepoint = evsel__is_tracepoint(evsel), is_dummy = evsel__is_dummy(evsel);
	bool raw = !is_dummy && (is_tracepoint || sampling->with_raw);
	u64 fields = PERF_SAMPLE_IP | PERF_SAMPLE_TID;

	if (tristate__or(evsel->request.time, tristate__or(sampling->time, true)) || raw)
		fields |= PERF_SAMPLE_TIME;
	if (sampling->with_cpu || raw || setup->target->cpus || setup->target->all_cpus)
		fields |= PERF_SAMPLE_CPU;
	if (raw)
		fields |= PERF_SAMPLE_RAW;
	if (tristate__or(sampling->with_period,
			 evsel->attr.freq || (is_tracepoint && evsel->attr.sample_period == 1)))
		fields |= PERF_SAMPLE_PERIOD;
	if (sampling->with_identifier || evlist__nr(setup->evlist) > 1)
		fields |= PERF_SAMPLE_IDENTIFIER;
	if (evsel->leader->request.reads_group)
		fields |= PERF_SAMPLE_READ;
	return fields;
}

static u64 sampling__optional_fields(const struct sampling *sampling)
{
	return (sampling->with_address ? PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC : 0) |
	       (sampling->with_data_source ? PERF_SAMPLE_DATA_SRC : 0) |
	       (sampling->with_physical_address ? PERF_SAMPLE_PHYS_ADDR : 0) |
	       (sampling->with_data_page_size ? PERF_SAMPLE_DATA_PAGE_SIZE : 0) |
	       (sampling->with_code_page_size ? PERF_SAMPLE_CODE_PAGE_SIZE : 0) |
	       (sampling->with_weight ? PERF_SAMPLE_WEIGHT_STRUCT : 0) |
	       (sampling->with_transaction ? PERF_SAMPLE_TRANSACTION : 0) |
	       (sampling->intr_regs ? PERF_SAMPLE_REGS_INTR : 0) |
	       (sampling->user_regs ? PERF_SAMPLE_REGS_USER : 0) |
	       (sampling->cgroups ? PERF_SAMPLE_CGROUP : 0);
}

/* An event's own modifiers come first. */
static void sampling__limit_levels(const struct sampling *sampling, struct evsel *evsel)
{
	if (evsel->request.has_levels || !(sampling->all_user || sampling->all_kernel))
		return;
	evsel->attr.exclude_user = sampling->all_kernel;
	evsel->attr.exclude_kernel = sampling->all_user;
	evsel->attr.exclude_hv = 1;
	evsel->request.has_levels = true;
}

/* An event's own terms come first, then the options, then the configuration. */
static void sampling__complete_call_graph(const struct sampling *sampling, struct call_graph *call_graph)
{
	call_graph__default_to(call_graph, &sampling->call_graph);
	call_graph->has_go = sampling->call_graph.has_go;
	if (call_graph->mode == CALL_GRAPH_DWARF || call_graph->mode == sampling->usual_call_graph.mode)
		call_graph__default_to(call_graph, &sampling->usual_call_graph);
}

/* What only an event that takes samples has use for. */
static struct error *sampling__fill_samples(const struct sampling *sampling, struct evsel *evsel)
{
	struct perf_event_attr *attr = &evsel->attr;
	u64 branch_types = sampling->branch_types;

	if (evsel->request.branch_filter && text__equals(evsel->request.branch_filter, "no"))
		branch_types = 0;
	else if (evsel->request.branch_filter)
		TRY(branch_types__parse(&branch_types, evsel->request.branch_filter));
	sampling__limit_levels(sampling, evsel);
	attr->sample_type |= sampling__optional_fields(sampling);
	attr->sample_regs_intr = sampling->intr_regs;
	attr->sample_regs_user = sampling->user_regs;
	attr->wakeup_events = sampling->no_buffering;
	attr->inherit_stat = sampling->thread_counts;
	attr->write_backward = tristate__or(evsel->request.overwrite, sampling->overwrite);
	attr->sample_type |= branch_types ? PERF_SAMPLE_BRANCH_STACK : 0;
	attr->branch_sample_type = branch_types;

	sampling__complete_call_graph(sampling, &evsel->request.call_graph);
	if (sampling->kernel_callchains && evsel->request.call_graph.mode > CALL_GRAPH_FP)
		evsel->request.call_graph.mode = CALL_GRAPH_FP;
	attr->exclude_callchain_user = sampling->kernel_callchains;
	attr->exclude_callchain_kernel = sampling->user_callchains;
	evsel->newer.defer_callchain =
		evsel->request.call_graph.is_deferred && evsel->request.call_graph.mode == CALL_GRAPH_FP;
	return call_graph__apply(&evsel->request.call_graph, attr);
}

/* The sample has the stack with which a thread leaves its CPU, and the switch records have the times. */
static struct error *sampling__fill_waits(const struct sampling *sampling, struct evsel *evsel)
{
	struct call_graph *call_graph = &evsel->request.call_graph;

	evsel->attr.freq = 0;
	evsel->attr.sample_period = 1;
	evsel->attr.sample_type |= PERF_SAMPLE_PERIOD | (sampling->cgroups ? PERF_SAMPLE_CGROUP : 0);
	evsel->attr.context_switch = 1;
	evsel->attr.exclude_callchain_kernel = sampling->user_callchains || sampling->all_user;

	sampling__complete_call_graph(sampling, call_graph);

	/* A software event has no branch records. */
	if (call_graph->mode == CALL_GRAPH_LBR)
		call_graph->mode = CALL_GRAPH_AUTO;
	return call_graph__apply(call_graph, &evsel->attr);
}

static struct error *setup__event(struct setup *setup, struct evsel *evsel)
{
	const struct sampling *sampling = setup->sampling;
	const struct target *target = setup->target;
	struct perf_event_attr *attr = &evsel->attr;

	setup__rate(setup, evsel);
	attr->sample_type |= setup__sample_fields(setup, evsel);
	attr->sample_id_all = 1;
	attr->read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST;
	if (evsel->leader->request.reads_group && evsel->leader->nr_members > 1)
		attr->read_format |= PERF_FORMAT_GROUP;
	if (sampling->with_running_time || sampling->thread_counts || setup->may_multiplex)
		attr->read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr->use_clockid = sampling->clock.is_set;
	attr->clockid = sampling->clock.id;

	/* The kernel does not let a thread's children write to its ring. */
	attr->inherit =
		(!target__is_system_wide(target) || evsel->request.follows_command) &&
		!sampling->per_thread &&
		tristate__or(evsel->request.inherit, tristate__or(sampling->inherit, !target->tids.nr));
	attr->disabled = evsel__is_leader(evsel);
	attr->enable_on_exec = attr->disabled && target__is_command(target) && !sampling->starts_disabled;
	if (evsel->request.sees_all_tasks && target__is_command(target)) {
		attr->disabled &= !attr->enable_on_exec;
		attr->enable_on_exec = 0;
	}
	if (sampling->off_cpu && evsel__is_off_cpu(evsel))
		return sampling__fill_waits(sampling, evsel);
	return evsel__is_dummy(evsel) ? NULL : sampling__fill_samples(sampling, evsel);
}

static void setup__tracker(const struct setup *setup, struct evsel *tracker)
{
	const struct sampling *sampling = setup->sampling;
	struct perf_event_attr *attr = &tracker->attr;
	u64 fields = evlist__sample_fields(setup->evlist);

	attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task = attr->ksymbol = 1;
	attr->bpf_event = !sampling->no_bpf_events;
	attr->build_id = tristate__or(sampling->mmap_build_ids, true);
	attr->context_switch = sampling->switch_events;
	attr->namespaces = sampling->namespaces;
	attr->cgroup = sampling->cgroups;
	attr->enable_on_exec = target__is_command(setup->target);
	evlist__for_each(evsel, setup->evlist)
		tracker->newer.defer_output |= evsel->newer.defer_callchain;

	/* Upstream's unwinders find an object's tables through its mappings that are not code. */
	attr->mmap_data = (fields & PERF_SAMPLE_STACK_USER) ||
			  tristate__or(sampling->data_maps, fields & PERF_SAMPLE_ADDR);
}

/* The first event will do if it is always on, loses nothing, and runs wherever any other does. */
static bool setup__needs_dummy(const struct setup *setup)
{
	const struct evsel *first = evlist__at(setup->evlist, 0);

	return setup->sampling->starts_disabled || setup->sampling->may_pause ||
	       tristate__or(first->request.overwrite, setup->sampling->overwrite) ||
	       setup->target->all_cpus || setup->target->cpus || cpu_map__nr(&first->cpus) ||
	       (first->request.inherit && evlist__nr(setup->evlist) > 1);
}

/* A task can map code on one CPU and run it on another, so the dummy event is on all of them. */
static struct error *setup__add_dummy(const struct setup *setup, struct evsel **dummy)
{
	TRY(evlist__parse(setup->evlist, TRACKING_EVENT));
	*dummy = vec__last(&setup->evlist->evsels);
	if (setup->sampling->per_thread)
		return NULL;
	(*dummy)->request.on_all_cpus = true;
	return sysfs__online_cpus(&(*dummy)->cpus);
}

static struct error *sampling__check(const struct sampling *sampling, const struct target *target)
{
	if (sampling->frequency && sampling->period)
		return error__hint(error__usage("-F and -c exclude each other"),
				   "One event can have a rate of its own, as in page-faults/period=100/.");
	if (sampling->all_user && sampling->all_kernel)
		return error__usage("--all-user and --all-kernel exclude each other");
	if (sampling->user_callchains && sampling->kernel_callchains)
		return error__usage("--user-callchains and --kernel-callchains exclude each other");
	if (sampling->off_cpu && target->cpus)
		return error__usage("--off-cpu has to see both ends of each wait, so it excludes -C");
	if (sampling->off_cpu && sampling->call_graph.is_deferred)
		return error__usage("--off-cpu needs each stack at once, so it excludes fp,defer");
	if (sampling->off_cpu && sampling->time == TRISTATE_OFF)
		return error__usage("--off-cpu needs timestamps");
	return NULL;
}

/* These PMUs write only to an AUX area, in formats that we neither record nor decode. */
static bool evsel__is_foreign_trace(const struct evsel *evsel)
{
	static const char *const prefixes[] = { "intel_bts", "arm_spe", "cs_etm", "hisi_ptt" };

	array__for_each(prefix, prefixes) {
		if (evsel->request.pmu && text__starts_with(evsel->request.pmu, *prefix))
			return true;
	}
	return false;
}

/* Refuses the events that would open, and then leave nothing in the recording. */
static struct error *sampling__check_event(const struct sampling *sampling, const struct evlist *evlist,
					   const struct evsel *evsel)
{
	bool is_read = evsel->leader->request.reads_group && evlist__group_sampler(evlist, evsel->leader);

	if (evsel__is_foreign_trace(evsel))
		return error__hint(error__new("cannot record the hardware trace of %s", evsel->name),
				   "Only that of intel_pt is supported.");
	if (evsel->request.only_counts && !evsel__is_leader(evsel) && !is_read && !sampling->no_samples)
		return error__hint(
			error__new("this machine cannot sample the event %s", evsel->name),
			"Count it with perf stat, or have another event's samples read it: -e '{cycles,%s}:S'",
			evsel->name);
	return NULL;
}

/*
 * A precise sample has the pc of the event, but the other registers and the stack of the interrupt, which
 * comes some instructions later. A dump cannot be unwound from such a pc, whereas the kernel's own walk is
 * not misled.
 */
static const char *sampling__default_event(const struct sampling *sampling)
{
	enum call_graph_mode mode = sampling->call_graph.mode;

	return (mode == CALL_GRAPH_DWARF || mode == CALL_GRAPH_AUTO) && !sampling->kernel_callchains ?
		       "cycles" :
		       "cycles:P";
}

struct error *sampling__configure(const struct sampling *sampling, const struct target *target,
				  struct evlist *evlist, struct log *log)
{
	struct setup setup = {
		.sampling = sampling,
		.target = target,
		.evlist = evlist,
		.log = log,
		.max_frequency = sysctl__kernel("perf_event_max_sample_rate", INT64_MAX),
	};
	struct evsel *tracker;

	TRY(sampling__check(sampling, target));
	if (!evlist__nr(evlist))
		TRY(evlist__parse(evlist, sampling__default_event(sampling)));
	TRY(evlist__add_required_leaders(
		evlist, (struct leader_options){ .samples_data_source = sampling__optional_fields(sampling) &
									PERF_SAMPLE_DATA_SRC,
						 .keeps_apart = target->cgroups.nr > 1 }));
	evlist__for_each(evsel, evlist)
		TRY(sampling__check_event(sampling, evlist, evsel));
	if (sampling->off_cpu)
		TRY(evlist__parse(evlist, SWITCH_EVENT));
	if (sampling->with_wakeups)
		TRY(evlist__add_wakeups(evlist, !target__is_system_wide(target) && !sampling->per_thread));
	tracker = evlist__at(evlist, 0);
	if (setup__needs_dummy(&setup))
		TRY(setup__add_dummy(&setup, &tracker));

	setup.may_multiplex = evlist__may_multiplex(evlist);
	evlist__for_each(evsel, evlist)
		TRY(setup__event(&setup, evsel));
	setup__tracker(&setup, tracker);
	return NULL;
}

struct evsel *evlist__tracker(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->attr.task)
			return evsel;
	}
	return NULL;
}

/* A wait says little without its stack, and the last ones are timed by a clock that we can read too. */
void sampling__prepare_off_cpu(struct sampling *sampling)
{
	sampling->off_cpu |= sampling->with_wakeups;
	if (!sampling->off_cpu)
		return;
	sampling->call_graph.mode = sampling->call_graph.mode ?: CALL_GRAPH_AUTO;
	if (!sampling->clock.is_set)
		sampling->clock = (struct sampling_clock){ .is_set = true, .id = CLOCK_MONOTONIC };
}

struct evsel *evlist__off_cpu_event(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__is_off_cpu(evsel) && evsel->attr.context_switch)
			return evsel;
	}
	return NULL;
}
