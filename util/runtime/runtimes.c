// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/runtimes.h"

#include <errno.h>
#include <sys/mman.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "util/data/marks.h"
#include "util/machine/machine.h"
#include "util/symbol/jit-clock.h"

static const struct runtime *const known_runtimes[] = { &python_runtime, &jvm_runtime, &v8_runtime };

/* The rings are drained this often while a runtime is busy, and while it merely lives. */
#define BUSY_INTERVAL_MS 2
#define IDLE_INTERVAL_MS 20
#define BUSY_NSEC (100 * NSEC_PER_MSEC)
#define IDLE_NSEC (60 * NSEC_PER_SEC)

/* If the recorder falls this far behind, other code may have taken the place of a sample's own. */
#define MAX_TRUSTED_DELAY (5 * NSEC_PER_SEC)

/* The samples' clock drifts from ours. */
#define CLOCK_READING_INTERVAL (10 * NSEC_PER_SEC)

#define MAX_PLAIN_OBJECTS 256

/* The most that one native frame adds to a callchain: three markers and its address. */
#define MAX_WORDS_PER_FRAME 4

struct runtime_process {
	struct refcnt refcnt;
	struct runtime_image *image;
	u64 bias;
	pthread_mutex_t lock; /* of the rest */
	void *state;	      /* the runtime's own; NULL until it has attached */
	bool is_unreadable;
};

static void runtime_process__put(struct runtime_process *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	if (self->state)
		self->image->runtime->detach(self->state);
	free(self);
}

/* ---- Finding a process's runtime. The caller holds the lock. ---- */

static void runtimes__forget_plain_objects(struct runtimes *runtimes)
{
	intmap__for_each(entry, &runtimes->plain_objects)
		object__put(entry->value);
	intmap__exit(&runtimes->plain_objects);
}

static struct runtime_image *runtimes__image(struct runtimes *runtimes, struct object *object)
{
	struct runtime_image *image = intmap__find(&runtimes->images, (uintptr_t)object);

	if (image || intmap__find(&runtimes->plain_objects, (uintptr_t)object))
		return image;
	for (size_t i = 0; !image && i < ARRAY_SIZE(known_runtimes); i++)
		image = runtime_image__new(known_runtimes[i], object);
	if (runtimes->plain_objects.nr == MAX_PLAIN_OBJECTS)
		runtimes__forget_plain_objects(runtimes);
	if (image)
		intmap__set(&runtimes->images, (uintptr_t)object, image);
	else
		intmap__set(&runtimes->plain_objects, (uintptr_t)object, object__get(object));
	return image;
}

static struct runtime_process *runtimes__findnew(struct runtimes *runtimes, const struct task_view *task)
{
	struct runtime_process *process = intmap__find(&runtimes->processes, task->pid);
	const struct map_range *range;

	for (u64 address = 0, bias; !process && (range = maps__next(task->maps, address));
	     address = range->end) {
		const struct map *map = range->map;
		struct runtime_image *image = (map->prot & PROT_EXEC) && map->object->kind == OBJECT_FILE ?
						      runtimes__image(runtimes, map->object) :
						      NULL;

		if (!image || !runtime_image__bias(image, map, &bias))
			continue;
		process = xnew(struct runtime_process);
		*process = (struct runtime_process){ .image = image, .bias = bias };
		refcnt__init(&process->refcnt, "runtime_process");
		intmap__set(&runtimes->processes, task->pid, process);
	}
	if (process)
		refcnt__get(&process->refcnt);
	return process;
}

/* ---- Attaching ---- */

static struct error *explain_refusal(int errnum)
{
	struct error *err = error__from_errno(errnum, "cannot read its memory");
	s64 scope = 0;

	if (errnum != EPERM || !file__read_number(&scope, "/proc/sys/kernel/yama/ptrace_scope") || !scope)
		return error__hint(err, "That takes the right to attach a debugger to it.");
	return error__hint(err, "Yama forbids it, since kernel.yama.ptrace_scope is %" PRId64 ". %s", scope,
			   scope == 1 ? "Let perf start the program, or run as root." :
			   scope == 2 ? "Run as root." :
					"That lasts until the next boot.");
}

static void runtimes__give_up(struct runtimes *runtimes, struct runtime_process *process, struct error *why)
{
	const struct runtime_image *image = process->image;
	size_t nr_given = runtimes->warnings.strings.nr;

	process->is_unreadable = true;
	why = error__prefix(why, "no %s frames for %s, only native ones", image->runtime->title,
			    image->object->name);
	strpool__intern(&runtimes->warnings, why->message);
	log__error(runtimes->warnings.strings.nr > nr_given ? runtimes->log : NULL, LOG_LEVEL_WARNING, why);
}

static struct error *runtime_process__attach(struct runtime_process *process, struct remote *remote,
					     const struct sample *sample)
{
	struct runtime_image *image = process->image;

	if (arch__of_host() != &arch_x86_64 || sample->user_regs.abi != PERF_SAMPLE_REGS_ABI_64)
		return error__new("runtimes are read only on x86-64");
	remote__u8(remote, runtime_image__symbol(image, image->runtime->landmark) + process->bias);
	if (remote->refusal && remote->refusal != ESRCH)
		return explain_refusal(remote->refusal);
	return remote->has_failed ? NULL :
				    image->runtime->attach(image, process->bias, remote, &process->state);
}

/* Images are shared, so this runs under the common lock. */
static void runtimes__attach(struct runtimes *runtimes, struct runtime_stack *stack,
			     const struct sample *sample)
{
	struct error *err;

	pthread_mutex_lock(&runtimes->lock);
	err = runtime_process__attach(stack->process, &stack->remote, sample);
	if (err)
		runtimes__give_up(runtimes, stack->process, err);
	pthread_mutex_unlock(&runtimes->lock);
}

/* ---- One stack ---- */

/* When the sample was taken, by our clock. The caller holds the lock. */
static u64 runtimes__time_of(struct runtimes *runtimes, const struct sample *sample, u64 now)
{
	struct clock_reading reading;

	if (!sample->time)
		return now;
	if (!runtimes->clock_read_at || now - runtimes->clock_read_at > CLOCK_READING_INTERVAL) {
		runtimes->clock_read_at = now;
		if (clock_reading__take(&reading, sample->evsel)) {
			runtimes->clock_offset = reading.monotonic - reading.recording;
			runtimes->has_clock_offset = true;
		}
	}

	/* Without a reading, the sample that came soonest has to tell. */
	if (!runtimes->has_clock_offset || (s64)(now - sample->time - runtimes->clock_offset) < 0)
		runtimes->clock_offset = now - sample->time;
	runtimes->has_clock_offset = true;
	return sample->time + runtimes->clock_offset;
}

static bool runtime_stack__visit(struct unwind_guide *guide, struct walk *walk, enum stack_end *end)
{
	struct runtime_stack *stack = container_of(guide, struct runtime_stack, guide);

	return stack->process->image->runtime->visit(stack->process->state, stack, walk, end);
}

static void runtime_stack__release(struct runtime_stack *stack)
{
	pthread_mutex_unlock(&stack->process->lock);
	runtime_process__put(take(stack->process));
}

struct unwind_guide *runtimes__begin_stack(struct runtimes *runtimes, struct runtime_stack *stack,
					   const struct task_view *task, const struct sample *sample)
{
	u64 *plain_space = &stack->plain_spaces[task->maps->version % NR_PLAIN_SPACES];
	struct runtime_process *process;

	stack->placed.nr = stack->folded.nr = stack->marks = 0;
	if (likely(*plain_space == task->maps->version))
		return NULL;

	pthread_mutex_lock(&runtimes->lock);
	process = stack->process = runtimes__findnew(runtimes, task);
	stack->now = clock__now();
	if (process)
		stack->sampled_at = runtimes__time_of(runtimes, sample, stack->now);
	pthread_mutex_unlock(&runtimes->lock);
	if (!process) {
		*plain_space = task->maps->version;
		return NULL;
	}

	stack->guide.visit = runtime_stack__visit;
	stack->functions = &runtimes->functions;
	remote__open(&stack->remote, task->pid, task->tid);
	pthread_mutex_lock(&process->lock);
	if (!process->state && !process->is_unreadable)
		runtimes__attach(runtimes, stack, sample);
	if (!process->is_unreadable)
		runtimes->last_sampled = stack->now;
	if (process->state)
		return &stack->guide;
	if (process->is_unreadable || stack->remote.refusal)
		stack->marks = MISC_RUNTIME_UNREAD;
	runtime_stack__release(stack);
	return NULL;
}

void runtime_stack__end(struct runtime_stack *stack, enum stack_end end)
{
	const struct runtime *runtime = stack->process->image->runtime;

	if (runtime->finish)
		runtime->finish(stack->process->state, stack, end);

	/* Machinery makes way only for something better. */
	if (stack->placed.nr)
		stack->marks |= MISC_HAS_RUNTIME;
	else
		stack->folded.nr = 0;
	if (stack->placed.nr && stack->sampled_at + MAX_TRUSTED_DELAY < stack->now)
		stack->marks |= MISC_FRAMES_GUESSED;
	runtime_stack__release(stack);
}

bool runtime_stack__write(struct runtime_stack *stack, const struct frames *frames, const u32_vec *ids,
			  size_t limit, u64_vec *chain)
{
	size_t nr_placed = 0;
	bool is_folding = false;

	for (u32 i = 0; i < ids->nr; i++) {
		const struct frame *frame = frames__frame(frames, ids->at[i]);
		bool is_folded = i < stack->folded.nr && stack->folded.at[i];

		if (chain->nr + MAX_WORDS_PER_FRAME > limit)
			return false;
		for (int nr = (frame->kind == FRAME_EXACT) + 2 * (is_folded != is_folding); nr; nr--)
			vec__push(chain, PERF_CONTEXT_USER);
		vec__push(chain, frame->address);
		is_folding = is_folded;

		for (; nr_placed < stack->placed.nr && stack->placed.at[nr_placed].after == i; nr_placed++) {
			if (chain->nr == limit)
				return false;
			vec__push(chain, stack->placed.at[nr_placed].address);
		}
	}
	return true;
}

void runtime_stack__exit(struct runtime_stack *stack)
{
	remote__exit(&stack->remote);
	vec__exit(&stack->placed);
	vec__exit(&stack->folded);
}

/* ---- All of them ---- */

void runtimes__note(struct runtimes *runtimes, const struct record *rec)
{
	s32 pid = record__renewed_process(rec);

	if (!pid)
		return;
	pthread_mutex_lock(&runtimes->lock);
	runtime_process__put(intmap__remove(&runtimes->processes, pid));
	pthread_mutex_unlock(&runtimes->lock);
}

int runtimes__timeout_ms(const struct runtimes *runtimes, int limit_ms)
{
	u64 last = runtimes->last_sampled, quiet = clock__now() - last;

	if (!last || quiet > IDLE_NSEC)
		return limit_ms;
	return min(limit_ms, quiet < BUSY_NSEC ? BUSY_INTERVAL_MS : IDLE_INTERVAL_MS);
}

static void runtimes__forget_images(struct runtimes *runtimes)
{
	struct intmap used = {};

	intmap__for_each(entry, &runtimes->processes) {
		struct runtime_image *image = ((struct runtime_process *)entry->value)->image;

		if (image)
			intmap__set(&used, (uintptr_t)image->object, image);
	}
	intmap__for_each(entry, &runtimes->images) {
		if (!intmap__find(&used, entry->key))
			runtime_image__delete(entry->value);
	}
	intmap__exit(&runtimes->images);
	runtimes->images = used;
	runtimes__forget_plain_objects(runtimes);
}

/* A process may be sampled after its EXIT record, and then gets an entry that no later record removes. */
void runtimes__forget_unused(struct runtimes *runtimes, struct machine *machine)
{
	struct intmap known = {};

	intmap__for_each(entry, &runtimes->processes) {
		if (machine__find_thread(machine, (s32)entry->key)) {
			intmap__set(&known, entry->key, entry->value);
		} else {
			runtime_process__put(entry->value);
			runtime_functions__forget_process(&runtimes->functions, (s32)entry->key);
		}
	}
	intmap__exit(&runtimes->processes);
	runtimes->processes = known;
	runtimes__forget_images(runtimes);
}

void runtimes__exit(struct runtimes *runtimes)
{
	intmap__for_each(entry, &runtimes->processes)
		runtime_process__put(entry->value);
	intmap__exit(&runtimes->processes);
	runtimes__forget_images(runtimes);
	strpool__exit(&runtimes->warnings);
	runtime_functions__exit(&runtimes->functions);
}
