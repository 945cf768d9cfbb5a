// SPDX-License-Identifier: GPL-2.0
#include "util/ui/dump/attr.h"

#include <traceevent/event-parse.h>

#include "lib/escape.h"
#include "lib/names.h"
#include "util/data/tracing-data.h"

#define PMU_TYPE_SHIFT 32 /* in the config of a hardware or cache event */

static const char *const types[] = { "HARDWARE", "SOFTWARE", "TRACEPOINT", "HW_CACHE", "RAW", "BREAKPOINT" };

static const char *const hardware_events[] = {
	"CPU_CYCLES",
	"INSTRUCTIONS",
	"CACHE_REFERENCES",
	"CACHE_MISSES",
	"BRANCH_INSTRUCTIONS",
	"BRANCH_MISSES",
	"BUS_CYCLES",
	"STALLED_CYCLES_FRONTEND",
	"STALLED_CYCLES_BACKEND",
	"REF_CPU_CYCLES",
};

static const char *const software_events[] = {
	"CPU_CLOCK",	    "TASK_CLOCK",      "PAGE_FAULTS",	  "CONTEXT_SWITCHES",
	"CPU_MIGRATIONS",   "PAGE_FAULTS_MIN", "PAGE_FAULTS_MAJ", "ALIGNMENT_FAULTS",
	"EMULATION_FAULTS", "DUMMY",	       "BPF_OUTPUT",	  "CGROUP_SWITCHES",
};

static const char *const caches[] = { "L1D", "L1I", "LL", "DTLB", "ITLB", "BPU", "NODE" };
static const char *const cache_ops[] = { "READ", "WRITE", "PREFETCH" };
static const char *const cache_results[] = { "ACCESS", "MISS" };

/* By bit. */
static const char *const sample_fields[] = {
	"IP",
	"TID",
	"TIME",
	"ADDR",
	"READ",
	"CALLCHAIN",
	"ID",
	"CPU",
	"PERIOD",
	"STREAM_ID",
	"RAW",
	"BRANCH_STACK",
	"REGS_USER",
	"STACK_USER",
	"WEIGHT",
	"DATA_SRC",
	"IDENTIFIER",
	"TRANSACTION",
	"REGS_INTR",
	"PHYS_ADDR",
	"AUX",
	"CGROUP",
	"DATA_PAGE_SIZE",
	"CODE_PAGE_SIZE",
	"WEIGHT_STRUCT",
};

/* Upstream does not list the fields in the order of their bits, but in these runs. */
static const u64 sample_field_runs[] = {
	PERF_SAMPLE_WEIGHT - 1,
	PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_REGS_INTR,
	PERF_SAMPLE_DATA_SRC,
	UINT64_MAX,
};

static const char *const read_formats[] = { "TOTAL_TIME_ENABLED", "TOTAL_TIME_RUNNING", "ID", "GROUP",
					    "LOST" };

static const char *const branch_filters[] = {
	"USER",	    "KERNEL",	 "HV",	      "ANY",	  "ANY_CALL",	"ANY_RETURN", "IND_CALL",
	"ABORT_TX", "IN_TX",	 "NO_TX",     "COND",	  "CALL_STACK", "IND_JUMP",   "CALL",
	"NO_FLAGS", "NO_CYCLES", "TYPE_SAVE", "HW_INDEX", "PRIV_SAVE",	"COUNTERS",
};

enum field_form { FORM_DECIMAL, FORM_SIGNED, FORM_HEX, FORM_SAMPLE, FORM_READ, FORM_BRANCH };

struct attr_field {
	const char *name;
	u64 value;
	enum field_form form;
};

/* NULL if the recording does not name it. */
static const char *reader__pmu_name(const struct reader *reader, u32 type)
{
	struct cursor in;

	if (!reader)
		return NULL;
	in = features__body(&reader->features, FEATURE_PMU_MAPPINGS);
	for (u32 nr = cursor__u32(&in); nr && !in.overrun; nr--) {
		bool matches = cursor__u32(&in) == type;
		const char *name = feature__string(&in);

		if (matches && *name)
			return name;
	}
	return NULL;
}

static void attr__describe_type(const struct perf_event_attr *attr, const struct reader *reader,
				struct outbuf *out)
{
	const char *generic = names__find(NAMES(types), attr->type, NULL);
	const char *pmu = reader__pmu_name(reader, attr->type);

	if (pmu && (!generic || attr->type == PERF_TYPE_RAW))
		outbuf__escaped(out, pmu);
	else if (generic)
		outbuf__printf(out, "PERF_TYPE_%s", generic);
}

/* A hardware or cache event, which on a hybrid machine belongs to one of several PMUs. */
static void attr__describe_hardware(const struct perf_event_attr *attr, const struct reader *reader,
				    struct outbuf *out)
{
	u32 config = attr->config, pmu_type = attr->config >> PMU_TYPE_SHIFT;
	const char *pmu = pmu_type ? reader__pmu_name(reader, pmu_type) : NULL;
	const char *event = names__find(NAMES(hardware_events), config, NULL);
	const char *cache = names__find(NAMES(caches), config & 0xff, NULL);
	const char *op = names__find(NAMES(cache_ops), config >> 8 & 0xff, NULL);
	const char *result = names__find(NAMES(cache_results), config >> 16, NULL);

	if (attr->type == PERF_TYPE_HARDWARE ? !event : !cache || !op || !result)
		return;
	if (pmu) {
		outbuf__escaped(out, pmu);
		outbuf__putc(out, '/');
	}
	if (attr->type == PERF_TYPE_HARDWARE)
		outbuf__printf(out, "PERF_COUNT_HW_%s", event);
	else
		outbuf__printf(
			out,
			"PERF_COUNT_HW_CACHE_RESULT_%s | PERF_COUNT_HW_CACHE_OP_%s | PERF_COUNT_HW_CACHE_%s",
			result, op, cache);
	if (pmu)
		outbuf__putc(out, '/');
}

static void attr__describe_config(const struct perf_event_attr *attr, const struct reader *reader,
				  struct outbuf *out)
{
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE) {
		attr__describe_hardware(attr, reader, out);
	} else if (attr->type == PERF_TYPE_SOFTWARE && attr->config < ARRAY_SIZE(software_events)) {
		outbuf__printf(out, "PERF_COUNT_SW_%s", software_events[attr->config]);
	} else if (attr->type == PERF_TYPE_TRACEPOINT && reader && reader->tracepoints) {
		const struct tep_event *format = tracepoints__find(reader->tracepoints, attr->config);

		if (format) {
			outbuf__escaped(out, format->system);
			outbuf__putc(out, ':');
			outbuf__escaped(out, format->name);
		}
	}
}

/* Prints " (TEXT)" unless the buffer is empty, and empties it. */
static void print_remark(struct outbuf *remark, struct outbuf *out)
{
	if (remark->len)
		outbuf__printf(out, " (%s)", outbuf__str(remark));
	remark->len = 0;
}

/* Bits that have no name come last, as a number. `start` is where the list began. */
static void print_bits(struct names names, u64 bits, u64 start, struct outbuf *out)
{
	u64 named = bits & (BIT(names.nr) - 1);

	if (named && outbuf__position(out) != start)
		outbuf__putc(out, '|');
	names__print_bits(names, named, "|", out);
	if (bits != named)
		outbuf__printf(out, "%s%#" PRIx64, outbuf__position(out) != start ? "|" : "", bits ^ named);
}

static void attr_field__print_value(const struct attr_field *field, struct outbuf *out)
{
	u64 start = outbuf__position(out), value = field->value;

	switch (field->form) {
	case FORM_DECIMAL:
		outbuf__unsigned(out, value, 0);
		break;
	case FORM_SIGNED:
		outbuf__signed(out, (s64)value, 0);
		break;
	case FORM_HEX:
		outbuf__printf(out, "%#" PRIx64, value);
		break;
	case FORM_SAMPLE:
		array__for_each(run, sample_field_runs) {
			print_bits(NAMES(sample_fields), value & *run, start, out);
			value &= ~*run;
		}
		break;
	case FORM_READ:
		print_bits(NAMES(read_formats), value, start, out);
		break;
	case FORM_BRANCH:
		print_bits(NAMES(branch_filters), value, start, out);
		break;
	}
}

static void attr_fields__print(const struct attr_field *fields, const char *assign, struct outbuf *out)
{
	for (const struct attr_field *field = fields; field->name; field++) {
		if (field->value) {
			outbuf__printf(out, ", %s%s", field->name, assign);
			attr_field__print_value(field, out);
		}
	}
}

/* clang-format off */
#define FIELD(name, ...) { #name, evsel->attr.name, __VA_ARGS__ }
#define NEWER(name, ...) { #name, evsel->newer.name, __VA_ARGS__ }

static void evsel__print_settings(const struct evsel *evsel, const char *assign, struct outbuf *out)
{
	const struct attr_field fields[] = {
		{ "{ sample_period, sample_freq }", evsel->attr.sample_period },
		FIELD(sample_type, FORM_SAMPLE), FIELD(read_format, FORM_READ),
		FIELD(disabled), FIELD(inherit), FIELD(pinned), FIELD(exclusive),
		FIELD(exclude_user), FIELD(exclude_kernel), FIELD(exclude_hv), FIELD(exclude_idle),
		FIELD(mmap), FIELD(comm), FIELD(freq), FIELD(inherit_stat), FIELD(enable_on_exec), FIELD(task),
		FIELD(watermark), FIELD(precise_ip), FIELD(mmap_data), FIELD(sample_id_all),
		FIELD(exclude_host), FIELD(exclude_guest),
		FIELD(exclude_callchain_kernel), FIELD(exclude_callchain_user),
		FIELD(mmap2), FIELD(comm_exec), FIELD(use_clockid), FIELD(context_switch), FIELD(write_backward),
		FIELD(namespaces), FIELD(ksymbol), FIELD(bpf_event), FIELD(aux_output), FIELD(cgroup),
		FIELD(text_poke), FIELD(build_id), FIELD(inherit_thread), FIELD(remove_on_exec), FIELD(sigtrap),
		NEWER(defer_callchain), NEWER(defer_output),
		{ "{ wakeup_events, wakeup_watermark }", evsel->attr.wakeup_events },
		FIELD(bp_type),
		{ "{ bp_addr, config1 }", evsel->attr.config1, FORM_HEX },
		{ "{ bp_len, config2 }", evsel->attr.config2, FORM_HEX },
		FIELD(branch_sample_type, FORM_BRANCH),
		FIELD(sample_regs_user, FORM_HEX), FIELD(sample_stack_user),
		FIELD(clockid, FORM_SIGNED), FIELD(sample_regs_intr, FORM_HEX),
		FIELD(aux_watermark), FIELD(sample_max_stack), FIELD(aux_sample_size), NEWER(sig_data),
		{ "aux_start_paused", evsel->newer.aux_action & 1 },
		{ "aux_pause", evsel->newer.aux_action >> 1 & 1 },
		{ "aux_resume", evsel->newer.aux_action >> 2 & 1 },
		NEWER(config3, FORM_HEX), NEWER(config4, FORM_HEX),
		{},
	};

	attr_fields__print(fields, assign, out);
}
/* clang-format on */

void evsel__print_attr(const struct evsel *evsel, const struct reader *reader, const char *assign,
		       struct outbuf *out)
{
	const struct perf_event_attr *attr = &evsel->attr;
	struct outbuf remark __outbuf = {};

	outbuf__printf(out, "type%s%u", assign, attr->type);
	attr__describe_type(attr, reader, &remark);
	print_remark(&remark, out);

	if (attr->size)
		outbuf__printf(out, ", size%s%u", assign, attr->size);

	outbuf__printf(out, ", config%s%#" PRIx64, assign, (u64)attr->config);
	attr__describe_config(attr, reader, &remark);
	print_remark(&remark, out);

	evsel__print_settings(evsel, assign, out);
}

void attr__print(struct cursor attr, const struct reader *reader, struct outbuf *out)
{
	struct evsel evsel = {};

	cursor__copy(&attr, &evsel.newer, min(cursor__left(&attr), sizeof(evsel.newer)));
	evsel__print_attr(&evsel, reader, " = ", out);
}

void evlist__print_group(const struct evlist *evlist, const struct evsel *leader, struct outbuf *out)
{
	outbuf__puts(out, leader->group_name ?: "");
	for (u32 i = 0; i < leader->nr_members; i++)
		outbuf__printf(out, "%c%s", i ? ',' : '{', evlist__at(evlist, leader->index + i)->name);
	outbuf__putc(out, '}');
}
