/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of script's lines, and the choice among them that -F makes. */
#pragma once

#include "util/event/evsel.h"

/* In the order in which they are printed. */
enum field {
	FIELD_COMM,
	FIELD_PID,
	FIELD_TID,
	FIELD_CPU,
	FIELD_MISC,
	FIELD_TOD,
	FIELD_TIME,
	FIELD_PERIOD, /* the first that only samples have */
	FIELD_EVENT,
	FIELD_FLAGS,
	FIELD_CALLINDENT,
	FIELD_TRACE,
	FIELD_SYNTH,
	FIELD_ADDR,
	FIELD_DATA_SRC,
	FIELD_WEIGHT,
	FIELD_INS_LAT,
	FIELD_RETIRE_LAT,
	FIELD_CGROUP,
	FIELD_IP,
	FIELD_SYM,
	FIELD_SYMOFF,
	FIELD_DSO,
	FIELD_DSOFF,
	FIELD_SRCLINE,
	FIELD_TARGET, /* stands in for ADDR where that is a branch's end */
	FIELD_IREGS,
	FIELD_UREGS,
	FIELD_BRSTACK,
	FIELD_BRSTACKSYM,
	FIELD_BRSTACKOFF,
	FIELD_BRSTACKINSN,
	FIELD_BRSTACKINSNLEN,
	FIELD_BRSTACKDISASM,
	FIELD_BPF_OUTPUT,
	FIELD_INSNLEN,
	FIELD_INSN,
	FIELD_DISASM,
	FIELD_PHYS_ADDR,
	FIELD_DATA_PAGE_SIZE,
	FIELD_CODE_PAGE_SIZE,
	FIELD_IPC,
	FIELD_SRCCODE, /* the first that follows the end of the line */
	FIELD_METRIC,
	NR_FIELDS,
};

#define FIELD(name) BIT(FIELD_##name)
#define RECORD_FIELDS (FIELD(PERIOD) - 1)
#define LINE_FIELDS (FIELD(SRCCODE) - 1)

struct line;

struct field_spec {
	const char *name;
	void (*print)(const struct line *line); /* NULL for one that only changes how another looks */
	u64 needs;				/* any of these PERF_SAMPLE_* bits */
	const char *record_option;		/* which makes a recording have them */
};

extern const struct field_spec field_specs[NR_FIELDS];

enum event_class {
	CLASS_HARDWARE,
	CLASS_SOFTWARE,
	CLASS_TRACEPOINT,
	CLASS_RAW,
	CLASS_SYNTH,
	NR_EVENT_CLASSES
};

/* All zero chooses the defaults. */
struct field_choice {
	struct class_choice {
		bool replaces_default;
		u64 added, removed;
	} classes[NR_EVENT_CLASSES];
};

/* Applies one -F: "[class:]field,..." or "[class:]+field,-field,...". An option_parser. */
struct error *option__fields(void *choice, const char *arg, bool negated);

/*
 * The fields to print for an event; none means that its samples are not shown. Fails if the user asked
 * for one that it does not have, unless that is among the `optional` ones.
 */
struct error *field_choice__resolve(const struct field_choice *choice, const struct evsel *evsel,
				    bool with_stacks, u64 optional, u64 *fields) __must_check;
