// SPDX-License-Identifier: GPL-2.0
/* latency, timehist and map, on made-up recordings. */
#include <sys/resource.h>

#include "tests/unit/sched-fake.h"

#define PID_LIMIT 4194304

/* Task 10 wakes 20, which moves to CPU 1, is preempted there by 30, and exits. */
static void fake_sched__init_story(struct fake_sched *sched, enum fake_kernel kernel)
{
	fake_sched__init(sched, kernel);
	fake_sched__switch(sched, 0, 0, 'R', 10);
	fake_sched__wake(sched, 1000, 0, 20, 0, false);
	fake_sched__migrate(sched, 1200, 0, 20, 0, 1);
	fake_sched__switch(sched, 1500, 1, 'R', 20);
	fake_sched__charge(sched, 2000, 0, 2000);
	fake_sched__switch(sched, 2000, 0, 'D', 0);
	fake_sched__wake(sched, 2990, 1, 30, 1, true);
	fake_sched__charge(sched, 3000, 1, 1500);
	fake_sched__switch(sched, 3000, 1, '+', 30);
	fake_sched__charge(sched, 5500, 1, 2500);
	fake_sched__switch(sched, 5500, 1, 'I', 20);
	fake_sched__wake(sched, 6000, 1, 10, 0, false);
	fake_sched__switch(sched, 6100, 0, 'R', 10);
	fake_sched__charge(sched, 7000, 1, 1500);
	fake_sched__switch(sched, 7000, 1, 'Z', 0);
	fake_sched__charge(sched, 8000, 0, 1900);
	fake_sched__switch(sched, 8000, 0, 'S', 0);
}

TEST(sched_timehist_lines, "sched: timehist's times and states, from old and new kernels")
{
	for (int kernel = KERNEL_NEW; kernel <= KERNEL_OLD; kernel++) {
		struct sched_output output __sched_output = {};
		struct fake_sched sched __fake_sched;

		fake_sched__init_story(&sched, kernel);
		CHECK_STR(
			strstr(fake_sched__run(&sched, "timehist --state -P", &output), "-\n") + 2,
			"     100.000000 [0000]  <idle>                              0.000      0.000      0.000      0.000      I \n"
			"     100.001500 [0001]  <idle>                              0.000      0.000      0.000      0.000      I \n"
			"     100.002000 [0000]  t10[10]                             0.000      0.000      2.000      0.000      D \n"
			"     100.003000 [0001]  t20[20]                             0.000      0.500      1.500      0.200      R \n"
			"     100.005500 [0001]  t30[30]                             0.000      0.010      2.500      0.000      I \n"
			"     100.006100 [0000]  <idle>                              2.000      2.000      4.100      0.000      I \n"
			"     100.007000 [0001]  t20[20]                             2.500      2.500      1.500      0.000      Z \n"
			"     100.008000 [0000]  t10[10]                             4.100      0.100      1.900      0.000      S \n");
		CHECK_STR(outbuf__str(&output.warnings), "");
	}
}

/* What a command prints for the story: each of `present`, and not `absent`. */
static const struct expected_view {
	const char *command;
	const char *present[3];
	const char *absent;
} views[] = {
	{ "timehist -wMn",
	  { "awakened: t20[20]\n", "migrated: t20[20] cpu 0 => 1\n", " next: t30[30] " },
	  "summary" },
	{ "timehist -p 30", { "t30[30]" }, "t20" },
	{ "timehist -w -t 30", { "awakened: t30[30]" }, "t10" },
	{ "timehist -C 0 -V", { "[0000]  s    t10[10]", "[0000]  i    <idle>" }, "[0001]" },
	{ "timehist --prio 0,100-120 --show-prio", { "t10[10]                         120  " }, "next" },
	{ "timehist --prio -1", { "task name" }, "t10" },
	{ "timehist --time 100.004,100.005",
	  { "100.005000 [0001]  t30[30]                             0.000      0.010      1.000" },
	  "t20" },
	{ "timehist -s",
	  { "t20[20]      -1          2        3.000      1.500       1.500       1.500    0.00       1\n",
	    "CPU  0 idle for      4.100  msec  ( 51.25%)", "CPU  1 idle for      2.500  msec  ( 31.25%)" },
	  "task name" },
	{ "timehist -S --state",
	  { "t10[10]      -1          2        3.900      0.000       4.100       0.000       0.100 \n",
	    "t20[20]      -1          2        3.000      0.000       0.000       2.500       3.000 \n" },
	  "Runtime" },
	{ "timehist -I -S", { "Idle-time summary", "t10[10]      -1          1        4.100 " }, "t20" },
	{ "latency",
	  { "-\n  t20:20                  |       3.000 ms |        2 |        1.500 ms |        2.500 ms |"
	    "          100.003000 s |          100.005500 s |\n",
	    "  TOTAL:                  |       9.400 ms |        5 |\n" },
	  "swapper" },
	{ "latency -s runtime", { "-\n  t10:10 " }, "Histogram" },
	{ "latency -C 0", { "  TOTAL:                  |       3.900 ms |        2 |\n" }, "t30" },
	{ "latency --time 100.006,", { "  TOTAL:                  |       3.400 ms |        1 |\n" }, "t30" },
	{ "latency -H",
	  { "(total samples: 5)", "  256 - 512 us     |          1 |  20.0% | ########\n" },
	  "4 - 8" },
	{ "latency --hist-mode linear", { "  < 100 us         |          2 |", ">= 2.1 ms" }, "200 - 300" },
	{ "map",
	  { "  *A0     100.000000 secs A0 => t10:10\n   A0 *B0     100.001500 secs B0 => t20:20\n",
	    "   .  *B0     100.005500 secs \n" },
	  "\033" },
	{ "map --compact --cpus 1", { "B0 => t20:20 (CPU 1)\n" }, "t10" },
	{ "map --task-name 3 --fuzzy-name",
	  { "   .  *A0     100.003000 secs A0 => t30:30\n   .  *-  " },
	  "t20" },
	{ "map --color --color-cpus 1 --color-pids 30",
	  { "\033[41m*\033[m\033[34mC0 \033[m" },
	  "\033[34mA0" },
};

TEST(sched_views, "sched: the options of latency, timehist and map")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_story(&sched, KERNEL_NEW);
	array__for_each(view, views) {
		const char *text = fake_sched__run(&sched, view->command, &output);

		array__for_each(part, view->present) {
			if (*part)
				CHECK_HAS(text, *part);
		}
		if (strstr(text, view->absent))
			test__fail(__FILE__, __LINE__, "'%s' shows '%s':\n%s", view->command, view->absent,
				   text);
	}
}

TEST(sched_idle_stacks, "sched: idle time is credited to the stack that left the CPU idle")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	sched.events[SCHED_EVENT_SWITCH]->attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	for (u64 usec = 0; usec < 3000; usec += 1000) {
		fake_sched__switch(&sched, usec, 0, 'R', 10);
		fake_sched__switch(&sched, usec + 100, 0, 'S', 0);
	}
	fake_sched__run(&sched, "timehist -I -S", &output);
	CHECK_HAS(outbuf__str(&output.out), "0.900    [unknown] <- [unknown]\n");
	CHECK_HAS(outbuf__str(&output.out), " 1.800         2  [unknown] <- [unknown]\n");
}

TEST(sched_bad_usage, "sched: wrong options and subcommands are refused by name")
{
	static const char *const cases[][2] = {
		{ "latancy", "latency" },
		{ "", "needs a subcommand" },
		{ "latency -s slowest", "slowest" },
		{ "latency --hist-mode cubic", "cubic" },
		{ "timehist --prio 9-3", "9-3" },
		{ "timehist --time soon", "--time" },
		{ "map --fuzzy-name", "--task-name" },
		{ "replay --comms nobody", "no task to replay" },
	};
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_story(&sched, KERNEL_NEW);
	array__for_each(row, cases)
		CHECK_FAILS(fake_sched__try(&sched, (*row)[0], &output), (*row)[1]);
}

TEST(sched_no_events, "sched: a recording without scheduler events says how to make one")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched = {};

	fake__add_event(&sched.fake, "cpu-clock", 0);
	fake__sample(&sched.fake, 1, 1, 0x1000);
	CHECK_FAILS(fake_sched__try(&sched, "latency", &output), "perf sched record");
}

TEST(sched_no_formats, "sched: a recording that has lost its formats is not said to lack the events")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_story(&sched, KERNEL_NEW);
	features__remove(&sched.fake.features, FEATURE_TRACING_DATA);
	CHECK_FAILS(fake_sched__try(&sched, "latency", &output), "formats of its tracepoints");
}

static long peak_kilobytes(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

TEST(sched_high_pids, "sched: pids at the kernel's limit cost no memory, and a reused one is a new task")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;
	long peak_before = peak_kilobytes();

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__switch(&sched, 0, 0, 'R', PID_LIMIT - 1);
	for (u64 life = 1; life <= 2; life++) {
		fake_sched__name(&sched, PID_LIMIT, life == 1 ? "first" : "second\n");
		fake_sched__fork(&sched, life * 1000, 0, PID_LIMIT);
		fake_sched__switch(&sched, life * 1000 + 10, 0, 'R', PID_LIMIT);
		fake_sched__charge(&sched, life * 1100 + 10, 0, life * 100);
		fake_sched__switch(&sched, life * 1100 + 10, 0, 'Z', PID_LIMIT - 1);
	}

	fake_sched__run(&sched, "latency -p", &output);
	CHECK_HAS(outbuf__str(&output.out), "first:4194304           |     100.000 us |        1 |");
	CHECK_HAS(outbuf__str(&output.out), "second\\n:4194304        |     200.000 us |        1 |");
	CHECK_HAS(fake_sched__run(&sched, "timehist -s -p 4194304", &output), "unique tasks: 2\n");
	CHECK_HAS(fake_sched__run(&sched, "map", &output), "C0 => second\\n:4194304\n");
	CHECK_HAS(fake_sched__run(&sched, "replay -r 1 --pid 4194303", &output),
		  "task      2 (            second\\n:   4194304)");
	CHECK_HAS(fake_sched__run(&sched, "script", &output), "4194304");
	CHECK(peak_kilobytes() - peak_before < 24 * 1024);
}

/* CPU 0 runs task 20 from 100 on, and then turns out to run task 30. */
static void fake_sched__init_missed_switch(struct fake_sched *sched)
{
	fake_sched__init(sched, KERNEL_NEW);
	sched->current[0] = 5;
	fake_sched__charge(sched, 10, 0, 10);
	sched->current[0] = 10;
	fake_sched__wake(sched, 50, 0, 20, 0, false);
	fake_sched__switch(sched, 100, 0, 'S', 20);
	sched->current[0] = 30;
	fake_sched__charge(sched, 200, 0, 50);
}

TEST(sched_edges, "sched: a switch counts as missing unless the recorder was starting or stopping")
{
	struct fake_sched stops __fake_sched, switches_again __fake_sched, goes_on __fake_sched;
	struct sched_output output __sched_output = {};

	fake_sched__init_missed_switch(&stops);
	fake_sched__init_missed_switch(&switches_again);
	fake_sched__init_missed_switch(&goes_on);
	fake_sched__switch(&switches_again, 300, 0, 'S', 0);
	fake_sched__switch(&goes_on, 2000000, 1, 'R', 40);

	fake_sched__run(&stops, "latency", &output);
	CHECK_EQ(output.warnings.len, 0);
	fake_sched__run(&switches_again, "latency", &output);
	CHECK_HAS(outbuf__str(&output.warnings), "at least 1 context switch is missing (2 recorded)");
	fake_sched__run(&goes_on, "latency", &output);
	CHECK_HAS(outbuf__str(&output.warnings), "at least 1 context switch is missing (2 recorded)");
}

TEST(sched_other_events, "sched: calls and packets do not move a run whose start is missing")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__switch(&sched, 0, 0, 'S', 0);
	sched.current[0] = 10;
	fake_sched__call(&sched, 100, 0, (struct sched_call){ .has_returned = true });
	fake_sched__send(&sched, 110, 0);
	fake_sched__charge(&sched, 200, 0, 50);
	fake_sched__switch(&sched, 210, 0, 'S', 0);

	CHECK_HAS(fake_sched__run(&sched, "timehist", &output),
		  "t10[10]                             0.000      0.000      0.060");
}

TEST(sched_lost, "sched: lost events are reported, and stretch no interval")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__switch(&sched, 0, 0, 'R', 10);
	fake_sched__switch(&sched, 100, 0, 'R', 20);
	fake_sched__lose(&sched, 9000000, 0, 77);
	fake_sched__charge(&sched, 9000000, 0, 50);
	fake_sched__switch(&sched, 9000010, 0, 'S', 10);
	fake_sched__switch(&sched, 9000030, 0, 'S', 0);

	fake_sched__run(&sched, "timehist", &output);
	CHECK_HAS(outbuf__str(&output.out),
		  "t20[20]                             0.000      0.000      0.060");
	CHECK_HAS(outbuf__str(&output.out),
		  "t10[10]                             0.000      0.000      0.020");
	CHECK_HAS(outbuf__str(&output.warnings), "77 lost");
	CHECK_HAS(
		fake_sched__run(&sched, "latency", &output),
		"t10:10                  |           0 ns |        2 |            0 ns |            0 ns |");
}
