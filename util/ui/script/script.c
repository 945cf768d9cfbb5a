// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/script.h"

#include "util/ui/dump/dump.h"
#include "util/ui/script/call-focus.h"
#include "util/ui/script/event-files.h"
#include "util/ui/script/line.h"

#define RECORD_FIELDS (FIELD(PERIOD) - 1)
#define FRAME_FIELDS (FIELD(SYM) | FIELD(SYMOFF) | FIELD(DSO) | FIELD(DSOFF) | FIELD(SRCLINE))
#define BRANCH_FIELDS (FIELD(BRSTACK) | FIELD(BRSTACKSYM) | FIELD(BRSTACKOFF))
#define TRACE_FIELDS (FIELD(FLAGS) | FIELD(CALLINDENT))

struct script {
	struct tool tool;
	const struct script_config *config;
	struct session *session;
	struct outbuf *out;

	VEC(struct layout) layouts; /* by event */
	VEC(struct frame_texts *) texts;
	struct sampled_instructions instructions;
	filter_verdicts verdicts;
	struct toggle toggle;
	struct call_focus focus;
	event_files files; /* empty unless the events are split */
	u64 time_base;
	bool has_time_base;
};

static struct frame_texts *script__texts_for(struct script *script, u64 fields, bool in_stack)
{
	struct frame_style style = {
		.fields = fields & FRAME_FIELDS,
		.in_stack = in_stack,
		.inlines = in_stack && !script->config->no_inline,
		.full_paths = script->config->full_paths,
		.last_functions = &script->config->last_functions,
	};

	vec__for_each(known, &script->texts) {
		if ((*known)->style.fields == style.fields && (*known)->style.in_stack == style.in_stack)
			return *known;
	}
	vec__push(&script->texts, xnew(struct frame_texts));
	vec__last(&script->texts)->style = style;
	return vec__last(&script->texts);
}

/* Asks the session for no more than the fields need. */
static void script__prepare_for(struct script *script, const struct frame_style *style)
{
	struct tool *tool = &script->tool;

	tool->wants_stacks |= style->in_stack;
	tool->wants_symbols |= style->inlines || (style->fields & (FIELD(SYM) | FIELD(SRCLINE)));
	if (style->inlines)
		tool->detail = max(tool->detail, DETAIL_INLINES);
	if (style->fields & FIELD(SRCLINE))
		tool->detail = DETAIL_LINES;
}

/* The events of a trace differ in their fields, and the one that traced has no samples at all. */
static u64 script__optional_fields(const struct script *script, const struct evsel *evsel)
{
	const struct session *session = script->session;
	bool may_decode =
		session__decodes(session) || (!session->reader->size && evlist__may_trace(session->evlist));
	bool may_be_tracer = evsel->attr.type >= PERF_TYPE_MAX && !evsel->attr.freq &&
			     evsel->attr.sample_period == 1 &&
			     !evsel__samples(evsel, PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD);

	return may_decode || may_be_tracer ? FIELD(ADDR) | FIELD(CPU) | BRANCH_FIELDS : 0;
}

/* Gives a layout to each event that has none yet. */
static struct error *script__lay_out(struct script *script)
{
	const struct script_config *config = script->config;
	const struct evlist *evlist = script->session->evlist;
	int event_width = 0;

	evlist__for_each(evsel, evlist)
		event_width = max(event_width, (int)strlen(evsel->name));

	for (const struct evsel *evsel; (evsel = evlist__at(evlist, script->layouts.nr));) {
		struct layout layout = { .is_narrow = config->is_narrow,
					 .instructions = &script->instructions };

		TRY(field_choice__resolve(&config->fields, evsel, !config->hide_stacks,
					  script__optional_fields(script, evsel), &layout.fields));
		if ((layout.fields & FIELD(TOD)) &&
		    !features__has(&script->session->reader->features, FEATURE_CLOCK_DATA))
			return error__hint(
				error__new("cannot print the field 'tod': the recording has no clock data"),
				"Record with -k monotonic.");
		if (layout.fields & FIELD(IP)) {
			layout.shows_stack = !config->hide_stacks && evsel__has_callers(evsel);
			layout.texts = script__texts_for(script, layout.fields, layout.shows_stack);
			script__prepare_for(script, &layout.texts->style);
		}
		if (layout.fields & FIELD(TARGET))
			layout.target_texts = script__texts_for(script, layout.fields, false);
		if (config->splits_events)
			TRY(event_files__add(&script->files, script->session->reader, evsel));
		vec__push(&script->layouts, layout);
	}
	vec__for_each(layout, &script->layouts)
		layout->event_width = event_width;
	return NULL;
}

static u64 script__shown_time(struct script *script, u64 time)
{
	const struct script_config *config = script->config;
	u64 base = script->has_time_base ? script->time_base : time;

	if (!config->relative_times && !config->delta_times)
		return time;
	if (time) {
		script->time_base = config->delta_times ? time : base;
		script->has_time_base = true;
	}
	return time > base ? time - base : 0;
}

/* The caller has set the line's record, sample and comm. `printed` tells whether its event is shown. */
static struct error *script__print_fields(struct script *script, struct line *line, u64 mask, bool *printed)
{
	u32 event = line->sample->evsel->index;

	if (unlikely(event >= script->layouts.nr))
		TRY(script__lay_out(script));
	line->layout = &script->layouts.at[event];
	line->out = script->out;
	if (unlikely(script->files.nr) && line->resolved && script->files.at[event]) {
		line->out = script->files.at[event]->file.out;
		script->files.at[event]->nr_samples++;
	}
	line->session = script->session;
	line->time = script__shown_time(script, line->sample->time);
	line->decimals = script->config->nanoseconds ? 9 : 6;

	for (u64 fields = line->layout->fields & mask; fields; fields &= fields - 1) {
		const struct field_spec *spec = &field_specs[__builtin_ctzll(fields)];

		if (spec->print)
			spec->print(line);
	}
	*printed = line->layout->fields;

	/* Nobody is reading any more. */
	return unlikely(line->out->write_errno) ? outbuf__flush(line->out) : NULL;
}

static struct error *script__on_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct script *script = container_of(tool, struct script, tool);
	struct line line = {
		.record = resolved->record,
		.sample = resolved->sample,
		.resolved = resolved,
		.comm = resolved->comm,
	};
	bool printed = false;

	if (toggle__drops(&script->toggle, resolved->sample->evsel) ||
	    (unlikely(script->focus.functions->nr) &&
	     call_focus__hides(&script->focus, script->session, resolved)) ||
	    filter__hides_sample(&script->config->filter, &script->verdicts, &script->session->frames,
				 resolved))
		return NULL;
	TRY(script__print_fields(script, &line, UINT64_MAX, &printed));
	if (printed)
		outbuf__putc(line.out, '\n');
	return NULL;
}

static bool script_config__shows(const struct script_config *config, u32 record_type)
{
	switch (record_type) {
	case PERF_RECORD_COMM:
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return config->show_tasks;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return config->show_mmaps;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return config->show_switches;
	case PERF_RECORD_LOST:
		return config->show_lost;
	case USER_RECORD_FINISHED_ROUND:
		return config->show_rounds;
	case PERF_RECORD_NAMESPACES:
		return config->show_namespaces;
	case PERF_RECORD_CGROUP:
		return config->show_cgroups;
	case PERF_RECORD_KSYMBOL:
	case PERF_RECORD_BPF_EVENT:
		return config->show_bpf;
	case PERF_RECORD_TEXT_POKE:
		return config->show_text_pokes;
	default:
		return false;
	}
}

/* The task that a record is about, which need not be the one that was running. */
static struct thread *script__subject(struct script *script, const struct record *rec,
				      const struct sample *id)
{
	struct cursor in = record__body(rec);
	s32 pid = (s32)cursor__u32(&in);

	switch (rec->type) {
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		cursor__skip(&in, sizeof(u32));
		__fallthrough;
	case PERF_RECORD_COMM:
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_NAMESPACES:
		return machine__thread(script->session->machine, pid, (s32)cursor__u32(&in));
	default:
		return machine__thread(script->session->machine, id->pid, id->tid);
	}
}

static struct error *script__on_record(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct script *script = container_of(tool, struct script, tool);

	if (rec->type == USER_RECORD_AUXTRACE_INFO)
		return script__lay_out(script);
	if (rec->type == USER_RECORD_AUXTRACE_ERROR)
		record__print_trace_error(rec, script->out);
	if (!script_config__shows(script->config, rec->type))
		return NULL;

	if (id) {
		const struct thread *thread = script__subject(script, rec, id);
		struct line line = { .record = rec, .sample = id, .comm = thread->comm };
		bool printed;

		if (filter__hides_thread(&script->config->filter, thread->comm, thread->pid, thread->tid) ||
		    session__drops(script->session, id))
			return NULL;
		TRY(script__print_fields(script, &line, RECORD_FIELDS, &printed));
	}
	record__print(rec, id, script->out);
	return NULL;
}

static void script__exit(struct script *script)
{
	vec__for_each(texts, &script->texts) {
		frame_texts__exit(*texts);
		free(*texts);
	}
	vec__exit(&script->texts);
	sampled_instructions__exit(&script->instructions);
	vec__exit(&script->layouts);
	vec__exit(&script->verdicts);
	vec__exit(&script->focus.levels);
	event_files__exit(&script->files);
}

struct error *script__run(const struct script_config *config, struct session *session, struct outbuf *out)
{
	struct script script __cleanup(script__exit) = {
		.tool = { .sample = script__on_sample,
			  .record = script__on_record,
			  .filter = &config->filter },
		.config = config,
		.session = session,
		.out = out,
		.focus.functions = &config->graph_functions,
	};

	if (config->relative_times && config->delta_times)
		return error__usage("--reltime and --deltatime exclude each other");
	session__settle_events(session);
	TRY(toggle__init(&script.toggle, &config->toggle, session->evlist));
	TRY(script__lay_out(&script));
	/* A live pipe's reader should not wait for a megabyte. */
	if (session->reader->size)
		outbuf__write_behind(out);
	TRY(session__run(session, &script.tool));
	TRY(event_files__commit(&script.files, session->log));
	if (!session__decodes(session) && config->graph_functions.nr)
		return error__hint(error__new("--graph-function needs a hardware trace"),
				   "-S chooses samples by function.");
	if (!session__decodes(session) && (config->fields.classes[CLASS_HARDWARE].added & TRACE_FIELDS))
		log__warning(session->log,
			     "the fields flags and callindent are empty: only a hardware trace fills them");
	sampled_instructions__warn(&script.instructions, session->log);
	if (!session->stats.nr_by_type[PERF_RECORD_SAMPLE] &&
	    !session->stats.nr_by_type[USER_RECORD_AUXTRACE])
		log__warning(session->log, "%s has no samples", reader__name(session->reader));
	return NULL;
}
