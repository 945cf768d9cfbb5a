// SPDX-License-Identifier: GPL-2.0
#include <zstd.h>

#include "tests/fake.h"
#include "tests/test.h"
#include "util/data/reader.h"

/* Compresses the records, and wraps them in pieces of at most `piece` bytes, which records straddle. */
static void fake__compress(struct fake *fake, size_t piece)
{
	size_t room = ZSTD_compressBound(fake->records.len);
	char *packed __free = xmalloc(room);
	size_t size = ZSTD_compress(packed, room, fake->records.data, fake->records.len, 1);

	CHECK(!ZSTD_isError(size));
	fake->records.len = 0;
	for (size_t done = 0; done < size; done += piece) {
		size_t start = record__begin(&fake->records, USER_RECORD_COMPRESSED2, 0);

		outbuf__put_u64(&fake->records, min(piece, size - done));
		outbuf__write(&fake->records, packed + done, min(piece, size - done));
		record__end(&fake->records, start);
	}
}

static u64 count_samples(struct fake *fake, struct error **verdict)
{
	struct reader reader __cleanup(reader__exit) = {};
	u64 nr = 0;

	fake__write(fake, "made.data");
	CHECK_OK(reader__open(&reader, "made.data", NULL));
	for (const struct record *rec; (rec = reader__next(&reader));)
		nr += rec->type == PERF_RECORD_SAMPLE;
	*verdict = reader__verdict(&reader);
	return nr;
}

TEST(stream_straddling, "reader: records come whole out of compressed pieces of any size")
{
	struct fake fake __cleanup(fake__exit) = {};
	struct error *verdict;

	fake__add_event(&fake, "event", 0);
	for (int i = 0; i < 50000; i++)
		fake__sample(&fake, 1, 1, test__random(1000));
	fake__compress(&fake, 37);
	CHECK_EQ(count_samples(&fake, &verdict), 50000);
	CHECK_OK(verdict);
}

TEST(stream_bomb, "reader: compressed data that grows without bound is refused")
{
	struct fake fake __cleanup(fake__exit) = {};
	struct error *verdict;

	fake__add_event(&fake, "event", 0);
	for (int i = 0; i < 500000; i++) {
		fake.time = 0;
		fake__sample(&fake, 1, 1, 0);
	}
	fake__compress(&fake, 4096);
	CHECK(count_samples(&fake, &verdict) < 500000);
	CHECK_FAILS(verdict, "grows far more than a recording's can");
}
