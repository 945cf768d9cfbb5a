// SPDX-License-Identifier: GPL-2.0
#include "tests/fake.h"
#include "tests/test.h"
#include "util/data/marks.h"
#include "util/ui/stdio/report.h"

static void add_sample(struct fake *fake, u32 event, u64 period, u16 misc)
{
	static const u64 chain[] = { PERF_CONTEXT_USER, 0x10 };
	struct sample sample = fake__next_sample(fake, 1, 1);

	sample.evsel = evlist__at(&fake->evlist, event);
	sample.id = event + 1;
	sample.ip = chain[1];
	sample.period = period;
	sample.misc = misc;
	sample.callchain = (struct sample_words){ (const u8 *)chain, ARRAY_SIZE(chain) };
	sample__put_record(&sample, &fake->records);
}

static void check_report(struct fake *fake, struct hist_config *config, const char *expected)
{
	struct report_config report = { .table = { .quiet = true, .separator = "|" } };
	struct session_config input = { .input = "made.data" };
	struct session *session __cleanup(session__putp) = NULL;
	struct profile profile __cleanup(profile__exit) = {};
	struct outbuf out __outbuf = {}, squeezed __outbuf = {};

	fake__write(fake, input.input);
	config->call_graph.style = CALL_STYLE_NONE;
	CHECK_OK(session__open(&input, NULL, &session));
	CHECK_OK(profile__init(&profile, config, session->evlist, &session->frames, session->machine));
	CHECK_OK(session__run(session, &profile.tool));
	profile__print(&profile, &report, 0, &out);

	for (size_t i = 0; i < out.len; i++) {
		if (out.data[i] != ' ')
			outbuf__putc(&squeezed, out.data[i]);
	}
	CHECK_STR(outbuf__str(&squeezed), expected);
}

TEST(merge_wall, "report: --wall weighs running and waiting in nanoseconds, on every kind of core")
{
	struct hist_config config = { .wall = true, .fields = "overhead_children,period,symbol" };
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "big/cycles/", PERF_SAMPLE_CALLCHAIN);
	fake__add_event(&fake, "little/cycles/", PERF_SAMPLE_CALLCHAIN);
	evlist__for_each(evsel, &fake.evlist) {
		evsel->attr.type = PERF_TYPE_HARDWARE;
		evsel->attr.freq = true;
		evsel->attr.sample_freq = 1000;
	}
	fake__add_event(&fake, OFF_CPU_EVENT, PERF_SAMPLE_CALLCHAIN);

	add_sample(&fake, 0, 123456, 0);
	add_sample(&fake, 1, 654, 0);
	add_sample(&fake, 2, 7 * NSEC_PER_MSEC, 0);
	add_sample(&fake, 2, 1 * NSEC_PER_MSEC, MISC_WAIT_PREEMPTED);
	check_report(&fake, &config,
		     "100.00%|2000000|[.]0x0000000000000010\n70.00%|7000000|[k][blocked]\n"
		     "10.00%|1000000|[k][preempted]\n\n\n");
}
