// SPDX-License-Identifier: GPL-2.0
#include "tests/workload.h"

#include "lib/suggest.h"
#include "lib/text.h"

extern const struct workload_spec *const __start_workloads[], *const __stop_workloads[];

static struct error *check_numbers(const struct workload_spec *spec, const struct args *args)
{
	for (int i = 0; i < args->argc; i++) {
		double value;

		if (!text__to_double(args->argv[i], &value) || value < 0)
			return error__hint(error__usage("'%s' is not a number of 0 or more", args->argv[i]),
					   "Usage: perf test -w %s %s", spec->name, spec->usage);
	}
	return NULL;
}

struct error *workloads__run(const char *name, const struct args *args, int *exit_status)
{
	struct suggestion suggestion = { .typed = name };
	struct error *err;

	for (const struct workload_spec *const *spec = __start_workloads; spec < __stop_workloads; spec++) {
		if (text__equals((*spec)->name, name)) {
			TRY(check_numbers(*spec, args));
			*exit_status = (*spec)->run(args);
			return NULL;
		}
		suggestion__consider(&suggestion, (*spec)->name);
	}
	err = error__hint(error__usage("unknown workload '%s'", name),
			  "'perf test --list-workloads' lists them.");
	return suggestion__hint(&suggestion, "", err);
}

void workloads__list(struct outbuf *out)
{
	for (const struct workload_spec *const *spec = __start_workloads; spec < __stop_workloads; spec++)
		outbuf__printf(out, "%-12s %-28s %s\n", (*spec)->name, (*spec)->usage, (*spec)->summary);
}

double workload__arg(const struct args *args, int index, double fallback)
{
	double value;

	return index < args->argc && text__to_double(args->argv[index], &value) ? value : fallback;
}
