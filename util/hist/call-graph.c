// SPDX-License-Identifier: GPL-2.0
#include "util/hist/call-graph.h"

#include "lib/suggest.h"
#include "lib/text.h"

enum call_graph_setting { STYLE, ORDER, KEY, VALUE };

static const struct call_graph_word {
	const char *name;
	enum call_graph_setting setting;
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

const char *call_graph_config__word(size_t index)
{
	return index < ARRAY_SIZE(words) ? words[index].name : NULL;
}

static void apply_word(struct call_graph_config *config, const struct call_graph_word *word)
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

static struct error *parse_threshold(void *field, const char *arg, bool negated __maybe_unused)
{
	double *threshold = field;

	if (!text__to_double(arg, threshold) || !(*threshold >= 0 && *threshold <= 100))
		return error__usage("the threshold '%s' is not between 0 and 100", arg);
	return NULL;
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
			TRY(parse_threshold(&config->threshold, *piece, false));
			has_threshold = true;
		} else {
			if (!text__to_u64(*piece, &limit) || limit > UINT32_MAX)
				return error__usage("the print limit '%s' is not a count", *piece);
			config->print_limit = limit;
		}
	}
	return NULL;
}

static struct error *parse_setting(struct call_graph_config *config, enum call_graph_setting setting,
				   const char *text)
{
	const char *names[ARRAY_SIZE(words) + 1] = {};
	size_t nr = 0;
	int index;

	array__for_each(word, words) {
		if (word->setting == setting)
			names[nr++] = word->name;
	}
	TRY(option__choose(text, names, "call graph setting", &index));
	return parse_word(config, names[index]);
}

#define SETTING_PARSER(name, member, setting)                                                              \
	static struct error *name(void *field, const char *arg, bool negated __maybe_unused)               \
	{                                                                                                  \
		return parse_setting(container_of(field, struct call_graph_config, member), setting, arg); \
	}

SETTING_PARSER(parse_style, style, STYLE)
SETTING_PARSER(parse_order, order, ORDER)
SETTING_PARSER(parse_key, key, KEY)

#define OPTION_STRUCT struct call_graph_config
const struct option call_tree_settings[] = {
	SETTING_CALLBACK("call-graph.print-type", style, parse_style),
	SETTING_CALLBACK("call-graph.order", order, parse_order),
	SETTING_CALLBACK("call-graph.sort-key", key, parse_key),
	SETTING_CALLBACK("call-graph.threshold", threshold, parse_threshold),
	SETTING_U32("call-graph.print-limit", print_limit),
	OPT_END(),
};
