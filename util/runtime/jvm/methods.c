// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/jvm/methods.h"

#define READ_INTERVAL NSEC_PER_SEC
#define MAX_METHODS (256 * 1024)
#define MAX_LINES 65536
#define MAX_LINES_IN_ALL (8 * MB)
#define MAX_SYMBOL_LENGTH 1000

#define HAS_LINE_TABLE 1
#define LONG_LINE_ENTRY 0xff

/* From this version on, no byte of a compressed number is zero. */
#define FIRST_WITHOUT_ZEROS 20
#define FIRST_CONTINUED_BYTE 192

u32 jvm_layout__read_number(const struct jvm_layout *layout, struct remote *remote, u64 *address)
{
	u32 value = 0, byte = FIRST_CONTINUED_BYTE;

	for (int shift = 0; shift < 30 && byte >= FIRST_CONTINUED_BYTE; shift += 6) {
		byte = remote__u8(remote, (*address)++);
		value += (byte - (layout->version >= FIRST_WITHOUT_ZEROS)) << shift;
	}
	return value;
}

static u32 jvm_layout__read_signed(const struct jvm_layout *layout, struct remote *remote, u64 *address)
{
	u32 value = jvm_layout__read_number(layout, remote, address);

	return value >> 1 ^ -(value & 1);
}

/* The table follows the bytecode. Most of its entries are one byte, with the steps of both columns. */
static void jvm_method__read_lines(struct jvm_method *method, const struct jvm_layout *layout,
				   struct remote *remote)
{
	u64 address = method->bytecode + method->size;
	struct jvm_line line = {};

	for (u8 byte; method->lines.nr < MAX_LINES && (byte = remote__u8(remote, address++));) {
		line.start += byte == LONG_LINE_ENTRY ? jvm_layout__read_signed(layout, remote, &address) :
							byte >> 3U;
		line.line += byte == LONG_LINE_ENTRY ? jvm_layout__read_signed(layout, remote, &address) :
						       byte & 7U;
		vec__push(&method->lines, line);
	}
}

static bool jvm_layout__append_symbol(const struct jvm_layout *layout, struct remote *remote, u64 symbol,
				      struct outbuf *text)
{
	size_t len = min(remote__u16(remote, symbol + layout->symbol_length), MAX_SYMBOL_LENGTH);
	char *bytes = len ? outbuf__append(text, len) : NULL;

	return bytes && remote__read(remote, symbol + layout->symbol_body, bytes, len) &&
	       !memchr(bytes, 0, len);
}

static u64 jvm_layout__constant(const struct jvm_layout *layout, struct remote *remote, u64 pool, u16 index)
{
	return index ? remote__u64(remote, pool + layout->pool_size + index * sizeof(u64)) : 0;
}

/* "java.util.HashMap.get", in "java/util/HashMap.java". Returns 0 for what is no method. */
static u64 jvm_layout__read_function(const struct jvm_layout *layout, struct runtime_stack *stack,
				     u64 constant)
{
	struct remote *remote = &stack->remote;
	u64 pool = remote__u64(remote, constant + layout->const_pool);
	u64 holder = remote__u64(remote, pool + layout->pool_holder);
	u16 source = remote__u16(remote, layout->pool_source_file ? pool + layout->pool_source_file :
								    holder + layout->class_source_file);
	u16 own_name = remote__u16(remote, constant + layout->const_name);
	struct outbuf name __outbuf = {}, file __outbuf = {};

	if (!jvm_layout__append_symbol(layout, remote, remote__u64(remote, holder + layout->class_name),
				       &name))
		return 0;
	if (source) {
		outbuf__write(&file, name.data, name.len);
		while (file.len && file.data[file.len - 1] != '/')
			file.len--;
		jvm_layout__append_symbol(layout, remote, jvm_layout__constant(layout, remote, pool, source),
					  &file);
	}
	for (char *slash; (slash = memchr(name.data, '/', name.len));)
		*slash = '.';
	outbuf__putc(&name, '.');
	if (!jvm_layout__append_symbol(layout, remote, jvm_layout__constant(layout, remote, pool, own_name),
				       &name) ||
	    remote->has_failed)
		return 0;
	return runtime_functions__intern(stack->functions, jvm_runtime.name, outbuf__str(&file),
					 outbuf__str(&name));
}

static void jvm_method__delete(struct jvm_method *method)
{
	if (method)
		vec__exit(&method->lines);
	free(method);
}

void jvm_methods__clear(struct jvm_methods *methods)
{
	intmap__for_each(entry, &methods->by_address)
		jvm_method__delete(entry->value);
	intmap__exit(&methods->by_address);
	methods->nr_lines = 0;
}

const struct jvm_method *jvm_methods__at(struct jvm_methods *methods, struct runtime_stack *stack,
					 u64 address)
{
	struct jvm_method *method = intmap__find(&methods->by_address, address), *replaced;
	const struct jvm_layout *layout = methods->layout;
	struct remote *remote = &stack->remote;
	u64 constant, function;

	if (method && method->read_at + READ_INTERVAL > stack->now)
		return method;
	remote->has_failed = false;
	constant = address % sizeof(u64) ? 0 : remote__u64(remote, address + layout->method_const);
	function = constant ? jvm_layout__read_function(layout, stack, constant) : 0;
	if (!function)
		return remote->refusal ? method : NULL;

	if (methods->by_address.nr == MAX_METHODS || methods->nr_lines > MAX_LINES_IN_ALL)
		jvm_methods__clear(methods);
	method = xnew(struct jvm_method);
	*method = (struct jvm_method){ .read_at = stack->now,
				       .function = function,
				       .bytecode = constant + layout->const_size,
				       .size = remote__u16(remote, constant + layout->const_code_size) };
	if (remote__u8(remote, constant + layout->const_flags) & HAS_LINE_TABLE)
		jvm_method__read_lines(method, layout, remote);
	replaced = intmap__set(&methods->by_address, address, method);
	methods->nr_lines += method->lines.nr - (replaced ? replaced->lines.nr : 0);
	jvm_method__delete(replaced);
	return method;
}

u64 jvm_method__line(const struct jvm_method *method, u64 index)
{
	struct jvm_line best = {};

	vec__for_each(line, &method->lines) {
		if (index < method->size && line->start <= index && line->start >= best.start)
			best = *line;
	}
	return runtime_function__line(method->function, best.line);
}
