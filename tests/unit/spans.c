// SPDX-License-Identifier: GPL-2.0
#include "util/spans/spans.h"
#include "builtin.h"
#include "tests/unit/sched-fake.h"

TEST(kwork_loss, "kwork: the time of lost events is nobody's")
{
	const char *words[] = { "top", "-i", "sched.data", NULL };
	struct sched_output output __sched_output = {};
	struct fake_sched sched __fake_sched;

	fake_sched__init(&sched, KERNEL_NEW);
	fake_sched__switch(&sched, 0, 0, 'R', 10);
	fake_sched__switch(&sched, 1000, 0, 'S', 20);
	fake_sched__lose(&sched, 50000, 0, 7);
	fake_sched__switch(&sched, 53000, 0, 'S', 0);
	fake_sched__run(&sched, "latency", &output); /* which writes the file, and sets the log up */

	output.out.len = 0;
	CHECK_OK(cmd_kwork(&(struct invocation){
		.args = { 3, (char **)words }, .out = &output.out, .log = &output.log }));
	CHECK_HAS(outbuf__str(&output.out), "Total  :      4.000 ms");
	CHECK_HAS(outbuf__str(&output.out), " 20   75.00          3.000 ms  t20");
}

TEST(spans_halves, "lock: half of a hundredth is rounded as upstream rounds it")
{
	struct outbuf text __outbuf = {};

	outbuf__duration_in_hundredths(&text, 8645, 7);
	CHECK_STR(outbuf__str(&text), "8.65 us");
}
