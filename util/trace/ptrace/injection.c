// SPDX-License-Identifier: GPL-2.0
#include "util/trace/ptrace/injection.h"

#include <strings.h>

#include "lib/errno-name.h"
#include "lib/text.h"

#define MAX_ERRNO 4095
#define TERMS_HINT \
	"Follow the calls with :error=ERRNO, :retval=NUMBER or :signal=NAME, and maybe :when=FIRST[..LAST][+[STEP]]."

static struct error *injection__parse_errno(struct injection *injection, const char *text)
{
	u64 errnum = 0;

	for (int each = 1; each <= MAX_ERRNO && !errnum; each++)
		errnum = errno__name(each) && !strcasecmp(errno__name(each), text) ? each : 0;
	if ((!errnum && !text__to_u64(text, &errnum)) || !errnum || errnum > MAX_ERRNO)
		return error__hint(error__new("unknown error '%s'", text),
				   "Name it as errno(3) does, or by its number.");
	injection->result = -(s64)errnum;
	injection->has_result = true;
	return NULL;
}

static struct error *injection__parse_when(struct injection *injection, const char *text)
{
	char *first __free = xstrdup(text), *step = strchr(first, '+'), *last = strstr(first, "..");

	if (step)
		*step++ = 0;
	if (last) {
		*last = 0;
		last += strlen("..");
	}
	if (!text__to_u64(first, &injection->first) || (last && !text__to_u64(last, &injection->last)) ||
	    (step && *step && !text__to_u64(step, &injection->step)) || !injection->first ||
	    !injection->step || injection->last < injection->first)
		return error__hint(error__new("when=%s names no calls", text),
				   "It is FIRST[..LAST][+[STEP]], counted from 1, as in 3, 3+ or 2..10+2.");
	if (!last && !step)
		injection->last = injection->first;
	return NULL;
}

static struct error *injection__parse_term(struct injection *injection, char *value)
{
	const char *key = strsep(&value, "=");

	if (value && text__equals(key, "error"))
		return injection__parse_errno(injection, value);
	if (value && text__equals(key, "signal"))
		return signal__parse(value, &injection->signal);
	if (value && text__equals(key, "when"))
		return injection__parse_when(injection, value);
	if (!value || !text__equals(key, "retval"))
		return error__hint(error__new("the term '%s' is not supported", key), TERMS_HINT);
	injection->has_result = true;
	return text__to_s64(value, &injection->result) ? NULL :
							 error__new("retval=%s is not a number", value);
}

struct error *injections__parse(struct injections *injections, const char *text, int default_errno)
{
	struct injection *injection = vec__add(&injections->all);
	struct evlist events __cleanup(evlist__exit) = {};
	char *copy __free = xstrdup(text), *rest = copy;

	*injection = (struct injection){ .first = 1, .last = UINT64_MAX, .step = 1 };
	TRY(selection__parse(&injection->calls, strsep(&rest, ":"), &events));
	if (injection->calls.has_events)
		return error__new("only system calls can be made to fail");
	while (rest)
		TRY(injection__parse_term(injection, strsep(&rest, ":")));
	if (!injection->has_result && default_errno) {
		injection->has_result = true;
		injection->result = -default_errno;
	}
	if (!injection->has_result && !injection->signal)
		return error__hint(error__new("it does not say what to inject"), TERMS_HINT);
	return NULL;
}

void injections__apply(struct injections *injections, const struct syscalls *syscalls)
{
	vec__for_each(injection, &injections->all) {
		syscalls__for_each(call, syscalls) {
			if (selection__names(&injection->calls, call))
				intmap__set(&injections->by_syscall, (uintptr_t)call, injection);
		}
	}
}

void injections__exit(struct injections *injections)
{
	vec__for_each(injection, &injections->all)
		selection__exit(&injection->calls);
	vec__exit(&injections->all);
	intmap__exit(&injections->by_syscall);
}
