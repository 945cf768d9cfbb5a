// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/instructions.h"

#include "util/annotate/disassemble.h"
#include "util/ui/script/frame-text.h"

void sampled_instructions__exit(struct sampled_instructions *table)
{
	vec__for_each(instruction, &table->by_frame)
		free(instruction->text);
	vec__exit(&table->by_frame);
	error__delete(take(table->failure));
}

/* A direct branch's target goes by its name, if it has one. */
static char *instruction__text(const struct instruction *instruction, const struct resolved_sample *resolved)
{
	struct frames *frames = resolved->frames;
	struct outbuf text __outbuf = {};
	bool has_target = instruction->refers == REFERS_TO_CODE;

	outbuf__puts(&text, instruction->mnemonic);
	if (has_target || *instruction->operands)
		outbuf__printf(&text, " %s", instruction->operands);
	if (has_target) {
		u32 target = resolved_sample__frame_at(resolved, instruction->referred);

		if (frames__symbol(frames, frames__frame(frames, target)->location))
			frame__print_symbol(frames, target, true, &text);
		else
			outbuf__printf(&text, "%#" PRIx64, instruction->referred);
	}
	return outbuf__detach(&text);
}

static struct error *sampled_instructions__decode(struct sampled_instructions *table,
						  const struct resolved_sample *resolved, u32 id,
						  struct sampled_instruction *found)
{
	const struct frame *frame = frames__frame(resolved->frames, id);
	struct code code __cleanup(code__exit) = { .wants_first_only = true };

	if (!frame->map)
		return NULL;
	code.size = min(code__locate(&code, frame->map->object, map__offset(frame->map, frame->address)),
			MAX_INSTRUCTION_SIZE);
	if (!code.size) {
		table->unreadable = table->unreadable ?: frame->map->object;
		return NULL;
	}
	code.address = frame->address;
	TRY(code__disassemble(&code, &(struct annotate_config){}));
	if (code.nr_undecoded)
		return error__hint(error__new("capstone does not know them"), "Install binutils.");

	found->size = code.instructions.at[0].size;
	memcpy(found->bytes, code.bytes, found->size);
	found->text = instruction__text(code.instructions.at, resolved);
	return NULL;
}

const struct sampled_instruction *sampled_instructions__at(struct sampled_instructions *table,
							   const struct resolved_sample *resolved, u32 frame)
{
	struct sampled_instruction *found = vec__slot(&table->by_frame, frame);

	if (!found->is_looked_up)
		table->failure = error__first(table->failure,
					      sampled_instructions__decode(table, resolved, frame, found));
	found->is_looked_up = true;
	return found;
}

const u8 *sampled_instructions__bytes(struct sampled_instructions *table,
				      const struct resolved_sample *resolved, u32 *size)
{
	const struct traced *traced = resolved->traced;
	const struct sampled_instruction *sampled =
		traced ? NULL : sampled_instructions__find(table, resolved);

	*size = traced ? traced->insn_len : sampled->size;
	return traced ? traced->insn : sampled->bytes;
}

void sampled_instructions__warn(struct sampled_instructions *table, struct log *log)
{
	if (table->unreadable)
		log__warning(log, "some instructions are not shown: the code of %s was not found",
			     table->unreadable->name);
	log__error(log, LOG_LEVEL_WARNING,
		   error__prefix(take(table->failure), "some instructions are not shown"));
}
