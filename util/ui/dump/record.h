/* SPDX-License-Identifier: GPL-2.0 */
/* The printers of single records, which record.c has the table of. */
#pragma once

#include "util/session/session.h"

/*
 * A printer writes what follows the record's name, up to its last newline. It may go on past an overrun
 * of `in`, since the text of a damaged record is dropped; but each of its loops must end at one.
 */
struct record_view {
	const struct record *rec;
	struct cursor in;	 /* over the body */
	const struct sample *id; /* or NULL */
	struct session *session; /* only under -D, which tells more of some records than script does */
	struct outbuf *out;
};

typedef void record_printer(struct record_view *view);

record_printer record__print_attr, record__print_event_type, record__print_tracing_data,
	record__print_build_id, record__print_id_index, record__print_auxtrace_info, record__print_auxtrace,
	record__print_auxtrace_error, record__print_thread_map, record__print_cpu_map,
	record__print_stat_config, record__print_stat, record__print_stat_round, record__print_event_update,
	record__print_time_conv, record__print_feature, record__print_bpf_metadata,
	record__print_schedstat_cpu, record__print_schedstat_domain;

/* As record__print(), in the fuller form of -D. Returns false for a damaged record. */
bool record__dump(const struct record *rec, const struct sample *id, struct session *session,
		  struct outbuf *out);

/* A SAMPLE record, from "PERF_RECORD_" to the end of its last field. `arch` names registers, or is NULL. */
void sample__dump(const struct sample *sample, const struct record *rec, const struct arch *arch,
		  struct outbuf *out);
void callchain__dump(const struct sample_words *callchain, struct outbuf *out);

/* The packets in a piece of trace. Returns false, having printed nothing, if they cannot be read. */
bool intel_pt__dump(const u8 *bytes, size_t size, struct outbuf *out);

/* "r-xp ". */
void mapping__print_access(u32 prot, u32 flags, struct outbuf *out);
