// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/types.h"

#include "lib/text.h"

/* Far deeper than programs nest their types. Damage can make a cycle. */
#define MAX_NESTING 64

/* How many members one search for a name may look into. Damage can make a type hold itself many times. */
#define MAX_SEARCHED 4096

static const struct type void_type = { .kind = TYPE_VOID, .name = "void", .target = &void_type };

static const struct {
	u16 tag;
	enum type_kind kind;
	const char *name;
} kinds[] = {
	{ DW_TAG_base_type, TYPE_BASE },
	{ DW_TAG_enumeration_type, TYPE_ENUM },
	{ DW_TAG_pointer_type, TYPE_POINTER },
	{ DW_TAG_reference_type, TYPE_POINTER },
	{ DW_TAG_rvalue_reference_type, TYPE_POINTER },
	{ DW_TAG_array_type, TYPE_ARRAY },
	{ DW_TAG_structure_type, TYPE_STRUCT },
	{ DW_TAG_class_type, TYPE_STRUCT },
	{ DW_TAG_union_type, TYPE_UNION },
	{ DW_TAG_subroutine_type, TYPE_FUNCTION },
	{ DW_TAG_typedef, TYPE_TYPEDEF },
	{ DW_TAG_const_type, TYPE_QUALIFIED, "const" },
	{ DW_TAG_volatile_type, TYPE_QUALIFIED, "volatile" },
	{ DW_TAG_restrict_type, TYPE_QUALIFIED, "restrict" },
	{ DW_TAG_atomic_type, TYPE_QUALIFIED, "_Atomic" },
};

void types__exit(struct types *types)
{
	vec__for_each(type, &types->all) {
		vec__exit(&(*type)->fields);
		free(*type);
	}
	vec__exit(&types->all);
	intmap__exit(&types->by_entry);
}

static struct type *types__add(struct types *types, const struct entry *entry)
{
	struct type *type = xnew(struct type);

	type->types = types;
	type->entry = *entry;
	vec__push(&types->all, type);
	return type;
}

/* The innermost dimension is the last, and each before it becomes an array of the next. */
static void type__read_dimensions(struct type *array)
{
	u64_vec counts __cleanup(vec__exit) = {};

	entry__for_each_child(range, &array->entry) {
		u64 last = entry__number(&range, DW_AT_upper_bound, UINT64_MAX);

		if (range.tag == DW_TAG_subrange_type && counts.nr < MAX_NESTING)
			vec__push(&counts, entry__number(&range, DW_AT_count, last + 1));
	}
	for (size_t i = counts.nr; i-- > 0;) {
		struct type *level = i ? types__add(array->types, &array->entry) : array;

		level->kind = TYPE_ARRAY;
		level->target = array->target;
		level->count = counts.at[i];
		level->size = level->count * level->target->size;
		if (i)
			array->target = level;
	}
}

/* A type whose size is that of another needs it at once. Pointers and fields wait until they are wanted. */
static const struct type *types__read(struct types *types, const struct entry *entry, int depth)
{
	u64 key = (uintptr_t)(entry->unit->bytes.next + entry->offset);
	struct type *type = intmap__find(&types->by_entry, key);
	struct entry target;

	if (type || depth > MAX_NESTING)
		return type ?: &void_type;
	type = types__add(types, entry);
	intmap__set(&types->by_entry, key, type);
	array__for_each(row, kinds) {
		if (row->tag == entry->tag) {
			type->kind = row->kind;
			type->name = row->name;
		}
	}
	type->name = type->name ?: entry__name(entry);
	type->encoding = entry__number(entry, DW_AT_encoding, 0);
	type->is_incomplete = entry__is_declaration(entry);
	if (type->kind == TYPE_POINTER) {
		type->size = entry->unit->encoding.address_size;
	} else if (type->kind != TYPE_FUNCTION) {
		type->target = entry__follow(entry, DW_AT_type, &target) ?
				       types__read(types, &target, depth + 1) :
				       &void_type;
		if (type->kind == TYPE_ARRAY)
			type__read_dimensions(type);
		else
			type->size = type->target->size;
	}
	if (type->kind == TYPE_ENUM && !type->encoding)
		type->encoding = type__strip(type->target)->encoding;
	type->size = entry__number(entry, DW_AT_byte_size, type->size);
	return type;
}

const struct type *types__at(struct types *types, const struct entry *entry)
{
	return types__read(types, entry, 0);
}

const struct type *types__of(struct types *types, const struct entry *entry)
{
	struct entry target;

	return entry__follow(entry, DW_AT_type, &target) ? types__at(types, &target) : &void_type;
}

const struct type *type__target(const struct type *type)
{
	return type->target ?: types__of(type->types, &type->entry);
}

const struct type *type__strip(const struct type *type)
{
	for (int i = 0; i < MAX_NESTING; i++, type = type__target(type)) {
		if (type->kind != TYPE_TYPEDEF && type->kind != TYPE_QUALIFIED)
			return type;
	}
	return &void_type;
}

bool type__is_signed(const struct type *type)
{
	type = type__strip(type);
	return type->encoding == DW_ATE_signed || type->encoding == DW_ATE_signed_char;
}

/* DWARF 2 has an expression that adds it. A virtual base class has a longer one, and no fixed place. */
static bool read_member_offset(const struct entry *member, u64 *offset)
{
	struct entry_value found;

	*offset = 0;
	if (!entry__own_value(member, DW_AT_data_member_location, &found))
		return true;
	if (!found.is_block) {
		*offset = found.value.number;
		return true;
	}
	if (cursor__u8(&found.block) != DW_OP_plus_uconst)
		return false;
	*offset = leb128__unsigned(&found.block);
	return !cursor__left(&found.block);
}

/* DWARF 4 counts bits from the start of the struct; before it, from the highest bit of a word. */
static void type_field__place_bits(struct type_field *field, const struct entry *member)
{
	u64 word_size = entry__number(member, DW_AT_byte_size, field->type->size) ?: 1;
	u64 from_top = entry__number(member, DW_AT_bit_offset, word_size * 8 - field->bit_size);
	u64 first = entry__number(member, DW_AT_data_bit_offset,
				  (field->offset + word_size) * 8 - from_top - field->bit_size);

	field->offset = first / 8 / word_size * word_size;
	field->bit_offset = first - field->offset * 8;
}

static void type__read_fields(struct type *type)
{
	type->has_read_fields = true;
	entry__for_each_child(member, &type->entry) {
		struct type_field field = {};

		/* Before DWARF 5, a static member of a class is a member that is only declared. */
		if ((member.tag != DW_TAG_member && member.tag != DW_TAG_inheritance) ||
		    entry__is_declaration(&member) || !read_member_offset(&member, &field.offset))
			continue;
		field.name = entry__name(&member);
		field.type = types__of(type->types, &member);
		field.bit_size = entry__number(&member, DW_AT_bit_size, 0);
		if (field.bit_size)
			type_field__place_bits(&field, &member);
		vec__push(&type->fields, field);
	}
}

const struct type_field *type__fields(const struct type *type, size_t *nr)
{
	type = type__strip(type);
	if ((type->kind == TYPE_STRUCT || type->kind == TYPE_UNION) && !type->has_read_fields)
		type__read_fields((struct type *)type);
	*nr = type->fields.nr;
	return type->fields.at;
}

bool type__find_field(const struct type *type, const char *name, struct type_field *found)
{
	VEC(struct type_field) holders __cleanup(vec__exit) = {};

	/* Breadth first, so that a class's own field hides that of its base. */
	vec__push(&holders, (struct type_field){ .type = type });
	for (size_t next = 0; next < holders.nr; next++) {
		size_t nr;
		const struct type_field *fields = type__fields(holders.at[next].type, &nr);

		for (size_t i = 0; i < nr; i++) {
			*found = fields[i];
			found->offset += holders.at[next].offset;
			if (found->name && text__equals(found->name, name))
				return true;
			if (!found->name && holders.nr < MAX_SEARCHED)
				vec__push(&holders, *found);
		}
	}
	return false;
}

static struct type_part type_field__extent(const struct type_field *field)
{
	if (!field->bit_size)
		return (struct type_part){ field->type, field->offset, field->type->size };
	return (struct type_part){ field->type, field->offset + field->bit_offset / 8,
				   (field->bit_offset % 8 + (u64)field->bit_size + 7) / 8 };
}

/* Narrows the part to the element or the field that holds `offset`. False if there is none. */
static bool type_part__narrow(struct type_part *part, u64 offset, struct outbuf *path)
{
	const struct type *type = type__strip(part->type);
	const struct type_field *holder = NULL;
	u64 within = offset - part->offset;
	struct type_part inner = {};
	size_t nr;
	const struct type_field *fields = type__fields(type, &nr);

	if (type->kind == TYPE_ARRAY && type__target(type)->size) {
		const struct type *element = type__target(type);

		outbuf__printf(path, "[%" PRIu64 "]", within / element->size);
		*part = (struct type_part){ element, offset - within % element->size, element->size };
		return true;
	}

	/* An empty base class has a size of 1, and shares its byte with the first field. */
	for (size_t i = 0; i < nr && !holder; i++) {
		size_t nr_within;

		inner = type_field__extent(&fields[i]);
		type__fields(inner.type, &nr_within);
		if (within - inner.offset < inner.size && (fields[i].name || nr_within))
			holder = &fields[i];
	}
	if (!holder) {
		if (nr)
			*part = (struct type_part){ part->type, offset, 1 };
		return false;
	}
	if (holder->name)
		outbuf__printf(path, ".%s", holder->name);
	*part = (struct type_part){ inner.type, part->offset + inner.offset, inner.size };
	return true;
}

struct type_part type__find_part(const struct type *type, u64 offset, struct outbuf *path)
{
	struct type_part part = { type, 0, type->size };

	for (int i = 0; i < MAX_NESTING && type_part__narrow(&part, offset, path); i++)
		;
	return part;
}

static void type__print_within(const struct type *type, int depth, struct outbuf *out)
{
	static const char *const keywords[] = { [TYPE_ENUM] = "enum ",
						[TYPE_STRUCT] = "struct ",
						[TYPE_UNION] = "union ",
						[TYPE_QUALIFIED] = NULL };
	const struct type *element = type;
	int nr_dimensions = 0;

	if (depth > MAX_NESTING)
		return;
	switch (type->kind) {
	case TYPE_ARRAY:
		for (; element->kind == TYPE_ARRAY && nr_dimensions < MAX_NESTING; nr_dimensions++)
			element = type__target(element);
		type__print_within(element, depth + 1, out);
		for (; nr_dimensions--; type = type__target(type))
			outbuf__printf(out, "[%.0" PRIu64 "]", type->count);
		break;
	case TYPE_POINTER:
		type__print_within(type__target(type), depth + 1, out);
		outbuf__puts(out, type__target(type)->kind == TYPE_POINTER ? "*" : " *");
		break;
	case TYPE_FUNCTION:
		type__print_within(type__target(type), depth + 1, out);
		outbuf__puts(out, " ()");
		break;
	case TYPE_QUALIFIED:
		if (type__target(type)->kind != TYPE_POINTER)
			outbuf__printf(out, "%s ", type->name);
		type__print_within(type__target(type), depth + 1, out);
		if (type__target(type)->kind == TYPE_POINTER)
			outbuf__puts(out, type->name);
		break;
	default:
		outbuf__printf(out, "%s%s", keywords[type->kind] ?: "", type->name ?: "{...}");
	}
}

void type__print(const struct type *type, struct outbuf *out)
{
	type__print_within(type, 0, out);
}
