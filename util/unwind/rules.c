// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/rules.h"

#include <dwarf.h>

#include "lib/parallel.h"
#include "lib/text.h"
#include "util/symbol/jit-dump.h"
#include "util/unwind/cfi-image.h"
#include "util/unwind/infer.h"

struct stored_rule {
	const struct object *object;
	u64 offset;
	const struct rule *rule;
};

static const struct rule *rule__of_kind(enum rule_kind kind)
{
	static const struct rule plain[] = {
		[RULE_SIGNAL_RETURN] = { RULE_SIGNAL_RETURN },
		[RULE_PLT] = { RULE_PLT },
		[RULE_OUTERMOST] = { RULE_OUTERMOST, .shortcut.kind = OUTERMOST },
		[RULE_FIBER_START] = { RULE_FIBER_START },
		[RULE_SWITCHES_STACK] = { RULE_SWITCHES_STACK },
		[RULE_NO_CFI] = { RULE_NO_CFI },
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

static bool operand__equals(const struct operand *a, const struct operand *b)
{
	return a->target == b->target && a->base == b->base && a->is_address == b->is_address &&
	       a->offset == b->offset && a->expression == b->expression;
}

/* `head` has all of the rule but its restores and its shortcut. */
static const struct rule *rule_store__intern(struct rule_store *store, const struct rule *head,
					     const struct operand *restores, const struct arch *arch)
{
	u32 hash = hash__pair(head->cfa.offset, (uintptr_t)head->cfa.expression + head->nr_restores);
	struct rule *rule;

	for (u32 i = 0; i < head->nr_restores; i++)
		hash = hash__pair(hash, (uintptr_t)restores[i].expression + restores[i].offset);
	hashidx__for_each_match(id, &store->distinct_index, hash) {
		const struct rule *known = store->distinct.at[id];
		bool is_equal = known->kind == head->kind && known->return_reg == head->return_reg &&
				known->nr_restores == head->nr_restores &&
				operand__equals(&known->cfa, &head->cfa) && known->arch == arch;

		for (u32 i = 0; is_equal && i < head->nr_restores; i++)
			is_equal = operand__equals(&known->restores[i], &restores[i]);
		if (is_equal)
			return known;
	}

	rule = arena__alloc(&store->arena, sizeof(*rule) + head->nr_restores * sizeof(*restores));
	*rule = *head;
	memcpy(rule->restores, restores, head->nr_restores * sizeof(*restores));
	rule->arch = arch;
	rule->shortcut = rule__shortcut(rule, arch);
	hashidx__add(&store->distinct_index, hash, store->distinct.nr);
	vec__push(&store->distinct, rule);
	return rule;
}

/*
 * A register without a rule is taken to be unchanged, even where libdw calls it undefined: its
 * defaults for x86-64 leave out rbx. Only for the return address does "undefined" mean what it says.
 */
static const struct rule *rule__from_row(Dwarf_Frame *row, const struct arch *arch, struct rule_store *store)
{
	struct operand restores[ARCH_MAX_DWARF_REGS];
	Dwarf_Op scratch[3], *ops;
	size_t nr_ops, nr_restores = 0;
	struct rule head = {};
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

		restores[nr_restores] = operand__from_ops(ops, nr_ops, true, &store->arena);
		restores[nr_restores].target = reg;
		/* That the stack pointer becomes the CFA goes without saying. */
		nr_restores += reg != arch->sp || restores[nr_restores].base != BASE_CFA ||
			       restores[nr_restores].is_address || restores[nr_restores].offset;
	}
	if (dwarf_frame_cfa(row, &ops, &nr_ops) || !nr_ops)
		return rule__of_kind(RULE_NO_CFI);

	head.kind = is_signal ? RULE_SIGNAL_CFI : RULE_CFI;
	head.return_reg = return_reg;
	head.cfa = operand__from_ops(ops, nr_ops, false, &store->arena);
	head.nr_restores = nr_restores;
	return rule_store__intern(store, &head, restores, arch);
}

/* The location of a return address is one byte before the trampoline, and a sampled one may be within. */
static bool is_signal_trampoline(const struct arch *arch, const struct location *location)
{
	const struct signal_trampoline *trampoline = arch->signal_trampoline;

	for (int shift = -1; trampoline && shift < trampoline->code_size; shift++) {
		size_t available;
		const u8 *code = object__bytes(location->object, location->offset - shift, &available);

		if (code && available >= trampoline->code_size &&
		    !memcmp(code, trampoline->code, trampoline->code_size))
			return true;
	}
	return false;
}

/* Go's tables describe these functions as if they stayed on one stack. NULL for any other. */
static const struct rule *rule_of_go_runtime(const struct location *location)
{
	static const struct {
		const char *name;
		enum rule_kind kind;
	} functions[] = {
		{ "goexit", RULE_OUTERMOST },		{ "mcall", RULE_OUTERMOST },
		{ "morestack", RULE_OUTERMOST },	{ "mstart", RULE_OUTERMOST },
		{ "rt0_go", RULE_OUTERMOST },		{ "asmcgocall", RULE_SWITCHES_STACK },
		{ "cgocallback", RULE_SWITCHES_STACK }, { "nanotime1", RULE_SWITCHES_STACK },
		{ "systemstack", RULE_SWITCHES_STACK }, { "walltime", RULE_SWITCHES_STACK },
	};
	const struct symbol *symbol = object__find_symbol(location->object, location->offset);
	const char *name = symbol ? symbol->raw_name : "";

	if (text__equals(name, "time.now") || text__equals(name, "time.now.abi0"))
		return rule__of_kind(RULE_SWITCHES_STACK);
	if (!text__starts_with(name, "runtime."))
		return NULL;
	name += strlen("runtime.");
	array__for_each(function, functions) {
		const char *rest = name + strnlen(name, strlen(function->name));

		if (text__starts_with(name, function->name) && (!*rest || text__equals(rest, ".abi0")))
			return rule__of_kind(function->kind);
	}
	return NULL;
}

static const struct rule *rule_store__infer(struct rule_store *store, struct object *object, u64 offset,
					    bool follows_call)
{
	struct rule head = { .kind = RULE_CFI, .return_reg = arch_x86_64.pc };
	struct inferred_row row;

	if (!inferred_row__find(&row, object, offset, follows_call))
		return NULL;
	head.cfa = row.cfa;
	head.nr_restores = row.nr_restores;
	return rule_store__intern(store, &head, row.restores, &arch_x86_64);
}

/* For code without tables. Go's has frame pointers, and does not keep the stack aligned. */
static const struct rule *rule_store__read_code(struct rule_store *store, struct cfi_tables *tables,
						const struct arch *arch, const struct location *location,
						u64 address)
{
	Dwarf_Frame *next_row __free = NULL;
	struct rule *rule;

	if (arch != &arch_x86_64 || cfi_tables__are_of_go(tables))
		return rule__of_kind(RULE_NO_CFI);

	rule = arena__alloc(&store->arena, sizeof(*rule));
	*rule = *rule__of_kind(RULE_NO_CFI);
	rule->inferred_for_pc = rule_store__infer(store, location->object, location->offset, false);
	if (x86_code__follows_call(location->object, location->offset + 1))
		rule->inferred_for_call =
			rule_store__infer(store, location->object, location->offset + 1, true);
	else if ((next_row = cfi_tables__find_row(tables, address + 1)))
		rule->inferred_for_call = rule__of_kind(RULE_FIBER_START);
	return rule;
}

static const struct rule *rule_store__derive(struct rule_store *store, struct cfi_tables *tables,
					     const struct arch *arch, const struct location *location,
					     u64 address)
{
	const struct rule *special = cfi_tables__are_of_go(tables) ? rule_of_go_runtime(location) : NULL;
	Dwarf_Frame *row __free = NULL;

	if (special)
		return special;
	if (is_signal_trampoline(arch, location))
		return rule__of_kind(RULE_SIGNAL_RETURN);
	row = cfi_tables__find_row(tables, address);
	if (row)
		return rule__from_row(row, arch, store);
	if (cfi_tables__is_in_plt(tables, address))
		return rule__of_kind(RULE_PLT);
	if (cfi_tables__is_at_entry(tables, address))
		return rule__of_kind(RULE_OUTERMOST);
	return rule_store__read_code(store, tables, arch, location, address);
}

/* The caller holds the lock, since libdw is not thread-safe. */
static const struct rule *rule_store__findnew(struct rule_store *store, const struct arch *arch,
					      const struct location *location, u64 address)
{
	struct cfi_tables *tables = cfi_cache__tables(&store->tables, location->object);
	struct stored_rule added = { location->object, location->offset };
	u32 hash = hash__pair((uintptr_t)added.object, added.offset);

	if (!cfi_tables__are_for(tables, arch))
		return rule__of_kind(RULE_NO_OBJECT);
	hashidx__for_each_match(id, &store->offset_index, hash) {
		if (store->by_offset.at[id].object == added.object &&
		    store->by_offset.at[id].offset == added.offset)
			return store->by_offset.at[id].rule;
	}
	added.rule = rule_store__derive(store, tables, arch, location, address);
	hashidx__add(&store->offset_index, hash, store->by_offset.nr);
	vec__push(&store->by_offset, added);
	return added.rule;
}

/* A jitdump may have a table for a function. Its addresses take it to lie right after the code. */
static const struct rule *rule_store__of_jit(struct rule_store *store, const struct arch *arch,
					     const struct location *location)
{
	const struct jit_dump *dump = object__jit_dump(location->object);
	const struct jit_function *function = dump ? jit_dump__function_at(dump, location->offset) : NULL;
	const struct rule *rule = rule__of_kind(RULE_NO_CFI);
	struct cfi_image image;
	Dwarf_Frame *row;

	if (!function || !cursor__left(&function->eh_frame))
		return rule;
	pthread_mutex_lock(&store->lock);
	cfi_image__init(&image, arch, EH_FRAME, function->offset + ALIGN_UP(function->size, 8),
			function->eh_frame);
	if (!dwarf_cfi_addrframe(image.cfi, location->offset, &row)) {
		rule = rule__from_row(row, arch, store);
		free(row);
	}
	cfi_image__exit(&image);
	pthread_mutex_unlock(&store->lock);
	return rule;
}

static const struct rule *rule_store__rule(struct rule_store *store, const struct arch *arch,
					   const struct location *location)
{
	const struct rule *rule;
	u64 address;

	if (location->object && location->object->kind == OBJECT_ANON)
		return rule_store__of_jit(store, arch, location);
	if (!location->object || !object__offset_to_address(location->object, location->offset, &address))
		return rule__of_kind(RULE_NO_OBJECT);

	mutex__lock_briefly(&store->lock);
	rule = rule_store__findnew(store, arch, location, address);
	pthread_mutex_unlock(&store->lock);
	return rule;
}

void rule_store__exit(struct rule_store *store)
{
	cfi_cache__exit(&store->tables);
	vec__exit(&store->by_offset);
	vec__exit(&store->distinct);
	hashidx__exit(&store->offset_index);
	hashidx__exit(&store->distinct_index);
	arena__exit(&store->arena);
}

const struct rule *rules__make(struct rules *rules, const struct arch *arch, const struct frames *frames,
			       u32 location)
{
	const struct rule *rule =
		rule_store__rule(rules->shared ?: &rules->own, arch, frames__location(frames, location));

	return *vec__slot(&rules->by_location, location) = rule;
}

void rules__exit(struct rules *rules)
{
	vec__exit(&rules->by_location);
	rule_store__exit(&rules->own);
}
