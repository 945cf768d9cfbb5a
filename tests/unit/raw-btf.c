// SPDX-License-Identifier: GPL-2.0
/* Our reader of the kernel's types, against libbpf's. */
#include "util/bpf/raw-btf.h"

#include "lib/file.h"
#include "lib/text.h"
#include "tests/test.h"

#ifdef HAVE_LIBBPF

#include <bpf/btf.h>

/* Everything about a type that a relocation can ask for. */
static void describe_type(const struct btf *btf, u32 id, struct outbuf *out)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	outbuf__printf(out, "%#x %s %lld (", type->info, btf__name_by_offset(btf, type->name_off),
		       (long long)btf__resolve_size(btf, id));
	if (btf_is_mod(type) || btf_is_typedef(type))
		describe_type(btf, type->type, out);
	if (btf_is_array(type))
		describe_type(btf, btf_array(type)->type, out);
	for (u32 i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = btf_members(type) + i;

		outbuf__printf(out, "%s@%#x ", btf__name_by_offset(btf, member->name_off), member->offset);
		describe_type(btf, member->type, out);
	}
	for (u32 i = 0; btf_is_enum(type) && i < btf_vlen(type); i++)
		outbuf__printf(out, "%s=%d ", btf__name_by_offset(btf, btf_enum(type)[i].name_off),
			       btf_enum(type)[i].val);
	outbuf__puts(out, ")\n");
}

/* A kernel can have several structures of one name. */
static char *describe_structures(const struct btf *btf, const char *name)
{
	struct outbuf out __outbuf = {};

	for (u32 id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_struct(type) && text__equals(btf__name_by_offset(btf, type->name_off), name))
			describe_type(btf, id, &out);
	}
	return outbuf__detach(&out);
}

TEST(raw_btf_excerpt,
     "bpf: an excerpt of the kernel's types has their layouts, and tracepoints have their ids")
{
	struct raw_btf ours __cleanup(raw_btf__exit) = {};
	string_vec names __cleanup(string_vec__exit) = {};
	struct btf *whole = btf__parse_raw(KERNEL_BTF_PATH), *excerpt;
	struct outbuf bytes __outbuf = {};

	if (!whole)
		test__skip("libbpf cannot read the kernel's types");
	CHECK(raw_btf__open(&ours, KERNEL_BTF_PATH));
	CHECK_EQ(raw_btf__find_tracepoint(&ours, "sched_process_fork"),
		 btf__find_by_name_kind(whole, "btf_trace_sched_process_fork", BTF_KIND_TYPEDEF));
	CHECK_EQ(raw_btf__find_tracepoint(&ours, "sched_process"), 0);

	text__split("task_struct,sock,mm_struct,file,pid", ",", &names);
	raw_btf__write_excerpt(&ours, &names, &bytes);
	excerpt = btf__new(bytes.data, bytes.len);
	CHECK(excerpt && btf__type_cnt(excerpt) < btf__type_cnt(whole) / 10);
	vec__for_each(name, &names) {
		char *got __free = describe_structures(excerpt, *name);
		char *expected __free = describe_structures(whole, *name);

		CHECK(*expected);
		CHECK_STR(got, expected);
	}
	btf__free(excerpt);
	btf__free(whole);
}

static bool can_open(const void *data, size_t size)
{
	struct raw_btf btf __cleanup(raw_btf__exit) = {};
	bool is_open;

	test__write_file("types", data, size);
	is_open = raw_btf__open(&btf, "types");
	CHECK_EQ(raw_btf__find_tracepoint(&btf, "a"), is_open);
	return is_open;
}

TEST(raw_btf_refusals, "bpf: types that are cut short or of an unknown kind are left to libbpf")
{
	struct {
		struct btf_header header;
		struct btf_type types[2];
		char strings[16];
	} file = { { BTF_MAGIC, BTF_VERSION, 0, sizeof(file.header), 0, sizeof(file.types),
		     sizeof(file.types), sizeof(file.strings) },
		   { { 1, BTF_KIND_TYPEDEF << 24 }, { 0, BTF_KIND_STRUCT << 24 } },
		   "\0btf_trace_a" };

	CHECK(can_open(&file, sizeof(file)));
	for (size_t size = 0; size < sizeof(file); size++)
		CHECK(!can_open(&file, size));
	file.types[1].info++; /* a member that is not there */
	CHECK(!can_open(&file, sizeof(file)));
	file.types[1].info = (BTF_KIND_ENUM64 + 1) << 24;
	CHECK(!can_open(&file, sizeof(file)));
}

#endif
