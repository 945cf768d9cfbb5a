// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/running.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "lib/outbuf.h"
#include "lib/text.h"
#include "util/symbol/cache.h"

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
