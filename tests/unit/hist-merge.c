// SPDX-License-Identifier: GPL-2.0
#include "tests/fake.h"
#include "tests/test.h"
#include "util/convert/convert.h"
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
	fake.time += NSEC_PER_MSEC - NSEC_PER_USEC;
	add_sample(&fake, 1, 654, 0);
	add_sample(&fake, 2, 7 * NSEC_PER_MSEC, 0);
	add_sample(&fake, 2, 1 * NSEC_PER_MSEC, MISC_WAIT_PREEMPTED);
	check_report(&fake, &config,
		     "100.00%|2000000|[.]0x0000000000000010\n70.00%|7000000|[k][blocked]\n"
		     "10.00%|1000000|[k][preempted]\n\n\n");
}

#define NR_BURSTS 100
#define SAMPLES_PER_BURST 2
#define CYCLES_PER_NSEC 3
#define TRUE_INTERVAL (50 * NSEC_PER_USEC) /* where 250 microseconds were asked for */
#define SLEEP (900 * NSEC_PER_USEC)
#define TRUE_RUNNING (TRUE_INTERVAL * SAMPLES_PER_BURST * NR_BURSTS)

enum sleep_evidence { NO_EVIDENCE, WAIT_SAMPLES, SWITCH_RECORDS };

/* Makes the next record come this long after the last. */
static void pass_time(struct fake *fake, u64 nsec)
{
	fake->time += nsec - NSEC_PER_USEC;
}

static void add_switch(struct fake *fake, u16 misc)
{
	struct sample id = fake__next_sample(fake, 1, 1);
	const u64 fields[] = { (u64)id.tid << 32 | id.pid, id.time, id.cpu, id.id };
	struct perf_event_header header = { PERF_RECORD_SWITCH, misc, sizeof(header) + sizeof(fields) };

	outbuf__write(&fake->records, &header, sizeof(header));
	outbuf__write(&fake->records, fields, sizeof(fields));
}

/*
 * A task that wakes every millisecond and runs for a tenth of it, sampled five times as often as was asked.
 */
static void write_waking_task(enum sleep_evidence evidence)
{
	struct fake fake __cleanup(fake__exit) = { .time = NSEC_PER_SEC };
	struct evsel *cycles = fake__add_event(&fake, "cycles", PERF_SAMPLE_CALLCHAIN);

	cycles->attr.type = PERF_TYPE_HARDWARE;
	cycles->attr.freq = true;
	cycles->attr.sample_freq = 4000;
	cycles->attr.context_switch = evidence == SWITCH_RECORDS;
	if (evidence == WAIT_SAMPLES)
		fake__add_event(&fake, OFF_CPU_EVENT, PERF_SAMPLE_CALLCHAIN);

	for (int burst = 0; burst < NR_BURSTS; burst++) {
		for (int i = 0; i < SAMPLES_PER_BURST; i++) {
			pass_time(&fake, TRUE_INTERVAL);
			add_sample(&fake, 0, TRUE_INTERVAL * CYCLES_PER_NSEC, 0);
		}
		if (evidence == SWITCH_RECORDS) {
			pass_time(&fake, 0);
			add_switch(&fake, PERF_RECORD_MISC_SWITCH_OUT);
		}
		pass_time(&fake, SLEEP);
		if (evidence == WAIT_SAMPLES)
			add_sample(&fake, 1, SLEEP, 0);
		else if (evidence == SWITCH_RECORDS)
			add_switch(&fake, 0);
		else
			fake.time += NSEC_PER_USEC;
	}
	fake__write(&fake, "made.data");
}

struct guess_log {
	struct log log;
	bool told_of_estimate;
};

static void note_message(struct log *log, enum log_level level __maybe_unused, const char *message,
			 const char *hint __maybe_unused)
{
	container_of(log, struct guess_log, log)->told_of_estimate |= !!strstr(message, "estimated");
}

/* Returns whether the user was told of an estimate. */
static bool convert(const struct export_format *format, bool wall, struct outbuf *out)
{
	struct guess_log log = { .log = { .emit = note_message, .verbosity = LOG_LEVEL_WARNING } };
	struct session_config input = { .input = "made.data" };
	struct convert_config config = { .hist.wall = wall };
	struct session *session __cleanup(session__putp) = NULL;
	u64 nr_samples;

	CHECK_OK(session__open(&input, &log.log, &session));
	CHECK_OK(session__convert(session, format, &config, out, &nr_samples));
	return log.told_of_estimate;
}

/* Only the very first sample has nothing to go by, and gets the whole interval that was asked for. */
static void check_running_time(double nsec)
{
	CHECK(nsec > TRUE_RUNNING * 0.97 && nsec < TRUE_RUNNING * 1.03);
}

TEST(wall_of_waking_task, "report: --wall gives a task that wakes often its true running time, from cycles")
{
	struct outbuf folded __outbuf = {}, firefox __outbuf = {};
	size_t nr_running = 0;

	write_waking_task(WAIT_SAMPLES);
	CHECK(!convert(&folded_format, true, &folded));
	check_running_time(strtod(strchr(outbuf__str(&folded), ' '), NULL));

	/* The running stack is the first of the table, and each sample stands for 250 microseconds. */
	convert(&firefox_format, true, &firefox);
	for (const char *at = outbuf__str(&firefox); (at = strstr(at, "[0,")); at++)
		nr_running += at[3 + strspn(at + 3, "0123456789")] == '.';
	check_running_time((double)nr_running * 250 * NSEC_PER_USEC);
}

static double sum_of_slices(const char *trace)
{
	double microseconds = 0;

	for (const char *at = trace; (at = strstr(at, "\"ph\":\"")); at++) {
		char phase = at[strlen("\"ph\":\"")];

		if (phase == 'B' || phase == 'E')
			microseconds += (phase == 'E' ? 1 : -1) *
					strtod(strstr(at, "\"ts\":") + strlen("\"ts\":"), NULL);
	}
	return microseconds * NSEC_PER_USEC;
}

TEST(trace_of_waking_task,
     "data: --to-trace draws cycles samples only while their task ran, or says that it guesses")
{
	for (int has_switches = 0; has_switches <= 1; has_switches++) {
		struct outbuf trace __outbuf = {};

		write_waking_task(has_switches ? SWITCH_RECORDS : NO_EVIDENCE);
		CHECK_EQ(convert(&trace_format, false, &trace), !has_switches);
		check_running_time(sum_of_slices(outbuf__str(&trace)));
	}
}
