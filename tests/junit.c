// SPDX-License-Identifier: GPL-2.0
#include "tests/junit.h"

#include "lib/escape.h"

/* XML cannot hold control characters or invalid UTF-8 in any form, so those become escapes. */
static void put_xml(struct outbuf *out, const char *text)
{
	while (*text) {
		size_t len = strcspn(text, "&<>\"\n");

		outbuf__escaped_bytes(out, text, len);
		text += len;
		if (*text == '\n')
			outbuf__putc(out, *text++);
		else if (*text)
			outbuf__printf(out, "&#%d;", *text++);
	}
}

void junit__add(struct junit *report, const struct junit_case *test)
{
	struct outbuf *out = &report->cases;

	report->nr_cases++;
	report->seconds += test->seconds;
	outbuf__puts(out, "    <testcase classname=\"");
	put_xml(out, test->suite);
	outbuf__puts(out, "\" name=\"");
	put_xml(out, test->name);
	outbuf__printf(out, "\" time=\"%.3f\">", test->seconds);
	if (test->has_failed) {
		report->nr_failed++;
		outbuf__puts(out, "<failure message=\"FAILED\">");
		put_xml(out, test->output);
		outbuf__puts(out, "</failure>");
	} else if (test->reason_to_skip) {
		report->nr_skipped++;
		outbuf__puts(out, "<skipped message=\"");
		put_xml(out, test->reason_to_skip);
		outbuf__puts(out, "\"/>");
	}
	outbuf__puts(out, "</testcase>\n");
}

void junit__write(const struct junit *report, struct outbuf *out)
{
	outbuf__printf(
		out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"perf-tests\" tests=\"%u\" failures=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
		report->nr_cases, report->nr_failed, report->nr_skipped, report->seconds);
	outbuf__write(out, report->cases.data, report->cases.len);
	outbuf__puts(out, "  </testsuite>\n</testsuites>\n");
}
