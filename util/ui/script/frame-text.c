// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/frame-text.h"

#include "lib/file.h"
#include "util/session/filter.h"
#include "util/session/named-frames.h"
#include "util/ui/script/fields.h"

#define UNKNOWN "[unknown]"
#define ADDRESS_WIDTH 16

/* Past this the texts are dropped, and made again as they are needed. */
#define MAX_TEXT_BYTES (64 * MB)

static u64 frame__shown_offset(const struct frame *frame)
{
	return map__offset(frame->map, frame__shown_address(frame));
}

static void print_function(const struct frame *frame, const struct symbol *symbol, const char *name,
			   bool with_offset, struct outbuf *out)
{
	outbuf__puts(out, name ?: UNKNOWN);
	if (symbol && with_offset) {
		outbuf__puts(out, "+0x");
		outbuf__hex(out, frame__shown_offset(frame) - symbol->start, 0);
	}
}

void frame__print_symbol(struct frames *frames, u32 frame, bool with_offset, struct outbuf *out)
{
	struct named_frames names = frames__name(frames, frame, (struct naming){});

	print_function(frames__frame(frames, frame), names.symbol, named_frames__collapse(&names).name,
		       with_offset, out);
}

void frame__print_object(const struct frame *frame, u64 fields, struct outbuf *out)
{
	if (!(fields & (FIELD(DSO) | FIELD(DSOFF))))
		return;
	outbuf__puts(out, " (");
	outbuf__puts(out, frame->map ? frame->map->object->name : UNKNOWN);
	if ((fields & FIELD(DSOFF)) && frame->map && !object__is_in_kernel(frame->map->object)) {
		outbuf__puts(out, "+0x");
		outbuf__hex(out, frame__shown_offset(frame), 0);
	}
	outbuf__putc(out, ')');
}

/* Without a line, the object and the address that a disassembler would show. */
static void print_source_line(const struct frame *frame, const struct named_frame *named, bool full_paths,
			      struct outbuf *out)
{
	u64 address;

	if (!frame->map)
		return;
	outbuf__puts(out, "\n  ");
	if (named->file) {
		outbuf__puts(out, full_paths ? named->file : path__basename(named->file));
		outbuf__putc(out, ':');
		outbuf__unsigned(out, named->line, 0);
		return;
	}
	if (object__is_in_kernel(frame->map->object) ||
	    !object__offset_to_address(frame->map->object, frame__shown_offset(frame), &address))
		address = frame__shown_offset(frame);
	outbuf__printf(out, "%s[%" PRIx64 "]", frame->map->object->short_name, address);
}

static void print_level(const struct frame_style *style, const struct frame *frame,
			const struct symbol *symbol, const struct named_frame *named, struct outbuf *out)
{
	outbuf__putc(out, style->in_stack ? '\t' : ' ');
	outbuf__hex(out, frame__shown_address(frame), ADDRESS_WIDTH);
	if (style->fields & FIELD(SYM)) {
		outbuf__putc(out, ' ');
		print_function(frame, symbol, named->name, style->fields & FIELD(SYMOFF), out);
	}
	if (!named->is_inlined)
		frame__print_object(frame, style->fields, out);
	if (style->fields & FIELD(SRCLINE))
		print_source_line(frame, named, style->full_paths, out);
	if (named->is_inlined)
		outbuf__puts(out, " (inlined)");
	if (style->in_stack)
		outbuf__putc(out, '\n');
}

static void frame_texts__compose(struct frame_texts *texts, struct frames *frames, u32 frame,
				 struct text_span *span)
{
	const struct frame_style *style = &texts->style;
	struct naming naming = { .inlines = style->inlines, .lines = style->fields & FIELD(SRCLINE) };
	bool may_end_stack = style->in_stack && style->last_functions->nr;
	struct named_frames names = { .nr = 1 };

	/* Bare addresses need no symbols loaded. */
	if ((style->fields & FIELD(SYM)) || naming.inlines || naming.lines || may_end_stack)
		names = frames__name(frames, frame, naming);

	span->start = texts->bytes.len;
	span->ends_stack = may_end_stack && symbol__is_among(names.symbol, style->last_functions);
	for (u32 level = 0; level < names.nr; level++) {
		struct named_frame named = named_frames__at(&names, level);

		print_level(style, frames__frame(frames, frame), names.symbol, &named, &texts->bytes);
		if (named.is_inlined && named.name && string_vec__has(style->last_functions, named.name)) {
			span->ends_stack = true;
			break;
		}
	}
	span->len = texts->bytes.len - span->start;
}

/* Names are escaped, so a tab can only start the line of an inlined function's caller. */
static void frame_texts__readdress(struct frame_texts *texts, const struct text_span *span)
{
	size_t len = texts->bytes.len;
	char *line, *end;

	outbuf__hex(&texts->bytes, span->address, ADDRESS_WIDTH);
	line = texts->bytes.data + span->start;
	end = line + span->len;
	for (; line; line = memchr(line + 1, '\t', end - line - 1))
		memcpy(line + 1, texts->bytes.data + len, ADDRESS_WIDTH);
	texts->bytes.len = len;
}

const struct text_span *frame_texts__format(struct frame_texts *texts, struct frames *frames, u32 id)
{
	const struct frame *frame = frames__frame(frames, id);
	struct text_span *span;

	if (texts->bytes.len > MAX_TEXT_BYTES)
		texts->bytes.len = texts->spans.nr = 0;
	span = vec__slot(&texts->spans, frame__text_key(frame));
	span->address = frame__shown_address(frame);
	if (span->len)
		frame_texts__readdress(texts, span);
	else
		frame_texts__compose(texts, frames, id, span);
	return span;
}

/* Each step reads what the one before has asked for, so each is a loop of its own. */
void frame_texts__prefetch(const struct frame_texts *texts, const struct upcoming_samples *upcoming)
{
	size_t keys[MAX_UPCOMING_SAMPLES];

	for (size_t i = 0; i < upcoming->nr; i++)
		prefetch(frames__frame(upcoming->frames, upcoming->at[i].leaf), 0, 1);
	for (size_t i = 0; i < upcoming->nr; i++) {
		keys[i] = frame__text_key(frames__frame(upcoming->frames, upcoming->at[i].leaf));
		prefetch(texts->spans.at, keys[i] * sizeof(struct text_span), 1);
	}
	for (size_t i = 0; i < upcoming->nr; i++) {
		if (keys[i] < texts->spans.nr)
			prefetch(texts->bytes.data, texts->spans.at[keys[i]].start,
				 min((size_t)texts->spans.at[keys[i]].len + CACHE_LINE_SIZE - 1,
				     4 * CACHE_LINE_SIZE));
	}
}

void frame_texts__exit(struct frame_texts *texts)
{
	vec__exit(&texts->spans);
	outbuf__exit(&texts->bytes);
}
