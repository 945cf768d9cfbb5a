// SPDX-License-Identifier: GPL-2.0
#include "util/spans/stacks.h"

#include "lib/file.h"
#include "util/symbol/inventory.h"

#define X86_CALL 0xe8
#define ARM64_CALL 0x25 /* in the top six bits */

/* The function that the instruction before a return address calls, if it names one. */
static const struct symbol *location__callee(const struct location *location)
{
	const struct elf_file *file =
		location->object->kind == OBJECT_FILE ? object__elf_file(location->object) : NULL;
	u64 after = location->offset + 1, target;
	const struct symbol *callee;
	size_t available = 0;
	const u8 *code = file ? object__bytes(location->object, after - 5, &available) : NULL;
	s32 word;

	if (!code || available < 5)
		return NULL;
	memcpy(&word, code + 1, sizeof(word));
	if (file->header.e_machine == EM_X86_64 && *code == X86_CALL)
		target = after + word;
	else if (file->header.e_machine == EM_AARCH64 && (u32)word >> 26 == ARM64_CALL)
		target = after - 4 + ((s32)((u32)word << 6) >> 4);
	else
		return NULL;
	callee = object__find_symbol(location->object, target);
	return callee && callee->start == target && !strchr(callee->name, '@') ? callee : NULL;
}

/* As "f" and "f.cold" are. */
static bool are_one_function(const struct symbol *a, const struct symbol *b)
{
	size_t len = strlen(a->raw_name);

	return !strncmp(a->raw_name, b->raw_name, len) && (!b->raw_name[len] || b->raw_name[len] == '.');
}

void stack__name(struct frames *frames, u32 stack, stack_name_vec *names)
{
	const struct symbol *inner = NULL;

	stack__for_each_frame(id, frames, stack) {
		const struct frame *frame = frames__frame(frames, id);
		const struct location *location = frames__location(frames, frame->location);
		bool is_in_kernel = frame->cpumode == PERF_RECORD_MISC_KERNEL;
		struct named_frames named =
			frames__name(frames, id, (struct naming){ !is_in_kernel, !is_in_kernel });
		const struct symbol *callee = inner && location->object && frame->kind == FRAME_UNWOUND ?
						      location__callee(location) :
						      NULL;

		if (callee && !are_one_function(callee, inner))
			vec__push(names, (struct stack_name){ { callee->name } });
		inner = named.symbol;
		for (u32 level = 0; level < named.nr; level++) {
			struct stack_name name = { named_frames__at(&named, level), is_in_kernel };

			name.frame.name = name.frame.name	   ?:
						  location->object ? location->object->short_name :
								     "[unknown]";
			vec__push(names, name);
		}
	}
}

void stack_names__print(const stack_name_vec *names, size_t first, size_t max_nr, int indent,
			struct outbuf *out)
{
	for (size_t i = first; i < names->nr && i - first < max_nr; i++) {
		const struct named_frame *frame = &names->at[i].frame;

		outbuf__printf(out, "%*s%s", indent, "", frame->name);
		if (frame->file)
			outbuf__printf(out, " (%s:%u)", path__basename(frame->file), frame->line);
		outbuf__putc(out, '\n');
	}
}

const char *frames__function(struct frames *frames, u32 frame)
{
	const struct symbol *symbol = frames__symbol(frames, frames__frame(frames, frame)->location);

	return symbol ? symbol->name : "";
}

char *frames__describe(struct frames *frames, u32 id, const char *separator)
{
	const struct frame *frame = frames__frame(frames, id);
	const struct symbol *symbol = frames__symbol(frames, frame->location);
	u64 offset;

	if (!symbol)
		return xasprintf("%#" PRIx64, frame->address);
	offset = frames__location(frames, frame->location)->offset - symbol->start;
	return separator && offset ? xasprintf("%s%s%" PRIx64, symbol->name, separator, offset) :
				     xstrdup(symbol->name);
}
