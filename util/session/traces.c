// SPDX-License-Identifier: GPL-2.0
/* Where a hardware trace joins the session: its decoded samples take the way of recorded ones. */
#include "util/session/state.h"

static struct session_traces *sink__traces(struct aux_sink *sink)
{
	return container_of(sink, struct session_traces, sink);
}

static struct error *traces__deliver_sample(struct aux_sink *sink, const struct sample *sample,
					    const struct traced *traced)
{
	struct perf_event_header header = { PERF_RECORD_SAMPLE, sample->misc, sizeof(header) };
	struct session_traces *traces = sink__traces(sink);
	struct record rec = record__at(&header);
	struct error *err;

	if (traces->session->state->tool->ignores_traces)
		return NULL;
	traces->traced = traced;
	err = session__sequence_sample(
		traces->session,
		&(struct batch_item){ .sampled = sample->evsel, .rec = rec, .sample = *sample });
	traces->traced = NULL;
	return err;
}

static struct error *traces__deliver_error(struct aux_sink *sink, const struct record *rec)
{
	struct tool *tool = sink__traces(sink)->session->state->tool;

	return tool->record && !tool->ignores_traces ? tool->record(tool, rec, NULL) : NULL;
}

static void session__start_decoder(struct session *session, const struct record *info)
{
	struct session_traces *traces = &session->state->traces;
	struct auxtrace_config config = {
		.itrace = session->config->itrace,
		.reader = session->reader,
		.machine = session->machine,
		.time_conv = &traces->time_conv,
		.sink = &traces->sink,
		.log = session->log,
	};

	if (traces->was_tried || !session->reader || config.itrace.decodes == TRISTATE_OFF)
		return;
	traces->was_tried = true;
	traces->session = session;
	traces->sink = (struct aux_sink){ traces__deliver_sample, traces__deliver_error };
	traces->decoder = auxtrace__new(&config, info);
}

void session__add_decoded_events(struct session *session)
{
	u8 *info __free = session->reader ? auxtrace__peek_info(session->reader) : NULL;
	struct record rec;

	if (!info)
		return;
	rec = record__at(info);
	session__start_decoder(session, &rec);
}

void session__note_trace_setup(struct session *session, const struct tool *tool, const struct record *rec)
{
	struct time_conv *conv = &session->state->traces.time_conv;
	struct cursor in = record__body(rec);

	if (rec->type == USER_RECORD_AUXTRACE_INFO && (tool->sample || tool->format) && !tool->ignores_traces)
		session__start_decoder(session, rec);
	if (rec->type == USER_RECORD_TIME_CONV && cursor__has_array(&in, 3, sizeof(u64))) {
		conv->shift = cursor__u64(&in);
		conv->mult = cursor__u64(&in);
		conv->zero = cursor__u64(&in);
	}
}

bool session__decodes(const struct session *session)
{
	return session->state->traces.decoder;
}
