// SPDX-License-Identifier: GPL-2.0
/* Answers that are known in advance, and DWARF that is incomplete or damaged. */
#include "lib/file.h"
#include "lib/outbuf.h"
#include "tests/test.h"
#include "tests/unit/dwarf-program.h"
#include "util/symbol/span-map.h"

#define DAMAGE_ROUNDS 300

/* Whether some address has this chain, written as "inner < outer < ". */
static bool has_chain(const struct program *program, const char *expected)
{
	for (u64 address = program->text_start; address < program->text_end; address++) {
		const struct source_chain *chain = debug_info__find(program->info, address, DETAIL_INLINES);
		struct outbuf got __cleanup(outbuf__exit) = {};

		for (u32 i = 0; chain && i < chain->nr; i++)
			outbuf__printf(&got, "%s < ", chain->at[i].function ?: "??");
		if (strcmp(outbuf__str(&got), expected) == 0)
			return true;
	}
	return false;
}

TEST(dwarf_demangled, "dwarf: inlined functions are demangled")
{
	struct program program;

	need_programs("g++");
	run_shell("g++ -O2 -g" CXX_SOURCES);
	program = program__open("a.out", true);
	debug_info__prepare(program.info);
	CHECK(has_chain(&program, "outer::inner::Stack<char const*>::push(char const*) < main < "));
	program__close(&program);
}

TEST(dwarf_assembly, "dwarf: a unit may have lines and no functions, and its names are escaped")
{
	const struct source_chain *chain;
	struct program program;

	need_programs("gcc");
	test__write_text("bare.s", ".file 1 \"/src/a\\033b.s\"\n.text\n.loc 1 7\nnop\n.loc 1 9\nnop\n");
	run_shell("gcc -g -shared -nostdlib bare.s");
	program = program__open("a.out", true);
	CHECK(!debug_info__find(program.info, program.text_start, DETAIL_INLINES));
	CHECK(!debug_info__find(program.info, program.text_end, DETAIL_LINES));
	chain = debug_info__find(program.info, program.text_end - 1, DETAIL_LINES);
	CHECK(chain && chain->nr == 1 && !chain->at[0].function);
	CHECK_STR(chain->at[0].file, "/src/a\\x1bb.s");
	CHECK_EQ(chain->at[0].line, 9);
	program__close(&program);
}

TEST(dwarf_absent, "dwarf: a file without any is refused")
{
	need_programs("gcc");
	run_shell("gcc -s" C_SOURCES "&& echo text >text");
	CHECK(!debug_info__new(open_elf("a.out"), NULL, &(struct debug_info_config){}));
	CHECK(!debug_info__new(open_elf("text"), NULL, &(struct debug_info_config){}));
}

TEST(dwarf_stale_split, "dwarf: a split unit that is missing or rebuilt is reported, and never used")
{
	static const char *const changes[] = { "gcc -O1 -g -gsplit-dwarf -c" C_SOURCES, "rm *.dwo" };

	need_programs("gcc");
	run_shell("gcc -O2 -g -gsplit-dwarf -c" C_SOURCES "&& gcc *.o");
	array__for_each(change, changes) {
		struct program program;

		run_shell(*change);
		program = program__open("a.out", true);
		CHECK(!has_chain(&program, "main < "));
		CHECK(debug_info__is_damaged(program.info));
		program__close(&program);
	}
}

TEST(dwarf_moved_split, "dwarf: split units are found beside a program that was moved")
{
	struct program program;

	need_programs("gcc");
	run_shell("mkdir built && cd built && gcc -O2 -g -gsplit-dwarf" C_SOURCES
		  "&& cd .. && mv built moved");
	program = program__open("moved/a.out", true);
	CHECK(has_chain(&program, "scramble < tally_add < main < "));
	CHECK(!debug_info__is_damaged(program.info));
	program__close(&program);
}

TEST(dwarf_package, "dwarf: split units are found in a .dwp")
{
	static const char *const builds[] = { "gcc -gdwarf-4", "clang -gdwarf-5" };

	need_programs("gcc clang llvm-dwp");
	array__for_each(build, builds) {
		char *command __free = xasprintf("%s -O2 -gsplit-dwarf -c" C_SOURCES
						 "&& gcc *.o && llvm-dwp *.dwo -o a.out.dwp && rm *.dwo",
						 *build);
		struct program program;

		run_shell(command);
		program = program__open("a.out", true);
		CHECK(has_chain(&program, "scramble < tally_add < main < "));
		CHECK(!debug_info__is_damaged(program.info));
		program__close(&program);
	}
}

static void damage_section(u8 *image, const GElf_Shdr *header)
{
	static const u8 telling_bytes[] = { 0, 1, 0x7f, 0x80, 0xff };

	for (u64 nr = 1 + test__random(8); nr; nr--) {
		/* Headers are small, and would seldom be hit. */
		u64 at = test__random(test__random(4) ? header->sh_size : min(header->sh_size, 48u));
		u64 len = test__random(4) ? 1 : min(1 + test__random(12), header->sh_size - at);
		u8 byte = test__random(2) ? test__random(256) :
					    telling_bytes[test__random(sizeof(telling_bytes))];

		memset(image + header->sh_offset + at, byte, len);
	}
}

/* Returns whether damage was noticed. */
static bool read_everything(const struct program *program, u8 *image, size_t size)
{
	struct debug_info_config config = { .demangle = true, .max_resident_info = test__random(2) };
	struct debug_info *info =
		debug_info__new(elf_memory((char *)image, size), open_elf("shared.dwz"), &config);
	bool is_damaged;

	if (!info)
		return true;
	for (u64 address = program->text_start; address < program->text_end; address += 3) {
		const struct source_chain *chain = debug_info__find(info, address, DETAIL_LINES);

		for (u32 i = 0; chain && i < chain->nr; i++)
			CHECK(!strchr(chain->at[i].function ?: "", '\n') &&
			      !strchr(chain->at[i].file ?: "", '\n'));
	}
	is_damaged = debug_info__is_damaged(info);
	debug_info__delete(info);
	return is_damaged;
}

static void check_damage(const char *command)
{
	VEC(GElf_Shdr) sections __cleanup(vec__exit) = {};
	struct program program;
	unsigned int noticed = 0;
	const char *intact;
	GElf_Shdr header;
	size_t size, names;

	run_shell(command);
	program = program__open("a.out", true);
	intact = elf_rawfile(program.elf, &size);
	CHECK_EQ(elf_getshdrstrndx(program.elf, &names), 0);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(program.elf, scn));) {
		if (gelf_getshdr(scn, &header) &&
		    strstr(elf_strptr(program.elf, names, header.sh_name), "debug_"))
			vec__push(&sections, header);
	}
	CHECK(sections.nr);

	for (int round = 0; round < DAMAGE_ROUNDS; round++) {
		u8 *image __free = xmemdup(intact, size);

		damage_section(image, &sections.at[test__random(sections.nr)]);
		noticed += read_everything(&program, image, size);
	}
	CHECK(noticed > DAMAGE_ROUNDS / 10);
	program__close(&program);
}

TEST(dwarf_damage, "dwarf: random damage is noticed, and does no harm")
{
	need_programs("gcc g++ clang++ dwz");
	check_damage("gcc -O2 -gdwarf-4" C_SOURCES);
	check_damage("gcc -O2 -g -gz" C_SOURCES);
	check_damage("clang++ -O2 -gdwarf-5" CXX_SOURCES);
	check_damage("g++ -O2 -gdwarf-5" CXX_SOURCES "&& cp a.out twin && dwz -m shared.dwz a.out twin");
}

/* Gives a.s, in which the code of `outer` is also claimed by a function that lies within it. */
static void write_shared_code(void)
{
	test__write_text("a.s", ".text\n.Lcode: .skip 2\n"
				".section .debug_abbrev\n"
				".byte 1, 0x11, 1, 0x11, 1, 0x12, 0xb, 0, 0\n"
				".byte 2, 0x2e, 1, 3, 8, 0x11, 1, 0x12, 0xb, 1, 0x13, 0, 0\n"
				".byte 3, 0x2e, 0, 3, 8, 0x11, 1, 0x12, 0xb, 0, 0, 0\n"
				".section .debug_info\n"
				".Lunit: .long .Lend - .Lunit - 4\n.short 4\n.long 0\n.byte 8\n"
				".byte 1\n.quad .Lcode\n.byte 2\n"
				".byte 2\n.asciz \"outer\"\n.quad .Lcode\n.byte 1\n.long .Lnext - .Lunit\n"
				".byte 3\n.asciz \"nested\"\n.quad .Lcode\n.byte 2\n"
				".byte 0\n.Lnext: .byte 0\n.Lend:\n");
}

static const char *function_at(const struct program *program, u64 offset)
{
	const struct source_chain *chain =
		debug_info__find(program->info, program->text_start + offset, DETAIL_INLINES);

	return chain ? chain->at[0].function : NULL;
}

TEST(dwarf_any_order, "dwarf: where functions share code, an answer does not depend on the lookups before it")
{
	struct program program;

	if (sizeof(void *) != sizeof(u64))
		test__skip("its DWARF has 64-bit addresses");
	need_programs("gcc");
	write_shared_code();
	run_shell("gcc -shared -nostdlib a.s");
	program = program__open("a.out", true);
	CHECK_STR(function_at(&program, 0), "outer");
	CHECK_STR(function_at(&program, 1), "nested");
	CHECK_STR(function_at(&program, 0), "outer");
	program__close(&program);
}

TEST(dwarf_span_map, "dwarf: a span map equals an array that has a value for each address")
{
	for (int round = 0; round < 200; round++) {
		struct span_map map __cleanup(span_map__exit) = {};
		u64 highest[128] = {};

		for (u64 batch = 0; batch < 3; batch++) {
			for (u64 nr = test__random(20); nr; nr--) {
				u64 start = test__random(100), end = start + test__random(28),
				    value = 1 + test__random(9);

				span_map__add(&map, start, end, value);
				for (u64 address = start; address < end; address++)
					highest[address] = max(highest[address], value);
			}
			span_map__finish(&map);
			for (u64 address = 0; address < ARRAY_SIZE(highest); address++) {
				u64 value = 0;

				CHECK_EQ(span_map__find(&map, address, &value), highest[address] != 0);
				CHECK_EQ(value, highest[address]);
			}
		}
	}
}
