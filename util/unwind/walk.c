// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/walk.h"

/* On its way to the dynamic loader, a PLT stub pushes up to two words. */
#define MAX_PLT_PUSHES 2

/* With the largest vector registers. */
#define MAX_SIGNAL_FRAME_SIZE (32 * KB)

static inline enum evaluation operand__evaluate(const struct operand *operand,
						const struct unwind_state *state, u64 cfa, u64 *value)
{
	if (unlikely(operand->expression))
		return expression__evaluate(operand->expression, state, cfa, value);
	if (operand->base != BASE_CFA && !unwind_state__get(state, operand->base, &cfa))
		return NOT_EVALUATED;
	*value = unwind_state__wrap(state, cfa + operand->offset);
	return EVALUATED;
}

static inline enum evaluation operand__restore(const struct operand *operand,
					       const struct unwind_state *state, u64 cfa, u64 *value)
{
	enum evaluation outcome = operand__evaluate(operand, state, cfa, value);

	if (outcome != EVALUATED || !operand->is_address || unwind_state__load(state, *value, value))
		return outcome;

	/* In an epilogue the register has been popped already, and its slot lies below the dump. */
	if (*value < state->dump_start && operand->target != (u8)state->arch->pc &&
	    unwind_state__get(state, operand->target, value))
		return EVALUATED;
	return BEYOND_DUMP;
}

static enum stack_end step_by_cfi(struct unwind_state *state, const struct rule *rule)
{
	const struct arch *arch = state->arch;
	u64 values[ARCH_MAX_DWARF_REGS], lost = 0, cfa;
	enum evaluation outcome = operand__evaluate(&rule->cfa, state, 0, &cfa);

	/* A base register is unknown only if its slot was out of reach. */
	if (outcome != EVALUATED)
		return outcome == BEYOND_DUMP || !rule->cfa.expression ? STACK_DUMP_TOO_SHORT :
									 STACK_BAD_FRAME;

	for (unsigned int i = 0; i < rule->nr_restores; i++) {
		if (operand__restore(&rule->restores[i], state, cfa, &values[i]) != EVALUATED) {
			lost |= BIT(rule->restores[i].target);
			values[i] = 0;
		}
	}

	state->known &= arch->callee_saved;
	unwind_state__set(state, arch->sp, cfa);
	for (unsigned int i = 0; i < rule->nr_restores; i++)
		unwind_state__set(state, rule->restores[i].target, values[i]);
	state->known &= ~lost;

	if (!(state->known & BIT(rule->return_reg)))
		return lost ? STACK_DUMP_TOO_SHORT : STACK_BAD_FRAME;
	unwind_state__set(state, arch->pc, state->regs[rule->return_reg] & arch->code_address_mask);
	return STEPPED;
}

static enum stack_end step_from_signal(struct unwind_state *state)
{
	const struct arch *arch = state->arch;
	u64 saved = state->regs[arch->sp] + arch->signal_trampoline->regs_offset, value;

	for (unsigned int i = 0; i < arch->nr_regs; i++) {
		if (!unwind_state__load(state, saved + i * arch->word_size, &value))
			return STACK_DUMP_TOO_SHORT;
		unwind_state__set(state, arch->regs[i].dwarf, value);
	}
	return STEPPED;
}

bool walk__leave_stub(struct walk *walk)
{
	struct unwind_state *state = &walk->state;
	const struct arch *arch = state->arch;
	u64 slot = state->regs[arch->sp], caller;

	if (arch->link != NO_DWARF_REG) {
		if (!unwind_state__get(state, arch->link, &caller))
			return false;
		state->regs[arch->pc] = caller & arch->code_address_mask;
		return true;
	}
	for (int i = 0; i <= MAX_PLT_PUSHES && unwind_state__load(state, slot, &caller); i++) {
		slot += arch->word_size;
		if (walk__has_code_at(walk, caller)) {
			state->regs[arch->pc] = caller;
			state->regs[arch->sp] = slot;
			return true;
		}
	}
	return false;
}

/* `failure` is the answer if the register does not look like a frame pointer. */
static enum stack_end step_by_frame_pointer(struct walk *walk, enum stack_end failure)
{
	struct unwind_state *state = &walk->state;
	const struct arch *arch = state->arch;
	u64 frame, outer_frame, caller;

	if (!unwind_state__get(state, arch->fp, &frame) || frame < state->regs[arch->sp] ||
	    frame % arch->word_size || !unwind_state__load(state, frame, &outer_frame) ||
	    !unwind_state__load(state, frame + arch->word_size, &caller) ||
	    !walk__has_code_at(walk, caller & arch->code_address_mask))
		return failure;

	state->known = 0;
	unwind_state__set(state, arch->fp, outer_frame);
	unwind_state__set(state, arch->sp, frame + 2 * arch->word_size);
	unwind_state__set(state, arch->pc, caller & arch->code_address_mask);
	return STEPPED;
}

static enum stack_end step_without_cfi(struct walk *walk, const struct rule *rule, enum frame_kind kind)
{
	const struct rule *inferred = kind == FRAME_EXACT ? rule->inferred_for_pc : rule->inferred_for_call;
	struct unwind_state caller = walk->state;

	if (inferred && inferred->kind == RULE_FIBER_START) {
		walk__mark_trampoline(walk);
		return STACK_COMPLETE;
	}
	if (inferred) {
		enum stack_end end = step_by_cfi(&caller, inferred);

		if (end == STACK_DUMP_TOO_SHORT)
			return end;
		if (end == STEPPED && walk__has_code_at(walk, caller.regs[caller.arch->pc])) {
			walk->state = caller;
			walk->has_inferred = true;
			return STEPPED;
		}
	}
	return step_by_frame_pointer(walk, STACK_NO_CFI);
}

/*
 * The dump has only the stack that was in use. But the kernel may have followed the frame pointers, which go
 * on to the other. Its chain is true from this frame on, if the sampled frame pointer leads to this frame's.
 */
static enum stack_end walk__join_callchain(struct walk *walk)
{
	struct sample_words chain = walk->sample->callchain;
	u32 next = sample__first_user_entry(walk->sample) + 2; /* past the marker and the pc */
	const struct arch *arch = walk->state.arch;
	struct unwind_state sampled;
	u64 frame, wanted;

	if (!unwind_state__init(&sampled, arch, walk->sample) ||
	    !unwind_state__get(&sampled, arch->fp, &frame) ||
	    !unwind_state__get(&walk->state, arch->fp, &wanted))
		return STACK_BAD_FRAME;
	if (!wanted)
		return STACK_COMPLETE;
	for (; frame != wanted && next < chain.nr; next++) {
		if (!unwind_state__load(&sampled, frame, &frame))
			return STACK_BAD_FRAME;
	}
	if (next >= chain.nr)
		return STACK_BAD_FRAME;
	for (; next < chain.nr && walk->ids->nr < walk->max_frames; next++)
		walk__push_at(walk, load_u64(chain.data, next), FRAME_UNWOUND);
	if (next < chain.nr)
		return STACK_AT_LIMIT;
	return chain.nr > (u32)(walk->sample->evsel->attr.sample_max_stack ?: PERF_MAX_STACK_DEPTH) ?
		       STACK_AT_KERNEL_LIMIT :
		       STACK_COMPLETE;
}

static enum stack_end walk__step(struct walk *walk, const struct rule *rule, enum frame_kind kind)
{
	switch (rule->kind) {
	case RULE_CFI:
	case RULE_SIGNAL_CFI:
		return step_by_cfi(&walk->state, rule);
	case RULE_SIGNAL_RETURN:
		return step_from_signal(&walk->state);
	case RULE_OUTERMOST:
		return STACK_COMPLETE;
	case RULE_PLT:
		return kind == FRAME_EXACT && walk__leave_stub(walk) ? STEPPED : STACK_NO_CFI;
	case RULE_NO_CFI:
		return step_without_cfi(walk, rule, kind);
	case RULE_SWITCHES_STACK:
		return step_by_frame_pointer(walk, STACK_BAD_FRAME) == STEPPED ? STEPPED :
										 walk__join_callchain(walk);
	default:
		return step_by_frame_pointer(walk, STACK_NO_OBJECT);
	}
}

static inline struct shortcut walk__shortcut(struct walk *walk, struct rules *rules,
					     struct recent_frame *frame)
{
	struct shortcut shortcut;

	_Static_assert(sizeof(shortcut) == sizeof(frame->shortcut), "a recent frame has room for a shortcut");
	memcpy(&shortcut, frame->shortcut, sizeof(shortcut));
	if (unlikely(shortcut.kind == NO_SHORTCUT)) {
		shortcut = rules__find(rules, walk->state.arch, walk->frames,
				       frames__frame(walk->frames, frame->id)->location)
				   ->shortcut;
		memcpy(frame->shortcut, &shortcut, sizeof(shortcut));
	}
	return shortcut;
}

/*
 * The fast path. It tries to reach the end of the stack with only three registers, and leaves the state as it
 * is. At a frame that needs more, or is in any way odd, it gives up and returns STEPPED.
 */
static enum stack_end walk__by_shortcuts(struct walk *walk, struct rules *rules, enum frame_kind kind)
{
	const struct unwind_state *state = &walk->state;
	const struct arch *arch = state->arch;
	struct return_slots *slots = walk->slots;
	u64 pc = state->regs[arch->pc], sp, fp;

	if (!unwind_state__get(state, arch->sp, &sp) || !unwind_state__get(state, arch->fp, &fp))
		return STEPPED;
	for (; walk->ids->nr < walk->max_frames; kind = FRAME_UNWOUND) {
		struct recent_frame *frame =
			frames__intern_recent(walk->frames, walk->maps, pc, PERF_RECORD_MISC_USER, kind);
		struct shortcut shortcut = walk__shortcut(walk, rules, frame);
		u64 cfa = (shortcut.kind == CFA_FROM_FP ? fp : sp) + shortcut.cfa_offset;

		vec__push(walk->ids, frame->id);
		if (unlikely(shortcut.kind == OUTERMOST))
			return STACK_COMPLETE;
		if (unlikely(shortcut.kind == NO_SHORTCUT || cfa <= sp))
			return STEPPED;
		if (unlikely(!unwind_state__load(state, cfa + shortcut.return_slot, &pc)))
			return cfa + shortcut.return_slot < state->dump_start ? STEPPED :
										STACK_DUMP_TOO_SHORT;
		if (shortcut.fp_slot && unlikely(!unwind_state__load(state, cfa + shortcut.fp_slot, &fp)))
			return STEPPED;
		sp = cfa;
		if (slots->nr < ARRAY_SIZE(slots->addresses))
			slots->addresses[slots->nr++] = cfa + shortcut.return_slot;
		pc &= arch->code_address_mask;
		if (unlikely(!pc))
			return STACK_COMPLETE;
	}
	return STACK_AT_LIMIT;
}

enum stack_end walk__by_rules(struct walk *walk, struct rules *rules)
{
	struct unwind_state *state = &walk->state;
	const struct arch *arch = state->arch;
	enum frame_kind kind = FRAME_EXACT;
	size_t next_attempt = 0;

	walk->slots->nr = 0;
	while (walk->ids->nr < walk->max_frames) {
		size_t depth = walk->ids->nr;
		u64 old_sp = state->regs[arch->sp];
		const struct rule *rule;
		enum stack_end end;
		bool from_signal;

		/* The frames that the fast path has failed at are walked again, with every register. */
		if (depth >= next_attempt && !walk->ignores_shortcuts) {
			end = walk__by_shortcuts(walk, rules, kind);
			if (end != STEPPED)
				return end;
			next_attempt = walk->ids->nr;
			walk->ids->nr = depth;
		}

		rule = rules__find(rules, arch, walk->frames, walk__push(walk, kind)->location);
		from_signal = rule->kind == RULE_SIGNAL_CFI || rule->kind == RULE_SIGNAL_RETURN;
		if (unlikely(from_signal))
			walk__mark_trampoline(walk);
		if (!walk->guide || !walk->guide->visit(walk->guide, walk, &end))
			end = walk__step(walk, rule, kind);
		if (end != STEPPED)
			return end;
		if (!state->regs[arch->pc])
			return STACK_COMPLETE;

		/* Only an interrupted function can be without a frame, and only a signal changes stacks. */
		if (!from_signal && state->regs[arch->sp] < old_sp + (kind != FRAME_EXACT))
			return STACK_BAD_FRAME;
		kind = from_signal ? FRAME_EXACT : FRAME_UNWOUND;

		/* The handler ran on a stack of its own, and no dump of that has the rest. */
		if (from_signal && state->regs[arch->sp] - old_sp > MAX_SIGNAL_FRAME_SIZE &&
		    walk->ids->nr < walk->max_frames &&
		    state->regs[arch->sp] - state->dump_start >= state->dump_size) {
			walk__push(walk, kind);
			return STACK_BAD_FRAME;
		}
	}
	return STACK_AT_LIMIT;
}
