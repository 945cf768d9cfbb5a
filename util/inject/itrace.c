// SPDX-License-Identifier: GPL-2.0
/* --itrace: replaces a hardware trace by the samples that are decoded from it. */
#include "util/inject/pass.h"

/* In a pipe, this record is the only way to give an event its name. */
static void inject_output__put_name(struct inject_output *output, const struct evsel *evsel)
{
	size_t start = record__begin(&output->records, USER_RECORD_EVENT_UPDATE, 0);

	outbuf__put_u64(&output->records, EVENT_UPDATE_NAME);
	outbuf__put_u64(&output->records, evsel->ids.at[0]);
	record__put_string(&output->records, evsel->name, sizeof(u64));
	record__end(&output->records, start);
}

/* In a pipe, the trace's events become known only here. */
static void inject__announce_decoded_events(struct inject *inject)
{
	struct inject_output *output = &inject->output;
	size_t nr_known = evlist__nr(&output->evlist);

	output->has_no_trace = true;
	inject__copy_new_events(inject);
	if (!output->writer.is_pipe)
		return;
	inject_output__put_late_events(output);
	evlist__for_each_from(evsel, inject->session->evlist, nr_known)
		inject_output__put_name(output, evsel);
}

static bool inject__empty_sample(struct inject *inject, const struct sample *sample)
{
	struct sample emptied = *sample;

	if (!sample->aux.size)
		return false;
	emptied.aux.size = 0;
	sample__put_record(&emptied, &inject->output.records);
	return true;
}

/* A trace that cannot be decoded stays as it is. */
static bool itrace__intercept(struct inject_pass *pass, const struct record *rec, const struct sample *sample)
{
	struct inject *inject = pass->inject;

	if (!session__decodes(inject->session))
		return false;
	switch (rec->type) {
	case USER_RECORD_AUXTRACE_INFO:
		inject__announce_decoded_events(inject);
		return true;
	case USER_RECORD_AUXTRACE:
	case PERF_RECORD_AUX:
	case PERF_RECORD_ITRACE_START:
		return true;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return inject->config->strip;
	case PERF_RECORD_SAMPLE:
		return inject->config->strip || (sample && inject__empty_sample(inject, sample));
	default:
		return false;
	}
}

/*
 * An error record of the input is copied like any other. Only those that the decoder makes, which belong to
 * no chunk of the input, are written here.
 */
static void itrace__record(struct inject_pass *pass, const struct record *rec)
{
	if (rec->type == USER_RECORD_AUXTRACE_ERROR && !rec->chunk)
		inject_output__copy(&pass->inject->output, rec);
}

static void itrace__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	if (!resolved->traced)
		return;
	sample__put_record(resolved->sample, &pass->inject->output.records);
	inject_output__note_time(&pass->inject->output, resolved->sample->time);
}

static void itrace__delete(struct inject_pass *pass)
{
	free(pass);
}

struct error *inject_pass__new_itrace(struct inject *inject, struct inject_pass **pass)
{
	inject->tool.ignores_traces = inject->session->config->itrace.decodes != TRISTATE_ON;
	if (inject->tool.ignores_traces)
		return inject->config->strip ? error__usage("--strip needs --itrace") : NULL;

	*pass = xnew(struct inject_pass);
	**pass = (struct inject_pass){
		.intercept = itrace__intercept,
		.record = itrace__record,
		.sample = itrace__sample,
		.delete = itrace__delete,
	};
	return NULL;
}
