// SPDX-License-Identifier: GPL-2.0
/* A session on many threads, against its twin: the same session with a tool that runs record by record. */
#include "tests/fake.h"
#include "tests/test.h"
#include "util/session/session.h"

#define PATH "made.data"
#define NR_STEPS 60000
#define NR_PIDS 40
#define MAX_CHAIN 8

/* Enough addresses that a worker has to forget its frames on the way. */
#define NR_ADDRESSES 0x40000

struct maker {
	struct fake fake;
	u64 counts[2];
	s32 next_tid;
};

static u64 random_address(void)
{
	return 0x1000 + test__random(NR_ADDRESSES);
}

static void make_sample(struct maker *maker, s32 pid, bool defers)
{
	struct sample sample = fake__next_sample(&maker->fake, pid, pid);
	u64 chain[MAX_CHAIN] = { PERF_CONTEXT_USER };
	size_t length = 2 + test__random(MAX_CHAIN - 1);
	u64 read[] = { 2, maker->counts[0] += 1 + test__random(9), 1, maker->counts[1] += test__random(2),
		       2 };

	for (size_t i = 1; i < length; i++)
		chain[i] = random_address();
	sample.ip = chain[1];
	if (defers) {
		chain[length - 2] = KERNEL_CONTEXT_USER_DEFERRED;
		chain[length - 1] = pid;
	}
	sample.callchain = (struct sample_words){ (const u8 *)chain, length };
	sample.read.raw = (struct sample_bytes){ (const u8 *)read, sizeof(read) };
	sample__put_record(&sample, &maker->fake.records);
}

static void make_deferred_callchain(struct fake *fake, s32 pid)
{
	const u64 body[] = { pid, 3, PERF_CONTEXT_USER, random_address(), random_address() };
	struct sample id = fake__next_sample(fake, pid, pid);
	size_t start = record__begin(&fake->records, KERNEL_RECORD_CALLCHAIN_DEFERRED, 0);

	outbuf__write(&fake->records, body, sizeof(body));
	sample__put_id(&id, &fake->records);
	record__end(&fake->records, start);
}

static void make_step(struct maker *maker)
{
	static const char *const names[] = { "/a", "/b", "/c", "/d" };
	const char *name = names[test__random(ARRAY_SIZE(names))];
	s32 pid = 1 + test__random(NR_PIDS), other = 1 + test__random(NR_PIDS);
	struct fake *fake = &maker->fake;
	u64 kind = test__random(100);

	if (kind < 5) {
		fake__mmap(fake, pid, random_address() & ~0xfffULL, 0x1000 << test__random(7), 0, name);
	} else if (kind < 7) {
		fake__comm(fake, pid, pid, name + 1, !test__random(4));
	} else if (kind < 8 && pid != other) {
		fake__exit_task(fake, pid, pid);
		fake__fork(fake, pid, pid, other, other);
	} else if (kind < 14) {
		/* So many tasks end that the machine forgets the first ones. */
		fake__fork(fake, pid, ++maker->next_tid, pid, pid);
		fake__exit_task(fake, pid, maker->next_tid);
	} else if (kind < 17) {
		make_deferred_callchain(fake, pid);
	} else if (kind < 18) {
		fake__end_round(fake);
	} else {
		make_sample(maker, pid, kind < 22);
	}
}

static void make_recording(void)
{
	struct maker maker = { .next_tid = NR_PIDS };

	fake__add_event(&maker.fake, "a", PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN)->attr.read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	fake__add_event(&maker.fake, "b", PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN);
	for (int i = 0; i < NR_STEPS; i++)
		make_step(&maker);
	fake__write(&maker.fake, PATH);
	fake__exit(&maker.fake);
}

static void describe_frame(const struct frames *frames, u32 id, struct outbuf *out)
{
	const struct frame *frame = frames__frame(frames, id);

	outbuf__printf(out, " %" PRIx64 "%s", frame->address, frame->map ? frame->map->object->path : "");
}

static struct error *describe(struct tool *tool __maybe_unused, struct worker *worker __maybe_unused,
			      const struct resolved_sample *resolved, struct outbuf *out)
{
	outbuf__printf(out, "%" PRIu64 " %s %d %" PRIu64 ":", resolved->sample->time, resolved->task->comm,
		       resolved->task->tid, resolved->sample->period);
	describe_frame(resolved->frames, resolved->leaf, out);
	for (u32 i = 0; i < resolved->chain_length; i++)
		describe_frame(resolved->frames, resolved->chain[i], out);
	outbuf__putc(out, '\n');
	return NULL;
}

/* The session's ids must not depend on the threads either. */
static struct error *describe_at_commit(struct tool *tool, const struct resolved_sample *resolved)
{
	outbuf__printf(tool->out, "%u ", resolved->stack);
	return describe(tool, NULL, resolved, tool->out);
}

/* Without `threads`, the tool runs record by record. */
static char *run(struct tool tool, const char *threads)
{
	struct session *session __cleanup(session__putp) = NULL;
	struct session_config config = { .input = PATH };
	struct outbuf text = {};

	setenv("PERF_THREADS", threads ?: "1", true);
	tool.out = &text;
	tool.may_lag = threads;
	tool.wants_stacks = true;
	CHECK_OK(session__open(&config, NULL, &session));
	CHECK_OK(session__run(session, &tool));
	CHECK_OK(session__conclude(session));
	return outbuf__detach(&text);
}

TEST(session_pipeline, "threads: a tool that lags behind a session sees what one in step with it sees")
{
	static const char *const threads[] = { "1", "5" };
	const struct tool tools[] = { { .format = describe }, { .sample = describe_at_commit } };

	make_recording();
	array__for_each(tool, tools) {
		char *expected __free = run(*tool, NULL);

		CHECK(strstr(expected, "/d") && strlen(expected) > 50 * NR_STEPS);
		array__for_each(nr, threads) {
			char *got __free = run(*tool, *nr);

			CHECK(!strcmp(got, expected));
		}
	}
}

#define LONG_TEXT (8 * KB)

static struct error *write_long_text(struct tool *tool __maybe_unused, struct worker *worker __maybe_unused,
				     const struct resolved_sample *resolved __maybe_unused,
				     struct outbuf *out)
{
	static const char text[LONG_TEXT];

	outbuf__write(out, text, sizeof(text));
	return out->len > MB ? error__new("one batch holds %zu bytes of text", out->len) : NULL;
}

static struct error *expect_long_text(struct tool *tool __maybe_unused,
				      const struct resolved_sample *resolved)
{
	CHECK_EQ(resolved->formatted.size, LONG_TEXT);
	return NULL;
}

TEST(session_long_text, "session: samples that print as a lot of text go in small batches")
{
	make_recording();
	free(run((struct tool){ .format = write_long_text, .sample = expect_long_text }, "5"));
}
