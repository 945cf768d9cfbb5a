// SPDX-License-Identifier: GPL-2.0
/* Loads a filter, shows it each sample, and answers its questions. */
#include <dlfcn.h>
#include <stdio.h>

#include "lib/file.h"
#include "util/annotate/disassemble.h"
#include "util/scripting/catalog.h"
#include "util/scripting/perf_dlfilter.h"
#include "util/scripting/sample-numbers.h"
#include "util/scripting/scripting.h"
#include "util/ui/script/instructions.h"
#include "util/ui/script/sample-words.h"
#include "util/ui/script/source-text.h"

/* The size of struct perf_dlfilter_al in the first version of the interface. */
#define AL_FIRST_SIZE offsetof(struct perf_dlfilter_al, priv)

struct dlfilter {
	struct sample_filter early, late;
	const struct dlfilter_config *config;
	struct script_host host;
	struct script_hooks *hooks;

	void *library, *data;
	typeof(filter_event) *filter_early, *filter_late;
	bool is_started;

	const struct resolved_sample *current; /* while the filter runs for it */
	struct perf_dlfilter_al at_ip, at_addr;
	struct perf_event_attr_newer attr;
	u64_vec aligned; /* the callchain and the branches */
	struct filter_verdicts verdicts;
	struct sampled_instructions instructions;
	VEC(u8) elf_classes; /* by the id of the object */
};

/* ---- The filter's questions ---- */

static bool dlfilter__is_hidden(struct dlfilter *filter, const struct resolved_sample *resolved)
{
	return filter__hides_sample(&filter->host.script->filter, &filter->verdicts, resolved);
}

static bool dlfilter__is_64_bit(struct dlfilter *filter, struct object *object)
{
	const struct arch *arch = filter->host.session->arch;
	u8 *class = vec__slot(&filter->elf_classes, object->id);

	if (*class == ELFCLASSNONE) {
		Elf *elf = object__is_in_kernel(object) ? NULL : object__begin_elf(object, OBJECT_MAIN_FILE);

		*class = elf					? gelf_getclass(elf) :
			 arch && arch->word_size == sizeof(u32) ? ELFCLASS32 :
								  ELFCLASS64;
		elf_end(elf);
	}
	return *class == ELFCLASS64;
}

static struct perf_dlfilter_al dlfilter__describe(struct dlfilter *filter, u32 id)
{
	struct frames *frames = filter->current->frames;
	const struct frame *frame = frames__frame(frames, id);
	const struct symbol *symbol = frames__symbol(frames, frame->location);
	struct perf_dlfilter_al al = { .size = sizeof(al),
				       .addr = frame->address,
				       .is_kernel_ip = (s64)frame->address < 0 };

	if (frame->map) {
		struct object *object = frame->map->object;

		al.addr = map__offset(frame->map, frame->address);
		al.dso = object->name;
		al.is_64_bit = dlfilter__is_64_bit(filter, object);
		al.is_kernel_ip = object__is_in_kernel(object);
		al.buildid = object->build_id.bytes;
		al.buildid_size = object->build_id.size;
	}
	if (symbol) {
		al.sym = symbol->name;
		al.symoff = al.addr - symbol->start;
		al.sym_start = symbol->start;
		al.sym_end = symbol->end;
		al.sym_binding = symbol->binding;
	}
	return al;
}

static const struct perf_dlfilter_al *answer_resolve_ip(void *ctx)
{
	struct dlfilter *filter = ctx;

	if (!filter->current)
		return NULL;
	filter->at_ip = dlfilter__describe(filter, filter->current->leaf);
	filter->at_ip.filtered = dlfilter__is_hidden(filter, filter->current);
	filter->at_ip.comm = filter->current->task->comm;
	return &filter->at_ip;
}

static const struct perf_dlfilter_al *answer_resolve_addr(void *ctx)
{
	struct dlfilter *filter = ctx;
	const struct resolved_sample *current = filter->current;

	if (!current || !evsel__addr_has_symbol(current->sample->evsel))
		return NULL;
	filter->at_addr =
		dlfilter__describe(filter, resolved_sample__frame_at(current, current->sample->addr));
	return &filter->at_addr;
}

static char **answer_args(void *ctx, int *count)
{
	const string_vec *arguments = &((struct dlfilter *)ctx)->config->arguments;

	if (count)
		*count = (int)arguments->nr;
	return count ? arguments->at : NULL;
}

static __s32 answer_resolve_address(void *ctx, __u64 address, struct perf_dlfilter_al *al)
{
	struct dlfilter *filter = ctx;
	struct perf_dlfilter_al found;

	if (!filter->current || !al || al->size < AL_FIRST_SIZE)
		return -1;
	found = dlfilter__describe(filter, resolved_sample__frame_at(filter->current, address));
	found.size = al->size;
	memcpy(al, &found, min((size_t)al->size, sizeof(found)));
	return 0;
}

static const __u8 *answer_insn(void *ctx, __u32 *length)
{
	struct dlfilter *filter = ctx;
	const u8 *bytes = NULL;
	u32 size = 0;

	if (filter->current)
		bytes = sampled_instructions__bytes(&filter->instructions, filter->current, &size);
	if (length)
		*length = size;
	return size && length ? bytes : NULL;
}

static const char *answer_srcline(void *ctx, __u32 *line)
{
	const struct resolved_sample *current = ((struct dlfilter *)ctx)->current;
	struct named_frame place = current ? resolved_sample__source_line(current) : (struct named_frame){};

	if (line)
		*line = place.line;
	return line ? place.file : NULL;
}

/* A copy, since the interface lets a filter write to it. */
static struct perf_event_attr *answer_attr(void *ctx)
{
	struct dlfilter *filter = ctx;

	if (!filter->current)
		return NULL;
	filter->attr = filter->current->sample->evsel->newer;
	return (struct perf_event_attr *)&filter->attr;
}

static __s32 answer_object_code(void *ctx, __u64 ip, void *buffer, __u32 len)
{
	const struct resolved_sample *current = ((struct dlfilter *)ctx)->current;
	struct code code __cleanup(code__exit) = {};
	const struct map *map;
	size_t size;

	map = current ? frames__frame(current->frames, resolved_sample__frame_at(current, ip))->map : NULL;
	if (!map)
		return -1;
	code.size = min(min((u64)len, (u64)(map->end - ip)), (u64)INT32_MAX);
	size = min(code__locate(&code, map->object, map__offset(map, ip)), (size_t)code.size);
	if (!size)
		return len ? -1 : 0;
	memcpy(buffer, code.bytes, size);
	return (__s32)size;
}

/* What an answer points to lasts as long as the session. */
static void answer_al_cleanup(void *ctx __maybe_unused, struct perf_dlfilter_al *al __maybe_unused)
{
}

static const struct perf_dlfilter_fns answers = {
	.resolve_ip = answer_resolve_ip,
	.resolve_addr = answer_resolve_addr,
	.args = answer_args,
	.resolve_address = answer_resolve_address,
	.insn = answer_insn,
	.srcline = answer_srcline,
	.attr = answer_attr,
	.object_code = answer_object_code,
	.al_cleanup = answer_al_cleanup,
};

/* ---- Samples ---- */

static void dlfilter__align_arrays(struct dlfilter *filter, const struct sample *sample,
				   struct perf_dlfilter_sample *shown)
{
	size_t chain_size = sample->callchain.nr * sizeof(u64);
	size_t branches_size = sample->branches.nr * sizeof(struct perf_branch_entry);

	vec__reserve(&filter->aligned, (chain_size + branches_size) / sizeof(u64));
	shown->raw_callchain_nr = sample->callchain.nr;
	shown->brstack_nr = sample->branches.nr;
	if (chain_size)
		shown->raw_callchain = memcpy(filter->aligned.at, sample->callchain.data, chain_size);
	if (branches_size)
		shown->brstack = memcpy(filter->aligned.at + sample->callchain.nr, sample->branches.entries,
					branches_size);
}

static struct error *dlfilter__check(const struct dlfilter *filter, const char *function, int result)
{
	return result >= 0 ? NULL :
			     error__new("%s() of the filter %s failed with %d", function,
					filter->config->file, result);
}

static bool dlfilter__ask(struct dlfilter *filter, typeof(filter_event) *function, const char *name,
			  const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct sample_numbers numbers = sample_numbers__of(resolved);
	struct perf_dlfilter_sample shown = {
		.size = sizeof(shown),
		.ins_lat = numbers.ins_lat,
		.p_stage_cyc = numbers.retire_lat,
		.ip = sample->ip,
		.pid = sample->pid,
		.tid = sample->tid,
		.time = sample->time,
		.addr = sample->addr,
		.id = numbers.id,
		.stream_id = numbers.stream_id,
		.period = sample->period,
		.weight = numbers.weight,
		.transaction = sample->transaction,
		.insn_cnt = numbers.nr_instructions,
		.cyc_cnt = numbers.nr_cycles,
		.cpu = sample->cpu,
		.flags = numbers.flags,
		.data_src = numbers.data_src,
		.phys_addr = sample->phys_addr,
		.data_page_size = sample->data_page_size,
		.code_page_size = sample->code_page_size,
		.cgroup = sample->cgroup,
		.cpumode = sample->cpumode,
		.addr_correlates_sym = evsel__addr_has_symbol(sample->evsel),
		.misc = sample->misc,
		.raw_size = sample->raw.size,
		.raw_data = sample->raw.data,
		.event = sample->evsel->name,
		.vcpu = -1,
	};
	int verdict;

	if (filter->hooks->failure)
		return true;
	dlfilter__align_arrays(filter, sample, &shown);
	outbuf__give_way(filter->host.out);
	filter->current = resolved;
	verdict = function(filter->data, &shown, filter);
	filter->current = NULL;
	filter->hooks->failure = dlfilter__check(filter, name, verdict);
	return verdict;
}

static bool dlfilter__drops_early(struct sample_filter *link, const struct resolved_sample *resolved)
{
	struct dlfilter *filter = container_of(link, struct dlfilter, early);

	return dlfilter__ask(filter, filter->filter_early, "filter_event_early", resolved) ||
	       session__drops(filter->host.session, resolved->sample);
}

static bool dlfilter__drops_late(struct sample_filter *link, const struct resolved_sample *resolved)
{
	struct dlfilter *filter = container_of(link, struct dlfilter, late);

	return dlfilter__is_hidden(filter, resolved) ||
	       dlfilter__ask(filter, filter->filter_late, "filter_event", resolved);
}

/* ---- Loading ---- */

/* A bare name is looked for in the current folder, in the exec path, and then where the dynamic linker looks.
 */
static char *find_filter(const char *name)
{
	char *exec_path __free = scripts__exec_path();
	char *here __free = xasprintf("./%s", name);
	char *shipped __free = xasprintf("%s/dlfilters/%s", exec_path, name);

	if (strchr(name, '/'))
		return xstrdup(name);
	return !access(here, R_OK) ? take(here) : !access(shipped, R_OK) ? take(shipped) : xstrdup(name);
}

struct error *dlfilter__attach(const struct dlfilter_config *config, const struct script_host *host,
			       struct script_hooks *hooks, struct dlfilter **result)
{
	struct dlfilter *filter = *result = xnew(struct dlfilter);
	char *path __free = find_filter(config->file);
	struct perf_dlfilter_fns *functions;
	typeof(start) *begin;

	*filter = (struct dlfilter){ .early.drops = dlfilter__drops_early,
				     .late.drops = dlfilter__drops_late,
				     .config = config,
				     .host = *host,
				     .hooks = hooks };
	filter->library = dlopen(path, RTLD_NOW);
	if (!filter->library)
		return error__new("cannot load the filter: %s", dlerror());
	begin = dlsym(filter->library, "start");
	filter->filter_early = dlsym(filter->library, "filter_event_early");
	filter->filter_late = dlsym(filter->library, "filter_event");
	if (!begin && !filter->filter_early && !filter->filter_late && !dlsym(filter->library, "stop"))
		return error__hint(error__new("%s is no filter: it has no function filter_event()", path),
				   "'perf help dlfilter' describes the interface.");
	functions = dlsym(filter->library, "perf_dlfilter_fns");
	if (functions)
		memcpy(functions, &answers, offsetof(struct perf_dlfilter_fns, reserved));

	TRY(dlfilter__check(filter, "start", begin ? begin(&filter->data, filter) : 0));
	filter->is_started = true;
	hooks->first_filter = filter->filter_early ? &filter->early : NULL;
	hooks->last_filter = filter->filter_late ? &filter->late : NULL;
	return NULL;
}

struct error *dlfilter__stop(struct dlfilter *filter)
{
	typeof(stop) *end = filter && filter->is_started ? dlsym(filter->library, "stop") : NULL;

	if (!end)
		return NULL;
	filter->is_started = false;
	outbuf__give_way(filter->host.out);
	return dlfilter__check(filter, "stop", end(filter->data, filter));
}

/* The library stays loaded: it may have left threads or exit handlers behind. */
void dlfilter__delete(struct dlfilter *filter)
{
	if (!filter)
		return;
	error__delete(dlfilter__stop(filter));
	vec__exit(&filter->aligned);
	vec__exit(&filter->verdicts.by_frame);
	vec__exit(&filter->elf_classes);
	sampled_instructions__exit(&filter->instructions);
	free(filter);
}

/* ---- Listing ---- */

static void list_filter(const char *path, bool verbose, struct outbuf *out)
{
	void *library = dlopen(path, RTLD_LAZY);
	typeof(filter_description) *describe = library ? dlsym(library, "filter_description") : NULL;
	const char *details = NULL;

	if (library && (dlsym(library, "filter_event") || dlsym(library, "filter_event_early"))) {
		catalog__print_row(path__basename(path), (describe ? describe(&details) : NULL) ?: "", out);
		for (const char *line = verbose ? details : NULL; line && *line;) {
			char *text __free = xstrndup(line, strcspn(line, "\n"));

			catalog__print_row("", text, out);
			line += strlen(text) + !!line[strlen(text)];
		}
	}
	if (library)
		dlclose(library);
}

void dlfilters__list(bool verbose, struct outbuf *out)
{
	char *exec_path __free = scripts__exec_path();
	char *shipped __free = xasprintf("%s/dlfilters", exec_path);
	string_vec paths __cleanup(string_vec__exit) = {};

	folder__list(".", ".so", &paths);
	folder__list(shipped, ".so", &paths);
	outbuf__puts(out, "List of available dlfilters:\n");
	vec__for_each(path, &paths)
		list_filter(*path, verbose, out);
}
