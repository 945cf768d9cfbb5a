// SPDX-License-Identifier: GPL-2.0
#include "tests/fake.h"
#include "tests/test.h"

#define ALL_FIELDS (PERF_SAMPLE_MAX - 1)

static struct sample sample__filled(struct evsel *evsel, const u8 *noise)
{
	static const u64 group_read[] = { 2, 100, 200, 7, 1, 8, 2 };

	return (struct sample){
		.evsel = evsel,
		.cpumode = PERF_RECORD_MISC_KERNEL,
		.pid = 11,
		.tid = 12,
		.cpu = 3,
		.time = BIT(40),
		.id = 1,
		.stream_id = 5,
		.ip = test__random(UINT64_MAX),
		.addr = test__random(UINT64_MAX),
		.period = 1,
		.callchain = { noise, test__random(5) },
		.raw = { noise, 4 + 8 * test__random(3) },
		.user_regs = { PERF_SAMPLE_REGS_ABI_64, 0, { noise, 3 } },
		.user_stack = { noise, test__random(33) },
		.user_stack_room = 32,
		.branches = { .entries = noise, .nr = test__random(3), .hw_index = 9 },
		.read.raw = { (const u8 *)group_read, sizeof(group_read) },
		.weight = 21,
		.data_src = 22,
		.transaction = 23,
		.phys_addr = 24,
		.cgroup = 25,
		.data_page_size = 26,
		.code_page_size = 27,
		.aux = { noise, 8 * test__random(3) },
	};
}

static void check_against(const struct sample *parsed, const struct sample *given, const struct record *rec)
{
	u64 type = parsed->evsel->attr.sample_type, value = 0;

	CHECK_EQ(parsed->tid, type & PERF_SAMPLE_TID ? given->tid : -1);
	CHECK_EQ(parsed->time, type & PERF_SAMPLE_TIME ? given->time : 0);
	CHECK_EQ(record__time(rec, parsed->evsel), parsed->time);
	CHECK_EQ(parsed->addr, type & PERF_SAMPLE_ADDR ? given->addr : 0);
	CHECK_EQ(parsed->user_stack.size, type & PERF_SAMPLE_STACK_USER ? given->user_stack.size : 0);
	CHECK_EQ(parsed->code_page_size, type & PERF_SAMPLE_CODE_PAGE_SIZE ? given->code_page_size : 0);
	if (type & PERF_SAMPLE_READ) {
		CHECK_EQ(parsed->read.time_running, 200);
		CHECK_EQ(sample_read__value(&parsed->read, 1).value, 8);
		CHECK_EQ(sample_read__value(&parsed->read, 1).id, 2);
	}
	if (type & PERF_SAMPLE_REGS_USER) {
		CHECK(sample_regs__get(&parsed->user_regs, 7, &value));
		CHECK_EQ(value, load_u64(given->user_regs.values.data, 2));
	}
}

TEST(sample_round_trip, "sample: any set of fields parses back to the same bytes, and none when cut short")
{
	struct fake fake __cleanup(fake__exit) = {};
	struct evsel *evsel = fake__add_event(&fake, "event", 0);
	u8 noise[64];

	evsel->attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED |
				  PERF_FORMAT_TOTAL_TIME_RUNNING;
	evsel->attr.sample_regs_user = BIT(1) | BIT(4) | BIT(7);
	evsel->attr.branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX;
	array__for_each(byte, noise)
		*byte = test__random(256);

	for (int step = 0; step < 3000; step++) {
		struct outbuf first __outbuf = {}, second __outbuf = {};
		struct sample given = sample__filled(evsel, noise), parsed;
		struct record rec;

		evsel->attr.sample_type = (test__random(UINT64_MAX) & ALL_FIELDS) | PERF_SAMPLE_IP;
		sample__put_record(&given, &first);
		rec = record__at(first.data);
		CHECK_OK(sample__parse(&parsed, &rec, evsel));
		check_against(&parsed, &given, &rec);

		sample__put_record(&parsed, &second);
		CHECK(first.len == second.len && !memcmp(first.data, second.data, first.len));

		rec.size -= 1 + test__random(rec.size - RECORD_HEADER_SIZE);
		CHECK_FAILS(sample__parse(&parsed, &rec, evsel), "too short for its fields");
	}
}

TEST(sample_event_by_id, "sample: a record finds its event, wherever the id lies")
{
	for (int step = 0; step < 500; step++) {
		u64 type = test__random(PERF_SAMPLE_RAW) & ~(u64)(PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN);
		struct fake fake __cleanup(fake__exit) = {};
		struct record rec;
		struct sample sample;

		fake__add_event(&fake, "first", 0);
		fake__add_event(&fake, "second", 0);
		evlist__for_each(evsel, &fake.evlist)
			evsel->attr.sample_type = type | (step % 2 ? PERF_SAMPLE_ID : PERF_SAMPLE_IDENTIFIER);

		sample = fake__next_sample(&fake, 1, 1);
		sample.id = 2;
		if (step % 4 < 2)
			sample__put_record(&sample, &fake.records);
		else
			comm_record__put(&(struct comm_record){ .comm = "name" }, &sample, &fake.records);

		rec = record__at(fake.records.data);
		CHECK(evlist__event_of(&fake.evlist, &rec) == evlist__at(&fake.evlist, 1));
		CHECK_EQ(record__time(&rec, sample.evsel), type & PERF_SAMPLE_TIME ? sample.time : 0);
	}
}
