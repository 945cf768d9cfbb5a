// SPDX-License-Identifier: GPL-2.0
/*
 * V8, as Node has it. Its frames lie on the native stack, and have frame pointers. That of a JavaScript
 * function holds its closure, and for the interpreter its bytecode too. The *builtins* are generated code
 * that is part of the file: the interpreter, helpers, and much of the standard library. Many have no frame.
 */
#include <sys/mman.h>

#include "util/data/marks.h"
#include "util/runtime/steps.h"
#include "util/runtime/v8/sites.h"

/* The interpreter's registers. */
#define OFFSET_REG X86_64_R9
#define BYTECODE_REG X86_64_R12

#define MAX_PROLOGUE_SIZE 128
#define MAX_EPILOGUE_SIZE 32
#define MAX_FRAMELESS_WORDS 32

static const char *const machinery[] = {
	"Builtins_*Handler",
	"Builtins_Interpreter*",
	"Builtins_Baseline*",
	"Builtins_JS*Entry*",
	"Builtins_JSConstructStub*",
	"Builtins_CEntry*",
	"Builtins_Call*",
	"Builtins_Construct*",
	"Builtins_AdaptorWith*",
	"_ZN2v88internal9Execution*",
	"_ZN2v88internal12_GLOBAL__N_1*Invoke*",
	NULL,
};

struct v8 {
	struct v8_layout layout;
	struct v8_sites sites;
	const struct object *object;
	struct intmap verdicts; /* for symbol__is_machinery() */
};

static struct error *v8__attach(struct runtime_image *image, u64 bias, struct remote *remote, void **state)
{
	struct v8_layout layout;
	struct v8 *v8;

	TRY(v8_layout__read(&layout, image, bias, remote));
	if (!layout.builtins_size)
		return NULL;
	*state = v8 = xnew(struct v8);
	v8->layout = layout;
	v8->object = image->object;
	v8->sites.heap.layout = &v8->layout;
	return NULL;
}

static void v8__detach(void *state)
{
	struct v8 *v8 = state;

	v8_sites__exit(&v8->sites);
	intmap__exit(&v8->verdicts);
	free(v8);
}

static bool map__is_generated(const struct map *map)
{
	return map && map->object->kind == OBJECT_ANON && (map->prot & PROT_EXEC);
}

static u64 walk__slot(const struct walk *walk, s32 offset)
{
	return walk__word(walk, walk__fp(walk) + offset, 0);
}

static void v8_site__place(const struct v8_site *site, struct runtime_stack *stack, const struct walk *walk)
{
	vec__for_each(line, &site->lines)
		runtime_stack__place(stack, walk->ids->nr - 1, *line);
	stack->marks |= site->lacks_line ? MISC_LINE_GUESSED : 0;
}

/* ---- Compiled functions ---- */

/* How many words lie on the stack, with the return address, if the frame is not there; otherwise 0. */
static u32 v8_site__frameless_words(const struct v8_site *site, struct remote *remote,
				    const struct walk *walk)
{
	static const u8 enter[] = { 0x55, 0x48, 0x89, 0xe5 }, leave[] = { 0x48, 0x8b, 0xe5, 0x5d };
	u8 code[MAX_PROLOGUE_SIZE], *found;
	u64 pc = walk__pc(walk), offset = pc - site->start;

	if (offset < sizeof(code) && remote__read(remote, site->start, code, sizeof(code)) &&
	    (found = memmem(code, sizeof(code), enter, sizeof(enter))) && offset <= (u64)(found - code) + 1)
		return offset <= (u64)(found - code) ? 1 : 2;
	if (!walk__has_code_at(walk, walk__word(walk, walk__sp(walk), 0)))
		return 0;
	remote__read(remote, pc - MAX_EPILOGUE_SIZE, code, MAX_EPILOGUE_SIZE + 1);
	return !offset || code[MAX_EPILOGUE_SIZE] == 0xc2 || code[MAX_EPILOGUE_SIZE] == 0xc3 ||
	       memmem(code, MAX_EPILOGUE_SIZE, leave, sizeof(leave));
}

static enum stack_end v8__step_compiled(struct v8 *v8, struct runtime_stack *stack, struct walk *walk,
					bool is_exact)
{
	const struct v8_site *site = v8_sites__at_pc(&v8->sites, stack, walk__pc(walk) - !is_exact,
						     walk__slot(walk, v8->layout.frame_closure));
	u32 nr_words = site && is_exact ? v8_site__frameless_words(site, &stack->remote, walk) : 0;
	u64 sp = walk__sp(walk) + nr_words * sizeof(u64);

	if (site) {
		v8_site__place(site, stack, walk);
		runtime_stack__fold(stack, walk->ids->nr - 1);
	} else {
		stack->marks |= MISC_RUNTIME_UNREAD;
	}
	return nr_words ? walk__return_to(walk, walk__word(walk, sp, -1), sp, walk__fp(walk)) :
			  walk__leave_by_frame_pointer(walk);
}

/* ---- Builtins ---- */

static const struct v8_site *v8__find_interpreted(struct v8 *v8, struct runtime_stack *stack,
						  const struct walk *walk)
{
	const struct v8_layout *layout = &v8->layout;
	u64 bytecode = walk__slot(walk, layout->frame_bytecode),
	    saved = walk__slot(walk, layout->frame_offset);
	u64 closure = walk__slot(walk, layout->frame_closure);
	u32 first = layout->bytecode_data - 1;
	const struct v8_site *site = NULL;

	if ((u32)saved || !v8_value__is_object(bytecode))
		return NULL;

	/* The frame has the offset only as of the last call. */
	if (walk__reg(walk, BYTECODE_REG) == bytecode && walk__reg(walk, OFFSET_REG) - first < BIT(16) &&
	    walk__reg(walk, OFFSET_REG) - first < v8_heap__length(&v8->sites.heap, bytecode))
		site = v8_sites__at_bytecode(&v8->sites, stack, bytecode, walk__reg(walk, OFFSET_REG) - first,
					     closure);
	return site  ?:
		       v8_sites__at_bytecode(&v8->sites, stack, bytecode,
					     max((u32)v8_value__integer(saved), first) - first, closure);
}

/* A builtin without a frame has the frame of its caller, whose address is among its few words of stack. */
static u64 v8__find_return_slot(struct v8 *v8, struct runtime_stack *stack, const struct walk *walk,
				u64 shared)
{
	u64 closure = walk__slot(walk, v8->layout.frame_closure);
	u64 end = min(walk__fp(walk) + v8->layout.frame_closure,
		      walk__sp(walk) + MAX_FRAMELESS_WORDS * sizeof(u64));

	for (u64 slot = walk__sp(walk); slot < end; slot += sizeof(u64)) {
		u64 caller = walk__word(walk, slot, 0);
		const struct v8_site *site = map__is_generated(maps__find(walk->maps, caller)) ?
						     v8_sites__at_pc(&v8->sites, stack, caller - 1, closure) :
						     NULL;

		if (site && (site->shared == shared || slot == walk__sp(walk)))
			return slot;
	}
	return 0;
}

static enum stack_end v8__step_builtin(struct v8 *v8, struct runtime_stack *stack, struct walk *walk)
{
	const struct v8_heap *heap = &v8->sites.heap;
	const struct v8_site *site;
	u64 shared, slot, line;

	/* Any other frame has a small number in the place of a context. */
	if (!walk__has_frame_pointer(walk) || !v8_value__is_object(walk__slot(walk, v8->layout.frame_marker)))
		return walk__leave_by_frame_pointer(walk);
	site = v8__find_interpreted(v8, stack, walk);
	if (site) {
		v8_site__place(site, stack, walk);
		return walk__leave_by_frame_pointer(walk);
	}

	shared = v8_heap__field(heap, walk__slot(walk, v8->layout.frame_closure), v8->layout.closure_shared);
	slot = v8__find_return_slot(v8, stack, walk, shared);
	if (slot)
		return walk__return_to(walk, walk__word(walk, slot, 0), slot + sizeof(u64), walk__fp(walk));

	/*
	 * The frame is being made, or is that of a builtin such as Array.prototype.map, which has no script.
	 */
	line = v8_scripts__line(&v8->sites.scripts, heap, stack->functions, shared, -1);
	if (line)
		runtime_stack__place(stack, walk->ids->nr - 1, line);
	stack->marks |= line						      ? MISC_LINE_GUESSED :
			v8_heap__type(heap, shared) != v8->layout.type_shared ? MISC_RUNTIME_UNREAD :
										0;
	return walk__leave_by_frame_pointer(walk);
}

static bool v8__visit(void *state, struct runtime_stack *stack, struct walk *walk, enum stack_end *end)
{
	struct frame frame = *frames__frame(walk->frames, vec__last(walk->ids));
	struct v8 *v8 = state;
	const struct symbol *symbol;
	bool is_builtin;

	v8->sites.heap.remote = &stack->remote;
	if (map__is_generated(frame.map)) {
		*end = v8__step_compiled(v8, stack, walk, frame.kind == FRAME_EXACT);
		return true;
	}
	if (!frame.map || frame.map->object != v8->object)
		return false;

	/* By the offset, since V8 maps its builtins a second time, near the code that it generates. */
	is_builtin =
		map__offset(frame.map, frame.address) - v8->layout.builtins_start < v8->layout.builtins_size;
	symbol = frames__symbol(walk->frames, frame.location);
	if (symbol ? symbol__is_machinery(symbol, machinery, &v8->verdicts) : is_builtin)
		runtime_stack__fold(stack, walk->ids->nr - 1);
	if (is_builtin)
		*end = v8__step_builtin(v8, stack, walk);
	return is_builtin;
}

const struct runtime v8_runtime = {
	.name = "javascript",
	.title = "JavaScript",
	.landmark = "_ZN2v87Isolate10GetCurrentEv",
	.symbol_prefixes = { "v8dbg_", "_ZN2v87Isolate", "_ZN2v88internal7",
			     "_ZN2v88internal11interpreter9" },
	.attach = v8__attach,
	.detach = v8__detach,
	.visit = v8__visit,
};
