// SPDX-License-Identifier: GPL-2.0
#include "util/hist/column.h"

void column_state__exit(struct column_state *state)
{
	hist_frames__exit(&state->hist_frames);
	vec__exit(&state->cpus);
	parallelism__exit(&state->parallelism);
	tuples__exit(&state->targets.keys);
	vec__exit(&state->targets.hist_frames);
	branch_stats__exit(&state->branch_stats);
	if (state->data.places)
		data_places__exit(state->data.places);
	free(state->data.places);
	tuples__exit(&state->data.addresses);
	tuples__exit(&state->data.lines);
	vec__exit(&state->data.line_values);
	intmap__exit(&state->data.object_names);
	strpool__exit(&state->data.names);
	intmap__exit(&state->cgroup_namespaces);
}

void column_state__note_namespaces(struct column_state *state, const struct record *rec)
{
	struct cursor in = record__body(rec);
	char *text __free = NULL;
	u64 device;
	u32 tid;

	cursor__skip(&in, sizeof(u32));
	tid = cursor__u32(&in);
	if (cursor__u64(&in) <= CGROUP_NS_INDEX)
		return;
	cursor__skip(&in, sizeof(u64) * 2 * CGROUP_NS_INDEX);
	device = cursor__u64(&in);
	text = xasprintf("%" PRIu64 "/0x%" PRIx64, device, cursor__u64(&in));
	intmap__set(&state->cgroup_namespaces, tid, (char *)strpool__intern(&state->data.names, text));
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

void outbuf__wide_address(struct outbuf *out, u64 address)
{
	outbuf__puts(out, address ? "0x" : "");
	outbuf__repeat(out, '0', __builtin_clzll(address | 1) / 4);
	outbuf__hex(out, address, 0);
}
