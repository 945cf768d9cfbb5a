// SPDX-License-Identifier: GPL-2.0
/* Made-up recordings, read through a session and printed as script prints them. */
#include "lib/file.h"
#include "lib/text.h"
#include "tests/fake.h"
#include "tests/test.h"
#include "util/session/time-ranges.h"
#include "util/ui/script/script.h"

#define PATH "made.data"

/* The lines that script prints, with single blanks, and joined by "|". */
static char *script_of(const struct session_config *config, const char *fields, struct error **verdict)
{
	struct script_config script __cleanup(script_config__exit) = {};
	struct outbuf out __outbuf = {}, squeezed = {};
	struct session *session __cleanup(session__putp) = NULL;
	string_vec lines __cleanup(string_vec__exit) = {};

	CHECK_OK(option__fields(&script.fields, fields, false));
	CHECK_OK(session__open(config, NULL, &session));
	CHECK_OK(script__run(&script, NULL, session, &out));
	*verdict = session__conclude(session);

	text__split(outbuf__str(&out), "\n", &lines);
	vec__for_each(line, &lines) {
		for (const char *next = *line; *next; next++) {
			if (next[0] != ' ' || next[1] != ' ')
				outbuf__putc(&squeezed, *next);
		}
		outbuf__putc(&squeezed, '|');
	}
	return outbuf__detach(&squeezed);
}

static void check_script(struct fake *fake, const char *fields, const char *expected)
{
	char *printed __free = NULL;
	struct error *verdict;

	fake__write(fake, PATH);
	printed = script_of(&(struct session_config){ .input = PATH }, fields, &verdict);
	CHECK_OK(verdict);
	CHECK_STR(printed, expected);
}

TEST(session_fork_exec, "session: threads share mappings, a fork copies them, and an exec drops them")
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "event", 0);
	fake__comm(&fake, 10, 10, "parent", true);
	fake__mmap(&fake, 10, 0x1000, 0x3000, 0, "/a");
	fake__fork(&fake, 10, 11, 10, 10);
	fake__fork(&fake, 20, 20, 10, 11);
	fake__mmap(&fake, 10, 0x2000, 0x1000, 0, "/b");

	fake__sample(&fake, 10, 11, 0x2001);
	fake__sample(&fake, 10, 11, 0x3001);
	fake__sample(&fake, 20, 20, 0x2001);
	fake__comm(&fake, 20, 20, "child", true);
	fake__sample(&fake, 20, 20, 0x2001);
	fake__sample(&fake, 10, 10, 0x1001);
	check_script(&fake, "comm,tid,ip,dsoff",
		     "parent 11 2001 (/b+0x1)|parent 11 3001 (/a+0x2001)|parent 20 2001 (/a+0x1001)|"
		     "child 20 2001 ([unknown])|parent 10 1001 (/a+0x1)|");
}

TEST(session_same_mapping, "session: processes share the frames of a mapping only where it is the very same")
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "event", 0);
	fake__mmap(&fake, 10, 0x1000, 0x2000, 0, "/a");
	fake__mmap(&fake, 20, 0x1000, 0x2000, 0, "/a");
	fake__mmap(&fake, 30, 0x1000, 0x2000, 0x5000, "/a");
	fake__mmap(&fake, 40, 0x1000, 0x1000, 0x5000, "/a");
	fake__mmap(&fake, 20, 0x2000, 0x1000, 0, "/b");
	for (s32 pid = 10; pid <= 40; pid += 10)
		fake__sample(&fake, pid, pid, 0x2001);
	check_script(&fake, "tid,ip,dsoff",
		     "10 2001 (/a+0x1001)|20 2001 (/b+0x1)|30 2001 (/a+0x6001)|40 2001 ([unknown])|");
}

TEST(session_tid_reuse, "session: a reused tid is a new task, with or without its fork")
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "event", 0);
	fake__comm(&fake, 1, 1, "init", true);
	fake__comm(&fake, 4194303, 4194303, "old", true);
	fake__mmap(&fake, 4194303, 0x1000, 0x1000, 0, "/old");
	fake__exit_task(&fake, 4194303, 4194303);
	fake__sample(&fake, 4194303, 4194303, 0x1000);
	fake__fork(&fake, 4194303, 4194303, 1, 1);
	fake__sample(&fake, 4194303, 4194303, 0x1000);
	fake__sample(&fake, 7, 4194303, 0x1000);
	fake__sample(&fake, 0, 0, 0);
	check_script(
		&fake, "comm,ip,dso",
		":4194303 1000 (/old)|init 1000 ([unknown])|:4194303 1000 ([unknown])|swapper 0 ([unknown])|");
}

TEST(session_set_uid, "session: a task outlives the EXIT record of an exec that changes its credentials")
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "event", 0);
	fake__comm(&fake, 5, 5, "sudo", true);
	fake__exit_task(&fake, 5, 5);
	fake__mmap(&fake, 5, 0x1000, 0x1000, 0, "/sudo");
	fake__sample(&fake, 5, 5, 0x1000);
	fake__exit_task(&fake, 5, 5);
	fake__sample(&fake, 5, 5, 0x1000);
	check_script(&fake, "comm,ip,dso", "sudo 1000 (/sudo)|:5 1000 (/sudo)|");
}

TEST(session_many_exits, "session: tasks that exited long ago are forgotten, but not a process that lives on")
{
	struct session *session __cleanup(session__putp) = NULL;
	struct session_config config = { .input = PATH };
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "event", 0);
	fake__mmap(&fake, 2, 0x1000, 0x1000, 0, "/a");
	fake__fork(&fake, 2, 3, 2, 2);
	fake__exit_task(&fake, 2, 2);
	for (s32 pid = 10; pid < 10000; pid++) {
		fake__fork(&fake, pid, pid, 2, 3);
		fake__exit_task(&fake, pid, pid);
	}
	fake__sample(&fake, 2, 4, 0x1000);
	check_script(&fake, "ip,dso", "1000 (/a)|");

	CHECK_OK(session__open(&config, NULL, &session));
	CHECK_OK(session__run(session, &(struct tool){}));
	CHECK(session->machine->threads.nr < 3000);
}

TEST(session_order, "session: a mapping applies from its time on, whichever ring it came through")
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "event", 0);
	fake.time = 30000;
	fake__sample(&fake, 1, 1, 0x1003);
	fake__end_round(&fake);
	fake.time = 10000;
	fake__sample(&fake, 1, 1, 0x1001);
	fake__mmap(&fake, 1, 0x1000, 0x1000, 0, "/a");
	fake__end_round(&fake);
	check_script(&fake, "ip,dso", "1001 ([unknown])|1003 (/a)|");
}

TEST(session_group_read, "session: a group read gives a sample for each counter that moved")
{
	static const u64 reads[][5] = { { 2, 100, 1, 7, 2 }, { 2, 250, 1, 7, 2 }, { 2, 300, 1, 9, 2 } };
	struct fake fake __cleanup(fake__exit) = {};
	char *printed __free = NULL;
	struct error *verdict;

	fake__add_event(&fake, "a", PERF_SAMPLE_READ)->attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	fake__add_event(&fake, "b", PERF_SAMPLE_READ);
	array__for_each(read, reads) {
		struct sample sample = fake__next_sample(&fake, 1, 1);

		sample.read.raw = (struct sample_bytes){ (const u8 *)*read, sizeof(*read) };
		sample__put_record(&sample, &fake.records);
	}
	check_script(&fake, "period,event", "100 a:|7 b:|150 a:|50 a:|2 b:|");

	/* What was counted before --time starts does not go to the first sample in it. */
	printed = script_of(&(struct session_config){ .input = PATH, .time = "0.000003," }, "period,event",
			    &verdict);
	CHECK_OK(verdict);
	CHECK_STR(printed, "50 a:|2 b:|");
}

static void add_deferring_sample(struct fake *fake, s32 tid, u64 ip, u64 cookie)
{
	u64 chain[] = { PERF_CONTEXT_KERNEL, ip, KERNEL_CONTEXT_USER_DEFERRED, cookie };
	struct sample sample = fake__next_sample(fake, tid, tid);

	sample.callchain = (struct sample_words){ (const u8 *)chain, ARRAY_SIZE(chain) };
	sample__put_record(&sample, &fake->records);
}

TEST(session_deferred, "session: a deferred callchain completes the samples with its cookie")
{
	const u64 body[] = { 77, 3, PERF_CONTEXT_USER, 0xa, 0xb };
	struct fake fake __cleanup(fake__exit) = {};
	struct sample id;
	size_t start;

	fake__add_event(&fake, "event", PERF_SAMPLE_CALLCHAIN);
	add_deferring_sample(&fake, 1, 0xf1, 77);
	add_deferring_sample(&fake, 2, 0xf2, 77);
	add_deferring_sample(&fake, 1, 0xf3, 77);

	id = fake__next_sample(&fake, 1, 1);
	start = record__begin(&fake.records, KERNEL_RECORD_CALLCHAIN_DEFERRED, 0);
	outbuf__write(&fake.records, body, sizeof(body));
	sample__put_id(&id, &fake.records);
	record__end(&fake.records, start);
	check_script(&fake, "tid,ip", "1|f1|a|b|1|f3|a|b|2|f2|");
}

TEST(session_hostile_names, "session: a name cannot forge a line or drive the terminal")
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "e\nv", 0);
	fake__comm(&fake, 1, 1, "a\nb\033[2J", true);
	fake__mmap(&fake, 1, 0x1000, 0x1000, 0, "/x\r\ny");
	fake__sample(&fake, 1, 1, 0x1000);
	check_script(&fake, "comm,event,ip,dso", "a\\nb\\x1b[2J e\\nv: 1000 (/x\\r\\ny)|");
}

TEST(session_cut_short, "session: a file cut anywhere gives its whole records, its event names, and an error")
{
	struct fake fake __cleanup(fake__exit) = {};
	struct outbuf whole __outbuf = {};
	size_t sample_size, first;

	fake__add_event(&fake, "named", 0);
	for (int i = 0; i < 4; i++)
		fake__sample(&fake, 1, 1, 0);
	fake__write(&fake, PATH);
	CHECK_OK(file__read(PATH, &whole));
	sample_size = fake.records.len / 4;
	first = (char *)memmem(whole.data, whole.len, fake.records.data, fake.records.len) - whole.data;

	for (size_t len = first; len < whole.len; len += 3) {
		char *printed __free = NULL;
		struct error *verdict;

		test__write_file("cut.data", whole.data, len);
		printed = script_of(&(struct session_config){ .input = "cut.data" }, "event", &verdict);
		CHECK_FAILS(verdict, "ends at");
		CHECK_STR(printed,
			  &"named:|named:|named:|named:|"[7 * (4 - min((len - first) / sample_size, 4))]);
	}
}

TEST(session_impossible_samples,
     "session: a period that cannot be true, or no sample of a known event, is an error")
{
	struct session_config config = { .input = PATH };
	struct fake fake __cleanup(fake__exit) = {};
	struct error *verdict;
	struct sample sample;

	fake__add_event(&fake, "a", 0);
	fake__add_event(&fake, "b", 0);
	sample = fake__next_sample(&fake, 1, 1);
	sample.id = 99;
	sample__put_record(&sample, &fake.records);
	fake__write(&fake, PATH);
	free(script_of(&config, "period", &verdict));
	CHECK_FAILS(verdict, "no sample belongs to an event");

	sample.id = 1;
	sample.period = BIT(63);
	sample__put_record(&sample, &fake.records);
	fake__write(&fake, PATH);
	free(script_of(&config, "period", &verdict));
	CHECK_FAILS(verdict, "cannot be true");
}

TEST(time_ranges, "session: --time takes seconds and percentages")
{
	static const char *const bad[] = { "",	     "2,1",	"x",	"1,2,3", "10%/0",
					   "10%/11", "50%-40%", "10%-", "1,10%" };
	const struct time_range whole = { 1000, 2000 };
	time_ranges ranges __cleanup(vec__exit) = {};

	CHECK_OK(time_ranges__parse(&ranges, ",1.5 2.000000001,", NULL));
	CHECK(time_ranges__contain(&ranges, 1500000000) && !time_ranges__contain(&ranges, 1500000001));
	CHECK(time_ranges__contain(&ranges, 2000000001) && !time_ranges__contain(&ranges, 2000000000));

	ranges.nr = 0;
	CHECK_OK(time_ranges__parse(&ranges, "10%/2,90%-100%", &whole));
	CHECK(ranges.at[0].first == 1100 && ranges.at[0].last == 1199);
	CHECK(ranges.at[1].first == 1900 && ranges.at[1].last == 2000);

	CHECK_FAILS(time_ranges__parse(&ranges, "10%", NULL), "does not tell when it starts");
	array__for_each(text, bad)
		CHECK(error__discard(time_ranges__parse(&ranges, *text, &whole)));
}
