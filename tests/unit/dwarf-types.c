// SPDX-License-Identifier: GPL-2.0
#include "tests/test.h"
#include "tests/unit/dwarf-program.h"
#include "util/symbol/dwarf/globals.h"

static void check_name(const struct type *type, const char *expected)
{
	struct outbuf name __outbuf = {};

	type__print(type, &name);
	CHECK_STR(outbuf__str(&name), expected);
}

static struct type_field check_field(const struct type *holder, const char *name, const char *type,
				     u64 offset)
{
	struct type_field field;

	CHECK(type__find_field(holder, name, &field));
	check_name(field.type, type);
	CHECK_EQ(field.offset, offset);
	return field;
}

static void check_part(const struct type *type, u64 byte, const char *expected, u64 offset, u64 size)
{
	struct outbuf path __outbuf = {};
	struct type_part part = type__find_part(type, byte, &path);

	CHECK_STR(outbuf__str(&path), expected);
	CHECK_EQ(part.offset, offset);
	CHECK_EQ(part.size, size);
}

static void check_node(struct globals *globals, const struct type *node)
{
	struct type_field field;

	CHECK_EQ(node->size, 72);
	CHECK(type__is_signed(check_field(node, "count", "volatile long int", 8).type));
	CHECK(!type__is_signed(check_field(node, "port", "port_t", 20).type));
	CHECK(type__is_signed(check_field(node, "color", "enum color", 56).type));
	CHECK(!type__find_field(node, "x", &field));

	field = check_field(node, "middle", "unsigned int", 16);
	CHECK(field.bit_offset == 3 && field.bit_size == 9);
	field = check_field(node, "high", "int", 16);
	CHECK(field.bit_offset == 12 && field.bit_size == 20);

	check_field(node, "grid", "struct {...}[2][3]", 24);
	field = check_field(node, "next", "const struct node *", 48);
	CHECK(type__strip(type__target(field.type)) == node);
	field = check_field(node, "opaque", "struct elsewhere *", 64);
	CHECK_EQ(globals__complete(globals, type__target(field.type))->size, 24);
}

static void check_build(const char *compiler)
{
	char *command __free =
		xasprintf("echo 'struct elsewhere { long a[3]; } other;' >other.c && "
			  "%s -c \"$PERF_TESTS\"/programs/types.c other.c && cc types.o other.o",
			  compiler);
	struct program program;
	struct globals *globals;
	struct global nodes, found;

	run_shell(command);
	program = program__open("a.out", false);
	globals = globals__new(debug_info__file(program.info));

	CHECK(globals__find(globals, "nodes", &nodes));
	CHECK(globals__find_at(globals, nodes.address + nodes.type->size - 1, &found));
	CHECK_STR(found.name, "nodes");
	CHECK(!globals__find_at(globals, 1, &found));
	CHECK(globals__find(globals, "nr_calls", &found));
	check_name(found.type, "volatile int");

	check_name(nodes.type, "struct node[4]");
	CHECK(globals__find_type(globals, TYPE_STRUCT, "node") == type__target(nodes.type));
	check_node(globals, type__target(nodes.type));
	check_part(nodes.type, 72 + 9, "[1].count", 72 + 8, 8);
	check_part(nodes.type, 3, "[0]", 3, 1);
	check_part(nodes.type, 18, "[0].high", 17, 3);
	check_part(nodes.type, 23, "[0].ratio", 20, 4);
	check_part(nodes.type, 24 + 12 + 4 + 2, "[0].grid[1][1].y", 42, 2);

	CHECK(!debug_info__is_damaged(program.info));
	globals__delete(globals);
	program__close(&program);
}

TEST(dwarf_types, "dwarf: variables, their types and their fields, in each version and in split units")
{
	need_programs("gcc");
	check_build("gcc -gdwarf-2");
	check_build("gcc -gdwarf-4");
	check_build("gcc -gdwarf-5 -gsplit-dwarf");
}
