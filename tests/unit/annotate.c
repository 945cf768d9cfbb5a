// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tests/test.h"
#include "util/annotate/annotation.h"
#include "util/hist/diff-method.h"

#define BASE 0x1000

static struct code code_of(u16 machine, const void *bytes, u32 size)
{
	return (struct code){
		.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
					 machine == EM_386 ? ELFCLASS32 : ELFCLASS64, ELFDATA2LSB,
					 EV_CURRENT },
			    .e_machine = machine },
		.bytes = bytes,
		.size = size,
		.address = BASE,
	};
}

static void disassemble_or_skip(struct code *code, const char *objdump)
{
	if (objdump ? error__discard(code__run_objdump(code, objdump, NULL)) :
		      !code__run_capstone(code, NULL))
		test__skip(objdump ? "there is no objdump for this machine" : "needs capstone");
}

static void check_branch(const struct code *code, u32 index, enum flow flow, u64 target)
{
	CHECK(index < code->instructions.nr);
	CHECK_EQ(code->instructions.at[index].flow, flow);
	CHECK_EQ(code->instructions.at[index].referred, target);
}

static void check_arm64(const char *objdump)
{
	/* cbz x0, +12; bl -4; tbnz w1, #3, -8; b.ne +4; blr x2; bic x0, x0, x1; ret */
	static const u8 bytes[] = { 0x60, 0,	0,    0xb4, 0xff, 0xff, 0xff, 0x97, 0xc1, 0xff,
				    0x1f, 0x37, 0x21, 0,    0,	  0x54, 0x40, 0,    0x3f, 0xd6,
				    0,	  0,	0x21, 0x8a, 0xc0, 3,	0x5f, 0xd6 };
	struct code code __cleanup(code__exit) = code_of(EM_AARCH64, bytes, sizeof(bytes));

	disassemble_or_skip(&code, objdump);
	check_branch(&code, 0, FLOW_JUMP, BASE + 12);
	check_branch(&code, 1, FLOW_CALL, BASE);
	check_branch(&code, 2, FLOW_JUMP, BASE);
	check_branch(&code, 3, FLOW_JUMP, BASE + 16);
	check_branch(&code, 4, FLOW_CALL, 0);
	check_branch(&code, 5, FLOW_ONWARD, 0);
	check_branch(&code, 6, FLOW_RETURN, 0);
	CHECK_STR(code.instructions.at[2].operands, "w1, #3, ");
}

TEST(annotate_arm64, "annotate: capstone reads arm64's jumps and calls on any machine")
{
	check_arm64(NULL);
}

TEST(annotate_arm64_objdump, "annotate: llvm-objdump reads arm64's jumps and calls on any machine")
{
	check_arm64("llvm-objdump");
}

TEST(annotate_i386, "annotate: the object's machine decides how bytes are read")
{
	static const u8 bytes[] = { 0x40, 0xeb, 0xfd }; /* to x86-64, the first is a prefix */
	struct code code __cleanup(code__exit) = code_of(EM_386, bytes, sizeof(bytes));

	disassemble_or_skip(&code, NULL);
	CHECK_STR(code.instructions.at[0].operands, "%eax");
	check_branch(&code, 1, FLOW_JUMP, BASE);
}

TEST(annotate_new_instructions, "annotate: an instruction that capstone may not know is still read whole")
{
	static const u8 bytes[] = { 0x62, 0xf2, 0x7d, 0x48, 0x50, 0xc1, 0xc3 };
	struct code probe __cleanup(code__exit) = code_of(EM_X86_64, bytes, sizeof(bytes));
	struct code code __cleanup(code__exit) = code_of(EM_X86_64, bytes, sizeof(bytes));

	disassemble_or_skip(&probe, "objdump");
	CHECK_OK(code__disassemble(&code, &(struct annotate_config){}));
	CHECK_EQ(code.instructions.nr, 2);
	CHECK_STR(code.instructions.at[0].mnemonic, "vpdpbusd");
}

TEST(annotate_syntaxes, "annotate: prefixes, targets and relative operands are found in each syntax")
{
	static const struct {
		const char *text, *mnemonic;
		enum flow flow;
		s64 referred;
	} cases[] = {
		{ "\tbnd jmp 1030 <x+0x4>", "bnd jmp", FLOW_JUMP, 0x1030 },
		{ "notrack jmp *%rax", "notrack jmp", FLOW_JUMP, 0 },
		{ "jmp rax", "jmp", FLOW_JUMP, 0 },
		{ "call ebx", "call", FLOW_CALL, 0 },
		{ "jne,pt 0xfe", "jne,pt", FLOW_JUMP, 0xfe },
		{ "repz ret", "repz ret", FLOW_RETURN, 0 },
		{ "callq *-0x10(%rip)  # 0x20", "callq", FLOW_CALL, -0x10 },
		{ "movl\t$1, 200(%rip)", "movl", FLOW_ONWARD, 200 },
		{ "mov rax, qword ptr [rip - 0x10]", "mov", FLOW_ONWARD, -0x10 },
		{ "lea    rax,[rip+0xfffffffffffffff0]", "lea", FLOW_ONWARD, -0x10 },
		{ "lock", "lock", FLOW_ONWARD, 0 },
		{ "", "", FLOW_ONWARD, 0 },
	};
	struct code code __cleanup(code__exit) = code_of(EM_X86_64, NULL, ARRAY_SIZE(cases));

	for (u32 i = 0; i < ARRAY_SIZE(cases); i++) {
		code__add(&code, i, cases[i].text);
		CHECK_STR(code.instructions.at[i].mnemonic, cases[i].mnemonic);
		check_branch(&code, i, cases[i].flow, cases[i].referred);
	}
}

TEST(annotate_random_bytes, "annotate: instructions cover any bytes, and new counts replace the old")
{
	static const struct symbol symbol = { .start = 0x500 };
	struct annotation annotation __cleanup(annotation__exit) = { .symbol = &symbol };
	struct code *code = &annotation.code;
	u8 bytes[4000];

	array__for_each(byte, bytes)
		*byte = test__random(256);
	*code = code_of(EM_X86_64, bytes, sizeof(bytes));
	disassemble_or_skip(code, NULL);

	for (int round = 0; round < 3; round++) {
		struct symbol_counts counts __cleanup(symbol_counts__exit) = {};
		u64 by_byte[sizeof(bytes)] = {};
		double sum = 0;
		u32 next = 0;

		symbol_counts__add_event(&counts, NULL, "", (struct counts){});
		for (int i = 0; i < 500; i++) {
			u64 start = test__random(sizeof(bytes)), period = 1 + test__random(100);

			by_byte[start] += period;
			symbol_counts__add(&counts, symbol.start + start, 0, (struct counts){ period, 1 });
		}
		annotation__set_counts(&annotation, &counts);

		for (u32 i = 0; i < code->instructions.nr; i++) {
			u64 period = 0;

			CHECK_EQ(code->instructions.at[i].start, next);
			for (u32 j = 0; j < code->instructions.at[i].size; j++)
				period += by_byte[next++];
			CHECK_EQ(annotation__counts(&annotation, i, 0).period, period);
			sum += annotation__percent(&annotation, i, 0, (struct percent_type){});
		}
		CHECK_EQ(next, sizeof(bytes));
		CHECK(fabs(sum - 100) < 1e-6);
	}
}

/* One recording of a function that takes `permille` of the time. */
static struct diff_side draw(u64 nr_samples, u64 period, u64 permille)
{
	struct diff_side side = { .total = { nr_samples * period, nr_samples } };

	for (u64 i = 0; i < nr_samples; i++) {
		if (test__random(1000) < permille)
			counts__add(&side.entry, (struct counts){ period, 1 });
	}
	return side;
}

TEST(diff_noise, "diff: about 95% of chance differences are called noise, and real ones are not")
{
	static const struct diff_method methods[] = { { DIFF_DELTA }, { DIFF_RATIO } };

	array__for_each(method, methods) {
		int nr_chance = 0, nr_real = 0;

		for (int i = 0; i < 1000; i++) {
			struct diff_side base = draw(1000, 400, 50);

			nr_chance += diff_method__is_noise(method, base, draw(4000, 100, 50));
			nr_real += diff_method__is_noise(method, base, draw(1000, 400, 120));
		}
		CHECK(nr_chance > 925 && nr_chance < 975);
		CHECK(nr_real < 10);
	}
}
