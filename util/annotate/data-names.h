/* SPDX-License-Identifier: GPL-2.0 */
/* Names for the addresses that code refers to and that are not code: variables, and slots of the GOT. */
#pragma once

#include "lib/arena.h"
#include "lib/vec.h"
#include "util/symbol/object.h"

struct data_name {
	u64 address, size;
	const char *name; /* as the object spells it; NULL for a slot that points into the object itself */
	u64 pointee;	  /* the address that such a slot holds */
};

struct data_names {
	VEC(struct data_name) all; /* by address */
	struct arena text;
};

void data_names__init(struct data_names *names, struct object *object);
void data_names__exit(struct data_names *names);

/* NULL if none holds the address. */
const struct data_name *data_names__find(const struct data_names *names, u64 address);
