// SPDX-License-Identifier: GPL-2.0
/* The views of perf kwork, in upstream's layouts. */
#include "lib/text.h"
#include "util/spans/kernel/kwork.h"
#include "util/spans/stacks.h"

#define RULE_WIDTH 128
#define NAME_WIDTH 30
#define BAR_WIDTH 30

/* The measure of the key "tid". */
#define BY_ID (-1)

static const struct kwork_key {
	enum kwork_view view; /* the first for each is its default */
	const char *name;
	int measure;
} keys[] = {
	{ KWORK_REPORT, "runtime", SPAN_TOTAL },
	{ KWORK_REPORT, "max", SPAN_MAX },
	{ KWORK_REPORT, "count", SPAN_COUNT },
	{ KWORK_LATENCY, "avg", SPAN_AVERAGE },
	{ KWORK_LATENCY, "max", SPAN_MAX },
	{ KWORK_LATENCY, "count", SPAN_COUNT },
	{ KWORK_TOP, "rate", SPAN_TOTAL },
	{ KWORK_TOP, "runtime", SPAN_TOTAL },
	{ KWORK_TOP, "tid", BY_ID },
};

/* For NULL, the default. */
static const struct kwork_key *kwork_key__find(enum kwork_view view, const char *name)
{
	array__for_each(key, keys) {
		if (key->view == view && (!name || text__equals(key->name, name)))
			return key;
	}
	return NULL;
}

struct error *kwork_config__check(const struct kwork_config *config)
{
	vec__for_each(name, &config->sort_keys) {
		if (!kwork_key__find(config->view, *name))
			return error__usage("unknown sort key '%s'", *name);
	}
	return config->sort_keys.nr > ARRAY_SIZE((struct work){}.ranks) ? error__usage("too many sort keys") :
									  NULL;
}

bool kwork_config__wants(const struct kwork_config *config, const struct work *work)
{
	return !config->name || text__equals(config->name, work->name);
}

static void work__put_name(const struct work *work, struct outbuf *out)
{
	u64 start = outbuf__position(out);

	outbuf__puts(out, work->kind == WORK_SOFTIRQ ? "(s)" : work->kind == WORK_QUEUE ? "(w)" : "");
	outbuf__puts(out, work->name);
	if (work->kind != WORK_QUEUE) {
		outbuf__putc(out, ':');
		outbuf__unsigned(out, work->id, 0);
	}
	outbuf__repeat(out, ' ', NAME_WIDTH - (s64)(outbuf__position(out) - start));
}

/* As "%10.3f" would, which takes several times as long. */
static void put_msec(u64 nsec, struct outbuf *out)
{
	outbuf__seconds(out, (nsec + NSEC_PER_USEC / 2) * 1000, 6, 3);
}

static void kwork__put_timehist_header(struct kwork *kwork)
{
	if (kwork->has_header)
		return;
	kwork->has_header = true;
	outbuf__puts(
		kwork->out,
		" Runtime start      Runtime end        Cpu     Kwork name                      Runtime     Delaytime \n"
		"                                               (TYPE)NAME:NUM                  (msec)      (msec)    \n"
		" -----------------  -----------------  ------  ------------------------------  ----------  ----------\n");
}

void kwork__print_run(struct kwork *kwork, const struct work *work, const struct work_state *run,
		      const struct resolved_sample *end)
{
	struct outbuf *out = kwork->out;

	kwork__put_timehist_header(kwork);
	outbuf__seconds(out, run->entered, 11, 6);
	outbuf__seconds(out, end->sample->time, 12, 6);
	outbuf__puts(out, "  [");
	outbuf__zero_padded(out, work->cpu, 4);
	outbuf__puts(out, "]  ");
	work__put_name(work, out);
	outbuf__puts(out, "  ");
	put_msec(end->sample->time - run->entered, out);
	outbuf__puts(out, "  ");
	if (run->raised)
		put_msec(run->entered - min(run->raised, run->entered), out);
	outbuf__repeat(out, ' ', run->raised ? 1 : 11);
	for (u32 i = 0; i < min(end->chain_length, kwork->config->max_stack); i++)
		outbuf__printf(out, "%s%s", i ? " <- " : " ", frames__function(end->frames, end->chain[i]));
	outbuf__putc(out, '\n');
}

typedef VEC(struct work *) work_vec;

static int compare_works(const void *first, const void *second)
{
	const struct work *a = *(struct work *const *)first, *b = *(struct work *const *)second;

	for (size_t i = 0; i < ARRAY_SIZE(a->ranks); i++) {
		if (a->ranks[i] != b->ranks[i])
			return COMPARE(b->ranks[i], a->ranks[i]);
	}
	return COMPARE(b->sum.max, a->sum.max)		   ?:
		       COMPARE(a->max_start, b->max_start) ?:
							     COMPARE(a->cpu, b->cpu);
}

static void kwork__sort(struct kwork *kwork, work_vec *works)
{
	const struct kwork_config *config = kwork->config;

	intmap__for_each(entry, &kwork->works) {
		struct work *work = entry->value;

		for (size_t i = 0; i < max(config->sort_keys.nr, (size_t)1); i++) {
			int measure = kwork_key__find(config->view,
						      config->sort_keys.nr ? config->sort_keys.at[i] : NULL)
					      ->measure;

			work->ranks[i] = measure == BY_ID ? work->id : span_sum__measure(&work->sum, measure);
		}
		if (work->sum.count && kwork_config__wants(config, work))
			vec__push(works, work);
	}
	vec__sort(works, compare_works);
}

static void put_rule(struct outbuf *out)
{
	outbuf__putc(out, ' ');
	outbuf__repeat(out, '-', RULE_WIDTH);
	outbuf__putc(out, '\n');
}

static void kwork__print_table(struct kwork *kwork, const work_vec *works)
{
	bool is_report = kwork->config->view == KWORK_REPORT;
	u64 span = kwork->last_time - kwork->first_time,
	    nr_lone = kwork->nr_lone_entries + kwork->nr_lone_exits;
	struct outbuf *out = kwork->out;
	struct span_sum all = {};

	outbuf__printf(
		out, "\n  %-*s | Cpu  | %s |\n", NAME_WIDTH, "Kwork Name",
		is_report ?
			"Total Runtime | Count     | Max runtime   | Max runtime start   | Max runtime end    " :
			"Avg delay     | Count     | Max delay     | Max delay start     | Max delay end      ");
	put_rule(out);
	vec__for_each(each, works) {
		const struct work *work = *each;

		outbuf__puts(out, "  ");
		work__put_name(work, out);
		outbuf__printf(out, " | %04d | ", work->cpu);
		put_msec(span_sum__measure(&work->sum, is_report ? SPAN_TOTAL : SPAN_AVERAGE), out);
		outbuf__printf(out, " ms | %9" PRIu64 " | ", work->sum.count);
		put_msec(work->sum.max, out);
		outbuf__puts(out, " ms | ");
		outbuf__seconds(out, work->max_start, 10, 6);
		outbuf__puts(out, " s | ");
		outbuf__seconds(out, work->max_start + work->sum.max, 10, 6);
		outbuf__puts(out, " s |\n");
		span_sum__merge(&all, &work->sum);
	}
	put_rule(out);
	if (kwork->config->with_summary) {
		outbuf__printf(out,
			       "  Total count            : %9" PRIu64
			       "\n  Total runtime   (msec) : %9.3f (%.3f%% load average)\n"
			       "  Total time span (msec) : %9.3f\n",
			       all.count, all.total / 1e6, span ? 100.0 * all.total / span : 0, span / 1e6);
		put_rule(out);
	}
	if (nr_lone && is_report)
		outbuf__printf(out,
			       "  INFO: %.3f%% skipped events (%" PRIu64 " including 0 raise, %" PRIu64
			       " entry, %" PRIu64 " exit)\n",
			       100.0 * nr_lone / kwork->tool.nr_samples, nr_lone, kwork->nr_lone_entries,
			       kwork->nr_lone_exits);
	outbuf__putc(out, '\n');
}

/* What a CPU has run since its last switch is not known, so its time ends there. */
static u64 kwork__span_of(const struct kwork *kwork, const struct kwork_cpu *cpu)
{
	return cpu->switch_time ? max(cpu->switch_time - kwork->first_time - cpu->unknown, (u64)1) : 0;
}

static void kwork__print_top(struct kwork *kwork, const work_vec *works)
{
	u64 total = 0, idle = 0, hard = 0, soft = 0, nr_cpus = 0;
	struct outbuf *out = kwork->out;

	vec__for_each(cpu, &kwork->cpus) {
		total += kwork__span_of(kwork, cpu);
		nr_cpus += !!cpu->switch_time;
		idle += cpu->idle;
		hard += cpu->by_class[WORK_IRQ];
		soft += cpu->by_class[WORK_SOFTIRQ];
	}
	outbuf__printf(
		out, "\nTotal  : %10.3f ms, %" PRIu64 " cpus\n%%Cpu(s): %6.2f%% id, %6.2f%% hi, %6.2f%% si\n",
		total / 1e6, nr_cpus, 100.0 * idle / (total ?: 1), 100.0 * hard / (total ?: 1),
		100.0 * soft / (total ?: 1));
	vec__for_each(cpu, &kwork->cpus) {
		double load = (double)cpu->by_class[WORK_SCHED] / (double)(kwork__span_of(kwork, cpu) ?: 1);

		if (!cpu->switch_time)
			continue;
		outbuf__printf(out, "%%Cpu%-4td[", cpu - kwork->cpus.at);
		outbuf__repeat(out, '|', (s64)(min(load, 1) * BAR_WIDTH));
		outbuf__repeat(out, ' ', BAR_WIDTH - (s64)(min(load, 1) * BAR_WIDTH));
		outbuf__printf(out, "%7.2f%%]\n", 100 * load);
	}
	outbuf__printf(out, "\n%9s  %6s  %16s  %-16s\n  ", "PID", "%CPU", "RUNTIME", "COMMAND");
	outbuf__repeat(out, '-', 52);
	outbuf__putc(out, '\n');
	vec__for_each(work, works)
		outbuf__printf(out, "%9" PRIu64 "  %6.2f  %13.3f ms  %-16s\n", (*work)->id,
			       100.0 * (*work)->sum.total * nr_cpus / (total ?: 1), (*work)->sum.total / 1e6,
			       (*work)->name);
	outbuf__putc(out, '\n');
	if (!nr_cpus)
		log__warning(kwork->session->log,
			     "there are no switches: record with perf kwork -k sched,irq,softirq record");
}

void kwork__print(struct kwork *kwork)
{
	work_vec works __cleanup(vec__exit) = {};

	if (kwork->config->view == KWORK_TIMEHIST) {
		kwork__put_timehist_header(kwork);
		return;
	}
	kwork__sort(kwork, &works);
	(kwork->config->view == KWORK_TOP ? kwork__print_top : kwork__print_table)(kwork, &works);
}
