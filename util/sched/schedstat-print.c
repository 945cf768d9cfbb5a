// SPDX-License-Identifier: GPL-2.0
/* The report of perf sched stats, for one set of counters or for two. */
#include "util/sched/schedstat.h"

#define WIDTH 100
#define NAME_WIDTH 65
#define NO_BASE (-1)

struct schedstat_counter {
	const char *name, *explanation;
	s8 base;	   /* the counter that this one is shown as a share of */
	bool shows_period; /* the jiffies between two */
	enum { IN_ALL_VERSIONS, IF_PLAIN, IF_DETAILED } presence;
};

static const struct schedstat_counter cpu_counters[NR_CPU_COUNTERS] = {
	{ "yld_count", "sched_yield() count", NO_BASE },
	{ "array_exp", "Legacy counter can be ignored", NO_BASE },
	{ "sched_count", "schedule() called", NO_BASE },
	{ "sched_goidle", "schedule() left the processor idle", 2 },
	{ "ttwu_count", "try_to_wake_up() was called", NO_BASE },
	{ "ttwu_local", "try_to_wake_up() was called to wake up the local cpu", 4 },
	{ "rq_cpu_time", "total runtime by tasks on this processor (in nsecs)", NO_BASE },
	{ "run_delay", "total waittime by tasks on this processor (in nsecs)", 6 },
	{ "pcount", "total timeslices run on this cpu", NO_BASE },
};

/* A domain has these for each state in which a CPU balances load. */
static const struct schedstat_counter balance_counters[] = {
	{ "count", "load_balance() count", NO_BASE, true },
	{ "balanced", "load_balance() found balanced", NO_BASE, true },
	{ "failed", "load_balance() move task failed", NO_BASE, true },
	{ "imbalance", "imbalance sum", NO_BASE, false, IF_PLAIN },
	{ "imbalance_load", "imbalance in load", NO_BASE, false, IF_DETAILED },
	{ "imbalance_util", "imbalance in utilization", NO_BASE, false, IF_DETAILED },
	{ "imbalance_task", "imbalance in number of tasks", NO_BASE, false, IF_DETAILED },
	{ "imbalance_misfit", "imbalance in misfit tasks", NO_BASE, false, IF_DETAILED },
	{ "gained", "pull_task() count", NO_BASE },
	{ "hot_gained", "pull_task() when target task was cache-hot", NO_BASE },
	{ "nobusyq", "load_balance() failed to find busier queue", NO_BASE, true },
	{ "nobusyg", "load_balance() failed to find busier group", NO_BASE, true },
};

/* Where the pulled tasks are, counted back from the end of those. */
#define GAINED_FROM_END 4

static const struct balance_state {
	const char *name, *explanation;
} busy = { "busy", "busy" }, idle = { "idle", "idle" }, newly_idle = { "newidle", "newly idle" };

static const struct counter_group {
	const char *heading;
	struct schedstat_counter counters[3];
} last_groups[] = {
	{ "Category active_load_balance()",
	  { { "alb_count", "active_load_balance() count", NO_BASE },
	    { "alb_failed", "active_load_balance() move task failed", NO_BASE },
	    { "alb_pushed", "active_load_balance() successfully moved a task", NO_BASE } } },
	{ "Category sched_balance_exec()",
	  { { "sbe_count", "sbe_count is not used", NO_BASE },
	    { "sbe_balanced", "sbe_balanced is not used", NO_BASE },
	    { "sbe_pushed", "sbe_pushed is not used", NO_BASE } } },
	{ "Category sched_balance_fork()",
	  { { "sbf_count", "sbf_count is not used", NO_BASE },
	    { "sbf_balanced", "sbf_balanced is not used", NO_BASE },
	    { "sbf_pushed", "sbf_pushed is not used", NO_BASE } } },
	{ "Wakeup Info",
	  { { "ttwu_wake_remote", "try_to_wake_up() awoke a task that last ran on a diff cpu", NO_BASE },
	    { "ttwu_move_affine", "try_to_wake_up() moved task because cache-cold on own cpu", NO_BASE },
	    { "ttwu_move_balance", "try_to_wake_up() started passive balancing", NO_BASE } } },
};

/* Each array has an item for each set of counters. Without a second set, both items are the first's. */
struct schedstat_report {
	const struct schedstat *sets[2];
	const u64 *values[2]; /* of the line at hand */
	bool is_pair, explains;
	struct outbuf *out;
};

static double ratio(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

static void put_rule(struct outbuf *out)
{
	outbuf__repeat(out, '-', WIDTH);
	outbuf__putc(out, '\n');
}

static void put_heading(const char *text, struct outbuf *out)
{
	s64 nr_dashes = WIDTH - (s64)strlen(text) - (s64)strlen(" <> ");

	outbuf__repeat(out, '-', nr_dashes / 2);
	outbuf__printf(out, " <%s> ", text);
	outbuf__repeat(out, '-', nr_dashes - nr_dashes / 2);
	outbuf__putc(out, '\n');
}

/* It leaves the line open. */
static void report__put_figure(const struct schedstat_report *report, const char *name, const double *values,
			       int decimals)
{
	outbuf__printf(report->out, "%-*s: %11.*f", NAME_WIDTH, name, decimals, values[0]);
	if (report->is_pair)
		outbuf__printf(report->out, ",%11.*f  | %8.2f%% |", decimals, values[1],
			       100 * ratio(values[1] - values[0], values[0]));
}

static void report__put_counter(const struct schedstat_report *report,
				const struct schedstat_counter *counter, size_t index)
{
	double values[] = { (double)report->values[0][index], (double)report->values[1][index] };
	struct outbuf *out = report->out;

	report__put_figure(report, report->explains ? counter->explanation : counter->name, values, 0);
	for (int i = 0; i <= report->is_pair; i++) {
		if (counter->base != NO_BASE)
			outbuf__printf(out, "%s %8.2f%%", i ? ", " : "  (",
				       100 * ratio(values[i], (double)report->values[i][counter->base]));
		if (counter->shows_period)
			outbuf__printf(out, "%s %11.2f", i ? "," : "  $",
				       ratio((double)report->sets[i]->jiffies, values[i]));
	}
	outbuf__puts(out, counter->base != NO_BASE ? " )\n" : counter->shows_period ? " $\n" : "\n");
}

/* Returns the index of the counter after the state's last. */
static size_t report__put_balancing(const struct schedstat_report *report, const struct balance_state *state,
				    size_t first)
{
	char *heading __free = xasprintf("Category %s", state->name);
	char *success_name __free =
		report->explains ? xasprintf("*load_balance() success count on cpu %s", state->explanation) :
				   xasprintf("*%s_lb_success_count", state->name);
	char *pulled_name __free =
		report->explains ?
			xasprintf("*avg task pulled per successful lb attempt (cpu %s)", state->explanation) :
			xasprintf("*%s_lb_avg_pulled", state->name);
	double successes[2], pulled[2];
	size_t index = first;

	put_heading(heading, report->out);
	array__for_each(counter, balance_counters) {
		char *name __free = xasprintf("%s_lb_%s", state->name, counter->name);
		char *explanation __free =
			xasprintf("%s on cpu %s", counter->explanation, state->explanation);

		if (counter->presence != (schedstat__is_detailed(report->sets[0]) ? IF_PLAIN : IF_DETAILED))
			report__put_counter(report,
					    &(struct schedstat_counter){ name, explanation, NO_BASE,
									 counter->shows_period },
					    index++);
	}
	for (int i = 0; i < 2; i++) {
		const u64 *values = report->values[i];

		successes[i] =
			(double)(values[first] - min(values[first], values[first + 1] + values[first + 2]));
		pulled[i] = ratio((double)values[index - GAINED_FROM_END], successes[i]);
	}
	report__put_figure(report, success_name, successes, 0);
	outbuf__putc(report->out, '\n');
	report__put_figure(report, pulled_name, pulled, 2);
	outbuf__putc(report->out, '\n');
	return index;
}

static void report__put_domain(const struct schedstat_report *report)
{
	bool idle_is_first = report->sets[0]->version == 15;
	size_t index = 0;

	index = report__put_balancing(report, idle_is_first ? &idle : &busy, index);
	index = report__put_balancing(report, idle_is_first ? &busy : &idle, index);
	index = report__put_balancing(report, &newly_idle, index);
	array__for_each(group, last_groups) {
		put_heading(group->heading, report->out);
		array__for_each(counter, group->counters)
			report__put_counter(report, counter, index++);
	}
}

static void report__put_line(struct schedstat_report *report, const char *cpu,
			     const struct schedstat_line *line, const struct schedstat_line *other)
{
	struct outbuf *out = report->out;
	bool is_cpu = line->domain == NO_DOMAIN;
	const char *columns = is_cpu ? "    COUNT   PCT_CHANGE" : "    COUNT    AVG_JIFFIES";

	if (is_cpu)
		put_rule(out);
	outbuf__printf(out, "CPU: %s", cpu);
	if (line->name)
		outbuf__printf(out, " | DOMAIN: %s", line->name);
	else if (!is_cpu)
		outbuf__printf(out, " | DOMAIN: %d", line->domain);
	if (line->cpus)
		outbuf__printf(out, " | DOMAIN_CPUS: %s", line->cpus);
	outbuf__putc(out, '\n');
	put_rule(out);
	if (report->is_pair)
		columns = is_cpu ? "   COUNT1      COUNT2   PCT_CHANGE    PCT_CHANGE1 PCT_CHANGE2" :
				   "   COUNT1      COUNT2   PCT_CHANGE     AVG_JIFFIES1 AVG_JIFFIES2";
	outbuf__printf(out, "%-*s    %s\n", NAME_WIDTH, "DESC", columns);

	report->values[0] = line->values;
	report->values[1] = other->values;
	if (is_cpu) {
		put_rule(out);
		array__for_each(counter, cpu_counters)
			report__put_counter(report, counter, counter - cpu_counters);
	} else {
		report__put_domain(report);
	}
	put_rule(out);
}

/* The mean of that domain's lines, or of the CPUs' own. It borrows its name. False if there are none. */
static bool schedstat__mean(const struct schedstat *stats, s32 domain, struct schedstat_line *mean)
{
	u64 nr = 0;

	*mean = (struct schedstat_line){ .domain = domain };
	vec__for_each(line, &stats->lines) {
		if (line->domain != domain)
			continue;
		nr++;
		mean->name = mean->name ?: line->name;
		for (size_t i = 0; i < ARRAY_SIZE(mean->values); i++)
			mean->values[i] += line->values[i];
	}
	array__for_each(value, mean->values)
		*value /= max(nr, 1);
	return nr;
}

void schedstat__print(const struct schedstat *stats, const struct schedstat *other, bool explains,
		      struct outbuf *out)
{
	struct schedstat_report report = {
		.sets = { stats, other ?: stats }, .is_pair = other, .explains = explains, .out = out
	};
	struct schedstat_line mean, other_mean;

	outbuf__puts(out, "Description\n");
	put_rule(out);
	outbuf__puts(
		out,
		"DESC                          -> Description of the field\n"
		"COUNT                         -> Value of the field\n"
		"PCT_CHANGE                    -> Percent change with corresponding base value\n"
		"AVG_JIFFIES                   -> Avg time in jiffies between two consecutive occurrence of event\n");
	put_rule(out);
	outbuf__printf(out, "\n%-*s: %11" PRIu64, NAME_WIDTH, "Time elapsed (in jiffies)", stats->jiffies);
	if (other)
		outbuf__printf(out, ",%11" PRIu64, other->jiffies);
	outbuf__putc(out, '\n');

	for (s32 domain = NO_DOMAIN; schedstat__mean(stats, domain, &mean); domain++) {
		schedstat__mean(report.sets[1], domain, &other_mean);
		report__put_line(&report, "<ALL CPUS SUMMARY>", &mean, &other_mean);
	}
	if (other)
		return;
	vec__for_each(line, &stats->lines) {
		char *cpu __free = xasprintf("%u", line->cpu);

		report__put_line(&report, cpu, line, line);
	}
}
