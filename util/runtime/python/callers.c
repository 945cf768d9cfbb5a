// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/python/callers.h"

#define MAX_FRAMES 4096

/* A caller that has been seen within this time of a sample may have been the one before it, or after. */
#define CHANGE_MARGIN (10 * NSEC_PER_MSEC)
#define OLD_AGE NSEC_PER_SEC

/* One look at a frame that was changing makes two changes, and a program's next phase makes one. */
#define FEWEST_CHANGES_TO_DOUBT 3

/* Python frames lie in chunks of this size, or larger ones. */
#define CHUNK_SIZE (16 * KB)

struct python_call {
	struct python_frame caller;
	u64 seen_at, changed_at;
	u32 new_callers,
		new_lines; /* a bit for each of the last looks that found another; the latest lowest */
};

void python_callers__clear(struct python_callers *callers)
{
	intmap__exit(&callers->calls);
	intmap__exit(&callers->slots);
	arena__exit(&callers->arena);
	*callers = (struct python_callers){};
}

/* A generator's frame lies anywhere in the heap, so its address tells nothing. */
static u64 python_frame__key(const struct python_frame *frame)
{
	return hash__pair(frame->code->is_generator ? 0 : frame->address, (uintptr_t)frame->code);
}

static struct python_call *python_callers__call(const struct python_callers *callers,
						const struct python_frame *callee)
{
	return intmap__find(&callers->calls, python_frame__key(callee));
}

bool python_callers__knows(const struct python_callers *callers, u64 address, const struct python_code *code)
{
	const struct python_slot *slot = python_callers__slot(callers, address);
	struct python_frame frame = { address, (struct python_code *)code };

	return slot && (slot->code == code || (!code->is_generator && python_callers__call(callers, &frame)));
}

static void python_callers__note_slot(struct python_callers *callers, const struct python_frame *frame,
				      u64 now)
{
	struct python_slot *slot = intmap__find(&callers->slots, frame->address);

	if (!slot)
		intmap__set(&callers->slots, frame->address,
			    slot = arena__new(&callers->arena, struct python_slot));
	if (slot->code && slot->code != frame->code)
		slot->changed_at = now;
	slot->code = frame->code;
}

static void python_callers__note_call(struct python_callers *callers, const struct python_frame *callee,
				      const struct python_frame *caller, u64 now)
{
	struct python_call *call = python_callers__call(callers, callee);
	bool is_new_caller;

	if (!call) {
		call = arena__new(&callers->arena, struct python_call);
		call->caller = *caller;
		intmap__set(&callers->calls, python_frame__key(callee), call);
	}
	is_new_caller = call->caller.code != caller->code ||
			(caller->code && python_frame__key(caller) != python_frame__key(&call->caller));
	call->new_callers = call->new_callers << 1 | is_new_caller;
	call->new_lines = call->new_lines << 1 | (caller->line != call->caller.line);
	call->changed_at = is_new_caller ? now : call->changed_at;
	call->seen_at = now;
	call->caller = *caller;
}

/* False for what is no frame. A frame that has returned still points to its last instruction. */
static bool seen_frame__read(struct seen_frame *seen, struct python_codes *codes, struct runtime_stack *stack,
			     u64 address)
{
	const struct python_layout *layout = codes->layout;
	struct remote *remote = &stack->remote;
	u64 instruction = remote__u64(remote, address + layout->frame.instruction);
	struct python_code *code;
	u8 opcode;

	*seen = (struct seen_frame){ .is_entry =
					     layout->frame.is_entry ?
						     remote__u8(remote, address + layout->frame.is_entry) :
						     !layout->frame.owner };
	code = python_codes__of_frame(codes, stack, address);
	seen->frame = (struct python_frame){ address, code };
	if (!code || layout->minor < PYTHON_INLINES_CALLS)
		return code;

	opcode = python_code__holds(code, instruction) ? remote__u8(remote, instruction) :
							 layout->return_opcodes[0];
	seen->is_returning = opcode == layout->return_opcodes[0] || opcode == layout->return_opcodes[1];
	seen->frame.line = python_code__line(code, instruction);
	return true;
}

/* A state starts with its neighbours in a list, of which one is often missing, and its interpreter. */
bool python_thread__may_have_state(const struct python_layout *layout, struct remote *remote, u64 state)
{
	u64 previous = remote__u64(remote, state), next = remote__u64(remote, state + sizeof(u64));

	return remote__u64(remote, state + 2 * sizeof(u64)) &&
	       (!next || remote__u64(remote, next) == state) &&
	       (!previous || remote__u64(remote, previous + sizeof(u64)) == state) &&
	       remote__u64(remote, state + (layout->cframe ?: layout->current_frame));
}

static bool python_thread__read_frames(struct python_thread *thread, struct python_codes *codes,
				       struct runtime_stack *stack, u64 state)
{
	const struct python_layout *layout = codes->layout;
	struct remote *remote = &stack->remote;
	u64 holder = layout->cframe ? remote__u64(remote, state + layout->cframe) : state;
	u64 address = remote__u64(remote, holder + layout->current_frame);

	thread->frames.nr = 0;
	for (size_t nr = 0; address && nr < MAX_FRAMES; nr++) {
		u64 previous = remote__u64(remote, address + layout->frame.previous);
		struct seen_frame seen;

		if (layout->frame.owner &&
		    remote__u8(remote, address + layout->frame.owner) >= layout->first_shim_owner) {
			if (thread->frames.nr)
				vec__last(&thread->frames).is_entry = true;
		} else if (seen_frame__read(&seen, codes, stack, address)) {
			vec__push(&thread->frames, seen);
		} else if (thread->frames.nr || nr) {
			return false;
		}
		address = previous;
	}
	return thread->frames.nr && (address || vec__last(&thread->frames).is_entry);
}

/* The thread runs on while it is read, so a pair of frames may never have been there together. */
static bool seen_frame__fits_caller(const struct seen_frame *callee, const struct seen_frame *caller)
{
	const struct python_frame *inner = &callee->frame, *outer = &caller->frame;

	if (caller->is_returning)
		return false;
	return inner->code->is_generator || outer->code->is_generator ||
	       inner->address == outer->address + outer->code->frame_size ||
	       inner->address % REMOTE_PAGE_SIZE < 64; /* it starts another chunk */
}

bool python_callers__look(struct python_callers *callers, struct python_codes *codes,
			  struct runtime_stack *stack, struct python_thread *thread, u64 state)
{
	static const struct python_frame from_c;

	remote__forget(&stack->remote);
	if (!python_thread__read_frames(thread, codes, stack, state)) {
		thread->frames.nr = 0;
		return false;
	}
	vec__for_each(seen, &thread->frames) {
		python_callers__note_slot(callers, &seen->frame, stack->now);
		if (seen->is_returning || codes->layout->minor < PYTHON_INLINES_CALLS)
			continue;
		if (seen->is_entry)
			python_callers__note_call(callers, &seen->frame, &from_c, stack->now);
		else if (seen != &vec__last(&thread->frames) && seen_frame__fits_caller(seen, seen + 1))
			python_callers__note_call(callers, &seen->frame, &seen[1].frame, stack->now);
	}
	return true;
}

static bool changes__raise_doubt(u32 changes)
{
	return (changes & 1) || __builtin_popcount(changes) >= FEWEST_CHANGES_TO_DOUBT;
}

enum python_doubt python_callers__find(const struct python_callers *callers,
				       const struct python_frame *callee, u64 sampled_at,
				       struct python_frame *caller)
{
	const struct python_call *call = python_callers__call(callers, callee), *outer;

	if (!call)
		return CALL_DOUBT_NOT_SEEN;
	*caller = call->caller;
	if (changes__raise_doubt(call->new_callers) || call->changed_at + CHANGE_MARGIN > sampled_at)
		return CALL_DOUBT_CALLER;
	if (!caller->code)
		return CALL_DOUBT_NONE;
	if (call->seen_at + OLD_AGE > sampled_at)
		return changes__raise_doubt(call->new_lines) ? CALL_DOUBT_LINE : CALL_DOUBT_NONE;

	/* A rare call is believed for as long as its caller is still seen. */
	outer = python_callers__call(callers, caller);
	return outer && outer->seen_at + OLD_AGE > sampled_at ? CALL_DOUBT_LINE : CALL_DOUBT_CALLER;
}

const struct python_frame *python_thread__frame_before(const struct python_thread *thread, u32 depth,
						       u64 address)
{
	const struct python_frame *nearest = NULL;
	u32 nr_entries = 0;

	for (size_t i = thread->frames.nr; i--;) {
		const struct seen_frame *seen = &thread->frames.at[i];

		nr_entries += seen->is_entry;
		if (nr_entries > depth + 1 || seen->frame.address - address < CHUNK_SIZE)
			break;
		if (nr_entries == depth + 1)
			nearest = &seen->frame;
	}
	return nearest;
}
