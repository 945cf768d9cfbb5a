// SPDX-License-Identifier: GPL-2.0
/*
 * CPython. Each C frame of the interpreter's loop is an *invocation*, which runs one Python frame or, from
 * 3.11 on, a chain of them. locals.h finds the innermost of these, and callers.h the others.
 */
#include "util/data/marks.h"
#include "util/runtime/python/locals.h"

#define INTERPRETER "_PyEval_EvalFrameDefault"

#define LOOK_INTERVAL (100 * NSEC_PER_USEC)
#define SEARCH_INTERVAL (5 * NSEC_PER_MSEC)
#define MAX_CHAIN_LENGTH 4096

/* The return address, and the six registers that a function may have to save. */
#define SAVED_REGISTERS_SIZE (7 * sizeof(u64))

/* Past any of these, all that is known of the process is dropped, and learnt again. */
#define MAX_NOTES (256 * 1024)
#define MAX_THREADS 4096

/* The functions that only start the interpreter, or pass a call on. */
/* clang-format off */
static const char *const machinery[] = {
	"_PyEval_Eval*", "PyEval_Eval*", "_PyEval_Vector*", "_PyEvalFramePushAndInit*", "_PyEval_Frame*",
	"_PyFrame_*", "_PyThreadState_P*Frame*", "initialize_locals*", "clear_thread_frame*",
	"frame_dealloc*", "*[Vv]ectorcall*", "*PyObject_*Call*", "*PyObject_MakeTpCall*",
	"_PyCFunction_*Call*", "cfunction_*", "object_vacall*", "_Py_CheckFunctionResult*",
	"call_function*", "do_call_core*", "function_code_fastcall*", "trace_call_function*",
	"call_unbound*", "slot_*", "type_call*", "wrap*_call*", "partial_call*", "gen_send*",
	"gen_iternext*", "*Gen_Send*", "PyIter_Send*", "builtin_exec*", "Py_BytesMain*", "Py_RunMain*",
	"Py_Main*", "pymain_*", "*PyRun_*", "pyrun_*", "run_mod*", "run_eval_code_obj*", "t_bootstrap*",
	"thread_run*", "pythread_wrapper*", NULL,
};
/* clang-format on */

struct invocation_frame {
	u32 index; /* of the native frame */
	u64 sp, size;
	bool is_named;
	struct python_locals locals;
	struct python_frame frame;
	enum python_finding finding;
};

struct python {
	struct python_layout layout;
	const struct object *object;
	struct python_codes codes;
	struct python_callers callers;
	struct python_places places;
	struct intmap threads;	/* by tid */
	struct intmap verdicts; /* for symbol__is_machinery() */
	u64 frame_size;		/* of the interpreter's C frame; 0 until one has been seen */
	u64 guess_marker, unread_marker;

	/* Of the sample at hand: */
	VEC(struct invocation_frame) invocations; /* innermost first */
	struct unwind_state dump;
	bool awaits_caller; /* the last frame was an invocation, whose size the next one tells */
};

static struct error *python__attach(struct runtime_image *image, u64 bias __maybe_unused,
				    struct remote *remote __maybe_unused, void **state)
{
	struct python_layout layout;
	struct python *python;

	TRY(python_layout__find(&layout, image));
	*state = python = xnew(struct python);
	python->layout = layout;
	python->object = image->object;
	python->codes.layout = &python->layout;
	return NULL;
}

static void python__forget(struct python *python)
{
	intmap__for_each(entry, &python->threads) {
		vec__exit(&((struct python_thread *)entry->value)->frames);
		free(entry->value);
	}
	intmap__exit(&python->threads);
	python_callers__clear(&python->callers);
	python_codes__clear(&python->codes);
}

static void python__detach(void *state)
{
	struct python *python = state;

	python__forget(python);
	intmap__exit(&python->verdicts);
	vec__exit(&python->invocations);
	free(python);
}

/* ---- The native frames ---- */

/*
 * A frame of the interpreter without room for variables is still being set up, or is being left. A stripped
 * build has no name for the rarely run part of the interpreter, which is known by the size of its frame. That
 * is the least size seen, since a frame grows while a call's arguments are on the stack.
 */
static void python__close_invocation(struct python *python, u64 size)
{
	struct invocation_frame *last = &vec__last(&python->invocations);
	bool is_set_up = last->is_named && size > SAVED_REGISTERS_SIZE;

	python->awaits_caller = false;
	if (is_set_up)
		python->frame_size = min(python->frame_size ?: size, size);
	if (is_set_up || size == python->frame_size)
		python_locals__add_stack(&last->locals, &python->dump, last->sp, size);
	else
		python->invocations.nr--;
}

static bool python__visit(void *state, struct runtime_stack *stack, struct walk *walk,
			  enum stack_end *end __maybe_unused)
{
	const struct frame *frame = frames__frame(walk->frames, vec__last(walk->ids));
	u64 sp = walk->state.regs[walk->state.arch->sp];
	struct python *python = state;
	struct invocation_frame *added;
	const struct symbol *symbol;

	if (python->awaits_caller)
		python__close_invocation(python, sp - vec__last(&python->invocations).sp);
	if (!frame->map || frame->map->object != python->object)
		return false;
	symbol = frames__symbol(walk->frames, frame->location);
	if (symbol && !symbol__is_machinery(symbol, machinery, &python->verdicts))
		return false;
	runtime_stack__fold(stack, walk->ids->nr - 1);
	if (symbol && !text__starts_with(symbol->raw_name, INTERPRETER))
		return false;

	vec__reserve(&python->invocations, 1);
	added = &python->invocations.at[python->invocations.nr++];
	added->index = walk->ids->nr - 1;
	added->sp = sp;
	added->is_named = symbol;
	python_locals__init(&added->locals, &walk->state);
	python->dump = walk->state;
	python->awaits_caller = true;
	return false;
}

/* ---- The Python frames ---- */

/* The interpreter has the thread's state among its variables too. */
static struct python_thread *python__look_at_thread(struct python *python, struct runtime_stack *stack)
{
	const struct python_locals *locals = &vec__last(&python->invocations).locals;
	struct python_thread *thread = intmap__findnew(&python->threads, stack->remote.tid, sizeof(*thread));

	if (thread->state && python_locals__have(locals, thread->state)) {
		if (thread->looked_at + LOOK_INTERVAL > stack->now)
			return thread;
		thread->looked_at = stack->now;
		python_callers__look(&python->callers, &python->codes, stack, thread, thread->state);
		return thread;
	}
	if (thread->looked_at + SEARCH_INTERVAL > stack->now)
		return thread;
	thread->looked_at = stack->now;
	array__for_each(value, locals->values) {
		if (*value && python_thread__may_have_state(&python->layout, &stack->remote, *value) &&
		    python_callers__look(&python->callers, &python->codes, stack, thread, *value)) {
			thread->state = *value;
			break;
		}
	}
	return thread;
}

/* From the outermost inwards, since an invocation also points to the frame of the one that it runs under. */
static void python__find_innermost_frames(struct python *python, struct runtime_stack *stack)
{
	struct python_search search = { &python->places, &python->codes, &python->callers, stack };
	u64 outer = 0;

	for (size_t i = python->invocations.nr; i--;) {
		struct invocation_frame *invocation = &python->invocations.at[i];

		/* Any other function of that size has the registers of the invocation that called it. */
		if (!invocation->is_named && outer &&
		    memmem(invocation->locals.values, NR_REGISTER_PLACES * sizeof(u64), &outer,
			   sizeof(outer))) {
			invocation->finding = FOUND_NOTHING;
			continue;
		}
		python_locals__drop(&invocation->locals, outer);
		search.locals = &invocation->locals;
		invocation->finding = python_search__run(&search, &invocation->frame);
		if (invocation->finding != FOUND_NOTHING)
			outer = invocation->frame.address;
	}
}

static void python__place_marker(struct runtime_stack *stack, u32 after, u64 *marker, const char *name,
				 u16 mark)
{
	*marker = *marker ?: runtime_functions__intern(stack->functions, python_runtime.name, "", name);
	if (!stack->placed.nr || vec__last(&stack->placed).address != *marker)
		runtime_stack__place(stack, after, *marker);
	stack->marks |= mark;
}

static void python__place_guess_marker(struct python *python, struct runtime_stack *stack, u32 after)
{
	python__place_marker(stack, after, &python->guess_marker, "[guessed caller]", MISC_FRAMES_GUESSED);
}

/* Whether nothing lies between the frame and that of the invocation outside it. */
static bool python_frame__follows(const struct python_frame *frame, const struct invocation_frame *outer)
{
	return outer && outer->finding == FOUND_EXACTLY &&
	       frame->address == outer->frame.address + outer->frame.code->frame_size;
}

static void python__place_chain(struct python *python, struct runtime_stack *stack,
				const struct python_thread *thread, const struct invocation_frame *invocation,
				u32 depth)
{
	const struct invocation_frame *outer =
		invocation == &vec__last(&python->invocations) ? NULL : invocation + 1;
	struct python_frame frame = invocation->frame, caller;
	bool has_guessed = false;

	if (invocation->finding == FOUND_GUESS)
		stack->marks |= MISC_FRAMES_GUESSED;
	for (u32 nr = 0; frame.code && nr < MAX_CHAIN_LENGTH; nr++, frame = caller) {
		enum python_doubt doubt;

		runtime_stack__place(stack, invocation->index,
				     runtime_function__line(frame.code->function, frame.line));
		if (frame.code->replaced_at > stack->sampled_at)
			stack->marks |= MISC_FRAMES_GUESSED;
		if (python->layout.minor < PYTHON_INLINES_CALLS ||
		    (frame.code->is_generator && python->layout.frame.is_entry))
			return;

		doubt = python_callers__find(&python->callers, &frame, stack->sampled_at, &caller);
		if (python_frame__follows(&frame, outer) &&
		    (doubt == CALL_DOUBT_NOT_SEEN || !caller.code || !caller.code->is_generator))
			return;
		if (doubt == CALL_DOUBT_NOT_SEEN) {
			const struct python_frame *before =
				python_thread__frame_before(thread, depth, frame.address);

			caller = before && !has_guessed ?
					 (struct python_frame){ before->address, before->code } :
					 (struct python_frame){};
			has_guessed = true;
		}
		if (doubt >= CALL_DOUBT_CALLER)
			python__place_guess_marker(python, stack, invocation->index);
		else if (doubt == CALL_DOUBT_LINE)
			stack->marks |= MISC_LINE_GUESSED;

		/* Generators that have resumed each other in turn make a circle. */
		if (caller.code && caller.code->is_generator && caller.code == invocation->frame.code)
			return python__place_guess_marker(python, stack, invocation->index);
	}
}

static void python__finish(void *state, struct runtime_stack *stack, enum stack_end end)
{
	struct python *python = state;
	const struct python_thread *thread;

	if (python->awaits_caller)
		python__close_invocation(python, python->frame_size);
	if (!python->invocations.nr)
		return;
	if (python_codes__are_full(&python->codes) ||
	    python->callers.calls.nr + python->callers.slots.nr > MAX_NOTES ||
	    python->threads.nr > MAX_THREADS)
		python__forget(python);

	thread = python__look_at_thread(python, stack);
	python__find_innermost_frames(python, stack);
	vec__for_each(invocation, &python->invocations) {
		u32 depth = end == STACK_COMPLETE ? &vec__last(&python->invocations) - invocation :
						    MAX_CHAIN_LENGTH;

		if (invocation->finding != FOUND_NOTHING)
			python__place_chain(python, stack, thread, invocation, depth);
		else if (invocation->is_named)
			python__place_marker(stack, invocation->index, &python->unread_marker,
					     "[unread function]", MISC_RUNTIME_UNREAD);
	}
	python->invocations.nr = 0;
}

const struct runtime python_runtime = {
	.name = "python",
	.title = "Python",
	.landmark = INTERPRETER,
	.symbol_prefixes = { "Py", "_Py" },
	.attach = python__attach,
	.detach = python__detach,
	.visit = python__visit,
	.finish = python__finish,
};
