/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Private to util/symbol: what has been loaded of an object. Loading goes by steps: the main file, the debug
 * file, the symbols, the DWARF. Each runs once, on the first thread that needs it, and never changes
 * afterwards.
 */
#pragma once

#include "lib/intmap.h"
#include "util/symbol/background.h"
#include "util/symbol/debuginfod.h"
#include "util/symbol/elf-file.h"
#include "util/symbol/kallsyms-index.h"
#include "util/symbol/kcore.h"
#include "util/symbol/objects.h"
#include "util/symbol/once.h"

#define DEBUG_ROOT "/usr/lib/debug"

struct lazy_kallsyms {
	struct once loaded;
	struct kallsyms_index index;
};

/* What is known of the recorded kernel, and the lists that may hold its symbols and its modules'. */
struct kernel {
	struct kernel *older;
	struct build_id build_id;
	char *release;
	struct lazy_kallsyms stored, running;
	struct once running_kcore_opened;
	struct kcore *running_kcore; /* NULL if this is not the running kernel, or it may not be read */
};

/* What the objects of one machine share. */
struct symbol_context {
	struct refcnt refcnt;
	const struct symbol_config *config;
	struct log *log;
	struct background background;
	const char *symfs;	/* "" for none */
	string_vec caches;	/* the build-id caches to look in */
	struct error *distrust; /* why the user's is not among them; or NULL */
	struct strpool strings; /* paths and names */
	struct jit_files jit_files;
	struct intmap fingerprints;    /* as recorded, by fingerprint_key() */
	s64 recording_time;	       /* see objects__set_recording_time(); 0 if unknown */
	struct debuginfod *debuginfod; /* or NULL */
	struct kernel *kernel;	       /* replaced, never changed, when more becomes known */
	atomic_bool is_shared;	       /* see objects__share() */

	/* From `perf record --kcore`; or NULL. */
	char *recorded_kallsyms;
	struct elf_file *recorded_kcore;

	/* The kernel and its modules, for as long as the struct objects lives. */
	pthread_mutex_t kernel_objects_lock;
	VEC(struct object *) kernel_objects;
};

DECLARE_REFCOUNTED(symbol_context)

static inline u64 fingerprint_key(const struct build_id *id, const char *path)
{
	return hash__pair(hash__bytes(id->bytes, id->size), hash__bytes(path, strlen(path)));
}

/* All that the recording says about an object. */
struct object_facts {
	enum object_kind kind;
	const char *path;
	const char *module; /* "[ext4]" */
	struct build_id build_id;
	struct inode_id inode;
	u64 start, len, pgoff;	   /* of its first mapping */
	const char *jit_map;	   /* the file in which a JIT would list its code */
	u64 jit_map_start;	   /* where in that file the lines of this state begin */
	struct jit_dump *jit_dump; /* owned by the state */
	s32 pid;		   /* of the first process to map it */
	bool was_replaced;	   /* another file took its path, and no build id tells the two apart */
	struct kernel *kernel;
};

/* Why something is missing. The warning is held back, so that output does not depend on threads. */
struct object_diagnosis {
	enum object_trouble trouble;
	struct error *warning;
	struct error *doubt; /* of whether the file is the one that ran; it is always shown */
};

struct object_state {
	const struct object *object;
	struct symbol_context *context;
	struct object_facts facts;
	struct object_state *older; /* from before the facts changed; kept for what lookups returned */

	struct once main_sought;
	struct elf_file *main;
	struct object_diagnosis search;

	struct once debug_sought;
	struct elf_file *debug;

	struct once symbols_loaded;
	struct kallsyms_index *kallsyms;    /* has the symbols of the kernel, unless an image does; or NULL */
	const struct symbol_table *symbols; /* otherwise: own_symbols, or a module's part of a kallsyms */
	struct symbol_table own_symbols, stubs;
	u64 bias; /* an offset minus its address, for the kinds whose offsets are not a file's */
	struct elf_file *mini_debug;
	struct arena stub_names;
	struct outbuf text;
	u64 jit_map_end;
	struct object_diagnosis diagnosis;

	struct once source_loaded;
	struct debug_info *source;

	struct {
		pthread_mutex_t lock;
		u64_vec offsets;
		bool has_task;
	} promises; /* see object__promise_lookup() */

	pthread_mutex_t lock; /* guards the next three, and following a JIT's map */
	struct intmap
		shown; /* from a symbol_entry's address to the struct symbol that lookups return for it */
	struct intmap jit_chains; /* by offset */
	struct arena arena;

	atomic_bool has_prefetched_symbols, has_prefetched_source;
	atomic_bool has_warned, has_given_source, has_warned_of_source;
};

/* The newest state. A thread that follows a JIT's map may replace it at any time. */
static inline struct object_state *object__state(const struct object *object)
{
	return __atomic_load_n(&object->state, __ATOMIC_ACQUIRE);
}

static inline void object__set_state(struct object *object, struct object_state *state)
{
	__atomic_store_n(&object->state, state, __ATOMIC_RELEASE);
}

/* objects.c: "[dm_mod]" for ".../dm-mod.ko.xz" or for "[dm_mod]"; NULL for what is not a module. */
char *path__module_name(const char *path) __must_check;

/* object.c. All strings must be the context's. */
struct object *object__new(struct symbol_context *context, const struct object_facts *facts, u32 id)
	__must_check;

/* A state that is to follow the object's newest, but that no lookup sees yet. */
struct object_state *object__new_state(struct object *object, struct symbol_context *context,
				       const struct object_facts *facts) __must_check;

/* Starts afresh from new facts. */
void object__revise(struct object *object, const struct object_facts *facts);

/* Starts afresh, and frees all that was loaded. Not for a jitdump. */
void object__restart(struct object *object);

/* The lookups without their warnings. */
const struct symbol *object_state__find_symbol(struct object_state *state, u64 offset);
const struct source_chain *object_state__find_source(struct object_state *state, u64 offset,
						     enum detail detail);

/* warnings.c: logs or holds what the lookups so far have found wrong. */
void object_state__warn(struct object_state *state);
void object_state__warn_of_overwriting(struct object_state *state);
void object_state__warn_of_damaged_source(struct object_state *state);

/* The DWARF that may describe an offset, and what it calls that offset; or NULL. */
struct debug_info *object_state__source_at(struct object_state *state, u64 offset, u64 *address);

bool object_state__demangles(const struct object_state *state);
bool object_state__offset_to_address(struct object_state *state, u64 offset, u64 *address);

/* prefetch.c: for when the promised lookups are being made, and a second thread would be in the way. */
void object_state__drop_promises(struct object_state *state);

/* load.c: each runs its step if need be. */
struct elf_file *object_state__main_file(struct object_state *state);
struct elf_file *object_state__debug_file(struct object_state *state);
void object_state__load_symbols(struct object_state *state);

/* The file whose segments say where offsets lie: the main one or, lacking that, the debug file. */
const struct elf_file *object_state__layout(struct object_state *state);

/* NULL if there is no DWARF. */
struct debug_info *object_state__source(struct object_state *state);

/* Fills own_symbols from the main file and its debug files, or says why not. */
void object_state__read_elf_symbols(struct object_state *state);

/* search.c: each returns NULL if no file matches. */
struct elf_file *search__main_file(const struct object_state *state, struct object_diagnosis *diagnosis);
struct elf_file *search__shared_file(const struct object_state *state, const struct elf_file *debug);

/* `main` is NULL if the object itself was not found. */
struct elf_file *search__debug_file(const struct symbol_context *context, const char *path,
				    const struct build_id *id, const struct elf_file *main);

/* kernel.c: where the recorded kernel's package has a module, not counting the symfs; or NULL. */
char *object_state__installed_module(const struct object_state *state) __must_check;

/* The recorded one or, failing that, that of the running module. It may be empty. */
struct build_id object_state__module_id(const struct object_state *state);

/* jit.c. A map that grows gets a new state for its new lines, and the older states stay in use. */
void object__follow_jit_map(struct object *object);
void object_state__load_jit(struct object_state *state);
const struct source_chain *object_state__find_jit_source(struct object_state *state, u64 offset);

/* kernel.c */
struct kernel *kernel__new(struct kernel *older, const struct build_id *id, const char *release) __must_check;
void kernel__delete(struct kernel *kernel);
bool kernel__is_running(const struct kernel *kernel);
bool object_state__has_kallsyms(const struct object_state *state);
void object_state__load_kernel(struct object_state *state);
void object_state__load_module(struct object_state *state);

/* Where an offset of the kernel or a module is in the running kernel. False if it is not there, or hidden. */
bool object_state__find_running_address(struct object_state *state, u64 offset, u64 *address);

/* Where each section of a module's file was loaded, by its index; 0 for all but its lasting code. */
void object_state__locate_sections(struct object_state *state, const struct elf_file *file,
				   u64_vec *addresses);
