// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/python/codes.h"

#include "lib/bisect.h"
#include "lib/hash.h"

#define CHECK_INTERVAL (4 * NSEC_PER_MSEC)
#define RESTLESS_NSEC NSEC_PER_SEC
#define MAX_CODES (64 * 1024)
#define MAX_TABLE_BYTES (32 * MB)
#define MAX_CODE_SIZE (4 * MB)
#define MAX_HASHED_BYTES 256
#define MAX_DISCOVERY_DISTANCE (4 * KB)

#define TYPE_NAME 24
#define BYTES_HEADER 32
#define STRING_STATE 32
#define STRING_IS_COMPACT 0x20
#define STRING_IS_ASCII 0x40

/* CO_GENERATOR, CO_COROUTINE and CO_ASYNC_GENERATOR */
#define GENERATOR_FLAGS 0x2a0

/* 3.14 tags its references. */
#define REFERENCE_TAGS UINT64_C(3)

void python_codes__clear(struct python_codes *codes)
{
	vec__for_each(code, &codes->all) {
		vec__exit(&(*code)->lines);
		free(*code);
	}
	vec__exit(&codes->all);
	vec__exit(&codes->by_bytecode);
	intmap__exit(&codes->by_address);
	codes->nr_table_bytes = 0;
}

bool python_codes__are_full(const struct python_codes *codes)
{
	return codes->all.nr >= MAX_CODES || codes->nr_table_bytes >= MAX_TABLE_BYTES;
}

/* A freed object has the allocator's pointer, or zero, in place of its count. An immortal one has 32 bits. */
static bool remote__has_live_object(struct remote *remote, u64 address)
{
	u64 count = remote__u64(remote, address);

	return count && (count < BIT(21) || !remote__read(remote, count, &(u8){ 0 }, 1));
}

/* By its name, since a program that embeds Python may have its own copy of the type. */
static bool python_codes__is_code(struct python_codes *codes, struct remote *remote, u64 address)
{
	u64 type = remote__u64(remote, address + PYTHON_OBJECT_TYPE);
	char name[sizeof("code") + 1];

	if (!codes->type &&
	    text__equals(remote__string(remote, remote__u64(remote, type + TYPE_NAME), name, sizeof(name)),
			 "code"))
		codes->type = type;
	return type && type == codes->type && remote__has_live_object(remote, address);
}

struct python_string {
	u64 chars, length;
	u8 width; /* 0 for what is no string */
};

static struct python_string python_string__at(const struct python_layout *layout, struct remote *remote,
					      u64 address)
{
	u8 state = remote__u8(remote, address + STRING_STATE), width = state >> 2 & 7;

	if (!(state & STRING_IS_COMPACT) || (width != 1 && width != 2 && width != 4))
		return (struct python_string){};
	return (struct python_string){ address + (state & STRING_IS_ASCII ? layout->ascii_header :
									    layout->unicode_header),
				       remote__u64(remote, address + PYTHON_OBJECT_SIZE), width };
}

/* Of its end, where two paths differ most. */
static u64 python_layout__hash_string(const struct python_layout *layout, struct remote *remote, u64 address)
{
	struct python_string string = python_string__at(layout, remote, address);
	u64 size = string.length * string.width, nr = min(size, MAX_HASHED_BYTES);
	u8 bytes[MAX_HASHED_BYTES];

	remote__read(remote, string.chars + size - nr, bytes, nr);
	return hash__bytes(bytes, nr);
}

static struct python_code_identity python_code_identity__read(const struct python_layout *layout,
							      struct remote *remote, u64 address)
{
	struct python_code_identity identity = {
		.name = remote__u64(remote, address + layout->code.name),
		.file = remote__u64(remote, address + layout->code.file),
		.line_table = remote__u64(remote, address + layout->code.line_table),
		.first_line = remote__s32(remote, address + layout->code.first_line),
		.bytecode = address + layout->code.bytecode,
		.size = remote__u64(remote, address + PYTHON_OBJECT_SIZE) * 2,
	};

	identity.name_hash = python_layout__hash_string(layout, remote, identity.name);
	identity.file_hash = python_layout__hash_string(layout, remote, identity.file);
	identity.line_table_size = remote__u64(remote, identity.line_table + PYTHON_OBJECT_SIZE);
	if (layout->minor < PYTHON_INLINES_CALLS) {
		u64 bytes = remote__u64(remote, identity.bytecode);

		identity.bytecode = bytes + BYTES_HEADER;
		identity.size = remote__u64(remote, bytes + PYTHON_OBJECT_SIZE);
	}
	return identity;
}

static bool python_layout__read_string(const struct python_layout *layout, struct remote *remote, u64 address,
				       struct outbuf *text)
{
	struct python_string string = python_string__at(layout, remote, address);

	remote__append_text(remote, string.chars, string.length, string.width, text);
	return string.width;
}

/* How many of the codes start at or before the pointer. */
static size_t python_codes__rank(const struct python_codes *codes, u64 pointer)
{
	return bisect(i, codes->by_bytecode.nr, codes->by_bytecode.at[i]->identity.bytecode <= pointer);
}

/* The code takes the place of any that it overlaps. */
static void python_codes__index(struct python_codes *codes, struct python_code *code)
{
	typeof(codes->by_bytecode) *sorted = &codes->by_bytecode;
	size_t first = python_codes__rank(codes, code->address);
	size_t end = python_codes__rank(codes, code->identity.bytecode + code->identity.size);

	first -= first && python_code__holds(sorted->at[first - 1], code->address + 2);
	vec__reserve(sorted, 1);
	memmove(sorted->at + first + 1, sorted->at + end, (sorted->nr - end) * sizeof(struct python_code *));
	sorted->nr += 1 - (end - first);
	sorted->at[first] = code;
}

static struct python_code *python_codes__read(struct python_codes *codes, struct runtime_stack *stack,
					      u64 address, const struct python_code_identity *identity)
{
	struct outbuf name __outbuf = {}, file __outbuf = {}, table __outbuf = {};
	const struct python_layout *layout = codes->layout;
	struct remote *remote = &stack->remote;
	struct python_code *code;

	if (python_codes__are_full(codes))
		return NULL;
	remote__read_all(remote, identity->line_table + BYTES_HEADER, identity->line_table_size,
			 MAX_CODE_SIZE, &table);
	codes->nr_table_bytes += table.len;
	if (identity->size > MAX_CODE_SIZE || identity->bytecode > INT64_MAX ||
	    !python_layout__read_string(layout, remote, identity->name, &name) ||
	    !python_layout__read_string(layout, remote, identity->file, &file) || remote->has_failed)
		return NULL;

	code = xnew(struct python_code);
	*code = (struct python_code){
		.address = address,
		.identity = *identity,
		.replaced_at = intmap__find(&codes->by_address, address) ? stack->now : 0,
		.function = runtime_functions__intern(stack->functions, python_runtime.name,
						      outbuf__str(&file), outbuf__str(&name)),
		.is_generator = remote__s32(remote, address + layout->code.flags) & GENERATOR_FLAGS,
	};
	python_lines__parse(&code->lines, cursor__over(table.data, table.len), layout->minor,
			    (s32)identity->first_line);
	vec__push(&codes->all, code);
	intmap__set(&codes->by_address, address, code);
	if (layout->minor >= PYTHON_INLINES_CALLS) {
		code->frame_size =
			layout->frame.locals +
			sizeof(u64) * ((u64)remote__s32(remote, address + layout->code.stack_size) +
				       remote__s32(remote, address + layout->code.nr_locals));
		python_codes__index(codes, code);
	}
	return code;
}

struct python_code *python_codes__at(struct python_codes *codes, struct runtime_stack *stack, u64 address)
{
	struct python_code *code = intmap__find(&codes->by_address, address);
	struct remote *remote = &stack->remote;
	struct python_code_identity identity;

	/* Where code has just been replaced, it is likely to be replaced again. */
	if (code && (s64)(stack->now - code->checked_at) <
			    (code->replaced_at + RESTLESS_NSEC > stack->now ? 1 : (s64)CHECK_INTERVAL))
		return code;

	/* Code that has been freed since the sample, or whose process has ended, is still what ran. */
	if (!python_codes__is_code(codes, remote, address))
		return code && (remote->refusal ||
				code->checked_at + 4 * CHECK_INTERVAL > stack->sampled_at) ?
			       code :
			       NULL;
	remote->has_failed = false;
	identity = python_code_identity__read(codes->layout, remote, address);
	if (code && remote->refusal)
		return code;
	if (!code || memcmp(&identity, &code->identity, sizeof(identity)) != 0)
		code = python_codes__read(codes, stack, address, &identity);
	if (code)
		code->checked_at = stack->now;
	return code;
}

struct python_code *python_codes__of_frame(struct python_codes *codes, struct runtime_stack *stack, u64 frame)
{
	return python_codes__at(codes, stack,
				remote__u64(&stack->remote, frame + codes->layout->frame.code) &
					~REFERENCE_TAGS);
}

struct python_code *python_codes__around(struct python_codes *codes, struct runtime_stack *stack, u64 pointer)
{
	size_t rank = python_codes__rank(codes, pointer);
	struct python_code *code = rank ? codes->by_bytecode.at[rank - 1] : NULL;

	if (!code || !python_code__holds(code, pointer))
		return NULL;
	code = python_codes__at(codes, stack, code->address);
	return code && python_code__holds(code, pointer) ? code : NULL;
}

struct python_code *python_codes__discover(struct python_codes *codes, struct runtime_stack *stack,
					   u64 pointer)
{
	u64 last = (pointer - codes->layout->code.bytecode) & ~(sizeof(u64) - 1), type;

	if (!codes->type || (pointer & 1))
		return NULL;
	for (u64 address = last; last - address < MAX_DISCOVERY_DISTANCE; address -= sizeof(u64)) {
		if (!remote__read(&stack->remote, address + PYTHON_OBJECT_TYPE, &type, sizeof(type)))
			break;
		if (type == codes->type) {
			struct python_code *code = python_codes__at(codes, stack, address);

			return code && python_code__holds(code, pointer) ? code : NULL;
		}
	}
	return NULL;
}
