// SPDX-License-Identifier: GPL-2.0
#include "lib/hash.h"
#include "lib/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/test.h"
#include "util/runtime/python/lines.h"
#include "util/runtime/remote.h"
#include "util/session/own-code.h"

/* Each is of a function whose lines are 2, 3, and after a gap 300. */
TEST(runtime_python_lines, "runtimes: the three formats of Python's line tables")
{
	static const struct {
		u64 minor;
		u8 table[16];
		size_t size;
	} formats[] = {
		{ 9, { 0, 1, 4, 1, 4, 127, 0, 127, 0, 43 }, 10 },
		{ 10, { 4, 1, 4, 1, 0, 127, 0, 127, 4, 43 }, 10 },
		{ 11, { 0xd9, 4, 5, 0xe9, 2, 0xf1, 0x52, 9, 0, 5, 6 }, 11 },
	};

	array__for_each(format, formats) {
		python_lines lines __cleanup(vec__exit) = {};

		python_lines__parse(&lines, cursor__over(format->table, format->size), format->minor, 1);
		CHECK_EQ(python_lines__find(&lines, 2), 2);
		CHECK_EQ(python_lines__find(&lines, 4), 3);
		CHECK_EQ(python_lines__find(&lines, 8), 300);
	}
}

TEST(runtime_text, "runtimes: names of any width become UTF-8, and unreadable memory ends them")
{
	static const u16 memory[] = { 'a', 0xf6, 0x20ac, 0xd83d, 0xde00, 0xdc00 };
	struct remote remote __cleanup(remote__exit) = { .image = (const u8 *)memory,
							 .image_size = sizeof(memory) };
	struct outbuf text __outbuf = {};

	remote__open(&remote, 0, 0);
	remote__append_text(&remote, 0, ARRAY_SIZE(memory), 2, &text);
	CHECK(!remote.has_failed);
	remote__append_text(&remote, REMOTE_PAGE_SIZE, 1, 1, &text);
	CHECK(remote.has_failed);
	CHECK(text__equals(outbuf__str(&text), "aö€😀\xef\xbf\xbd"));
}

TEST(runtime_is_not_own_code, "runtimes: an interpreter is not the user's own code, wherever it is installed")
{
	const struct named_frame named = { .name = "work", .file = "/usr/local/src/build/work.c" };
	struct object object = { .kind = OBJECT_FILE, .path = "/opt/env/bin/python3.14" };
	const struct own_code own = {};

	CHECK(!own_code__has(&own, &object, &named));
	object.path = "/opt/env/bin/node_exporter";
	CHECK(own_code__has(&own, &object, &named));
}

/* Few different words, which point at each other, make many circles and many objects that look right. */
TEST(runtime_hostile_memory, "runtimes: any memory can be read without a crash or a hang")
{
	u64 memory[2 * REMOTE_PAGE_SIZE / sizeof(u64)];

	for (u64 seed = 0; seed < 60; seed++) {
		for (size_t i = 0; i < ARRAY_SIZE(memory); i++) {
			u64 choice = hash__pair(seed, hash__pair(seed, i) % (2 + seed % 5));

			memory[i] = choice % 7 ? choice / 7 % (sizeof(memory) / 8) * 4 + seed % 2 :
						 choice >> (choice & 63);
		}
		fuzz_target__feed(fuzz_target__find("runtimes"), memory, sizeof(memory));
	}
}
