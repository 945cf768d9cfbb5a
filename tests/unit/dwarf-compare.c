// SPDX-License-Identifier: GPL-2.0
/* Every address of programs built in many ways, against libdw and addr2line. */
#include "lib/outbuf.h"
#include "lib/text.h"
#include "tests/test.h"
#include "tests/unit/dwarf-program.h"

/*
 * GNU addr2line 2.40 cannot read split units, misses the inlined calls that clang gives indexed ranges, and
 * starts each sequence of a DWARF 5 line table in the wrong file. libdw 0.188 cannot read zstd.
 */
enum dwarf_reader { LIBDW = 1, GNU = 2, LLVM = 4 };

#define FOREIGN " -fPIC -shared -nostdlib -fuse-ld=lld"

struct build {
	const char *command; /* makes a.out */
	unsigned int readers;
};

static void check_chain(const struct program *program, u64 address, const struct source_chain *theirs,
			bool is_tool)
{
	const struct source_chain *ours = debug_info__find(program->info, address, DETAIL_LINES);
	const struct source_chain *names = debug_info__find(program->info, address, DETAIL_INLINES);
	struct outbuf got __cleanup(outbuf__exit) = {}, expected __cleanup(outbuf__exit) = {};

	/* The tools make a frame from the symbol table alone. */
	if (!ours && is_tool && theirs->nr == 1 && !theirs->at[0].line)
		return;
	if (!ours || !theirs || ours->nr != theirs->nr) {
		if (ours || theirs)
			test__fail(__FILE__, __LINE__, "%#" PRIx64 " has %u frames, not %u", address,
				   ours ? ours->nr : 0, theirs ? theirs->nr : 0);
		return;
	}
	for (u32 i = 0; i < ours->nr; i++) {
		const struct source_frame *our = &ours->at[i], *their = &theirs->at[i];
		const char *function = their->function;

		/* They do not add the place of a lambda. */
		if (function && our->function && strchr(our->function, '@') &&
		    text__starts_with(our->function, function))
			function = our->function;

		/* They also put a symbol's name in place of the function's, even of an inlined one. */
		if (is_tool && function &&
		    (!our->function || program__has_symbol(program, function, address)))
			function = our->function;
		outbuf__printf(&got, "%#" PRIx64 " %s %s:%u\n", address, our->function ?: "??",
			       our->file ?: "??", our->line);
		outbuf__printf(&expected, "%#" PRIx64 " %s %s:%u\n", address, function ?: "??",
			       their->file ?: "??", their->line);
		CHECK(our->function == (names ? names->at[i].function : NULL));
	}
	CHECK_STR(outbuf__str(&got), outbuf__str(&expected));
}

static void check_answers(const struct program *program, const struct source_chain **answers, bool is_tool)
{
	u32 deepest = 0;

	for (u64 address = program->text_start; address < program->text_end; address++) {
		const struct source_chain *theirs = answers[address - program->text_start];

		check_chain(program, address, theirs, is_tool);
		deepest = max(deepest, theirs ? theirs->nr : 0);
	}
	CHECK(deepest >= 3);
	CHECK(!debug_info__is_damaged(program->info));
}

/* Goes backwards, so that units are inflated again from checkpoints. */
static void check_streamed(const struct program *program)
{
	struct debug_info_config config = { .path = program->path, .max_resident_info = 1 };
	struct program streamed = *program;

	/* objcopy knows only this machine's files, and leaves a section alone that would not shrink. */
	if (!shell_succeeds("objcopy --decompress-debug-sections a.out packed"))
		return;
	run_shell("objcopy --compress-debug-sections=zlib packed");
	streamed.info = debug_info__new(open_elf("packed"), open_elf("shared.dwz"), &config);
	CHECK(streamed.info);
	CHECK(debug_info__is_streamed(streamed.info) ||
	      !shell_succeeds("readelf -SW packed | grep -q 'debug_info .* C '"));
	for (u64 address = program->text_end; address-- > program->text_start;)
		check_chain(&streamed, address, debug_info__find(program->info, address, DETAIL_LINES),
			    false);
	CHECK(!debug_info__is_damaged(streamed.info));
	debug_info__delete(streamed.info);
}

static void check_build(const struct build *build)
{
	struct arena arena __cleanup(arena__exit) = {};
	struct program program;

	run_shell(build->command);
	program = program__open("a.out", false);
	if (build->readers & LIBDW)
		check_answers(&program, program__ask_libdw(&program, &arena), false);
	if (build->readers & GNU)
		check_answers(&program, program__ask_tool(&program, "addr2line", &arena), true);
	if (build->readers & LLVM)
		check_answers(&program, program__ask_tool(&program, "llvm-addr2line", &arena), true);
	check_streamed(&program);
	program__close(&program);
}

#define TEST_BUILDS(name, description, programs, ...)                 \
	TEST(name, description)                                       \
	{                                                             \
		static const struct build builds[] = { __VA_ARGS__ }; \
                                                                      \
		need_programs(programs);                              \
		array__for_each(build, builds)                        \
			check_build(build);                           \
	}

/* clang-format off */
TEST_BUILDS(dwarf_gcc, "dwarf: C by gcc, in every version", "gcc addr2line",
	{ "gcc -O2 -gdwarf-2" C_SOURCES, LIBDW | GNU },
	{ "gcc -O2 -gdwarf-3" C_SOURCES, LIBDW | GNU },
	{ "gcc -O2 -gdwarf-4" C_SOURCES, LIBDW | GNU },
	{ "gcc -O2 -gdwarf-5" C_SOURCES, LIBDW },
	{ "gcc -O2 -gdwarf-5 -gdwarf64 -no-pie" C_SOURCES, LIBDW })

TEST_BUILDS(dwarf_gxx, "dwarf: C++ by gcc", "g++ addr2line",
	{ "g++ -O2 -gdwarf-3" CXX_SOURCES, LIBDW | GNU },
	{ "g++ -O2 -gdwarf-4" CXX_SOURCES, LIBDW | GNU },
	{ "g++ -O2 -gdwarf-5 -fdebug-types-section" CXX_SOURCES, LIBDW })

TEST_BUILDS(dwarf_clang, "dwarf: C and C++ by clang, alone and linked with gcc's", "clang clang++ gcc addr2line",
	{ "clang -O2 -gdwarf-4" C_SOURCES, LIBDW | GNU },
	{ "clang -O2 -gdwarf-5 -ffunction-sections" C_SOURCES, LIBDW },
	{ "clang++ -O2 -gdwarf-4" CXX_SOURCES, LIBDW | GNU },
	{ "clang++ -O2 -gdwarf-5" CXX_SOURCES, LIBDW },
	{ "clang -O2 -g -c" C_SOURCES "&& gcc -O2 -g inlines.o \"$PERF_TESTS\"/programs/inlines-text.c", LIBDW })

TEST_BUILDS(dwarf_llvm, "dwarf: version 5 equals llvm-addr2line", "g++ clang++ llvm-addr2line",
	{ "g++ -O2 -gdwarf-5" CXX_SOURCES, LLVM },
	{ "clang++ -O2 -gdwarf-5" CXX_SOURCES, LLVM })

TEST_BUILDS(dwarf_lto, "dwarf: references across units, after LTO", "g++ clang++ ld.lld addr2line",
	{ "g++ -O2 -gdwarf-4 -flto" CXX_SOURCES, LIBDW | GNU },
	{ "clang++ -O2 -gdwarf-5 -flto -fuse-ld=lld" CXX_SOURCES, LIBDW })

TEST_BUILDS(dwarf_foreign, "dwarf: 32-bit and big-endian files", "clang ld.lld",
	{ "clang -O2 -gdwarf-4 -target i386-linux" FOREIGN C_SOURCES, LIBDW },
	{ "clang -O2 -gdwarf-5 -target aarch64_be-linux" FOREIGN C_SOURCES, LIBDW })

TEST_BUILDS(dwarf_zlib, "dwarf: sections compressed with zlib", "gcc objcopy addr2line",
	{ "gcc -O2 -gdwarf-4 -gz" C_SOURCES, LIBDW | GNU },
	{ "objcopy --compress-debug-sections=zlib-gnu a.out", LIBDW | GNU })

TEST_BUILDS(dwarf_dwz, "dwarf: parts that dwz moved to other units and to a shared file", "g++ dwz",
	{ "g++ -O2 -g -o plain" CXX_SOURCES "&& dwz -o a.out plain", LIBDW },
	{ "cp plain a.out && cp plain twin && dwz -m \"$PWD/shared.dwz\" a.out twin && test -s shared.dwz", LIBDW })

TEST_BUILDS(dwarf_split, "dwarf: split units", "g++ clang++",
	{ "g++ -O2 -gdwarf-4 -gsplit-dwarf" CXX_SOURCES, LIBDW },
	{ "g++ -O2 -gdwarf-5 -gsplit-dwarf" CXX_SOURCES, LIBDW },
	{ "clang++ -O2 -gdwarf-4 -gsplit-dwarf -c" CXX_SOURCES "&& clang++ inlines.o inlines-text.o", LIBDW },
	{ "clang++ -O2 -gdwarf-5 -gsplit-dwarf -c" CXX_SOURCES "&& clang++ inlines.o inlines-text.o", LIBDW })
/* clang-format on */

/* The program a.out must have the answers that libdw has for `plain`, whose code is the same. */
static void check_against_plain(void)
{
	struct program plain = program__open("plain", false), program = program__open("a.out", false);
	struct arena arena __cleanup(arena__exit) = {};

	CHECK_EQ(program.text_start, plain.text_start);
	CHECK_EQ(program.text_end, plain.text_end);
	check_answers(&program, program__ask_libdw(&plain, &arena), false);
	program__close(&plain);
	program__close(&program);
}

TEST(dwarf_zstd, "dwarf: sections compressed with zstd")
{
	need_programs("gcc objcopy");
	if (!shell_succeeds("objcopy --help | grep -q zstd"))
		test__skip("objcopy cannot compress with zstd");
	run_shell("gcc -O2 -g -o plain" C_SOURCES "&& objcopy --compress-debug-sections=zstd plain a.out");
	check_against_plain();
}

TEST(dwarf_discarded, "dwarf: a function that the linker discarded claims no address")
{
	static const char *const compilers[] = { "gcc -gdwarf-4", "gcc -gdwarf-5",
						 "clang -gdwarf-5 -fuse-ld=lld",
						 "clang -gdwarf-4 -fuse-ld=mold" };

	need_programs("gcc clang ld.lld mold");
	array__for_each(compiler, compilers) {
		char *command __free =
			xasprintf("build() { %s -O2 -ffunction-sections -Wl,--gc-sections" C_SOURCES
				  "\"$@\"; }; build -o plain && build -DWITH_UNUSED",
				  *compiler);

		run_shell(command);
		check_against_plain();
	}
}
