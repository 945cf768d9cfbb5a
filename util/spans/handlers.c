// SPDX-License-Identifier: GPL-2.0
#include "util/spans/handlers.h"

#include <fnmatch.h>
#include <traceevent/event-parse.h>

static const struct span_handler *span_tool__handler_of(const struct span_tool *tool,
							const struct evsel *evsel)
{
	char *name __free = evsel->format ? xasprintf("%s:%s", evsel->format->system, evsel->format->name) :
					    xstrdup(evsel->name);

	for (const struct span_handler *handler = tool->handlers; handler->event; handler++) {
		if (!fnmatch(handler->event, name, 0))
			return handler;
	}
	return NULL;
}

static struct error *span_tool__take(struct tool *base, const struct resolved_sample *resolved)
{
	struct span_tool *tool = container_of(base, struct span_tool, tool);
	const struct evsel *evsel = resolved->sample->evsel;
	struct span_binding *binding = vec__slot(&tool->bindings, evsel->index);

	if (unlikely(!binding->is_known)) {
		binding->is_known = true;
		binding->handler = span_tool__handler_of(tool, evsel);
		for (int i = 0; binding->handler && i < MAX_SPAN_FIELDS && binding->handler->fields[i]; i++)
			binding->fields[i] = evsel__field(evsel, binding->handler->fields[i]);
	}
	if (binding->handler) {
		tool->nr_samples++;
		binding->handler->handle(tool, &(struct span_sample){ resolved, resolved->sample, binding });
	}
	return NULL;
}

void span_tool__init(struct span_tool *tool, const struct span_handler *handlers)
{
	*tool = (struct span_tool){
		.tool = { .sample = span_tool__take, .keeps_exited_names = true, .ignores_leaf = true },
		.handlers = handlers,
	};
}

void span_tool__exit(struct span_tool *tool)
{
	vec__exit(&tool->bindings);
}

/* A pipe tells its events only as it goes, so they are looked at afterwards. */
struct error *span_tool__read(struct span_tool *tool, struct session *session, const char *recorder)
{
	TRY(session__run(session, &tool->tool));
	evlist__for_each(evsel, session->evlist) {
		if (evsel->format && span_tool__handler_of(tool, evsel))
			return NULL;
	}
	return error__hint(error__new("the recording has no events such as %s", tool->handlers->event),
			   "Record them with %s.", recorder);
}

char *span_sample__text(const struct span_sample *sample, u32 field)
{
	struct outbuf text = {};

	if (sample->binding->fields[field])
		sample__print_field(sample->sample, sample->binding->fields[field], &text);
	return outbuf__detach(&text);
}
