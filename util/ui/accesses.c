// SPDX-License-Identifier: GPL-2.0
#include "util/ui/accesses.h"

#include "util/data/data-source.h"

struct access_printer {
	struct tool tool;
	const struct hist_config *config;
	struct filter_verdicts verdicts;
	const char *separator;
	struct outbuf *out;
};

static struct error *print_access(struct tool *tool, const struct resolved_sample *resolved)
{
	struct access_printer *printer = container_of(tool, struct access_printer, tool);
	const struct frame *frame = frames__frame(resolved->frames, resolved->leaf);
	const struct symbol *symbol = frames__symbol(resolved->frames, frame->location);
	const struct sample *sample = resolved->sample;
	const char *gap = printer->separator;
	struct outbuf *out = printer->out;

	if ((!symbol && printer->config->hide_unresolved) ||
	    filter__hides_sample(&printer->config->filter, &printer->verdicts, resolved))
		return NULL;
	outbuf__printf(out, "%d%s%d%s0x%" PRIx64 "%s0x%" PRIx64 "%s", sample->pid, gap, sample->tid, gap,
		       sample->ip, gap, sample->addr, gap);
	if (printer->config->shows_physical)
		outbuf__printf(out, "0x%016" PRIx64 "%s", sample->phys_addr, gap);
	if (printer->config->shows_page_size) {
		page_size__print(sample->data_page_size, out);
		outbuf__puts(out, gap);
	}
	outbuf__printf(out, "%" PRIu64 "%s0x%" PRIx64 "%s%s:%s\n", sample__weight(sample, 1), gap,
		       sample->data_src, gap, frame->map ? frame->map->object->name : "???",
		       symbol ? symbol->name : "???");
	return out->write_errno ? outbuf__flush(out) : NULL;
}

struct error *session__print_accesses(struct session *session, const struct hist_config *config,
				      const char *separator, struct outbuf *out)
{
	struct access_printer printer = {
		.tool = { .sample = print_access, .may_lag = true, .wants_symbols = true },
		.config = config,
		.separator = separator ?: " ",
		.out = out,
	};
	struct error *err;

	outbuf__printf(out, "# PID, TID, IP, ADDR, %s%sLOCAL WEIGHT, DSRC, SYMBOL\n",
		       config->shows_physical ? "PHYS ADDR, " : "",
		       config->shows_page_size ? "DATA PAGE SIZE, " : "");
	err = session__run(session, &printer.tool);
	vec__exit(&printer.verdicts.by_frame);
	return err;
}
