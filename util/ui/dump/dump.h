/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The views of a recording's own structure, in upstream's layouts: its header, its records, their statistics
 * and its tasks.
 *
 * A command opens a session, and calls one of the functions below. To print a new kind of record, add a
 * printer to the table in record.c; for a new feature, to the one in header.c.
 */
#pragma once

#include "util/session/session.h"

/* --header; `full` is -I. */
void header__print(const struct reader *reader, bool full, struct outbuf *out);

/* From "PERF_RECORD_" to the end of the line, as script's --show-*-events and -D print any but a sample. */
void record__print(const struct record *rec, const struct sample *id, struct outbuf *out);

/* An AUXTRACE_ERROR record, without its name. */
void record__print_trace_error(const struct record *rec, struct outbuf *out);

/* Each runs a session that has not run yet, and prints: -D, --stats, and --tasks or --mmaps. */
struct error *session__dump(struct session *session, struct outbuf *out) __must_check;
struct error *session__print_stats(struct session *session, struct outbuf *out) __must_check;
struct error *session__print_tasks(struct session *session, bool with_maps, struct outbuf *out) __must_check;
