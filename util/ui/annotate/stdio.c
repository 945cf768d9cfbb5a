// SPDX-License-Identifier: GPL-2.0
#include "util/ui/annotate/stdio.h"

#include "lib/color.h"

#define ADDRESS_COLOR COLOR_MAGENTA
#define CODE_COLOR COLOR_BLUE
#define SUMMARY_RULE_WIDTH 46

struct listing {
	const struct listing_config *config;
	struct code_view view;
	struct outbuf *out;
};

static double listing__heat(const struct listing *listing, u32 instruction)
{
	return annotation__heat(listing->view.annotation, instruction, listing->view.style->percent_type);
}

struct line_sum {
	const char *location;
	double percent;
};

static int compare_line_sums(const void *first, const void *second)
{
	const struct line_sum *a = first, *b = second;

	return COMPARE(b->percent, a->percent) ?: strcmp(a->location, b->location);
}

static void listing__print_summary(const struct listing *listing)
{
	const struct annotation *annotation = listing->view.annotation;
	struct strpool locations __cleanup(strpool__exit) = {};
	VEC(struct line_sum) sums __cleanup(vec__exit) = {};
	struct outbuf text __outbuf = {}, *out = listing->out;

	for (u32 i = 0; i < annotation->code.instructions.nr; i++) {
		u32 id;

		text.len = 0;
		code_view__print_location(&listing->view, i, listing->config->full_paths, &text);
		id = strpool__id(&locations, text.data, text.len);
		vec__slot(&sums, id)->location = locations.strings.at[id];
		sums.at[id].percent +=
			annotation__percent(annotation, i, 0, listing->view.style->percent_type);
	}
	vec__sort(&sums, compare_line_sums);

	outbuf__printf(out, "\nSorted summary for file %s\n", annotation->object->name);
	outbuf__repeat(out, '-', SUMMARY_RULE_WIDTH);
	outbuf__puts(out, "\n\n");
	vec__for_each(sum, &sums) {
		enum color color = color__of_percent(sum->percent);

		if (!color)
			break;
		outbuf__begin_color(out, color);
		outbuf__printf(out, " %7.2f %s", sum->percent, sum->location);
		outbuf__end_color(out, color);
		outbuf__putc(out, '\n');
	}
}

static int listing__margin(const struct listing *listing)
{
	return (code_view__value_width(&listing->view) + 1) * (int)listing->view.annotation->events.nr;
}

static void listing__print_heading(const struct listing *listing)
{
	const struct annotation *annotation = listing->view.annotation;
	const struct object *object = annotation->object;
	struct outbuf *out = listing->out;
	u64 start = outbuf__position(out), width;
	int margin = listing__margin(listing);

	outbuf__printf(out, " %-*s|\tSource code & Disassembly of %s for ", margin,
		       code_view__value_header(&listing->view),
		       listing->config->full_paths ? object->name : object->short_name);
	code_view__print_events(&listing->view, out);
	outbuf__printf(out, " (%" PRIu64 " samples, percent: ", annotation->events.at->in_symbol.nr_samples);
	code_view__print_percent_type(&listing->view, out);
	outbuf__puts(out, ")\n");
	width = outbuf__position(out) - start;
	outbuf__repeat(out, '-', (s64)width + 6);
	outbuf__printf(out, "\n%*s :\n%*s :      %016" PRIx64 " <%s>:\n", margin, "", margin, "",
		       annotation->code.address, annotation->symbol->name);
}

static void listing__print_instruction(const struct listing *listing, const struct annotation_line *line)
{
	const struct code_view *view = &listing->view;
	const struct annotation *annotation = view->annotation;
	struct outbuf *out = listing->out;

	for (u32 member = 0; member < annotation->events.nr; member++) {
		double percent =
			annotation__percent(annotation, line->instruction, member, view->style->percent_type);
		enum color color = color__of_percent(percent);

		outbuf__begin_color(out, color);
		outbuf__putc(out, ' ');
		code_view__print_value(view, line->instruction, member, out);
		outbuf__end_color(out, color);
	}
	outbuf__puts(out, " : ");
	outbuf__begin_color(out, ADDRESS_COLOR);
	outbuf__puts(out, "  ");
	code_view__print_label(view, line, out);
	outbuf__end_color(out, ADDRESS_COLOR);
	outbuf__begin_color(out, CODE_COLOR);
	outbuf__puts(out, "   ");
	code_view__print_text(view, line, out);
	outbuf__end_color(out, CODE_COLOR);

	if (listing->config->sums_lines &&
	    color__of_percent(listing__heat(listing, line->instruction)) != COLOR_NONE) {
		outbuf__puts(out, " // ");
		code_view__print_location(view, line->instruction, listing->config->full_paths, out);
	}
}

static void listing__print_classic(const struct listing *listing)
{
	listing__print_heading(listing);
	vec__for_each(line, &listing->view.annotation->lines) {
		if (!code_view__shows(&listing->view, line))
			continue;
		if (listing->config->only_sampled &&
		    (line->kind != LINE_INSTRUCTION || !listing__heat(listing, line->instruction)))
			continue;
		if (line->kind == LINE_INSTRUCTION) {
			listing__print_instruction(listing, line);
		} else {
			outbuf__repeat(listing->out, ' ', listing__margin(listing));
			outbuf__puts(listing->out, " : ");
			code_view__print_text(&listing->view, line, listing->out);
		}
		outbuf__putc(listing->out, '\n');
	}
}

static void code_view__print_compact_line(const struct code_view *view, const struct annotation_line *line,
					  struct outbuf *out)
{
	const struct annotation *annotation = view->annotation;
	bool has_header = line == annotation->lines.at || (!view->style->source && !line->instruction);

	/* The header takes the place of the first line's values, if it has none. */
	has_header &=
		line->kind != LINE_INSTRUCTION || !annotation__heat(annotation, 0, view->style->percent_type);
	for (u32 member = 0; member < annotation->events.nr; member++) {
		if (has_header && !member)
			outbuf__padded(out, code_view__value_header(view), -code_view__value_width(view));
		else
			code_view__print_sparse_value(view, line, member, out);
		outbuf__putc(out, ' ');
	}
	outbuf__putc(out, ' ');
	code_view__print_label(view, line, out);
	outbuf__putc(out, ' ');
	if (line->kind == LINE_INSTRUCTION)
		outbuf__printf(out, "%s ", code_view__arrow(view, line));
	code_view__print_text(view, line, out);
	outbuf__putc(out, '\n');
}

void code_view__print_compact(const struct code_view *view, struct outbuf *out)
{
	const struct annotation *annotation = view->annotation;

	code_view__print_totals(view, out);
	outbuf__puts(out, ", [percent: ");
	code_view__print_percent_type(view, out);
	outbuf__printf(out, "]\n%s%s %s\n", annotation->symbol->name,
		       strchr(annotation->symbol->name, '(') ? "" : "()", annotation->object->name);
	vec__for_each(line, &annotation->lines) {
		if (code_view__shows(view, line))
			code_view__print_compact_line(view, line, out);
	}
}

static void annotation__print(const struct annotation *annotation, const struct annotate_config *annotate,
			      const struct listing_config *config, struct outbuf *out)
{
	struct code_style style = code_style__from(annotate);
	struct listing listing = { .config = config, .out = out };

	if (!config->is_compact) {
		style.verbatim = style.line_numbers = true;
		style.jump_counts = false;
	}
	code_view__init(&listing.view, annotation, &style);
	if (config->sums_lines)
		listing__print_summary(&listing);
	if (config->is_compact)
		code_view__print_compact(&listing.view, out);
	else
		listing__print_classic(&listing);
}

/* The other symbols of an object nearly always have the same trouble. */
struct trouble {
	const struct object *object;
	struct error *err;
};

typedef VEC(struct trouble) trouble_vec;

static void troubles__note(trouble_vec *troubles, const struct object *object, struct error *err)
{
	vec__for_each(trouble, troubles) {
		if (trouble->object == object && err)
			error__delete(take(err));
	}
	if (err)
		vec__push(troubles, (struct trouble){ object, err });
}

static void troubles__tell(trouble_vec *troubles, struct log *log)
{
	vec__for_each(trouble, troubles)
		log__error(log, LOG_LEVEL_WARNING, trouble->err);
	vec__exit(troubles);
}

struct error *hot_symbols__print(const hot_symbol_vec *symbols, const struct annotate_config *annotate,
				 const struct listing_config *config, struct log *log, struct outbuf *out)
{
	struct annotator annotator __cleanup(annotator__exit);
	trouble_vec failures = {}, caveats = {};
	struct error *fatal = NULL;
	size_t nr_shown = 0;

	annotator__init(&annotator, annotate);
	vec__for_each(hot, symbols)
		object__prefetch(hot->object, DETAIL_LINES);

	vec__for_each(hot, symbols) {
		struct annotation annotation __cleanup(annotation__exit);
		struct error *err = annotation__init(&annotation, &annotator, hot->object, hot->symbol);

		troubles__note(&failures, hot->object, err);
		if (err)
			continue;
		annotation__set_counts(&annotation, &hot->counts);
		annotation__print(&annotation, annotate, config, out);
		troubles__note(&caveats, hot->object, take(annotation.caveat));
		nr_shown++;
		if (out->write_errno)
			break;
	}

	if (!nr_shown && failures.nr && !annotate->skips_missing)
		fatal = take(failures.at->err);
	troubles__tell(&caveats, log);
	troubles__tell(&failures, annotate->skips_missing ? NULL : log);
	return fatal;
}
