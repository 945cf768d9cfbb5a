// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stat/view.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <time.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/text.h"

#define INTERVALS_PER_HEADING 25
#define CLEAR_SCREEN "\033[H\033[2J"
#define SECONDS_WIDTH 8

/* In the table of runs, a mark stands for this share of a run's time by which it differs from the mean. */
#define PERCENT_PER_MARK 5
#define MAX_MARKS 20

static struct error *option__separator(void *field, const char *arg, bool negated)
{
	if (!*arg || strpbrk(arg, "\"\n"))
		return error__new("a separator cannot be empty, or hold a quote or a new line");
	return option__string(field, text__equals(arg, "\\t") ? "\t" : arg, negated);
}

static struct error *option__cache_level(void *field, const char *arg, bool negated)
{
	struct stat_view_config *config = field;
	u64 level = 0;

	if (arg && (!*arg || !strchr("Ll", *arg) || !text__to_u64(arg + 1, &level) || !level ||
		    level > MAX_CACHE_LEVEL))
		return error__new("'%s' is not a level from L1 to L%d", arg, MAX_CACHE_LEVEL);
	config->is_aggregated_by[AGGREGATE_CACHE] = !negated;
	config->cache_level = level;
	return NULL;
}

#define OPTION_STRUCT struct stat_view_config
const struct option stat_view_options[] = {
	OPT_BOOL('A', "no-aggr", is_aggregated_by[AGGREGATE_CPU], "show each CPU, and each PMU, by itself"),
	OPT_BOOL(0, "no-merge", is_aggregated_by[AGGREGATE_CPU], NULL),
	OPT_BOOL(0, "per-core", is_aggregated_by[AGGREGATE_CORE], "show each core"),
	OPTION_ROW(0, "per-cache", 0, OPTION_ARG_ATTACHED, "level",
		   "show each cache of the last level, or of one such as L2", option__cache_level, true),
	OPT_BOOL(0, "per-cluster", is_aggregated_by[AGGREGATE_CLUSTER], "show each cluster"),
	OPT_BOOL(0, "per-die", is_aggregated_by[AGGREGATE_DIE], "show each die"),
	OPT_BOOL(0, "per-socket", is_aggregated_by[AGGREGATE_SOCKET], "show each socket"),
	OPT_BOOL(0, "per-node", is_aggregated_by[AGGREGATE_NODE], "show each NUMA node"),
	OPT_BOOL(0, "per-thread", is_aggregated_by[AGGREGATE_THREAD], "show each thread"),
	OPT_BOOL(0, "hybrid-merge", merges_cores, "add up an event over the kinds of core"),
	OPT_TRISTATE(0, "scale", scales, "make up for the time that an event had no counter (default)"),
	OPT_BOOL(0, "hide-zero-events", hides_zeros, "leave out the rows that counted nothing"),
	OPT_CALLBACK('M', "metrics", request.names, "names",
		     "work out these metrics, or groups of them; see 'perf list metric'", option__metrics),
	OPT_BOOL(0, "topdown", request.topdown,
		 "tell what limits the core: its front end, back end or speculation"),
	OPT_U32(0, "td-level", request.topdown_level, "n", "the same, down to this level (default: 1)"),
	OPT_BOOL(0, "metric-only", only_metrics, "print only the metrics, side by side"),
	OPT_BOOL(0, "metric-no-threshold", no_colors, "do not color good and poor metrics"),
	OPT_BOOL(0, "interval-clear", clears_screen, "clear the screen before each interval"),
	OPT_TRISTATE('B', "big-num", groups_digits, "group digits as the locale does (default)"),
	OPT_CALLBACK('x', "field-separator", separator, "separator", "print CSV", option__separator),
	OPT_BOOL('j', "json-output", is_json, "print a JSON object for each row"),
	OPT_BOOL(0, "summary", has_summary, "print the totals after the intervals"),
	OPT_BOOL(0, "no-csv-summary", no_csv_summary, "do not start the totals' rows with 'summary'"),
	OPT_BOOL(0, "table", has_table, "print the time of each run of -r"),
	OPT_STRING('o', "output", output, "file", "print to this file (default: standard error)"),
	OPT_BOOL(0, "append", appends, "add to the file of -o"),
	OPT_U32(0, "log-fd", output_fd, "fd", "print to this descriptor"),
	SETTING_TRISTATE("stat.big-num", usually_groups_digits),
	SETTING("stat.no-csv-summary", "no-csv-summary"),
	OPT_END(),
};

struct error *stat_view_config__check(const struct stat_view_config *config, enum aggregation *aggregation)
{
	size_t nr_chosen = 0;

	for (int i = 0; i < NR_AGGREGATIONS; i++) {
		nr_chosen += config->is_aggregated_by[i];
		if (config->is_aggregated_by[i])
			*aggregation = i;
	}
	if (nr_chosen > 1)
		return error__usage("-A and the --per-* options exclude each other");
	if (config->separator && (config->is_json || config->groups_digits == TRISTATE_ON))
		return error__usage("-x cannot be combined with -j or -B");
	if (config->output && config->output_fd)
		return error__usage("-o and --log-fd exclude each other");
	if (config->clears_screen &&
	    (config->output || config->output_fd || config->separator || config->is_json))
		return error__usage(
			"--interval-clear is for a screen, so it excludes -o, --log-fd, -x and -j");
	return NULL;
}

struct error *stat_view_config__choose_metrics(struct stat_view_config *config, struct log *log)
{
	config->request.topdown |= config->request.topdown_level > 0;
	config->only_metrics |= config->request.topdown;
	return metrics__choose(&config->metrics, &config->request, log);
}

void stat_view_config__exit(struct stat_view_config *config)
{
	metrics__exit(&config->metrics);
	string_vec__exit(&config->request.names);
}

char *stat_title__of_words(const char *kind, char *const *words, size_t nr_words, const char *separator)
{
	struct outbuf title = {};

	outbuf__printf(&title, "%s'", kind);
	for (size_t i = 0; i < nr_words && words[i]; i++)
		outbuf__printf(&title, "%s%s", i ? separator : "", words[i]);
	outbuf__putc(&title, '\'');
	return outbuf__detach(&title);
}

static struct error *stat_view__open_file(struct stat_view *view)
{
	const struct stat_view_config *config = view->config;
	const struct output_file_config file = { .path = config->output,
						 .method = config->appends ? OUTPUT_APPEND : OUTPUT_TRUNCATE,
						 .links = FOLLOW_UNPLANTED_LINKS,
						 .mode = DEFFILEMODE };
	time_t now = time(NULL);
	char date[32];
	int fd;

	TRY(output_file__open_fd(&file, &fd));
	outbuf__init_fd(&view->out, fd);
	view->owns_output = true;
	if (!config->is_json)
		outbuf__printf(&view->out, "# started on %s\n", ctime_r(&now, date) ?: "\n");
	return NULL;
}

struct error *stat_view__init(struct stat_view *view, const struct stat_view_config *config)
{
	int fd = (int)config->output_fd ?: STDERR_FILENO;

	*view = (struct stat_view){
		.config = config,
		.style = { config->separator, config->is_json,
			   tristate__or(config->groups_digits ?: config->usually_groups_digits, true),
			   config->hides_zeros },
		.runs.config = &view->tally_config,
	};
	if (row_style__is_text(&view->style))
		view->locale = newlocale(LC_NUMERIC_MASK, "", NULL);
	if (config->output && !text__equals(config->output, "-"))
		return stat_view__open_file(view);
	outbuf__init_fd(&view->out, fd);
	view->out.has_colors = fd == STDERR_FILENO && config->stderr_has_colors && !config->no_colors;
	return config->output_fd && fcntl(fd, F_GETFL) < 0 ?
		       error__from_errno(errno, "cannot print to descriptor %d", fd) :
		       NULL;
}

void stat_view__exit(struct stat_view *view)
{
	if (view->owns_output)
		close(view->out.fd);
	if (view->locale)
		freelocale(view->locale);
	outbuf__exit(&view->out);
	stat_tally__exit(&view->runs);
	count_set__exit(&view->previous);
	vec__exit(&view->tally_config.aggregator.cpus);
	free(view->title);
}

struct error *stat_view__aggregate(struct stat_view *view, const struct stat_settings *settings,
				   const struct features *features)
{
	const struct stat_view_config *config = view->config;

	view->tally_config = (struct tally_config){
		.aggregator = { settings->aggregation, config->is_aggregated_by[AGGREGATE_CACHE] ?
							       config->cache_level :
							       settings->cache_level },
		.scales = tristate__or(config->scales, settings->scales),
		.merges_cores = config->merges_cores,
		.metrics = config->metrics.all.nr ? &config->metrics : NULL,
	};
	return aggregator__read_topology(&view->tally_config.aggregator, features);
}

/* CSV has its heading only once. */
static bool stat_view__is_due_heading(const struct stat_view *view)
{
	return !view->nr_tallies || view->config->clears_screen ||
	       (row_style__is_text(&view->style) &&
		(!view->style.time || view->nr_tallies % INTERVALS_PER_HEADING == 0));
}

/* Without any metric to show, the counts are better than nothing. */
static void stat_view__print_tally(struct stat_view *view, const struct stat_tally *tally,
				   const struct count_set *counts, const u64 *time)
{
	struct stat_line line = { &view->style, view->tally_config.aggregator.aggregation,
				  &counts->thread_list, &view->out };
	locale_t outer = uselocale(view->locale);
	bool with_heading;

	view->style.time = time;
	view->style.marks_summary = view->nr_intervals && !view->config->no_csv_summary;
	with_heading = stat_view__is_due_heading(view);
	if (!view->config->only_metrics || !stat_tally__print_metrics(tally, &line, with_heading))
		stat_tally__print_rows(tally, &line, with_heading);
	view->nr_tallies++;
	uselocale(outer);
}

static void count_set__remember(struct count_set *copy, const struct count_set *counts)
{
	for (size_t i = 0; i < counts->events.nr; i++) {
		struct event_counts *event = vec__slot(&copy->events, i);

		event->slots.nr = 0;
		vec__for_each(slot, &counts->events.at[i].slots)
			vec__push(&event->slots, *slot);
	}
	copy->elapsed = counts->elapsed;
}

struct error *stat_view__add_interval(struct stat_view *view, const struct count_set *counts)
{
	struct stat_tally interval __cleanup(stat_tally__exit) = { .config = &view->tally_config };

	view->nr_intervals++;
	if (view->config->clears_screen)
		outbuf__puts(&view->out, CLEAR_SCREEN);
	stat_tally__add(&interval, counts, &view->previous);
	count_set__remember(&view->previous, counts);
	stat_view__print_tally(view, &interval, counts, &counts->elapsed);
	return outbuf__flush(&view->out);
}

void stat_view__add_run(struct stat_view *view, const struct count_set *counts)
{
	stat_tally__add(&view->runs, counts, NULL);
}

void stat_view__forget_runs(struct stat_view *view)
{
	stat_tally__exit(&view->runs);
	view->runs = (struct stat_tally){ .config = &view->tally_config };
}

static void print_seconds(struct outbuf *out, u64 nsec, const char *rest)
{
	outbuf__seconds(out, nsec, SECONDS_WIDTH, 9);
	outbuf__puts(out, rest);
}

static void print_table_of_runs(const struct stat_tally *runs, double mean, struct outbuf *out)
{
	outbuf__printf(out, "%*s# Table of individual measurements:\n", SECONDS_WIDTH - 1, "");
	vec__for_each(duration, &runs->durations) {
		double difference = (double)*duration - mean;
		double marks = 100 * fabs(difference) / (double)max(*duration, 1) / PERCENT_PER_MARK;

		print_seconds(out, *duration, "");
		outbuf__printf(out, " (%+.9f) ", difference / NSEC_PER_SEC);
		outbuf__repeat(out, '#', 1 + (s64)fmin(marks, MAX_MARKS));
		outbuf__putc(out, '\n');
	}
	outbuf__printf(out, "\n%*s# Final result:\n", SECONDS_WIDTH - 1, "");
}

static void stat_view__print_times(struct stat_view *view, const struct count_set *latest)
{
	struct series durations = stat_tally__durations(&view->runs);
	double mean = stat_tally__mean(&view->runs, durations.sum),
	       error = series__error(&durations, view->runs.durations.nr);
	struct outbuf *out = &view->out;

	if (view->runs.rows.nr)
		outbuf__putc(out, '\n');
	if (view->runs.durations.nr > 1) {
		if (view->config->has_table)
			print_table_of_runs(&view->runs, mean, out);
		print_seconds(out, (u64)mean, " +- ");
		outbuf__printf(out, "%.9f seconds time elapsed  ( +-%6.2f%% )\n\n", error / NSEC_PER_SEC,
			       100 * error / mean);
		return;
	}
	print_seconds(out, view->runs.durations.at[0], " seconds time elapsed\n\n");
	if (latest->has_command_times && latest->elapsed == view->runs.durations.at[0]) {
		print_seconds(out, latest->user_time, " seconds user\n");
		print_seconds(out, latest->system_time, " seconds sys\n\n\n");
	}
}

struct error *stat_view__print_runs(struct stat_view *view, const struct count_set *latest)
{
	bool is_text = row_style__is_text(&view->style);
	size_t nr_runs = view->runs.durations.nr;

	if (!nr_runs || (view->nr_intervals && !view->config->has_summary))
		return NULL;
	if (is_text && !view->nr_intervals) {
		outbuf__puts(&view->out, "\n Performance counter stats for ");
		outbuf__escaped(&view->out, view->title);
		if (nr_runs > 1)
			outbuf__printf(&view->out, " (%zu runs)", nr_runs);
		outbuf__puts(&view->out, ":\n\n");
	}
	stat_view__print_tally(view, &view->runs, latest, NULL);
	if (is_text) {
		stat_tally__print_verdicts(&view->runs, &view->out);
		stat_view__print_times(view, latest);
	}
	stat_view__forget_runs(view);
	return outbuf__flush(&view->out);
}
