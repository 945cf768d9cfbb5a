// SPDX-License-Identifier: GPL-2.0
#include "util/probe/names.h"

#include <ctype.h>
#include <fnmatch.h>

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/symbol/demangle.h"

#define GLOB_CHARACTERS "*?["

/* A clone is entered in place of its function. A piece, such as "f.cold", is entered from within it. */
static const char *const clone_marks[] = { "@", ".isra.", ".constprop.", ".lto_priv.", ".llvm.", ".__uniq." };

static bool is_piece(const char *symbol)
{
	return strstr(symbol, ".part.") || strstr(symbol, ".cold.") || text__ends_with(symbol, ".cold");
}

static char *demangle_whole(const char *symbol)
{
	char *name __free = xstrdup(symbol);

	array__for_each(mark, clone_marks) {
		char *at = strstr(name, *mark);

		if (at && at > name)
			*at = 0;
	}
	return symbol_name__demangle(name) ?: take(name);
}

/* Takes off a C++ function's parameters, and the type of a template's result before its name. */
static void drop_signature(char *name)
{
	char *end = strrchr(name, ')'), *start = name;
	int depth = 0;

	if (!end || strpbrk(end, ":."))
		return;
	for (; end > name && (depth += (*end == ')') - (*end == '(')); end--)
		;
	if (end == name)
		return;
	*end = 0;
	for (char *c = name; *c && !text__starts_with(c, "operator"); c++) {
		depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
		start = *c == ' ' && !depth ? c + 1 : start;
	}
	memmove(name, start, strlen(start) + 1);
}

/* Rust has "<Type>::method" and "<Type as Trait>::method", of which people write "Type::method". */
static char *without_brackets(const char *name)
{
	const char *type_end = NULL, *c = name;

	for (int depth = 0; *name == '<' && *c; c++) {
		depth += (*c == '<') - (*c == '>');
		if (!type_end && (!depth || (depth == 1 && text__starts_with(c, " as "))))
			type_end = c;
		if (!depth)
			return xasprintf("%.*s%s", (int)(type_end - name - 1), name + 1, c + 1);
	}
	return xstrdup(name);
}

char *function_name__shown(const char *symbol)
{
	char *name __free = demangle_whole(symbol);

	drop_signature(name);
	return without_brackets(name);
}

static bool glob_matches(const char *glob, const char *name)
{
	return text__equals(glob, name) || !fnmatch(glob, name, 0);
}

static bool matches_any_scope(const char *glob, const char *name)
{
	for (int depth = 0; !glob_matches(glob, name); name += strlen("::")) {
		for (; *name && (depth || !text__starts_with(name, "::")); name++)
			depth += (*name == '<') - (*name == '>' && depth);
		if (!*name)
			return false;
	}
	return true;
}

/* Takes out what is in angle brackets, and tags such as "[abi:cxx11]". */
static void drop_arguments(char *name)
{
	char *to = name;
	int depth = 0;

	for (const char *from = name; *from; from++) {
		depth += *from == '<' || *from == '[';
		if (!depth)
			*to++ = *from;
		depth -= (*from == '>' || *from == ']') && depth;
	}
	*to = 0;
}

/* Demangling all of a large program takes long, and a symbol holds the last word of its name as it is. */
static bool may_match(const char *glob, const char *symbol)
{
	const char *word = strchr(glob, 0);

	while (word > glob && (isalnum((u8)word[-1]) || word[-1] == '_'))
		word--;
	return strstr(symbol, word) || strstr(glob, "operator") || strchr(glob, '(');
}

bool function_name__matches(const char *glob, const char *symbol)
{
	char *name __free = NULL, *whole __free = NULL;

	if (text__equals(glob, symbol))
		return true;
	if (!may_match(glob, symbol) || is_piece(symbol))
		return false;
	name = function_name__shown(symbol);
	whole = demangle_whole(symbol);
	if (glob_matches(glob, symbol) || (strpbrk(glob, "(<") && matches_any_scope(glob, whole)) ||
	    matches_any_scope(glob, name))
		return true;
	drop_arguments(name);
	return matches_any_scope(glob, name);
}

struct error *probe_target__find_functions(const struct probe_target *target, const char *glob,
					   function_vec *functions)
{
	vec__for_each(function, &target->functions) {
		if ((functions->nr && vec__last(functions)->address == function->address) ||
		    !function_name__matches(glob, function->name))
			continue;
		if (function->type != STT_GNU_IFUNC)
			vec__push(functions, function);
		else if (!strpbrk(glob, GLOB_CHARACTERS))
			return error__hint(
				error__new("%s only picks one of several versions, as the program starts",
					   glob),
				"Name the versions, which perf probe -x %s -F '*%s*' lists if there are symbols.",
				target->name, glob);
	}
	return NULL;
}

bool function_name__returns_once(const char *symbol)
{
	return fnmatch("@(_start|*setjmp|*vfork|*swapcontext|*getcontext|?(__)clone?(3))", symbol,
		       FNM_EXTMATCH);
}

static bool is_named(const void *glob, const char *name)
{
	return function_name__matches(glob, name);
}

void probe_target__find_inlined(struct probe_target *target, const char *glob, instance_vec *instances)
{
	instance_vec all __cleanup(vec__exit) = {};

	if (probe_target__source(target))
		probe_source__find_inlined(target->source, is_named, glob, &all);
	vec__for_each(instance, &all) {
		const struct elf_symbol *holder = probe_target__function_at(target, instance->address);

		/* gcc splits a function, and may then inline the second part into the first again. */
		if (!holder || !function_name__matches(glob, holder->name) ||
		    entry__number(&instance->entry, DW_AT_call_line, 0) != instance__line(instance))
			vec__push(instances, *instance);
	}
}

struct error *probe_target__lacks(struct probe_target *target, const char *glob)
{
	struct error *err = error__new("%s has no function '%s'", target->name, glob);
	struct suggestion suggestion = { .typed = glob };

	if (target->is_kernel)
		err = error__hint(err, "Name a program or a library with -x, or a module with -m.");
	else if (object__trouble(target->object) == OBJECT_STRIPPED)
		err = error__hint(err, "It is stripped: install its debug symbols.");
	else
		err = error__hint(err, "perf probe -x %s -F lists those that it has.", target->name);
	vec__for_each(function, &target->functions)
		suggestion__consider(&suggestion, function->name);
	return suggestion__hint(&suggestion, "", err);
}
