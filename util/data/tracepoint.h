/* SPDX-License-Identifier: GPL-2.0 */
/* The raw data of tracepoint samples, read through the formats that came with them. */
#pragma once

#include "util/data/sample.h"

struct tep_handle;
struct tep_format_field;

/* Parses the tracing-data blob. The caller frees the handle with tep_free(), after a failure too. */
struct error *tracing_data__parse(struct cursor blob, struct tep_handle **tracepoints) __must_check;

/* Give a tracepoint event its format, and its name if it has none. */
void evsel__attach_format(struct evsel *evsel, struct tep_handle *tracepoints);
void evlist__attach_formats(struct evlist *evlist, struct tep_handle *tracepoints);

/* NULL if the event has no such field. Look fields up once, not for each sample. */
const struct tep_format_field *evsel__field(const struct evsel *evsel, const char *name);

/* A number, sign-extended if the field is signed. 0 for a NULL field, or one beyond the sample's data. */
u64 sample__field_number(const struct sample *sample, const struct tep_format_field *field);

/* A fixed or dynamic array, in place. Empty for a NULL field, or one beyond the sample's data. */
struct sample_bytes sample__field_bytes(const struct sample *sample, const struct tep_format_field *field);

/* One field's own value, escaped, whatever the print string makes of it. */
void sample__print_field(const struct sample *sample, const struct tep_format_field *field,
			 struct outbuf *out);

/* The text of the format's print string, escaped; or the raw fields, where that cannot be parsed. */
void sample__print_tracepoint(const struct sample *sample, struct outbuf *out);
