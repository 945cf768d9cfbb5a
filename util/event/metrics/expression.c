// SPDX-License-Identifier: GPL-2.0
#include "util/event/metrics/expression.h"

#include <ctype.h>
#include <math.h>

#include "lib/outbuf.h"
#include "lib/text.h"

/* Of parentheses, and of formulas that name others. One that names itself gets this deep. */
#define MAX_DEPTH 200

/* Of a metric, with all the formulas that it names. */
#define MAX_TERMS 32768
#define MAX_EVENTS 1024

static const char *const operators_by_level[] = { "|", "^", "&", "<>", "+-", "*/%" };

static const struct {
	const char *name;
	char kind;
} functions[] = { { "min", TERM_MIN }, { "max", TERM_MAX }, { "d_ratio", TERM_RATIO } };

struct formula_parser {
	struct metric_expr *expression;
	struct name_resolver *resolver;
	const char *text, *next;
};

static int term__nr_operands(const struct metric_term *term)
{
	return term->kind <= TERM_EVENT ? 0 : term->kind == TERM_CHOICE ? 3 : 2;
}

static bool is_true(double value)
{
	return value < 0 || value > 0;
}

static double apply(char kind, double a, double b)
{
	/* One side can settle these, whatever the other is. */
	if (kind == '|' && (is_true(a) || is_true(b)))
		return 1;
	if (kind == '&' && (a == 0 || b == 0))
		return 0;
	if (isnan(a) || isnan(b))
		return NAN;

	switch (kind) {
	case '|':
		return 0;
	case '&':
		return 1;
	case '^':
		return is_true(a) != is_true(b);
	case '<':
		return a < b;
	case '>':
		return a > b;
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '%':
		return fmod(trunc(a), trunc(b));
	case TERM_MIN:
		return fmin(a, b);
	case TERM_MAX:
		return fmax(a, b);
	default:
		return is_true(b) ? a / b : kind == TERM_RATIO ? 0 : NAN;
	}
}

void metric_expr__evaluate(const struct metric_expr *expression, double *values)
{
	vec__for_each(term, &expression->terms) {
		const u32 *of = term->operands;
		double *value = &values[term - expression->terms.at];

		if (term->kind == TERM_NUMBER)
			*value = term->number;
		else if (term->kind == TERM_CHOICE)
			*value = isnan(values[of[1]]) ? NAN : values[of[is_true(values[of[1]]) ? 0 : 2]];
		else if (term->kind != TERM_EVENT)
			*value = apply(term->kind, values[of[0]], values[of[1]]);
	}
}

u32 metric_expr__number(struct metric_expr *expression, double number)
{
	vec__push(&expression->terms, (struct metric_term){ TERM_NUMBER, .number = number });
	return expression->terms.nr - 1;
}

u32 metric_expr__event(struct metric_expr *expression, const char *name)
{
	vec__for_each(term, &expression->terms) {
		if (term->event && !strcasecmp(term->event, name))
			return term - expression->terms.at;
	}
	expression->nr_events++;
	vec__push(&expression->terms, (struct metric_term){ TERM_EVENT, .event = xstrdup(name) });
	return expression->terms.nr - 1;
}

static u32 metric_expr__add(struct metric_expr *expression, char kind, u32 first, u32 second, u32 third)
{
	const struct metric_term *a = &expression->terms.at[first], *b = &expression->terms.at[second];

	if (kind == TERM_CHOICE && b->kind == TERM_NUMBER)
		return is_true(b->number) ? first : third;
	if (a->kind == TERM_NUMBER && b->kind == TERM_NUMBER)
		return metric_expr__number(expression, apply(kind, a->number, b->number));
	vec__push(&expression->terms, (struct metric_term){ kind, { first, second, third } });
	return expression->terms.nr - 1;
}

void metric_expr__list_events(const struct metric_expr *expression, u32 term, u32_vec *events)
{
	bool *is_seen __free = xcalloc(expression->terms.nr, sizeof(*is_seen));
	u32_vec pending __cleanup(vec__exit) = {};

	vec__push(&pending, term);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		const struct metric_term *next = &expression->terms.at[id];

		if (is_seen[id])
			continue;
		is_seen[id] = true;
		if (next->event)
			vec__push(events, id);
		for (int i = term__nr_operands(next); i--;)
			vec__push(&pending, next->operands[i]);
	}
}

void metric_expr__exit(struct metric_expr *expression)
{
	vec__for_each(term, &expression->terms)
		free(term->event);
	vec__exit(&expression->terms);
}

static bool is_of_name(char c)
{
	return isalnum((u8)c) || (c && strchr("_.:@?#\\", c));
}

static char parser__peek(struct formula_parser *parser)
{
	parser->next += strspn(parser->next, " \t\n");
	return *parser->next;
}

static bool parser__accept(struct formula_parser *parser, const char *token)
{
	size_t len = strlen(token);

	parser__peek(parser);
	if (!text__starts_with(parser->next, token) || (is_of_name(*token) && is_of_name(parser->next[len])))
		return false;
	parser->next += len;
	return true;
}

static struct error *parser__fail(const struct formula_parser *parser, const char *wanted)
{
	return error__new("expected %s at column %td of '%s'", wanted, parser->next - parser->text + 1,
			  parser->text);
}

static struct error *parser__expect(struct formula_parser *parser, const char *token)
{
	return parser__accept(parser, token) ? NULL : parser__fail(parser, token);
}

static char *parser__name(struct formula_parser *parser)
{
	struct outbuf name = {};

	for (parser__peek(parser); is_of_name(*parser->next); parser->next++) {
		if (*parser->next == '\\' && parser->next[1])
			outbuf__putc(&name, *++parser->next);
		else
			outbuf__putc(&name, *parser->next == '@' ? '/' : *parser->next);
	}
	return outbuf__detach(&name);
}

static struct error *parser__formula(struct formula_parser *parser, u32 *term);

static struct error *parser__call(struct formula_parser *parser, const char *function, u32 *term)
{
	char *argument __free = NULL;
	u32 second = 0;

	array__for_each(known, functions) {
		if (!text__equals(known->name, function))
			continue;
		TRY(parser__formula(parser, term));
		TRY(parser__expect(parser, ","));
		TRY(parser__formula(parser, &second));
		*term = metric_expr__add(parser->expression, known->kind, *term, second, 0);
		return parser__expect(parser, ")");
	}
	argument = parser__name(parser);
	TRY(parser__expect(parser, ")"));
	return parser->resolver->resolve(parser->resolver, function, argument, term);
}

static struct error *parser__positive_operand(struct formula_parser *parser, u32 *term)
{
	char *name __free = NULL, *end;
	double number;

	if (parser__accept(parser, "(")) {
		TRY(parser__formula(parser, term));
		return parser__expect(parser, ")");
	}
	number = strtod(parser->next, &end);
	if (end > parser->next && !isalpha((u8)*parser->next) && !is_of_name(*end)) {
		parser->next = end;
		*term = metric_expr__number(parser->expression, number);
		return NULL;
	}
	name = parser__name(parser);
	if (!*name)
		return parser__fail(parser, "a number or a name");
	if (parser__accept(parser, "("))
		return parser__call(parser, name, term);
	return parser->resolver->resolve(parser->resolver, NULL, name, term);
}

static struct error *parser__operand(struct formula_parser *parser, u32 *term)
{
	bool is_negative = false;

	while (parser__accept(parser, "-"))
		is_negative = !is_negative;
	TRY(parser__positive_operand(parser, term));
	if (parser->expression->terms.nr > MAX_TERMS)
		return error__new("the formula has more than %d operands and operators", MAX_TERMS);
	if (parser->expression->nr_events > MAX_EVENTS)
		return error__new("the formula has more than %d events", MAX_EVENTS);
	if (is_negative)
		*term = metric_expr__add(parser->expression, '-', metric_expr__number(parser->expression, 0),
					 *term, 0);
	return NULL;
}

static struct error *parser__operation(struct formula_parser *parser, size_t level, u32 *term)
{
	if (level == ARRAY_SIZE(operators_by_level))
		return parser__operand(parser, term);
	TRY(parser__operation(parser, level + 1, term));
	while (parser__peek(parser) && strchr(operators_by_level[level], *parser->next)) {
		char kind = *parser->next++;
		u32 second = 0;

		TRY(parser__operation(parser, level + 1, &second));
		*term = metric_expr__add(parser->expression, kind, *term, second, 0);
	}
	return NULL;
}

static struct error *parser__choice(struct formula_parser *parser, u32 *term)
{
	u32 condition = 0, otherwise = 0;

	TRY(parser__operation(parser, 0, term));
	if (!parser__accept(parser, "if"))
		return NULL;
	TRY(parser__operation(parser, 0, &condition));
	TRY(parser__expect(parser, "else"));
	TRY(parser__formula(parser, &otherwise));
	*term = metric_expr__add(parser->expression, TERM_CHOICE, *term, condition, otherwise);
	return NULL;
}

static struct error *parser__formula(struct formula_parser *parser, u32 *term)
{
	struct error *err = ++parser->expression->depth > MAX_DEPTH ?
				    error__new("the formula is nested too deeply, or refers to itself") :
				    parser__choice(parser, term);

	parser->expression->depth--;
	return err;
}

struct error *metric_expr__parse(struct metric_expr *expression, const char *text,
				 struct name_resolver *resolver, u32 *term)
{
	struct formula_parser parser = { expression, resolver, text, text };

	TRY(parser__formula(&parser, term));
	return parser__peek(&parser) ? parser__fail(&parser, "an operator") : NULL;
}
