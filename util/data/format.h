/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The perf.data format.
 *
 * A recording describes some events, and then holds a series of *records*. Each record starts with a type and
 * a size. The kernel writes most of them: samples (sample.h), and *side-band* records about tasks and
 * mappings (sideband.h). perf adds the *user records* that are listed below. All the rest that is known of
 * the machine and the session, such as its topology or the formats of its tracepoints, is in numbered
 * *features* (features.h). Each pass of the recorder over its rings is a *round*, and ends with a
 * FINISHED_ROUND record.
 *
 * A recording has two forms. A file starts with a struct file_header, which locates the events and the
 * records, and the features follow the records. A pipe cannot seek, so it sends the events and the features
 * as user records too. In either form the records may be compressed, or have the other byte order.
 *
 * reader.h hides all these differences, and writer.h writes both forms. This folder deals only in bytes:
 * putting records in time order, and what they mean for a task, is the work of util/session and util/machine.
 * This header has the constants that are perf's own; the kernel's are in util/event/abi.h.
 */
#pragma once

#include "util/event/abi.h"

#define FILE_MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" */
#define PIPE_HEADER_SIZE 16
#define MAX_FEATURES 256
#define DEFAULT_DATA_FILE "perf.data"

struct file_section {
	u64 offset, size;
};

struct file_header {
	u64 magic;
	u64 size;
	u64 attr_entry_size; /* an attr, then the section that holds its ids */
	struct file_section attrs, data, event_types;
	u64 features[MAX_FEATURES / 64];
};

/*
 * Our own addition, between the attrs and the data, where other readers do not look: the features
 * known when recording starts. They stand in for the real ones when the end of the file is missing.
 * Layout: this magic, u64 total size of what follows, then (u64 feature, u64 size, body) for each.
 */
#define EARLY_FEATURES_MAGIC UINT64_C(0x31594c5245465250) /* "PRFERLY1" */

/* Records that perf writes itself. They have no sample id after their body. */
enum user_record_type {
	FIRST_USER_RECORD = 64,
	USER_RECORD_HEADER_ATTR = FIRST_USER_RECORD,
	USER_RECORD_HEADER_EVENT_TYPE,
	USER_RECORD_HEADER_TRACING_DATA,
	USER_RECORD_HEADER_BUILD_ID,
	USER_RECORD_FINISHED_ROUND,
	USER_RECORD_ID_INDEX,
	USER_RECORD_AUXTRACE_INFO,
	USER_RECORD_AUXTRACE,
	USER_RECORD_AUXTRACE_ERROR,
	USER_RECORD_THREAD_MAP,
	USER_RECORD_CPU_MAP,
	USER_RECORD_STAT_CONFIG,
	USER_RECORD_STAT,
	USER_RECORD_STAT_ROUND,
	USER_RECORD_EVENT_UPDATE,
	USER_RECORD_TIME_CONV,
	USER_RECORD_HEADER_FEATURE,
	USER_RECORD_COMPRESSED,
	USER_RECORD_FINISHED_INIT,
	USER_RECORD_COMPRESSED2,
	USER_RECORD_BPF_METADATA,
	USER_RECORD_SCHEDSTAT_CPU,
	USER_RECORD_SCHEDSTAT_DOMAIN,
	NR_RECORD_TYPES,
};

/* In a LOST_SAMPLES record: a BPF filter dropped them on purpose. */
#define MISC_LOST_TO_FILTER BIT(15)

enum event_update_kind { EVENT_UPDATE_UNIT, EVENT_UPDATE_SCALE, EVENT_UPDATE_NAME, EVENT_UPDATE_CPUS };

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID,
	FEATURE_HOSTNAME,
	FEATURE_OSRELEASE,
	FEATURE_VERSION,
	FEATURE_ARCH,
	FEATURE_NRCPUS,
	FEATURE_CPUDESC,
	FEATURE_CPUID,
	FEATURE_TOTAL_MEM,
	FEATURE_CMDLINE,
	FEATURE_EVENT_DESC,
	FEATURE_CPU_TOPOLOGY,
	FEATURE_NUMA_TOPOLOGY,
	FEATURE_BRANCH_STACK,
	FEATURE_PMU_MAPPINGS,
	FEATURE_GROUP_DESC,
	FEATURE_AUXTRACE,
	FEATURE_STAT,
	FEATURE_CACHE,
	FEATURE_SAMPLE_TIME,
	FEATURE_MEM_TOPOLOGY,
	FEATURE_CLOCKID,
	FEATURE_DIR_FORMAT,
	FEATURE_BPF_PROG_INFO,
	FEATURE_BPF_BTF,
	FEATURE_COMPRESSED,
	FEATURE_CPU_PMU_CAPS,
	FEATURE_CLOCK_DATA,
	FEATURE_HYBRID_TOPOLOGY,
	FEATURE_PMU_CAPS,
	FEATURE_CPU_DOMAIN_INFO,
	FEATURE_E_MACHINE,
	FEATURE_CLN_SIZE,
	NR_KNOWN_FEATURES,
};
