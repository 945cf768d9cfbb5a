// SPDX-License-Identifier: GPL-2.0
#include "util/machine/machine.h"

#include <stdio.h>
#include <sys/mman.h>

#include "lib/text.h"
#include "util/machine/moved-code.h"
#include "util/symbol/cache.h"

#define IDLE_NAME "swapper"
#define NO_ID (-1)

/* At least this many of the latest tasks to exit stay known. */
#define NR_EXITED_KEPT 1024

/* A distribution's kernel has 10 to 30 MB of text, and its whole image is about three times that. */
#define MAX_KERNEL_TEXT_SIZE (256 * MB)
#define KERNEL_IMAGE_PER_TEXT 4

static void machine__name_thread(struct machine *machine, struct thread *thread, const char *comm)
{
	thread->comm = thread->own_comm = strpool__intern_escaped(&machine->names, comm);
	thread->has_comm = true;
}

/* The address space of a task in process `pid`, as a reference. */
static struct maps *machine__maps_for(struct machine *machine, s32 pid, s32 tid)
{
	return pid == tid || pid == NO_ID ? maps__new() : maps__get(machine__thread(machine, pid, pid)->maps);
}

/* Replaces any earlier task with that tid, and takes over the reference to the maps. */
static struct thread *machine__add_thread(struct machine *machine, s32 pid, s32 tid, struct maps *maps)
{
	struct thread *thread = thread__new(machine->nr_threads_ever++, pid, tid, maps);

	thread__put(intmap__set(&machine->threads, (u32)tid, thread));
	return thread;
}

void machine__name_after_tid(struct machine *machine, struct thread *thread)
{
	char name[sizeof(":-2147483648")];

	snprintf(name, sizeof(name), ":%d", thread->tid);
	thread->comm = strpool__intern(&machine->names, name);
}

struct thread *machine__thread(struct machine *machine, s32 pid, s32 tid)
{
	struct thread *thread = machine__find_thread(machine, tid);

	/* The idle task is one whatever its pid, and a task that is being reaped has lost its own. */
	if (likely(thread && (thread->pid == pid || pid == NO_ID || !tid)))
		return thread;

	if (thread && thread->pid == NO_ID && tid != NO_ID) {
		thread->pid = pid;
		if (pid != tid)
			thread__set_maps(thread, machine__maps_for(machine, pid, tid));
		return thread;
	}

	/* Where the tid is known in another process, it was reused and the fork was lost. */
	thread = machine__add_thread(machine, pid, tid, machine__maps_for(machine, pid, tid));
	machine__name_after_tid(machine, thread);
	return thread;
}

static struct error *machine__apply_fork(struct machine *machine, const struct record *rec)
{
	struct thread *parent __cleanup(thread__putp) = NULL;
	struct task_record task;
	struct thread *child;
	struct maps *maps;

	TRY(task_record__parse(&task, rec));
	if (!task.tid)
		return NULL;
	parent = thread__get(machine__thread(machine, task.ppid, task.ptid));

	if (task.already_running || task.tid == task.ptid) {
		child = machine__thread(machine, task.pid, task.tid);
	} else {
		if (task.pid == task.ppid)
			maps = maps__get(parent->maps);
		else if (task.pid == task.tid)
			maps = maps__snapshot(parent->maps);
		else
			maps = machine__maps_for(machine, task.pid, task.tid);
		if (task.pid == task.tid)
			objects__end_jit(machine->objects, task.pid);
		child = machine__add_thread(machine, task.pid, task.tid, maps);
	}

	child->ppid = task.ptid;
	if (!child->has_comm && parent->has_comm)
		machine__name_thread(machine, child, parent->comm);
	else if (!child->comm)
		machine__name_after_tid(machine, child);
	return NULL;
}

/* A process's first thread stays as long as others use its address space: new ones find it there. */
static void machine__forget_oldest_exits(struct machine *machine)
{
	size_t nr_kept = 0, nr_old = machine->exited.nr - NR_EXITED_KEPT;

	for (size_t i = 0; i < machine->exited.nr; i++) {
		struct thread *thread = machine->exited.at[i];
		bool is_listed = thread->has_exited && machine__find_thread(machine, thread->tid) == thread;

		if (is_listed && (i >= nr_old ||
				  (thread->pid == thread->tid && refcnt__is_shared(&thread->maps->refcnt)))) {
			machine->exited.at[nr_kept++] = thread;
			continue;
		}
		if (is_listed)
			thread__put(intmap__remove(&machine->threads, (u32)thread->tid));
		thread__put(thread);
	}
	machine->exited.nr = nr_kept;
	machine->nr_exited_limit = 2 * max(nr_kept, NR_EXITED_KEPT);
}

static struct error *machine__apply_exit(struct machine *machine, const struct record *rec)
{
	struct task_record task;
	struct thread *thread;

	TRY(task_record__parse(&task, rec));
	thread = machine__find_thread(machine, task.tid);
	if (!thread || !task.tid || thread->has_exited)
		return NULL;

	thread->has_exited = true;
	vec__push(&machine->exited, thread__get(thread));
	if (machine->exited.nr >= machine->nr_exited_limit)
		machine__forget_oldest_exits(machine);
	return NULL;
}

static struct error *machine__apply_comm(struct machine *machine, const struct record *rec, u64 time)
{
	struct comm_record comm;
	struct thread *thread;

	TRY(comm_record__parse(&comm, rec));
	thread = machine__thread(machine, comm.pid, comm.tid);
	machine__name_thread(machine, thread, comm.comm);
	if (!comm.exec)
		return NULL;

	/* Another thread's exec ends the first thread, and then takes its tid. */
	thread->has_exited = false;

	/* Without times, the new program's mappings may have come before this record. */
	if (time) {
		struct maps *fresh = maps__new();

		fresh->before_exec = maps__snapshot(thread->maps);
		thread__set_maps(thread, fresh);
	}
	return NULL;
}

/*
 * Old recorders made the kernel's mapping reach from 0, or up to the end of memory. It starts at its
 * reference symbol; modules, which are mapped later, cut off its end.
 */
static void mmap_record__mend_kernel(struct mmap_record *mmap)
{
	if (!text__starts_with(mmap->path, KERNEL_NAME))
		return;
	if (!mmap->len)
		mmap->len = UINT64_MAX - mmap->start;
	if (!mmap->start && mmap->pgoff < mmap->len) {
		mmap->start = mmap->pgoff;
		mmap->len -= mmap->pgoff;
	}
}

/*
 * Recorders end the kernel's mapping at _etext. The init code lies beyond that and beyond the data, and the
 * first CPU's idle task has it on its stack for ever. So the mapping is extended over the likely size of the
 * image, but not into the next gigabyte, where x86-64 has its modules, nor over anything that is mapped.
 */
static void maps__extend_kernel_to_init_code(const struct maps *maps, struct mmap_record *mmap)
{
	u64 end = mmap->start + mmap->len, limit = (end - 1) | (1024 * (u64)MB - 1);
	const struct map_range *range;

	if (mmap->len > MAX_KERNEL_TEXT_SIZE || end <= mmap->start || end > limit)
		return;
	for (u64 address = end; (range = maps__next(maps, address)); address = range->end) {
		if (range->map->object->kind != OBJECT_KERNEL) {
			limit = min(limit, max(range->start, end));
			break;
		}
	}
	mmap->len = min(mmap->len * KERNEL_IMAGE_PER_TEXT, limit - mmap->start);
}

/* Processes that map an object at the same address then share its frames, as a build's compilers do. */
static void machine__map(struct machine *machine, struct maps *maps, const struct mmap_record *mmap,
			 struct object *object)
{
	struct map **latest =
		vec__slot(&machine->latest_maps, (size_t)object->id * 2 + !(mmap->prot & PROT_EXEC));
	struct map *map __cleanup(map__putp) = map__new(mmap, object);

	if (!*latest || !map__equals(*latest, map))
		swap(*latest, map);
	maps__insert(maps, *latest);
}

static void maps__follow_jit_dump(struct maps *maps, const struct mmap_record *mmap, u64 time)
{
	if (!(mmap->prot & PROT_EXEC) || !path__is_jit_dump(mmap->path) ||
	    jit_replay__is_of(maps->jit_replay, mmap))
		return;
	jit_replay__delete(maps->jit_replay);
	maps->jit_replay = jit_replay__new(mmap, time);
}

/* An exec that changes the credentials gets an EXIT record, though the task goes on to map its program. */
static void thread__revive_in_exec(struct thread *thread)
{
	if (thread->has_exited && thread->maps->before_exec && thread->own_comm) {
		thread->has_exited = false;
		thread->comm = thread->own_comm;
	}
}

/*
 * Recorders take a module's size from /proc/modules, where it includes data that may lie elsewhere. Such
 * mappings overlap, and come in any order. So a module ends where other code starts, and it ends the module
 * that it starts in.
 */
static void maps__make_room_for_module(struct maps *maps, struct mmap_record *mmap)
{
	const struct map_range *range = maps__next(maps, mmap->start);

	if (range && range->start <= mmap->start && range->map->object->kind == OBJECT_MODULE)
		maps__erase(maps, mmap->start, range->end);
	for (u64 address = mmap->start; (range = maps__next(maps, address)); address = range->end) {
		if (range->map->start > mmap->start) {
			mmap->len = min(mmap->len, range->map->start - mmap->start);
			return;
		}
	}
}

static struct error *machine__apply_mmap(struct machine *machine, const struct record *rec, u64 time)
{
	struct mmap_record mmap;
	struct object *object;
	struct maps *maps;

	TRY(mmap_record__parse(&mmap, rec));
	if (mmap.cpumode == PERF_RECORD_MISC_GUEST_KERNEL || mmap.cpumode == PERF_RECORD_MISC_GUEST_USER)
		return NULL;

	if (mmap.cpumode == PERF_RECORD_MISC_KERNEL) {
		mmap_record__mend_kernel(&mmap);
		maps = machine->kernel_maps;
	} else {
		struct thread *thread = machine__thread(machine, mmap.pid, mmap.tid);

		thread__revive_in_exec(thread);
		maps = thread->maps;
		maps__follow_jit_dump(maps, &mmap, time);
	}
	object = maps__find_moved_code(maps, &mmap) ?: objects__findnew(machine->objects, &mmap);
	if (object->kind == OBJECT_MODULE)
		maps__make_room_for_module(maps, &mmap);
	else if (object->kind == OBJECT_KERNEL && text__starts_with(mmap.path, KERNEL_NAME))
		maps__extend_kernel_to_init_code(maps, &mmap);
	machine__map(machine, maps, &mmap, object);
	return NULL;
}

static struct error *machine__apply_ksymbol(struct machine *machine, const struct record *rec)
{
	struct ksymbol_record ksymbol;
	const struct map *present;

	TRY(ksymbol_record__parse(&ksymbol, rec));
	present = maps__find(machine->kernel_maps, ksymbol.start);

	if (!(ksymbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)) {
		struct mmap_record mmap = { .start = ksymbol.start, .len = ksymbol.len, .prot = PROT_EXEC };

		machine__map(machine, machine->kernel_maps, &mmap,
			     objects__new_ksymbol(machine->objects, &ksymbol));
	} else if (present && present->object->kind == OBJECT_KSYMBOL) {
		maps__erase(machine->kernel_maps, present->start, present->end);
	}
	return NULL;
}

static struct error *machine__apply_cgroup(struct machine *machine, const struct record *rec)
{
	struct cgroup_record cgroup;

	TRY(cgroup_record__parse(&cgroup, rec));
	intmap__set(&machine->cgroups, cgroup.id,
		    (char *)strpool__intern_escaped(&machine->names, cgroup.path));
	return NULL;
}

bool machine__expect_build_ids(struct machine *machine, struct cursor entries)
{
	struct build_id_entry entry;

	while (cursor__left(&entries) && build_id_entry__parse(&entry, &entries))
		objects__expect(machine->objects, &entry);
	return !entries.overrun;
}

bool machine__load_jit_files(struct machine *machine, const struct features *features)
{
	return objects__load_jit_files(machine->objects, features__body(features, FEATURE_JIT_FILES));
}

bool machine__changes_as_a_whole(const struct machine *machine, const struct record *rec)
{
	switch (rec->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return record__cpumode(rec) == PERF_RECORD_MISC_KERNEL;
	case PERF_RECORD_EXIT:
		return machine->exited.nr + 1 >= machine->nr_exited_limit;
	case PERF_RECORD_KSYMBOL:
	case PERF_RECORD_CGROUP:
		return true;
	default:
		return false;
	}
}

struct error *machine__apply(struct machine *machine, const struct record *rec, u64 time)
{
	if (record__is_from_kernel(rec))
		machine->nr_forgettings_due = 2;
	switch (rec->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return machine__apply_mmap(machine, rec, time);
	case PERF_RECORD_COMM:
		return machine__apply_comm(machine, rec, time);
	case PERF_RECORD_FORK:
		return machine__apply_fork(machine, rec);
	case PERF_RECORD_EXIT:
		return machine__apply_exit(machine, rec);
	case PERF_RECORD_KSYMBOL:
		return machine__apply_ksymbol(machine, rec);
	case PERF_RECORD_CGROUP:
		return machine__apply_cgroup(machine, rec);
	case USER_RECORD_HEADER_BUILD_ID:
		if (!machine__expect_build_ids(machine, cursor__over(rec->data, rec->size)))
			return record__error(rec, "too short for its fields");
		return NULL;
	default:
		return NULL;
	}
}

struct error *machine__new(const struct symbol_config *config, struct log *log, struct machine **machine)
{
	struct objects *objects;
	struct machine *self;

	TRY(objects__new(config, log, &objects));
	self = xnew(struct machine);
	refcnt__init(&self->refcnt, "machine");
	self->objects = objects;
	self->kernel_maps = maps__new();
	self->nr_exited_limit = 2 * NR_EXITED_KEPT;
	machine__name_thread(self, machine__add_thread(self, 0, 0, maps__new()), IDLE_NAME);
	*machine = self;
	return NULL;
}

void machine__put(struct machine *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	vec__for_each(thread, &self->exited)
		thread__put(*thread);
	vec__exit(&self->exited);
	intmap__for_each(entry, &self->threads)
		thread__put(entry->value);
	intmap__exit(&self->threads);
	intmap__exit(&self->cgroups);
	vec__for_each(map, &self->latest_maps)
		map__put(*map);
	vec__exit(&self->latest_maps);
	maps__put(self->kernel_maps);
	objects__delete(self->objects);
	strpool__exit(&self->names);
	free(self);
}
