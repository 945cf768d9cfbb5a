// SPDX-License-Identifier: GPL-2.0
#include "util/convert/paths.h"

static u32 paths__intern_function(struct paths *paths, u32 frame, const char *name)
{
	const struct frames *frames = &paths->conversion->session->frames;
	const struct map *map = frames__frame(frames, frame)->map;
	struct path_function function = {
		.name = name,
		.object = map ? map->object : NULL,
		.kind = code_kind__of(frames, &paths->conversion->merge, frame),
	};
	char *stand_in __free = function.name ? NULL : code_kind__stand_in(function.kind, function.object);
	u32 id;

	function.name = strpool__intern(&paths->names, function.name ?: stand_in);
	id = tuples__id(
		&paths->function_keys,
		(u64[]){ (uintptr_t)function.name, paths->ignores_objects ? 0 : (uintptr_t)function.object });
	if (id == paths->functions.nr)
		vec__push(&paths->functions, function);
	return id;
}

static u32 paths__extend(struct paths *paths, u32 path, u32 frame)
{
	u32_vec *functions = vec__slot(&paths->of_frame, frame);

	if (!functions->nr) {
		struct named_frames names = conversion__name(paths->conversion, frame);

		for (u32 level = names.nr; level--;)
			vec__push(functions,
				  paths__intern_function(paths, frame, named_frames__at(&names, level).name));
	}

	vec__for_each(function, functions)
		path = prefix_tree__child(&paths->tree, path, *function);
	return path;
}

/* A caller's stack has a lower id, so going through them in order needs no recursion. */
u32 paths__of_stack(struct paths *paths, u32 stack)
{
	const struct frames *frames = &paths->conversion->session->frames;

	if (!paths->tree.nodes.nr) {
		paths->function_keys.width = 2;
		prefix_tree__init(&paths->tree);
		vec__push(&paths->of_stack, EMPTY_PATH);
	}
	while (paths->of_stack.nr <= stack) {
		u32 next = paths->of_stack.nr;

		vec__push(&paths->of_stack,
			  paths__extend(paths, paths->of_stack.at[frames__callers(frames, next)],
					frames__innermost(frames, next)));
	}
	return paths->of_stack.at[stack];
}

void paths__exit(struct paths *paths)
{
	vec__for_each(functions, &paths->of_frame)
		vec__exit(functions);
	vec__exit(&paths->of_frame);
	vec__exit(&paths->of_stack);
	vec__exit(&paths->functions);
	prefix_tree__exit(&paths->tree);
	strpool__exit(&paths->names);
	tuples__exit(&paths->function_keys);
}
