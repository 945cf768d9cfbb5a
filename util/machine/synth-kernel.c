// SPDX-License-Identifier: GPL-2.0
/* The mappings of the running kernel and its modules. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"
#include "util/machine/synth.h"
#include "util/symbol/cache.h"
#include "util/symbol/running.h"

/*
 * Readers find how far the kernel was moved from the address of a symbol that the mapping's name ends with.
 * A kernel that lists only its functions has just the second.
 */
static const char *const reference_paths[] = { KERNEL_NAME "_text", KERNEL_NAME "_stext" };

/* Reads on to the symbol, and returns its address: 0 if that is hidden, or there is no such symbol. */
static u64 kallsyms__seek(FILE *kallsyms, const char *name)
{
	char *suffix __free = xasprintf(" %s\n", name);
	char *line __free = NULL;
	size_t room = 0;

	while (getline(&line, &room, kallsyms) > 0) {
		if (text__ends_with(line, suffix))
			return strtoull(line, NULL, 16);
	}
	return 0;
}

/* Root can have this at once, while the kernel takes a tenth of a second to list its way to _etext. */
static u64 code_size_from_iomem(void)
{
	char *iomem __free = file__read_text("/proc/iomem");
	char *range = iomem ? strstr(iomem, " : Kernel code") : NULL;
	u64 first, last;

	if (!range)
		return 0;
	while (range > iomem && range[-1] != ' ' && range[-1] != '\n')
		range--;
	first = strtoull(range, &range, 16);
	last = strtoull(range + 1, NULL, 16);
	return last > first ? last - first + 1 : 0;
}

bool kallsyms__find_code(const char *path, struct mmap_record *mmap)
{
	FILE *kallsyms = fopen(path, "re");

	if (!kallsyms)
		return false;
	array__for_each(reference, reference_paths) {
		rewind(kallsyms);
		mmap->path = *reference;
		mmap->start = mmap->pgoff = kallsyms__seek(kallsyms, *reference + strlen(KERNEL_NAME));
		if (mmap->start)
			break;
	}
	if (mmap->start)
		mmap->len = code_size_from_iomem() ?:
				    (kallsyms__seek(kallsyms, "_etext") ?: UINT64_MAX) - mmap->start;
	fclose(kallsyms);
	return mmap->start;
}

/*
 * The address is that of a module's code, but the size includes its data, which since Linux 6.4 may lie
 * elsewhere. So a module ends, at the latest, where the next one starts.
 */
static u64 loaded_modules__size_of(const loaded_modules *modules, const struct loaded_module *module)
{
	u64 size = module->size;

	vec__for_each(other, modules) {
		if (other->start > module->start)
			size = min(size, other->start - module->start);
	}
	return size;
}

struct error *synth__modules(struct synth *synth)
{
	loaded_modules modules __cleanup(loaded_modules__exit) = {};
	struct sample id = synth__sample_id(synth);

	loaded_modules__read(&modules);
	vec__for_each(module, &modules) {
		char *path __free = xasprintf("[%s]", module->name);
		struct mmap_record mmap = {
			.pid = -1,
			.cpumode = PERF_RECORD_MISC_KERNEL,
			.start = module->start,
			.len = loaded_modules__size_of(&modules, module),
			.path = path,
		};

		if (synth->build_ids)
			build_id__of_running_module(module->name, &mmap.build_id);
		mmap_record__put(&mmap, &id, &synth->pending);
	}
	return synth__flush(synth);
}

/* Loading a module sends a uevent, and their number is much quicker to read than the list of modules. */
bool module_watch__has_changed(struct module_watch *watch)
{
	struct module_watch before = *watch;

	if (!file__read_number(&watch->nr_uevents, "/sys/kernel/uevent_seqnum") ||
	    watch->nr_uevents == before.nr_uevents)
		return false;
	watch->hash = loaded_modules__hash();
	return watch->hash != before.hash;
}

static struct error *explain_hidden_kernel(void)
{
	int fd __close = open(RUNNING_KALLSYMS, O_RDONLY | O_CLOEXEC), errnum = errno;

	if (fd < 0)
		return error__hint(
			error__from_errno(
				errnum,
				"the kernel's samples will have no names: cannot open /proc/kallsyms"),
			errnum == EMFILE ? "Raise 'ulimit -n'." :
					   "It needs a kernel with CONFIG_KALLSYMS, and /proc.");
	return error__hint(error__new("the kernel's addresses are hidden, so its samples will have no names: "
				      "kernel.kptr_restrict is %" PRId64,
				      sysctl__kernel("kptr_restrict", 0)),
			   "They show with kernel.kptr_restrict=0 and kernel.perf_event_paranoid=1, "
			   "and to root with kernel.kptr_restrict=1.");
}

struct error *synth__kernel(struct synth *synth)
{
	struct mmap_record mmap = { .pid = -1, .cpumode = PERF_RECORD_MISC_KERNEL };
	struct sample id = synth__sample_id(synth);

	if (!kallsyms__find_code(RUNNING_KALLSYMS, &mmap)) {
		if (evlist__watches_kernel(synth->evlist))
			log__error(synth->log, LOG_LEVEL_WARNING, explain_hidden_kernel());
		return NULL;
	}
	if (synth->build_ids)
		build_id__of_running_kernel(&mmap.build_id);
	mmap_record__put(&mmap, &id, &synth->pending);
	return synth__modules(synth);
}
