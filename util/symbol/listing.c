// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/listing.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/symbol/running.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PAGE (4 * KB)
#define TYPICAL_KALLSYMS_LINE 32

/* The furthest that a kernel symbol reaches when the next one is far off. */
#define MAX_KERNEL_SYMBOL_SIZE (16 * MB)
#define MAX_MODULE_FUNCTION_SIZE (32 * KB)

/* Each digit's value, plus 1. */
static const u8 hex_digits[256] = {
	['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['a'] = 11, 12, 13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16,
};

static char *skip_blanks(char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

/* Steps over a hexadecimal number and the blanks that must follow it. */
static bool take_hex(char **text, u64 *value)
{
	char *first = skip_blanks(*text), *next;
	u64 sum = 0;

	if (first[0] == '0' && (first[1] == 'x' || first[1] == 'X'))
		first += 2;
	for (next = first; hex_digits[(u8)*next]; next++)
		sum = sum << 4 | (hex_digits[(u8)*next] - 1);
	*value = sum;
	*text = skip_blanks(next);
	return next > first && next - first <= 16 && *text > next;
}

/* Ends the line at *position with a NUL, in place of its LF or CRLF, and steps over it. */
static char *take_line(struct outbuf *text, size_t *position)
{
	char *line, *end;

	if (*position >= text->len)
		return NULL;

	line = (char *)outbuf__str(text) + *position;
	end = memchr(line, '\n', text->len - *position);
	if (!end)
		end = text->data + text->len;
	*position = end + 1 - text->data;
	if (end > line && end[-1] == '\r')
		end--;
	*end = '\0';
	return line;
}

/* Returns 0 for the types that are neither code nor variables. Only code counts as typed. */
static unsigned int kallsyms_flags(char type)
{
	static const u8 flags_by_type[256] = {
		['T'] = SYMBOL_TYPED | SYMBOL_STRONG | SYMBOL_GLOBAL,
		['t'] = SYMBOL_TYPED | SYMBOL_STRONG,
		['W'] = SYMBOL_TYPED,
		['w'] = SYMBOL_TYPED,
		['D'] = SYMBOL_STRONG | SYMBOL_GLOBAL,
		['d'] = SYMBOL_STRONG,
		['B'] = SYMBOL_STRONG | SYMBOL_GLOBAL,
		['b'] = SYMBOL_STRONG,
	};

	return flags_by_type[(u8)type];
}

/* The line is "ADDRESS TYPE name", and then a tab and "[module]" if it is not the kernel's own. */
bool kallsyms_line__parse(struct kallsyms_line *line, char *text)
{
	char *end;

	if (!take_hex(&text, &line->address) || !kallsyms_flags(text[0]) || text[1] != ' ')
		return false;

	line->flags = kallsyms_flags(text[0]);
	line->name = text + 2;
	end = strpbrk(line->name, "\t ");
	line->module = end && *skip_blanks(end) ? skip_blanks(end) : NULL;
	if (end)
		*end = '\0';
	line->is_symbol = line->address && *line->name && *line->name != '$';
	return true;
}

static bool kallsyms__add_line(struct kallsyms *kallsyms, char *text)
{
	struct symbol_table *table = &kallsyms->core;
	struct kallsyms_line line;

	if (!kallsyms_line__parse(&line, text))
		return false;
	if (line.module)
		table = vec__slot(&kallsyms->modules,
				  strpool__id(&kallsyms->module_names, line.module, strlen(line.module)));
	if (line.is_symbol)
		symbol_table__add(table, line.address, MAX_KERNEL_SYMBOL_SIZE, line.name, line.flags);
	return true;
}

/* For a symbol whose end nothing tells: it gets the rest of its page and one more. */
static void symbol_entry__end_soon(struct symbol_entry *entry)
{
	entry->size = min(entry->size, PAGE + -entry->start % PAGE);
}

/* `end` is the address of the symbol that follows the table's last, or 0 if there is none. */
static void finish_kernel_table(struct symbol_table *table, u64 end)
{
	struct symbol_entry *last;

	symbol_table__finish(table);
	if (!table->entries.nr)
		return;
	last = &vec__last(&table->entries);
	if (end)
		last->size = min(last->size, end - last->start);
	else
		symbol_entry__end_soon(last);
}

/* Since Linux 6.4 a module's data may lie far from its code, with the code of other modules in between. */
static void finish_module_table(struct symbol_table *table)
{
	finish_kernel_table(table, 0);
	for (size_t i = 0; i + 1 < table->entries.nr; i++) {
		struct symbol_entry *entry = &table->entries.at[i];

		if (entry->size > MAX_MODULE_FUNCTION_SIZE && entry->flags & SYMBOL_TYPED &&
		    !(entry[1].flags & SYMBOL_TYPED))
			symbol_entry__end_soon(entry);
	}
}

void kallsyms__parse(struct kallsyms *kallsyms, u64 end)
{
	bool has_lines = false;
	size_t position = 0;

	vec__reserve(&kallsyms->core.entries, kallsyms->text.len / TYPICAL_KALLSYMS_LINE);
	for (char *line; (line = take_line(&kallsyms->text, &position));)
		has_lines |= kallsyms__add_line(kallsyms, line);

	finish_kernel_table(&kallsyms->core, end);
	kallsyms->is_hidden = has_lines && !kallsyms->core.entries.nr;
	vec__for_each(module, &kallsyms->modules) {
		finish_module_table(module);
		kallsyms->is_hidden &= !module->entries.nr;
	}
}

struct error *kallsyms__read(struct kallsyms *kallsyms, const char *path)
{
	TRY(kallsyms__read_text(path, &kallsyms->text));
	kallsyms__parse(kallsyms, 0);
	return NULL;
}

void kallsyms__exit(struct kallsyms *kallsyms)
{
	vec__for_each(module, &kallsyms->modules)
		symbol_table__exit(module);
	vec__exit(&kallsyms->modules);
	strpool__exit(&kallsyms->module_names);
	symbol_table__exit(&kallsyms->core);
	outbuf__exit(&kallsyms->text);
}

const struct symbol_table *kallsyms__find_module(const struct kallsyms *kallsyms, const char *name)
{
	for (size_t id = 0; id < kallsyms->modules.nr; id++) {
		if (kallsyms->modules.at[id].entries.nr &&
		    text__equals(kallsyms->module_names.strings.at[id], name))
			return &kallsyms->modules.at[id];
	}
	return NULL;
}

bool kallsyms__shows_addresses(const char *path)
{
	struct outbuf text __outbuf = {};
	int fd __close = -1;
	size_t position = 0;
	ssize_t len;
	u64 address;

	if (error__discard(file__open_regular(path, &fd, NULL)))
		return false;

	len = file__read_at(fd, outbuf__append(&text, PAGE), PAGE, 0);
	text.len = max(len, 0);
	for (char *line; (line = take_line(&text, &position));) {
		if (take_hex(&line, &address) && address)
			return true;
	}
	return false;
}

static bool symbol_table__has_start(const struct symbol_table *table, u64 start)
{
	vec__for_each(entry, &table->entries) {
		if (entry->start == start)
			return true;
	}
	return false;
}

void jit_map__parse(struct outbuf *text, struct symbol_table *table)
{
	size_t position = text__starts_with(outbuf__str(text), BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	u64 start, size;

	if (!memchr(text->data, '\n', text->len)) {
		for (char *end = text->data; (end = strchr(end, '\r'));)
			*end = '\n';
	}
	for (char *line; (line = take_line(text, &position));) {
		if (!take_hex(&line, &start) || !take_hex(&line, &size) || !*text__trim(line))
			continue;
		/* A line with no end may have lost part of its name, so a whole one is better. */
		if (position <= text->len || !symbol_table__has_start(table, start))
			symbol_table__add(table, start, size ?: 1, line, SYMBOL_SIZED);
	}
	table->newest_wins = true;
	symbol_table__finish(table);
}
