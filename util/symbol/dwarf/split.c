// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/split.h"

#include "lib/file.h"
#include "util/symbol/dwarf/package.h"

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

static struct unit *unit__open_split_at(const struct unit *skeleton, const char *directory, const char *name)
{
	char *path __free =
		name[0] == '/' || !directory ? xstrdup(name) : xasprintf("%s/%s", directory, name);

	return unit__find_split_in(skeleton, open_dwo(skeleton->context, path));
}

static struct unit *unit__open_packaged(const struct unit *skeleton)
{
	struct debug_context *context = skeleton->context;

	if (!context->path)
		return NULL;
	if (once__begin(&context->package_sought)) {
		char *path __free = xasprintf("%s.dwp", context->path);

		context->package = open_dwo(context, path);
		once__end(&context->package_sought);
	}
	if (!context->package)
		return NULL;
	return unit__find_split_in(skeleton, package__extract(context->package, skeleton->dwo_id));
}

struct unit *unit__open_split(const struct unit *skeleton)
{
	char *beside_program __free = skeleton->context->path ? path__dirname(skeleton->context->path) : NULL;
	const char *name;
	struct die_walk walk;
	struct unit *split;
	struct die root;

	if (!unit__read_root(skeleton, &walk, &root))
		return NULL;
	name = unit__string(skeleton, die__value(&root, ATTR_DWO_NAME));
	if (!name)
		return NULL;

	split = unit__open_packaged(skeleton) ?:
						unit__open_split_at(skeleton,
								    unit__string(skeleton, die__value(&root, ATTR_COMP_DIR)), name);
	if (!split && beside_program)
		split = unit__open_split_at(skeleton, beside_program, name) ?:
				unit__open_split_at(skeleton, beside_program, path__basename(name));
	if (!split)
		debug_context__fail(skeleton->context);
	return split;
}
