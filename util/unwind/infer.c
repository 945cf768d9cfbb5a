// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/infer.h"

#include "util/unwind/x86-decode.h"

#define MAX_INSTRUCTIONS 4096
#define MAX_BRANCHES 256
#define MAX_PUSHES 16
#define MAX_CALL_SIZE 7

#define WORD 8
#define CALL_ALIGNMENT 16
#define FUNCTION_ALIGNMENT 16
#define ARGUMENT_REGS 0x3c6 /* rcx, rdx, rsi, rdi, r8 and r9 */

/* In terms of the registers at the start: one of them plus an offset, or what the stack has there. */
struct stack_value {
	enum { UNKNOWN, SUM, LOADED } kind;
	u8 base;
	s64 offset;
};

/* One way through the code. */
struct code_path {
	u64 offset;
	struct stack_value regs[X86_NR_REGS];
	struct stack_value sp_at_call; /* of the last call on the way */
	struct {
		struct stack_value slot, value;
	} pushes[MAX_PUSHES];
	size_t nr_pushes;
};

struct return_search {
	struct object *object;
	VEC(struct code_path) waiting;
	u64_vec targets; /* of the jumps that have been followed */
	size_t nr_instructions;
};

enum path_outcome { GOES_ON, RETURNS, LEADS_NOWHERE };

static const u8 dwarf_numbers[X86_NR_REGS] = { 0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15 };

static struct stack_value stack_value__plus(struct stack_value value, s64 offset)
{
	return value.kind == SUM ? (struct stack_value){ SUM, value.base, value.offset + offset } :
				   (struct stack_value){};
}

static struct stack_value code_path__load(const struct code_path *path, struct stack_value slot)
{
	if (slot.kind != SUM)
		return (struct stack_value){};
	for (size_t i = path->nr_pushes; i--;) {
		if (path->pushes[i].slot.base == slot.base && path->pushes[i].slot.offset == slot.offset)
			return path->pushes[i].value;
	}
	return (struct stack_value){ LOADED, slot.base, slot.offset };
}

static void code_path__push(struct code_path *path, struct stack_value value)
{
	struct stack_value slot = path->regs[X86_RSP] = stack_value__plus(path->regs[X86_RSP], -WORD);

	/* A function saves registers first. What it pushes later are arguments. */
	if (slot.kind == SUM && path->nr_pushes < MAX_PUSHES) {
		path->pushes[path->nr_pushes].slot = slot;
		path->pushes[path->nr_pushes++].value = value;
	}
}

static void code_path__pop(struct code_path *path, u8 reg)
{
	struct stack_value value = code_path__load(path, path->regs[X86_RSP]);

	path->regs[X86_RSP] = stack_value__plus(path->regs[X86_RSP], WORD);
	path->regs[reg] = value;
}

/* Only the stack pointer and the frame pointer are followed closely enough to be a source. */
static void code_path__move(struct code_path *path, u8 to, u8 from, s64 offset)
{
	if (to == X86_RSP || to == X86_RBP)
		path->regs[to] = from == X86_RSP || from == X86_RBP ?
					 stack_value__plus(path->regs[from], offset) :
					 (struct stack_value){};
}

/* Applies what the instruction does to the stack. */
static void code_path__apply(struct code_path *path, const struct x86_instruction *insn)
{
	struct stack_value *sp = &path->regs[X86_RSP];
	bool names_sp = !insn->is_memory && insn->rm == X86_RSP;
	u8 operation = insn->reg & 7;

	switch (insn->opcode) {
	case 0x50 ... 0x57: /* push */
		code_path__push(path, path->regs[insn->rm]);
		break;
	case 0x68:
	case 0x6a:
	case 0x9c:
		code_path__push(path, (struct stack_value){});
		break;
	case 0xff:
		if (operation == 6)
			code_path__push(path, (struct stack_value){});
		break;
	case 0x58 ... 0x5f: /* pop */
		code_path__pop(path, insn->rm);
		break;
	case 0x8f:
	case 0x9d:
		*sp = stack_value__plus(*sp, WORD);
		break;
	case 0xc9: /* leave */
		code_path__move(path, X86_RSP, X86_RBP, 0);
		code_path__pop(path, X86_RBP);
		break;
	case 0x81: /* add, sub and others, with a constant */
	case 0x83:
		if (names_sp && operation != 7)
			*sp = operation % 5 ?
				      (struct stack_value){} :
				      stack_value__plus(*sp, operation ? -insn->immediate : insn->immediate);
		break;
	case 0x01: /* add, and, sub, with a register */
	case 0x21:
	case 0x29:
		*sp = names_sp ? (struct stack_value){} : *sp;
		break;
	case 0x89: /* mov */
		if (!insn->is_memory)
			code_path__move(path, insn->rm, insn->reg, 0);
		break;
	case 0x8b:
		code_path__move(path, insn->reg, insn->is_memory ? X86_NO_BASE : insn->rm, 0);
		break;
	case 0x8d: /* lea */
		code_path__move(path, insn->reg, insn->rm, insn->displacement);
		break;
	}
}

static bool x86_instruction__is_call(const struct x86_instruction *insn)
{
	return insn->opcode == 0xe8 || (insn->opcode == 0xff && (insn->reg & 7) == 2);
}

/*
 * An indirect jump may be that of a switch. It is a tail call if it goes through the GOT, if saved registers
 * have been taken back on the way, or if it is all of a function that calls one of its arguments.
 */
static bool code_path__ends_in_call(const struct code_path *path, const struct x86_instruction *jump,
				    u64 offset)
{
	bool is_tail_call = jump->rm == X86_RIP || (!jump->is_memory && (ARGUMENT_REGS & BIT(jump->rm)) &&
						    offset % FUNCTION_ALIGNMENT == 0);

	for (unsigned int reg = 0; reg < X86_NR_REGS; reg++)
		is_tail_call |= path->regs[reg].kind == LOADED &&
				(arch_x86_64.callee_saved & BIT(dwarf_numbers[reg]));
	return is_tail_call;
}

static void return_search__branch(struct return_search *search, const struct code_path *path, s64 distance)
{
	vec__for_each(target, &search->targets) {
		if (*target == path->offset + distance)
			return;
	}
	if (search->targets.nr == MAX_BRANCHES)
		return;
	vec__push(&search->targets, path->offset + distance);
	vec__push(&search->waiting, *path);
	vec__last(&search->waiting).offset += distance;
}

static enum path_outcome return_search__step(struct return_search *search, struct code_path *path)
{
	size_t available = 0;
	const u8 *code = object__bytes(search->object, path->offset, &available);
	struct cursor in = cursor__over(code, code ? available : 0);
	struct x86_instruction insn;

	if (++search->nr_instructions > MAX_INSTRUCTIONS || !x86_instruction__read(&insn, &in))
		return LEADS_NOWHERE;
	path->offset += in.next - code;
	code_path__apply(path, &insn);
	if (x86_instruction__is_call(&insn))
		path->sp_at_call = path->regs[X86_RSP];

	switch (insn.opcode) {
	case 0xc2:
	case 0xc3:
		return RETURNS;
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
	case X86_TWO_BYTES + 0x80 ... X86_TWO_BYTES + 0x8f:
		return_search__branch(search, path, insn.immediate);
		return GOES_ON;
	case 0xe9:
	case 0xeb:
		return_search__branch(search, path, insn.immediate);
		return LEADS_NOWHERE;
	case 0xff:
		if ((insn.reg & 7) != 4)
			return GOES_ON;
		return code_path__ends_in_call(path, &insn, path->offset - (in.next - code)) ? RETURNS :
											       LEADS_NOWHERE;
	case 0xcc: /* int3, hlt and ud2 */
	case 0xf4:
	case X86_TWO_BYTES + 0x0b:
		return LEADS_NOWHERE;
	default:
		return GOES_ON;
	}
}

static void inferred_row__restore(struct inferred_row *row, u8 dwarf_number, s64 from_cfa)
{
	row->restores[row->nr_restores++] = (struct operand){
		.target = dwarf_number, .base = BASE_CFA, .is_address = true, .offset = (s32)from_cfa
	};
}

/*
 * The path is at a return. One that has run on from a call that never returns, into the next function, gives
 * itself away: the stack was not aligned at that call.
 */
static bool inferred_row__from_path(struct inferred_row *row, const struct code_path *path)
{
	struct stack_value sp = path->regs[X86_RSP], cfa = stack_value__plus(sp, WORD);

	if (code_path__load(path, sp).kind != LOADED || cfa.offset < WORD || cfa.offset > INT32_MAX)
		return false;
	if (path->sp_at_call.kind == SUM && path->sp_at_call.base == cfa.base &&
	    (cfa.offset - path->sp_at_call.offset) % CALL_ALIGNMENT)
		return false;

	*row = (struct inferred_row){ .cfa = { .base = dwarf_numbers[cfa.base], .offset = (s32)cfa.offset } };
	inferred_row__restore(row, arch_x86_64.pc, -WORD);
	for (unsigned int reg = 0; reg < X86_NR_REGS; reg++) {
		struct stack_value value = path->regs[reg];

		if (value.kind == LOADED && value.base == cfa.base &&
		    (arch_x86_64.callee_saved & BIT(dwarf_numbers[reg])))
			inferred_row__restore(row, dwarf_numbers[reg], value.offset - cfa.offset);
	}
	return true;
}

static void return_search__exit(struct return_search *search)
{
	vec__exit(&search->waiting);
	vec__exit(&search->targets);
}

bool inferred_row__find(struct inferred_row *row, struct object *object, u64 offset, bool follows_call)
{
	struct return_search search __cleanup(return_search__exit) = { .object = object };
	struct code_path path = { .offset = offset };

	for (unsigned int reg = 0; reg < X86_NR_REGS; reg++)
		path.regs[reg] = (struct stack_value){ SUM, reg };
	if (follows_call)
		path.sp_at_call = path.regs[X86_RSP];

	vec__push(&search.waiting, path);
	while (search.waiting.nr) {
		enum path_outcome step;

		path = search.waiting.at[--search.waiting.nr];
		while ((step = return_search__step(&search, &path)) == GOES_ON)
			continue;
		if (step == RETURNS && inferred_row__from_path(row, &path))
			return true;
	}
	return false;
}

bool x86_code__follows_call(struct object *object, u64 offset)
{
	for (size_t size = 2, available; size <= MAX_CALL_SIZE; size++) {
		const u8 *code = object__bytes(object, offset - size, &available);
		struct cursor in = cursor__over(code, code && available >= size ? size : 0);
		struct x86_instruction insn;

		if (x86_instruction__read(&insn, &in) && !cursor__left(&in) &&
		    x86_instruction__is_call(&insn))
			return true;
	}
	return false;
}
