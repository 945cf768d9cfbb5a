// SPDX-License-Identifier: GPL-2.0
/* From the library's tree to steps. Each function that returns bool says whether its part compiled. */
#include <ctype.h>
#include <traceevent/event-parse.h>

#include "lib/text.h"
#include "util/data/print-format/steps.h"
#include "util/data/tracepoint.h"

#define DIGITS "0123456789"
#define MAX_DIGITS 3 /* of a width or a precision */

const struct tep_format_field *format_compiler__field(struct format_compiler *compiler, const char *name)
{
	return name ? tep_find_any_field(compiler->event, name) : NULL;
}

static const struct tep_print_arg *format_compiler__take_arg(struct format_compiler *compiler)
{
	const struct tep_print_arg *arg = compiler->next_arg;

	if (arg)
		compiler->next_arg = arg->next;
	return arg;
}

static struct array_field array_field__of(const struct tep_format_field *field)
{
	return (struct array_field){ .offset = field->offset,
				     .size = field->size,
				     .is_dynamic = field->flags & TEP_FIELD_IS_DYNAMIC,
				     .base = field__array_base(field) };
}

static bool print_value__set_array(struct print_value *value, const struct tep_format_field *field,
				   bool is_dynamic)
{
	if (!field)
		return false;
	value->array = array_field__of(field);
	return value->array.is_dynamic == is_dynamic;
}

static bool print_value__set_text(struct print_value *value, const char *text)
{
	value->text = text;
	value->text_len = text ? strlen(text) : 0;
	return text;
}

/* ---- %s ---- */

/*
 * The library gives -1 to every name but those of the interrupts and timers that old kernels did not expand.
 */
static bool named_value__compile(struct named_value *named, const struct tep_print_flag_sym *entry)
{
	if (!entry->value || !entry->str || text__ends_with(entry->value, "_SOFTIRQ") ||
	    text__ends_with(entry->value, "RESTART"))
		return false;
	named->value = isdigit((u8)entry->value[0]) ? strtoull(entry->value, NULL, 0) : UINT64_MAX;
	named->name = entry->str;
	named->name_len = strlen(entry->str);
	return true;
}

static bool compile_names(struct format_compiler *compiler, struct print_value *value,
			  const struct tep_print_arg *number, const struct tep_print_flag_sym *table)
{
	struct named_value *named;

	for (const struct tep_print_flag_sym *entry = table; entry; entry = entry->next)
		value->nr_names++;
	value->names = named = arena__alloc(&compiler->format->arena, (value->nr_names + 1) * sizeof(*named));
	for (const struct tep_print_flag_sym *entry = table; entry; entry = entry->next) {
		if (!named_value__compile(named++, entry))
			return false;
	}
	value->number = print_term__compile(compiler, number);
	return value->number;
}

static bool compile_string_field(struct format_compiler *compiler, struct print_value *value,
				 const struct tep_print_arg *arg)
{
	const struct tep_format_field *field = format_compiler__field(compiler, arg->field.name);

	if (field && !(field->flags & TEP_FIELD_IS_ARRAY) &&
	    (u32)field->size == compiler->format->long_size) {
		value->print = emit_kernel_string;
		value->number = print_term__compile(compiler, arg);
		return value->number;
	}
	value->print = emit_string;
	return print_value__set_array(value, field, false);
}

static bool compile_hex_bytes(struct format_compiler *compiler, struct print_value *value,
			      const struct tep_print_arg *arg)
{
	const struct tep_print_arg *bytes = arg->hex.field;

	value->print = emit_hex_bytes;
	value->number = print_term__compile(compiler, arg->hex.size);
	print_value__set_text(value, arg->type == TEP_PRINT_HEX ? " " : "");
	if (!bytes || !value->number)
		return false;
	if (bytes->type == TEP_PRINT_DYNAMIC_ARRAY)
		return print_value__set_array(value, bytes->dynarray.field, true);
	return bytes->type == TEP_PRINT_FIELD &&
	       print_value__set_array(value, format_compiler__field(compiler, bytes->field.name), false);
}

static bool compile_string(struct format_compiler *compiler, struct print_value *value,
			   const struct tep_print_arg *arg);

static bool compile_choice(struct format_compiler *compiler, struct print_value *value,
			   const struct tep_print_arg_op *op)
{
	struct print_value *sides = arena__alloc(&compiler->format->arena, 2 * sizeof(*sides));

	if (!op->op || !text__equals(op->op, "?") || !op->right || op->right->type != TEP_PRINT_OP)
		return false;
	value->print = emit_choice;
	value->number = print_term__compile(compiler, op->left);
	value->if_true = &sides[0];
	value->if_false = &sides[1];
	sides[0].spec = sides[1].spec = value->spec;
	return value->number && compile_string(compiler, &sides[0], op->right->op.left) &&
	       compile_string(compiler, &sides[1], op->right->op.right);
}

static bool compile_string(struct format_compiler *compiler, struct print_value *value,
			   const struct tep_print_arg *arg)
{
	if (!arg)
		return false;

	switch (arg->type) {
	case TEP_PRINT_ATOM:
		value->print = emit_text;
		return print_value__set_text(value, arg->atom.atom);
	case TEP_PRINT_TYPE: /* NULL, which prints nothing */
		value->print = emit_text;
		return arg->typecast.item && arg->typecast.item->type == TEP_PRINT_ATOM &&
		       !value->spec->width && print_value__set_text(value, "");
	case TEP_PRINT_FIELD:
		return compile_string_field(compiler, value, arg);
	case TEP_PRINT_STRING:
		value->print = emit_string;
		return print_value__set_array(value, format_compiler__field(compiler, arg->string.string),
					      true);
	case TEP_PRINT_FLAGS:
		value->print = emit_flags;
		print_value__set_text(value, arg->flags.delim ?: "");
		return compile_names(compiler, value, arg->flags.field, arg->flags.flags);
	case TEP_PRINT_SYMBOL:
		value->print = emit_symbol;
		return compile_names(compiler, value, arg->symbol.field, arg->symbol.symbols);
	case TEP_PRINT_HEX:
	case TEP_PRINT_HEX_STR:
		return compile_hex_bytes(compiler, value, arg);
	case TEP_PRINT_OP:
		return compile_choice(compiler, value, &arg->op);
	default:
		return false;
	}
}

/* ---- %p and its extensions ---- */

static const struct pointer_extension {
	const char *letters;
	value_print_fn *print;
	u32 min_size, max_size; /* of the field, for those that print its bytes */
} pointer_extensions[] = {
	{ "", emit_pointer, 0, 0 },
	{ "s", emit_function, 0, 0 },
	{ "f", emit_function, 0, 0 },
	{ "S", emit_function_and_offset, 0, 0 },
	{ "F", emit_function_and_offset, 0, 0 },
	{ "U", emit_uuid, 16, 16 },
	{ "M", emit_mac, 6, 6 },
	{ "I4", emit_ipv4, 4, 4 },
	{ "I6", emit_ipv6, 16, 16 },
	{ "I6c", emit_short_ipv6, 16, 16 },
	{ "ISpc", emit_socket_address, 28, 128 },
};

static bool compile_pointer(struct format_compiler *compiler, struct print_value *value, const char **text)
{
	const struct tep_print_arg *arg = format_compiler__take_arg(compiler);
	const struct pointer_extension *found = NULL;
	size_t len = 0;

	while (isalnum((u8)(*text)[len]))
		len++;
	array__for_each(extension, pointer_extensions) {
		if (strlen(extension->letters) == len && text__starts_with(*text, extension->letters))
			found = extension;
	}
	if (!arg || !found)
		return false;

	*text += len;
	value->print = found->print;
	if (!found->min_size) {
		value->number = print_term__compile(compiler, arg);
		return value->number;
	}
	return arg->type == TEP_PRINT_FIELD &&
	       print_value__set_array(value, format_compiler__field(compiler, arg->field.name), false) &&
	       value->array.size >= found->min_size && value->array.size <= found->max_size;
}

/* ---- Conversions ---- */

static bool parse_count(const char **text, int *count)
{
	size_t len = strspn(*text, DIGITS);

	if (len > MAX_DIGITS)
		return false;
	for (*count = 0; len; len--)
		*count = *count * 10 + *(*text)++ - '0';
	return true;
}

static u32 parse_length_modifier(const char **text, u32 long_size)
{
	/* A long is cut to 32 bits only if both the recording's and ours have that many. */
	u32 long_bits = 8 * max(long_size, sizeof(long));
	const struct {
		const char *letters;
		u32 nr_bits;
	} modifiers[] = { { "hh", 8 }, { "h", 16 },	   { "ll", 64 },
			  { "L", 64 }, { "l", long_bits }, { "z", long_bits } };

	array__for_each(modifier, modifiers) {
		if (text__starts_with(*text, modifier->letters)) {
			*text += strlen(modifier->letters);
			return modifier->nr_bits;
		}
	}
	return 32;
}

/* `layout` is the text of the flags, the width and the precision. */
static bool compile_integer(struct format_compiler *compiler, struct print_value *value,
			    struct conversion_spec *spec, const char *layout, char letter)
{
	char *for_printf __free = xasprintf("%%%sll%c", layout, letter);
	bool is_signed = letter == 'd' || letter == 'i';

	if (spec->star)
		return false;
	if (strpbrk(layout, "#.") || letter == 'o' || letter == 'X') {
		spec->for_printf = arena__strdup(&compiler->format->arena, for_printf);
		value->print = emit_by_printf;
	} else {
		value->print = is_signed ? emit_signed : letter == 'u' ? emit_unsigned : emit_hex;
	}
	value->number = print_term__compile(compiler, format_compiler__take_arg(compiler));
	return value->number;
}

/* Compiles what follows a %, and moves *text beyond it. */
static bool compile_conversion(struct format_compiler *compiler, struct print_value *value, const char **text)
{
	struct conversion_spec *spec = arena__new(&compiler->format->arena, struct conversion_spec);
	const char *start = *text;
	size_t nr_flags = strspn(start, "-#0");
	char *layout __free = NULL;
	char letter;

	value->spec = spec;
	*text += nr_flags;
	if (nr_flags > strlen("-#0") || !parse_count(text, &spec->width))
		return false;
	if (memchr(start, '-', nr_flags))
		spec->width = -spec->width;
	spec->pads_with_zeros = spec->width > 0 && memchr(start, '0', nr_flags);

	spec->precision = -1;
	if (text__starts_with(*text, ".*")) {
		*text += strlen(".*");
		spec->star = print_term__compile(compiler, format_compiler__take_arg(compiler));
		if (!spec->star)
			return false;
	} else if (**text == '.') {
		++*text;
		if (!parse_count(text, &spec->precision))
			return false;
	}
	layout = xstrndup(start, *text - start);

	letter = **text;
	if (letter == 's' || letter == 'p') {
		++*text;
		return letter == 's' ? compile_string(compiler, value, format_compiler__take_arg(compiler)) :
				       !*layout && compile_pointer(compiler, value, text);
	}
	spec->nr_bits = parse_length_modifier(text, compiler->format->long_size);
	letter = *(*text)++;
	return letter && strchr("diuxXo", letter) && compile_integer(compiler, value, spec, layout, letter);
}

/* ---- The whole format ---- */

static char unescaped(char letter)
{
	switch (letter) {
	case 'n':
		return '\n';
	case 't':
		return '\t';
	case 'r':
		return '\r';
	default:
		return letter;
	}
}

/* Takes the text up to the next conversion. */
static bool parse_literal(const char **text, struct outbuf *literal)
{
	const char *next = *text;

	for (; *next && (next[0] != '%' || next[1] == '%'); next++) {
		bool is_pair = *next == '%' || *next == '\\';

		if (is_pair && !*++next)
			return false;
		if (is_pair)
			outbuf__putc(literal, unescaped(*next));
		else
			outbuf__putc(literal, *next);
	}
	*text = next;
	return true;
}

static bool compile_steps(struct format_compiler *compiler, const char *text)
{
	struct print_format *format = compiler->format;

	for (;;) {
		struct print_step *step = vec__add(&format->steps);
		struct outbuf literal __outbuf = {};

		if (!parse_literal(&text, &literal))
			return false;
		step->text = arena__strdup(&format->arena, outbuf__str(&literal));
		step->text_len = literal.len;
		if (!*text++)
			return true;
		if (!compile_conversion(compiler, &step->value, &text))
			return false;
	}
}

static bool print_format__add_fields(struct print_format *format, const struct tep_format_field *field)
{
	for (; field; field = field->next) {
		if ((u32)field->offset > UINT16_MAX || (u32)field->size > UINT16_MAX)
			return false;
		format->min_size = max(format->min_size, (u32)(field->offset + field->size));
		if (field->flags & TEP_FIELD_IS_DYNAMIC) {
			if (field->size != sizeof(u32))
				return false;
			vec__push(&format->dynamic_fields, array_field__of(field));
		}
	}
	return true;
}

/* ftrace's own events have printers of their own in the library. */
static bool is_ordinary(struct tep_event *event)
{
	const struct tep_format_field *type = tep_find_common_field(event, "common_type");

	return !event->flags && event->print_fmt.format && (u32)event->id <= UINT16_MAX && type &&
	       !type->offset && type->size == sizeof(u16) &&
	       tep_is_file_bigendian(event->tep) == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

struct print_format *print_format__compile(struct tep_event *event, const struct kernel_names *names)
{
	struct print_format *format = xnew(struct print_format);
	struct format_compiler compiler = { .format = format,
					    .event = event,
					    .next_arg = event->print_fmt.args };

	format->names = names;
	format->type = event->id;
	format->long_size = tep_get_long_size(event->tep);
	if (is_ordinary(event) && print_format__add_fields(format, event->format.common_fields) &&
	    print_format__add_fields(format, event->format.fields) &&
	    compile_steps(&compiler, event->print_fmt.format))
		return format;
	print_format__delete(format);
	return NULL;
}

void print_format__delete(struct print_format *format)
{
	if (!format)
		return;
	vec__exit(&format->dynamic_fields);
	vec__exit(&format->steps);
	arena__exit(&format->arena);
	free(format);
}
