// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/debug-file.h"

#include "lib/parallel.h"
#include "lib/text.h"
#include "util/symbol/dwarf/relocate.h"
#include "util/symbol/dwarf/unit.h"

/* Nested inlined calls do share lists, so a list may well be read many times. */
#define RANGE_ENTRIES_PER_BYTE 32

static const char *const section_names[NR_SECTIONS] = {
	[SECTION_ABBREV] = "debug_abbrev",     [SECTION_ADDR] = "debug_addr",
	[SECTION_ARANGES] = "debug_aranges",   [SECTION_INFO] = "debug_info",
	[SECTION_LINE] = "debug_line",	       [SECTION_LINE_STR] = "debug_line_str",
	[SECTION_RANGES] = "debug_ranges",     [SECTION_RNGLISTS] = "debug_rnglists",
	[SECTION_STR] = "debug_str",	       [SECTION_STR_OFFSETS] = "debug_str_offsets",
	[SECTION_CU_INDEX] = "debug_cu_index", [SECTION_LOC] = "debug_loc",
	[SECTION_LOCLISTS] = "debug_loclists",
};

struct section_survey {
	struct debug_file *file;
	const struct debug_info_config *config;
	const char *suffix;
	bool is_linked;
	size_t indices[NR_SECTIONS]; /* in the ELF file */
};

static void section_survey__add_dwarf(struct section_survey *survey, Elf_Scn *scn, const char *name)
{
	struct debug_file *file = survey->file;
	bool is_zdebug = name[1] == 'z';
	const char *stem = name + 1 + is_zdebug;

	for (int id = 0; id < NR_SECTIONS; id++) {
		size_t len = strlen(section_names[id]);

		if (strncmp(stem, section_names[id], len) != 0 ||
		    strcmp(stem + len, id == SECTION_CU_INDEX ? "" : survey->suffix) != 0)
			continue;
		/* The last one counts: gcc puts a section for each type unit before a .dwo's own unit. */
		section__exit(&file->sections[id]);
		section__init(&file->sections[id], file->elf, scn, is_zdebug, survey->config->is_mapped);
		survey->indices[id] = elf_ndxscn(scn);
	}
}

static void section_survey__add_code(struct section_survey *survey, size_t index, const GElf_Shdr *header,
				     const char *name)
{
	const u64_vec *addresses = survey->config->section_addresses;
	struct debug_file *file = survey->file;
	u64 start = header->sh_addr;

	if (!survey->is_linked) {
		start = addresses && index < addresses->nr ? addresses->at[index] : 0;
		if (!start)
			return;
	}
	file->code_start = min(file->code_start, start);
	file->code_end = max(file->code_end, start + header->sh_size);
	if (text__equals(name, ".plt") || text__starts_with(name, ".plt."))
		span_map__add(&file->stubs, start, start + header->sh_size, 0);
}

static void section_survey__find_sections(struct section_survey *survey)
{
	Elf *elf = survey->file->elf;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names) != 0)
		return;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));) {
		const char *name;

		if (!gelf_getshdr(scn, &header))
			continue;
		name = elf_strptr(elf, names, header.sh_name) ?: "";
		if (header.sh_flags & SHF_EXECINSTR)
			section_survey__add_code(survey, elf_ndxscn(scn), &header, name);
		else if (name[0] == '.')
			section_survey__add_dwarf(survey, scn, name);
	}
	span_map__finish(&survey->file->stubs);
}

static bool section_survey__relocate(const struct section_survey *survey)
{
	const u64_vec *addresses = survey->config->section_addresses;
	struct debug_file *file = survey->file;
	GElf_Shdr header;

	if (!can_relocate(file->elf))
		return false;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (!gelf_getshdr(scn, &header) || (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
			continue;
		for (int id = 0; id < NR_SECTIONS; id++) {
			if (header.sh_info && header.sh_info == survey->indices[id] &&
			    !section__relocate(&file->sections[id], file->elf, scn, addresses))
				debug_context__fail(file->context);
		}
	}
	return true;
}

struct debug_file *debug_file__new_empty(struct debug_context *context)
{
	struct debug_file *file = xnew(struct debug_file);

	file->context = context;
	file->code_start = UINT64_MAX;
	file->unit_list.info = &file->sections[SECTION_INFO];
	return file;
}

struct debug_file *debug_file__new(struct debug_context *context, Elf *elf,
				   const struct debug_info_config *config, bool is_dwo)
{
	struct debug_file *file = debug_file__new_empty(context);
	struct section_survey survey = { .file = file, .config = config, .suffix = is_dwo ? ".dwo" : "" };
	const struct section *sections = file->sections;
	GElf_Ehdr header;

	file->elf = elf;
	survey.is_linked = gelf_getehdr(elf, &header) && header.e_type != ET_REL;
	section_survey__find_sections(&survey);

	/*
	 * The file that dwz shares may hold nothing but strings. Like a .dwo, it is not linked, but has no
	 * code.
	 */
	if ((!sections[SECTION_INFO].size && !sections[SECTION_STR].size) ||
	    (!survey.is_linked && file->code_end && !section_survey__relocate(&survey))) {
		debug_file__delete(file);
		return NULL;
	}
	context->range_allowance += (s64)(RANGE_ENTRIES_PER_BYTE *
					  (sections[SECTION_RANGES].size + sections[SECTION_RNGLISTS].size));
	return file;
}

void debug_file__delete(struct debug_file *file)
{
	if (!file)
		return;
	intmap__for_each(entry, &file->abbrev_tables) {
		abbrev_table__exit(entry->value);
		free(entry->value);
	}
	intmap__for_each(entry, &file->units) {
		unit__exit(entry->value);
		free(entry->value);
	}
	intmap__exit(&file->abbrev_tables);
	intmap__exit(&file->units);
	unit_list__exit(&file->unit_list);
	span_map__exit(&file->stubs);
	array__for_each(section, file->sections)
		section__exit(section);
	elf_end(file->elf);
	free(file);
}

void *debug_file__findnew(struct debug_file *file, struct intmap *map, u64 key, size_t size)
{
	void *item;

	mutex__lock_briefly(&file->lock);
	item = intmap__findnew(map, key, size);
	pthread_mutex_unlock(&file->lock);
	return item;
}

const struct abbrev_table *debug_file__abbrevs(struct debug_file *file, u64 offset,
					       const struct encoding *encoding)
{
	/* Units may share a table, but its compiled steps hold for one encoding alone. */
	u64 key = offset << 12 | (u64)encoding->version << 8 | (u64)encoding->address_size << 4 |
		  encoding->offset_size;
	struct abbrev_table *table = debug_file__findnew(file, &file->abbrev_tables, key, sizeof(*table));

	if (once__begin(&table->parsed)) {
		abbrev_table__parse(table, section__read_rest(&file->sections[SECTION_ABBREV], offset),
				    encoding);
		once__end(&table->parsed);
	}
	return table;
}
