// SPDX-License-Identifier: GPL-2.0
#include "tests/test.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>

#include "lib/alloc.h"
#include "lib/file.h"
#include "lib/hash.h"

static atomic_bool has_checked;

void test__note_check(void)
{
	atomic_store_explicit(&has_checked, true, memory_order_relaxed);
}

bool test__has_checked(void)
{
	return has_checked;
}

void test__fail(const char *file, int line, const char *format, ...)
{
	va_list args;

	fprintf(stderr, "FAIL: %s:%d: ", file, line);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	_exit(EXIT_STATUS_FAILED);
}

void test__skip(const char *reason)
{
	fprintf(stderr, "%s\n", reason);
	_exit(TEST_STATUS_SKIPPED);
}

void test__check_eq(const char *file, int line, const char *what, u64 got, u64 expected)
{
	test__note_check();
	if (got != expected)
		test__fail(file, line, "%s is %" PRId64 " (%#" PRIx64 "), not %" PRId64 " (%#" PRIx64 ")",
			   what, (s64)got, got, (s64)expected, expected);
}

void test__check_str(const char *file, int line, const char *what, const char *got, const char *expected)
{
	test__note_check();
	if (got && expected ? strcmp(got, expected) : got != expected)
		test__fail(file, line, "%s is\n\"%s\", not\n\"%s\"", what, got ?: "(NULL)",
			   expected ?: "(NULL)");
}

void test__check_ok(const char *file, int line, struct error *err)
{
	test__note_check();
	if (err)
		test__fail(file, line, "failed with \"%s\"", err->message ?: "(finished)");
}

void test__check_fails(const char *file, int line, struct error *err, const char *part)
{
	test__note_check();
	if (!err || !err->message)
		test__fail(file, line, "did not fail; expected \"%s\"", part);
	if (!strstr(err->message, part) && !strstr(err->hint ?: "", part))
		test__fail(file, line, "failed with \"%s\" (%s), not \"%s\"", err->message,
			   err->hint ?: "no hint", part);
	error__delete(err);
}

u64 test__random(u64 bound)
{
	static u64 draws;

	return hash__u64(++draws) % bound;
}

void test__write_file(const char *path, const void *data, size_t len)
{
	char *dir __free = path__dirname(path);
	int fd __close = -1;

	CHECK_OK(file__make_directories(dir, 0700));
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd < 0 || file__write_all(fd, data, len))
		CHECK_OK(error__from_errno(errno, "cannot write %s", path));
}

void test__write_text(const char *path, const char *text)
{
	test__write_file(path, text, strlen(text));
}
