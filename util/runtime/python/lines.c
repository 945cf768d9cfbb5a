// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/python/lines.h"

#include "lib/bisect.h"

#define NO_LINE_DELTA (-128)

/* The forms of an entry, from 3.11 on. Those below the first stay on the line, and have one more byte. */
enum {
	FORM_ONE_LINE = 10, /* up to 12: moves that many lines less 10, and has two bytes of columns */
	FORM_NO_COLUMNS = 13,
	FORM_LONG,
	FORM_NO_LINE,
};

static void python_lines__add(python_lines *lines, u32 end, u32 line)
{
	if (lines->nr && vec__last(lines).line == (s32)line)
		vec__last(lines).end = end;
	else
		vec__push(lines, (struct python_line){ end, (s32)line });
}

/* Pairs of bytes: how far the line reaches, and the step to the next. */
static void python_lines__parse_9(python_lines *lines, struct cursor table, u32 line)
{
	for (u32 end = 0; cursor__left(&table); line += (s8)cursor__u8(&table))
		python_lines__add(lines, end += cursor__u8(&table), line);
	python_lines__add(lines, UINT32_MAX, line);
}

/* The same, but the step comes before the range. */
static void python_lines__parse_10(python_lines *lines, struct cursor table, u32 line)
{
	for (u32 end = 0; cursor__left(&table);) {
		s8 delta;

		end += cursor__u8(&table);
		delta = (s8)cursor__u8(&table);
		line += delta == NO_LINE_DELTA ? 0 : delta;
		python_lines__add(lines, end, delta == NO_LINE_DELTA ? 0 : line);
	}
}

/* Six bits to a byte, the lowest first. The lowest bit of all is the sign. */
static u32 cursor__line_delta(struct cursor *in)
{
	u32 value = 0, shift = 0;
	u8 byte;

	do {
		byte = cursor__u8(in);
		value |= (u32)(byte & 0x3f) << shift;
		shift += 6;
	} while ((byte & 0x40) && shift < 32);
	return value & 1 ? -(value >> 1) : value >> 1;
}

/* Only the first byte of an entry has its top bit set, so the columns need not be parsed. */
static void python_lines__parse_11(python_lines *lines, struct cursor table, u32 line)
{
	for (u32 end = 0; cursor__left(&table);) {
		u8 head = cursor__u8(&table), form = head >> 3 & 15;

		if (!(head & 0x80))
			continue;
		if (form == FORM_NO_COLUMNS || form == FORM_LONG)
			line += cursor__line_delta(&table);
		else if (form >= FORM_ONE_LINE && form < FORM_NO_COLUMNS)
			line += form - FORM_ONE_LINE;
		end += ((head & 7) + 1) * 2;
		python_lines__add(lines, end, form == FORM_NO_LINE ? 0 : line);
	}
}

void python_lines__parse(python_lines *lines, struct cursor table, u64 minor, s32 first_line)
{
	if (minor == 9)
		python_lines__parse_9(lines, table, first_line);
	else if (minor == 10)
		python_lines__parse_10(lines, table, first_line);
	else
		python_lines__parse_11(lines, table, first_line);
}

s32 python_lines__find(const python_lines *lines, u64 offset)
{
	size_t at = bisect(i, lines->nr, lines->at[i].end <= offset);

	return at < lines->nr ? lines->at[at].line : 0;
}
