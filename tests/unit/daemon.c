// SPDX-License-Identifier: GPL-2.0
#include "tests/fuzz/fuzz.h"
#include "tests/test.h"
#include "util/daemon/client.h"

/* A row is a pid, a time, a name and a command line. */
#define OWN_ROW "PPPPTTTTTTTTdaemon\0\0"
#define SESSION_ROW "ppppttttttttone\0-e cycles\0"

TEST(daemon_answer, "daemon: an answer is whole only at the end of a row, and damage does no harm")
{
	char bytes[] = OWN_ROW SESSION_ROW;

	for (size_t size = 0; size < sizeof(bytes); size++) {
		struct daemon_answer answer __cleanup(daemon_answer__exit) = {};
		struct error *err = daemon_answer__parse(&answer, cursor__over(bytes, size));
		char kept = bytes[size];

		if (size == sizeof(OWN_ROW) - 1 || size == sizeof(bytes) - 1) {
			CHECK_OK(err);
			CHECK_EQ(answer.sessions.nr, size == sizeof(bytes) - 1);
		} else {
			CHECK_FAILS(err, "cut short");
		}
		bytes[size] = kept ? '\0' : '\xff';
		fuzz_target__feed(fuzz_target__find("daemon-answer"), bytes, sizeof(bytes) - 1);
		bytes[size] = kept;
	}
}
