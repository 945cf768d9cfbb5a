// SPDX-License-Identifier: GPL-2.0
#include "util/session/diagnosis.h"

#include <sys/mman.h>

#include "lib/pattern.h"
#include "lib/text.h"
#include "util/data/marks.h"

#define NOTABLE_PERCENT 5
#define FEWEST_NOTABLE_SAMPLES 5

enum cause {
	CAUSE_NONE,
	STACKS_NO_FRAME_POINTERS,
	STACKS_DUMP_TOO_SHORT,
	STACKS_DUMP_HAS_GAP,
	STACKS_BLIND_WAITS,
	STACKS_TOO_DEEP,
	STACKS_NO_TABLES,
	STACKS_NO_JIT_FRAMES,
	STACKS_MISSING,
	STACKS_REBUILT,
	STACKS_BAD_FRAME,
	STACKS_GO_SWITCH,
	STACKS_PRECISE_PC,
	FIRST_NAME_CAUSE,
	NAMES_STRIPPED = FIRST_NAME_CAUSE,
	NAMES_MISSING,
	NAMES_REBUILT,
	NAMES_DAMAGED,
	NAMES_HIDDEN,
	NAMES_OTHER_KERNEL,
	NAMES_NO_JIT_MAP,
	NAMES_UNMAPPED,
	NAMES_UNMAPPED_IN_KERNEL, /* one of two causes above, by whether the recording maps the kernel */
	NR_CAUSES,
};

#define BRING_OBJECTS "Bring the recorded files with 'perf archive', or name their root with --symfs."

/* Where there is text after the object, there is an object. */
static const struct cause_text {
	const char *before_object, *after_object, *remedy;
} cause_texts[NR_CAUSES] = {
	[STACKS_NO_FRAME_POINTERS] = { "there are no frame pointers in ", "",
				       "Record with --call-graph auto, or compile with -fno-omit-frame-pointer." },
	[STACKS_DUMP_TOO_SHORT] = { "they are deeper than the stack dump", NULL,
				    "The kernel copies at most 64 KB, which is what --call-graph auto asks for if the rings have room." },
	[STACKS_DUMP_HAS_GAP] = { "the kernel could not copy all of the stack", NULL,
				  "It was being replaced, or has untouched pages; --call-graph auto gets past those." },
	[STACKS_BLIND_WAITS] = { "the kernel gave no registers for these waits", NULL,
				 "Record as root, or with kernel.perf_event_paranoid=1." },
	[STACKS_TOO_DEEP] = { "they have more frames than the kernel walks", NULL,
			      "Record with --call-graph auto, or raise kernel.perf_event_max_stack." },
	[STACKS_NO_TABLES] = { "there are no unwind tables for code in ", "",
			       "Compile it with -fasynchronous-unwind-tables, or with frame pointers." },
	[STACKS_NO_JIT_FRAMES] = { "the generated code of ", " keeps no frame pointer",
				   "Record with --call-graph auto, or ask the runtime to keep it: for Java, with -XX:+PreserveFramePointer." },
	[STACKS_MISSING] = { "cannot find ", ", which unwinding needs", BRING_OBJECTS },
	[STACKS_REBUILT] = { "the recorded build of ", " is gone, and unwinding needs it", BRING_OBJECTS },
	[STACKS_BAD_FRAME] = { "unwinding goes astray in ", "",
			       "It may switch stacks, or have assembly code with wrong unwind tables." },
	[STACKS_GO_SWITCH] = { "Go changes stacks in ", ", and no frame pointers lead to the goroutine",
			       "Record with --call-graph auto, and compile the C code with -fno-omit-frame-pointer." },
	[STACKS_PRECISE_PC] = { "the event is precise, so its pc is older than the registers and the stack dump",
				NULL,
				"Record without the modifiers p and P, as in -e cycles, or with --call-graph fp." },
	[NAMES_STRIPPED] = { "the symbols were stripped from ", "",
			     "Install its debug package, set DEBUGINFOD_URLS, or profile a build with symbols." },
	[NAMES_MISSING] = { "cannot find ", "", BRING_OBJECTS },
	[NAMES_REBUILT] = { "the recorded build of ", " is gone", BRING_OBJECTS },
	[NAMES_DAMAGED] = { "cannot read the symbols of ", "",
			    "The file is damaged, or of another kind; -v tells more." },
	[NAMES_HIDDEN] = { "the kernel hides its addresses from the user", NULL,
			   "Run as root, or see kernel.kptr_restrict and kernel.perf_event_paranoid." },
	[NAMES_OTHER_KERNEL] = { "the recorded kernel is not the one that runs here", NULL,
				 "Bring its symbols with 'perf archive', or name them with --kallsyms or --vmlinux." },
	[NAMES_NO_JIT_MAP] = { "there is no map of the generated code of ", "",
			       "Record with --call-graph auto. Or ask the runtime for one: node --perf-basic-prof, python -X perf, java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit." },
	[NAMES_UNMAPPED] = { "the recording has no mapping at their addresses", NULL,
			     "Records of mappings may have been lost: record with larger rings (-m)." },
};

static const struct doubt_text {
	u16 mark;
	enum log_level level;
	const char *what, *remedy;
} doubt_texts[NR_DOUBTS] = {
	[DOUBT_UNREAD] = { MISC_RUNTIME_UNREAD, LOG_LEVEL_WARNING,
			   "lack frames of their runtime, which could not be read",
			   "The code or its process was gone by then, or perf record told of another cause." },
	[DOUBT_GUESSED_FRAME] = { MISC_FRAMES_GUESSED, LOG_LEVEL_WARNING,
				  "have a function of their runtime that is a guess",
				  "[guessed caller] shows where Python's calls were too rare or too varied to be sure of." },
	[DOUBT_GUESSED_LINE] = { MISC_LINE_GUESSED, LOG_LEVEL_DEBUG,
				 "have a line, or an inlined function, that is a guess",
				 "A Python function makes one call from several lines, or a JIT describes only some instructions." },

	/* A stack dump can have this one too, so it is not counted by its mark. */
	[DOUBT_INFERRED_CALLER] = { 0, LOG_LEVEL_WARNING, "have a caller that was inferred from instructions",
				    "Some code has no unwind tables, as musl has none. Compile your own with -fasynchronous-unwind-tables." },
};

struct finding {
	u64 total;
	struct intmap shares; /* by object id */
};

struct object_share {
	const struct object *object;
	u64 count;
};

/*
 * PEBS and IBS put the pc of the event among the registers of the interrupt, which comes later. Both mark the
 * pc as exact, except for PEBS at the lowest precision. A sample in the kernel has its user registers from
 * the way in.
 */
static bool sample__has_earlier_pc(const struct sample *sample)
{
	const struct perf_event_attr *attr = &sample->evsel->attr;

	return sample->cpumode == PERF_RECORD_MISC_USER &&
	       ((sample->misc & PERF_RECORD_MISC_EXACT_IP) ||
		(attr->precise_ip == 1 && attr->type != PERF_TYPE_SOFTWARE));
}

void diagnosis__count_stack(struct diagnosis *diagnosis, const struct frames *frames, const u32 *ids,
			    size_t nr, const struct sample *sample, enum stack_end end)
{
	diagnosis->nr_stacks++;
	if (unlikely(sample->misc & (MISC_RUNTIME_UNREAD | MISC_FRAMES_GUESSED | MISC_LINE_GUESSED))) {
		for (enum doubt doubt = 0; doubt < NR_DOUBTS; doubt++)
			diagnosis->nr_doubts[doubt] += sample__has_mark(sample, doubt_texts[doubt].mark);
	}
	if (end == STACK_COMPLETE || end == STACK_AT_LIMIT)
		return;
	if (end == STACK_BAD_FRAME && evsel__is_off_cpu(sample->evsel) &&
	    sample->cpumode == PERF_RECORD_MISC_USER) {
		diagnosis->nr_blind_waits++;
		return;
	}

	for (size_t i = nr; i--;) {
		const struct frame *frame = frames__frame(frames, ids[i]);
		struct frame_counts *counts;

		if (frame->cpumode != PERF_RECORD_MISC_USER)
			return;
		if (!frame->map)
			continue;
		counts = vec__slot(&diagnosis->frames[sample__has_earlier_pc(sample)], ids[i]);
		if (end == STACK_DUMP_TOO_SHORT && sample__dump_has_gap(sample))
			counts->as_last_before_gap++;
		else
			counts->as_last[end]++;
		counts->as_last_of_few +=
			end == STACK_AS_RECORDED &&
			(i < 2 || frames__frame(frames, ids[i - 2])->cpumode != frame->cpumode);
		return;
	}
}

static void findings__add(struct finding *findings, enum cause cause, const struct object *object, u64 count)
{
	struct finding *finding = &findings[cause];
	struct object_share *share;

	if (!count || cause == CAUSE_NONE)
		return;
	finding->total += count;
	if (!object)
		return;

	share = intmap__findnew(&finding->shares, object->id, sizeof(*share));
	share->object = object;
	share->count += count;
}

static enum cause cause_of_no_name(const struct frame *frame)
{
	struct object *object = frame->map ? frame->map->object : NULL;
	enum object_trouble trouble = object ? object__trouble(object) : OBJECT_FINE;

	if (!object && frame->cpumode == PERF_RECORD_MISC_KERNEL && frame->address)
		return NAMES_UNMAPPED_IN_KERNEL;
	if (!object)
		return frame->cpumode == PERF_RECORD_MISC_USER && frame->address ? NAMES_UNMAPPED :
										   CAUSE_NONE;
	if (trouble == OBJECT_HIDDEN)
		return NAMES_HIDDEN;
	if (trouble == OBJECT_DAMAGED)
		return NAMES_DAMAGED;
	if (object->kind == OBJECT_ANON)
		return NAMES_NO_JIT_MAP;
	if (trouble == OBJECT_FINE || (object->kind == OBJECT_VDSO && trouble == OBJECT_STRIPPED))
		return CAUSE_NONE;
	if (object->kind == OBJECT_KERNEL)
		return NAMES_OTHER_KERNEL;
	return trouble == OBJECT_STRIPPED ? NAMES_STRIPPED :
	       trouble == OBJECT_REBUILT  ? NAMES_REBUILT :
					    NAMES_MISSING;
}

static bool symbol__starts_thread(const struct symbol *symbol)
{
	static const char *const functions[] = {
		"_start",
		"__libc_start_*",
		"start_thread",
		"*clone",
		"*clone3",
		"runtime.goexit*",
		"runtime.mstart*",
		"runtime.rt0_go*",
		"libc_start_main_stage2",
		"make_fcontext",
		NULL,
	};

	return symbol && globs__match(functions, symbol->raw_name);
}

/*
 * The C library's code that starts a thread may have no symbol. It keeps no frame pointer, and never returns.
 */
static bool frame__starts_thread(const struct frame *frame, const struct symbol *symbol)
{
	static const char *const runtimes[] = { "libc[.-]*", "libpthread[.-]*", "ld-*", NULL };

	return symbol__starts_thread(symbol) ||
	       (frame->kind != FRAME_EXACT && globs__match(runtimes, frame->map->object->short_name));
}

static bool frame__ends_whole_chain(const struct frame *frame, const struct symbol *symbol)
{
	return frame__starts_thread(frame, symbol) || (symbol && text__equals(symbol->raw_name, "main"));
}

static u32 nr_broken_chains(const struct frame_counts *counts, struct frames *frames,
			    const struct frame *last)
{
	const struct symbol *symbol;

	if (!counts->as_last[STACK_AS_RECORDED])
		return 0;
	symbol = frames__symbol(frames, last->location);
	if (frame__ends_whole_chain(last, symbol))
		return 0;

	/* A long chain that ends in code without a name may well be whole. */
	return symbol ? counts->as_last[STACK_AS_RECORDED] : counts->as_last_of_few;
}

/*
 * A wrong first step can lead anywhere. But tables are truly lacking for the sampled code, and for generated
 * code.
 */
static enum cause cause_of_no_rule(const struct frame *last, bool has_earlier_pc)
{
	bool is_anonymous = last->map->object->kind == OBJECT_ANON;

	if (has_earlier_pc && last->kind != FRAME_EXACT && !(is_anonymous && (last->map->prot & PROT_EXEC)))
		return STACKS_PRECISE_PC;
	return is_anonymous ? STACKS_NO_JIT_FRAMES : STACKS_NO_TABLES;
}

static void findings__add_stacks(struct finding *findings, const struct frame_counts *counts,
				 struct frames *frames, const struct frame *last, bool has_earlier_pc)
{
	struct object *object = last->map->object;
	bool is_jit = object->kind == OBJECT_ANON;
	enum cause astray = has_earlier_pc ? STACKS_PRECISE_PC : STACKS_BAD_FRAME;

	findings__add(findings, is_jit ? STACKS_NO_JIT_FRAMES : STACKS_NO_FRAME_POINTERS, object,
		      nr_broken_chains(counts, frames, last));
	if (counts->as_last[STACK_NO_OBJECT]) {
		enum object_trouble trouble = object__trouble(object);

		findings__add(findings,
			      trouble == OBJECT_REBUILT ? STACKS_REBUILT :
			      trouble == OBJECT_MISSING ? STACKS_MISSING :
							  astray,
			      object, counts->as_last[STACK_NO_OBJECT]);
	}
	findings__add(findings, STACKS_DUMP_TOO_SHORT, NULL, counts->as_last[STACK_DUMP_TOO_SHORT]);
	findings__add(findings, STACKS_DUMP_HAS_GAP, NULL, counts->as_last_before_gap);
	findings__add(findings, STACKS_TOO_DEEP, NULL, counts->as_last[STACK_AT_KERNEL_LIMIT]);
	if (counts->as_last[STACK_NO_CFI] &&
	    !frame__starts_thread(last, frames__symbol(frames, last->location)))
		findings__add(findings, cause_of_no_rule(last, has_earlier_pc), object,
			      counts->as_last[STACK_NO_CFI]);
	if (counts->as_last[STACK_BAD_FRAME]) {
		const struct symbol *symbol = frames__symbol(frames, last->location);
		bool is_in_go = symbol && text__starts_with(symbol->raw_name, "runtime.");

		findings__add(findings, is_in_go ? STACKS_GO_SWITCH : astray, object,
			      counts->as_last[STACK_BAD_FRAME]);
	}
}

static void finding__print_objects(const struct finding *finding, struct outbuf *out)
{
	const struct object_share *largest = NULL;
	size_t nr_others = finding->shares.nr - 1;

	intmap__for_each(entry, &finding->shares) {
		const struct object_share *share = entry->value;

		if (!largest || share->count > largest->count ||
		    (share->count == largest->count && share->object->id < largest->object->id))
			largest = share;
	}
	outbuf__puts(out, largest->object->kind == OBJECT_ANON ? largest->object->short_name :
								 largest->object->name);
	if (nr_others)
		outbuf__printf(out, " (and %zu other object%s)", nr_others, text__plural(nr_others));
}

static bool is_notable(u64 count, u64 out_of)
{
	return count >= FEWEST_NOTABLE_SAMPLES && count * 100 >= out_of * NOTABLE_PERCENT;
}

static void finding__tell(const struct finding *finding, enum cause cause, u64 out_of, struct log *log)
{
	const struct cause_text *text = &cause_texts[cause];
	struct outbuf why __outbuf = {};

	if (!is_notable(finding->total, out_of))
		return;

	outbuf__puts(&why, text->before_object);
	if (text->after_object) {
		finding__print_objects(finding, &why);
		outbuf__puts(&why, text->after_object);
	}
	log__error(
		log, LOG_LEVEL_WARNING,
		error__hint(error__new("%.0f%% of %s: %s", 100.0 * finding->total / out_of,
				       cause < FIRST_NAME_CAUSE ? "stacks end early" : "samples have no name",
				       outbuf__str(&why)),
			    "%s", text->remedy));
}

static void diagnosis__clear_counts(struct diagnosis *diagnosis)
{
	diagnosis->leaves.nr = diagnosis->frames[false].nr = diagnosis->frames[true].nr = 0;
}

void diagnosis__sum_up(struct diagnosis *diagnosis, struct frames *frames, const struct log *log)
{
	struct finding *findings = diagnosis->findings ?: xcalloc(NR_CAUSES, sizeof(*findings));

	diagnosis->findings = findings;
	if (!log__shows(log, LOG_LEVEL_WARNING))
		diagnosis__clear_counts(diagnosis);

	vec__for_each(count, &diagnosis->leaves) {
		const struct frame *frame = frames__frame(frames, count - diagnosis->leaves.at);

		if (*count && !frames__symbol(frames, frame->location))
			findings__add(findings, cause_of_no_name(frame),
				      frame->map ? frame->map->object : NULL, *count);
	}
	array__for_each(table, diagnosis->frames) {
		vec__for_each(counts, table) {
			const struct frame *frame = frames__frame(frames, counts - table->at);

			if (frame->map)
				findings__add_stacks(findings, counts, frames, frame,
						     table != diagnosis->frames);
		}
	}
	diagnosis__clear_counts(diagnosis);
}

void diagnosis__absorb(struct diagnosis *diagnosis, struct diagnosis *part)
{
	diagnosis->findings = diagnosis->findings ?: xcalloc(NR_CAUSES, sizeof(struct finding));
	diagnosis->nr_samples += part->nr_samples;
	diagnosis->nr_stacks += part->nr_stacks;
	diagnosis->nr_blind_waits += part->nr_blind_waits;
	for (enum doubt doubt = 0; doubt < NR_DOUBTS; doubt++)
		diagnosis->nr_doubts[doubt] += part->nr_doubts[doubt];

	for (enum cause cause = 0; cause < NR_CAUSES; cause++) {
		u64 without_object = part->findings[cause].total;

		intmap__for_each(entry, &part->findings[cause].shares) {
			const struct object_share *share = entry->value;

			findings__add(diagnosis->findings, cause, share->object, share->count);
			without_object -= share->count;
		}
		findings__add(diagnosis->findings, cause, NULL, without_object);
	}
	diagnosis__exit(part);
}

/* A share that is not notable is told under -v. */
static void doubt__tell(const struct doubt_text *text, u64 count, u64 out_of, struct log *log)
{
	if (count)
		log__error(log, is_notable(count, out_of) ? text->level : LOG_LEVEL_DEBUG,
			   error__hint(error__new("%.0f%% of stacks (%" PRIu64 ") %s", 100.0 * count / out_of,
						  count, text->what),
				       "%s", text->remedy));
}

void diagnosis__tell(struct diagnosis *diagnosis, struct frames *frames, bool knows_kernel, struct log *log)
{
	struct finding *findings;

	diagnosis__sum_up(diagnosis, frames, log);
	findings = diagnosis->findings;
	findings[STACKS_BLIND_WAITS].total = diagnosis->nr_blind_waits;
	findings[knows_kernel ? NAMES_UNMAPPED : NAMES_HIDDEN].total +=
		findings[NAMES_UNMAPPED_IN_KERNEL].total;
	findings[NAMES_UNMAPPED_IN_KERNEL].total = 0;

	for (enum cause cause = 0; cause < NR_CAUSES; cause++)
		finding__tell(&findings[cause], cause,
			      cause < FIRST_NAME_CAUSE ? diagnosis->nr_stacks : diagnosis->nr_samples, log);
	for (enum doubt doubt = 0; doubt < NR_DOUBTS; doubt++)
		doubt__tell(&doubt_texts[doubt], diagnosis->nr_doubts[doubt], diagnosis->nr_stacks, log);
}

void diagnosis__exit(struct diagnosis *diagnosis)
{
	for (enum cause cause = 0; diagnosis->findings && cause < NR_CAUSES; cause++)
		intmap__delete_items(&diagnosis->findings[cause].shares, NULL);
	free(diagnosis->findings);
	vec__exit(&diagnosis->leaves);
	array__for_each(table, diagnosis->frames)
		vec__exit(table);
	*diagnosis = (struct diagnosis){};
}
