// SPDX-License-Identifier: GPL-2.0
#include "util/scripting/libpython.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "lib/file.h"
#include "lib/text.h"

#define OLDEST_MINOR 9
#define NEWEST_MINOR 30 /* the stable ABI holds for versions that are yet to come */

/* Extension modules look for the interpreter's symbols among those of the program. */
#define LOAD_FLAGS (RTLD_LAZY | RTLD_GLOBAL)

struct libpython py;

static void *open_version(u64 minor)
{
	char *name __free = xasprintf("libpython3.%" PRIu64 ".so.1.0", minor);

	return minor >= OLDEST_MINOR ? dlopen(name, LOAD_FLAGS) : NULL;
}

/* The distribution's packages are for the version of its python3, so that one comes first. */
static void *open_system_library(void)
{
	char *program __free = realpath("/usr/bin/python3", NULL);
	const char *dot = program ? strchr(path__basename(program), '.') : NULL;
	void *library = NULL;
	u64 minor;

	if (dot && text__to_u64(dot + 1, &minor))
		library = open_version(minor);
	for (minor = NEWEST_MINOR; !library && minor >= OLDEST_MINOR; minor--)
		library = open_version(minor);
	return library;
}

static struct error *open_library(void **library)
{
	const char *chosen = getenv("PERF_LIBPYTHON");

#ifdef LACKS_LIBPYTHON
	return error__new("this perf was built without libpython");
#endif
	if (chosen && *chosen) {
		*library = dlopen(chosen, LOAD_FLAGS);
		return *library ? NULL : error__new("cannot load PERF_LIBPYTHON: %s", dlerror());
	}
	*library = open_system_library();
	if (*library)
		return NULL;
	return error__hint(
		error__new("scripts need libpython 3.%d or later, which was not found", OLDEST_MINOR),
		"Install it (libpython3-dev on Debian, python3-libs on Fedora), or set PERF_LIBPYTHON to its path.");
}

struct error *libpython__load(void)
{
	static const struct {
		const char *name;
		size_t offset;
	} symbols[] = {
#define ROW(result, name, ...) { #name, offsetof(struct libpython, name) },
		PYTHON_FUNCTIONS(ROW)
#undef ROW
			{ "_Py_NoneStruct", offsetof(struct libpython, none) },
		{ "PyExc_SystemExit", offsetof(struct libpython, system_exit) },
	};
	void *library = NULL;

	TRY(open_library(&library));
	array__for_each(symbol, symbols) {
		void *address = dlsym(library, symbol->name);

		if (!address)
			return error__new("the library is no libpython 3.%d or later: %s", OLDEST_MINOR,
					  dlerror());
		memcpy((char *)&py + symbol->offset, &address, sizeof(address));
	}
	return NULL;
}

PyObject *py__text(const char *text)
{
	if (!text)
		return py__again(py.none);
	return py__made(py.PyUnicode_DecodeUTF8(text, (ssize_t)strlen(text), "backslashreplace"));
}
