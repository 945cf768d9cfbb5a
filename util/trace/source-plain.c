// SPDX-License-Identifier: GPL-2.0
/* System calls from tracepoints alone, where BPF cannot be used. */
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/filter.h"
#include "util/trace/source-parts.h"

/* The kernel takes a moment to release each tracepoint, so only so many are opened for their strings. */
#define MAX_STRING_EVENTS 16

/* Those that are opened when the selection has more. */
static const char *const common_string_calls[MAX_STRING_EVENTS] = {
	"access", "chdir",    "execve", "faccessat2", "mkdir", "mkdirat", "newfstatat", "open",
	"openat", "readlink", "rename", "renameat2",  "statx", "unlink",  "unlinkat",	"write",
};

/* A number is let through if either kind of process wants it. The tracer sorts out the rest. */
static bool trace_source__wants_number(const struct trace_source *source, s64 number)
{
	const struct syscall_table *tables = source->syscalls.tables;

	return syscall__is_traced(syscall_table__at(&tables[false], number)) ||
	       (tables[true].abi && syscall__is_traced(syscall_table__at(&tables[true], number)));
}

/* Lists, in ranges, the numbers that are not treated like the unknown ones. */
static void trace_source__filter_numbers(const struct trace_source *source)
{
	bool wants_others = trace_source__wants_number(source, -1);
	struct outbuf ranges __outbuf = {};
	char *filter __free = NULL;

	for (int first = 0, end; first < MAX_SYSCALL_NUMBER; first = end + 1) {
		for (end = first;
		     end < MAX_SYSCALL_NUMBER && trace_source__wants_number(source, end) != wants_others;)
			end++;
		if (end > first)
			outbuf__printf(&ranges, "%s(id>=%d&&id<%d)", ranges.len ? "||" : "", first, end);
	}
	if (!ranges.len)
		return;
	filter = xasprintf("%s(%s)", wants_others ? "!" : "", outbuf__str(&ranges));
	evsel__add_filter(source->enter, filter);
	evsel__add_filter(source->exit, filter);
}

static bool tracepoint_has_strings(const char *tracefs, const char *syscall)
{
	char *format __free = file__read_text("%s/events/syscalls/sys_enter_%s/format", tracefs, syscall);

	return format && strstr(format, "_val;") && strstr(format, "__data_loc");
}

static bool is_common_string_call(const char *syscall)
{
	array__for_each(common, common_string_calls) {
		if (text__equals(*common, syscall))
			return true;
	}
	return false;
}

/* Adds the tracepoints that carry strings, and says what the trace will lack. */
static struct error *trace_source__add_strings(struct trace_source *source, struct evlist *evlist,
					       const char *tracefs, const struct error *why)
{
	VEC(const char *) names __cleanup(vec__exit) = {};
	struct error *notice;

	vec__for_each(call, &source->syscalls.tables[false].calls) {
		if (call->name && syscall__is_traced(call) && tracepoint_has_strings(tracefs, call->name))
			vec__push(&names, call->name);
	}
	vec__for_each(name, &names) {
		char *event __free = xasprintf("syscalls:sys_enter_%s", *name);

		if (names.nr <= MAX_STRING_EVENTS || is_common_string_call(*name))
			TRY(trace_source__add_helper(source, evlist, event));
	}
	notice = error__new("signals lack their details, ends are not seen, and %s show as addresses: %s",
			    !names.nr ? "paths, buffers and structures" :
			    names.nr > MAX_STRING_EVENTS ?
					"structures, buffers read and the strings of rarer calls" :
					"structures and buffers read",
			    why->message);
	log__error(source->log, LOG_LEVEL_WARNING, why->hint ? error__hint(notice, "%s", why->hint) : notice);
	return NULL;
}

struct error *trace_source__configure_plain(struct trace_source *source, struct evlist *evlist,
					    const char *tracefs, const struct error *why)
{
	TRY(trace_source__add_tracepoints(source, evlist));
	trace_source__filter_numbers(source);
	if (trace_source__wants_signals(source))
		TRY(trace_source__add_helper(source, evlist, "signal:signal_deliver"));
	return source->config->copies.only_counts ? NULL :
						    trace_source__add_strings(source, evlist, tracefs, why);
}
