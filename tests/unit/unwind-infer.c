// SPDX-License-Identifier: GPL-2.0
/* Reading x86-64 instructions, and the names of Java and OCaml. */
#include "tests/test.h"
#include "util/symbol/demangle.h"
#include "util/unwind/x86-decode.h"

#define CODE(bytes)                      \
	{                                \
		bytes, sizeof(bytes) - 1 \
	}

TEST(x86_lengths, "unwind: instructions of each form have their lengths")
{
	static const struct {
		const char *bytes;
		size_t size;
	} instructions[] = {
		CODE("\x41\x57"),				  /* push %r15 */
		CODE("\x48\x81\xec\x28\x01\x00\x00"),		  /* sub $0x128, %rsp */
		CODE("\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00"), /* nopw %cs:0(%rax, %rax) */
		CODE("\x48\xb8\x01\x02\x03\x04\x05\x06\x07\x08"), /* movabs */
		CODE("\x66\xc7\x44\x24\x08\x01\x00"),		  /* movw $1, 8(%rsp) */
		CODE("\xf7\x05\x01\x00\x00\x00\x02\x00\x00\x00"), /* testl $2, 1(%rip) */
		CODE("\xf7\xd8"),				  /* neg %eax */
		CODE("\x8b\x04\x85\x01\x00\x00\x00"),		  /* mov 1(, %rax, 4), %eax */
		CODE("\xf3\x0f\x1e\xfa"),			  /* endbr64 */
		CODE("\x66\x0f\x3a\x0f\xc1\x08"),		  /* palignr */
		CODE("\xc5\xf8\x77"),				  /* vzeroupper */
		CODE("\xc4\xe3\x7d\x18\xc1\x01"),		  /* vinsertf128 */
		CODE("\x62\xe1\xfe\x28\x6f\x47\x01"),		  /* vmovdqu64 32(%rdi), %ymm16 */
		CODE("\x0f\x85\x01\x00\x00\x00"),		  /* jne */
	};
	struct x86_instruction insn;

	array__for_each(code, instructions) {
		struct cursor whole = cursor__over(code->bytes, code->size),
			      cut = cursor__over(code->bytes, code->size - 1);

		CHECK(x86_instruction__read(&insn, &whole) && !cursor__left(&whole));
		CHECK(!x86_instruction__read(&insn, &cut));
	}
}

TEST(demangle_runtimes, "symbols: Java's signatures and OCaml's names are demangled, and look-alikes are not")
{
	static const char *const names[][2] = {
		{ "Ldemo/Work;spin(I[B)Z", "demo.Work.spin(int, byte[])" },
		{ "La/B;<init>([[Ljava/lang/Object;JDFSC)V",
		  "a.B<init>(java.lang.Object[][], long, double, float, short, char)" },
		{ "La/b$c;lambda$0()Ljava/util/List;", "a.b$c.lambda$0()" },
		{ "camlStdlib__anon_fn$5bstdlib$2eml$5d_14", "Stdlib.anon_fn[stdlib.ml]_14" },
		{ "Lfoo;bar" },
		{ "La;b(X)V" },
		{ "La;b(I" },
		{ "La;b(Lc" },
		{ "LoadFile" },
		{ "caml_apply2" },
	};

	array__for_each(name, names) {
		char *demangled __free = symbol_name__demangle((*name)[0]);

		CHECK_STR(demangled ?: "nothing", (*name)[1] ?: "nothing");
	}
}
