// SPDX-License-Identifier: GPL-2.0
/* What keeps the objects of a live session from growing. */
#include "util/symbol/families.h"

/* Each part that is added to a JIT's map has a state. Past this many, the map is read again as a whole. */
#define MAX_JIT_STATES 16

static const char *keep_string(struct strpool *strings, const char *text)
{
	return text ? strpool__intern(strings, text) : NULL;
}

static void object__keep_strings(struct object *object, struct strpool *strings)
{
	object->path = keep_string(strings, object->path);
	object->name = keep_string(strings, object->name);
	object->short_name = keep_string(strings, object->short_name);
	for (struct object_state *state = object__state(object); state; state = state->older) {
		state->facts.path = keep_string(strings, state->facts.path);
		state->facts.module = keep_string(strings, state->facts.module);
		state->facts.jit_map = keep_string(strings, state->facts.jit_map);
	}
}

/* The name of a kernel's or a runtime's function is in its path, which moves. */
static bool object__needs_restart(const struct object *object)
{
	const struct object_state *state = object__state(object);
	size_t nr_states = 0;

	if (object->kind == OBJECT_KSYMBOL || object->kind == OBJECT_RUNTIME)
		return state->symbols_loaded.done;
	for (; state && state->facts.jit_map; state = state->older)
		nr_states++;
	return nr_states > MAX_JIT_STATES;
}

static void objects__keep(struct objects *objects, struct object *object, const struct intmap *running_jits)
{
	const struct object_facts *facts;

	if (object__needs_restart(object))
		object__restart(object);
	object__keep_strings(object, &objects->context->strings);
	object->id = objects->all.nr;
	vec__push(&objects->all, object);

	facts = &object__state(object)->facts;
	if (object->kind != OBJECT_KSYMBOL && !facts->jit_dump &&
	    (!facts->jit_map || intmap__find(running_jits, (u32)facts->pid) == object))
		family__add(objects__family(objects, object__is_in_kernel(object),
					    object_facts__family_name(facts)),
			    objects, object);
}

void objects__forget_unused(struct objects *objects)
{
	struct symbol_context *context = objects->context;
	struct strpool old_strings __cleanup(strpool__exit) = {};
	struct intmap running_jits __cleanup(intmap__exit) = {};
	size_t nr = objects->all.nr;

	background__stop(&context->background);
	background__init(&context->background);
	swap(old_strings, context->strings);
	swap(running_jits, objects->jits);
	objects__forget_families(objects);

	objects->all.nr = 0;
	for (size_t i = 0; i < nr; i++) {
		struct object *object = objects->all.at[i];

		if (refcnt__is_shared(&object->refcnt) || object->kind == OBJECT_KERNEL ||
		    object->kind == OBJECT_MODULE)
			objects__keep(objects, object, &running_jits);
		else
			object__put(object);
	}
}
