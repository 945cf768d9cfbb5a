// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/running.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "lib/hash.h"
#include "lib/outbuf.h"
#include "lib/text.h"
#include "util/symbol/cache.h"

#define MAX_KALLSYMS_READINGS 10

static struct build_id build_id__from_notes_file(const char *path)
{
	struct outbuf notes __outbuf = {};

	error__discard(file__read(path, &notes));
	return build_id__from_notes(cursor__over(notes.data, notes.len));
}

void build_id__of_running_kernel(struct build_id *id)
{
	*id = build_id__from_notes_file("/sys/kernel/notes");
}

void build_id__of_running_module(const char *name, struct build_id *id)
{
	char *path __free = xasprintf("/sys/module/%s/notes/.note.gnu.build-id", name);

	*id = build_id__from_notes_file(path);
}

struct elf_file *elf_file__of_running_vdso(void)
{
	const ElfW(Ehdr) *header =
		(const void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */

	/* The section headers come last, and the mapping is whole pages. */
	return header ? elf_file__from_memory(header, ALIGN_UP(header->e_shoff + (size_t)header->e_shnum *
											 header->e_shentsize,
							       getpagesize())) :
			NULL;
}

void build_id__of_running_vdso(struct build_id *id)
{
	struct elf_file *vdso __elf_file = elf_file__of_running_vdso();

	*id = vdso ? vdso->build_id : (struct build_id){};
}

bool kernel_release__is_running(const char *release)
{
	struct utsname system;

	return release && !uname(&system) && text__equals(system.release, release);
}

void loaded_modules__exit(loaded_modules *modules)
{
	vec__for_each(module, modules)
		free(module->name);
	vec__exit(modules);
}

/* A line of /proc/modules has: name, size, users, dependants, state, address. */
static void loaded_modules__add(loaded_modules *modules, const char *line)
{
	string_vec fields __cleanup(string_vec__exit) = {};
	struct loaded_module module;

	text__split(line, " ", &fields);
	if (fields.nr < 6 || !text__to_u64(fields.at[1], &module.size) ||
	    !text__to_u64(fields.at[5], &module.start) || !module.start)
		return;
	module.name = xstrdup(fields.at[0]);
	vec__push(modules, module);
}

void loaded_modules__read(loaded_modules *modules)
{
	string_vec lines __cleanup(string_vec__exit) = {};
	char *text __free = file__read_text("/proc/modules");

	text__split(text ?: "", "\n", &lines);
	vec__for_each(line, &lines)
		loaded_modules__add(modules, *line);
}

u64 loaded_modules__hash(void)
{
	loaded_modules modules __cleanup(loaded_modules__exit) = {};
	u64 hash = 0;

	loaded_modules__read(&modules);
	vec__for_each(module, &modules)
		hash += hash__pair(hash__pair(module->start, module->size),
				   hash__bytes(module->name, strlen(module->name)));
	return hash;
}

/*
 * The kernel keeps its place in the list as a count of symbols. When a module goes, or drops its init code,
 * as many symbols of another module are passed over.
 */
struct error *kallsyms__read_text(const char *path, struct outbuf *text)
{
	if (!text__equals(path, RUNNING_KALLSYMS))
		return file__read(path, text);
	for (int i = 0; i < MAX_KALLSYMS_READINGS; i++) {
		u64 modules = loaded_modules__hash();

		text->len = 0;
		TRY(file__read(path, text));
		if (loaded_modules__hash() == modules)
			return NULL;
	}
	return error__new("cannot read all of %s: modules keep being loaded or removed", path);
}
