// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "lib/text.h"
#include "util/event/abi.h"
#include "util/symbol/cache.h"
#include "util/symbol/families.h"
#include "util/symbol/fingerprint.h"
#include "util/symbol/runtime-function.h"

#define OPTION_STRUCT struct symbol_config

static struct error *parse_demangle(void *field, const char *arg __maybe_unused, bool negated)
{
	*(bool *)field = negated;
	return NULL;
}

const struct option symbol_options[] = {
	OPT_STRING(0, "symfs", symfs, "directory", "look for the recording's files under this directory"),
	OPT_STRING(0, "kallsyms", kallsyms, "file",
		   "take the kernel's symbols from this copy of /proc/kallsyms"),
	OPT_STRING('k', "vmlinux", vmlinux, "file", "take the kernel's symbols and lines from this image"),
	OPT_BOOL(0, "ignore-vmlinux", ignores_vmlinux, "look for no image of the kernel but that of -k"),
	OPT_CALLBACK_FLAG(0, "demangle", no_demangle, "demangle C++ and Rust names (the default)",
			  parse_demangle),
	OPT_CALLBACK_FLAG(0, "demangle-kernel", no_kernel_demangle, "demangle the kernel's too (the default)",
			  parse_demangle),
	OPT_END(),
};

void symbol_context__put(struct symbol_context *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	kernel__delete(self->kernel);
	error__delete(self->distrust);
	free(self->recorded_kallsyms);
	elf_file__delete(self->recorded_kcore);
	debuginfod__delete(self->debuginfod);
	jit_files__exit(&self->jit_files);
	intmap__delete_items(&self->fingerprints, NULL);
	string_vec__exit(&self->caches);
	strpool__exit(&self->strings);
	free(self);
}

static struct symbol_context *symbol_context__new(const struct symbol_config *config, struct log *log)
{
	struct symbol_context *context = xnew(struct symbol_context);

	refcnt__init(&context->refcnt, "symbol_context");
	context->config = config;
	context->log = log;
	context->symfs = context->jit_files.symfs = config->symfs ?: "";
	context->jit_files.log = log;
	context->kernel = kernel__new(NULL, &(struct build_id){}, NULL);
	context->debuginfod = debuginfod__new(log);
	background__init(&context->background);
	if (config->cache && config->cache->root) {
		context->distrust =
			config->cache->is_chosen ? NULL : build_id_cache__check_owner(config->cache);
		if (!context->distrust)
			vec__push(&context->caches, xstrdup(config->cache->root));
	}
	if (*context->symfs)
		vec__push(&context->caches, xasprintf("%s/.debug", context->symfs));
	return context;
}

static struct error *check_symfs(const char *path)
{
	struct stat st;

	if (!stat(path, &st) && S_ISDIR(st.st_mode))
		return NULL;
	if (text__ends_with(path, ",flat") || text__ends_with(path, ",hierarchy"))
		return error__hint(
			error__new("the layout '%s' is not supported", strrchr(path, ',') + 1),
			"Give only the directory: files are sought by their path, and by their base name.");
	return error__new("%s is not a directory", path);
}

static struct error *symbol_config__check(const struct symbol_config *config)
{
	struct elf_file *vmlinux __elf_file = NULL;
	int fd __close = -1;

	if (config->symfs && *config->symfs)
		TRY(error__prefix(check_symfs(config->symfs), "--symfs"));
	if (config->kallsyms)
		TRY(error__prefix(file__open_regular(config->kallsyms, &fd, NULL), "--kallsyms"));
	if (config->vmlinux)
		TRY(error__prefix(elf_file__open(config->vmlinux, &vmlinux), "--vmlinux"));
	return NULL;
}

struct error *objects__new(const struct symbol_config *config, struct log *log, struct objects **objects)
{
	TRY(symbol_config__check(config));
	*objects = xnew(struct objects);
	(*objects)->context = symbol_context__new(config, log);
	return NULL;
}

void objects__forget_families(struct objects *objects)
{
	vec__for_each(family, &objects->families)
		vec__exit(&family->expected);
	vec__exit(&objects->families);
	version_index__exit(&objects->versions);
	strpool__exit(&objects->family_names);
	intmap__exit(&objects->jits);
}

void objects__delete(struct objects *objects)
{
	if (!objects)
		return;

	background__stop(&objects->context->background);
	vec__exit(&objects->context->kernel_objects);
	vec__for_each(object, &objects->all)
		object__put(*object);
	vec__exit(&objects->all);
	objects__forget_families(objects);
	symbol_context__put(objects->context);
	free(objects);
}

struct object *objects__at(const struct objects *objects, u32 id)
{
	return id < objects->all.nr ? objects->all.at[id] : NULL;
}

void objects__share(struct objects *objects, void (*drain)(void *context), void *context)
{
	objects->drain = drain;
	objects->drain_context = context;
	objects->context->is_shared = true;
}

void objects__unshare(struct objects *objects)
{
	objects->drain = NULL;
	objects->context->is_shared = false;
	vec__for_each(object, &objects->all) {
		for (struct object_state *state = object__state(*object); state; state = state->older)
			object_state__warn_of_damaged_source(state);
		object_state__warn_of_overwriting(object__state(*object));
	}
}

/* Comes before any change to what lookups depend on. */
static void objects__drain(struct objects *objects)
{
	if (objects->drain)
		objects->drain(objects->drain_context);
}

static void objects__revise(struct objects *objects, struct object *object, const struct object_facts *facts)
{
	objects__drain(objects);
	object->build_id = facts->build_id;
	object__revise(object, facts);
}

/* What was loaded on the strength of less knowledge may be wrong, so those objects start afresh. */
static void objects__revise_kernel(struct objects *objects, const struct build_id *id, const char *release)
{
	struct symbol_context *context = objects->context;

	context->kernel = kernel__new(context->kernel, id, release);
	vec__for_each(object, &objects->all) {
		struct object_facts facts = object__state(*object)->facts;

		facts.kernel = context->kernel;
		if (facts.kind == OBJECT_KERNEL && !facts.build_id.size)
			facts.build_id = *id;
		if (facts.kind == OBJECT_KERNEL || facts.kind == OBJECT_MODULE || facts.kind == OBJECT_VDSO)
			objects__revise(objects, *object, &facts);
	}
}

void objects__set_trust(struct objects *objects, bool trusts_any_owner)
{
	struct symbol_context *context = objects->context;

	context->jit_files.trusts_any_owner = trusts_any_owner;
	if (context->distrust && trusts_any_owner)
		vec__push(&context->caches, xstrdup(context->config->cache->root));
	else
		log__error(context->log, LOG_LEVEL_WARNING, take(context->distrust));
}

void objects__set_kernel_release(struct objects *objects, const char *release)
{
	const struct kernel *kernel = objects->context->kernel;

	if (release && *release && !kernel->release)
		objects__revise_kernel(objects, &kernel->build_id, release);
}

void objects__set_recording_time(struct objects *objects, s64 time)
{
	if (objects->context->recording_time == time)
		return;
	objects__drain(objects);
	objects->context->recording_time = time;
}

void objects__set_recording_path(struct objects *objects, const char *path)
{
	struct symbol_context *context = objects->context;
	struct stat st;
	bool is_inside =
		text__equals(path__basename(path), "data") && !stat(path, &st) && S_ISREG(st.st_mode);
	char *folder __free = is_inside ? path__dirname(path) : xstrdup(path);
	char *kcore __free = xasprintf("%s/" KCORE_DIR "/kcore", folder);

	if (context->recorded_kallsyms || access(kcore, F_OK))
		return;
	objects__drain(objects);
	context->recorded_kallsyms = xasprintf("%s/" KCORE_DIR "/kallsyms", folder);
	log__error(context->log, LOG_LEVEL_WARNING, elf_file__open(kcore, &context->recorded_kcore));
}

static void objects__set_kernel_id(struct objects *objects, const struct build_id *id)
{
	const struct kernel *kernel = objects->context->kernel;

	if (id->size && !kernel->build_id.size)
		objects__revise_kernel(objects, id, kernel->release);
}

static bool is_kernel_mode(u8 cpumode)
{
	return cpumode == PERF_RECORD_MISC_KERNEL || cpumode == PERF_RECORD_MISC_GUEST_KERNEL;
}

char *path__module_name(const char *path)
{
	static const char *const endings[] = { ".ko", ".ko.gz", ".ko.xz", ".ko.zst" };
	const char *base = path__basename(path);
	char *name = NULL;

	if (path[0] == '[' && text__ends_with(path, "]") && !text__starts_with(path, "[kernel.") &&
	    !text__starts_with(path, "[guest.kernel.") && !text__starts_with(path, "[vdso"))
		return xstrdup(path);

	array__for_each(ending, endings) {
		if (!name && text__ends_with(base, *ending))
			name = xasprintf("[%.*s]", (int)(strlen(base) - strlen(*ending)), base);
	}
	for (char *dash = name; dash && (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

bool mmap_record__is_anonymous(const struct mmap_record *mmap)
{
	static const char *const starts[] = { "//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
					      "[stack", "[heap]",    "[anon:" };

	array__for_each(start, starts) {
		if (text__starts_with(mmap->path, *start))
			return true;
	}
	/* Some JITs write their code through one mapping of a memfd, and run it through another. */
	return text__starts_with(mmap->path, "/memfd:") && (mmap->prot & PROT_EXEC) && !mmap->build_id.size;
}

struct family *objects__family(struct objects *objects, bool in_kernel, const char *name)
{
	size_t id = 2 * (size_t)strpool__id(&objects->family_names, name, strlen(name)) + in_kernel;
	struct family *family = vec__slot(&objects->families, id);

	family->id = id;
	return family;
}

/* Upstream names a module by its path only if the list of build ids has it. */
static void objects__name(struct objects *objects, struct object *object, const struct family *family)
{
	const struct object_facts *facts = &object__state(object)->facts;
	struct strpool *strings = &objects->context->strings;
	const char *name = facts->path, *short_name = facts->path;
	struct runtime_function_path pieces;
	char *text __free = NULL;

	if (facts->kind == OBJECT_RUNTIME && runtime_function_path__parse(&pieces, facts->path)) {
		name = text = xstrndup(pieces.file, pieces.file_len);
		short_name = path__basename(name);
	} else if (facts->jit_map || facts->jit_dump) {
		name = facts->jit_map ?: facts->path;
		short_name = text = xasprintf(JIT_OBJECT_NAME " tid %d", facts->pid);
	} else if (facts->kind == OBJECT_KERNEL) {
		name = short_name = text = facts->path[0] == '[' ?
						   xstrndup(facts->path, strcspn(facts->path, "]") + 1) :
						   xstrdup(KERNEL_NAME);
	} else if (facts->kind == OBJECT_MODULE) {
		name = family->listed_path ?: facts->module;
		short_name = facts->module;
	} else if (facts->kind != OBJECT_KSYMBOL) {
		short_name = path__basename(facts->path);
	}
	object->name = strpool__intern_escaped(strings, name);
	object->short_name = strpool__intern_escaped(strings, short_name);
}

const char *object_facts__family_name(const struct object_facts *facts)
{
	return facts->kind == OBJECT_KERNEL ? KERNEL_NAME : facts->module ?: facts->jit_map ?: facts->path;
}

void family__add(struct family *family, struct objects *objects, struct object *object)
{
	family->nr_versions++;
	family->newest = object;
	version_index__add(&objects->versions, family->id, object);
	if (object__state(object)->facts.jit_map)
		intmap__set(&objects->jits, (u32)object__state(object)->facts.pid, object);
}

static struct object *objects__add(struct objects *objects, struct object_facts facts, struct family *family)
{
	struct strpool *strings = &objects->context->strings;
	struct object *object;

	facts.path = strpool__intern(strings, facts.path);
	facts.module = facts.module ? strpool__intern(strings, facts.module) : NULL;
	facts.jit_map = facts.jit_map ? strpool__intern(strings, facts.jit_map) : NULL;
	facts.kernel = objects->context->kernel;

	object = object__new(objects->context, &facts, objects->all.nr);
	objects__name(objects, object, family);
	vec__push(&objects->all, object);
	if (facts.kind == OBJECT_KERNEL || facts.kind == OBJECT_MODULE) {
		pthread_mutex_lock(&objects->context->kernel_objects_lock);
		vec__push(&objects->context->kernel_objects, object);
		pthread_mutex_unlock(&objects->context->kernel_objects_lock);
	}
	if (family)
		family__add(family, objects, object);
	return object;
}

static void objects__note_fingerprint(struct objects *objects, const struct build_id_entry *entry)
{
	struct fingerprint *print = xmemdup(&entry->fingerprint, sizeof(*print)), *earlier;

	objects__drain(objects);
	earlier =
		intmap__set(&objects->context->fingerprints, fingerprint_key(&entry->id, entry->path), print);
	if (earlier && fingerprint__conflicts(*earlier, *print))
		*print = (struct fingerprint){};
	free(earlier);
}

/* A pipe can list a build id after its object's first samples, whose names have been given out by then. */
static void objects__check_late_id(struct objects *objects, const struct object *object,
				   const struct build_id *id)
{
	const struct object_state *state;

	objects__drain(objects);
	state = object__state(object);
	if (object->kind == OBJECT_FILE && state->main_sought.done && state->main &&
	    !build_id__equals(&state->main->build_id, id))
		log__warning(
			objects->context->log,
			"the build id of %s came late, and is not that of the file that had been read: its names may be wrong",
			object->name);
}

void objects__expect(struct objects *objects, const struct build_id_entry *entry)
{
	bool in_kernel = is_kernel_mode(entry->cpumode) && !text__starts_with(entry->path, "[vdso");
	char *module __free = in_kernel ? path__module_name(entry->path) : NULL;
	struct family *family;

	if (in_kernel && !module) {
		/* Anything else here is code that the kernel made, such as a BPF program. */
		if (entry->path[0] == '[' || strstr(entry->path, "vmlinu"))
			objects__set_kernel_id(objects, &entry->id);
		return;
	}

	if (entry->has_fingerprint)
		objects__note_fingerprint(objects, entry);
	family = objects__family(objects, in_kernel, module ?: entry->path);
	if (!entry->id.size || !version_index__list(&objects->versions, family->id, &entry->id))
		return;

	family->listed_path = strpool__intern(&objects->context->strings, entry->path);
	vec__push(&family->expected, entry->id);
	if (family->newest && !family->newest->build_id.size) {
		struct object_facts facts = object__state(family->newest)->facts;

		objects__check_late_id(objects, family->newest, &entry->id);
		facts.build_id = entry->id;
		objects__revise(objects, family->newest, &facts);
		version_index__add(&objects->versions, family->id, family->newest);
	}
}

/*
 * Gives a new version the build id that is listed for it. The list is made when the recording ends, so
 * if it has too few, they are those of the latest files, and the one before has nothing to prove it.
 */
static void objects__identify(struct objects *objects, struct family *family, struct object_facts *facts)
{
	size_t nr = family->nr_versions;

	if (family->expected.nr)
		facts->build_id = family->expected.at[min(nr, family->expected.nr - 1)];
	if (nr && nr >= family->expected.nr && facts->kind == OBJECT_FILE) {
		struct object_facts earlier = object__state(family->newest)->facts;

		if (inode_id__same_device(&earlier.inode, &facts->inode)) {
			earlier.was_replaced = true;
			earlier.build_id = (struct build_id){};
			objects__revise(objects, family->newest, &earlier);
		}
	}
}

static struct object *objects__findnew_version(struct objects *objects, struct object_facts *facts)
{
	bool in_kernel = facts->kind >= OBJECT_KERNEL;
	struct family *family = objects__family(objects, in_kernel, object_facts__family_name(facts));
	struct object *known = version_index__find(&objects->versions, family->id, facts);

	if (known && (!facts->jit_map || intmap__find(&objects->jits, (u32)facts->pid)))
		return known;
	if (!facts->build_id.size)
		objects__identify(objects, family, facts);
	return objects__add(objects, *facts, family);
}

struct object *objects__findnew(struct objects *objects, const struct mmap_record *mmap)
{
	struct object_facts facts = {
		.kind = OBJECT_FILE,
		.path = mmap->path,
		.build_id = mmap->build_id,
		.inode = mmap->inode,
		.start = mmap->start,
		.len = mmap->len,
		.pgoff = mmap->pgoff,
		.pid = mmap->pid,
	};
	char *text __free = NULL;

	if (is_kernel_mode(mmap->cpumode)) {
		facts.module = text = path__module_name(mmap->path);
		facts.kind = facts.module ? OBJECT_MODULE : OBJECT_KERNEL;
		if (!facts.module) {
			objects__set_kernel_id(objects, &mmap->build_id);
			facts.build_id = objects->context->kernel->build_id;
		}
	} else if (mmap_record__is_runtime_function(mmap)) {
		facts.kind = OBJECT_RUNTIME;
	} else if (text__equals(mmap->path, VDSO_NAME)) {
		facts.kind = OBJECT_VDSO;
	} else if (mmap_record__is_anonymous(mmap) &&
		   !objects__family(objects, false, mmap->path)->expected.nr) {
		facts.kind = OBJECT_ANON;
		if (mmap->prot & PROT_EXEC)
			facts.jit_map = text = xasprintf(JIT_MAP_FOLDER "/" JIT_MAP_NAME, mmap->pid);
	}
	return object__get(objects__findnew_version(objects, &facts));
}

void objects__end_jit(struct objects *objects, s32 pid)
{
	intmap__remove(&objects->jits, (u32)pid);
}

struct object *objects__new_ksymbol(struct objects *objects, const struct ksymbol_record *ksymbol)
{
	struct object_facts facts = {
		.kind = OBJECT_KSYMBOL,
		.path = ksymbol->name,
		.start = ksymbol->start,
		.len = ksymbol->len,
	};

	return object__get(objects__add(objects, facts, NULL));
}

struct object *objects__new_jit_dump(struct objects *objects, const struct jit_file_id *file,
				     struct jit_dump *dump)
{
	struct object_facts facts = {
		.kind = OBJECT_ANON, .path = file->path, .pid = file->pid, .jit_dump = dump
	};

	return object__get(objects__add(objects, facts, NULL));
}

bool objects__load_jit_files(struct objects *objects, struct cursor feature)
{
	if (!cursor__left(&feature))
		return true;
	objects__drain(objects);
	return jit_files__load(&objects->context->jit_files, feature);
}

struct jit_files *objects__jit_files(struct objects *objects)
{
	return &objects->context->jit_files;
}

struct log *objects__log(const struct objects *objects)
{
	return objects->context->log;
}
