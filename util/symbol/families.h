/* SPDX-License-Identifier: GPL-2.0 */
/* Private to util/symbol: how the objects of a machine are found by their names. */
#pragma once

#include "util/symbol/versions.h"

/* The objects that go by one path or module name: more than one if it was rebuilt or loaded again. */
struct family {
	size_t id;
	size_t nr_versions;
	struct object *newest;
	VEC(struct build_id) expected;
	const char *listed_path; /* as the list of build ids has it */
};

struct objects {
	struct symbol_context *context;
	VEC(struct object *) all;
	struct strpool family_names;
	VEC(struct family) families; /* by the id of the name */
	struct version_index versions;
	struct intmap jits;	      /* by pid: the JIT code of the process that has that pid now */
	void (*drain)(void *context); /* see objects__share() */
	void *drain_context;
};

const char *object_facts__family_name(const struct object_facts *facts);

/* Creates it if need be. */
struct family *objects__family(struct objects *objects, bool in_kernel, const char *name);
void family__add(struct family *family, struct objects *objects, struct object *object);
void objects__forget_families(struct objects *objects);
