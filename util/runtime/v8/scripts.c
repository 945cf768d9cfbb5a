// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/v8/scripts.h"

#include "lib/bisect.h"

#define MAX_SOURCE_SIZE (64 * MB)
#define MAX_LINES (8 * MB)

/* A ScopeInfo has these words, then its variables' names and descriptions, then what its flags announce. */
#define SCOPE_FLAGS 8
#define SCOPE_NR_VARIABLES 24
#define SCOPE_VARIABLES 32
#define SCOPE_MAX_LISTED_NAMES 75
#define SCOPE_HAS_NAME (3 << 12)
#define SCOPE_HAS_INFERRED_NAME (1 << 14)

struct v8_script {
	u64 id;
	char *name;
	s32 first_line;
	u32_vec line_ends;
	bool has_source;
};

static void v8_script__delete(struct v8_script *script)
{
	if (!script)
		return;
	vec__exit(&script->line_ends);
	free(script->name);
	free(script);
}

void v8_scripts__clear(struct v8_scripts *scripts)
{
	intmap__for_each(entry, &scripts->by_address)
		v8_script__delete(entry->value);
	intmap__exit(&scripts->by_address);
	scripts->nr_lines = 0;
}

static void v8_script__count_lines(struct v8_script *script, const struct v8_heap *heap, u64 string)
{
	struct v8_chars chars = v8_heap__chars(heap, string);
	struct outbuf source __outbuf = {};

	script->has_source =
		chars.nr && remote__read_all(heap->remote, chars.address, (u64)chars.nr * chars.width,
					     MAX_SOURCE_SIZE, &source);
	for (size_t i = 0; script->has_source && i < chars.nr && script->line_ends.nr < RUNTIME_MAX_LINES;
	     i++) {
		if (source.data[i * chars.width] == '\n' && (chars.width == 1 || !source.data[2 * i + 1]))
			vec__push(&script->line_ends, i);
	}
}

static const struct v8_script *v8_scripts__at(struct v8_scripts *scripts, const struct v8_heap *heap,
					      u64 object)
{
	struct v8_script *script = intmap__find(&scripts->by_address, object);
	const struct v8_layout *layout = heap->layout;
	u64 id = v8_heap__field(heap, object, layout->script_id);
	struct outbuf name __outbuf = {};

	if (script && script->id == id)
		return script;
	if (scripts->nr_lines > MAX_LINES)
		v8_scripts__clear(scripts);

	script = xnew(struct v8_script);
	script->id = id;
	script->first_line = v8_value__integer(v8_heap__field(heap, object, layout->script_line_offset));
	v8_heap__append_string(heap, v8_heap__field(heap, object, layout->script_name), &name);
	script->name =
		xstrdup(outbuf__str(&name) + (text__starts_with(outbuf__str(&name), "file:///") ? 7 : 0));
	v8_script__count_lines(script, heap, v8_heap__field(heap, object, layout->script_source));
	scripts->nr_lines += script->line_ends.nr + 64;
	v8_script__delete(intmap__set(&scripts->by_address, object, script));
	return script;
}

static s64 v8_script__line(const struct v8_script *script, s32 character)
{
	size_t nr_before = bisect(i, script->line_ends.nr, script->line_ends.at[i] < (u32)character);

	return script->has_source && character >= 0 ? script->first_line + (s64)nr_before + 1 : 0;
}

/* Appends the name of the scope's function, and returns the number of its first character. */
static s32 v8_heap__read_scope(const struct v8_heap *heap, u64 scope, struct outbuf *name)
{
	s32 flags = v8_value__integer(v8_heap__field(heap, scope, SCOPE_FLAGS));
	s64 nr = v8_value__integer(v8_heap__field(heap, scope, SCOPE_NR_VARIABLES));
	s64 at = SCOPE_VARIABLES + 8 * (nr + (nr < SCOPE_MAX_LISTED_NAMES ? nr : 1));

	if (flags & SCOPE_HAS_NAME) {
		v8_heap__append_string(heap, v8_heap__field(heap, scope, at), name);
		at += 16;
	}
	if (flags & SCOPE_HAS_INFERRED_NAME) {
		if (!name->len)
			v8_heap__append_string(heap, v8_heap__field(heap, scope, at), name);
		at += 8;
	}
	return v8_value__integer(v8_heap__field(heap, scope, at));
}

u64 v8_scripts__line(struct v8_scripts *scripts, const struct v8_heap *heap,
		     struct runtime_functions *functions, u64 shared, s32 character)
{
	const struct v8_layout *layout = heap->layout;
	u64 scope = v8_heap__field(heap, shared, layout->shared_name);
	u64 object = v8_heap__field(heap, shared, layout->shared_script);
	struct outbuf name __outbuf = {};
	const struct v8_script *script;
	s32 start;

	if (v8_heap__type(heap, shared) != layout->type_shared ||
	    v8_heap__type(heap, scope) != layout->type_scope ||
	    v8_heap__type(heap, object) != layout->type_script)
		return 0;
	start = v8_heap__read_scope(heap, scope, &name);
	script = v8_scripts__at(scripts, heap, object);
	if (heap->remote->refusal)
		return 0;

	/* A file has many functions without a name. */
	if (!name.len)
		outbuf__printf(&name, "(anonymous:%" PRId64 ")", v8_script__line(script, start));
	return runtime_function__line(
		runtime_functions__intern(functions, v8_runtime.name, script->name, outbuf__str(&name)),
		v8_script__line(script, character < 0 ? start : character));
}
