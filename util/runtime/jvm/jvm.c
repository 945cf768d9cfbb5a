// SPDX-License-Identifier: GPL-2.0
/*
 * HotSpot. Its frames lie on the native stack, so the dump has all of them. An interpreted frame has a frame
 * pointer, and holds its method and its bytecode. A compiled frame has a fixed size, which its code tells.
 */
#include "util/data/marks.h"
#include "util/runtime/jvm/sites.h"
#include "util/runtime/steps.h"

/* The words of an interpreted frame, from its frame pointer. */
#define FRAME_SENDER_SP (-1)
#define FRAME_METHOD (-3)
#define FRAME_BYTECODE (-8)

/* The interpreter's registers. While it makes a frame, the second holds the caller's stack pointer. */
#define METHOD_REG X86_64_RBX
#define BYTECODE_REG X86_64_R13

#define MAX_STUB_FRAME_SIZE KB

struct jvm {
	struct jvm_layout layout;
	struct jvm_sites sites;
	const struct object *object;
};

static struct error *jvm__attach(struct runtime_image *image, u64 bias, struct remote *remote, void **state)
{
	struct jvm_layout layout;
	struct jvm *jvm;

	TRY(jvm_layout__read(&layout, image, bias, remote));
	if (!layout.version)
		return NULL;
	*state = jvm = xnew(struct jvm);
	jvm->layout = layout;
	jvm->object = image->object;
	jvm_sites__init(&jvm->sites, &jvm->layout, remote);
	return NULL;
}

static void jvm__detach(void *state)
{
	struct jvm *jvm = state;

	jvm_sites__exit(&jvm->sites);
	free(jvm);
}

static bool jvm__is_generated(const struct jvm *jvm, u64 pc)
{
	return jvm_sites__heap(&jvm->sites, pc);
}

/* Java code is only ever called by generated code. */
static enum stack_end jvm__check_step(const struct jvm *jvm, const struct walk *walk, enum stack_end end)
{
	return end != STEPPED || jvm__is_generated(jvm, walk__pc(walk)) ? end : STACK_BAD_FRAME;
}

/*
 * The caller's stack pointer is in its register, and its return address on the stack or, for a while, in rax.
 */
static enum stack_end jvm__leave_unmade_frame(const struct jvm *jvm, struct walk *walk, u64 sender_sp)
{
	u64 caller = walk__word(walk, walk__sp(walk), 0), fp = walk__fp(walk);
	enum stack_end end;

	if (fp - walk__sp(walk) <= -FRAME_BYTECODE * sizeof(u64) && fp < sender_sp) {
		end = walk__leave_by_frame_pointer(walk);
		walk->state.regs[walk->state.arch->sp] = sender_sp;
		return end;
	}
	return walk__return_to(walk, jvm__is_generated(jvm, caller) ? caller : walk__reg(walk, X86_64_RAX),
			       sender_sp, fp);
}

static enum stack_end jvm__step_interpreted(struct jvm *jvm, struct runtime_stack *stack, struct walk *walk,
					    bool is_exact)
{
	u64 fp = walk__fp(walk), live = is_exact ? walk__reg(walk, BYTECODE_REG) : 0, bytecode, sender_sp;
	bool is_unmade = live - walk__sp(walk) < walk->state.dump_size;
	u64 address = walk__word(walk, fp, FRAME_METHOD);
	const struct jvm_method *method;
	enum stack_end end;

	if (!is_unmade && !walk__has_frame_pointer(walk))
		return fp < walk__sp(walk) ? STACK_BAD_FRAME : STACK_DUMP_TOO_SHORT;
	method = jvm_methods__at(&jvm->sites.methods, stack,
				 is_unmade ? walk__reg(walk, METHOD_REG) : address);
	if (!method)
		return STACK_BAD_FRAME;

	/* The frame has the bytecode only as of the last call. */
	bytecode = live - method->bytecode < method->size ? live : walk__word(walk, fp, FRAME_BYTECODE);
	runtime_stack__place(stack, walk->ids->nr - 1,
			     jvm_method__line(method, is_unmade ? 0 : bytecode - method->bytecode));
	if (is_unmade)
		return jvm__leave_unmade_frame(jvm, walk, live);
	sender_sp = walk__word(walk, fp, FRAME_SENDER_SP);
	end = walk__leave_by_frame_pointer(walk);
	walk->state.regs[walk->state.arch->sp] = sender_sp;
	return end;
}

static enum stack_end walk__leave_sized_frame(struct walk *walk, u32 size, bool has_saved_fp)
{
	u64 sp = walk__sp(walk) + size, caller;

	if (!unwind_state__load(&walk->state, sp - sizeof(u64), &caller))
		return STACK_DUMP_TOO_SHORT;
	return walk__return_to(walk, caller, sp, has_saved_fp ? walk__word(walk, sp, -2) : walk__fp(walk));
}

/* A stub has no frame, one of the size that it says, or one with a frame pointer. The JVM calls some too. */
static enum stack_end jvm__step_stub(const struct jvm *jvm, const struct jvm_site *site, struct walk *walk,
				     bool is_exact)
{
	u64 sp = walk__sp(walk);

	if (is_exact && walk__has_code_at(walk, walk__word(walk, sp, 0)))
		return walk__leave_sized_frame(walk, sizeof(u64), false);
	if (site->frame_size && jvm__is_generated(jvm, walk__word(walk, sp + site->frame_size, -1)))
		return walk__leave_sized_frame(walk, site->frame_size, true);
	if (walk__fp(walk) - sp >= MAX_STUB_FRAME_SIZE)
		return STACK_BAD_FRAME;
	return jvm__check_step(jvm, walk, walk__leave_by_frame_pointer(walk));
}

static enum stack_end jvm__step(struct jvm *jvm, struct runtime_stack *stack, struct walk *walk,
				bool is_exact)
{
	const struct jvm_site *site = jvm_sites__at(&jvm->sites, stack, walk__pc(walk), is_exact);

	if (site && site->is_deoptimized) {
		u64 original = walk__word(walk, walk__sp(walk) + site->original_pc, 0);

		site = jvm__is_generated(jvm, original) ? jvm_sites__at(&jvm->sites, stack, original, false) :
							  NULL;
	}
	if (!site)
		return STACK_BAD_FRAME;
	vec__for_each(line, &site->lines)
		runtime_stack__place(stack, walk->ids->nr - 1, *line);
	stack->marks |= site->is_near ? MISC_LINE_GUESSED : 0;

	switch (site->kind) {
	case SITE_INTERPRETER:
		return jvm__check_step(jvm, walk, jvm__step_interpreted(jvm, stack, walk, is_exact));
	case SITE_COMPILED:
		return jvm__check_step(jvm, walk,
				       walk__leave_sized_frame(walk, site->frame_size, site->has_saved_fp));
	case SITE_STUB:
		return jvm__step_stub(jvm, site, walk, is_exact);
	default:
		return walk__leave_by_frame_pointer(walk);
	}
}

static bool jvm__visit(void *state, struct runtime_stack *stack, struct walk *walk, enum stack_end *end)
{
	const struct frame *frame = frames__frame(walk->frames, vec__last(walk->ids));
	size_t index = walk->ids->nr - 1, nr_placed = stack->placed.nr;
	struct jvm *jvm = state;
	const struct symbol *symbol;

	if (jvm__is_generated(jvm, frame->address)) {
		*end = jvm__step(jvm, stack, walk, frame->kind == FRAME_EXACT);
		if (*end == STACK_BAD_FRAME)
			stack->marks |= MISC_RUNTIME_UNREAD;
		if (*end != STACK_BAD_FRAME || stack->placed.nr > nr_placed)
			runtime_stack__fold(stack, index);
		return true;
	}
	symbol = frame->map && frame->map->object == jvm->object ?
			 frames__symbol(walk->frames, frame->location) :
			 NULL;
	if (symbol && text__starts_with(symbol->raw_name, "_ZN9JavaCalls"))
		runtime_stack__fold(stack, index);
	return false;
}

const struct runtime jvm_runtime = {
	.name = "java",
	.title = "Java",
	.landmark = "JNI_CreateJavaVM",
	.symbol_prefixes = { "gHotSpotVM", "JNI_" },
	.attach = jvm__attach,
	.detach = jvm__detach,
	.visit = jvm__visit,
};
