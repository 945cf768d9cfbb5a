// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/script.h"

#include "util/ui/dump/dump.h"
#include "util/ui/script/call-focus.h"
#include "util/ui/script/event-files.h"
#include "util/ui/script/line.h"

#define FRAME_FIELDS (FIELD(SYM) | FIELD(SYMOFF) | FIELD(DSO) | FIELD(DSOFF) | FIELD(SRCLINE))
#define BRANCH_FIELDS                                                                  \
	(FIELD(BRSTACK) | FIELD(BRSTACKSYM) | FIELD(BRSTACKOFF) | FIELD(BRSTACKINSN) | \
	 FIELD(BRSTACKINSNLEN) | FIELD(BRSTACKDISASM))
#define TRACE_FIELDS (FIELD(FLAGS) | FIELD(CALLINDENT))

/* These depend on the lines before them, or run a disassembler. */
#define FIELDS_IN_ORDER                                                                       \
	(FIELD(DATA_SRC) | FIELD(CALLINDENT) | FIELD(INSNLEN) | FIELD(INSN) | FIELD(DISASM) | \
	 FIELD(BRSTACKINSN) | ~LINE_FIELDS)

struct script {
	struct tool tool;
	const struct script_config *config;
	struct script_hooks *hooks;
	struct session *session;

	VEC(struct line_layout) layouts; /* by event */
	VEC(struct frame_style) styles;	 /* shared by the events */
	struct line_printer *printers[MAX_WORKERS];
	struct toggle toggle;
	struct call_focus focus;
	event_files files; /* empty unless the events are split */
	struct script_counts counts;
	struct filter_verdicts verdicts; /* for the consumer */
	u64 last_time, nr_misordered;
	u64 time_base;
	bool has_time_base;
};

static u32 script__style_for(struct script *script, u64 fields, bool in_stack)
{
	struct frame_style style = {
		.fields = fields & FRAME_FIELDS,
		.in_stack = in_stack,
		.inlines = in_stack && !script->config->no_inline,
		.full_paths = script->config->full_paths,
		.last_functions = &script->config->last_functions,
	};

	vec__for_each(known, &script->styles) {
		if (known->fields == style.fields && known->in_stack == style.in_stack)
			return known - script->styles.at;
	}
	vec__push(&script->styles, style);
	return script->styles.nr - 1;
}

static inline struct line_printer *script__printer(struct script *script, const struct worker *worker)
{
	struct line_printer **slot = &script->printers[worker__index(worker)], *printer;

	if (unlikely(!*slot))
		*slot = xnew(struct line_printer);
	for (printer = *slot; unlikely(printer->texts.nr < script->styles.nr);)
		vec__push(&printer->texts,
			  (struct frame_texts){ .style = script->styles.at[printer->texts.nr] });
	return printer;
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
		struct line_layout layout = { .is_narrow = config->is_narrow,
					      .max_blocks = config->max_blocks };

		TRY(field_choice__resolve(&config->fields, evsel, !config->hide_stacks,
					  script__optional_fields(script, evsel), &layout.fields));
		if ((layout.fields & FIELD(TOD)) &&
		    !features__has(&script->session->reader->features, FEATURE_CLOCK_DATA))
			return error__hint(
				error__new("cannot print the field 'tod': the recording has no clock data"),
				"Record with -k monotonic.");
		if ((layout.fields & FIELD(IP)) && script->tool.format) {
			layout.shows_stack = !config->hide_stacks && evsel__has_callers(evsel);
			layout.style = script__style_for(script, layout.fields, layout.shows_stack);
			script__prepare_for(script, &script->styles.at[layout.style]);
		}
		if (layout.fields & FIELD(TARGET))
			layout.target_style = script__style_for(script, layout.fields, false);
		if (layout.fields & FIELDS_IN_ORDER)
			script->tool.may_lag = false;
		if (config->splits_events && script->tool.format)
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

/* An event that a pipe has brought since the start gets its layout now. The tool no longer lags then. */
static struct error *script__begin_line(struct script *script, struct line *line)
{
	u32 event = line->sample->evsel->index;

	if (unlikely(event >= script->layouts.nr))
		TRY(script__lay_out(script));
	line->layout = &script->layouts.at[event];
	line->session = script->session;
	line->time = script__shown_time(script, line->sample->time);
	line->decimals = script->config->nanoseconds ? 9 : 6;
	return NULL;
}

static struct error *script__format(struct tool *tool, struct worker *worker,
				    const struct resolved_sample *resolved, struct outbuf *out)
{
	struct script *script = container_of(tool, struct script, tool);
	u32 event = resolved->sample->evsel->index;
	struct line line = {
		.out = out,
		.record = resolved->record,
		.sample = resolved->sample,
		.resolved = resolved,
		.comm = resolved->task->comm,
	};

	if (filter__hides_sample(&script->config->filter, &script__printer(script, worker)->verdicts,
				 resolved))
		return NULL;
	TRY(script__begin_line(script, &line));
	line.printer = script__printer(script, worker);
	if (unlikely(script->files.nr) && script->files.at[event]) {
		line.out = script->files.at[event]->file.out;
		script->files.at[event]->nr_samples++;
	}

	line__print_fields(&line, LINE_FIELDS);
	if (line.layout->fields)
		outbuf__putc(line.out, '\n');
	line__print_fields(&line, ~LINE_FIELDS);
	return unlikely(line.out->write_errno) ? outbuf__flush(line.out) : NULL;
}

static struct error *script__pass_on(struct tool *tool, const struct resolved_sample *resolved)
{
	struct script *script = container_of(tool, struct script, tool);
	struct tool *consumer = &script->hooks->consumer->tool;

	if (filter__hides_sample(&script->config->filter, &script->verdicts, resolved))
		return NULL;
	return consumer->sample(consumer, resolved);
}

static struct error *script__check_order(struct tool *tool, const struct resolved_sample *resolved)
{
	struct script *script = container_of(tool, struct script, tool);
	u64 time = resolved->sample->time;

	if (time < script->last_time) {
		log__warning(script->session->log, "Samples misordered, previous: %" PRIu64 " this: %" PRIu64,
			     script->last_time, time);
		script->nr_misordered++;
	}
	script->last_time = time;
	return NULL;
}

static struct error *script__take_failure(struct tool *tool, const struct record *rec __maybe_unused)
{
	return take(container_of(tool, struct script, tool)->hooks->failure);
}

static void script__prefetch(struct tool *tool, struct worker *worker,
			     const struct upcoming_samples *upcoming)
{
	vec__for_each(texts, &script__printer(container_of(tool, struct script, tool), worker)->texts)
		frame_texts__prefetch(texts, upcoming);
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

/* Whether lines can be formatted in any order, with nothing but their samples. */
static bool script_config__allows_lag(const struct script_config *config)
{
	for (u32 type = 0; type < NR_RECORD_TYPES; type++) {
		if (type != USER_RECORD_FINISHED_ROUND && script_config__shows(config, type))
			return false;
	}
	return !config->relative_times && !config->delta_times && !config->splits_events;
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
	struct script_consumer *consumer = script->hooks->consumer;

	if (!record__is_from_kernel(rec))
		TRY(script_counts__take(&script->counts, rec, consumer ? &consumer->counts : NULL));
	if (consumer)
		TRY(consumer->tool.record(&consumer->tool, rec, id));
	if (rec->type == USER_RECORD_HEADER_ATTR && evlist__nr(script->session->evlist) > script->layouts.nr)
		tool->may_lag = false;
	if (rec->type == USER_RECORD_AUXTRACE_INFO)
		return script__lay_out(script);
	if (rec->type == USER_RECORD_AUXTRACE_ERROR && !consumer)
		record__print_trace_error(rec, tool->out);
	if (!script_config__shows(script->config, rec->type))
		return NULL;

	if (id) {
		const struct thread *thread = script__subject(script, rec, id);
		struct line line = { .out = tool->out, .record = rec, .sample = id, .comm = thread->comm };

		if (filter__hides_thread(&script->config->filter, thread->comm, thread->pid, thread->tid) ||
		    session__drops(script->session, id))
			return NULL;
		TRY(script__begin_line(script, &line));
		line__print_fields(&line, RECORD_FIELDS);
	}
	record__print(rec, id, tool->out);
	if (consumer) /* which prints by itself */
		outbuf__drain(tool->out);
	return unlikely(tool->out->write_errno) ? outbuf__flush(tool->out) : NULL;
}

static struct error *script__begin(struct tool *tool, struct session *session)
{
	struct script *script = container_of(tool, struct script, tool);
	const struct script_config *config = script->config;

	session__add_decoded_events(session);
	TRY(toggle__init(&script->toggle, &config->toggle, session->evlist));
	if (script->hooks->first_filter)
		tool__add_filter(tool, script->hooks->first_filter);
	toggle__attach(&script->toggle, tool);
	if (config->graph_functions.nr)
		call_focus__attach(&script->focus, &config->graph_functions, tool);
	if (script->hooks->last_filter)
		tool__add_filter(tool, script->hooks->last_filter);
	TRY(script__lay_out(script));

	/*
	 * On one thread, writing is what another core can take. A live pipe's reader should not wait for it.
	 */
	if ((!tool->may_lag || session__decodes(session)) && session->reader->size && tool->format)
		outbuf__write_behind(tool->out);
	return NULL;
}

static struct error *script__end(struct tool *tool, struct session *session)
{
	struct script *script = container_of(tool, struct script, tool);
	const struct script_config *config = script->config;

	TRY(take(script->hooks->failure));
	if (script->hooks->consumer)
		TRY(script->hooks->consumer->tool.end(&script->hooks->consumer->tool, session));
	if (config->only_checks_order)
		log__warning(session->log, "Misordered timestamps: %" PRIu64, script->nr_misordered);
	TRY(event_files__commit(&script->files, session->log));
	if (!session__decodes(session) && config->graph_functions.nr)
		return error__hint(error__new("--graph-function needs a hardware trace"),
				   "-S chooses samples by function.");
	if (!session__decodes(session) && (config->fields.classes[CLASS_HARDWARE].added & TRACE_FIELDS))
		log__warning(session->log,
			     "the fields flags and callindent are empty: only a hardware trace fills them");
	if (!session__decodes(session) && (config->fields.classes[CLASS_HARDWARE].added & FIELD(IPC)))
		log__warning(session->log,
			     "the field ipc is empty: only a hardware trace with cycles fills it");
	array__for_each(printer, script->printers) {
		if (*printer)
			sampled_instructions__warn(&(*printer)->instructions, session->log);
	}
	if (!session->stats.nr_by_type[PERF_RECORD_SAMPLE] &&
	    !session->stats.nr_by_type[USER_RECORD_AUXTRACE] && !script->counts.reader.nr_rounds)
		log__warning(session->log, "%s has no samples", reader__name(session->reader));
	return NULL;
}

static void line_printer__delete(struct line_printer *printer)
{
	if (!printer)
		return;
	vec__for_each(texts, &printer->texts)
		frame_texts__exit(texts);
	vec__exit(&printer->texts);
	sampled_instructions__exit(&printer->instructions);
	vec__exit(&printer->verdicts.by_frame);
	source_texts__exit(&printer->sources);
	intmap__exit(&printer->last_source_lines);
	vec__exit(&printer->group);
	metrics__exit(&printer->metrics);
	free(printer);
}

static void script__exit(struct script *script)
{
	array__for_each(printer, script->printers)
		line_printer__delete(*printer);
	vec__exit(&script->styles);
	vec__exit(&script->layouts);
	vec__exit(&script->focus.levels);
	vec__exit(&script->verdicts.by_frame);
	event_files__exit(&script->files);
	script_counts__exit(&script->counts);
	error__delete(take(script->hooks->failure));
}

static void script__connect_hooks(struct script *script)
{
	const struct script_hooks *hooks = script->hooks;
	struct tool *tool = &script->tool;

	if (hooks->consumer || script->config->only_checks_order) {
		tool->format = NULL;
		tool->prefetch = NULL;
		tool->sample = script__check_order;
	}
	if (hooks->consumer && !script->config->only_checks_order) {
		tool->sample = script__pass_on;
		tool->may_lag &= hooks->consumer->tool.may_lag;
		tool->wants_stacks = hooks->consumer->tool.wants_stacks && !script->config->hide_stacks;
		evlist__for_each(evsel, script->session->evlist) {
			tool->wants_symbols |= evsel__has_callers(evsel) ||
					       !(evsel__is_tracepoint(evsel) || evsel__is_dummy(evsel));
			if (tool->wants_stacks && evsel__has_callers(evsel) && !script->config->no_inline)
				tool->detail = DETAIL_LINES;
		}
	}

	/* What a filter prints has to come right before its sample's line. */
	if (hooks->first_filter || hooks->last_filter) {
		tool->may_lag = false;
		tool->after_raw = script__take_failure;
		tool->keeps_dropped = hooks->first_filter;
	}
}

struct error *script__run(const struct script_config *config, struct script_hooks *hooks,
			  struct session *session, struct outbuf *out)
{
	struct script_hooks no_hooks = {};
	struct script script __cleanup(script__exit) = {
		.tool = {
			.begin = script__begin,
			.end = script__end,
			.record = script__on_record,
			.format = script__format,
			.prefetch = script__prefetch,
			.out = out,
			.hidden = &config->filter,
			.may_lag = script_config__allows_lag(config),
		},
		.config = config,
		.hooks = hooks ?: &no_hooks,
		.session = session,
		.counts = { .reader.reader = session->reader, .out = out },
	};

	if (config->relative_times && config->delta_times)
		return error__usage("--reltime and --deltatime exclude each other");
	script__connect_hooks(&script);
	return session__run_watched(session, &script.tool, script.hooks->watcher);
}
