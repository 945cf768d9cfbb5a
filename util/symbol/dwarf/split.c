// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/split.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/symbol/dwarf/package.h"

#define COPY_OF_PACKAGE SPLIT_COPY_PREFIX "dwp"

static struct debug_file *open_dwo(struct debug_context *context, const char *path)
{
	int fd __close = -1;
	Elf *elf;

	if (error__discard(file__open_regular(path, &fd, NULL)))
		return NULL;

	/* A program may have more of these files than a process may have descriptors. */
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	elf_cntl(elf, ELF_C_FDREAD);
	return debug_file__new(context, elf, &(struct debug_info_config){}, true);
}

/* Takes over the file, which may be NULL. */
static struct unit *unit__find_split_in(const struct unit *skeleton, struct debug_file *file)
{
	u64 start, end = 0;

	while (file && unit_list__find(&file->unit_list, end, &start, &end)) {
		struct unit *split = unit__findnew(file, start);

		if (split && split->dwo_id == skeleton->dwo_id) {
			split->skeleton = skeleton;
			split->base_address = skeleton->base_address;
			return split;
		}
	}
	debug_file__delete(file);
	return NULL;
}

static struct unit *unit__open_packaged(const struct unit *skeleton)
{
	struct debug_context *context = skeleton->context;

	if (once__begin(&context->package_sought)) {
		char *paths[] = {
			context->copies ? xasprintf("%s/" COPY_OF_PACKAGE, context->copies) : NULL,
			context->path ? xasprintf("%s.dwp", context->path) : NULL,
		};

		array__for_each(path, paths) {
			if (*path && !context->package)
				context->package = open_dwo(context, *path);
			free(*path);
		}
		once__end(&context->package_sought);
	}
	if (!context->package)
		return NULL;
	return unit__find_split_in(skeleton, package__extract(context->package, skeleton->dwo_id));
}

static char *unit__name_of_copy(const struct unit *skeleton)
{
	return xasprintf(SPLIT_COPY_PREFIX "%016" PRIx64 ".dwo", skeleton->dwo_id);
}

/* Where a unit's .dwo may be, the likeliest first. Nowhere, if the unit is no skeleton. */
static void unit__list_dwo_paths(const struct unit *skeleton, string_vec *paths)
{
	const struct debug_context *context = skeleton->context;
	char *beside_program __free = context->path ? path__dirname(context->path) : NULL;
	const char *name, *built_in;
	struct die_walk walk;
	struct die root;

	if (!unit__read_root(skeleton, &walk, &root))
		return;
	name = unit__string(skeleton, die__value(&root, ATTR_DWO_NAME));
	built_in = unit__string(skeleton, die__value(&root, ATTR_COMP_DIR));
	if (!name)
		return;

	vec__push(paths, name[0] == '/' || !built_in ? xstrdup(name) : xasprintf("%s/%s", built_in, name));
	if (beside_program) {
		vec__push(paths, xasprintf("%s/%s", beside_program, name));
		vec__push(paths, xasprintf("%s/%s", beside_program, path__basename(name)));
	}
	if (context->copies) {
		char *copy __free = unit__name_of_copy(skeleton);

		vec__push(paths, xasprintf("%s/%s", context->copies, copy));
	}
}

/* If `found` is not NULL, it is told which file had the unit. */
static struct unit *unit__search_split(const struct unit *skeleton, struct split_file *found)
{
	string_vec paths __cleanup(string_vec__exit) = {};
	struct unit *split;

	unit__list_dwo_paths(skeleton, &paths);
	if (!paths.nr)
		return NULL;
	split = unit__open_packaged(skeleton);
	if (split && found)
		*found = (struct split_file){ xasprintf("%s.dwp", skeleton->context->path),
					      xstrdup(COPY_OF_PACKAGE) };
	for (size_t i = 0; !split && i < paths.nr; i++) {
		split = unit__find_split_in(skeleton, open_dwo(skeleton->context, paths.at[i]));
		if (split && found)
			*found = (struct split_file){ xstrdup(paths.at[i]), unit__name_of_copy(skeleton) };
	}
	if (!split)
		debug_context__fail(skeleton->context);
	return split;
}

struct unit *unit__open_split(const struct unit *skeleton)
{
	return unit__search_split(skeleton, NULL);
}

/* Split DWARF always has a table of addresses. Skeletons are small, so a huge section has none. */
void debug_info__list_split_files(struct debug_info *info, split_files *files)
{
	struct debug_file *file = debug_info__file(info);
	u64 start, end = 0;

	if (!file->sections[SECTION_ADDR].size || unit_list__is_streamed(&file->unit_list))
		return;
	while (unit_list__find(&file->unit_list, end, &start, &end)) {
		struct unit *skeleton = unit__findnew(file, start);
		struct split_file found;
		struct unit *split = skeleton ? unit__search_split(skeleton, &found) : NULL;

		if (!split)
			continue;
		debug_file__delete(split->file);
		vec__push(files, found);
		if (text__equals(found.name_of_copy, COPY_OF_PACKAGE))
			return;
	}
}

void split_files__exit(split_files *files)
{
	vec__for_each(file, files) {
		free(file->path);
		free(file->name_of_copy);
	}
	vec__exit(files);
}
