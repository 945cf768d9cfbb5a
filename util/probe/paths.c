// SPDX-License-Identifier: GPL-2.0
#include "util/probe/paths.h"

#include <errno.h>
#include <limits.h>
#include <sys/utsname.h>

#include "lib/file.h"
#include "lib/outbuf.h"
#include "lib/text.h"
#include "util/event/system.h"

#define MAX_LINKS 16

/* NULL if there is no such file. Another root's absolute links have to stay within it. */
static char *resolve(const char *root, const char *given)
{
	char *path __free = xstrdup(given);

	if (!root) /* A file that has no name any more is still found through /proc. */
		return realpath(given, NULL) ?: access(given, F_OK) ? NULL : take(path);
	for (int i = 0; i < MAX_LINKS; i++) {
		char *whole __free = xasprintf("%s/%s", root, path), *folder __free = path__dirname(path);
		char *link __free = path__read_link(whole);

		if (!link)
			return access(whole, F_OK) ? NULL : xasprintf("%s%s", *path == '/' ? "" : "/", path);
		replace_string(&path, *link == '/' ? take(link) : xasprintf("%s/%s", folder, link));
	}
	return NULL;
}

bool object_path__is_called(const char *path, const char *name)
{
	const char *base = path__basename(path), *rest = base + strlen(name);

	return text__starts_with(base, name) &&
	       (!*rest || text__starts_with(rest, ".so") || (*rest == '.' && strstr(name, ".so")));
}

/* The first ELF file of that name. A libc.so is a linker's script. */
static char *find_in_folders(const char *root, const char *folders_text, const char *name)
{
	string_vec folders __cleanup(string_vec__exit) = {};

	text__split(folders_text, ":", &folders);
	vec__for_each(folder, &folders) {
		string_vec names __cleanup(string_vec__exit) = {};

		directory__list(&names, "%s%s", root ?: "", *folder);
		vec__for_each(each, &names) {
			char *given __free = NULL, *path __free = NULL, *whole __free = NULL;
			struct elf_file *file __elf_file = NULL;

			if (!object_path__is_called(*each, name))
				continue;
			given = xasprintf("%s/%s", *folder, *each);
			path = resolve(root, given);
			whole = xasprintf("%s%s", root ?: "", path ?: given);
			if (path && !error__discard(elf_file__open(whole, &file)))
				return take(path);
		}
	}
	return NULL;
}

static char *find_library(const char *root, const char *own_folders, const char *name)
{
	struct utsname system = {};
	char *folders __free = NULL;

	uname(&system);
	folders = xasprintf(
		"%s:%s:/usr/local/lib:/usr/lib/%s-linux-gnu:/lib/%s-linux-gnu:/usr/lib64:/lib64:/usr/lib:/lib",
		getenv("LD_LIBRARY_PATH") ?: "", own_folders, system.machine, system.machine);
	return find_in_folders(root, folders, name);
}

struct error *object_path__find(const char *root, const char *name, char **path)
{
	bool is_path = strchr(name, '/');

	*path = is_path ? NULL : find_in_folders(root, getenv("PATH") ?: "", name);
	*path = *path ?: resolve(root, name);
	if (!*path && !is_path)
		*path = find_library(root, "", name);
	return *path ? NULL : error__from_errno(ENOENT, "cannot find %s", name);
}

/* Appends the strings of one tag of the dynamic section. */
static void elf_file__list_dynamic(const struct elf_file *file, s64 tag, string_vec *strings)
{
	elf_file__for_each_section(section, file) {
		Elf_Data *data =
			section.header.sh_type == SHT_DYNAMIC ? elf_getdata(section.scn, NULL) : NULL;
		GElf_Dyn item;

		for (int i = 0; data && gelf_getdyn(data, i, &item); i++) {
			if (item.d_tag == tag)
				vec__push(
					strings,
					xstrdup(elf_strptr(file->elf, section.header.sh_link, item.d_un.d_val) ?:
							""));
		}
	}
}

bool elf_file__needs(const struct elf_file *file, const char *prefix)
{
	string_vec needed __cleanup(string_vec__exit) = {};

	elf_file__list_dynamic(file, DT_NEEDED, &needed);
	vec__for_each(name, &needed) {
		if (text__starts_with(*name, prefix))
			return true;
	}
	return false;
}

static void add_libraries_of(const char *path, string_vec *paths)
{
	string_vec needed __cleanup(string_vec__exit) = {}, runpaths __cleanup(string_vec__exit) = {};
	char *origin __free = path__dirname(path);
	struct elf_file *file __elf_file = NULL;
	struct outbuf folders __outbuf = {};

	if (error__discard(elf_file__open(path, &file)))
		return;
	elf_file__list_dynamic(file, DT_RPATH, &runpaths);
	elf_file__list_dynamic(file, DT_RUNPATH, &runpaths);
	vec__for_each(runpath, &runpaths) {
		const char *rest = *runpath;

		for (const char *at; (at = strstr(rest, "$ORIGIN")); rest = at + strlen("$ORIGIN"))
			outbuf__printf(&folders, "%.*s%s", (int)(at - rest), rest, origin);
		outbuf__printf(&folders, "%s:", rest);
	}
	elf_file__list_dynamic(file, DT_NEEDED, &needed);
	vec__for_each(name, &needed) {
		char *library __free = strchr(*name, '/') ? resolve(NULL, *name) :
							    find_library(NULL, outbuf__str(&folders), *name);

		if (library && !string_vec__has(paths, library))
			vec__push(paths, take(library));
	}
}

struct error *object_paths__of_command(const char *command, string_vec *paths)
{
	char *program;

	TRY(object_path__find(NULL, command, &program));
	vec__push(paths, program);
	for (size_t i = paths->nr - 1; i < paths->nr; i++)
		add_libraries_of(paths->at[i], paths);
	return NULL;
}

struct error *object_paths__of_process(u32 pid, string_vec *paths)
{
	char *exe __free = xasprintf("/proc/%u/exe", pid),
		  *maps __free = file__read_text("/proc/%u/maps", pid);
	char *program = path__read_link(exe);

	if (!program)
		return error__from_errno(errno == ENOENT ? ESRCH : errno, "cannot look at process %u", pid);
	vec__push(paths, program);
	if (text__ends_with(program, " (deleted)"))
		return error__hint(error__new("the program of process %u has been replaced or removed", pid),
				   "Restart the process.");
	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
		const char *path = strchr(line, '/');

		if (path && strstr(line, " r-xp ") && !text__ends_with(path, " (deleted)") &&
		    !string_vec__has(paths, path))
			vec__push(paths, xstrdup(path));
	}
	return NULL;
}

bool process__has_own_root(u32 pid)
{
	char *path __free = xasprintf("/proc/%u/ns/mnt", pid);
	char *theirs __free = path__read_link(path), *ours __free = path__read_link("/proc/self/ns/mnt");

	return theirs && ours && !text__equals(theirs, ours);
}
