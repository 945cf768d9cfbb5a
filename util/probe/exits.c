// SPDX-License-Identifier: GPL-2.0
#include "util/probe/exits.h"

#include "lib/text.h"
#include "util/annotate/disassemble.h"

/* Of the functions that one may end by calling, in all. */
#define MAX_TAIL_CALLEES 32

struct exit_search {
	struct probe_target *target;
	struct function_exits *exits;
	VEC(const struct elf_symbol *) functions; /* the first is the one that was asked about */
};

static struct error *probe_target__disassemble(struct probe_target *target, const struct elf_symbol *function,
					       struct code *code)
{
	size_t available = 0;

	*code = (struct code){ .header = target->elf->header,
			       .size = function->size,
			       .address = function->address };
	code->bytes = elf_file__bytes_at(target->elf, function->address, &available);
	if (!code->bytes || !function->size || function->size > available)
		return error__new("%s does not say where %s ends", target->name, function->name);
	TRY(code__disassemble(code, &(struct annotate_config){}));
	return code->nr_undecoded ? error__new("%s has instructions that are not known", function->name) :
				    NULL;
}

/* A jump is no tail call while the function still has a frame. */
static bool exit_search__may_leave_at(struct exit_search *search, u64 address)
{
	const struct arch *arch = search->target->arch;
	s64 offset;
	u64 reg;

	return !probe_target__frame_at(search->target, address, &reg, &offset) ||
	       (reg == (u64)arch->sp && offset == (arch->link == NO_DWARF_REG ? arch->word_size : 0));
}

static bool exit_search__follow(struct exit_search *search, const struct elf_symbol *callee)
{
	vec__for_each(function, &search->functions) {
		if ((*function)->address == callee->address)
			return true;
	}
	if (search->functions.nr > MAX_TAIL_CALLEES)
		return false;
	vec__push(&search->functions, callee);
	search->exits->has_tail_calls |= !strstr(callee->name, ".cold");
	return true;
}

static void exit_search__add_jump(struct exit_search *search, const struct instruction *jump, u64 address)
{
	const struct elf_symbol *callee = NULL;

	if (jump->refers == REFERS_TO_CODE) {
		if (jump->referred == search->functions.at[0]->address) {
			/* A conditional jump is not always taken, but then no start follows it either. */
			vec__push(&search->exits->all, (struct function_exit){ address, EXIT_RESTART });
			return;
		}
		callee = probe_target__function_at(search->target, jump->referred);
	}
	if ((callee && exit_search__follow(search, callee)) || strstr(jump->mnemonic, "notrack") ||
	    !exit_search__may_leave_at(search, address))
		return;
	search->exits->has_unknown_jumps = true;
	vec__push(&search->exits->all, (struct function_exit){ address, EXIT_JUMP });
}

static struct error *exit_search__run(struct exit_search *search)
{
	for (size_t i = 0; i < search->functions.nr; i++) {
		struct code code __cleanup(code__exit) = {};

		TRY(probe_target__disassemble(search->target, search->functions.at[i], &code));
		vec__for_each(instruction, &code.instructions) {
			u64 address = code.address + instruction->start;

			if (instruction->flow == FLOW_RETURN)
				vec__push(&search->exits->all,
					  (struct function_exit){ address, EXIT_RETURN });
			else if (instruction->flow == FLOW_JUMP)
				exit_search__add_jump(search, instruction, address);
		}
	}
	return NULL;
}

struct error *probe_target__find_exits(struct probe_target *target, const struct elf_symbol *function,
				       struct function_exits *exits)
{
	struct exit_search search = { target, exits };
	struct error *err;

	vec__push(&search.functions, function);
	err = exit_search__run(&search);
	vec__exit(&search.functions);
	return err;
}

struct error *probe_target__check_boundary(struct probe_target *target, u64 address)
{
	const struct elf_symbol *function = probe_target__function_at(target, address);
	struct code code __cleanup(code__exit) = {};
	u32 start;

	/* The kernel checks its own probes. In a stripped program there is nothing to check against. */
	if (target->is_kernel || !function || function->address == address)
		return NULL;
	TRY(probe_target__disassemble(target, function, &code));
	start = code.instructions.at[code__find(&code, address - function->address)].start;
	if (function->address + start == address)
		return NULL;
	return error__hint(error__new("%s+%" PRIu64 " is within an instruction, which a probe would corrupt",
				      function->name, address - function->address),
			   "That instruction starts at %s+%u.", function->name, start);
}
