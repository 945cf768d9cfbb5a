// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/v8/heap.h"

#define MAX_BYTES (4 * MB)
#define MAX_INDIRECTIONS 4

/* The bits of a string's type. */
#define STRING_FORM 7
#define STRING_HAS_BYTES 8
#define STRING_IS_UNCACHED 16
enum { FORM_SEQUENTIAL, FORM_CONS, FORM_EXTERNAL, FORM_SLICED, FORM_THIN = 5 };

s32 v8_heap__type(const struct v8_heap *heap, u64 object)
{
	u64 map = v8_heap__field(heap, object, 0), meta_map = v8_heap__field(heap, map, 0);

	/* A map's own map is its own map too. */
	if (!v8_value__is_object(meta_map) ||
	    v8_heap__field(heap, meta_map, 0) != v8_heap__field(heap, v8_heap__field(heap, meta_map, 0), 0))
		return V8_NO_TYPE;
	return (u16)v8_heap__field(heap, map, heap->layout->map_type);
}

void v8_heap__read_bytes(const struct v8_heap *heap, u64 array, struct outbuf *bytes)
{
	u64 length = v8_heap__field(heap, array, heap->layout->array_length);

	remote__read_all(heap->remote, v8_value__address(array) + heap->layout->array_data,
			 (u32)length ? 0 : (u32)v8_value__integer(length), MAX_BYTES, bytes);
}

struct v8_chars v8_heap__chars(const struct v8_heap *heap, u64 string)
{
	const struct v8_layout *layout = heap->layout;
	u32 length = v8_heap__field(heap, string, layout->string_length), start = 0;

	for (int i = 0; i < MAX_INDIRECTIONS; i++) {
		s32 type = v8_heap__type(heap, string), form = type & STRING_FORM;
		u32 width = type & STRING_HAS_BYTES ? 1 : 2;
		u64 chars = form == FORM_SEQUENTIAL ? v8_value__address(string) + layout->string_chars :
						      v8_heap__field(heap, string, layout->external_data);

		if (type == V8_NO_TYPE || type >= layout->first_nonstring || (type & STRING_IS_UNCACHED))
			break;
		if (form == FORM_SEQUENTIAL || form == FORM_EXTERNAL) {
			if ((u64)start + length > (u32)v8_heap__field(heap, string, layout->string_length))
				break;
			return (struct v8_chars){ chars + (u64)start * width, length, width };
		}

		/* A slice has its parent and its start where a concatenation has its halves. */
		if (form == FORM_SLICED)
			start += v8_value__integer(v8_heap__field(heap, string, layout->cons_first + 8));
		string = v8_heap__field(heap, string,
					form == FORM_THIN ? layout->thin_actual : layout->cons_first);
	}
	return (struct v8_chars){};
}

static void v8_heap__append_pieces(const struct v8_heap *heap, u64 string, struct outbuf *text, int depth)
{
	const struct v8_layout *layout = heap->layout;
	struct v8_chars chars = v8_heap__chars(heap, string);
	s32 type = v8_heap__type(heap, string);

	if (chars.nr) {
		remote__append_text(heap->remote, chars.address, chars.nr, chars.width, text);
	} else if (depth && type >= 0 && type < layout->first_nonstring &&
		   (type & STRING_FORM) == FORM_CONS) {
		v8_heap__append_pieces(heap, v8_heap__field(heap, string, layout->cons_first), text,
				       depth - 1);
		v8_heap__append_pieces(heap, v8_heap__field(heap, string, layout->cons_first + 8), text,
				       depth - 1);
	}
}

void v8_heap__append_string(const struct v8_heap *heap, u64 string, struct outbuf *text)
{
	v8_heap__append_pieces(heap, string, text, 2 * MAX_INDIRECTIONS);
}

u64 cursor__v8_number(struct cursor *in)
{
	u64 value = 0;
	u8 byte = 0x80;

	for (int shift = 0; shift < 64 && (byte & 0x80); shift += 7) {
		byte = cursor__u8(in);
		value |= (u64)(byte & 0x7f) << shift;
	}
	return value;
}

/* An entry has two steps, each with its sign in the lowest bit. The first uses its sign as a flag. */
u64 v8_positions__find(struct cursor table, u64 offset)
{
	u64 at = 0, position = 0;

	for (bool is_first = true; cursor__left(&table); is_first = false) {
		u64 step;

		at += cursor__v8_number(&table) >> 1;
		step = cursor__v8_number(&table);
		if (at > offset && !is_first)
			break;
		position += step >> 1 ^ -(step & 1);
	}
	return position;
}
