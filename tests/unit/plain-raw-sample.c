// SPDX-License-Identifier: GPL-2.0
#include "tests/test.h"
#include "util/data/sample.h"

TEST(plain_raw_sample, "samples: the quick check of a tracepoint's sample agrees with parsing it")
{
	static const u64 fields[] = { PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP,	PERF_SAMPLE_TID,
				      PERF_SAMPLE_TIME,	      PERF_SAMPLE_ADDR, PERF_SAMPLE_ID,
				      PERF_SAMPLE_STREAM_ID,  PERF_SAMPLE_CPU,	PERF_SAMPLE_PERIOD,
				      PERF_SAMPLE_CALLCHAIN,  PERF_SAMPLE_RAW };
	u32 nr_plain = 0;

	for (int i = 0; i < 5000; i++) {
		struct evsel evsel = {};
		u64 words[16] = {}, period = 0, type;
		struct record rec = { .type = PERF_RECORD_SAMPLE,
				      .size = RECORD_HEADER_SIZE +
					      test__random(sizeof(words) - RECORD_HEADER_SIZE),
				      .data = (const u8 *)words };
		struct sample sample;
		bool parses, is_plain;

		array__for_each(field, fields)
			evsel.attr.sample_type |= test__random(2) ? *field : 0;
		array__for_each(word, words)
			*word = test__random(40) << 32 | test__random(40);
		type = evsel.attr.sample_type &
		       (PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW);

		parses = !error__discard(sample__parse(&sample, &rec, &evsel));
		is_plain = record__is_plain_raw_sample(&rec, &evsel, &period);
		CHECK_EQ(is_plain, parses && type == (PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW));
		CHECK(!is_plain || period == sample.period);
		nr_plain += is_plain;
	}
	CHECK(nr_plain > 100);
}
