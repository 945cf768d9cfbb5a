// SPDX-License-Identifier: GPL-2.0
/* Where an object's files may be. Documentation/symbols.md gives the order in words. */
#include <errno.h>
#include <zlib.h>

#include "lib/escape.h"
#include "lib/text.h"
#include "util/symbol/cache.h"
#include "util/symbol/fingerprint.h"
#include "util/symbol/mapped-file.h"
#include "util/symbol/running.h"
#include "util/symbol/state.h"

#define DELETED_SUFFIX " (deleted)"

/* Each try does nothing once a file has been found. */
struct search {
	const struct symbol_context *context;
	struct build_id id; /* if empty, any file will do that has the CRC */
	const u32 *crc;
	bool wants_debug_data;
	const struct elf_file *main; /* that a debug file is sought for, or NULL */
	struct fingerprint recorded; /* zero if the recording has none */
	struct elf_file *found;
	struct elf_file *next_best;  /* it has the recorded code, but other symbols */
	char *mismatch, *unreadable; /* the last paths that were refused */
};

static void search__exit(struct search *search)
{
	elf_file__delete(search->next_best);
	free(search->mismatch);
	free(search->unreadable);
}

#define __search __cleanup(search__exit)

static bool search__accepts(const struct search *search, const struct elf_file *file)
{
	if (search->wants_debug_data && !file->has_symtab && !file->has_dwarf)
		return false;
	if (search->main && search->main->text_size && file->text_size &&
	    search->main->text_size != file->text_size)
		return false; /* a tool has rewritten the code, and kept the build id */
	if (search->recorded.code && elf_file__fingerprint(file).code != search->recorded.code)
		return false;
	if (search->id.size && (file->build_id.size || !search->crc))
		return build_id__equals(&search->id, &file->build_id);
	return !search->crc || crc32_z(0, file->image, file->size) == *search->crc;
}

static void __printf(2, 3) search__try(struct search *search, const char *format, ...)
{
	struct error *err __cleanup(error__deletep) = NULL;
	struct elf_file *file __elf_file = NULL;
	char *path __free = NULL;
	va_list args;

	if (search->found)
		return;

	va_start(args, format);
	path = xvasprintf(format, args);
	va_end(args);

	err = elf_file__open(path, &file);
	if (err && err->errnum == ENOEXEC)
		replace_string(&search->unreadable, take(path));
	else if (!err && !search__accepts(search, file))
		replace_string(&search->mismatch, take(path));
	else if (err || !search->recorded.code ||
		 fingerprint__equals(elf_file__fingerprint(file), search->recorded))
		search->found = take(file);
	else if (!search->next_best)
		search->next_best = take(file);
}

static void search__try_by_id(struct search *search, const char *root, const char *suffix)
{
	char *path __free = build_id__path(&search->id, root, suffix);

	if (search->id.size)
		search__try(search, "%s", path);
}

static void search__try_caches(struct search *search, const char *suffix)
{
	vec__for_each(cache, &search->context->caches)
		search__try_by_id(search, *cache, suffix);
}

/* A build id is proof enough, so this machine's debug files serve a recording from another. */
static void search__try_debug_roots(struct search *search)
{
	char *root __free = xasprintf("%s" DEBUG_ROOT, search->context->symfs);

	search__try_by_id(search, root, ".debug");
	if (*search->context->symfs)
		search__try_by_id(search, DEBUG_ROOT, ".debug");
}

/* A live session would lose samples while it waited. */
static bool search__may_download(const struct search *search)
{
	return !search->found && !search->next_best && search->context->debuginfod &&
	       !search->context->jit_files.is_live;
}

static void search__try_download(struct search *search, enum download_kind kind, const char *name)
{
	char *path __free = NULL;

	if (search__may_download(search))
		path = debuginfod__fetch(search->context->debuginfod, kind, &search->id, name);
	if (path)
		search__try(search, "%s", path);
}

/*
 * The process may still run, with files that we do not see. The build id keeps a reused pid from misleading.
 */
static void search__try_process(struct search *search, const struct object_facts *facts)
{
	struct mmap_record mmap = {
		.pid = facts->pid,
		.start = facts->start,
		.len = facts->len,
		.path = facts->path,
		.inode = facts->inode,
		.build_id = search->id,
	};
	struct elf_file *file __elf_file = NULL;

	if (!search->found && facts->kind == OBJECT_FILE && !*search->context->symfs)
		file = elf_file__of_mapping(&mmap, false);
	if (file && search__accepts(search, file))
		search->found = take(file);
}

/* The copy for which the cache had to find another name. */
static void search__try_twin(struct search *search)
{
	char *name __free = fingerprint__cached_name(search->recorded),
		   *suffix __free = xasprintf("/%s", name);

	if (search->recorded.code)
		search__try_caches(search, suffix);
}

static void search__try_file(struct search *search, const struct object_facts *facts)
{
	const char *symfs = search->context->symfs, *path = facts->path;

	if (search->context->jit_files.is_live && path[0] == '/')
		search__try_process(search, facts);
	search__try_twin(search);
	search__try_caches(search, "/" CACHED_ELF);
	search__try_caches(search, ""); /* in old caches the link leads to the file itself */
	if (path[0] != '/')
		return;

	search__try(search, "%s%s", symfs, path);
	if (!search->id.size)
		return;
	if (text__ends_with(path, DELETED_SUFFIX))
		search__try(search, "%s%.*s", symfs, (int)(strlen(path) - strlen(DELETED_SUFFIX)), path);
	if (*symfs)
		search__try(search, "%s/%s", symfs, path__basename(path));
	search__try_process(search, facts);
	search__try_download(search, DOWNLOAD_MAIN_FILE, path);
}

/* We record a module by its name alone. Upstream gives the path that it had where it was recorded. */
static void search__try_installed_module(struct search *search, const struct object_state *state)
{
	char *path __free = search->found ? NULL : object_state__installed_module(state);
	struct search installed __search = { .context = search->context };

	if (!path)
		return;
	/* This is only a guess, so a file with another build id is not worth a word. */
	installed.id = object_state__module_id(state);
	search__try(&installed, "%s%s", search->context->symfs, path);
	search->found = installed.found;
}

static void search__try_vdso(struct search *search, const struct object_facts *facts)
{
	struct elf_file *own __elf_file = NULL;
	bool is_as_wide = (facts->start > UINT32_MAX) == (sizeof(long) > sizeof(u32));

	search__try_caches(search, "/" CACHED_VDSO);
	if (search->found || (!search->id.size && !(is_as_wide && kernel__is_running(facts->kernel))))
		return;

	own = elf_file__of_running_vdso();
	if (own && search__accepts(search, own))
		search->found = take(own);
}

static void search__try_vmlinux(struct search *search, const struct object_state *state)
{
	static const struct {
		const char *before, *after;
	} candidates[] = {
		{ "/boot/vmlinux-", "" },
		{ DEBUG_ROOT "/boot/vmlinux-", "" },
		{ DEBUG_ROOT "/boot/vmlinux-", ".debug" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ DEBUG_ROOT "/lib/modules/", "/vmlinux" },
	};
	const struct object_facts *facts = &state->facts;
	const struct symbol_config *config = search->context->config;
	const char *symfs = search->context->symfs;

	if (config->vmlinux)
		search__try(search, "%s", config->vmlinux);
	if (config->vmlinux || config->kallsyms || config->ignores_vmlinux)
		return;

	search->wants_debug_data = true;
	search__try_caches(search, "/" CACHED_ELF);
	search__try_debug_roots(search);
	array__for_each(candidate, candidates) {
		if (facts->kernel->release)
			search__try(search, "%s%s%s%s", symfs, candidate->before, facts->kernel->release,
				    candidate->after);
	}
	if (search->id.size) {
		search__try(search, "vmlinux");
		search__try(search, "%s/boot/vmlinux", symfs);
	}
	/* Hundreds of megabytes are too many for names that are at hand. */
	if (search__may_download(search) && !object_state__has_kallsyms(state))
		search__try_download(search, DOWNLOAD_DEBUG_FILE, "vmlinux");
	/* These were only guesses. */
	replace_string(&search->mismatch, NULL);
	replace_string(&search->unreadable, NULL);
}

static struct object_diagnosis search__diagnose(const struct search *search)
{
	char *path __free = escape__dup(search->mismatch ?: search->unreadable ?: "");

	if (search->mismatch)
		return (struct object_diagnosis){
			OBJECT_REBUILT,
			error__hint(
				error__new(
					"%s is not the file that was recorded, so its symbols are not used",
					path),
				"Record again, or pass --symfs with a folder that holds the file with build id %s.",
				build_id__text(&search->id).hex),
		};
	if (search->unreadable)
		return (struct object_diagnosis){ OBJECT_DAMAGED };
	return (struct object_diagnosis){ OBJECT_MISSING };
}

static struct object_diagnosis diagnose_replaced(const struct object_facts *facts)
{
	char *path __free = escape__dup(facts->path);

	return (struct object_diagnosis){
		OBJECT_REBUILT,
		error__hint(
			error__new(
				"%s was replaced during the recording, so its first version has no symbols",
				path),
			"Record with --buildid-mmap, which tells the versions apart."),
	};
}

static void search__try_recording(struct search *search, const struct object_facts *facts)
{
	char *key __free = jit_file__object_key(&facts->inode, facts->path);
	struct outbuf image __outbuf = {};

	if (jit_files__read_saved(&search->context->jit_files,
				  &(struct jit_file_id){ JIT_FILE_OBJECT, 0, key }, &image))
		search->found = elf_file__from_memory(image.data, image.len);
}

static struct error *object_facts__doubt(const struct object_facts *facts, const char *why)
{
	char *path __free = escape__dup(facts->path);

	return error__hint(error__new("cannot tell which %s ran: %s", path, why),
			   "Give each build a build id of its own (-Wl,--build-id), and record again.");
}

/*
 * Without a fingerprint, the cached copy may be of another program with the same build id. The file at the
 * path is the one that ran if it is older than the recording.
 */
static void search__compare_with_path(struct search *search, const struct object_facts *facts,
				      struct object_diagnosis *diagnosis)
{
	const struct symbol_context *context = search->context;
	struct search at_path __search = { .context = context, .id = search->id };
	struct elf_file *other __elf_file = NULL;

	if (!search->found->path || !strstr(search->found->path, "/.build-id/") || facts->path[0] != '/')
		return;
	search__try(&at_path, "%s%s", context->symfs, facts->path);
	other = at_path.found;
	if (!other ||
	    !fingerprint__conflicts(elf_file__fingerprint(other), elf_file__fingerprint(search->found)))
		return;
	if (*context->symfs || !context->recording_time || other->st.st_ctime <= context->recording_time)
		swap(search->found, other);
	else
		diagnosis->doubt = object_facts__doubt(
			facts, "the cached copy is used, but another file has its build id");
}

static void search__try_program(struct search *search, const struct object_facts *facts,
				struct object_diagnosis *diagnosis)
{
	search__try_file(search, facts);
	if (search->found && !search->recorded.code)
		search__compare_with_path(search, facts, diagnosis);
	if (search->found || !search->next_best)
		return;
	search->found = take(search->next_best);
	if (fingerprint__conflicts(elf_file__fingerprint(search->found), search->recorded))
		diagnosis->doubt =
			object_facts__doubt(facts, "the file that is used has its code, but other symbols");
}

/* Returns false if the recorder has seen several files go by these facts. */
static bool search__take_fingerprint(struct search *search, const struct object_facts *facts)
{
	const struct fingerprint *recorded =
		intmap__find(&search->context->fingerprints, fingerprint_key(&facts->build_id, facts->path));
	char *key __free = jit_file__object_key(&facts->inode, facts->path);
	struct outbuf mark __outbuf = {};

	if (!recorded)
		return !jit_files__read_saved(&search->context->jit_files,
					      &(struct jit_file_id){ JIT_FILE_AMBIGUOUS, 0, key }, &mark);
	search->recorded = *recorded;
	return recorded->code;
}

struct elf_file *search__main_file(const struct object_state *state, struct object_diagnosis *diagnosis)
{
	const struct object_facts *facts = &state->facts;
	struct search search __search = { .context = state->context, .id = facts->build_id };

	if (!search__take_fingerprint(&search, facts)) {
		*diagnosis = (struct object_diagnosis){
			OBJECT_REBUILT, .doubt = object_facts__doubt(
						facts, "it changed during the recording, so it gets no names")
		};
		return NULL;
	}
	search__try_recording(&search, facts);
	if (facts->was_replaced && !search.found) {
		*diagnosis = diagnose_replaced(facts);
		return NULL;
	}

	if (facts->kind == OBJECT_FILE)
		search__try_program(&search, facts, diagnosis);
	else if (facts->kind == OBJECT_MODULE)
		search__try_file(&search, facts);
	else if (facts->kind == OBJECT_VDSO)
		search__try_vdso(&search, facts);
	else if (facts->kind == OBJECT_KERNEL)
		search__try_vmlinux(&search, state);

	if (facts->kind == OBJECT_MODULE)
		search__try_installed_module(&search, state);

	if (!search.found)
		*diagnosis = search__diagnose(&search);
	return search.found;
}

/* The section holds a file's name, padding to 4 bytes, and the file's CRC. */
static void search__try_debuglink(struct search *search, const char *path, struct cursor link)
{
	const char *symfs = search->context->symfs, *name = cursor__cstr(&link);
	char *dir __free = path__dirname(path);
	u32 crc;

	cursor__skip(&link, -(strlen(name) + 1) % sizeof(crc));
	crc = cursor__u32(&link);
	if (link.overrun)
		return;

	search->crc = &crc;
	search__try(search, "%s%s/%s", symfs, dir, name);
	search__try(search, "%s%s/.debug/%s", symfs, dir, name);
	search__try(search, "%s" DEBUG_ROOT "%s/%s", symfs, dir, name);
	search->crc = NULL;
}

struct elf_file *search__debug_file(const struct symbol_context *context, const char *path,
				    const struct build_id *id, const struct elf_file *main)
{
	struct search search __search = {
		.context = context, .id = *id, .wants_debug_data = true, .main = main
	};
	const char *symfs = context->symfs;

	search__try_debug_roots(&search);
	if (path[0] == '/' && main)
		search__try_debuglink(&search, path, main->debuglink);
	search__try_caches(&search, "/" CACHED_DEBUG);
	if (path[0] == '/' && search.id.size) {
		search__try(&search, "%s" DEBUG_ROOT "%s.debug", symfs, path);
		search__try(&search, "%s" DEBUG_ROOT "%s", symfs, path);
		/* Of the cached copy and the original, only one may have been stripped. */
		if (main && !main->has_symtab) {
			search__try_caches(&search, "/" CACHED_ELF);
			search__try(&search, "%s%s", symfs, path);
		}
		if (!main)
			search__try(&search, "%s%s.debug", symfs, path);
	}
	if (!main || !main->has_dwarf)
		search__try_download(&search, DOWNLOAD_DEBUG_FILE, path);
	return search.found;
}

static void search__try_beside(struct search *search, const char *root, const char *path, const char *name)
{
	char *whole __free = xasprintf("%s%s", root, path), *real __free = realpath(whole, NULL);
	char *dir __free = path__dirname(real ?: whole);

	search__try(search, "%s/%s", dir, name);
}

/* The section holds a path, and then the build id. */
struct elf_file *search__shared_file(const struct object_state *state, const struct elf_file *debug)
{
	struct cursor link = debug->altlink;
	const char *symfs = state->context->symfs, *name = cursor__cstr(&link);
	struct search search __search = { .context = state->context,
					  .id = build_id__from(link.next, cursor__left(&link)) };

	if (!search.id.size)
		return NULL;

	if (name[0] == '/') {
		search__try(&search, "%s%s", symfs, name);
		search__try(&search, "%s", name);
	} else {
		if (debug->path)
			search__try_beside(&search, "", debug->path, name);
		search__try_beside(&search, symfs, state->facts.path, name);
	}
	search__try_caches(&search, "/" CACHED_ELF);
	search__try_debug_roots(&search);
	search__try_download(&search, DOWNLOAD_DEBUG_FILE, name);
	return search.found;
}
