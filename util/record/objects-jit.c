// SPDX-License-Identifier: GPL-2.0
#include "util/record/objects-jit.h"

#include <fcntl.h>

#include "lib/clock.h"
#include "lib/text.h"
#include "util/symbol/mapped-file.h"
#include "util/symbol/objects.h"

#define READING_INTERVAL (2 * NSEC_PER_SEC)
#define MAX_SAVED_SIZE (1024 * MB)

/* In /proc/PID/stat, counting from the one after the name. */
#define START_TIME_FIELD 19

/* Covers the grain of file times, and the life of a process that had ended before it was looked at. */
#define START_TIME_SLACK (2 * NSEC_PER_SEC)

struct jit_process {
	s32 pid;
	s32 inner_pid;	/* in its own namespace */
	u64 start_time; /* by the wall clock; an older map is another process's */
	int folder;	/* its /tmp, borrowed; or -1 if that is ours */
	char *dump_path;
	int dump;
};

static u64 find_start_time(s32 pid)
{
	char *stat __free = file__read_text("/proc/%d/stat", pid);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	string_vec fields __cleanup(string_vec__exit) = {};
	u64 ticks, age = 0;

	text__split(name_end ? name_end + 1 : "", " ", &fields);
	if (fields.nr > START_TIME_FIELD && text__to_u64(fields.at[START_TIME_FIELD], &ticks))
		age = clock__nsec(CLOCK_BOOTTIME) - ticks * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK));
	return clock__nsec(CLOCK_REALTIME) - age - START_TIME_SLACK;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* An open folder outlives the namespace in which it was mounted. */
static int recorded_jits__hold_folder(struct recorded_jits *jits, s32 pid)
{
	char *path __free = xasprintf("/proc/%d/root" JIT_MAP_FOLDER, pid);
	int fd __close = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct stat theirs, known;

	if (fd < 0 || fstat(fd, &theirs) || (!stat(JIT_MAP_FOLDER, &known) && is_same_file(&theirs, &known)))
		return -1;
	vec__for_each(folder, &jits->folders) {
		if (!fstat(*folder, &known) && is_same_file(&theirs, &known))
			return *folder;
	}
	vec__push(&jits->folders, fd);
	return take_fd(&fd);
}

static struct jit_process *recorded_jits__process(struct recorded_jits *jits, s32 pid)
{
	struct jit_process *process = intmap__find(&jits->by_pid, pid);

	if (process)
		return process;
	process = xnew(struct jit_process);
	*process = (struct jit_process){
		.pid = pid,
		.inner_pid = process__inner_pid(pid),
		.start_time = find_start_time(pid),
		.folder = recorded_jits__hold_folder(jits, pid),
		.dump = -1,
	};
	intmap__set(&jits->by_pid, pid, process);
	vec__push(&jits->all, process);
	return process;
}

static void jit_process__hold_dump(struct jit_process *process, const struct mmap_record *mmap)
{
	string_vec paths __cleanup(string_vec__exit) = {};

	mmap_record__list_paths(mmap, &paths);
	vec__for_each(path, &paths) {
		int fd __close = -1;
		struct stat st;

		if (!error__discard(file__open_regular(*path, &fd, &st)) && st.st_ino == mmap->inode.inode) {
			swap(fd, process->dump);
			replace_string(&process->dump_path, xstrdup(mmap->path));
			return;
		}
	}
}

bool recorded_jits__note_mmap(struct recorded_jits *jits, const struct mmap_record *mmap)
{
	if (path__is_jit_dump(mmap->path)) {
		jit_process__hold_dump(recorded_jits__process(jits, mmap->pid), mmap);
		jits->has_dump = true;
		return true;
	}
	return mmap_record__is_anonymous(mmap) && recorded_jits__process(jits, mmap->pid);
}

void recorded_jits__watch_clocks(struct recorded_jits *jits, const struct evsel *evsel)
{
	struct clock_reading reading;

	if (!evsel || !jits->has_dump ||
	    (jits->last_reading && clock__now() - jits->last_reading < READING_INTERVAL))
		return;
	jits->last_reading = clock__now();
	if (clock_reading__take(&reading, evsel))
		vec__push(&jits->readings, reading);
}

static void save_file(const struct jit_file_id *id, int fd, u64 not_before, struct outbuf *feature)
{
	void *contents __free = NULL;
	struct stat st;
	ssize_t len;

	if (fd < 0 || fstat(fd, &st) || !S_ISREG(st.st_mode) || (u64)st.st_size > MAX_SAVED_SIZE ||
	    st.st_mtim.tv_sec * NSEC_PER_SEC + st.st_mtim.tv_nsec < not_before)
		return;
	contents = xmalloc(st.st_size + 1);
	len = file__read_at(fd, contents, st.st_size, 0);
	if (len > 0)
		jit_file__put(id, contents, len, feature);
}

/* Anyone can write to /tmp, so a link there must not lead a secret into the recording. */
static void jit_process__save_map(const struct jit_process *process, struct outbuf *feature)
{
	char *recorded __free = xasprintf(JIT_MAP_FOLDER "/" JIT_MAP_NAME, process->pid);
	char *path __free = xasprintf("%s" JIT_MAP_NAME, process->folder < 0 ? JIT_MAP_FOLDER "/" : "",
				      process->inner_pid);
	int fd __close = openat(process->folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	save_file(&(struct jit_file_id){ JIT_FILE_MAP, process->pid, recorded }, fd, process->start_time,
		  feature);
}

void recorded_jits__save(struct recorded_jits *jits, const struct evsel *evsel, struct outbuf *feature,
			 bool (*is_wanted)(void *context, s32 pid), void *context)
{
	vec__for_each(each, &jits->all) {
		const struct jit_process *process = *each;

		if (!is_wanted(context, process->pid))
			continue;
		jit_process__save_map(process, feature);
		save_file(&(struct jit_file_id){ JIT_FILE_DUMP, process->pid, process->dump_path },
			  process->dump, 0, feature);
	}

	jits->last_reading = 0;
	recorded_jits__watch_clocks(jits, evsel);
	if (jits->readings.nr)
		jit_file__put(&(struct jit_file_id){ JIT_FILE_CLOCKS }, jits->readings.at,
			      jits->readings.nr * sizeof(*jits->readings.at), feature);
}

void recorded_jits__exit(struct recorded_jits *jits)
{
	vec__for_each(process, &jits->all) {
		closep(&(*process)->dump);
		free((*process)->dump_path);
		free(*process);
	}
	vec__for_each(folder, &jits->folders)
		close(*folder);
	intmap__exit(&jits->by_pid);
	vec__exit(&jits->all);
	vec__exit(&jits->folders);
	vec__exit(&jits->readings);
}
