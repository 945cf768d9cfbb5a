// SPDX-License-Identifier: GPL-2.0
/* The symbols of the kernel and its modules, which lie at other addresses after each boot. */
#include "lib/escape.h"
#include "lib/text.h"
#include "util/symbol/cache.h"
#include "util/symbol/elf-symbols.h"
#include "util/symbol/running.h"
#include "util/symbol/state.h"

#define MODULE_ALIGNMENT (4 * KB)

struct kernel *kernel__new(struct kernel *older, const struct build_id *id, const char *release)
{
	struct kernel *kernel = xnew(struct kernel);

	*kernel = (struct kernel){
		.older = older,
		.build_id = *id,
		.release = release ? xstrdup(release) : NULL,
	};
	return kernel;
}

void kernel__delete(struct kernel *kernel)
{
	while (kernel) {
		struct kernel *older = kernel->older;

		kallsyms_index__exit(&kernel->stored.index);
		kallsyms_index__exit(&kernel->running.index);
		kcore__delete(kernel->running_kcore);
		free(kernel->release);
		free(kernel);
		kernel = older;
	}
}

bool kernel__is_running(const struct kernel *kernel)
{
	struct build_id running;

	build_id__of_running_kernel(&running);
	if (kernel->build_id.size && running.size)
		return build_id__equals(&kernel->build_id, &running);
	return kernel_release__is_running(kernel->release);
}

static char *find_stored_kallsyms(const struct object_state *state)
{
	const struct symbol_context *context = state->context;
	const struct build_id *id = &state->facts.kernel->build_id;

	if (context->config->kallsyms)
		return xstrdup(context->config->kallsyms);
	if (context->recorded_kallsyms && kallsyms__shows_addresses(context->recorded_kallsyms))
		return xstrdup(context->recorded_kallsyms);

	vec__for_each(cache, &context->caches) {
		char *path __free = build_id__path(id, *cache, "/" CACHED_KALLSYMS);

		if (id->size && kallsyms__shows_addresses(path))
			return take(path);
	}
	return NULL;
}

static char *find_running_kallsyms(const struct object_state *state)
{
	return !state->context->config->kallsyms && kernel__is_running(state->facts.kernel) ?
		       xstrdup(RUNNING_KALLSYMS) :
		       NULL;
}

enum kallsyms_source { KALLSYMS_STORED, KALLSYMS_RUNNING, NR_KALLSYMS_SOURCES };

/* Empty if that source has nothing for this kernel. The stored one is many times quicker to read. */
static struct kallsyms_index *object_state__kallsyms(const struct object_state *state,
						     enum kallsyms_source source)
{
	struct kernel *kernel = state->facts.kernel;
	struct lazy_kallsyms *lazy = source == KALLSYMS_STORED ? &kernel->stored : &kernel->running;

	if (once__begin(&lazy->loaded)) {
		char *path __free = source == KALLSYMS_STORED ? find_stored_kallsyms(state) :
								find_running_kallsyms(state);

		if (path)
			error__discard(
				kallsyms_index__read(&lazy->index, path, !state->context->config->kallsyms));
		once__end(&lazy->loaded);
	}
	return &lazy->index;
}

/* The symbol whose address the recording gives, as in "[kernel.kallsyms]_text"; NULL if it gives none. */
static const char *reference_symbol(const struct object_facts *facts)
{
	const char *bracket = strchr(facts->path, ']');

	return bracket && bracket[1] && facts->pgoff ? bracket + 1 : NULL;
}

static bool object_state__use_vmlinux(struct object_state *state)
{
	const char *reference = reference_symbol(&state->facts);
	const struct elf_file *vmlinux = object_state__main_file(state);
	u64 address;

	if (!vmlinux)
		return false;
	if (reference && elf_file__find_symbol_value(vmlinux, reference, &address))
		state->bias = state->facts.pgoff - address;
	object_state__read_elf_symbols(state);
	return state->own_symbols.entries.nr;
}

/* How far the recorded kernel lay from the one that a list is of. */
static u64 object_state__distance_from(const struct object_state *state, struct kallsyms_index *list)
{
	const char *reference = reference_symbol(&state->facts);
	const struct symbol_entry *entry = reference ? kallsyms_index__find_by_name(list, reference) : NULL;

	return entry ? state->facts.pgoff - entry->start : 0;
}

static bool object_state__use_kallsyms(struct object_state *state, enum kallsyms_source source)
{
	struct kallsyms_index *list = object_state__kallsyms(state, source);

	if (!kallsyms_index__has_core(list))
		return false;
	state->kallsyms = list;
	state->bias = object_state__distance_from(state, list);
	state->diagnosis.trouble = OBJECT_FINE;
	return true;
}

bool object_state__has_kallsyms(const struct object_state *state)
{
	return kallsyms_index__has_core(object_state__kallsyms(state, KALLSYMS_STORED)) ||
	       kallsyms_index__has_core(object_state__kallsyms(state, KALLSYMS_RUNNING));
}

static bool object_state__is_hidden(const struct object_state *state)
{
	return kallsyms_index__is_hidden(object_state__kallsyms(state, KALLSYMS_STORED)) ||
	       kallsyms_index__is_hidden(object_state__kallsyms(state, KALLSYMS_RUNNING));
}

static struct error *warn_of_hidden_addresses(void)
{
	char *setting __free = file__read_text("/proc/sys/kernel/kptr_restrict");

	return error__hint(
		error__new(
			"the kernel hides its addresses, so its symbols are not known (kernel.kptr_restrict is %s)",
			setting ?: "unknown"),
		"Run as root, or set kernel.kptr_restrict to 0 and kernel.perf_event_paranoid to 1 or less; "
		"or pass --kallsyms or --vmlinux.");
}

void object_state__load_kernel(struct object_state *state)
{
	/* Without a reference, a cached list from another boot could not be told from a good one. */
	bool prefers_running = !reference_symbol(&state->facts) && !state->context->recorded_kallsyms;

	if (object_state__use_vmlinux(state) ||
	    (prefers_running && object_state__use_kallsyms(state, KALLSYMS_RUNNING)) ||
	    object_state__use_kallsyms(state, KALLSYMS_STORED) ||
	    object_state__use_kallsyms(state, KALLSYMS_RUNNING))
		return;

	error__delete(state->diagnosis.warning);
	if (object_state__is_hidden(state))
		state->diagnosis = (struct object_diagnosis){ OBJECT_HIDDEN, warn_of_hidden_addresses() };
	else if (state->context->config->kallsyms)
		state->diagnosis = (struct object_diagnosis){ OBJECT_DAMAGED,
							      error__new("%s lists no symbols of the kernel",
									 state->context->config->kallsyms) };
	else
		state->diagnosis = (struct object_diagnosis){ state->search.trouble ?: OBJECT_MISSING };
}

static struct build_id running_module_id(const struct object_facts *facts)
{
	char *name __free = xstrndup(facts->module + 1, strlen(facts->module) - 2);
	struct build_id running;

	build_id__of_running_module(name, &running);
	return running;
}

struct build_id object_state__module_id(const struct object_state *state)
{
	const struct object_facts *facts = &state->facts;

	return facts->build_id.size || !kernel__is_running(facts->kernel) ? facts->build_id :
									    running_module_id(facts);
}

/* Each line of modules.dep is the path of a module, a colon, and the paths of those that it needs. */
static char *find_in_dependencies(const char *symfs, const char *folder, const char *module)
{
	char *path __free = xasprintf("%s%s/modules.dep", symfs, folder), *rest;
	struct outbuf text __outbuf = {};

	if (error__discard(file__read(path, &text)))
		return NULL;
	rest = (char *)outbuf__str(&text);
	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *file = strsep(&line, ":");
		char *name __free = path__module_name(file);

		if (name && text__equals(name, module))
			return file[0] == '/' ? xstrdup(file) : xasprintf("%s/%s", folder, file);
	}
	return NULL;
}

char *object_state__installed_module(const struct object_state *state)
{
	static const char *const roots[] = { "/lib/modules", "/usr/lib/modules" };
	const char *release = state->facts.kernel->release;
	char *path = NULL;

	array__for_each(root, roots) {
		char *folder __free = release && !path ? xasprintf("%s/%s", *root, release) : NULL;

		if (folder)
			path = find_in_dependencies(state->context->symfs, folder, state->facts.module);
	}
	return path;
}

/* The running kernel may have loaded another build of a module since. */
static bool module_may_be_running(const struct object_facts *facts)
{
	struct build_id running = running_module_id(facts);

	return !running.size || !facts->build_id.size || build_id__equals(&running, &facts->build_id);
}

static const struct symbol_table *object_state__listed_module(const struct object_state *state,
							      enum kallsyms_source source)
{
	if (source == KALLSYMS_RUNNING && !module_may_be_running(&state->facts))
		return NULL;
	return kallsyms_index__find_module(object_state__kallsyms(state, source), state->facts.module);
}

/* Where a listed module was loaded: its code starts a page, and its data may lie on either side. */
static u64 module_start(const struct symbol_table *module)
{
	vec__for_each(entry, &module->entries) {
		if (entry->flags & SYMBOL_TYPED)
			return ALIGN_DOWN(entry->start, MODULE_ALIGNMENT);
	}
	return 0;
}

static bool object_state__is_listed_as_recorded(const struct object_state *state,
						const struct symbol_table *listed)
{
	return listed && module_start(listed) == ALIGN_DOWN(state->facts.start, MODULE_ALIGNMENT);
}

/* A module that was loaded again has other distances to all that it calls, so only the kernel itself may
 * move. */
bool object_state__find_running_address(struct object_state *state, u64 offset, u64 *address)
{
	struct kallsyms_index *running = object_state__kallsyms(state, KALLSYMS_RUNNING);

	*address = offset;
	if (state->facts.kind == OBJECT_MODULE)
		return object_state__is_listed_as_recorded(
			state, object_state__listed_module(state, KALLSYMS_RUNNING));
	*address -= object_state__distance_from(state, running);
	return state->facts.kind == OBJECT_KERNEL && kallsyms_index__has_core(running);
}

static void object_state__use_moved_module(struct object_state *state, const struct symbol_table *listed)
{
	char *name __free = escape__dup(state->facts.module);

	state->symbols = listed;
	state->bias = state->facts.start - module_start(listed);
	state->diagnosis.warning = error__hint(
		error__new("the symbols of %s are guessed from another time that it was loaded", name),
		"They are wrong if it was rebuilt. Pass --symfs with a folder that holds the recorded module.");
}

void object_state__load_module(struct object_state *state)
{
	const struct symbol_table *moved = NULL;

	for (enum kallsyms_source source = 0; source < NR_KALLSYMS_SOURCES; source++) {
		const struct symbol_table *listed = object_state__listed_module(state, source);

		if (object_state__is_listed_as_recorded(state, listed)) {
			state->symbols = listed;
			return;
		}
		if (listed && module_start(listed))
			moved = listed;
	}

	if (object_state__layout(state)) {
		state->bias = state->facts.start;
		object_state__read_elf_symbols(state);
	} else if (moved && state->search.trouble == OBJECT_MISSING) {
		object_state__use_moved_module(state, moved);
	} else {
		state->diagnosis.trouble =
			object_state__is_hidden(state) ? OBJECT_HIDDEN : state->search.trouble;
	}
}

void object_state__locate_sections(struct object_state *state, const struct elf_file *file,
				   u64_vec *addresses)
{
	object_state__load_symbols(state);
	elf_file__locate_module_code(file, state->facts.start, addresses);
	if (state->symbols != &state->own_symbols)
		elf_file__align_with_listing(file, state->symbols, state->bias, addresses);
}
