// SPDX-License-Identifier: GPL-2.0
/* Seeded damage to a file, for one of the fuzz targets. A crash or a hang is the only failure. */
#include "lib/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/workload.h"

/* Sizes, counts and offsets go wrong at these values. */
static const u64 edge_values[] = { 0,	   1,	      7,	  8,	   0x7f,      0xff,
				   0xffff, INT32_MAX, UINT32_MAX, BIT(61), INT64_MAX, UINT64_MAX };

static void damage(struct outbuf *bytes)
{
	/* Headers lie at the start, and tables at the end. */
	size_t reach = min(bytes->len, BIT(8 + test__random(16))), at = test__random(reach);
	size_t size = BIT(test__random(4));
	u64 value = test__random(2) ? edge_values[test__random(ARRAY_SIZE(edge_values))] :
				      test__random(UINT64_MAX);

	at = ALIGN_DOWN(test__random(2) ? at : bytes->len - 1 - at, size);
	if (!test__random(20))
		bytes->len = at + 1;
	else
		memcpy(bytes->data + at, &value, min(size, bytes->len - at));
}

WORKLOAD(damage, "[copies]", "feed damaged copies of $FUZZ_INPUT to the target $FUZZ_TARGET")
{
	const struct fuzz_target *target = fuzz_target__find(getenv("FUZZ_TARGET") ?: "");
	struct outbuf whole __outbuf = {};

	CHECK_OK(file__read(getenv("FUZZ_INPUT") ?: "", &whole));
	CHECK(whole.len);
	for (int copy = 0; copy < workload__arg(args, 0, 100); copy++) {
		struct outbuf bytes __outbuf = {};

		outbuf__write(&bytes, whole.data, whole.len);
		for (u64 nr = 1 + test__random(4); nr; nr--)
			damage(&bytes);
		fuzz_target__feed(target, bytes.data, bytes.len);
	}
	return 0;
}
