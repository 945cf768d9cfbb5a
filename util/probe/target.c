// SPDX-License-Identifier: GPL-2.0
#include "util/probe/target.h"

#include <dwarf.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include "lib/bisect.h"
#include "lib/text.h"
#include "util/probe/btf.h"
#include "util/probe/paths.h"
#include "util/probe/probe.h"
#include "util/probe/source.h"
#include "util/symbol/cache.h"
#include "util/symbol/listing.h"
#include "util/symbol/running.h"

static int compare_symbols(const void *first, const void *second)
{
	const struct elf_symbol *a = first, *b = second;

	return COMPARE(a->address, b->address) ?: strcmp(a->name, b->name);
}

static void probe_target__sort_symbols(struct probe_target *target, const elf_symbol_vec *symbols)
{
	vec__for_each(symbol, symbols) {
		if (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC)
			vec__push(&target->functions, *symbol);
		else if (symbol->type == STT_OBJECT)
			vec__push(&target->variables, *symbol);
		if (text__equals(symbol->name, "_text"))
			target->text_start = symbol->address;
	}
	vec__sort(&target->functions, compare_symbols);
}

static struct error *probe_target__read_file(struct probe_target *target, const char *path)
{
	elf_symbol_vec symbols __cleanup(vec__exit) = {};
	struct elf_file *checked __elf_file = NULL;
	char *whole __free = xasprintf("%s%s", target->root ?: "", path);

	TRY(elf_file__open(whole, &checked));
	TRY(objects__new(&target->symbols, target->log, &target->objects));
	target->object =
		objects__findnew(target->objects, &(struct mmap_record){ .cpumode = PERF_RECORD_MISC_USER,
									 .build_id = checked->build_id,
									 .prot = PROT_EXEC,
									 .path = path });
	target->elf = object__elf_file(target->object);
	target->arch = arch__by_elf_machine(checked->header.e_machine);
	if (!target->elf || !target->arch)
		return error__new("%s is not a program of an architecture that can be probed", whole);
	object__list_symbols(target->object, &symbols);
	probe_target__sort_symbols(target, &symbols);
	return NULL;
}

/* The C library has exception tables too, but only for the cancelling of threads. */
static void probe_target__find_language(struct probe_target *target)
{
	elf_file__for_each_section(section, target->elf)
		target->is_go |=
			text__equals(section.name, ".go.buildinfo") || strstr(section.name, ".gopclntab");
	vec__for_each(function, &target->functions)
		target->unwinds |=
			text__starts_with(function->name, "_Z") || text__starts_with(function->name, "_R");
	target->unwinds |=
		elf_file__needs(target->elf, "libstdc++") || elf_file__needs(target->elf, "libc++");
}

static struct error *probe_target__open_user(struct probe_target *target, const char *object)
{
	char *path __free = NULL, *stem __free = NULL;

	if (target->config->namespace_pid) {
		target->root = xasprintf("/proc/%u/root", target->config->namespace_pid);
		if (access(target->root, X_OK))
			return error__from_errno(errno, "cannot see the files of process %u",
						 target->config->namespace_pid);
		target->symbols.symfs = target->root;
	}
	TRY(object_path__find(target->root, object, &path));
	TRY(probe_target__read_file(target, path));
	if (!target->elf->segments.nr)
		return error__new("%s is neither a program nor a shared library", path);
	probe_target__find_language(target);

	stem = xstrndup(path__basename(path), strcspn(path__basename(path), ".-"));
	replace_string(&stem, xasprintf("probe_%s", stem));
	target->group = probe_name__from(stem, MAX_EVENT_NAME);
	target->name = xasprintf("%s%s", target->root ?: "", path);
	if (!strpbrk(target->name, " \t\n#")) {
		target->path = xstrdup(target->name);
		return NULL;
	}

	/* The kernel splits its line at spaces, and knows no quotes. */
	TRY(file__open_regular(target->name, &target->fd, NULL));
	target->path = xasprintf("/proc/self/fd/%d", target->fd);
	return NULL;
}

static struct error *probe_target__read_kallsyms(struct probe_target *target)
{
	char *module __free = target->module ? xasprintf("[%s]", target->module) : NULL;
	elf_symbol_vec symbols __cleanup(vec__exit) = {};

	TRY(kallsyms__read_text(RUNNING_KALLSYMS, &target->kallsyms));
	for (char *rest = (char *)outbuf__str(&target->kallsyms), *text; (text = strsep(&rest, "\n"));) {
		const char *space = strchr(text, ' ');
		bool is_code = space && space[1] && strchr("tTwW", space[1]);
		struct kallsyms_line line;

		if (kallsyms_line__parse(&line, text) && !text__starts_with(line.name, "__pfx_") &&
		    text__equals(line.module ?: "", module ?: ""))
			vec__push(&symbols, (struct elf_symbol){ line.name, line.address, 0,
								 is_code ? STT_FUNC : STT_OBJECT });
	}
	probe_target__sort_symbols(target, &symbols);
	if (!target->functions.nr && module)
		return error__hint(error__new("the module %s is not loaded", target->module),
				   "Load it with modprobe.");
	if (!target->functions.nr || !vec__last(&target->functions).address)
		return error__hint(error__new("the kernel hides its addresses from this user"),
				   "Run as root, with kernel.kptr_restrict below 2.");
	for (size_t i = 0; i + 1 < target->functions.nr; i++)
		target->functions.at[i].size =
			target->functions.at[i + 1].address - target->functions.at[i].address;
	return NULL;
}

/* The image of the running kernel, where a distribution or a build leaves one; or NULL. */
static char *find_vmlinux(void)
{
	static const char *const places[][2] = { { "/usr/lib/debug/boot/vmlinux-", "" },
						 { "/usr/lib/debug/lib/modules/", "/vmlinux" },
						 { "/lib/modules/", "/build/vmlinux" },
						 { "/boot/vmlinux-", "" } };
	struct utsname system = {};
	struct build_id running;

	uname(&system);
	build_id__of_running_kernel(&running);
	array__for_each(place, places) {
		char *path __free = xasprintf("%s%s%s", (*place)[0], system.release, (*place)[1]);
		struct elf_file *file __elf_file = NULL;

		if (!error__discard(elf_file__open(path, &file)) && file->has_dwarf &&
		    build_id__equals(&file->build_id, &running))
			return take(path);
	}
	return NULL;
}

static struct error *probe_target__open_kernel(struct probe_target *target)
{
	const char *module = target->config->module, *chosen = target->config->symbols.vmlinux;
	char *image __free = NULL;

	target->is_kernel = true;
	target->group = xstrdup("probe");
	target->arch = arch__of_host();
	if (!target->arch)
		return error__new("probes are not supported on this architecture");
	if (module) {
		char *stem __free = xstrndup(path__basename(module), strcspn(path__basename(module), "."));

		target->module = probe_name__from(stem, SIZE_MAX);
	} else if (chosen) {
		TRY(object_path__find(NULL, chosen, &image));
	} else {
		image = find_vmlinux();
	}
	target->name = xstrdup(target->module ?: "the kernel");
	return image ? probe_target__read_file(target, image) : probe_target__read_kallsyms(target);
}

struct error *probe_target__open(const struct probe_config *config, const char *object, struct log *log,
				 struct probe_target **target)
{
	struct probe_target *self __probe_target = xnew(struct probe_target);

	*self = (struct probe_target){ .config = config, .log = log, .symbols = config->symbols, .fd = -1 };
	self->symbols.vmlinux = NULL;
	TRY(object ? probe_target__open_user(self, object) : probe_target__open_kernel(self));
	*target = take(self);
	return NULL;
}

void probe_target__delete(struct probe_target *target)
{
	if (!target)
		return;
	probe_source__delete(target->source);
	kernel_btf__delete(target->btf);
	cfi_cache__exit(&target->cfi);
	object__put(target->object);
	objects__delete(target->objects);
	vec__exit(&target->functions);
	vec__exit(&target->variables);
	outbuf__exit(&target->kallsyms);
	closep(&target->fd);
	free(target->name);
	free(target->group);
	free(target->path);
	free(target->module);
	free(target->root);
	free(target);
}

struct probe_source *probe_target__source(struct probe_target *target)
{
	if (!target->has_sought_source && target->object)
		target->source = probe_source__new(target->object);
	target->has_sought_source = true;
	return target->source;
}

struct kernel_btf *probe_target__btf(struct probe_target *target)
{
	if (!target->has_sought_btf && target->is_kernel)
		target->btf = kernel_btf__of_running(target->module);
	target->has_sought_btf = true;
	return target->btf;
}

const struct elf_symbol *probe_target__function_at(const struct probe_target *target, u64 address)
{
	const struct elf_symbol *functions = target->functions.at;
	size_t nr = bisect(i, target->functions.nr, functions[i].address <= address);

	if (!nr || address - functions[nr - 1].address >= (functions[nr - 1].size ?: 1))
		return NULL;
	return &functions[nr - 1];
}

/* The kernel refuses a name that several of its functions have, so they are all counted from _text. */
char *probe_target__place(const struct probe_target *target, u64 address)
{
	const struct elf_symbol *function = probe_target__function_at(target, address);
	u64 offset;

	if (!target->is_kernel)
		return elf_file__address_to_offset(target->elf, address, &offset) ?
			       xasprintf("%s:%#" PRIx64, target->path, offset) :
			       NULL;
	if (target->text_start && address >= target->text_start)
		return xasprintf("_text+%" PRIu64, address - target->text_start);
	return function ? xasprintf("%s%s%s+%" PRIu64, target->module ?: "", target->module ? ":" : "",
				    function->name, address - function->address) :
			  NULL;
}

bool probe_target__frame_at(struct probe_target *target, u64 address, u64 *reg, s64 *offset)
{
	Dwarf_Frame *row __free =
		cfi_tables__find_row(cfi_cache__tables(&target->cfi, target->object), address);
	Dwarf_Op *ops;
	size_t nr;

	if (!row || dwarf_frame_cfa(row, &ops, &nr) || nr != 1 || ops->atom != DW_OP_bregx)
		return false;
	*reg = ops->number;
	*offset = (s64)ops->number2;
	return true;
}

char *probe_target__register(const struct probe_target *target, u64 dwarf_number)
{
	for (u32 i = 0; i < target->arch->nr_regs; i++) {
		if (target->arch->regs[i].dwarf >= 0 && (u64)target->arch->regs[i].dwarf == dwarf_number)
			return text__lowercase(xasprintf("%%%s", target->arch->regs[i].name));
	}
	return NULL;
}
