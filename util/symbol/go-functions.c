// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/go-functions.h"

#include "lib/text.h"

#define MAGIC_GO_1_18 0xfffffff0
#define MAGIC_GO_1_20 0xfffffff1

/* The words that follow the first 8 bytes. The last five are offsets from the start of the table. */
enum { NR_FUNCTIONS, NR_FILES, CODE_START, NAMES, UNITS, FILES, VALUES, FUNCTIONS, NR_HEADER_WORDS };

static struct cursor cursor__from(struct cursor in, u64 offset)
{
	cursor__skip(&in, offset);
	return in;
}

static bool read_header(struct cursor in, u64 *words)
{
	u32 magic = cursor__u32(&in);
	u8 word_size;

	cursor__skip(&in, 3); /* padding, and the size of the smallest instruction */
	word_size = cursor__u8(&in);
	for (int i = 0; i < NR_HEADER_WORDS; i++)
		words[i] = word_size == sizeof(u64) ? cursor__u64(&in) : cursor__u32(&in);
	return !in.overrun && (magic == MAGIC_GO_1_18 || magic == MAGIC_GO_1_20);
}

/* Each row has where a function starts, and where its description lies. One more start ends the last. */
static void add_functions(struct cursor whole, const u64 *header, struct symbol_table *table)
{
	struct cursor functions = cursor__from(whole, header[FUNCTIONS]), rows = functions;
	struct cursor names = cursor__from(whole, header[NAMES]);
	u32 start = cursor__u32(&rows);

	for (u64 i = 0; i < header[NR_FUNCTIONS]; i++) {
		struct cursor description = cursor__from(functions, cursor__u32(&rows) + sizeof(start));
		struct cursor name = cursor__from(names, cursor__u32(&description));
		u32 end = cursor__u32(&rows);

		if (rows.overrun || description.overrun || end < start)
			return;
		symbol_table__add(table, header[CODE_START] + start, end - start, cursor__cstr(&name),
				  SYMBOL_SIZED | SYMBOL_TYPED | SYMBOL_STRONG);
		start = end;
	}
}

bool elf_file__add_go_functions(const struct elf_file *file, struct symbol_table *table)
{
	struct cursor whole = cursor__over(NULL, 0);
	size_t nr_before = table->entries.nr;
	u64 header[NR_HEADER_WORDS], text = 0;
	bool has_foreign_code = false;

	elf_file__for_each_section(section, file) {
		if (text__ends_with(section.name, ".gopclntab"))
			whole = elf_file__contents(file, &section);
		else if (text__equals(section.name, ".text"))
			text = section.header.sh_addr;
		else if (text__equals(section.name, ".init"))
			has_foreign_code = true;
	}
	if (!read_header(whole, header))
		return false;

	/* Where the table does not say, only Go's own linker is known to put the functions first. */
	if (!header[CODE_START] && !has_foreign_code)
		header[CODE_START] = text;
	if (header[CODE_START])
		add_functions(whole, header, table);
	return table->entries.nr > nr_before;
}

bool section_name__is_of_go(const char *name)
{
	return text__ends_with(name, ".gopclntab") || text__equals(name, ".note.go.buildid");
}
