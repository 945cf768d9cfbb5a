// SPDX-License-Identifier: GPL-2.0
/* The file lies at address 0, so that its small numbers are pointers into it. */
#include "util/runtime/runtimes.h"
#include "lib/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/test.h"
#include "util/runtime/jvm/sites.h"
#include "util/runtime/python/locals.h"
#include "util/runtime/v8/sites.h"

#define NR_STARTS 32

static u64 start_at(struct runtime_stack *stack, u64 nth)
{
	return remote__u64(&stack->remote, (REMOTE_PAGE_SIZE / 2 + nth * sizeof(u64))) %
	       (stack->remote.image_size + 1);
}

static void fuzz_python(struct runtime_stack *stack, u64 minor)
{
	struct python_codes codes = { .layout = python_layout__usual(minor), .type = start_at(stack, 0) };
	struct python_callers callers = {};
	struct python_thread thread = {};
	struct python_places places = {};
	struct python_locals locals;
	const struct python_search search = { &places, &codes, &callers, stack, &locals };
	python_lines lines __cleanup(vec__exit) = {};
	struct python_frame frame, caller;

	python_lines__parse(&lines, cursor__over(stack->remote.image, stack->remote.image_size), minor, 1);
	for (u64 i = 0; i < NR_STARTS; i++) {
		python_codes__at(&codes, stack, start_at(stack, i));
		python_codes__discover(&codes, stack, start_at(stack, i));
		python_callers__look(&callers, &codes, stack, &thread, start_at(stack, i));
		remote__read(&stack->remote, start_at(stack, i), &locals, sizeof(locals));
		if (python_search__run(&search, &frame) != FOUND_NOTHING)
			python_callers__find(&callers, &frame, 0, &caller);
	}
	vec__exit(&thread.frames);
	python_callers__clear(&callers);
	python_codes__clear(&codes);
}

/* A process exports its own layout, so that is hostile too. */
static void fuzz_jvm(struct runtime_stack *stack)
{
	struct jvm_sites sites = {};
	struct jvm_layout layout;

	remote__read(&stack->remote, 0, &layout, sizeof(layout));
	jvm_sites__init(&sites, &layout, &stack->remote);
	for (u64 i = 0; i < NR_STARTS; i++) {
		jvm_methods__at(&sites.methods, stack, start_at(stack, i));
		if (jvm_sites__heap(&sites, start_at(stack, i)))
			jvm_sites__at(&sites, stack, start_at(stack, i), i % 2);
	}
	jvm_sites__exit(&sites);
}

static void fuzz_v8(struct runtime_stack *stack)
{
	struct v8_layout layout;
	struct v8_sites sites = { .heap = { &layout, &stack->remote } };
	struct outbuf text __outbuf = {};

	remote__read(&stack->remote, 0, &layout, sizeof(layout));
	layout.nr_bytecodes %= 256;
	v8_positions__find(cursor__over(stack->remote.image, stack->remote.image_size), UINT32_MAX);
	for (u64 i = 0; i < NR_STARTS; i++) {
		v8_heap__append_string(&sites.heap, start_at(stack, i), &text);
		v8_scripts__line(&sites.scripts, &sites.heap, stack->functions, start_at(stack, i), (s32)i);
		v8_sites__at_bytecode(&sites, stack, start_at(stack, i), i, start_at(stack, i + 1));
		v8_sites__at_pc(&sites, stack, start_at(stack, i), start_at(stack, i + 1));
	}
	v8_sites__exit(&sites);
}

void fuzz_runtimes(const char *path)
{
	struct runtime_functions functions __cleanup(runtime_functions__exit) = {};
	struct runtime_stack stack __cleanup(runtime_stack__exit) = { .functions = &functions };
	struct outbuf memory __outbuf = {};

	CHECK_OK(file__read(path, &memory));
	stack.remote.image = (const u8 *)outbuf__str(&memory);
	stack.remote.image_size = memory.len;
	remote__open(&stack.remote, 0, 0);
	for (u64 minor = 9; python_layout__usual(minor); minor++)
		fuzz_python(&stack, minor);
	fuzz_jvm(&stack);
	fuzz_v8(&stack);
}
