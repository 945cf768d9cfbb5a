// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/kcore.h"

#include <errno.h>

#include "lib/file.h"
#include "lib/output-file.h"
#include "util/symbol/listing.h"
#include "util/symbol/running.h"

#define PAGE (4 * KB)
#define COPY_STEP (256 * KB)

/* Code that is closer together than this shares a segment. What is not mapped in between reads as zeros. */
#define MAX_GAP (2 * MB)

struct error *kcore__open(const char *path, struct kcore **kcore)
{
	struct kcore *self __cleanup(kcore__deletep) = xnew(struct kcore);
	GElf_Phdr segment;
	Elf *elf;

	self->fd = -1;
	TRY(file__open_regular(path, &self->fd, NULL));
	elf_version(EV_CURRENT);
	elf = elf_begin(self->fd, ELF_C_READ, NULL);
	for (int i = 0; gelf_getehdr(elf, &self->header) && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			vec__push(&self->segments, segment);
	}
	elf_end(elf);
	if (!self->segments.nr)
		return error__new("%s is not an image of the kernel's memory", path);
	*kcore = take(self);
	return NULL;
}

void kcore__delete(struct kcore *kcore)
{
	if (!kcore)
		return;
	closep(&kcore->fd);
	vec__exit(&kcore->segments);
	free(kcore);
}

bool kcore__read(const struct kcore *kcore, u64 address, void *to, size_t len)
{
	vec__for_each(segment, &kcore->segments) {
		u64 within = address - segment->p_vaddr;

		if (within < segment->p_filesz && len <= segment->p_filesz - within)
			return file__read_at(kcore->fd, to, len, segment->p_offset + within) == (ssize_t)len;
	}
	return false;
}

static void add_code(const struct symbol_table *table, u64 end, struct span_map *code)
{
	vec__for_each(entry, &table->entries) {
		if (entry->flags & SYMBOL_TYPED && entry->start < end)
			span_map__add(code, entry->start, entry->start + min(entry->size, MAX_GAP), 0);
	}
}

/* Each segment of the copy is a run of functions within one segment of the original. */
static void kcore__choose_segments(const struct kcore *kcore, const struct kallsyms *kallsyms,
				   struct kcore *copy)
{
	const struct symbol_entry *text_end = symbol_table__find_by_name(&kallsyms->core, "_etext");
	struct span_map code __cleanup(span_map__exit) = {};

	/* The init code, beyond _etext, was freed after the boot: its pages may hold anybody's data by now.
	 */
	add_code(&kallsyms->core, text_end ? text_end->start : UINT64_MAX, &code);
	vec__for_each(module, &kallsyms->modules)
		add_code(module, UINT64_MAX, &code);
	span_map__finish(&code);

	vec__for_each(segment, &kcore->segments) {
		GElf_Phdr *last = NULL;

		vec__for_each(span, &code.spans) {
			u64 start = max(ALIGN_DOWN(span->start, PAGE), segment->p_vaddr);
			u64 end = min(ALIGN_UP(span->end, PAGE), segment->p_vaddr + segment->p_filesz);

			if (start >= end)
				continue;
			if (!last || start > last->p_vaddr + last->p_filesz + MAX_GAP) {
				last = vec__add(&copy->segments);
				*last = (GElf_Phdr){ PT_LOAD, PF_R | PF_W | PF_X, .p_vaddr = start,
						     .p_align = PAGE };
			}
			last->p_filesz = last->p_memsz = end - last->p_vaddr;
		}
	}
}

/* Also gives each segment its offset. */
static bool kcore__write_headers(struct kcore *copy)
{
	Elf *elf = elf_begin(copy->fd, ELF_C_WRITE, NULL);
	bool is_sound = gelf_newehdr(elf, copy->header.e_ident[EI_CLASS]);
	u64 offset = ALIGN_UP(sizeof(GElf_Ehdr) + copy->segments.nr * sizeof(GElf_Phdr), PAGE);

	copy->header.e_shoff = copy->header.e_shnum = copy->header.e_shstrndx = 0;
	is_sound = is_sound && gelf_update_ehdr(elf, &copy->header) && gelf_newphdr(elf, copy->segments.nr);
	vec__for_each(segment, &copy->segments) {
		segment->p_offset = offset;
		offset += ALIGN_UP(segment->p_filesz, PAGE);
		is_sound = is_sound && gelf_update_phdr(elf, (int)(segment - copy->segments.at), segment);
	}
	is_sound = is_sound && elf_update(elf, ELF_C_WRITE) >= 0;
	elf_end(elf);
	return is_sound;
}

static struct error *kcore__copy_segment(const struct kcore *kcore, const GElf_Phdr *segment, int fd)
{
	u8 *bytes __free = xmalloc(COPY_STEP);
	int errnum = lseek(fd, (off_t)segment->p_offset, SEEK_SET) < 0 ? errno : 0;

	for (u64 done = 0; done < segment->p_filesz && !errnum; done += COPY_STEP) {
		size_t len = min(segment->p_filesz - done, COPY_STEP);

		if (!kcore__read(kcore, segment->p_vaddr + done, bytes, len))
			return error__new("cannot read the kernel's code at %#" PRIx64,
					  segment->p_vaddr + done);
		errnum = file__write_all(fd, bytes, len);
	}
	return errnum ? error__from_errno(errnum, "cannot write the kernel's code") : NULL;
}

static struct error *open_copy(const char *folder, const char *name, struct output_file *file)
{
	char *path __free = xasprintf("%s/%s", folder, name);

	return output_file__open(file, &(struct output_file_config){ .path = path, .method = OUTPUT_NEW });
}

static struct error *copy_code(const char *from, const char *to)
{
	char *path __free = xasprintf("%s/kcore", from), *list __free = xasprintf("%s/kallsyms", to);
	struct kcore *kcore __cleanup(kcore__deletep) = NULL,
			    *copy __cleanup(kcore__deletep) = xnew(struct kcore);
	struct kallsyms kallsyms __cleanup(kallsyms__exit) = {};
	struct output_file file __output_file = {};

	copy->fd = -1;
	TRY(kcore__open(path, &kcore));
	TRY(kallsyms__read(&kallsyms, list));
	kcore__choose_segments(kcore, &kallsyms, copy);
	if (!copy->segments.nr)
		return error__hint(error__new("%s/kallsyms gives no address in %s", from, path),
				   "The kernel hides them even from root if kernel.kptr_restrict is 2.");

	TRY(open_copy(to, "kcore", &file));
	copy->header = kcore->header;
	copy->fd = dup(file.fd);
	if (!kcore__write_headers(copy))
		return error__new("cannot write %s: %s", file.path, elf_errmsg(-1));
	vec__for_each(segment, &copy->segments)
		TRY(kcore__copy_segment(kcore, segment, file.fd));
	return output_file__commit(&file);
}

static struct error *copy_list(const char *from, const char *to, const char *name,
			       struct error *(*read_text)(const char *path, struct outbuf *text))
{
	char *path __free = xasprintf("%s/%s", from, name);
	struct output_file file __output_file = {};
	struct outbuf text __outbuf = {};

	/* A kernel without modules has no list of them. */
	if (!access(path, F_OK))
		TRY(read_text(path, &text));
	TRY(open_copy(to, name, &file));
	outbuf__write(file.out, outbuf__str(&text), text.len);
	return output_file__commit(&file);
}

struct error *kcore__copy(const char *from, const char *to)
{
	TRY(file__make_directories(to, S_IRWXU));
	TRY(copy_list(from, to, "kallsyms", kallsyms__read_text));
	TRY(copy_list(from, to, "modules", file__read));
	return copy_code(from, to);
}
