// SPDX-License-Identifier: GPL-2.0
/* The library is loaded on first use: relocating its tables would slow the start of every command. */
#include "util/annotate/disassemble.h"

#ifdef HAVE_CAPSTONE
#include <capstone/capstone.h>
#include <dlfcn.h>
#include <stdio.h>

#include "lib/text.h"

#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)
#define LIBRARY_NAME "libcapstone.so." QUOTE(CS_API_MAJOR)

struct capstone {
	typeof(cs_open) *open;
	typeof(cs_option) *option;
	typeof(cs_disasm_iter) *disasm_iter;
	typeof(cs_close) *close;
};

static const struct machine_mode {
	u16 machine;
	cs_arch arch;
	cs_mode mode;
	u32 alignment;
} machine_modes[] = {
	{ EM_X86_64, CS_ARCH_X86, CS_MODE_64, 1 },
	{ EM_386, CS_ARCH_X86, CS_MODE_32, 1 },
	{ EM_AARCH64, CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, 4 },
};

static bool capstone__load(struct capstone *capstone)
{
	void *library = dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_NODELETE);

	if (!library)
		return false;
	*capstone = (struct capstone){
		.open = dlsym(library, "cs_open"),
		.option = dlsym(library, "cs_option"),
		.disasm_iter = dlsym(library, "cs_disasm_iter"),
		.close = dlsym(library, "cs_close"),
	};
	dlclose(library);
	return capstone->open && capstone->option && capstone->disasm_iter && capstone->close;
}

static void decode_all(struct code *code, const struct capstone *capstone, csh handle, u32 alignment)
{
	for (u32 start = 0; start < code->size;) {
		const u8 *next = code->bytes + start;
		size_t left = code->size - start;
		u64 address = code->address + start;
		cs_insn decoded = {};
		char text[sizeof(decoded.mnemonic) + sizeof(decoded.op_str)];

		if (capstone->disasm_iter(handle, &next, &left, &address, &decoded)) {
			snprintf(text, sizeof(text), "%s %s", decoded.mnemonic, decoded.op_str);
			code__add(code, start, text);
			start += decoded.size;
		} else {
			code__add(code, start, "(bad)");
			code->nr_undecoded += alignment;
			start += alignment;
		}
		if (code->wants_first_only) {
			vec__last(&code->instructions).size = start;
			return;
		}
	}
}

bool code__run_capstone(struct code *code, const char *style)
{
	bool is_intel = style && text__equals(style, "intel");
	struct capstone capstone;
	csh handle;

	if (style && !is_intel && !text__equals(style, "att"))
		return false;

	array__for_each(row, machine_modes) {
		if (row->machine != code->header.e_machine)
			continue;
		if (!capstone__load(&capstone) || capstone.open(row->arch, row->mode, &handle) != CS_ERR_OK)
			return false;
		if (code__is_x86(code))
			capstone.option(handle, CS_OPT_SYNTAX,
					is_intel ? CS_OPT_SYNTAX_INTEL : CS_OPT_SYNTAX_ATT);
		decode_all(code, &capstone, handle, row->alignment);
		capstone.close(&handle);
		return true;
	}
	return false;
}

#else

bool code__run_capstone(struct code *code __maybe_unused, const char *style __maybe_unused)
{
	return false;
}

#endif
