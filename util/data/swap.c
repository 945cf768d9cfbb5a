// SPDX-License-Identifier: GPL-2.0
#include "util/data/swap.h"

#include "util/data/sample.h"
#include "util/data/swapper.h"

/* A layout leaves out the text or bytes that end a record. swap_body() handles the irregular records. */
static const char *const record_layouts[NR_RECORD_TYPES] = {
	[PERF_RECORD_MMAP] = "wwqqq",
	[PERF_RECORD_LOST] = "qq",
	[PERF_RECORD_COMM] = "ww",
	[PERF_RECORD_EXIT] = "4wq",
	[PERF_RECORD_THROTTLE] = "qqq",
	[PERF_RECORD_UNTHROTTLE] = "qqq",
	[PERF_RECORD_FORK] = "4wq",
	[PERF_RECORD_READ] = "ww{q}",
	[PERF_RECORD_AUX] = "qqq",
	[PERF_RECORD_ITRACE_START] = "ww",
	[PERF_RECORD_LOST_SAMPLES] = "q",
	[PERF_RECORD_SWITCH_CPU_WIDE] = "ww",
	[PERF_RECORD_NAMESPACES] = "ww{q}",
	[PERF_RECORD_KSYMBOL] = "qwhh",
	[PERF_RECORD_BPF_EVENT] = "hhw",
	[PERF_RECORD_CGROUP] = "q",
	[PERF_RECORD_TEXT_POKE] = "qhh",
	[PERF_RECORD_AUX_OUTPUT_HW_ID] = "q",
	[KERNEL_RECORD_CALLCHAIN_DEFERRED] = "{q}",
	[USER_RECORD_HEADER_EVENT_TYPE] = "q",
	[USER_RECORD_HEADER_TRACING_DATA] = "w",
	[USER_RECORD_HEADER_BUILD_ID] = "w",
	[USER_RECORD_ID_INDEX] = "{q}",
	[USER_RECORD_AUXTRACE_INFO] = "ww{q}",
	[USER_RECORD_AUXTRACE] = "qqq4w",
	[USER_RECORD_AUXTRACE_ERROR] = "6wqq64bww",
	[USER_RECORD_THREAD_MAP] = "Q[q16b]",
	[USER_RECORD_STAT_CONFIG] = "{q}",
	[USER_RECORD_STAT] = "qww{q}",
	[USER_RECORD_STAT_ROUND] = "qq",
	[USER_RECORD_TIME_CONV] = "5q",
	[USER_RECORD_COMPRESSED2] = "q",
	[USER_RECORD_BPF_METADATA] = "512bq",
	[USER_RECORD_SCHEDSTAT_CPU] = "qwhh6wqqq",
	[USER_RECORD_SCHEDSTAT_DOMAIN] = "qwhh{w}",
};

static const char *const feature_layouts[NR_KNOWN_FEATURES] = {
	[FEATURE_TRACING_DATA] = "",
	[FEATURE_HOSTNAME] = "s",
	[FEATURE_OSRELEASE] = "s",
	[FEATURE_VERSION] = "s",
	[FEATURE_ARCH] = "s",
	[FEATURE_NRCPUS] = "ww",
	[FEATURE_CPUDESC] = "s",
	[FEATURE_CPUID] = "s",
	[FEATURE_TOTAL_MEM] = "q",
	[FEATURE_CMDLINE] = "W[s]",
	[FEATURE_EVENT_DESC] = "WA[aWs[q]]",
	[FEATURE_NUMA_TOPOLOGY] = "W[wqqs]",
	[FEATURE_BRANCH_STACK] = "",
	[FEATURE_PMU_MAPPINGS] = "W[ws]",
	[FEATURE_GROUP_DESC] = "W[sww]",
	[FEATURE_AUXTRACE] = "{q}",
	[FEATURE_STAT] = "",
	[FEATURE_CACHE] = "wW[4wsss]",
	[FEATURE_SAMPLE_TIME] = "qq",
	[FEATURE_MEM_TOPOLOGY] = "{q}",
	[FEATURE_CLOCKID] = "q",
	[FEATURE_DIR_FORMAT] = "q",
	[FEATURE_BPF_BTF] = "W[ws]",
	[FEATURE_COMPRESSED] = "5w",
	[FEATURE_CPU_PMU_CAPS] = "W[ss]",
	[FEATURE_CLOCK_DATA] = "wwqq",
	[FEATURE_HYBRID_TOPOLOGY] = "W[ss]",
	[FEATURE_PMU_CAPS] = "W[W[ss]s]",
	[FEATURE_E_MACHINE] = "ww",
	[FEATURE_CLN_SIZE] = "w",
};

static bool bitmap__has_hostname(const struct file_header *header)
{
	return header->features[0] & BIT(FEATURE_HOSTNAME);
}

/* The bitmap is made of the writer's longs. Every recorder sets the host name, which tells their size. */
void file_header__swap(struct file_header *header)
{
	struct swapper swapper = swapper__over(header, sizeof(*header));

	swapper__apply(&swapper, "{q}");
	if (bitmap__has_hostname(header))
		return;
	array__for_each(word, header->features)
		*word = *word << 32 | *word >> 32;
	if (!bitmap__has_hostname(header)) {
		bool has_build_ids =
			(header->features[0] | header->features[0] >> 32) & BIT(FEATURE_BUILD_ID);

		memset(header->features, 0, sizeof(header->features));
		header->features[0] = has_build_ids ? BIT(FEATURE_BUILD_ID) : 0;
	}
}

static void swap_build_ids(struct swapper *body)
{
	const size_t swapped = RECORD_HEADER_SIZE + sizeof(s32);

	while (swapper__left(body)) {
		u64 size;

		swapper__apply(body, "wh");
		size = swapper__integer(body, sizeof(u16));
		swapper__apply(body, "w");
		swapper__slice(body, size - swapped);
	}
}

static void swap_cpu_topology(struct swapper *body, const struct features *features)
{
	struct cursor counts = features__body(features, FEATURE_NRCPUS);

	swapper__apply(body, "W[s]W[s]");
	swapper__repeat(body, "ww", cursor__u32(&counts));
	swapper__apply(body, "W[s]{w}");
}

static void swap_domains(struct swapper *body)
{
	const u32 first_version_with_names = 17;
	bool has_names = swapper__integer(body, sizeof(u32)) >= first_version_with_names;

	swapper__apply(body, has_names ? "w{wW[wsss]}" : "w{wW[wss]}");
}

static bool swap_feature(struct swapper body, u64 feature, const struct features *features)
{
	if (feature == FEATURE_BUILD_ID)
		swap_build_ids(&body);
	else if (feature == FEATURE_CPU_TOPOLOGY)
		swap_cpu_topology(&body, features);
	else if (feature == FEATURE_CPU_DOMAIN_INFO)
		swap_domains(&body);
	else if (feature == FEATURE_BPF_PROG_INFO)
		return !swapper__integer(&body, sizeof(u32)); /* only when it lists no program */
	else if (feature < NR_KNOWN_FEATURES && feature_layouts[feature])
		swapper__apply(&body, feature_layouts[feature]);
	else
		return false;
	return true;
}

bool features__swap(struct features *features, unsigned int feature)
{
	struct outbuf *body = features->bodies[feature];

	return swap_feature(swapper__over(outbuf__append(body, 0) - body->len, body->len), feature, features);
}

static void swap_if(struct swapper *swapper, u64 fields, const char *layout)
{
	swapper__repeat(swapper, layout, __builtin_popcountll(fields));
}

static void swap_common_fields(struct swapper *body, u64 type)
{
	swap_if(body, type & PERF_SAMPLE_TID, "ww");
	swap_if(body, type & (PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID),
		"q");
	swap_if(body, type & PERF_SAMPLE_CPU, "ww");
}

static void swap_read_values(struct swapper *body, u64 format)
{
	u64 first = swapper__integer(body, sizeof(u64)),
	    extras = format & (PERF_FORMAT_ID | PERF_FORMAT_LOST);

	swap_if(body, format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING), "q");
	if (format & PERF_FORMAT_GROUP)
		swapper__repeat(body, "q", first * (1 + __builtin_popcountll(extras)));
	else
		swap_if(body, extras, "q");
}

/* The writer allocated these bit-fields from the other end of the word. */
static void swap_branch_flags(struct swapper *body)
{
	static const u8 widths[] = { 1, 1, 1, 1, 16, 4, 2, 4, 3, 31 };
	u64 theirs = swapper__integer(body, sizeof(u64)), ours = 0;
	unsigned int done = 0;

	array__for_each(width, widths) {
		unsigned int from_top = 64 - done - *width;
		bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

		ours |= (theirs >> (is_little ? from_top : done) & (BIT(*width) - 1))
			<< (is_little ? done : from_top);
		done += *width;
	}
	if (theirs)
		memcpy(body->next - sizeof(ours), &ours, sizeof(ours));
}

static void swap_branches(struct swapper *body, u64 branch_type)
{
	u64 nr = swapper__integer(body, sizeof(u64));

	swap_if(body, branch_type & PERF_SAMPLE_BRANCH_HW_INDEX, "q");
	for (u64 i = 0; i < nr && swapper__left(body); i++) {
		swapper__apply(body, "qq");
		swap_branch_flags(body);
	}
	if (branch_type & KERNEL_SAMPLE_BRANCH_COUNTERS)
		swapper__repeat(body, "q", nr);
}

static void swap_regs(struct swapper *body, u64 mask)
{
	if (swapper__integer(body, sizeof(u64)) != PERF_SAMPLE_REGS_ABI_NONE)
		swap_if(body, mask, "q");
}

static void swap_sample(struct swapper *body, const struct perf_event_attr *attr)
{
	u64 type = attr->sample_type;

	swap_if(body, type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP), "q");
	swap_common_fields(body, type);
	swap_if(body, type & PERF_SAMPLE_PERIOD, "q");
	if (type & PERF_SAMPLE_READ)
		swap_read_values(body, attr->read_format);
	swap_if(body, type & PERF_SAMPLE_CALLCHAIN, "Q[q]");
	swap_if(body, type & PERF_SAMPLE_RAW, "s");
	if (type & PERF_SAMPLE_BRANCH_STACK)
		swap_branches(body, attr->branch_sample_type);
	if (type & PERF_SAMPLE_REGS_USER)
		swap_regs(body, attr->sample_regs_user);
	if (type & PERF_SAMPLE_STACK_USER) {
		struct swapper dump = swapper__slice(body, swapper__integer(body, sizeof(u64)));

		swap_if(body, !!swapper__left(&dump), "q");
	}

	swap_if(body, !!(type & PERF_SAMPLE_WEIGHT_TYPE), "q");
	swap_if(body, type & (PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION), "q");
	if (type & PERF_SAMPLE_REGS_INTR)
		swap_regs(body, attr->sample_regs_intr);
	swap_if(body,
		type & (PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_CGROUP | PERF_SAMPLE_DATA_PAGE_SIZE |
			PERF_SAMPLE_CODE_PAGE_SIZE | PERF_SAMPLE_AUX),
		"q");
}

static void swap_cpu_map(struct swapper *body)
{
	enum { LIST, MASK, RANGE } encoding = swapper__integer(body, sizeof(u16));

	if (encoding == LIST) {
		swapper__apply(body, "H[h]");
	} else if (encoding == RANGE) {
		swapper__apply(body, "bbhh");
	} else {
		swapper__apply(body, "h");
		swapper__apply(body, swapper__integer(body, sizeof(u16)) == sizeof(u32) ? "{w}" : "4b{q}");
	}
}

static void swap_event_update(struct swapper *body)
{
	u64 kind = swapper__integer(body, sizeof(u64));

	swapper__apply(body, kind == EVENT_UPDATE_SCALE ? "qq" : "q");
	if (kind == EVENT_UPDATE_CPUS)
		swap_cpu_map(body);
}

static void swap_attr_record(struct swapper *body)
{
	struct cursor in = cursor__over(body->next, swapper__left(body));

	in.swap = true;
	cursor__skip(&in, offsetof(struct perf_event_attr, size));
	body->attr_size = cursor__u32(&in) ?: PERF_ATTR_SIZE_VER0;
	swapper__apply(body, "a{q}");
}

static void swap_body(struct swapper *body, struct record *rec, const struct features *features)
{
	u64 feature;

	switch (rec->type) {
	case PERF_RECORD_MMAP2:
		return swapper__apply(body, rec->misc & PERF_RECORD_MISC_MMAP_BUILD_ID ? "wwqqq24bww" :
											 "wwqqqwwqqww");
	case USER_RECORD_HEADER_ATTR:
		return swap_attr_record(body);
	case USER_RECORD_CPU_MAP:
		return swap_cpu_map(body);
	case USER_RECORD_EVENT_UPDATE:
		return swap_event_update(body);
	case USER_RECORD_HEADER_FEATURE:
		feature = swapper__integer(body, sizeof(u64));
		/* Without its body, a feature that cannot be converted is not misread. */
		if (!swap_feature(*body, feature, features))
			rec->size -= swapper__left(body);
		return;
	default:
		if (rec->type < NR_RECORD_TYPES && record_layouts[rec->type])
			swapper__apply(body, record_layouts[rec->type]);
	}
}

/* An id is a whole word, so it can be found in a copy that has simply every word swapped. */
static struct evsel *evlist__event_of_swapped(const struct evlist *evlist, struct record rec, u8 *scratch)
{
	struct swapper words = swapper__over(memcpy(scratch, rec.data, rec.size), rec.size);

	swapper__apply(&words, "{q}");
	rec.data = scratch;
	return evlist__event_of(evlist, &rec);
}

struct chunk *record__swapped(const struct record *rec, const struct evlist *evlist,
			      const struct features *features)
{
	struct chunk *copy = chunk__new(rec->size + rec->payload_size);
	const struct evsel *evsel =
		record__is_from_kernel(rec) ? evlist__event_of_swapped(evlist, *rec, copy->data) : NULL;
	struct swapper body = swapper__over(copy->data + RECORD_HEADER_SIZE, rec->size - RECORD_HEADER_SIZE);
	struct record converted = *rec;
	struct perf_event_header header;

	memcpy(copy->data, rec->data, copy->size);
	if (evsel && rec->type == PERF_RECORD_SAMPLE) {
		swap_sample(&body, &evsel->attr);
	} else if (evsel && evsel__sample_id_size(evsel) <= swapper__left(&body)) {
		struct swapper fields =
			swapper__slice(&body, swapper__left(&body) - evsel__sample_id_size(evsel));

		swap_body(&fields, &converted, features);
		swap_common_fields(&body, evsel->attr.sample_type & ~PERF_SAMPLE_ADDR);
		swapper__apply(&body, "q");
	} else {
		swap_body(&body, &converted, features);
	}

	header = (struct perf_event_header){ .type = rec->type, .misc = rec->misc, .size = converted.size };
	memcpy(copy->data, &header, sizeof(header));
	return copy;
}
