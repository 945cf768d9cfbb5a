/* SPDX-License-Identifier: GPL-2.0 */
/* The text of frames. Each location is formatted once, and copied from then on. */
#pragma once

#include "util/session/tool.h"

struct frame_style {
	u64 fields;    /* SYM, SYMOFF, DSO, DSOFF and SRCLINE matter */
	bool in_stack; /* on lines of its own, under a tab */
	bool inlines;
	bool full_paths;
	const string_vec *last_functions; /* that end a stack */
};

/* The text of one location. It is the same in every process, but for the address that starts each line. */
struct text_span {
	u64 address;
	u32 start;
	u32 len : 31; /* 0 until the location is formatted */
	u32 ends_stack : 1;
};

/* For the frames of one table. Set the style, and leave the rest zero. */
struct frame_texts {
	struct frame_style style;
	VEC(struct text_span) spans; /* by frame__text_key() */
	struct outbuf bytes;
};

/* A return address from a callchain is shown one byte beyond its location. */
static inline size_t frame__text_key(const struct frame *frame)
{
	return (size_t)frame->location * 2 + (frame->kind == FRAME_RETURN);
}

const struct text_span *frame_texts__format(struct frame_texts *texts, struct frames *frames, u32 id);

/* Returns whether the frame's callers are to be printed. */
static inline bool frame_texts__print(struct frame_texts *texts, struct frames *frames, u32 id,
				      struct outbuf *out)
{
	const struct frame *frame = frames__frame(frames, id);
	size_t key = frame__text_key(frame);
	const struct text_span *span = key < texts->spans.nr ? &texts->spans.at[key] : NULL;

	if (unlikely(!span || !span->len || span->address != frame__shown_address(frame)))
		span = frame_texts__format(texts, frames, id);
	outbuf__write(out, texts->bytes.data + span->start, span->len);
	return !span->ends_stack;
}

/* Asks for the memory that printing these leaves will read. */
void frame_texts__prefetch(const struct frame_texts *texts, const struct upcoming_samples *upcoming);

void frame_texts__exit(struct frame_texts *texts);

/* The parts, for addresses that are printed in other ways: "name+0x1f" and " (object+0x1f)". */
void frame__print_symbol(struct frames *frames, u32 frame, bool with_offset, struct outbuf *out);
void frame__print_object(const struct frame *frame, u64 fields, struct outbuf *out);
