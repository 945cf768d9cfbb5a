// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"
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
	struct sampling *sampling = field;

	if (sampling->call_graph.mode <= CALL_GRAPH_NONE)
		sampling->call_graph.mode = max(sampling->usual_call_graph.mode, CALL_GRAPH_FP);
	return NULL;
}

static struct error *parse_call_graph(void *field, const char *arg, bool negated __maybe_unused)
{
	return call_graph__parse(field, arg);
}

static struct error *parse_dump_size(void *field, const char *arg, bool negated __maybe_unused)
{
	return call_graph__parse_stack_size(field, arg);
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

struct error *branch_types__parse(u64 *types, const char *text)
{
	/* In the order of their bits. */
	static const char *const names[] = {
		"u",	    "k",	 "hv",	      "any",	  "any_call", "any_ret", "ind_call",
		"abort_tx", "in_tx",	 "no_tx",     "cond",	  "stack",    "ind_jmp", "call",
		"no_flags", "no_cycles", "save_type", "hw_index", "priv",     "counter", NULL,
	};
	string_vec words __cleanup(string_vec__exit) = {};
	int bit;

	*types = 0;
	text__split(text, ",", &words);
	vec__for_each(word, &words) {
		TRY(option__choose(*word, names, "branch filter", &bit));
		*types |= BIT(bit);
	}
	if (!(*types & ~PERF_SAMPLE_BRANCH_PLM_ALL))
		*types |= PERF_SAMPLE_BRANCH_ANY;
	return NULL;
}

static struct error *parse_branch_filter(void *field, const char *arg, bool negated)
{
	u64 *types = field;

	if (negated) {
		*types = 0;
		return NULL;
	}
	if (*types)
		return error__new("only one -b or -j may be given");
	return branch_types__parse(types, arg ?: "any");
}

/* The registers that the kernel can sample are those that a DWARF recording takes. */
static struct error *add_register(u64 *mask, const struct arch *arch, const char *name)
{
	struct outbuf known __outbuf = {};

	for (unsigned int reg = 0; reg < arch->nr_regs; reg++) {
		if (!(arch->unwind_regs & BIT(reg)))
			continue;
		if (!strcasecmp(name, arch->regs[reg].name)) {
			*mask |= BIT(reg);
			return NULL;
		}
		outbuf__printf(&known, " %s", arch->regs[reg].name);
	}
	if (text__equals(name, "?"))
		return error__new("available registers:%s", outbuf__str(&known));
	return error__hint(error__new("unknown register '%s'", name), "The registers are:%s.",
			   outbuf__str(&known));
}

static struct error *parse_registers(void *field, const char *arg, bool negated)
{
	string_vec names __cleanup(string_vec__exit) = {};
	const struct arch *arch = arch__of_host();
	u64 *mask = field;

	if (!arch)
		return error__new("this architecture's registers are not known");
	text__split(arg ?: "", ",", &names);
	*mask = negated || names.nr ? 0 : arch->unwind_regs;
	vec__for_each(name, &names)
		TRY(add_register(mask, arch, *name));
	return NULL;
}

/* Mappings belong to tasks, so they bring those along. */
static struct error *parse_synthesis(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "no", "task", "mmap", "cgroup", "all", NULL };
	enum { SYNTH_NO, SYNTH_TASK, SYNTH_MMAP, SYNTH_CGROUP, SYNTH_ALL };
	string_vec words __cleanup(string_vec__exit) = {};
	struct synth_omissions *omits = field;
	int kind;

	*omits = (struct synth_omissions){ true, true, true };
	text__split(arg, ",", &words);
	vec__for_each(word, &words) {
		TRY(option__choose(*word, names, "kind of record", &kind));
		omits->tasks &= kind == SYNTH_NO || kind == SYNTH_CGROUP;
		omits->maps &= kind != SYNTH_MMAP && kind != SYNTH_ALL;
		omits->cgroups &= kind != SYNTH_CGROUP && kind != SYNTH_ALL;
	}
	return words.nr ? NULL : error__new("it names no kind of record");
}

#define OPTION_STRUCT struct sampling
const struct option call_graph_settings[] = {
	SETTING_CALLBACK("call-graph.record-mode", usual_call_graph, parse_call_graph),
	SETTING_CALLBACK("call-graph.dump-size", usual_call_graph, parse_dump_size),
	OPT_END(),
};

const struct option sampling_options[] = {
	OPT_CALLBACK('F', "freq", frequency, "hz|max", "take this many samples a second (default: 4000)",
		     parse_frequency),
	OPT_BOOL(0, "strict-freq", strict_frequency,
		 "fail, and do not slow down, if the kernel's limit is lower"),
	OPT_CALLBACK('c', "count", period, "n", "take a sample every n events", parse_period),
	OPTION_ROW('g', NULL, 0, OPTION_ARG_NONE, NULL,
		   "record call graphs, by frame pointer unless --call-graph says", enable_call_graph, true),
	OPT_CALLBACK(0, "call-graph", call_graph, "mode",
		     "record call graphs: auto, fp[,frames], dwarf[,bytes] or lbr", parse_call_graph),
	OPT_CALLBACK_FLAG('i', "no-inherit", inherit,
			  "leave out the threads and processes that are started later", option__no_inherit),
	OPT_CALLBACK('k', "clockid", clock, "clock", "take times from this clock, such as monotonic",
		     parse_clock),
	OPT_TRISTATE('T', "timestamp", time, "record each sample's time (default)"),
	OPT_TRISTATE('P', "period", with_period, "record each sample's period"),
	OPT_BOOL('d', "data", with_address, "record each sample's data address"),
	OPT_BOOL(0, "sample-mem-info", with_data_source, "record where each sample's data came from"),
	OPT_BOOL(0, "phys-data", with_physical_address, "record each sample's physical data address"),
	OPT_BOOL(0, "data-page-size", with_data_page_size,
		 "record the page size at each sample's data address"),
	OPT_BOOL(0, "code-page-size", with_code_page_size,
		 "record the page size at each sample's instruction"),
	OPT_BOOL('W', "weight", with_weight, "record each sample's weight, such as a latency"),
	OPT_BOOL(0, "transaction", with_transaction, "record each sample's transaction flags"),
	OPT_BOOL(0, "running-time", with_running_time,
		 "record the times enabled and running with the counts of :S"),
	OPT_CALLBACK_FLAG('b', "branch-any", branch_types, "record the last branches of any kind",
			  parse_branch_filter),
	OPT_CALLBACK('j', "branch-filter", branch_types, "kinds",
		     "record the last branches of these kinds, such as any_call,u", parse_branch_filter),
	OPT_CALLBACK_ATTACHED('I', "intr-regs", intr_regs, "names",
			      "record the registers at the interrupt; -I? lists them", parse_registers),
	OPT_CALLBACK_ATTACHED(0, "user-regs", user_regs, "names", "record the registers of user space",
			      parse_registers),
	OPT_BOOL(0, "all-user", all_user, "sample only in user space"),
	OPT_BOOL(0, "all-kernel", all_kernel, "sample only in the kernel"),
	OPT_BOOL(0, "user-callchains", user_callchains, "keep only the user part of call graphs"),
	OPT_BOOL(0, "kernel-callchains", kernel_callchains, "keep only the kernel's part of call graphs"),
	OPT_BOOL('s', "stat", thread_counts, "record each thread's counts as it exits"),
	OPT_BOOL('n', "no-samples", no_samples, "count the events, but take no samples"),
	OPT_BOOL(0, "no-buffering", no_buffering, "pass each sample on at once"),
	OPT_BOOL(0, "per-thread", per_thread, "map a ring for each thread, not for each CPU; implies -i"),
	OPT_BOOL(0, "namespaces", namespaces, "record the namespaces of tasks"),
	OPT_BOOL(0, "all-cgroups", cgroups, "record each sample's cgroup"),
	OPT_BOOL('R', "raw-samples", with_raw, "record each sample's raw data, CPU and time"),
	OPT_BOOL(0, "sample-cpu", with_cpu, "record each sample's CPU"),
	OPT_BOOL(0, "sample-identifier", with_identifier, "record each sample's event id"),
	OPT_BOOL(0, "switch-events", switch_events, "record context switches"),
	OPT_TRISTATE(0, "data-mmap", data_maps, "record mappings that are not executable too"),
	OPT_TRISTATE(0, "buildid-mmap", mmap_build_ids, "put build ids in the records of mappings (default)"),
	OPT_CALLBACK(0, "synth", omits, "no|task|mmap|cgroup|all",
		     "what to describe of all that already runs (default: all)", parse_synthesis),
	OPT_BOOL(0, "no-bpf-event", no_bpf_events, "do not record the loading of BPF programs"),
	{ .table = call_graph_settings },
	SETTING_CALLBACK("record.call-graph", usual_call_graph, parse_call_graph),
	OPT_END(),
};
