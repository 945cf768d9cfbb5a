// SPDX-License-Identifier: GPL-2.0
/* No machine need have counters for these: the counts are made up. */
#include "tests/test.h"
#include "util/data/stat-records.h"
#include "util/data/writer.h"
#include "util/event/names.h"
#include "util/machine/synth.h"
#include "util/ui/stat/rows.h"

struct made_up {
	struct evlist evlist;
	struct count_set counts;
	struct tally_config config;
	struct stat_tally tally;
};

static void made_up__exit(struct made_up *self)
{
	stat_tally__exit(&self->tally);
	vec__exit(&self->config.aggregator.cpus);
	count_set__exit(&self->counts);
	evlist__exit(&self->evlist);
}

#define MADE_UP(self, aggregation_)                                                                      \
	struct made_up self __cleanup(made_up__exit) = { .counts.evlist = &self.evlist,                  \
							 .config = { { aggregation_ }, .scales = true }, \
							 .tally.config = &self.config }

/* The event's count on one CPU. */
static struct count *made_up__at(struct made_up *self, size_t event, int cpu)
{
	return event_counts__at(&self->counts.events.at[event], cpu, 0);
}

static struct evsel *made_up__add(struct made_up *self, const char *name, int cpu, struct count count)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW };
	struct evsel *evsel;

	attr__from_name(&attr, name);
	evsel = evsel__new(&attr, sizeof(attr));
	evsel__set_name(evsel, name);
	evlist__add(&self->evlist, evsel);
	count_set__event(&self->counts, evsel)->is_supported = true;
	*made_up__at(self, evsel->index, cpu) = count;
	return evsel;
}

static void made_up__print(struct made_up *self, struct row_style style, struct outbuf *out)
{
	struct stat_line line = { &style, self->config.aggregator.aggregation, &self->counts.thread_list,
				  out };

	stat_tally__add(&self->tally, &self->counts, NULL);
	stat_tally__print_rows(&self->tally, &line, false);
}

static void made_up__check(struct made_up *self, const char *csv)
{
	struct outbuf out __outbuf = {};

	made_up__print(self, (struct row_style){ .separator = "," }, &out);
	CHECK_STR(outbuf__str(&out), csv);
	stat_tally__exit(&self->tally);
	self->tally = (struct stat_tally){ .config = &self->config };
}

TEST(stat_scaling, "stat: each counter is scaled by its own share of the time, which is shown")
{
	MADE_UP(run, AGGREGATE_ALL);
	struct outbuf out __outbuf = {};

	made_up__add(&run, "r1", 0, (struct count){ 100, 1000, 250 });
	*made_up__at(&run, 0, 1) = (struct count){ 7, 1000, 1000 };
	made_up__add(&run, "r2", 0, (struct count){ 0, 1000, 0 });
	made_up__check(&run, "407,,r1,1250,62.50,,\n<not counted>,,r2,0,0.00,,\n");
	run.config.scales = false;
	made_up__check(&run, "107,,r1,1250,62.50,,\n<not counted>,,r2,0,0.00,,\n");

	made_up__print(&run, (struct row_style){ .hides_zeros = true }, &out);
	CHECK_STR(
		outbuf__str(&out),
		"               107      r1                                                                      (62.50%)\n");
}

TEST(stat_figures, "stat: figures follow from the counts that watched the same things")
{
	MADE_UP(run, AGGREGATE_ALL);

	run.counts.elapsed = 500;
	made_up__add(&run, "task-clock", CPU_ANY, (struct count){ 1000, 1000, 1000 });
	made_up__add(&run, "cycles", CPU_ANY, (struct count){ 1500, 1000, 500 });
	made_up__add(&run, "instructions", CPU_ANY, (struct count){ 4500, 1000, 1000 });
	made_up__add(&run, "instructions", CPU_ANY, (struct count){ 9, 1000, 1000 })->attr.exclude_kernel = 1;
	made_up__add(&run, "branches", CPU_ANY, (struct count){ 800, 1000, 1000 });
	made_up__add(&run, "branch-misses", CPU_ANY, (struct count){ 20, 1000, 1000 });
	made_up__add(&run, "LLC-loads", CPU_ANY, (struct count){ 0, 1000, 1000 });
	made_up__add(&run, "LLC-load-misses", CPU_ANY, (struct count){ 1, 1000, 1000 });
	made_up__check(&run, "1000,,task-clock,1000,100.00,2.00,CPUs  CPUs_utilized\n"
			     "3000,,cycles,500,50.00,3.00,GHz  cycles_frequency\n"
			     "4500,,instructions,1000,100.00,1.50,instructions  insn_per_cycle\n"
			     "9,,instructions,1000,100.00,,\n"
			     "800,,branches,1000,100.00,800.0,M/sec  branch_frequency\n"
			     "20,,branch-misses,1000,100.00,2.50,%  branch_miss_rate\n"
			     "0,,LLC-loads,1000,100.00,,\n"
			     "1,,LLC-load-misses,1000,100.00,,\n");
}

TEST(stat_absence, "stat: time on another kind of core does not scale a count up, and multiplexing does")
{
	struct count alone = { 300, 1000, 100 }, shared = { 300, 1000, 50 }, late = { 300, 990, 90 };
	const struct count presence = { 0, 1000, 100 };

	count__discount_absence(&alone, &presence);
	count__discount_absence(&shared, &presence);
	count__discount_absence(&late, &presence);
	CHECK(count__estimate(&alone) == 300 && count__estimate(&shared) == 600 &&
	      count__estimate(&late) == 300);
}

TEST(stat_hybrid, "stat: upstream's counts of two kinds of core share the task's time, and can be merged")
{
	MADE_UP(run, AGGREGATE_ALL);

	made_up__add(&run, "cpu_core/cycles/", CPU_ANY, (struct count){ 1000, 1000, 250 });
	made_up__add(&run, "cpu_atom/cycles/", CPU_ANY, (struct count){ 1500, 1000, 750 });
	made_up__add(&run, "cpu_core/instructions/", CPU_ANY, (struct count){ 1500, 1000, 125 });
	made_up__add(&run, "cpu_atom/instructions/", CPU_ANY, (struct count){ 750, 1000, 375 });
	count_set__share_time_among_cores(&run.counts);
	made_up__check(&run, "1000,,cpu_core/cycles/,250,100.00,4.00,GHz  cycles_frequency\n"
			     "1500,,cpu_atom/cycles/,750,100.00,2.00,GHz  cycles_frequency\n"
			     "3000,,cpu_core/instructions/,125,50.00,3.00,instructions  insn_per_cycle\n"
			     "1500,,cpu_atom/instructions/,375,50.00,1.00,instructions  insn_per_cycle\n");
	run.config.merges_cores = true;
	made_up__check(
		&run,
		"2500,,cycles,1000,100.00,,\n4500,,instructions,500,50.00,1.80,instructions  insn_per_cycle\n");
}

TEST(stat_aggregates, "stat: sparse CPUs add up by core and by socket")
{
	static const int cpus[] = { 0, 2, 5, 70 };
	MADE_UP(run, AGGREGATE_CORE);

	made_up__add(&run, "r1", 0, (struct count){});
	array__for_each(cpu, cpus) {
		*vec__slot(&run.config.aggregator.cpus, *cpu) =
			(struct cpu_topology){ .socket = *cpu > 2, .core = *cpu % 2 ? 8 : 3 };
		*made_up__at(&run, 0, *cpu) = (struct count){ *cpu + 1, 1, 1 };
	}
	made_up__check(
		&run,
		"S0-D0-C3,2,4,,r1,2,100.00,,\nS1-D0-C3,1,71,,r1,1,100.00,,\nS1-D0-C8,1,6,,r1,1,100.00,,\n");
	run.config.aggregator.aggregation = AGGREGATE_SOCKET;
	made_up__check(&run, "S0,2,4,,r1,2,100.00,,\nS1,2,77,,r1,2,100.00,,\n");
}

TEST(stat_colors, "stat: a poor metric is red and a good one green, where there are colours")
{
	MADE_UP(run, AGGREGATE_ALL);
	struct outbuf out __outbuf = { .has_colors = true };

	made_up__add(&run, "cycles", CPU_ANY, (struct count){ 1000, 1, 1 });
	made_up__add(&run, "instructions", CPU_ANY, (struct count){ 500, 1, 1 });
	made_up__add(&run, "branches", CPU_ANY, (struct count){ 100, 1, 1 });
	made_up__add(&run, "branch-misses", CPU_ANY, (struct count){ 2, 1, 1 });
	made_up__print(&run, (struct row_style){}, &out);
	CHECK(strstr(outbuf__str(&out), "# \033[31m    0.50\033[m instructions"));
	CHECK(strstr(outbuf__str(&out), "# \033[32m    2.00\033[m %"));
}

TEST(stat_repeats, "stat: repeated runs give the mean and its standard error")
{
	MADE_UP(run, AGGREGATE_ALL);

	made_up__add(&run, "r1", CPU_ANY, (struct count){ 90, 10, 10 });
	stat_tally__add(&run.tally, &run.counts, NULL);
	*made_up__at(&run, 0, CPU_ANY) = (struct count){ 110, 30, 30 };
	made_up__check(&run, "100,,r1,10.00%,20,100.00,,\n");
}

struct collected {
	struct record_sink sink;
	struct outbuf records;
	size_t last_start;
};

static struct error *collected__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct collected *self = container_of(sink, struct collected, sink);

	self->last_start = self->records.len;
	outbuf__write(&self->records, records, size);
	return NULL;
}

/* Writes a recording with a count for the last of `nr` threads, or with the map's last part missing. */
static void write_threads(u32 nr, bool is_cut, bool has_counts)
{
	MADE_UP(run, AGGREGATE_ALL);
	struct collected collected = { .sink.deliver = collected__deliver };
	struct synth synth __cleanup(synth__exit) = { .sink = &collected.sink };
	struct thread_map threads __cleanup(thread_map__exit) = {};
	struct features features __cleanup(features__exit) = {};
	struct writer writer __cleanup(writer__exit) = {};

	evlist__add_id(&run.evlist, made_up__add(&run, "r1", CPU_ANY, (struct count){}), 7);
	run.counts.events.at[0].slots.at[0].thread = nr - 1;
	for (u32 i = 0; i < nr; i++)
		thread_map__add(&threads, 1, INT32_MAX - (int)i);
	CHECK_OK(synth__thread_map(&synth, &threads));
	if (is_cut)
		collected.records.len = collected.last_start;
	if (has_counts)
		count_set__put_round(&run.counts, false, &collected.records);
	CHECK_OK(writer__open(&writer, &(struct writer_config){ .path = "data" }));
	CHECK_OK(writer__begin(&writer, &run.evlist, &features));
	CHECK_OK(writer__write(&writer, collected.records.data, collected.records.len));
	CHECK_OK(writer__finish(&writer, &features));
	outbuf__exit(&collected.records);
}

static struct error *read_threads(u32 nr)
{
	struct reader reader __cleanup(reader__exit) = {};
	struct stat_reader source __cleanup(stat_reader__exit) = { .reader = &reader };
	bool found;

	TRY(reader__open(&reader, "data", NULL));
	TRY(stat_reader__next_round(&source, &found));
	CHECK_EQ(source.counts.thread_list.threads.nr, nr);
	for (u32 i = 0; i < nr; i++)
		CHECK_EQ(source.counts.thread_list.threads.at[i].tid, INT32_MAX - i);
	return NULL;
}

TEST(stat_thread_maps, "stat: the parts of a thread map are joined, and a chain that never ends is reported")
{
	static const u32 sizes[] = { 0, 1, 2729, 2730, 5458, 5459 };

	array__for_each(nr, sizes) {
		write_threads(*nr, false, *nr);
		CHECK_OK(read_threads(*nr));
	}
	write_threads(2730, true, true);
	CHECK_FAILS(read_threads(0), "never ends: its last part is missing, after 2729 threads");
	write_threads(5459, true, false);
	CHECK_FAILS(read_threads(0), "never ends: its last part is missing, after 5458 threads");
	write_threads(0, false, true);
	CHECK_FAILS(read_threads(0), "of a map of 0");
}
