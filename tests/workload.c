// SPDX-License-Identifier: GPL-2.0
#include "tests/workload.h"

#include <limits.h>

#include "lib/suggest.h"
#include "lib/text.h"

extern const struct workload_spec *const __start_workloads[], *const __stop_workloads[];

static bool has_run_workload;

/*
 * LeakSanitizer asks this at exit. Its check would add a thread, and code without unwind tables, to what a
 * test sees of the workload.
 */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
	return has_run_workload;
}

__keep_name u64 workload__cpu_time(void)
{
	return clock__nsec(CLOCK_THREAD_CPUTIME_ID);
}

static struct error *workload_spec__check(const struct workload_spec *spec, const struct args *args)
{
	const char *parameter = spec->usage;

	for (int i = 0; i < args->argc; i++, parameter++) {
		double value;

		if (!(parameter = strchr(parameter, '[')))
			return error__usage("unexpected argument '%s'", args->argv[i]);
		if (!text__to_double(args->argv[i], &value) || value < 0 || value > INT_MAX)
			return error__usage("'%s' is not a number from 0 to %d", args->argv[i], INT_MAX);
	}
	return NULL;
}

static struct error *workload_spec__run(const struct workload_spec *spec, const struct args *args,
					int *exit_status)
{
	struct error *err = workload_spec__check(spec, args);

	if (err)
		return error__hint(err, "Usage: perf test -w %s %s", spec->name, spec->usage);
	has_run_workload = true;
	*exit_status = spec->run(args);
	return NULL;
}

struct error *workloads__run(const char *name, const struct args *args, int *exit_status)
{
	struct suggestion suggestion = { .typed = name };
	struct error *err;

	for (const struct workload_spec *const *spec = __start_workloads; spec < __stop_workloads; spec++) {
		if (text__equals((*spec)->name, name))
			return workload_spec__run(*spec, args, exit_status);
		suggestion__consider(&suggestion, (*spec)->name);
	}
	err = error__hint(error__usage("unknown workload '%s'", name),
			  "'perf test --list-workloads' lists them.");
	return suggestion__hint(&suggestion, "", err);
}

static int workload_spec__compare(const void *left, const void *right)
{
	const struct workload_spec *a = left, *b = right;

	return strcmp(a->name, b->name);
}

void workloads__list(struct outbuf *out)
{
	VEC(struct workload_spec) specs __cleanup(vec__exit) = {};

	for (const struct workload_spec *const *spec = __start_workloads; spec < __stop_workloads; spec++)
		vec__push(&specs, **spec);
	vec__sort(&specs, workload_spec__compare);
	vec__for_each(spec, &specs)
		outbuf__printf(out, "%-12s %-28s %s\n", spec->name, spec->usage, spec->summary);
}

double workload__arg(const struct args *args, int index, double fallback)
{
	double value;

	return index < args->argc && text__to_double(args->argv[index], &value) ? value : fallback;
}
