// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/leaf-caller.h"

#include "util/data/marks.h"

/* A 32-bit task's registers are those of another architecture. */
bool sample__may_lack_leaf_caller(const struct sample *sample, const struct arch *arch)
{
	const struct sample_regs *regs = &sample->user_regs;

	return regs->values.nr && regs->abi == PERF_SAMPLE_REGS_ABI_64 && arch &&
	       arch->link != NO_DWARF_REG && !evsel__was_unwound(sample->evsel);
}

static bool rule__leaves_return_address_in(const struct rule *rule, unsigned int reg)
{
	if (rule->kind != RULE_CFI)
		return rule->kind == RULE_PLT;
	for (unsigned int i = 0; i < rule->nr_restores; i++) {
		if (rule->restores[i].target == reg)
			return false;
	}
	return rule->return_reg == reg;
}

static struct frame walk__frame(const struct walk *walk, size_t index)
{
	return *frames__frame(walk->frames, walk->ids->at[index]);
}

/*
 * Some compilers describe a prologue only after its last instruction, by when the frame record exists and the
 * chain has the caller. That a function's caller has its own return address is otherwise a sign of recursion.
 */
static bool walk__has_caller(const struct walk *walk, size_t leaf, u64 return_address)
{
	if (leaf + 1 == walk->ids->nr || walk__frame(walk, leaf + 1).address != return_address)
		return false;
	return frames__symbol(walk->frames, walk__frame(walk, leaf).location) !=
	       frames__symbol(walk->frames, walk__frame(walk, leaf + 1).location);
}

void walk__add_leaf_caller(struct walk *walk, struct rules *rules, const struct sample *sample, size_t first)
{
	const struct arch *arch = walk->state.arch;
	u32_vec *ids = walk->ids;
	size_t leaf = first;
	u64 address;
	u32 caller;

	while (leaf < ids->nr && walk__frame(walk, leaf).cpumode != PERF_RECORD_MISC_USER)
		leaf++;

	/* perf and DWARF give the link register the same number. */
	if (leaf == ids->nr || leaf + 1 == walk->max_frames ||
	    !sample_regs__get(&sample->user_regs, arch->link, &address))
		return;
	address &= arch->code_address_mask;
	if (!address ||
	    !rule__leaves_return_address_in(
		    rules__find(rules, arch, walk->frames, walk__frame(walk, leaf).location), arch->link) ||
	    walk__has_caller(walk, leaf, address))
		return;

	caller = frames__intern(walk->frames, walk->maps, address, PERF_RECORD_MISC_USER, FRAME_RETURN);
	if (ids->nr < walk->max_frames)
		vec__add(ids);
	memmove(&ids->at[leaf + 2], &ids->at[leaf + 1], (ids->nr - leaf - 2) * sizeof(*ids->at));
	ids->at[leaf + 1] = caller;
}
