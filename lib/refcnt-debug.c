// SPDX-License-Identifier: GPL-2.0
/* The debugger behind `make REFCNT_DEBUG=1`. */
#include "lib/refcnt.h"

#ifdef REFCNT_DEBUG

#include <elfutils/libdwfl.h>
#include <execinfo.h>
#include <pthread.h>
#include <sys/queue.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/outbuf.h"
#include "lib/text.h"

#define MAX_DEPTH 12

/*
 * Operations with the same backtrace share one entry and a count, so that the history of a busy object stays
 * short.
 */
struct operation {
	const char *name;
	u64 times;
	int depth;
	void *callers[MAX_DEPTH];
};

struct refcnt_history {
	TAILQ_ENTRY(refcnt_history) link;
	struct refcnt *refcnt;
	const char *kind;
	VEC(struct operation) operations;
};

static TAILQ_HEAD(, refcnt_history) live = TAILQ_HEAD_INITIALIZER(live);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct operation *history__find(struct refcnt_history *history, const struct operation *wanted)
{
	vec__for_each(known, &history->operations) {
		if (known->name == wanted->name &&
		    !memcmp(known->callers, wanted->callers, sizeof(known->callers)))
			return known;
	}
	return NULL;
}

/* Always inlined, so that the backtrace has exactly one frame of the debugger's. */
static inline __attribute__((always_inline)) void history__add(struct refcnt_history *history,
							       const char *name)
{
	struct operation operation = { .name = name, .times = 1 }, *known;

	operation.depth = backtrace(operation.callers, MAX_DEPTH);

	pthread_mutex_lock(&lock);
	known = history__find(history, &operation);
	if (known)
		known->times++;
	else
		vec__push(&history->operations, operation);
	pthread_mutex_unlock(&lock);
}

void refcnt_debug__created(struct refcnt *refcnt, const char *kind)
{
	refcnt->history = xnew(struct refcnt_history);
	refcnt->history->refcnt = refcnt;
	refcnt->history->kind = kind;
	history__add(refcnt->history, "new");

	pthread_mutex_lock(&lock);
	TAILQ_INSERT_TAIL(&live, refcnt->history, link);
	pthread_mutex_unlock(&lock);
}

void refcnt_debug__got(struct refcnt *refcnt)
{
	history__add(refcnt->history, "get");
}

void refcnt_debug__putting(struct refcnt *refcnt)
{
	history__add(refcnt->history, "put");
}

void refcnt_debug__released(struct refcnt *refcnt)
{
	pthread_mutex_lock(&lock);
	TAILQ_REMOVE(&live, refcnt->history, link);
	pthread_mutex_unlock(&lock);

	vec__exit(&refcnt->history->operations);
	free(take(refcnt->history));
}

static int find_no_debug_file(Dwfl_Module *module __maybe_unused, void **data __maybe_unused,
			      const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
			      const char *file __maybe_unused, const char *link __maybe_unused,
			      GElf_Word crc __maybe_unused, char **found __maybe_unused)
{
	return -1;
}

static const char *function_of(Dwfl *self, const void *return_address)
{
	Dwarf_Addr call = (uintptr_t)return_address - 1;

	return dwfl_module_addrname(dwfl_addrmodule(self, call), call) ?: "??";
}

/* Before it come the debugger's own frame and, under ASan, that of its backtrace(). */
static int operation__first_caller(const struct operation *operation, Dwfl *self)
{
	for (int i = 0; i < operation->depth; i++) {
		if (text__starts_with(function_of(self, operation->callers[i]), "refcnt_debug__"))
			return i + 1;
	}
	return 0;
}

static void print_caller(struct outbuf *out, Dwfl *self, const void *return_address)
{
	Dwarf_Addr call = (uintptr_t)return_address - 1;
	Dwfl_Line *row = dwfl_getsrc(self, call);
	int line = 0;
	const char *file = dwfl_lineinfo(row, NULL, &line, NULL, NULL, NULL);

	outbuf__printf(out, "      %s", function_of(self, return_address));
	if (file)
		outbuf__printf(out, " (%s:%d)", path__basename(file), line);
	outbuf__putc(out, '\n');
}

static void history__print(const struct refcnt_history *history, Dwfl *self, struct outbuf *out)
{
	outbuf__printf(out, "refcnt: unreclaimed %s at %p, count %u\n", history->kind,
		       (void *)history->refcnt, atomic_load(&history->refcnt->count));
	vec__for_each(operation, &history->operations) {
		outbuf__printf(out, "  %s x%" PRIu64 "\n", operation->name, operation->times);
		for (int i = operation__first_caller(operation, self); i < operation->depth; i++)
			print_caller(out, self, operation->callers[i]);
	}
}

size_t refcnt__report_leaks(struct outbuf *out)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_linux_proc_find_elf,
		.find_debuginfo = find_no_debug_file,
	};
	struct refcnt_history *history;
	size_t nr = 0;
	Dwfl *self;

	if (TAILQ_EMPTY(&live))
		return 0;

	self = dwfl_begin(&callbacks);
	dwfl_linux_proc_report(self, getpid());
	dwfl_report_end(self, NULL, NULL);
	TAILQ_FOREACH(history, &live, link) {
		history__print(history, self, out);
		nr++;
	}
	dwfl_end(self);

	outbuf__printf(out, "refcnt: %zu unreclaimed in all\n", nr);
	return nr;
}

#endif /* REFCNT_DEBUG */
