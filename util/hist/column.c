// SPDX-License-Identifier: GPL-2.0
#include "util/hist/column.h"

void column_state__exit(struct column_state *state)
{
	hist_frames__exit(&state->hist_frames);
	vec__exit(&state->cpus);
	parallelism__exit(&state->parallelism);
	tuples__exit(&state->targets.keys);
	vec__exit(&state->targets.hist_frames);
}

void cell__print_text(const struct cell *cell, struct outbuf *out)
{
	outbuf__puts(out, cell__text(cell));
}

int cell__compare_texts(const struct cell *a, const struct cell *b)
{
	return strcmp(cell__text(a), cell__text(b));
}

u64 text__abbreviate(const char *text)
{
	u64 number = 0;

	for (int shift = 48; shift >= 0 && *text; shift -= 8)
		number |= (u64)(u8)*text++ << shift;
	return number;
}

u64 cell__abbreviate_text(const struct cell *cell)
{
	return text__abbreviate(cell__text(cell));
}
