// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/elf-file.h"

#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>

#include "lib/text.h"
#include "util/symbol/decompress.h"

#define NOTE_ALIGNMENT 4
#define MAX_COPIED_SIZE (32 * MB)

/* A smaller copy is made again for each handle, since thousands of objects cannot have a descriptor each. */
#define MIN_SHARED_COPY_SIZE MB

#define NATIVE_ENCODING (BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB)

struct build_id build_id__from_notes(struct cursor notes)
{
	while (cursor__left(&notes)) {
		u64 name_size = cursor__u32(&notes), size = cursor__u32(&notes);
		u32 type = cursor__u32(&notes);
		const char *name = cursor__bytes(&notes, ALIGN_UP(name_size, NOTE_ALIGNMENT));
		const void *bytes = cursor__bytes(&notes, size);

		if (name && bytes && type == NT_GNU_BUILD_ID && name_size == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(name, ELF_NOTE_GNU, name_size))
			return build_id__from(bytes, size);
		cursor__skip(&notes, -size % NOTE_ALIGNMENT);
	}
	return (struct build_id){};
}

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

/*
 * The handle is a mapping, and does not need the descriptor afterwards. It may be of a file that is not ELF.
 */
static Elf *begin_fd(int fd)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	Elf *elf;

	pthread_once(&once, start_libelf);
	elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (elf && (elf_cntl(elf, ELF_C_FDDONE) || !elf_rawfile(elf, NULL))) {
		elf_end(elf);
		return NULL;
	}
	return elf;
}

/* A descriptor, or -1. Unlike elf_memory(), it gives handles that own their bytes and never write to them. */
static int copy_image(const void *image, size_t size)
{
	int fd __close = memfd_create("elf", MFD_CLOEXEC);

	return fd < 0 || file__write_all(fd, image, size) ? -1 : take_fd(&fd);
}

static struct cursor elf_file__range(const struct elf_file *file, u64 offset, u64 size)
{
	struct cursor in = cursor__over(file->image, file->size);

	in.swap = file->header.e_ident[EI_DATA] != NATIVE_ENCODING;
	cursor__skip(&in, offset);
	return cursor__slice(&in, size);
}

struct cursor elf_file__contents(const struct elf_file *file, const struct elf_section *section)
{
	const GElf_Shdr *header = &section->header;

	if (header->sh_type == SHT_NOBITS)
		return cursor__over(NULL, 0);
	return elf_file__range(file, header->sh_offset, header->sh_size);
}

bool elf_file__section_at(const struct elf_file *file, size_t index, struct elf_section *section)
{
	size_t names;

	section->scn = elf_getscn(file->elf, index);
	if (!section->scn || !gelf_getshdr(section->scn, &section->header))
		return false;
	section->name = elf_getshdrstrndx(file->elf, &names)		      ? "" :
			elf_strptr(file->elf, names, section->header.sh_name) ?:
										"";
	return true;
}

bool elf_file__next_section(const struct elf_file *file, struct elf_section *section)
{
	return elf_file__section_at(file, section->scn ? elf_ndxscn(section->scn) + 1 : 1, section);
}

static void elf_file__survey_sections(struct elf_file *file)
{
	elf_file__for_each_section(section, file) {
		struct cursor contents = elf_file__contents(file, &section);

		file->is_cut_short |= contents.overrun;
		if (text__equals(section.name, ".text"))
			file->text_size = section.header.sh_size;
		if (!cursor__left(&contents))
			continue;

		if (section.header.sh_type == SHT_NOTE && !file->build_id.size)
			file->build_id = build_id__from_notes(contents);
		else if (section.header.sh_type == SHT_SYMTAB)
			file->has_symtab = true;
		else if (text__equals(section.name, ".debug_info") ||
			 text__equals(section.name, ".zdebug_info"))
			file->has_dwarf = true;
		else if (text__equals(section.name, ".gnu_debuglink"))
			file->debuglink = contents;
		else if (text__equals(section.name, ".gnu_debugaltlink"))
			file->altlink = contents;
		else if (text__equals(section.name, ".gnu_debugdata"))
			file->debugdata = contents;
	}
}

static void elf_file__survey_segments(struct elf_file *file)
{
	GElf_Phdr segment;

	for (int i = 0; i < file->header.e_phnum && gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			vec__push(&file->segments, segment);
		else if (segment.p_type == PT_NOTE && !file->build_id.size)
			file->build_id = build_id__from_notes(
				elf_file__range(file, segment.p_offset, segment.p_filesz));
	}
}

/* Takes over the handle, which may be NULL. */
static struct elf_file *elf_file__new(Elf *elf)
{
	struct elf_file *file __elf_file = xnew(struct elf_file);
	const GElf_Ehdr *header = &file->header;

	file->elf = elf;
	file->copy_fd = -1;
	if (elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &file->header))
		return NULL;

	file->image = (const u8 *)elf_rawfile(elf, &file->size);
	file->is_cut_short =
		elf_file__range(file, header->e_shoff, (u64)header->e_shnum * header->e_shentsize).overrun;
	file->debuglink = file->altlink = file->debugdata = cursor__over(NULL, 0);
	elf_file__survey_sections(file);
	elf_file__survey_segments(file);
	return take(file);
}

static void elf_file__keep_copy(struct elf_file *file, int *fd)
{
	if (file && file->size >= MIN_SHARED_COPY_SIZE)
		file->copy_fd = take_fd(fd);
}

struct elf_file *elf_file__from_memory(const void *image, size_t size)
{
	int copy __close = copy_image(image, size);
	struct elf_file *file = elf_file__new(begin_fd(copy));

	elf_file__keep_copy(file, &copy);
	return file;
}

struct elf_file *elf_file__from_compressed(const void *data, size_t size)
{
	struct outbuf image __outbuf = {};

	return decompress(data, size, &image) ? elf_file__from_memory(image.data, image.len) : NULL;
}

/* Package managers and the build-id cache put a new file in place of the old one. */
static bool is_replaced_whole(const char *path, int fd)
{
	static const char *const folders[] = { "/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib",
					       "/bin/",	   "/sbin/",	"/nix/store/" };
	char *link __free = xasprintf("/proc/self/fd/%d", fd);
	char *real __free = path__read_link(link);

	if (strstr(path, "/.build-id/") || !real)
		return true;
	array__for_each(folder, folders) {
		if (text__starts_with(real, *folder))
			return true;
	}
	return false;
}

/* -1 if there is no room for one, or if the file changed meanwhile. */
static int private_copy(int source, const struct stat *st)
{
	int fd __close = memfd_create("elf", MFD_CLOEXEC);
	struct stat after;
	off_t offset = 0;

	while (offset < st->st_size && sendfile(fd, source, &offset, st->st_size - offset) > 0)
		continue;
	return offset == st->st_size && !fstat(source, &after) && stat__is_unchanged(st, &after) ?
		       take_fd(&fd) :
		       -1;
}

/* The limit on the size of files holds for copies too, and passing it raises a signal. */
static bool is_small_enough_to_copy(const struct stat *st)
{
	struct rlimit limit;

	return !getrlimit(RLIMIT_FSIZE, &limit) && (u64)st->st_size <= min(limit.rlim_cur, MAX_COPIED_SIZE);
}

static struct error *elf_file__load(const char *path, bool may_copy, struct elf_file **file)
{
	int fd __close = -1, copy __close = -1;
	struct stat st;
	Elf *elf;

	TRY(file__open_regular(path, &fd, &st));
	if (may_copy && is_small_enough_to_copy(&st) && !is_replaced_whole(path, fd))
		copy = private_copy(fd, &st);
	elf = begin_fd(copy >= 0 ? copy : fd);
	if (elf && elf_kind(elf) == ELF_K_NONE) {
		size_t size = 0;
		const char *bytes = elf_rawfile(elf, &size);

		*file = elf_file__from_compressed(bytes, size);
		elf_end(elf);
	} else if ((*file = elf_file__new(elf))) {
		(*file)->path = xstrdup(path);
		(*file)->st = st;
		(*file)->is_copy = copy >= 0;
		elf_file__keep_copy(*file, &copy);
	}
	return *file ? NULL : error__from_errno(ENOEXEC, "cannot read %s", path);
}

struct error *elf_file__open(const char *path, struct elf_file **file)
{
	return elf_file__load(path, true, file);
}

struct error *elf_file__open_in_place(const char *path, struct elf_file **file)
{
	return elf_file__load(path, false, file);
}

void elf_file__delete(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	if (file->copy_fd >= 0)
		close(file->copy_fd);
	vec__exit(&file->segments);
	free(file->path);
	free(file);
}

int elf_file__reopen(const struct elf_file *file)
{
	int fd __close = -1;
	struct stat st;

	if (file->path && !error__discard(file__open_regular(file->path, &fd, &st)) &&
	    stat__is_unchanged(&st, &file->st))
		return take_fd(&fd);
	return -1;
}

bool elf_file__was_overwritten(const struct elf_file *file)
{
	struct stat st;

	return file && file->path && !file->is_copy && !stat(file->path, &st) &&
	       stat__is_same_file(&st, &file->st) && !stat__is_unchanged(&st, &file->st);
}

Elf *elf_file__begin(const struct elf_file *file)
{
	int fd __close = file && !file->is_copy ? elf_file__reopen(file) : -1;

	if (!file)
		return NULL;
	if (file->copy_fd >= 0)
		return begin_fd(file->copy_fd);
	if (fd < 0)
		fd = copy_image(file->image, file->size);
	return begin_fd(fd);
}

/*
 * objcopy empties the segments, and packs them anew. A linker puts each at the first offset that agrees with
 * its address modulo its alignment.
 */
void elf_file__restore_segments(struct elf_file *file)
{
	bool is_emptied = false;
	u64 end = 0;

	vec__for_each(segment, &file->segments)
		is_emptied |= (segment->p_flags & PF_X) && segment->p_filesz < segment->p_memsz;
	vec__for_each(segment, &file->segments) {
		if (!is_emptied)
			return;
		segment->p_offset = end + (segment->p_vaddr - end) % (segment->p_align ?: 1);
		segment->p_filesz = segment->p_memsz;
		end = segment->p_offset + segment->p_filesz;
	}
}

bool elf_file__offset_to_address(const struct elf_file *file, u64 offset, u64 *address)
{
	/* The zeroed end of a segment has offsets only where no segment's bytes lie. */
	for (int with_bss = 0; with_bss <= 1; with_bss++) {
		vec__for_each(segment, &file->segments) {
			if (offset - segment->p_offset < (with_bss ? segment->p_memsz : segment->p_filesz)) {
				*address = offset - segment->p_offset + segment->p_vaddr;
				return true;
			}
		}
	}
	return false;
}

bool elf_file__address_to_offset(const struct elf_file *file, u64 address, u64 *offset)
{
	vec__for_each(segment, &file->segments) {
		if (address - segment->p_vaddr < segment->p_memsz) {
			*offset = address - segment->p_vaddr + segment->p_offset;
			return true;
		}
	}
	return false;
}

const u8 *elf_file__bytes_at(const struct elf_file *file, u64 address, size_t *available)
{
	vec__for_each(segment, &file->segments) {
		struct cursor in = elf_file__range(file, segment->p_offset, segment->p_filesz);

		cursor__skip(&in, address - segment->p_vaddr);
		*available = cursor__left(&in);
		if (*available)
			return in.next;
	}
	*available = 0;
	return NULL;
}
