// SPDX-License-Identifier: GPL-2.0
/*
 * A filter for perf script --dlfilter. It keeps the samples in the function that its first argument names,
 * and prints all that it can learn of each. A second argument names the function of its own that is to fail.
 */
#include <perf_dlfilter.h>
#include <stdio.h>
#include <string.h>

struct perf_dlfilter_fns perf_dlfilter_fns;

static const char *wanted = "", *failing = "";
static int nr_early, nr_hidden, nr_late;

int start(void **data, void *ctx)
{
	int count;
	char **arguments = perf_dlfilter_fns.args(ctx, &count);

	wanted = count > 0 ? arguments[0] : wanted;
	failing = count > 1 ? arguments[1] : failing;
	*data = &nr_late;
	printf("start %d %d\n", count, !perf_dlfilter_fns.resolve_ip(ctx));
	return strcmp(failing, "start") ? 0 : -5;
}

int filter_event_early(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	const struct perf_dlfilter_al *al = perf_dlfilter_fns.resolve_ip(ctx);

	nr_early++;
	nr_hidden += !!al->filtered;
	return !al->sym || strcmp(al->sym, wanted);
}

static void print_place(const struct perf_dlfilter_al *al)
{
	printf("%s+%u %llx %llx-%llx %s %d %d %d %u ", al->sym, al->symoff, al->addr, al->sym_start,
	       al->sym_end, al->dso, al->sym_binding, al->is_64_bit, al->is_kernel_ip, al->buildid_size);
}

int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	struct perf_dlfilter_al again = { .size = sizeof(again) };
	const __u8 *insn;
	const char *file;
	__u32 length, line;
	__u8 code[4];

	++*(int *)data;
	printf("%u %s %d %llu %llx %llx %d %llx %d %d %llu %llx config=%llu ", sample->size, sample->event,
	       sample->tid, sample->period, sample->addr, sample->id, sample->cpu, sample->data_src,
	       sample->cpumode, sample->addr_correlates_sym, sample->raw_callchain_nr,
	       sample->raw_callchain[1], perf_dlfilter_fns.attr(ctx)->config);
	print_place(perf_dlfilter_fns.resolve_ip(ctx));
	if (!perf_dlfilter_fns.resolve_address(ctx, sample->raw_callchain[2], &again)) {
		print_place(&again);
		perf_dlfilter_fns.al_cleanup(ctx, &again);
	}
	file = perf_dlfilter_fns.srcline(ctx, &line);
	insn = perf_dlfilter_fns.insn(ctx, &length);
	printf("%s:%u %s %u ", strrchr(file, '/') + 1, line, perf_dlfilter_fns.resolve_ip(ctx)->comm, length);
	if (perf_dlfilter_fns.object_code(ctx, sample->ip, code, sizeof(code)) == sizeof(code))
		printf("same=%d ", insn && insn[0] == code[0]);
	return strcmp(failing, "filter_event") ? 0 : -5;
}

int stop(void *data, void *ctx)
{
	printf("stop early=%d hidden=%d late=%d\n", nr_early, nr_hidden, nr_late);
	return strcmp(failing, "stop") ? 0 : -5;
}

const char *filter_description(const char **long_description)
{
	*long_description = "First line\nSecond line";
	return "Keeps one function";
}
