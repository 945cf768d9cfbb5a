// SPDX-License-Identifier: GPL-2.0
#include "tests/test.h"
#include "util/sched/timehist-text.h"

TEST(sched_digits, "sched: timehist's numbers are those of printf")
{
	for (int i = 0; i < 50000; i++) {
		struct outbuf fast __outbuf = {}, slow __outbuf = {};
		u64 whole = test__random(BIT(test__random(30)));
		u32 fraction = test__random(1000000) >> test__random(20);
		int width = 1 + (int)test__random(14);

		outbuf__fixed(&fast, whole, width, fraction, 6);
		outbuf__printf(&slow, "%*" PRIu64 ".%06u ", width, whole, fraction);
		CHECK_STR(outbuf__str(&fast), outbuf__str(&slow));
	}
}
