// SPDX-License-Identifier: GPL-2.0
/*
 * The scheduler's counters, from their text to a recording and a report. tests/shell/sched.sh has a kernel's.
 */
#include "tests/unit/sched-fake.h"
#include "util/sched/schedstat-record.h"

/* Two CPUs with a domain each. Each counter is `base`, plus `step` times its position and its CPU's. */
static void schedstat__make(struct schedstat *stats, u32 version, u64 base, u64 step)
{
	struct outbuf text __outbuf = {};

	outbuf__printf(&text, "version %u\ntimestamp %" PRIu64 "\n", version, 1000 + 100 * step);
	for (u64 cpu = 0; cpu < 2; cpu++) {
		outbuf__printf(&text, "cpu%" PRIu64, cpu);
		for (u64 i = 0; i < NR_CPU_COUNTERS; i++)
			outbuf__printf(&text, " %" PRIu64, base + step * i * (1 + 2 * cpu));
		outbuf__printf(&text, "\ndomain0 %s01,00000003", version == 17 ? "MC " : "");
		for (u64 i = 0; i < (version == 17 ? 45 : 36); i++)
			outbuf__printf(&text, " %u", (u32)(base + step * (i ?: 10)));
		outbuf__putc(&text, '\n');
	}
	CHECK_OK(schedstat__parse(stats, outbuf__str(&text)));
}

/* The domains' counters wrap around. */
static void write_counts(const char *path, u32 version, u64 step)
{
	struct schedstat_run run __cleanup(schedstat_run__exit) = {};
	struct writer writer __cleanup(writer__exit) = {};

	schedstat__make(&run.before, version, UINT32_MAX - 1, 0);
	schedstat__make(&run.after, version, UINT32_MAX - 1, step);
	CHECK_OK(writer__open(&writer, &(struct writer_config){ .path = path }));
	CHECK_OK(schedstat_run__write(&run, &(struct cpu_map){}, &(string_vec){}, &writer));
}

/* Makes one space of each run of them. */
static const char *run_stats(const char *command, struct sched_output *output)
{
	struct fake_sched sched __fake_sched;
	size_t len = 0;

	fake_sched__init(&sched, KERNEL_NEW);
	for (const char *at = fake_sched__run(&sched, command, output); *at; at++) {
		if (*at != ' ' || at[1] != ' ')
			output->out.data[len++] = *at;
	}
	output->out.len = len;
	return outbuf__str(&output->out);
}

TEST(sched_stats, "sched: stats reports and compares the changes of the counters, in each version's layout")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;
	const char *text;

	write_counts("old.data", 15, 1);
	write_counts("one.data", 17, 1);
	write_counts("two.data", 17, 2);
	text = run_stats("stats report -i one.data", &output);
	CHECK_HAS(text, "Time elapsed (in jiffies) : 100\n");
	CHECK_HAS(text, "sched_count : 4\nsched_goidle : 6 ( 150.00% )\n");
	CHECK_HAS(text, "CPU: 1 | DOMAIN: MC | DOMAIN_CPUS: 0-1,32\n");
	CHECK_HAS(text, "-\nbusy_lb_count : 10 $ 10.00 $\n");
	CHECK_HAS(text, "*busy_lb_success_count : 7\n*busy_lb_avg_pulled : 1.00\n");
	CHECK_HAS(text, "ttwu_move_balance : 44\n");

	text = run_stats("stats report -C 1 -i old.data", &output);
	CHECK_HAS(text, "-\nidle_lb_count : 10 $ 10.00 $\n");
	CHECK_HAS(text, "idle_lb_imbalance : 3\n");
	CHECK(!strstr(text, "CPU: 0"));
	CHECK_HAS(run_stats("stats diff -v one.data two.data", &output),
		  "schedule() called : 4, 8 | 100.00% |\n");

	fake_sched__init(&sched, KERNEL_NEW);
	CHECK_FAILS(fake_sched__try(&sched, "stats diff old.data one.data", &output), "different versions");
	CHECK_FAILS(fake_sched__try(&sched, "stats report -C 7 -i one.data", &output), "chosen CPUs");
	CHECK_FAILS(fake_sched__try(&sched, "stats report", &output), "no snapshots");
}
