/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Hardware traces.
 *
 * Some processors can log the path that a program takes through its code, as Intel PT does. The kernel
 * delivers that log in a second buffer beside each ring, the AUX area, and a recording holds it in AUXTRACE
 * records. This folder decodes it into ordinary samples, such as one for each branch. They belong to new
 * events that it adds to the recording's list, so every command that reads samples can read a trace.
 *
 * A *piece* is the trace data of one record. Each ring has a *queue* of pieces (queue.h). A *decoder*
 * (decoder.h) understands one kind of trace, and lives in a folder below this one. It reports what it finds
 * to synth.h, which *synthesizes* the samples that --itrace asks for (itrace.h) and passes them to a *sink*.
 *
 * The session shows each record to the decoder twice. As it is read, auxtrace__queue() takes any trace data
 * from it. When its turn in time comes, auxtrace__advance() decodes all that ran before it, while the
 * machine still has the mappings of that moment. auxtrace__flush() decodes the rest at the end.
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

/* What a trace says about a synthesized sample, beyond the fields of a SAMPLE record. */
struct traced {
	u32 flags;
	u32 depth;	/* for a branch: how many of the calls seen so far have not returned */
	const u8 *insn; /* the instruction at the sample's ip, or NULL */
	u8 insn_len;
	u64 nr_instructions, nr_cycles; /* since the last sample of its event that had any; or 0 */
};

/* Receives what is decoded. Embed it in the caller's state. An error from a hook ends the decoding. */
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

/* Call it as a record is read. It queues the trace data that the record carries, if any. */
void auxtrace__queue(struct auxtrace *aux, const struct record *rec);

/* Call it before a kernel record is applied. It delivers what was traced earlier, and notes task switches. */
struct error *auxtrace__advance(struct auxtrace *aux, const struct record *rec, const struct sample *id)
	__must_check;

/* Delivers all that is queued. */
struct error *auxtrace__flush(struct auxtrace *aux) __must_check;

/* Warns if parts of the trace could not be decoded. */
void auxtrace__conclude(const struct auxtrace *aux);
