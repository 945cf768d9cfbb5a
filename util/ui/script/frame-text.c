// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/frame-text.h"

#include "lib/file.h"
#include "util/session/filter.h"
#include "util/ui/script/fields.h"

#define UNKNOWN "[unknown]"

/* Past this the texts are dropped, and made again as they are needed. */
#define MAX_TEXT_BYTES (64 * MB)

static u64 frame__shown_offset(const struct frame *frame)
{
	return map__offset(frame->map, frame__shown_address(frame));
}

/* `name` stands in for the symbol's own, if it is not NULL. */
static void print_function(const struct frame *frame, const struct symbol *symbol, const char *name,
			   bool with_offset, struct outbuf *out)
{
	outbuf__puts(out, name ?: symbol ? symbol->name : UNKNOWN);
	if (symbol && with_offset) {
		outbuf__puts(out, "+0x");
		outbuf__hex(out, frame__shown_offset(frame) - symbol->start, 0);
	}
}

void frame__print_symbol(struct frames *frames, u32 frame, bool with_offset, struct outbuf *out)
{
	const struct frame *shown = frames__frame(frames, frame);

	print_function(shown, frames__symbol(frames, shown->location), NULL, with_offset, out);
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
static void print_source_line(const struct frame *frame, const struct source_frame *source, bool full_paths,
			      struct outbuf *out)
{
	u64 address;

	if (!frame->map)
		return;
	outbuf__puts(out, "\n  ");
	if (source && source->file) {
		outbuf__puts(out, full_paths ? source->file : path__basename(source->file));
		outbuf__putc(out, ':');
		outbuf__unsigned(out, source->line, 0);
		return;
	}
	if (object__is_in_kernel(frame->map->object) ||
	    !object__offset_to_address(frame->map->object, frame__shown_offset(frame), &address))
		address = frame__shown_offset(frame);
	outbuf__printf(out, "%s[%" PRIx64 "]", frame->map->object->short_name, address);
}

static void print_level(const struct frame_style *style, const struct frame *frame,
			const struct symbol *symbol, const struct source_frame *source, bool is_inlined,
			struct outbuf *out)
{
	outbuf__putc(out, style->in_stack ? '\t' : ' ');
	outbuf__hex(out, frame__shown_address(frame), 16);
	if (style->fields & FIELD(SYM)) {
		outbuf__putc(out, ' ');
		print_function(frame, symbol, is_inlined ? source->function ?: UNKNOWN : NULL,
			       style->fields & FIELD(SYMOFF), out);
	}
	if (!is_inlined)
		frame__print_object(frame, style->fields, out);
	if (style->fields & FIELD(SRCLINE))
		print_source_line(frame, source, style->full_paths, out);
	if (is_inlined)
		outbuf__puts(out, " (inlined)");
	if (style->in_stack)
		outbuf__putc(out, '\n');
}

const struct text_span *frame_texts__format(struct frame_texts *texts, struct frames *frames, u32 frame)
{
	const struct frame_style *style = &texts->style;
	const struct frame *shown = frames__frame(frames, frame);
	const struct symbol *symbol =
		style->fields & FIELD(SYM) ? frames__symbol(frames, shown->location) : NULL;
	const struct source_chain *chain = NULL;
	struct text_span *span;
	u32 nr_inlined;

	if (style->inlines || (style->fields & FIELD(SRCLINE)))
		chain = frames__source(frames, shown->location,
				       style->fields & FIELD(SRCLINE) ? DETAIL_LINES : DETAIL_INLINES);
	nr_inlined = chain && style->inlines ? chain->nr - 1 : 0;

	if (texts->bytes.len > MAX_TEXT_BYTES)
		texts->bytes.len = texts->spans.nr = 0;
	span = vec__slot(&texts->spans, frame);
	span->start = texts->bytes.len;
	span->ends_stack = style->in_stack && style->last_functions->nr &&
			   symbol__is_among(frames__symbol(frames, shown->location), style->last_functions);
	for (u32 level = 0; level <= nr_inlined; level++) {
		const struct source_frame *source = chain ? &chain->at[level] : NULL;

		print_level(style, shown, symbol, source, level < nr_inlined, &texts->bytes);
		if (level < nr_inlined && source->function &&
		    string_vec__has(style->last_functions, source->function)) {
			span->ends_stack = true;
			break;
		}
	}
	span->len = texts->bytes.len - span->start;
	return span;
}

void frame_texts__exit(struct frame_texts *texts)
{
	vec__exit(&texts->spans);
	outbuf__exit(&texts->bytes);
}
