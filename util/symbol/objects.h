/* SPDX-License-Identifier: GPL-2.0 */
/* The objects of one machine: each exists once, however many processes map it. */
#pragma once

#include "lib/log.h"
#include "lib/options.h"
#include "util/symbol/jit-dump.h"
#include "util/symbol/jit-files.h"
#include "util/symbol/object.h"

/* Where to look, and how to spell names. All zero is the default. */
struct build_id_cache;

struct symbol_config {
	const struct build_id_cache *cache; /* or NULL */
	const char *symfs;		    /* the root under which the recording's paths lie */
	const char *kallsyms;		    /* a file to take the kernel's symbols from */
	const char *vmlinux;
	bool ignores_vmlinux;
	bool no_demangle, no_kernel_demangle;
};

/* For OPT_INCLUDE(). */
extern const struct option symbol_options[];

struct objects;

/* Fails if the configuration names a file that cannot be read. It and the log must outlive the objects. */
struct error *objects__new(const struct symbol_config *config, struct log *log, struct objects **objects)
	__must_check;
void objects__delete(struct objects *objects);

/*
 * Brackets the time in which other threads look things up. Call both whatever the number of threads.
 *
 * A few records change the answers of an object that exists: a build id or kernel release that comes late,
 * and a new file at the path of an earlier one. `drain` is called first, on the thread that applies the
 * record, and must return only when the lookups for all earlier samples are done.
 *
 * Damage in DWARF shows only when a lookup reaches it, so which thread finds it first is a matter of
 * timing. That warning therefore waits for objects__unshare().
 */
void objects__share(struct objects *objects, void (*drain)(void *context), void *context);
void objects__unshare(struct objects *objects);

/*
 * Call it once, first. Without trust, another user's JIT files and build-id cache are left out, with a
 * warning.
 */
void objects__set_trust(struct objects *objects, bool trusts_any_owner);

/* The recording's kernel release: without a build id, the only way to tell whether it is the running one. */
void objects__set_kernel_release(struct objects *objects, const char *release);

/* When the recording ended, in seconds. A file without a build id is doubted if it is newer. */
void objects__set_recording_time(struct objects *objects, s64 time);

/* Where the recording is, so that the copies that `perf record --kcore` puts beside it are found. */
void objects__set_recording_path(struct objects *objects, const char *path);

/* Notes the build id that a recording gives for a path, before or after the path is mapped. */
void objects__expect(struct objects *objects, const struct build_id_entry *entry);

/* Whether no file can name what it maps. */
bool mmap_record__is_anonymous(const struct mmap_record *mmap);

/* What an MMAP or MMAP2 record maps, for a process or for the kernel. Both return a reference. */
struct object *objects__findnew(struct objects *objects, const struct mmap_record *mmap) __must_check;
struct object *objects__new_ksymbol(struct objects *objects, const struct ksymbol_record *ksymbol)
	__must_check;

/* Takes over a parsed dump, and returns a reference. */
struct object *objects__new_jit_dump(struct objects *objects, const struct jit_file_id *file,
				     struct jit_dump *dump) __must_check;

/* Takes the recording's copies of JIT files from their feature. Returns false if that is damaged. */
bool objects__load_jit_files(struct objects *objects, struct cursor feature);

/* While the objects are shared, this is only to be read. */
struct jit_files *objects__jit_files(struct objects *objects);

struct log *objects__log(const struct objects *objects);

/* By id; NULL past the last. */
struct object *objects__at(const struct objects *objects, u32 id);

/* A new process has this pid, so what it maps is not the earlier one's JIT code. */
void objects__end_jit(struct objects *objects, s32 pid);

/*
 * Deletes the objects to which nobody else has a reference. The others get new ids, and their names move. No
 * lookup may be going on, and none of their results may be used afterwards.
 */
void objects__forget_unused(struct objects *objects);
