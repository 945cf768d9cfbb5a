// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/rules.h"

#include <dwarf.h>

static const struct rule *rule__of_kind(enum rule_kind kind)
{
	static const struct rule plain[] = {
		[RULE_SIGNAL_RETURN] = { RULE_SIGNAL_RETURN }, [RULE_PLT] = { RULE_PLT },
		[RULE_OUTERMOST] = { RULE_OUTERMOST },	       [RULE_NO_CFI] = { RULE_NO_CFI },
		[RULE_NO_OBJECT] = { RULE_NO_OBJECT },
	};

	return &plain[kind];
}

static bool fits_offset(Dwarf_Word number)
{
	return (s64)number == (s32)number;
}

/* Recognises the forms that nearly all rows have. */
static bool operand__from_simple_ops(struct operand *operand, const Dwarf_Op *ops, size_t nr)
{
	if (nr == 1 && ops->atom == DW_OP_bregx && ops->number < ARCH_MAX_DWARF_REGS &&
	    fits_offset(ops->number2)) {
		operand->base = ops->number;
		operand->offset = (s32)ops->number2;
	} else if (nr == 1 && ops->atom == DW_OP_regx && ops->number < ARCH_MAX_DWARF_REGS) {
		operand->base = ops->number;
		operand->is_address = false;
	} else if (nr == 1 && ops->atom == DW_OP_call_frame_cfa) {
		operand->base = BASE_CFA;
	} else if (nr == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst &&
		   fits_offset(ops[1].number)) {
		operand->base = BASE_CFA;
		operand->offset = (s32)ops[1].number;
	} else {
		return false;
	}
	return true;
}

/* The operations are kept, not their value: a PLT's CFA depends on the pc. */
static struct operand operand__from_ops(const Dwarf_Op *ops, size_t nr, bool is_address, struct arena *arena)
{
	bool is_value = ops[nr - 1].atom == DW_OP_stack_value;
	struct operand operand = { .is_address = is_address && !is_value };
	struct expression *expression;

	nr -= is_value;
	if (operand__from_simple_ops(&operand, ops, nr))
		return operand;

	expression = arena__alloc(arena, sizeof(*expression) + nr * sizeof(*ops));
	expression->nr = nr;
	memcpy(expression->ops, ops, nr * sizeof(*ops));
	operand.expression = expression;
	return operand;
}

static bool operand__is_slot(const struct operand *operand)
{
	return !operand->expression && operand->base == BASE_CFA && operand->is_address &&
	       operand->offset < 0 && operand->offset >= INT16_MIN;
}

static struct shortcut rule__shortcut(const struct rule *rule, const struct arch *arch)
{
	struct shortcut shortcut = { .cfa_offset = rule->cfa.offset };
	u8 sp = arch->sp, fp = arch->fp;

	if (rule->kind != RULE_CFI || arch->word_size != sizeof(u64) || rule->cfa.expression ||
	    (rule->cfa.base != sp && rule->cfa.base != fp))
		return shortcut;

	for (const struct operand *restore = rule->restores; restore < rule->restores + rule->nr_restores;
	     restore++) {
		if (!operand__is_slot(restore) || restore->target == sp)
			return shortcut;
		if (restore->target == rule->return_reg)
			shortcut.return_slot = (s16)restore->offset;
		if (restore->target == fp)
			shortcut.fp_slot = (s16)restore->offset;
	}
	if (shortcut.return_slot)
		shortcut.kind = rule->cfa.base == sp ? CFA_FROM_SP : CFA_FROM_FP;
	return shortcut;
}

/*
 * A register without a rule is taken to be unchanged, even where libdw calls it undefined: its
 * defaults for x86-64 leave out rbx. Only for the return address does "undefined" mean what it says.
 */
static const struct rule *rule__from_row(Dwarf_Frame *row, const struct arch *arch, struct arena *arena)
{
	struct operand restores[ARCH_MAX_DWARF_REGS];
	Dwarf_Op scratch[3], *ops;
	size_t nr_ops, nr_restores = 0;
	struct rule *rule;
	bool is_signal;
	int return_reg = dwarf_frame_info(row, NULL, NULL, &is_signal);

	if (return_reg < 0 || return_reg >= ARCH_MAX_DWARF_REGS)
		return rule__of_kind(RULE_NO_CFI);

	for (int reg = 0; reg < ARCH_MAX_DWARF_REGS; reg++) {
		bool matters =
			is_signal ? reg <= arch->pc :
				    reg == return_reg || reg == arch->sp || (arch->callee_saved & BIT(reg));

		if (!matters || dwarf_frame_register(row, reg, scratch, &ops, &nr_ops))
			continue;
		if (!nr_ops && ops && reg == return_reg)
			return rule__of_kind(RULE_OUTERMOST);
		if (!nr_ops)
			continue;

		restores[nr_restores] = operand__from_ops(ops, nr_ops, true, arena);
		restores[nr_restores].target = reg;
		/* That the stack pointer becomes the CFA goes without saying. */
		nr_restores += reg != arch->sp || restores[nr_restores].base != BASE_CFA ||
			       restores[nr_restores].is_address || restores[nr_restores].offset;
	}
	if (dwarf_frame_cfa(row, &ops, &nr_ops) || !nr_ops)
		return rule__of_kind(RULE_NO_CFI);

	rule = arena__alloc(arena, sizeof(*rule) + nr_restores * sizeof(*restores));
	rule->kind = is_signal ? RULE_SIGNAL_CFI : RULE_CFI;
	rule->return_reg = return_reg;
	rule->cfa = operand__from_ops(ops, nr_ops, false, arena);
	rule->nr_restores = nr_restores;
	memcpy(rule->restores, restores, nr_restores * sizeof(*restores));
	rule->shortcut = rule__shortcut(rule, arch);
	return rule;
}

/* The location of a return address is one byte before the trampoline, and a sampled one may be within. */
static bool is_signal_trampoline(const struct arch *arch, const struct location *place)
{
	const struct signal_trampoline *trampoline = arch->signal_trampoline;

	for (int shift = -1; trampoline && shift < trampoline->code_size; shift++) {
		size_t available;
		const u8 *code = object__bytes(place->object, place->offset - shift, &available);

		if (code && available >= trampoline->code_size &&
		    !memcmp(code, trampoline->code, trampoline->code_size))
			return true;
	}
	return false;
}

static const struct rule *rules__derive(struct rules *rules, const struct arch *arch,
					const struct location *place)
{
	Dwarf_Frame *row __free = NULL;
	struct cfi_tables *tables;
	u64 address;

	if (!place->object)
		return rule__of_kind(RULE_NO_OBJECT);
	if (place->object->kind == OBJECT_ANON)
		return rule__of_kind(RULE_NO_CFI);

	tables = cfi_cache__tables(&rules->tables, place->object);
	if (!cfi_tables__are_for(tables, arch) ||
	    !object__offset_to_address(place->object, place->offset, &address))
		return rule__of_kind(RULE_NO_OBJECT);

	if (is_signal_trampoline(arch, place))
		return rule__of_kind(RULE_SIGNAL_RETURN);
	row = cfi_tables__find_row(tables, address);
	if (row)
		return rule__from_row(row, arch, &rules->arena);
	if (cfi_tables__is_in_plt(tables, address))
		return rule__of_kind(RULE_PLT);
	return rule__of_kind(cfi_tables__is_at_entry(tables, address) ? RULE_OUTERMOST : RULE_NO_CFI);
}

const struct rule *rules__make(struct rules *rules, const struct arch *arch, const struct frames *frames,
			       u32 location)
{
	const struct rule *rule = rules__derive(rules, arch, frames__location(frames, location));

	return *vec__slot(&rules->by_location, location) = rule;
}

void rules__exit(struct rules *rules)
{
	cfi_cache__exit(&rules->tables);
	vec__exit(&rules->by_location);
	arena__exit(&rules->arena);
}
