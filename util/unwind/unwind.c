// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/unwind.h"

#include "lib/prefetch.h"
#include "util/unwind/leaf-caller.h"
#include "util/unwind/libunwind.h"

/* Of a dump: about as far as the frames reach that differ from one sample to the next. */
#define INNERMOST_BYTES 512

struct unwinder {
	const struct arch *arch;
	struct frames *frames;
	struct rules rules;
	struct return_slots slots;
	unsigned int sp_reg; /* perf's number */
	bool looks_ahead, has_inferred;
	struct unwind_guide *guide;
	struct libunwind *libunwind; /* if that is the style */
};

bool unwind_state__init(struct unwind_state *state, const struct arch *arch, const struct sample *sample)
{
	const struct sample_regs *regs = &sample->user_regs;
	size_t index = 0;

	if (regs->abi == PERF_SAMPLE_REGS_ABI_32 && arch->word_size != sizeof(u32))
		arch = arch->compat;
	if (!arch)
		return false;

	state->arch = arch;
	state->known = 0;
	for (u64 mask = regs->mask; mask && index < regs->values.nr; mask &= mask - 1, index++) {
		unsigned int reg = __builtin_ctzll(mask);

		if (reg < arch->nr_regs && arch->regs[reg].dwarf != NO_DWARF_REG)
			unwind_state__set(state, arch->regs[reg].dwarf,
					  unwind_state__wrap(state, load_u64(regs->values.data, index)));
	}
	state->dump = sample->user_stack.data;
	state->dump_size = sample->user_stack.size;
	return (state->known & BIT(arch->pc)) && unwind_state__get(state, arch->sp, &state->dump_start);
}

struct error *unwinder__new(enum unwind_style style, const struct arch *arch, struct frames *frames,
			    struct rule_store *store, struct unwinder **unwinder)
{
	struct libunwind *libunwind = NULL;

	if (style == UNWIND_LIBUNWIND)
		TRY(libunwind__new(arch, &libunwind));
	*unwinder = xnew(struct unwinder);
	**unwinder = (struct unwinder){
		.arch = arch, .frames = frames, .rules.shared = store, .libunwind = libunwind
	};
	for (unsigned int reg = 0; reg < arch->nr_regs; reg++) {
		if (arch->regs[reg].dwarf == arch->sp)
			(*unwinder)->sp_reg = reg;
	}
	return NULL;
}

void unwinder__delete(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	libunwind__delete(unwinder->libunwind);
	rules__exit(&unwinder->rules);
	free(unwinder);
}

static void sample__prefetch_innermost(const struct sample *sample)
{
	prefetch(sample->user_regs.values.data, 0, sample->user_regs.values.nr * sizeof(u64));
	prefetch(sample->user_stack.data, 0, min(sample->user_stack.size, INNERMOST_BYTES));
}

static void unwinder__prefetch_slots(const struct unwinder *unwinder, const struct sample *sample)
{
	u64 start;

	if (!sample_regs__get(&sample->user_regs, unwinder->sp_reg, &start))
		return;
	for (u32 i = 0; i < unwinder->slots.nr; i++) {
		if (unwinder->slots.addresses[i] - start < sample->user_stack.size)
			prefetch(sample->user_stack.data, unwinder->slots.addresses[i] - start, 1);
	}
}

void unwinder__expect(struct unwinder *unwinder, const struct sample *next, const struct sample *after_next)
{
	unwinder->looks_ahead = true;
	sample__prefetch_innermost(after_next);
	unwinder__prefetch_slots(unwinder, next);
}

void unwinder__set_guide(struct unwinder *unwinder, struct unwind_guide *guide)
{
	unwinder->guide = guide;
}

enum stack_end unwinder__walk(struct unwinder *unwinder, const struct sample *sample, const struct maps *maps,
			      size_t max_frames, u32_vec *ids)
{
	struct walk walk = {
		.slots = &unwinder->slots,
		.frames = unwinder->frames,
		.maps = maps,
		.ids = ids,
		.max_frames = max_frames,
		.sample = sample,
		.guide = unwinder->guide,
		.ignores_shortcuts = unwinder->guide,
	};
	enum stack_end end;

	unwinder->has_inferred = false;
	if (!unwinder->looks_ahead) {
		sample__prefetch_innermost(sample);
		unwinder__prefetch_slots(unwinder, sample);
	}
	if (!unwind_state__init(&walk.state, unwinder->arch, sample))
		return STACK_BAD_FRAME;
	if (unwinder->libunwind)
		return walk__by_libunwind(&walk, unwinder->libunwind);
	end = walk__by_rules(&walk, &unwinder->rules);
	unwinder->has_inferred = walk.has_inferred;
	return end;
}

bool unwinder__has_inferred(const struct unwinder *unwinder)
{
	return unwinder->has_inferred;
}

void unwinder__add_leaf_caller(struct unwinder *unwinder, const struct sample *sample,
			       const struct maps *maps, size_t first, size_t max_frames, u32_vec *ids)
{
	struct walk walk = {
		.state.arch = unwinder->arch,
		.frames = unwinder->frames,
		.maps = maps,
		.ids = ids,
		.max_frames = max_frames,
	};

	walk__add_leaf_caller(&walk, &unwinder->rules, sample, first);
}
