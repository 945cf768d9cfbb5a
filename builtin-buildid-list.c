// SPDX-License-Identifier: GPL-2.0
/* perf buildid-list: list the build ids of a recording, an ELF file or the running kernel. */
#include "builtin.h"
#include "lib/escape.h"
#include "lib/text.h"
#include "util/machine/synth.h"
#include "util/session/build-ids.h"
#include "util/symbol/cache.h"

struct buildid_list_args {
	struct session_config session;
	bool with_hits, kernel, kernel_maps;
	int verbose;
};

#define OPTION_STRUCT struct buildid_list_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file",
		   "read this recording or ELF file (default: perf.data)"),
	OPT_BOOL('H', "with-hits", with_hits, "show only the objects that samples hit"),
	OPT_BOOL('k', "kernel", kernel, "show the running kernel's build id"),
	OPT_BOOL('m', "kernel-maps", kernel_maps,
		 "show the running kernel and its modules, with their addresses"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf buildid-list",
	.usage = "[<options>]",
	.options = options,
	.operands = OPERANDS_NONE,
};

static struct error *print_id(const struct build_id *id, const char *owner, struct outbuf *out)
{
	if (!id->size)
		return error__new("%s has no build id", owner);
	outbuf__printf(out, "%s\n", build_id__text(id).hex);
	return NULL;
}

struct map_printer {
	struct record_sink sink;
	struct outbuf *out;
};

static struct error *map_printer__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct outbuf *out = container_of(sink, struct map_printer, sink)->out;

	for (const u8 *next = records, *end = next + size; next < end;) {
		struct record rec = record__at(next);
		struct mmap_record mmap;

		TRY(mmap_record__parse(&mmap, &rec));
		outbuf__printf(out, "%s %16" PRIx64 " %16" PRIx64 " ", build_id__text(&mmap.build_id).hex,
			       mmap.start, mmap.start + mmap.len);
		outbuf__escaped(out, text__starts_with(mmap.path, KERNEL_NAME) ? KERNEL_NAME : mmap.path);
		outbuf__putc(out, '\n');
		next += rec.size;
	}
	return NULL;
}

/* The mappings that a recording made now would start with. */
static struct error *print_kernel_maps(struct outbuf *out)
{
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct map_printer printer = { { map_printer__deliver }, out };
	struct synth synth __cleanup(
		synth__exit) = { .sink = &printer.sink, .evlist = &evlist, .build_ids = true };
	u64 start = outbuf__position(out);

	evlist__add(&evlist, evsel__new(&(struct perf_event_attr){}, sizeof(struct perf_event_attr)));
	TRY(synth__kernel(&synth));
	if (outbuf__position(out) == start)
		return error__hint(error__new("the kernel hides its addresses from this user"),
				   "Run as root, or use -k for the build id alone.");
	return NULL;
}

static struct error *print_recording(const struct buildid_list_args *args, struct invocation *run)
{
	struct session *session __cleanup(session__putp) = NULL;
	listed_objects list __cleanup(vec__exit) = {};

	TRY(session__open(&args->session, run->log, &session));
	TRY(session__list_objects(session, args->with_hits, &list));
	invocation__page(run);
	vec__for_each(listed, &list)
		listed_object__print(listed, run->out);
	return session__conclude(session);
}

struct error *cmd_buildid_list(struct invocation *run)
{
	struct buildid_list_args args = { .session.symbols.cache = run->cache };
	struct build_id id;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);

	if (args.kernel) {
		build_id__of_running_kernel(&id);
		return print_id(&id, "the running kernel", run->out);
	}
	if (args.kernel_maps)
		return print_kernel_maps(run->out);
	if (args.session.input && !error__discard(build_id__of_file(args.session.input, &id)))
		return print_id(&id, args.session.input, run->out);
	return print_recording(&args, run);
}
