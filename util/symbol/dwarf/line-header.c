// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/line-header.h"

#include "util/symbol/demangle.h"

/* Before DWARF 5, both lists count from 1 and end with an empty name. */
static void read_old_list(line_file_vec *list, struct cursor *in, bool is_of_files)
{
	vec__push(list, (struct line_file){});
	for (const char *name; *(name = cursor__cstr(in));) {
		struct line_file file = { .name = name };

		if (is_of_files) {
			file.directory = leb128__unsigned(in);
			leb128__unsigned(in); /* its time */
			leb128__unsigned(in); /* its size */
		}
		vec__push(list, file);
	}
}

/* From DWARF 5 on, a list first describes the fields of its items. */
static void line_header__read_list(const struct line_header *header, line_file_vec *list, struct cursor *in)
{
	struct {
		u64 content;
		u32 form;
	} fields[UINT8_MAX];
	u8 nr_fields = cursor__u8(in);
	u64 nr;

	for (u8 i = 0; i < nr_fields; i++) {
		fields[i].content = leb128__unsigned(in);
		fields[i].form = leb128__unsigned(in);
	}
	nr = leb128__unsigned(in);
	if (!cursor__has_array(in, nr, 1))
		cursor__fail(in);

	while (nr-- && !in->overrun) {
		struct line_file *file = vec__add(list);

		for (u8 i = 0; i < nr_fields; i++) {
			struct form_value value = form__read(fields[i].form, &header->encoding, in);

			if (fields[i].content == DW_LNCT_path)
				file->name = unit__string(header->unit, &value);
			else if (fields[i].content == DW_LNCT_directory_index)
				file->directory = value.number;
		}
	}
}

static bool line_header__parse(struct line_header *header)
{
	struct encoding *encoding = &header->encoding;
	struct cursor table, in;

	table = section__read_block(&header->unit->file->sections[SECTION_LINE], header->offset,
				    &encoding->offset_size);
	encoding->version = cursor__u16(&table);
	if (encoding->version >= 5) {
		encoding->address_size = cursor__u8(&table);
		cursor__u8(&table); /* the size of a segment selector */
	}
	in = cursor__slice(&table, encoding__integer(&table, encoding->offset_size));
	header->program = table;

	header->instruction_size = cursor__u8(&in);
	if (encoding->version >= 4)
		cursor__u8(&in); /* operations in an instruction, for VLIW machines */
	cursor__u8(&in);	 /* whether rows start as statements */
	header->line_base = (s8)cursor__u8(&in);
	header->line_range = cursor__u8(&in);
	header->opcode_base = cursor__u8(&in);
	header->operand_counts = cursor__bytes(&in, header->opcode_base - (u64)1);
	if (!encoding__is_known(encoding) || !header->line_range)
		return false;

	if (encoding->version >= 5) {
		line_header__read_list(header, &header->directories, &in);
		line_header__read_list(header, &header->files, &in);
	} else {
		read_old_list(&header->directories, &in, false);
		read_old_list(&header->files, &in, true);
	}
	return !in.overrun;
}

void line_header__init(struct line_header *header, const struct unit *unit)
{
	struct die_walk walk;
	struct die root;

	*header = (struct line_header){ .unit = unit, .encoding = unit->encoding };
	if (!unit__read_root(unit, &walk, &root) || !die__value(&root, ATTR_STMT_LIST))
		return;
	header->is_present = true;
	header->offset = die__number(&root, ATTR_STMT_LIST, 0);
	header->compile_directory = unit__string(unit, die__value(&root, ATTR_COMP_DIR));
	if (unit__owns(unit, header->compile_directory))
		header->compile_directory = arena__strdup(&header->arena, header->compile_directory);
}

bool line_header__read(struct line_header *header)
{
	if (header->is_present && !header->is_read)
		header->is_present = line_header__parse(header) || debug_context__fail(header->unit->context);
	header->is_read = true;
	return header->is_present;
}

void line_header__exit(struct line_header *header)
{
	arena__exit(&header->arena);
	vec__exit(&header->directories);
	vec__exit(&header->files);
}

static void prepend_directory(char **path, const char *directory)
{
	if (directory && directory[0] && (*path)[0] != '/')
		replace_string(path, xasprintf("%s/%s", directory, *path));
}

static const char *line_header__make_path(struct line_header *header, const struct line_file *file)
{
	const char *directory = file->directory < header->directories.nr ?
					header->directories.at[file->directory].name :
					NULL;
	struct arena *arena = &header->arena;
	char *path __free = xstrdup(file->name);

	prepend_directory(&path, directory);

	/* Directory 0 is the compiler's own. It may be relative, and must not come twice then. */
	if (file->directory || !directory)
		prepend_directory(&path, header->compile_directory);
	return symbol_name__display(arena__strdup(arena, path), false, arena);
}

const char *line_header__path(struct line_header *header, u64 number)
{
	struct line_file *file = number < header->files.nr ? &header->files.at[number] : NULL;

	if (!file || !file->name)
		return NULL;
	if (!file->path)
		file->path = line_header__make_path(header, file);
	return file->path;
}
