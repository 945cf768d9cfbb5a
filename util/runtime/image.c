// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/image.h"

#include <fnmatch.h>
#include <gelf.h>

#include "util/runtime/runtime.h"

static struct image_symbol *runtime_image__slot(struct runtime_image *image, const char *name)
{
	return vec__slot(&image->symbols, strpool__id(&image->names, name, strlen(name)));
}

u64 runtime_image__symbol(struct runtime_image *image, const char *name)
{
	return runtime_image__slot(image, name)->address;
}

u64 runtime_image__size(struct runtime_image *image, const char *name)
{
	return runtime_image__slot(image, name)->size;
}

static bool runtime__wants_symbol(const struct runtime *runtime, const char *name)
{
	array__for_each(prefix, runtime->symbol_prefixes) {
		if (*prefix && text__starts_with(name, *prefix))
			return true;
	}
	return false;
}

/* Nearly every file is of no runtime, which one search of its strings shows. */
static void runtime_image__read_table(struct runtime_image *image, Elf *elf, Elf_Scn *section, size_t link)
{
	const char *landmark = image->runtime->landmark, *name;
	Elf_Data *strings = elf_rawdata(elf_getscn(elf, link), NULL), *symbols;
	GElf_Sym symbol;

	if (!strings || !strings->d_buf ||
	    !memmem(strings->d_buf, strings->d_size, landmark, strlen(landmark)))
		return;
	symbols = elf_getdata(section, NULL);
	for (int i = 0; i < INT32_MAX && gelf_getsym(symbols, i, &symbol); i++) {
		if (symbol.st_shndx != SHN_UNDEF && (name = elf_strptr(elf, link, symbol.st_name)) &&
		    runtime__wants_symbol(image->runtime, name))
			*runtime_image__slot(image, name) =
				(struct image_symbol){ symbol.st_value, symbol.st_size };
	}
}

struct runtime_image *runtime_image__new(const struct runtime *runtime, struct object *object)
{
	struct runtime_image *image = xnew(struct runtime_image);
	Elf *elf = object__begin_elf(object, OBJECT_MAIN_FILE);
	GElf_Shdr header;

	*image = (struct runtime_image){ .runtime = runtime, .object = object__get(object) };
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) &&
		    (header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB))
			runtime_image__read_table(image, elf, section, header.sh_link);
	}
	elf_end(elf);
	if (!runtime_image__symbol(image, runtime->landmark))
		runtime_image__delete(take(image));
	return image;
}

void runtime_image__delete(struct runtime_image *image)
{
	if (!image)
		return;
	object__put(image->object);
	strpool__exit(&image->names);
	vec__exit(&image->symbols);
	free(image);
}

bool runtime_image__read(struct runtime_image *image, const char *name, void *value, size_t size)
{
	u64 address = runtime_image__symbol(image, name), offset;
	const u8 *bytes = NULL;
	size_t available = 0;

	if (!address)
		return false;

	/* What has no place in the file is zero. */
	memset(value, 0, size);
	if (object__address_to_offset(image->object, address, &offset))
		bytes = object__bytes(image->object, offset, &available);
	if (bytes && available >= size)
		memcpy(value, bytes, size);
	return true;
}

bool runtime_image__bias(struct runtime_image *image, const struct map *map, u64 *bias)
{
	u64 address = runtime_image__symbol(image, image->runtime->landmark), offset;

	if (!object__address_to_offset(image->object, address, &offset) ||
	    offset - map->pgoff >= map->end - map->start)
		return false;
	*bias = map->start + (offset - map->pgoff) - address;
	return true;
}

/* The verdict is the pattern that matched, or the end of the list. */
bool symbol__is_machinery(const struct symbol *symbol, const char *const *patterns, struct intmap *verdicts)
{
	const char *const *verdict = intmap__find(verdicts, (uintptr_t)symbol);

	if (!verdict) {
		for (verdict = patterns; *verdict && fnmatch(*verdict, symbol->raw_name, 0);)
			verdict++;
		intmap__set(verdicts, (uintptr_t)symbol, (void *)verdict);
	}
	return *verdict;
}
