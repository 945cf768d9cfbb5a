// SPDX-License-Identifier: GPL-2.0
/* Printing an event by the steps of its format. */
#include <arpa/inet.h>

#include "lib/escape.h"
#include "util/data/print-format/steps.h"

#define USUAL_TEXT_SIZE 1024

/* ---- Integers ---- */

static u64 print_value__unsigned(const struct print_value *value, struct event_printer *printer)
{
	return print_term__evaluate(value->number, printer) & UINT64_MAX >> (64 - value->spec->nr_bits);
}

static s64 print_value__signed(const struct print_value *value, struct event_printer *printer)
{
	u32 unused_bits = 64 - value->spec->nr_bits;

	return (s64)(print_term__evaluate(value->number, printer) << unused_bits) >> unused_bits;
}

void emit_signed(struct event_printer *printer, const struct print_value *value)
{
	s64 number = print_value__signed(value, printer);

	if (!value->spec->pads_with_zeros) {
		outbuf__signed(&printer->out, number, value->spec->width);
	} else if (number >= 0) {
		outbuf__zero_padded(&printer->out, number, value->spec->width);
	} else {
		outbuf__putc(&printer->out, '-');
		outbuf__zero_padded(&printer->out, -(u64)number, value->spec->width - 1);
	}
}

void emit_unsigned(struct event_printer *printer, const struct print_value *value)
{
	u64 number = print_value__unsigned(value, printer);

	if (value->spec->pads_with_zeros)
		outbuf__zero_padded(&printer->out, number, value->spec->width);
	else
		outbuf__unsigned(&printer->out, number, value->spec->width);
}

static void put_zero_padded_hex(struct outbuf *out, u64 number, int width)
{
	outbuf__repeat(out, '0', width - (64 - __builtin_clzll(number | 1) + 3) / 4);
	outbuf__hex(out, number, 0);
}

static void put_prefixed_hex(struct outbuf *out, u64 number)
{
	outbuf__puts(out, "0x");
	outbuf__hex(out, number, 0);
}

void emit_hex(struct event_printer *printer, const struct print_value *value)
{
	u64 number = print_value__unsigned(value, printer);

	if (value->spec->pads_with_zeros)
		put_zero_padded_hex(&printer->out, number, value->spec->width);
	else
		outbuf__hex(&printer->out, number, value->spec->width);
}

/* The compiler has checked the conversion's text. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
void emit_by_printf(struct event_printer *printer, const struct print_value *value)
{
	const char *conversion = value->spec->for_printf;

	if (strpbrk(conversion, "di"))
		outbuf__printf(&printer->out, conversion, (long long)print_value__signed(value, printer));
	else
		outbuf__printf(&printer->out, conversion,
			       (unsigned long long)print_value__unsigned(value, printer));
}
#pragma GCC diagnostic pop

/* ---- Addresses in the kernel ---- */

void emit_pointer(struct event_printer *printer, const struct print_value *value)
{
	uintptr_t address = print_term__evaluate(value->number, printer);

	if (address)
		put_prefixed_hex(&printer->out, address);
	else
		outbuf__puts(&printer->out, "(nil)");
}

static void put_function(struct event_printer *printer, u64 address, bool with_offset)
{
	const struct kernel_names *names = printer->format->names;
	unsigned long long start = address;
	char *module = NULL;
	const char *name =
		names->resolve_function ? names->resolve_function(names->context, &start, &module) : NULL;

	if (!name) {
		put_prefixed_hex(&printer->out,
				 printer->format->long_size == 4 ? (unsigned long)address : address);
		return;
	}
	outbuf__puts(&printer->out, name);
	if (with_offset) {
		outbuf__putc(&printer->out, '+');
		put_prefixed_hex(&printer->out, address - start);
	}
}

void emit_function(struct event_printer *printer, const struct print_value *value)
{
	put_function(printer, print_term__evaluate(value->number, printer), false);
}

void emit_function_and_offset(struct event_printer *printer, const struct print_value *value)
{
	put_function(printer, print_term__evaluate(value->number, printer), true);
}

void emit_kernel_string(struct event_printer *printer, const struct print_value *value)
{
	u64 address = print_term__evaluate(value->number, printer);
	const char *text = intmap__find(&printer->format->names->strings, address);

	if (text)
		outbuf__puts(&printer->out, text);
	else
		outbuf__hex(&printer->out, address, 0);
}

/* ---- Strings ---- */

static void put_string(struct event_printer *printer, const struct conversion_spec *spec, const char *text,
		       u32 len)
{
	u32 precision = spec->precision;

	if (unlikely(spec->star)) {
		precision = print_term__evaluate(spec->star, printer);
		printer->declines |= (int)precision < 0;
	}
	len = min(len, precision);
	outbuf__repeat(&printer->out, ' ', spec->width - (s64)len);
	outbuf__write(&printer->out, text, len);
	outbuf__repeat(&printer->out, ' ', -spec->width - (s64)len);
}

void emit_text(struct event_printer *printer, const struct print_value *value)
{
	put_string(printer, value->spec, value->text, value->text_len);
}

static u32 array_field__start(const struct array_field *array, const u8 *data)
{
	return array->is_dynamic ? array->base + (u16)load_number(data + array->offset, sizeof(u32)) :
				   array->offset;
}

static u32 array_field__size(const struct array_field *array, const u8 *data)
{
	return array->is_dynamic ? load_number(data + array->offset, sizeof(u32)) >> 16 : array->size;
}

/* A dynamic string, and a last field without a size, may run to the end of the event. */
void emit_string(struct event_printer *printer, const struct print_value *value)
{
	const struct array_field *array = &value->array;
	u32 start = array_field__start(array, printer->data);
	u32 room = array->is_dynamic || !array->size ? printer->size - start : array->size;
	const char *text = (const char *)printer->data + start;

	if (array->is_dynamic && !array_field__size(array, printer->data))
		printer->declines = true;
	put_string(printer, value->spec, text, strnlen(text, room));
}

void emit_choice(struct event_printer *printer, const struct print_value *value)
{
	const struct print_value *side =
		print_term__evaluate(value->number, printer) ? value->if_true : value->if_false;

	side->print(printer, side);
}

/* A name whose value is negative stands for no flag at all. Bits without a name come last, as a number. */
void emit_flags(struct event_printer *printer, const struct print_value *value)
{
	u64 bits = print_term__evaluate(value->number, printer);
	u32 separator_len = 0;

	for (const struct named_value *flag = value->names; flag < value->names + value->nr_names; flag++) {
		if ((s64)flag->value < 0 && !bits) {
			put_string(printer, value->spec, flag->name, flag->name_len);
			return;
		}
		if ((s64)flag->value > 0 && (bits & flag->value) == flag->value) {
			outbuf__write(&printer->out, value->text, separator_len);
			put_string(printer, value->spec, flag->name, flag->name_len);
			separator_len = value->text_len;
			bits &= ~flag->value;
		}
	}
	if (bits) {
		outbuf__write(&printer->out, value->text, separator_len);
		put_prefixed_hex(&printer->out, bits);
	}
}

void emit_symbol(struct event_printer *printer, const struct print_value *value)
{
	u64 number = print_term__evaluate(value->number, printer);

	for (const struct named_value *symbol = value->names; symbol < value->names + value->nr_names;
	     symbol++) {
		if (symbol->value == number) {
			put_string(printer, value->spec, symbol->name, symbol->name_len);
			return;
		}
	}
	put_prefixed_hex(&printer->out, number);
}

/* ---- Bytes ---- */

void emit_hex_bytes(struct event_printer *printer, const struct print_value *value)
{
	u32 start = array_field__start(&value->array, printer->data);
	u64 len = print_term__evaluate(value->number, printer);

	if (len > printer->size - start) {
		printer->declines = true;
		return;
	}
	for (u32 i = 0; i < len; i++) {
		outbuf__write(&printer->out, value->text, i ? value->text_len : 0);
		put_zero_padded_hex(&printer->out, printer->data[start + i], 2);
	}
}

/* Each x of the pattern stands for the next byte. */
static void put_bytes_as(struct outbuf *out, const u8 *bytes, const char *pattern)
{
	for (; *pattern; pattern++) {
		if (*pattern == 'x')
			put_zero_padded_hex(out, *bytes++, 2);
		else
			outbuf__putc(out, *pattern);
	}
}

void emit_uuid(struct event_printer *printer, const struct print_value *value)
{
	put_bytes_as(&printer->out, printer->data + value->array.offset, "xxxx-xx-xx-xx-xxxxxx");
}

void emit_mac(struct event_printer *printer, const struct print_value *value)
{
	put_bytes_as(&printer->out, printer->data + value->array.offset, "x:x:x:x:x:x");
}

void emit_ipv6(struct event_printer *printer, const struct print_value *value)
{
	put_bytes_as(&printer->out, printer->data + value->array.offset, "xx:xx:xx:xx:xx:xx:xx:xx");
}

static void put_ip_address(struct event_printer *printer, int family, const u8 *bytes)
{
	char text[INET6_ADDRSTRLEN];

	outbuf__puts(&printer->out, inet_ntop(family, bytes, text, sizeof(text)));
}

/* Of the addresses that hold an IPv4 address, the library and inet_ntop() agree only on ::ffff:a.b.c.d. */
static void put_short_ipv6(struct event_printer *printer, const u8 *bytes)
{
	static const u8 zeros[12];
	bool is_compatible = !memcmp(bytes, zeros, sizeof(zeros)) && (bytes[12] || bytes[13]);
	bool may_be_isatap = bytes[10] == 0x5e && bytes[11] == 0xfe;

	printer->declines |= is_compatible || may_be_isatap;
	put_ip_address(printer, AF_INET6, bytes);
}

void emit_ipv4(struct event_printer *printer, const struct print_value *value)
{
	put_ip_address(printer, AF_INET, printer->data + value->array.offset);
}

void emit_short_ipv6(struct event_printer *printer, const struct print_value *value)
{
	put_short_ipv6(printer, printer->data + value->array.offset);
}

void emit_socket_address(struct event_printer *printer, const struct print_value *value)
{
	const u8 *address = printer->data + value->array.offset;
	u16 family = load_number(address, sizeof(family));

	if (family == AF_INET) {
		put_ip_address(printer, AF_INET, address + offsetof(struct sockaddr_in, sin_addr));
	} else if (family == AF_INET6) {
		outbuf__putc(&printer->out, '[');
		put_short_ipv6(printer, address + offsetof(struct sockaddr_in6, sin6_addr));
		outbuf__putc(&printer->out, ']');
	} else {
		printer->declines = true;
	}
	outbuf__putc(&printer->out, ':');
	outbuf__unsigned(&printer->out,
			 ntohs(load_number(address + offsetof(struct sockaddr_in, sin_port), sizeof(u16))),
			 0);
}

/* ---- The whole event ---- */

static bool print_format__fits(const struct print_format *format, const u8 *data, u32 size)
{
	if (size < format->min_size || load_number(data, sizeof(format->type)) != format->type)
		return false;
	vec__for_each(array, &format->dynamic_fields) {
		if (array_field__start(array, data) + array_field__size(array, data) > size)
			return false;
	}
	return true;
}

/* Mends the text from `start` on, which is nearly always fine as it is. */
static void escape_in_place(struct outbuf *out, size_t start)
{
	size_t len;
	char *raw __free = NULL;

	if (out->len > start && out->data[out->len - 1] == '\n')
		out->len--;
	len = out->len - start;
	if (likely(escape__printable_prefix(out->data + start, len) == len))
		return;
	raw = xmemdup(out->data + start, len);
	out->len = start;
	outbuf__escaped_bytes(out, raw, len);
}

bool print_format__print(const struct print_format *format, const u8 *data, u32 size, struct outbuf *out)
{
	struct event_printer printer = { .format = format, .data = data, .size = size };

	if (!print_format__fits(format, data, size))
		return false;

	/*
	 * The text may have to be taken back. So it goes to the same memory as a buffer that grows, and never
	 * drains.
	 */
	if (out->cap - out->len <= USUAL_TEXT_SIZE)
		outbuf__make_room(out, USUAL_TEXT_SIZE);
	printer.out = (struct outbuf){ .data = out->data, .len = out->len, .cap = out->cap };

	for (const struct print_step *step = format->steps.at;; step++) {
		outbuf__write(&printer.out, step->text, step->text_len);
		if (!step->value.print)
			break;
		step->value.print(&printer, &step->value);
	}
	escape_in_place(&printer.out, out->len);

	out->data = printer.out.data;
	out->cap = printer.out.cap;
	if (!printer.declines)
		out->len = printer.out.len;
	return !printer.declines;
}
