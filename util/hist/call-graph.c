// SPDX-License-Identifier: GPL-2.0
#include "util/hist/call-graph.h"

#include "lib/suggest.h"
#include "lib/text.h"

enum setting { STYLE, ORDER, KEY, VALUE };

static const struct word {
	const char *name;
	enum setting setting;
	int value;
} words[] = {
	{ "graph", STYLE, CALL_STYLE_GRAPH },	  { "flat", STYLE, CALL_STYLE_FLAT },
	{ "fractal", STYLE, CALL_STYLE_FRACTAL }, { "folded", STYLE, CALL_STYLE_FOLDED },
	{ "none", STYLE, CALL_STYLE_NONE },	  { "caller", ORDER, CALL_ORDER_CALLER },
	{ "callee", ORDER, CALL_ORDER_CALLEE },	  { "function", KEY, CALL_KEY_FUNCTION },
	{ "address", KEY, CALL_KEY_ADDRESS },	  { "srcline", KEY, CALL_KEY_SRCLINE },
	{ "percent", VALUE, CALL_VALUE_PERCENT }, { "period", VALUE, CALL_VALUE_PERIOD },
	{ "count", VALUE, CALL_VALUE_COUNT },
};

static void apply_word(struct call_graph_config *config, const struct word *word)
{
	switch (word->setting) {
	case STYLE:
		config->style = word->value;
		break;
	case ORDER:
		config->order = word->value;
		break;
	case KEY:
		config->key = word->value;
		break;
	case VALUE:
		config->value = word->value;
		break;
	}
}

/* A word may be cut short, and then stands for the first that it starts. */
static struct error *parse_word(struct call_graph_config *config, const char *text)
{
	struct suggestion suggestion = { .typed = text };

	array__for_each(word, words) {
		if (text__starts_with(word->name, text)) {
			apply_word(config, word);
			return NULL;
		}
		suggestion__consider(&suggestion, word->name);
	}
	if (text__equals(text, "branch"))
		return error__usage("'branch' in call graphs is not supported");
	return suggestion__hint(&suggestion, "", error__usage("unknown call graph setting '%s'", text));
}

struct error *option__call_graph(void *field, const char *arg, bool negated)
{
	string_vec pieces __cleanup(string_vec__exit) = {};
	struct call_graph_config *config = field;
	bool has_threshold = false;

	config->requested = true;
	if (negated)
		config->style = CALL_STYLE_NONE;
	else if (config->style == CALL_STYLE_NONE)
		config->style = CALL_STYLE_GRAPH;

	text__split(arg ?: "", ",", &pieces);
	vec__for_each(piece, &pieces) {
		double number;
		u64 limit;

		if (!text__to_double(*piece, &number)) {
			TRY(parse_word(config, *piece));
		} else if (!has_threshold) {
			if (!(number >= 0 && number <= 100))
				return error__usage("the threshold '%s' is not between 0 and 100", *piece);
			config->threshold = number;
			has_threshold = true;
		} else {
			if (!text__to_u64(*piece, &limit) || limit > UINT32_MAX)
				return error__usage("the print limit '%s' is not a count", *piece);
			config->print_limit = limit;
		}
	}
	return NULL;
}
