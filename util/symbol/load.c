// SPDX-License-Identifier: GPL-2.0
/* The steps in which an object is loaded. */
#include "lib/escape.h"
#include "util/symbol/cache.h"
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/elf-symbols.h"
#include "util/symbol/go-functions.h"
#include "util/symbol/mapped-file.h"
#include "util/symbol/state.h"

struct elf_file *object_state__main_file(struct object_state *state)
{
	if (once__begin(&state->main_sought)) {
		state->main = search__main_file(state, &state->search);
		once__end(&state->main_sought);
	}
	return state->main;
}

/* The path by which debug files go. A module's is that of its plain .ko, wherever it is installed. */
static char *object_state__debug_path(const struct object_state *state)
{
	const struct object_facts *facts = &state->facts;
	char *path = facts->kind == OBJECT_MODULE && facts->path[0] != '/' ?
			     object_state__installed_module(state) :
			     NULL;

	path = path ?: xstrdup(facts->path);
	if (facts->kind == OBJECT_MODULE && strstr(path__basename(path), ".ko."))
		*strrchr(path, '.') = '\0';
	return path;
}

static struct elf_file *object_state__find_debug_file(struct object_state *state, const struct elf_file *main)
{
	const struct object_facts *facts = &state->facts;
	char *path __free = object_state__debug_path(state);
	struct elf_file *debug;
	struct build_id id;

	if (main)
		return main->has_symtab && main->has_dwarf ?
			       NULL :
			       search__debug_file(state->context, path, &main->build_id, main);

	id = facts->kind == OBJECT_MODULE ? object_state__module_id(state) : facts->build_id;
	if ((facts->kind != OBJECT_FILE && facts->kind != OBJECT_MODULE) || !id.size)
		return NULL;
	debug = search__debug_file(state->context, path, &id, NULL);
	if (debug)
		elf_file__restore_segments(debug);
	return debug;
}

struct elf_file *object_state__debug_file(struct object_state *state)
{
	const struct elf_file *main = object_state__main_file(state);

	if (once__begin(&state->debug_sought)) {
		state->debug = object_state__find_debug_file(state, main);
		once__end(&state->debug_sought);
	}
	return state->debug;
}

const struct elf_file *object_state__layout(struct object_state *state)
{
	return object_state__main_file(state) ?: object_state__debug_file(state);
}

/* The file with the fullest .symtab; NULL if none has one. */
static const struct elf_file *object_state__symtab_file(struct object_state *state,
							const struct elf_file *main)
{
	const struct elf_file *debug = object_state__debug_file(state);

	if (debug && debug->has_symtab)
		return debug;
	if (main->has_symtab)
		return main;
	state->mini_debug = elf_file__from_compressed(main->debugdata.next, cursor__left(&main->debugdata));
	return state->mini_debug;
}

void object_state__read_elf_symbols(struct object_state *state)
{
	const struct elf_file *main = object_state__layout(state),
			      *full = object_state__symtab_file(state, main);
	bool is_whole = !main->is_cut_short, is_stripped = false;

	if (full)
		is_whole &= elf_file__add_symbols(full, SHT_SYMTAB, &state->own_symbols);
	else
		is_stripped = !elf_file__add_go_functions(main, &state->own_symbols);
	is_whole &= elf_file__add_symbols(main, SHT_DYNSYM, &state->own_symbols);
	symbol_table__finish(&state->own_symbols);

	elf_file__add_plt_stubs(main, &state->own_symbols, &state->stubs, &state->stub_names);
	symbol_table__finish(&state->stubs);

	if (!is_whole) {
		char *path __free = escape__dup(main->path ?: state->facts.path);

		state->diagnosis.trouble = OBJECT_DAMAGED;
		state->diagnosis.warning =
			error__new("%s or its debug file is damaged, so symbols may be missing", path);
	} else if (is_stripped) {
		state->diagnosis.trouble = OBJECT_STRIPPED;
	}
}

/*
 * Nothing proves a file wrong that has no id to match: it may be a true copy. So it is used, with a warning.
 */
static struct error *object_state__doubt_file(const struct object_state *state)
{
	const struct symbol_context *context = state->context;
	const struct object_facts *facts = &state->facts;
	const struct elf_file *file = state->main;
	char *path __free = NULL;

	if (facts->kind != OBJECT_FILE || facts->build_id.size || !file || !file->path || *context->symfs ||
	    !context->recording_time)
		return NULL;
	if (file->st.st_mtime <= context->recording_time && !elf_file__has_other_inode(file, &facts->inode))
		return NULL;
	path = escape__dup(facts->path);
	return error__hint(error__new("%s has changed since the recording, so its names may be wrong", path),
			   "The recording has no build id for it. %s",
			   file->build_id.size ? "Record again." :
						 "Link it with -Wl,--build-id, and record again.");
}

static void object_state__load_file(struct object_state *state)
{
	if (object_state__layout(state))
		object_state__read_elf_symbols(state);
	else
		state->diagnosis.trouble = state->search.trouble;
	if (!state->diagnosis.warning)
		state->diagnosis.warning = take(state->search.doubt) ?: object_state__doubt_file(state);
}

static void object_state__load_ksymbol(struct object_state *state)
{
	const struct object_facts *facts = &state->facts;

	symbol_table__add(&state->own_symbols, facts->start, facts->len, facts->path, SYMBOL_SIZED);
	symbol_table__finish(&state->own_symbols);
}

void object_state__load_symbols(struct object_state *state)
{
	if (!once__begin(&state->symbols_loaded))
		return;

	state->symbols = &state->own_symbols;
	switch (state->facts.kind) {
	case OBJECT_FILE:
	case OBJECT_VDSO:
		object_state__load_file(state);
		break;
	case OBJECT_ANON:
	case OBJECT_RUNTIME:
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
	once__end(&state->symbols_loaded);
}

static const struct elf_file *object_state__dwarf_file(struct object_state *state)
{
	const struct elf_file *file = object_state__layout(state);

	if (file && !file->has_dwarf)
		file = object_state__debug_file(state);
	return file && file->has_dwarf ? file : NULL;
}

/* The object's folder in the first cache that has one; or NULL. */
static char *object_state__cached_folder(const struct object_state *state, const struct elf_file *file)
{
	vec__for_each(root, &state->context->caches) {
		char *folder __free = file->build_id.size ? build_id__path(&file->build_id, *root, "") : NULL;

		if (folder && !access(folder, X_OK))
			return take(folder);
	}
	return NULL;
}

static struct debug_info *object_state__open_source(struct object_state *state)
{
	const struct elf_file *file = object_state__dwarf_file(state);
	char *path __free = xasprintf("%s%s", state->context->symfs, state->facts.path);
	char *copies __free = file ? object_state__cached_folder(state, file) : NULL;
	struct debug_info_config config = {
		.path = path, .copies = copies, .demangle = object_state__demangles(state), .is_mapped = true
	};
	u64_vec section_addresses __cleanup(vec__exit) = {};
	struct elf_file *shared __elf_file = NULL;

	if (!file)
		return NULL;
	if (state->facts.kind == OBJECT_MODULE) {
		object_state__locate_sections(state, file, &section_addresses);
		config.section_addresses = &section_addresses;
	}
	shared = search__shared_file(state, file);
	return debug_info__new(elf_file__begin(file), elf_file__begin(shared), &config);
}

struct debug_info *object_state__source(struct object_state *state)
{
	if (once__begin(&state->source_loaded)) {
		state->source = object_state__open_source(state);
		once__end(&state->source_loaded);
	}
	return state->source;
}
