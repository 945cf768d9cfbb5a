// SPDX-License-Identifier: GPL-2.0
#include "util/probe/markers.h"

#include <ctype.h>
#include <fnmatch.h>

#include "lib/text.h"
#include "util/probe/variables.h"
#include "util/symbol/cache-manage.h"
#include "util/symbol/dwarf/encoding.h"

#define NOTE_TYPE_MARKER 3
#define NOTE_ALIGNMENT 4

/* A prelinker moves a library but not its notes, which therefore also hold where .stapsdt.base was. */
static void add_marker(struct cursor in, u32 word_size, u64 base, marker_vec *markers)
{
	u64 address = encoding__integer(&in, word_size), old_base = encoding__integer(&in, word_size);
	u64 semaphore = encoding__integer(&in, word_size), shift = base ? base - old_base : 0;
	const char *provider = cursor__cstr(&in), *name = cursor__cstr(&in), *arguments = cursor__cstr(&in);

	if (!in.overrun)
		vec__push(markers,
			  (struct marker){ xasprintf("sdt_%s:%s", provider, name), xstrdup(arguments),
					   address + shift, semaphore ? semaphore + shift : 0 });
}

void elf_file__list_markers(const struct elf_file *file, marker_vec *markers)
{
	struct cursor notes = cursor__over(NULL, 0);
	u64 base = 0;

	elf_file__for_each_section(section, file) {
		if (text__equals(section.name, ".stapsdt.base"))
			base = section.header.sh_addr;
		else if (text__equals(section.name, ".note.stapsdt"))
			notes = elf_file__contents(file, &section);
	}
	while (cursor__left(&notes)) {
		u64 owner_size = cursor__u32(&notes), size = cursor__u32(&notes), type = cursor__u32(&notes);
		struct cursor body;

		cursor__skip(&notes, ALIGN_UP(owner_size, NOTE_ALIGNMENT));
		body = cursor__slice(&notes, ALIGN_UP(size, NOTE_ALIGNMENT));
		if (type == NOTE_TYPE_MARKER)
			add_marker(body, file->header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8, base, markers);
	}
}

void marker_vec__exit(marker_vec *markers)
{
	vec__for_each(marker, markers) {
		free(marker->name);
		free(marker->arguments);
	}
	vec__exit(markers);
}

/* From any name of a register's low part, such as "%edi", "%r8d", "%al" or "w3"; NULL for anything else. */
static char *whole_register(const char *name)
{
	if (!fnmatch("@([xw]+([0-9])|sp)", name, FNM_EXTMATCH))
		return *name == 's' ? xstrdup("%sp") : xasprintf("%%x%s", name + 1);
	if (!fnmatch("%r+([0-9])?([dwb])", name, FNM_EXTMATCH))
		return xstrndup(name, strcspn(name, "dwb"));
	if (!fnmatch("%[a-d]l", name, 0))
		return xasprintf("%%%cx", name[1]);
	if (!fnmatch("%?([re])@([a-d]x|[sd]i|[bs]p)?(l)", name, FNM_EXTMATCH))
		return xasprintf("%%%.2s", name + 1 + (name[1] == 'r' || name[1] == 'e'));
	return NULL;
}

/* "counter+4(%rip)" or "4+counter(%rip)", up to the parenthesis. */
static bool locate_symbol(const struct marker *marker, const struct probe_target *target, const char *text,
			  struct fetch *fetch)
{
	string_vec terms __cleanup(string_vec__exit) = {};
	u64 address = 0, number;
	bool has_symbol = false;

	text__split(text, "+", &terms);
	vec__for_each(term, &terms) {
		if (text__to_u64(*term, &number))
			address += number;
		vec__for_each(symbol, &target->variables) {
			if (!has_symbol && text__equals(symbol->name, *term)) {
				address += symbol->address;
				has_symbol = true;
			}
		}
	}
	return has_symbol && probe_target__locate_address(target, marker->address, address, fetch);
}

/* "%edi", "$5", "-8(%rbp)" or "counter(%rip)" on x86; "x1", "5" or "[sp, 8]" on arm64. */
static bool locate_operand(const struct marker *marker, const struct probe_target *target, char *operand,
			   struct fetch *fetch)
{
	char *inner = strpbrk(operand, "(["), *displacement = operand;
	s64 number;

	if (!inner) {
		fetch->base = text__to_s64(operand + (*operand == '$'), &number) ?
				      xasprintf("\\%" PRId64, number) :
				      whole_register(operand);
		return fetch->base;
	}
	*inner++ = 0;
	inner[strcspn(inner, ")]")] = 0;
	if (text__equals(inner, "%rip"))
		return locate_symbol(marker, target, operand, fetch);
	if (*inner != '%' && strchr(inner, ',')) {
		displacement = inner;
		strsep(&displacement, ",");
		displacement += strspn(displacement, " #");
	}
	*fetch = (struct fetch){ whole_register(inner), 0, true };
	return fetch->base && (!*displacement || text__to_s64(displacement, &fetch->offset));
}

void marker__fetch_arguments(const struct marker *marker, const struct probe_target *target,
			     struct outbuf *out)
{
	const char *next = marker->arguments;

	for (int number = 1; *(next += strspn(next, " ")); number++) {
		size_t len = strcspn(next, next[strcspn(next, " [")] == '[' ? "]" : " ");
		char *argument __free = xstrndup(next, len), *at = strchr(argument, '@'), *text __free = NULL;
		long size = at ? strtol(argument, NULL, 10) : target->arch->word_size;
		struct fetch fetch __cleanup(fetch__exit) = {};

		next += len + (next[len] == ']');
		if (size && size >= -8 && size <= 8 &&
		    locate_operand(marker, target, at ? at + 1 : argument, &fetch))
			text = fetch__text(&fetch, false);
		if (text)
			outbuf__printf(out, " arg%d=%s:%c%ld", number, text, size < 0 ? 's' : 'u',
				       8 * labs(size));
		else
			log__warning(target->log, "argument %d of %s is left out: a probe cannot read it",
				     number, marker->name);
	}
}

void cached_markers__find(const struct build_id_cache *cache, const char *glob, string_vec *names,
			  string_vec *paths)
{
	struct cache_listing listing __cache_listing = {};

	if (cache && cache->root)
		error__discard(cache_listing__read(&listing, cache->root));
	vec__for_each(object, &listing.objects) {
		string_vec seen __cleanup(string_vec__exit) = {};
		marker_vec markers __cleanup(marker_vec__exit) = {};
		struct elf_file *file __elf_file = NULL;

		if (!error__discard(elf_file__open(object->path, &file)) &&
		    build_id__equals(&file->build_id, &object->id))
			elf_file__list_markers(file, &markers);
		vec__for_each(marker, &markers) {
			if (fnmatch(glob, marker->name, 0) || string_vec__has(&seen, marker->name))
				continue;
			vec__push(&seen, xstrdup(marker->name));
			vec__push(names, xstrdup(marker->name));
			vec__push(paths, xstrdup(object->path));
		}
	}
}

void event_catalog__add_markers(struct event_catalog *catalog, const struct build_id_cache *cache)
{
	string_vec names __cleanup(string_vec__exit) = {}, paths __cleanup(string_vec__exit) = {};

	cached_markers__find(cache, "*", &names, &paths);
	for (size_t i = 0; i < names.nr; i++)
		vec__push(&catalog->entries, (struct catalog_entry){ .kind = EVENTS_MARKER,
								     .name = take(names.at[i]),
								     .pmu = xstrdup("tracepoint"),
								     .topic = xstrdup(""),
								     .encoding = take(paths.at[i]) });
}
