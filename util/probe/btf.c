// SPDX-License-Identifier: GPL-2.0
/* The format is that of Documentation/bpf/btf.rst in the kernel's source. */
#include "util/probe/btf.h"

#include "lib/file.h"
#include "lib/text.h"

#define BTF_MAGIC_NUMBER 0xeb9f
#define BTF_FOLDER "/sys/kernel/btf"
#define INT_IS_SIGNED BIT(24)
#define MAX_TYPE_DEPTH 32

enum btf_kind {
	KIND_INT = 1,
	KIND_POINTER,
	KIND_ARRAY,
	KIND_STRUCT,
	KIND_UNION,
	KIND_ENUM,
	KIND_FORWARD,
	KIND_TYPEDEF,
	KIND_VOLATILE,
	KIND_CONST,
	KIND_RESTRICT,
	KIND_FUNCTION,
	KIND_PROTOTYPE,
	KIND_VARIABLE,
	KIND_SECTION,
	KIND_FLOAT,
	KIND_DECLARATION_TAG,
	KIND_TYPE_TAG,
	KIND_ENUM64,
	NR_BTF_KINDS,
};

static const struct btf_layout {
	enum type_kind kind;
	u8 extra_words, words_per_item;
	bool has_target;
	const char *name;
} layouts[NR_BTF_KINDS] = {
	[KIND_INT] = { TYPE_BASE, 1 },
	[KIND_POINTER] = { TYPE_POINTER, .has_target = true },
	[KIND_ARRAY] = { TYPE_ARRAY, 3 },
	[KIND_STRUCT] = { TYPE_STRUCT, 0, 3 },
	[KIND_UNION] = { TYPE_UNION, 0, 3 },
	[KIND_ENUM] = { TYPE_ENUM, 0, 2 },
	[KIND_FORWARD] = { TYPE_STRUCT },
	[KIND_TYPEDEF] = { TYPE_TYPEDEF, .has_target = true },
	[KIND_VOLATILE] = { TYPE_QUALIFIED, .has_target = true, .name = "volatile" },
	[KIND_CONST] = { TYPE_QUALIFIED, .has_target = true, .name = "const" },
	[KIND_RESTRICT] = { TYPE_QUALIFIED, .has_target = true, .name = "restrict" },
	[KIND_FUNCTION] = { TYPE_VOID, .has_target = true },
	[KIND_PROTOTYPE] = { TYPE_FUNCTION, 0, 2, true },
	[KIND_VARIABLE] = { TYPE_VOID, 1 },
	[KIND_SECTION] = { TYPE_VOID, 0, 3 },
	[KIND_FLOAT] = { TYPE_BASE },
	[KIND_DECLARATION_TAG] = { TYPE_VOID, 1 },
	[KIND_TYPE_TAG] = { TYPE_QUALIFIED, .has_target = true },
	[KIND_ENUM64] = { TYPE_ENUM, 0, 3 },
};

struct btf_record {
	u32 name, info, size_or_target;
	struct cursor rest;
};

struct kernel_btf {
	struct outbuf files[2], strings;
	VEC(struct btf_record) records; /* by id; the first is void */
	struct type *types;
};

static u32 btf_record__kind(const struct btf_record *record)
{
	return record->info >> 24 & 0x7f;
}

static bool kernel_btf__add_file(struct kernel_btf *btf, const char *path, struct outbuf *file)
{
	struct cursor header, body, types, strings;

	if (error__discard(file__read(path, file)))
		return false;
	header = body = cursor__over(file->data, file->len);
	if (cursor__u16(&header) != BTF_MAGIC_NUMBER)
		return false;
	cursor__u16(&header); /* the version and the flags */
	cursor__skip(&body, cursor__u32(&header));
	types = strings = body;
	cursor__skip(&types, cursor__u32(&header));
	types = cursor__slice(&types, cursor__u32(&header));
	cursor__skip(&strings, cursor__u32(&header));
	strings = cursor__slice(&strings, cursor__u32(&header));
	outbuf__write(&btf->strings, strings.next, cursor__left(&strings));

	while (cursor__left(&types)) {
		struct btf_record record = {};
		const struct btf_layout *layout;

		record.name = cursor__u32(&types);
		record.info = cursor__u32(&types);
		record.size_or_target = cursor__u32(&types);
		if (btf_record__kind(&record) >= NR_BTF_KINDS)
			return false;
		layout = &layouts[btf_record__kind(&record)];
		record.rest = cursor__slice(&types,
					    sizeof(u32) * (layout->extra_words +
							   layout->words_per_item * (record.info & 0xffff)));
		vec__push(&btf->records, record);
	}
	return !header.overrun && !types.overrun && !strings.overrun;
}

static const char *kernel_btf__string(const struct kernel_btf *btf, u32 offset)
{
	return offset < btf->strings.len && btf->strings.data[offset] ? btf->strings.data + offset : NULL;
}

static struct type *kernel_btf__type(const struct kernel_btf *btf, u32 id)
{
	return &btf->types[id < btf->records.nr ? id : 0];
}

static void kernel_btf__describe(const struct kernel_btf *btf, struct btf_record record, struct type *type)
{
	const struct btf_layout *layout = &layouts[btf_record__kind(&record)];
	bool has_flag = record.info >> 31;

	*type = (struct type){ .kind = layout->kind,
			       .name = layout->name ?: kernel_btf__string(btf, record.name),
			       .target =
				       kernel_btf__type(btf, layout->has_target ? record.size_or_target : 0),
			       .size = layout->kind == TYPE_POINTER ? sizeof(void *) :
				       layout->has_target	    ? 0 :
								      record.size_or_target,
			       .has_read_fields = true };
	if (btf_record__kind(&record) == KIND_INT || type->kind == TYPE_ENUM)
		type->encoding =
			(type->kind == TYPE_ENUM ? has_flag : cursor__u32(&record.rest) & INT_IS_SIGNED) ?
				DW_ATE_signed :
				DW_ATE_unsigned;
	if (type->kind == TYPE_ARRAY) {
		type->target = kernel_btf__type(btf, cursor__u32(&record.rest));
		cursor__u32(&record.rest); /* the type of the index */
		type->count = cursor__u32(&record.rest);
	}
}

/* Also cuts a chain that damage has made endless. */
static u64 kernel_btf__size_of(const struct kernel_btf *btf, struct type *type)
{
	const struct type *part = type;
	u64 count = 1;

	for (int depth = 0; depth < MAX_TYPE_DEPTH; depth++, part = part->target) {
		if (part->kind == TYPE_ARRAY)
			count *= part->count;
		else if (part->kind != TYPE_TYPEDEF && part->kind != TYPE_QUALIFIED)
			return count * part->size;
	}
	type->target = btf->types;
	return 0;
}

static void kernel_btf__add_fields(const struct kernel_btf *btf, struct btf_record record, struct type *type)
{
	while (cursor__left(&record.rest)) {
		struct type_field *field = vec__add(&type->fields);
		u32 bits;

		field->name = kernel_btf__string(btf, cursor__u32(&record.rest));
		field->type = kernel_btf__type(btf, cursor__u32(&record.rest));
		bits = type->kind == TYPE_FUNCTION ? 0 : cursor__u32(&record.rest);
		if (record.info >> 31) {
			field->bit_size = bits >> 24;
			bits &= 0xffffff;
		}
		field->offset = bits / 8;
		if (field->bit_size && field->type->size) {
			field->offset -= field->offset % field->type->size;
			field->bit_offset = bits - 8 * field->offset;
		}
	}
}

struct kernel_btf *kernel_btf__read(const char *path, const char *module_path)
{
	struct kernel_btf *btf = xnew(struct kernel_btf);

	vec__add(&btf->records)->rest = cursor__over(NULL, 0);
	if (!kernel_btf__add_file(btf, path, &btf->files[0]) ||
	    (module_path && !kernel_btf__add_file(btf, module_path, &btf->files[1]))) {
		kernel_btf__delete(btf);
		return NULL;
	}
	outbuf__str(&btf->strings);
	btf->types = xcalloc(btf->records.nr, sizeof(*btf->types));
	for (size_t id = 0; id < btf->records.nr; id++)
		kernel_btf__describe(btf, btf->records.at[id], &btf->types[id]);
	for (size_t id = 0; id < btf->records.nr; id++)
		btf->types[id].size = kernel_btf__size_of(btf, &btf->types[id]);
	for (size_t id = 0; id < btf->records.nr; id++) {
		enum type_kind kind = btf->types[id].kind;

		if (kind == TYPE_STRUCT || kind == TYPE_UNION || kind == TYPE_FUNCTION)
			kernel_btf__add_fields(btf, btf->records.at[id], &btf->types[id]);
	}
	return btf;
}

struct kernel_btf *kernel_btf__of_running(const char *module)
{
	char *module_path __free = module ? xasprintf(BTF_FOLDER "/%s", module) : NULL;

	return kernel_btf__read(BTF_FOLDER "/vmlinux", module_path);
}

void kernel_btf__delete(struct kernel_btf *btf)
{
	if (!btf)
		return;
	for (size_t id = 0; btf->types && id < btf->records.nr; id++)
		vec__exit(&btf->types[id].fields);
	free(btf->types);
	vec__exit(&btf->records);
	array__for_each(file, btf->files)
		outbuf__exit(file);
	outbuf__exit(&btf->strings);
	free(btf);
}

/* From the end, where a module's are. */
const struct type *kernel_btf__find_function(const struct kernel_btf *btf, const char *name)
{
	for (size_t id = btf->records.nr; id--;) {
		const struct type *type = &btf->types[id];

		if (btf_record__kind(&btf->records.at[id]) == KIND_FUNCTION && type->name &&
		    text__equals(type->name, name) && type->target->kind == TYPE_FUNCTION)
			return type->target;
	}
	return NULL;
}
