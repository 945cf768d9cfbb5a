// SPDX-License-Identifier: GPL-2.0
#include "util/event/probe.h"

#include <errno.h>
#include <unistd.h>

/* An attr, as words that can be combined. */
union attr_bits {
	struct perf_event_attr attr;
	struct perf_event_attr_newer newer;
	u64 words[ATTR_SIZE_7_3 / sizeof(u64)];
};

#define ATTR(...)                       \
	{                               \
		.attr = { __VA_ARGS__ } \
	}
#define WITH_BRANCHES ATTR(.sample_type = PERF_SAMPLE_BRANCH_STACK)

/* What an older kernel refuses with EINVAL, newest first. */
static const struct kernel_feature {
	const char *what;
	bool is_missed; /* or else a recording is complete without it */
	union attr_bits bits;
	union attr_bits given; /* it is new only together with these */
	union attr_bits instead;
} kernel_features[] = {
	{ "deferred call chains", false, { .newer = { .defer_callchain = 1 } } },
	{ "records of deferred call chains", false, { .newer = { .defer_output = 1 } } },
	{ "following new tasks", true, ATTR(.inherit = 1),
	  ATTR(.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID) },
	{ "branch counters", true, ATTR(.branch_sample_type = KERNEL_SAMPLE_BRANCH_COUNTERS), WITH_BRANCHES },
	{ "the branches' privilege levels", true, ATTR(.branch_sample_type = PERF_SAMPLE_BRANCH_PRIV_SAVE),
	  WITH_BRANCHES },
	{ "its own count of lost samples", false, ATTR(.read_format = PERF_FORMAT_LOST) },
	{ "build ids in mappings", false, ATTR(.build_id = 1) },
	{ "split weights", false, ATTR(.sample_type = PERF_SAMPLE_WEIGHT_STRUCT),
	  .instead = ATTR(.sample_type = PERF_SAMPLE_WEIGHT) },
	{ "code page sizes", true, ATTR(.sample_type = PERF_SAMPLE_CODE_PAGE_SIZE) },
	{ "data page sizes", true, ATTR(.sample_type = PERF_SAMPLE_DATA_PAGE_SIZE) },
	{ "changes to the kernel's code", false, ATTR(.text_poke = 1) },
	{ "the samples' cgroups", true, ATTR(.sample_type = PERF_SAMPLE_CGROUP) },
	{ "records of new cgroups", false, ATTR(.cgroup = 1) },
	{ "the branch records' index", false, ATTR(.branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX),
	  WITH_BRANCHES },
	{ "records of BPF programs", false, ATTR(.bpf_event = 1) },
	{ "records of kernel symbols", false, ATTR(.ksymbol = 1) },
	{ "records of namespaces", true, ATTR(.namespaces = 1) },
};

_Static_assert(ARRAY_SIZE(kernel_features) <= 8 * sizeof(kernel_feature_set), "a feature has no bit");

int evsel__probe(const struct evsel *evsel, const struct event_scope *scope, pid_t tid, int cpu)
{
	struct evsel probe = { .newer = evsel->newer };
	int fd;

	probe.attr.disabled = 1;
	probe.attr.enable_on_exec = 0;
	fd = (scope && scope->open_at ? scope->open_at : evsel__open_at)(&probe, tid, cpu, -1);
	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

/* Asks with an event that cannot be refused with EINVAL for any other reason. */
static bool kernel_lacks(const struct event_scope *scope, const union attr_bits *bits)
{
	struct evsel probe = { .newer = bits->newer };

	probe.attr.type = PERF_TYPE_SOFTWARE;
	probe.attr.config = PERF_COUNT_SW_DUMMY;
	probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	if (evsel__samples(&probe, PERF_SAMPLE_BRANCH_STACK))
		probe.attr.branch_sample_type |= PERF_SAMPLE_BRANCH_ANY;
	return evsel__probe(&probe, scope, 0, CPU_ANY) == EINVAL;
}

static bool evsel__drop_if_lacking(struct evsel *evsel, const struct event_scope *scope,
				   const struct kernel_feature *feature)
{
	union attr_bits has = { .newer = evsel->newer }, needs;

	for (size_t i = 0; i < ARRAY_SIZE(has.words); i++) {
		needs.words[i] = feature->bits.words[i] | feature->given.words[i];
		if (needs.words[i] & ~has.words[i])
			return false;
		has.words[i] = (has.words[i] & ~feature->bits.words[i]) | feature->instead.words[i];
	}
	if (!kernel_lacks(scope, &needs))
		return false;
	evsel->newer = has.newer;
	return true;
}

bool evsel__drop_lacking_feature(struct evsel *evsel, const struct event_scope *scope,
				 kernel_feature_set *dropped)
{
	array__for_each(feature, kernel_features) {
		if (evsel__drop_if_lacking(evsel, scope, feature)) {
			*dropped |= BIT(feature - kernel_features);
			return true;
		}
	}
	return false;
}

void evsel__tell_dropped_features(const struct evsel *evsel, kernel_feature_set dropped, struct log *log)
{
	array__for_each(feature, kernel_features) {
		if (dropped & BIT(feature - kernel_features))
			(feature->is_missed ? log__warning :
					      log__debug)(log, "%s does without %s: this kernel is too old",
							  evsel->name, feature->what);
	}
}
