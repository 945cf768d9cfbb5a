// SPDX-License-Identifier: GPL-2.0
/*
 * libdw inflates every section when it opens a file, and sorts a whole line table to answer for one address.
 * A profile needs a small part of either, so this folder reads DWARF itself; the tests compare the two.
 */
#include "util/symbol/dwarf/debug-info.h"

#include "lib/parallel.h"
#include "util/symbol/demangle.h"
#include "util/symbol/dwarf/lines.h"
#include "util/symbol/dwarf/scopes.h"
#include "util/symbol/dwarf/split.h"
#include "util/symbol/dwarf/unit-index.h"

/* What is known of a unit that an address fell in. Starts zeroed. */
struct hit_unit {
	pthread_mutex_t lock; /* guards all of it */
	bool is_open, is_usable;
	struct unit unit;
	struct debug_file *dwo;
	struct scope_index scopes;
	struct line_table lines;
	struct intmap chains;	   /* those without lines, by the address of their innermost scope */
	struct intmap line_chains; /* those with lines, by the address that was looked up */
	struct arena arena;
};

struct debug_info {
	struct debug_context context;
	struct debug_file *file;
	struct unit_index units;
	struct intmap hit_units; /* by the unit's offset */
	bool demangle;

	pthread_mutex_t names_lock;
	struct intmap shown_names; /* by the address of the raw name, which the linker makes unique */
	struct arena names;
};

struct debug_info *debug_info__new(Elf *elf, Elf *shared, const struct debug_info_config *config)
{
	struct debug_info *info = xnew(struct debug_info);
	struct debug_file *file = debug_file__new(&info->context, elf, config, false);

	info->file = file;
	info->demangle = config->demangle;
	info->context.path = config->path ? xstrdup(config->path) : NULL;
	info->context.copies = config->copies ? xstrdup(config->copies) : NULL;
	info->context.shared = debug_file__new(
		&info->context, shared, &(struct debug_info_config){ .is_mapped = config->is_mapped }, false);
	if (!file || !file->sections[SECTION_INFO].size || !file->code_end) {
		debug_info__delete(info);
		return NULL;
	}
	info->context.code_start = file->code_start;
	info->context.code_end = file->code_end;
	if (!file->sections[SECTION_INFO].ready &&
	    file->sections[SECTION_INFO].size > (config->max_resident_info ?: DEFAULT_MAX_RESIDENT_INFO))
		unit_list__stream(&file->unit_list);
	return info;
}

static void hit_unit__delete(struct hit_unit *hit)
{
	scope_index__exit(&hit->scopes);
	line_table__exit(&hit->lines);
	debug_file__delete(hit->dwo);
	unit__exit(&hit->unit);
	intmap__exit(&hit->chains);
	intmap__exit(&hit->line_chains);
	arena__exit(&hit->arena);
	free(hit);
}

void debug_info__delete(struct debug_info *info)
{
	if (!info)
		return;
	intmap__for_each(entry, &info->hit_units)
		hit_unit__delete(entry->value);
	intmap__exit(&info->hit_units);
	intmap__exit(&info->shown_names);
	arena__exit(&info->names);
	unit_index__exit(&info->units);
	debug_file__delete(info->file);
	debug_file__delete(info->context.shared);
	debug_file__delete(info->context.package);
	free(info->context.path);
	free(info->context.copies);
	free(info);
}

/* The units and the line tables are left out: only those up to the last one that is hit are ever inflated. */
void debug_info__prepare(struct debug_info *info)
{
	static const enum section_id always_needed[] = { SECTION_ABBREV, SECTION_RANGES, SECTION_RNGLISTS,
							 SECTION_STR };

	unit_index__prepare(&info->units, info->file);
	array__for_each(id, always_needed)
		section__read_rest(&info->file->sections[*id], 0);
}

static void hit_unit__open(struct hit_unit *hit, struct debug_file *file, const struct unit_claim *claim)
{
	struct unit *split;

	hit->is_open = true;
	hit->is_usable = unit__open(&hit->unit, file, claim->start);
	if (!hit->is_usable)
		return;

	split = unit__open_split(&hit->unit);
	hit->dwo = split ? split->file : NULL;
	scope_index__init(&hit->scopes, split ?: &hit->unit, &hit->lines.header);
	line_table__init(&hit->lines, &hit->unit);
	if (unit_list__is_streamed(&file->unit_list)) {
		scope_index__read_all(&hit->scopes, claim->map, claim->value);
		unit__exit(&hit->unit);
	}
}

/* The lock is not held while a name is demangled, which takes long. Of threads that race, the first wins. */
static const char *debug_info__show_name(struct debug_info *info, const char *raw)
{
	char *rewritten __free = NULL;
	const char *shown;

	if (!raw)
		return NULL;
	mutex__lock_briefly(&info->names_lock);
	shown = intmap__find(&info->shown_names, (uintptr_t)raw);
	pthread_mutex_unlock(&info->names_lock);
	if (shown)
		return shown;

	rewritten = symbol_name__rewrite(raw, info->demangle);
	mutex__lock_briefly(&info->names_lock);
	shown = intmap__find(&info->shown_names, (uintptr_t)raw);
	if (!shown) {
		shown = rewritten ? arena__strdup(&info->names, rewritten) : raw;
		intmap__set(&info->shown_names, (uintptr_t)raw, (void *)shown);
	}
	pthread_mutex_unlock(&info->names_lock);
	return shown;
}

static struct source_chain *hit_unit__new_chain(struct hit_unit *hit, u32 nr)
{
	struct source_chain *chain = arena__alloc(&hit->arena, sizeof(*chain) + nr * sizeof(chain->at[0]));

	chain->nr = nr;
	return chain;
}

/* The functions of a scope and of its callers, without files and lines. */
static const struct source_chain *debug_info__name_scopes(struct debug_info *info, struct hit_unit *hit,
							  struct scope *innermost)
{
	struct source_chain *chain = intmap__find(&hit->chains, (uintptr_t)innermost);
	u32 nr = 0;

	if (chain)
		return chain;
	for (struct scope *scope = innermost; scope; scope = scope__caller(scope))
		nr++;
	chain = hit_unit__new_chain(hit, nr);
	nr = 0;
	for (struct scope *scope = innermost; scope; scope = scope__caller(scope)) {
		chain->at[nr].function = debug_info__show_name(info, scope_index__name(&hit->scopes, scope));
		chain->at[nr++].declared_line = scope->declared_line;
	}
	intmap__set(&hit->chains, (uintptr_t)innermost, chain);
	return chain;
}

/* Code that has a line but no scope gets one frame with no name. */
static const struct source_chain *hit_unit__add_lines(struct hit_unit *hit, const struct source_chain *names,
						      struct scope *scope, u64 address)
{
	struct line_row row = { .file = UINT32_MAX };
	struct source_chain *chain;

	if (!line_table__find(&hit->lines, address, &row) && !names)
		return NULL;

	chain = hit_unit__new_chain(hit, names ? names->nr : 1);
	for (u32 i = 0; i < chain->nr; i++) {
		chain->at[i] = (struct source_frame){
			.function = names ? names->at[i].function : NULL,
			.file = line_header__path(&hit->lines.header, row.file),
			.line = row.line,
			.declared_line = names ? names->at[i].declared_line : 0,
		};
		if (scope) {
			row = (struct line_row){ .file = scope->call_file, .line = scope->call_line };
			scope = scope__caller(scope);
		}
	}
	intmap__set(&hit->line_chains, address, chain);
	return chain;
}

const struct source_chain *debug_info__find(struct debug_info *info, u64 address, enum detail detail)
{
	const struct source_chain *chain = NULL;
	struct unit_claim claim;
	struct hit_unit *hit;

	if (!unit_index__find(&info->units, info->file, address, &claim))
		return NULL;
	hit = debug_file__findnew(info->file, &info->hit_units, claim.start, sizeof(*hit));

	mutex__lock_briefly(&hit->lock);
	if (!hit->is_open)
		hit_unit__open(hit, info->file, &claim);
	if (detail >= DETAIL_LINES)
		chain = intmap__find(&hit->line_chains, address);
	if (hit->is_usable && !chain) {
		struct scope *scope = scope_index__find(&hit->scopes, address);

		if (scope)
			chain = debug_info__name_scopes(info, hit, scope);
		if (detail >= DETAIL_LINES)
			chain = hit_unit__add_lines(hit, chain, scope, address);
	}
	pthread_mutex_unlock(&hit->lock);
	return chain;
}

u64 debug_info__unit_key(struct debug_info *info, u64 address)
{
	struct unit_claim claim;

	return unit_index__find_quickly(&info->units, info->file, address, &claim) ? claim.start : UINT64_MAX;
}

struct debug_file *debug_info__file(struct debug_info *info)
{
	return info->file;
}

bool debug_info__is_streamed(const struct debug_info *info)
{
	return unit_list__is_streamed(&info->file->unit_list);
}

bool debug_info__is_damaged(const struct debug_info *info)
{
	return info->context.is_damaged;
}
