/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Objects: names, source lines and bytes for the addresses in a recording.
 *
 * An object is something that code is mapped from: a file, the kernel, a module, the vdso or a JIT's
 * memory. objects.h creates them from a recording's records, and this header asks questions of them.
 * Nothing is read until it is asked for, and a file whose build id differs from the recording's is never
 * used. Whatever a lookup returns lives as long as the object, and every name is escaped (lib/escape.h).
 *
 * Lookups take an *offset*. That is the file offset for OBJECT_FILE, OBJECT_VDSO and the OBJECT_ANON of a
 * jitdump, and otherwise the address at the time of the recording. An *address* is what the object's ELF
 * file and its DWARF call the same byte.
 *
 * Any number of threads may call the functions of this header at once, while one other thread goes on
 * using objects.h. Each part of an object is loaded once, by the first thread that needs it; the others wait
 * only if they need the same part. An answer never depends on which lookups came before it, and equal
 * symbols have equal pointers. Two things can change an answer: a record that tells more about an object
 * (see objects__share()), and, in a live session, a JIT that adds to its map.
 *
 * A lookup logs what is wrong with its object, once. Threads that run ahead of one another keep those
 * warnings in order with a struct object_warnings.
 */
#pragma once

#include "lib/refcnt.h"
#include "lib/vec.h"
#include "util/data/sideband.h"

typedef struct Elf Elf;
struct jit_dump;
struct object_state;

enum object_kind {
	OBJECT_FILE,
	OBJECT_VDSO,
	OBJECT_ANON,	/* anonymous memory of one process; executable, it holds JIT code */
	OBJECT_RUNTIME, /* one function of Python, Java or JavaScript, whose offsets are its lines */
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_KSYMBOL, /* one function that the kernel made, such as a BPF program */
};

/* The short name of generated code starts with this. */
#define JIT_OBJECT_NAME "[JIT]"

struct object {
	struct refcnt refcnt;
	u32 id; /* counts from 0, in the order of creation */
	enum object_kind kind;
	const char *path;	  /* as recorded, and not escaped */
	const char *name;	  /* as script prints it: "/usr/lib/libc.so.6", "[kernel.kallsyms]" */
	const char *short_name;	  /* as report prints it: "libc.so.6", "[ext4]", "[JIT] tid 42" */
	struct build_id build_id; /* as recorded; may be empty */
	bool has_file_offsets;
	struct object_state *state;
};

DECLARE_REFCOUNTED(object)

static inline bool object__is_in_kernel(const struct object *object)
{
	return object->kind >= OBJECT_KERNEL;
}

/* Why an object has no symbols, or only some. */
enum object_trouble {
	OBJECT_FINE,
	OBJECT_MISSING,
	OBJECT_REBUILT, /* there is a file, but with another build id */
	OBJECT_DAMAGED,
	OBJECT_STRIPPED, /* only its dynamic symbols are known */
	OBJECT_HIDDEN,	 /* the kernel hides its addresses from this user */
};

enum object_trouble object__trouble(struct object *object);

struct symbol {
	u64 start, end;	      /* offsets */
	const char *raw_name; /* as the object spells it, and not escaped */
	const char *name;     /* demangled; set in every symbol that a lookup returns */
	u8 binding;	      /* STB_LOCAL, STB_GLOBAL or STB_WEAK */
};

/* NULL if there is none. */
const struct symbol *object__find_symbol(struct object *object, u64 offset);

/* How much a caller needs of an offset. Each level includes those before it, and costs more. */
enum detail {
	DETAIL_SYMBOL,
	DETAIL_INLINES, /* the functions of a source chain */
	DETAIL_LINES,	/* their files and lines too */
};

struct source_frame {
	const char *function; /* demangled; NULL if the debug information has no name */
	const char *file;     /* the whole path; NULL if unknown */
	u32 line;
	u32 declared_line; /* tells inlined functions of one plain name apart; 0 if unknown or not needed */
};

/*
 * What `addr2line -i` prints: the innermost inlined function first, and last the function that holds
 * the code. Each frame after the first has the file and line from which the one before it was called.
 */
struct source_chain {
	u32 nr;
	struct source_frame at[];
};

/* NULL without debug information for the offset. Asking again returns the same chain. */
const struct source_chain *object__find_source(struct object *object, u64 offset, enum detail detail);

/* Says that lookups will follow, so that loading can start on another core. Cheap to repeat. */
void object__prefetch(struct object *object, enum detail detail);

/* Says that this very lookup will follow, though not soon. It must, or warnings would depend on threads. */
void object__promise_lookup(struct object *object, u64 offset, enum detail detail);

struct lookup {
	struct object *object;
	u64 offset;
	const struct symbol *symbol;	   /* a result */
	const struct source_chain *source; /* a result, from DETAIL_INLINES on */
};

/* Many lookups, in any order, with the same results as one by one; but on all the cores. */
void lookups__resolve(struct lookup *lookups, size_t nr, enum detail detail);

/*
 * The warnings that one batch of work came upon. A worker holds them back while it resolves the batch, and
 * whoever commits the batches logs them in order. Each warning then comes out once, and where a single
 * thread would have logged it, provided that each worker takes its batches in order. Starts zeroed.
 */
struct object_warnings {
	VEC(struct object_state *) states;
};

/* From now on the calling thread's lookups add their warnings to `held`. With NULL, they log them again. */
void object_warnings__hold(struct object_warnings *held);

/* Logs those that have not come out yet, and leaves the list empty, with nothing to free. */
void object_warnings__log(struct object_warnings *held);

/* Between offsets and the addresses that the object's ELF file uses, through its PT_LOAD segments. */
bool object__offset_to_address(struct object *object, u64 offset, u64 *address);
bool object__address_to_offset(struct object *object, u64 address, u64 *offset);

/* Whether one of those segments has both offsets. */
bool object__is_one_segment(struct object *object, u64 first, u64 last);

/* The object's own bytes at an offset, in place, and how many follow; NULL if they are not to be had. */
const u8 *object__bytes(struct object *object, u64 offset, size_t *available);

/* The dump whose code it is, or NULL. */
const struct jit_dump *object__jit_dump(const struct object *object);

enum object_file { OBJECT_MAIN_FILE, OBJECT_DEBUG_FILE };

/*
 * A handle of the caller's own, since libelf and libdw are not thread-safe; NULL if there is no such
 * file. The caller calls elf_end() before it puts the object.
 */
Elf *object__begin_elf(struct object *object, enum object_file which);
