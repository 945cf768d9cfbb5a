// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/kallsyms-index.h"

#include <sys/mman.h>

#include "lib/file.h"
#include "util/symbol/running.h"

#define PART_SIZE (4 * KB)

static struct error *kallsyms_index__load_text(struct kallsyms_index *index, const char *path)
{
	int fd __close = -1;
	struct stat st;
	void *mapping;

	TRY(file__open_regular(path, &fd, &st));
	mapping = mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	index->is_mapped = mapping != MAP_FAILED;
	if (!index->is_mapped)
		TRY(kallsyms__read_text(path, &index->copy));
	index->text = index->is_mapped ? cursor__over(mapping, st.st_size) :
					 cursor__over(index->copy.data, index->copy.len);
	return NULL;
}

/* Steps over a line, and copies it without its newline. */
static char *cursor__copy_line(struct cursor *in, struct outbuf *line)
{
	const u8 *first = in->next, *newline = memchr(first, '\n', cursor__left(in));

	if (!newline)
		return NULL;
	in->next = newline + 1;
	line->len = 0;
	outbuf__write(line, first, newline - first);
	return (char *)outbuf__str(line);
}

enum cut { CUT_MADE, CUT_NO_MORE, CUT_OUT_OF_ORDER };

/* A part begins where the address rises, so that aliases stay together. */
static enum cut kallsyms_index__add_part(struct kallsyms_index *index, struct outbuf *scratch)
{
	const struct kallsyms_part *last = &vec__last(&index->parts);
	struct cursor in = index->text;
	u64 previous = 0;

	cursor__skip(&in, last->offset + PART_SIZE);
	cursor__copy_line(&in, scratch);
	for (;;) {
		size_t offset = in.next - index->text.next;
		char *text = cursor__copy_line(&in, scratch);
		struct kallsyms_line line;

		if (!text)
			return CUT_NO_MORE;
		if (!kallsyms_line__parse(&line, text) || !line.is_symbol)
			continue;
		if (line.module)
			return CUT_NO_MORE;
		if (line.address < max(previous, last->start))
			return CUT_OUT_OF_ORDER;
		if (previous && line.address > previous) {
			vec__push(&index->parts,
				  (struct kallsyms_part){ .start = line.address, .offset = offset });
			return CUT_MADE;
		}
		previous = line.address;
	}
}

struct error *kallsyms_index__read(struct kallsyms_index *index, const char *path, bool is_from_kernel)
{
	struct outbuf scratch __outbuf = {};
	enum cut cut = is_from_kernel ? CUT_MADE : CUT_OUT_OF_ORDER;

	TRY(kallsyms_index__load_text(index, path));
	vec__add(&index->parts);
	while (cut == CUT_MADE)
		cut = kallsyms_index__add_part(index, &scratch);
	if (cut == CUT_OUT_OF_ORDER)
		index->parts.nr = 1;
	return NULL;
}

void kallsyms_index__exit(struct kallsyms_index *index)
{
	vec__for_each(part, &index->parts) {
		if (part->symbols)
			kallsyms__exit(part->symbols);
		free(part->symbols);
	}
	vec__exit(&index->parts);
	if (index->is_mapped)
		munmap((void *)index->text.next, cursor__left(&index->text));
	outbuf__exit(&index->copy);
}

static const struct kallsyms *kallsyms_index__part(struct kallsyms_index *index, size_t nth)
{
	struct kallsyms_part *part = &index->parts.at[nth],
			     *next = nth + 1 < index->parts.nr ? part + 1 : NULL;

	if (once__begin(&part->parsed)) {
		size_t end = next ? next->offset : cursor__left(&index->text);

		part->symbols = xnew(struct kallsyms);
		outbuf__write(&part->symbols->text, index->text.next + part->offset, end - part->offset);
		kallsyms__parse(part->symbols, next ? next->start : 0);
		once__end(&part->parsed);
	}
	return part->symbols;
}

bool kallsyms_index__has_core(struct kallsyms_index *index)
{
	return index->parts.nr > 1 || (index->parts.nr && kallsyms_index__part(index, 0)->core.entries.nr);
}

bool kallsyms_index__is_hidden(struct kallsyms_index *index)
{
	return index->parts.nr == 1 && kallsyms_index__part(index, 0)->is_hidden;
}

const struct symbol_table *kallsyms_index__core_at(struct kallsyms_index *index, u64 address)
{
	size_t low = 0;

	for (size_t high = index->parts.nr; high - low > 1;) {
		size_t middle = low + (high - low) / 2;

		if (index->parts.at[middle].start <= address)
			low = middle;
		else
			high = middle;
	}
	return &kallsyms_index__part(index, low)->core;
}

const struct symbol_entry *kallsyms_index__find_by_name(struct kallsyms_index *index, const char *name)
{
	const struct symbol_entry *entry = NULL;

	for (size_t nth = 0; nth < index->parts.nr && !entry; nth++)
		entry = symbol_table__find_by_name(&kallsyms_index__part(index, nth)->core, name);
	return entry;
}

const struct symbol_table *kallsyms_index__find_module(struct kallsyms_index *index, const char *name)
{
	return index->parts.nr ?
		       kallsyms__find_module(kallsyms_index__part(index, index->parts.nr - 1), name) :
		       NULL;
}
