// SPDX-License-Identifier: GPL-2.0
#include "lib/file.h"
#include "lib/text.h"
#include "tests/unit/symbol-fixture.h"
#include "util/symbol/elf-file.h"

#define COMPILE "gcc -g \"$PERF_TESTS\"/programs/symbols.c -o app -Wl,--build-id "

static void build(const char *flags, const char *afterwards)
{
	char *command __free = xasprintf(COMPILE "%s && ./app >offsets && %s", flags, afterwards);

	need_programs("gcc objcopy objdump");
	run_shell(command);
}

/* The file has lines of "name offset". */
static void check_names(struct object *object, const char *path)
{
	string_vec words __cleanup(string_vec__exit) = {};
	char *text __free = file__read_text("%s", path);

	text__split(text, " \n", &words);
	CHECK(words.nr);
	for (size_t i = 0; i + 1 < words.nr; i += 2) {
		u64 offset;

		CHECK(text__to_u64(words.at[i + 1], &offset));
		CHECK_STR(name_at(object, offset + 1), words.at[i]);
		CHECK_EQ(object__find_symbol(object, offset)->start, offset);
	}
}

static void check_app(const char *symfs, bool has_lines)
{
	struct fixture fixture __fixture = { .config.symfs = symfs };
	struct object *app = symfs ? fixture__map(&fixture, (struct mmap_record){ .path = "/app" }) :
				     fixture__map_file(&fixture, "app", NULL);
	struct lookup lookups[2] = { { app }, { app } };

	object__prefetch(app, DETAIL_LINES);
	check_names(app, "offsets");
	CHECK_EQ(object__trouble(app), OBJECT_FINE);

	lookups[0].offset = offset_of(app, "__function");
	lookups__resolve(lookups, ARRAY_SIZE(lookups), DETAIL_LINES);
	CHECK_STR(lookups[0].symbol->name, "function");
	CHECK(!lookups[1].symbol);
	CHECK_EQ(!!lookups[0].source, has_lines);
	if (has_lines)
		CHECK_STR(path__basename(lookups[0].source->at[0].file), "symbols.c");
	CHECK_STR(outbuf__str(&fixture.warnings), "");
}

static void check_stubs(const char *name)
{
	struct fixture fixture __fixture = {};
	char *command __free = xasprintf(
		"objdump -dF %s | sed -n 's/^[0-9a-f]* <\\([a-z_]*@plt\\)> (File Offset: \\(.*\\)):/\\1 \\2/p' >stubs",
		name);

	run_shell(command);
	check_names(fixture__map_file(&fixture, name, NULL), "stubs");
}

TEST(symbol_linkers, "symbols: offsets as the kernel maps them, from bfd, lld and mold, static and non-PIE")
{
	static const char *const flags[] = { "", "-no-pie", "-static", "-fuse-ld=lld",
					     "-fuse-ld=mold -rdynamic" };

	need_programs("ld.lld mold");
	array__for_each(flag, flags) {
		build(*flag, "true");
		check_app(NULL, true);
	}
}

TEST(symbol_plt, "symbols: x86 PLT stubs have objdump's names")
{
	static const char *const flags[] = { "", "-Wl,-z,now", "-fcf-protection -Wl,-z,ibtplt",
					     "-fuse-ld=lld" };

	need_programs("ld.lld");
	if (!shell_succeeds("test $(uname -m) = x86_64"))
		test__skip("needs x86-64");
	array__for_each(flag, flags) {
		build(*flag, "true");
		check_stubs("app");
	}
	run_shell(
		"echo 'int a(void), b(void); int f(void) { return a() + b(); }' | gcc -m32 -fpic -shared -nostdlib -xc - -o lib32");
	check_stubs("lib32");
}

TEST(symbol_plt_ifunc, "symbols: the stubs that calls lead to are named, for mold and for ifuncs")
{
	static const char *const linkers[] = { "bfd", "lld", "mold", "mold -Wl,-z,now" };

	need_programs("gcc objdump ld.lld mold");
	if (!shell_succeeds("test $(uname -m) = x86_64"))
		test__skip("needs x86-64");
	test__write_text("lib.c", "int a(void); static void *pick(void) { return a; }\n"
				  "static int chosen(void) __attribute__((ifunc(\"pick\")));\n"
				  "int b(void); int f(void) { b(); return chosen(); }\n");
	array__for_each(linker, linkers) {
		char *command __free = xasprintf(
			"gcc -fpic -shared -nostdlib -fuse-ld=%s lib.c -o lib && objdump -dF --disassemble=f lib | "
			"sed -n 's/.*call.*File Offset: \\(.*\\))/\\1/p' >targets && "
			"printf 'b@plt\\nchosen@plt\\n' | paste -d ' ' - targets >stubs",
			*linker);
		struct fixture fixture __fixture = {};

		run_shell(command);
		check_names(fixture__map_file(&fixture, "lib", NULL), "stubs");
	}
}

TEST(symbol_foreign, "symbols: arm64 in either byte order, with its stubs and an ifunc")
{
	static const char *const targets[] = { "aarch64", "aarch64_be" };

	need_programs("clang ld.lld");
	test__write_text("lib.c",
			 "int a(void); static void *pick_chosen(void) { return 0; }\n"
			 "__attribute__((visibility(\"hidden\"), ifunc(\"pick_chosen\"))) int chosen(void);\n"
			 "int f(void) { return a() + chosen(); }\n");
	array__for_each(target, targets) {
		char *command __free = xasprintf(
			"clang --target=%s-linux -fpic -shared -nostdlib -fuse-ld=lld lib.c -o lib", *target);
		struct fixture fixture __fixture = {};
		struct object *lib = fixture__map_file(&fixture, "lib", NULL);

		run_shell(command);
		CHECK_STR(name_at(lib, offset_of(lib, "f") + 4), "f");
		CHECK_STR(name_at(lib, offset_of(lib, "a@plt") + 12), "a@plt");
		CHECK_STR(name_at(lib, offset_of(lib, "pick_chosen@plt")), "pick_chosen@plt");
	}
}

#define SPLIT "objcopy --only-keep-debug --compress-debug-sections app app.debug && strip app"

TEST(symbol_debuglink, "symbols: a debuglink is followed only if the CRC is right")
{
	struct fixture fixture __fixture = {};

	build("-Wl,--build-id=none", SPLIT " && objcopy --add-gnu-debuglink=app.debug app");
	check_app(NULL, true);
	run_shell("echo >>app.debug");
	CHECK_EQ(object__trouble(fixture__map_file(&fixture, "app", NULL)), OBJECT_STRIPPED);
}

TEST(symbol_debug_by_id, "symbols: a compressed debug file is found by build id under --symfs")
{
	build("-Wl,--build-id=0xabcdef0123",
	      SPLIT " && install -D app.debug usr/lib/debug/.build-id/ab/cdef0123.debug");
	check_app(".", true);
}

TEST(symbol_dwz, "symbols: the file that dwz shares is found")
{
	need_programs("dwz");
	build("", "cp app twin && mkdir common && dwz -m common/file -M common/file app twin");
	check_app(NULL, true);
}

TEST(symbol_mini, "symbols: MiniDebugInfo names a stripped program")
{
	need_programs("xz");
	build("", SPLIT
	      " && strip -g app.debug && xz app.debug && objcopy --add-section .gnu_debugdata=app.debug.xz app");
	check_app(NULL, false);
}

TEST(symbol_mismatch, "symbols: a file with another build id is not used, even if that is learnt late")
{
	struct build_id_entry entry = { .id = build_id__from("other", 5) };
	struct fixture fixture __fixture = {};
	struct object *app;
	size_t available;
	u64 offset;

	build("", "true");
	app = fixture__map_file(&fixture, "app", NULL);
	offset = offset_of(app, "main");
	entry.path = app->path;
	objects__expect(fixture.objects, &entry);
	CHECK(fixture__warned_once(&fixture, "/app came late"));
	fixture.warnings.len = 0;
	CHECK(!name_at(app, offset) && !object__bytes(app, offset, &available));
	CHECK_EQ(object__trouble(app), OBJECT_REBUILT);
	CHECK(fixture__warned_once(&fixture, "/app is not the file that was recorded"));
}

TEST(symbol_versions, "symbols: two files at one path are two objects, and the first gets no wrong names")
{
	struct mmap_record mmap = { .path = "/app", .inode = { 8, 1, 100, 1 } };
	struct fixture fixture __fixture = { .config.symfs = "." };
	struct object *first = fixture__map(&fixture, mmap);

	build("", "true");
	CHECK(fixture__map(&fixture, mmap) == first);
	mmap.inode.generation++;
	check_names(fixture__map(&fixture, mmap), "offsets");
	CHECK_EQ(object__trouble(first), OBJECT_REBUILT);
}

TEST(symbol_cache, "symbols: a cached object outlives its original, and no path leads out of the cache")
{
	struct fixture fixture __fixture = {};
	struct build_id id, other = build_id__from("other", 5);
	struct elf_file *file __elf_file = NULL;

	build("-Wl,--build-id=0xabcdef0123", "true");
	id = id_of("app");
	CHECK_OK(elf_file__open("app", &file));
	CHECK_FAILS(build_id_cache__add_elf(fixture__cache(), "/bin/app", file, &other, CACHED_ELF, false),
		    "its build id is not");
	CHECK_OK(build_id_cache__add_elf(fixture__cache(), "/../bin/app", file, &id, CACHED_ELF, false));

	/* Under another path it joins the first folder, and so hides nothing that is there. */
	run_shell("rm .debug/bin/app/abcdef0123/elf");
	CHECK_OK(build_id_cache__add_elf(fixture__cache(), "/opt/app", file, &id, CACHED_ELF, false));
	run_shell(
		"test ! -e bin && test $(readlink .debug/.build-id/ab/cdef0123) = ../../bin/app/abcdef0123");
	run_shell("cmp app .debug/bin/app/abcdef0123/elf && echo gone >app");
	CHECK_OK(build_id_cache__add_elf(fixture__cache(), "/bin/app", file, &id, CACHED_ELF, false));
	check_names(fixture__map_file(&fixture, "app", &id), "offsets");
}

TEST(symbol_damaged_elf, "symbols: a FIFO or a damaged ELF file does no harm")
{
	struct fixture first __fixture = {};
	struct outbuf image __outbuf = {};
	int nr_damaged = 0;

	build("", "mkfifo fifo");
	CHECK_EQ(object__trouble(fixture__map_file(&first, "fifo", NULL)), OBJECT_MISSING);
	CHECK_OK(file__read("app", &image));
	for (int round = 0; round < 400; round++) {
		u8 *copy __free = xmemdup(image.data, image.len);
		struct fixture fixture __fixture = {};
		struct object *object = fixture__map_file(&fixture, "damaged", NULL);

		/* The headers and tables are at the two ends. */
		for (int i = 0; i < 30; i++)
			copy[(image.len - 4 * KB + test__random(6 * KB)) % image.len] = test__random(256);
		test__write_file("damaged", copy, round % 10 ? image.len : test__random(image.len));
		for (u64 offset = 0; offset < image.len; offset += 16) {
			const struct symbol *symbol = object__find_symbol(object, offset);

			CHECK(!symbol || symbol->name);
		}
		nr_damaged += object__trouble(object) == OBJECT_DAMAGED;
	}
	CHECK(nr_damaged);
}

TEST(elf_shared_copy, "symbols: the handles of a large program share its one private copy")
{
	struct elf_file *file __elf_file = NULL;
	char *count __free = xasprintf(
		"test \"$(awk '/memfd:elf/ { nr[$5]++ } END { for (inode in nr) print nr[inode] }' /proc/%d/maps)\" = 2",
		getpid());
	Elf *handle;

	build("", "truncate -s 2M app");
	CHECK_OK(elf_file__open("app", &file));
	handle = elf_file__begin(file);
	run_shell(count);
	elf_end(handle);
}
