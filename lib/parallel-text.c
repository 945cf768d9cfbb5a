// SPDX-License-Identifier: GPL-2.0
#include "lib/parallel-text.h"

#include "lib/pipeline.h"
#include "lib/prefetch.h"

/* A buffer that one large part has grown is not kept for the small ones that follow. */
#define MAX_KEPT_BYTES (256 * KB)

struct text_part {
	_Alignas(2 * CACHE_LINE_SIZE) struct outbuf bytes;
	size_t number;
};

struct text_printer {
	struct pipeline pipeline;
	struct parallel_text *text;
	struct outbuf *out;
	struct text_part parts[PIPELINE_MAX_SLOTS];
};

static void text_printer__format(struct pipeline *pipeline, unsigned int slot, unsigned int thread)
{
	struct text_printer *printer = container_of(pipeline, struct text_printer, pipeline);
	struct text_part *part = &printer->parts[slot];

	printer->text->format(printer->text, part->number, thread, &part->bytes);
}

static struct error *text_printer__write(struct pipeline *pipeline, unsigned int slot)
{
	struct text_printer *printer = container_of(pipeline, struct text_printer, pipeline);
	struct outbuf *bytes = &printer->parts[slot].bytes;

	for (size_t done = 0; done < bytes->len; done += MAX_KEPT_BYTES / 4)
		outbuf__write(printer->out, bytes->data + done, min(bytes->len - done, MAX_KEPT_BYTES / 4));
	bytes->len = 0;
	if (bytes->cap > MAX_KEPT_BYTES)
		outbuf__exit(bytes);
	return NULL;
}

void parallel_text__print(struct parallel_text *text, struct outbuf *out)
{
	struct text_printer printer = { .text = text, .out = out };

	pipeline__init(&printer.pipeline, text_printer__format, text_printer__write);
	for (size_t number = 0; number < text->nr_parts && !out->write_errno; number++) {
		struct text_part *part = &printer.parts[pipeline__slot(&printer.pipeline)];

		part->number = number;
		part->bytes.has_colors = out->has_colors;
		pipeline__submit(&printer.pipeline);
	}
	pipeline__drain(&printer.pipeline);
	error__delete(pipeline__stop(&printer.pipeline));
	array__for_each(part, printer.parts)
		outbuf__exit(&part->bytes);
}
