// SPDX-License-Identifier: GPL-2.0
/* report --header: the file's header, and the table of its features. */
#include <time.h>

#include "lib/names.h"
#include "lib/text.h"
#include "util/symbol/jit-files.h"
#include "util/ui/dump/attr.h"
#include "util/ui/dump/dump.h"
#include "util/ui/dump/feature.h"

#define FILE_FORMAT_VERSION 1
#define CLOCK_DATA_VERSION 1

/* Proposed for upstream, but in no release: printed where present, and never called missing. */
enum { FEATURE_MEMORY_RANGES = NR_KNOWN_FEATURES, FEATURE_BOOT_ID };

static const char *const compressors[] = { "None", "Zstd" };

static const char *const clocks[] = {
	[CLOCK_REALTIME] = "realtime",
	[CLOCK_MONOTONIC] = "monotonic",
	[CLOCK_MONOTONIC_RAW] = "monotonic_raw",
	[CLOCK_BOOTTIME] = "boottime",
	[CLOCK_TAI] = "tai",
};

static void print_local_time(s64 seconds, const char *format, struct outbuf *out)
{
	time_t when = (time_t)seconds;
	struct tm fields;
	char text[64];

	if (localtime_r(&when, &fields) && strftime(text, sizeof(text), format, &fields))
		outbuf__puts(out, text);
	else
		outbuf__puts(out, "<error>");
}

static void print_label(struct feature_view *view)
{
	outbuf__printf(view->out, "# %s\n", view->label);
}

/* Some old recorders wrote no body at all for a string that they could not find. */
static void print_string(struct feature_view *view)
{
	outbuf__printf(view->out, "# %s : ", view->label);
	if (cursor__left(&view->in))
		feature_view__string(view, "", "");
	outbuf__putc(view->out, '\n');
}

static void print_nr_cpus(struct feature_view *view)
{
	u32 available = cursor__u32(&view->in), online = cursor__u32(&view->in);

	outbuf__printf(view->out, "# nrcpus online : %u\n# nrcpus avail : %u\n", online, available);
}

static void print_total_memory(struct feature_view *view)
{
	outbuf__printf(view->out, "# total memory : %" PRIu64 " kB\n", cursor__u64(&view->in));
}

static void print_command_line(struct feature_view *view)
{
	outbuf__puts(view->out, "# cmdline : ");
	for (u64 i = 0, nr = cursor__u32(&view->in); cursor__has_more(&view->in, i, nr); i++)
		feature_view__string(view, "", " ");
	outbuf__putc(view->out, '\n');
}

static void print_events(struct feature_view *view)
{
	struct cursor *in = &view->in;
	u32 nr_events = cursor__u32(in), attr_size = cursor__u32(in);

	for (u64 event = 0; cursor__has_more(in, event, nr_events); event++) {
		struct cursor attr = cursor__slice(in, attr_size);
		u32 nr_ids = cursor__u32(in);

		feature_view__string(view, "# event : name = ", ", , ");
		for (u64 i = 0; cursor__has_more(in, i, nr_ids); i++)
			outbuf__printf(view->out, "%s %" PRIu64, i ? "," : "id = {", cursor__u64(in));
		if (nr_ids)
			outbuf__puts(view->out, " }, ");
		attr__print(attr, view->reader, view->out);
		outbuf__putc(view->out, '\n');
	}
}

static void print_pmus(struct feature_view *view)
{
	u32 nr = cursor__u32(&view->in);

	outbuf__puts(view->out, nr ? "# pmu mappings: " : "# pmu mappings: not available");
	for (u64 i = 0; cursor__has_more(&view->in, i, nr); i++) {
		u32 type = cursor__u32(&view->in);

		feature_view__string(view, i ? ", " : "", " = ");
		outbuf__unsigned(view->out, type, 0);
	}
	outbuf__putc(view->out, '\n');
}

/* The reader has applied the body to its events already, so here it is only checked. */
static void print_groups(struct feature_view *view)
{
	struct cursor *in = &view->in;

	for (u64 i = 0, nr = cursor__u32(in); cursor__has_more(in, i, nr); i++) {
		feature__string(in);
		cursor__skip(in, 2 * sizeof(u32));
	}
	if (!view->reader)
		return;
	evlist__for_each(evsel, &view->reader->evlist) {
		if (evsel->nr_members > 1) {
			outbuf__puts(view->out, "# group: ");
			evlist__print_group(&view->reader->evlist, evsel, view->out);
			outbuf__putc(view->out, '\n');
		}
	}
}

static void print_sample_times(struct feature_view *view)
{
	u64 first = cursor__u64(&view->in), last = cursor__u64(&view->in);

	outbuf__puts(view->out, "# time of first sample : ");
	outbuf__seconds(view->out, first, 0, 6);
	outbuf__puts(view->out, "\n# time of last sample : ");
	outbuf__seconds(view->out, last, 0, 6);
	outbuf__printf(view->out, "\n# sample duration : %10.3f ms\n",
		       (double)(s64)(last - first) / NSEC_PER_MSEC);
}

static void print_clock_frequency(struct feature_view *view)
{
	u64 resolution = cursor__u64(&view->in);

	outbuf__printf(view->out, "# clockid frequency: %g MHz\n",
		       resolution ? NSEC_PER_USEC / (double)resolution : 0);
}

static void print_directory_format(struct feature_view *view)
{
	outbuf__printf(view->out, "# directory data version : %" PRIu64 "\n", cursor__u64(&view->in));
}

static void print_compression(struct feature_view *view)
{
	struct cursor *in = &view->in;
	u32 method, level, ratio;

	cursor__skip(in, sizeof(u32)); /* the version */
	method = cursor__u32(in);
	level = cursor__u32(in);
	ratio = cursor__u32(in);
	outbuf__printf(view->out, "# compressed : %s, level = %u, ratio = %u\n",
		       names__find(NAMES(compressors), method, "Unknown"), level, ratio);
}

/* The name of a PMU comes after its capabilities in the body, and before them in the text. */
static void print_capabilities(struct feature_view *view, const char *pmu)
{
	struct outbuf list __outbuf = {};
	struct feature_view pairs = { .in = view->in, .out = &list };

	for (u64 i = 0, nr = cursor__u32(&pairs.in); cursor__has_more(&pairs.in, i, nr); i++) {
		feature_view__string(&pairs, i ? ", " : "", "=");
		feature_view__string(&pairs, "", "");
	}
	view->in = pairs.in;
	outbuf__puts(view->out, "# ");
	outbuf__escaped(view->out, pmu ?: feature__string(&view->in));
	outbuf__printf(view->out, " pmu capabilities: %s\n", list.len ? outbuf__str(&list) : "not available");
}

static void print_cpu_capabilities(struct feature_view *view)
{
	print_capabilities(view, "cpu");
}

static void print_pmu_capabilities(struct feature_view *view)
{
	for (u64 i = 0, nr = cursor__u32(&view->in); cursor__has_more(&view->in, i, nr); i++)
		print_capabilities(view, NULL);
}

static void print_reference_time(struct feature_view *view)
{
	struct cursor *in = &view->in;
	struct outbuf *out = view->out;
	u32 version = cursor__u32(in), clock = cursor__u32(in);
	u64 wall = cursor__u64(in), time = cursor__u64(in);
	const char *name = names__find(NAMES(clocks), clock, "(not found)");

	if (version != CLOCK_DATA_VERSION)
		cursor__fail(in);
	outbuf__printf(out, "# clockid: %s (%u)\n# reference time: ", name, clock);
	print_local_time((s64)(wall / NSEC_PER_SEC), "%F %T", out);
	outbuf__printf(out, ".%06" PRIu64 " = ", wall % NSEC_PER_SEC / NSEC_PER_USEC);
	outbuf__seconds(out, wall, 0, 6);
	outbuf__puts(out, " (TOD) = ");
	outbuf__seconds(out, time, 0, 9);
	outbuf__printf(out, " (%s)\n", name);
}

static void print_elf_machine(struct feature_view *view)
{
	u32 machine = cursor__u32(&view->in), flags = cursor__u32(&view->in);

	outbuf__printf(view->out, "# e_machine : %u\n#   e_flags : %u\n", machine, flags);
}

static void print_cache_line_size(struct feature_view *view)
{
	outbuf__printf(view->out, "# cacheline size: %u\n", cursor__u32(&view->in));
}

struct feature_row {
	const char *name;
	feature_printer *print; /* NULL for a feature that has no text */
	const char *label;
	bool is_long; /* shown only under -I */
};

#define FEATURE(name, ...) [FEATURE_##name] = { #name, __VA_ARGS__ }

static const struct feature_row rows[] = {
	FEATURE(TRACING_DATA),
	FEATURE(BUILD_ID),
	FEATURE(HOSTNAME, print_string, "hostname"),
	FEATURE(OSRELEASE, print_string, "os release"),
	FEATURE(VERSION, print_string, "perf version"),
	FEATURE(ARCH, print_string, "arch"),
	FEATURE(NRCPUS, print_nr_cpus),
	FEATURE(CPUDESC, print_string, "cpudesc"),
	FEATURE(CPUID, print_string, "cpuid"),
	FEATURE(TOTAL_MEM, print_total_memory),
	FEATURE(CMDLINE, print_command_line),
	FEATURE(EVENT_DESC, print_events),
	FEATURE(CPU_TOPOLOGY, feature__print_cpu_topology, .is_long = true),
	FEATURE(NUMA_TOPOLOGY, feature__print_numa_topology, .is_long = true),
	FEATURE(BRANCH_STACK, print_label, "contains samples with branch stack"),
	FEATURE(PMU_MAPPINGS, print_pmus),
	FEATURE(GROUP_DESC, print_groups),
	FEATURE(AUXTRACE, print_label, "contains AUX area data (e.g. instruction trace)"),
	FEATURE(STAT, print_label, "contains stat data"),
	FEATURE(CACHE, feature__print_caches, .is_long = true),
	FEATURE(SAMPLE_TIME, print_sample_times),
	FEATURE(MEM_TOPOLOGY, feature__print_memory_topology, .is_long = true),
	FEATURE(CLOCKID, print_clock_frequency),
	FEATURE(DIR_FORMAT, print_directory_format),
	FEATURE(BPF_PROG_INFO, feature__print_bpf_programs),
	FEATURE(BPF_BTF, feature__print_btf),
	FEATURE(COMPRESSED, print_compression),
	FEATURE(CPU_PMU_CAPS, print_cpu_capabilities),
	FEATURE(CLOCK_DATA, print_reference_time),
	FEATURE(HYBRID_TOPOLOGY, feature__print_hybrid_topology, .is_long = true),
	FEATURE(PMU_CAPS, print_pmu_capabilities),
	FEATURE(CPU_DOMAIN_INFO, feature__print_cpu_domains, .is_long = true),
	FEATURE(E_MACHINE, print_elf_machine),
	FEATURE(CLN_SIZE, print_cache_line_size),
	FEATURE(MEMORY_RANGES, feature__print_memory_ranges, .is_long = true),
	FEATURE(BOOT_ID, print_string, "boot id"),
};

static const struct feature_row *feature__row(u64 feature)
{
	return feature < ARRAY_SIZE(rows) && rows[feature].name ? &rows[feature] : NULL;
}

void feature__print(u64 feature, struct cursor body, const struct reader *reader, bool full,
		    struct outbuf *out)
{
	const struct feature_row *row = feature__row(feature);
	struct outbuf text __outbuf = {};
	struct feature_view view = { .in = body, .reader = reader, .out = &text };

	if (!row || !row->print)
		return;
	view.label = row->label;
	row->print(&view);

	if (view.in.overrun)
		outbuf__printf(out, "# %s info is damaged\n", row->name);
	else if (row->is_long && !full)
		outbuf__printf(out, "# %s info available, use -I to display\n", row->name);
	else
		outbuf__write(out, text.data, text.len);
}

static void header__print_features(const struct reader *reader, bool full, struct outbuf *out)
{
	struct outbuf unknown __outbuf = {};
	u32 nr_unknown = 0;

	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++) {
		if (!features__has(&reader->features, feature))
			continue;
		if (feature__row(feature))
			feature__print(feature, features__body(&reader->features, feature), reader, full,
				       out);
		else if (feature != FEATURE_JIT_FILES)
			outbuf__printf(&unknown, "%s%u", nr_unknown++ ? ", " : "", feature);
	}
	if (nr_unknown)
		outbuf__printf(out, "# %u unknown feature%s: %s\n", nr_unknown, text__plural(nr_unknown),
			       outbuf__str(&unknown));
}

static void header__print_missing(const struct reader *reader, struct outbuf *out)
{
	outbuf__puts(out, "# missing features: ");
	for (unsigned int feature = FEATURE_TRACING_DATA; feature < NR_KNOWN_FEATURES; feature++) {
		if (!features__has(&reader->features, feature))
			outbuf__printf(out, "%s ", rows[feature].name);
	}
	outbuf__putc(out, '\n');
}

void header__print(const struct reader *reader, bool full, struct outbuf *out)
{
	const struct file_section *data = &reader->header.data;

	outbuf__puts(out, "# ========\n# captured on    : ");
	print_local_time(reader->modified, "%a %b %e %T %Y", out);
	outbuf__printf(out, "\n# header version : %d\n", FILE_FORMAT_VERSION);
	outbuf__printf(out, "# data offset    : %" PRIu64 "\n", data->offset);
	outbuf__printf(out, "# data size      : %" PRIu64 "\n", data->size);
	outbuf__printf(out, "# feat offset    : %" PRIu64 "\n", data->offset + data->size);
	if (!reader->is_pipe) {
		header__print_features(reader, full, out);
		header__print_missing(reader, out);
	}
	outbuf__puts(out, "# ========\n#\n");

	/* In a pipe the features are records, and so come after the header. */
	if (reader->is_pipe)
		header__print_features(reader, full, out);
}
