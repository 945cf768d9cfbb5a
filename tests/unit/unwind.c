// SPDX-License-Identifier: GPL-2.0
/* Walks over made-up dumps: with shortcuts against without, and out of a stub with both unwinders. */
#include <sys/mman.h>

#include "lib/file.h"
#include "tests/unit/symbol-fixture.h"
#include "util/unwind/libunwind.h"

#define BASE 0x10000000
#define DUMP_WORDS 256
#define NR_ADDRESSES 400
#define NR_WALKS 10000
#define SIGNATURE (UINT64_C(0x5a) << 48)

/* A process with one file mapped, whose code lies from text_start to text_end. */
struct process {
	const struct arch *arch;
	struct fixture fixture;
	struct frames frames;
	struct maps *maps;
	struct return_slots slots;
	u64 text_start, text_end;
};

static u64 section_start(const char *path, const char *name, u64 *end)
{
	Elf *elf = open_elf(path);
	GElf_Shdr header;

	find_section(elf, name, &header);
	elf_end(elf);
	*end = BASE + header.sh_offset + header.sh_size;
	return BASE + header.sh_offset;
}

static void process__init(struct process *process, const struct arch *arch, const char *path)
{
	char *whole_path __free = realpath(path, NULL);
	struct mmap_record mmap = { .start = BASE, .len = BASE, .prot = PROT_EXEC, .path = whole_path };
	struct map *map __cleanup(map__putp) = NULL;

	*process = (struct process){ .arch = arch, .maps = maps__new() };
	frames__init(&process->frames);
	map = map__new(&mmap, object__get(fixture__map(&process->fixture, mmap)));
	maps__insert(process->maps, map);
	process->text_start = section_start(path, ".text", &process->text_end);
}

static void process__exit(struct process *process)
{
	frames__exit(&process->frames);
	maps__put(process->maps);
	fixture__exit(&process->fixture);
}

static struct walk process__walk(struct process *process, const u64 *dump, u64 start, u64 pc, u32_vec *ids)
{
	struct walk walk = {
		.state = { process->arch, .dump = (const u8 *)dump, .dump_start = start },
		.slots = &process->slots,
		.frames = &process->frames,
		.maps = process->maps,
		.ids = ids,
		.max_frames = UNWIND_MAX_FRAMES,
	};

	walk.state.dump_size = DUMP_WORDS * sizeof(u64);
	unwind_state__set(&walk.state, process->arch->pc, pc);
	unwind_state__set(&walk.state, process->arch->sp, start);
	return walk;
}

/* Mostly what a stack holds: return addresses, and pointers into itself. */
static u64 random_word(const struct process *process, const u64 *addresses, u64 near)
{
	u64 choice = test__random(100);

	if (choice < 60)
		return addresses[test__random(NR_ADDRESSES)] |
		       (choice % 2 ? SIGNATURE & ~process->arch->code_address_mask : 0);
	if (choice < 97)
		return near + (test__random(24) - 4) * sizeof(u64);
	return choice == 97 ? test__random(UINT64_MAX) : 0;
}

static void check_shortcuts(const struct arch *arch, const char *path)
{
	struct process process __cleanup(process__exit);
	struct rules rules __cleanup(rules__exit) = {};
	u64 addresses[NR_ADDRESSES], dump[DUMP_WORDS], nr_by_end[NR_STACK_ENDS] = {}, nr_deep = 0;

	process__init(&process, arch, path);
	array__for_each(address, addresses)
		*address = process.text_start + test__random(process.text_end - process.text_start);

	for (int i = 0; i < NR_WALKS; i++) {
		static const u64 starts[] = { 0x7ffc0000, 0x7ffc0003, 0, -(u64)sizeof(dump),
					      -(u64)sizeof(dump) / 2 };
		u32_vec ids __cleanup(vec__exit) = {}, plain_ids __cleanup(vec__exit) = {};
		u64 start = starts[test__random(ARRAY_SIZE(starts))];
		struct walk walk = process__walk(&process, dump, start, addresses[test__random(NR_ADDRESSES)],
						 &ids),
			    twin;
		enum stack_end end;

		array__for_each(word, dump)
			*word = random_word(&process, addresses, start + (word - dump) * sizeof(u64));
		for (int reg = 0; reg < arch->pc; reg++) {
			if (reg != arch->sp && test__random(20))
				unwind_state__set(&walk.state, reg, random_word(&process, addresses, start));
		}
		walk.state.dump_size -= test__random(2) ? test__random(sizeof(dump)) : 0;
		walk.max_frames = test__random(4) ? 1000 : test__random(6);
		twin = walk;
		twin.ids = &plain_ids;
		twin.ignores_shortcuts = true;

		end = walk__by_rules(&walk, &rules);
		CHECK_EQ(end, walk__by_rules(&twin, &rules));
		CHECK_EQ(ids.nr, plain_ids.nr);
		CHECK(!ids.nr || !memcmp(ids.at, plain_ids.at, ids.nr * sizeof(*ids.at)));
		nr_by_end[end]++;
		nr_deep += ids.nr > 3;
	}
	CHECK(nr_deep > NR_WALKS / 100);
	CHECK(nr_by_end[STACK_COMPLETE] && nr_by_end[STACK_AT_LIMIT] && nr_by_end[STACK_DUMP_TOO_SHORT]);
}

static void put_random_oddity(struct outbuf *text, const struct arch *arch, int return_reg)
{
	int saved = __builtin_ctzll(arch->callee_saved);
	const int regs[] = { return_reg, arch->fp, arch->sp, saved };
	int reg = regs[test__random(ARRAY_SIZE(regs))], other = regs[test__random(ARRAY_SIZE(regs))];

	switch (test__random(8)) {
	case 0:
		return outbuf__printf(text, ".cfi_offset %d, %d\n", reg, 8 * ((int)test__random(12) - 8));
	case 1:
		return outbuf__printf(text, ".cfi_offset %d, -40000\n", reg);
	case 2:
		return outbuf__printf(text, ".cfi_register %d, %d\n", reg, other);
	case 3:
		return outbuf__printf(text, ".cfi_undefined %d\n", reg);
	case 4:
		return outbuf__printf(text, ".cfi_same_value %d\n", reg);
	case 5:
		return outbuf__printf(text, ".cfi_def_cfa %d, %d\n", reg, 8 * (int)test__random(4));
	case 6:
		return outbuf__printf(text, ".cfi_return_column %d\n", reg);
	default:
		return outbuf__puts(text, ".cfi_signal_frame\n");
	}
}

/* Functions with ordinary frames, of which some have rules that no compiler writes, and some have none. */
static void write_random_tables(const struct arch *arch, const char *path)
{
	int return_reg = arch->link == NO_DWARF_REG ? arch->pc : arch->link;
	struct outbuf text __outbuf = {};

	for (int i = 0; i < NR_ADDRESSES; i++) {
		outbuf__printf(&text, ".cfi_startproc\n.cfi_def_cfa %d, %d\n.cfi_offset %d, -8\n",
			       test__random(6) ? arch->sp : arch->fp, 8 + 8 * (int)test__random(6),
			       return_reg);
		if (test__random(2))
			outbuf__printf(&text, ".cfi_offset %d, -16\n", arch->fp);
		while (!test__random(4))
			put_random_oddity(&text, arch, return_reg);
		outbuf__printf(&text, ".skip 16\n.cfi_endproc\n.skip %d\n", test__random(10) ? 0 : 16);
	}
	test__write_text(path, outbuf__str(&text));
}

TEST(unwind_shortcuts_real, "unwind: shortcuts change no stack, on random dumps over perf's own tables")
{
	if (!arch__of_host() || arch__of_host()->word_size != sizeof(u64))
		test__skip("only 64-bit code has shortcuts");
	check_shortcuts(arch__of_host(), "/proc/self/exe");
}

TEST(unwind_shortcuts_odd, "unwind: shortcuts change no stack, on random tables for x86-64 and arm64")
{
	need_programs("clang ld.lld");
	write_random_tables(&arch_x86_64, "x86.s");
	write_random_tables(&arch_arm64, "arm.s");
	run_shell("clang -target x86_64-linux-gnu -c x86.s && ld.lld -shared x86.o -o x86 && "
		  "clang -target aarch64-linux-gnu -c arm.s && ld.lld -shared arm.o -o arm");
	check_shortcuts(&arch_x86_64, "x86");
	check_shortcuts(&arch_arm64, "arm");
}

/* The first function ends with its call, so its return address lies in the second, which is the outermost. */
static const char stub_program[] = ".section .plt, \"ax\"\n.skip 16\n.text\n"
				   ".cfi_startproc\n.cfi_def_cfa_offset 16\n.skip 16\n.cfi_endproc\n"
				   ".cfi_startproc\n.cfi_undefined 16\n.skip 16\n.cfi_endproc\n";

TEST(unwind_stub, "unwind: both unwinders leave a PLT stub that has no tables")
{
	struct process process __cleanup(process__exit) = {};
	struct rules rules __cleanup(rules__exit) = {};
	u64 dump[DUMP_WORDS] = {}, stub, stub_end;
	struct libunwind *libunwind = NULL;

	if (arch__of_host() != &arch_x86_64 || error__discard(libunwind__new(&arch_x86_64, &libunwind)))
		test__skip("needs libunwind, on x86-64");
	need_programs("gcc");
	test__write_text("stub.s", stub_program);
	run_shell("gcc -shared -nostdlib stub.s");
	process__init(&process, &arch_x86_64, "a.out");
	stub = section_start("a.out", ".plt", &stub_end);
	dump[0] = process.text_start + 16;
	dump[2] = process.text_start + 20;

	for (int is_ours = 0; is_ours <= 1; is_ours++) {
		u32_vec ids __cleanup(vec__exit) = {};
		struct walk walk = process__walk(&process, dump, 0x7ffc0000, stub, &ids);

		unwind_state__set(&walk.state, arch_x86_64.fp, 1);
		CHECK_EQ(is_ours ? walk__by_rules(&walk, &rules) : walk__by_libunwind(&walk, libunwind),
			 STACK_COMPLETE);
		CHECK_EQ(ids.nr, 3);
		CHECK_EQ(frames__frame(&process.frames, ids.at[1])->address, dump[0]);
		CHECK_EQ(frames__frame(&process.frames, ids.at[2])->address, dump[2]);
	}
	libunwind__delete(libunwind);
}
