// SPDX-License-Identifier: GPL-2.0
#include "tests/fake.h"
#include "tests/test.h"
#include "util/ui/stdio/report.h"

static void add_switch(struct fake *fake, s32 tid, bool out)
{
	struct sample id = fake__next_sample(fake, 1, tid);
	size_t start =
		record__begin(&fake->records, PERF_RECORD_SWITCH, out ? PERF_RECORD_MISC_SWITCH_OUT : 0);

	sample__put_id(&id, &fake->records);
	record__end(&fake->records, start);
}

/* Each has the caller 0x1, and a period of 1. */
static void add_samples(struct fake *fake, s32 tid, u64 ip, int nr)
{
	const u64 chain[] = { PERF_CONTEXT_USER, ip, 0x1 };

	while (nr--) {
		struct sample sample = fake__next_sample(fake, 1, tid);

		sample.ip = ip;
		sample.period = 1;
		sample.callchain = (struct sample_words){ (const u8 *)chain, ARRAY_SIZE(chain) };
		sample__put_record(&sample, &fake->records);
	}
}

/* 0xa runs alone for 6 units of time, before and after 0xb runs for 4 on each of several threads. */
static void write_program(s32 nr_threads)
{
	struct fake fake __cleanup(fake__exit) = {};

	fake__add_event(&fake, "clock", PERF_SAMPLE_CALLCHAIN)->attr.context_switch = true;
	add_samples(&fake, 1, 0xa, 3);
	add_switch(&fake, 1, true);
	for (s32 tid = 2; tid < 2 + nr_threads; tid++)
		add_switch(&fake, tid, false);
	for (s32 tid = 2; tid < 2 + nr_threads; tid++)
		add_samples(&fake, tid, 0xb, 4);
	for (s32 tid = 2; tid < 2 + nr_threads; tid++)
		fake__exit_task(&fake, 1, tid);
	add_switch(&fake, 1, false);
	add_samples(&fake, 1, 0xa, 3);
	fake__write(&fake, "made.data");
}

static void check_latencies(struct hist_config config, const char *expected)
{
	struct report_config report = { .table = { .quiet = true, .separator = "|" } };
	struct session_config input = { .input = "made.data" };
	struct session *session __cleanup(session__putp) = NULL;
	struct profile profile __cleanup(profile__exit) = {};
	struct outbuf out __outbuf = {}, squeezed __outbuf = {};

	config.call_graph.style = CALL_STYLE_NONE;
	config.may_show_latency = true;
	config.sort = config.sort ?: "addr";
	config.children = config.children ?: TRISTATE_OFF;
	CHECK_OK(session__open(&input, NULL, &session));
	CHECK_OK(profile__open(&profile, &config, session));
	CHECK_OK(session__run(session, &profile.tool));
	profile__finish(&profile);
	profile__print(&profile, &report, 0, &out);

	for (size_t i = 0; i + 2 < out.len; i++) {
		if (out.data[i] != ' ')
			outbuf__putc(&squeezed, out.data[i]);
	}
	CHECK_STR(outbuf__str(&squeezed), expected);
}

TEST(latency, "report: latency divides each period among the threads that run")
{
	struct cpu_map serial __cleanup(cpu_map__exit) = {};

	write_program(6);
	check_latencies((struct hist_config){}, "80.00%|40.00%|0xb\n20.00%|60.00%|0xa\n");
	check_latencies((struct hist_config){ .leads_with_latency = true },
			"60.00%|20.00%|0xa\n40.00%|80.00%|0xb\n");
	check_latencies((struct hist_config){ .sort = "latency,parallelism" }, "60.00%|1\n40.00%|6\n");
	check_latencies((struct hist_config){ .leads_with_latency = true, .children = TRISTATE_ON },
			"100.00%|100.00%|0.00%|0.00%|0x1\n"
			"60.00%|20.00%|60.00%|20.00%|0xa\n"
			"40.00%|80.00%|40.00%|80.00%|0xb\n");

	cpu_map__add(&serial, 1);
	check_latencies((struct hist_config){ .parallelism = serial }, "20.00%|60.00%|0xa\n");
	check_latencies((struct hist_config){ .parallelism = serial, .relative = true },
			"100.00%|100.00%|0xa\n");
}

TEST(latency_of_serial, "report: a program that never runs in parallel has latencies only when asked")
{
	write_program(1);
	check_latencies((struct hist_config){}, "60.00%|0xa\n40.00%|0xb\n");
	check_latencies((struct hist_config){ .fields = "+latency" },
			"60.00%|60.00%|0xa\n40.00%|40.00%|0xb\n");
}
