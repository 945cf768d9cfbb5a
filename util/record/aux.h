/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Records a hardware trace beside a capture. It sets the events up and describes the trace as the capture's
 * extension, and writes the trace itself straight to the output. Without such an event, each call does
 * nothing.
 */
#pragma once

#include "util/auxtrace/format.h"
#include "util/event/aux-ring.h"
#include "util/record/capture.h"
#include "util/record/output.h"

/* All zero traces in full. */
struct aux_config {
	size_t area_size; /* 0 for the default */
	bool takes_snapshots, snapshots_at_end;
	u64 snapshot_size; /* 0 for the whole area */
	u64 sample_size;   /* of the trace within each sample; 0 for none */
};

/* -S and --aux-sample. */
extern const struct option aux_options[];

struct aux_area {
	struct aux_ring ring;
	struct aux_header header; /* with its ring, CPU and tid */
};

/* Zeroed, it records nothing. */
struct aux_recorder {
	struct capture_extension extension;
	const struct aux_config *config;
	struct evsel *evsel;
	u64 info[NR_PT_INFO_WORDS];
	size_t area_size;
	VEC(struct aux_area) areas;
	struct outbuf record;
	VEC(struct file_section) index; /* of the file that is being written */
	u64 nr_snapshots;
};

/* Call before capture__open(). */
struct error *aux_recorder__init(struct aux_recorder *aux, const struct aux_config *config,
				 struct capture_config *capture) __must_check;

/* Call before capture__exit(). */
void aux_recorder__exit(struct aux_recorder *aux);

enum aux_occasion { AUX_ROUND, AUX_SNAPSHOT, AUX_END };

/* Writes whatever trace is due. Nobody else may be writing to the output. */
struct error *aux_recorder__write(struct aux_recorder *aux, enum aux_occasion occasion, bool is_enabled,
				  struct output *output) __must_check;

/* Call before each file is finished. */
void aux_recorder__put_index(struct aux_recorder *aux, struct features *features);

/* aux-intel-pt.c: gives the event its default terms, checks the others, and fills in what sysfs tells. */
struct error *intel_pt__configure(struct evsel *evsel, bool is_sampled, u64 *info) __must_check;

/* The CPU's counter; 0 on a machine without Intel PT. */
u64 intel_pt__reference(void);
