// SPDX-License-Identifier: GPL-2.0
#include "util/probe/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>

#include "lib/suggest.h"
#include "lib/text.h"

#define RETURN_VALUE "$retval"

/* The way from a variable to one of its parts, as far as it has been gone. */
struct access_path {
	const struct site_variables *variables;
	struct variable variable;
	const struct type *type; /* without typedefs; NULL if unknown */
	char *last_name;
	bool is_user_memory; /* for a kernel probe: what the last pointer leads to */

	u64 offset;	    /* within the variable, until that is located */
	struct fetch fetch; /* has no base until then */
	u32 bit_offset, bit_size;
};

static void access_path__exit(struct access_path *path)
{
	free(path->last_name);
	fetch__exit(&path->fetch);
}

static struct error *has_no_value(const char *name)
{
	struct error *err =
		error__hint(error__new("'%s' has no value that a probe can read there", name),
			    "It may be optimised out: perf probe -V POINT --range shows where it is.");

	err->errnum = ENODATA;
	return err;
}

static void access_path__set_type(struct access_path *path, const struct type *type)
{
	struct probe_source *source = path->variables->target->source;

	path->type = !type		   ? NULL :
		     source && type->types ? globals__complete(source->globals, type) :
					     type__strip(type);
}

static struct error *access_path__locate(struct access_path *path)
{
	if (path->fetch.base ||
	    site_variables__locate(path->variables, &path->variable, path->offset, &path->fetch))
		return NULL;
	return has_no_value(path->variable.name);
}

static struct error *access_path__advance(struct access_path *path, u64 bytes)
{
	if (path->fetch.base && !path->fetch.is_in_memory && bytes)
		return has_no_value(path->last_name);
	path->offset += bytes;
	path->fetch.offset = (s64)(path->fetch.offset + (path->fetch.base ? bytes : 0));
	return NULL;
}

static struct error *access_path__follow(struct access_path *path)
{
	TRY(access_path__locate(path));
	fetch__follow(&path->fetch, false);
	access_path__set_type(path, type__target(path->type));
	return NULL;
}

static char *take_name(const char **next)
{
	const char *start = *next;

	while (isalnum((u8) * *next) || **next == '_' || **next == '$')
		++*next;
	return xstrndup(start, *next - start);
}

/* Go and Rust write a dot after a pointer too. */
static struct error *access_path__take_field(struct access_path *path, const char **next)
{
	char *name __free = take_name(next);
	struct suggestion suggestion = { .typed = name };
	const struct type_field *fields;
	struct type_field field;
	size_t nr;

	if (path->type->kind == TYPE_POINTER)
		TRY(access_path__follow(path));
	if (!type__find_field(path->type, name, &field)) {
		fields = type__fields(path->type, &nr);
		for (size_t i = 0; i < nr; i++)
			suggestion__consider(&suggestion, fields[i].name ?: "");
		return suggestion__hint(&suggestion, "",
					error__new("'%s' has no field '%s'", path->last_name, name));
	}
	TRY(access_path__advance(path, field.offset));
	replace_string(&path->last_name, take(name));
	access_path__set_type(path, field.type);
	path->bit_offset = field.bit_offset;
	path->bit_size = field.bit_size;
	return NULL;
}

static struct error *access_path__take_index(struct access_path *path, const char **next)
{
	char *end;
	s64 index = strtoll(*next, &end, 0);

	if (end == *next || *end != ']')
		return error__new("an index has to be a number");
	*next = end + 1;
	if (path->type->kind == TYPE_POINTER)
		TRY(access_path__follow(path));
	else if (path->type->kind != TYPE_ARRAY)
		return error__new("'%s' is neither an array nor a pointer", path->last_name);
	else if (path->type->count > 1 && (u64)index >= path->type->count)
		return error__new("'%s' has only %" PRIu64 " items", path->last_name, path->type->count);
	else
		access_path__set_type(path, type__target(path->type));
	if (!path->type->size)
		return error__new("the size of the items of '%s' is not known", path->last_name);
	return access_path__advance(path, index * path->type->size);
}

static struct error *access_path__start(struct access_path *path)
{
	const struct site_variables *variables = path->variables;
	struct suggestion suggestion = { .typed = path->last_name };
	struct error *err;

	if (text__equals(path->last_name, RETURN_VALUE)) {
		if (!variables->site->has_return_value)
			return error__new(RETURN_VALUE " needs a probe on %%return");
		path->fetch.base = variables->site->is_return ? xstrdup(RETURN_VALUE) :
								probe_target__register(variables->target, 0);
		access_path__set_type(path, site_variables__return_type(variables));
		return NULL;
	}
	if (site_variables__find(variables, path->last_name, &path->variable)) {
		access_path__set_type(path, path->variable.type);
		return NULL;
	}
	err = error__new("there is no variable '%s' at %s", path->last_name, variables->site->name);
	if (variables->site->is_return)
		return error__hint(err, "A function's variables are gone when it has returned.");
	if (!variables->site->scope.unit && !variables->all.nr)
		return error__hint(
			err, "There is no debug information for it. A register, such as %%di, needs none.");
	vec__for_each(variable, &variables->all)
		suggestion__consider(&suggestion, variable->name);
	return suggestion__hint(&suggestion, "",
				error__hint(err, "perf probe -V lists those that there are."));
}

static struct error *access_path__walk(struct access_path *path, const char *next)
{
	path->last_name = take_name(&next);
	TRY(access_path__start(path));
	while (*next) {
		bool is_index = *next == '[';

		if (!is_index && *next != '.' && !text__starts_with(next, "->"))
			return error__new("unexpected '%s'", next);
		if (!path->type)
			return error__new("the type of '%s' is not known", path->last_name);
		next += *next == '-' ? 2 : 1;
		TRY(is_index ? access_path__take_index(path, &next) : access_path__take_field(path, &next));
	}
	return access_path__locate(path);
}

/* `sign` is 's', 'u' or 'x', or 0 to go by the type. What is larger than a word gives its first one. */
static char *access_path__natural_type(const struct access_path *path, char sign)
{
	const struct type *type = path->type;
	u64 word = path->variables->target->arch->word_size, size = type && type->size ? type->size : word;

	if (path->bit_size)
		return xasprintf("b%u@%u/%" PRIu64, path->bit_size, path->bit_offset, 8 * size);
	if (size > sizeof(u64) || (size & (size - 1)))
		size = word;
	return xasprintf("%c%" PRIu64, sign ?: type && type__is_signed(type) ? 's' : 'x', 8 * size);
}

static struct error *access_path__print(struct access_path *path, const char *cast, struct outbuf *out)
{
	bool is_text = text__ends_with(cast, "string"), is_natural = strlen(cast) <= 1;
	char *type __free = is_natural ? access_path__natural_type(path, *cast) : xstrdup(cast);
	enum type_kind kind = path->type ? path->type->kind : TYPE_POINTER;
	char *text __free = NULL;

	if (is_text && kind != TYPE_POINTER && kind != TYPE_ARRAY)
		return error__new("'%s' is neither a pointer nor an array, and so is no string",
				  path->last_name);
	if ((is_text || strchr(cast, '[')) && kind == TYPE_POINTER)
		fetch__follow(&path->fetch, false);
	text = fetch__text(&path->fetch, path->is_user_memory);
	if (!text)
		return has_no_value(path->last_name);
	outbuf__printf(out, "%s:%s", text, type);
	return NULL;
}

/* The kernel refuses two fields of one name, and the names that all events have. */
static void put_field_name(const char *wanted, struct outbuf *out)
{
	char *name __free = probe_name__from(wanted, MAX_FIELD_NAME), *label __free = xasprintf(" %s=", name);

	for (int i = 1; strstr(outbuf__str(out), label); i++)
		replace_string(&label, xasprintf(" %s_%d=", name, i));
	outbuf__puts(out, label);
}

static struct error *site_variables__fetch_value(const struct site_variables *variables, const char *name,
						 const char *value, const char *cast, bool is_user_memory,
						 struct outbuf *out)
{
	struct access_path path __cleanup(access_path__exit) = { variables,
								 .is_user_memory = is_user_memory };
	struct outbuf fetch __outbuf = {};
	char *natural __free = NULL;

	TRY(access_path__walk(&path, value));
	TRY(access_path__print(&path, cast, &fetch));
	natural = xasprintf("%s%s", path.last_name, text__ends_with(cast, "string") ? "_string" : "");
	put_field_name(name ?: text__equals(value, RETURN_VALUE) ? "arg1" : natural, out);
	outbuf__puts(out, outbuf__str(&fetch));
	return NULL;
}

static void site_variables__fetch_all(const struct site_variables *variables, bool only_parameters,
				      struct outbuf *out)
{
	vec__for_each(variable, &variables->all) {
		if (variable->is_parameter || !only_parameters)
			error__discard(
				site_variables__fetch_value(variables, NULL, variable->name, "", false, out));
	}
}

/* Any of the kernel's may have a count in brackets after it. */
static bool is_known_type(const char *cast)
{
	static const char *const globs[] = { "[usx]",
					     "[usx]8",
					     "[usx]16",
					     "[usx]32",
					     "[usx]64",
					     "char",
					     "string",
					     "ustring",
					     "symbol",
					     "symstr",
					     "b[0-9]*@[0-9]*/[0-9]*",
					     "%p[dD]" };
	char *item __free = xstrndup(cast, strcspn(cast, "["));

	array__for_each(glob, globs) {
		if (!fnmatch(*glob, item, 0))
			return true;
	}
	return false;
}

static const char *value_of(const char *argument)
{
	return strchr(argument, '=') ? strchr(argument, '=') + 1 : argument;
}

bool probe_argument__names_variables(const char *argument)
{
	const char *value = value_of(argument);

	return isalpha((u8)*value) || *value == '_' || text__equals(value, "$vars") ||
	       text__equals(value, "$params");
}

/* A bare $retval is the kernel's own, where the probe is. */
static bool site__needs_translating(const struct probe_site *site, const char *value)
{
	if (!text__starts_with(value, RETURN_VALUE))
		return probe_argument__names_variables(value);
	value += strlen(RETURN_VALUE);
	return !site->is_return || (*value && *value != ':') || text__ends_with(value, "string");
}

struct error *site_variables__fetch(const struct site_variables *variables, const char *argument,
				    struct outbuf *out)
{
	char *value __free = xstrdup(value_of(argument)), *cast = strchr(value, ':');
	char *name __free = strchr(argument, '=') ? xstrndup(argument, strcspn(argument, "=")) : NULL;
	bool is_user_memory = text__ends_with(value, "@user");

	if (!site__needs_translating(variables->site, value)) {
		outbuf__printf(out, " %s", argument);
		return NULL;
	}
	if (text__equals(value, "$vars") || text__equals(value, "$params")) {
		if (!variables->site->scope.unit && !variables->all.nr && !variables->target->btf)
			return error__new("%s needs debug information, which %s lacks", value,
					  variables->site->name);
		site_variables__fetch_all(variables, value[1] == 'p', out);
		return NULL;
	}
	if (is_user_memory)
		*strrchr(value, '@') = 0;
	if (cast)
		*cast++ = 0;
	if (cast && !is_known_type(cast))
		return error__hint(
			error__new("'%s' is no type of a probe's argument", cast),
			"There are u8 to u64, s8 to s64, x8 to x64, char, string, and arrays such as u8[16].");
	return site_variables__fetch_value(variables, name, value, cast ?: "",
					   is_user_memory && variables->target->is_kernel, out);
}
