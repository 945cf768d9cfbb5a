// SPDX-License-Identifier: GPL-2.0
/*
 * perf lock contention -b. The run's own event only describes the kernel, and tells when the target has
 * ended.
 */
#include "lib/file.h"
#include "util/bpf/load.h"
#include "util/event/parse.h"
#include "util/spans/lock/locks.h"

#define INITIAL_PID_NAMESPACE 0xeffffffc

DECLARE_EMBEDDED(locks_bpf_o);

static struct lock_settings lock_config__settings(const struct lock_config *config,
						  const struct target *target)
{
	return (struct lock_settings){
		.keeps_address = config->grouping == BY_ADDRESS || config->locks.nr,
		.keeps_cgroup = config->grouping == BY_CGROUP || config->cgroups.nr,
		.keeps_thread = config->grouping == BY_THREAD,
		.keeps_stack = config->grouping == BY_CALLER || config->functions.nr,
		.blames_owner = config->blames_owner,
		.only_tasks = !target__is_system_wide(target),
		.only_threads = target->tids.nr != 0,
		.only_cpus = target->cpus != NULL,
	};
}

static struct error *load(const struct lock_config *config, const struct capture *capture,
			  struct loaded_bpf **bpf)
{
	const struct lock_settings settings = lock_config__settings(config, &capture->config->target);
	const struct bpf_map_size sizes[] = { { "waits", config->nr_map_entries },
					      { "sums", config->nr_map_entries },
					      { "stacks", config->nr_map_entries },
					      { "tasks", thread_map__nr(&capture->scope.threads) + 1 } };
	const u8 yes = 1;
	struct stat namespace;

	if (settings.only_tasks && !stat("/proc/self/ns/pid", &namespace) &&
	    namespace.st_ino != INITIAL_PID_NAMESPACE)
		return error__hint(error__new("-b cannot tell tasks apart within a pid namespace"),
				   "Use -a, or perf lock record.");
	TRY(loaded_bpf__new(&(struct bpf_load_config){ BPF_OBJECT(locks_bpf_o), &settings, sizeof(settings),
						       sizes, ARRAY_SIZE(sizes), "5.19" },
			    bpf));
	thread_map__for_each(thread, &capture->scope.threads)
		TRY(loaded_bpf__store(*bpf, "tasks", settings.only_threads ? &thread->tid : &thread->pid,
				      &yes));
	cpu_map__for_each(cpu, &capture->scope.cpus)
		TRY(loaded_bpf__store(*bpf, "cpus", cpu, &yes));
	TRY(error__hint(loaded_bpf__attach(*bpf, "on_end"),
			"The tracepoints of contention came with Linux 5.19."));
	return loaded_bpf__attach(*bpf, "on_begin");
}

static u32 intern_stack(struct session *session, const struct loaded_bpf *bpf, s32 id)
{
	u64 addresses[LOCK_STACK_DEPTH] = {};
	u32 ids[LOCK_STACK_DEPTH], nr = 0;

	loaded_bpf__look_up(bpf, "stacks", &id, addresses);
	for (; nr < LOCK_STACK_DEPTH && addresses[nr]; nr++)
		ids[nr] = frames__intern(&session->frames, session->machine->kernel_maps, addresses[nr],
					 PERF_RECORD_MISC_KERNEL, FRAME_EXACT);
	return frames__intern_stack(&session->frames, ids, nr);
}

static void lock_table__add_sums(struct lock_table *table, const struct loaded_bpf *bpf)
{
	struct session *session = table->session;
	struct lock_key key;

	for (bool more = loaded_bpf__next_key(bpf, "sums", NULL, &key); more;
	     more = loaded_bpf__next_key(bpf, "sums", &key, &key)) {
		struct lock_sum sum = {};

		loaded_bpf__look_up(bpf, "sums", &key, &sum);
		sum.comm[sizeof(sum.comm) - 1] = 0;
		lock_table__add(table,
				&(struct lock_waits){
					.address = key.address,
					.cgroup = key.cgroup,
					.flags = key.flags,
					.stack = intern_stack(session, bpf, key.stack),
					.tid = (s32)key.tid,
					.comm = strpool__intern_escaped(&session->machine->names,
									*sum.comm ? sum.comm : "Unknown"),
					.sum = { sum.count, sum.total, sum.min, sum.max } });
	}
}

struct error *lock_table__watch(struct lock_table *table, struct live_run *run,
				const struct session_config *session, struct log *log)
{
	struct loaded_bpf *bpf __cleanup(loaded_bpf__deletep) = NULL;
	const struct lock_config *config = table->config;
	u64 nr_lost = 0;

	TRY(evlist__parse(&run->config.evlist, "dummy"));
	run->config.ring_size = MB / 2;
	run->config.sampling.omits.maps = true;
	run->config.sampling.cgroups = config->grouping == BY_CGROUP || config->cgroups.nr;
	TRY(live_run__open(run, session, log));
	table->session = run->session;
	TRY(load(config, &run->capture, &bpf));
	TRY(live_run__follow(run, &(struct tool){}));
	loaded_bpf__detach(bpf);

	lock_table__add_sums(table, bpf);
	loaded_bpf__look_up(bpf, "losses", &(u32){ 0 }, &nr_lost);
	if (nr_lost)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("%" PRIu64 " wait%s lost: a map was full", nr_lost,
						  nr_lost == 1 ? " was" : "s were"),
				       "Raise --map-nr-entries."));
	if (loaded_bpf__nr_skipped(bpf))
		log__warning(log, "%" PRIu64 " events were lost: they came while the BPF program was running",
			     loaded_bpf__nr_skipped(bpf));
	return NULL;
}
