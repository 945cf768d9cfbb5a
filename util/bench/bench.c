// SPDX-License-Identifier: GPL-2.0
#include "util/bench/bench.h"

#include "lib/estimate.h"

struct error *bench_run__parse(struct bench_run *run, const struct option *options, void *target)
{
	const struct command_syntax syntax = { run->name, "[<options>]", options, OPERANDS_NONE };

	TRY(options__parse(&syntax, &run->args, target, run->out));
	if (run->heading)
		outbuf__puts(run->out, run->heading);
	return outbuf__flush(run->out);
}

struct error *option__positive(void *field, const char *arg, bool negated)
{
	TRY(option__u32(field, arg, negated));
	return *(u32 *)field ? NULL : error__usage("it must be 1 or more");
}

void bench_run__print_time(const struct bench_run *run, u64 nsec, u64 nr_operations)
{
	if (!run->is_simple)
		outbuf__puts(run->out, "     Total time: ");
	outbuf__seconds(run->out, nsec, 0, 3);
	outbuf__puts(run->out, run->is_simple ? "\n" : " [sec]\n");
	if (!run->is_simple && nr_operations)
		outbuf__printf(run->out, "\n %14f usecs/op\n %14.0f ops/sec\n",
			       (double)nsec / NSEC_PER_USEC / (double)nr_operations,
			       (double)nr_operations * NSEC_PER_SEC / (double)max(nsec, 1));
}

void bench_run__print_average(const struct bench_run *run, const struct mean *rates, u64 nsec)
{
	outbuf__printf(run->out, "Averaged %.0f operations/sec (+- %.2f%%), total secs = %d\n", rates->value,
		       mean__error_percent(rates), (int)(nsec / NSEC_PER_SEC));
}
