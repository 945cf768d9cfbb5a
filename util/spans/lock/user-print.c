// SPDX-License-Identifier: GPL-2.0
/* Prints a program's contended locks: a table, and then the stacks of each. */
#include "lib/pattern.h"
#include "lib/text.h"
#include "util/spans/lock/user.h"
#include "util/spans/stacks.h"

#define USUAL_NR_STACKS 3
#define TIME_WIDTH 12

/* These are left out of the stacks that are shown. */
static const char *const library_functions[] = {
	"*futex*",
	"*lll_*",
	"*pthread_mutex_*",
	"*pthread_rwlock_*",
	"*syscall_cancel*",
	"syscall",
	"libc.so*",
	"*__gthread_*",
	"*__glibcxx_rwlock*",
	"std::*mutex::*",
	"std::*mutex_pthread::*",
	"std::*_lock<*",
	"std::lock_guard<*",
	"std::sys::*",
	"<std::sys::*",
	"<std::sync::*",
	"std::*::rwlock::*",
	"*std::sync::*Guard*",
	"core::ptr::drop_*",
	NULL,
};

/* The stacks that read alike, once the library's frames are gone. */
struct shown_stack {
	const char *text;
	struct span_sum sum;
};

static char *stack__text(struct frames *frames, u32 stack, u32 max_depth)
{
	stack_name_vec names __cleanup(vec__exit) = {};
	struct outbuf text = {};
	size_t first = 0;

	stack__name(frames, stack, &names);
	while (first + 1 < names.nr && globs__match(library_functions, names.at[first].frame.name))
		first++;
	stack_names__print(&names, first, max_depth, 8, &text);
	return outbuf__detach(&text);
}

static int compare_stacks(const void *first, const void *second)
{
	const struct shown_stack *a = first, *b = second;

	return COMPARE(b->sum.total, a->sum.total) ?: strcmp(a->text, b->text);
}

static void blames__print(const struct intmap *blames, const char *what, const struct lock_config *config,
			  struct frames *frames, struct outbuf *out)
{
	VEC(struct shown_stack) stacks __cleanup(vec__exit) = {};
	struct strpool texts __cleanup(strpool__exit) = {};
	size_t limit = config->shows_stacks ? SIZE_MAX : USUAL_NR_STACKS;

	intmap__for_each(entry, blames) {
		const struct blame *blame = entry->value;
		char *text __free = stack__text(frames, blame->stack, config->max_stack);
		u32 id = strpool__id(&texts, text, strlen(text));

		vec__slot(&stacks, id)->text = texts.strings.at[id];
		span_sum__merge(&stacks.at[id].sum, &blame->sum);
	}
	vec__sort(&stacks, compare_stacks);
	for (size_t i = 0; i < min(stacks.nr, limit); i++) {
		outbuf__printf(out, "    %s ", what);
		outbuf__duration(out, stacks.at[i].sum.total, 0);
		outbuf__printf(out, " (%" PRIu64 " time%s), at:\n%s", stacks.at[i].sum.count,
			       text__plural(stacks.at[i].sum.count), stacks.at[i].text);
	}
	if (stacks.nr > limit)
		outbuf__printf(out, "    ... and %zu more, which -v shows\n", stacks.nr - limit);
}

static int compare_locks(const void *first, const void *second)
{
	const struct user_lock *a = *(struct user_lock *const *)first,
			       *b = *(struct user_lock *const *)second;

	return COMPARE(b->rank, a->rank) ?: COMPARE(a->pid, b->pid) ?: COMPARE(a->address, b->address);
}

static void user_lock__print_row(const struct user_lock *lock, const char *name, struct outbuf *out)
{
	outbuf__unsigned(out, lock->sum.count, 10);
	outbuf__duration(out, lock->sum.total, TIME_WIDTH + 1);
	outbuf__duration(out, lock->sum.max, TIME_WIDTH + 1);
	outbuf__duration(out, span_sum__measure(&lock->sum, SPAN_AVERAGE), TIME_WIDTH + 1);
	outbuf__printf(out, " %8s %8d   %s\n", lock->type, lock->pid, name);
}

void user_locks__print(const struct intmap *all, const struct lock_config *config, struct frames *frames,
		       struct outbuf *out)
{
	VEC(struct user_lock *) locks __cleanup(vec__exit) = {};
	struct intmap globals __cleanup(user_lock_names__exit) = {};
	string_vec names __cleanup(string_vec__exit) = {};

	intmap__for_each(entry, all) {
		struct user_lock *lock = entry->value;

		lock->rank = span_sum__measure(&lock->sum, lock_config__sort_measure(config));
		if (lock->sum.count)
			vec__push(&locks, lock);
	}
	if (!locks.nr) {
		outbuf__puts(out, "No lock was contended.\n");
		return;
	}
	vec__sort(&locks, compare_locks);
	locks.nr = min(locks.nr, config->max_rows ?: SIZE_MAX);
	if (!config->omits_header)
		outbuf__printf(out, "%10s %*s %*s %*s %8s %8s   lock\n\n", "contended", TIME_WIDTH,
			       "total wait", TIME_WIDTH, "max wait", TIME_WIDTH, "avg wait", "type", "pid");
	vec__for_each(lock, &locks) {
		vec__push(&names, user_lock__name((*lock)->maps, (*lock)->address, &globals));
		user_lock__print_row(*lock, vec__last(&names), out);
	}
	for (size_t i = 0; i < locks.nr; i++) {
		const struct user_lock *lock = locks.at[i];

		outbuf__printf(out, "\n%s\n", names.at[i]);
		if (lock->nr_unfinished)
			outbuf__printf(out, "    Threads still waiting at the end: %u\n",
				       lock->nr_unfinished);
		blames__print(&lock->waiters, "Waited", config, frames, out);
		blames__print(&lock->holders, "The holder kept them waiting", config, frames, out);
	}
}
