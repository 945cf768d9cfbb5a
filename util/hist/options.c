// SPDX-License-Identifier: GPL-2.0
/* The values of options that set a hist_config. */
#include "lib/text.h"
#include "util/hist/config.h"

struct error *option__percentage(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "absolute", "relative", NULL };
	int index;

	TRY(option__choose(arg, names, "kind of percentage", &index));
	*(bool *)field = index;
	return NULL;
}

struct error *option__time_quantum(void *field, const char *arg, bool negated __maybe_unused)
{
	static const struct {
		const char *name;
		u64 nsec;
	} units[] = { { "", 1 },
		      { "ns", 1 },
		      { "us", NSEC_PER_USEC },
		      { "ms", NSEC_PER_MSEC },
		      { "s", NSEC_PER_SEC } };
	size_t nr_digits = strspn(arg, "0123456789");
	char *digits __free = xstrndup(arg, nr_digits);
	const char *name = arg + nr_digits + strspn(arg + nr_digits, " ");
	u64 count;

	array__for_each(unit, units) {
		if (text__equals(name, unit->name) && text__to_u64(digits, &count) && count &&
		    !__builtin_mul_overflow(count, unit->nsec, (u64 *)field))
			return NULL;
	}
	return error__hint(error__usage("'%s' is not a length of time", arg),
			   "Give a whole number above 0 with s, ms, us or ns, as in 100ms.");
}

struct error *option__parallelism(void *field, const char *arg, bool negated __maybe_unused)
{
	if (error__discard(cpu_map__parse(field, arg)) || !cpu_map__nr(field) || cpu_map__has(field, 0))
		return error__usage("'%s' is not a list of numbers of threads, such as 1,4-8", arg);
	return NULL;
}

struct error *option__socket(void *field, const char *arg, bool negated)
{
	container_of(field, struct hist_config, socket)->has_socket = true;
	return option__u32(field, arg, negated);
}
