// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/debug-file.h"

#include "lib/parallel.h"

/* Nested inlined calls do share lists, so a list may well be read many times. */
#define RANGE_ENTRIES_PER_BYTE 32

static const char *const section_names[NR_SECTIONS] = {
	[SECTION_ABBREV] = "debug_abbrev",     [SECTION_ADDR] = "debug_addr",
	[SECTION_ARANGES] = "debug_aranges",   [SECTION_INFO] = "debug_info",
	[SECTION_LINE] = "debug_line",	       [SECTION_LINE_STR] = "debug_line_str",
	[SECTION_RANGES] = "debug_ranges",     [SECTION_RNGLISTS] = "debug_rnglists",
	[SECTION_STR] = "debug_str",	       [SECTION_STR_OFFSETS] = "debug_str_offsets",
	[SECTION_CU_INDEX] = "debug_cu_index",
};

static void debug_file__add_section(struct debug_file *file, Elf_Scn *scn, const char *name,
				    const char *suffix)
{
	bool is_zdebug = name[1] == 'z';
	const char *stem = name + 1 + is_zdebug;

	for (int id = 0; id < NR_SECTIONS; id++) {
		size_t len = strlen(section_names[id]);

		if (strncmp(stem, section_names[id], len) != 0 ||
		    strcmp(stem + len, id == SECTION_CU_INDEX ? "" : suffix) != 0)
			continue;
		/* The last one counts: gcc puts a section for each type unit before a .dwo's own unit. */
		section__exit(&file->sections[id]);
		section__init(&file->sections[id], file->elf, scn, is_zdebug);
	}
}

static void debug_file__find_sections(struct debug_file *file, const char *suffix)
{
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) != 0)
		return;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		GElf_Shdr header;
		const char *name;

		if (!gelf_getshdr(scn, &header))
			continue;
		name = elf_strptr(file->elf, names, header.sh_name);
		if (header.sh_flags & SHF_EXECINSTR) {
			file->code_start = min(file->code_start, header.sh_addr);
			file->code_end = max(file->code_end, header.sh_addr + header.sh_size);
		} else if (name && name[0] == '.') {
			debug_file__add_section(file, scn, name, suffix);
		}
	}
}

struct debug_file *debug_file__new(struct debug_context *context, Elf *elf, bool is_dwo)
{
	struct debug_file *file = xnew(struct debug_file);
	const struct section *sections = file->sections;

	*file = (struct debug_file){ .context = context, .elf = elf, .code_start = UINT64_MAX };
	debug_file__find_sections(file, is_dwo ? ".dwo" : "");

	/* The file that dwz shares may hold nothing but strings. */
	if (!sections[SECTION_INFO].size && !sections[SECTION_STR].size) {
		debug_file__delete(file);
		return NULL;
	}
	context->range_allowance +=
		RANGE_ENTRIES_PER_BYTE * (sections[SECTION_RANGES].size + sections[SECTION_RNGLISTS].size);
	return file;
}

void debug_file__delete(struct debug_file *file)
{
	if (!file)
		return;
	intmap__for_each(entry, &file->abbrev_tables)
		abbrev_table__exit(entry->value);
	intmap__exit(&file->abbrev_tables);
	intmap__exit(&file->units);
	vec__exit(&file->unit_ends);
	array__for_each(section, file->sections)
		section__exit(section);
	elf_end(file->elf);
	free(file);
}

static void start_inflating(void *sections, size_t i)
{
	section__read(((struct section **)sections)[i], 0, 1);
}

void debug_file__start_inflating(struct debug_file *file, bool with_lines)
{
	struct section *waiting[NR_SECTIONS];
	size_t nr = 0;

	for (int id = 0; id < NR_SECTIONS; id++) {
		struct section *section = &file->sections[id];

		if (section->inflater && !section->ready && (with_lines || id != SECTION_LINE))
			waiting[nr++] = section;
	}
	parallel__for(nr, start_inflating, waiting);
}

struct abbrev_table *debug_file__abbrevs(struct debug_file *file, u64 offset, const struct encoding *encoding)
{
	/* Units may share a table, but its compiled steps hold for one encoding alone. */
	u64 key = offset << 12 | (u64)encoding->version << 8 | (u64)encoding->address_size << 4 |
		  encoding->offset_size;
	struct abbrev_table *table = intmap__find(&file->abbrev_tables, key);

	if (!table) {
		table = arena__new(&file->context->arena, struct abbrev_table);
		table->unparsed = section__read_rest(&file->sections[SECTION_ABBREV], offset);
		table->encoding = *encoding;
		table->arena = &file->context->arena;
		intmap__set(&file->abbrev_tables, key, table);
	}
	return table;
}

static u64 debug_file__unit_start(const struct debug_file *file, size_t index)
{
	return index ? file->unit_ends.at[index - 1] : 0;
}

static bool debug_file__find_next_unit(struct debug_file *file)
{
	struct section *info = &file->sections[SECTION_INFO];
	u64 start = debug_file__unit_start(file, file->unit_ends.nr);
	struct cursor unit;
	u8 offset_size;

	if (start == info->size)
		return false;
	unit = section__read_block(info, start, &offset_size);
	if (unit.overrun)
		return debug_context__fail(file->context);
	vec__push(&file->unit_ends, section__offset_of(info, unit.end));
	return true;
}

bool debug_file__nth_unit(struct debug_file *file, size_t index, u64 *start)
{
	while (index >= file->unit_ends.nr) {
		if (!debug_file__find_next_unit(file))
			return false;
	}
	*start = debug_file__unit_start(file, index);
	return true;
}

bool debug_file__unit_around(struct debug_file *file, u64 offset, u64 *start)
{
	size_t low = 0;

	while (offset >= debug_file__unit_start(file, file->unit_ends.nr)) {
		if (!debug_file__find_next_unit(file))
			return false;
	}
	for (size_t high = file->unit_ends.nr; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (file->unit_ends.at[middle] <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	*start = debug_file__unit_start(file, low);
	return true;
}
