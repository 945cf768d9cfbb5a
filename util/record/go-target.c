// SPDX-License-Identifier: GPL-2.0
#include "util/record/go-target.h"

#include "lib/text.h"
#include "util/symbol/elf-file.h"
#include "util/symbol/go-functions.h"

static bool is_go_program(const char *path)
{
	struct elf_file *file __elf_file = NULL;

	if (error__discard(elf_file__open(path, &file)))
		return false;
	elf_file__for_each_section(section, file) {
		if (section_name__is_of_go(section.name))
			return true;
	}
	return false;
}

static bool is_go_command(const char *name)
{
	string_vec folders __cleanup(string_vec__exit) = {};

	if (strchr(name, '/'))
		return is_go_program(name);
	text__split(getenv("PATH") ?: "", ":", &folders);
	vec__for_each(folder, &folders) {
		char *path __free = xasprintf("%s/%s", *folder, name);

		if (!access(path, X_OK))
			return is_go_program(path);
	}
	return false;
}

static bool is_any_go_task(const string_vec *ids)
{
	vec__for_each(id, ids) {
		char *path __free = xasprintf("/proc/%s/exe", *id);

		if (is_go_program(path))
			return true;
	}
	return false;
}

bool target__runs_go(const struct target *target, char *const *command)
{
	return is_any_go_task(&target->pids) || is_any_go_task(&target->tids) ||
	       (command && command[0] && is_go_command(command[0]));
}
