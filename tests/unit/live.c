// SPDX-License-Identifier: GPL-2.0
/* Decay, compaction and the flame graph, on a made-up machine where short processes come and go. */
#include <math.h>

#include "lib/text.h"
#include "tests/fake.h"
#include "tests/test.h"
#include "util/hist/decay.h"
#include "util/hist/flame.h"
#include "util/ui/stdio/report.h"

#define CODE_START 0x10000
#define CODE_SIZE 0x1000
#define MAX_DEPTH 6
#define FIRST_PID 100

struct live {
	struct session_config session_config;
	struct hist_config config;
	struct session *session;
	struct profile profile;
};

static void live__init(struct live *live, struct fake *fake, const char *sort)
{
	*live = (struct live){ .config = HIST_CONFIG_DEFAULTS };
	live->config.sort = sort;
	live->config.show_nr_samples = true;
	live->config.call_graph.threshold = 0;
	CHECK_OK(session__new_live(&live->session_config, &fake->evlist, NULL, &live->session));
	CHECK_OK(profile__init(&live->profile, &live->config, &fake->evlist, &live->session->frames,
			       live->session->machine));
	CHECK_OK(session__begin(live->session, &live->profile.tool));
}

static void live__exit(struct live *live)
{
	session__stop(live->session);
	profile__exit(&live->profile);
	session__put(live->session);
}

static void live__feed(struct live *live, const struct fake *fake)
{
	struct record rec;

	for (size_t at = 0; at < fake->records.len; at += rec.size) {
		rec = record__at(fake->records.data + at);
		CHECK_OK(session__feed(live->session, &rec));
	}
	CHECK_OK(session__flush(live->session));
}

static char *live__report(struct live *live)
{
	struct outbuf out = {};

	profile__print(&live->profile, &(struct report_config){}, 0, &out);
	return outbuf__detach(&out);
}

static void start_process(struct fake *fake, s32 pid, u64 start)
{
	static const char *const names[] = { "one", "two", "three" };

	fake__fork(fake, pid, pid, 1, 1);
	fake__comm(fake, pid, pid, names[pid % ARRAY_SIZE(names)], true);
	fake__mmap(fake, pid, start, CODE_SIZE, 0, "/nonexistent/program");
}

/* `chain` lists the innermost address first. */
static void add_sample(struct fake *fake, s32 pid, const u64 *chain, u32 depth, u64 period)
{
	struct sample sample = fake__next_sample(fake, pid, pid);

	sample.ip = chain[0];
	sample.period = period;
	sample.callchain = (struct sample_words){ .data = (const u8 *)chain, .nr = depth };
	sample__put_record(&sample, &fake->records);
}

/* Some addresses lie beyond the mapping, and some processes map another file over it halfway. */
static void add_short_process(struct fake *fake, s32 pid)
{
	u64 start = CODE_START + CODE_SIZE * (u64)pid, chain[MAX_DEPTH];

	start_process(fake, pid, start);
	for (u64 left = 1 + test__random(8); left; left--) {
		array__for_each(address, chain)
			*address = test__random(30) ? start + 0x10 * (1 + test__random(4)) : 0x10;
		add_sample(fake, pid, chain, 1 + test__random(MAX_DEPTH), 1 + test__random(1000));
		if (!test__random(10))
			fake__mmap(fake, pid, start, CODE_SIZE, 0, "/nonexistent/library");
	}
	fake__exit_task(fake, pid, pid);
}

TEST(live_compaction, "top: compacting changes no report, and keeps the tables from growing")
{
	struct fake fake __cleanup(fake__exit) = {};
	struct live compacted __cleanup(live__exit), twin __cleanup(live__exit);
	size_t nr_stacks_early = 0;
	s32 pid = FIRST_PID;

	fake__add_event(&fake, "cycles", PERF_SAMPLE_CALLCHAIN);
	live__init(&compacted, &fake, "pid,dso,sym");
	live__init(&twin, &fake, "pid,dso,sym");
	for (u32 round = 1; round <= 200; round++) {
		fake.records.len = 0;
		for (int i = 0; i < 10; i++)
			add_short_process(&fake, pid++);
		live__feed(&compacted, &fake);
		live__feed(&twin, &fake);
		profile__decay(&compacted.profile, DECAY_USUAL, round);
		profile__decay(&twin.profile, DECAY_USUAL, round);
		profile__compact(&compacted.profile, compacted.session, false);
		if (round == 50)
			nr_stacks_early = frames__nr_stacks(&compacted.session->frames);
		if (round % 25 == 0) {
			char *got __free = live__report(&compacted), *expected __free = live__report(&twin);

			CHECK_EQ(strlen(got), strlen(expected));
			CHECK_STR(got, expected);
		}
	}
	CHECK(frames__nr_stacks(&compacted.session->frames) < nr_stacks_early * 3 / 2);
	CHECK(compacted.session->frames.frames.nr * 5 < twin.session->frames.frames.nr);
	CHECK(compacted.profile.threads.nr * 5 < twin.profile.threads.nr);

	profile__decay(&compacted.profile, DECAY_EVERYTHING, 0);
	profile__compact(&compacted.profile, compacted.session, true);
	CHECK_EQ(compacted.session->frames.frames.nr, 1);
	CHECK_EQ(frames__nr_stacks(&compacted.session->frames), 1);
	CHECK_EQ(compacted.profile.threads.nr, 0);
}

TEST(live_decay_is_even, "top: an entry fades at the same pace whether it has one stack or many")
{
	const u32 nr_samples = 4000, nr_rounds = 10;
	struct fake fake __cleanup(fake__exit) = {};
	struct live live __cleanup(live__exit);
	struct hists hists __cleanup(hists__exit) = {};
	double expected = nr_samples * pow((double)DECAY_USUAL / DECAY_SCALE, nr_rounds);

	fake__add_event(&fake, "page-faults", PERF_SAMPLE_CALLCHAIN);
	live__init(&live, &fake, "pid");
	start_process(&fake, FIRST_PID, CODE_START);
	start_process(&fake, FIRST_PID + 1, CODE_START);
	for (u32 i = 0; i < nr_samples; i++) {
		add_sample(&fake, FIRST_PID, (u64[]){ CODE_START }, 1, 1);
		add_sample(&fake, FIRST_PID + 1, (u64[]){ CODE_START + i }, 1, 1);
	}
	live__feed(&live, &fake);
	for (u32 round = 0; round < nr_rounds; round++)
		profile__decay(&live.profile, DECAY_USUAL, round);

	hists__build(&hists, &live.profile, 0, 1);
	CHECK_EQ(hists.entries.nr, 2);
	vec__for_each(entry, &hists.entries) {
		struct counts counts = hists__stats(&hists, entry)->self;

		CHECK(fabs((double)counts.nr_samples - expected) < nr_rounds);
		CHECK_EQ(counts.period, counts.nr_samples);
	}
}

struct path {
	char *text; /* "all;comm;outermost;...;" */
	u64 period;
};

static char *flame__path(const struct flame *flame, u32 id)
{
	char *above __free = id == FLAME_ROOT ? xstrdup("") : flame__path(flame, flame->nodes.at[id].parent);

	return xasprintf("%s%s;", above, flame->nodes.at[id].name);
}

static struct path add_random_path(struct fake *fake)
{
	s32 pid = FIRST_PID + (s32)test__random(2);
	u32 depth = 1 + test__random(MAX_DEPTH);
	u64 chain[MAX_DEPTH], period = 1 + test__random(100);
	struct outbuf text = {};

	outbuf__printf(&text, "all;%s;", pid == FIRST_PID ? "two" : "three");
	for (u32 i = depth; i--;) {
		chain[i] = CODE_START + 0x10 * (1 + test__random(3));
		outbuf__printf(&text, "%#" PRIx64 ";", chain[i]);
	}
	add_sample(fake, pid, chain, depth, period);
	return (struct path){ outbuf__detach(&text), period };
}

TEST(flame_twin, "browser: each box of a flame graph has the weight and place of its samples")
{
	struct fake fake __cleanup(fake__exit) = {};
	struct live live __cleanup(live__exit);
	struct hists hists __cleanup(hists__exit) = {};
	struct flame flame __cleanup(flame__exit) = {};
	struct path paths[500];
	u64 matching = 0;

	fake__add_event(&fake, "cycles", PERF_SAMPLE_CALLCHAIN);
	live__init(&live, &fake, NULL);
	start_process(&fake, FIRST_PID, CODE_START);
	start_process(&fake, FIRST_PID + 1, CODE_START);
	array__for_each(path, paths) {
		*path = add_random_path(&fake);
		matching += strstr(path->text, "0x10020") ? path->period : 0;
	}
	live__feed(&live, &fake);
	hists__build(&hists, &live.profile, 0, 1);
	flame__build(&flame, &hists);

	CHECK(flame.nodes.nr > 100);
	CHECK_EQ(flame__matching_period(&flame, FLAME_ROOT, "0x10020"), matching);
	for (u32 id = 0; id < flame.nodes.nr; id++) {
		const struct flame_node *node = &flame.nodes.at[id], *parent = &flame.nodes.at[node->parent];
		char *text __free = flame__path(&flame, id);
		u64 total = 0, own = 0;

		array__for_each(path, paths) {
			total += text__starts_with(path->text, text) ? path->period : 0;
			own += text__equals(path->text, text) ? path->period : 0;
		}
		CHECK_EQ(node->total.period, total);
		CHECK_EQ(node->own.period, own);
		CHECK_EQ(flame__find(&flame, node->key), id);
		CHECK(node->start >= parent->start &&
		      node->start + total <= parent->start + parent->total.period);
		if (id && node[-1].depth == node->depth)
			CHECK(node[-1].start + node[-1].total.period <= node->start);
	}
	array__for_each(path, paths)
		free(path->text);
}
