// SPDX-License-Identifier: GPL-2.0
#include "util/inject/jit-elf.h"

#include <dwarf.h>
#include <endian.h>
#include <gelf.h>
#include <zlib.h>

#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/data/record.h"

#define DWARF_VERSION 3
#define RANGES_VERSION 2
#define FILE_MODE 0644

/* By their numbers in the file. */
enum { TEXT = 1, NOTE, SYMBOLS, STRINGS, SECTION_NAMES, ABBREVS, INFO, RANGES, LINES, NR_SECTIONS };

static const struct section_kind {
	const char *name;
	u32 type, flags, alignment;
} section_kinds[NR_SECTIONS] = {
	[TEXT] = { ".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, JIT_ELF_CODE_OFFSET },
	[NOTE] = { ".note.gnu.build-id", SHT_NOTE, 0, sizeof(u32) },
	[SYMBOLS] = { ".symtab", SHT_SYMTAB, 0, sizeof(u64) },
	[STRINGS] = { ".strtab", SHT_STRTAB, 0, 1 },
	[SECTION_NAMES] = { ".shstrtab", SHT_STRTAB, 0, 1 },
	[ABBREVS] = { ".debug_abbrev", SHT_PROGBITS, 0, 1 },
	[INFO] = { ".debug_info", SHT_PROGBITS, 0, 1 },
	[RANGES] = { ".debug_aranges", SHT_PROGBITS, 0, 1 },
	[LINES] = { ".debug_line", SHT_PROGBITS, 0, 1 },
};

struct image {
	const struct jit_function *function;
	bool is_wide;
	struct outbuf sections[NR_SECTIONS]; /* those that stay empty come last, and are left out */
};

static void image__exit(struct image *image)
{
	array__for_each(section, image->sections)
		outbuf__exit(section);
}

/* A value that is not negative reads the same as unsigned. */
static void put_leb128(struct outbuf *out, s64 value)
{
	for (; value < -0x40 || value >= 0x40; value >>= 7)
		outbuf__putc(out, (char)(value | 0x80));
	outbuf__putc(out, (char)(value & 0x7f));
}

/* Fills in the u32 at `at` with the number of bytes after it. */
static void patch_length(struct outbuf *out, size_t at)
{
	u32 length = out->len - at - sizeof(length);

	memcpy(out->data + at, &length, sizeof(length));
}

static void image__put_word(const struct image *image, u64 value, struct outbuf *out)
{
	if (image->is_wide)
		outbuf__put_u64(out, value);
	else
		outbuf__put_u32(out, value);
}

static u8 image__address_size(const struct image *image)
{
	return image->is_wide ? sizeof(u64) : sizeof(u32);
}

static void put_step(struct outbuf *program, u8 opcode, s64 operand)
{
	outbuf__putc(program, (char)opcode);
	put_leb128(program, operand);
}

/* Lists a file each time that it changes. The first line also covers the code before it. */
static void image__compile_lines(const struct image *image, struct outbuf *files, struct outbuf *program)
{
	struct jit_function rest = *image->function;
	struct jit_line last = { .line = 1 };
	u32 nr_files = 0;

	outbuf__write(program, (u8[]){ 0, 1 + image__address_size(image), DW_LNE_set_address }, 3);
	image__put_word(image, JIT_ELF_CODE_OFFSET, program);
	for (struct jit_line line = {}; jit_function__next_line(&rest, &line);) {
		if (line.start < last.start || line.start >= rest.size)
			continue;
		if (!last.file || !text__equals(line.file, last.file)) {
			outbuf__put_cstr(files, line.file);
			outbuf__repeat(files, 0, 3); /* no folder, time or size */
			put_step(program, DW_LNS_set_file, ++nr_files);
		}
		line.start = last.file ? line.start : 0;
		put_step(program, DW_LNS_advance_pc, (s64)(line.start - last.start));
		put_step(program, DW_LNS_advance_line, (s64)line.line - last.line);
		outbuf__putc(program, DW_LNS_copy);
		last = line;
	}
	put_step(program, DW_LNS_advance_pc, (s64)(rest.size - last.start));
	outbuf__write(program, (u8[]){ 0, 1, DW_LNE_end_sequence }, 3);
}

static void image__put_lines(struct image *image)
{
	/*
	 * Unit of code, whether rows are statements, line base and range, first special opcode, operand
	 * counts.
	 */
	static const u8 settings[] = { 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1 };
	struct outbuf files __outbuf = {}, program __outbuf = {};
	struct outbuf *out = &image->sections[LINES];

	image__compile_lines(image, &files, &program);
	outbuf__put_u32(out, 0);
	outbuf__put_u16(out, DWARF_VERSION);
	outbuf__put_u32(out, 0);
	outbuf__write(out, settings, sizeof(settings));
	outbuf__putc(out, 0); /* no folders */
	outbuf__write(out, files.data, files.len);
	outbuf__putc(out, 0);
	patch_length(out, sizeof(u32) + sizeof(u16));
	outbuf__write(out, program.data, program.len);
	patch_length(out, 0);
}

static void image__put_entry(const struct image *image, u8 abbrev, const char *name, struct outbuf *out)
{
	outbuf__putc(out, (char)abbrev);
	outbuf__put_cstr(out, name);
	image__put_word(image, JIT_ELF_CODE_OFFSET, out);
	image__put_word(image, JIT_ELF_CODE_OFFSET + image->function->size, out);
}

/* Readers that use libdw find a unit by no other way. */
static void image__put_ranges(struct image *image)
{
	struct outbuf *out = &image->sections[RANGES];
	size_t pair_size = (size_t)2 * image__address_size(image);

	outbuf__put_u32(out, 0);
	outbuf__put_u16(out, RANGES_VERSION);
	outbuf__put_u32(out, 0); /* where the unit is */
	outbuf__putc(out, (char)image__address_size(image));
	outbuf__repeat(out, 0, (s64)(ALIGN_UP(out->len, pair_size) - out->len));
	image__put_word(image, JIT_ELF_CODE_OFFSET, out);
	image__put_word(image, image->function->size, out);
	outbuf__repeat(out, 0, (s64)pair_size);
	patch_length(out, 0);
}

#define NAME_AND_RANGE DW_AT_name, DW_FORM_string, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr

static void image__put_dwarf(struct image *image, const char *file)
{
	static const u8 unit[] = {
		1, DW_TAG_compile_unit, true, NAME_AND_RANGE, DW_AT_stmt_list, DW_FORM_data4, 0, 0
	};
	static const u8 function_and_end[] = { 2, DW_TAG_subprogram, false, NAME_AND_RANGE, 0, 0, 0 };
	struct outbuf *out = &image->sections[INFO];

	outbuf__write(&image->sections[ABBREVS], unit, sizeof(unit));
	outbuf__write(&image->sections[ABBREVS], function_and_end, sizeof(function_and_end));

	outbuf__put_u32(out, 0);
	outbuf__put_u16(out, DWARF_VERSION);
	outbuf__put_u32(out, 0); /* where its abbreviations are */
	outbuf__putc(out, (char)image__address_size(image));
	image__put_entry(image, unit[0], file, out);
	outbuf__put_u32(out, 0); /* where its lines are */
	image__put_entry(image, function_and_end[0], image->function->name, out);
	outbuf__putc(out, 0);
	patch_length(out, 0);
	image__put_ranges(image);
	image__put_lines(image);
}

static void image__put_symbol(struct image *image)
{
	u8 info = GELF_ST_INFO(STB_GLOBAL, STT_FUNC);
	u64 size = image->function->size;
	Elf64_Sym wide[] = { {}, { 1, info, 0, TEXT, JIT_ELF_CODE_OFFSET, size } };
	Elf32_Sym narrow[] = { {}, { 1, JIT_ELF_CODE_OFFSET, size, info, 0, TEXT } };

	outbuf__write(&image->sections[SYMBOLS], image->is_wide ? (void *)wide : narrow,
		      image->is_wide ? sizeof(wide) : sizeof(narrow));
	outbuf__put_cstr(&image->sections[STRINGS], "");
	outbuf__put_cstr(&image->sections[STRINGS], image->function->name);
}

static u32 image__crc(const struct image *image, int section)
{
	return crc32_z(0, (const u8 *)image->sections[section].data, image->sections[section].len);
}

static struct build_id image__put_build_id(struct image *image)
{
	const struct outbuf *code = &image->sections[TEXT];
	u32 id[] = { image__crc(image, TEXT), image__crc(image, STRINGS), image__crc(image, LINES),
		     adler32_z(1, (const u8 *)code->data, code->len), code->len };
	struct outbuf *out = &image->sections[NOTE];

	outbuf__put_u32(out, sizeof(ELF_NOTE_GNU));
	outbuf__put_u32(out, sizeof(id));
	outbuf__put_u32(out, NT_GNU_BUILD_ID);
	outbuf__put_cstr(out, ELF_NOTE_GNU);
	outbuf__write(out, id, sizeof(id));
	return build_id__from(id, sizeof(id));
}

static bool image__add_section(const struct image *image, int index, u32 name, Elf *elf)
{
	const struct section_kind *kind = &section_kinds[index];
	GElf_Shdr header = { name, kind->type, kind->flags, index == TEXT ? JIT_ELF_CODE_OFFSET : 0 };
	Elf_Scn *scn = elf_newscn(elf);
	Elf_Data *data = elf_newdata(scn);

	if (!data)
		return false;
	data->d_buf = image->sections[index].data;
	data->d_size = image->sections[index].len;
	data->d_align = kind->alignment;
	if (index == SYMBOLS) {
		header.sh_link = STRINGS;
		header.sh_info = 1; /* the first that is global */
	}
	return gelf_update_shdr(scn, &header);
}

static bool image__write(struct image *image, u16 machine, Elf *elf)
{
	u64 size = JIT_ELF_CODE_OFFSET + image->function->size;
	GElf_Phdr segment = { PT_LOAD, PF_R | PF_X, .p_filesz = size, .p_memsz = size, .p_align = 1 };
	u32 names[NR_SECTIONS];
	GElf_Ehdr header;

	if (!gelf_newehdr(elf, image->is_wide ? ELFCLASS64 : ELFCLASS32) || !gelf_getehdr(elf, &header))
		return false;
	header.e_ident[EI_DATA] = BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
	header.e_type = ET_DYN;
	header.e_machine = machine;
	header.e_version = EV_CURRENT;
	header.e_shstrndx = SECTION_NAMES;
	if (!gelf_update_ehdr(elf, &header) || !gelf_newphdr(elf, 1) || !gelf_update_phdr(elf, 0, &segment))
		return false;

	for (int i = 0; i < NR_SECTIONS; i++) {
		names[i] = image->sections[SECTION_NAMES].len;
		outbuf__put_cstr(&image->sections[SECTION_NAMES], section_kinds[i].name ?: "");
	}
	for (int i = TEXT; i < NR_SECTIONS && image->sections[i].len; i++) {
		if (!image__add_section(image, i, names[i], elf))
			return false;
	}
	return elf_update(elf, ELF_C_WRITE) >= 0;
}

struct error *jit_elf__write(const char *path, const struct jit_dump *dump,
			     const struct jit_function *function, struct build_id *id)
{
	struct image image __cleanup(image__exit) = {
		.function = function,
		.is_wide = dump->elf_machine != EM_386 && dump->elf_machine != EM_ARM,
	};
	struct error *err = NULL;
	struct jit_line first;
	int fd __close = -1;
	Elf *elf;

	outbuf__write(&image.sections[TEXT], dump->bytes.data + function->offset, function->size);
	image__put_symbol(&image);
	if (jit_function__find_line(function, 0, &first))
		image__put_dwarf(&image, first.file);
	*id = image__put_build_id(&image);

	/* The folder may be /tmp, where a link could be waiting. */
	unlink(path);
	TRY(output_file__open_fd(
		&(struct output_file_config){ .path = path, .method = OUTPUT_NEW, .mode = FILE_MODE }, &fd));
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_WRITE, NULL);
	if (!image__write(&image, dump->elf_machine, elf))
		err = error__new("cannot write %s: %s", path, elf_errmsg(-1));
	elf_end(elf);
	return err;
}
