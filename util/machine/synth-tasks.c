// SPDX-License-Identifier: GPL-2.0
/* The threads and mappings of running processes, from /proc. A task may exit at any moment. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"
#include "util/machine/synth.h"
#include "util/symbol/cache.h"

#define COMM_MAX_LEN 15
#define ANONYMOUS_PATH "//anon"
#define ESCAPED_NEWLINE "\\012"

/* A kind that the kernel lacks, or that we may not see, stays zero. */
static void synth__put_namespaces(struct synth *synth, pid_t pid, pid_t tid)
{
	static const char *const kinds[NR_NAMESPACES] = {
		[NET_NS_INDEX] = "net",	      [UTS_NS_INDEX] = "uts",	[IPC_NS_INDEX] = "ipc",
		[PID_NS_INDEX] = "pid",	      [USER_NS_INDEX] = "user", [MNT_NS_INDEX] = "mnt",
		[CGROUP_NS_INDEX] = "cgroup",
	};
	struct outbuf *out = &synth->pending;
	size_t start = record__begin(out, PERF_RECORD_NAMESPACES, 0);
	struct sample id = synth__sample_id(synth);

	outbuf__put_u32(out, pid);
	outbuf__put_u32(out, tid);
	outbuf__put_u64(out, ARRAY_SIZE(kinds));
	array__for_each(kind, kinds) {
		char *path __free = xasprintf("/proc/%d/task/%d/ns/%s", pid, tid, *kind);
		struct stat st;
		bool is_known = !stat(path, &st);

		outbuf__put_u64(out, is_known ? st.st_dev : 0);
		outbuf__put_u64(out, is_known ? st.st_ino : 0);
	}
	sample__put_id(&id, out);
	record__end(out, start);
}

static void synth__put_comm(struct synth *synth, pid_t pid, pid_t tid, const char *comm)
{
	struct sample id = synth__sample_id(synth);

	comm_record__put(&(struct comm_record){ .pid = pid, .tid = tid, .comm = comm }, &id, &synth->pending);
	if (synth->namespaces)
		synth__put_namespaces(synth, pid, tid);
}

struct error *synth__comm(struct synth *synth, pid_t pid, pid_t tid, const char *comm)
{
	synth__put_comm(synth, pid, tid, comm);
	return synth__flush(synth);
}

/* The file stat starts "TID (COMM) STATE PPID", and COMM may hold any character. */
static void synth__put_thread(struct synth *synth, pid_t pid, pid_t tid)
{
	char *stat __free = file__read_text("/proc/%d/task/%d/stat", pid, tid);
	char *open = stat ? strchr(stat, '(') : NULL, *close = open ? strrchr(open, ')') : NULL;
	struct task_record fork = { .pid = pid, .tid = tid, .already_running = true };
	struct sample id = synth__sample_id(synth);

	if (!close || strlen(close) < strlen(") S 0"))
		return;
	fork.ppid = fork.ptid = tid == pid ? (s32)strtol(close + strlen(") S "), NULL, 10) : pid;
	task_record__put(&fork, PERF_RECORD_FORK, &id, &synth->pending);

	open[1 + min(close - open - 1, COMM_MAX_LEN)] = 0;
	synth__put_comm(synth, pid, tid, open + 1);
}

/* Reads a number and steps over the separator after it. */
static u64 next_number(char **text, int base)
{
	u64 number = strtoull(*text, text, base);

	*text += !!**text;
	return number;
}

/* "START-END rwxp OFFSET MAJOR:MINOR INODE PATH". The path stays in the line. */
static bool parse_mapping(char *line, struct mmap_record *mmap)
{
	mmap->start = next_number(&line, 16);
	mmap->len = next_number(&line, 16) - mmap->start;
	if (strlen(line) < strlen("rwxp "))
		return false;
	mmap->prot = (line[0] == 'r' ? PROT_READ : 0) | (line[1] == 'w' ? PROT_WRITE : 0) |
		     (line[2] == 'x' ? PROT_EXEC : 0);
	mmap->flags = line[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
	line += strlen("rwxp ");
	mmap->pgoff = next_number(&line, 16);
	mmap->inode.major = next_number(&line, 16);
	mmap->inode.minor = next_number(&line, 16);
	mmap->inode.inode = next_number(&line, 10);

	line += strspn(line, " ");
	for (char *escape = line; (escape = strstr(escape, ESCAPED_NEWLINE));) {
		const char *rest = escape + strlen(ESCAPED_NEWLINE);

		*escape++ = '\n';
		memmove(escape, rest, strlen(rest) + 1);
	}
	mmap->path = *line ? line : ANONYMOUS_PATH;
	return strlen(line) < PATH_MAX;
}

/* Only root may open map_files, which still has a file that was deleted or replaced. */
static struct build_id synth__build_id(struct synth *synth, const struct mmap_record *mmap)
{
	u64 key = hash__pair((u64)mmap->inode.major << 32 | mmap->inode.minor, mmap->inode.inode);
	struct build_id *id = intmap__find(&synth->known_files, key);

	if (!id) {
		char *rooted __free = xasprintf("/proc/%d/root%s", mmap->pid, mmap->path);
		char *mapped __free = xasprintf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, mmap->pid,
						mmap->start, mmap->start + mmap->len);

		id = arena__new(&synth->arena, struct build_id);
		if (error__discard(build_id__of_file(mapped, id)))
			error__discard(build_id__of_file(rooted, id));
		intmap__set(&synth->known_files, key, id);
	}
	return *id;
}

static void synth__put_mapping(struct synth *synth, pid_t pid, char *line)
{
	struct mmap_record mmap = { .pid = pid, .tid = pid, .cpumode = PERF_RECORD_MISC_USER };
	struct sample id;

	if (!parse_mapping(line, &mmap) || (!(mmap.prot & PROT_EXEC) && !synth->data_maps))
		return;
	if (synth->build_ids && mmap.inode.inode && (mmap.prot & PROT_EXEC))
		mmap.build_id = synth__build_id(synth, &mmap);
	id = synth__sample_id(synth);
	mmap_record__put(&mmap, &id, &synth->pending);
}

/* Returns false if the thread shows no mappings, as one that has exited. */
static bool synth__put_mappings(struct synth *synth, pid_t pid, pid_t tid)
{
	u64 deadline = clock__now() + synth->maps_timeout_ms * NSEC_PER_MSEC;
	char *path __free = xasprintf("/proc/%d/task/%d/maps", pid, tid), *line __free = NULL;
	FILE *maps = fopen(path, "re");
	size_t room = 0, nr_lines = 0;

	if (!maps)
		return false;
	for (; getline(&line, &room, maps) > 0; nr_lines++) {
		if (nr_lines && synth->maps_timeout_ms && clock__now() > deadline) {
			log__warning(
				synth->log,
				"--proc-map-timeout: only the first %zu mapping%s of process %d could be read in %u ms",
				nr_lines, text__plural(nr_lines), pid, synth->maps_timeout_ms);
			break;
		}
		line[strcspn(line, "\n")] = 0;
		synth__put_mapping(synth, pid, line);
	}
	fclose(maps);
	return nr_lines;
}

static struct error *synth__process(struct synth *synth, pid_t pid)
{
	u32_vec tids __cleanup(vec__exit) = {};
	bool needs_mappings = !synth->omits_maps;

	directory__list_numbers(&tids, "", "/proc/%d/task", pid);
	synth__put_thread(synth, pid, pid);
	vec__for_each(tid, &tids) {
		if ((pid_t)*tid != pid)
			synth__put_thread(synth, pid, (pid_t)*tid);
		needs_mappings = needs_mappings && !synth__put_mappings(synth, pid, (pid_t)*tid);
	}
	return synth__flush(synth);
}

struct error *synth__tasks(struct synth *synth, const struct thread_map *threads)
{
	struct intmap seen __cleanup(intmap__exit) = {};
	u32_vec pids __cleanup(vec__exit) = {};

	if (thread_map__is_any(threads))
		directory__list_numbers(&pids, "", "/proc");
	thread_map__for_each(thread, threads) {
		if (thread->pid != THREAD_ANY && !intmap__set(&seen, thread->pid, synth))
			vec__push(&pids, thread->pid);
	}
	vec__for_each(pid, &pids)
		TRY(synth__process(synth, (pid_t)*pid));
	return NULL;
}
