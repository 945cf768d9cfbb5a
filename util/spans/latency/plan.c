// SPDX-License-Identifier: GPL-2.0
/* Where the probes of perf latency go, and which events are recorded with them. */
#include <link.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/parse.h"
#include "util/probe/installed.h"
#include "util/probe/names.h"
#include "util/probe/paths.h"
#include "util/spans/latency/calls.h"

#define MAX_FUNCTIONS 1024

/* Every call pays for the first, so it holds only the nearest callers. */
#define ENTRY_DUMP_SIZE (2 * KB)
#define PIECE_DUMP_SIZE (8 * KB)
#define SAMPLE_PERIOD "250000"

#define COST_BATCHES 10
#define CALLS_PER_BATCH 20

/* A function with a frame, whose two probes cost what most functions' do. */
#ifdef __aarch64__
#define SPECIMEN_BODY "stp x29, x30, [sp, -16]!; ldp x29, x30, [sp], 16"
#else
#define SPECIMEN_BODY "push %rbx; pop %rbx"
#endif
__asm__(".pushsection .text; .balign 4; .globl specimen_start, specimen_end; .hidden specimen_start, specimen_end;"
	"specimen_start:" SPECIMEN_BODY "; specimen_end: ret; .popsection");
void specimen_start(void);
void specimen_end(void);

/* One object's part of the plan. */
struct planned_object {
	struct probe_target *target;
	struct intmap sites; /* by address, to the index plus 1 */
};

struct probe_planner {
	struct call_timer *timer;
	const struct latency_plan *plan;
	struct probe_config config;
	string_vec paths;
	VEC(struct planned_object) objects; /* those of the first paths */
	probe_vec probes;
	bool unwinds; /* some of the process's code may throw */
};

static void probe_planner__exit(struct probe_planner *planner)
{
	vec__for_each(object, &planner->objects) {
		probe_target__delete(object->target);
		intmap__exit(&object->sites);
	}
	vec__exit(&planner->objects);
	string_vec__exit(&planner->paths);
	probe_vec__exit(&planner->probes);
}

static const string_vec *probe_planner__tasks(const struct probe_planner *planner)
{
	const struct target *target = &planner->timer->run.config.target;

	return target->pids.nr ? &target->pids : &target->tids;
}

/* Those that the user has named, as the target has them if it does; or else all of the target's. */
static struct error *probe_planner__find_paths(struct probe_planner *planner)
{
	const struct capture_config *capture = &planner->timer->run.config;
	const string_vec *tasks = probe_planner__tasks(planner);
	string_vec all __cleanup(string_vec__exit) = {};
	u64 pid;

	if (tasks->nr && text__to_u64(tasks->at[0], &pid)) {
		TRY(object_paths__of_process(pid, &all));
		planner->config.namespace_pid = process__has_own_root(pid) ? pid : 0;
	} else if (target__is_command(&capture->target)) {
		TRY(object_paths__of_command(capture->command[0], &all));
	}
	vec__for_each(path, &all)
		planner->unwinds |=
			strstr(*path, "/libstdc++") || strstr(*path, "/libc++") || strstr(*path, "/libgcc_s");
	vec__for_each(name, &planner->plan->objects) {
		const char *found = *name;

		vec__for_each(path, &all)
			found = object_path__is_called(*path, *name) ? *path : found;
		vec__push(&planner->paths, xstrdup(found));
	}
	if (!planner->paths.nr)
		swap(planner->paths, all);
	return planner->paths.nr ? NULL : error__usage("name the program or the library with -x");
}

static struct error *probe_planner__open(struct probe_planner *planner, size_t index,
					 struct planned_object **object)
{
	*object = vec__slot(&planner->objects, index);
	if (!(*object)->target)
		TRY(probe_target__open(&planner->config, planner->paths.at[index], planner->plan->probes->log,
				       &(*object)->target));
	planner->unwinds |= (*object)->target->unwinds;
	return (*object)->target->arch == arch__of_host() ?
		       NULL :
		       error__new("%s is not a 64-bit program for this machine", (*object)->target->name);
}

/*
 * A hit has its site, the stack pointer and the return address. A goroutine moves between threads, and its
 * stack moves in memory, so Go's have the goroutine and the top of its stack too.
 */
static void probe_planner__add_probe(struct probe_planner *planner, const char *event, char *place,
				     bool is_go, size_t site)
{
	bool is_arm = arch__of_host() == &arch_arm64;
	const char *goroutine = is_arm ? "%x28" : "%r14";
	char *go_fields __free = is_go ? xasprintf("goroutine=%s:x64 top=+8(%s):x64", goroutine, goroutine) :
					 xstrdup("goroutine=\\0:x64 top=\\0:x64");

	vec__push(&planner->probes,
		  (struct probe){ .group = xstrdup("latency"),
				  .event = xstrdup(event),
				  .place = place,
				  .fetches = xasprintf(" site=\\%zu:u32 sp=%%sp:x64 caller=%s:x64 %s", site,
						       is_arm ? "%lr" : "+0(%sp)", go_fields),
				  .is_return = text__ends_with(event, "_return") });
}

static struct call_site *probe_planner__site(struct probe_planner *planner, struct planned_object *object,
					     u64 address)
{
	struct call_timer *timer = planner->timer;

	if (!intmap__find(&object->sites, address)) {
		vec__push(&timer->sites, (struct call_site){ NO_FUNCTION, NO_FUNCTION });
		intmap__set(&object->sites, address,
			    (void *)timer->sites.nr); /* NOLINT(performance-no-int-to-ptr) */
	}
	return &timer->sites.at[(uintptr_t)intmap__find(&object->sites, address) - 1];
}

static u32 probe_planner__function(struct probe_planner *planner, const struct probe_target *target,
				   const char *symbol)
{
	char *name __free = function_name__shown(symbol);
	struct call_timer *timer = planner->timer;

	for (u32 i = 0; i < timer->functions.nr; i++) {
		if (text__equals(timer->functions.at[i].name, name) &&
		    text__equals(timer->functions.at[i].object, target->name))
			return i;
	}
	vec__push(&timer->functions, (struct timed_function){ .name = take(name),
							      .object = xstrdup(target->name),
							      .is_go = target->is_go,
							      .histogram.shows = SHOW_FILLED_RANGE });
	return timer->functions.nr - 1;
}

/* The kernel's return probe is the last resort, for a function whose exits are not all known. */
static struct error *probe_planner__add_function(struct probe_planner *planner, struct planned_object *object,
						 const struct elf_symbol *symbol)
{
	struct probe_target *target = object->target;
	struct function_exits exits __cleanup(function_exits__exit) = {};
	struct error *unknown __cleanup(error__deletep) = probe_target__find_exits(target, symbol, &exits);
	u32 index = probe_planner__function(planner, target, symbol->name);
	struct timed_function *function = &planner->timer->functions.at[index];
	bool may_hijack = !planner->unwinds && !target->is_go && function_name__returns_once(symbol->name);

	if (probe_planner__site(planner, object, symbol->address)->entered != NO_FUNCTION)
		return NULL;
	if (unknown && !may_hijack)
		return error__prefix(take(unknown), "cannot find where %s returns", function->name);
	probe_planner__site(planner, object, symbol->address)->entered = index;
	function->may_jump_away |= exits.has_tail_calls || exits.has_unknown_jumps;
	if (may_hijack && (unknown || exits.has_unknown_jumps)) {
		probe_planner__site(planner, object, symbol->address)->is_hijacked = true;
		probe_planner__add_probe(planner, CALL_EVENT "_return",
					 probe_target__place(target, symbol->address), false,
					 planner->timer->sites.nr);
		vec__push(&planner->timer->sites, (struct call_site){ NO_FUNCTION, index });
		return NULL;
	}
	vec__for_each(each, &exits.all) {
		struct call_site *site = probe_planner__site(planner, object, each->address);

		site->is_exit = true;
		site->exit = each->kind;
	}
	return NULL;
}

static size_t probe_target__count_inlined(struct probe_target *target, const char *glob)
{
	instance_vec inlined __cleanup(vec__exit) = {};

	probe_target__find_inlined(target, glob, &inlined);
	return inlined.nr;
}

/* Without -x, the first object that has the name is meant. */
static struct error *probe_planner__add_name(struct probe_planner *planner, const char *glob)
{
	struct planned_object *object = NULL;
	bool is_found = false;

	for (size_t i = 0; i < planner->paths.nr && (!is_found || planner->plan->objects.nr); i++) {
		function_vec functions __cleanup(vec__exit) = {};
		size_t nr_inlined;

		TRY(probe_planner__open(planner, i, &object));
		TRY(probe_target__find_functions(object->target, glob, &functions));
		nr_inlined = functions.nr || !i ? probe_target__count_inlined(object->target, glob) : 0;
		if (nr_inlined && !functions.nr)
			return error__hint(
				error__new("%s is always inlined, so it has no calls to time", glob),
				"Time its caller, or mark it noinline.");
		if (nr_inlined)
			log__warning(object->target->log,
				     "%s is also inlined in %zu place%s, where it is not timed", glob,
				     nr_inlined, text__plural(nr_inlined));
		if (planner->timer->functions.nr + functions.nr > MAX_FUNCTIONS)
			return error__new("'%s' would make more than %d functions", glob, MAX_FUNCTIONS);
		vec__for_each(function, &functions)
			TRY(probe_planner__add_function(planner, object, *function));
		is_found |= functions.nr;
	}
	return is_found ? NULL : probe_target__lacks(planner->objects.at[0].target, glob);
}

static bool probe_target__is_among(const struct probe_target *target, const string_vec *paths, u32 pid)
{
	struct stat ours, theirs;

	vec__for_each(path, paths) {
		char *whole __free = xasprintf("/proc/%u/root%s", pid, *path);

		if (!stat(target->name, &ours) && !stat(whole, &theirs) && stat__is_same_file(&ours, &theirs))
			return true;
	}
	return false;
}

/* Probes go into files, and those were chosen by the first task. With -x, one of them is enough. */
static struct error *probe_planner__check_task(const struct probe_planner *planner, const char *task)
{
	string_vec paths __cleanup(string_vec__exit) = {};
	const struct probe_target *lacking = NULL;
	bool has_any = false;
	u64 pid;

	if (!text__to_u64(task, &pid))
		return NULL;
	TRY(object_paths__of_process(pid, &paths));
	vec__for_each(object, &planner->objects) {
		if (object->sites.nr && probe_target__is_among(object->target, &paths, pid))
			has_any = true;
		else if (object->sites.nr)
			lacking = object->target;
	}
	if (!lacking || (has_any && planner->plan->objects.nr))
		return NULL;
	return error__hint(
		error__new("task %s does not run %s, so its calls are not timed", task, lacking->name),
		"Name the path of each program or library with -x.");
}

/* The first object is the program. */
static int add_specimen(struct dl_phdr_info *program, size_t size __maybe_unused, void *context)
{
	const uintptr_t addresses[] = { (uintptr_t)specimen_start, (uintptr_t)specimen_end };
	struct probe_planner *planner = context;

	for (const ElfW(Phdr) *segment = program->dlpi_phdr;
	     segment < program->dlpi_phdr + program->dlpi_phnum; segment++) {
		array__for_each(address, addresses) {
			u64 within = *address - program->dlpi_addr - segment->p_vaddr;

			if (segment->p_type == PT_LOAD && within < segment->p_filesz)
				probe_planner__add_probe(planner,
							 address == addresses ? CALL_EVENT "_start" :
										CALL_EVENT "_exit",
							 xasprintf("/proc/self/exe:%#" PRIx64,
								   (u64)segment->p_offset + within),
							 false, UINT32_MAX);
		}
	}
	return 1;
}

static struct error *call_timer__add_event(struct call_timer *timer, const char *text, u32 dump_size)
{
	struct evlist *evlist = &timer->run.config.evlist;

	TRY(evlist__parse(evlist, text));
	if (dump_size && timer->nr_slowest)
		vec__last(&evlist->evsels)->request.call_graph =
			(struct call_graph){ CALL_GRAPH_DWARF, dump_size };
	return NULL;
}

static struct error *probe_planner__add_events(struct probe_planner *planner)
{
	struct call_timer *timer = planner->timer;

	vec__for_each(probe, &planner->probes) {
		char *name __free = xasprintf("%s:%s", probe->group, probe->event);

		if (probe_vec__is_first_of_event(&planner->probes, probe))
			TRY(call_timer__add_event(timer, name,
						  text__ends_with(name, "_start") ? ENTRY_DUMP_SIZE : 0));
	}
	if (!timer->nr_slowest)
		return NULL;
	timer->run.config.sampling.switch_events = true;
	TRY(call_timer__add_event(timer, CLOCK_EVENT "/period=" SAMPLE_PERIOD "/", PIECE_DUMP_SIZE));
	TRY(call_timer__add_event(timer, SWITCH_EVENT "/period=1/", PIECE_DUMP_SIZE));
	TRY(call_timer__add_event(timer, "sched:sched_waking", 0));
	vec__last(&timer->run.config.evlist.evsels)->request.sees_all_tasks = true; /* any may be the waker */
	return NULL;
}

struct error *call_timer__plan(struct call_timer *timer, const struct latency_plan *plan)
{
	struct probe_planner planner __cleanup(probe_planner__exit) = { timer, plan, plan->probes->config };
	const string_vec *tasks = probe_planner__tasks(&planner);
	struct planned_object *program;

	TRY(probe_planner__find_paths(&planner));
	TRY(probe_planner__open(&planner, 0, &program));
	vec__for_each(name, &plan->functions)
		TRY(probe_planner__add_name(&planner, *name));
	for (size_t i = 1; i < tasks->nr; i++)
		log__error(plan->probes->log, LOG_LEVEL_WARNING,
			   probe_planner__check_task(&planner, tasks->at[i]));
	vec__for_each(object, &planner.objects) {
		intmap__for_each(entry, &object->sites) {
			size_t site = (uintptr_t)entry->value - 1;
			char *place = probe_target__place(object->target, entry->key);

			if (!place)
				return error__new("%s has no code at %#" PRIx64, object->target->name,
						  entry->key);
			probe_planner__add_probe(&planner,
						 timer->sites.at[site].entered == NO_FUNCTION ?
							 CALL_EVENT "_exit" :
							 CALL_EVENT "_start",
						 place, object->target->is_go, site);
		}
	}
	dl_iterate_phdr(add_specimen, &planner);
	TRY(temporary_probes__install(plan->probes, &planner.probes));
	return probe_planner__add_events(&planner);
}

void call_timer__measure_cost(struct call_timer *timer)
{
	VEC(int) fds __cleanup(vec__exit) = {};
	bool is_probed = true;

	evlist__for_each(evsel, timer->run.capture.evlist) {
		const struct evsel counter = { .attr = { .type = PERF_TYPE_TRACEPOINT,
							 .config = evsel->attr.config } };

		if (!strstr(evsel->name, ":" CALL_EVENT "_"))
			continue;
		vec__push(&fds, evsel__open_at(&counter, 0, CPU_ANY, -1));
		is_probed &= vec__last(&fds) >= 0;
	}
	for (int batch = 0; is_probed && batch < COST_BATCHES; batch++) {
		u64 start = clock__now(), cost;

		for (int i = 0; i < CALLS_PER_BATCH; i++)
			specimen_start();
		cost = (clock__now() - start) / CALLS_PER_BATCH;
		timer->probe_cost = batch ? min(timer->probe_cost, cost) : cost;
	}
	vec__for_each(fd, &fds)
		closep(fd);
}
