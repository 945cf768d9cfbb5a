// SPDX-License-Identifier: GPL-2.0
/*
 * libdw inflates every section when it opens a file, and sorts a whole line table to answer for one address.
 * A profile needs a small part of either, so this folder reads DWARF itself; the tests compare the two.
 */
#include "util/symbol/dwarf/debug-info.h"

#include "util/symbol/demangle.h"
#include "util/symbol/dwarf/lines.h"
#include "util/symbol/dwarf/scopes.h"
#include "util/symbol/dwarf/split.h"
#include "util/symbol/dwarf/unit-index.h"

/* What is known of a unit that an address fell in. */
struct hit_unit {
	const struct unit *unit;
	struct debug_file *dwo;
	struct scope_index scopes;
	struct line_table lines;
	bool has_lines;
};

struct debug_info {
	struct debug_context context;
	struct debug_file *file;
	struct unit_index units;
	struct intmap hit_units;   /* by the address of the unit */
	struct intmap shown_names; /* by the address of the raw name, which the linker makes unique */
	bool demangle;
};

/* The DWARF of a file that is not linked yet has no addresses. */
static bool is_linked(Elf *elf)
{
	GElf_Ehdr header;

	return gelf_getehdr(elf, &header) && header.e_type != ET_REL;
}

struct debug_info *debug_info__new(Elf *elf, Elf *shared, bool demangle)
{
	struct debug_info *info = xnew(struct debug_info);

	info->demangle = demangle;
	info->file = debug_file__new(&info->context, elf, false);
	info->context.shared = debug_file__new(&info->context, shared, false);
	if (!info->file || !info->file->sections[SECTION_INFO].size || !is_linked(elf)) {
		debug_info__delete(info);
		return NULL;
	}
	info->context.code_start = info->file->code_start;
	info->context.code_end = info->file->code_end;
	return info;
}

void debug_info__delete(struct debug_info *info)
{
	if (!info)
		return;
	intmap__for_each(entry, &info->hit_units) {
		struct hit_unit *hit = entry->value;

		scope_index__exit(&hit->scopes);
		line_table__exit(&hit->lines);
		debug_file__delete(hit->dwo);
	}
	intmap__exit(&info->hit_units);
	intmap__exit(&info->shown_names);
	unit_index__exit(&info->units);
	debug_file__delete(info->file);
	debug_file__delete(info->context.shared);
	debug_file__delete(info->context.package);
	arena__exit(&info->context.arena);
	free(info);
}

void debug_info__set_path(struct debug_info *info, const char *path)
{
	info->context.path = arena__strdup(&info->context.arena, path);
}

void debug_info__prepare(struct debug_info *info, enum detail detail)
{
	if (detail < DETAIL_INLINES)
		return;
	debug_file__start_inflating(info->file, detail == DETAIL_LINES);
	unit_index__prepare(&info->units, info->file);
}

static struct hit_unit *debug_info__hit(struct debug_info *info, const struct unit *unit)
{
	struct hit_unit *hit = intmap__find(&info->hit_units, (uintptr_t)unit);

	if (!hit) {
		struct unit *split = unit__open_split(unit);

		hit = arena__new(&info->context.arena, struct hit_unit);
		hit->unit = unit;
		hit->dwo = split ? split->file : NULL;
		scope_index__init(&hit->scopes, split ?: unit);
		intmap__set(&info->hit_units, (uintptr_t)unit, hit);
	}
	return hit;
}

static const char *debug_info__show_name(struct debug_info *info, const char *raw)
{
	const char *shown = raw ? intmap__find(&info->shown_names, (uintptr_t)raw) : NULL;

	if (raw && !shown) {
		shown = symbol_name__display(raw, info->demangle, &info->context.arena);
		intmap__set(&info->shown_names, (uintptr_t)raw, (void *)shown);
	}
	return shown;
}

static struct source_chain *debug_info__new_chain(struct debug_info *info, u32 nr)
{
	struct source_chain *chain =
		arena__alloc(&info->context.arena, sizeof(*chain) + nr * sizeof(chain->at[0]));

	chain->nr = nr;
	return chain;
}

/* The functions of a scope and its callers, without places. A NULL scope has one frame with no name. */
static struct source_chain *debug_info__name_scopes(struct debug_info *info, struct hit_unit *hit,
						    struct scope *scope)
{
	struct source_chain *chain;
	u32 nr = 1;

	for (const struct scope *inner = scope; inner && inner->caller; inner = inner->caller)
		nr++;
	chain = debug_info__new_chain(info, nr);
	for (struct source_frame *frame = chain->at; scope; scope = scope->caller, frame++) {
		if (!scope->name)
			scope->name = debug_info__show_name(info, scope_index__name(&hit->scopes, scope));
		frame->function = scope->name;
	}
	return chain;
}

static const struct source_chain *debug_info__find_lines(struct debug_info *info, struct hit_unit *hit,
							 struct scope *scope, u64 address)
{
	struct line_row row = { .file = UINT32_MAX };
	struct source_chain *chain;

	if (!hit->has_lines) {
		line_table__init(&hit->lines, hit->unit);
		hit->has_lines = true;
	}
	if (!line_table__find(&hit->lines, address, &row) && !scope)
		return NULL;

	chain = debug_info__name_scopes(info, hit, scope);
	chain->at[0].file = line_header__path(&hit->lines.header, row.file);
	chain->at[0].line = row.line;
	for (struct source_frame *frame = chain->at + 1; scope && scope->caller;
	     scope = scope->caller, frame++) {
		frame->file = line_header__path(&hit->lines.header, scope->call_file);
		frame->line = scope->call_line;
	}
	return chain;
}

const struct source_chain *debug_info__find(struct debug_info *info, u64 address, enum detail detail)
{
	const struct unit *unit = unit_index__find(&info->units, info->file, address);
	struct hit_unit *hit;
	struct scope *scope;

	if (!unit)
		return NULL;
	hit = debug_info__hit(info, unit);
	scope = scope_index__find(&hit->scopes, address);
	if (detail >= DETAIL_LINES)
		return debug_info__find_lines(info, hit, scope, address);
	if (scope && !scope->chain)
		scope->chain = debug_info__name_scopes(info, hit, scope);
	return scope ? scope->chain : NULL;
}

bool debug_info__is_damaged(const struct debug_info *info)
{
	return info->context.is_damaged;
}
