// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/jit-dump.h"

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/intmap.h"
#include "lib/text.h"

#define MAGIC 0x4a695444
#define JIT_DUMP_HEADER_SIZE 40
#define FLAG_COUNTS_CYCLES 1
#define RECORD_PREFIX_SIZE 16
#define SAME_FILE "\xff"

/* V8, which this padding gives away, adds the size of an ELF header to the address of every line. */
#define V8_PADDING 0xdeadbeef
#define V8_LINE_SHIFT 0x40

enum { CODE_LOAD, CODE_MOVE, CODE_LINES, CODE_CLOSE, CODE_UNWIND_TABLE };

struct jitdump_parser {
	struct jit_dump *dump;
	bool is_v8;
	struct intmap lines;	/* to the struct cursor of those that await their function, by its address */
	struct cursor eh_frame; /* for the next function */
};

bool path__is_jit_dump(const char *path)
{
	const char *name = path__basename(path), *end;

	if (!text__starts_with(name, "jit-"))
		return false;
	name += strlen("jit-");
	end = name + strspn(name, "0123456789");
	return end > name && (text__equals(end, ".dump") || text__equals(end, ".dump (deleted)"));
}

static bool jitdump_parser__read_header(struct jitdump_parser *parser, struct cursor *in)
{
	struct jit_dump *dump = parser->dump;
	u32 magic = cursor__u32(in);

	in->swap = magic != MAGIC;
	cursor__skip(in, sizeof(u32)); /* the version */
	dump->header_size = cursor__u32(in);
	dump->elf_machine = cursor__u32(in);
	parser->is_v8 = cursor__u32(in) == V8_PADDING;
	dump->pid = (s32)cursor__u32(in);
	dump->start_time = cursor__u64(in);
	dump->counts_cycles = cursor__u64(in) & FLAG_COUNTS_CYCLES;
	cursor__skip(in, (u64)dump->header_size - JIT_DUMP_HEADER_SIZE);
	return !in->overrun && (magic == MAGIC || magic == __builtin_bswap32(MAGIC));
}

/* Loads and moves both start with the pid, the tid, and an address that the next field repeats. */
static u64 cursor__first_address(struct cursor *in)
{
	cursor__skip(in, 2 * sizeof(u32) + sizeof(u64));
	return cursor__u64(in);
}

/* V8 calls a function "KIND:NAME FILE:LINE:COLUMN". */
static const char *script_of(const char *name, struct arena *arena)
{
	const char *file = strrchr(name, ' '), *end = name + strlen(name);

	file = strstr(name, " /") ?: file;
	for (int i = 0; i < 2 && file && end; i++)
		end = memrchr(file, ':', end - file);
	return file && end ? arena__strndup(arena, file + 1, end - file - 1) : NULL;
}

static void jitdump_parser__read_load(struct jitdump_parser *parser, struct cursor *in, u64 time)
{
	struct jit_dump *dump = parser->dump;
	u64 address = cursor__first_address(in);
	struct cursor *lines __free = intmap__remove(&parser->lines, address);
	struct jit_function function = { .line_base = address + (parser->is_v8 ? V8_LINE_SHIFT : 0) };

	function.size = cursor__u64(in);
	function.index = cursor__u64(in);
	function.name = cursor__cstr(in);
	function.lines = lines ? *lines : cursor__over(NULL, 0);
	function.eh_frame = parser->eh_frame;
	parser->eh_frame = cursor__over(NULL, 0);
	function.script = lines && parser->is_v8 ? script_of(function.name, &dump->arena) : NULL;

	/* The name may be padded, so the code is found from the end. */
	if (!cursor__has_array(in, function.size, 1)) {
		cursor__fail(in);
	} else if (function.size) {
		function.offset = (const char *)in->end - function.size - dump->bytes.data;
		vec__push(&dump->placements, (struct jit_placement){ time, address, 0, dump->functions.nr });
		vec__push(&dump->functions, function);
	}
}

static void jitdump_parser__read_move(struct jitdump_parser *parser, struct cursor *in, u64 time)
{
	struct jit_placement move = { .time = time, .moved_from = cursor__first_address(in) };

	move.address = cursor__u64(in);
	if (!in->overrun && move.moved_from)
		vec__push(&parser->dump->placements, move);
}

static void jitdump_parser__read_lines(struct jitdump_parser *parser, struct cursor *in)
{
	u64 address = cursor__u64(in);

	cursor__skip(in, sizeof(u64)); /* their number; the padding after the last is too short for another */
	free(intmap__set(&parser->lines, address, xmemdup(in, sizeof(*in))));
}

/* The table is followed by an index, which we have no use for. */
static void jitdump_parser__read_unwind_table(struct jitdump_parser *parser, struct cursor *in)
{
	u64 size = cursor__u64(in), index_size = cursor__u64(in);

	cursor__skip(in, sizeof(u64)); /* how much of it the process has mapped */
	if (size > index_size)
		parser->eh_frame = cursor__slice(in, size - index_size);
}

static bool jitdump_parser__read_record(struct jitdump_parser *parser, struct cursor *in)
{
	struct jit_dump *dump = parser->dump;
	u32 kind = cursor__u32(in), size = cursor__u32(in);
	u64 time = cursor__u64(in);
	struct cursor body;

	dump->is_damaged |= !in->overrun && size < RECORD_PREFIX_SIZE;
	body = cursor__slice(in, (u64)size - RECORD_PREFIX_SIZE);
	if (in->overrun)
		return false;

	if (kind == CODE_LOAD)
		jitdump_parser__read_load(parser, &body, time);
	else if (kind == CODE_MOVE)
		jitdump_parser__read_move(parser, &body, time);
	else if (kind == CODE_LINES)
		jitdump_parser__read_lines(parser, &body);
	else if (kind == CODE_UNWIND_TABLE)
		jitdump_parser__read_unwind_table(parser, &body);
	if (kind == CODE_LOAD || kind == CODE_MOVE)
		dump->nr_used = (const char *)in->next - dump->bytes.data;
	dump->is_damaged |= body.overrun;
	return true;
}

void jit_dump__parse(struct jit_dump *dump)
{
	struct cursor in = cursor__over(dump->bytes.data, dump->bytes.len);
	struct jitdump_parser parser = { .dump = dump };

	if (!jitdump_parser__read_header(&parser, &in)) {
		dump->is_damaged = dump->bytes.len >= JIT_DUMP_HEADER_SIZE;
		return;
	}
	while (jitdump_parser__read_record(&parser, &in))
		continue;
	intmap__delete_items(&parser.lines, NULL);
}

void jit_dump__delete(struct jit_dump *dump)
{
	if (!dump)
		return;
	outbuf__exit(&dump->bytes);
	vec__exit(&dump->functions);
	vec__exit(&dump->placements);
	arena__exit(&dump->arena);
	free(dump);
}

static int compare_with_code(const void *key, const void *item)
{
	const struct jit_function *function = item;
	u64 offset = *(const u64 *)key;

	return offset < function->offset ? -1 : offset - function->offset >= function->size;
}

const struct jit_function *jit_dump__function_at(const struct jit_dump *dump, u64 offset)
{
	if (!dump->functions.nr)
		return NULL;
	return bsearch(&offset, dump->functions.at, dump->functions.nr, sizeof(*dump->functions.at),
		       compare_with_code);
}

/*
 * The V8 of Node 20 writes a file's name from memory that it has freed, NULs and all. This steps to the next
 * address within the function, and returns whether the name had ended where it seemed to.
 */
static bool jit_function__find_next_line(struct jit_function *function)
{
	struct cursor *in = &function->lines;
	size_t left = cursor__left(in);

	for (; cursor__left(in) >= sizeof(u64); cursor__skip(in, 1)) {
		struct cursor peek = *in;

		if (cursor__u64(&peek) - function->line_base <= function->size)
			break;
	}
	return cursor__left(in) == left;
}

bool jit_function__next_line(struct jit_function *function, struct jit_line *line)
{
	struct cursor *in = &function->lines;
	const char *file;

	line->start = cursor__u64(in) - function->line_base;
	line->line = cursor__u32(in);
	cursor__skip(in, sizeof(u32)); /* the column */
	file = cursor__cstr(in);
	if (function->script &&
	    (!jit_function__find_next_line(function) || !*file || escape__is_needed(file)))
		line->file = function->script;
	else if (*file && !text__equals(file, SAME_FILE))
		line->file = file;
	return !in->overrun && line->file;
}

/* The code before the first line, which is the prologue, counts as part of that. */
bool jit_function__find_line(const struct jit_function *function, u64 distance, struct jit_line *found)
{
	struct jit_function rest = *function;

	*found = (struct jit_line){};
	for (struct jit_line line = {}; jit_function__next_line(&rest, &line);) {
		if (!found->file ||
		    (line.start <= distance && (line.start >= found->start || found->start > distance)))
			*found = line;
	}
	return found->file;
}
