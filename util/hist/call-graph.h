/* SPDX-License-Identifier: GPL-2.0 */
/* How call trees are shaped and shown: the argument of report's -g. */
#pragma once

#include "lib/options.h"

enum tree_style { CALL_STYLE_GRAPH, CALL_STYLE_FLAT, CALL_STYLE_FRACTAL, CALL_STYLE_FOLDED, CALL_STYLE_NONE };

/* Which end of a stack comes first. profile__init() chooses an order that is unset. */
enum call_order { CALL_ORDER_UNSET, CALL_ORDER_CALLER, CALL_ORDER_CALLEE };

/* What tells two lines of a tree apart. */
enum call_key { CALL_KEY_FUNCTION, CALL_KEY_ADDRESS, CALL_KEY_SRCLINE };

enum call_value { CALL_VALUE_PERCENT, CALL_VALUE_PERIOD, CALL_VALUE_COUNT };

#define DEFAULT_CALL_THRESHOLD 0.5

struct call_graph_config {
	enum tree_style style;
	enum call_order order;
	enum call_key key;
	enum call_value value;
	double threshold; /* in percent */
	u32 print_limit;  /* 0 for none */
	bool requested;	  /* -g was given, so a recording without stacks is an error */
};

/* For OPT_CALLBACK_OPTIONAL() on a struct call_graph_config. */
option_parser option__call_graph;

/* What --branch-history needs of the trees: a line for each instruction, from the sample backwards. */
static inline void call_graph_config__show_history(struct call_graph_config *config)
{
	config->key = config->key ?: CALL_KEY_ADDRESS;
	config->order = config->order ?: CALL_ORDER_CALLEE;
}

/* The words that it takes, from 0; NULL past the last. */
const char *call_graph_config__word(size_t index);

/* The call-graph.* settings that shape trees, for OPT_INCLUDE(). Unlike -g, they do not ask for stacks. */
extern const struct option call_tree_settings[];
