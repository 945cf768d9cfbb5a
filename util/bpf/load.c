// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/load.h"

#ifdef HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/vec.h"

struct loaded_bpf {
	struct bpf_object *object;
	VEC(struct bpf_link *) links;
};

static struct bpf_map *loaded_bpf__map(const struct loaded_bpf *bpf, const char *name)
{
	return bpf_object__find_map_by_name(bpf->object, name);
}

/* Returns whether it worked, and otherwise leaves an errno. */
static bool loaded_bpf__load(struct loaded_bpf *bpf, const struct bpf_load_config *config)
{
	bpf->object = bpf_object__open_mem(config->object.data, config->object.size, NULL);
	if (!bpf->object)
		return false;
	for (size_t i = 0; i < config->nr_sizes; i++)
		bpf_map__set_max_entries(loaded_bpf__map(bpf, config->sizes[i].map),
					 config->sizes[i].max_entries);
	if (config->constants && bpf_map__set_initial_value(loaded_bpf__map(bpf, ".rodata"),
							    config->constants, config->constants_size))
		return false;
	return !bpf_object__load(bpf->object);
}

/* Distributions add features to old kernels, so the release is looked at only once loading has failed. */
static struct error *explain_refusal(const struct bpf_load_config *config, int errnum)
{
	struct error *err = error__from_errno(errnum, "the BPF program cannot be loaded");
	struct utsname system = {};

	uname(&system);
	if (errnum == EPERM)
		return error__hint(err, "It needs root, or CAP_BPF and CAP_PERFMON.");
	if (strverscmp(system.release, config->oldest_kernel) < 0)
		return error__hint(err, "It needs Linux %s or later.", config->oldest_kernel);
	if (access("/sys/kernel/btf/vmlinux", F_OK))
		return error__hint(err, "It needs a kernel built with CONFIG_DEBUG_INFO_BTF.");
	return error__hint(err,
			   "This kernel has what it needs, but may refuse what this perf's clang made of it. "
			   "PERF_DEBUG_BPF=1 shows the verifier's log.");
}

struct error *loaded_bpf__new(const struct bpf_load_config *config, struct loaded_bpf **bpf)
{
	struct loaded_bpf *self __cleanup(loaded_bpf__deletep) = xnew(struct loaded_bpf);

	if (!getenv("PERF_DEBUG_BPF"))
		libbpf_set_print(NULL);
	if (!loaded_bpf__load(self, config))
		return explain_refusal(config, errno);
	*bpf = take(self);
	return NULL;
}

void loaded_bpf__delete(struct loaded_bpf *bpf)
{
	if (!bpf)
		return;
	loaded_bpf__detach(bpf);
	vec__exit(&bpf->links);
	bpf_object__close(bpf->object);
	free(bpf);
}

int loaded_bpf__map_fd(const struct loaded_bpf *bpf, const char *map)
{
	return bpf_map__fd(loaded_bpf__map(bpf, map));
}

struct error *loaded_bpf__store(struct loaded_bpf *bpf, const char *map, const void *key, const void *value)
{
	if (bpf_map_update_elem(loaded_bpf__map_fd(bpf, map), key, value, BPF_ANY))
		return error__from_errno(errno, "cannot fill the BPF map '%s'", map);
	return NULL;
}

bool loaded_bpf__look_up(const struct loaded_bpf *bpf, const char *map, const void *key, void *value)
{
	return !bpf_map_lookup_elem(loaded_bpf__map_fd(bpf, map), key, value);
}

bool loaded_bpf__next_key(const struct loaded_bpf *bpf, const char *map, const void *key, void *next)
{
	return !bpf_map_get_next_key(loaded_bpf__map_fd(bpf, map), key, next);
}

struct error *loaded_bpf__attach(struct loaded_bpf *bpf, const char *program)
{
	struct bpf_link *link = bpf_program__attach(bpf_object__find_program_by_name(bpf->object, program));

	if (!link)
		return error__from_errno(errno, "cannot attach the BPF program");
	vec__push(&bpf->links, link);
	return NULL;
}

struct error *loaded_bpf__iterate(struct loaded_bpf *bpf, const char *program, struct outbuf *out)
{
	int fd __close = -1;

	TRY(loaded_bpf__attach(bpf, program));
	fd = bpf_iter_create(bpf_link__fd(vec__last(&bpf->links)));
	if (fd < 0)
		return error__from_errno(errno, "cannot run the BPF iterator");
	return file__read_rest(fd, "the BPF iterator", SIZE_MAX, out);
}

void loaded_bpf__detach(struct loaded_bpf *bpf)
{
	while (bpf->links.nr)
		bpf_link__destroy(bpf->links.at[--bpf->links.nr]);
}

u64 loaded_bpf__nr_skipped(const struct loaded_bpf *bpf)
{
	struct bpf_program *program = NULL;
	u64 total = 0;

	while ((program = bpf_object__next_program(bpf->object, program))) {
		struct bpf_prog_info info = {};
		u32 size = sizeof(info);

		if (!bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size))
			total += info.recursion_misses;
	}
	return total;
}

#endif
