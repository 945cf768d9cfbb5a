// SPDX-License-Identifier: GPL-2.0
/* The data of a timeline. tests/shell/timeline.sh tries the page itself. */
#include "tests/unit/sched-fake.h"

/* Task 10 wakes 20 and blocks; 20 is preempted by 30, which an interrupt woke. */
static void fake_sched__init_handover(struct fake_sched *sched)
{
	fake_sched__init(sched, KERNEL_NEW);
	fake_sched__name(sched, 30, "</script>\"\n\xff");
	fake_sched__switch(sched, 0, 0, 'R', 10);
	fake_sched__wake(sched, 1, 0, 20, 0, false);
	fake_sched__switch(sched, 3, 0, 'D', 20);
	fake_sched__wake(sched, 6, 0, 30, 0, true);
	fake_sched__switch(sched, 10, 0, '+', 30);
	fake_sched__switch(sched, 15, 0, 'Z', 20);
	fake_sched__switch(sched, 21, 0, 'Z', 0);
}

TEST(timeline_rows, "sched: a timeline has each task's intervals and wakeups, and its name as text")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;
	const char *page;

	fake_sched__init_handover(&sched);
	page = fake_sched__run(&sched, "timeline -o -", &output);
	CHECK_HAS(page, "\"startSeconds\":100,\"startNanoseconds\":0,\"length\":21000,");
	CHECK_HAS(page, "\"tid\":10,\"intervals\":[0,3000,1,0,0,3000,18000,3,2,68],\"wakeups\":[]");
	CHECK_HAS(
		page,
		"\"tid\":20,\"intervals\":[1000,2000,2,0,0,2000,7000,1,0,0,7000,5000,2,4,0,5000,6000,1,0,0],"
		"\"wakeups\":[1000,1,0]");
	CHECK_HAS(page, "\"wakeups\":[6000,-1,0]");
	CHECK_HAS(page, "\"name\":\"\\u003c/script>\\\"\\\\n\\\\xff\"");
}

TEST(timeline_window, "sched: a timeline's --time keeps the intervals that cross its edges whole")
{
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init_handover(&sched);
	CHECK_HAS(
		fake_sched__run(&sched, "timeline -o - --time 100.000002,100.000012", &output),
		"\"tid\":20,\"intervals\":[-1000,2000,2,0,0,2000,7000,1,0,0,7000,5000,2,4,0],\"wakeups\":[-1000,1,0]");
	CHECK_FAILS(fake_sched__try(&sched, "timeline --time 200,201", &output), "in the chosen time");
	CHECK_FAILS(fake_sched__try(&sched, "timeline -o perf.data", &output), "does not end in .html");
}
