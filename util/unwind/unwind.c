// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/unwind.h"

#include "util/unwind/leaf-caller.h"
#include "util/unwind/libunwind.h"

struct unwinder {
	const struct arch *arch;
	struct frames *frames;
	struct rules rules;
	struct trail trail;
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
			    struct unwinder **unwinder)
{
	struct libunwind *libunwind = NULL;

	if (style == UNWIND_LIBUNWIND)
		TRY(libunwind__new(arch, &libunwind));
	*unwinder = xnew(struct unwinder);
	**unwinder = (struct unwinder){ .arch = arch, .frames = frames, .libunwind = libunwind };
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

enum stack_end unwinder__walk(struct unwinder *unwinder, const struct sample *sample, const struct maps *maps,
			      size_t max_frames, u32_vec *ids)
{
	struct walk walk = {
		.trail = &unwinder->trail,
		.frames = unwinder->frames,
		.maps = maps,
		.ids = ids,
		.max_frames = max_frames,
	};

	if (!unwind_state__init(&walk.state, unwinder->arch, sample))
		return STACK_BAD_FRAME;
	if (unwinder->libunwind)
		return walk__by_libunwind(&walk, unwinder->libunwind);
	return walk__by_rules(&walk, &unwinder->rules);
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
