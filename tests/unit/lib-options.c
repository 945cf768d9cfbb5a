// SPDX-License-Identifier: GPL-2.0
#include "lib/ini.h"
#include "lib/options.h"
#include "lib/text.h"
#include "tests/test.h"

struct inner_args {
	int verbose;
	string_vec comms;
};

#define OPTION_STRUCT struct inner_args
static const struct option inner_options[] = {
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_LIST('c', "comms", comms, "names", "only these"),
	OPT_END(),
};
#undef OPTION_STRUCT

struct sample_args {
	bool all, no_inherit;
	enum tristate children;
	u32 count;
	const char *graph;
	struct inner_args inner;

	string_vec words;
	char *argv[16];
	struct args operands;
	struct outbuf out;
};

#define OPTION_STRUCT struct sample_args
static const struct option options[] = {
	OPT_BOOL('a', "all", all, "everything"),
	OPT_BOOL('i', "no-inherit", no_inherit, "no children"),
	OPT_TRISTATE(0, "children", children, "sum up"),
	OPT_U32('c', "count", count, "n", "how many"),
	OPT_CALLBACK_OPTIONAL('g', "graph", graph, "mode", "draw", option__string),
	SETTING("sample.children", "children"),
	SETTING("sample.no_inherit", "no-inherit"),
	SETTING("sample.count", "count"),
	SETTING("sample.branches", "branch-any"),
	SETTING_STRING("sample.graph", graph),
	OPT_LACKING('b', "branch-any"),
	OPT_INCLUDE(inner, struct inner_args, inner_options),
	OPT_END(),
};

static void sample_args__exit(struct sample_args *args)
{
	string_vec__exit(&args->inner.comms);
	string_vec__exit(&args->words);
	outbuf__exit(&args->out);
}

static struct error *parse(struct sample_args *args, int operands, const char *line)
{
	struct command_syntax syntax = {
		.name = "sample", .usage = "x", .options = options, .operands = operands
	};

	sample_args__exit(args);
	*args = (struct sample_args){};
	text__split(line, " ", &args->words);
	memcpy(args->argv, args->words.at, args->words.nr * sizeof(char *));
	args->operands = (struct args){ (int)args->words.nr, args->argv };
	return options__parse(&syntax, &args->operands, args, &args->out);
}

TEST(options_forms, "options: joined flags, prefixes, negation and optional values")
{
	struct sample_args args __cleanup(sample_args__exit) = {};

	CHECK_OK(parse(&args, OPERANDS_NONE, "-avvc12 --no-chi -i --inherit --comms=a,b --com c -g flat"));
	CHECK(args.all && !args.no_inherit);
	CHECK_EQ(args.children, TRISTATE_OFF);
	CHECK_EQ(args.count, 12);
	CHECK_EQ(args.inner.verbose, 2);
	CHECK_EQ(args.inner.comms.nr, 3);
	CHECK_STR(args.graph, "flat");

	CHECK_OK(parse(&args, OPERANDS_NONE, "-g -a"));
	CHECK(args.all && !args.graph);

	CHECK_OK(parse(&args, OPERANDS_COMMAND, "-v ls -a"));
	CHECK(!args.all && args.operands.argc == 2 && !args.operands.argv[2]);
	CHECK_OK(parse(&args, OPERANDS_MIXED, "x -a -- -v"));
	CHECK(args.all && args.operands.argc == 2);

	CHECK(parse(&args, OPERANDS_NONE, "-h") == &error__finished);
	CHECK(strstr(outbuf__str(&args.out), "    -c, --count <n>       how many\n"));
	CHECK(!strstr(outbuf__str(&args.out), "branch-any"));
}

TEST(options_errors, "options: each mistake is named")
{
	static const char *const cases[][2] = {
		{ "-z", "unknown option '-z'" },
		{ "--chlidren", "Did you mean '--children'?" },
		{ "--co=1", "could be -c/--count or --comms" },
		{ "-ab", "-b/--branch-any is not supported" },
		{ "--count", "needs a value" },
		{ "--all=1", "takes no value" },
		{ "-c 1x", "-c/--count: '1x' is not a whole number" },
		{ "-c 4294967296", "out of range" },
		{ "--comms ,", "the list is empty" },
		{ "-count=1", "Did you mean '--count=1', with two dashes?" },
		{ "--no-comms", "unknown option '--no-comms'" },
		{ "stray", "unexpected argument 'stray'" },
	};
	struct sample_args args __cleanup(sample_args__exit) = {};

	array__for_each(pair, cases)
		CHECK_FAILS(parse(&args, OPERANDS_NONE, (*pair)[0]), (*pair)[1]);
}

TEST(options_list_file, "options: a list file with a BOM, CRLF and blank lines reads like a clean one")
{
	struct sample_args args __cleanup(sample_args__exit) = {};

	test__write_text("names", "\xef\xbb\xbf"
				  "f(int, int)\r\n\r\n  g \r\n");
	CHECK_OK(parse(&args, OPERANDS_NONE, "--comms file://names"));
	CHECK_EQ(args.inner.comms.nr, 2);
	CHECK_STR(args.inner.comms.at[0], "f(int, int)");
	CHECK_STR(args.inner.comms.at[1], "g");
}

TEST(options_undo, "options: --no- brings back the value from before the command line")
{
	struct command_syntax syntax = { .name = "sample", .usage = "", .options = options };
	const char *words[] = { "-c1", "-c2", "--no-count", NULL };
	struct sample_args args = { .count = 7 };

	CHECK_OK(options__parse(&syntax, &(struct args){ 3, (char **)words }, &args, NULL));
	CHECK_EQ(args.count, 7);
}

TEST(options_queries, "options: -h takes topics, and the lists are for programs")
{
	struct sample_args args __cleanup(sample_args__exit) = {};

	CHECK(parse(&args, OPERANDS_NONE, "-h MANY -a --gra") == &error__finished);
	CHECK_STR(outbuf__str(&args.out), "\n Usage: sample x\n\n"
					  "    -a, --all             everything\n"
					  "    -c, --count <n>       how many\n"
					  "    -g, --graph [<mode>]  draw\n\n");
	CHECK(parse(&args, OPERANDS_NONE, "--list-lacking") == &error__finished);
	CHECK_STR(outbuf__str(&args.out), "-b --branch-any\n");
	CHECK(parse(&args, OPERANDS_NONE, "--list-opts") == &error__finished);
	CHECK_STR(outbuf__str(&args.out),
		  "--all --no-inherit --children --count --graph --verbose --comms \n");
}

TEST(options_settings, "options: keys of the configuration set options and fields")
{
	struct config config __cleanup(config__exit) = {};
	struct sample_args args = {};

	CHECK_OK(ini__parse("[sample]\nchildren=Off\nno-inherit\ncount=3\ngraph=flat\nbranches=1\n", "f",
			    &config));
	CHECK_OK(options__configure(options, &config, &args));
	CHECK(args.children == TRISTATE_OFF && args.no_inherit && args.count == 3);
	CHECK_STR(args.graph, "flat");
	CHECK(config__find(&config, "sample.count")->is_used);
	CHECK(!config__find(&config, "sample.branches")->is_used);

	CHECK_OK(ini__parse("[sample]\nchildren=maybe\n", "g", &config));
	CHECK_FAILS(options__configure(options, &config, &args),
		    "g:2: sample.children: 'maybe' is neither true nor false");
}
