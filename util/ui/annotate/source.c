// SPDX-License-Identifier: GPL-2.0
#include "util/ui/annotate/source.h"

#include "lib/color.h"
#include "lib/file.h"
#include "util/annotate/source-profile.h"
#include "util/annotate/sources.h"
#include "util/hist/clones.h"

/* How many lines without samples are shown on either side of one that has some. */
#define CONTEXT_LINES 3

struct source_printer {
	const struct annotate_config *config;
	struct source_profile source;
	struct sources sources;
	struct outbuf *out;

	/* Of the function at hand. */
	const struct source_file *file;
	struct counts whole;
};

static void source_printer__exit(struct source_printer *printer)
{
	source_profile__exit(&printer->source);
	sources__exit(&printer->sources);
}

static int value_width(const struct annotate_config *config)
{
	return config->shows_period ? 13 : 8;
}

static void print_value(const struct source_printer *printer, struct counts counts)
{
	const struct annotate_config *config = printer->config;
	double percent = config->percent_type.of_hits ?
				 percent_of(counts.nr_samples, printer->whole.nr_samples) :
				 percent_of(counts.period, printer->whole.period);
	enum color color = color__of_percent(percent);
	struct outbuf *out = printer->out;

	outbuf__begin_color(out, color);
	if (!counts.nr_samples)
		outbuf__repeat(out, ' ', value_width(config));
	else if (config->shows_period || config->shows_nr_samples)
		outbuf__unsigned(out, config->shows_period ? counts.period : counts.nr_samples,
				 value_width(config));
	else
		outbuf__printf(out, "%*.2f", value_width(config), percent);
	outbuf__end_color(out, color);
}

static void print_line(const struct source_printer *printer, u32 number, struct source_counts counts)
{
	const char *text = source_file__indented_line(printer->file, number) ?:
				   number				     ? "" :
									       "(code of no line)";

	print_value(printer, counts.total);
	print_value(printer, counts.self);
	outbuf__printf(printer->out, " %6u%s%s\n", number, *text ? "  " : "", text);
}

/* From `first` up to `end`, as far as the file goes. */
static void print_context(const struct source_printer *printer, u64 first, u64 end)
{
	for (u64 number = max(first, 1); number < end && number <= printer->file->lines.nr; number++)
		print_line(printer, number, (struct source_counts){});
}

static void print_lines(const struct source_printer *printer, const struct sampled_function *function)
{
	const struct sampled_line *first = &printer->source.lines.at[function->first_line],
				  *end = first + function->nr_lines;
	u64 next = 0;

	for (const struct sampled_line *line = first; line < end; line++) {
		u64 start = line->number - min(line->number, CONTEXT_LINES);

		if (line > first && start > next && printer->file->is_found)
			outbuf__printf(printer->out, "%*s\n", 2 * value_width(printer->config) + 7, "...");
		print_context(printer, max(start, next), line->number);
		print_line(printer, line->number, line->counts);
		next = line->number ? min((u64)line->number + CONTEXT_LINES + 1,
					  line + 1 < end ? line[1].number : UINT64_MAX) :
				      1;
		print_context(printer, (u64)line->number + 1, next);
	}
}

static void print_function(struct source_printer *printer, const struct sampled_function *function,
			   bool full_paths)
{
	const struct source_profile *source = &printer->source;
	bool is_global = printer->config->percent_type.is_global;
	int width = value_width(printer->config);

	printer->file = sources__find(&printer->sources, function->file);
	printer->whole = is_global ? source->total : function->counts.total;
	outbuf__printf(printer->out, "%s in %s: %.2f%% of %s, %.2f%% in itself\n%*s%*s %6s\n", function->name,
		       full_paths ? function->file : path__basename(function->file),
		       percent_of(function->counts.total.period, source->total.period), source->event,
		       percent_of(function->counts.self.period, source->total.period), width, "Total", width,
		       "Self", "Line");
	print_lines(printer, function);
	outbuf__putc(printer->out, '\n');
}

size_t profile__print_sources(struct profile *profile, u32 event, const struct source_request *request,
			      struct log *log, struct outbuf *out)
{
	struct source_printer printer __cleanup(source_printer__exit) = { request->annotate,
									  .sources.config = request->annotate,
									  .out = out };
	char *wanted __free = request->function ? clone__origin(request->function) : NULL;
	struct error *caveat = NULL;
	size_t nr_printed = 0;

	source_profile__gather(&printer.source, profile, event);
	vec__for_each(function, &printer.source.functions) {
		struct counts self = function->counts.self;

		if (wanted ? !function__is_called(function->name, wanted) :
			     !self.nr_samples || percent_of(self.period, printer.source.total.period) <
							 request->percent_limit)
			continue;
		print_function(&printer, function, request->full_paths);
		caveat = caveat ?: sources__caveat(&printer.sources, printer.file, function->object);
		nr_printed++;
	}
	log__error(log, LOG_LEVEL_WARNING, caveat);
	return nr_printed;
}

struct error *source_request__explain(const struct source_request *request)
{
	return error__hint(error__new("no sample is on a known source line of %s",
				      request->function ?: "a chosen function"),
			   "Lines need debug information: compile with -g.");
}
