// SPDX-License-Identifier: GPL-2.0
#include <zstd.h>

#include "tests/fake.h"
#include "tests/test.h"
#include "util/data/reader.h"
#include "util/data/writer.h"
#include "util/machine/synth.h"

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

struct writing_sink {
	struct record_sink sink;
	struct writer writer;
};

static struct error *write_records(struct record_sink *sink, const void *records, size_t size)
{
	return writer__write(&container_of(sink, struct writing_sink, sink)->writer, records, size);
}

/* The opening of a recording in the pipe form, up to its id index. */
static void fake__write_pipe(struct fake *fake, const char *path)
{
	struct writing_sink to = { .sink.deliver = write_records };
	struct synth synth __cleanup(synth__exit) = { .sink = &to.sink, .evlist = &fake->evlist };

	CHECK_OK(writer__open(&to.writer, &(struct writer_config){ .path = path }));
	to.writer.is_pipe = true;
	CHECK_OK(writer__begin(&to.writer, &fake->evlist, &fake->features));
	CHECK_OK(synth__id_index(&synth));
	CHECK_OK(writer__commit(&to.writer));
	writer__exit(&to.writer);
}

TEST(stream_many_ids, "reader: in a pipe, an event keeps the ids that do not fit in its record")
{
	static const u64 counts[] = { 20000, 5, 9000 };
	struct fake fake __cleanup(fake__exit) = {};
	struct reader reader __cleanup(reader__exit) = {};
	u64 next_id = 100;

	array__for_each(count, counts) {
		struct evsel *evsel = fake__add_event(&fake, "event", 0);

		while (evsel->ids.nr < *count)
			evlist__add_id(&fake.evlist, evsel, next_id++);
	}
	fake__write_pipe(&fake, "made.pipe");

	CHECK_OK(reader__open(&reader, "made.pipe", NULL));
	evlist__for_each(evsel, &fake.evlist) {
		const struct evsel *read = evlist__at(&reader.evlist, evsel->index);

		CHECK_EQ(read->ids.nr, evsel->ids.nr);
		CHECK(!memcmp(read->ids.at, evsel->ids.at, evsel->ids.nr * sizeof(u64)));
	}
}
