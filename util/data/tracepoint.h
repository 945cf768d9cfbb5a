/* SPDX-License-Identifier: GPL-2.0 */
/* The raw data of tracepoint samples, read through the formats that came with them. */
#pragma once

#include "util/data/tracing-data.h"

struct tep_format_field;

/* NULL if the event has no such field. Look fields up once, not for each sample. */
const struct tep_format_field *evsel__field(const struct evsel *evsel, const char *name);

/* A number, sign-extended if the field is signed. 0 for a NULL field, or one beyond the sample's data. */
u64 sample__field_number(const struct sample *sample, const struct tep_format_field *field);

/* What the offset of a dynamic array counts from: the start of the event, or the end of the field. */
u64 field__array_base(const struct tep_format_field *field);

/* A fixed or dynamic array, in place. Empty for a NULL field, or one beyond the sample's data. */
struct sample_bytes sample__field_bytes(const struct sample *sample, const struct tep_format_field *field);

/* One field's own value, escaped, whatever the print format makes of it. */
void sample__print_field(const struct sample *sample, const struct tep_format_field *field,
			 struct outbuf *out);

/*
 * The text of the format's print format, escaped; or the raw fields, where that cannot be parsed. Any thread
 * may call it.
 */
void sample__print_tracepoint(const struct sample *sample, struct outbuf *out);

/* The same text, without the compiled format. The sample must have a format and raw data. */
void sample__interpret_tracepoint(const struct sample *sample, struct outbuf *out);
