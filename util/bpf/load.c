// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/load.h"

#ifdef HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/bpf/raw-btf.h"

#define TYPED_TRACEPOINT "tp_btf/"

struct loaded_bpf {
	struct bpf_object *object;
	VEC(struct bpf_link *) links;
};

static struct bpf_map *loaded_bpf__map(const struct loaded_bpf *bpf, const char *name)
{
	return bpf_object__find_map_by_name(bpf->object, name);
}

/* ---- Keeping libbpf from reading all of the kernel's types ---- */

/*
 * It would read them to find a typed tracepoint, and cannot be told the id. It does not if the target is
 * another program. So the id goes in as that program's descriptor, and is put in its place on the way to the
 * kernel.
 */
static bool aim_at_tracepoint(struct bpf_program *program, const struct raw_btf *btf)
{
	const char *name = bpf_program__section_name(program) + strlen(TYPED_TRACEPOINT);
	u32 id = raw_btf__find_tracepoint(btf, name);

	return !bpf_program__set_attach_target(program, (int)id, id ? NULL : name);
}

static int correct_aim(struct bpf_program *program __maybe_unused, struct bpf_prog_load_opts *options,
		       long cookie __maybe_unused)
{
	if (options->attach_prog_fd)
		options->attach_btf_id = options->attach_prog_fd;
	options->attach_prog_fd = 0;
	return 0;
}

static int attach_to_tracepoint(const struct bpf_program *program, long cookie __maybe_unused,
				struct bpf_link **link)
{
	*link = bpf_program__attach_trace(program);
	return *link ? 0 : -errno;
}

static void set_up_libbpf(void)
{
	const struct libbpf_prog_handler_opts hooks = { .sz = sizeof(hooks),
							.prog_prepare_load_fn = correct_aim,
							.prog_attach_fn = attach_to_tracepoint };

	if (!getenv("PERF_DEBUG_BPF"))
		libbpf_set_print(NULL);
	libbpf_register_prog_handler(TYPED_TRACEPOINT, BPF_PROG_TYPE_TRACING, BPF_TRACE_RAW_TP, &hooks);
}

/* What follows three underscores in a name only tells an object's variants of one type apart. */
static void list_type_names(const struct bpf_object_file *file, string_vec *names)
{
	struct bpf_object *object = bpf_object__open_mem(file->data, file->size, NULL);
	const struct btf *btf = object ? bpf_object__btf(object) : NULL;

	for (u32 id = 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name = btf__name_by_offset(btf, type->name_off), *variant = strstr(name, "___");

		if (*name && (btf_is_composite(type) || btf_is_any_enum(type) || btf_is_typedef(type)))
			vec__push(names, xstrndup(name, variant ? (size_t)(variant - name) : strlen(name)));
	}
	bpf_object__close(object);
}

/* Returns the path of a file with the kernel's types of the object's names, good while `fd` is open; or NULL.
 */
static char *make_excerpt(const struct raw_btf *btf, const struct bpf_object_file *file, int *fd)
{
	string_vec names __cleanup(string_vec__exit) = {};
	struct outbuf excerpt __outbuf = {};
	char *path __free = NULL;

	list_type_names(file, &names);
	raw_btf__write_excerpt(btf, &names, &excerpt);
	*fd = memfd_create("btf", MFD_CLOEXEC);
	if (*fd < 0 || file__write_all(*fd, excerpt.data, excerpt.len))
		return NULL;
	path = xasprintf("/proc/self/fd/%d", *fd);
	return access(path, R_OK) ? NULL : take(path);
}

/* Where there can be no excerpt, libbpf does it all. */
static bool loaded_bpf__open(struct loaded_bpf *bpf, const struct bpf_object_file *file, int *excerpt_fd)
{
	struct raw_btf btf __cleanup(raw_btf__exit) = {};
	char *path __free =
		raw_btf__open(&btf, KERNEL_BTF_PATH) ? make_excerpt(&btf, file, excerpt_fd) : NULL;
	const struct bpf_object_open_opts options = { .sz = sizeof(options), .btf_custom_path = path };
	struct bpf_program *program = NULL;

	bpf->object = bpf_object__open_mem(file->data, file->size, &options);
	if (!bpf->object)
		return false;
	while ((program = bpf_object__next_program(bpf->object, program))) {
		if (text__starts_with(bpf_program__section_name(program), TYPED_TRACEPOINT) &&
		    !aim_at_tracepoint(program, &btf))
			return false;
	}
	return true;
}

/* ---- Loading ---- */

/* Returns whether it worked, and otherwise leaves an errno. */
static bool loaded_bpf__load(struct loaded_bpf *bpf, const struct bpf_load_config *config)
{
	int excerpt_fd __close = -1;

	if (!loaded_bpf__open(bpf, &config->object, &excerpt_fd))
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
	if (access(KERNEL_BTF_PATH, F_OK))
		return error__hint(err, "It needs a kernel built with CONFIG_DEBUG_INFO_BTF.");
	return error__hint(err,
			   "This kernel has what it needs, but may refuse what this perf's clang made of it. "
			   "PERF_DEBUG_BPF=1 shows the verifier's log.");
}

struct error *loaded_bpf__new(const struct bpf_load_config *config, struct loaded_bpf **bpf)
{
	struct loaded_bpf *self __cleanup(loaded_bpf__deletep) = xnew(struct loaded_bpf);
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, set_up_libbpf);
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
