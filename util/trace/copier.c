// SPDX-License-Identifier: GPL-2.0
#include "util/trace/copier.h"

#ifdef HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/embed.h"

DECLARE_EMBEDDED(syscalls_bpf_o);

struct copier {
	struct bpf_object *object;
	VEC(struct bpf_link *) links;
	bool is_reporting;
};

DEFINE_CLEANUP(struct copier, copier__delete)

static struct bpf_map *copier__map(const struct copier *copier, const char *name)
{
	return bpf_object__find_map_by_name(copier->object, name);
}

static struct bpf_map *copier__lane(const struct copier *copier, u32 index)
{
	char name[sizeof("lane4294967295")];

	snprintf(name, sizeof(name), "lane%u", index);
	return copier__map(copier, name);
}

/* Returns whether it worked, and otherwise leaves an errno. */
static bool copier__load(struct copier *copier, const struct bpf_settings *settings, u32 lane_size)
{
	copier->object = bpf_object__open_mem(EMBEDDED(syscalls_bpf_o), EMBEDDED_SIZE(syscalls_bpf_o), NULL);
	if (!copier->object)
		return false;
	for (u32 i = 0; i < MAX_LANES; i++)
		bpf_map__set_max_entries(copier__lane(copier, i),
					 i < settings->nr_lanes ? lane_size : (u32)getpagesize());
	return !bpf_map__set_initial_value(copier__map(copier, ".rodata"), settings, sizeof(*settings)) &&
	       !bpf_object__load(copier->object);
}

struct error *copier__new(const struct bpf_settings *settings, u32 lane_size, struct copier **copier)
{
	struct copier *self __cleanup(copier__deletep) = xnew(struct copier);

	/* Its failures are explained here. Whoever works on the program can ask for the verifier's log. */
	if (!getenv("PERF_DEBUG_BPF"))
		libbpf_set_print(NULL);
	if (!copier__load(self, settings, lane_size))
		return error__hint(error__from_errno(errno, "the BPF program cannot be loaded"), "%s",
				   errno == EPERM ?
					   "It needs root, or CAP_BPF and CAP_PERFMON." :
					   "It needs Linux 5.13 or later, built with CONFIG_DEBUG_INFO_BTF.");
	*copier = take(self);
	return NULL;
}

/* The last to be attached goes first, so that here too an entry is not seen without its exit. */
void copier__stop(struct copier *copier)
{
	while (copier->links.nr)
		bpf_link__destroy(copier->links.at[--copier->links.nr]);
}

void copier__delete(struct copier *copier)
{
	if (!copier)
		return;
	copier__stop(copier);
	vec__exit(&copier->links);
	bpf_object__close(copier->object);
	free(copier);
}

static struct error *copier__store(struct copier *copier, const char *map, u32 key, const void *value)
{
	if (bpf_map_update_elem(bpf_map__fd(copier__map(copier, map)), &key, value, BPF_ANY))
		return error__from_errno(errno, "cannot fill the BPF map '%s'", map);
	return NULL;
}

struct error *copier__name_task(struct copier *copier, u32 tid, enum task_scope scope)
{
	return copier__store(copier, "named_tasks", tid, &(u8){ scope });
}

struct error *copier__set_cgroup(struct copier *copier, int cgroup_fd)
{
	return copier__store(copier, "cgroup", 0, &cgroup_fd);
}

struct error *copier__set_output(struct copier *copier, bool for_exits, const struct event_fd *event)
{
	return copier__store(copier, for_exits ? "exits" : "entries", event->cpu, &event->fd);
}

int copier__lane_fd(const struct copier *copier, u32 index)
{
	return bpf_map__fd(copier__lane(copier, index));
}

u32 copier__nr_lost(const struct copier *copier, u32 lane)
{
	u32 nr = 0;

	bpf_map_lookup_elem(bpf_map__fd(copier__map(copier, "lane_losses")), &lane, &nr);
	return nr;
}

static struct error *copier__attach(struct copier *copier, const char *program)
{
	struct bpf_link *link =
		bpf_program__attach(bpf_object__find_program_by_name(copier->object, program));

	if (!link)
		return error__hint(error__from_errno(errno, "cannot attach the BPF program"),
				   "--no-bpf traces without it.");
	vec__push(&copier->links, link);
	return NULL;
}

struct error *copier__follow_forks(struct copier *copier)
{
	return copier__attach(copier, "follow_fork");
}

/* In this order, no task is seen to enter a call whose exit goes unseen. */
struct error *copier__report_calls(struct copier *copier)
{
	if (copier->is_reporting)
		return NULL;
	copier->is_reporting = true;
	TRY(copier__attach(copier, "report_exit"));
	return copier__attach(copier, "report_entry");
}

u64 copier__nr_skipped(const struct copier *copier)
{
	struct bpf_program *program = NULL;
	u64 total = 0;

	while ((program = bpf_object__next_program(copier->object, program))) {
		struct bpf_prog_info info = {};
		u32 size = sizeof(info);

		if (!bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size))
			total += info.recursion_misses;
	}
	return total;
}

#else

struct error *copier__new(const struct bpf_settings *settings __maybe_unused, u32 lane_size __maybe_unused,
			  struct copier **copier __maybe_unused)
{
	return error__hint(error__new("this perf was built without libbpf"),
			   "Build it with libbpf-dev and clang.");
}

/* There is never a copier to pass to the rest. */

void copier__delete(struct copier *copier __maybe_unused)
{
}

struct error *copier__name_task(struct copier *copier __maybe_unused, u32 tid __maybe_unused,
				enum task_scope scope __maybe_unused)
{
	return NULL;
}

struct error *copier__set_cgroup(struct copier *copier __maybe_unused, int cgroup_fd __maybe_unused)
{
	return NULL;
}

struct error *copier__set_output(struct copier *copier __maybe_unused, bool for_exits __maybe_unused,
				 const struct event_fd *event __maybe_unused)
{
	return NULL;
}

int copier__lane_fd(const struct copier *copier __maybe_unused, u32 index __maybe_unused)
{
	return -1;
}

u32 copier__nr_lost(const struct copier *copier __maybe_unused, u32 lane __maybe_unused)
{
	return 0;
}

struct error *copier__follow_forks(struct copier *copier __maybe_unused)
{
	return NULL;
}

struct error *copier__report_calls(struct copier *copier __maybe_unused)
{
	return NULL;
}

void copier__stop(struct copier *copier __maybe_unused)
{
}

u64 copier__nr_skipped(const struct copier *copier __maybe_unused)
{
	return 0;
}

#endif
