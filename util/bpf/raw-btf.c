// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/raw-btf.h"

#ifdef HAVE_LIBBPF

#include <bpf/btf.h>
#include <sys/mman.h>

#include "lib/file.h"
#include "lib/text.h"

#define TRACEPOINT_PREFIX "btf_trace_"
#define NR_KINDS 32

/* What follows a struct btf_type. Each of its items starts with a name, where that matters here. */
struct kind {
	bool is_known;
	bool is_root;
	bool is_alias; /* the type that it refers to has the same layout */
	u8 nr_words, nr_item_words;
};

static const struct kind kinds[NR_KINDS] = {
	[BTF_KIND_INT] = { true, .is_root = true, .nr_words = 1 },
	[BTF_KIND_PTR] = { true },
	[BTF_KIND_ARRAY] = { true, .nr_words = 3 },
	[BTF_KIND_STRUCT] = { true, .is_root = true, .nr_item_words = 3 },
	[BTF_KIND_UNION] = { true, .is_root = true, .nr_item_words = 3 },
	[BTF_KIND_ENUM] = { true, .is_root = true, .nr_item_words = 2 },
	[BTF_KIND_FWD] = { true },
	[BTF_KIND_TYPEDEF] = { true, .is_root = true, .is_alias = true },
	[BTF_KIND_VOLATILE] = { true, .is_alias = true },
	[BTF_KIND_CONST] = { true, .is_alias = true },
	[BTF_KIND_RESTRICT] = { true, .is_alias = true },
	[BTF_KIND_FUNC] = { true },
	[BTF_KIND_FUNC_PROTO] = { true, .nr_item_words = 2 },
	[BTF_KIND_VAR] = { true, .nr_words = 1 },
	[BTF_KIND_DATASEC] = { true, .nr_item_words = 3 },
	[BTF_KIND_FLOAT] = { true },
	[BTF_KIND_DECL_TAG] = { true, .nr_words = 1 },
	[BTF_KIND_TYPE_TAG] = { true, .is_alias = true },
	[BTF_KIND_ENUM64] = { true, .is_root = true, .nr_item_words = 3 },
};

/* ---- Reading ---- */

/* The whole field, of which older headers name only a part. */
static const struct kind *kind_of(const struct btf_type *type)
{
	u32 kind = type->info >> 24 & 0x7f;

	return &kinds[kind < NR_KINDS && !(type->info & 0xff0000) ? kind : BTF_KIND_UNKN];
}

static size_t size_of(const struct btf_type *type)
{
	const struct kind *kind = kind_of(type);

	return sizeof(*type) + sizeof(u32) * (kind->nr_words + (size_t)kind->nr_item_words * btf_vlen(type));
}

static const struct btf_type *raw_btf__type(const struct raw_btf *btf, u32 id)
{
	return (const void *)(btf->types.next + btf->offsets.at[id]);
}

static const char *raw_btf__string(const struct raw_btf *btf, u32 offset)
{
	return offset < cursor__left(&btf->strings) ? (const char *)btf->strings.next + offset : "";
}

static bool raw_btf__index(struct raw_btf *btf)
{
	vec__reserve(&btf->offsets, cursor__left(&btf->types) / sizeof(struct btf_type) + 1);
	vec__push(&btf->offsets, 0); /* void */
	for (struct cursor in = btf->types; cursor__left(&in);) {
		const struct btf_type *type = cursor__bytes(&in, sizeof(*type));

		if (!type || !kind_of(type)->is_known || !cursor__bytes(&in, size_of(type) - sizeof(*type)))
			return false;
		if (kind_of(type)->is_root && type->name_off)
			vec__push(&btf->roots, btf->offsets.nr);
		vec__push(&btf->offsets, (const u8 *)type - btf->types.next);
	}
	return true;
}

static struct cursor section(struct cursor file, u64 offset, u32 size)
{
	cursor__skip(&file, offset);
	return cursor__slice(&file, size);
}

static bool raw_btf__parse(struct raw_btf *btf, struct cursor file)
{
	struct cursor in = file;
	struct btf_header header;

	cursor__copy(&in, &header, sizeof(header));
	btf->types = section(file, (u64)header.hdr_len + header.type_off, header.type_len);
	btf->strings = section(file, (u64)header.hdr_len + header.str_off, header.str_len);
	return header.magic == BTF_MAGIC && header.version == BTF_VERSION && !btf->types.overrun &&
	       (uintptr_t)btf->types.next % sizeof(u32) == 0 && cursor__left(&btf->strings) &&
	       !btf->strings.end[-1] && raw_btf__index(btf);
}

/* Linux lets the file be mapped since 6.16. */
static struct cursor raw_btf__read(struct raw_btf *btf, const char *path)
{
	int fd __close = -1;
	struct stat st;
	void *mapping;

	if (error__discard(file__open_regular(path, &fd, &st)))
		return cursor__over(NULL, 0);
	mapping = mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (mapping != MAP_FAILED) {
		btf->mapping = mapping;
		btf->mapping_size = st.st_size;
		return cursor__over(mapping, st.st_size);
	}
	return cursor__over(outbuf__append(&btf->contents, st.st_size),
			    max(file__read_at(fd, btf->contents.data, st.st_size, 0), 0));
}

bool raw_btf__open(struct raw_btf *btf, const char *path)
{
	*btf = (struct raw_btf){};
	if (raw_btf__parse(btf, raw_btf__read(btf, path)))
		return true;
	btf->offsets.nr = btf->roots.nr = 0;
	return false;
}

void raw_btf__exit(struct raw_btf *btf)
{
	if (btf->mapping)
		munmap(btf->mapping, btf->mapping_size);
	outbuf__exit(&btf->contents);
	vec__exit(&btf->offsets);
	vec__exit(&btf->roots);
}

u32 raw_btf__find_tracepoint(const struct raw_btf *btf, const char *name)
{
	char *whole __free = xasprintf(TRACEPOINT_PREFIX "%s", name);

	vec__for_each(id, &btf->roots) {
		const struct btf_type *type = raw_btf__type(btf, *id);

		if (btf_is_typedef(type) && text__equals(raw_btf__string(btf, type->name_off), whole))
			return *id;
	}
	return 0;
}

/* ---- The excerpt ---- */

struct excerpt {
	const struct raw_btf *btf;
	u32_vec old_ids; /* of the types that it has or will have, in its order */
	u32 *new_ids;	 /* by old id; or 0 */
	struct outbuf types, strings;
};

/* Returns the new id. */
static u32 excerpt__include(struct excerpt *excerpt, u32 id)
{
	if (!id || id >= excerpt->btf->offsets.nr)
		return 0;
	if (!excerpt->new_ids[id]) {
		vec__push(&excerpt->old_ids, id);
		excerpt->new_ids[id] = excerpt->old_ids.nr;
	}
	return excerpt->new_ids[id];
}

/* Returns the new offset. */
static u32 excerpt__add_string(struct excerpt *excerpt, u32 offset)
{
	const char *text = raw_btf__string(excerpt->btf, offset);
	u32 new_offset = excerpt->strings.len;

	if (!*text)
		return 0;
	outbuf__write(&excerpt->strings, text, strlen(text) + 1);
	return new_offset;
}

static void excerpt__copy_type(struct excerpt *excerpt, const struct btf_type *old)
{
	struct btf_type *type = memcpy(outbuf__append(&excerpt->types, size_of(old)), old, size_of(old));
	const struct kind *kind = kind_of(old);
	u32 *item = (u32 *)(type + 1);

	type->name_off = excerpt__add_string(excerpt, type->name_off);
	if (btf_is_ptr(type))
		type->type = 0;
	if (kind->is_alias)
		type->type = excerpt__include(excerpt, type->type);
	if (btf_is_array(type)) {
		btf_array(type)->type = excerpt__include(excerpt, btf_array(type)->type);
		btf_array(type)->index_type = excerpt__include(excerpt, btf_array(type)->index_type);
	}
	for (u32 i = 0; i < btf_vlen(type) && kind->nr_item_words; i++, item += kind->nr_item_words) {
		*item = excerpt__add_string(excerpt, *item);
		if (btf_is_composite(type))
			btf_members(type)[i].type = excerpt__include(excerpt, btf_members(type)[i].type);
	}
}

/* libbpf takes the size of a pointer from that of a long, so all the integers come too. */
static void excerpt__include_roots(struct excerpt *excerpt, string_vec *names)
{
	vec__sort(names, string__compare);
	vec__for_each(id, &excerpt->btf->roots) {
		const struct btf_type *type = raw_btf__type(excerpt->btf, *id);
		const char *name = raw_btf__string(excerpt->btf, type->name_off);

		if (btf_is_int(type) ||
		    (names->nr && bsearch(&name, names->at, names->nr, sizeof(name), string__compare)))
			excerpt__include(excerpt, *id);
	}
}

void raw_btf__write_excerpt(const struct raw_btf *btf, string_vec *names, struct outbuf *out)
{
	struct excerpt excerpt = { .btf = btf, .new_ids = xcalloc(btf->offsets.nr, sizeof(u32)) };
	struct btf_header header = { .magic = BTF_MAGIC, .version = BTF_VERSION, .hdr_len = sizeof(header) };

	outbuf__putc(&excerpt.strings, '\0');
	excerpt__include_roots(&excerpt, names);
	for (size_t i = 0; i < excerpt.old_ids.nr; i++)
		excerpt__copy_type(&excerpt, raw_btf__type(btf, excerpt.old_ids.at[i]));

	header.type_len = header.str_off = excerpt.types.len;
	header.str_len = excerpt.strings.len;
	outbuf__write(out, &header, sizeof(header));
	outbuf__write(out, excerpt.types.data, excerpt.types.len);
	outbuf__write(out, excerpt.strings.data, excerpt.strings.len);

	outbuf__exit(&excerpt.types);
	outbuf__exit(&excerpt.strings);
	vec__exit(&excerpt.old_ids);
	free(excerpt.new_ids);
}

#endif
