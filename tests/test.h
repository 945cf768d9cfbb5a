/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unit tests. Each runs in a process of its own, in an empty directory that is also $HOME, so a failed
 * check simply ends the process. A test that ends without having made a check fails.
 *
 *	TEST(cursor_overrun, "cursor: a read past the end yields zeros")
 *	{
 *		CHECK_EQ(cursor__u32(&in), 0);
 *	}
 */
#pragma once

#include "lib/error.h"

/* The status with which a test, in C or shell, says that it cannot run here. */
#define TEST_STATUS_SKIPPED 77

struct unit_test {
	const char *name;
	const char *description;
	void (*run)(void);
	const char *file;
	int line;
};

/* The linker gathers the pointers in a section into one array. */
#define REGISTER_IN(section_name, type, object) \
	static const type *const object##_entry __attribute__((used, section(section_name))) = &(object)

#define TEST(name, description)                                                                              \
	static void test_##name(void);                                                                       \
	static const struct unit_test unit_##name = { #name, description, test_##name, __FILE__, __LINE__ }; \
	REGISTER_IN("unit_tests", struct unit_test, unit_##name);                                            \
	static void test_##name(void)

__noreturn void test__fail(const char *file, int line, const char *format, ...) __printf(3, 4);
__noreturn void test__skip(const char *reason);

/* Every check calls the first, on any thread. The second tells whether one has. */
void test__note_check(void);
bool test__has_checked(void);

void test__check_eq(const char *file, int line, const char *what, u64 got, u64 expected);
void test__check_str(const char *file, int line, const char *what, const char *got, const char *expected);
void test__check_ok(const char *file, int line, struct error *err);
void test__check_fails(const char *file, int line, struct error *err, const char *part);

#define CHECK(condition) \
	((condition) ? test__note_check() : test__fail(__FILE__, __LINE__, "%s is false", #condition))
#define CHECK_EQ(got, expected) test__check_eq(__FILE__, __LINE__, #got, (u64)(got), (u64)(expected))
#define CHECK_STR(got, expected) test__check_str(__FILE__, __LINE__, #got, got, expected)
#define CHECK_OK(call) test__check_ok(__FILE__, __LINE__, call)

/* The call must fail, with `part` in its message or hint. */
#define CHECK_FAILS(call, part) test__check_fails(__FILE__, __LINE__, call, part)

/* A number below `bound`. Every run of a test sees the same sequence. */
u64 test__random(u64 bound);

/* Writes a file, creating its directories. */
void test__write_file(const char *path, const void *data, size_t len);
void test__write_text(const char *path, const char *text);
