// SPDX-License-Identifier: GPL-2.0
/* A line for each distinct stack: "comm;outer;inner weight", as flamegraph.pl and speedscope read. */
#include "util/convert/paths.h"
#include "util/convert/sums.h"

enum { KEY_COMM, KEY_STACK, KEY_WIDTH };

struct folded {
	struct sums by_stack, by_path;
	struct paths paths;
	struct strpool comms;
};

static void folded__exit(struct folded *folded)
{
	sums__exit(&folded->by_stack);
	sums__exit(&folded->by_path);
	paths__exit(&folded->paths);
	strpool__exit(&folded->comms);
}

static void folded__take(void *state, const struct resolved_sample *resolved, u64 weight)
{
	struct folded *folded = state;
	u32 comm = strpool__id(&folded->comms, resolved->task->comm, strlen(resolved->task->comm));

	sums__add(&folded->by_stack, (u64[]){ comm, resolved->stack }, (struct counts){ weight, 1 });
}

/* A semicolon would start another frame, and an empty name would lose one. */
static void put_name(struct outbuf *out, const char *name)
{
	size_t len = strlen(name);
	char *copy = memcpy(outbuf__append(out, len), name, len);

	for (char *found; (found = memchr(copy, ';', len));)
		*found = ':';
	outbuf__puts(out, len ? "" : "[unknown]");
}

static struct error *folded__write(struct conversion *conversion)
{
	struct folded folded __cleanup(folded__exit) = {
		.by_stack.keys.width = KEY_WIDTH,
		.by_path.keys.width = KEY_WIDTH,
		.paths = { .conversion = conversion, .ignores_objects = true },
	};
	u32_vec nodes __cleanup(vec__exit) = {};
	struct outbuf *out = conversion->out;

	TRY(conversion__run(conversion, folded__take, &folded));
	for (u32 id = 0; id < folded.by_stack.keys.nr; id++) {
		u32 path =
			paths__of_stack(&folded.paths, tuples__value(&folded.by_stack.keys, id, KEY_STACK));

		sums__add(&folded.by_path,
			  (u64[]){ tuples__value(&folded.by_stack.keys, id, KEY_COMM), path },
			  folded.by_stack.counts.at[id]);
	}

	for (u32 id = 0; id < folded.by_path.keys.nr; id++) {
		put_name(out, folded.comms.strings.at[tuples__value(&folded.by_path.keys, id, KEY_COMM)]);
		prefix_tree__path(&folded.paths.tree, tuples__value(&folded.by_path.keys, id, KEY_STACK),
				  &nodes);
		vec__for_each(node, &nodes) {
			outbuf__putc(out, ';');
			put_name(out, paths__function(&folded.paths, *node)->name);
		}
		outbuf__putc(out, ' ');
		outbuf__unsigned(out, folded.by_path.counts.at[id].period, 0);
		outbuf__putc(out, '\n');
	}
	return NULL;
}

const struct export_format folded_format = { .title = "folded stacks", .write = folded__write };
