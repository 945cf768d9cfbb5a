// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/debuginfod.h"

#include "lib/text.h"

#define URLS_VARIABLE "DEBUGINFOD_URLS"

static bool has_servers(void)
{
	const char *urls = getenv(URLS_VARIABLE);

	return urls && urls[strspn(urls, " \t")];
}

struct error *option__debuginfod(void *field, const char *arg, bool negated)
{
	const char *urls = !arg || text__equals(arg, "system") ? "" : arg;

	*(const char **)field = negated || text__equals(urls, "off") ? NULL : urls;
	return NULL;
}

/* The library takes its servers only from the environment. */
struct error *debuginfod__use_servers(const char *urls)
{
#ifndef HAVE_DEBUGINFOD
	return error__new("nothing is downloaded: this perf was built without debuginfod");
#endif
	if (*urls)
		setenv(URLS_VARIABLE, urls, true);
	return has_servers() ?
		       NULL :
		       error__new(
			       "nothing is downloaded: --debuginfod names no server, nor does " URLS_VARIABLE);
}

#ifdef HAVE_DEBUGINFOD

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "lib/clock.h"
#include "lib/escape.h"
#include "lib/file.h"

/* It is loaded when first needed, since it brings in curl and its many libraries. */
#define LIBRARY "libdebuginfod.so.1"

#define DEFAULT_TIMEOUT_SEC 15
#define PROGRESS_INTERVAL (2 * NSEC_PER_SEC)

struct download {
	char *name;
	long nr_bytes;
	u64 last_change, last_told;
};

struct debuginfod {
	pthread_mutex_t lock;
	struct log *log;
	u64 timeout_sec; /* 0 for none */
	bool has_given_up;

	debuginfod_client *client;
	typeof(debuginfod_find_debuginfo) *find[NR_DOWNLOAD_KINDS];
	typeof(debuginfod_end) *end;
	struct download download;
};

/* Neither a signal handler nor the library's callback is given a context. */
static atomic_bool is_interrupted;
static __thread struct debuginfod *downloader;

struct debuginfod *debuginfod__new(struct log *log)
{
	const char *timeout = getenv("DEBUGINFOD_TIMEOUT");
	struct debuginfod *self;

	if (!has_servers())
		return NULL;
	self = xnew(struct debuginfod);
	*self = (struct debuginfod){ .lock = PTHREAD_MUTEX_INITIALIZER, .log = log };
	if (!timeout || !text__to_u64(timeout, &self->timeout_sec))
		self->timeout_sec = DEFAULT_TIMEOUT_SEC;
	return self;
}

void debuginfod__delete(struct debuginfod *self)
{
	if (self && self->client)
		self->end(self->client);
	free(self);
}

static void note_interrupt(int signal __maybe_unused)
{
	is_interrupted = true;
}

/* A command that reads its signals from a descriptor blocks them, so the handler would never run. */
static bool was_interrupted(void)
{
	sigset_t pending;

	return is_interrupted || (!sigpending(&pending) && sigismember(&pending, SIGINT));
}

static void debuginfod__tell_progress(const struct debuginfod *self, long total)
{
	const struct download *download = &self->download;

	if (download->nr_bytes <= 0)
		log__warning(self->log, "asking debuginfod for %s (Ctrl-C skips downloads)", download->name);
	else if (total > 0)
		log__warning(self->log, "downloading %s: %.0f%% of %.1f MB (Ctrl-C skips downloads)",
			     download->name, 100.0 * (double)download->nr_bytes / (double)total,
			     (double)total / MB);
	else
		log__warning(self->log, "downloading %s: %.1f MB (Ctrl-C skips downloads)", download->name,
			     (double)download->nr_bytes / MB);
}

static bool debuginfod__is_overdue(const struct debuginfod *self)
{
	return self->timeout_sec &&
	       (clock__now() - self->download.last_change) / NSEC_PER_SEC >= self->timeout_sec;
}

/* Called at least once a second. Returns whether to stop. */
static int on_progress(debuginfod_client *client __maybe_unused, long nr_bytes, long total)
{
	struct debuginfod *self = downloader;
	struct download *download = &self->download;
	u64 now = clock__now();

	/* Until bytes come, the library counts its own rounds, and gives no total. */
	if (total && nr_bytes != download->nr_bytes) {
		download->nr_bytes = nr_bytes;
		download->last_change = now;
	}
	if (now - download->last_told >= PROGRESS_INTERVAL) {
		download->last_told = now;
		debuginfod__tell_progress(self, total);
	}
	return debuginfod__is_overdue(self) || was_interrupted();
}

#define LOOK_UP(library, name) ((typeof(name) *)dlsym(library, #name))

static struct error *debuginfod__connect(struct debuginfod *self)
{
	void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);

	if (!library)
		return error__hint(error__new(URLS_VARIABLE " is set, but %s", dlerror()),
				   "Install libdebuginfod.");
	self->find[DOWNLOAD_DEBUG_FILE] = LOOK_UP(library, debuginfod_find_debuginfo);
	self->find[DOWNLOAD_MAIN_FILE] = LOOK_UP(library, debuginfod_find_executable);
	self->end = LOOK_UP(library, debuginfod_end);
	self->client = LOOK_UP(library, debuginfod_begin)();
	if (!self->client)
		return error__new("cannot start " LIBRARY);
	LOOK_UP(library, debuginfod_set_progressfn)(self->client, on_progress);
	return NULL;
}

/* Returns a descriptor, or minus an errno. Meanwhile Ctrl-C ends the download, and not the command. */
static int debuginfod__find(struct debuginfod *self, enum download_kind kind, const struct build_id *id,
			    char **path)
{
	struct sigaction ours = { .sa_handler = note_interrupt, .sa_flags = SA_RESTART }, former;
	int result;

	downloader = self;
	sigaction(SIGINT, &ours, &former);
	result = self->find[kind](self->client, id->bytes, id->size, path);
	sigaction(SIGINT, &former, NULL);
	return result;
}

/* Fails only for what would hold up every other download too. */
static struct error *debuginfod__download(struct debuginfod *self, enum download_kind kind,
					  const struct build_id *id, char **path)
{
	const struct download *download = &self->download;
	int fd __close = -1;

	if (!self->client)
		TRY(debuginfod__connect(self));
	fd = debuginfod__find(self, kind, id, path);
	if (was_interrupted())
		return error__new("interrupted: going on without debuginfod");
	if (fd == -ETIME || (fd < 0 && debuginfod__is_overdue(self)))
		return error__hint(
			error__new("debuginfod timed out on %s: going on without it", download->name),
			"DEBUGINFOD_TIMEOUT sets the limit, in seconds.");
	if (fd >= 0 || fd == -ENOENT) {
		log__debug(self->log, "debuginfod %s %s", fd >= 0 ? "has" : "lacks", download->name);
		return NULL;
	}
	return error__hint(
		error__from_errno(-fd, "going on without debuginfod: cannot get %s", download->name),
		"Check " URLS_VARIABLE ", or unset it.");
}

char *debuginfod__fetch(struct debuginfod *self, enum download_kind kind, const struct build_id *id,
			const char *name)
{
	char *escaped __free = NULL, *title __free = NULL, *path = NULL;

	if (!id->size)
		return NULL;

	escaped = escape__dup(path__basename(name));
	title = xasprintf("%s%s", kind == DOWNLOAD_DEBUG_FILE ? "the debug file of " : "", escaped);
	pthread_mutex_lock(&self->lock);
	if (!self->has_given_up) {
		u64 now = clock__now();
		struct error *err;

		/* What is cached, or comes at once, is not worth a word. */
		self->download = (struct download){ title, 0, now, now - PROGRESS_INTERVAL * 3 / 4 };
		err = debuginfod__download(self, kind, id, &path);
		self->has_given_up = err;
		log__error(self->log, LOG_LEVEL_WARNING, err);
	}
	pthread_mutex_unlock(&self->lock);
	return path;
}

#else

struct debuginfod *debuginfod__new(struct log *log)
{
	if (has_servers())
		log__debug(log, URLS_VARIABLE " is ignored: this perf was built without debuginfod");
	return NULL;
}

void debuginfod__delete(struct debuginfod *self __maybe_unused)
{
}

char *debuginfod__fetch(struct debuginfod *self __maybe_unused, enum download_kind kind __maybe_unused,
			const struct build_id *id __maybe_unused, const char *name __maybe_unused)
{
	return NULL;
}

#endif
