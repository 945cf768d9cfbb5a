// SPDX-License-Identifier: GPL-2.0
/* perf script -g python: a script to start from. It prints what upstream's does. */
#include <ctype.h>
#include <traceevent/event-parse.h>

#include "lib/text.h"
#include "util/scripting/python.h"

static const char head[] =
	"# Written by 'perf script -g python'. Run it with 'perf script -s FILE'.\n"
	"# 'perf help script-python' describes the handlers and their arguments.\n"
	"import os\n"
	"import sys\n"
	"\n"
	"sys.path.append(os.environ['PERF_EXEC_PATH'] + '/scripts/python/Perf-Trace-Util/lib/Perf/Trace')\n"
	"\n"
	"from perf_trace_context import *\n"
	"from Core import *\n"
	"\n\n"
	"def trace_begin():\n"
	"    print('in trace_begin')\n"
	"\n\n"
	"def trace_end():\n"
	"    print('in trace_end')\n";

static const char sample_handler[] =
	"\n\n"
	"def process_event(param_dict):\n"
	"    sample = param_dict['sample']\n"
	"    secs, nsecs = divmod(sample['time'], 1000000000)\n"
	"    print_header(param_dict['ev_name'], sample['cpu'], secs, nsecs, sample['tid'], param_dict['comm'])\n"
	"    print(param_dict.get('symbol', '[unknown]'), '(%s)' % param_dict.get('dso', '[unknown]'))\n"
	"    print_sample(param_dict)\n"
	"    print_callchain(param_dict['callchain'])\n";

static const char tail[] =
	"\n\n"
	"def trace_unhandled(event_name, context, event_fields_dict, perf_sample_dict):\n"
	"    print(joined(event_fields_dict, ' '))\n"
	"    print_sample(perf_sample_dict)\n"
	"\n\n"
	"def joined(values, separator):\n"
	"    return separator.join(f'{key}={values[key]}' for key in sorted(values))\n"
	"\n\n"
	"def print_header(event_name, cpu, secs, nsecs, pid, comm):\n"
	"    print(f'{event_name:<20} {cpu:5} {secs:05}.{nsecs:09} {pid:8} {comm:<20} ', end='')\n"
	"\n\n"
	"def print_sample(perf_sample_dict):\n"
	"    print('Sample: {%s}' % joined(perf_sample_dict['sample'], ', '))\n"
	"\n\n"
	"def print_callchain(callchain):\n"
	"    for frame in callchain:\n"
	"        text = '\\t[%x]' % frame['ip']\n"
	"        if 'sym' in frame:\n"
	"            text += ' %s+0x%x (%s)' % (frame['sym']['name'], frame['sym_off'], frame['dso'])\n"
	"        if 'sym_srcline' in frame:\n"
	"            text += ' ' + frame['sym_srcline']\n"
	"        print(text)\n"
	"    print()\n";

/* The names come from a recording, and the script will be run, so nothing else may get into it. */
static bool is_identifier(const char *name)
{
	for (const char *letter = name; *letter; letter++) {
		if (!isalnum((u8)*letter) && *letter != '_')
			return false;
	}
	return *name && !isdigit((u8)*name);
}

static bool tracepoint__suits_handler(const struct tep_event *format, const char *name)
{
	for (const struct tep_format_field *field = format->format.fields; field; field = field->next) {
		if (!is_identifier(field->name))
			return false;
	}
	return is_identifier(name);
}

/* Fields such as `from` and `async` cannot be the names of parameters. */
static const char *parameter_suffix(const char *field)
{
	static const char taken[] =
		" False None True and as assert async await break class continue def del elif else except finally for "
		"from global if import in is lambda nonlocal not or pass raise return try while with yield "
		"print context event_name ";
	char *word __free = xasprintf(" %s ", field);

	return strstr(taken, word) ? "_" : "";
}

static void write_value(const struct tep_format_field *field, const named_values_vec *named,
			struct outbuf *out)
{
	const char *suffix = parameter_suffix(field->name);

	vec__for_each(values, named) {
		if (text__equals(values->field, field->name)) {
			outbuf__printf(out, "{%s_str(event_name, \"%s\", %s%s)}",
				       values->delimiter ? "flag" : "symbol", field->name, field->name,
				       suffix);
			return;
		}
	}
	outbuf__printf(out, "{%s%s}", field->name, suffix);
}

static void write_handler(const struct tep_event *format, const char *name, struct outbuf *out)
{
	const struct tep_format_field *fields = format->format.fields;
	named_values_vec named __cleanup(vec__exit) = {};

	outbuf__printf(out, "\n\ndef %s(\n", name);
	outbuf__puts(
		out,
		"        event_name, context, common_cpu, common_secs, common_nsecs, common_pid, common_comm,\n"
		"        common_callchain, ");
	for (const struct tep_format_field *field = fields; field; field = field->next)
		outbuf__printf(out, "%s%s, ", field->name, parameter_suffix(field->name));
	outbuf__puts(
		out,
		"perf_sample_dict):\n"
		"    print_header(event_name, common_cpu, common_secs, common_nsecs, common_pid, common_comm)\n"
		"    print(");

	tracepoint__find_named_values(format, &named);
	for (const struct tep_format_field *field = fields; field; field = field->next) {
		outbuf__printf(out, "f'%s=", field->name);
		write_value(field, &named, out);
		outbuf__puts(out, field->next ? ", '\n          " : "'");
	}
	outbuf__puts(out, ")\n"
			  "    print_sample(perf_sample_dict)\n"
			  "    print_callchain(common_callchain)\n");
}

void starter_script__write(const struct evlist *evlist, struct outbuf *out)
{
	string_vec written __cleanup(string_vec__exit) = {};
	bool has_other_events = false;

	outbuf__puts(out, head);
	evlist__for_each(evsel, evlist) {
		char *name __free = evsel->format ? tracepoint__handler_name(evsel->format) : NULL;

		has_other_events |= !evsel__is_tracepoint(evsel) && !evsel__is_dummy(evsel);
		if (!name || string_vec__has(&written, name) ||
		    !tracepoint__suits_handler(evsel->format, name))
			continue;
		write_handler(evsel->format, name, out);
		vec__push(&written, take(name));
	}
	if (has_other_events)
		outbuf__puts(out, sample_handler);
	outbuf__puts(out, tail);
}
