/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Loading BPF programs.
 *
 * The build compiles each NAME.bpf.c into a BPF object file, and embeds that in the binary. A command loads
 * the object with the values of its constants and the sizes of its maps, fills the maps, and then attaches
 * the programs that it wants. Maps and programs go by their names in the source. What the programs send back
 * through ring buffers is read with rings.h.
 *
 *	TRY(loaded_bpf__new(&(struct bpf_load_config){ .object = BPF_OBJECT(locks_bpf_o), ... }, &bpf));
 *	TRY(loaded_bpf__store(bpf, "targets", &tid, &wanted));
 *	TRY(loaded_bpf__attach(bpf, "on_contention"));
 *
 * Programs are relocated against an excerpt of the kernel's types (raw-btf.h), so they cannot ask for a
 *type's id in the kernel, or for the types of modules.
 *
 * This folder is the only one that uses libbpf. In a build without it, loading fails with an error that says
 * so, and callers need no #ifdef. Setting $PERF_DEBUG_BPF shows libbpf's messages and the verifier's log.
 */
#pragma once

#include "lib/embed.h"
#include "lib/outbuf.h"

struct bpf_object_file {
	const void *data;
	size_t size;
};

/* The name is one that DECLARE_EMBEDDED() has declared. */
#ifdef HAVE_LIBBPF
#define BPF_OBJECT(name) ((struct bpf_object_file){ EMBEDDED(name), EMBEDDED_SIZE(name) })
#else
#define BPF_OBJECT(name) ((struct bpf_object_file){})
#endif

struct bpf_map_size {
	const char *map;
	u32 max_entries; /* for a ring buffer, bytes: a power of two, and at least a page */
};

struct bpf_load_config {
	struct bpf_object_file object;
	const void *constants; /* all of the object's `const volatile` variables, or NULL */
	size_t constants_size;
	const struct bpf_map_size *sizes;
	size_t nr_sizes;
	const char *oldest_kernel; /* that the programs run on, such as "5.13" */
};

struct loaded_bpf;

/* Loads the maps and the programs, but runs nothing yet. The error says why this build or machine cannot. */
struct error *loaded_bpf__new(const struct bpf_load_config *config, struct loaded_bpf **bpf) __must_check;
void loaded_bpf__delete(struct loaded_bpf *bpf);
DEFINE_CLEANUP(struct loaded_bpf, loaded_bpf__delete)

int loaded_bpf__map_fd(const struct loaded_bpf *bpf, const char *map);
struct error *loaded_bpf__store(struct loaded_bpf *bpf, const char *map, const void *key, const void *value)
	__must_check;

/* Leaves `value` as it is if the map lacks the key. */
bool loaded_bpf__look_up(const struct loaded_bpf *bpf, const char *map, const void *key, void *value);

/* The key after `key`, or the first for NULL. The two may be one. False at the end. */
bool loaded_bpf__next_key(const struct loaded_bpf *bpf, const char *map, const void *key, void *next);

/* Attaches a program where its SEC() says. */
struct error *loaded_bpf__attach(struct loaded_bpf *bpf, const char *program) __must_check;

/* Runs an iterator, a program with SEC("iter/..."), to its end, and appends what it writes. */
struct error *loaded_bpf__iterate(struct loaded_bpf *bpf, const char *program, struct outbuf *out)
	__must_check;

/* Detaches all programs, the last attached first. A run that has begun is still finished. */
void loaded_bpf__detach(struct loaded_bpf *bpf);

/* How often the kernel did not run a program, since it was already running on that CPU. */
u64 loaded_bpf__nr_skipped(const struct loaded_bpf *bpf);
