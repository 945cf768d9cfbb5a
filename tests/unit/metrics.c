// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "lib/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/hardware/hardware.h"
#include "tests/test.h"
#include "util/event/metrics/metrics.h"
#include "util/event/processor.h"

struct counted_names {
	struct name_resolver resolver;
	struct metric_expr expression;
};

static struct error *resolve(struct name_resolver *resolver, const char *function __maybe_unused,
			     const char *name, u32 *term)
{
	*term = metric_expr__event(&container_of(resolver, struct counted_names, resolver)->expression, name);
	return NULL;
}

/* Each event has counted as much as its name is long, except for `unknown`. */
static struct error *calculate(const char *formula, double *result, size_t *nr_events)
{
	struct counted_names names = { { resolve } };
	u32_vec events __cleanup(vec__exit) = {};
	double values[100] = {};
	u32 term = 0;
	struct error *err = metric_expr__parse(&names.expression, formula, &names.resolver, &term);

	if (!err) {
		metric_expr__list_events(&names.expression, term, &events);
		vec__for_each(id, &events) {
			const char *name = names.expression.terms.at[*id].event;

			values[*id] = text__equals(name, "unknown") ? NAN : (double)strlen(name);
		}
		metric_expr__evaluate(&names.expression, values);
	}
	*result = values[term];
	*nr_events = events.nr;
	metric_expr__exit(&names.expression);
	return err;
}

TEST(metric_formulas, "metrics: formulas bind as in the kernel's files, and need only the events that matter")
{
	static const struct {
		const char *formula;
		double value;
		size_t nr_events;
	} cases[] = {
		{ "1 + 2 * abc - 8 / 4 / 2", 6, 1 },
		{ "-ab * (1e3 + .5) % 7", -6, 1 },
		{ "cpu@a\\-b\\,cmask\\=1@ / a.b:k", 16.0 / 5, 2 },
		{ "min(a, bb) + max(a, bb) + d_ratio(a, a - a)", 3, 2 },
		{ "a if 1 > 2 else bb if 0 | 0 ^ 1 else ccc", 2, 1 },
		{ "iffy if a < bb & 1 else unknown", 4, 4 },
		{ "unknown > 1 | a", 1, 2 },
		{ "unknown + 1", NAN, 1 },
		{ "a / (a - a)", NAN, 1 },
	};
	size_t nr_events;
	double value;

	array__for_each(each, cases) {
		CHECK_OK(calculate(each->formula, &value, &nr_events));
		CHECK(isnan(each->value) ? isnan(value) : fabs(value - each->value) < 1e-9);
		CHECK_EQ(nr_events, each->nr_events);
	}
	CHECK_FAILS(calculate("a + (b", &value, &nr_events), "expected ) at column 7");
	CHECK_FAILS(calculate("a if b", &value, &nr_events), "expected else");
	CHECK_FAILS(calculate("a b", &value, &nr_events), "an operator");
}

/* Each piece is repeated with its number after it. */
static char *repeat(const char *start, const char *piece, int times, const char *end)
{
	struct outbuf text = {};

	outbuf__puts(&text, start);
	for (int i = 0; i < times; i++)
		outbuf__printf(&text, "%s%d", piece, i);
	outbuf__puts(&text, end);
	return outbuf__detach(&text);
}

static struct error *compile(char *owned_formula)
{
	char *formula __free = owned_formula;
	struct counted_names names = { { resolve } };
	u32 term;
	struct error *err = metric_expr__parse(&names.expression, formula, &names.resolver, &term);

	metric_expr__exit(&names.expression);
	return err;
}

static struct error *parse_file(char *owned_text)
{
	struct vendor_files files __cleanup(vendor_files__exit) = {};
	char *text __free = owned_text;

	return vendor_files__parse(&files, text);
}

TEST(metric_limits, "metrics: formulas, files and patterns of processors are refused past their limits")
{
	const char *metric = "},{\"MetricName\":\"m\",\"MetricExpr\":";

	CHECK_OK(compile(repeat("1", "+e", 1024, "")));
	CHECK_FAILS(compile(repeat("1", "+e", 1025, "")), "more than 1024 events");
	CHECK_OK(compile(repeat("e", "+", 16000, "")));
	CHECK_FAILS(compile(repeat("e", "+", 17000, "")), "more than 32768 operands");
	CHECK_FAILS(compile(repeat("e", "+(", 200, "")), "nested too deeply");

	CHECK_OK(parse_file(repeat("[{", metric, 4096, "}]")));
	CHECK_FAILS(parse_file(repeat("[{", metric, 4097, "}]")), "4096 metrics");
	CHECK_FAILS(parse_file(repeat("[{", "},{\"EventName\":", 65537, "}]")), "65536 events");

	CHECK(processor__matches("GenuineIntel-6-6A-6", "GenuineIntel-6-6A(x{9}){0,9}"));
	CHECK(!processor__matches("GenuineIntel-6-6A-6", "GenuineIntel-6-6A(x{99}){0,99}"));
}

TEST(metric_files_damaged, "metrics: an event file gives its terms, and survives any damage")
{
	char text[] =
		"[{\"EventName\":\"A.B\",\"EventCode\":\"0x2a,0x2b\",\"UMask\":\"0x1\",\"CounterMask\":2,\n"
		"\"Counter\":\"0,1\",\"BriefDescription\":\"\\u0041\\\"\"},{\"MetricName\":\"m\",\"ScaleUnit\":\"100%\","
		"\"MetricExpr\":\"min(A.B, 2) if #x else -(m@y@)\"}]";
	struct vendor_files files __cleanup(vendor_files__exit) = {};

	CHECK_OK(vendor_files__parse(&files, text));
	CHECK_STR(files.events.at->terms, "event=0x2a,umask=0x1,cmask=0x2");
	CHECK_STR(files.events.at->description, "A\"");
	CHECK_EQ(files.events.at->nr_counters, 2);
	CHECK_STR(files.metrics.at->unit, "%");
	CHECK_FAILS(vendor_files__parse(&files, "[{},\n{\"a\":[]}]"), "line 2");

	for (size_t i = 0; i < strlen(text); i++) {
		char kept = text[i];

		fuzz_target__feed(fuzz_target__find("event-file"), text, i);
		text[i] = "\\\"({,u"[test__random(6)];
		fuzz_target__feed(fuzz_target__find("event-file"), text, sizeof(text));
		text[i] = kept;
	}
}

static struct error *judge(const char *name, const char *first, const char *repeated)
{
	struct outbuf text __outbuf = {}, out __outbuf = {};

	for (int i = 0; i < MIN_OBSERVATIONS; i++)
		outbuf__printf(&text, "%s%s", first, repeated);
	return hardware_check__judge(hardware_check__find(name), &(struct evidence){ outbuf__str(&text) },
				     &out);
}

TEST(hardware_analyses, "test hardware: right loads, blocks and metrics pass, and wrong ones fail")
{
	CHECK_OK(judge("memory_loads", "0 401000 known_loads\n", "60000040 401004 known_loads\n"));
	CHECK_FAILS(judge("memory_loads", "7000 401000 known_loads\n", "60000040 401004 known_loads\n"),
		    "too low");
	CHECK_OK(judge("branches_blocks", "", "\t1\tinsn: c3\t# PRED\n"));
	CHECK_FAILS(judge("branches_blocks", "\tmismatch of LBR\n", "\t1\tinsn: c3\t# PRED\n"), "too low");
	if (hardware_check__find("metric_ipc")) {
		CHECK_OK(judge("metric_ipc", "4,,cycles,9,100.00,,\n",
			       "6,,instructions,9,100.00,1.50,x  insn_per_cycle\n"));
		CHECK_FAILS(judge("metric_ipc", "", "6,,instructions,9,100.00,6.00,x  insn_per_cycle\n"),
			    "too high");
	}
}
