/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decodes the hardware trace of a recording into ordinary samples, of events that it adds to the list.
 * The caller shows it each record twice: as it is read, and again in its turn, before the machine applies it.
 */
#pragma once

#include "util/auxtrace/format.h"
#include "util/auxtrace/itrace.h"
#include "util/data/reader.h"
#include "util/machine/machine.h"

enum branch_flag {
	BRANCH_TAKEN = 1 << 0,
	BRANCH_CALL = 1 << 1,
	BRANCH_RETURN = 1 << 2,
	BRANCH_CONDITIONAL = 1 << 3,
	BRANCH_SYSTEM = 1 << 4,
	BRANCH_ASYNC = 1 << 5,
	BRANCH_INTERRUPT = 1 << 6,
	BRANCH_TX_ABORT = 1 << 7,
	BRANCH_TRACE_BEGIN = 1 << 8,
	BRANCH_TRACE_END = 1 << 9,
	BRANCH_IN_TX = 1 << 10,
};

/* What a trace tells of a sample, beyond the fields that a record has. */
struct traced {
	u32 flags;
	u32 depth;	/* of the calls that have been seen and have not returned, after a branch */
	const u8 *insn; /* the instruction at the sample's ip, or NULL */
	u8 insn_len;
};

/* Embed it. An error from a hook ends the decoding. */
struct aux_sink {
	struct error *(*sample)(struct aux_sink *sink, const struct sample *sample,
				const struct traced *traced);
	struct error *(*error)(struct aux_sink *sink, const struct record *auxtrace_error);
};

/* All of these must outlive the decoder. */
struct auxtrace_config {
	struct itrace itrace;
	struct reader *reader;
	struct machine *machine;
	const struct time_conv *time_conv; /* may be filled in later */
	struct aux_sink *sink;
	struct log *log;
};

struct auxtrace;

/* `info` is the AUXTRACE_INFO record. Returns NULL, with a warning, for a trace that we cannot decode. */
struct auxtrace *auxtrace__new(const struct auxtrace_config *config, const struct record *info) __must_check;
void auxtrace__delete(struct auxtrace *aux);

/* Only a PMU that the kernel numbers at run time can have an AUX area. */
bool evlist__may_trace(const struct evlist *evlist);

/* A copy of a file's AUXTRACE_INFO record, found without moving the reader; NULL if there is none. */
u8 *auxtrace__peek_info(const struct reader *reader) __must_check;

/* As a record is read: queues the trace that it carries. */
void auxtrace__queue(struct auxtrace *aux, const struct record *rec);

/* In a kernel record's turn: delivers what was traced before it, and follows a change of task. */
struct error *auxtrace__advance(struct auxtrace *aux, const struct record *rec, const struct sample *id)
	__must_check;

/* Delivers all that is queued. */
struct error *auxtrace__flush(struct auxtrace *aux) __must_check;

/* Warns of the places where the trace could not be followed. */
void auxtrace__conclude(const struct auxtrace *aux);
