// SPDX-License-Identifier: GPL-2.0
#include "util/scripting/database.h"

#include "util/scripting/sample-numbers.h"
#include "util/session/named-frames.h"
#include "util/ui/script/sample-words.h"

#define MACHINE_ROW 1

/* One name of one thread. */
struct comm_row {
	u64 id; /* 0 until it is exported */
	const char *name;
	u64 time;
	bool is_exec;
};

/* Its process goes by the name that the last exec gave it, or else by its first. */
struct thread_row {
	u64 id;
	struct comm_row *current, *process_name;
	u64 linked_comm; /* the last name of its process that it was linked to */
	struct call_stack calls;
};

struct object_row {
	u64 id;
	struct intmap symbols; /* rows, by the address of the symbol, or of an inlined function's name */
	struct intmap unnamed; /* rows, by offset */
};

struct database {
	struct interpreter *python;
	struct error *failure; /* the first; no handler is called after it */
	bool exports_callchains, exports_calls, has_machine;
	struct arena arena;

	u64_vec events;			  /* rows, by index */
	VEC(struct thread_row *) threads; /* by serial */
	VEC(struct object_row) objects;	  /* by id */
	struct prefix_tree paths;	  /* of places; a node's id is its row */
	struct intmap places;		  /* ids, by a symbol's row or an address */
	struct call_tables call_tables;
	u64 nr_events, nr_threads, nr_comms, nr_links, nr_objects, nr_symbols, nr_samples, nr_switches;
};

/* A place in the code, as a sample's row has it. */
struct place_row {
	u64 object, symbol, offset;
};

/* ---- Calling the script ---- */

#define ADD_ROW(db, table, ...) \
	((db)->failure = (db)->failure ?: interpreter__call((db)->python, table, __VA_ARGS__))

#define ADD_NUMBERS(db, table, ...)                                    \
	database__add_numbers(db, table, (const u64[]){ __VA_ARGS__ }, \
			      sizeof((const u64[]){ __VA_ARGS__ }) / sizeof(u64))

/* Databases have no unsigned integers, so the kernel's addresses are negative. */
static void database__add_numbers(struct database *db, const char *table, const u64 *numbers, size_t nr)
{
	PyObject *handler = db->failure ? NULL : py__if_handler(interpreter__global(db->python, table)), *row;

	if (!handler)
		return;
	row = py__made(py.PyTuple_New((ssize_t)nr));
	for (size_t i = 0; i < nr; i++)
		py.PyTuple_SetItem(row, (ssize_t)i, py__signed((s64)numbers[i]));
	db->failure = interpreter__invoke(db->python, handler, row);
}

static u64 row_in(const struct intmap *rows, u64 key)
{
	return (uintptr_t)intmap__find(rows, key);
}

static u64 set_row(struct intmap *rows, u64 key, u64 id)
{
	intmap__set(rows, key, (void *)(uintptr_t)id);
	return id;
}

/* ---- Threads and their names ---- */

static struct thread_row *database__thread(struct database *db, const struct thread *thread)
{
	struct thread_row **row = vec__slot(&db->threads, thread->serial);

	if (!*row) {
		*row = arena__new(&db->arena, struct thread_row);
		(*row)->calls.owner = *row;
	}
	return *row;
}

static void database__rename(struct database *db, struct thread_row *row, struct comm_row comm)
{
	row->current = arena__memdup(&db->arena, &comm, sizeof(comm));
	if (comm.is_exec || !row->process_name)
		row->process_name = row->current;
}

struct error *database__note_comm(struct database *db, const struct record *rec, const struct sample *id)
{
	const struct thread *thread;
	struct comm_record comm;
	struct thread_row *row;

	TRY(comm_record__parse(&comm, rec));
	thread = machine__thread(db->python->host.session->machine, comm.pid, comm.tid);
	row = database__thread(db, thread);
	if (comm.exec)
		call_stack__flush(&row->calls, &db->call_tables);
	database__rename(db, row,
			 (struct comm_row){ .name = thread->comm, .time = id->time, .is_exec = comm.exec });
	return take(db->failure);
}

struct error *database__note_fork(struct database *db, const struct record *rec, const struct sample *id)
{
	const struct thread *child;
	struct thread_row *row;
	struct task_record task;

	TRY(task_record__parse(&task, rec));
	child = machine__thread(db->python->host.session->machine, task.pid, task.tid);
	row = database__thread(db, child);
	if (!row->current && !task.already_running)
		database__rename(db, row, (struct comm_row){ .name = child->comm, .time = id->time });
	return NULL;
}

static void database__export_comm(struct database *db, struct comm_row *comm, const struct thread_row *owner)
{
	if (comm->id)
		return;
	comm->id = ++db->nr_comms;
	ADD_ROW(db, "comm_table", "(LsLLi)", (long long)comm->id, comm->name, (long long)owner->id,
		(long long)comm->time, comm->is_exec);
}

/* Exports a thread with its process and their names. Its `linked_comm` is then that of its process. */
static struct thread_row *database__export_thread(struct database *db, const struct thread *thread)
{
	struct thread_row *row = database__thread(db, thread), *leader = row;

	if (!db->has_machine)
		ADD_ROW(db, "machine_table", "(iis)", MACHINE_ROW, -1, "");
	db->has_machine = true;
	if (thread->pid != thread->tid && thread->pid >= 0) {
		const struct thread *main =
			machine__thread(db->python->host.session->machine, thread->pid, thread->pid);

		if (main->pid == main->tid)
			leader = database__export_thread(db, main);
	}
	if (!row->current)
		database__rename(db, row, (struct comm_row){ .name = thread->comm });
	if (!row->id) {
		row->id = ++db->nr_threads;
		ADD_NUMBERS(db, "thread_table", row->id, MACHINE_ROW, leader->id, (s64)thread->pid,
			    (s64)thread->tid);
	}

	database__export_comm(db, leader->process_name, leader);
	if (row->linked_comm != leader->process_name->id) {
		call_stack__flush(&row->calls, &db->call_tables);
		row->linked_comm = leader->process_name->id;
		db->nr_links++;
		ADD_NUMBERS(db, "comm_thread_table", db->nr_links, row->linked_comm, row->id);
	}
	database__export_comm(db, row->current, row);
	return row;
}

/* A task that the recording has no name for was not profiled, and has no rows. */
static const struct thread *database__profiled_thread(const struct database *db, s32 tid)
{
	const struct thread *thread = machine__find_thread(db->python->host.session->machine, tid);

	return thread && (thread->has_comm || thread->own_comm) ? thread : NULL;
}

struct error *database__add_switch(struct database *db, const struct switch_record *change,
				   const struct sample *id)
{
	const struct thread *own = database__profiled_thread(db, id->tid),
			    *other = database__profiled_thread(db, change->other_tid);
	const struct thread_row none = {}, *rows[2];

	if ((!own || !own->tid) && (!other || !other->tid))
		return NULL;
	rows[!change->out] = own ? database__export_thread(db, own) : &none;
	rows[change->out] = other ? database__export_thread(db, other) : &none;
	db->nr_switches++;
	ADD_NUMBERS(db, "context_switch_table", db->nr_switches, MACHINE_ROW, id->time, (s64)id->cpu,
		    rows[0]->id, rows[0]->linked_comm, rows[1]->id, rows[1]->linked_comm,
		    change->out | change->preempted << 1);
	return take(db->failure);
}

/* ---- Objects, symbols and paths ---- */

/* `name` is that of an inlined function, or NULL. An address without a symbol gets one of its own. */
static struct place_row database__export_place(struct database *db, struct frames *frames, u32 id,
					       const char *name)
{
	const struct frame *frame = frames__frame(frames, id);
	const struct symbol *symbol = frames__symbol(frames, frame->location);
	struct place_row place = {};
	struct object_row *object;
	struct symbol unnamed;
	struct intmap *rows;
	u64 offset, key;

	if (!frame->map)
		return place;
	object = vec__slot(&db->objects, frame->map->object->id);
	if (!object->id) {
		struct object *file = frame->map->object;

		object->id = ++db->nr_objects;
		ADD_ROW(db, "dso_table", "(Lisss)", (long long)object->id, MACHINE_ROW, file->short_name,
			file->name, object__shown_build_id(file).hex);
	}

	offset = map__offset(frame->map, frame__shown_address(frame));
	unnamed = (struct symbol){ .start = offset, .end = offset, .name = "unknown" };
	rows = symbol ? &object->symbols : &object->unnamed;
	key = !symbol ? offset : name ? (uintptr_t)name : (uintptr_t)symbol;
	symbol = symbol ?: &unnamed;
	place = (struct place_row){ object->id, row_in(rows, key), offset - symbol->start };
	if (!place.symbol) {
		place.symbol = set_row(rows, key, ++db->nr_symbols);
		ADD_ROW(db, "symbol_table", "(LLLLis)", (long long)place.symbol, (long long)object->id,
			(long long)symbol->start, (long long)symbol->end, symbol->binding,
			name ?: symbol->name);
	}
	return place;
}

static u64 database__path(struct call_tables *tables, u64 parent, struct code_place place)
{
	struct database *db = container_of(tables, struct database, call_tables);
	u64 key = place.symbol ?: place.address ^ BIT(62); /* which no row is, and no address has */
	u32 place_id = row_in(&db->places, key) ?: set_row(&db->places, key, db->places.nr + 1);
	size_t nr_known = db->paths.nodes.nr;
	u32 path = prefix_tree__child(&db->paths, parent, place_id);

	if (path >= nr_known)
		ADD_NUMBERS(db, "call_path_table", path, parent, place.symbol,
			    place.symbol ? 0 : place.address);
	return path;
}

static u64 database__export_callchain(struct database *db, const struct resolved_sample *resolved)
{
	struct naming naming = { .inlines = !db->python->host.script->no_inline };
	VEC(struct code_place) places __cleanup(vec__exit) = {};
	u64 path = 0;

	vec__add(&places);
	for (u32 i = resolved->chain_length; i--;) {
		struct named_frames names = frames__name(resolved->frames, resolved->chain[i], naming);
		u64 address = frame__shown_address(frames__frame(resolved->frames, resolved->chain[i]));

		for (u32 level = names.nr; level--;) {
			struct named_frame named = named_frames__at(&names, level);
			struct place_row row =
				database__export_place(db, resolved->frames, resolved->chain[i],
						       named.is_inlined ? named.name : NULL);

			vec__push(&places, (struct code_place){ row.symbol, address });
		}
	}
	vec__for_each(place, &places)
		path = database__path(&db->call_tables, path, *place);
	return path;
}

static void database__add_call(struct call_tables *tables, const struct traced_call *call, void *owner)
{
	const struct thread_row *thread = owner;

	ADD_NUMBERS(container_of(tables, struct database, call_tables), "call_return_table", call->id,
		    thread->id, thread->linked_comm, call->path, call->call_time, call->return_time,
		    call->work.nr_branches, call->call_sample, call->return_sample, call->parent_path,
		    call->flags, call->parent_id, call->work.nr_instructions, call->work.nr_cycles);
}

/* ---- Samples ---- */

static u64 database__export_event(struct database *db, const struct evsel *evsel)
{
	u64 *id = vec__slot(&db->events, evsel->index);

	if (!*id) {
		*id = ++db->nr_events;
		ADD_ROW(db, "evsel_table", "(Ls)", (long long)*id, evsel->name);
	}
	return *id;
}

struct error *database__add_sample(struct database *db, const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct sample_numbers numbers = sample_numbers__of(resolved);
	u64 event = database__export_event(db, sample->evsel), id = ++db->nr_samples, path = 0;
	struct thread_row *thread = database__export_thread(db, resolved->task->thread);
	struct place_row from = database__export_place(db, resolved->frames, resolved->leaf, NULL), to = {};

	if (db->exports_callchains && evsel__has_callers(sample->evsel))
		path = database__export_callchain(db, resolved);
	if (evsel__addr_has_symbol(sample->evsel))
		to = database__export_place(db, resolved->frames,
					    resolved_sample__frame_at(resolved, sample->addr), NULL);
	if (db->exports_calls && resolved->traced && evsel__traces_branches(sample->evsel))
		call_stack__take(&thread->calls,
				 &(struct traced_branch){ id,
							  sample->time,
							  numbers.flags,
							  resolved->traced->insn_len,
							  { from.symbol, sample->ip },
							  { to.symbol, sample->addr },
							  numbers.nr_instructions,
							  numbers.nr_cycles },
				 &db->call_tables);

	ADD_NUMBERS(db, "sample_table", id, event, MACHINE_ROW, thread->id, thread->linked_comm, from.object,
		    from.symbol, from.offset, sample->ip, sample->time, (s64)sample->cpu, to.object,
		    to.symbol, to.offset, sample->addr, sample->period, numbers.weight, numbers.transaction,
		    numbers.data_src, numbers.flags & ~BRANCH_IN_TX, !!(numbers.flags & BRANCH_IN_TX), path,
		    numbers.nr_instructions, numbers.nr_cycles, numbers.flags, numbers.id, numbers.stream_id,
		    numbers.ins_lat);
	if (sample->evsel->attr.type == EVENT_TYPE_SYNTH) {
		PyObject *data __py = py__bytes(sample->raw.data, sample->raw.size);

		ADD_ROW(db, "synth_data", "(LLO)", (long long)id, (long long)sample->evsel->attr.config,
			data);
	}
	return take(db->failure);
}

/* ---- The whole ---- */

struct error *database__begin(struct database *db)
{
	enum {
		JUMP = BRANCH_TAKEN,
		CALL = JUMP | BRANCH_CALL,
		RETURN = JUMP | BRANCH_RETURN,
		VM_ENTRY = 1 << 11,
		VM_EXIT = 1 << 12
	};
	static const struct {
		u32 flags;
		const char *name;
	} kinds[] = {
		{ 0, "no branch" },
		{ CALL, "call" },
		{ RETURN, "return" },
		{ JUMP | BRANCH_CONDITIONAL, "conditional jump" },
		{ JUMP, "unconditional jump" },
		{ CALL | BRANCH_INTERRUPT, "software interrupt" },
		{ RETURN | BRANCH_INTERRUPT, "return from interrupt" },
		{ CALL | BRANCH_SYSTEM, "system call" },
		{ RETURN | BRANCH_SYSTEM, "return from system call" },
		{ JUMP | BRANCH_ASYNC, "asynchronous branch" },
		{ CALL | BRANCH_ASYNC | BRANCH_INTERRUPT, "hardware interrupt" },
		{ JUMP | BRANCH_TX_ABORT, "transaction abort" },
		{ JUMP | BRANCH_TRACE_BEGIN, "trace begin" },
		{ JUMP | BRANCH_TRACE_END, "trace end" },
		{ CALL | VM_ENTRY, "vm entry" },
		{ CALL | VM_EXIT, "vm exit" },
	};

	array__for_each(kind, kinds)
		ADD_ROW(db, "branch_type_table", "(Is)", kind->flags, kind->name);
	array__for_each(kind, kinds) {
		char *begins __free = xasprintf("trace begin / %s", kind->name);
		char *ends __free = xasprintf("%s / trace end", kind->name);

		if (kind->flags == JUMP || (kind->flags & (BRANCH_TRACE_BEGIN | BRANCH_TRACE_END)))
			continue;
		ADD_ROW(db, "branch_type_table", "(Is)", kind->flags | BRANCH_TRACE_BEGIN, begins);
		ADD_ROW(db, "branch_type_table", "(Is)", kind->flags | BRANCH_TRACE_END, ends);
	}
	return take(db->failure);
}

struct error *database__end(struct database *db)
{
	vec__for_each(thread, &db->threads) {
		if (*thread)
			call_stack__flush(&(*thread)->calls, &db->call_tables);
	}
	return take(db->failure);
}

struct database *database__new(struct interpreter *python, bool exports_callchains, bool exports_calls)
{
	struct database *db = xnew(struct database);

	db->python = python;
	db->exports_callchains = exports_callchains;
	db->exports_calls = exports_calls;
	db->call_tables = (struct call_tables){ database__path, database__add_call };
	prefix_tree__init(&db->paths);
	return db;
}

void database__delete(struct database *db)
{
	if (!db)
		return;
	vec__for_each(thread, &db->threads) {
		if (*thread)
			vec__exit(&(*thread)->calls.calls);
	}
	vec__for_each(object, &db->objects) {
		intmap__exit(&object->symbols);
		intmap__exit(&object->unnamed);
	}
	vec__exit(&db->events);
	vec__exit(&db->threads);
	vec__exit(&db->objects);
	intmap__exit(&db->places);
	prefix_tree__exit(&db->paths);
	arena__exit(&db->arena);
	free(db);
}
