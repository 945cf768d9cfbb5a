// SPDX-License-Identifier: GPL-2.0
/* What a simulation predicts, for recordings whose answer is known. */
#include <linux/futex.h>

#include "tests/unit/sched-fake.h"

/* The numbers of x86-64. */
enum { NR_READ = 0, NR_WRITE = 1, NR_WAIT4 = 61, NR_FUTEX = 202 };

#define MS UINT64_C(1000)

/* In whole milliseconds, which hides the microseconds that an idle CPU takes to wake. */
static long predict(struct fake_sched *sched, const char *options)
{
	struct sched_output output __sched_output = {};
	char *command __free = xasprintf("replay --simulate --json %s", options);

	return strtol(strstr(fake_sched__run(sched, command, &output), "\"wall_ms\":") +
			      strlen("\"wall_ms\":"),
		      NULL, 10);
}

/* Tasks 10, 20 and so on are woken at once, and run in turn on CPU 0 for 30 ms each. */
static void fake_sched__init_rivals(struct fake_sched *sched, s32 nr)
{
	fake_sched__init(sched, KERNEL_NEW);
	for (s32 i = 1; i <= nr; i++)
		fake_sched__wake(sched, 0, 0, 10 * i, 0, true);
	fake_sched__switch(sched, 0, 0, 'R', 10);
}

static void fake_sched__finish_rivals(struct fake_sched *sched, s32 nr)
{
	for (s32 i = 1; i <= nr; i++)
		fake_sched__run_until(sched, 30 * MS * i, 0, 'Z', i < nr ? 10 * i + 10 : 0);
}

TEST(sched_scaling, "sched: a simulation shares the CPUs out, gives a curve, and speeds tasks up by name")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 3);
	fake_sched__finish_rivals(&sched, 3);
	CHECK_EQ(predict(&sched, ""), 90);
	CHECK_EQ(predict(&sched, "--cpus 2"), 45);
	CHECK_EQ(predict(&sched, "--cpus 1000"), 30);
	CHECK_EQ(predict(&sched, "--speedup t10=3,t20=0.5"), 100);
	CHECK_EQ(predict(&sched, "--cpus 3 --affinity"), 90);
	CHECK_HAS(fake_sched__run(&sched, "replay --cpus 1-2,4", &output),
		  "       4       30.010 ms      3.00x        75%");
	CHECK_HAS(fake_sched__run(&sched, "replay --cpus 1,4 --json", &output), "\"curve\":[{\"cpus\":1,");
	CHECK_HAS(outbuf__str(&output.out), "\"tid\":30,\"cpu_ms\":30.000,\"wait_ms\":60.010,");
	CHECK_HAS(outbuf__str(&output.warnings), "lacks these tasks' system calls");

	CHECK_FAILS(fake_sched__try(&sched, "replay --speedup t11=2", &output),
		    "no task to replay is named 't11'");
	CHECK_FAILS(fake_sched__try(&sched, "replay --speedup t10=0", &output), "a factor of at least");
	CHECK_FAILS(fake_sched__try(&sched, "replay --speedup t10", &output), "a factor of at least");
	CHECK_FAILS(fake_sched__try(&sched, "replay --cpus 0", &output), "between 1 and");
}

static void check_end_with_priority(s32 prio, const char *expected)
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 2);
	sched.special_tid = 20;
	sched.special_prio = prio;
	fake_sched__finish_rivals(&sched, 2);
	CHECK_HAS(fake_sched__run(&sched, "replay --simulate --json", &output),
		  "\"tid\":20,\"cpu_ms\":30.000,\"wait_ms\":30.");
	CHECK_HAS(fake_sched__run(&sched, "replay --simulate --json --priorities", &output), expected);
}

TEST(sched_priorities, "sched: on request, a simulation lets nice values and real-time priorities decide")
{
	check_end_with_priority(50, "\"tid\":20,\"cpu_ms\":30.000,\"wait_ms\":0.");
	check_end_with_priority(115, "\"tid\":20,\"cpu_ms\":30.000,\"wait_ms\":9.");
}

static void fake_sched__transfer(struct fake_sched *sched, u64 usec, u64 number, u64 fd, s64 size)
{
	fake_sched__call(sched, usec, 0, (struct sched_call){ number, true, { fd }, size });
}

/* 10 writes twice, and then 20 reads twice, after 5 ms and 25 ms. Neither ever waits. */
static long predict_stream(s64 first_read, s64 second_read)
{
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 2);
	fake_sched__transfer(&sched, 20 * MS, NR_WRITE, 4, 100);
	fake_sched__transfer(&sched, 29 * MS, NR_WRITE, 4, 100);
	fake_sched__run_until(&sched, 30 * MS, 0, 'Z', 20);
	fake_sched__transfer(&sched, 35 * MS, NR_READ, 3, first_read);
	fake_sched__transfer(&sched, 55 * MS, NR_READ, 3, second_read);
	fake_sched__run_until(&sched, 60 * MS, 0, 'Z', 0);
	return predict(&sched, "--cpus 2");
}

TEST(sched_ready_input, "sched: a reader that found its bytes ready waits for the write that gave them")
{
	CHECK_EQ(predict_stream(100, 100), 20 + 25);
	CHECK_EQ(predict_stream(101, 99), 29 + 25);
	CHECK_EQ(predict_stream(100, 7), 30);
}

TEST(sched_ready_child, "sched: a parent that found its child ended waits for it")
{
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 1);
	fake_sched__fork(&sched, 1 * MS, 0, 20);
	fake_sched__run_until(&sched, 1 * MS, 0, '+', 20);
	fake_sched__run_until(&sched, 31 * MS, 0, 'Z', 10);
	fake_sched__transfer(&sched, 33 * MS, NR_WAIT4, -1, 20);
	fake_sched__run_until(&sched, 43 * MS, 0, 'Z', 0);
	CHECK_EQ(predict(&sched, "--cpus 2"), 1 + 30 + 10);
}

/* 10 sleeps on a futex after 20 ms. After 5 ms of its own, 20 wakes all who sleep there, and works on. */
static long predict_meeting(u64 operation)
{
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 2);
	fake_sched__call(&sched, 20 * MS, 0, (struct sched_call){ NR_FUTEX, false, { 0x1000, operation } });
	fake_sched__run_until(&sched, 20 * MS, 0, 'S', 20);
	fake_sched__call(&sched, 25 * MS, 0,
			 (struct sched_call){ NR_FUTEX, false, { 0x1000, FUTEX_WAKE, INT32_MAX } });
	fake_sched__wake(&sched, 25 * MS, 0, 10, 0, false);
	fake_sched__run_until(&sched, 55 * MS, 0, 'Z', 10);
	fake_sched__run_until(&sched, 56 * MS, 0, 'Z', 0);
	return predict(&sched, "--cpus 2");
}

TEST(sched_barrier, "sched: the last at a barrier waits for the others, but a broadcast waits for nobody")
{
	CHECK_EQ(predict_meeting(FUTEX_WAIT), 20 + 30);
	CHECK_EQ(predict_meeting(FUTEX_WAIT_BITSET), 35);
}

/* 10 sleeps from the start. 30 holds the CPU for 50 ms, and then 20 runs until a soft interrupt wakes 10. */
static long predict_packet(bool is_sent)
{
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 3);
	fake_sched__run_until(&sched, 1 * MS, 0, 'S', 30);
	fake_sched__run_until(&sched, 51 * MS, 0, 'Z', 20);
	if (is_sent)
		fake_sched__send(&sched, 56 * MS, 0);
	fake_sched__deliver(&sched, 56 * MS, 0, 10);
	fake_sched__run_until(&sched, 56 * MS, 0, 'Z', 10);
	fake_sched__run_until(&sched, 60 * MS, 0, 'Z', 0);
	return predict(&sched, "--comms t10,t20");
}

TEST(sched_loopback, "sched: a wakeup by a soft interrupt is followed to the task that sent a packet")
{
	CHECK_EQ(predict_packet(true), 10);
	CHECK_EQ(predict_packet(false), 60);
}

TEST(sched_caveats, "sched: a prediction tells of waits for outsiders, and of a model that is off")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 2);
	fake_sched__run_until(&sched, 10 * MS, 0, 'S', 20);
	fake_sched__wake(&sched, 20 * MS, 0, 10, 0, false);
	fake_sched__run_until(&sched, 30 * MS, 0, 'Z', 10);
	fake_sched__run_until(&sched, 40 * MS, 0, 'Z', 0);
	fake_sched__run(&sched, "replay --simulate", &output);
	CHECK_STR(outbuf__str(&output.warnings), "");
	CHECK_HAS(fake_sched__run(&sched, "replay --simulate --json --comms t10", &output),
		  "\"caveats\":[\"t10:10 ");
	CHECK_HAS(outbuf__str(&output.warnings), "25% of the time waiting for tasks that are not replayed");
	CHECK_HAS(outbuf__str(&output.warnings), "on 1 CPU, the model takes 75% of the recorded time");
}

/* The child 20 works for 30 ms and ends. Its parent then makes this call, and works for 10 ms. */
static void check_join_caveat(u64 call, bool is_in_doubt)
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 1);
	fake_sched__transfer(&sched, 0, NR_WRITE, 1, 1);
	fake_sched__fork(&sched, 1 * MS, 0, 20);
	fake_sched__run_until(&sched, 1 * MS, 0, '+', 20);
	fake_sched__run_until(&sched, 31 * MS, 0, 'Z', 10);
	fake_sched__transfer(&sched, 33 * MS, call, -1, 20);
	fake_sched__run_until(&sched, 43 * MS, 0, 'Z', 0);
	fake_sched__run(&sched, "replay --cpus 2", &output);
	CHECK_EQ(!!strstr(outbuf__str(&output.warnings), "no task is seen to wait for the last 30 ms"),
		 is_in_doubt);
}

TEST(sched_unseen_join, "sched: a prediction tells of work that nothing is seen to wait for")
{
	check_join_caveat(NR_READ, true);
	check_join_caveat(NR_WAIT4, false);
}

TEST(sched_paced, "sched: a prediction of a speedup tells of a busy task's timers, which may be deadlines")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_rivals(&sched, 1);
	fake_sched__run_until(&sched, 10 * MS, 0, 'S', 0);
	fake_sched__wake(&sched, 20 * MS, 0, 10, 0, false);
	fake_sched__switch(&sched, 20 * MS, 0, 'R', 10);
	fake_sched__run_until(&sched, 40 * MS, 0, 'Z', 0);
	fake_sched__run(&sched, "replay --simulate", &output);
	CHECK_STR(outbuf__str(&output.warnings), "");
	fake_sched__run(&sched, "replay --simulate --speedup t10=2", &output);
	CHECK_HAS(outbuf__str(&output.warnings), "25% of the time waiting for timers or devices");
}
