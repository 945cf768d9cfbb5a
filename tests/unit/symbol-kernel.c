// SPDX-License-Identifier: GPL-2.0

#include "lib/parallel.h"
#include "tests/unit/symbol-fixture.h"
#include "util/event/abi.h"
#include "util/symbol/listing.h"

#define TEXT UINT64_C(0xffffffff92000000)
#define MODULE UINT64_C(0xffffffffc0010000)

static const char kallsyms[] = "0000000000000000 A per_cpu_start\n"
			       "ffffffff81000000 T _text\n"
			       "ffffffff81000100 T first_alias\n"
			       "ffffffff81000100 t last_alias\n"
			       "ffffffff81000200 W final\n"
			       "ffffffffc0010040 t dm_second\t[dm_mod]\n"
			       "ffffffffc0010000 t dm_first\t[dm_mod]\n";

TEST(symbol_kallsyms, "symbols: a cached kallsyms from another boot is relocated")
{
	struct build_id_entry entry = { -1, PERF_RECORD_MISC_KERNEL, build_id__from("\xab\xcd", 2),
					KERNEL_NAME };
	struct fixture fixture __fixture = {};
	struct object *kernel, *module;

	test__write_text(".debug/.build-id/ab/cd/kallsyms", kallsyms);
	objects__expect(fixture__objects(&fixture), &entry);
	kernel = fixture__map_kernel(&fixture, KERNEL_NAME "_text", TEXT);
	CHECK_STR(kernel->name, KERNEL_NAME);
	CHECK_STR(name_at(kernel, TEXT + 0x1ff), "last_alias");
	CHECK_EQ(object__find_symbol(kernel, TEXT + 0x210)->start, TEXT + 0x200);
	CHECK(!name_at(kernel, TEXT - 1) && !name_at(kernel, TEXT + MB));

	module = fixture__map_kernel(&fixture, "/absent/dm-mod.ko.xz", MODULE);
	CHECK_STR(module->short_name, "[dm_mod]");
	CHECK_STR(name_at(module, MODULE + 0x41), "dm_second");
	CHECK_STR(outbuf__str(&fixture.warnings), "");

	module = fixture__map_kernel(&fixture, "/absent/dm-mod.ko.xz", MODULE + MB);
	CHECK_STR(name_at(module, MODULE + MB + 0x3f), "dm_first");
	CHECK(fixture__warned_once(&fixture, "[dm_mod] are guessed"));
}

TEST(symbol_other_kernel, "symbols: the running kernel does not name another's addresses")
{
	struct fixture fixture __fixture = {};

	objects__set_kernel_release(fixture__objects(&fixture), "0.0.1");
	CHECK_EQ(object__trouble(fixture__map_kernel(&fixture, KERNEL_NAME "_text", TEXT)), OBJECT_MISSING);
}

TEST(symbol_hidden, "symbols: hidden kernel addresses get one warning")
{
	struct fixture fixture __fixture = { .config.kallsyms = "list" };
	struct object *kernel;

	test__write_text("list", "0000000000000000 T _text\n0000000000000000 t other\n");
	kernel = fixture__map_kernel(&fixture, KERNEL_NAME "_text", 0);
	CHECK(!name_at(kernel, TEXT));
	CHECK_EQ(object__trouble(kernel), OBJECT_HIDDEN);
	CHECK(fixture__warned_once(&fixture, "kptr_restrict"));
}

#define KERNEL_SOURCE "echo 'void _text(void) {} void second(void) {}' | gcc -g -xc - "

TEST(symbol_vmlinux, "symbols: a vmlinux is relocated, lines included")
{
	struct fixture fixture __fixture = { .config.vmlinux = "image" };
	struct object *kernel;
	u64 second;

	need_programs("gcc");
	run_shell(KERNEL_SOURCE "-nostdlib -static -Wl,-e,_text -o image");
	kernel = fixture__map_kernel(&fixture, KERNEL_NAME "_text", TEXT);
	CHECK_STR(name_at(kernel, TEXT), "_text");
	second = offset_of(kernel, "second");
	CHECK_STR(object__find_source(kernel, second, DETAIL_LINES)->at[0].function, "second");
}

TEST(symbol_modules, "symbols: modules are read plain and compressed")
{
	static const char *const paths[] = { "/a.ko", "/b.ko.gz", "/c.ko.xz", "/d.ko.zst" };
	struct fixture fixture __fixture = { .config.symfs = "." };

	need_programs("gcc gzip xz zstd");
	run_shell(KERNEL_SOURCE "-c -ffunction-sections -falign-functions=64 -O2 -fno-ipa-icf -o a.ko");
	run_shell("gzip <a.ko >b.ko.gz && xz <a.ko >c.ko.xz && zstd <a.ko >d.ko.zst");
	array__for_each(path, paths)
		CHECK_STR(name_at(fixture__map_kernel(&fixture, *path, MODULE), MODULE + 64), "second");
}

TEST(symbol_ksymbol, "symbols: a ksymbol names its own range")
{
	struct ksymbol_record record = { .start = MODULE, .len = 16, .name = "bpf_prog\n" };
	struct fixture fixture __fixture = {};
	struct object *object __cleanup(object__putp) =
		objects__new_ksymbol(fixture__objects(&fixture), &record);

	CHECK_STR(name_at(object, MODULE + 15), "bpf_prog\\n");
	CHECK(!name_at(object, MODULE + 16));
}

TEST(symbol_vdso, "symbols: the vdso is this process's only if the build id is")
{
	struct mmap_record mmap = { .path = VDSO_NAME };
	struct fixture fixture __fixture = {};
	size_t available;

	build_id__of_running_vdso(&mmap.build_id);
	if (!mmap.build_id.size)
		test__skip("there is no vdso with a build id");
	CHECK(object__bytes(fixture__map(&fixture, mmap), 0, &available));
	CHECK_OK(build_id_cache__add_vdso(fixture__cache()));
	run_shell("test -s .debug/.build-id/*/*/vdso");
	mmap.build_id.bytes[0]++;
	CHECK_EQ(object__trouble(fixture__map(&fixture, mmap)), OBJECT_MISSING);
}

TEST(symbol_damaged_kallsyms, "symbols: a damaged kallsyms yields only symbols that cover the address")
{
	for (int round = 0; round < 500; round++) {
		struct fixture fixture __fixture = { .config.kallsyms = "list" };
		char *copy __free = xstrdup(kallsyms);
		const struct symbol *symbol;

		for (int i = 0; i < 6; i++)
			copy[test__random(strlen(kallsyms))] = "\0\n\r\t [0fT\xff"[test__random(10)];
		test__write_file("list", copy, test__random(sizeof(kallsyms)));
		symbol = object__find_symbol(fixture__map_kernel(&fixture, KERNEL_NAME "_text", TEXT),
					     TEXT + 0x100);
		CHECK(!symbol || TEXT + 0x100 - symbol->start < symbol->end - symbol->start);
		name_at(fixture__map_kernel(&fixture, "[dm_mod]", MODULE), MODULE);
	}
}

static void add_kallsyms(void *context __maybe_unused, size_t i __maybe_unused)
{
	CHECK_OK(build_id_cache__add_kallsyms(fixture__cache()));
}

TEST(symbol_cache_kallsyms, "symbols: racing writers leave one whole kallsyms in the cache")
{
	struct build_id id;

	build_id__of_running_kernel(&id);
	if (!id.size || !kallsyms__shows_addresses("/proc/kallsyms"))
		test__skip("the kernel shows no build id or no addresses");
	setenv("PERF_THREADS", "3", true);
	parallel__for(3, add_kallsyms, NULL);
	run_shell("test $(find .debug ! -type d | wc -l) = 2 && grep -v ']$' /proc/kallsyms >expected");
	run_shell("grep -v ']$' .debug/.build-id/*/*/kallsyms | cmp - expected");
}
