// SPDX-License-Identifier: GPL-2.0
/* Reading and writing bytes, numbers and names. */
#include <fcntl.h>
#include <stdio.h>

#include "lib/cursor.h"
#include "lib/escape.h"
#include "lib/file.h"
#include "lib/guard.h"
#include "lib/text.h"
#include "tests/test.h"

TEST(cursor_overrun, "cursor: a read past the end yields zeros and is remembered")
{
	struct cursor in = cursor__over("abc\0defgh", 9);

	CHECK_STR(cursor__cstr(&in), "abc");
	CHECK(cursor__has_array(&in, 5, 1));
	CHECK(!cursor__has_array(&in, BIT(61), 8));
	CHECK(!in.overrun);
	CHECK_EQ(cursor__u64(&in), 0);
	CHECK(in.overrun);
	CHECK_EQ(cursor__u8(&in), 0);
	CHECK_STR(cursor__cstr(&in), "");
}

TEST(cursor_swap, "cursor: reads the opposite byte order, in slices too")
{
	u32 words[] = { 0x11223344, 0x55667788 };
	struct cursor in = cursor__over(words, sizeof(words)), slice;

	in.swap = true;
	slice = cursor__slice(&in, sizeof(u32));
	CHECK_EQ(cursor__u32(&slice), 0x44332211);
	CHECK_EQ(cursor__left(&slice), 0);
	CHECK_EQ(cursor__u32(&in), 0x88776655);
}

TEST(outbuf_twin, "outbuf: numbers come out as printf writes them")
{
	for (int step = 0; step < 20000; step++) {
		u64 value = test__random(UINT64_MAX) >> test__random(64);
		int width = (int)test__random(50) - 25;
		struct outbuf out __outbuf = {};
		char expected[160];

		snprintf(expected, sizeof(expected),
			 "%*" PRIu64 "%*" PRId64 "%*" PRIx64 "%*" PRIu64 ".%06" PRIu64, width, value, width,
			 (s64)-value, width, value, width, value / NSEC_PER_SEC,
			 value % NSEC_PER_SEC / NSEC_PER_USEC);
		outbuf__unsigned(&out, value, width);
		outbuf__signed(&out, (s64)-value, width);
		outbuf__hex(&out, value, width);
		outbuf__seconds(&out, value, width, 6);
		CHECK_STR(outbuf__str(&out), expected);
	}
}

TEST(outbuf_behind, "outbuf: writing behind keeps the bytes in order, and reports a failure")
{
	struct outbuf out __outbuf = {}, expected __outbuf = {}, written __outbuf = {};
	int file __close = creat("file", 0600), full __close = open("/dev/full", O_WRONLY);

	setenv("PERF_THREADS", "2", true);
	outbuf__init_fd(&out, file);
	outbuf__write_behind(&out);
	for (u64 i = 0; i < 1000000; i++) {
		outbuf__unsigned(&out, i, 0);
		outbuf__unsigned(&expected, i, 0);
		if (!test__random(400000))
			outbuf__drain(&out);
	}
	CHECK_EQ(outbuf__position(&out), expected.len);
	CHECK_OK(outbuf__flush(&out));
	CHECK_OK(file__read("file", &written));
	CHECK(!strcmp(outbuf__str(&written), outbuf__str(&expected)));

	outbuf__exit(&out);
	outbuf__init_fd(&out, full);
	outbuf__write_behind(&out);
	outbuf__write(&out, expected.data, expected.len);
	outbuf__write(&out, expected.data, expected.len);
	CHECK_FAILS(outbuf__flush(&out), "No space left");
}

TEST(escape_names, "escape: controls and invalid UTF-8 are spelled out, the rest is kept")
{
	static const char *const cases[][2] = {
		{ "plain \\ name", "plain \\ name" },
		{ "a\nb\033[2J\177", "a\\nb\\x1b[2J\\x7f" },
		{ "caf\xc3\xa9 \xf0\x9f\x94\xa5", "caf\xc3\xa9 \xf0\x9f\x94\xa5" },
		{ "\xc2\x9b", "\\xc2\\x9b" },
		{ "\xff\xc0\x8a\xed\xa0\x80\xe2\x82", "\\xff\\xc0\\x8a\\xed\\xa0\\x80\\xe2\\x82" },
	};

	array__for_each(pair, cases) {
		char *escaped __free = escape__dup((*pair)[0]);

		CHECK_STR(escaped, (*pair)[1]);
		CHECK(!escape__is_needed(escaped));
	}
}

TEST(text_numbers, "text: numbers, sizes and times parse whole or not at all")
{
	static const char *const bad[] = { "", " 1", "1 ", "-1", "1x", "0x", ".", "18446744073709551616" };
	u64 value;

	CHECK(text__to_u64("010", &value) && value == 10);
	CHECK(text__to_u64("0X1f", &value) && value == 31);
	CHECK(text__to_size("3k", &value) && value == 3 * KB);
	CHECK(text__to_nsec("647.4491", &value) && value == 647449100000);
	CHECK(text__to_nsec(".5", &value) && value == NSEC_PER_SEC / 2);
	CHECK(!text__to_size("99999999999G", &value));
	CHECK(!text__to_nsec("1.0000000001", &value));
	array__for_each(text, bad)
		CHECK(!text__to_u64(*text, &value) && !text__to_size(*text, &value) &&
		      !text__to_nsec(*text, &value));
}

TEST(file_regular_only, "file: a FIFO, a device or a directory is refused without blocking")
{
	struct outbuf contents __outbuf = {};

	CHECK_EQ(mkfifo("fifo", 0600), 0);
	CHECK_FAILS(file__read("fifo", &contents), "not a regular file");
	CHECK_FAILS(file__read("/dev/zero", &contents), "not a regular file");
	CHECK_FAILS(file__read(".", &contents), "Is a directory");

	test__write_text("a/b/c", "text");
	CHECK_OK(file__read("a/b/c", &contents));
	CHECK_STR(outbuf__str(&contents), "text");
}

static void read_on(void *bytes)
{
	for (const volatile u8 *next = bytes;; next++)
		(void)*next;
}

static void count_call(void *calls)
{
	++*(int *)calls;
}

TEST(guard_faults, "guard: work that runs off its data is abandoned, or only rehearsed")
{
	char *copy = guard__fenced_copy("12345678", 8);
	int calls = 0;

	CHECK_STR(copy, "12345678");
	CHECK(!guard__try_in_child(read_on, copy));
	CHECK(guard__try_in_child(count_call, &calls));
	CHECK(!guard__run(read_on, copy));
	CHECK(!guard__run(read_on, copy));
	CHECK(guard__run(count_call, &calls));
	CHECK_EQ(calls, 1);
}
