/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A *hist frame* is a named frame as a profile keeps it: one line of a call chain, with small integers that
 * tell what it has in common with others. Names and sort keys are worked out here, once for each frame of the
 * session, and whatever comes later compares only those integers.
 */
#pragma once

#include "lib/intmap.h"
#include "lib/prefetch.h"
#include "lib/strpool.h"
#include "util/hist/branch-stats.h"
#include "util/hist/merge.h"
#include "util/hist/tuples.h"
#include "util/session/named-frames.h"

#define MAX_FRAME_KEYS 32 /* no fewer than there are */

struct hist_frame {
	/*
	 * Equal within one function, wherever it was inlined, and for one address where there is no symbol.
	 */
	u32 function;
	u32 label; /* equal for frames that are one line of a call tree */

	const char *name;	     /* the inlined function's, or the symbol's; or NULL */
	u64 offset;		     /* in the object; the address where there is none */
	struct object *object;	     /* or NULL */
	const struct symbol *symbol; /* the one that holds the code; or NULL */
	const char *file;	     /* NULL if unknown, or if nothing asked for lines */
	u32 line;
	bool inlined, in_kernel, in_guest, is_wait;

	/*
	 * Processes share the hist frames of named code, unless a key needs the mapping: this is then the
	 * first.
	 */
	u32 session_frame;
};

/*
 * What the walks over stacks need of a hist frame. These are kept apart, so that more of them fit in the
 * cache.
 */
struct hist_frame_ids {
	u32 label;
	u32 key_values;	 /* equal for frames that agree in every sort key: an id in hist_frames.key_values */
	u32 first_alike; /* the first hist frame that has both this label and these key values */
};

/* The hist frames of one frame of the session. */
struct frame_expansion {
	u32 own;       /* what a sample here is charged to: as a rule the symbol, with the innermost line */
	u32 first, nr; /* the lines that it adds to a call chain, outermost first */
	bool is_known;
	bool is_hidden; /* by the object and symbol filters */
};

struct hist_frames;

/* A sort key of frames, which reduces one to an integer. */
typedef u64 frame_key_fn(struct hist_frames *table, const struct hist_frame *frame);

struct hist_frames_setup {
	const struct hist_config *config;
	struct frames *frames;
	const struct merge *merge;
	const struct branch_stats *history; /* what labels tell of their branches; or NULL */
	struct naming naming;

	frame_key_fn *keys[MAX_FRAME_KEYS];
	u32 nr_keys;
	bool has_symbol_key;
	bool keys_go_by_function; /* all the frames of a function agree in them */
	bool keys_need_mapping;	  /* they can differ between processes that run the same code */
};

struct hist_frames {
	struct hist_frames_setup setup;
	VEC(struct hist_frame) all;
	VEC(struct hist_frame_ids) ids;
	VEC(struct frame_expansion) by_frame;
	struct tuples identities; /* of functions, labels and instructions */
	struct tuples key_values;

	struct strpool names;
	struct outbuf text; /* for hist_frames__intern_text() */

	/* Shortcuts. The vectors hold an id plus 1, and 0 where there is none yet. */
	struct intmap inlined_names; /* from the address of an object's name to the same among `names` */
	u32_vec frame_by_location, values_by_function, first_by_values;
	struct tuples other_labels; /* key values, and a label that their first frame does not have */
	u32_vec first_by_other_label;
};

void hist_frames__init(struct hist_frames *table, const struct hist_frames_setup *setup);
void hist_frames__exit(struct hist_frames *table);

static inline const struct hist_frame *hist_frames__at(const struct hist_frames *table, u32 id)
{
	return &table->all.at[id];
}

/* For hist_frames__expand(). */
struct frame_expansion hist_frames__add(struct hist_frames *table, u32 session_frame);

/* Works a frame's hist frames out on first use, which can move the others. */
static inline struct frame_expansion hist_frames__expand(struct hist_frames *table, u32 session_frame)
{
	if (likely(session_frame < table->by_frame.nr && table->by_frame.at[session_frame].is_known))
		return table->by_frame.at[session_frame];
	return hist_frames__add(table, session_frame);
}

/* Says that the frame is about to be expanded. */
static inline void hist_frames__prefetch(const struct hist_frames *table, u32 session_frame)
{
	prefetch(table->by_frame.at, session_frame * sizeof(*table->by_frame.at), 1);
	prefetch(frames__frame(table->setup.frames, session_frame), 0, 1);
}

/* The hist frame that a sample in this frame is charged to. The pointer lasts until the next expansion. */
static inline const struct hist_frame *hist_frames__own(struct hist_frames *table, u32 session_frame)
{
	return hist_frames__at(table, hist_frames__expand(table, session_frame).own);
}

u32 hist_frames__find_own_code(struct hist_frames *table, u32 leaf, u32 stack);

/*
 * The frame that a sample is charged to. That is its leaf, but with --own-code the nearest frame of such
 * code, if any.
 */
static inline u32 hist_frames__charged(struct hist_frames *table, u32 leaf, u32 stack)
{
	return unlikely(table->setup.config->own_code.is_set) ?
		       hist_frames__find_own_code(table, leaf, stack) :
		       leaf;
}

/* The address at run time. */
static inline u64 hist_frames__address(const struct hist_frames *table, const struct hist_frame *frame)
{
	return frame->object ?
		       frame__shown_address(frames__frame(table->setup.frames, frame->session_frame)) :
		       frame->offset;
}

/* Equal for the frames of one instruction in one function. */
u32 hist_frames__instruction(struct hist_frames *table, const struct hist_frame *frame);

/* For keys: interns what has been put in table->text, and empties that. */
u64 hist_frames__intern_text(struct hist_frames *table);

/* The frame as a line of a call tree. */
void hist_frames__print_label(const struct hist_frames *table, const struct hist_frame *frame,
			      struct outbuf *out);

/* Whether the frame passes --symbol-filter. */
bool hist_frame__matches(const struct hist_frame *frame, const struct hist_config *config);

/* The name, marked if it is inlined. The frame must have one. */
void hist_frame__print_name(const struct hist_frame *frame, struct outbuf *out);
size_t hist_frame__name_width(const struct hist_frame *frame);

/* "file.c:12", or false if that is not known. */
bool hist_frame__print_line(const struct hist_frame *frame, const struct hist_config *config,
			    struct outbuf *out);

/* Orders the branches of a call tree that weigh the same. */
int hist_frame__compare_labels(const struct hist_frame *a, const struct hist_frame *b);
