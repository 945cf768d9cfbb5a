// SPDX-License-Identifier: GPL-2.0
#include "util/session/own-code.h"

#include "lib/text.h"

struct error *option__own_code(void *field, const char *arg, bool negated)
{
	if (arg && !arg[strspn(arg, ",")])
		return error__usage("no path is given");
	*(struct own_code *)field = (struct own_code){ !negated, arg };
	return NULL;
}

static bool starts_with_any(const char *text, const char *const *prefixes)
{
	while (*prefixes && !text__starts_with(text, *prefixes))
		prefixes++;
	return *prefixes;
}

static bool has_part(const char *path, const char *parts)
{
	for (size_t len; path && *parts; parts += len + !!parts[len]) {
		len = strcspn(parts, ",");
		if (len && memmem(path, strlen(path), parts, len))
			return true;
	}
	return false;
}

/* Of a source file or an object. */
static bool is_installed(const char *path)
{
	static const char *const system[] = { "/usr/",	"/lib/",    "/lib64/",	   "/bin/",
					      "/sbin/", "/rustc/",  "/rust/deps/", "library/",
					      "node:",	"<frozen ", NULL };
	static const char *const users[] = { "/usr/src/app", "/usr/local/src/", "/usr/local/bin/", NULL };

	return (starts_with_any(path, system) && !starts_with_any(path, users)) ||
	       has_part(
		       path,
		       "/.cargo/registry/,/.cargo/git/,/rustlib/,/cargo/registry/,/pkg/mod/,/include/c++/,/lib/gcc/,"
		       "/lib/clang/,/lib/python3,/site-packages/,/node_modules/,/sysroot/,/.conan,/vcpkg_installed/");
}

/* Conda, pyenv, nvm and their like install these anywhere, and often with debug information. */
static bool is_runtime(const char *path)
{
	return has_part(path, "/bin/python3,/lib/libpython3") || text__ends_with(path, "/libjvm.so") ||
	       text__ends_with(path, "/bin/node");
}

/* Without debug information, the name is all that tells. */
static bool is_standard_name(const char *name)
{
	static const char *const prefixes[] = { "std::",  "__gnu_cxx::", "core::",   "alloc::", "hashbrown::",
						"__rust", "__rdl_",	 "runtime.", "__libc_", "java.",
						"jdk.",	  "sun.",	 "Ljava/",   NULL };

	return starts_with_any(name + (*name == '<'), prefixes) || text__equals(name, "_start") ||
	       text__ends_with(name, "@plt");
}

bool own_code__has(const struct own_code *own, const struct object *object, const struct named_frame *named)
{
	bool is_file = object && object->kind == OBJECT_FILE;

	if (!object)
		return false;
	if (own->paths)
		return has_part(named->file ?: object->path, own->paths);
	if (object->kind == OBJECT_RUNTIME)
		return object->name[0] != '[' && !is_installed(object->name) &&
		       !is_standard_name(named->name ?: "");
	if (!is_file && object->kind != OBJECT_ANON)
		return false;
	if (is_file && (is_installed(object->path) || is_runtime(object->path)))
		return false;
	if (named->file)
		return !is_installed(named->file);
	return named->name ? !is_standard_name(named->name) : is_file;
}
