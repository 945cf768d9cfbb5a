// SPDX-License-Identifier: GPL-2.0
/* Work on several threads, against the same work on one. */
#include "lib/alloc.h"
#include "lib/parallel-text.h"
#include "tests/test.h"

#define NR_ITEMS 500

static const char *const settings[] = { "1", "2", "7" };

static void count_visit(void *visits, size_t i)
{
	((int *)visits)[i]++;
}

TEST(parallel_for, "parallel: each item is worked on once, at any number of threads")
{
	array__for_each(setting, settings) {
		int visits[NR_ITEMS] = {};

		setenv("PERF_THREADS", *setting, true);
		parallel__for(NR_ITEMS, count_visit, visits);
		array__for_each(count, visits)
			CHECK_EQ(*count, 1);
	}
}

struct text_list {
	struct parallel_text text;
	u32 lengths[NR_ITEMS];
	struct outbuf out;
};

static void format_item(struct parallel_text *text, size_t item, unsigned int worker __maybe_unused,
			struct outbuf *out)
{
	outbuf__unsigned(out, item, 0);
	outbuf__repeat(out, (char)('a' + item % 26),
		       container_of(text, struct text_list, text)->lengths[item]);
}

TEST(parallel_text, "parallel: a list's text is in order, at any number of threads")
{
	struct text_list list = { .text = { NR_ITEMS, format_item } };
	char *expected __free = NULL;

	/* Some are empty, and a few are too large for their buffers to be kept. */
	array__for_each(length, list.lengths)
		*length = test__random(50) ? test__random(3) * test__random(5000) : MB;
	for (size_t item = 0; item < NR_ITEMS; item++)
		format_item(&list.text, item, 0, &list.out);
	expected = outbuf__detach(&list.out);

	array__for_each(setting, settings) {
		setenv("PERF_THREADS", *setting, true);
		parallel_text__print(&list.text, &list.out);
		CHECK(!strcmp(outbuf__str(&list.out), expected));
		outbuf__exit(&list.out);
	}
}
