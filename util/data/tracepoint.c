// SPDX-License-Identifier: GPL-2.0
#include "util/data/tracepoint.h"

#include <traceevent/event-parse.h>

#include "lib/escape.h"

/* TEP_FIELD_IS_RELATIVE, which a libtraceevent that does not know __rel_loc neither defines nor sets. */
#define FIELD_IS_RELATIVE 256

const struct tep_format_field *evsel__field(const struct evsel *evsel, const char *name)
{
	return evsel->format ? tep_find_any_field(evsel->format, name) : NULL;
}

/* `data` is NULL if the bytes lie beyond the sample's. */
static struct sample_bytes sample__raw_slice(const struct sample *sample, u64 offset, u64 size)
{
	if (offset + size > sample->raw.size)
		return (struct sample_bytes){};
	return (struct sample_bytes){ sample->raw.data + offset, size };
}

u64 sample__field_number(const struct sample *sample, const struct tep_format_field *field)
{
	struct sample_bytes bytes;
	unsigned int unused_bits;
	u64 value;

	if (!field)
		return 0;
	bytes = sample__raw_slice(sample, (u32)field->offset, (u32)field->size);
	if (!bytes.size || bytes.size > sizeof(value))
		return 0;

	/* The library reads through pointers that must be aligned. */
	memcpy(&value, bytes.data, bytes.size);
	value = tep_read_number(field->event->tep, &value, (int)bytes.size);
	unused_bits = 64 - 8 * bytes.size;
	return field->flags & TEP_FIELD_IS_SIGNED ? (u64)((s64)(value << unused_bits) >> unused_bits) : value;
}

u64 field__array_base(const struct tep_format_field *field)
{
	return field->flags & FIELD_IS_RELATIVE ? (u64)(u32)field->offset + (u32)field->size : 0;
}

struct sample_bytes sample__field_bytes(const struct sample *sample, const struct tep_format_field *field)
{
	u32 location;

	if (!field)
		return (struct sample_bytes){};
	if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
		return sample__raw_slice(sample, (u32)field->offset, (u32)field->size);

	location = sample__field_number(sample, field);
	return sample__raw_slice(sample, field__array_base(field) + (location & 0xffff), location >> 16);
}

void sample__print_field(const struct sample *sample, const struct tep_format_field *field,
			 struct outbuf *out)
{
	struct sample_bytes bytes;

	if (!(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC))) {
		u64 number = sample__field_number(sample, field);

		if (field->flags & TEP_FIELD_IS_POINTER)
			outbuf__printf(out, "0x%" PRIx64, number);
		else if (field->flags & TEP_FIELD_IS_SIGNED)
			outbuf__signed(out, (s64)number, 0);
		else
			outbuf__unsigned(out, number, 0);
		return;
	}

	bytes = sample__field_bytes(sample, field);
	if (field->flags & TEP_FIELD_IS_STRING) {
		if (bytes.size)
			outbuf__escaped_bytes(out, (const char *)bytes.data,
					      strnlen((const char *)bytes.data, bytes.size));
		return;
	}
	outbuf__puts(out, "ARRAY[");
	for (u32 i = 0; i < bytes.size; i++)
		outbuf__printf(out, "%s%02x", i ? ", " : "", bytes.data[i]);
	outbuf__putc(out, ']');
}

/* The library trusts offsets, both those of the format and those in the data. */
static bool sample__holds_fields(const struct sample *sample, const struct tep_format_field *field)
{
	for (; field; field = field->next) {
		if (!sample__raw_slice(sample, (u32)field->offset, (u32)field->size).data ||
		    !sample__field_bytes(sample, field).data)
			return false;
	}
	return true;
}

void sample__interpret_tracepoint(const struct sample *sample, struct outbuf *out)
{
	const struct tep_format *format = &sample->evsel->format->format;

	if (sample__holds_fields(sample, format->common_fields) &&
	    sample__holds_fields(sample, format->fields))
		sample__print_by_library(sample, out);
	else
		outbuf__puts(out, "[too short for its fields]");
}

void sample__print_tracepoint(const struct sample *sample, struct outbuf *out)
{
	const struct print_format *compiled;

	if (!sample->evsel->format || !sample->raw.size)
		return;
	compiled = evsel__print_format(sample->evsel);
	if (!compiled || !print_format__print(compiled, sample->raw.data, sample->raw.size, out))
		sample__interpret_tracepoint(sample, out);
}
