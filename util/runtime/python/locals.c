// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/python/locals.h"

/* A frame starts with the return address and six of its caller's registers. */
#define NR_CALLERS_WORDS 7

#define NO_PLACE NR_PLACES
#define MAX_VOTES (1 << 16)

/* A place that is right in at least one of this many samples is worth a look into the process. */
#define TRUSTED_ODDS 8

#define SETTLED_NSEC NSEC_PER_SEC

void python_locals__init(struct python_locals *locals, const struct unwind_state *state)
{
	*locals = (struct python_locals){};
	for (u32 reg = 0; reg < NR_REGISTER_PLACES; reg++)
		unwind_state__get(state, reg, &locals->values[reg]);
}

void python_locals__add_stack(struct python_locals *locals, const struct unwind_state *dump, u64 sp, u64 size)
{
	for (u64 i = 0; i + NR_CALLERS_WORDS < size / sizeof(u64) && NR_REGISTER_PLACES + i < NR_PLACES; i++)
		unwind_state__load(dump, sp + i * sizeof(u64), &locals->values[NR_REGISTER_PLACES + i]);
}

bool python_locals__have(const struct python_locals *locals, u64 value)
{
	array__for_each(own, locals->values) {
		if (*own == value)
			return true;
	}
	return false;
}

void python_locals__drop(struct python_locals *locals, u64 value)
{
	array__for_each(own, locals->values)
		*own = *own == value ? 0 : *own;
}

static void place_votes__add(struct place_votes *votes, const struct python_locals *locals, u64 value)
{
	bool halves = ++votes->total == MAX_VOTES;

	for (u32 place = 0; place < NR_PLACES; place++)
		votes->of[place] = (votes->of[place] + (locals->values[place] == value)) >> halves;
	votes->total >>= halves;
}

static bool place_votes__trust(const struct place_votes *votes, u32 place)
{
	return votes->of[place] && votes->of[place] * TRUSTED_ODDS >= votes->total;
}

/* The stack keeps values that are long out of date, and registers seldom do. */
static bool place_votes__prefer(const struct place_votes *votes, u32 place, u32 rival)
{
	if (rival == NO_PLACE || (place < NR_REGISTER_PLACES) != (rival < NR_REGISTER_PLACES))
		return place < rival;
	return votes->of[place] > votes->of[rival];
}

/* The value in the place that is right most often; 0 if none has been. */
static u64 place_votes__likeliest(const struct place_votes *votes, const struct python_locals *locals)
{
	u32 best = 0;

	for (u32 place = 1; place < NR_PLACES; place++)
		best = votes->of[place] > votes->of[best] ? place : best;
	return votes->of[best] ? locals->values[best] : 0;
}

/* Sets the frame's line, and returns whether any place points into its code. */
static bool python_search__find_line(const struct python_search *search, struct python_frame *frame)
{
	const u64 *values = search->locals->values, first = frame->code->identity.bytecode;
	struct place_votes *votes = &search->places->instruction;
	u32 best = NO_PLACE;
	bool has_start = false;

	/* Older versions also keep a pointer to the first instruction. */
	for (u32 place = 0; place < NR_PLACES; place++) {
		has_start |= values[place] == first;
		if (values[place] != first && python_code__holds(frame->code, values[place]) &&
		    place_votes__prefer(votes, place, best))
			best = place;
	}
	if (best == NO_PLACE) {
		frame->line = 0;
		return has_start;
	}
	place_votes__add(votes, search->locals, values[best]);
	frame->line = python_code__line(frame->code, values[best] - 2);
	return true;
}

/* ---- Up to 3.10: a frame is an object, which Python keeps for the next call of the same code. ---- */

static bool python_search__try_frame(const struct python_search *search, struct python_frame *frame,
				     u64 address, u64 code)
{
	*frame = (struct python_frame){ address, python_codes__at(search->codes, search->stack, code) };
	if (!frame->code || !python_search__find_line(search, frame))
		return false;
	place_votes__add(&search->places->frame, search->locals, address);
	return true;
}

static enum python_finding python_search__by_frame(const struct python_search *search,
						   struct python_frame *frame)
{
	const struct place_votes *votes = &search->places->frame;
	const u64 *values = search->locals->values;
	u64 likeliest = place_votes__likeliest(votes, search->locals);
	const struct python_slot *slot = python_callers__slot(search->callers, likeliest);
	u64 code_offset = search->codes->layout->frame.code;

	/* Functions with the same bytecode share it, so a frame that has had other code is read again. */
	if (slot && !slot->changed_at &&
	    python_search__try_frame(search, frame, likeliest, slot->code->address))
		return FOUND_EXACTLY;
	if (likeliest &&
	    python_search__try_frame(search, frame, likeliest,
				     remote__u64(&search->stack->remote, likeliest + code_offset)))
		return FOUND_EXACTLY;

	for (u32 place = 0; place < NR_PLACES; place++) {
		slot = python_callers__slot(search->callers, values[place]);
		if (slot && (place < NR_REGISTER_PLACES || !likeliest || place_votes__trust(votes, place)) &&
		    python_search__try_frame(search, frame, values[place], slot->code->address))
			return FOUND_EXACTLY;
	}

	/* The frame has gone to other code since. The interpreter has a pointer to its own too. */
	for (u32 place = 0; place < NR_PLACES; place++) {
		if (intmap__find(&search->codes->by_address, values[place]) &&
		    python_search__try_frame(search, frame, likeliest, values[place]))
			return FOUND_EXACTLY;
	}
	for (u32 place = 0; place < NR_PLACES; place++) {
		if (values[place] && (place < NR_REGISTER_PLACES || place_votes__trust(votes, place)) &&
		    python_search__try_frame(
			    search, frame, values[place],
			    remote__u64(&search->stack->remote, values[place] + code_offset)))
			return FOUND_EXACTLY;
	}

	/* Before its first instruction, the interpreter has only the frame. */
	for (u32 place = 0; place < NR_REGISTER_PLACES; place++) {
		slot = python_callers__slot(search->callers, values[place]);
		if (slot && place_votes__trust(votes, place)) {
			*frame = (struct python_frame){ values[place], slot->code };
			return slot->changed_at ? FOUND_GUESS : FOUND_EXACTLY;
		}
	}
	return FOUND_NOTHING;
}

/* ---- From 3.11 on: the instructions lie within the code object. ---- */

/* Sets the frame's address, and returns whether its code has been seen there. */
static bool python_search__find_address(const struct python_search *search, struct python_frame *frame)
{
	const struct place_votes *votes = &search->places->frame;
	const u64 *values = search->locals->values;
	u32 best = NO_PLACE;

	for (u32 place = 0; place < NR_PLACES; place++) {
		if ((place < NR_REGISTER_PLACES || !votes->total || place_votes__trust(votes, place)) &&
		    place_votes__prefer(votes, place, best) &&
		    python_callers__knows(search->callers, values[place], frame->code))
			best = place;
	}
	frame->address = best == NO_PLACE ? place_votes__likeliest(votes, search->locals) : values[best];
	return best != NO_PLACE;
}

static struct python_code *python_search__find_code(const struct python_search *search)
{
	const struct place_votes *votes = &search->places->instruction;
	const u64 *values = search->locals->values;
	struct python_code *found = NULL;
	u32 best = NO_PLACE;

	for (u32 place = 0; place < NR_PLACES; place++) {
		struct python_code *code;

		if (!values[place] || !place_votes__prefer(votes, place, best))
			continue;
		code = python_codes__around(search->codes, search->stack, values[place]);
		if (!code && place_votes__trust(votes, place))
			code = python_codes__discover(search->codes, search->stack, values[place]);
		if (code && (place < NR_REGISTER_PLACES || place_votes__trust(votes, place) ||
			     python_search__find_address(search, &(struct python_frame){ .code = code }))) {
			found = code;
			best = place;
		}
	}
	return found;
}

static enum python_finding python_search__by_instruction(const struct python_search *search,
							 struct python_frame *frame)
{
	const struct python_slot *slot;

	frame->code = python_search__find_code(search);
	if (frame->code) {
		python_search__find_line(search, frame);
		if (python_search__find_address(search, frame))
			place_votes__add(&search->places->frame, search->locals, frame->address);
		return FOUND_EXACTLY;
	}

	/*
	 * Each coroutine has a frame of its own, which few looks meet. It counts if a place points into its
	 * code.
	 */
	frame->address = place_votes__likeliest(&search->places->frame, search->locals);
	frame->code = python_codes__of_frame(search->codes, search->stack, frame->address);
	if (frame->code && frame->code->is_generator && python_search__find_line(search, frame))
		return FOUND_EXACTLY;

	/* In the middle of a call or a return, the interpreter has no next instruction. */
	slot = python_callers__slot(search->callers, frame->address);
	if (!slot)
		return FOUND_NOTHING;
	frame->code = slot->code;
	frame->line = 0;
	return slot->changed_at + SETTLED_NSEC < search->stack->sampled_at ? FOUND_EXACTLY : FOUND_GUESS;
}

enum python_finding python_search__run(const struct python_search *search, struct python_frame *frame)
{
	return search->codes->layout->minor < PYTHON_INLINES_CALLS ?
		       python_search__by_frame(search, frame) :
		       python_search__by_instruction(search, frame);
}
