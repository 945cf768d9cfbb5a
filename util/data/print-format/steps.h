/* SPDX-License-Identifier: GPL-2.0 */
/* What a print format is compiled into. */
#pragma once

#include "lib/arena.h"
#include "lib/vec.h"
#include "util/data/print-format/print-format.h"

struct tep_format_field;
struct tep_print_arg;

/* ---- Numbers. As in the library, all arithmetic is unsigned and has 64 bits. ---- */

enum term_kind {
	TERM_CONSTANT,
	TERM_FIELD,
	TERM_ELEMENT, /* of the array at `offset`, by the index `left` */
	TERM_CHOICE,  /* condition ? left : right */
	TERM_NOT,
	TERM_COMPLEMENT,
	TERM_AND,
	TERM_OR,
	TERM_BIT_AND,
	TERM_BIT_OR,
	TERM_SHIFT_LEFT,
	TERM_SHIFT_RIGHT,
	TERM_EQUAL,
	TERM_NOT_EQUAL,
	TERM_LESS,
	TERM_LESS_OR_EQUAL,
	TERM_GREATER,
	TERM_GREATER_OR_EQUAL,
	TERM_ADD,
	TERM_SUBTRACT,
	TERM_MULTIPLY,
	TERM_DIVIDE,
	TERM_REMAINDER,
};

struct print_term {
	enum term_kind kind;
	u32 offset, size; /* of a field, or of an array's first element */
	u64 constant;
	const struct print_term *left, *right, *condition;
};

/* ---- Values: what a conversion prints ---- */

/* A field that holds an array, or, if it is dynamic, the array's offset and length in 16 bits each. */
struct array_field {
	u32 offset, size;
	bool is_dynamic;
	u32 base; /* what a dynamic array's offset counts from */
};

struct named_value {
	u64 value;
	const char *name;
	u32 name_len;
};

struct event_printer;
struct print_value;

/* The flags, width and precision of a conversion. */
struct conversion_spec {
	int width;		       /* negative to align to the left */
	int precision;		       /* -1 for none */
	const struct print_term *star; /* or NULL: the precision comes from the event */
	bool pads_with_zeros;
	u32 nr_bits;		/* of an integer */
	const char *for_printf; /* an integer's whole conversion, for an unsigned long long */
};

typedef void value_print_fn(struct event_printer *printer, const struct print_value *value);

/* Each print function says which members it uses. */
struct print_value {
	value_print_fn *print;
	const struct conversion_spec *spec;
	const struct print_term *number;
	struct array_field array;
	const char *text;
	u32 text_len;
	const struct named_value *names;
	u32 nr_names;
	const struct print_value *if_true, *if_false;
};

/* `number`, by `spec`. */
value_print_fn emit_signed, emit_unsigned, emit_hex, emit_by_printf;

/*
 * `number` as an address, as the name of the function there with or without an offset, or as the string
 * there.
 */
value_print_fn emit_pointer, emit_function, emit_function_and_offset, emit_kernel_string;

/* `text`; the string in `array`; `if_true` or `if_false`, by `number`. */
value_print_fn emit_text, emit_string, emit_choice;

/* `number` by `names`. Flags have `text` between them. */
value_print_fn emit_flags, emit_symbol;

/* The first `number` bytes of `array` in hexadecimal, with `text` between them. */
value_print_fn emit_hex_bytes;

/* The bytes of `array`. */
value_print_fn emit_uuid, emit_mac, emit_ipv4, emit_ipv6, emit_short_ipv6, emit_socket_address;

/* ---- The whole format ---- */

struct print_step {
	const char *text;
	u32 text_len;
	struct print_value value; /* follows the text; the last step has no print function */
};

struct print_format {
	struct arena arena;
	const struct kernel_names *names;
	u16 type;     /* which every event of this format starts with */
	u32 min_size; /* of an event that holds all fields */
	u32 long_size;
	VEC(struct array_field) dynamic_fields;
	VEC(struct print_step) steps;
};

/* ---- Compiling ---- */

struct format_compiler {
	struct print_format *format;
	struct tep_event *event;
	const struct tep_print_arg *next_arg;
};

/* Both return NULL for what they cannot compile. */
const struct print_term *print_term__compile(struct format_compiler *compiler,
					     const struct tep_print_arg *arg);
const struct tep_format_field *format_compiler__field(struct format_compiler *compiler, const char *name);

/* ---- Printing one event ---- */

struct event_printer {
	const struct print_format *format;
	const u8 *data; /* holds all fields, and all dynamic arrays */
	u32 size;
	bool declines;
	struct outbuf out;
};

static inline u64 load_number(const u8 *data, u32 size)
{
	u16 two;
	u32 four;
	u64 eight;

	switch (size) {
	case sizeof(four):
		memcpy(&four, data, sizeof(four));
		return four;
	case sizeof(eight):
		memcpy(&eight, data, sizeof(eight));
		return eight;
	case sizeof(two):
		memcpy(&two, data, sizeof(two));
		return two;
	default:
		return *data;
	}
}

u64 print_term__calculate(const struct print_term *term, struct event_printer *printer);

static inline u64 print_term__evaluate(const struct print_term *term, struct event_printer *printer)
{
	if (term->kind == TERM_FIELD)
		return load_number(printer->data + term->offset, term->size);
	return term->kind == TERM_CONSTANT ? term->constant : print_term__calculate(term, printer);
}
