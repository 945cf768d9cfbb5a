// SPDX-License-Identifier: GPL-2.0
#include "util/ui/record.h"

#include <stdio.h>

#include "lib/escape.h"
#include "lib/text.h"
#include "util/ui/dump/attr.h"

#define RING_GROWTH 4

static bool listener__is_heard(struct run_listener *listener)
{
	return log__shows(container_of(listener, struct run_messages, listener)->log, LOG_LEVEL_WARNING);
}

static void tell_toggle(struct run_listener *listener, bool enabled)
{
	if (listener__is_heard(listener))
		fprintf(stderr, "Events %s\n", enabled ? "enabled" : "disabled");
}

static void tell_file(struct run_listener *listener, const char *path)
{
	char *name __free = escape__dup(path);

	if (listener__is_heard(listener))
		fprintf(stderr, "[ perf record: Dump %s ]\n", name);
}

/* It was asked for, so -q does not silence it. */
static void list_events(struct run_listener *listener __maybe_unused, const struct evlist *evlist,
			const char *flag)
{
	bool by_group = text__equals(flag, "-g");
	struct outbuf out __outbuf = {};

	evlist__for_each(evsel, evlist) {
		if (by_group && !evsel__is_leader(evsel))
			continue;
		if (by_group && evsel->nr_members > 1)
			evlist__print_group(evlist, evsel, &out);
		else
			outbuf__puts(&out, evsel->name);
		if (text__equals(flag, "-v")) {
			outbuf__puts(&out, ": ");
			evsel__print_attr(evsel, NULL, ": ", &out);
		} else if (text__equals(flag, "-F")) {
			outbuf__printf(&out, ": sample_%s=%" PRIu64, evsel->attr.freq ? "freq" : "period",
				       (u64)evsel->attr.sample_period);
		}
		outbuf__putc(&out, '\n');
	}
	fputs(outbuf__str(&out), stderr);
}

struct run_messages run_messages__make(struct log *log)
{
	return (struct run_messages){ .listener = { tell_toggle, tell_file, list_events }, .log = log };
}

static struct error *explain_loss(const struct recorder_result *result, const struct evlist *evlist)
{
	struct error *err;

	if (!result->rings_overflowed)
		return error__hint(error__new("the kernel dropped them, though the rings had room"),
				   "That happens at very high rates: take fewer samples (-F, -c).");
	err = error__new("the rings of %zu KB overflowed", result->ring_size / KB);
	evlist__for_each(evsel, evlist) {
		if (evsel->request.follows_command)
			return error__hint(
				err,
				"'perf sched --no-calls record' leaves out the system calls, which only predictions need.");
	}
	if (result->rings_were_limited)
		return error__hint(err, "Allow larger ones (-m) with 'ulimit -l', or take fewer samples.");
	return error__hint(err, "Record with larger ones (-m %zuM), or take fewer samples.",
			   max(RING_GROWTH * result->ring_size / MB, 1));
}

static void warn_of_loss(const struct recorder_result *result, const struct evlist *evlist, struct log *log)
{
	u64 nr_lost = result->totals.nr_lost;
	double share = 100.0 * (double)nr_lost / (double)(nr_lost + result->totals.nr_samples);

	log__error(log, LOG_LEVEL_WARNING,
		   error__prefix(explain_loss(result, evlist), "lost %" PRIu64 " sample%s (%.2f%%)", nr_lost,
				 text__plural(nr_lost), share));
}

void run_messages__sum_up(const struct run_messages *messages, const struct recorder_config *config,
			  const struct recorder_result *result)
{
	const struct output_totals *totals = &result->totals;
	char *path __free = escape__dup(config->output.path);

	if (!result->has_recording || !log__shows(messages->log, LOG_LEVEL_WARNING))
		return;
	if (result->hit_max_size)
		fprintf(stderr,
			"[ perf record: perf size limit reached (%" PRIu64 " KB), stopping session ]\n",
			config->output.max_size / KB);
	fprintf(stderr, "[ perf record: Woken up %" PRIu64 " times to write data ]\n", result->nr_wakeups);
	if (totals->nr_lost)
		warn_of_loss(result, &config->capture.evlist, messages->log);
	log__error(messages->log, LOG_LEVEL_WARNING, side_band__explain_loss(result->nr_lost_side_band));
	if (result->fatal_signal && result->fatal_signal != SIGINT)
		log__warning(messages->log, "%s: %s", config->capture.command[0],
			     strsignal(result->fatal_signal));

	fprintf(stderr, "[ perf record: Captured and wrote %.3f MB %s%s (%" PRIu64 " samples)",
		(double)totals->nr_bytes / MB, path, config->output.timestamped ? ".<timestamp>" : "",
		totals->nr_samples);
	if (config->output.compression_level && totals->nr_bytes)
		fprintf(stderr, ", compressed (original %.3f MB, ratio is %.3f)",
			(double)totals->nr_bytes_unpacked / MB,
			(double)totals->nr_bytes_unpacked / (double)totals->nr_bytes);
	fputs(" ]\n", stderr);
}
