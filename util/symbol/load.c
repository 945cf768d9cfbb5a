// SPDX-License-Identifier: GPL-2.0
/* The stages in which an object is loaded. */
#include "lib/escape.h"
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/elf-symbols.h"
#include "util/symbol/state.h"

struct elf_file *object_state__main_file(struct object_state *state)
{
	if (stage__begin(&state->main_stage)) {
		state->main = search__main_file(state, &state->search);
		stage__end(&state->main_stage);
	}
	return state->main;
}

struct elf_file *object_state__debug_file(struct object_state *state)
{
	const struct elf_file *main = object_state__main_file(state);

	if (stage__begin(&state->debug_stage)) {
		if (main && !(main->has_symtab && main->has_dwarf))
			state->debug = search__debug_file(state, main);
		stage__end(&state->debug_stage);
	}
	return state->debug;
}

/* The file with the fullest .symtab; NULL if none has one. */
static const struct elf_file *object_state__symtab_file(struct object_state *state)
{
	const struct elf_file *debug = object_state__debug_file(state);
	const struct cursor *packed = &state->main->debugdata;

	if (debug && debug->has_symtab)
		return debug;
	if (state->main->has_symtab)
		return state->main;
	state->mini_debug = elf_file__from_compressed(packed->next, cursor__left(packed));
	return state->mini_debug;
}

void object_state__read_elf_symbols(struct object_state *state)
{
	const struct elf_file *main = state->main, *full = object_state__symtab_file(state);
	bool is_whole = !main->is_cut_short;

	if (full)
		is_whole &= elf_file__add_symbols(full, SHT_SYMTAB, &state->own_symbols);
	is_whole &= elf_file__add_symbols(main, SHT_DYNSYM, &state->own_symbols);
	symbol_table__finish(&state->own_symbols);

	elf_file__add_plt_stubs(main, &state->own_symbols, &state->stubs, &state->stub_names);
	symbol_table__finish(&state->stubs);

	if (!is_whole) {
		char *path __free = escape__dup(main->path ?: state->facts.path);

		state->diagnosis.trouble = OBJECT_DAMAGED;
		state->diagnosis.warning =
			error__new("%s or its debug file is damaged, so symbols may be missing", path);
	} else if (!full) {
		state->diagnosis.trouble = OBJECT_STRIPPED;
	}
}

static void object_state__load_file(struct object_state *state)
{
	if (object_state__main_file(state))
		object_state__read_elf_symbols(state);
	else
		state->diagnosis.trouble = state->search.trouble;
}

static void object_state__load_ksymbol(struct object_state *state)
{
	const struct object_facts *facts = &state->facts;

	symbol_table__add(&state->own_symbols, facts->start, facts->len, facts->path, SYMBOL_SIZED);
	symbol_table__finish(&state->own_symbols);
}

void object_state__load_symbols(struct object_state *state)
{
	if (!stage__begin(&state->symbols_stage))
		return;

	state->symbols = &state->own_symbols;
	switch (state->facts.kind) {
	case OBJECT_FILE:
	case OBJECT_VDSO:
		object_state__load_file(state);
		break;
	case OBJECT_ANON:
		object_state__load_jit(state);
		break;
	case OBJECT_KERNEL:
		object_state__load_kernel(state);
		break;
	case OBJECT_MODULE:
		object_state__load_module(state);
		break;
	case OBJECT_KSYMBOL:
		object_state__load_ksymbol(state);
		break;
	}
	stage__end(&state->symbols_stage);
}

static struct debug_info *object_state__open_source(struct object_state *state)
{
	const struct elf_file *file = object_state__main_file(state);
	struct elf_file *shared __elf_file = NULL;
	char *path __free = xasprintf("%s%s", state->context->symfs, state->facts.path);
	struct debug_info *info;
	Elf *elf;

	/* A module's DWARF means nothing until it is relocated. */
	if (!file || file->header.e_type == ET_REL)
		return NULL;
	if (!file->has_dwarf)
		file = object_state__debug_file(state);
	elf = file && file->has_dwarf ? elf_file__begin(file) : NULL;
	if (!elf)
		return NULL;

	shared = search__shared_file(state, file);
	info = debug_info__new(elf, elf_file__begin(shared), !state->context->config->no_demangle);
	if (info)
		debug_info__set_path(info, path);
	return info;
}

struct debug_info *object_state__source(struct object_state *state)
{
	if (!state->has_sought_source)
		state->source = object_state__open_source(state);
	state->has_sought_source = true;
	return state->source;
}
