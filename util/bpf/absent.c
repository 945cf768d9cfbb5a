// SPDX-License-Identifier: GPL-2.0
/* This folder in a build without libbpf. Nothing can be loaded, so the rest has nothing to work on. */
#include "util/bpf/rings.h"

#ifndef HAVE_LIBBPF

#pragma GCC diagnostic ignored "-Wunused-parameter"

static struct error *libbpf_is_absent(void)
{
	return error__hint(error__new("this perf was built without libbpf"),
			   "Build it with libbpf-dev and clang.");
}

struct error *loaded_bpf__new(const struct bpf_load_config *config, struct loaded_bpf **bpf)
{
	return libbpf_is_absent();
}

void loaded_bpf__delete(struct loaded_bpf *bpf)
{
}

struct error *loaded_bpf__store(struct loaded_bpf *bpf, const char *map, const void *key, const void *value)
{
	return libbpf_is_absent();
}

bool loaded_bpf__look_up(const struct loaded_bpf *bpf, const char *map, const void *key, void *value)
{
	return false;
}

bool loaded_bpf__next_key(const struct loaded_bpf *bpf, const char *map, const void *key, void *next)
{
	return false;
}

struct error *loaded_bpf__attach(struct loaded_bpf *bpf, const char *program)
{
	return libbpf_is_absent();
}

struct error *loaded_bpf__iterate(struct loaded_bpf *bpf, const char *program, struct outbuf *out)
{
	return libbpf_is_absent();
}

void loaded_bpf__detach(struct loaded_bpf *bpf)
{
}

u64 loaded_bpf__nr_skipped(const struct loaded_bpf *bpf)
{
	return 0;
}

struct error *bpf_rings__add(struct bpf_rings *rings, const struct loaded_bpf *bpf, const char *map,
			     size_t size)
{
	return libbpf_is_absent();
}

void bpf_rings__exit(struct bpf_rings *rings)
{
}

void bpf_rings__clear_wakeups(struct bpf_rings *rings)
{
}

enum bpf_ring_state bpf_rings__read(struct bpf_rings *rings, size_t index)
{
	return BPF_RING_WAS_EMPTY;
}

#endif
