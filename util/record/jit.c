// SPDX-License-Identifier: GPL-2.0
#include "util/record/jit.h"

#include <fcntl.h>

#include "lib/clock.h"
#include "util/symbol/mapped-file.h"

#define READING_INTERVAL (2 * NSEC_PER_SEC)
#define MAX_READINGS 1024

/* How long a process may have lived that had ended before it was looked at. */
#define UNSEEN_LIFE (2 * NSEC_PER_SEC)

static int hold_foreign_folder(s32 pid)
{
	char *path __free = xasprintf("/proc/%d/root" JIT_MAP_FOLDER, pid);
	int fd __close = file__locate(path, O_DIRECTORY);
	struct stat theirs, ours;

	if (fd < 0 || fstat(fd, &theirs) ||
	    (!stat(JIT_MAP_FOLDER, &ours) && stat__is_same_file(&theirs, &ours)))
		return -1;
	return take_fd(&fd);
}

struct recorded_jit *recorded_jit__new(s32 pid, const u32_vec *relatives)
{
	struct recorded_jit *jit = xnew(struct recorded_jit);

	*jit = (struct recorded_jit){ .pid = pid,
				      .inner_pid = process__inner_pid(pid),
				      .folder = hold_foreign_folder(pid),
				      .dump = -1 };
	if (jit_owner__of_process(&jit->owner, pid))
		return jit;
	vec__for_each(relative, relatives) {
		if (jit_owner__of_process(&jit->owner, (s32)*relative))
			break;
	}
	jit->owner.start_time = clock__nsec(CLOCK_REALTIME) - UNSEEN_LIFE;
	return jit;
}

static void recorded_jit__let_go(struct recorded_jit *jit)
{
	closep(&jit->folder);
	closep(&jit->dump);
	jit->folder = jit->dump = -1;
}

void recorded_jit__delete(struct recorded_jit *jit)
{
	if (!jit)
		return;
	recorded_jit__let_go(jit);
	outbuf__exit(&jit->saved);
	free(jit->dump_path);
	free(jit);
}

void recorded_jit__hold_dump(struct recorded_jit *jit, const struct mmap_record *mmap)
{
	string_vec paths __cleanup(string_vec__exit) = {};

	mmap_record__list_paths(mmap, &paths);
	vec__for_each(path, &paths) {
		int fd __close = file__locate(*path, 0);
		struct stat st;

		if (fd >= 0 && !fstat(fd, &st) && st.st_ino == mmap->inode.inode) {
			swap(fd, jit->dump);
			replace_string(&jit->dump_path, xstrdup(mmap->path));
			return;
		}
	}
}

static void save_file(const struct jit_file_id *id, int located, const struct jit_owner *owner,
		      struct outbuf *files, struct log *log)
{
	struct outbuf contents __outbuf = {};

	log__error(log, LOG_LEVEL_WARNING, jit_file__read(id, located, owner, 0, &contents));
	if (contents.len)
		jit_file__put(id, contents.data, contents.len, files);
}

/* The dump is the very file that the process mapped, so its owner does not matter. */
static void recorded_jit__read(struct recorded_jit *jit, struct outbuf *files, struct log *log)
{
	char *recorded __free = xasprintf(JIT_MAP_FOLDER "/" JIT_MAP_NAME, jit->pid);
	char *path __free =
		xasprintf("%s" JIT_MAP_NAME, jit->folder < 0 ? JIT_MAP_FOLDER "/" : "", jit->inner_pid);
	int map __close = openat(jit->folder, path, O_PATH | O_NOFOLLOW | O_CLOEXEC);

	save_file(&(struct jit_file_id){ JIT_FILE_MAP, jit->pid, recorded }, map, &jit->owner, files, log);
	save_file(&(struct jit_file_id){ JIT_FILE_DUMP, jit->pid, jit->dump_path }, jit->dump, NULL, files,
		  log);
}

void recorded_jit__end(struct recorded_jit *jit, struct log *log)
{
	if (jit->has_ended)
		return;
	recorded_jit__read(jit, &jit->saved, log);
	recorded_jit__let_go(jit);
	jit->has_ended = true;
}

void recorded_jit__save(struct recorded_jit *jit, struct outbuf *files, struct log *log)
{
	if (jit->has_ended)
		outbuf__write(files, jit->saved.data, jit->saved.len);
	else
		recorded_jit__read(jit, files, log);
}

void recorded_jit__save_blank(const struct recorded_jit *jit, struct outbuf *files)
{
	char *recorded __free = xasprintf(JIT_MAP_FOLDER "/" JIT_MAP_NAME, jit->pid);

	jit_file__put(&(struct jit_file_id){ JIT_FILE_MAP, jit->pid, recorded }, "\n", 1, files);
	if (jit->dump_path)
		jit_file__put(&(struct jit_file_id){ JIT_FILE_DUMP, jit->pid, jit->dump_path }, "\n", 1,
			      files);
}

/* A dump reaches back to the start of its process, so old readings are thinned out and not dropped. */
static void jit_clock_log__thin_out(struct jit_clock_log *clocks)
{
	size_t nr_kept = 0;

	for (size_t i = 0; i < clocks->readings.nr; i += i < MAX_READINGS / 2 ? 2 : 1)
		clocks->readings.at[nr_kept++] = clocks->readings.at[i];
	clocks->readings.nr = nr_kept;
}

void jit_clock_log__update(struct jit_clock_log *clocks, const struct evsel *evsel)
{
	struct clock_reading reading;

	if (clocks->last_reading && clock__now() - clocks->last_reading < READING_INTERVAL)
		return;
	clocks->last_reading = clock__now();
	if (clocks->readings.nr == MAX_READINGS)
		jit_clock_log__thin_out(clocks);
	if (clock_reading__take(&reading, evsel))
		vec__push(&clocks->readings, reading);
}

void jit_clock_log__save(struct jit_clock_log *clocks, const struct evsel *evsel, struct outbuf *files)
{
	clocks->last_reading = 0;
	jit_clock_log__update(clocks, evsel);
	if (clocks->readings.nr)
		jit_file__put(&(struct jit_file_id){ JIT_FILE_CLOCKS }, clocks->readings.at,
			      clocks->readings.nr * sizeof(*clocks->readings.at), files);
}
