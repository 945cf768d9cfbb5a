// SPDX-License-Identifier: GPL-2.0
/* Kernel modules, kcore and the index of kallsyms, with stand-ins for what only a guest has. */
#include "lib/file.h"
#include "tests/fake.h"
#include "tests/unit/symbol-fixture.h"
#include "util/record/kcore-dir.h"
#include "util/symbol/kallsyms-index.h"
#include "util/symbol/kernel-code.h"

#define TEXT UINT64_C(0xffffffff81000000)
#define MODULE UINT64_C(0xffffffffc0010000)

static void fake__kernel_mmap(struct fake *fake, const char *path, u64 start, u64 len)
{
	struct mmap_record mmap = {
		.pid = -1, .cpumode = PERF_RECORD_MISC_KERNEL, .path = path, .start = start, .len = len
	};
	struct sample id = fake__next_sample(fake, -1, 0);

	mmap_record__put(&mmap, &id, &fake->records);
}

TEST(modules_overlap, "modules: whose sizes overlap each keep their samples, in any order")
{
	static const char *const names[] = { "[kvm]", "[ext4]", "[fat]" };
	static const u8 orders[][3] = { { 0, 1, 2 }, { 0, 2, 1 }, { 1, 0, 2 },
					{ 1, 2, 0 }, { 2, 0, 1 }, { 2, 1, 0 } };

	/* As on Linux 7.2: the code of all three is packed together, and their data lies far off. */
	test__write_text("list",
			 "ffffffff81000000 T _text\n"
			 "ffffffffc0010000 t kvm_last\t[kvm]\nffffffffc0800000 d kvm_data\t[kvm]\n"
			 "ffffffffc0020000 t ext4_first\t[ext4]\nffffffffc0030000 t fat_first\t[fat]\n");
	test__write_text("expected",
			 "kvm_last ([kvm])\n[unknown] ([kvm])\next4_first ([ext4])\nfat_first ([fat])\n");
	array__for_each(order, orders) {
		struct fake fake __cleanup(fake__exit) = {};
		static const u64 offsets[] = { 0x10, 0xf000, 0x10010, 0x20010 };

		fake__add_event(&fake, "cpu-clock", 0);
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			fake__kernel_mmap(&fake, names[(*order)[i]], MODULE + (*order)[i] * 64 * KB,
					  MB >> (*order)[i]);
		array__for_each(offset, offsets) {
			struct sample sample = fake__next_sample(&fake, 1, 1);

			sample.ip = MODULE + *offset;
			sample.cpumode = PERF_RECORD_MISC_KERNEL;
			sample__put_record(&sample, &fake.records);
		}
		fake__write(&fake, "perf.data");
		run_shell(
			"\"$PERF\" script -i perf.data --kallsyms list -F ip,sym,dso | awk '{ print $2, $3 }' | diff expected -");
	}
}

TEST(kernel_init_code, "modules: the kernel's init code has names, and the modules' area is not the kernel's")
{
	static const u64 addresses[] = { 0xffffffffbe000010, 0xffffffffbf800010, MODULE };
	struct fake fake __cleanup(fake__exit) = {};

	test__write_text("list", "ffffffffbe000000 T _text\nffffffffbf000000 T _etext\n"
				 "ffffffffbf800000 T start_kernel\nffffffffbf801000 T _einittext\n");
	test__write_text(
		"expected",
		"_text ([kernel.kallsyms])\nstart_kernel ([kernel.kallsyms])\n[unknown] ([unknown])\n");
	fake__add_event(&fake, "cpu-clock", 0);
	fake__kernel_mmap(&fake, KERNEL_NAME, 0xffffffffbe000000, 16 * MB);
	array__for_each(address, addresses) {
		struct sample sample = fake__next_sample(&fake, 1, 1);

		sample.ip = *address;
		sample.cpumode = PERF_RECORD_MISC_KERNEL;
		sample__put_record(&sample, &fake.records);
	}
	fake__write(&fake, "perf.data");
	run_shell(
		"\"$PERF\" script -i perf.data --kallsyms list -F ip,sym,dso | awk '{ print $2, $3 }' | diff expected -");
}

#define MODULE_SOURCE                                                                                    \
	"static inline __attribute__((always_inline)) int inner(volatile int *p) { return *p * 7; }\n"   \
	"__attribute__((section(\".init.text\"))) int setup(volatile int *p) { return *p + *p + *p; }\n" \
	"__attribute__((section(\".text.a\"), aligned(64))) int first(int n) { return n; }\n"            \
	"__attribute__((section(\".text.b\"), aligned(64))) int second(volatile int *p) { return inner(p); }\n"

#define INSTALLED "root/lib/modules/9.9"

/* `second` lies `distance` bytes into the module, and begins with the code of `inner`. */
static void check_module_lines(const char *kallsyms, u64 distance)
{
	struct fixture fixture __fixture = { .config = { .symfs = "root", .kallsyms = kallsyms } };
	const struct source_chain *chain;
	struct object *module;

	objects__set_kernel_release(fixture__objects(&fixture), "9.9");
	module = fixture__map(&fixture, (struct mmap_record){ .cpumode = PERF_RECORD_MISC_KERNEL,
							      .path = "[my_fs]",
							      .start = MODULE,
							      .len = MB,
							      .build_id = id_of("built.ko") });
	CHECK_STR(name_at(module, MODULE + distance), "second");
	chain = object__find_source(module, MODULE + distance, DETAIL_LINES);
	CHECK(chain && chain->nr == 2);
	CHECK_STR(chain->at[0].function, "inner");
	CHECK_EQ(chain->at[0].line, 1);
	CHECK_STR(chain->at[1].function, "second");
	CHECK_STR(path__basename(chain->at[1].file), "module.c");
	CHECK_EQ(chain->at[1].line, 4);
	CHECK_STR(object__find_source(module, MODULE, DETAIL_INLINES)->at[0].function, "first");
	CHECK_STR(outbuf__str(&fixture.warnings), "");
}

TEST(modules_lines, "modules: have lines and inlined functions, compressed or with a separate debug file")
{
	static const char *const installs[][3] = {
		{ "-gdwarf-5", "my-fs.ko.xz", "xz <built.ko >$file" },
		{ "-gdwarf-4 -gz", "my_fs.ko.zst", "zstd <built.ko >$file" },
		{ "-g", "my-fs.ko.xz",
		  "strip -g built.ko -o bare && xz <bare >$file && cp built.ko $debug/my-fs.ko" },
		{ "-g", "my-fs.ko",
		  "objcopy --only-keep-debug --compress-debug-sections built.ko $debug/my-fs.ko.debug" },
	};

	need_programs("gcc ld strip objcopy xz zstd");
	test__write_text("module.c", MODULE_SOURCE);
	test__write_text("list", "ffffffffc0010000 t first\t[my_fs]\nffffffffc0010400 t second\t[my_fs]\n");
	array__for_each(install, installs) {
		char *command __free = xasprintf(
			"rm -rf root && debug=root/usr/lib/debug/lib/modules/9.9/fs && mkdir -p " INSTALLED
			"/fs $debug && "
			"gcc -O2 -fcf-protection=none -fno-toplevel-reorder %s -c module.c && ld -r --build-id module.o -o built.ko && "
			"printf 'a.ko:\\nfs/%s: a.ko\\n' >" INSTALLED "/modules.dep && file=" INSTALLED
			"/fs/%s && %s",
			(*install)[0], (*install)[1], (*install)[1], (*install)[2]);

		run_shell(command);
		check_module_lines(NULL, 64);
		check_module_lines("list", 0x400);
	}
}

TEST(kcore_copy, "kcore: a recording's copy has the code of the kernel and its modules, and not their data")
{
	struct fixture fixture __fixture = {};
	struct object *kernel, *module;
	char bytes[7] = "";
	size_t available;
	GElf_Ehdr header;
	bool has_moved;

	need_programs("gcc");
	test__write_text(
		"image.s",
		".text\n.ascii \"kernel\"\n.skip 16384\n.section .module, \"ax\"\n.ascii \"module\"\n"
		".section .private, \"aw\"\n.ascii \"secret\"\n");
	test__write_text(
		"proc/kallsyms",
		"ffffffff81000000 T _text\nffffffff81004000 T _etext\nffffffffa0000000 t freed_init_code\n"
		"ffffffffa0000004 D secret\nffffffffc0010000 t first\t[fat]\n");
	test__write_text("proc/modules", "fat 4096 0 - Live 0xffffffffc0010000\n");
	test__write_text("out", "records");
	run_shell(
		"gcc -nostdlib -static image.s -o proc/kcore -Wl,-e,0,--build-id=none,-Ttext=0xffffffff81000000 "
		"-Wl,--section-start=.module=0xffffffffc0010000,--section-start=.private=0xffffffffa0000000");
	CHECK_OK(kcore_dir__add("out", "proc"));
	run_shell(
		"grep -qx records out/data && cmp proc/kallsyms out/kcore_dir/kallsyms && "
		"cmp proc/modules out/kcore_dir/modules && grep -q secret proc/kcore && ! grep -q secret out/kcore_dir/kcore");

	objects__set_recording_path(fixture__objects(&fixture), "out");
	kernel = fixture__map_kernel(&fixture, KERNEL_NAME "_text", TEXT);
	module = fixture__map_kernel(&fixture, "[fat]", MODULE);
	CHECK(object__read_running_code(module, MODULE, bytes, 6, &header));
	CHECK_STR(bytes, "module");
	CHECK(!object__read_running_code(module, MODULE + 1, bytes, 6, &header));
	CHECK(!memcmp(object__bytes(kernel, TEXT, &available), "kernel", 6));
	CHECK_STR(object__find_kernel_symbol(module, TEXT + 1)->name, "_text");
	CHECK_STR(object__find_kernel_symbol(kernel, MODULE)->name, "first");

	/* The directory is kept like a file, and the next recording replaces it in turn. */
	CHECK_OK(kcore_dir__make_way("out", &has_moved));
	run_shell("test ! -e out && test -s out.old/kcore_dir/kcore && echo next >out");
	CHECK_OK(kcore_dir__make_way("out", &has_moved));
	kcore_dir__restore("out");
	run_shell("grep -qx next out && test ! -e out.old");

	/* A copy that fails loses nothing. */
	CHECK(error__discard(kcore_dir__add("out", "absent")));
	run_shell("grep -qx next out && test \"$(echo out*)\" = out");
}

static u64 write_random_kallsyms(void)
{
	struct outbuf text __outbuf = {};
	u64 address = TEXT;

	for (int i = 0; i < 3000; i++) {
		address += test__random(3) ? test__random(40) : 0;
		outbuf__printf(&text, "%" PRIx64 " %c %.*sname%d\n", address, "TtWDrrA"[test__random(7)],
			       (int)test__random(3), "__", i);
	}
	for (int i = 0; i < 300; i++)
		outbuf__printf(&text, "%" PRIx64 " t in_module%d\t[m%d]\n", MODULE + test__random(MB), i,
			       i / 100);
	test__write_text("list", outbuf__str(&text));
	return address;
}

TEST(kallsyms_index, "kallsyms: parsed in parts, it gives the answers of the whole list")
{
	struct kallsyms_index index __cleanup(kallsyms_index__exit) = {};
	struct kallsyms whole __cleanup(kallsyms__exit) = {};
	u64 end = write_random_kallsyms();

	CHECK_OK(kallsyms__read(&whole, "list"));
	CHECK_OK(kallsyms_index__read(&index, "list", true));
	CHECK(index.parts.nr > 10);
	for (u64 address = TEXT - 10; address < end + 3 * 4096; address++) {
		const struct symbol_table *part = kallsyms_index__core_at(&index, address);
		const struct symbol_entry *got = symbol_table__find(part, address),
					  *expected = symbol_table__find(&whole.core, address);

		CHECK_EQ(!got, !expected);
		if (!got || !expected)
			continue;
		CHECK_EQ(got->start, expected->start);
		CHECK_EQ(got->size, expected->size);
		CHECK_STR(symbol_table__best_name(part, got, false),
			  symbol_table__best_name(&whole.core, expected, false));
	}
	CHECK_EQ(kallsyms_index__find_module(&index, "[m0]")->entries.nr, 100);
	CHECK_EQ(kallsyms_index__find_module(&index, "[m2]")->entries.nr, 100);
}
