/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The types that DWARF describes: what lies where in a variable.
 *
 * A `struct types` holds the types that have been read, and reads each when it is first asked for. One
 * thread at a time may use it, and it must not outlive the units of its entries. Names are as the file
 * spells them, and not escaped. globals.h finds the variables and types of a whole file.
 *
 *	const struct type *type = types__of(&types, &variable);
 *	struct type_field field;
 *
 *	if (type__find_field(type, "next", &field))
 *		... field.offset, field.type ...
 */
#pragma once

#include "lib/outbuf.h"
#include "util/symbol/dwarf/entry.h"

enum type_kind {
	TYPE_VOID, /* also what is damaged, or described in a type unit */
	TYPE_BASE,
	TYPE_ENUM,
	TYPE_POINTER, /* also a reference */
	TYPE_ARRAY,   /* of one dimension: a matrix is an array of arrays */
	TYPE_STRUCT,  /* also a class */
	TYPE_UNION,
	TYPE_FUNCTION,
	TYPE_TYPEDEF,
	TYPE_QUALIFIED, /* its name is "const", "volatile", "restrict" or "_Atomic" */
};

struct type {
	enum type_kind kind;
	const char *name;   /* or NULL */
	u64 size;	    /* in bytes; 0 if unknown */
	u64 count;	    /* of an array's elements; 0 if unknown */
	u8 encoding;	    /* of a base type or an enum: DW_ATE_signed, DW_ATE_float and so on */
	bool is_incomplete; /* only declared here: see globals__complete() */

	/* Read these through the functions below. */
	struct types *types;
	struct entry entry;
	const struct type *target;
	bool has_read_fields;
	VEC(struct type_field) fields;
};

struct type_field {
	const char *name; /* NULL for a base class, and for a struct or union without a name */
	const struct type *type;
	u64 offset; /* in bytes; for a bit field, of a word of its type's size that holds its first bit */

	/* For a bit field: the value is (word >> bit_offset) cut to bit_size bits. Otherwise both are 0. */
	u32 bit_offset, bit_size;
};

/* Starts zeroed. */
struct types {
	struct intmap by_entry;
	VEC(struct type *) all;
};

void types__exit(struct types *types);

/* The type that an entry is. Like all the functions here that return a type, it never returns NULL. */
const struct type *types__at(struct types *types, const struct entry *entry);

/* The type that an entry has: that of a variable or a parameter, or what a function returns. */
const struct type *types__of(struct types *types, const struct entry *entry);

/* What a pointer points to, an array holds, a function returns, or a typedef or a qualifier stands for. */
const struct type *type__target(const struct type *type);

/* Without its typedefs and qualifiers. The functions below look through those by themselves. */
const struct type *type__strip(const struct type *type);

bool type__is_signed(const struct type *type);

/* The direct fields of a struct or a union, in their order; none for another type. */
const struct type_field *type__fields(const struct type *type, size_t *nr);

/* It also looks within base classes and members without a name, and gives the offset from the start. */
bool type__find_field(const struct type *type, const char *name, struct type_field *found);

/* The smallest part of a variable that holds some byte of it. */
struct type_part {
	const struct type *type;
	u64 offset, size;
};

/*
 * Appends the way to the part, such as ".queue[3].head". Of a union it takes the first member that holds the
 * byte, and of bit fields the first in it. Padding counts as a part of its struct, one byte long.
 */
struct type_part type__find_part(const struct type *type, u64 offset, struct outbuf *path);

/* As C writes it without a variable: "const struct node *", "int[4]". */
void type__print(const struct type *type, struct outbuf *out);
