// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"
#include "util/event/system.h"
#include "util/record/sampling.h"

static struct error *parse_period(void *field, const char *arg, bool negated)
{
	const u64 *number = field;

	TRY(option__u64(field, arg, negated));
	return *number && *number <= INT64_MAX ? NULL : error__new("%s is out of range", arg);
}

static struct error *parse_frequency(void *field, const char *arg, bool negated)
{
	if (strcasecmp(arg, "max") != 0)
		return parse_period(field, arg, negated);
	*(u64 *)field = sysctl__kernel("perf_event_max_sample_rate", 0);
	return NULL;
}

/* -g leaves alone a mode that --call-graph has chosen. */
static struct error *enable_call_graph(void *field, const char *arg __maybe_unused,
				       bool negated __maybe_unused)
{
	struct call_graph *call_graph = field;

	call_graph->mode = max(call_graph->mode, CALL_GRAPH_FP);
	return NULL;
}

static struct error *parse_call_graph(void *field, const char *arg, bool negated __maybe_unused)
{
	return call_graph__parse(field, arg);
}

static struct error *parse_clock(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = {
		"monotonic", "mono",	 "monotonic_raw", "raw", "realtime",
		"real",	     "boottime", "boot",	  "tai", NULL,
	};
	static const clockid_t ids[] = { CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_REALTIME, CLOCK_BOOTTIME,
					 CLOCK_TAI };
	struct sampling_clock *clock = field;
	u64 number;
	int index;

	clock->is_set = true;
	array__for_each(id, ids) {
		clock->id = *id;
		if (text__to_u64(arg, &number) && number == (u64)*id)
			return NULL;
	}
	if (!strncasecmp(arg, "CLOCK_", strlen("CLOCK_")))
		arg += strlen("CLOCK_");
	TRY(option__choose(arg, names, "clock", &index));
	clock->id = ids[index / 2]; /* each name is followed by its short form */
	return NULL;
}

static struct error *parse_no_inherit(void *field, const char *arg, bool negated)
{
	return option__tristate(field, arg, !negated);
}

#define OPTION_STRUCT struct sampling
const struct option sampling_options[] = {
	OPT_CALLBACK('F', "freq", frequency, "hz|max", "take this many samples a second (default: 4000)",
		     parse_frequency),
	OPT_BOOL(0, "strict-freq", strict_frequency,
		 "fail, and do not slow down, if the kernel's limit is lower"),
	OPT_CALLBACK('c', "count", period, "n", "take a sample every n events", parse_period),
	OPT_CALLBACK_FLAG('g', NULL, call_graph,
			  "record call graphs, by frame pointer unless --call-graph says", enable_call_graph),
	OPT_CALLBACK(0, "call-graph", call_graph, "mode", "record call graphs: fp[,frames] or dwarf[,bytes]",
		     parse_call_graph),
	OPT_CALLBACK_FLAG('i', "no-inherit", inherit,
			  "leave out the threads and processes that are started later", parse_no_inherit),
	OPT_CALLBACK('k', "clockid", clock, "clock", "take times from this clock, such as monotonic",
		     parse_clock),
	OPT_TRISTATE('T', "timestamp", time, "record each sample's time (default)"),
	OPT_TRISTATE('P', "period", with_period, "record each sample's period"),
	OPT_BOOL('d', "data", with_address, "record each sample's data address"),
	OPT_BOOL('R', "raw-samples", with_raw, "record each sample's raw data, CPU and time"),
	OPT_BOOL(0, "sample-cpu", with_cpu, "record each sample's CPU"),
	OPT_BOOL(0, "sample-identifier", with_identifier, "record each sample's event id"),
	OPT_BOOL(0, "switch-events", switch_events, "record context switches"),
	OPT_BOOL(0, "data-mmap", data_maps, "record mappings that are not executable too"),
	OPT_TRISTATE(0, "buildid-mmap", mmap_build_ids, "put build ids in the records of mappings (default)"),
	OPT_BOOL(0, "no-bpf-event", no_bpf_events, "do not record the loading of BPF programs"),
	OPT_END(),
};
