// SPDX-License-Identifier: GPL-2.0
/*
 * An objdump is given a small ELF file that holds just the code in question. So it sees the very bytes that
 * were checked against the recording, wherever they came from, and has no large symbol table to read first.
 */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/process.h"
#include "lib/text.h"
#include "util/annotate/disassemble.h"

static const char section_names[] = "\0.text\0.shstrtab";
enum { TEXT_NAME = 1, NAMES_NAME = sizeof("\0.text") };
enum { NAMES_SECTION = 2 };

static bool add_section(Elf *elf, GElf_Shdr header, const void *bytes, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return false;
	data->d_buf = (void *)bytes;
	data->d_size = size;
	data->d_align = 1;
	return gelf_update_shdr(section, &header);
}

static struct error *code__write_elf(const struct code *code, int fd)
{
	Elf *elf = elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_WRITE, NULL) : NULL;
	GElf_Ehdr header = {
		.e_type = ET_EXEC,
		.e_machine = code->header.e_machine,
		.e_version = EV_CURRENT,
		.e_flags = code->header.e_flags,
		.e_shstrndx = NAMES_SECTION,
	};
	GElf_Shdr text = { TEXT_NAME, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, code->address };
	bool is_written;

	memcpy(header.e_ident, code->header.e_ident, EI_NIDENT);
	is_written = gelf_newehdr(elf, header.e_ident[EI_CLASS]) && gelf_update_ehdr(elf, &header) &&
		     add_section(elf, text, code->bytes, code->size) &&
		     add_section(elf, (GElf_Shdr){ NAMES_NAME, SHT_STRTAB }, section_names,
				 sizeof(section_names)) &&
		     elf_update(elf, ELF_C_WRITE) > 0;
	elf_end(elf);
	return is_written ? NULL : error__new("cannot prepare the code for objdump: %s", elf_errmsg(-1));
}

static void read_to_end(int fd, struct outbuf *output)
{
	char block[16 * KB];
	ssize_t len;

	while ((len = read(fd, block, sizeof(block))) > 0 || (len < 0 && errno == EINTR))
		outbuf__write(output, block, max(len, 0));
}

/* `output` gets the program's complaints too. */
static struct error *run(const char *const *argv, int input, struct outbuf *output, int *status)
{
	struct error *err;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return error__from_errno(errno, "cannot make a pipe");

	err = process__spawn(argv, input, ends[1], ends[1], &pid);
	close(ends[1]);
	read_to_end(ends[0], output);
	close(ends[0]);
	TRY(error__hint(err, "Install binutils, or name an objdump with --objdump."));

	while (waitpid(pid, status, 0) < 0 && errno == EINTR)
		continue;
	return NULL;
}

/* An instruction's line is its address, a colon and its text. */
static void code__parse_line(struct code *code, const char *line)
{
	char *colon;
	u64 start = strtoull(line, &colon, 16) - code->address;

	if (colon == line || colon[0] != ':' || !isspace((u8)colon[1]) || start >= code->size)
		return;
	if (code->instructions.nr ? start > vec__last(&code->instructions).start : !start)
		code__add(code, start, colon + 1);
}

struct error *code__run_objdump(struct code *code, const char *program, const char *style)
{
	const char *argv[] = { program, "-d", "-z", "--no-show-raw-insn", "/dev/stdin", style ? "-M" : NULL,
			       style,	NULL };
	string_vec lines __cleanup(string_vec__exit) = {};
	int fd __close = memfd_create("code", MFD_CLOEXEC), status = 0;
	struct outbuf output __outbuf = {};
	char *complaint __free = NULL;

	if (fd < 0)
		return error__from_errno(errno, "cannot prepare the code for objdump");
	TRY(code__write_elf(code, fd));
	TRY(run(argv, fd, &output, &status));

	text__split(outbuf__str(&output), "\n", &lines);
	vec__for_each(line, &lines)
		code__parse_line(code, *line);
	if (!status && code->instructions.nr)
		return NULL;

	complaint = escape__dup(lines.nr ? vec__last(&lines) : "it printed nothing");
	return error__hint(error__new("%s could not disassemble it: %s", program, complaint),
			   "Pass --objdump with one that knows the object's machine, such as llvm-objdump.");
}
