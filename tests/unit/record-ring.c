// SPDX-License-Identifier: GPL-2.0
/* The test plays the kernel, byte by byte, and keeps a plain copy of what it has written. */
#include "tests/test.h"
#include "util/data/reader.h"
#include "util/event/ring.h"
#include "util/record/output.h"

#define RING_SIZE 4096
#define NR_ROUNDS 2000

struct played_ring {
	struct record_sink sink;
	struct perf_event_mmap_page control;
	u8 data[RING_SIZE];
	struct ring ring;
	struct outbuf written, delivered;
};

static struct error *collect(struct record_sink *sink, const void *records, size_t size)
{
	size_t at = 0;

	while (at < size)
		at += record__at((const u8 *)records + at).size;
	CHECK_EQ(at, size);
	outbuf__write(&container_of(sink, struct played_ring, sink)->delivered, records, size);
	return NULL;
}

static void played_ring__init(struct played_ring *played)
{
	*played = (struct played_ring){ .sink.deliver = collect };
	played->ring = (struct ring){ .control = &played->control, .data = played->data, .size = RING_SIZE };
}

static void played_ring__exit(struct played_ring *played)
{
	outbuf__exit(&played->ring.wrapped_record);
	outbuf__exit(&played->written);
	outbuf__exit(&played->delivered);
}

static size_t random_size(size_t limit)
{
	return sizeof(u64) * (1 + test__random(limit / sizeof(u64)));
}

static void put_noise(size_t size, struct outbuf *out)
{
	size_t start = record__begin(out, PERF_RECORD_THROTTLE, 0);

	while (out->len - start < size)
		outbuf__putc(out, (char)test__random(256));
	record__end(out, start);
}

static void played_ring__write(struct played_ring *played, u64 position, size_t size)
{
	put_noise(size, &played->written);
	for (size_t i = 0; i < size; i++)
		played->data[(position + i) % RING_SIZE] =
			played->written.data[played->written.len - size + i];
}

static void played_ring__expect(struct played_ring *played, size_t from)
{
	CHECK_EQ(played->delivered.len, played->written.len - from);
	CHECK(!memcmp(outbuf__str(&played->delivered), outbuf__str(&played->written) + from,
		      played->delivered.len));
	played->delivered.len = played->written.len = 0;
}

TEST(ring_drain, "record: a ring yields what was written, across its end and when it is full")
{
	struct played_ring played __cleanup(played_ring__exit);

	played_ring__init(&played);
	played.control.data_head = played.control.data_tail = -(u64)(100 * RING_SIZE);
	for (int round = 0; round < NR_ROUNDS; round++) {
		u64 drained = 0;

		for (u64 left = test__random(12); left; left--) {
			size_t size = min(random_size(1500), RING_SIZE - played.written.len);

			if (size)
				played_ring__write(&played, played.control.data_head, size);
			played.control.data_head += size;
		}
		CHECK_OK(ring__drain(&played.ring, &played.sink, &drained));
		CHECK_EQ(drained, played.written.len);
		CHECK_EQ(played.control.data_tail, played.control.data_head);
		played_ring__expect(&played, 0);
	}
}

TEST(ring_dump, "record: an overwritten ring yields the newest whole records, each once, oldest first")
{
	struct played_ring played __cleanup(played_ring__exit);

	played_ring__init(&played);
	for (int round = 0; round < NR_ROUNDS; round++) {
		size_t first_kept = 0;

		for (u64 left = test__random(20); left; left--) {
			size_t size = random_size(1024);

			played.control.data_head -= size;
			played_ring__write(&played, played.control.data_head, size);
		}
		while (played.written.len - first_kept > RING_SIZE)
			first_kept += record__at(played.written.data + first_kept).size;
		CHECK_OK(ring__dump(&played.ring, -1, &played.sink));
		played_ring__expect(&played, first_kept);
	}
}

TEST(compressed_noise, "record: records of any size that do not compress come back as they were")
{
	const struct output_config config = { .path = "data", .compression_level = 1 };
	const struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE };
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct output output __cleanup(output__exit) = { .config = &config, .evlist = &evlist };
	struct outbuf written __outbuf = {}, read __outbuf = {};
	struct reader reader __cleanup(reader__exit) = {};

	evlist__add(&evlist, evsel__new(&attr, sizeof(attr)));
	for (int i = 0; i < 40; i++)
		put_noise(i % 8 ? random_size(RECORD_MAX_SIZE >> i % 5) : RECORD_MAX_SIZE, &written);
	CHECK_OK(output__open(&output));
	CHECK_OK(output.sink.deliver(&output.sink, written.data, written.len));
	CHECK_OK(output__finish(&output));

	CHECK_OK(reader__open(&reader, config.path, NULL));
	for (const struct record *rec; (rec = reader__next(&reader));) {
		if (rec->type != USER_RECORD_COMPRESSED)
			outbuf__write(&read, rec->data, rec->size);
	}
	CHECK_OK(reader__verdict(&reader));
	CHECK_EQ(read.len, written.len);
	CHECK(!memcmp(outbuf__str(&read), written.data, read.len));
}
